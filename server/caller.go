package server

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/server/projects"
	"github.com/cairn/cairn/store"
)

// rootsWait bounds the wait for a client that offers roots and then does not answer.
const rootsWait = 10 * time.Second

// processID keeps apart the agents of two servers, whose stdio sessions have the same id.
var processID = sync.OnceValue(rand.Text)

// origin is what the transport knows of a request.
type origin struct {
	agent    string
	endpoint string // the project's name in the URL
}

type originKey struct{}

func withOrigin(ctx context.Context, from origin) context.Context {
	return context.WithValue(ctx, originKey{}, from)
}

// caller is who sent a request, in either era.
type caller struct {
	// conversation finds the key of a tool call's conversation. It is nil for other requests.
	conversation func(*store.Project) string

	origin
	modern  bool
	session string // empty for stateless HTTP
	client  string
	can     mcp.ClientCapabilities
}

func callerOf(ctx context.Context) caller {
	var c caller
	c.origin, _ = ctx.Value(originKey{}).(origin)
	var info mcp.Implementation
	if session, ok := mcpserver.ClientSessionFromContext(ctx).(mcpserver.SessionWithClientInfo); ok {
		// mcp-go copies a 2026 request's own client info here before the handler runs.
		c.session = session.SessionID()
		info = session.GetClientInfo()
		c.can = session.GetClientCapabilities()
	}
	c.modern = mcpserver.IsModernRequest(ctx)
	c.client = knownClient(info.Name)
	switch {
	case c.agent != "":
	case c.session == "":
		c.agent = c.client // Stateless requests carry nothing else that lasts from one to the next.
	default:
		c.agent = strings.TrimPrefix(c.client+"-"+schemas.ShortDigest(6, processID(), c.session), "-")
	}
	return c
}

// knownClient turns the name that a client gives into the one that records use.
func knownClient(name string) string {
	name = strings.ToLower(name)
	for _, known := range []string{"cursor", "claude", "codex", "gemini", "vscode", "copilot", "opencode"} { // Cursor calls itself cursor-vscode.
		if strings.Contains(name, known) {
			return known
		}
	}
	if strings.Contains(name, "visual studio code") || name == "code - oss" {
		return "vscode"
	}
	return ""
}

// errNeedRoots ends a 2026 request early: its client must send it again with its roots.
var errNeedRoots = errors.New("the client's roots are needed to find the project. Fix: call a tool first, or start the server with --project DIR")

// rootsInput is the id of that question.
const rootsInput = "roots"

func askForRoots() *mcpserver.InputRequestBuilder {
	return mcpserver.NewInputRequestBuilder("").Roots(rootsInput)
}

// find gives the project of a request. Answers are what the client sent with it, if it can carry any.
func (s *Server) find(ctx context.Context, c caller, given string, answers *mcp.InputResponses) (*projects.Project, error) {
	request := projects.Request{Given: given, Endpoint: c.endpoint, Conversation: c.conversation, Roots: s.rootsOf(ctx, c, answers)}
	project, err := s.projects.Find(request)
	if errors.Is(err, errNeedRoots) && answers == nil {
		// This request cannot ask for the roots, so the server's own project answers it, if there is one.
		request.Roots = func() ([]string, error) { return nil, nil }
		if home, missing := s.projects.Find(request); missing == nil {
			return home, nil
		}
	}
	return project, err
}

func (s *Server) rootsOf(ctx context.Context, c caller, answers *mcp.InputResponses) func() ([]string, error) {
	return func() ([]string, error) {
		if c.can.Roots == nil {
			return nil, nil
		}
		// A 2026 client never says that its roots changed, so it is asked whenever the request allows.
		if known, ok := s.roots.Load(c.session); ok && (!c.modern || answers == nil) {
			return known.([]string), nil
		}
		listed, err := s.askRoots(ctx, c, answers)
		if listed == nil {
			return nil, err
		}
		var roots []string
		for _, root := range listed.Roots {
			roots = append(roots, root.URI)
		}
		if c.session != "" {
			s.roots.Store(c.session, roots)
		}
		return roots, nil
	}
}

// askRoots takes a client that fails to answer for one with no roots.
func (s *Server) askRoots(ctx context.Context, c caller, answers *mcp.InputResponses) (*mcp.ListRootsResult, error) {
	if !c.modern {
		ctx, cancel := s.waitAtMost(ctx, rootsWait)
		defer cancel()
		listed, _ := s.mcp.RequestRoots(ctx, mcp.ListRootsRequest{})
		return listed, nil
	}
	if answers != nil {
		if _, answered := (*answers)[rootsInput]; answered {
			return mcpserver.RootsResponse(*answers, rootsInput), nil
		}
	}
	return nil, errNeedRoots
}

func (s *Server) forgetRootsOnChange(hooks *mcpserver.Hooks) {
	hooks.AddOnUnregisterSession(func(_ context.Context, session mcpserver.ClientSession) { s.roots.Delete(session.SessionID()) })
	s.mcp.AddNotificationHandler(mcp.MethodNotificationRootsListChanged, func(ctx context.Context, _ mcp.JSONRPCNotification) {
		s.roots.Delete(callerOf(ctx).session)
	})
}
