package page

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools/doctor"
	"github.com/cairn/cairn/tools/review"
)

// An action takes a form, and says in a sentence what it did.
type action func(ctx context.Context, form url.Values) (string, error)

func (p *page) actions() map[string]action {
	return map[string]action{"/settle": p.recordVerdicts, "/answer": p.answer, "/edit": p.edit, "/promote": p.promote, "/repair": p.repair}
}

func (act action) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var done string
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
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintln(w, plain.Line(done))
}

// refusal leaves out the name of the field, which means nothing to someone who pressed a button.
func refusal(err error) string {
	if input, ok := errors.AsType[*schemas.InputError](err); ok {
		return showable(fmt.Errorf("%s. Fix: %s", input.Cause, input.Fix))
	}
	return showable(err)
}

// shown names a record, and the digest of what its card showed.
type shown struct {
	schemas.Ref
	decision, digest string
}

// itemOf packs a card into one form value, since a checkbox has no more.
func itemOf(w schemas.Waiting) string {
	return url.Values{"kind": {string(w.Kind)}, "id": {w.ID}, "decision": {w.Decision}, "digest": {w.Digest}}.Encode()
}

func shownIn(item string) (shown, error) {
	values, _ := url.ParseQuery(item) // What cannot be read is missing below.
	s := shown{schemas.Ref{Kind: schemas.Kind(values.Get("kind")), ID: values.Get("id")}, values.Get("decision"), values.Get("digest")}
	if !slices.Contains(schemas.Kinds, s.Kind) || s.ID == "" || s.digest == "" {
		return shown{}, schemas.BadInput("item", "the form names no record as it was shown", "load the page again")
	}
	return s, nil
}

func (p *page) recordVerdicts(ctx context.Context, form url.Values) (string, error) {
	verdict := form.Get("verdict")
	items := slices.Compact(slices.Sorted(slices.Values(form["item"])))
	done, known := map[string]string{"approve": "Approved", "reject": "Rejected"}[verdict]
	switch {
	case !known:
		return "", schemas.BadInput("verdict", "the verdict is neither approve nor reject", "send one of the two")
	case len(items) == 0:
		return "", schemas.BadInput("item", "nothing is selected", "select what the verdict is for")
	}
	var choices []review.Choice
	for _, item := range items {
		s, err := shownIn(item)
		if err != nil {
			return "", err
		}
		choices = append(choices, review.Choice{Ref: s.Ref, Approve: verdict == "approve", ShownDigest: s.digest})
	}
	what := plain.Counted(len(choices), "record")
	if len(choices) == 1 {
		what = choices[0].Ref.Name()
	}
	_, err := review.Settle(ctx, p.project.Project, choices, p.by, schemas.ViaPage)
	return done + " " + what + ".", err
}

func (p *page) answer(ctx context.Context, form url.Values) (string, error) {
	s, err := shownIn(form.Get("item"))
	if err != nil {
		return "", err
	}
	return "Your answer is saved.", review.Answer(ctx, p.project.Project, s.ID, s.decision, s.digest, form.Get("value"), p.by, schemas.ViaPage)
}

func (p *page) edit(ctx context.Context, form url.Values) (string, error) {
	s, err := shownIn(form.Get("item"))
	if err != nil {
		return "", err
	}
	return "Saved. A changed text needs your approval.", review.Edit(ctx, p.project.Project, s.Ref, s.digest, form.Get("text"))
}

func (p *page) promote(ctx context.Context, form url.Values) (string, error) {
	s, err := shownIn(form.Get("item"))
	if err != nil {
		return "", err
	}
	rule, err := review.Promote(ctx, p.project.Project, s.Ref, s.digest, p.by, schemas.ViaPage)
	return "It is now the rule " + rule.ID + ".", err
}

func (p *page) repair(ctx context.Context, _ url.Values) (string, error) {
	found := doctor.Fix(ctx, p.project.Project)
	done := "Nothing could be repaired"
	if len(found.Fixed) > 0 {
		done = "Repaired: " + strings.TrimSuffix(plain.Some(found.Fixed, 4), ".")
	}
	return fmt.Sprintf("%s. %s left.", done, plain.Counted(len(found.Faults), "fault")), nil
}
