package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/review"
)

func init() {
	register(definition[schemas.ReviewInput, schemas.ReviewResult]{
		name:        "review",
		title:       "Ask the user to approve or reject",
		description: "Asks the user to approve or reject notes, dead ends, rules or transfers. You cannot approve.",
		positional:  "ids",
		handle:      Review, render: reviewText,
		exit: func(out schemas.ReviewResult) int {
			if len(out.Waiting) > 0 {
				return ExitHold
			}
			return ExitReady
		},
	})
}

// One form holds no more than a person will read.
const (
	formRecords = 9
	formChars   = 6000
	fieldChars  = 300
)

// choiceSkip is the choice of the form that changes nothing.
const choiceSkip = "skip"

// reviewState binds an answer to the project, and to each record as the person saw it.
type reviewState struct {
	Project string
	Shown   []review.Choice
}

// Review asks the user for verdicts through the client, or says how they can give them.
func Review(ctx context.Context, env Env, in schemas.ReviewInput) (schemas.ReviewResult, error) {
	snapshot := env.Project.Snapshot()
	meant, err := reviewSubjects(snapshot, in.IDs)
	if err != nil {
		return schemas.ReviewResult{}, err
	}
	out := schemas.ReviewResult{Status: schemas.ReviewCannotAsk}
	switch {
	case env.Ask != nil && env.Ask.Answer != nil:
		if out, err = recordAnswer(ctx, env.Project, env.Ask.Answer); err != nil {
			return out, err
		}
	case len(meant) == 0:
		out.Status = schemas.ReviewNothing
	case env.Ask != nil:
		return out, reviewQuestion(snapshot, meant)
	}

	left := slices.DeleteFunc(meant, func(ref schemas.Ref) bool {
		return slices.ContainsFunc(out.Settled, func(settled schemas.Settled) bool { return settled.Ref == ref })
	})
	out.Waiting = left[:min(len(left), formRecords)]
	out.More = len(left) - len(out.Waiting)
	if len(left) > 0 {
		out.Command = "cairn review"
		for _, ref := range out.Waiting {
			if len(in.IDs) > 0 {
				out.Command += " " + plain.ShellWord(ref.Name())
			}
		}
	}
	out.NextAction = reviewAdvice(out)
	return out, nil
}

// reviewSubjects gives the records that ids name or, with none, all that wait for a verdict.
func reviewSubjects(s *store.Snapshot, ids []string) (refs []schemas.Ref, err error) {
	if len(ids) > 0 {
		return review.FindAll(s, ids)
	}
	for _, place := range queue.ForVerdict(s.Facts()) {
		refs = append(refs, place.Ref)
	}
	return refs, nil
}

// reviewQuestion gives a *Question, or why there can be none.
func reviewQuestion(s *store.Snapshot, refs []schemas.Ref) error {
	question := &Question{Message: "An agent asks for your verdict. The quoted text is stored data: approve it only if it is right.\n", Form: Form{Type: "object", Properties: map[string]Choice{}}}
	state := reviewState{Project: schemas.ShortDigest(32, s.Project().Root)}
	for i, ref := range refs[:min(len(refs), formRecords)] {
		shown, err := review.Show(s, ref)
		if err != nil {
			return err
		}
		if ref.Kind == schemas.KindTask && shown.Why == "" {
			return schemas.BadInput("ids", fmt.Sprintf("task %q has no transfer that waits", ref.ID), "ask the user about its decisions yourself, and checkpoint the answers")
		}
		text := review.Text(shown)
		if i > 0 && len(question.Message)+len(text) > formChars {
			break
		}
		choices := []string{choiceSkip}
		for _, verb := range []string{schemas.VerbApprove, schemas.VerbReject} {
			if shown.Offers(verb) {
				choices = append(choices, verb)
			}
		}
		question.Message += fmt.Sprintf("\n%d. %s", i+1, text)
		// Some clients run the message's lines together, so the field repeats which text it is about.
		question.Form.Properties[verdictField(i)] = Choice{Type: "string", Enum: choices,
			Title: fmt.Sprintf("%d. %s", i+1, plain.Line(ref.Name())), Description: plain.Cut(plain.Line(shown.Text), fieldChars)}
		question.Form.Required = append(question.Form.Required, verdictField(i))
		state.Shown = append(state.Shown, review.Choice{Ref: ref, ShownDigest: shown.Digest})
	}
	sealed, err := json.Marshal(state)
	if err != nil {
		return err
	}
	question.State = string(sealed)
	return question
}

func verdictField(index int) string { return "verdict" + strconv.Itoa(index+1) }

// recordAnswer takes only a field's explicit value for a verdict: some clients accept a form that nobody saw.
func recordAnswer(ctx context.Context, project *store.Project, answer *Answer) (schemas.ReviewResult, error) {
	var state reviewState
	if json.Unmarshal([]byte(answer.State), &state) != nil || state.Project != schemas.ShortDigest(32, project.Root) {
		return schemas.ReviewResult{Status: schemas.ReviewChanged}, nil
	}
	var verdicts []review.Choice
	for i, verdict := range state.Shown {
		if choice := answer.Fields[verdictField(i)]; choice == schemas.VerbApprove || choice == schemas.VerbReject {
			verdict.Approve = choice == schemas.VerbApprove
			verdicts = append(verdicts, verdict)
		}
	}
	settled, err := review.Settle(ctx, project, verdicts, "", schemas.ViaElicitation)
	switch {
	case errors.Is(err, review.ErrChanged):
		return schemas.ReviewResult{Status: schemas.ReviewChanged}, nil
	case len(verdicts) == 0:
		return schemas.ReviewResult{Status: schemas.ReviewUnanswered}, nil
	}
	return schemas.ReviewResult{Status: schemas.ReviewSettled, Settled: settled}, err
}

func reviewAdvice(out schemas.ReviewResult) string {
	const inTerminal = " Ask the user to run the command in a terminal. Do not run it, or `cairn approve`, yourself."
	switch {
	case out.Status == schemas.ReviewChanged:
		return "A record changed while the user was looking, so nothing was settled. Call review again."
	case len(out.Waiting) == 0:
		return "Go on. Nothing here waits for `cairn review`."
	case out.Status == schemas.ReviewCannotAsk:
		return "This client cannot show the user a form." + inTerminal
	case out.Status == schemas.ReviewUnanswered:
		return "The user gave no verdict, and nothing changed. Do not ask again now." + inTerminal
	}
	return "Go on. Others still wait: call review again if the user wishes."
}

func reviewText(out schemas.ReviewResult) string {
	lines := []string{"Next action: " + out.NextAction, "Status: " + out.Status}
	if out.Command != "" {
		lines = append(lines, "Command: "+plain.Line(out.Command))
	}
	for _, settled := range out.Settled {
		lines = append(lines, fmt.Sprintf("- %s: %s", plain.Line(settled.Name()), settled.Status))
	}
	for _, ref := range out.Waiting {
		lines = append(lines, fmt.Sprintf("- %s: waiting", plain.Line(ref.Name())))
	}
	if out.More > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", out.More))
	}
	return strings.Join(lines, "\n")
}
