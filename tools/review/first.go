package review

import (
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// ChecksFirst orders the queue for a new set-up, where a few checks would be lost among many imported rules.
func ChecksFirst(s *store.Snapshot, places []schemas.Queued) []schemas.Queued {
	var checks, others []schemas.Queued
	for _, place := range places {
		item := s.Contract().Item(place.ID)
		if place.Kind == schemas.KindRule && item != nil && item.Kind == schemas.ItemCheck {
			checks = append(checks, place)
		} else {
			others = append(others, place)
		}
	}
	return slices.Concat(checks, others)
}
