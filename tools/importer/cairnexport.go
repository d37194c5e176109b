package importer

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/record"
)

// cairnExport reads what `cairn export` writes. That brings approvals back, so
// it is read only when a person names it, never because it lies in a folder.
type cairnExport struct{}

func (cairnExport) format() string { return "Cairn" }

func (cairnExport) claims(in *input, file string) bool {
	return in.holds(file, []string{"cairn"}, "format", schemas.ExportFormat)
}

func (cairnExport) read(b *Batch, file string) error {
	if !b.in.named {
		b.skip(file, "an export brings approved rules back in force, so it is read only when named: cairn import FILE")
		return nil
	}
	text, err := b.in.text(file, MaxInputBytes)
	if err == nil {
		err = b.addExport(file, text)
	}
	if err == nil {
		b.used(file)
	}
	return err
}

func (b *Batch) addExport(file string, text []byte) error {
	export := new(schemas.Export)
	switch err := decode(text, export); {
	case export.SchemaVersion > schemas.FormatVersion:
		return newerFormat(export.SchemaVersion)
	case err != nil:
		return err
	case export.Format != schemas.ExportFormat:
		return errors.New("it is not an export of Cairn's")
	}
	for _, exported := range export.Records {
		if !slices.Contains(schemas.Kinds, exported.Kind) || !store.ValidID(exported.ID) {
			return fmt.Errorf("%q of kind %q cannot be a record", exported.ID, exported.Kind)
		}
		if !b.take(file, exported.Ref) {
			return fmt.Errorf("it holds %s %s twice", exported.Kind, exported.ID)
		}
	}
	b.export = from[*schemas.Export]{export, file}
	return nil
}

// restore plans the files and histories that the project lacks. It replaces nothing.
func (p *planner) restore(export *schemas.Export, file string) error {
	present, err := p.s.Export()
	if err != nil {
		return err
	}
	for _, setting := range []struct {
		name       string
		ours, from *schemas.Bytes
		into       *[]byte
	}{
		{"project.json", present.Project, export.Project, &p.bulk.Project},
		{".contextignored", present.Ignored, export.Ignored, &p.bulk.Ignored},
	} {
		if setting.ours == nil {
			*setting.into = setting.from.Data()
		} else if setting.from != nil && !bytes.Equal(setting.ours.Data(), setting.from.Data()) {
			p.skip(file, "its %s: this project has its own", setting.name)
		}
	}

	ours := map[schemas.Ref]schemas.ExportedRecord{}
	for _, have := range present.Records {
		ours[have.Ref] = have
	}
	for _, exported := range export.Records {
		p.restoreRecord(exported, ours[exported.Ref], file)
	}
	return nil
}

func (p *planner) restoreRecord(exported, have schemas.ExportedRecord, file string) {
	data := p.rebound(exported.Ref, exported.File.Data())
	entry := schemas.ImportedRecord{Ref: exported.Ref, From: file, Outcome: schemas.ImportKept}
	switch {
	case have.File == nil && data != nil:
		entry.Outcome = schemas.ImportCreated
		p.bulk.Files = append(p.bulk.Files, store.BulkFile{Ref: exported.Ref, Data: data})
	case bytes.Equal(have.File.Data(), data):
		entry.Outcome = schemas.ImportUnchanged
	}
	if exported.Kind == schemas.KindRule && data != nil {
		if item, _ := record.ParseItem(exported.ID, data); item != nil {
			entry = itemEntry(item, file, entry.Outcome)
		}
	}
	if data != nil {
		p.list(entry)
	}
	if len(have.History) > 0 || entry.Outcome == schemas.ImportKept {
		return
	}
	for _, revision := range exported.History {
		p.bulk.History = append(p.bulk.History, schemas.Revision{
			Ref: exported.Ref, Content: p.rebound(exported.Ref, revision.File.Data()), At: revision.At, Source: revision.Source, Git: revision.Git,
		})
	}
}

// rebound gives a record this project's id in place of another's, which would block it.
func (p *planner) rebound(ref schemas.Ref, data []byte) []byte {
	ours := p.projectID()
	if ours == "" || !bytes.Contains(disk.Text(data), []byte("projectId")) {
		return data
	}
	var encode func() ([]byte, error)
	var id *string
	switch ref.Kind {
	case schemas.KindTask:
		if task, _ := record.ParseTask(ref.ID, data); task != nil {
			id = &task.ProjectID
			encode = func() ([]byte, error) { return record.EncodeTask(task) }
		}
	case schemas.KindRule:
		if item, _ := record.ParseItem(ref.ID, data); item != nil {
			id = &item.ProjectID
			encode = func() ([]byte, error) { return record.EncodeItem(item, data) }
		}
	default:
		if note, _ := record.ParseNote(ref.Kind, ref.ID, data); note != nil {
			id = &note.ProjectID
			encode = func() ([]byte, error) { return record.EncodeNote(note, data) }
		}
	}
	if id == nil || *id == "" || *id == ours {
		return data
	}
	*id = ours
	encoded, err := encode()
	if err != nil {
		return data // It is restored as it was, and shows as a problem.
	}
	p.report.Notices = schemas.Union(p.report.Notices, []string{"The export is another project's. Its records now carry this project's id."}...)
	return encoded
}
