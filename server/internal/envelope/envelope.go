// Package envelope looks over a JSON-RPC message in one pass and in constant
// memory, so that one past a limit is refused, under its own id, before anything parses it.
package envelope

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/schemas"
)

const (
	// maxDepth leaves room for the message and its params around a tool's arguments.
	maxDepth = schemas.MaxNesting + 2
	// maxMember is the longest id or method that is kept.
	maxMember = 256
)

// Scanner is fed one message, in pieces of any size. Its zero value is ready.
type Scanner struct {
	size, depth, deepest int
	inText, escaped      bool
	member               []byte // of the outermost object, as far as it was read
	id                   json.RawMessage
	method               mcp.MCPMethod
}

// Scan takes the next piece.
func (s *Scanner) Scan(piece []byte) {
	s.size += len(piece)
	for _, c := range piece {
		outermost := s.depth == 1
		switch {
		case s.escaped:
			s.escaped = false
		case s.inText:
			s.escaped, s.inText = c == '\\', c != '"'
		case c == '"':
			s.inText = true
		case c == '{' || c == '[':
			s.depth++
			s.deepest = max(s.deepest, s.depth)
		case c == '}' || c == ']':
			s.depth--
			fallthrough
		case c == ',':
			if outermost {
				s.endMember()
				continue
			}
		case c <= ' ':
			continue
		}
		if outermost && len(s.member) <= maxMember {
			s.member = append(s.member, c)
		}
	}
}

func (s *Scanner) endMember() {
	if value, found := bytes.CutPrefix(s.member, []byte(`"id":`)); found && len(s.member) <= maxMember && json.Valid(value) {
		s.id = bytes.Clone(value)
	} else if value, found := bytes.CutPrefix(s.member, []byte(`"method":`)); found {
		_ = json.Unmarshal(value, &s.method) // Anything but a string is no method.
	}
	s.member = s.member[:0]
}

// ID is the message's id, or nil.
func (s *Scanner) ID() json.RawMessage { return s.id }

// Method is the message's method. A response has none.
func (s *Scanner) Method() mcp.MCPMethod { return s.method }

// Oversize reports whether what was scanned so far is past the limit of a request.
func (s *Scanner) Oversize() bool { return s.size > schemas.MaxRequestBytes }

// Fault names the limit that the message is past, or is nil.
func (s *Scanner) Fault() error {
	switch {
	case s.Oversize():
		return schemas.BadInput("request", fmt.Sprintf("it is past the limit of %d KiB", schemas.MaxRequestBytes>>10), "send less in one call, and refer to files by path")
	case s.deepest > maxDepth:
		return schemas.BadInput("request", fmt.Sprintf("its JSON is nested %d deep, past the limit of %d", s.deepest-2, schemas.MaxNesting), "flatten the value")
	}
	return nil
}

// Rejection answers the message with its Fault, as a protocol error.
func (s *Scanner) Rejection() mcp.JSONRPCError {
	var id mcp.RequestId
	if s.method != "" {
		_ = json.Unmarshal(s.id, &id) // Without a usable id the answer goes to null.
	}
	return mcp.NewJSONRPCError(id, mcp.INVALID_REQUEST, s.Fault().Error(), nil)
}

// Refusal is Rejection, but a tool call gets a failed result, which is what a model is shown.
func (s *Scanner) Refusal() mcp.JSONRPCMessage {
	rejection := s.Rejection()
	if s.method != mcp.MethodToolsCall || rejection.ID.IsNil() {
		return rejection
	}
	result := mcp.NewToolResultError(rejection.Error.Message)
	result.ResultType = mcp.ResultTypeComplete
	return mcp.NewJSONRPCResultResponse(rejection.ID, result)
}
