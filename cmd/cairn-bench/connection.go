package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

const token = "benchmark-token-on-loopback"

// connection is one server process and the MCP client that every server is driven through.
type connection struct {
	*client.Client
	process *exec.Cmd
	stdin   io.Closer    // nil over HTTP
	stdout  *timedReader // nil over HTTP
}

// timedReader keeps the time at which bytes last arrived, which is before the client has decoded them.
type timedReader struct {
	io.Reader
	last atomic.Pointer[time.Time]
}

func (r *timedReader) Read(into []byte) (int, error) {
	n, err := r.Reader.Read(into)
	r.last.Store(new(time.Now()))
	return n, err
}

// lastByte is when the latest reply had arrived whole, or zero over HTTP.
func (c *connection) lastByte() time.Time {
	if c.stdout == nil {
		return time.Time{}
	}
	return *c.stdout.last.Load()
}

func connectStdio(ctx context.Context, process *exec.Cmd) (*connection, error) {
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr, process.Start()); err != nil {
		return nil, err
	}
	c := &connection{process: process, stdin: in, stdout: &timedReader{Reader: out}}
	return shakeHands(ctx, c, transport.NewIO(c.stdout, in, io.NopCloser(strings.NewReader(""))))
}

func connectHTTP(ctx context.Context, process *exec.Cmd) (*connection, error) {
	logs, err := process.StderrPipe()
	if err := errors.Join(err, process.Start()); err != nil {
		return nil, err
	}
	for lines := bufio.NewScanner(logs); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), " at http://"); found {
			go func() { _, _ = io.Copy(io.Discard, logs) }()
			link, err := transport.NewStreamableHTTP("http://"+strings.Fields(address)[0], transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + token}))
			if err != nil {
				return nil, errors.Join(err, process.Process.Kill())
			}
			return shakeHands(ctx, &connection{process: process}, link)
		}
	}
	return nil, fmt.Errorf("%s did not start: %w", process, process.Wait())
}

// shakeHands speaks the older protocol era, the one that every peer has.
func shakeHands(ctx context.Context, c *connection, link transport.Interface) (*connection, error) {
	c.Client = client.NewClient(link, client.WithLegacyProtocolOnly()) //nolint:staticcheck // See above.
	err := c.Start(ctx)
	if err == nil {
		_, err = c.Initialize(ctx, mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: "cairn-bench", Version: "1"}}})
	}
	if err != nil {
		c.stop()
		return nil, fmt.Errorf("%s: %w", c.process, err)
	}
	return c, nil
}

// stop ends the server as a client would, so that it saves what it keeps.
func (c *connection) stop() {
	_ = c.Close()
	if c.stdin == nil && c.process.Process.Signal(os.Interrupt) != nil {
		_ = c.process.Process.Kill()
	}
	_ = c.process.Wait()
}

// tool calls a tool, and gives the size of its reply's text.
func (c *connection) tool(ctx context.Context, name string, arguments any) (size int, err error) {
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: name, Arguments: arguments}})
	if err != nil {
		return 0, err
	}
	for _, content := range result.Content {
		if text, ok := mcp.AsTextContent(content); ok {
			size += len(text.Text)
			if result.IsError {
				return 0, errors.New(text.Text)
			}
		}
	}
	return size, nil
}

func (c *connection) resource(ctx context.Context, uri string) (size int, err error) {
	result, err := c.ReadResource(ctx, mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	if err != nil {
		return 0, err
	}
	for _, content := range result.Contents {
		if text, ok := mcp.AsTextResourceContents(content); ok {
			size += len(text.Text)
		}
	}
	return size, nil
}

// residentMB is the process's resident memory, where /proc tells it, and otherwise 0.
func (c *connection) residentMB() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.process.Process.Pid))
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	var kilobytes float64
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes / 1024
}

// cpuTicks is the user and system time that the process has used, in hundredths of a second, where /proc tells it.
func (c *connection) cpuTicks() (ticks int) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", c.process.Process.Pid))
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 12 {
		var user, system int
		_, _ = fmt.Sscan(fields[11]+" "+fields[12], &user, &system)
		return user + system
	}
	return 0
}
