package task

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/redact"
)

// Decide gives a decision's present state and, for an open one that has a value, why that value does not settle it.
func Decide(r Reader, t *schemas.Task, decision *schemas.Decision) (view schemas.DecisionView, why string) {
	view = schemas.DecisionView{
		ID: decision.ID, Status: schemas.DecisionOpen,
		Question: decision.Question, Value: decision.Value, Source: decision.Source, Answers: decision.Answers,
	}
	// Only here are the values still beside the id and the question, which can tell that they are secrets.
	topic := decision.Question + " " + decision.ID
	view.Value, _ = redact.Answer(topic, view.Value)
	view.Answers = slices.Clone(view.Answers)
	for i, answer := range view.Answers {
		view.Answers[i].Value, _ = redact.Answer(topic, answer.Value)
	}
	evidence := EvidenceByID(t, decision.Source)
	switch {
	case len(decision.Answers) > 0:
		why = "a merge found different answers"
	case decision.Value == "":
	case decision.Source == "" && decision.Asked:
		why = "its value has no source"
	case decision.Source == "":
		view.Status = schemas.DecisionChosen
	case evidence == nil && decision.SourceDigest != "":
		why = fmt.Sprintf("its source, evidence %s, was removed", decision.Source)
	case evidence != nil && Content(r, evidence) == "":
		why = fmt.Sprintf("its source, evidence %s, is missing", decision.Source)
	case evidence != nil && Content(r, evidence) != cmp.Or(decision.SourceDigest, pinOf(r, evidence)):
		why = fmt.Sprintf("its source, evidence %s, changed after the answer", decision.Source)
	default:
		view.Status = schemas.DecisionConfirmed
	}
	return view, why
}

// Decisions gives the state of each of a task's decisions, the open ones first.
func Decisions(r Reader, t *schemas.Task) (open, settled []schemas.DecisionView) {
	for i := range t.Decisions {
		if view, _ := Decide(r, t, &t.Decisions[i]); view.Status == schemas.DecisionOpen {
			open = append(open, view)
		} else {
			settled = append(settled, view)
		}
	}
	return open, settled
}
