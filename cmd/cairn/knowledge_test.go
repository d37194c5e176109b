package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/schemas"
)

func TestOneNoteSavedFiftyTimesByFiveServersIsOneFile(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	var servers sync.WaitGroup
	ids := make([]string, 50)
	for server := range 5 {
		client := repo.Serve()
		servers.Go(func() {
			for call := range 10 {
				var saved schemas.LearnResult
				if _, err := client.Try(t.Context(), "learn", schemas.LearnInput{Statement: "Amounts are cents"}, &saved); err != nil {
					t.Error(err)
				}
				ids[server*10+call] = saved.ID
			}
		})
	}
	servers.Wait()
	files, _ := filepath.Glob(filepath.Join(repo.Dir, ".cairn", "knowledge", "*"))
	ids = slices.Compact(ids)
	if len(files) != 1 || len(ids) != 1 {
		t.Fatalf("files %v, ids %v", files, ids)
	}
}

func TestBriefShowsACorrectionAmongThreeHundredNotesAndCountsTheRest(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	// All are newer than the correction, which must come first all the same.
	for n := range 300 {
		scope := []string{"billing", "billing/**", "billing/*.go", "billing/tax.go"}[n%4]
		repo.Write(fmt.Sprintf(".cairn/knowledge/n%d.md", n), fmt.Sprintf("---\npaths: [%q]\ncreatedAt: 2124-01-01\n---\nThe rate of region %d is fixed.", scope, n))
	}
	repo.Write(".cairn/knowledge/elsewhere.md", "---\npaths: [web, '**/*.css']\n---\nButtons are blue.")
	client := repo.Serve()
	correction := cairntest.Tool[schemas.LearnResult](client, "learn", schemas.LearnInput{Statement: "Region 0 has no rate.", Paths: []string{"billing"}, Supersedes: []string{"n0"}})

	var brief schemas.BriefResult
	text, err := client.Try(t.Context(), "brief", schemas.BriefInput{Paths: []string{"billing/tax.go"}}, &brief)
	if err != nil || max(budget.Length(text), budget.Cost(brief)) > schemas.DefaultMaxChars {
		t.Fatalf("%d characters of text, %d of JSON: %v", len(text), budget.Cost(brief), err)
	}
	if brief.Knowledge[0].ID != correction.ID || strings.Contains(text, "region 0 is") || len(brief.Knowledge)+brief.Omitted.Knowledge != 300 {
		t.Fatal(text)
	}

	for query, want := range map[string]int{"how do we make the tests of the parser faster?": 0, "button colour": 1} {
		if found := cairntest.Tool[schemas.BriefResult](client, "brief", schemas.BriefInput{Query: query}); len(found.Knowledge) != want {
			t.Errorf("%q gives %v", query, found.Knowledge)
		}
	}
}

func TestRecallFitsBothHalvesAndShowsTheMatchingPassage(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	for n := range 12 {
		filler := strings.Repeat([]string{"plain words ", "\"quoted\"\n", "漢字😀 ", "\u200b\x1b "}[n%4], 400)
		repo.Write(fmt.Sprintf(".cairn/knowledge/n%d.md", n), "Heading\n"+filler+" the needle is here "+filler)
	}
	client := repo.Serve()
	for _, maxChars := range []int{500, 900, 2000, 8000, 30000} {
		var found schemas.RecallResult
		text, err := client.Try(t.Context(), "recall", schemas.RecallInput{Query: "needle", MaxChars: maxChars}, &found)
		if size := max(budget.Length(text), budget.Cost(found)); err != nil || size > maxChars || len(found.Results)+found.Omitted.Results != 10 {
			t.Fatalf("%d characters for %d: %v\n%s", size, maxChars, err, text)
		}
		if maxChars >= 8000 && strings.Count(text, "needle") != 10 {
			t.Fatal(text)
		}
	}
	whole := cairntest.Tool[schemas.RecallResult](client, "recall", schemas.RecallInput{ID: "n0"})
	if whole.Results[0].Text != strings.TrimSpace(repo.Read(".cairn/knowledge/n0.md")) {
		t.Fatal("the note was cut")
	}
}

func TestARunningServerFollowsASiblingWorktree(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	repo.Commit("Start")
	sibling := *repo
	sibling.Dir = filepath.Join(t.TempDir(), "other")
	repo.Git("worktree", "add", "--quiet", "-b", "feature", sibling.Dir)
	for n := range 200 {
		sibling.Write(fmt.Sprintf(".cairn/knowledge/n%d.md", n), fmt.Sprint("Fact ", n))
	}
	sibling.Cairn("recall", "fact") // This saves an index there, which the server then reads.
	repo.Cairn("learn", "Something else")
	client := repo.Serve()
	expect := func(query string, branches ...string) {
		t.Helper()
		var got []string
		for _, entry := range cairntest.Tool[schemas.RecallResult](client, "recall", schemas.RecallInput{Query: query}).Results {
			got = append(got, entry.Branch)
		}
		if !slices.Equal(got, branches) {
			t.Fatalf("%q is on %q", query, got)
		}
	}
	expect("17", "feature")
	sibling.Cairn("learn", "Ledgers only grow")
	expect("ledger", "feature")
	repo.Write(".cairn/knowledge/n17.md", "Fact 17")
	expect("17", "")
	repo.Cairn("learn", "Eighteen is wrong", "--supersedes", "n18")
	expect("18")
	repo.Git("worktree", "remove", "--force", sibling.Dir)
	expect("ledger")
}
