package store

import (
	"maps"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/paths"
)

const projectPath = schemas.Folder + "/project.json"

// Export gives every record's file as it is, broken or not, with its history.
// It fails rather than leave out a file that it cannot read.
func (s *Snapshot) Export() (*schemas.Export, error) {
	history, err := s.History.AllRevisions()
	if err != nil {
		return nil, err
	}
	export := &schemas.Export{Format: schemas.ExportFormat, SchemaVersion: schemas.FormatVersion, Records: []schemas.ExportedRecord{}}
	for _, kind := range schemas.Kinds {
		ids, err := s.everStored(kind, history)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			ref := schemas.Ref{Kind: kind, ID: id}
			data, err := s.Raw(ref)
			if err != nil {
				return nil, err
			}
			exported := schemas.ExportedRecord{Ref: ref, File: schemas.BytesOf(data)}
			for _, revision := range history[ref] {
				exported.History = append(exported.History, schemas.ExportedRevision{
					At: revision.At, Source: revision.Source, Git: revision.Git, File: schemas.BytesOf(revision.Content),
				})
			}
			export.Records = append(export.Records, exported)
		}
	}
	for rel, into := range map[string]**schemas.Bytes{projectPath: &export.Project, ignoreFile: &export.Ignored} {
		place := paths.Resolve(s.p.Root, rel)
		if place.Outside || disk.Absent(place.Err) || place.Real != rel && s.Files.excluded(place.Real, false) != "" {
			continue
		}
		data, err := disk.Load(s.p.Path(place.Real), maxTextFile)
		if err != nil {
			return nil, unreadable(rel, err)
		}
		*into = schemas.BytesOf(data)
	}
	return export, nil
}

// everStored lists, sorted, the ids of a kind that are in its folder or in history.
func (s *Snapshot) everStored(kind schemas.Kind, history map[schemas.Ref][]schemas.Revision) ([]string, error) {
	if problem := s.FolderProblem(kind); problem != nil {
		return nil, problem
	}
	dir := schemas.Folder + "/" + kind.Dir()
	entries, err := disk.List(s.p.Path(dir))
	if err != nil {
		return nil, unreadable(dir, err)
	}
	ids := map[string]bool{}
	for _, entry := range entries {
		if id, ok := kind.ID(entry.Name); ok {
			ids[id] = true
		}
	}
	for ref := range history {
		if ref.Kind == kind {
			ids[ref.ID] = true
		}
	}
	return slices.Sorted(maps.Keys(ids)), nil
}
