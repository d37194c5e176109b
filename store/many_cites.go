package store

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/cite"
	"github.com/cairn/cairn/store/paths"
)

const (
	citeStatesFile = "cite-states.json"
	// spareCiteStates is how many keys the file may hold beyond twice those that a call used.
	spareCiteStates = 4096
	// citesAtOnce is how many cites are worth a goroutine.
	citesAtOnce = 64
)

// programVersion is in every key, since another build of Cairn may judge differently.
var programVersion = sync.OnceValue(func() string {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if err != nil {
		return ""
	}
	return fmt.Sprint(program, info.Size(), info.ModTime().UnixNano())
})

// keptState is a cite's state as the next process finds it. Most are empty: the text stands where it was pinned.
type keptState struct {
	Now      string `json:"now,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Reverted bool   `json:"reverted,omitempty"`
}

// Expect prepares Locate for very many cites. One that any process found in its file,
// changed or not, is not looked for again while that file keeps its stamp.
func (v *Cites) Expect(cites []schemas.Cite) {
	if len(cites) == 0 || programVersion() == "" {
		return
	}
	var saved map[string]keptState
	v.p.loadDerived(citeStatesFile, &saved)
	versions := map[string]string{}
	used := map[string]keptState{}
	unknown := map[schemas.Cite]string{} // with the key to keep each under, if it can be kept
	for _, c := range cites {
		path := citeref.Path(c.Ref)
		version, known := versions[path]
		if !known {
			version = v.settledVersion(path)
			versions[path] = version
		}
		key := ""
		if version != "" {
			key = schemas.ShortDigest(32, programVersion(), version, fmt.Sprintf("%#v", c))
		}
		if kept, found := saved[key]; found {
			used[key] = kept
			v.located[c] = schemas.CiteState{Ref: c.Ref, Fresh: kept.Reason == "", Now: kept.Now, Reason: kept.Reason, Reverted: kept.Reverted}
		} else {
			unknown[c] = key
		}
	}

	states, lost := v.judgeAll(slices.Collect(maps.Keys(unknown)))
	v.locateLost(lost)
	learned := false
	for c, state := range states {
		v.located[c] = state
		// A file that could not be read may be readable next time.
		if path := citeref.Path(c.Ref); unknown[c] != "" && (state.Fresh || v.s.Files.File(path).Fault == "") {
			used[unknown[c]] = keptState{state.Now, state.Reason, state.Reverted}
			learned = true
		}
	}
	if !learned {
		return
	}
	if len(saved) <= 2*len(used)+spareCiteStates {
		maps.Copy(used, saved) // Another command asks about other notes.
	}
	v.p.saveDerived(citeStatesFile, used)
}

// judgeAll looks for cites in their own files, on all cores. It gives the state of those that are there,
// changed or not, and the others in the order of their files.
func (v *Cites) judgeAll(cites []schemas.Cite) (states map[schemas.Cite]schemas.CiteState, lost []schemas.Cite) {
	type verdict struct {
		cite  schemas.Cite
		state schemas.CiteState
		lost  bool
	}
	// In this order each file is read once.
	slices.SortFunc(cites, func(a, b schemas.Cite) int {
		return cmp.Or(strings.Compare(a.Ref, b.Ref), strings.Compare(a.Digest, b.Digest))
	})
	verdicts := make([]verdict, len(cites))
	for i, c := range cites {
		verdicts[i].cite = c
	}
	_ = disk.InBatches(verdicts, citesAtOnce, func(batch []verdict) error {
		own := v.s
		if len(batch) < len(verdicts) {
			own = v.p.Snapshot()
		}
		for i := range batch {
			batch[i].lost = v.p.cites.judge.Lost(citedFiles{own.Files}, batch[i].cite)
			if !batch[i].lost {
				batch[i].state = own.Cites.Locate(batch[i].cite)
			}
		}
		return nil
	})
	states = make(map[schemas.Cite]schemas.CiteState, len(cites))
	for _, judged := range verdicts {
		if judged.lost {
			lost = append(lost, judged.cite)
		} else {
			states[judged.cite] = judged.state
		}
	}
	return states, lost
}

// locateLost looks in other files for cites that have left their own. One walk through history serves them all.
func (v *Cites) locateLost(lost []schemas.Cite) {
	renames := v.renames()
	if len(lost) == 0 || renames == nil {
		return
	}
	var files []cite.Pinned
	for _, c := range lost {
		if c.Digest != "" {
			files = append(files, pinned(c))
		}
	}
	renames.Expect(files)
	defer v.p.cites.judge.Hold()()
	for _, c := range lost {
		v.Locate(c)
	}
}

// settledVersion identifies a file that may enter context by its stamp. It is empty if the stamp is too young to trust.
func (v *Cites) settledVersion(path string) string {
	rel, inside := paths.Relative(v.p.Root, path)
	if !inside {
		return ""
	}
	place, denied := v.s.Files.place(rel)
	if denied != "" || place.Err != nil || !place.Stamp.Mode.IsRegular() || !place.Stamp.SettledAt(v.s.now) {
		return ""
	}
	return fmt.Sprint(place.Real, place.Stamp)
}
