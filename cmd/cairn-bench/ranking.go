package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/schemas"
)

// labelledText is a line of corpus.jsonl or of a file of queries.
type labelledText struct {
	ID       string   `json:"id"`
	Text     string   `json:"text"`
	Group    string   `json:"group"`
	Relevant []string `json:"relevant"`
}

// A score sums the measures of one file's queries.
type score struct {
	queries                int
	recall, reciprocalRank float64
}

// add takes the ids of the corpus at each rank. There are several where learn found duplicates.
func (s *score) add(ranked [][]string, relevant []string) {
	found := 0
	for rank, ids := range ranked {
		for _, id := range ids {
			if !slices.Contains(relevant, id) {
				continue
			}
			found++
			if found == 1 {
				s.reciprocalRank += 1 / float64(rank+1)
			}
		}
	}
	s.queries++
	s.recall += float64(found) / float64(len(relevant))
}

// measureRanking prints how well recall ranks, on labelled data. A folder holds corpus.jsonl and files
// queries*.jsonl. Each group is one project: its texts are saved with learn, and its queries asked with recall.
func measureRanking(ctx context.Context, binary string, folders []string) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Queries\tCount\tRecall@10\tMRR@10")
	for _, folder := range folders {
		scores, err := evaluate(ctx, binary, folder)
		if err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(scores)) {
			s := scores[name]
			count := float64(scores[name].queries)
			fmt.Fprintf(table, "%s\t%d\t%.3f\t%.3f\n", filepath.Join(filepath.Base(folder), name), s.queries, s.recall/count, s.reciprocalRank/count)
		}
	}
	return table.Flush()
}

func evaluate(ctx context.Context, binary, folder string) (map[string]*score, error) {
	corpus, err := readGroups(filepath.Join(folder, "corpus.jsonl"))
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	queries := map[string]map[string][]labelledText{}
	scores := map[string]*score{}
	for _, entry := range entries {
		if matched, _ := filepath.Match("queries*.jsonl", entry.Name()); matched {
			scores[entry.Name()] = &score{}
			if queries[entry.Name()], err = readGroups(filepath.Join(folder, entry.Name())); err != nil {
				return nil, err
			}
		}
	}
	for group, texts := range corpus {
		err := withProject(ctx, binary, texts, func(p *rankedProject) error {
			for name, byGroup := range queries {
				if err := p.ask(ctx, byGroup[group], scores[name]); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return scores, nil
}

func readGroups(path string) (map[string][]labelledText, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	groups := map[string][]labelledText{}
	for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
		var next labelledText
		if err := decoder.Decode(&next); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		groups[next.Group] = append(groups[next.Group], next)
	}
	return groups, nil
}

// A rankedProject is a server on a scratch folder.
type rankedProject struct {
	server *connection
	// sources maps the id of each note to those that its text has in the corpus.
	sources map[string][]string
}

func withProject(ctx context.Context, binary string, texts []labelledText, use func(*rankedProject) error) error {
	folder, err := os.MkdirTemp("", "cairn-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	server, err := connectStdio(ctx, exec.Command(binary, "serve", "--project", folder))
	if err != nil {
		return err
	}
	defer server.stop()
	p := &rankedProject{server: server, sources: map[string][]string{}}
	for _, text := range texts {
		var saved schemas.LearnResult
		if err := p.call(ctx, "learn", schemas.LearnInput{Statement: text.Text}, &saved); err != nil {
			return fmt.Errorf("text %s: %w", text.ID, err)
		}
		p.sources[saved.ID] = append(p.sources[saved.ID], text.ID)
	}
	return use(p)
}

// ask scores the queries that have an answer.
func (p *rankedProject) ask(ctx context.Context, queries []labelledText, total *score) error {
	for _, query := range queries {
		if len(query.Relevant) == 0 {
			continue
		}
		var found schemas.RecallResult
		if err := p.call(ctx, "recall", schemas.RecallInput{Query: query.Text}, &found); err != nil {
			return fmt.Errorf("query %s: %w", query.ID, err)
		}
		var ranked [][]string
		for _, result := range found.Results {
			ranked = append(ranked, p.sources[result.ID])
		}
		total.add(ranked, query.Relevant)
	}
	return nil
}

func (p *rankedProject) call(ctx context.Context, tool string, input, out any) error {
	result, err := p.server.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: input}})
	if err != nil {
		return err
	}
	if result.IsError {
		return fmt.Errorf("%s: %s", tool, mcp.GetTextFromContent(result.Content[0]))
	}
	data, err := json.Marshal(result.StructuredContent)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, out)
}
