package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/store"
)

func loadNote(s *store.Snapshot, ref schemas.Ref) (subject, error) {
	note, problem := s.Note(ref.Kind, ref.ID)
	if problem != nil {
		return subject{}, problem
	}
	if note == nil {
		return subject{}, missing(ref.ID)
	}
	return noteSubject(s, note), nil
}

func noteSubject(s *store.Snapshot, note *schemas.Note) subject {
	ref := schemas.Ref{Kind: note.Kind, ID: note.ID}
	b := subject{note: note}
	b.Queued = schemas.Queued{Ref: ref, Why: queue.NoteWait(s.Facts(), note)}
	b.Status = note.OwnStatus()
	b.Text = note.Text
	if card, known := s.Catalog.Card(ref); known && card.Status == schemas.Superseded {
		b.Why, b.Status = "", schemas.Superseded
		b.showReplacement(s)
	}
	b.Attempt = note.Attempt
	b.heading("attempt", note.Attempt)
	b.code("error", note.Error)
	b.detail("retry when", note.RetryWhen)
	b.detail("paths", note.Paths...)
	for _, id := range note.SupersededIDs() {
		if old, _ := s.Note(ref.Kind, id); old != nil {
			id += ": " + old.Text
		}
		b.detail("supersedes", id)
	}
	b.detail("from task", note.Task)
	b.detail("imported from", note.Origin)
	b.approvalDetail(note.Approval)
	for _, c := range note.Cites {
		b.cite(s, c, "name the new place with "+command(ref.Kind.Dir(), "pin", ref.ID, "--cite", "REF")+", or reject it")
	}
	b.setDigest(note.ContentDigest(), note.OwnStatus())
	return b
}

func (b *subject) showReplacement(s *store.Snapshot) {
	var firm bool
	b.ReplacedBy, firm = queue.ReplacedBy(s.Facts(), b.Ref)
	var names []string
	for _, ref := range b.ReplacedBy {
		names = append(names, ref.Name())
	}
	b.heading("replaced by", strings.Join(names, ", "))
	if firm {
		b.obstruct("it is superseded by "+strings.Join(names, ", "), "act on that instead, or reject that first")
	}
}

func (b *subject) promoted() bool {
	return slices.ContainsFunc(b.ReplacedBy, func(ref schemas.Ref) bool { return ref.Kind == schemas.KindRule })
}

func saveNoteVerdict(tx *store.Tx, b subject, approve bool, approval schemas.Approval) (string, error) {
	note := *b.note
	note.Status, note.Approval = schemas.Rejected, nil
	if approve {
		approval.Digest = note.ContentDigest()
		note.Status = schemas.Verified
		note.Approval = &approval
		note.Cites = b.pins
	}
	return note.Status, tx.SaveNote(&note)
}

func requireNote(ref schemas.Ref) error {
	if !slices.Contains(noteKinds, ref.Kind) {
		return schemas.BadInput("id", ref.Name()+" is not a note or a dead end", "name one of those")
	}
	return nil
}

// onNote runs an action, under the lock, on a note or a dead end that is still what was shown.
func onNote(ctx context.Context, p *store.Project, ref schemas.Ref, shownDigest string, act func(*store.Tx, subject) error) error {
	if err := requireNote(ref); err != nil {
		return err
	}
	return p.Write(ctx, func(tx *store.Tx) error {
		b, err := loadShown(tx.Snapshot, ref, shownDigest)
		if err != nil {
			return err
		}
		return act(tx, b)
	})
}

// places are where the cites are now.
func (b *subject) places() []string {
	var places []string
	for _, c := range b.Cites {
		places = append(places, cmp.Or(c.Now, c.Ref))
	}
	return places
}

// Promote makes a note an approved policy with the same scope, and its cites as sources. The note is then superseded.
func Promote(ctx context.Context, p *store.Project, ref schemas.Ref, shownDigest, by, via string) (rule schemas.Ref, err error) {
	err = onNote(ctx, p, ref, shownDigest, func(tx *store.Tx, b subject) error {
		if err := b.approvable(); err != nil {
			return err
		}
		if b.Status == schemas.Superseded {
			return schemas.BadInput("id", ref.Name()+" is superseded", "approve it first")
		}
		if rules := queue.PromotedTo(tx.Contract(), ref); len(rules) > 0 {
			return schemas.BadInput("id", ref.Name()+" is the rule "+rules[0].ID+" already", "edit that rule")
		}
		note := *b.note
		item := &schemas.Item{Text: note.Text, Paths: slices.Clone(note.Paths), Sources: b.places(), Origin: ref.Name()}
		if note.Attempt != "" {
			item.Text = fmt.Sprintf("Do not try: %s\n\n%s", note.Attempt, note.Text)
		}
		for _, source := range item.Sources {
			if file := citeref.Path(source); !scope.Applies(note.Paths, []string{file}) || len(note.Paths) == 0 {
				item.Paths = append(item.Paths, file)
			}
		}
		slices.Sort(item.Paths)
		item.Paths = slices.Compact(item.Paths)
		item.ID = tx.NewID(schemas.KindRule, item.Text)
		rule = schemas.Ref{Kind: schemas.KindRule, ID: item.ID}
		if _, err := saveRuleVerdict(tx, ruleSubject(tx.Snapshot, item), true, newApproval(tx, by, via)); err != nil {
			return err
		}
		note.Status = schemas.Superseded
		if err := tx.SaveNote(&note); err != nil {
			return err
		}
		return pinRules(tx)
	})
	return rule, err
}
