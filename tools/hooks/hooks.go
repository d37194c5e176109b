// Package hooks is the use case behind every client's hooks: it records an event, and gives what to say to it.
package hooks

import (
	"context"
	"errors"
	"time"

	decide "github.com/cairn/cairn/policy/hooks"
	"github.com/cairn/cairn/policy/trail"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/conversation"
	"github.com/cairn/cairn/store/secrets"
)

// Options say where a hook runs.
type Options struct {
	// Open gives the project that holds a folder.
	Open  func(folder string) (*store.Project, error)
	Agent string
	// Introduce gives a brief even where Cairn holds nothing yet. No AGENTS.md tells the agent of Cairn there.
	Introduce bool
	// Fits reports whether the client puts a text into a conversation whole.
	Fits func(text string) bool
}

// run is the handling of one event, whose paths are the project's.
type run struct {
	hidden []string // the files of the event that may not enter context
	Options
	schemas.Event
	s *store.Snapshot
	// home is the root of the worktree that the conversation is in. A tool may have worked on a file of another.
	home string
}

// Handle records an event, and gives what to say. What is said is recorded first, so that no failure can make it repeat.
func Handle(ctx context.Context, e schemas.Event, options Options) (answer schemas.HookAnswer, err error) {
	r, err := locate(e, options)
	if errors.Is(err, store.ErrNoProject) {
		return answer, nil
	}
	if err != nil {
		return answer, err
	}
	p := r.s.Project()
	key := e.Conversation.Key()
	if e.Call != nil && e.Moment == schemas.AfterTool {
		conversation.EndCall(p, e.Call.Key)
	}

	var handled bool
	var failure error
	err = conversation.Update(ctx, p, key, func(c *schemas.Conversation, t *schemas.Trail) {
		handled = true
		c.Worktree = r.home
		if decide.IsEcho(c, r.Event) {
			return
		}
		reported := r.Event
		r.Event = decide.WithShellEdits(r.s.Facts(), c, r.Event)
		decide.Observe(r.s.Facts(), c, r.Event, p.Root)
		decide.NoteTask(r.s.Facts(), c, r.Event, r.Agent)
		if e.Conversation.Subagent == "" {
			r.record(c, t, r.withUnnamedEdits(c, t))
		}
		answer, failure = r.answer(c, t)
		decide.Handled(c, reported, time.Now())
	})
	switch {
	case err == nil && e.Call != nil && e.Moment == schemas.BeforeTool:
		err = conversation.BeginCall(p, e.Call.Key, key)
	case err == nil && e.Conversation.Subagent != "" && (len(r.Edited) > 0 || r.Command != nil):
		err = r.tellParent(ctx)
	case err != nil && e.Moment != schemas.AtStart:
		answer = schemas.HookAnswer{}
	case err != nil && !handled: // A brief needs no record.
		answer, failure = r.answer(&schemas.Conversation{}, &schemas.Trail{})
	}
	if errors.Is(err, conversation.ErrNowhere) {
		err = nil
	}
	return answer, errors.Join(failure, err)
}

// tellParent counts a subagent's work in its parent's worktree as the parent's, whose stop and trail must cover it.
func (r run) tellParent(ctx context.Context) error {
	p := r.s.Project()
	return conversation.Update(ctx, p, r.Conversation.Parent().Key(), func(c *schemas.Conversation, t *schemas.Trail) {
		if c.Worktree == p.Root {
			decide.ObserveEdits(c, r.Event, p.Root)
			r.record(c, t, schemas.Event{Moment: r.Moment, At: r.At, Edited: r.Edited, Command: r.Command, Output: r.Output})
		}
	})
}

func (r run) record(c *schemas.Conversation, t *schemas.Trail, e schemas.Event) {
	if !conversation.Recording(r.s.Project()) {
		return
	}
	recorder := trail.Recorder{Redact: func(text string) string {
		redacted, _ := secrets.Redact(text)
		return redacted
	}}
	recorder.Record(t, e, trail.Place{Worktree: r.s.Project().Root, Git: r.s.Git()})
	if call := e.Call; call != nil && !call.Failed && conversation.IsTrailID(call.Recalled) && call.Recalled != t.ID {
		t.Continues = call.Recalled
	}
	if len(c.Visits) > 0 && c.Visits[0].Worked {
		t.TaskID = c.Visits[0].TaskID
	}
}

func (r run) answer(c *schemas.Conversation, t *schemas.Trail) (answer schemas.HookAnswer, err error) {
	if r.Moment == schemas.AtStart {
		answer.Context, err = r.brief(c, t)
		return answer, err
	}
	if !r.s.Setup().HasFolder && len(r.s.RulesBeyondCatalog()) == 0 {
		return answer, nil
	}
	courier := decide.Courier{Reader: allRules{r.s.Facts()}, Conversation: c, Client: r.Client, Size: func(d decide.Delivery) int { return len(deliveryText(d)) }}
	switch {
	case r.Moment == schemas.AtPrompt:
		r.s.Catalog.SweepForGlances()
		answer.Context = deliveryText(courier.AtPrompt(r.Prompt))
	case r.Moment == schemas.AfterTool && (decide.NeedsRecords(r.Event) || len(r.hidden) > 0):
		r.s.Catalog.Glance()
		answer.Context = deliveryText(courier.AfterTool(r.Event, r.hidden...))
	case r.Moment == schemas.AtStop && r.Conversation.Subagent == "":
		answer = r.stop(c)
	}
	return answer, nil
}

// NoteCall records the task or the trail of a call of Cairn's that no hook reports as one: a command in the agent's shell.
func NoteCall(ctx context.Context, p *store.Project, e schemas.Event) error {
	r := run{Event: e, s: p.Snapshot()}
	return conversation.Update(ctx, p, e.Conversation.Key(), func(c *schemas.Conversation, t *schemas.Trail) {
		decide.NoteTask(r.s.Facts(), c, e, "")
		r.record(c, t, e)
	})
}
