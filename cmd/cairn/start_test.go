package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func startCart(read ...string) schemas.CheckpointInput {
	return schemas.CheckpointInput{
		TaskFields: schemas.TaskFields{Title: "Round the total", Origin: "Round the cart's total down", WriteTargets: []schemas.WriteTargetInput{{Path: "src/cart.go"}}},
		Intent:     schemas.Implement, Read: read,
	}
}

// checkpointIn makes a call of one conversation, and gives its result, and the bytes of its larger half and of both.
func checkpointIn(t *testing.T, client *cairntest.Client, session string, in schemas.CheckpointInput) (out schemas.CheckpointResult, larger, both int) {
	t.Helper()
	meta := mcp.NewMetaFromMap(map[string]any{"sessionId": session})
	result, err := client.CallTool(t.Context(), mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "checkpoint", Arguments: in, Meta: meta}})
	noError(t, err)
	text := mcp.GetTextFromContent(result.Content[0])
	if result.IsError {
		t.Fatal(text)
	}
	noError(t, json.Unmarshal(result.RawStructuredContent, &out))
	return out, max(len(text), len(result.RawStructuredContent)), len(text) + len(result.RawStructuredContent)
}

func TestOneSmallCallStartsATask(t *testing.T) {
	t.Parallel()
	out, size, _ := checkpointIn(t, newShop(t).Serve(), "a", startCart("src/cart.go"))
	if out.TaskStatus != schemas.ReadyToImplement || len(out.Rules) != 1 || size > 2000 {
		t.Errorf("%d bytes: %+v", size, out.HandoffResult)
	}
}

func TestGateCountsWhatHooksSawUntilAChangeOrACompaction(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	client := repo.Serve()
	agent := chat{repo: repo, session: "a"}
	read := func(content string) {
		agent.send("PostToolUse", `, "tool_name": "Read", "tool_input": {"file_path": "src/cart.go"}, "tool_response": {"type": "text", "file": {"content": `+quoted(content)+`}}`)
	}
	want := func(when, session string, status schemas.TaskStatus, ruleText string) {
		t.Helper()
		out, _, _ := checkpointIn(t, client, session, startCart())
		if out.TaskStatus != status || len(out.Rules) != 1 || out.Rules[0].Text != ruleText {
			t.Errorf("%s: %s with %+v", when, out.TaskStatus, out.Rules)
		}
	}
	const rule = "Amounts are whole cents."

	agent.send("PostToolUse", `, "tool_name": "mcp__cairn__recall", "tool_response": {"results": [{"id": "cents"}]}`)
	want("after an excerpt of the rule", "a", schemas.NeedsEvidence, rule)
	agent.start("compact")
	read(cartSource[:len(cartSource)/2])
	want("after half of the file", "a", schemas.NeedsEvidence, "")
	read(cartSource)
	want("after all of it", "a", schemas.ReadyToImplement, "")
	want("in another conversation", "b", schemas.NeedsEvidence, rule)

	repo.Write("src/cart.go", cartSource+"// More.\n")
	repo.Write(".cairn/contract/cents.md", "---\npaths: [src]\n---\nAmounts are mills.\n")
	repo.Cairn("approve", "cents", "--yes")
	want("after both changed", "a", schemas.NeedsEvidence, "Amounts are mills.")

	read(cartSource + "// More.\n")
	want("after reading again", "a", schemas.ReadyToImplement, "")
	agent.send("PreCompact", "")
	want("after a compaction", "a", schemas.NeedsEvidence, "Amounts are mills.")
}

func TestGateGrowsToWhatTheClientTakes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		client, words       string
		rules, calls, bytes int
	}{
		{"codex", "plain words ", 60, 2, 38_000},
		{"codex", "金額は円", 60, 2, 38_000},
		{"codex", "plain words ", 5, 2, 38_000},
		{"claude-code", "plain words ", 30, 1, 40_000},
	} {
		files := []string{"src/cart.go", cartSource}
		for n := range c.rules {
			text := fmt.Sprint(n, strings.Repeat(c.words, 30<<10/c.rules/len(c.words)+1))
			files = append(files, fmt.Sprintf(".cairn/contract/rule-%d.md", n), "---\npaths: [src]\n---\n"+text)
		}
		repo := cairntest.NewRepo(t, files...)
		repo.Cairn("approve", "--all", "--yes")
		client := repo.Start().ConnectAs(c.client)

		in := startCart("src/cart.go")
		sent := map[string]bool{}
		for call := 1; call <= c.calls; call++ {
			out, size, both := checkpointIn(t, client, "a", in)
			if c.client == "codex" { // It may show both halves.
				size = both
			}
			for _, rule := range out.Rules {
				sent[rule.ID] = true
			}
			ready := out.TaskStatus == schemas.ReadyToImplement
			if size > c.bytes || ready != (call == c.calls) || ready != (len(sent) == c.rules) {
				t.Errorf("%+v, call %d: %s with %d rules, in %d bytes", c, call, out.TaskStatus, len(sent), size)
			}
			in.ConsumerRunID = out.ConsumerRunID
			in.Read = append(in.Read, out.ContextBundleDigest)
		}
	}
}
