package cite

import (
	"fmt"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
)

// Absent is the Before of a cite whose file or declaration the attempt created.
const Absent = "absent"

const beforeFormat = "%s %d %s %s"

// Before pins what stood in a cite's place in an earlier text of its file, which is nil if there was no file.
// It gives "" if the cited text stood there already.
func Before(c schemas.Cite, earlier []byte) string {
	if earlier == nil {
		return Absent
	}
	r := citeref.Parse(c.Ref)
	d := newDocument(r.Path, earlier)
	fileDigest := schemas.DigestBytes(earlier)
	found := find(d, r, c, fileDigest)
	if found.reason == "" {
		return ""
	}
	if r.Ranged {
		// The attempt may have only added lines. Then what stood before is its neighbours, side by side.
		place := found.spans[0]
		if found.lost {
			place = d.clip(span{Start: place.Start - 1, End: place.Start + 2})
		}
		r.First, r.Last = place.Start+1, place.End
	}
	pinned, err := pin(d, r, fileDigest)
	if err != nil && r.Ranged {
		r.First, r.Last = 1, len(d.lines)
		pinned, err = pin(d, r, fileDigest)
	}
	if err != nil {
		return Absent
	}
	if !r.Ranged {
		pinned.Anchor = "-"
	}
	return fmt.Sprintf(beforeFormat, pinned.Digest, pinned.Lines, pinned.Context, pinned.Anchor)
}

// reverted finds what stood before an attempt, given that the attempt's own text was not found.
func (j *Judge) reverted(files Files, r citeref.Ref, c schemas.Cite, attempt finding) (finding, bool) {
	if c.Before == Absent {
		return finding{reverted: true}, attempt.lost
	}
	before := schemas.Cite{Ref: c.Ref}
	if _, err := fmt.Sscanf(c.Before, beforeFormat, &before.Digest, &before.Lines, &before.Context, &before.Anchor); err != nil {
		return finding{}, false
	}
	found := j.findIn(files, r, before)
	found.reverted = true
	return found, found.reason == ""
}
