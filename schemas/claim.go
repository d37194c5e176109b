package schemas

import (
	"fmt"
	"time"

	"github.com/cairn/cairn/schemas/plain"
)

// Claim is a lease on a task.
type Claim struct {
	TaskID    string    `json:"taskId"`
	Holder    string    `json:"holder"`
	Worktree  string    `json:"worktree,omitempty"`
	Branch    string    `json:"branch,omitempty"`
	ExpiresAt time.Time `json:"expiresAt"`
	// Here says that the lease was taken in the caller's worktree, Mine that the caller holds it.
	Here        bool   `json:"here,omitempty"`
	Mine        bool   `json:"mine,omitempty"`
	Unconfirmed bool   `json:"unconfirmed,omitempty"`
	Remark      string `json:"remark,omitempty" jsonschema_description:"Why it is unconfirmed"`
}

// What a checkpoint can do with a claim. With none of these it renews the caller's own.
const (
	ClaimTake     = "take"
	ClaimRelease  = "release"
	ClaimTakeover = "takeover"
)

// How long a lease lasts after it is taken or renewed.
const (
	DefaultLease = 30 * time.Minute
	MaxLease     = 7 * 24 * time.Hour
)

// HeldError means that a live lease stood in the way. It is an answer, not a fault: nothing was changed.
type HeldError struct{ Claim Claim }

func (e *HeldError) Error() string {
	return fmt.Sprintf("%s is claimed by %s until %s", plain.Line(e.Claim.TaskID), plain.Line(e.Claim.Holder), e.Claim.ExpiresAt.UTC().Format(time.RFC3339))
}

// WayOn tells a caller who does not hold the lease, or who tried to take it a second time, what to do.
func (c Claim) WayOn() string {
	takeover := "take it over, which is recorded: checkpoint with claim takeover, or `cairn claim " + plain.ShellWord(c.TaskID) + " --takeover`"
	switch {
	case c.Mine:
		return "It was claimed in this worktree. If that was you, go on: each checkpoint renews it. Otherwise pick another task, or " + takeover
	case c.Here:
		return "Another agent or connection in this worktree holds it. Pick another task, or wait. If that was you before a restart, or it has stopped, " + takeover
	}
	return "Pick another task, or wait. If the holder has stopped, or the user says so, " + takeover
}

// SiblingTask is an active task of another worktree of the same repository.
type SiblingTask struct {
	WorktreeID string
	Worktree   string // its folder's name
	Branch     string
	Commit     string
	Task       *Task
	// AlsoHere says that the caller's worktree has another version of it.
	AlsoHere bool
}

// ClaimResult is the result of `cairn claim` and `cairn release`.
type ClaimResult struct {
	Status     string `json:"status"`
	TaskID     string `json:"taskId,omitempty"`
	Claim      *Claim `json:"claim,omitempty"`
	TakenFrom  string `json:"takenFrom,omitempty"`
	Remark     string `json:"remark,omitempty"`
	NextAction string `json:"nextAction,omitempty"`
}

// The statuses of a ClaimResult.
const (
	ClaimTaken     = "claimed"
	ClaimHeld      = "held"
	ClaimNoneReady = "none-ready"
	ClaimReleased  = "released"
	ClaimUnclaimed = "not-claimed"
)

// AdoptResult is the result of `cairn adopt`.
type AdoptResult struct {
	Status   string   `json:"status"`
	TaskID   string   `json:"taskId"`
	Revision int      `json:"revision"`
	Worktree string   `json:"worktree"`
	Branch   string   `json:"branch,omitempty"`
	Claim    *Claim   `json:"claim,omitempty"`
	Notices  []string `json:"notices,omitempty"`
}

// ClaimList is the result of `cairn claim --list`.
type ClaimList struct {
	Claims []Claim `json:"claims"`
}
