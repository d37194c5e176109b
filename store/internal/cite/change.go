package cite

import (
	"iter"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/linediff"
)

// Earlier gives the first of a file's versions in which a cite is fresh, or nil.
func Earlier(c schemas.Cite, versions iter.Seq[[]byte]) []byte {
	r := citeref.Parse(c.Ref)
	for text := range versions {
		if d := newDocument(r.Path, text); !d.binary && find(d, r, c, "").reason == "" {
			return text
		}
	}
	return nil
}

// Change gives the diff from a cite's text in an earlier version of its file to what stands in its place now.
// With no earlier version, it is the present text with no line marked. Both files are redacted as a whole.
func (j *Judge) Change(files Files, c schemas.Cite, earlier []byte) string {
	was := citeref.Parse(c.Ref)
	now, found := j.follow(files, was, c)
	state := files.File(now.Path)
	if state.Denied != "" {
		return ""
	}
	present, err := j.document(files, version{now.Path, state.Digest})
	if err != nil {
		present = newDocument(now.Path, nil)
	}
	after, numbers := passage(present.redacted(), found.spans)
	var lines []linediff.Line
	old := newDocument(was.Path, earlier)
	switch cited := find(old, was, c, "").spans; {
	case earlier == nil:
		for i, text := range after {
			lines = append(lines, linediff.Line{Mark: linediff.Same, After: i, Text: text})
		}
	case len(after) > 0:
		before, _ := passage(old.redacted(), cited)
		lines = linediff.Of(before, after)
	default: // The name is gone, so what happened to its lines shows only in the whole file.
		before := old.redacted()
		after, numbers = passage(present.redacted(), []span{present.whole()})
		lines = slices.DeleteFunc(linediff.Of(before, after), func(line linediff.Line) bool {
			return !slices.ContainsFunc(cited, func(s span) bool { return line.Before >= s.Start && line.Before <= s.End })
		})
	}
	return linediff.Format(lines, func(line linediff.Line) int { return numbers[line.After] })
}

// passage gives the lines of some spans of a file, and the number of each.
func passage(file []string, spans []span) (lines []string, numbers []int) {
	for _, s := range spans {
		if s.End <= s.Start {
			continue
		}
		for i, line := range file[s.Start:s.End] {
			lines = append(lines, line)
			numbers = append(numbers, s.Start+i+1)
		}
	}
	return lines, numbers
}
