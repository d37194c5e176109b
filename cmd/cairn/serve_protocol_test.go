package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

const (
	initializeWithBatches = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-03-26","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	batchOfThree          = `[{"jsonrpc":"2.0","method":"notifications/initialized"},{"jsonrpc":"2.0","id":1,"method":"ping"},` +
		`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"learn","arguments":{"statement":"Prices are in cents"}}},7]`
)

func checkBatchReply(t *testing.T, reply string) {
	t.Helper()
	var responses []struct {
		ID            int
		Result, Error json.RawMessage
	}
	err := json.Unmarshal([]byte(reply), &responses)
	if err != nil || len(responses) != 3 || responses[0].ID != 1 || !strings.Contains(string(responses[1].Result), `"saved"`) || responses[2].Error == nil {
		t.Errorf("got %s, %v", reply, err)
	}
}

func TestServeAnswersABatchWithAList(t *testing.T) {
	t.Parallel()
	result := cairntest.NewRepo(t).Run(initializeWithBatches+"\n"+batchOfThree+"\n", "serve")
	_, reply, _ := strings.Cut(result.Stdout, "\n")
	checkBatchReply(t, reply)

	url := cairntest.NewRepo(t).ServeHTTP().URL
	_, session := postMCP(t, url, initializeWithBatches)
	_, _, reply = exchange(t, url, batchOfThree, "Mcp-Session-Id", session)
	checkBatchReply(t, reply)
	if status, _ := postMCP(t, url, batchOfThree, "Mcp-Session-Id", session, "Mcp-Protocol-Version", "2025-06-18"); status != 400 {
		t.Errorf("a version that has no batches got %d", status)
	}
}

func TestServeSendsNoResponseToACancelledListen(t *testing.T) {
	t.Parallel()
	listen := func(id string) string {
		return `{"jsonrpc":"2.0","id":"` + id + `","method":"subscriptions/listen","params":{"notifications":{"resourceSubscriptions":["cairn://tasks"]},"_meta":{` +
			`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}` + "\n"
	}
	cancel := `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"dropped"}}` + "\n"
	result := cairntest.NewRepo(t).Run(listen("dropped")+listen("kept")+cancel, "serve")
	// The other one gets a result, or an error if the input ends before it is acknowledged.
	if strings.Contains(result.Stdout, `"id":"dropped"`) || !strings.Contains(result.Stdout, `"id":"kept",`) {
		t.Errorf("got %s", result.Stdout)
	}
}

func TestServeAcknowledgesAListenBeforeItEndsIt(t *testing.T) {
	t.Parallel()
	// Cairn's prompts never change, so each of these streams ends at once.
	var input strings.Builder
	for id := range 50 {
		fmt.Fprintf(&input, `{"jsonrpc":"2.0","id":"n%d","method":"subscriptions/listen","params":{"notifications":{"promptsListChanged":true},"_meta":{`+
			`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`+"\n", id)
	}
	acknowledged, ended := 0, 0
	for line := range strings.Lines(cairntest.NewRepo(t).Run(input.String(), "serve").Stdout) {
		switch {
		case strings.Contains(line, "subscriptions/acknowledged"):
			acknowledged++
		case strings.Contains(line, `"result"`):
			ended++
		}
		if ended > acknowledged {
			t.Fatalf("a result came before its acknowledgement: %s", line)
		}
	}
	if ended == 0 {
		t.Error("no stream ended")
	}
}
