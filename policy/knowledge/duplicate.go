package knowledge

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
)

// Absorbs reports whether a note with this status stands for a new one that has the same statement and scope.
func Absorbs(status string, first, again *schemas.Note) bool {
	switch status {
	case schemas.Superseded:
		// A corrected claim returns only by superseding its correction. A dead end has no way to say so, and did fail again.
		return first.Kind == schemas.KindNote && len(newlySuperseded(first, again)) == 0
	case schemas.Verified:
		// To take more of these would void the approval.
		return len(newlySuperseded(first, again)) == 0
	default:
		return true
	}
}

func newlySuperseded(first, again *schemas.Note) []string {
	return slices.DeleteFunc(slices.Clone(again.Supersedes), func(id string) bool { return id == first.ID || slices.Contains(first.Supersedes, id) })
}

// Citer judges cites.
type Citer interface {
	Locate(schemas.Cite) schemas.CiteState
}

// Restated is the first note with what a duplicate adds to it. A new cite of a file
// replaces that file's stale ones, and those whose file or declaration is gone: the statement was made again of the present text.
func Restated(files Citer, first, again *schemas.Note) (merged *schemas.Note, changed bool) {
	merged = new(*first)
	merged.Supersedes = slices.Concat(first.Supersedes, newlySuperseded(first, again))
	merged.Cites = nil
	present := map[string]bool{}
	for _, old := range first.Cites {
		state := files.Locate(old)
		citedAgain := slices.ContainsFunc(again.Cites, func(pin schemas.Cite) bool { return mends(pin, old, state) })
		if !citedAgain {
			merged.Cites = append(merged.Cites, old)
			present[cmp.Or(state.Now, state.Ref)] = true
		}
	}
	for _, pin := range again.Cites {
		if !present[pin.Ref] && !slices.ContainsFunc(merged.Cites, func(old schemas.Cite) bool { return old.Ref == pin.Ref && old.Digest == pin.Digest }) {
			merged.Cites = append(merged.Cites, pin)
		}
	}
	if first.OwnStatus() != schemas.Verified {
		merged.Source = cmp.Or(first.Source, again.Source)
		merged.Error = cmp.Or(first.Error, again.Error)
		merged.RetryWhen = cmp.Or(first.RetryWhen, again.RetryWhen)
	}
	return merged, !slices.Equal(merged.Cites, first.Cites) || merged.Source != first.Source || merged.ContentDigest() != first.ContentDigest()
}

// mends reports whether a new cite takes the place of an old one.
func mends(pin, old schemas.Cite, state schemas.CiteState) bool {
	was := citeref.Parse(old.Ref)
	now := cmp.Or(state.Now, old.Ref)
	if state.Fresh {
		// The new pin names the file that the text moved to, or pins more than the old one did.
		return pin.Ref == now && !state.Reverted && (citeref.Path(now) != was.Path || old.Context == "")
	}
	given := citeref.Parse(pin.Ref)
	return given.Path == was.Path || given.Path == citeref.Path(now) || state.Lost || was.Name != "" && given.Name == was.Name
}

// Fate says what became of a note that is superseded.
func Fate(r Reader, id string) string {
	if later := shownSuccessors(r, id); len(later) > 0 {
		return "replaced by " + names(later)
	}
	return "marked as superseded"
}
