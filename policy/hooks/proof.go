package hooks

import (
	"cmp"
	"path"
	"slices"
	"time"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
)

// quickChecks is the most time that an agent is asked to spend on checks.
const quickChecks = time.Minute

// ProofReader also knows what checks showed.
type ProofReader interface {
	Reader
	matrix.Reader
}

// Unproven is the required cases that a conversation's edits left without proof.
type Unproven struct {
	// Run are for the agent to run now. The others are only for the person to know of.
	Run, Slow, NeverRun, Failed []string
}

// AtStop gives what to say of checks when an agent stops. It speaks once of each edit, and asks for a turn once a prompt.
func AtStop(r ProofReader, c *schemas.Conversation, e schemas.Event, worktree string) (u Unproven) {
	edits := &c.Edits
	if edits.Worktree != worktree || !slices.ContainsFunc(r.Contract().Items, func(item *schemas.Item) bool { return item.Kind == schemas.ItemCheck }) {
		return u
	}
	AddUnnamedEdits(r, edits)
	if !edits.Last.After(edits.Answered) {
		return u
	}

	judge := matrix.NewJudge(r)
	places := scope.Places(r, edits.Files)
	choice := judge.ForChanges(contract.ChecksAt(r, places), places, r.Settings())
	var total time.Duration
	for _, node := range choice.Nodes {
		state := judge.Assess(node).State
		runs := r.Runs(node.Name)
		length := time.Duration(matrix.Estimate(runs)) * time.Millisecond
		switch {
		case state == matrix.Proven || node.Elsewhere || agentRan(edits, node.Case):
		case state == matrix.Unmet || state == matrix.Unavailable || state == matrix.Invalid:
			u.Failed = append(u.Failed, node.Name)
		case len(runs) == 0:
			u.NeverRun = append(u.NeverRun, node.Name)
		case length >= quickChecks:
			u.Slow = append(u.Slow, node.Name)
		default:
			u.Run = append(u.Run, node.Name)
			total += length
		}
	}
	if total >= quickChecks {
		u.Slow = append(u.Slow, u.Run...)
		u.Run = nil
	}
	if e.Forced || edits.Asked {
		u.Run = nil
	}
	edits.Asked = edits.Asked || len(u.Run) > 0
	edits.Answered = edits.Last
	return u
}

// AddUnnamedEdits adds the files that changed while one of the conversation's commands ran, as a formatter's do, and gives them.
func AddUnnamedEdits(r Reader, edits *schemas.Edits) (found []string) {
	if len(edits.Commands) == 0 {
		return nil
	}
	changed, _ := r.ChangedSince(r.Git().Commit) // With no git, the edits that hooks saw are all there is to go by.
	for _, file := range changed {
		at, _ := r.LastChange(file)
		if !slices.ContainsFunc(edits.Commands, func(span schemas.Span) bool { return at.After(span.From) && !at.After(span.To) }) {
			continue
		}
		found = append(found, file)
		if len(edits.Files) < maxFiles && !slices.Contains(edits.Files, file) {
			edits.Files = append(edits.Files, file)
		}
		if at.After(edits.Last) {
			edits.Last = at
		}
	}
	edits.Commands = nil
	return found
}

// agentRan reports whether the agent itself ran a case's command, with success, after its last edit. That is no proof for the gate.
func agentRan(edits *schemas.Edits, c schemas.Case) bool {
	passed, ran := edits.Passed[invocationDigest(path.Clean(cmp.Or(c.Dir, ".")), c.Run)]
	return ran && !passed.Before(edits.Last)
}
