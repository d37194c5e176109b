package cite

import (
	"bytes"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
)

// Past is what git knows of the project's files. With Files that are also a Past, a cite follows its text to another file.
type Past interface {
	// ChangedWith gives the files that changed together with this one, the latest first. One may come several times.
	ChangedWith(file Pinned) iter.Seq[string]
	// CommitsChanging lists the commits that changed both files. An empty one stands for the uncommitted changes.
	CommitsChanging(file Pinned, other string) []string
	// Arrivals lists, for a missing file that git never saw go, the files that are new since its pin.
	Arrivals(file Pinned) []string
	// Parent gives the commit before one. Before the uncommitted changes comes HEAD.
	Parent(commit string) string
	// At gives a file as a commit had it, or nil.
	At(commit, rel string) []byte
	// Remember gives the answer to a question about past commits, and works it out only once.
	Remember(question string, answer func() bool) bool
}

const (
	// maxSearched bounds the files that are searched for text that left its own.
	maxSearched = 100
	// minMovedChars keeps a line such as `return nil` from being found everywhere.
	minMovedChars = 24
	searchBudget  = 1 << 12 // entries
)

// search is a cite, and a digest of the files that were searched for it.
type search struct {
	files string
	cite  schemas.Cite
}

// moved finds the one other file that has gained a cite's text, unchanged.
func (j *Judge) moved(files Files, r citeref.Ref, c schemas.Cite) (to citeref.Ref, there finding, ok bool) {
	past, hasPast := files.(Past)
	if !hasPast || r.IsPointer() || c.Digest == "" {
		return to, there, false
	}
	for _, other := range j.holding(files, candidates(past, r, c), r, c) {
		candidate := r
		candidate.Path = other
		found, holds := j.holds(files, candidate, c)
		if !holds || !movedTo(past, r, candidate, c) {
			continue
		}
		if ok {
			return to, there, false
		}
		to, there, ok = candidate, found, true
	}
	return to, there, ok
}

// candidates lists the files that are searched for a cite's text.
func candidates(past Past, r citeref.Ref, c schemas.Cite) (others []string) {
	for other := range past.ChangedWith(Pinned{r.Path, c.Commit}) {
		if other != r.Path && path.Ext(other) == path.Ext(r.Path) && !slices.Contains(others, other) {
			others = append(others, other)
		}
		if len(others) == maxSearched {
			break
		}
	}
	return others
}

// holding gives those of the files that have a cite's text. It opens none if it has searched the same versions of them before.
func (j *Judge) holding(files Files, others []string, r citeref.Ref, c schemas.Cite) []string {
	var versions []string
	for _, other := range others {
		versions = append(versions, other, files.File(other).Digest)
	}
	asked := search{schemas.ShortDigest(32, versions...), c}
	found, known := j.searches.Get(asked)
	if !known {
		found = slices.Clone(slices.DeleteFunc(others, func(other string) bool {
			r.Path = other
			_, holds := j.holds(files, r, c)
			return !holds
		}))
		j.searches.Put(asked, found, 1, searchBudget)
	}
	return found
}

// holds reports whether another file has the cite's text, and the text is distinctive enough for that to mean something.
func (j *Judge) holds(files Files, r citeref.Ref, c schemas.Cite) (finding, bool) {
	state := files.File(r.Path)
	if !state.Exists || state.Dir || state.Denied != "" {
		return finding{}, false
	}
	d, err := j.document(files, version{r.Path, state.Digest})
	if err != nil || r.Name != "" && !d.mayDeclare(r.Name) || r.Ranged && !d.mayHold(c) {
		return finding{}, false
	}
	found := j.findIn(files, r, c)
	if found.reason != "" || r.Name != "" {
		return found, found.reason == ""
	}
	text := strings.Join(d.lines[found.spans[0].Start:found.spans[0].End], " ")
	return found, len(strings.Join(strings.Fields(text), "")) >= minMovedChars
}

// mayHold reports whether any lines have the hash of a range's text.
func (d *document) mayHold(c schemas.Cite) bool {
	a, anchored := parseAnchor(c.Anchor)
	return !anchored || c.Lines == 0 || len(d.find(a.text, c.Lines)) > 0
}

// mayDeclare spares most files an outline. A heading can be spelt in other ways than it is written.
func (d *document) mayDeclare(name string) bool {
	last := name[strings.LastIndexAny(name, ".:#")+1:]
	return strings.ContainsAny(last, " -()*") || bytes.Contains(d.lowered(), []byte(strings.ToLower(last)))
}

// movedTo reports whether another file had the text in the very change that took it from its own.
// A copy that was there when it was cited, or that someone wrote at another time, does not stand in for it.
func movedTo(past Past, from, to citeref.Ref, c schemas.Cite) bool {
	had := func(commit string, r citeref.Ref) bool {
		text := past.At(commit, r.Path)
		return text != nil && find(newDocument(r.Path, text), r, c, schemas.DigestBytes(text)).reason == ""
	}
	leftAfter := func(parent string) bool {
		// Text that was cited before its first commit is in no earlier version.
		return (parent == c.Commit || had(parent, from)) && !had(c.Commit, to)
	}
	question := schemas.ShortDigest(layoutChars, from.String(), to.Path, c.Commit, c.Digest, c.Context)
	// A new file may get another name before its first commit, or in a merge. No change of git's shows that.
	if slices.Contains(past.Arrivals(Pinned{from.Path, c.Commit}), to.Path) {
		head := past.Parent("")
		if past.Remember(question+" new at "+head, func() bool { return past.At(c.Commit, from.Path) == nil && past.At(head, from.Path) == nil }) {
			return true
		}
	}
	return slices.ContainsFunc(past.CommitsChanging(Pinned{from.Path, c.Commit}, to.Path), func(commit string) bool {
		if commit == "" {
			head := past.Parent(commit)
			return past.Remember(question+" after "+head, func() bool { return leftAfter(head) })
		}
		return past.Remember(question+" in "+commit, func() bool {
			return had(commit, to) && !had(commit, from) && leftAfter(past.Parent(commit))
		})
	})
}

// Lost reports whether a cite's text has left its file, and so may be in another.
func (j *Judge) Lost(files Files, c schemas.Cite) bool {
	return j.findIn(files, citeref.Parse(c.Ref), c).lost
}
