package tools

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// markdown is the text half of a reply. Every line starts with Cairn's own words
// or a quote mark, so no stored text can begin one.
type markdown struct{ strings.Builder }

// line writes one line. Its values are flattened, so they cannot start another.
func (p *markdown) line(format string, values ...any) {
	p.WriteString(plain.Line(fmt.Sprintf(format, values...)))
	p.WriteByte('\n')
}

func (p *markdown) heading(title string) { p.WriteString("\n## " + title + "\n") }

func (p *markdown) quote(indent, text string) { p.WriteString(plain.Quote(text, indent) + "\n") }

// field writes a stored text under a label, if there is one.
func (p *markdown) field(label, text string) {
	if text != "" {
		p.line("%s:", label)
		p.quote("", text)
	}
}

// list writes short stored texts under a label, one to a line.
func (p *markdown) list(label string, texts []string) {
	if len(texts) > 0 {
		p.line("%s:", label)
	}
	for _, text := range texts {
		p.quote("", plain.Line(text))
	}
}

func (p *markdown) entries(title string, entries []schemas.Entry) {
	if len(entries) > 0 {
		p.heading(title)
	}
	for _, entry := range entries {
		status, freshness := entry.Status, entry.Freshness
		if status == schemas.Candidate {
			status = "unreviewed"
		}
		if freshness == schemas.Uncited {
			freshness = ""
		}
		p.line("- %s (%s)", entry.ID, plain.Joined("; ", plain.Joined(", ", entry.Kind, status, freshness),
			strings.Join(entry.Paths, " "), plain.Labelled("cites ", strings.Join(entry.Cites, " ")), plain.Labelled("on ", entry.Branch), entry.Remark))
		if entry.Text != "" {
			p.quote("  ", entry.Text)
		}
	}
}

func (p *markdown) bundle(bundle schemas.Bundle) {
	if bundle.RulesOnce && len(bundle.Rules) > 0 {
		p.heading("Rules")
		p.line("Read all %d in structuredContent.rules. They are too long to send twice.", len(bundle.Rules))
	} else {
		p.entries("Rules", bundle.Rules)
	}
	p.entries("Dead ends", bundle.Deadends)
	p.entries("Notes", bundle.Knowledge)
}

func (p *markdown) gaps(gaps []schemas.Gap) {
	if len(gaps) > 0 {
		p.heading("Gaps")
	}
	for _, gap := range gaps {
		p.line("- %s: %s", gap.ID, plain.Joined(". ", gap.Detail, plain.Labelled("Fix: ", gap.Fix), plain.Labelled("Looked into: ", gap.Investigated)))
	}
}

func (p *markdown) filtered(filtered []schemas.Filtered) {
	for _, path := range filtered {
		p.line("Left out: %s (%s)", path.Path, path.Reason)
	}
}

func (p *markdown) health(health schemas.Health) {
	p.line("Project: %s", plain.Joined("; ", health.Status, "contract "+health.Contract, health.Detail, health.Fix))
}

func (p *markdown) omitted(omitted schemas.Omitted) {
	count := func(n int, what string) string {
		if n == 0 {
			return ""
		}
		return fmt.Sprintf("%d %s", n, what)
	}
	counts := plain.Joined(", ", count(omitted.Rules, "rules"), count(omitted.Knowledge, "notes"), count(omitted.Deadends, "dead ends"),
		count(omitted.Tasks, "tasks"), count(omitted.Details, "details"))
	if counts != "" {
		p.WriteByte('\n')
		p.line("Not shown: %s", plain.Joined(". ", counts, plain.Labelled("Policies: ", strings.Join(omitted.Policies, ", ")), omitted.Hint))
	}
}

// EntriesText renders notes under a title, for a command that has no tool. It is empty when they are.
func EntriesText(title string, entries []schemas.Entry) string {
	var p markdown
	p.entries(title, entries)
	return p.String()
}
