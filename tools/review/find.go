package review

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Find gives the record that a person names: by id, as knowledge/ID, by its file or by its cairn:// URI.
// With kinds, it looks only among those.
func Find(s *store.Snapshot, name string, kinds ...schemas.Kind) (schemas.Ref, error) {
	if len(kinds) == 0 {
		kinds = schemas.Kinds
	}
	parts := strings.Split(filepath.ToSlash(strings.TrimSpace(name)), "/")
	var found, waiting []schemas.Ref
	var fault error
	for _, kind := range kinds {
		if len(parts) > 1 && !slices.Contains([]string{kind.Dir(), string(kind)}, parts[len(parts)-2]) {
			continue
		}
		id := parts[len(parts)-1]
		for _, id := range slices.Compact([]string{id, strings.TrimSuffix(id, kind.Ext())}) {
			ref := schemas.Ref{Kind: kind, ID: id}
			subject, err := load(s, ref)
			if err == nil {
				if found = append(found, ref); subject.Why != "" {
					waiting = append(waiting, ref)
				}
			} else if _, missing := errors.AsType[missingError](err); !missing {
				fault = err
			}
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(waiting) == 1:
		return waiting[0], nil
	case len(found) > 1:
		return schemas.Ref{}, schemas.BadInput("id", fmt.Sprintf("%q names more than one record", name), fmt.Sprintf("say %s or %s", Name(found[0]), Name(found[1])))
	case fault != nil:
		return schemas.Ref{}, fault
	}
	return schemas.Ref{}, missing(name)
}

// Name is a record's name among all kinds.
func Name(ref schemas.Ref) string { return ref.Kind.Dir() + "/" + ref.ID }

type missingError struct{ *schemas.InputError }

func (e missingError) Unwrap() error { return e.InputError }

func missing(name string) error {
	return missingError{schemas.BadInput("id", fmt.Sprintf("there is no record %q", name), "`cairn review` shows what waits, and `cairn knowledge --all` lists the notes")}
}
