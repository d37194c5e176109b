package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/store/disk"
)

// syncedWriteRow is the floor under every write: one file, synced, renamed, and its folder synced.
func (f *fixture) syncedWriteRow() *row {
	return &row{via: "floor", name: "synced file write", prepare: func() func() (int, error) {
		data := []byte(f.fresh().text)
		path := filepath.Join(f.dir, "home", fmt.Sprint(f.written))
		return func() (int, error) { return 0, disk.Replace(path, data, 0o666, filepath.Dir(path)) }
	}}
}

// cannedRow is the floor under a read: a server that does no work, and sends one of Cairn's replies again and again.
// What is left is the pipe and the client's own decoding.
func (f *fixture) cannedRow(ctx context.Context, cairn *connection, call toolCall) (*row, *connection, error) {
	result, err := cairn.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: call.tool, Arguments: call.arguments()}})
	reply, encodeErr := json.Marshal(result)
	self, selfErr := os.Executable()
	file := filepath.Join(f.dir, "canned-"+call.tool)
	if err := errors.Join(err, encodeErr, selfErr, os.WriteFile(file, reply, 0o666)); err != nil {
		return nil, nil, err
	}
	c, err := connectStdio(ctx, f.command(self, cannedArgument, file))
	call.name, call.job = "a canned "+call.tool+" reply", ""
	return toolRows(ctx, "floor", c, []toolCall{call})[1], c, err
}

// cannedArgument starts this program as that server.
const cannedArgument = "serve-canned"

func serveCanned(file string) error {
	reply, err := os.ReadFile(file)
	for lines := bufio.NewScanner(os.Stdin); err == nil && lines.Scan(); {
		var request struct {
			ID     json.RawMessage `json:"id"`
			Method mcp.MCPMethod   `json:"method"`
		}
		err = json.Unmarshal(lines.Bytes(), &request)
		if err != nil || request.ID == nil {
			continue
		}
		result := reply
		if request.Method == mcp.MethodInitialize {
			result = []byte(`{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"canned","version":"1"}}`)
		}
		_, err = fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.ID, result)
	}
	return err
}
