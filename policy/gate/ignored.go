package gate

import (
	"slices"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas/plain"
)

// addNewlyIgnored counts as changed what the work itself has told git to ignore, so that its rules and checks apply.
// The names stay out of the list of changes, which is shared.
func (v *Verdict) addNewlyIgnored(base string, changed []string) {
	declared := v.Task.WritePaths()
	ignored := slices.DeleteFunc(v.r.NewlyIgnored(base, changed), func(file string) bool {
		return len(declared) > 0 && scope.Applies(declared, []string{file})
	})
	v.written = slices.Concat(v.written, ignored)
	v.paths = slices.Concat(v.paths, ignored)
	if shown := task.Showable(v.r, ignored); len(shown) > 0 {
		v.Warnings = append(v.Warnings, "This work made git ignore "+plain.Some(shown, 5)+
			", so their checks count. A pass is bound to an ignored file only if the check's inputs or the task's files name it.")
	}
}
