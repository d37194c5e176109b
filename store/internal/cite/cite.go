// Package cite pins references to project text by content, and judges them
// against the present files. A cite holds hashes, never the text.
package cite

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/disk"
)

// Files is one call's view of the project.
type Files interface {
	Clean(given string) (rel, denied string)
	File(rel string) schemas.FileState
	Content(rel string) ([]byte, error)
	// Renamed gives the name that git saw a missing file take, or "". It is the cited file, under this name or an earlier one.
	Renamed(rel string, cited Pinned) string
}

// Judge pins and judges cites. It remembers by the digest of each file, so it is never out of date.
// Its zero value is ready, and it is safe for concurrent use.
type Judge struct {
	documents disk.Cache[version, *document]
	findings  disk.Cache[question, finding]
	searches  disk.Cache[search, []string]
	holders   atomic.Int32
}

// Hold keeps far more files in memory until it is released, for a call that looks for many cites in the same ones.
func (j *Judge) Hold() (release func()) {
	j.holders.Add(1)
	return func() {
		if j.holders.Add(-1) == 0 {
			j.documents.Trim(documentBudget)
		}
	}
}

type version struct{ path, digest string }

type question struct {
	version
	cite schemas.Cite
}

// finding is where a cite's text is in a file or, with a reason, what stands in its place.
type finding struct {
	spans    []span
	reason   string
	lost     bool // nothing stands in its place
	reverted bool // the spans are what stood before the text
}

const (
	maxRenames     = 16
	documentBudget = 2 << 20 // bytes of text; with its outline, a document takes several times that
	heldBudget     = 32 << 20
	findingBudget  = 1 << 15 // entries
	excerptLines   = 60
	excerptColumns = 240
)

// FolderDigest is the digest of a rule's source that is a folder: it holds for as long as the folder is there.
const FolderDigest = "folder"

// Pin binds a reference to the text that it names now. The error says why it does not resolve.
func (j *Judge) Pin(files Files, text string) (schemas.Cite, error) {
	r := citeref.Parse(text)
	if r.Path == "" {
		return schemas.Cite{}, errors.New("it names no file")
	}
	var denied string
	r.Path, denied = files.Clean(r.Path)
	if denied != "" {
		return schemas.Cite{}, errors.New("the file is " + denied)
	}
	state := files.File(r.Path)
	if !state.Exists {
		return schemas.Cite{}, fmt.Errorf("there is no file %q", r.Path)
	}
	if state.Dir {
		return schemas.Cite{}, errors.New("it is a folder, which belongs in paths")
	}
	d, err := j.document(files, version{r.Path, state.Digest})
	if err != nil {
		return schemas.Cite{}, err
	}
	return pin(d, r, state.Digest)
}

func pin(d *document, r citeref.Ref, fileDigest string) (pinned schemas.Cite, err error) {
	switch {
	case r.IsWholeFile():
		pinned = schemas.Cite{Digest: wholeDigest(d, fileDigest), Context: d.layout(d.whole())}
	case d.binary:
		err = errors.New("the file is not text, or is too large, so it can only be cited whole")
	case r.Ranged:
		pinned, err = pinRange(d, r)
	case r.IsPointer():
		pinned, _, err = pointed(d, r.Name)
	default:
		pinned, err = pinName(d, r)
	}
	if err != nil {
		return schemas.Cite{}, err
	}
	pinned.Ref = r.String()
	return pinned, nil
}

// Locate judges a cite. For a stale range, Now is a guess at what the lines became.
func (j *Judge) Locate(files Files, c schemas.Cite) schemas.CiteState {
	was := citeref.Parse(c.Ref)
	now, found := j.follow(files, was, c)
	if now.Ranged && len(found.spans) > 0 && found.spans[0].End > found.spans[0].Start {
		now.First, now.Last = found.spans[0].Start+1, found.spans[0].End
	}
	state := schemas.CiteState{Ref: c.Ref, Fresh: found.reason == "", Reason: found.reason, Lost: found.lost, Reverted: found.reverted}
	if now != was {
		state.Now = now.String()
	}
	return state
}

