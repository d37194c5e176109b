package restore

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

// find gives the record of a name, present or only in history.
func find(s *store.Snapshot, name string) (schemas.Ref, error) {
	switch found := schemas.ParseName(name).Among(s.History.Knows); len(found) {
	case 0:
		return schemas.Ref{}, schemas.BadInput("id", fmt.Sprintf("no record, present or past, is named %q", name), "`cairn log` lists the records that history knows")
	case 1:
		return found[0], nil
	default:
		return schemas.Ref{}, schemas.Ambiguous(name, found)
	}
}

// Log gives the newest revisions of the named record or, with no name, of all: at most limit, or all if it is 0.
func Log(s *store.Snapshot, name string, limit int) (schemas.Log, error) {
	if name == "" {
		revisions, err := s.History.Log(limit)
		return schemas.Log{Revisions: revisions}, err
	}
	ref, err := find(s, name)
	if err != nil {
		return schemas.Log{}, err
	}
	revisions, err := s.History.Revisions(ref, limit)
	slices.Reverse(revisions)
	return schemas.Log{Revisions: revisions}, err
}

// FileAt gives a record's file as it was at a revision, with secrets redacted.
func FileAt(s *store.Snapshot, name string, number int) (string, error) {
	ref, err := find(s, name)
	if err != nil {
		return "", err
	}
	revision, err := s.History.Revision(ref, number)
	text, _ := secrets.Redact(string(revision.Content))
	return text, err
}
