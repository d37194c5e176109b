package tools

import (
	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/trails"
)

// recallTrail gives a trail as one entry that fits so many characters.
func recallTrail(s *store.Snapshot, id string, room int) (out schemas.RecallResult, err error) {
	view, err := trails.Show(s, id)
	if err != nil {
		return out, err
	}
	entry := schemas.Entry{ID: view.Trail.ID, Kind: "trail", Status: view.Summary.State, Text: trails.Text(view, room)}
	if view.Summary.State == schemas.TrailLive {
		entry.Remark = "another agent may still be at this work: ask the user if in doubt"
	}
	for chars := room; budget.Cost(entry) > room && chars > 1; {
		chars = chars * 3 / 4
		entry.Text = trails.Text(view, chars)
	}
	if entry.Text != trails.Text(view, wholeChars) {
		out.Omitted.Hint = "It was cut short: raise maxChars."
	}
	out.Results = []schemas.Entry{entry}
	return out, nil
}

func (p *markdown) trails(offers []schemas.TrailSummary) {
	if len(offers) == 0 {
		return
	}
	p.heading("Unfinished conversations")
	p.line("If the user wants to go on with one, call recall with its id first. Otherwise ignore them.")
	for _, offer := range offers {
		p.line("- %s (%s)", offer.ID, trails.Standing(offer))
		if offer.Request != "" {
			p.quote("  ", offer.Request)
		}
	}
}
