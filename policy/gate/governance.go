package gate

import (
	"cmp"
	"fmt"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/schemas"
)

func projectFile(v *Verdict) {
	if problem := v.r.Setup().Problem; problem != nil {
		v.broken("project-invalid", problem)
	}
}

func (v *Verdict) broken(code string, problem *schemas.Problem) {
	v.hold(schemas.Blocked, code, problem.Path+": "+problem.Cause, cmp.Or(problem.Fix, "mend the file"), problem.Path)
}

// escapingPaths looks again at what was safe when it was recorded: a symlink or .contextignored may have changed since.
func escapingPaths(v *Verdict) {
	for _, path := range v.Task.ScopePaths() {
		switch denied := v.r.Peek(path).Denied; denied {
		case "":
		case schemas.DeniedOutside:
			v.escapes(path, "this task")
		default:
			v.Filtered = append(v.Filtered, schemas.Filtered{Path: path, Reason: denied})
		}
	}
}

func (v *Verdict) escapes(path, owner string) {
	v.hold(schemas.Blocked, "path-outside", fmt.Sprintf("%s, a path of %s, leads outside the project or through a dangling symlink", path, owner),
		"mend the symlink, or take the path out with checkpoint's `remove`", path, owner)
}

func governance(v *Verdict) {
	v.Contract = contract.Select(v.r, v.paths, v.Task.Rules)
	for _, item := range v.Contract.Broken {
		v.broken("contract-invalid", &item.Problem)
	}
	for _, fault := range v.Contract.Unsettled {
		v.hold(schemas.NeedsGovernance, fault.Code, fault.Detail, fault.Fix, fault.ID, fault.Detail)
	}
}
