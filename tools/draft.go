package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/record"
	"github.com/cairn/cairn/store/secrets"
)

// A draft is a note on its way from a call to the disk. All of it is checked before the
// lock is taken, so that bad input creates nothing. It keeps the first error.
type draft struct {
	s     *store.Snapshot
	note  schemas.Note
	bytes int
	out   schemas.LearnResult
	err   error
	// compared says that the search for near copies has been started.
	compared bool
}

func (d *draft) refuse(field, cause, fix string) {
	d.err = cmp.Or(d.err, error(schemas.BadInput(field, cause, fix)))
}

func (d *draft) notify(format string, values ...any) {
	d.out.Notices = append(d.out.Notices, fmt.Sprintf(format, values...))
}

// text takes a field without its secrets.
func (d *draft) text(field, given string, into *string) {
	d.bytes += len(given)
	if d.bytes > schemas.MaxNoteBytes {
		d.refuse(field, fmt.Sprintf("with it the note has %d bytes, past the limit of %d KiB", d.bytes, schemas.MaxNoteBytes>>10), "shorten it, or split it in two")
		return
	}
	clean, count := secrets.Redact(given)
	*into = record.CleanText(clean)
	d.out.Redacted += count
}

func (d *draft) require(field, text, fix string) {
	if strings.TrimSpace(text) == "" {
		d.refuse(field, "it is missing or empty", fix)
	} else if strings.TrimSpace(text) == secrets.Marker {
		d.refuse(field, "all of it is private or a secret, so nothing is left to save", fix)
	}
}

func (d *draft) tooMany(field string, list []string) bool {
	if len(list) > schemas.MaxNoteLinks {
		d.refuse(field, fmt.Sprintf("it has %d entries, past the limit of %d", len(list), schemas.MaxNoteLinks), "give fewer; a folder or a glob covers many files")
	}
	return d.err != nil
}

// link binds the note to its scope and its cited text.
func (d *draft) link(paths, cites []string) {
	if d.tooMany("paths", paths) || d.tooMany("cites", cites) {
		return
	}
	d.out.Redacted += secrets.RedactFields(&struct{ Paths, Cites []string }{paths, cites})
	paths, d.out.Filtered, d.err = d.s.Files.CleanAll("paths", paths)
	if d.err != nil {
		return
	}
	d.note.Paths, d.err = record.CleanPatterns("paths", paths)
	if d.err != nil {
		return
	}
	for _, ref := range without(cites, "") {
		var pin schemas.Cite
		pin, d.err = d.s.Cites.Pin(ref)
		if d.err != nil {
			return
		}
		if d.note.Kind == schemas.KindDeadend {
			pin.Before = d.s.Cites.Before(pin)
		}
		if !slices.Contains(d.note.Cites, pin) {
			d.note.Cites = append(d.note.Cites, pin)
		}
	}
	if len(d.note.Cites) == 0 && scope.Global(d.note.Paths) {
		d.note.Paths = nil
	}
}

// credit names the task in which the note was learnt: the one given, or else the conversation's.
func (d *draft) credit(env Env, taskID string) {
	if d.err != nil {
		return
	}
	var source *schemas.Task
	if taskID == "" {
		source = presentTask(d.s, new(env.conversation()))
	} else {
		source, d.err = task.Named(d.s.Facts(), taskID, "leave taskId out")
	}
	if source != nil {
		d.note.Task, d.note.Revision = source.ID, source.Revision
	}
}

// save runs put under the lock, and looks for near copies.
func (d *draft) save(ctx context.Context, kind schemas.Kind, put func(*store.Tx) error) (schemas.LearnResult, error) {
	if d.err != nil {
		return schemas.LearnResult{}, d.err
	}
	err := d.s.Project().Write(ctx, func(tx *store.Tx) error {
		err := put(tx)
		d.s = tx.Snapshot
		d.out.Notices = append(d.out.Notices, tx.Notices...)
		return err
	})
	if err != nil {
		return schemas.LearnResult{}, err
	}
	if kind != schemas.KindRule && d.s.Settings().HideCandidates && d.out.Status == schemas.LearnSaved {
		d.notify("This project shows it to agents only once a person has verified it.")
	}
	if !d.compared {
		d.compare(kind)(d.s)
	}
	return d.out, nil
}

// compare gives the search for near copies of the draft, which has its id.
func (d *draft) compare(kind schemas.Kind) func(*store.Snapshot) {
	d.compared = true
	ref := schemas.Ref{Kind: kind, ID: d.out.ID}
	text := strings.TrimSpace(d.note.Attempt + "\n" + d.note.Text)
	supersedes := d.note.Supersedes
	return func(s *store.Snapshot) { d.out.Similar = knowledge.Similar(s.Facts(), ref, text, supersedes) }
}

func (d *draft) putNote(tx *store.Tx) error {
	note := &d.note
	for _, card := range tx.Catalog.Identical(note.Kind, note.Identity()) {
		if first := tx.Catalog.NoteOf(card); first != nil && first.Identity() == note.Identity() && knowledge.Absorbs(card.Status, first, note) {
			return d.restate(tx, card, first)
		}
	}
	note.ID = tx.NewID(note.Kind, cmp.Or(note.Attempt, note.Text))
	note.CreatedAt = tx.Now()
	if head := tx.Git(); head.Branch != "" && head.Commit != "" {
		note.LearntOn = head
	}
	d.out.ID, d.out.Status = note.ID, schemas.LearnSaved
	tx.Meanwhile(d.compare(note.Kind))
	if err := tx.SaveNote(note); err != nil {
		return err
	}
	d.notifyDisputes(tx)
	return nil
}

// restate gives the first note with this statement whatever the new one adds.
func (d *draft) restate(tx *store.Tx, card schemas.Card, first *schemas.Note) error {
	d.out.ID, d.out.Status = first.ID, schemas.LearnDuplicate
	switch card.Status {
	case schemas.Rejected:
		d.notify("A person rejected it, so it is not shown.")
		return nil
	case schemas.Superseded:
		d.notify("It is not shown: %s. If it is true after all, call again with that id in supersedes.", knowledge.Fate(tx.Facts(), first.ID))
		return nil
	}
	merged, changed := knowledge.Restated(tx.Facts(), first, &d.note)
	if !changed {
		return nil
	}
	if err := tx.SaveNote(merged); err != nil {
		return err
	}
	d.notify("It took what was new in this call.")
	d.notifyDisputes(tx)
	return nil
}

func (d *draft) notifyDisputes(tx *store.Tx) {
	for _, id := range without(d.note.Supersedes, d.out.ID) {
		if card, _ := knowledge.NoteCard(tx.Facts(), id); card.Status == schemas.Verified {
			d.notify("A person verified %s, so both show as disputed until the owner approves this one: call review.", id)
		}
	}
}

func without(list []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(list), func(value string) bool { return value == unwanted })
}
