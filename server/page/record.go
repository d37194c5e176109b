package page

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/tools/review"
)

type recordPage struct {
	Card     card
	File     string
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
		return &recordPage{cardOf(shown), kind.Path(r.id), timelineOf(r, ref)}, nil
	}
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
