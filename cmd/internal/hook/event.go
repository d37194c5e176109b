package hook

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
)

// toolKind is what one of a client's tools does.
type toolKind int

const (
	reads toolKind = iota + 1
	edits
	runsShell
	plans
	listsTodos
)

func momentOf(name string) schemas.Moment {
	switch strings.ToLower(name) {
	case "start", "sessionstart", "subagentstart":
		return schemas.AtStart
	case "prompt", "userpromptsubmit", "userpromptsubmitted", "beforeagent", "beforesubmitprompt":
		return schemas.AtPrompt
	case "before", "pretooluse", "beforetool":
		return schemas.BeforeTool
	case "tool", "posttooluse", "posttoolusefailure", "aftertool", "aftermcpexecution":
		return schemas.AfterTool
	case "afteragentresponse":
		return schemas.AfterAnswer
	case "compact", "precompact":
		return schemas.AtCompact
	case "stop", "agentstop", "afteragent":
		return schemas.AtStop
	case "error", "stopfailure", "erroroccurred":
		return schemas.AtError
	case "end", "sessionend":
		return schemas.AtEnd
	default:
		return ""
	}
}

// event reads what all clients have in common, and lets the adapter add the rest.
func (a adapter) event(p *payload, name string) schemas.Event {
	e := schemas.Event{Moment: momentOf(name), Client: a.name, Folder: folderOf(p)}
	e.Conversation.Session = cmp.Or(p.ConversationID, p.ParentID, p.SessionID, p.CamelSessionID)
	e.Conversation.Subagent = cmp.Or(p.AgentID, p.CamelAgentID)
	if e.Moment == "" && name == "" && a.name == "copilot" {
		e.Moment = copilotMoment(p)
	}
	switch e.Moment {
	case schemas.AtStart:
		e.Compacted = p.Source == "compact"
	case schemas.AtPrompt:
		e.Prompt = p.Prompt
	case schemas.BeforeTool, schemas.AfterTool:
		a.readTool(p, &e)
	case schemas.AtStop:
		e.Message = p.LastMessage
		e.Forced = p.StopHookActive
	case schemas.AtError:
		e.Cause = cmp.Or(decoded[string](p.Error), "an error")
	default:
	}
	if a.amend != nil {
		a.amend(p, &e)
	}
	return e
}

// folderOf is where the conversation works.
func folderOf(p *payload) string {
	folder := p.Folder
	if folder == "" && len(p.WorkspaceRoots) > 0 {
		folder = localPath(p.WorkspaceRoots[0])
	}
	if absolute, err := filepath.Abs(folder); err == nil {
		return absolute
	}
	return folder
}

// toolInput is the arguments of any client's own tools.
type toolInput struct {
	FilePath      string `json:"file_path"`
	CamelFilePath string `json:"filePath"`
	Path          string `json:"path"`
	NotebookPath  string `json:"notebook_path"`
	Files         []string
	Replacements  []struct{ FilePath string }

	Command      string
	Input, Patch string
	Workdir      string
	DirPath      string `json:"dir_path"`
	WorkingDir   string `json:"working_directory"`

	Plan            json.RawMessage
	Summary         string
	Todos, TodoList []todoInput
}

type todoInput struct{ Content, Step, Title, Description, Status string }

func (a adapter) readTool(p *payload, e *schemas.Event) {
	name := cmp.Or(p.ToolName, p.CamelToolName)
	if tool := cairnTool(name); tool != "" {
		e.Call = a.call(p, tool)
		return
	}
	kind := a.tools[strings.ToLower(name)]
	if kind == 0 || e.Moment == schemas.BeforeTool {
		return
	}
	in := decoded[toolInput](p.input())
	output, outcome := a.result(p)
	if kind == runsShell {
		e.Output = output
		readShell(e, in.Command, within(e.Folder, cmp.Or(in.Workdir, in.DirPath, in.WorkingDir)), outcome)
		e.Command.Took = time.Duration(p.DurationMS * float64(time.Millisecond))
		return
	}
	if p.failed() || outcome == schemas.CommandFailed {
		return
	}
	switch kind {
	case reads:
		e.Output = output
		e.Read = in.files(e.Folder)
	case edits:
		patch := cmp.Or(in.Command, in.Input, in.Patch, decoded[string](p.input()))
		e.Edited = append(in.files(e.Folder), patchedFiles(patch, e.Folder)...)
	case plans:
		e.Plan = cmp.Or(decoded[struct{ Plan string }](p.response()).Plan, decoded[string](in.Plan), in.Summary)
	case listsTodos:
		e.Todos = []schemas.Todo{}
		for _, todo := range append(append(in.Todos, in.TodoList...), decoded[[]todoInput](in.Plan)...) {
			e.Todos = append(e.Todos, schemas.Todo{Text: cmp.Or(todo.Content, todo.Step, todo.Title, todo.Description), Status: todo.Status})
		}
	default:
	}
}

func (in toolInput) files(folder string) (files []string) {
	names := append([]string{in.FilePath, in.CamelFilePath, in.Path, in.NotebookPath}, in.Files...)
	for _, replacement := range in.Replacements {
		names = append(names, replacement.FilePath)
	}
	for _, name := range names {
		if name != "" {
			files = append(files, within(folder, localPath(name)))
		}
	}
	return files
}

// patchedFiles gives the files of a patch in the form of apply_patch.
func patchedFiles(patch, folder string) (files []string) {
	for line := range strings.Lines(patch) {
		for _, mark := range []string{"*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: "} {
			if name, found := strings.CutPrefix(line, mark); found {
				files = append(files, within(folder, strings.TrimSpace(name)))
			}
		}
	}
	return files
}

func within(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
