// Package stdio carries MCP over a pair of pipes. It stands in for mcp-go's
// transport, which has no limit on a line, cancels the calls in flight at EOF,
// and parses each request and each result several times over.
package stdio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"
	"go.uber.org/zap"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/server/internal/envelope"
)

const (
	// maxRunning bounds the requests at work, and so the memory that a client can pin. Further ones wait in the pipe.
	maxRunning = 16
	readBuffer = 64 << 10
)

type transport struct {
	server  *mcpserver.MCPServer
	session *session
	log     *zap.Logger
	in      *bufio.Reader

	// calls outlives the input, so that what was begun is finished. listens ends with it.
	calls, listens context.Context
	stop           context.CancelCauseFunc
	// turn hands the input to a worker that is waiting for it.
	turn chan struct{}

	mu       sync.Mutex // orders the start of a request against the end of the transport
	inFlight sync.WaitGroup

	listening sync.Map // the id of a subscriptions/listen request to the function that cancels it
	// closings carries the responses to those requests, each of which must follow the notifications of its stream.
	closings chan mcp.JSONRPCMessage
}

// Serve answers messages until the input ends or ctx does, and then until each request that it took is answered.
func Serve(ctx context.Context, server *mcpserver.MCPServer, in io.Reader, out io.Writer, log *zap.Logger) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	client := newSession(out, ctx.Done())
	if err := server.RegisterSession(ctx, client); err != nil {
		return err
	}
	defer server.UnregisterSession(ctx, client.SessionID())
	ctx = server.WithContext(ctx, client)

	t := &transport{server: server, session: client, log: log, in: bufio.NewReaderSize(in, readBuffer),
		calls: context.WithoutCancel(ctx), listens: ctx, stop: stop, turn: make(chan struct{}), closings: make(chan mcp.JSONRPCMessage)}
	go t.work()
	context.AfterFunc(ctx, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.inFlight.Wait()
		close(t.closings)
	})
	t.forward()
	if err := context.Cause(ctx); errors.Is(err, errInput) {
		return err
	}
	return nil
}

var errInput = errors.New("cannot read standard input")

// forward sends what is queued, until the last request is answered.
func (t *transport) forward() {
	for {
		select {
		case notification := <-t.session.notifications:
			t.send(notification)
		case response, open := <-t.closings:
			if !open {
				return
			}
			for range len(t.session.notifications) {
				t.send(<-t.session.notifications)
			}
			t.send(response)
		}
	}
}

// work reads until it has a request, hands the input to another worker and answers the
// request itself. So no call waits for a thread to wake, and a slow one holds up no other.
func (t *transport) work() {
	for {
		answer := t.next()
		if answer == nil {
			return
		}
		select {
		case t.turn <- struct{}{}:
		default:
			go t.work()
		}
		answer()
		select {
		case <-t.turn:
		case <-t.listens.Done():
			return
		}
	}
}

// next deals with the messages whose order matters, and gives the first that can run beside others. It gives nil at the end.
func (t *transport) next() (answer func()) {
	for {
		message, about, err := t.read()
		switch {
		case err != nil:
			t.stop(err)
			return nil
		case about.Fault() != nil:
			t.send(about.Refusal())
		case len(message) == 0:
		case about.Method == mcp.MethodNotificationCancelled && t.cancelListen(message):
		case about.Method == "" && t.session.deliver(about.ID, message):
		case !t.begin():
			return nil
		case about.Method == mcp.MethodSubscriptionsListen:
			return t.listen(about.ID, message)
		default:
			t.session.running <- struct{}{}
			answer := func() {
				t.handle(message)
				<-t.session.running
			}
			if members := envelope.Batch(message); members != nil {
				return func() {
					t.handleBatch(members)
					<-t.session.running
				}
			}
			if about.ID != nil && about.Method != mcp.MethodInitialize {
				return answer
			}
			answer()
		}
	}
}

// read gives the next line. Of one past the limit it gives only the envelope.
func (t *transport) read() ([]byte, envelope.Envelope, error) {
	var line, end []byte
	size := 0
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var piece []byte
		piece, err = t.in.ReadSlice('\n')
		piece = bytes.TrimSuffix(piece, []byte("\n"))
		if size <= schemas.MaxRequestBytes {
			line = append(line, piece...)
		}
		size += len(piece)
		end = append(end[max(len(end)-envelope.EndBytes, 0):], piece[max(len(piece)-envelope.EndBytes, 0):]...)
	}
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, envelope.Envelope{}, errors.Join(errInput, err)
	case err != nil && size == 0:
		return nil, envelope.Envelope{}, err
	case size > schemas.MaxRequestBytes:
		return nil, envelope.OfOversize(line, end), nil
	}
	return line, envelope.Of(line), nil
}

func (t *transport) begin() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	open := t.listens.Err() == nil
	if open {
		t.inFlight.Add(1)
	}
	return open
}

func (t *transport) handle(message []byte) {
	defer t.inFlight.Done()
	if response := t.respond(t.calls, message); response != nil {
		t.send(response)
	}
}

// handleBatch answers the members in order, and sends their responses as one list.
func (t *transport) handleBatch(members []json.RawMessage) {
	defer t.inFlight.Done()
	var responses []mcp.JSONRPCMessage
	for _, member := range members {
		about := envelope.OfMember(member)
		switch {
		case about.Fault() != nil:
			responses = append(responses, about.Rejection())
		case about.Method == "" && t.session.deliver(about.ID, member):
		default:
			if response := t.respond(t.calls, member); response != nil {
				responses = append(responses, response)
			}
		}
	}
	if len(responses) > 0 {
		t.send(responses)
	}
}

// respond gives nil for a notification.
func (t *transport) respond(ctx context.Context, message []byte) (response mcp.JSONRPCMessage) {
	defer func() {
		if fault := recover(); fault != nil {
			t.log.Error("panic", zap.Any("fault", fault), zap.Stack("stack"))
			response = mcp.NewJSONRPCError(mcp.NewRequestId(envelope.Of(message).ID), mcp.INTERNAL_ERROR, "internal error; the server's log has the cause", nil)
		}
	}()
	return t.server.HandleMessage(ctx, message)
}

// errCancelled ends a subscriptions/listen request that the client gave up. The protocol forbids a response to it.
var errCancelled = errors.New("the client cancelled the request")

// listen makes the request known before the next message is read, since that may cancel it.
func (t *transport) listen(id json.RawMessage, message []byte) (answer func()) {
	ctx, cancel := context.WithCancelCause(t.listens)
	t.listening.Store(string(id), &cancel)
	return func() {
		defer t.inFlight.Done()
		response := t.respond(ctx, message)
		if response != nil && !errors.Is(context.Cause(ctx), errCancelled) {
			t.closings <- response
		}
		t.listening.CompareAndDelete(string(id), &cancel)
		cancel(nil)
	}
}

// cancelListen reports whether a cancellation is that of a subscriptions/listen request, and ends it.
func (t *transport) cancelListen(notification []byte) bool {
	var cancelled struct {
		Params struct{ RequestID json.RawMessage }
	}
	_ = json.Unmarshal(notification, &cancelled) // One with no usable id names no request.
	cancel, found := t.listening.LoadAndDelete(string(cancelled.Params.RequestID))
	if found {
		(*cancel.(*context.CancelCauseFunc))(errCancelled)
	}
	return found
}

func (t *transport) send(message mcp.JSONRPCMessage) {
	if err := t.session.send(message); err != nil {
		t.log.Warn("cannot answer, so the server stops", zap.Error(err))
		t.stop(err)
	}
}
