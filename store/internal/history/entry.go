package history

import (
	"bytes"
	"encoding/json"
	"time"
	"unicode/utf8"

	"github.com/cairn/cairn/schemas"
)

// baselineEvery bounds how many revisions one damaged line can take with it.
const baselineEvery = 50

const sumLength = 32

// entry is one line of a log. With no Digest it is a deletion.
type entry struct {
	Number  int              `json:"n"`
	At      time.Time        `json:"at"`
	Outside bool             `json:"outside,omitempty"`
	By      string           `json:"by,omitempty"`
	Renewed []string         `json:"renewed,omitempty"`
	Git     schemas.GitState `json:"git,omitzero"`
	Prev    string           `json:"prev,omitempty"` // the checksum of the line before
	Digest  string           `json:"digest,omitempty"`
	Text    string           `json:"text,omitempty"`
	Raw     []byte           `json:"raw,omitempty"` // in place of Text, for a file that is not UTF-8
	Patch   []step           `json:"patch,omitempty"`

	sum string
}

// next makes the entry that follows e, and its line with no newline. Base is e's text, or nil if that is not at hand.
func (e entry) next(base []byte, revision schemas.Revision) (entry, []byte, error) {
	made := entry{
		Number: e.Number + 1, At: revision.At.UTC(), Outside: revision.Source == schemas.SourceOutside,
		By: revision.By, Renewed: revision.Renewed, Git: revision.Git, Prev: e.sum, Digest: digestOf(revision.Content),
	}
	switch {
	case !utf8.Valid(revision.Content):
		made.Raw = revision.Content
	case base == nil || made.Number%baselineEvery == 1:
		made.Text = string(revision.Content)
	default:
		made.Patch = diff(base, revision.Content)
	}
	body, err := json.Marshal(made)
	line := withSum(body)
	made.sum = string(line[:sumLength])
	return made, line, err
}

func withSum(body []byte) []byte { return append([]byte(schemas.DigestBytes(body)+" "), body...) }

// checked gives the body of a line that withSum made, if it is intact.
func checked(line []byte) (body []byte, sound bool) {
	sum, body, _ := bytes.Cut(line, []byte(" "))
	return body, string(sum) == schemas.DigestBytes(body)
}

func parseEntry(line []byte) (parsed entry, ok bool) {
	if body, sound := checked(line); !sound || json.Unmarshal(body, &parsed) != nil {
		return entry{}, false
	}
	parsed.sum = string(line[:sumLength])
	return parsed, true
}

// content rebuilds the entry's text from that of the one before, and checks it against the digest.
func (e entry) content(base []byte) (content []byte, ok bool) {
	switch {
	case e.Digest == "":
		return nil, true
	case e.Patch != nil:
		content = apply(base, e.Patch)
	case e.Raw != nil:
		content = bytes.Clone(e.Raw)
	default:
		content = append([]byte{}, e.Text...)
	}
	return content, digestOf(content) == e.Digest
}

func (e entry) revision(ref schemas.Ref) schemas.Revision {
	source := schemas.SourceCairn
	if e.Outside {
		source = schemas.SourceOutside
	}
	return schemas.Revision{Ref: ref, Number: e.Number, At: e.At, Source: source, By: e.By, Renewed: e.Renewed, Git: e.Git, Digest: e.Digest, Deleted: e.Digest == ""}
}
