package trails

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Standing words who left a trail, and how.
func Standing(t schemas.TrailSummary) string {
	state := "stopped"
	switch t.State {
	case schemas.TrailLive:
		state = "may still be live"
	case schemas.TrailCutOff:
		state = plain.Joined(": ", "cut off", t.Cause)
	}
	var edited string
	if t.Edited > 0 {
		edited = plain.Counted(t.Edited, "file") + " edited"
	}
	return plain.Line(plain.Joined("; ", t.Client, state, "last active "+t.Age+" ago", edited, plain.Labelled("in ", t.Worktree)))
}

// Text words a trail, with what was recorded in quotes. If it is longer than so many characters, its texts are cut.
func Text(view schemas.TrailView, maxChars int) string {
	const shortest = 60
	for chars := 4000; ; chars = chars * 2 / 3 {
		text := textWith(view, chars)
		if len([]rune(text)) <= maxChars || chars < shortest {
			return plain.Cut(text, maxChars)
		}
	}
}

func textWith(view schemas.TrailView, chars int) string {
	t := view.Trail
	lines := []string{"Conversation: " + Standing(view.Summary)}
	line := func(label, value string) {
		if value != "" {
			lines = append(lines, label+": "+plain.Line(value))
		}
	}
	quote := func(label, text string) {
		if text != "" {
			lines = append(lines, plain.Line(label)+":", plain.Quote(plain.Cut(text, chars), ""))
		}
	}
	line("Task", t.TaskID)
	line("Goes on from", t.Continues)
	for i, request := range t.Requests {
		if i > 0 {
			i += t.Skipped
		}
		quote(fmt.Sprintf("Request %d", i+1), request)
	}
	quote("Plan", t.Plan)
	var todos, files, commands []string
	for _, todo := range t.Todos {
		todos = append(todos, "["+cmp.Or(todo.Status, "pending")+"] "+plain.Line(todo.Text))
	}
	quote("To do", strings.Join(todos, "\n"))
	for _, file := range view.Files {
		if file.Unseen {
			file.State += ", changed while it ran"
		}
		files = append(files, file.Path+" ("+file.State+")")
	}
	line("Files now", plain.Some(files, max(chars/40, 5)))
	if failure := t.Failure; failure != nil && !failure.Mended {
		quote("Last failed command", failure.Line)
		output := []rune(failure.Output)
		quote("Its output ended", string(output[max(len(output)-chars, 0):]))
	}
	quote("Last message", t.Message)
	for _, command := range t.Commands {
		commands = append(commands, "["+cmp.Or(string(command.Outcome), "ran")+"] "+plain.Line(command.Line))
	}
	quote("Last commands", strings.Join(commands, "\n"))
	line("Last read", plain.Cut(strings.Join(t.Read, ", "), chars))
	return strings.Join(lines, "\n")
}
