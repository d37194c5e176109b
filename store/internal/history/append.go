package history

import (
	"errors"
	"maps"
	"os"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// Pending is a revision that is on disk and does not count yet. End it with Confirm or Abandon.
type Pending struct {
	file    *os.File
	start   int64 // where the log ended before
	end     int64
	last    entry
	base    []byte // last's text, if it is at hand
	lines   []byte
	damaged bool
}

// Begin durably logs the revision that is about to replace before; nil is an absent file.
// If before is not what history last saw, it enters first, as a change from outside.
func (s Store) Begin(before []byte, revision schemas.Revision) (*Pending, error) {
	if err := s.makeDirs(revision.Ref.Kind); err != nil {
		return nil, err
	}
	before = text(before)
	revision.Content = text(revision.Content)
	log, err := s.extend(revision.Ref, digestOf(before))
	if err != nil {
		return nil, err
	}
	outside := revision
	outside.Source, outside.Content = schemas.SourceOutside, before
	outside.By = ""
	outside.Renewed = nil
	err = errors.Join(log.add(outside), log.add(revision), log.flush())
	if err == nil {
		err = log.file.Sync()
	}
	if err == nil && log.start == 0 {
		err = disk.SyncDir(s.kindDir(revision.Ref.Kind))
	}
	if err != nil {
		log.Abandon()
		return nil, err
	}
	return log, nil
}

// extend opens a log for appending. A line that a stopped writer left is kept if the file has its digest, and else dropped.
func (s Store) extend(ref schemas.Ref, present string) (*Pending, error) {
	file, err := s.open(ref, os.O_RDWR|os.O_CREATE)
	if err != nil {
		return nil, err
	}
	found, err := readTail(file)
	switch {
	case err != nil:
	case found.pending != nil && found.pending.Digest == present:
		_, err = file.WriteAt([]byte("\n"), found.size)
		found = tail{last: *found.pending, end: found.size + 1}
	case found.end < found.size:
		err = file.Truncate(found.end)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Pending{file: file, start: found.end, end: found.end, last: found.last, damaged: found.damaged}, nil
}

// add queues a revision, unless the log already ends with its content.
func (p *Pending) add(revision schemas.Revision) error {
	if p.damaged && revision.Content != nil || digestOf(revision.Content) != p.last.Digest {
		if len(p.lines) > 0 {
			p.lines = append(p.lines, '\n')
		}
		made, line, err := p.last.next(p.base, revision)
		if err != nil {
			return err
		}
		p.last = made
		p.lines = append(p.lines, line...)
		p.damaged = false
	}
	p.base = revision.Content
	return nil
}

func (p *Pending) flush() error {
	written, err := p.file.WriteAt(p.lines, p.end)
	p.end += int64(written)
	return err
}

// Confirm makes the revision count. It needs no sync: if a power cut takes the newline, the record's file vouches for the line.
func (p *Pending) Confirm() error {
	var err error
	if p.end > p.start {
		_, err = p.file.WriteAt([]byte("\n"), p.end)
	}
	return errors.Join(err, p.close())
}

// Abandon takes the revision back. What it cannot remove has no newline, and so does not count.
func (p *Pending) Abandon() {
	_ = p.file.Truncate(p.start)
	p.end = p.start
	_ = p.close()
}

func (p *Pending) close() error {
	err := p.file.Close()
	if p.end == 0 {
		_ = os.Remove(p.file.Name())
	}
	return err
}

// Append durably logs revisions that have already happened, oldest first.
// One that equals its record's latest is passed over.
func (s Store) Append(revisions []schemas.Revision) error {
	byRecord := map[schemas.Ref][]schemas.Revision{}
	kinds := map[schemas.Kind]bool{}
	for _, revision := range revisions {
		byRecord[revision.Ref] = append(byRecord[revision.Ref], revision)
		kinds[revision.Ref.Kind] = true
	}
	for kind := range kinds {
		if err := s.makeDirs(kind); err != nil {
			return err
		}
		defer s.dropMark(kind)
	}
	err := disk.Parallel(disk.SyncsAtOnce, maps.Values(byRecord), s.appendTo)
	for kind := range kinds {
		err = errors.Join(err, disk.SyncDir(s.kindDir(kind)))
	}
	return err
}

func (s Store) appendTo(revisions []schemas.Revision) error {
	log, err := s.extend(revisions[0].Ref, Digest(revisions[0].Content))
	if err != nil {
		return err
	}
	for _, revision := range revisions {
		revision.Content = text(revision.Content)
		err = errors.Join(err, log.add(revision))
	}
	if err == nil && len(log.lines) > 0 {
		log.lines = append(log.lines, '\n')
		err = errors.Join(log.flush(), log.file.Sync())
	}
	if err != nil {
		log.Abandon()
		return err
	}
	return log.close()
}
