package store

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// RecordNamed finds a record, present or only in history, by its id, its path or its cairn:// address.
func (v *History) RecordNamed(name string) (schemas.Ref, error) {
	folder, file := path.Split(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	var found []schemas.Ref
	for _, kind := range schemas.Kinds {
		ref := schemas.Ref{Kind: kind, ID: strings.TrimSuffix(file, kind.Ext())}
		if !fileID(ref.ID) || folder != "" && path.Base(folder) != kind.Dir() {
			continue
		}
		backlog, _ := v.p.backlog()
		if _, err := disk.Lstat(v.p.Path(kind.Path(ref.ID))); err == nil || v.p.historyOf(ref).Has(ref) || backlog.Has(ref) {
			found = append(found, ref)
		}
	}
	switch len(found) {
	case 0:
		return schemas.Ref{}, schemas.BadInput("id", fmt.Sprintf("no record, present or past, is named %q", name), "`cairn log` lists the records that history knows")
	case 1:
		return found[0], nil
	default:
		return schemas.Ref{}, schemas.BadInput("id", fmt.Sprintf("%q names more than one record", name),
			fmt.Sprintf("give its folder too, as in %s/%s", found[0].Kind.Dir(), found[0].ID))
	}
}

// Log gives the newest revisions of all records, newest first: at most limit, or all if it is 0.
func (v *History) Log(limit int) ([]schemas.Revision, error) {
	refs, err := v.Remembered()
	if err != nil {
		return nil, err
	}
	if _, waiting := v.p.backlog(); limit > 0 && !waiting {
		if refs, err = v.p.ownHistory().LastWritten(limit); err != nil {
			return nil, err
		}
	}
	var log []schemas.Revision
	for _, ref := range refs {
		revisions, err := v.Revisions(ref, limit)
		if err != nil {
			return nil, err
		}
		log = append(log, revisions...)
	}
	slices.SortStableFunc(log, func(a, b schemas.Revision) int { return a.At.Compare(b.At) })
	slices.Reverse(log)
	if limit > 0 {
		log = log[:min(len(log), limit)]
	}
	return log, nil
}
