package importer

import (
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

// backlogMD reads Backlog.md's tasks: one Markdown file each, with its state in the front matter.
type backlogMD struct{}

type backlogHead struct {
	ID           string   `json:"id,omitempty"`
	Title        string   `json:"title,omitempty"`
	Status       string   `json:"status,omitempty"`
	Priority     string   `json:"priority,omitempty"`
	Parent       string   `json:"parent_task_id,omitempty"`
	Created      string   `json:"created_date,omitempty"`
	Updated      string   `json:"updated_date,omitempty"`
	Labels       []string `json:"labels,omitempty"`
	Dependencies []string `json:"dependencies,omitempty"`
	References   []string `json:"references,omitempty"`
}

var backlogFolder = lazy.Regexp(`(^|/)\.?backlog/(archive/)?(tasks|completed|drafts)/`)

func (backlogMD) format() string { return "Backlog.md" }

func (backlogMD) claims(in *input, file string) bool {
	inFolder := backlogFolder().MatchString(in.placed(file))
	if !isMarkdown(file) || !inFolder && !in.named && !in.ofNotes {
		return false
	}
	var head backlogHead
	body, err := in.markdown(file, &head)
	if inFolder {
		return err != nil || head.ID != ""
	}
	return head.ID != "" && head.Status != "" && (head.Created != "" || section(body, "description", "acceptance criteria") != "")
}

func (backlogMD) read(b *Batch, file string) error {
	folder := path.Dir(b.in.placed(file))
	if path.Base(path.Dir(folder)) == "archive" {
		b.skip(path.Dir(file), "archived tasks: Backlog.md gives their ids to new ones")
		return nil
	}
	var head backlogHead
	body, err := b.in.markdown(file, &head)
	if err != nil {
		return err
	}
	b.used(file)
	one := issue{
		file: file, id: head.ID, title: head.Title, lifecycle: schemas.Planned, dependsOn: head.Dependencies,
		facts: []string{
			"Backlog.md " + head.ID, labelled("status", head.Status), labelled("priority", head.Priority), labelled("part of", head.Parent),
			labelled("labels", head.Labels...), labelled("see", head.References...),
		},
		description: section(body, "description"),
		criteria:    sentence("\n", section(body, "acceptance criteria"), section(body, "definition of done")),
		notes: sentence("\n\n", paragraph("Plan", section(body, "implementation plan")),
			paragraph("Notes", section(body, "implementation notes", "notes")), paragraph("Summary", section(body, "final summary"))),
		created: moment(head.Created), updated: moment(head.Updated),
	}
	if one.description == "" && one.criteria == "" && one.notes == "" {
		one.description = body
	}
	switch status := strings.ToLower(head.Status); {
	case slices.Contains([]string{"won't do", "wont do", "wontfix", "cancelled", "canceled", "rejected"}, status):
		one.lifecycle = schemas.Cancelled
	case slices.Contains([]string{"done", "completed", "complete", "closed"}, status) || path.Base(folder) == "completed":
		one.lifecycle = schemas.Completed
	}
	b.issues = append(b.issues, one)
	return nil
}
