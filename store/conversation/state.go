package conversation

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
)

// A state's file has one line of JSON, and then a section for each list that grows with the conversation.
// As JSON, those would make each event of a long conversation a millisecond slower.
const (
	sectionEnd = "\n"
	fieldEnd   = "\x00" // no path or id holds it
)

func statePath(p *store.Project, key string) string { return filepath.Join(stateFolder(p), key) }

func tablesOf(state *schemas.Conversation) []*map[string]string {
	return []*map[string]string{&state.Reads, &state.Sent, &state.Warned}
}

func saveState(path string, state schemas.Conversation) error {
	var lists []byte
	add := func(field string) { lists = append(append(lists, field...), fieldEnd...) }
	for _, table := range tablesOf(&state) {
		for key, value := range *table {
			if !strings.Contains(key+value, sectionEnd) { // Forgetting such a name costs only a repeat.
				add(key)
				add(value)
			}
		}
		*table = nil
		lists = append(lists, sectionEnd...)
	}
	for _, file := range state.Edits.Files {
		add(file)
	}
	state.Edits.Files = nil
	head, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return disk.ReplacePrivate(path, append(append(head, sectionEnd...), lists...))
}

func loadState(path string) (state schemas.Conversation, ok bool) {
	data, err := disk.Load(path, maxFileBytes)
	tables := tablesOf(&state)
	sections := strings.SplitN(string(data), sectionEnd, len(tables)+2)
	if err != nil || len(sections) != len(tables)+2 || json.Unmarshal([]byte(sections[0]), &state) != nil {
		return schemas.Conversation{}, false
	}
	fieldsOf := func(section string) []string {
		fields := strings.Split(section, fieldEnd)
		return fields[:len(fields)-1]
	}
	for i, table := range tables {
		fields := fieldsOf(sections[1+i])
		*table = make(map[string]string, len(fields)/2)
		for ; len(fields) >= 2; fields = fields[2:] {
			(*table)[fields[0]] = fields[1]
		}
	}
	state.Edits.Files = fieldsOf(sections[len(sections)-1])
	return state, true
}
