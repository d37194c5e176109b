package server

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/cairn/cairn/server/internal/envelope"
)

// batchVersion is the one version of the protocol that has batches. Its clients need not name it in a header.
const batchVersion = "2025-03-26"

// serveBatch passes the members to mcp-go one by one, since it knows no batches, and sends their responses as one list.
func (e *endpoint) serveBatch(w http.ResponseWriter, r *http.Request, members []json.RawMessage) {
	version := r.Header.Get(mcpserver.HeaderKeyProtocolVersion)
	if version != "" && version != batchVersion || r.Header.Get(mcpserver.HeaderKeySessionID) == "" {
		http.Error(w, "A batch needs a session of protocol "+batchVersion+". Fix: send each message alone", http.StatusBadRequest)
		return
	}
	var responses []any
	for _, member := range members {
		if about := envelope.OfMember(member); about.Fault() != nil {
			responses = append(responses, about.Rejection())
			continue
		}
		single := r.Clone(r.Context())
		single.Body = io.NopCloser(bytes.NewReader(member))
		single.ContentLength = int64(len(member))
		reply := &heldReply{header: http.Header{}}
		e.transport.ServeHTTP(reply, single)
		response := reply.response()
		if response != nil {
			responses = append(responses, response)
		} else if reply.status >= http.StatusBadRequest && len(responses) == 0 { // Such as an ended session.
			http.Error(w, reply.body.String(), reply.status)
			return
		}
	}
	if len(responses) == 0 {
		w.WriteHeader(http.StatusAccepted)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(responses) // The client may have gone.
}

// heldReply keeps what the transport writes for one member.
type heldReply struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (h *heldReply) Header() http.Header            { return h.header }
func (h *heldReply) WriteHeader(status int)         { h.status = status }
func (h *heldReply) Write(data []byte) (int, error) { return h.body.Write(data) }

// response is the body's last message: all of it, or the last event of a stream. It is nil if there is none.
func (h *heldReply) response() json.RawMessage {
	body := bytes.TrimSpace(h.body.Bytes())
	last := bytes.TrimPrefix(body[bytes.LastIndexByte(body, '\n')+1:], []byte("data: "))
	if !json.Valid(last) {
		return nil
	}
	return last
}