// Excerpt gives the start of the cited text as it is now, with line numbers, or "" if there is none.
// The file is redacted as a whole.
func (j *Judge) Excerpt(files Files, c schemas.Cite) string {
	now, found := j.follow(files, citeref.Parse(c.Ref), c)
	if len(found.spans) == 0 {
		return ""
	}
	d, err := j.document(files, version{now.Path, files.File(now.Path).Digest})
	if err != nil {
		return ""
	}
	var out []string
	left := 0
	for _, span := range found.spans {
		shown := max(min(span.End-span.Start, excerptLines-len(out)), 0)
		left += span.End - span.Start - shown
		if shown == 0 {
			continue
		}
		for i, line := range d.redacted()[span.Start : span.Start+shown] {
			out = append(out, strings.TrimRight(fmt.Sprintf("%4d  %s", span.Start+i+1, plain.Cut(line, excerptColumns)), " "))
		}
	}
	if left > 0 {
		out = append(out, fmt.Sprintf("      … %d more lines", left))
	}
	return strings.Join(out, "\n")
}

// Text gives the lines that a reference names now, or "".
func (j *Judge) Text(files Files, ref string) string {
	c, err := j.Pin(files, ref)
	if err != nil {
		return ""
	}
	r := citeref.Parse(c.Ref)
	d, err := j.document(files, version{r.Path, files.File(r.Path).Digest})
	if err != nil {
		return ""
	}
	lines, _ := passage(d.lines, j.findIn(files, r, c).spans)
	return strings.Join(lines, "\n")
}

// follow finds the cite's text: in its file under its present name, or in the file that it moved to.
func (j *Judge) follow(files Files, r citeref.Ref, c schemas.Cite) (citeref.Ref, finding) {
	now := r
	for range maxRenames {
		if state := files.File(now.Path); state.Exists || state.Denied != "" {
			r = now
			break
		}
		next := files.Renamed(now.Path, Pinned{r.Path, c.Commit})
		if next == "" {
			break
		}
		now.Path = next
	}
	found := j.findIn(files, now, c)
	if found.reason != "" && c.Before != "" {
		if before, stands := j.reverted(files, now, c, found); stands {
			return r, before
		}
	}
	if found.lost {
		if to, there, moved := j.moved(files, now, c); moved {
			return to, there
		}
	}
	return r, found
}

// findIn looks for the cite's text in one file.
func (j *Judge) findIn(files Files, r citeref.Ref, c schemas.Cite) finding {
	state := files.File(r.Path)
	switch {
	case state.Denied != "":
		return finding{reason: "the file is " + state.Denied}
	case !state.Exists:
		return finding{reason: "the file is gone", lost: true}
	case state.Dir && c.Digest == FolderDigest:
		return finding{}
	}
	asked := question{version{r.Path, state.Digest}, c}
	found, known := j.findings.Get(asked)
	if !known {
		d, err := j.document(files, asked.version)
		if err != nil {
			return finding{reason: err.Error()}
		}
		found = find(d, r, c, state.Digest)
		if c.Digest == "" {
			found.reason = "it was never pinned, so a change would go unseen"
		}
		j.findings.Put(asked, found, 1, findingBudget)
	}
	return found
}

func find(d *document, r citeref.Ref, c schemas.Cite, fileDigest string) finding {
	switch {
	case r.Ranged:
		return findRange(d, r, c)
	case r.IsPointer():
		return findPointer(d, r, c)
	case r.Name != "":
		return findName(d, r, c)
	case wholeDigest(d, fileDigest) != c.Digest, c.Context != "" && d.layout(d.whole()) != c.Context:
		return finding{spans: []span{d.whole()}, reason: "the file changed"}
	default:
		return finding{spans: []span{d.whole()}}
	}
}

func wholeDigest(d *document, fileDigest string) string {
	if d.binary {
		return fileDigest
	}
	return d.digest("", d.whole())
}

func (j *Judge) document(files Files, v version) (*document, error) {
	if d, known := j.documents.Get(v); known {
		return d, nil
	}
	text, err := files.Content(v.path)
	if _, tooLarge := errors.AsType[*disk.TooLargeError](err); tooLarge {
		return newDocument(v.path, []byte{0}), nil // Like a binary file, it is known only by its digest.
	}
	if err != nil {
		return nil, fmt.Errorf("%q cannot be read: %w", v.path, err)
	}
	d := newDocument(v.path, text)
	budget := documentBudget
	if j.holders.Load() > 0 {
		budget = heldBudget
	}
	j.documents.Put(v, d, len(text), budget)
	return d, nil
}
