package managed

import (
	"strings"
	"sync"

	"github.com/cairn/cairn/schemas/plain"
)

// EntryFile is the file that agents read first.
const EntryFile = "AGENTS.md"

// ReceiptFile lists what `cairn init` added to the project.
const ReceiptFile = ".cairn/installed.json"

// instructions has an apostrophe for each backtick, which a raw string cannot hold. So it can have no real one.
const instructions = `
## Cairn

This project keeps its rules, tasks and lessons in Cairn: the MCP server 'cairn', or the command of the same name.

- Follow the rules that Cairn shows you. Before you edit a file that it has said nothing of, call 'brief' with the paths.
- Most work needs no task. When it is done, call 'handoff' with intent 'complete' and no task: the one call that ends it.
- Make a task if the work rests on a design document, needs a decision from the user, or may outlast this conversation.
  - Start: read the files, then call 'checkpoint' with title, origin (what the user said), writeTargets, read (the paths that you read)
    and intent 'implement'.
  - Resume: call 'brief', read the files, then 'checkpoint' with the taskId, read and intent. If several tasks could be meant, ask.
  - If you stop before the end, 'checkpoint' what is completed and pending, and the nextAction.
  - Finish: 'checkpoint' with lifecycle 'completed', and the last steps in completed, is the one call.
- While the gate says 'hold', do only its next action. Never guess a missing design or decision: ask the user.
- Save what the next agent should know with 'learn', and what failed with 'deadend'. Search with 'recall'.
- Only a person approves. Ask the owner; never run 'cairn approve' or edit an approval yourself.

`

// Region is the block of EntryFile that tells agents how to use Cairn.
func Region() Block { return Markdown(strings.ReplaceAll(instructions, "'", "`")) }

// RegionDigest identifies the region that this build writes.
var RegionDigest = sync.OnceValue(func() string { return Digest(Region().Body) })

// Codex reads only the first 32 KiB of EntryFile. The margin is for the region, and for the file to grow.
const readInFull = 24 << 10

// PutRegion writes the region into a text. A new one goes last, unless an agent
// would miss it there: in a long file, or inside a code fence that was never closed.
func PutRegion(text string) (string, error) {
	var fence plain.Fence
	for line := range strings.Lines(text) {
		fence.Takes(line)
	}
	missed := len(text) > readInFull || fence.Open()
	frontMatter := strings.HasPrefix(text, "---")
	return Region().Put(text, missed && !frontMatter)
}

// State says how the managed text in a file compares with what this build writes.
type State int

// The states. Outdated text is just as another version of Cairn wrote it.
const (
	Absent State = iota
	Current
	Outdated
	Edited
)

// Compare gives the state of the text that was found, from its digest, that of the
// text which Cairn last wrote there, and that of the text which it would write now.
func Compare(found, written, wanted string) State {
	switch found {
	case "":
		return Absent
	case wanted:
		return Current
	case written:
		return Outdated
	default:
		return Edited
	}
}

// RegionState is the state of the region in a text, given the digest that project.json holds for it.
func RegionState(text, written string) State {
	found, err := Region().Read(text)
	if err != nil {
		return Edited
	}
	return Compare(found, written, RegionDigest())
}

// AttributesFile names the merge driver for task records. Git's config, which a clone does not get, defines it.
const AttributesFile = ".gitattributes"

// Attributes is Cairn's block of AttributesFile. GitHub and GitLab collapse a generated file in a diff.
func Attributes() Block {
	return Hashed(".cairn/tasks/*.json merge=cairn linguist-generated gitlab-generated\n")
}
