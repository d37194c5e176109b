// Package review holds what only a person does: verdicts on notes, rules and
// transfers, and answers to decisions. The terminal, the review page and
// elicitation all come here. Each action names the digest of what the person
// was shown, and is refused if the record has changed since.
package review

import (
	"slices"

	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

var noteKinds = []schemas.Kind{schemas.KindNote, schemas.KindDeadend}

// ShowAll shows some places of the queue, and leaves out those whose record has gone or broken since.
func ShowAll(s *store.Snapshot, places []schemas.Queued) []schemas.Waiting {
	shown := make([]schemas.Waiting, 0, len(places))
	for _, place := range places {
		if waiting, err := ShowQueued(s, place); err == nil {
			shown = append(shown, withUnmatched(s, waiting))
		}
	}
	return shown
}

// Queue is the whole queue or, with names, the places of those records in it.
func Queue(s *store.Snapshot, names ...string) ([]schemas.Queued, error) {
	refs, err := FindAll(s, names)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(queue.Pending(s.Facts()), func(place schemas.Queued) bool { return len(refs) > 0 && !slices.Contains(refs, place.Ref) }), nil
}

// ShowForVerdict shows the named records or, with no names, all that a yes or a no can settle.
func ShowForVerdict(s *store.Snapshot, names []string) ([]schemas.Waiting, error) {
	if len(names) == 0 {
		return ShowAll(s, queue.ForVerdict(s.Facts())), nil
	}
	refs, err := FindAll(s, names)
	if err != nil {
		return nil, err
	}
	shown := make([]schemas.Waiting, len(refs))
	for i, ref := range refs {
		if shown[i], err = Show(s, ref); err != nil {
			return nil, err
		}
		shown[i] = withUnmatched(s, shown[i])
	}
	return shown, nil
}
