package runner

import (
	"slices"
	"time"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/files"
)

// bound is the state of all the files that a run is bound to.
type bound struct {
	inputs *files.Manifest
	// A case with inputs has implied files. One with none has the tasks' files that git ignores.
	implied, ignored *files.Manifest
}

func (r *Runner) scan(c schemas.Case) (b bound, err error) {
	b.inputs, err = r.cache.Scan(c.InputFiles())
	if err != nil {
		return b, err
	}
	b.implied, err = r.cache.ScanImplied(matrix.Implied(c), b.inputs.Has)
	if err != nil {
		return b, err
	}
	var tasks []*schemas.Task
	if !c.Declared() {
		tasks = r.project.Snapshot().Catalog.ActiveTasks()
	}
	b.ignored, err = r.cache.ScanBeside(matrix.TaskFiles(c, tasks), b.inputs.Has)
	return b, err
}

// unsettled is how long to wait until any write to the files must show.
func (b bound) unsettled() time.Duration {
	return max(b.inputs.Unsettled(), b.implied.Unsettled(), b.ignored.Unsettled())
}

// holds reports whether a run on the same basis was also on the same implied files.
func (b bound) holds(o schemas.Observation) bool {
	return o.Implied == b.implied.Without(o.Written).DigestIfAny()
}

// bind looks at the files again after a run, enters in the observation what it is bound to, and gives that.
func (a *attempt) bind(o *schemas.Observation) bound {
	before := a.files
	after, err := a.scan(a.node.Case)
	if err != nil {
		after = before
		o.Disturbed = []string{"an input"}
	} else {
		o.Disturbed = a.disturbed(after.inputs)
	}

	touched := slices.Concat(files.Touched(before.implied, after.implied), files.Touched(before.ignored, after.ignored))
	existed := func(file string) bool { return before.implied.Has(file) || before.ignored.Has(file) }
	o.Written = matrix.Written(a.cache.MayShow(touched), existed, a.cache.Own.Runs(o.Case))

	// A failure holds for the files that it ran on. A pass may have mended them, as a formatter does.
	kept := bound{inputs: before.inputs, implied: before.implied, ignored: after.ignored}
	if o.Met {
		kept.implied = after.implied
	}
	kept.implied = kept.implied.Without(o.Written)
	o.Implied = kept.implied.DigestIfAny()
	o.Ignored = kept.ignored.DigestIfAny()
	return kept
}

// disturbed names the inputs that were written since the key was taken.
func (a *attempt) disturbed(after *files.Manifest) []string {
	touched := files.Touched(a.files.inputs, after)
	changes := a.cache.Showable(touched, a.node.InputFiles())
	if len(changes.Changed) == 0 && len(touched) > 0 {
		return []string{"a protected or ignored input"}
	}
	return changes.Changed
}
