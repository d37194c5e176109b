package review

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Find gives the record that a person names. With kinds, it looks only among those.
// Where several kinds have the id, the one that waits is meant.
func Find(s *store.Snapshot, name string, kinds ...schemas.Kind) (schemas.Ref, error) {
	var waiting []schemas.Ref
	var fault error
	found := schemas.ParseName(name).Among(func(ref schemas.Ref) bool {
		subject, err := load(s, ref)
		if _, absent := errors.AsType[missingError](err); err != nil && !absent {
			fault = err
		}
		if subject.Why != "" {
			waiting = append(waiting, ref)
		}
		return err == nil
	}, kinds...)
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(waiting) == 1:
		return waiting[0], nil
	case len(found) > 1:
		return schemas.Ref{}, schemas.Ambiguous(name, found)
	}
	return schemas.Ref{}, cmp.Or(fault, missing(name))
}

// FindAll gives the records of some names, each once.
func FindAll(s *store.Snapshot, names []string) ([]schemas.Ref, error) {
	refs := make([]schemas.Ref, len(names))
	for i, name := range names {
		var err error
		if refs[i], err = Find(s, name); err != nil {
			return nil, err
		}
	}
	return schemas.Union(nil, refs...), nil
}

type missingError struct{ *schemas.InputError }

func (e missingError) Unwrap() error { return e.InputError }

func missing(name string) error {
	return missingError{schemas.BadInput("id", fmt.Sprintf("there is no record %q", name), "`cairn review` shows what waits, and `cairn knowledge --all` lists the notes")}
}
