package tools

import (
	"context"

	"github.com/cairn/cairn/schemas"
)

func init() {
	register(definition[schemas.DeadendInput, schemas.LearnResult]{
		name:        "deadend",
		title:       "Record an approach that failed",
		description: "Record an approach that failed and why. Agents are warned when their plan or error resembles it.",
		idempotent:  true, positional: "attempt",
		handle: Deadend, render: learnText,
	})
}

// Deadend saves a failed attempt.
func Deadend(ctx context.Context, env Env, in schemas.DeadendInput) (schemas.LearnResult, error) {
	d := draft{note: schemas.Note{Kind: schemas.KindDeadend}, s: env.Project.Snapshot()}
	d.text("attempt", in.Attempt, &d.note.Attempt)
	d.text("reason", in.Reason, &d.note.Text)
	d.text("error", in.Error, &d.note.Error)
	d.text("retryWhen", in.RetryWhen, &d.note.RetryWhen)
	d.require("attempt", d.note.Attempt, "say what was tried")
	d.require("reason", d.note.Text, "say why it failed")
	d.link(in.Paths, in.Cites)
	d.credit(env, in.TaskID)
	return d.save(ctx, schemas.KindDeadend, d.putNote)
}
