package record

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
)

// maxNoteFile leaves a note of the greatest size room for its cites and its approval.
const maxNoteFile = 4 * schemas.MaxNoteBytes

// ParseNote reads the file of a note or a dead end.
func ParseNote(kind schemas.Kind, id string, data []byte) (*schemas.Note, *schemas.Problem) {
	note, err := parseNote(data)
	if err != nil {
		return nil, problemAt(kind.Path(id), err)
	}
	note.Kind, note.ID = kind, id
	return note, nil
}

func parseNote(data []byte) (*schemas.Note, error) {
	keys, body, err := readMarkdown(data, maxNoteFile)
	if err != nil {
		return nil, err
	}
	splitLists(keys, "paths", "cites", "supersedes")
	// People and other tools use this key too, for lists and maps that say nothing to Cairn.
	keys.Items = slices.DeleteFunc(keys.Items, func(key loose.Value) bool { return strings.EqualFold(key.Key, "source") && len(key.Items) > 0 })
	note := new(schemas.Note)
	if err := fileDecoder.Decode(keys, note); err != nil {
		return nil, err
	}
	if err := checkNearMisses(keys, loose.Names[schemas.Note](), []string{"paths", "cites", "supersedes"}); err != nil {
		return nil, err
	}
	note.Text = joinText(note.Text, body)
	if err := checkNoteSize(note); err != nil {
		return nil, err
	}

	var clean cleaning
	note.Paths = each("paths", note.Paths, clean.pattern)
	note.Supersedes = each("supersedes", note.Supersedes, recordID)
	for i, cite := range note.Cites {
		note.Cites[i].Ref = clean.ref("cites", cite.Ref)
	}
	return note, clean.err
}

func checkNoteSize(note *schemas.Note) error {
	switch size := len(note.Text) + len(note.Attempt) + len(note.Error) + len(note.RetryWhen); {
	case size > schemas.MaxNoteBytes:
		return tooLarge("", size, schemas.MaxNoteBytes)
	case size == 0:
		return invalid("it has no text", "write the note below the front matter, or delete the file")
	default:
		return nil
	}
}

// EncodeNote gives a note's file. What did not change since previous, if there is one, keeps its look.
func EncodeNote(note *schemas.Note, previous []byte) ([]byte, error) {
	if err := checkNoteSize(note); err != nil {
		return nil, refusal("note", err)
	}
	was := new(schemas.Note)
	if previous != nil {
		var problem *schemas.Problem
		was, problem = ParseNote(note.Kind, note.ID, previous)
		if problem != nil {
			return nil, problem
		}
	}
	data, err := writeMarkdown(was, note, previous)
	if err == nil {
		_, err = parseNote(data)
	}
	return data, refusal("note", err)
}
