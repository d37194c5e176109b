package task

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// bind updates what an entry holds back. Loosening it stays visible, as removing it would.
func (e *editor) bind(binding *schemas.Binding, given schemas.Binding, field, id string, isNew bool) {
	before := *binding
	if len(given.AppliesTo) > 0 {
		binding.AppliesTo = schemas.Union(nil, given.AppliesTo...)
	}
	binding.Blocking = cmp.Or(given.Blocking, binding.Blocking)
	loosened := slices.ContainsFunc([]schemas.Intent{schemas.Investigate, schemas.Design, schemas.Implement}, func(intent schemas.Intent) bool {
		return before.Blocks() && before.Covers(intent) && (!binding.Blocks() || !binding.Covers(intent))
	})
	if loosened && !isNew {
		e.trace(field, id, "it blocks less than it did")
	}
}

func (e *editor) requirements() error {
	t := e.Task
	known := keyedBy(&t.Requirements, len(e.in.Requirements), func(r schemas.Requirement) (string, string) { return r.ID, schemas.Wording(r.Text) })
	for i, given := range e.in.Requirements {
		amendsOrigin := given.ID == originID && RestsOnOrigin(t)
		requirement := known.entry(given.ID, schemas.Wording(given.Text))
		if amendsOrigin {
			set(&requirement.Text, t.Origin)
		}
		isNew := requirement.Text == ""
		set(&requirement.Text, given.Text)
		if requirement.Text == "" {
			return schemas.BadInput(fmt.Sprintf("requirements[%d].text", i), "a new requirement needs its text", "say what the work must satisfy")
		}
		requirement.ID = cmp.Or(requirement.ID, given.ID, schemas.EntryID(given.Text))
		requirement.EvidenceIDs = schemas.Union(requirement.EvidenceIDs, given.EvidenceIDs...)
		e.bind(&requirement.Binding, given.Binding, "requirements", requirement.ID, isNew)
	}
	for _, requirement := range t.Requirements {
		for _, id := range requirement.EvidenceIDs {
			if EvidenceByID(t, id) == nil {
				return schemas.BadInput("evidenceIds", fmt.Sprintf("requirement %q rests on evidence %q, which the task would not have", requirement.ID, id),
					"add that evidence (a protected or ignored file cannot be one), or remove the requirement too")
			}
		}
	}
	return repeatedID("requirements", e.in.Requirements, func(given schemas.Requirement) string { return given.ID })
}

func repeatedID[T any](field string, entries []T, idOf func(T) string) error {
	seen := map[string]bool{"": false}
	for _, given := range entries {
		id := idOf(given)
		if seen[id] {
			return schemas.BadInput(field, fmt.Sprintf("the id %q is given twice", id), "give each entry its own id")
		}
		seen[id] = id != ""
	}
	return nil
}

func (e *editor) decisions() error {
	name := func(d schemas.DecisionInput) string { return schemas.Wording(cmp.Or(d.Question, d.Value)) }
	known := keyedBy(&e.Task.Decisions, len(e.in.Decisions), func(d schemas.Decision) (string, string) { return d.ID, name(d.DecisionInput) })
	for i, given := range e.in.Decisions {
		given.Value = strings.TrimSpace(given.Value)
		given.Source = strings.TrimSpace(given.Source)
		decision := known.entry(given.ID, name(given))
		isNew := decision.Question == "" && decision.Value == ""
		if isNew && given.Question == "" && given.Value == "" {
			return schemas.BadInput(fmt.Sprintf("decisions[%d]", i), "a new decision needs a question or a value", "give one, or the id of a decision that the task has")
		}
		if given.Question == "" && schemas.Wording(given.Value) == schemas.Wording(decision.Question) {
			given.Value = "" // A question that is sent again as bare text is not its own answer.
		}
		decision.ID = cmp.Or(decision.ID, given.ID, schemas.EntryID(cmp.Or(given.Question, given.Value)))
		e.bind(&decision.Binding, given.Binding, "decisions", decision.ID, isNew)
		e.answer(decision, given)
	}
	return repeatedID("decisions", e.in.Decisions, func(given schemas.DecisionInput) string { return given.ID })
}

func (e *editor) answer(decision *schemas.Decision, given schemas.DecisionInput) {
	reworded := given.Question != "" && decision.Question != "" && schemas.Wording(given.Question) != schemas.Wording(decision.Question)
	if reworded || given.Value != "" && given.Value != decision.Value {
		// A source vouches for one answer to one question. What needed a source once needs one again.
		decision.Asked = decision.Asked || decision.Source != ""
		decision.Source, decision.SourceDigest = "", ""
	}
	set(&decision.Question, given.Question)
	set(&decision.Value, given.Value)
	decision.Asked = decision.Asked || decision.Value == ""
	if given.Source == "" || decision.Value == "" {
		return
	}
	at := slices.IndexFunc(e.Task.Evidence, func(evidence schemas.Evidence) bool {
		return evidence.ID == given.Source || evidence.Path == path.Clean(given.Source)
	})
	source, digest := given.Source, ""
	if at >= 0 {
		evidence := &e.Task.Evidence[at]
		source = evidence.ID
		digest = Content(e.r, evidence)
		// A new answer rests on the file as it is. The same one sent again takes only a change that was accepted.
		if decision.Source == source && digest != decision.SourceDigest {
			digest = pinOf(e.r, evidence)
		}
		digest = cmp.Or(digest, "missing")
	}
	decision.Source = source
	decision.SourceDigest = digest
	decision.Answers = nil
}
