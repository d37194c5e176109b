package store

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/store/internal/index"
	"github.com/cairn/cairn/store/record"
)

// describe says what the index keeps of a record's file, and which project the file claims to be of.
// The index's version must change with what it gives, and so with how a file is parsed.
func describe(ref schemas.Ref, data []byte) (doc index.Doc, projectID string) {
	switch ref.Kind {
	case schemas.KindTask:
		task, problem := record.ParseTask(ref.ID, data)
		if problem != nil {
			return index.Doc{Problem: problem}, ""
		}
		return describeTask(task), task.ProjectID
	case schemas.KindRule:
		item, broken := record.ParseItem(ref.ID, data)
		if broken != nil {
			return index.Doc{Problem: &broken.Problem}, ""
		}
		doc = describeItem(item)
		doc.Packed = record.PackItem(item, data)
		return doc, item.ProjectID
	default:
		note, problem := record.ParseNote(ref.Kind, ref.ID, data)
		if problem != nil {
			return index.Doc{Problem: problem}, ""
		}
		doc = describeNote(note)
		doc.Packed = record.PackNote(note, data)
		return doc, note.ProjectID
	}
}

func describeNote(note *schemas.Note) index.Doc {
	scope := slices.Clone(note.Paths)
	text := slices.Concat([]string{note.Attempt, note.Text, note.Error, note.RetryWhen}, note.Paths)
	var pins []string
	for _, pin := range note.Cites {
		pins = append(pins, pin.Commit)
		scope = append(scope, citeref.Path(pin.Ref))
		text = append(text, pin.Ref)
	}
	if note.CreatedAt.IsZero() {
		// A person wrote this file and chose its name, where Cairn's names only repeat the text.
		text = append(text, note.ID)
	}
	doc := index.Doc{
		Status: note.OwnStatus(), Scope: scope, Supersedes: note.SupersededIDs(), Pins: pins, Task: note.Task,
		Identity: note.Identity(), Time: note.CreatedAt, Text: lines(text),
	}
	if doc.Status == schemas.Verified {
		doc.Cites = note.Cites
	}
	return doc
}

func describeItem(item *schemas.Item) index.Doc {
	text := slices.Concat([]string{item.Text, item.Subject, item.ID, strings.Join(item.Run, " ")}, item.Paths, item.Sources)
	return index.Doc{Status: string(item.Standing), Scope: everyReading(item.Paths), Identity: item.Identity(), Text: lines(text)}
}

func describeTask(task *schemas.Task) index.Doc {
	scope := task.ScopePaths()
	text := slices.Concat([]string{task.Title, task.ID, task.NextAction}, task.Account(), scope)
	return index.Doc{Status: string(task.LifecycleOrActive()), Scope: scope, Time: task.UpdatedAt, Text: lines(text)}
}

func lines(parts []string) string { return strings.TrimSpace(strings.Join(parts, "\n")) }
