package record

import (
	"bytes"
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/cairn/cairn/schemas"
)

// packed is a parsed record in a form that is several times quicker to read than YAML.
// It is a cache's, and is of use only beside the very bytes that were parsed.
type packed[T any] struct {
	Record T `json:"r"`
	// The record's text is these bytes of the file, unless it has its own.
	TextAt    int `json:"at,omitzero"`
	TextBytes int `json:"n,omitzero"`

	// What Derive gives an item.
	Digest   string           `json:"d,omitempty"`
	Standing schemas.Standing `json:"s,omitempty"`
}

// PackNote gives what UnpackNote makes the same note of, or nil if there is no such form.
func PackNote(note *schemas.Note, file []byte) []byte {
	p := packed[schemas.Note]{Record: *note}
	p.Record.ID = ""
	data := p.encode(&p.Record.Text, file)
	if !reflect.DeepEqual(UnpackNote(note.Kind, note.ID, data, file), note) {
		return nil
	}
	return data
}

// UnpackNote gives nil for data that PackNote did not make.
func UnpackNote(kind schemas.Kind, id string, data, file []byte) *schemas.Note {
	var p packed[schemas.Note]
	if !p.decode(data, &p.Record.Text, file) {
		return nil
	}
	p.Record.Kind = kind
	p.Record.ID = id
	return &p.Record
}

// PackItem gives what UnpackItem makes the same item of, or nil if there is no such form.
func PackItem(item *schemas.Item, file []byte) []byte {
	p := packed[schemas.Item]{Record: *item, Digest: item.Digest, Standing: item.Standing}
	data := p.encode(&p.Record.Text, file)
	if !reflect.DeepEqual(UnpackItem(data, file), item) {
		return nil
	}
	return data
}

// UnpackItem gives nil for data that PackItem did not make.
func UnpackItem(data, file []byte) *schemas.Item {
	var p packed[schemas.Item]
	if !p.decode(data, &p.Record.Text, file) {
		return nil
	}
	p.Record.Digest = p.Digest
	p.Record.Standing = p.Standing
	return &p.Record
}

func (p *packed[T]) encode(text *string, file []byte) []byte {
	if at := bytes.LastIndex(file, []byte(*text)); at >= 0 {
		p.TextAt = at
		p.TextBytes = len(*text)
		*text = ""
	}
	data, _ := json.Marshal(p) // What cannot be written is not read back either.
	return data
}

func (p *packed[T]) decode(data []byte, text *string, file []byte) bool {
	if len(data) == 0 || json.Unmarshal(data, p) != nil || p.TextAt+p.TextBytes > len(file) {
		return false
	}
	*text += string(file[p.TextAt:][:p.TextBytes])
	return true
}
