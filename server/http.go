package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"math"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
	"go.uber.org/zap"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/server/guard"
	"github.com/cairn/cairn/server/internal/envelope"
)

const (
	// Endpoint is the path of the MCP endpoint. Endpoint/NAME is that of one named project.
	Endpoint = "/mcp"
	// AgentHeader lets a client name its agent, which stateless requests cannot otherwise do.
	AgentHeader = "Cairn-Agent"

	maxAgentName = 64
)

// ServeStreamable serves HTTP until ctx ends, and then until the calls in flight are answered.
// A session that has had no request and no open stream for sessionIdle is ended.
func (s *Server) ServeStreamable(ctx context.Context, gate *guard.Guard, sessionIdle time.Duration) error {
	s.ending = ctx
	errorLog := zap.NewStdLog(s.log)
	sessions := &liveSessions{}
	transport := mcpserver.NewStreamableHTTPServer(s.mcp,
		mcpserver.WithSessionIdManager(sessions),
		mcpserver.WithSessionIdleTTL(sessionIdle),
		mcpserver.WithHeartbeatInterval(sessionIdle/3), // mcp-go counts an open stream as idle unless it writes to it.
		mcpserver.WithDisableLocalhostProtection(true), // The guard has checked the Host.
		mcpserver.WithStreamableHTTPLogger(slog.New(slog.NewTextHandler(errorLog.Writer(), &slog.HandlerOptions{Level: slog.LevelError}))),
	)
	endpoint := &endpoint{server: s, transport: transport, sessions: sessions}
	routes := http.NewServeMux()
	for _, pattern := range []string{Endpoint, Endpoint + "/{$}", Endpoint + "/{project}"} {
		routes.Handle(pattern, endpoint)
	}
	err := gate.Serve(ctx, gate.Bearer(routes), errorLog)
	return errors.Join(err, transport.Shutdown(context.WithoutCancel(ctx)))
}

// endpoint does what must come before mcp-go's transport.
type endpoint struct {
	server    *Server
	transport http.Handler
	sessions  *liveSessions
}

func (e *endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	from := origin{endpoint: r.PathValue("project"), agent: plain.Cut(plain.Line(r.Header.Get(AgentHeader)), maxAgentName)}
	if from.endpoint != "" && !e.server.projects.Has(from.endpoint) {
		http.Error(w, "No project has this name. Fix: use one of "+strings.Join(e.server.projects.Names(), ", "), http.StatusNotFound)
		return
	}
	session := r.Header.Get(mcpserver.HeaderKeySessionID)
	if ended, _ := e.sessions.Validate(session); ended && r.Method == http.MethodGet {
		http.Error(w, "Session terminated", http.StatusNotFound)
		return
	}
	about, batch, admitted := admit(w, r)
	if !admitted {
		return
	}
	if session == "" && about.Method == mcp.MethodNotificationCancelled {
		// A stateless client cancels by closing its stream. mcp-go would cancel anyone's request of this id.
		w.WriteHeader(http.StatusAccepted)
		return
	}

	ctx := withOrigin(r.Context(), from)
	if r.Method == http.MethodGet || about.Method == mcp.MethodSubscriptionsListen {
		var cancel context.CancelFunc
		ctx, cancel = e.server.waitAtMost(ctx, math.MaxInt64) // A stream never ends by itself.
		defer cancel()
	}
	if batch != nil {
		e.serveBatch(w, r.WithContext(ctx), batch)
		return
	}
	e.transport.ServeHTTP(w, r.WithContext(ctx))
}

// admit reads the body, and answers for itself if that is past a limit.
func admit(w http.ResponseWriter, r *http.Request) (about envelope.Envelope, batch []json.RawMessage, admitted bool) {
	if r.Method != http.MethodPost {
		return about, nil, true
	}
	// A deadline only fails on a closed connection, which the read reports.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(guard.RequestWait))
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), schemas.MaxRequestBytes)+bytes.MinRead))
	_, err := body.ReadFrom(r.Body)
	about = envelope.Of(body.Bytes())

	status := http.StatusBadRequest
	if _, oversize := errors.AsType[*http.MaxBytesError](err); oversize {
		status = http.StatusRequestEntityTooLarge
		about = envelope.OfOversize(body.Bytes(), nil)
	} else if err != nil {
		http.Error(w, "The request did not arrive whole", status)
		return about, nil, false
	}
	if about.Fault() == nil {
		_ = control.SetReadDeadline(time.Time{})
		r.Body = io.NopCloser(body)
		return about, envelope.Batch(body.Bytes()), true
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(about.Rejection()) // The client may have gone.
	return about, nil, false
}

// liveSessions issues session ids. Unlike mcp-go's stateful manager it keeps nothing of an ended one.
type liveSessions struct{ ids sync.Map }

func (l *liveSessions) Generate() string {
	id := rand.Text()
	l.ids.Store(id, nil)
	return id
}

func (l *liveSessions) Validate(id string) (ended bool, err error) {
	if id == "" {
		return false, errors.New("no session id")
	}
	_, live := l.ids.Load(id)
	return !live, nil
}

func (l *liveSessions) Terminate(id string) (refused bool, err error) {
	l.ids.Delete(id)
	return false, nil
}
