package store

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/store/paths"
)

const (
	freshCitesFile = "fresh-cites.json"
	// spareFreshCites is how many keys the file may hold beyond twice those that a call used.
	spareFreshCites = 4096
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

// Expect prepares Locate for very many cites. One that any process found in its place
// is not looked for again while its file keeps its stamp.
func (v *Cites) Expect(cites []schemas.Cite) {
	if len(cites) == 0 || programVersion() == "" {
		return
	}
	var saved []string
	v.p.loadDerived(freshCitesFile, &saved)
	versions := map[string]string{}
	used := map[string]bool{}
	learned := false
	for _, c := range cites {
		path := citeref.Path(c.Ref)
		version, known := versions[path]
		if !known {
			version = v.settledVersion(path)
			versions[path] = version
		}
		if version == "" {
			continue
		}
		key := schemas.ShortDigest(32, programVersion(), version, fmt.Sprintf("%#v", c))
		if _, found := slices.BinarySearch(saved, key); !found {
			if v.Locate(c) != inPlace(c) {
				continue
			}
			learned = true
		}
		used[key] = true
		v.fresh[c] = true
	}
	if !learned {
		return
	}
	keys := slices.Collect(maps.Keys(used))
	if len(saved) <= 2*len(keys)+spareFreshCites {
		keys = append(keys, saved...) // Another command asks about other notes.
	}
	slices.Sort(keys)
	v.p.saveDerived(freshCitesFile, slices.Compact(keys))
}

// inPlace is the state of a cite whose text stands where it was pinned.
func inPlace(c schemas.Cite) schemas.CiteState { return schemas.CiteState{Ref: c.Ref, Fresh: true} }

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
