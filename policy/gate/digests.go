package gate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

const keyChars = 16

// RequirementsDigest covers what the work rests on: requirements, declared
// scope, evidence, rules and confirmed decisions. Progress, the consumer and
// the content of implementation files are no part of it.
func (v *Verdict) RequirementsDigest() string {
	t := v.Task
	var parts []string
	add := func(fields ...string) { parts = append(parts, strings.Join(fields, "\x01")) }
	for _, requirement := range task.Requirements(t) {
		if requirement.Covers(v.Request.Intent) {
			add("requirement", requirement.ID, requirement.Text, strconv.FormatBool(requirement.Blocks()), strings.Join(slices.Sorted(slices.Values(requirement.EvidenceIDs)), "\x02"))
		}
	}
	for _, path := range t.ReadPaths {
		add("read", path)
	}
	for _, target := range t.WriteTargets {
		add("write", target.Path, cmp.Or(target.Operation, schemas.Modify))
	}
	for i := range t.Evidence {
		if evidence := &t.Evidence[i]; evidence.Purpose != schemas.PurposeImplementation {
			add("evidence", evidence.ID, evidence.Path, task.Content(v.r, evidence))
		}
	}
	_, settled := task.Decisions(v.r, t)
	for _, decision := range settled {
		if decision.Status == schemas.DecisionConfirmed {
			add("decision", decision.ID, decision.Question, decision.Value)
		}
	}
	for _, rule := range v.declaredRules() {
		add("rule", rule.ID, rule.Digest)
	}
	slices.Sort(parts)
	return schemas.ShortDigest(keyChars, append(parts, t.ID)...)
}

// declaredRules are those for the plan alone: files that were touched on the way are progress.
func (v *Verdict) declaredRules() []contract.Rule {
	plan := *v.Task
	plan.Files = nil
	if paths := plan.ScopePaths(); !slices.Equal(paths, v.paths) {
		return contract.Select(v.r, paths, nil).Rules
	}
	return v.Contract.Rules
}

// ProgressKey changes only when something happened: while it stays the same, asking again is a loop.
func (v *Verdict) ProgressKey(requirementsDigest string) string {
	parts := []string{requirementsDigest, string(v.Request.Intent), v.NextAction()}
	for _, gap := range v.Gaps() {
		parts = append(parts, gap.ID)
	}
	for _, read := range v.Reads {
		if !read.Owed() {
			parts = append(parts, read.Path)
		}
	}
	return schemas.ShortDigest(keyChars, parts...)
}
