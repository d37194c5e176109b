// Package envelope looks over a JSON-RPC message, so that one past a limit
// is refused, under its own id, before anything decodes it.
package envelope

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

const (
	// maxDepth leaves room for the message and its params around a tool's arguments.
	maxDepth = schemas.MaxNesting + 2
	// EndBytes is how much of an oversize message's end to keep. Many clients put the id there.
	EndBytes = 512
	// maxMember is the longest id or method that is kept.
	maxMember = 256
)

// Envelope is what a message says of itself.
type Envelope struct {
	ID     json.RawMessage // nil for a notification
	Method mcp.MCPMethod   // empty for a response

	oversize, tooDeep, unbatchable bool
}

// Of looks over a whole message.
func Of(message []byte) Envelope {
	var e Envelope
	e.read(message)
	if e.tooDeep {
		e.readEnd(message) // The library gives up at some depth.
	}
	return e
}

// Batch gives the members of a batch, which protocol 2025-03-26 has, or nil for any other message.
func Batch(message []byte) (members []json.RawMessage) {
	if !bytes.HasPrefix(bytes.TrimSpace(message), []byte("[")) || json.Unmarshal(message, &members) != nil || len(members) == 0 {
		return nil
	}
	return members
}

// OfMember looks over one message of a batch.
func OfMember(member []byte) Envelope {
	e := Of(member)
	e.unbatchable = member[0] != '{' || e.Method == mcp.MethodInitialize || e.Method == mcp.MethodSubscriptionsListen
	return e
}

// OfOversize looks over the start and the end of a message that was too large to keep.
func OfOversize(start, end []byte) Envelope {
	e := Envelope{oversize: true}
	e.read(start)
	e.readEnd(end)
	return e
}

// read takes the members of the outermost object, as far as the text is JSON that the library will read.
func (e *Envelope) read(text []byte) {
	tokens := plain.Tokens(text)
	for {
		token, err := tokens.ReadToken()
		if err != nil || tokens.StackDepth() == 0 {
			return
		}
		e.tooDeep = e.tooDeep || tokens.StackDepth() > maxDepth
		holder, length := tokens.StackIndex(1)
		if tokens.StackDepth() != 1 || holder != '{' || length%2 == 0 {
			continue
		}
		name := token.String()
		if kind := tokens.PeekKind(); name != "id" && name != "method" || kind == '{' || kind == '[' {
			continue
		}
		value, err := tokens.ReadValue()
		switch {
		case err != nil || len(value) > maxMember:
		case name == "id":
			e.ID = bytes.Clone(value)
		default:
			_ = json.Unmarshal(value, &e.Method) // Anything but a string is no method.
		}
	}
}

// readEnd takes the last members of the outermost object: what follows a comma is those if a brace makes it a whole object.
func (e *Envelope) readEnd(message []byte) {
	end := message[max(len(message)-EndBytes, 0):]
	for {
		var found bool
		_, end, found = bytes.Cut(end, []byte(","))
		if !found {
			return
		}
		if object := append([]byte("{"), end...); json.Valid(object) {
			e.read(object)
			return
		}
	}
}

// Fault names the limit that the message is past, or is nil.
func (e Envelope) Fault() error {
	switch {
	case e.oversize:
		return schemas.BadInput("request", fmt.Sprintf("it is past the limit of %d KiB", schemas.MaxRequestBytes>>10), "send less in one call, and refer to files by path")
	case e.tooDeep:
		return schemas.BadInput("request", fmt.Sprintf("its JSON is nested past the limit of %d levels", schemas.MaxNesting), "flatten the value")
	case e.unbatchable:
		return schemas.BadInput("request", "it cannot be part of a batch", "send it alone, as one JSON object")
	}
	return nil
}

// Rejection answers the message with its Fault, as a protocol error.
func (e Envelope) Rejection() mcp.JSONRPCError {
	var id mcp.RequestId
	if e.Method != "" {
		_ = json.Unmarshal(e.ID, &id) // Without a usable id the answer goes to null.
	}
	return mcp.NewJSONRPCError(id, mcp.INVALID_REQUEST, e.Fault().Error(), nil)
}

// Refusal is Rejection, but a tool call gets a failed result, which is what a model is shown.
func (e Envelope) Refusal() mcp.JSONRPCMessage {
	rejection := e.Rejection()
	if e.Method != mcp.MethodToolsCall || rejection.ID.IsNil() {
		return rejection
	}
	result := mcp.NewToolResultError(rejection.Error.Message)
	result.ResultType = mcp.ResultTypeComplete
	return mcp.NewJSONRPCResultResponse(rejection.ID, result)
}
