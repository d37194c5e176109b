package tools_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/seeded"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/record"
	"github.com/cairn/cairn/tools"
)

// world is a project of real files, seen through one long-lived store.
type world struct {
	t       *rapid.T
	dir     string
	project *store.Project
}

func newWorld(t *rapid.T, parent string) *world {
	w := &world{t: t}
	var err error
	w.dir, err = os.MkdirTemp(parent, "")
	w.check(err)
	w.project = w.open()
	return w
}

func (w *world) check(err error) {
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) open() *store.Project {
	project, err := store.Open(w.dir, policy.ForStore{})
	w.check(err)
	w.t.Cleanup(project.Close)
	return project
}

func (w *world) write(path string, data []byte) {
	w.check(os.MkdirAll(filepath.Dir(filepath.Join(w.dir, path)), 0o777))
	w.check(os.WriteFile(filepath.Join(w.dir, path), data, 0o666))
}

func (w *world) try(project *store.Project, tool string, input any) (tools.Reply, error) {
	arguments, err := json.Marshal(input)
	w.check(err)
	return tools.Named(tool).Call(w.t.Context(), tools.Session{Open: func(string) (*store.Project, error) { return project, nil }}, arguments)
}

func (w *world) call(project *store.Project, tool string, input any) tools.Reply {
	reply, err := w.try(project, tool, input)
	w.check(err)
	return reply
}

func (w *world) handoff(in schemas.HandoffInput) (out schemas.HandoffResult) {
	w.check(json.Unmarshal(w.call(w.project, "handoff", in).Structured, &out))
	return out
}

var (
	files    = []string{"api/a.go", "api/b.go", "web/a.ts", "docs/design.md", "docs/adr.md"}
	anyFile  = rapid.SampledFrom(files)
	anyScope = rapid.SampledFrom([][]string{nil, {"api"}, {"web/**"}, {"**/*.go"}, {"api/a.go", "docs"}})
	anyWord  = rapid.SampledFrom([]string{"one", "two", "six"})
	// anyText has what makes a text longer in one half of a reply than in the other.
	anyText = rapid.Custom(func(t *rapid.T) string {
		piece := rapid.SampledFrom([]string{"word ", "a\n", `"q" `, "\x1b[1m", "迁移", "😀", "\u202e"}).Draw(t, "piece")
		return "x" + strings.Repeat(piece, rapid.SampledFrom([]int{1, 10, 60, 400}).Draw(t, "length")) + anyWord.Draw(t, "end")
	})
)

func (w *world) writeRule(id string, text *rapid.Generator[string]) {
	item := &schemas.Item{
		ID: id, Text: text.Draw(w.t, "text"), Paths: anyScope.Draw(w.t, "scope"),
		Kind: rapid.SampledFrom([]schemas.ItemKind{schemas.ItemPolicy, schemas.ItemFact}).Draw(w.t, "kind"),
	}
	item.Derive()
	if rapid.IntRange(0, 9).Draw(w.t, "approved") < 9 {
		item.Approval = &schemas.Approval{Digest: item.Digest, Paths: item.Paths}
	}
	data, err := record.EncodeItem(item, nil)
	w.check(err)
	w.write(schemas.KindRule.Path(id), data)
}

// prepare makes files, rules and a task that has every kind of basis.
func (w *world) prepare(text *rapid.Generator[string], most int) {
	t := w.t
	count := func(label string) int { return rapid.IntRange(0, most).Draw(t, label) }
	for _, path := range files {
		if rapid.IntRange(0, 9).Draw(t, "exists") < 9 {
			w.write(path, []byte(text.Draw(t, "content")))
		}
	}
	for i := range count("rules") {
		w.writeRule(fmt.Sprint("rule-", i), text)
	}
	for i := range count("notes") {
		w.write(schemas.KindNote.Path(fmt.Sprint("note-", i)), []byte(text.Draw(t, "note")))
	}
	fields := schemas.TaskFields{
		TaskID: "t", Title: text.Draw(t, "title"), NextAction: text.Draw(t, "next"), Origin: text.Draw(t, "origin"), Progress: text.Draw(t, "progress"),
		WriteTargets: []schemas.WriteTargetInput{{Path: anyFile.Draw(t, "target")}},
		Requirements: []schemas.Requirement{{ID: "r", Text: text.Draw(t, "requirement")}},
	}
	var answers []schemas.DecisionInput
	for i := range count("entries") {
		id := fmt.Sprint("e", i)
		fields.Pending = append(fields.Pending, id+text.Draw(t, "pending"))
		fields.Risks = append(fields.Risks, id+text.Draw(t, "risk"))
		fields.Evidence = append(fields.Evidence, schemas.EvidenceInput{ID: id, Path: anyFile.Draw(t, "evidence")})
		fields.Decisions = append(fields.Decisions, schemas.DecisionInput{ID: "d" + id, Question: text.Draw(t, "question")})
		if source := rapid.SampledFrom([]string{id, "the user", ""}).Draw(t, "source"); source != "" {
			answers = append(answers, schemas.DecisionInput{ID: "d" + id, Value: "yes", Source: source})
		}
	}
	w.call(w.project, "checkpoint", fields)
	w.call(w.project, "checkpoint", schemas.TaskFields{TaskID: "t", Decisions: answers})
}

func (w *world) readEverything() schemas.HandoffInput {
	in := schemas.HandoffInput{TaskID: "t", ConsumerRunID: "run"}
	for _, read := range w.handoff(in).Reads {
		in.Read = append(in.Read, read.Receipt)
	}
	return in
}

