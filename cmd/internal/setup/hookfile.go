package setup

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cairn/cairn/cmd/internal/setup/jsonedit"
	"github.com/cairn/cairn/store/managed"
)

// A hook's timeout, in seconds. Clients wait less at a conversation's end.
const (
	hookTimeout = 10
	endTimeout  = 3
)

// versionOne is the version of a hooks file's format.
var versionOne = jsonValue{jsonedit.Slot{Key: "version"}, "1"}

// hookFile is a config that holds a client's hooks.
type hookFile struct {
	path, client string
	user         bool
}

// command is a hook that stands directly in its event's list.
// Its command is the same in every shell and must stay as it is, since Codex trusts a hook by its hash.
func (f hookFile) command(event string) piece {
	timeout := hookTimeout
	if strings.EqualFold(event, "SessionEnd") {
		timeout = endTimeout
	}
	line := "cairn hook --client " + f.client
	if f.user {
		line += " --user" // By this, an event that a project's hook reports too is known to be the same one.
	}
	if f.client == "gemini" {
		timeout *= 1000 // It counts milliseconds.
		// It takes "command not found" as an order to block the prompt. It runs hooks in Bash or PowerShell, which both read this.
		line += "; exit 0"
	}
	value := fmt.Sprintf("{\n\t\"type\": \"command\",\n\t\"command\": %q,\n\t\"timeout\": %d\n}", line, timeout)
	slot := jsonedit.Slot{In: []string{"hooks", event}, Match: func(found string) bool { return strings.Contains(found, "cairn hook") }}
	earlier := fmt.Sprintf(`{"type": "command", "command": %q}`, line)
	return piece{f.path, event, kindHooks, flatHook{jsonValue{slot, value}, earlier}}
}

// matching is such a hook, limited to some tools.
func (f hookFile) matching(event, matcher string) piece {
	hook := f.command(event)
	command := hook.content.(flatHook)
	hook.content = jsonValue{command.slot, "{\n\t\"matcher\": " + strconv.Quote(matcher) + "," + strings.TrimPrefix(command.value, "{")}
	return hook
}

// group is a hook in a group of its own, which may be limited to some tools.
func (f hookFile) group(event, matcher string) piece {
	hook := f.command(event)
	command := hook.content.(flatHook)
	if matcher != "" {
		matcher = "\t\"matcher\": " + strconv.Quote(matcher) + ",\n"
	}
	nested := strings.ReplaceAll(command.value, "\n", "\n\t\t")
	hook.content = jsonValue{command.slot, "{\n" + matcher + "\t\"hooks\": [\n\t\t" + nested + "\n\t]\n}"}
	return hook
}

// CursorHasHook reports whether the project's Cursor config runs Cairn's hook at one of Cursor's events.
func CursorHasHook(root, event string) bool {
	file, err := managed.Open(root, inProject.cursorHooks)
	if err != nil {
		return false
	}
	found, _ := hookFile{client: "cursor"}.command(event).read(file.Text)
	return found != ""
}
