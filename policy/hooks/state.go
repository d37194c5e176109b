// Package hooks decides what a conversation is told unasked, and what is remembered of it for that purpose.
package hooks

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/mention"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/policy/trail"
	"github.com/cairn/cairn/schemas"
)

// Reader is one view of a project.
type Reader interface {
	knowledge.Reader
	mention.Reader
	task.Reader
	task.Chooser
	ActiveTasks() []*schemas.Task
	Note(schemas.Kind, string) (*schemas.Note, *schemas.Problem)
	StaleAtHead(schemas.Cite) bool
	Clean(given string) (rel, denied string)
	ChangedSince(base string) ([]string, error)
	// LastChange gives when a file last changed, and whether it exists.
	LastChange(path string) (at time.Time, exists bool)
}

// The bounds of a conversation's state, which keep its thousandth event as quick as its first.
const (
	maxRecent = 4
	maxVisits = 20
	maxFiles  = 200
	maxSent   = 1000
	maxSpans  = 16
	maxPassed = 16
	// maxWholeRead is more than any client shows of one file.
	maxWholeRead = 256 << 10
	// echoWithin is how long after one config's hook another's may report the same event.
	echoWithin = 10 * time.Second
	// hookLag is how long after a command's end its hook may start.
	hookLag = 2 * time.Second
	// clockLag is how far behind the time of day the clock that stamps files may run.
	clockLag = 20 * time.Millisecond
)

func digestOf(e schemas.Event) string {
	parts := slices.Concat([]string{string(e.Moment), e.Prompt, e.Plan}, e.Read, e.Edited)
	if e.Command != nil {
		parts = append(parts, e.Command.Line)
	}
	if e.Call != nil {
		parts = append(parts, e.Call.Key)
	}
	for _, todo := range e.Todos {
		parts = append(parts, todo.ID, todo.Text, todo.Status)
	}
	return schemas.ShortDigest(12, parts...)
}

// IsEcho reports whether another config of the same client has reported this event already.
// Two configs of one name, such as a user's and a project's, are known by a start that began before the other's was done.
func IsEcho(c *schemas.Conversation, e schemas.Event) bool {
	digest := digestOf(e)
	return slices.ContainsFunc(c.Recent, func(seen schemas.SeenEvent) bool {
		if seen.Config == e.Config {
			return seen.Digest == digest && e.Moment == schemas.AtStart && e.At.Before(seen.At)
		}
		return seen.Digest == digest && e.At.Sub(seen.At) < echoWithin
	})
}

// Handled records that an event was dealt with, at a time.
func Handled(c *schemas.Conversation, e schemas.Event, done time.Time) {
	c.Recent = slices.Insert(c.Recent[:min(len(c.Recent), maxRecent-1)], 0, schemas.SeenEvent{Digest: digestOf(e), Config: e.Config, At: done})
}

// commandStart is the earliest that an event's command can have begun. Where the client does not time it, that is the
// event before, and what a person edits in between cannot be told from the command's work.
func commandStart(c *schemas.Conversation, e schemas.Event) time.Time {
	start := c.Recent[0].At
	if e.Command == nil || e.Command.Took <= 0 {
		return start
	}
	if timed := e.At.Add(-e.Command.Took - hookLag); timed.After(start) {
		return timed
	}
	return start
}

// WithShellEdits counts as edited each file that a command named, and that changed while it may have run.
func WithShellEdits(r Reader, c *schemas.Conversation, e schemas.Event) schemas.Event {
	if len(c.Recent) == 0 {
		return e
	}
	for _, path := range e.Named {
		at, exists := r.LastChange(path)
		if exists && at.After(commandStart(c, e)) && !slices.Contains(e.Edited, path) && !r.File(path).Dir {
			e.Edited = append(slices.Clip(e.Edited), path)
		}
	}
	return e
}

