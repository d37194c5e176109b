package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
)

// entryList is a list of a task whose entries can take a person's own fields.
type entryList struct {
	name  string
	names func() []string
	keys  func(*schemas.Task) []string
}

var entryLists = []entryList{
	{"requirements", loose.Names[schemas.Requirement], func(t *schemas.Task) []string {
		return keysOf(t.Requirements, func(e schemas.Requirement) string { return e.ID })
	}},
	{"evidence", loose.Names[schemas.Evidence], func(t *schemas.Task) []string {
		return keysOf(t.Evidence, func(e schemas.Evidence) string { return e.ID })
	}},
	{"decisions", loose.Names[schemas.Decision], func(t *schemas.Task) []string {
		return keysOf(t.Decisions, func(e schemas.Decision) string { return e.ID })
	}},
	{"writeTargets", loose.Names[schemas.WriteTarget], func(t *schemas.Task) []string {
		return keysOf(t.WriteTargets, func(e schemas.WriteTarget) string { return e.Path })
	}},
}

func keysOf[Entry any](entries []Entry, key func(Entry) string) (keys []string) {
	for _, entry := range entries {
		keys = append(keys, key(entry))
	}
	return keys
}

func listNamed(name string) *entryList {
	for i := range entryLists {
		if loose.SameName(name, entryLists[i].name) {
			return &entryLists[i]
		}
	}
	return nil
}

// ownField is a field that a person added, before the entry that holds it has its id.
type ownField struct {
	member loose.Value
	list   *entryList // nil for the task itself
	index  int
}

// withoutOwnFields takes a person's own fields out of a task's file, which leaves what the decoder knows or refuses.
func withoutOwnFields(root loose.Value) (loose.Value, []ownField) {
	var own []ownField
	take := func(object *loose.Value, names []string, list *entryList, index int) {
		if object.Kind != loose.Object || len(object.Items) > maxKeys {
			return
		}
		object.Items = slices.DeleteFunc(object.Items, func(member loose.Value) bool {
			if slices.Contains(names, member.Key) || resemblesAny(member.Key, names) {
				return false
			}
			own = append(own, ownField{member, list, index})
			return true
		})
	}
	take(&root, loose.Names[schemas.Task](), nil, 0)
	for _, member := range root.Items {
		list := listNamed(member.Key)
		if list == nil || member.Kind != loose.List {
			continue
		}
		names := list.names()
		index := 0
		for i, entry := range member.Items {
			if entry.Kind == loose.Object || entry.Text != "" { // The decoder drops empty entries.
				take(&member.Items[i], names, list, index)
				index++
			}
		}
	}
	return root, own
}

// resemblesAny reports whether a key is a real one, or seems meant as one. Keeping "pendng" aside would open a gate.
func resemblesAny(key string, names []string) bool {
	const long = 8 // From this length on, two slips still leave no doubt.
	folded := loose.Fold(key)
	return slices.ContainsFunc(names, func(name string) bool {
		name = loose.Fold(name)
		_, edits := loose.Nearest(folded, []string{name})
		return edits == 0 || misspells(folded, name) || len(name) >= long && edits <= 2
	})
}

func placeOwnFields(task *schemas.Task, own []ownField) map[schemas.OwnField]string {
	if len(own) == 0 {
		return nil
	}
	placed := map[schemas.OwnField]string{}
	keys := map[*entryList][]string{}
	for _, field := range own {
		place := schemas.OwnField{Name: field.member.Key}
		if field.list != nil {
			if keys[field.list] == nil {
				keys[field.list] = field.list.keys(task)
			}
			if field.index >= len(keys[field.list]) {
				continue
			}
			place.List = field.list.name
			place.Entry = keys[field.list][field.index]
		}
		var compact bytes.Buffer
		_ = json.Compact(&compact, []byte(field.member.JSON())) // It was parsed as JSON.
		placed[place] = cmp.Or(compact.String(), "null")
	}
	return placed
}

// withOwnFields puts a person's own fields at the end of their objects. Those of a removed entry go with it.
func withOwnFields(data []byte, task *schemas.Task) ([]byte, error) {
	root, err := loose.Parse(data)
	if err != nil {
		return nil, err
	}
	added := map[schemas.OwnField][]loose.Value{}
	for _, field := range slices.SortedFunc(maps.Keys(task.Own), func(a, b schemas.OwnField) int { return cmp.Compare(a.Name, b.Name) }) {
		holder := schemas.OwnField{List: field.List, Entry: field.Entry}
		added[holder] = append(added[holder], loose.Value{Kind: loose.Literal, Key: field.Name, Text: task.Own[field]})
	}
	extended := func(object loose.Value, holder schemas.OwnField) loose.Value {
		return loose.Value{Kind: loose.Object, Items: slices.Concat(object.Items, added[holder])}
	}
	for i, member := range root.Items {
		list := listNamed(member.Key)
		if list == nil {
			continue
		}
		entries := loose.Value{Kind: loose.List, Key: member.Key}
		for at, key := range list.keys(task) {
			entries.Items = append(entries.Items, extended(member.Items[at], schemas.OwnField{List: list.name, Entry: key}))
		}
		root.Items[i] = entries
	}
	return indented(json.RawMessage(extended(root, schemas.OwnField{}).JSON()))
}
