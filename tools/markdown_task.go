package tools

import (
	"fmt"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

func (p *markdown) tasks(title string, tasks []schemas.TaskSummary) {
	if len(tasks) > 0 {
		p.heading(title)
	}
	for _, t := range tasks {
		open := ""
		if t.Open > 0 {
			open = fmt.Sprintf("%d open decisions", t.Open)
		}
		p.line("- %s (%s): %s", t.ID, plain.Joined(", ", plain.Joined(" ", t.Stage, strings.Join(t.Awaiting, ", ")), t.Age, open,
			plain.Labelled("role ", t.Role), plain.Labelled("held by ", t.Holder), plain.Labelled("in ", t.Worktree)), plain.Joined(". ", t.Title, plain.Labelled("Next: ", t.NextAction)))
	}
}

func (p *markdown) steps(label string, steps []schemas.Step) {
	var texts []string
	for _, step := range steps {
		texts = append(texts, "["+step.ID+"] "+step.Text)
	}
	p.list(label, texts)
}

func (p *markdown) decisions(decisions []schemas.DecisionView) {
	var texts []string
	for _, d := range decisions {
		texts = append(texts, fmt.Sprintf("[%s, %s] %s", d.ID, d.Status, plain.Joined(" ", d.Question, plain.Labelled("= ", d.Value), plain.Labelled("| source: ", d.Source), answers(d.Answers))))
	}
	p.list("Decisions", texts)
}

func answers(all []schemas.Answer) string {
	var parts []string
	for _, answer := range all {
		parts = append(parts, plain.Joined(" ", "| "+answer.Value, plain.Labelled("from ", answer.Source)))
	}
	return strings.Join(parts, " ")
}

func (p *markdown) inherited(all []schemas.Inheritance) {
	for _, from := range all {
		p.heading("Passed on")
		p.line("By task %s", from.TaskID)
		p.decisions(from.Decisions)
		p.list("Risks", from.Risks)
		p.list("Changed", from.Files)
		p.field("Waived", from.Waiver)
	}
}

func (p *markdown) claim(claim *schemas.Claim) {
	if claim == nil {
		return
	}
	holder, doubt := claim.Holder, ""
	if claim.Mine {
		holder = "you (" + holder + ")"
	}
	if claim.Unconfirmed {
		doubt = ", unconfirmed: " + claim.Remark
	}
	p.line("Held by %s until %s%s.", holder, claim.ExpiresAt.UTC().Format(time.RFC3339), doubt)
}
