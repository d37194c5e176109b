package task

import (
	"fmt"

	"github.com/cairn/cairn/schemas"
)

// keyed finds the entries of one list by id or, when the caller gave none, by name.
type keyed[T any] struct {
	list         *[]T
	byID, byName map[string]int
}

func keyedBy[T any](list *[]T, given int, keys func(T) (id, name string)) keyed[T] {
	k := keyed[T]{list: list}
	if given == 0 {
		return k
	}
	k.byID = map[string]int{}
	k.byName = map[string]int{}
	for at := len(*list) - 1; at >= 0; at-- {
		id, name := keys((*list)[at])
		k.byID[id], k.byName[name] = at, at
	}
	return k
}

// entry gives the element that the keys name, or else a new, empty one at the end.
func (k keyed[T]) entry(id, name string) *T {
	at, found := k.byID[id]
	if id == "" {
		at, found = k.byName[name]
		found = found && name != ""
	}
	if !found {
		at = len(*k.list)
		*k.list = append(*k.list, *new(T))
		k.byID[id], k.byName[name] = at, at
	}
	return &(*k.list)[at]
}

// maxEntries is more than a record of the greatest size can hold of any one kind.
const maxEntries = 5000

// tooMany refuses at once a call that could not be saved anyway.
func tooMany(in schemas.TaskFields) error {
	if count := len(in.WriteTargets) + len(in.Requirements) + len(in.Evidence) + len(in.Decisions) + len(in.Investigated); count > maxEntries {
		return schemas.BadInput("task", fmt.Sprintf("%d entries would put the record past the limit of %d KiB", count, schemas.MaxTaskBytes>>10), "split the work into several tasks")
	}
	return nil
}
