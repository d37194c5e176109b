package results

import (
	"os"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/files"
)

const (
	maxPerBasis = 6
	// maxKinds bounds the runs of a basis when they all differ, as in their implied files.
	maxKinds = 24
	maxRuns  = 30
)

// Observations gives the runs on one basis, oldest first.
func (c *Cache) Observations(key string) ([]schemas.Observation, error) {
	name := KindObservations + "-" + key
	observations, err := loadJSON[[]schemas.Observation](c, name)
	if len(observations) > 0 {
		c.used(name)
	}
	return observations, err
}

// Runs gives a case's history, oldest first and without output. A damaged history is an empty one.
func (c *Cache) Runs(name string) []schemas.Observation {
	runs, _ := loadJSON[[]schemas.Observation](c, named(kindRuns, name))
	return runs
}

// Cases names the checks' cases that have a history, sorted.
func (c *Cache) Cases() []string {
	cases, _ := loadJSON[[]string](c, kindCases)
	return cases
}

// Record adds an observation to its case's history and, unless it is a disturbed pass, to those of its basis.
// The manifests are of the files that it is bound to.
func (c *Cache) Record(observation schemas.Observation, manifests ...*files.Manifest) error {
	return c.write(func(w *writer) error {
		for _, manifest := range manifests {
			if len(manifest.Files) > 0 || manifest.Digest == observation.Inputs {
				w.keepFiles(manifest)
			}
		}
		// The history comes first, so that eviction takes it before the observation.
		history := w.addRun(observation)
		if len(observation.Disturbed) > 0 && observation.Met {
			return history
		}
		name := KindObservations + "-" + observation.Key()
		kept, _ := loadJSON[[]schemas.Observation](c, name) // A damaged entry is replaced.
		err := w.saveJSON(name, trim(Merge(kept, observation)))
		if err != nil && !observation.Met {
			_ = os.Remove(w.path(name)) // On a full disk, an earlier pass must not stay the latest.
		}
		return err
	})
}

func (w *writer) addRun(run schemas.Observation) error {
	run.Output = ""
	run.Stderr = ""
	run.Result = ""
	run.Variables = nil
	runs := append(w.Runs(run.Case), run)
	if last := len(runs) - 1; last > 0 && runs[last-1].Same(run) {
		return nil
	}
	if err := w.saveJSON(named(kindRuns, run.Case), runs[max(len(runs)-maxRuns, 0):]); err != nil || run.Open {
		return err
	}
	cases := w.Cases()
	at, listed := slices.BinarySearch(cases, run.Case)
	if listed {
		w.used(kindCases)
		return nil
	}
	return w.saveJSON(kindCases, slices.Insert(cases, at, run.Case))
}

// Reuse is what replays have spared this worktree since its cache was last empty.
func (c *Cache) Reuse() schemas.Reuse {
	reuse, _ := loadJSON[schemas.Reuse](c, kindReuse)
	return reuse
}

// CountReplay adds a replayed run to Reuse, if the cache can be written.
func (c *Cache) CountReplay(run schemas.Observation) {
	_ = c.write(func(w *writer) error {
		reuse := w.Reuse()
		return w.saveJSON(kindReuse, schemas.Reuse{Hits: reuse.Hits + 1, SavedMs: reuse.SavedMs + run.DurationMs})
	})
}

// Merge adds the observations that a list lacks, and keeps it oldest first.
func Merge(list []schemas.Observation, more ...schemas.Observation) []schemas.Observation {
	for _, observation := range more {
		if !slices.ContainsFunc(list, observation.Same) {
			list = append(list, observation)
		}
	}
	slices.SortStableFunc(list, func(a, b schemas.Observation) int { return a.At.Compare(b.At) })
	return list
}

// trim drops the oldest run, but not the last one of its kind: that would hide a flaky case, or this worktree's own failure.
func trim(list []schemas.Observation) []schemas.Observation {
	sameKind := func(a, b schemas.Observation) bool {
		return a.Outcome == b.Outcome && a.Met == b.Met && a.Implied == b.Implied && (a.Origin == "") == (b.Origin == "")
	}
	for i := 0; len(list) > maxPerBasis && i < len(list); {
		if slices.ContainsFunc(list[i+1:], func(later schemas.Observation) bool { return sameKind(list[i], later) }) {
			list = slices.Delete(list, i, i+1)
		} else {
			i++
		}
	}
	for len(list) > maxKinds {
		// A pass goes first: its loss costs a run, where that of a failure could open a gate.
		oldest := max(slices.IndexFunc(list[:len(list)-1], func(o schemas.Observation) bool { return o.Met }), 0)
		list = slices.Delete(list, oldest, oldest+1)
	}
	return list
}
