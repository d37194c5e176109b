package page

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/cairn/cairn/schemas"
)

// placeOf packs what a card is about into one value.
func placeOf(place schemas.Queued) string {
	return url.Values{"kind": {string(place.Kind)}, "id": {place.ID}, "decision": {place.Decision}}.Encode()
}

// itemOf is a place with the digest of what its card showed. It is one form value, since a checkbox has no more.
func itemOf(place schemas.Queued, digest string) string { return placeOf(place) + "&digest=" + digest }

// item is what itemOf packed.
type item struct {
	schemas.Queued
	digest string
}

func placeIn(packed string) (it item, named bool) {
	values, _ := url.ParseQuery(packed) // What cannot be read is missing below.
	it.Ref = schemas.Ref{Kind: schemas.Kind(values.Get("kind")), ID: values.Get("id")}
	it.Decision = values.Get("decision")
	it.digest = values.Get("digest")
	return it, slices.Contains(schemas.Kinds, it.Kind) && it.ID != ""
}

func itemIn(packed string) (item, error) {
	it, named := placeIn(packed)
	if !named || it.digest == "" {
		return item{}, schemas.BadInput("item", "the form names no record as it was shown", "load the page again")
	}
	return it, nil
}

// screenHeader is sent by the script when it brings an open view up to date.
const screenHeader = "Cairn-Screen"

// screen is what an open view shows, so that an update can leave each card where it is.
type screen struct {
	open bool
	// since is the stamp of the queue when the view was opened.
	since int64
	cards []schemas.Queued
	// leaving are the cards whose verdict is on its way.
	leaving []schemas.Queued
}

func screenOf(r *http.Request) screen {
	values, _ := url.ParseQuery(r.Header.Get(screenHeader)) // With none, the view starts afresh.
	places := func(name string) (places []schemas.Queued) {
		for _, packed := range values[name] {
			if it, named := placeIn(packed); named {
				places = append(places, it.Queued)
			}
		}
		return places
	}
	since, _ := strconv.ParseInt(values.Get("since"), 10, 64)
	return screen{values.Has("since"), since, places("card"), places("leaving")}
}
