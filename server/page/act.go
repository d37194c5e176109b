package page

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/doctor"
	"github.com/cairn/cairn/tools/review"
)

// An action takes a form, and says what it did.
type action func(ctx context.Context, form url.Values) (outcome, error)

// outcome is a sentence for the owner, and what the script needs to go on.
type outcome struct {
	Message string `json:"message"`
	// Item and Digest are of an edited record, as it was saved.
	Item   string `json:"item,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Undo names a verdict to /undo, and Returned are the places that an undo brought back.
	Undo     string   `json:"undo,omitempty"`
	Returned []string `json:"returned,omitempty"`
	// Next is the view to go on to.
	Next string `json:"next,omitempty"`
}

func (p *page) actions() map[string]action {
	return map[string]action{
		"/settle": p.recordVerdicts, "/undo": p.undo, "/draft": p.keepDraft, "/repair": p.repair, "/delete-trail": p.deleteTrail,
		"/answer": onItem(p.answer), "/edit": onItem(p.edit), "/promote": onItem(p.promote), "/recite": onItem(p.recite),
	}
}

// onItem makes an action of one that is about a single card.
func onItem(act func(context.Context, item, url.Values) (outcome, error)) action {
	return func(ctx context.Context, form url.Values) (outcome, error) {
		it, err := itemIn(form.Get("item"))
		if err != nil {
			return outcome{}, err
		}
		return act(ctx, it, form)
	}
}

func (act action) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var done outcome
	err := r.ParseForm()
	if err != nil {
		err = fmt.Errorf("%w (%w)", schemas.BadInput("form", "the form cannot be read", fmt.Sprintf("send a form of at most %d KiB", schemas.MaxRequestBytes>>10)), err)
	} else {
		done, err = act(r.Context(), r.PostForm)
	}
	if err != nil {
		http.Error(w, refusal(err), statusOf(err))
		return
	}
	done.Message = plain.Line(done.Message)
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(done) // It fails only when the browser has left.
}

// refusal leaves out the name of the field, which means nothing to someone who pressed a button.
func refusal(err error) string {
	if input, ok := errors.AsType[*schemas.InputError](err); ok {
		return showable(fmt.Errorf("%s. Fix: %s", input.Cause, input.Fix))
	}
	return showable(err)
}

// asOwner names the owner in history, for a write that has no approval to do so.
func (p *page) asOwner(ctx context.Context) context.Context {
	return store.WithAuthor(ctx, review.Owner(p.project.Snapshot(), p.by)+" ("+schemas.ViaPage+")")
}

// lastVerdict is the one that can be undone. Its name keeps one tab from undoing another's.
type lastVerdict struct {
	sync.Mutex
	name  string
	batch review.Batch
}

func (p *page) recordVerdicts(ctx context.Context, form url.Values) (outcome, error) {
	verdict := form.Get("verdict")
	items := slices.Compact(slices.Sorted(slices.Values(form["item"])))
	done, known := map[string]string{schemas.VerbApprove: "Approved", schemas.VerbReject: "Rejected"}[verdict]
	switch {
	case !known:
		return outcome{}, schemas.BadInput("verdict", "the verdict is neither approve nor reject", "send one of the two")
	case len(items) == 0:
		return outcome{}, schemas.BadInput("item", "nothing is selected", "select what the verdict is for")
	}
	var choices []review.Choice
	for _, packed := range items {
		it, err := itemIn(packed)
		if err != nil {
			return outcome{}, err
		}
		choices = append(choices, review.Choice{Ref: it.Ref, Approve: verdict == schemas.VerbApprove, ShownDigest: it.digest})
	}
	p.last.Lock()
	defer p.last.Unlock()
	batch, err := review.SettleBatch(ctx, p.project.Project, choices, p.by, schemas.ViaPage)
	if err != nil {
		return outcome{}, err
	}
	p.last.name, p.last.batch = rand.Text(), batch
	return outcome{Message: done + " " + namesOf(batch) + ".", Undo: p.last.name}, nil
}

func namesOf(batch review.Batch) string {
	if len(batch.Settled) == 1 {
		return batch.Settled[0].Name()
	}
	return plain.Counted(len(batch.Settled), "record")
}

func (p *page) undo(ctx context.Context, form url.Values) (outcome, error) {
	p.last.Lock()
	defer p.last.Unlock()
	if p.last.name == "" || form.Get("verdict") != p.last.name {
		return outcome{}, schemas.BadInput("verdict", "only the last verdict can be undone, and only once", "open the record, and give it another verdict")
	}
	if err := review.Undo(p.asOwner(ctx), p.project.Project, p.last.batch); err != nil {
		return outcome{}, err
	}
	p.last.name = ""
	done := outcome{Message: "Undid the verdict on " + namesOf(p.last.batch) + "."}
	for _, settled := range p.last.batch.Settled {
		done.Returned = append(done.Returned, placeOf(schemas.Queued{Ref: settled.Ref}))
	}
	return done, nil
}

func (p *page) keepDraft(ctx context.Context, form url.Values) (outcome, error) {
	it, named := placeIn(form.Get("place"))
	if !named || !slices.Contains(draftFields, form.Get("field")) {
		return outcome{}, schemas.BadInput("place", "the form names no field of a card", "load the page again")
	}
	draft := schemas.Draft{Queued: it.Queued, Field: form.Get("field"), Text: form.Get("draft")}
	if draft.Text == "" {
		return outcome{Message: "The draft is discarded."}, review.KeepDraft(ctx, p.project.Project, draft)
	}
	return outcome{Message: "The draft is kept."}, review.KeepDraft(ctx, p.project.Project, draft)
}

// endDrafts follows a save. A draft that stays by mistake does no harm, so a failure is not the action's.
func (p *page) endDrafts(ctx context.Context, it item, fields ...string) {
	for _, field := range fields {
		_ = review.KeepDraft(ctx, p.project.Project, schemas.Draft{Queued: it.Queued, Field: field})
	}
}

func (p *page) answer(ctx context.Context, it item, form url.Values) (outcome, error) {
	if err := review.Answer(ctx, p.project.Project, it.ID, it.Decision, it.digest, form.Get(fieldAnswer), p.by, schemas.ViaPage); err != nil {
		return outcome{}, err
	}
	p.endDrafts(ctx, it, fieldAnswer)
	return outcome{Message: "Your answer is saved."}, nil
}

func (p *page) edit(ctx context.Context, it item, form url.Values) (outcome, error) {
	wording := review.Rewording{Ref: it.Ref, ShownDigest: it.digest, Text: form.Get(fieldText), Attempt: form.Get(fieldAttempt)}
	saved, err := review.Reword(p.asOwner(ctx), p.project.Project, wording)
	if err != nil {
		return outcome{}, err
	}
	p.endDrafts(ctx, it, fieldText, fieldAttempt)
	done := outcome{Message: "Nothing changed.", Item: itemOf(it.Queued, saved.Digest), Digest: saved.Digest}
	if saved.Changed {
		done.Message = "Saved. A changed text needs your approval."
	}
	if saved.Redacted > 0 {
		done.Message += " Redacted " + plain.Counted(saved.Redacted, "secret") + "."
	}
	return done, nil
}

func (p *page) promote(ctx context.Context, it item, _ url.Values) (outcome, error) {
	rule, err := review.Promote(ctx, p.project.Project, it.Ref, it.digest, p.by, schemas.ViaPage)
	return outcome{Message: "It is now the rule " + rule.ID + "."}, err
}

func (p *page) recite(ctx context.Context, it item, form url.Values) (outcome, error) {
	if err := review.Repin(p.asOwner(ctx), p.project.Project, it.Ref, it.digest, linesOf(form.Get(fieldCites)), p.by, schemas.ViaPage); err != nil {
		return outcome{}, err
	}
	p.endDrafts(ctx, it, fieldCites)
	return outcome{Message: "It cites the new place.", Next: address(it.Kind, it.ID)}, nil
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func (p *page) repair(ctx context.Context, _ url.Values) (outcome, error) {
	found := doctor.Fix(p.asOwner(ctx), p.project.Project)
	done := "Nothing could be repaired"
	if len(found.Fixed) > 0 {
		done = "Repaired: " + strings.TrimSuffix(plain.Some(found.Fixed, 4), ".")
	}
	var left []string
	if len(found.Faults) > 0 {
		left = append(left, plain.Counted(len(found.Faults), "fault"))
	}
	if len(found.Warnings) > 0 {
		left = append(left, plain.Counted(len(found.Warnings), "warning"))
	}
	if len(left) == 0 {
		return outcome{Message: done + ". Nothing is left.", Next: "/health"}, nil
	}
	return outcome{Message: done + ". " + strings.Join(left, " left, and ") + " left, each with its own fix.", Next: "/health"}, nil
}
