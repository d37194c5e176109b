package page

import (
	"context"
	"net/url"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/tools/trails"
)

type trailsView struct {
	schemas.TrailList
	// Offered are the ids of those that a new conversation is told of.
	Offered map[string]bool
	Pager   pager
}

func allTrails(r request) (any, error) {
	v := &trailsView{TrailList: trails.List(r.Snapshot), Offered: map[string]bool{}}
	v.Trails, v.Pager = pageOf(r, v.Trails)
	for _, offer := range trails.Offer(r.Snapshot, "") {
		v.Offered[offer.ID] = true
	}
	return v, nil
}

func oneTrail(r request) (any, error) {
	view, err := trails.Show(r.Snapshot, r.id)
	if err != nil {
		return nil, notFound{err}
	}
	return &view, nil
}

func (p *page) deleteTrail(ctx context.Context, form url.Values) (outcome, error) {
	_, err := trails.Delete(ctx, p.project.Project, []string{form.Get("id")})
	return outcome{Message: "The trail is deleted.", Next: "/trails"}, err
}
