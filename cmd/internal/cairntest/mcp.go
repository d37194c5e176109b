package cairntest

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// Token is the bearer token of every server that ServeHTTP starts.
const Token = "test-token"

// Server is a running `cairn serve`. It is killed when the test ends.
type Server struct {
	*exec.Cmd
	T testing.TB
	// In and Out are its standard input and output.
	In  io.WriteCloser
	Out io.Reader
	// URL is its MCP endpoint, if it serves HTTP.
	URL string

	log func() string
	// Wait waits for the process to end. It may be called again.
	Wait func() error
}

// Start runs `cairn serve` with these arguments, and sends it nothing.
func (r *Repo) Start(args ...string) *Server {
	r.T.Helper()
	s := &Server{Cmd: r.Command(binary, append([]string{"serve"}, args...)...), T: r.T}
	// Pipes of our own stay readable after Wait, so that no last reply is lost.
	out, outEnd, outErr := os.Pipe()
	logs, logEnd, logErr := os.Pipe()
	in, inErr := s.StdinPipe()
	s.In = in
	s.Out = out
	s.Stdout = outEnd
	s.Stderr = logEnd
	s.Wait = sync.OnceValue(s.Cmd.Wait)
	if err := errors.Join(outErr, logErr, inErr, s.Start(), outEnd.Close(), logEnd.Close()); err != nil {
		r.T.Fatal(err)
	}

	url := make(chan string, 1)
	logged := make(chan string, 1)
	go func() {
		var log strings.Builder
		for lines := bufio.NewScanner(logs); lines.Scan(); {
			log.WriteString(lines.Text() + "\n")
			if _, rest, found := strings.Cut(lines.Text(), " at http://"); found {
				url <- "http://" + strings.Fields(rest)[0]
			}
		}
		close(url)
		logged <- log.String()
	}()
	s.log = sync.OnceValue(func() string { return <-logged })
	r.T.Cleanup(func() {
		stopForCoverage(s.Process, s.Wait)
		s.Kill()
		if log := s.log(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
			r.T.Errorf("the server's log:\n%s", log)
		}
		_ = errors.Join(out.Close(), logs.Close())
	})
	if len(args) > 0 && args[0] == "--http" {
		s.URL = <-url
		if s.URL == "" {
			r.T.Fatalf("the server did not start:\n%s", s.Log())
		}
	}
	return s
}

// Kill ends the server as SIGKILL does, and waits for it.
func (s *Server) Kill() {
	_ = s.Process.Kill() // It may have ended already.
	_ = s.Wait()
}

// Log waits for the server to end, and gives all that it wrote to standard error.
func (s *Server) Log() string { return s.log() }

// Serve starts a server on stdio, and connects to it in the 2026 era.
func (r *Repo) Serve(args ...string) *Client {
	r.T.Helper()
	return r.Start(args...).Connect()
}

// ServeHTTP starts a server on a free loopback port. Connect gives clients of it.
func (r *Repo) ServeHTTP(args ...string) *Server {
	r.T.Helper()
	withToken := *r
	withToken.Env = append([]string{"CAIRN_TOKEN=" + Token}, r.Env...)
	return withToken.Start(append([]string{"--http", "0"}, args...)...)
}

// Client is an MCP client of a Server.
type Client struct {
	*client.Client
	Server *Server
}

// OlderEra makes a client speak the protocol of before 2026, with its handshake and sessions.
func OlderEra() client.ClientOption {
	return client.WithLegacyProtocolOnly() //nolint:staticcheck // Clients of the older era are in use.
}

// Connect shakes hands, in the 2026 era unless OlderEra is among the options.
func (s *Server) Connect(options ...client.ClientOption) *Client {
	s.T.Helper()
	return s.ConnectAs("cairntest", options...)
}

// ConnectAs is Connect for a client that gives this name.
func (s *Server) ConnectAs(name string, options ...client.ClientOption) *Client {
	s.T.Helper()
	listen := transport.WithContinuousListening() //nolint:staticcheck // Clients of the older era are in use.
	var link transport.Interface
	var err error
	if s.URL == "" {
		link = transport.NewIO(s.Out, s.In, io.NopCloser(strings.NewReader("")))
	} else if link, err = transport.NewStreamableHTTP(s.URL, listen, transport.WithHTTPLogger(slog.New(slog.DiscardHandler)),
		transport.WithHTTPHeaders(map[string]string{"Authorization": "Bearer " + Token})); err != nil {
		s.T.Fatal(err)
	}
	c := &Client{Client: client.NewClient(link, options...), Server: s}
	if err = c.Start(s.T.Context()); err == nil {
		_, err = c.Initialize(s.T.Context(), mcp.InitializeRequest{Params: mcp.InitializeParams{ClientInfo: mcp.Implementation{Name: name, Version: "1"}}})
	}
	if err != nil {
		s.Kill()
		s.T.Fatalf("cannot connect: %v\n%s", err, s.Log())
	}
	return c
}

// Try calls a tool and decodes its structured result into out, which may be nil. A result with
// isError is an error with its text. It never fails the test, so any goroutine may call it.
func (c *Client) Try(ctx context.Context, tool string, input, out any) (text string, err error) {
	result, err := c.CallTool(ctx, mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: input}})
	if err != nil {
		return "", err
	}
	for _, content := range result.Content {
		text += mcp.GetTextFromContent(content)
	}
	if result.IsError {
		return text, errors.New(text)
	}
	if out != nil {
		err = json.Unmarshal(result.RawStructuredContent, out)
	}
	return text, err
}

// Tool calls a tool over MCP, which must succeed, and gives its structured result.
func Tool[Out any](c *Client, tool string, input any) (out Out) {
	t := c.Server.T
	t.Helper()
	if _, err := c.Try(t.Context(), tool, input, &out); err != nil {
		t.Fatalf("%s %+v: %v", tool, input, err)
	}
	return out
}
