package policy

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/terms"
)

// rules gives those that the caller must be sent. Within a kind the narrowest scope
// comes first, and then the rule that shares most words with what the task asks for.
func (h *handoffReply) rules() []contract.Rule {
	t := h.verdict.Task
	rules := h.verdict.Contract.For(h.caller.Client)
	asked := t.Title
	for _, requirement := range task.Requirements(t) {
		asked += "\n" + requirement.Text
	}
	words := terms.Meaning(asked)
	paths := t.ScopePaths()

	type rank struct{ kind, narrowness, shared int }
	ranks := make(map[string]rank, len(rules))
	var kinds []schemas.ItemKind // in the selection's order
	for _, rule := range rules {
		if !slices.Contains(kinds, rule.Kind) {
			kinds = append(kinds, rule.Kind)
		}
		narrowness := -1
		if !scope.Global(rule.Paths) {
			narrowness = scope.Narrowness(rule.Paths, paths)
		}
		ranks[rule.ID] = rank{slices.Index(kinds, rule.Kind), narrowness, words.Shared(terms.Meaning(rule.PresentText()))}
	}
	slices.SortStableFunc(rules, func(a, b contract.Rule) int {
		first, second := ranks[a.ID], ranks[b.ID]
		return cmp.Or(cmp.Compare(first.kind, second.kind), cmp.Compare(second.narrowness, first.narrowness), cmp.Compare(second.shared, first.shared))
	})
	return rules
}
