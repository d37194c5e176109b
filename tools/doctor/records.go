package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

func (e *examination) records(kind schemas.Kind) {
	audit := e.s.AuditRecords(kind)
	e.Records += len(audit.IDs)
	for _, problem := range audit.Broken {
		e.add(problem)
	}
	folder := schemas.Folder + "/" + kind.Dir() + "/"
	for _, name := range audit.Strays {
		e.warn(folder+name, "not-a-record", "Cairn does not read it", fmt.Sprintf("a record is a %s file directly in %s: rename, move or delete it", kind.Ext(), folder))
	}
	folded := make(map[string]string, len(audit.IDs))
	for _, id := range audit.IDs {
		if twin, taken := folded[strings.ToLower(id)]; taken {
			e.warn(kind.Path(id), "case-clash", fmt.Sprintf("its name differs from %q only in case, so macOS and Windows see one file", twin), "rename one of them")
		}
		folded[strings.ToLower(id)] = id
		if kind == schemas.KindTask {
			e.task(id)
		}
	}
	for _, id := range audit.WithSecrets {
		e.warn(kind.Path(id), "secret", "it seems to hold a credential or a private passage, which replies leave out but git would share",
			"take it out of the file; if the file was pushed, change the credential too")
	}
}

func (e *examination) task(id string) {
	t, _ := e.s.Task(id)
	if t == nil || t.IsClosed() {
		return
	}
	path := schemas.KindTask.Path(id)
	for _, dependency := range t.DependsOn {
		if found, problem := e.s.Task(dependency); found == nil && problem == nil {
			e.fault(path, "dependency-missing", fmt.Sprintf("it depends on task %q, which does not exist", dependency), "restore that task, or take it out of dependsOn")
		}
	}
	if cycle := task.Cycle(e.s.Facts(), t); cycle != nil {
		e.fault(path, "dependency-cycle", "it depends on itself: "+strings.Join(cycle, " -> "), "take one link out of dependsOn")
	}
}

// contract finds what would hold a gate anywhere in the project.
func (e *examination) contract() {
	e.deadReferences()
	var pins []schemas.RulePin
	for _, t := range e.s.Catalog.ActiveTasks() {
		pins = append(pins, t.Rules...)
	}
	slices.SortStableFunc(pins, func(a, b schemas.RulePin) int { return strings.Compare(a.ID, b.ID) })
	pins = slices.CompactFunc(pins, func(a, b schemas.RulePin) bool { return a.ID == b.ID })
	for _, unsettled := range contract.Select(e.s.Facts(), []string{"."}, pins).Unsettled {
		e.add(unsettled.Problem())
	}

	all := e.s.Contract()
	for _, node := range matrix.NewPlan(all, e.s.Checks.Platform()).All() {
		if node.Fault != "" {
			e.fault(schemas.KindRule.Path(node.ID), "check-invalid", node.Fault, "mend the check, and approve it again")
		}
	}
	for _, item := range all.Items {
		path := schemas.KindRule.Path(item.ID)
		if item.Kind == schemas.ItemCheck && item.Standing == schemas.Proposed && matrix.Fault(item.Check) != "" {
			e.warn(path, "check-invalid", matrix.Fault(item.Check), "mend the check before it is approved")
		}
		if item.Text == "" && len(item.Sources) == 0 && item.Kind != schemas.ItemCheck && item.Standing != schemas.Deprecated {
			e.warn(path, "empty", "it says nothing", "write the rule below the front matter, or delete the file")
		}
		for _, id := range item.Overrides {
			if all.Named(id) == nil && all.Problem(all.IDOf(id)) == nil {
				e.warn(path, "override-missing", fmt.Sprintf("it overrides %q, which does not exist", id), "correct the id, or take it out")
			}
		}
	}
}

// merges finds the conflicts that git left with no markers, because it could not start the merge driver.
func (e *examination) merges() {
	conflicts, err := e.s.Repo.Conflicts()
	if err != nil {
		e.warn(schemas.Folder, "git-failed", "unmerged tasks could not be listed: "+err.Error(), "check that git runs here")
	}
	for _, conflict := range conflicts {
		if _, problem := e.s.Task(conflict.TaskID); problem == nil {
			e.fault(schemas.KindTask.Path(conflict.TaskID), "unmerged", "git left it unmerged, with only our side in the file", runFix)
		}
	}
}
