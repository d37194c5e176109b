package tools

import (
	"github.com/cairn/cairn/policy/hooks"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/conversation"
	"github.com/cairn/cairn/store/disk"
)

// sessionTasks has the task that each MCP session last worked on. Without hooks, a session is all that is known of a conversation.
var sessionTasks disk.Cache[sessionKey, string]

type sessionKey struct{ root, agent string }

const sessionsKept = 1000

// noteTask remembers the task of a call's result.
func (env Env) noteTask(result any) {
	id := ""
	switch out := result.(type) {
	case schemas.CheckpointResult:
		if out.Lifecycle == schemas.Active {
			id = out.TaskID
		}
	case schemas.HandoffResult:
		if out.TaskIdentity.Persisted && out.TaskIdentity.Lifecycle == schemas.Active {
			id = out.TaskIdentity.TaskID
		}
	}
	// Stateless requests have only their client's name, which many conversations share.
	if id != "" && env.Agent != env.Client {
		sessionTasks.Put(sessionKey{env.Project.Root, env.Agent}, id, 1, sessionsKept)
	}
}

// conversation is what hooks know of the caller's conversation or, without them, what its session does.
func (env Env) conversation() (state schemas.Conversation) {
	if env.Conversation != "" {
		return conversation.Load(env.Project, env.Conversation)
	}
	if id, known := sessionTasks.Get(sessionKey{env.Project.Root, env.Agent}); known {
		state.Visits = []schemas.Visit{{TaskID: id, Worked: true}}
	}
	return state
}

// presentTask gives the active task that a conversation is at, or nil.
func presentTask(s *store.Snapshot, state *schemas.Conversation) *schemas.Task {
	open := hooks.OpenTasks(s.Facts(), state)
	if len(open) == 0 {
		return nil
	}
	t, _ := s.Task(open[0])
	return t
}
