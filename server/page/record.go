package page

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/tools/review"
)

type recordPage struct {
	Card card
	File string
	// Refusal says why the cites in the address cannot be taken.
	Refusal  string
	Timeline timeline
}

func oneRecord(kind schemas.Kind) func(request) (any, error) {
	return func(r request) (any, error) {
		ref := schemas.Ref{Kind: kind, ID: r.id}
		shown, err := review.Show(r.Snapshot, ref)
		if err != nil {
			if raw, _ := r.Raw(ref); raw == nil {
				err = absent(ref)
			}
			return nil, err
		}
		v := &recordPage{Card: r.cardsOf(shown)[0], File: kind.Path(r.id), Timeline: timelineOf(r, ref)}
		if cites := linesOf(r.query.Get(fieldCites)); len(cites) > 0 {
			v.preview(r, cites)
		}
		return v, nil
	}
}

// preview shows the note beside the text that it would cite, since nobody vouches for what they have not seen.
func (v *recordPage) preview(r request, cites []string) {
	shown, err := review.ShowWithCites(r.Snapshot, v.Card.Ref, cites)
	if err != nil {
		v.Refusal = refusal(err)
		return
	}
	v.Card = cardOf(shown)
	v.Card.Preview = true
	v.Card.Places = strings.Join(cites, "\n")
}

func absent(ref schemas.Ref) error {
	return notFound{fmt.Errorf("there is no %s; if it was deleted, `cairn log` has its history", ref.Kind.Path(ref.ID))}
}

// timeline is a page of a record's revisions, newest first.
type timeline struct {
	Revisions []schemas.Revision
	Pager     pager
	Fault     string
}

func timelineOf(r request, ref schemas.Ref) (t timeline) {
	skipped, _ := strconv.Atoi(r.query.Get(fromName))
	revisions, err := r.History.Timeline(ref, min(max(skipped, 0), math.MaxInt32)+r.size)
	if err != nil {
		t.Fault = showable(err)
	}
	if len(revisions) == 0 {
		return t
	}
	slices.Reverse(revisions)
	t.Revisions, t.Pager = pageOf(r, revisions)
	t.Pager = r.pager(t.Pager.First-1, t.Pager.Last, revisions[0].Number)
	return t
}
