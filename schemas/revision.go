package schemas

import (
	"strconv"
	"time"
)

// Revision is one version of a record in history.
type Revision struct {
	Ref Ref `json:"record"`
	// Number counts from 1. It runs ahead of a task's own revision once the file was changed from outside.
	Number  int       `json:"revision"`
	At      time.Time `json:"at"`
	Source  string    `json:"source" jsonschema:"enum=cairn,enum=outside"`
	By      string    `json:"by,omitempty" jsonschema_description:"The person or the client that Cairn wrote it for, if known"`
	Git     GitState  `json:"git,omitzero"`
	Digest  string    `json:"digest,omitempty" jsonschema_description:"Of the file's text"`
	Deleted bool      `json:"deleted,omitempty"`
	// Unconfirmed marks a last revision whose writer was stopped: it may never have reached the file.
	Unconfirmed bool     `json:"unconfirmed,omitempty"`
	Changes     []string `json:"changes,omitempty"`
	// Renewed holds a digest for each field or entry that the revision removed and set again. The two files alone would show a replacement.
	Renewed []string `json:"-"`
	// Edits are the changes with their texts, where those were asked for. An Unreadable revision has none.
	Edits      []Edit `json:"-"`
	Unreadable bool   `json:"-"`
	// Content is the file as UTF-8 with LF line ends, where it was asked for. It is nil for a deletion.
	Content []byte `json:"-"`
}

// Edit is what a revision did to a field, or to one entry of a list. Before is empty for an addition, and After for a removal.
type Edit struct {
	Field, Entry  string
	Before, After string
	// Withdrawn says that this field or entry was taken out, then or later. Its texts must not be passed on.
	Withdrawn bool
}

// Who made a revision.
const (
	SourceCairn   = "cairn"
	SourceOutside = "outside"
)

// LostRecord is uncommitted work that history holds and the files have lost.
type LostRecord struct {
	Ref      Ref       `json:"record"`
	Revision int       `json:"revision"`
	At       time.Time `json:"at"`
	How      string    `json:"how,omitempty" jsonschema:"enum=removed,enum=rewound,enum=overwritten"`
	Worktree string    `json:"worktree,omitempty" jsonschema_description:"The removed worktree that held it"`
}

// How work was lost.
const (
	LostRemoved = "removed"
	LostRewound = "rewound"
	// LostOverwritten is work that git took away, of a record that has been saved again since.
	LostOverwritten = "overwritten"
)

// Reason says in words how the work was lost.
func (l LostRecord) Reason() string {
	switch {
	case l.Worktree != "":
		return "its worktree " + strconv.Quote(l.Worktree) + " was removed"
	case l.How == LostRewound:
		return "git put the file back to a committed version"
	case l.How == LostOverwritten:
		return "git took it away before the record was saved again"
	default:
		return "the file is gone"
	}
}

// RestoreResult is what `cairn restore` did, or with --list would do.
type RestoreResult struct {
	Action  string       `json:"action" jsonschema:"enum=restored,enum=dismissed,enum=listed"`
	Records []LostRecord `json:"records"`
	Notices []string     `json:"notices,omitempty"`
}

// Log is the result of `cairn log`, newest first.
type Log struct {
	Revisions []Revision `json:"revisions"`
}

// RestoreRequest is what `cairn restore` is asked for.
type RestoreRequest struct {
	Action string
	// Refs narrows it to these records, and Worktree to the work of a removed worktree.
	Refs     []Ref
	Worktree string
	// Revision is the one to go back to, or 0 for the latest.
	Revision int
}

// The actions of a restore.
const (
	RestoreRestored  = "restored"
	RestoreDismissed = "dismissed"
	RestoreListed    = "listed"
)
