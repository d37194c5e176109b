package importer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"

	"github.com/cairn/cairn/schemas"
)

// beads reads .beads/issues.jsonl, or what `bd export` writes: one issue a line.
type beads struct{}

type beadsIssue struct {
	ID, Title, Description, Design, Notes, Status string
	Priority                                      json.Number
	Labels                                        []string
	Ephemeral                                     bool
	IsTemplate                                    bool   `json:"is_template"`
	Type                                          string `json:"issue_type"`
	Criteria                                      string `json:"acceptance_criteria"`
	CloseReason                                   string `json:"close_reason"`
	CreatedAt                                     string `json:"created_at"`
	UpdatedAt                                     string `json:"updated_at"`
	Comments                                      []struct{ Text string }
	Dependencies                                  []struct {
		On   string `json:"depends_on_id"`
		Type string
	}
}

func (beads) format() string { return "beads" }

func (beads) claims(in *input, file string) bool {
	inFolder := isNamed(file, "issues.jsonl") && path.Base(path.Dir(file)) == ".beads"
	return inFolder || in.named && in.holds(file, nil, "id", "title", "issue_type")
}

func (beads) read(b *Batch, file string) error {
	text, err := b.in.text(file, MaxInputBytes)
	if err != nil {
		return err
	}
	b.used(file)
	number, leftOut := 0, 0
	latest := map[string]int{} // A union merge leaves an issue on two lines.
	for row := range bytes.Lines(text) {
		number++
		if len(bytes.TrimSpace(row)) == 0 {
			continue
		}
		var entry beadsIssue
		if err := json.Unmarshal(row, &entry); err != nil {
			b.fault(file, fmt.Errorf("line %d is not an issue: %w", number, err))
			continue
		}
		next := entry.issue(file)
		at, seen := latest[entry.ID]
		switch {
		case entry.ID == "" || entry.Status == "tombstone" || entry.Ephemeral || entry.IsTemplate:
			leftOut++
		case !seen:
			latest[entry.ID] = len(b.issues)
			b.issues = append(b.issues, next)
		case !next.updated.Before(b.issues[at].updated):
			b.issues[at] = next
		}
	}
	if leftOut > 0 {
		b.skip(file, "%s: deleted, temporary, a template or not an issue", entries(leftOut))
	}
	return nil
}

func (e beadsIssue) issue(file string) issue {
	one := issue{
		file: file, id: e.ID, title: e.Title, lifecycle: schemas.Planned, criteria: e.Criteria,
		facts:       []string{"beads " + e.ID, e.Type, labelled("status", e.Status), labelled("priority", e.Priority.String()), labelled("labels", e.Labels...)},
		description: sentence("\n\n", e.Description, paragraph("Design", e.Design)),
		created:     moment(e.CreatedAt), updated: moment(e.UpdatedAt),
	}
	if e.Status == "closed" {
		one.lifecycle = schemas.Completed
	}
	notes := []string{e.Notes}
	for _, comment := range e.Comments {
		notes = append(notes, paragraph("Comment", comment.Text))
	}
	one.notes = sentence("\n\n", append(notes, labelled("Closed:", e.CloseReason))...)
	for _, link := range e.Dependencies {
		if link.Type == "blocks" || link.Type == "" {
			one.dependsOn = append(one.dependsOn, link.On)
		} else {
			one.facts = append(one.facts, link.Type+" "+link.On) // Such as parent-child or related: nothing waits for it.
		}
	}
	return one
}
