package hooks

import (
	"fmt"
	"slices"
	"strings"

	decide "github.com/cairn/cairn/policy/hooks"
	"github.com/cairn/cairn/policy/trail"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/conversation"
)

// stop asks for the checks and the checkpoint that are due, and tells the person of the checks that the agent is not asked for.
func (r run) stop(c *schemas.Conversation) schemas.HookAnswer {
	var requests []string
	unproven := decide.AtStop(r.s.Facts(), c, r.Event, r.s.Project().Root)
	if len(unproven.Run) > 0 {
		requests = append(requests, "Cairn: your edits left required checks unproven. Run `"+checkCommand(unproven.Run)+"`, and mend what your edits broke.")
	}
	var unsaved []decide.Unsaved
	if !r.Forced {
		unsaved = decide.UnsavedTasks(r.s.Facts(), c)
	}
	for _, t := range unsaved {
		requests = append(requests, fmt.Sprintf("Cairn: files changed since the last checkpoint of task %q: %q.", t.TaskID, plain.Some(t.Files, 5)))
	}
	if len(unsaved) > 0 {
		requests = append(requests, "If that was work on the task, call `checkpoint` with its taskId, the progress and the next action. Then stop.")
	}
	return schemas.HookAnswer{Request: strings.Join(requests, "\n"), Notice: noticeText(unproven)}
}

// withUnnamedEdits adds to a stop what the conversation's commands changed without naming it, as a formatter does.
// Git is asked only if the trail would not be offered otherwise.
func (r run) withUnnamedEdits(c *schemas.Conversation, t *schemas.Trail) schemas.Event {
	e := r.Event
	if e.Moment != schemas.AtStop {
		return e
	}
	p := r.s.Project()
	if c.Edits.Worktree == p.Root && conversation.Recording(p) && !trail.HasEditsAt(t, trail.Place{Worktree: p.Root, Git: r.s.Git()}) {
		e.Edited = projectPaths(r.s, decide.AddUnnamedEdits(r.s.Facts(), &c.Edits))
	}
	return e
}

func noticeText(u decide.Unproven) string {
	all := slices.Concat(u.Failed, u.NeverRun, u.Slow)
	if len(all) == 0 {
		return ""
	}
	reasons := plain.Joined("; ", plain.Labelled("failed on these files: ", plain.Some(u.Failed, 3)),
		plain.Labelled("never run here: ", plain.Some(u.NeverRun, 3)), plain.Labelled("slow: ", plain.Some(u.Slow, 3)))
	return plain.Line("Cairn: these edits are not proven (" + reasons + "). Run `" + checkCommand(all) + "`.")
}

// checkCommand runs some cases, or all if they are too many to name.
func checkCommand(names []string) string {
	const most = 8
	command := "cairn check"
	if len(names) <= most {
		for _, name := range names {
			command += " " + plain.ShellWord(name)
		}
	}
	return plain.Line(command)
}
