package schemas

import "time"

// Moment is when in a conversation a hook runs.
type Moment string

// The moments of a conversation.
const (
	AtStart     Moment = "start"
	AtPrompt    Moment = "prompt"
	BeforeTool  Moment = "before"
	AfterTool   Moment = "tool"
	AfterAnswer Moment = "answer" // for a client whose stop lacks the last message
	AtCompact   Moment = "compact"
	AtStop      Moment = "stop"
	AtError     Moment = "error"
	AtEnd       Moment = "end"
)

// Event is what a hook was told, in the same terms for every client.
type Event struct {
	Moment       Moment
	Conversation ConversationID
	// Client runs the hook, and Config is the client whose config holds it. Some clients run another's hooks.
	Client, Config string
	At             time.Time
	// Folder is where the conversation works.
	Folder string

	// Compacted marks a start that follows a compaction.
	Compacted bool
	Prompt    string

	// Read and Edited are files. Named are words of a command that may be files, which it may have edited.
	// A client's adapter gives absolute paths, and policy is given project paths.
	Read, Edited, Named []string
	Command             *Command
	// Output is what the model was shown of a file or a command.
	Output string
	Plan   string
	// Todos replace the list, but one with an ID changes that entry alone.
	Todos []Todo
	Call  *ToolCall

	// Message is the agent's last, and Cause is why a turn was cut off.
	Message, Cause string
	// Forced marks the stop of a turn that a hook asked for.
	Forced bool
}

// Command is a line that ran in the agent's shell.
type Command struct {
	Line    string
	Outcome CommandOutcome
	// Took is how long it ran. It is zero where the client does not say.
	Took time.Duration
	// OnlyReads is set when each of its programs merely shows files.
	OnlyReads bool
	// Masked is set when Outcome is not that of the last program that does more, as in `make | tail`.
	Masked bool
	// Decisive are the programs that must have succeeded if the line did, and that no edit of the line followed.
	Decisive []Invocation
}

// Invocation is a program with its arguments, and the folder that it ran in.
type Invocation struct {
	Folder string
	Argv   []string
}

// CommandOutcome is how a command ended. It is empty where the client does not say.
type CommandOutcome string

// The outcomes of a command.
const (
	CommandSucceeded CommandOutcome = "succeeded"
	CommandFailed    CommandOutcome = "failed"
)

// ToolCall is a call of one of Cairn's own tools.
type ToolCall struct {
	Tool string
	// Key is what the server can know the call by.
	Key string
	// TaskID and Title are from the arguments, and ResultTaskID from the result.
	TaskID, Title, ResultTaskID string
	// Recalled is the id that recall was given.
	Recalled string
	// Shown are the ids of the records in the result.
	Shown []string
	// Failed is set for a call that did nothing, and Unchanged for a checkpoint that had nothing to add.
	Failed, Unchanged bool
}

// HookAnswer is what a hook has to say. Mostly it is empty.
type HookAnswer struct {
	// Context goes to the model with its next request.
	Context string
	// Request asks the agent for one more turn.
	Request string
	// Notice is one line for the person.
	Notice string
}
