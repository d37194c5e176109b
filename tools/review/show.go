package review

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
)

// subject is a record under review: what is shown of it, and what a verdict needs.
type subject struct {
	schemas.Waiting
	note     *schemas.Note
	item     *schemas.Item
	vouched  *schemas.Item // the item as an approval would leave it
	task     *schemas.Task
	obstacle *schemas.InputError // the cause and the fix that Obstacle words
	// pinned are the cites as they are, and pins as an approval would leave them. Each has one for each of Cites.
	pinned, pins []schemas.Cite
}

// Show gives a record as the owner must see it before a verdict, whether it waits for one or not. For a task, that is its transfer.
func Show(s *store.Snapshot, ref schemas.Ref) (schemas.Waiting, error) {
	return ShowQueued(s, schemas.Queued{Ref: ref})
}

// ShowQueued is Show for any place in the queue, a decision too.
func ShowQueued(s *store.Snapshot, place schemas.Queued) (schemas.Waiting, error) {
	if place.Decision != "" {
		subject, err := loadDecision(s, place.ID, place.Decision)
		return subject.shown(s), err
	}
	subject, err := load(s, place.Ref)
	return subject.shown(s), err
}

func (b *subject) shown(s *store.Snapshot) schemas.Waiting {
	for i := range b.Cites {
		shown := &b.Cites[i]
		shown.Excerpt = s.Cites.Excerpt(b.pins[i])
		if shown.Fresh {
			continue
		}
		change, known := s.Cites.Change(b.pinned[i])
		shown.Compared = known
		if known {
			shown.Diff = change
		} else if change != "" { // Any line may be the changed one, so the start is not enough.
			shown.Excerpt = change
		}
	}
	b.Verbs = queue.Verbs(b.Waiting)
	return b.Waiting
}

func load(s *store.Snapshot, ref schemas.Ref) (subject, error) {
	switch ref.Kind {
	case schemas.KindRule:
		return loadRule(s, ref)
	case schemas.KindTask:
		return loadTransfer(s, ref)
	case schemas.KindNote, schemas.KindDeadend:
		return loadNote(s, ref)
	}
	return subject{}, missing(ref.ID)
}

// loadShown loads a record for an action, which must be on exactly what the person saw.
func loadShown(s *store.Snapshot, ref schemas.Ref, shownDigest string) (subject, error) {
	subject, err := load(s, ref)
	if err == nil && subject.Digest != shownDigest {
		err = changed(ref)
	}
	return subject, err
}

// ErrChanged is in the error of an action on a record that is no longer what was shown.
var ErrChanged = errors.New("nothing was saved")

func changed(ref schemas.Ref) error {
	return fmt.Errorf("%w; %w", schemas.BadInput("id", ref.Name()+", or the text that it cites, changed after it was shown", "look at it again"), ErrChanged)
}

func (b *subject) detail(label string, values ...string) {
	if value := strings.Join(values, ", "); value != "" {
		b.Details = append(b.Details, schemas.Detail{Label: label, Value: value})
	}
}

// heading is a detail that says what the record is.
func (b *subject) heading(label, value string) {
	if value != "" {
		b.Details = append(b.Details, schemas.Detail{Label: label, Value: value, Heading: true})
	}
}

// code is a detail that is a command or its output.
func (b *subject) code(label, value string) {
	if value != "" {
		b.Details = append(b.Details, schemas.Detail{Label: label, Value: value, Code: true})
	}
}

// obstruct says why the record cannot be approved as it stands.
func (b *subject) obstruct(cause, fix string) {
	b.obstacle = schemas.BadInput(b.Name(), cause, fix)
	b.Obstacle = cause + ". Fix: " + fix
}

func (b *subject) approvalDetail(approval *schemas.Approval) {
	if approval != nil {
		b.detail("last verdict", fmt.Sprintf("%s, %s (%s)", cmp.Or(approval.By, "unnamed"), approval.At.Format("2006-01-02"), approval.Via))
	}
}

// cite shows a cite, and works out its next pin. A stale one is pinned to what stands in its place, which is what the person sees,
// and one whose file was renamed takes the new name.
func (b *subject) cite(s *store.Snapshot, c schemas.Cite, fix string) {
	b.pinned = append(b.pinned, c)
	state := s.Cites.Locate(c)
	if renamed := state.Now != "" && citeref.Path(state.Now) != citeref.Path(c.Ref); renamed || !state.Fresh {
		pin := s.Cites.Pin
		if b.item != nil {
			pin = s.Cites.PinSource
		}
		next, err := pin(cmp.Or(state.Now, c.Ref))
		if err == nil {
			c = next
		} else if refusal, ok := errors.AsType[*schemas.InputError](err); ok && !state.Fresh && b.Obstacle == "" {
			b.obstruct(refusal.Cause, fix)
		}
	}
	b.Cites = append(b.Cites, schemas.ShownCite{CiteState: state})
	b.pins = append(b.pins, c)
}

func (b *subject) setDigest(parts ...string) {
	parts = append(parts, string(b.Kind), b.ID, b.Decision)
	for _, pin := range b.pins {
		parts = append(parts, pin.Digest, pin.Context)
	}
	b.Digest = schemas.ShortDigest(32, parts...)
}

func command(words ...string) string { return "`cairn " + shellLine(words) + "`" }

func shellLine(words []string) string {
	words = slices.Clone(words)
	for i, word := range words {
		words[i] = plain.ShellWord(word)
	}
	return strings.Join(words, " ")
}

// ShowNamed is Show for a record by any form of its name. With kinds, it looks only among those.
func ShowNamed(s *store.Snapshot, name string, kinds ...schemas.Kind) (schemas.Waiting, error) {
	ref, err := Find(s, name, kinds...)
	if err != nil {
		return schemas.Waiting{}, err
	}
	return Show(s, ref)
}
