package importer

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// serverMemory reads the JSON lines of @modelcontextprotocol/server-memory.
// An entity becomes one note, with its observations and the relations that start at it.
type serverMemory struct{}

func (serverMemory) format() string { return "server-memory" }

func (serverMemory) claims(in *input, file string) bool {
	hints := []string{"memory", ".jsonl"}
	return in.holds(file, hints, "entity", "entityType", "observations") || in.holds(file, hints, "relation", "relationType", "from")
}

type memoryLine struct {
	Type, Name, EntityType string
	Observations           []string
	From, To, RelationType string
}

type entity struct {
	name, sort string
	facts      []string
}

func (serverMemory) read(b *Batch, file string) error {
	text, err := b.in.text(file, MaxInputBytes)
	if err != nil {
		return err
	}
	var entities []*entity
	byName := map[string]*entity{}
	named := func(name string) *entity {
		if byName[name] == nil {
			byName[name] = &entity{name: name}
			entities = append(entities, byName[name])
		}
		return byName[name]
	}

	var unread []int
	for i, row := range bytes.Split(text, []byte("\n")) {
		var line memoryLine
		switch err := decode(row, &line); {
		case len(bytes.TrimSpace(row)) == 0:
		case err == nil && line.Type == "entity" && line.Name != "":
			e := named(line.Name)
			e.sort = line.EntityType
			e.facts = append(e.facts, line.Observations...)
		case err == nil && line.Type == "relation" && line.From != "":
			e := named(line.From)
			e.facts = append(e.facts, sentence(" ", line.From, line.RelationType, line.To))
		default:
			unread = append(unread, i+1)
		}
	}
	if len(entities) == 0 {
		return errors.New("no line of it is a whole entity or relation; server-memory writes one JSON object on each line")
	}
	if len(unread) > 0 {
		b.fault(file, fmt.Errorf("%d of its lines are not a whole entity or relation, first line %d", len(unread), unread[0]))
	}

	b.used(file)
	for _, e := range entities {
		title := e.name
		if e.sort != "" {
			title += " (" + e.sort + ")"
		}
		b.addNote(file, schemas.Note{
			Kind: schemas.KindNote, ID: stableID(e.name, "server-memory", e.name), Origin: "server-memory",
			Text: strings.Join(append([]string{title}, e.facts...), "\n- "),
		})
	}
	return nil
}
