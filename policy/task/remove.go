package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// The trace is bounded, so that removing entries always makes room. History has the rest.
const (
	maxRemovals  = 200
	removalChars = 200
)

// trace keeps in the record that something which held the gate is gone. The remark is Cairn's own:
// an entry may have been removed because it was private, so its text stays in history alone.
func (e *editor) trace(field, id, remark string) {
	e.Task.Removed = append(e.Task.Removed, schemas.Removal{Field: field, ID: id, Text: remark, Revision: e.Task.Revision + 1})
}

// trimTrace drops steps and paths first, so that a flood of them cannot push out a removed decision.
func (e *editor) trimTrace() {
	excess := len(e.Task.Removed) - maxRemovals
	for _, fields := range [][]string{{"pending", "readPaths", "writeTargets"}, nil} {
		e.Task.Removed = slices.DeleteFunc(e.Task.Removed, func(removal schemas.Removal) bool {
			goes := excess > 0 && (fields == nil || slices.Contains(fields, removal.Field))
			if goes {
				excess--
			}
			return goes
		})
	}
}

var listFields = []string{"pending", "completed", "risks", "files", "readpaths", "dependson", "writetargets", "requirements", "evidence", "decisions", "investigated"}

// removable describes one entry of a list.
type removable struct {
	id, text string
	path     bool // text is a path
	blocking bool
}

// removal is the names of one call, under each spelling that an entry may have.
type removal struct {
	*editor
	ids, paths, wordings, fields map[string]string
	used                         map[string]bool
	err                          error
}

// AfterRemoval gives a copy of the task as Apply has it once the names are taken out, and before anything is set. With no name, it is nil.
func AfterRemoval(r Reader, before *schemas.Task, names []string) *schemas.Task {
	if len(names) == 0 {
		return nil
	}
	e := &editor{Change: Change{Task: Clone(before)}, r: r, in: schemas.TaskFields{Remove: names}}
	_ = e.remove() // Apply reports a name that is refused.
	return e.Task
}

func (e *editor) remove() error {
	if len(e.in.Remove) == 0 {
		return nil
	}
	r := removal{editor: e, ids: map[string]string{}, paths: map[string]string{}, wordings: map[string]string{}, fields: map[string]string{}, used: map[string]bool{"": true}}
	for _, name := range e.in.Remove {
		name = strings.TrimSpace(name)
		r.ids[name] = name
		r.paths[name] = name
		r.wordings[schemas.Wording(name)] = name
		if id := IDOf(e.r, name); slices.Contains(e.Task.DependsOn, id) {
			r.wordings[schemas.Wording(id)] = name
		}
		if kept, _, _ := e.r.CleanAll("remove", []string{name}); len(kept) > 0 {
			r.paths[kept[0]] = name
		}
		if field := strings.ToLower(name); slices.Contains(listFields, field) {
			r.fields[field], r.used[name] = name, true
		}
	}
	r.removeEntries()
	var unknown []string
	for _, name := range e.in.Remove {
		name = strings.TrimSpace(name)
		if !r.used[name] && !e.clearField(name) {
			unknown = append(unknown, fmt.Sprintf("%q", plain.Cut(name, removalChars)))
		}
	}
	if len(unknown) > 0 {
		e.Notices = append(e.Notices, "remove: nothing is named "+plain.Some(unknown, 5)+".")
	}
	return r.err
}

func (r *removal) goes(field string, entry removable) bool {
	name := r.wordings[schemas.Wording(entry.text)]
	if entry.path {
		name = r.paths[entry.text]
	}
	name = cmp.Or(r.ids[entry.id], name)
	// Taking the entry first would empty the field when the call is sent again.
	if r.fields[strings.ToLower(name)] != "" && !strings.EqualFold(name, field) {
		r.err = schemas.BadInput("remove", fmt.Sprintf("%q is both a field and an entry of %s", name, field), "name the entry by its path as ./"+name+", or by its id or text")
	}
	if name == "" && r.fields[strings.ToLower(field)] == "" {
		return false
	}
	r.used[name] = true
	switch {
	case !entry.blocking:
	case field == "writeTargets" || field == "readPaths" || field == "dependsOn": // These have no other id.
		r.trace(field, entry.text, "")
	default:
		r.trace(field, entry.id, "")
	}
	return true
}

func (r *removal) removeEntries() {
	t := r.Task
	texts := func(field string, list *[]string, paths, blocking bool) {
		*list = slices.DeleteFunc(*list, func(text string) bool {
			return r.goes(field, removable{schemas.EntryID(text), text, paths, blocking})
		})
	}
	texts("pending", &t.Pending, false, true)
	texts("completed", &t.Completed, false, false)
	texts("risks", &t.Risks, false, false)
	texts("files", &t.Files, true, false)
	texts("readPaths", &t.ReadPaths, true, true)
	texts("dependsOn", &t.DependsOn, false, true)
	t.WriteTargets = slices.DeleteFunc(t.WriteTargets, func(target schemas.WriteTarget) bool {
		return r.goes("writeTargets", removable{"", target.Path, true, true})
	})
	t.Requirements = slices.DeleteFunc(t.Requirements, func(requirement schemas.Requirement) bool {
		return r.goes("requirements", removable{requirement.ID, requirement.Text, false, requirement.Blocks()})
	})
	t.Evidence = slices.DeleteFunc(t.Evidence, func(evidence schemas.Evidence) bool {
		return r.goes("evidence", removable{evidence.ID, cmp.Or(evidence.Path, evidence.URL, evidence.Text), evidence.Path != "", Foundational(&evidence)})
	})
	t.Decisions = slices.DeleteFunc(t.Decisions, func(decision schemas.Decision) bool {
		blocking := decision.Blocks() && (decision.Asked || decision.Source != "" || len(decision.Answers) > 0)
		return r.goes("decisions", removable{decision.ID, cmp.Or(decision.Question, decision.Value), false, blocking})
	})
	for i, earlier := range t.Removed { // Earlier versions of Cairn kept the text of what was removed.
		if name := r.wordings[schemas.Wording(earlier.Text)]; name != "" && earlier.Text != "" {
			t.Removed[i].Text = ""
			r.used[name] = true
		}
	}
	t.Investigated = slices.DeleteFunc(t.Investigated, func(known schemas.Investigated) bool {
		return r.goes("investigated", removable{known.GapID, known.Result, false, false})
	})
}

// clearField empties a field that holds one value.
func (e *editor) clearField(name string) bool {
	t := e.Task
	switch strings.ToLower(name) {
	case "origin":
		if RestsOnOrigin(t) {
			e.trace("requirements", originID, "")
		}
		t.Origin = ""
	case "progress":
		t.Progress = ""
	case "nextaction":
		t.NextAction = ""
	case "lasterror":
		t.LastError, t.PastError = "", false
	case "awaiting":
		t.Awaiting = ""
	case "transferto", "transfer":
		if t.Transfer != nil && t.Transfer.Status == schemas.TransferPending {
			e.trace("transferTo", t.Transfer.To, "")
		}
		t.Transfer = nil
		// A role that the project has dropped would block the task for good.
		if _, known := Role(e.r.Settings(), t.Role); t.Role != "" && !known {
			e.trace("transferTo", "", t.Role)
			t.Role = ""
		}
	default:
		return false
	}
	return true
}
