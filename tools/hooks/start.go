package hooks

import (
	"slices"

	decide "github.com/cairn/cairn/policy/hooks"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/conversation"
	"github.com/cairn/cairn/tools"
	"github.com/cairn/cairn/tools/trails"
)

// brief is the context for a conversation that starts, is resumed or was just compacted.
func (r run) brief(c *schemas.Conversation, own *schemas.Trail) (string, error) {
	p := r.s.Project()
	subagent := r.Conversation.Subagent != ""
	heading := "Cairn's brief for this project follows. Call `brief` with your paths before you edit.\n\n"
	var input schemas.BriefInput
	open := decide.OpenTasks(r.s.Facts(), c)
	switch {
	case len(open) > 0:
		input.TaskID = open[0]
		heading = "Cairn's brief follows, for the task that this conversation was working on."
		if len(open) > 1 {
			heading += " It also touched: " + plain.Line(plain.Some(open[1:], 3)) + "."
		}
		heading += "\n\n"
	case subagent:
		parent := conversation.Load(p, r.Conversation.Parent().Key())
		if open = decide.OpenTasks(r.s.Facts(), &parent); len(open) > 0 {
			input.TaskID = open[0]
			heading = "Cairn's brief follows, for the task of the conversation that started you. Do what that asked of you.\n\n"
		}
	}
	var view *schemas.TrailView
	if r.Compacted && !own.Started.IsZero() && conversation.Recording(p) {
		view = new(trails.View(r.s, *own))
	}
	if r.s.Setup().HasFolder {
		r.s.Catalog.SweepForGlances()
	}

	env := tools.Env{Project: p, Client: r.Client, Agent: r.Agent, Conversation: r.Conversation.Key()}
	for input.MaxChars = schemas.DefaultMaxChars; ; input.MaxChars = input.MaxChars * 2 / 3 {
		out, err := tools.BriefOn(r.s, env, input)
		if err != nil {
			return "", err
		}
		if subagent || r.Compacted {
			out.Trails = nil
		}
		var text string
		if r.Introduce || r.s.Setup().HasFolder || len(out.Rules)+len(out.Trails)+len(out.Tasks)+len(out.Problems)+len(out.Knowledge)+len(out.Deadends) > 0 {
			text = heading + tools.BriefText(out)
		}
		if view != nil {
			text += "\n## This conversation so far, as Cairn's hooks recorded it\n" + trails.Text(*view, input.MaxChars/2)
		}
		if r.Fits(text) {
			for _, entry := range slices.Concat(out.Rules, out.Deadends, out.Knowledge) {
				decide.MarkShown(r.s.Facts(), c, entry.ID)
			}
			return text, nil
		}
	}
}
