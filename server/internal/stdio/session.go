package stdio

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
)

// SessionID is the id of the one session that a pair of pipes has.
const SessionID = "stdio"

// session is the client at the other end of the pipes.
type session struct {
	// The in-process session brings mcp-go's own keeping of the client's name, capabilities and log level.
	*mcpserver.InProcessSession

	notifications chan mcp.JSONRPCNotification
	running       chan struct{} // holds a token for each request at work
	ended         <-chan struct{}

	writing sync.Mutex
	out     io.Writer

	lastID  atomic.Int64
	pending sync.Map // a request's id to the channel that waits for its response
}

func newSession(out io.Writer, ended <-chan struct{}) *session {
	return &session{InProcessSession: mcpserver.NewInProcessSession(SessionID, nil), out: out, ended: ended,
		notifications: make(chan mcp.JSONRPCNotification, 256), running: make(chan struct{}, maxRunning)}
}

func (s *session) NotificationChannel() chan<- mcp.JSONRPCNotification { return s.notifications }

func (s *session) RequestElicitation(ctx context.Context, request mcp.ElicitationRequest) (*mcp.ElicitationResult, error) {
	return ask[mcp.ElicitationResult](ctx, s, mcp.MethodElicitationCreate, request.Params)
}

func (s *session) ListRoots(ctx context.Context, _ mcp.ListRootsRequest) (*mcp.ListRootsResult, error) {
	return ask[mcp.ListRootsResult](ctx, s, mcp.MethodListRoots, struct{}{})
}

// ask sends the client a request from inside one of its own.
func ask[Result any](ctx context.Context, s *session, method mcp.MCPMethod, params any) (*Result, error) {
	id := s.lastID.Add(1)
	answered := make(chan []byte, 1)
	key := strconv.FormatInt(id, 10)
	s.pending.Store(key, answered)
	defer s.pending.Delete(key)
	request := mcp.JSONRPCRequest{JSONRPC: mcp.JSONRPC_VERSION, ID: mcp.NewRequestId(id), Request: mcp.Request{Method: string(method)}, Params: params}
	if err := s.send(request); err != nil {
		return nil, err
	}

	// While it waits the request is not at work: the input must go on to its answer.
	<-s.running
	defer func() { s.running <- struct{}{} }()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.ended:
		return nil, errors.New("the connection ended")
	case message := <-answered:
		var response struct {
			Result *Result
			Error  struct{ Message string }
		}
		if err := json.Unmarshal(message, &response); err != nil || response.Result != nil {
			return response.Result, err
		}
		return nil, errors.New("the client refused: " + response.Error.Message)
	}
}

// deliver reports whether the message is a response, and gives it to the request that waits for it, if one still does.
func (s *session) deliver(id json.RawMessage, message []byte) bool {
	if answered, waiting := s.pending.LoadAndDelete(string(id)); waiting {
		answered.(chan []byte) <- message
		return true
	}
	var response struct{ Result, Error json.RawMessage }
	return json.Unmarshal(message, &response) == nil && (response.Result != nil || response.Error != nil)
}

func (s *session) send(message mcp.JSONRPCMessage) error {
	line, err := encode(message)
	if err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err = s.out.Write(line)
	return err
}
