package history

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// damagedExt marks the copy that Repair keeps of a damaged log.
const damagedExt = ".damaged"

// Damage says what is wrong with a log. Its zero value means nothing.
type Damage struct {
	FirstLine  int // where the chain first breaks
	Unreadable int // lines whose revision cannot be rebuilt
}

// Walk visits each revision that can be rebuilt and matches its digest, oldest first and with its content.
func (s Store) Walk(ref schemas.Ref, visit func(schemas.Revision)) (Damage, error) {
	var damage Damage
	file, err := s.open(ref, os.O_RDONLY)
	if disk.Absent(err) {
		return damage, nil
	}
	if err != nil {
		return damage, err
	}
	defer file.Close()

	lines := bufio.NewReader(file)
	var previous entry
	var base []byte
	for number := 1; ; number++ {
		line, err := lines.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return damage, err
		}
		line, confirmed := bytes.CutSuffix(line, []byte("\n"))
		parsed, sound := parseEntry(line)
		content, rebuilt := parsed.content(base)
		if sound && rebuilt {
			revision := parsed.revision(ref)
			revision.Content, revision.Unconfirmed = content, !confirmed
			visit(revision)
			base = content
		}
		if !confirmed { // A torn last line is what a stopped writer leaves, and no damage.
			return damage, nil
		}
		if !sound || !rebuilt {
			damage.Unreadable++
		}
		if damage.FirstLine == 0 && (damage.Unreadable > 0 || parsed.Prev != previous.sum) {
			damage.FirstLine = number
		}
		previous = parsed
	}
}

// Repair rewrites a log with the revisions that can be rebuilt, under their own numbers, and keeps the old one beside it.
func (s Store) Repair(ref schemas.Ref) error {
	var last entry
	var base, lines []byte
	var encodeErr error
	_, err := s.Walk(ref, func(revision schemas.Revision) {
		last.Number = revision.Number - 1
		made, line, err := last.next(base, revision)
		lines = append(lines, line...)
		if !revision.Unconfirmed {
			lines = append(lines, '\n')
		}
		last = made
		base = revision.Content
		encodeErr = errors.Join(encodeErr, err)
	})
	old, readErr := os.ReadFile(s.path(ref))
	if err := errors.Join(err, encodeErr, readErr); err != nil {
		return err
	}
	if err := disk.Replace(s.path(ref)+damagedExt, old, 0o666, s.Dir); err != nil {
		return err
	}
	s.dropMark(ref.Kind)
	return disk.Replace(s.path(ref), lines, 0o666, s.Dir)
}
