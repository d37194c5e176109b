package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
)

// ParseTask reads a task's file.
func ParseTask(id string, data []byte) (*schemas.Task, *schemas.Problem) {
	task := new(schemas.Task)
	root, err := readJSON(data, "run `cairn doctor --fix`, which merges both sides")
	var own []ownField
	if err == nil {
		root, own = withoutOwnFields(root)
		err = loose.Decoder{KeepEmpty: true}.Decode(root, task)
	}
	if err == nil {
		nameEntries(task)
		for i, name := range task.DependsOn {
			task.DependsOn[i] = schemas.KindTask.IDOf(name, func(string) bool { return false })
		}
		err = cmp.Or(validateTask(task), cleanTaskPaths(task))
	}
	if err != nil {
		return nil, problemAt(schemas.KindTask.Path(id), err)
	}
	task.ID = id
	task.Own = placeOwnFields(task, own)
	return task, nil
}

// EncodeTask gives a task's file: indented and in a stable order, so that its diffs are small.
func EncodeTask(task *schemas.Task) ([]byte, error) {
	stored := *task
	stored.ID = ""
	// Cleaning copies shows that the file will read back.
	paths := schemas.Task{Files: slices.Clone(task.Files), ReadPaths: slices.Clone(task.ReadPaths), WriteTargets: slices.Clone(task.WriteTargets), Evidence: slices.Clone(task.Evidence)}
	if err := cmp.Or(validateTask(&stored), cleanTaskPaths(&paths)); err != nil {
		return nil, err
	}
	data, err := indented(&stored)
	if err == nil && len(task.Own) > 0 {
		data, err = withOwnFields(data, task)
	}
	if len(data) > schemas.MaxTaskBytes {
		return nil, schemas.BadInput("task", fmt.Sprintf("the record would have %d bytes, past the limit of %d KiB", len(data), schemas.MaxTaskBytes>>10),
			"remove entries that no longer matter, or go on in a new task")
	}
	return data, err
}

func readJSON(data []byte, mergeFix string) (loose.Value, error) {
	text, err := fileText(data, schemas.MaxTaskBytes)
	if err != nil {
		return loose.Value{}, err
	}
	root, err := loose.Parse([]byte(text))
	if err != nil {
		return root, cmp.Or(checkMarkers(text, mergeFix), err)
	}
	root.Items = slices.DeleteFunc(root.Items, func(member loose.Value) bool { return member.Key == "$schema" })
	return root, checkVersion(root)
}

func indented(value any) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return data.Bytes(), err
}

// nameEntries gives an id to each entry that a person added without one.
func nameEntries(task *schemas.Task) {
	name := func(id *string, text string) {
		if *id == "" {
			*id = schemas.EntryID(text)
		}
	}
	for i, entry := range task.Requirements {
		name(&task.Requirements[i].ID, entry.Text)
	}
	for i, entry := range task.Evidence {
		name(&task.Evidence[i].ID, cmp.Or(entry.Path, entry.URL, entry.Text))
	}
	for i, entry := range task.Decisions {
		name(&task.Decisions[i].ID, cmp.Or(entry.Question, entry.Value))
	}
}

func validateTask(task *schemas.Task) error {
	if strings.TrimSpace(task.Title) == "" {
		return schemas.BadInput("title", "it is empty", "give the task a title")
	}
	evidence, evidenceErr := uniqueIDs("evidence", task.Evidence, func(e schemas.Evidence) string { return e.ID })
	_, requirementsErr := uniqueIDs("requirements", task.Requirements, func(r schemas.Requirement) string { return r.ID })
	_, decisionsErr := uniqueIDs("decisions", task.Decisions, func(d schemas.Decision) string { return d.ID })
	for i, requirement := range task.Requirements {
		for _, id := range requirement.EvidenceIDs {
			if !evidence[id] {
				return schemas.BadInput(fmt.Sprintf("requirements[%d].evidenceIds", i), fmt.Sprintf("no evidence has the id %q", id), "add that evidence, or drop the id")
			}
		}
	}
	return cmp.Or(evidenceErr, requirementsErr, decisionsErr)
}

func uniqueIDs[Entry any](field string, entries []Entry, idOf func(Entry) string) (ids map[string]bool, err error) {
	ids = make(map[string]bool, len(entries))
	for i, entry := range entries {
		id := idOf(entry)
		if ids[id] && id != "" && err == nil {
			err = schemas.BadInput(fmt.Sprintf("%s[%d].id", field, i), fmt.Sprintf("%q is used twice", id), "give each entry its own id")
		}
		ids[id] = true
	}
	return ids, err
}

func cleanTaskPaths(task *schemas.Task) error {
	var clean cleaning
	task.Files = each("files", task.Files, clean.path)
	task.ReadPaths = each("readPaths", task.ReadPaths, clean.path)
	for i, target := range task.WriteTargets {
		task.WriteTargets[i].Path = clean.path("writeTargets", target.Path)
		if task.WriteTargets[i].Path == "" {
			clean.refuse("writeTargets", target.Path, "is not a path", "give each write target a path")
		}
	}
	for i, evidence := range task.Evidence {
		task.Evidence[i].Path = clean.path("evidence", evidence.Path)
	}
	for _, path := range slices.Sorted(maps.Keys(task.Seen)) {
		clean.path("seen", path)
	}
	return clean.err
}
