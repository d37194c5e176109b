package schemas

import "time"

// ConversationID is a client's own name for a conversation. A subagent shares its parent's session.
type ConversationID struct{ Session, Subagent string }

// Parent is the conversation that started a subagent, or else the conversation itself.
func (id ConversationID) Parent() ConversationID { return ConversationID{Session: id.Session} }

// Key names a conversation's files. It is a hash, since the ids are the client's text, and is empty when there is no id.
func (id ConversationID) Key() string {
	if id.Session == "" {
		return ""
	}
	return ShortDigest(12, id.Session, id.Subagent)
}

// Conversation is what the hooks of one conversation keep between their runs. It holds none of its text.
type Conversation struct {
	// Worktree is the root of the project that its hooks last reported.
	Worktree string `json:"worktree,omitempty"`
	// Visits are its tasks, the latest first.
	Visits []Visit `json:"visits,omitempty"`
	// Recent are its last events, the latest first.
	Recent []SeenEvent `json:"recent,omitempty"`
	Context
	Edits Edits `json:"edits,omitzero"`
}

// Context is what the model has before it. A compaction clears it.
type Context struct {
	// Reads has the digest of each file that was read whole.
	Reads map[string]string `json:"reads,omitempty"`
	// Sent has the version of each record that was sent, by Ref.Name.
	Sent map[string]string `json:"sent,omitempty"`
	// Warned is the same for warnings, and for notes that were stale before the conversation came to their files.
	Warned map[string]string `json:"warned,omitempty"`
	// Delivered counts the bytes that came unasked with files.
	Delivered int `json:"delivered,omitempty"`
}

// Edits is what a conversation changed, and what was said of that.
type Edits struct {
	Worktree string    `json:"worktree,omitempty"`
	Files    []string  `json:"files,omitempty"`
	Last     time.Time `json:"last,omitzero"`
	// Commands are the spans in which its shell ran programs, which may have changed files that they did not name.
	Commands []Span `json:"commands,omitempty"`
	// Passed says when each command line last succeeded, by its digest.
	Passed map[string]time.Time `json:"passed,omitempty"`
	// Answered is the last edit that a stop has spoken of, and Asked says that one asked for checks since the last prompt.
	Answered time.Time `json:"answered,omitzero"`
	Asked    bool      `json:"asked,omitempty"`
}

// Span is a stretch of time.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// SeenEvent is enough of an event to know it when a second config reports it.
type SeenEvent struct {
	Digest string    `json:"digest"`
	Config string    `json:"config,omitempty"`
	At     time.Time `json:"at"`
}

// Visit is what one conversation did with one task.
type Visit struct {
	TaskID string `json:"taskId"`
	// Joined is when the conversation first came to the task.
	Joined time.Time `json:"joined"`
	// Worked is false for a task that the conversation only looked at.
	Worked bool `json:"worked,omitempty"`
	// Reminded names the checkpoint after which the agent was reminded to make another.
	Reminded string `json:"reminded,omitempty"`
	// Confirmed is the last time that a checkpoint found nothing to add to the record.
	Confirmed time.Time `json:"confirmed,omitzero"`
}
