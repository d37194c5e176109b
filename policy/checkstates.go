package policy

import (
	"slices"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// withCheckStates judges each check among the rules on the present files. It names the first required one that failed, if any did.
func withCheckStates(r Reader, t *schemas.Task, rules []contract.Rule) (judged []contract.Rule, failed string) {
	if !slices.ContainsFunc(rules, func(rule contract.Rule) bool { return rule.Kind == schemas.ItemCheck }) {
		return rules, ""
	}
	judge := matrix.NewJudgeFor(r, t)
	for i, rule := range rules {
		if rule.Kind != schemas.ItemCheck || len(judge.Of(rule.Item)) == 0 {
			continue
		}
		worst := judge.Worst(judge.Of(rule.Item))
		rules[i].State = StateWords(worst.State)
		if failed == "" && worst.State == matrix.Unmet && worst.Required() {
			failed = rule.ID
		}
	}
	return rules, failed
}

// failureLead goes before the advice of a brief that resumes no task.
func failureLead(check string) string {
	if check == "" {
		return ""
	}
	return "Check " + plain.Cut(check, schemas.MaxIDBytes) + " failed on the present files. "
}

// CheckStates judges each case of the approved checks on the present files.
func CheckStates(r matrix.Reader) (states []schemas.CaseState) {
	judge := matrix.NewJudge(r)
	for _, node := range judge.All() {
		states = append(states, schemas.CaseState{Case: node.Name, State: judge.Assess(node).State})
	}
	return states
}

// StateWords says a case's state in a few words.
func StateWords(state string) string {
	switch state {
	case matrix.Proven:
		return "passed on the present files"
	case matrix.Unmet:
		return "failed on the present files"
	case matrix.NeverRun:
		return "not run yet"
	case matrix.Stale:
		return "not run on the present files"
	case matrix.OtherMachine:
		return "for another platform"
	}
	return "not proven: " + state
}
