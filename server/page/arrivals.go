package page

import (
	"sync"
	"time"

	"github.com/cairn/cairn/schemas"
)

// arrivals remembers when each place was first seen in the queue, so that an open view can put newcomers last.
type arrivals struct {
	mu     sync.Mutex
	latest int64
	stamps map[schemas.Queued]int64
}

// note takes the queue as it is now. It gives each place's stamp, and one that no later arrival will have. Do not change the map.
func (a *arrivals) note(places []schemas.Queued) (stamps map[schemas.Queued]int64, now int64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.latest = max(a.latest+1, time.Now().UnixMilli())
	stamps = make(map[schemas.Queued]int64, len(places))
	for _, place := range places {
		stamp, known := a.stamps[bare(place)]
		if !known {
			stamp = a.latest
		}
		stamps[bare(place)] = stamp
	}
	a.stamps = stamps
	return stamps, a.latest
}

// bare drops why a place waits: a stale note that is edited becomes a candidate, and is still the same card.
func bare(place schemas.Queued) schemas.Queued {
	place.Why = ""
	return place
}