func TestCachedAnswersEqualFreshOnesAfterAnyEdits(t *testing.T) {
	parent := t.TempDir()
	seeded.Check(t, 20, func(t *rapid.T) {
		w := newWorld(t, parent)
		w.prepare(anyWord, 3)
		handoff := w.readEverything()
		ruleID := rapid.SampledFrom([]string{"rule-0", "rule-1", "rule-9"})
		for range 12 {
			switch rapid.IntRange(0, 5).Draw(t, "edit") {
			case 0:
				w.writeRule(ruleID.Draw(t, "rule"), anyWord)
			case 1:
				w.check(os.RemoveAll(filepath.Join(w.dir, schemas.KindRule.Path(ruleID.Draw(t, "rule")))))
			case 2:
				w.write(anyFile.Draw(t, "file"), []byte(anyWord.Draw(t, "same size")))
			case 3:
				w.check(os.RemoveAll(filepath.Join(w.dir, anyFile.Draw(t, "file"))))
			case 4:
				w.write(schemas.KindNote.Path("note-0"), []byte(anyWord.Draw(t, "same size")))
			case 5:
				w.write(".contextignored", []byte(anyFile.Draw(t, "ignored")))
			}
			// A store opened now has no cache and shares no memory, as another process would not.
			fresh := w.open()
			for tool, input := range map[string]any{"handoff": handoff, "brief": schemas.BriefInput{TaskID: "t"}} {
				if cached, want := w.call(w.project, tool, input), w.call(fresh, tool, input); string(cached.Structured) != string(want.Structured) || cached.Text != want.Text {
					t.Fatalf("%s differs:\ncached %s\n fresh %s", tool, cached.Structured, want.Structured)
				}
			}
		}
	})
}

func TestTheSameFactsGiveTheSameGapsAndKeysToEveryConsumer(t *testing.T) {
	parent := t.TempDir()
	seeded.Check(t, 40, func(t *rapid.T) {
		w := newWorld(t, parent)
		w.prepare(anyWord, 3)
		first := w.handoff(schemas.HandoffInput{TaskID: "t"})
		w.call(w.project, "checkpoint", schemas.TaskFields{TaskID: "t", Progress: "more", Completed: []string{"a step"}})

		moved := w.dir + "-moved"
		w.check(os.CopyFS(moved, os.DirFS(w.dir)))
		w.dir = moved
		w.project = w.open()
		second := w.handoff(schemas.HandoffInput{TaskID: "t"})
		if !slices.Equal(first.Gaps, second.Gaps) || first.ProgressKey != second.ProgressKey || first.RequirementsDigest != second.RequirementsDigest {
			t.Fatalf("first %+v\nsecond %+v", first, second)
		}
	})
}

func TestLosingEvidenceOrAConfirmationNeverMovesAGateTowardReady(t *testing.T) {
	parent := t.TempDir()
	towardReady := []schemas.TaskStatus{schemas.Blocked, schemas.NeedsGovernance, schemas.Discovering, schemas.Awaiting, schemas.NeedsEvidence, schemas.NeedsDecision, schemas.ReadyToImplement}
	seeded.Check(t, 60, func(t *rapid.T) {
		w := newWorld(t, parent)
		w.prepare(anyWord, 2)
		in := w.readEverything()
		for before := w.handoff(in); ; {
			task, _ := w.open().Snapshot().Task("t")
			switch loss := rapid.IntRange(0, 4).Draw(t, "loss"); {
			case loss == 0 || len(task.Decisions) == 0:
				w.check(os.RemoveAll(filepath.Join(w.dir, anyFile.Draw(t, "file"))))
			case loss == 1 && len(in.Read) > 0:
				in.Read = in.Read[1:]
			case loss == 2:
				task.Decisions[rapid.IntRange(0, len(task.Decisions)-1).Draw(t, "decision")].Source = ""
				data, err := record.EncodeTask(task)
				w.check(err)
				w.write(schemas.KindTask.Path("t"), data)
			case loss == 3:
				w.call(w.project, "checkpoint", schemas.TaskFields{TaskID: "t", Decisions: []schemas.DecisionInput{{ID: "de0", Value: "no, by my own guess"}}})
			default:
				return
			}
			after := w.handoff(in)
			if slices.Index(towardReady, after.TaskStatus) > slices.Index(towardReady, before.TaskStatus) {
				t.Fatalf("%s became %s:\n%+v\n%+v", before.TaskStatus, after.TaskStatus, before.Gaps, after.Gaps)
			}
			before = after
			if rapid.IntRange(0, 4).Draw(t, "stop") == 0 {
				return
			}
		}
	})
}

func TestEveryReplyFitsItsBudgetAndNoGateOpensWithRulesLeftOut(t *testing.T) {
	parent := t.TempDir()
	seeded.Check(t, 40, func(t *rapid.T) {
		w := newWorld(t, parent)
		w.prepare(anyText, 12)
		handoff := w.readEverything()
		for _, limit := range []int{500, 800, 1500, 2500, 4000, 8000, 30000} {
			handoff.MaxChars = limit
			for tool, input := range map[string]any{"handoff": handoff, "brief": schemas.BriefInput{MaxChars: limit}} {
				reply, err := w.try(w.project, tool, input)
				if err != nil && limit < map[string]int{"handoff": 4000, "brief": 1500}[tool] && strings.HasPrefix(err.Error(), "maxChars") {
					continue
				}
				w.check(err)
				if structured, text := budget.Length(string(reply.Structured)), budget.Length(reply.Text); structured > limit || text > limit {
					t.Fatalf("%s with maxChars %d has %d and %d characters:\n%s", tool, limit, structured, text, reply.Structured)
				}
				var out schemas.HandoffResult
				w.check(json.Unmarshal(reply.Structured, &out))
				if out.Gate.Status == schemas.GateProceed && out.Omitted.Rules > 0 {
					t.Fatalf("the gate opened with rules left out: %s", reply.Structured)
				}
			}
		}
	})
}