// Observe brings a conversation's state up to date with an event in a worktree.
func Observe(r Reader, c *schemas.Conversation, e schemas.Event, worktree string) {
	if e.Compacted || e.Moment == schemas.AtCompact {
		c.Context = schemas.Context{}
	}
	if e.Moment == schemas.AtPrompt {
		c.Edits.Asked = false
	}
	for _, path := range e.Read {
		if digest := readWhole(r, path, e.Output); digest != "" {
			put(&c.Reads, path, digest, maxFiles)
		}
	}
	ObserveEdits(c, e, worktree)
	if e.Call != nil && !e.Call.Failed {
		for _, id := range e.Call.Shown {
			markShown(r, c, id, e.Call.Tool != "recall") // A search gives excerpts.
		}
	}
}

// readWhole gives a file's digest if all of it is in what the model was shown.
func readWhole(r Reader, path, output string) string {
	file := r.File(path)
	if !file.Exists || file.Dir || file.Size > maxWholeRead || file.Size > 2*int64(len(output)+1) {
		return ""
	}
	content, err := r.Content(path)
	lines := strings.NewReplacer("\r\n", "\n")
	if err != nil || !strings.Contains(lines.Replace(output), strings.TrimSpace(lines.Replace(string(content)))) {
		return ""
	}
	return file.Digest
}

// ObserveEdits records what an event changed, and which commands it proved to work.
func ObserveEdits(c *schemas.Conversation, e schemas.Event, worktree string) {
	ran := e.Command != nil && !e.Command.OnlyReads
	edits := &c.Edits
	if len(e.Edited) > 0 && edits.Worktree != worktree || ran && edits.Worktree == "" {
		*edits = schemas.Edits{Worktree: worktree, Asked: edits.Asked}
	}
	if len(e.Edited) > 0 {
		edits.Files = trail.Latest(edits.Files, e.Edited, maxFiles)
		edits.Last = e.At
	}
	if !ran || edits.Worktree != worktree {
		return
	}
	if len(c.Recent) > 0 {
		edits.Commands = trail.Latest(edits.Commands, []schemas.Span{{From: commandStart(c, e), To: e.At}}, maxSpans)
	}
	for _, program := range e.Command.Decisive {
		digest := invocationDigest(program.Folder, program.Argv)
		if e.Command.Outcome == schemas.CommandSucceeded {
			put(&edits.Passed, digest, e.At, maxPassed)
		} else {
			delete(edits.Passed, digest)
		}
	}
}

func invocationDigest(folder string, argv []string) string {
	return schemas.ShortDigest(12, append([]string{folder}, argv...)...)
}

// put sets a key of a map, and drops another if the map is full. Forgetting one costs only a repeat.
func put[V any](to *map[string]V, key string, value V, limit int) {
	if *to == nil {
		*to = map[string]V{}
	}
	if _, known := (*to)[key]; !known && len(*to) >= limit {
		delete(*to, slices.Min(slices.Collect(maps.Keys(*to))))
	}
	(*to)[key] = value
}

// Version is what a record's entry in Context.Sent must be for its text to count as sent.
func Version(text string) string { return schemas.ShortDigest(8, text) }

// inPart stands for a rule that was only named, or perhaps cut short. Hooks do not bring it up again, but the gate sends it.
func inPart(text string) string { return "part\x00" + text }

// Has reports whether a conversation was sent this text of a record, and has not been compacted since.
func Has(context schemas.Context, ref schemas.Ref, text string) bool {
	return context.Sent[ref.Name()] == Version(text)
}

// MarkShown records that a reply held the rule, note or dead end with this id.
func MarkShown(r Reader, c *schemas.Conversation, id string) { markShown(r, c, id, true) }

func markShown(r Reader, c *schemas.Conversation, id string, whole bool) {
	for _, kind := range []schemas.Kind{schemas.KindNote, schemas.KindDeadend} {
		if note, _ := r.Note(kind, id); note != nil {
			put(&c.Sent, schemas.Ref{Kind: kind, ID: id}.Name(), Version(knowledge.TextOf(note)), maxSent)
			return
		}
	}
	item := r.Item(id)
	if item == nil || item.Standing != schemas.Approved {
		return
	}
	ref := schemas.Ref{Kind: schemas.KindRule, ID: id}
	text := item.Text
	if !whole && !Has(c.Context, ref, text) {
		text = inPart(text)
	}
	put(&c.Sent, ref.Name(), Version(text), maxSent)
}
