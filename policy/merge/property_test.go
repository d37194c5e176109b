package merge_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/policy/merge"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/seeded"
)

func TestRandomHistories(t *testing.T) {
	seeded.Check(t, 1000, func(t *rapid.T) {
		start := &schemas.Task{Title: "task", Lifecycle: schemas.Active}
		var base *schemas.Task
		known := &schemas.Task{}
		if rapid.IntRange(0, 3).Draw(t, "has base") > 0 {
			base = descend(t, start, 1)
			start, known = base, base
		}
		ours := descend(t, start, 1)
		theirs := descend(t, start, 1)
		before := schemas.Digest([]*schemas.Task{base, ours, theirs})
		merged, _ := merge.Tasks(base, ours, theirs)
		swapped, _ := merge.Tasks(base, theirs, ours)
		if merged.RecordDigest() != swapped.RecordDigest() {
			t.Fatalf("the order of the sides matters:\n%+v\n%+v", merged, swapped)
		}
		if schemas.Digest([]*schemas.Task{base, ours, theirs}) != before {
			t.Fatal("the merge changed its input")
		}
		if again, _ := merge.Tasks(ours, ours, merged); again.RecordDigest() != merged.RecordDigest() {
			t.Fatal("merging the result back changes it")
		}
		for _, sides := range [][2]*schemas.Task{{ours, theirs}, {theirs, ours}} {
			keepsEntries(t, known, sides[0], merged)
			keepsTerms(t, known, sides[0], merged)
			keepsDecisions(t, known, sides[0], sides[1], merged)
			if !merged.IsActive() && sides[0].IsActive() && len(added(sides[1].Files, added(known.Files, sides[0].Files))) > 0 {
				t.Fatalf("closed, although the active side changed more files: %+v", merged)
			}
		}
		if merged.IsActive() && merged.Completion != nil {
			t.Fatal("an active task keeps a completion")
		}
	})
}

func added[T any](base, side []T) []T {
	return slices.DeleteFunc(slices.Clone(side), func(entry T) bool {
		return slices.ContainsFunc(base, func(old T) bool { return reflect.DeepEqual(old, entry) })
	})
}

func keepsEntries(t *rapid.T, base, side, merged *schemas.Task) {
	for name, lists := range map[string][3][]string{
		"pending":   {base.Pending, side.Pending, slices.Concat(merged.Pending, merged.Completed)},
		"completed": {base.Completed, side.Completed, merged.Completed},
		"risks":     {base.Risks, side.Risks, merged.Risks},
		"files":     {base.Files, side.Files, merged.Files},
		"paths":     {base.WritePaths(), side.WritePaths(), merged.WritePaths()},
		"readPaths": {base.ReadPaths, side.ReadPaths, merged.ReadPaths},
		"dependsOn": {base.DependsOn, side.DependsOn, merged.DependsOn},
	} {
		if lost := added(lists[2], added(lists[0], lists[1])); len(lost) > 0 {
			t.Fatalf("%s lost %q", name, lost)
		}
	}
	for name, texts := range map[string][3]string{
		"title":      {base.Title, side.Title, merged.Title},
		"nextAction": {base.NextAction, side.NextAction, merged.NextAction},
		"progress":   {base.Progress, side.Progress, merged.Progress},
		"lastError":  {base.LastError, side.LastError, merged.LastError},
		"awaiting":   {base.Awaiting, side.Awaiting, merged.Awaiting},
	} {
		if texts[1] != texts[0] && !strings.Contains(texts[2], texts[1]) {
			t.Fatalf("%s lost %q", name, texts[1])
		}
	}
	if len(added(merged.Completed, merged.Pending)) != len(merged.Pending) {
		t.Fatalf("a step is both pending and completed: %+v", merged)
	}
}

func asStrict(merged, side schemas.Binding) bool {
	return !side.Blocks() || merged.Blocks() && !slices.ContainsFunc([]schemas.Intent{schemas.Investigate, schemas.Design, schemas.Implement},
		func(intent schemas.Intent) bool { return side.Covers(intent) && !merged.Covers(intent) })
}

func keepsTerms(t *rapid.T, base, side, merged *schemas.Task) {
	for _, want := range side.Requirements {
		isNew := !slices.ContainsFunc(base.Requirements, func(r schemas.Requirement) bool { return r.ID == want.ID && r.Text == want.Text })
		if isNew && !slices.ContainsFunc(merged.Requirements, func(r schemas.Requirement) bool { return r.Text == want.Text && asStrict(r.Binding, want.Binding) }) {
			t.Fatalf("requirement %+v is lost or weaker in %+v", want, merged.Requirements)
		}
	}
	for _, want := range side.Evidence {
		isNew := !slices.ContainsFunc(base.Evidence, func(e schemas.Evidence) bool { return e.ID == want.ID && e.Path == want.Path })
		if isNew && !slices.ContainsFunc(merged.Evidence, func(e schemas.Evidence) bool { return e.Path == want.Path }) {
			t.Fatalf("evidence %+v is lost from %+v", want, merged.Evidence)
		}
	}
}

func keepsDecisions(t *rapid.T, base, side, other, merged *schemas.Task) {
	find := func(task *schemas.Task, id string) schemas.Decision {
		if i := slices.IndexFunc(task.Decisions, func(d schemas.Decision) bool { return d.ID == id }); i >= 0 {
			return task.Decisions[i]
		}
		return schemas.Decision{}
	}
	for _, want := range added(base.Decisions, side.Decisions) {
		old := find(base, want.ID)
		rival := find(other, want.ID)
		got := find(merged, want.ID)
		shown := got.Value == want.Value || slices.ContainsFunc(got.Answers, func(a schemas.Answer) bool { return a.Value == want.Value })
		switch {
		case got.ID == "" || !asStrict(got.Binding, want.Binding):
			t.Fatalf("decision %+v became %+v", want, got)
		case want.Value != "" && want.Value != old.Value && !shown:
			t.Fatalf("the answer of %+v is lost from %+v", want, got)
		case want.Value != old.Value && rival.ID != "" && rival.Value != old.Value && rival.Value != want.Value && (got.Value != "" || !got.Asked):
			t.Fatalf("%+v and %+v gave the settled %+v", want, rival, got)
		}
	}
}
