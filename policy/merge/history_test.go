package merge_test

import (
	"encoding/json"
	"slices"
	"time"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/policy/merge"
	"github.com/cairn/cairn/schemas"
)

func clone(task *schemas.Task) *schemas.Task {
	data, err := json.Marshal(task)
	var copied schemas.Task
	if err != nil || json.Unmarshal(data, &copied) != nil {
		panic("a task must survive JSON")
	}
	return &copied
}

func put[T any](list []T, entry T, key func(T) string) []T {
	if i := slices.IndexFunc(list, func(other T) bool { return key(other) == key(entry) }); i >= 0 {
		list[i] = entry
		return list
	}
	return append(list, entry)
}

func itself(text string) string { return text }

// edit makes one change, as a checkpoint would. It draws from few words, so that the sides often collide.
func edit(t *rapid.T, task *schemas.Task) {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "word") }
	word := pick("red", "green", "blue", "grey")
	id := pick("1", "2")
	binding := rapid.SampledFrom([]schemas.Binding{{}, {Blocking: new(false)}, {AppliesTo: []schemas.Intent{schemas.Design}}}).Draw(t, "binding")
	without := func(list []string) []string { return slices.DeleteFunc(list, func(s string) bool { return s == word }) }
	task.Lifecycle, task.Completion = schemas.Active, nil
	decide := func(value, source string) {
		decision := schemas.DecisionInput{ID: "d" + id, Question: pick("which?", "what?"), Value: value, Source: source, Binding: binding}
		task.Decisions = put(task.Decisions, schemas.Decision{DecisionInput: decision, Asked: value == "" || source != ""}, func(d schemas.Decision) string { return d.ID })
	}
	rapid.SampledFrom([]func(){
		func() {
			task.Pending = put(task.Pending, word, itself)
			task.Completed = without(task.Completed)
		},
		func() {
			task.Pending = without(task.Pending)
			task.Completed = put(task.Completed, word, itself)
		},
		func() {
			task.Pending = without(task.Pending)
			task.Risks = without(task.Risks)
			task.Files = without(task.Files)
		},
		func() { task.Risks = put(task.Risks, word, itself) },
		func() {
			task.Files = put(task.Files, word, itself)
			task.Seen = map[string]string{word: id}
		},
		func() {
			task.ReadPaths = put(task.ReadPaths, word, itself)
			task.DependsOn = put(task.DependsOn, id, itself)
		},
		func() {
			task.NextAction = word
			task.Progress = word + id
			task.PastError = task.LastError != ""
		},
		func() { task.LastError, task.PastError = word, false },
		func() {
			task.Title = word
			task.Awaiting = pick("", word)
		},
		func() { task.Transfer = &schemas.Transfer{To: word, Status: pick("pending", "accepted", "declined")} },
		func() {
			target := schemas.WriteTargetInput{Path: word, Operation: pick(schemas.Create, schemas.Modify, schemas.Delete)}
			task.WriteTargets = put(task.WriteTargets, schemas.WriteTarget{WriteTargetInput: target}, func(w schemas.WriteTarget) string { return w.Path })
		},
		func() {
			requirement := schemas.Requirement{ID: "r" + id, Text: word, Binding: binding, EvidenceIDs: []string{pick("e1", "e2")}}
			task.Requirements = put(task.Requirements, requirement, func(r schemas.Requirement) string { return r.ID })
		},
		func() {
			evidence := schemas.Evidence{EvidenceInput: schemas.EvidenceInput{ID: "e" + id, Path: word}, Digest: pick("", "x", "y")}
			task.Evidence = put(task.Evidence, evidence, func(e schemas.Evidence) string { return e.ID })
		},
		func() {
			task.Requirements = nil
			task.Evidence = nil
			task.Decisions = nil
		},
		func() { decide("", "") },
		func() { decide(word, pick("", "the user", "e1")) },
		func() {
			task.Lifecycle = schemas.Completed
			task.Completion = &schemas.Completion{Waiver: pick("", word)}
		},
		func() { task.Lifecycle = schemas.Cancelled },
	}).Draw(t, "edit")()
	task.Revision++
	task.UpdatedAt = time.Unix(rapid.Int64Range(1, 3).Draw(t, "time"), 0).UTC()
}

// descend gives a later version of a task. Its history may itself hold a merge.
func descend(t *rapid.T, from *schemas.Task, depth int) *schemas.Task {
	if depth > 0 && rapid.IntRange(0, 3).Draw(t, "fork") == 0 {
		from, _ = merge.Tasks(from, descend(t, from, depth-1), descend(t, from, depth-1))
	}
	task := clone(from)
	for range rapid.IntRange(0, 10).Draw(t, "edits") {
		edit(t, task)
	}
	return clone(task)
}
