package schemas

import "slices"

// Why a record waits for the owner, in the order of the queue: what holds an agent comes first.
const (
	WaitDecision  = "open-decision"
	WaitTransfer  = "pending-transfer"
	WaitEdited    = "edited"
	WaitDrifted   = "drifted"
	WaitDeleted   = "deleted"
	WaitLapsed    = "lapsed"
	WaitProposed  = "proposed"
	WaitStale     = "stale"
	WaitCandidate = "candidate"
)

// Waits lists the reasons in the order of the queue.
var Waits = []string{WaitDecision, WaitTransfer, WaitEdited, WaitDrifted, WaitDeleted, WaitLapsed, WaitProposed, WaitStale, WaitCandidate}

// Queued is a place in the owner's queue. For a task it is one decision or, with none, its transfer.
type Queued struct {
	Ref
	Decision string `json:"decision,omitempty"`
	// Why is empty for a record that waits for nothing.
	Why string `json:"why,omitempty"`
}

// Waiting is a record as the owner is shown it before a verdict.
type Waiting struct {
	Queued
	Status  string      `json:"status"`
	Text    string      `json:"text"`
	Details []Detail    `json:"details,omitempty"`
	Cites   []ShownCite `json:"cites,omitempty"`
	// Obstacle says why it cannot be approved as it stands, and what to do.
	Obstacle string `json:"obstacle,omitempty"`
	// ReplacedBy are the notes or the rule that stand in the place of a superseded note.
	ReplacedBy []Ref `json:"replacedBy,omitempty"`
	// Verbs are what the owner is offered.
	Verbs []string `json:"verbs"`
	// Digest covers all that an approval would vouch for, the cited text included.
	Digest string `json:"digest"`

	// Title is a task's, ItemKind a rule's and Attempt a dead end's. Details have them too, marked as Heading.
	Title    string   `json:"-"`
	ItemKind ItemKind `json:"-"`
	Attempt  string   `json:"-"`
}

// What the owner can do with a record.
const (
	VerbApprove = "approve"
	VerbReject  = "reject"
	VerbEdit    = "edit"
	VerbPromote = "promote"
	VerbDelete  = "delete"
	VerbAnswer  = "answer"
)

// Offers reports whether a verb is among those on offer.
func (w Waiting) Offers(verb string) bool { return slices.Contains(w.Verbs, verb) }

// Detail is a field of a record that a verdict also covers.
type Detail struct {
	Label string `json:"label"`
	Value string `json:"value"`
	// Heading marks one that says what the record is, Code one that is a command or its output, and Diff one that package linediff made.
	Heading bool `json:"-"`
	Code    bool `json:"-"`
	Diff    bool `json:"-"`
}

// ShownCite is a cite with the text that stands there now.
type ShownCite struct {
	CiteState
	Excerpt string `json:"excerpt,omitempty"`
	// Diff is what changed under a stale cite, if git has the text that was pinned.
	Diff string `json:"diff,omitempty"`
	// Compared says that git has that text. Diff is still empty if no line that may be shown differs.
	Compared bool `json:"-"`
}

// Draft is what the owner typed for a place in the queue, and has not saved. Field names the input that held it.
type Draft struct {
	Queued
	Field string `json:"field"`
	Text  string `json:"text"`
}

// Settled is what became of a record.
type Settled struct {
	Ref
	Status string `json:"status"`
}

// NoteList is the result of `cairn knowledge` and `cairn deadends`.
type NoteList struct {
	Results []Entry `json:"results"`
	// Hidden counts those that only --all lists.
	Hidden int `json:"hidden"`
}

// Verdicts is the result of `cairn approve` and `cairn reject`.
type Verdicts struct {
	Settled []Settled `json:"settled"`
	// Left counts the records that cannot be approved as they stand.
	Left int `json:"left"`
}
