// Package managed keeps text that Cairn writes into files which belong to people.
package managed

import (
	"errors"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// ErrMarkers means that a block cannot be told from the text around it.
var ErrMarkers = errors.New("its cairn:begin and cairn:end lines are not one pair")

// Block is a run of lines between two marker lines.
type Block struct {
	Begin, End string
	Body       string // with LF line ends, and one at its end
}

// Markdown is a block whose markers are HTML comments.
func Markdown(body string) Block {
	return Block{Begin: "<!-- cairn:begin -->", End: "<!-- cairn:end -->", Body: body}
}

// Hashed is a block for files whose comments start with #.
func Hashed(body string) Block {
	return Block{Begin: "# cairn:begin", End: "# cairn:end", Body: body}
}

// Digest identifies a body by its words, so that a formatter or a CRLF clone is not taken for an edit.
func Digest(body string) string {
	return schemas.ShortDigest(16, strings.Fields(body)...)
}

// LineEnd is the line end that a text uses first, or LF.
func LineEnd(text string) string {
	if line, _, found := strings.Cut(text, "\n"); found && strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

// span is where a block and its body are. Both are whole lines.
type span struct{ start, bodyStart, bodyEnd, end int }

func (b Block) locate(text string) (at span, found bool, err error) {
	begins := 0
	ends := 0
	offset := 0
	for line := range strings.Lines(text) {
		switch strings.TrimSpace(line) {
		case b.Begin:
			begins++
			at.start = offset
			at.bodyStart = offset + len(line)
		case b.End:
			ends++
			at.bodyEnd = offset
			at.end = offset + len(line)
		}
		offset += len(line)
	}
	if begins+ends == 0 {
		return span{}, false, nil
	}
	if begins != 1 || ends != 1 || at.bodyEnd < at.bodyStart {
		return span{}, false, ErrMarkers
	}
	return at, true, nil
}

// Read gives the digest of what a text holds between the markers, or "" when it has none.
func (b Block) Read(text string) (string, error) {
	at, found, err := b.locate(text)
	if !found {
		return "", err
	}
	return Digest(text[at.bodyStart:at.bodyEnd]), nil
}

// Put writes the block over the one that is there, or else adds it, first or last.
// It adds exactly one line end beside the block, which is how Remove knows what to take back.
func (b Block) Put(text string, first bool) (string, error) {
	at, found, err := b.locate(text)
	if err != nil {
		return text, err
	}
	if found {
		body := strings.ReplaceAll(b.Body, "\n", LineEnd(text[at.start:]))
		return text[:at.bodyStart] + body + text[at.bodyEnd:], nil
	}
	eol := LineEnd(text)
	block := strings.ReplaceAll(b.Begin+"\n"+b.Body+b.End+"\n", "\n", eol)
	switch {
	case text == "":
		return block, nil
	case first:
		return block + eol + text, nil
	default:
		return text + eol + block, nil
	}
}

// Remove undoes Put, wherever the block is now.
func (b Block) Remove(text string) (string, error) {
	at, found, err := b.locate(text)
	if !found {
		return text, err
	}
	before := text[:at.start]
	after := text[at.end:]
	eol := LineEnd(text[at.start:])
	if before == "" {
		return strings.TrimPrefix(after, eol), nil
	}
	// Lines that were added below must not be joined to the last one above.
	if trimmed := strings.TrimSuffix(before, eol); after == "" || strings.HasSuffix(trimmed, "\n") {
		before = trimmed
	}
	return before + after, nil
}
