package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

// issue is an entry of a tracker, such as beads or Backlog.md.
type issue struct {
	file, id, title    string
	lifecycle          schemas.Lifecycle
	facts              []string // the tracker's own status, priority and labels
	description, notes string
	criteria           string // one a line, or a Markdown list
	dependsOn          []string
	created, updated   time.Time
}

var listEntry = lazy.Regexp(`^(?:[-*]|\d+\.) +(?:\[([ xX])\] +)?(?:#\d+ +)?(.+)`)

// addIssues turns the issues into tasks. It runs last, since one may depend on an issue of a later file.
func (b *Batch) addIssues() {
	ids := map[string]bool{}
	var prefixes []string
	for _, one := range b.issues {
		id := issueID(one.id)
		ids[id] = true
		if prefix := id[:strings.LastIndex(id, "-")+1]; prefix != "draft-" {
			prefixes = schemas.Union(prefixes, prefix)
		}
	}
	known := func(id string) bool {
		stored, _ := b.project.Task(id)
		return ids[id] || stored != nil
	}
	for _, one := range b.issues {
		task := one.task()
		for _, name := range one.dependsOn {
			// Backlog.md keeps task-7 in a dependency after the project's prefix has become another.
			names := []string{issueID(name)}
			if number, found := strings.CutPrefix(names[0], "task-"); found {
				for _, prefix := range prefixes {
					names = append(names, prefix+number)
				}
			}
			if at := slices.IndexFunc(names, known); at >= 0 {
				task.DependsOn = schemas.Union(task.DependsOn, names[at])
			} else {
				task.Risks = schemas.Union(task.Risks, "It depends on "+name+", which was not imported.")
				b.report.Notices = append(b.report.Notices, fmt.Sprintf("%s depends on %s, which is no task here. It has that as a risk instead.", one.id, name))
			}
		}
		b.addTask(one.file, task)
	}
}

// issueID is in lower case, since trackers take TASK-7 and task-7 for the same.
func issueID(id string) string { return ownID(strings.ToLower(id)) }

func (i issue) task() *schemas.Task {
	task := &schemas.Task{
		ID: issueID(i.id), Title: cmp.Or(strings.TrimSpace(i.title), i.id), Lifecycle: i.lifecycle, Revision: 1,
		Origin:   sentence("\n\n", tidy(i.description), "From "+sentence(", ", i.facts...)),
		Progress: tidy(i.notes), CreatedAt: i.created, UpdatedAt: cmp.Or(i.updated, i.created),
	}
	if i.lifecycle == schemas.Completed {
		task.Completion = &schemas.Completion{Unverified: true}
	}
	for row := range strings.Lines(tidy(i.criteria)) {
		text := strings.TrimSpace(row)
		entry := listEntry().FindStringSubmatch(text)
		last := len(task.Requirements) - 1
		switch {
		case text == "":
			continue
		case entry == nil && last >= 0 && row[0] == ' ':
			task.Requirements[last].Text += " " + text
			continue
		case entry != nil:
			text = entry[2]
			if strings.EqualFold(entry[1], "x") {
				task.Completed = schemas.Union(task.Completed, text)
			}
		}
		task.Requirements = append(task.Requirements, schemas.Requirement{ID: fmt.Sprintf("ac-%d", last+2), Text: text})
	}
	return task
}

// paragraph is a text under its label, or nothing when it is empty.
func paragraph(label, text string) string {
	if strings.TrimSpace(text) == "" {
		return ""
	}
	return label + ":\n" + text
}
