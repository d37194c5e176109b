package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/store/disk"
)

// rawClient writes lines to a server as they are given.
type rawClient struct {
	*cairntest.Server
	t     *testing.T
	lines *bufio.Reader
}

type rawReply struct {
	ID, Result, Params json.RawMessage
	Error              struct {
		Code    int
		Message string
	}
}

func startRaw(t *testing.T, repo *cairntest.Repo) *rawClient {
	server := repo.Start()
	return &rawClient{server, t, bufio.NewReader(server.Out)}
}

func (c *rawClient) send(text string) {
	c.t.Helper()
	_, err := io.WriteString(c.In, text)
	noError(c.t, err)
}

func (c *rawClient) receive() (reply rawReply) {
	c.t.Helper()
	line, err := c.lines.ReadBytes('\n')
	noError(c.t, err)
	noError(c.t, json.Unmarshal(line, &reply))
	return reply
}

func (c *rawClient) ask(line string) rawReply {
	c.t.Helper()
	c.send(line + "\n")
	return c.receive()
}

const pingLine = `{"jsonrpc":"2.0","id":"ping","method":"ping"}`

func learnLine(id int) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"learn","arguments":{"statement":"Fact number %[1]d"}}}`, id)
}

func TestServeRefusesHugeAndDeepLinesAndGoesOn(t *testing.T) {
	t.Parallel()
	c := startRaw(t, cairntest.NewRepo(t))
	c.ask(pingLine)
	before := statusKiB(t, c.Process.Pid, "VmHWM")

	// The id comes last, as the TypeScript SDK writes it.
	c.send(`{"method":"tools/call","params":{"name":"learn","arguments":{"statement":"`)
	megabyte := strings.Repeat("x", 1e6)
	for range 100 {
		c.send(megabyte)
	}
	if reply := c.ask(`"}},"jsonrpc":"2.0","id":7}`); string(reply.ID) != "7" || !strings.Contains(string(reply.Result), "512 KiB") || !strings.Contains(string(reply.Result), `"isError":true`) {
		t.Errorf("a 100 MB line got %s %s", reply.ID, reply.Result)
	}
	if reply := c.ask(`{"jsonrpc":"2.0","id":8,"method":"resources/read","params":` + strings.Repeat("[", 10_000) + strings.Repeat("]", 10_000) + `}`); string(reply.ID) != "8" || !strings.Contains(reply.Error.Message, "limit of 32") {
		t.Errorf("deep JSON got %s %+v", reply.ID, reply.Error)
	}
	for _, line := range []string{`{"jsonrpc":`, `]]]`, `[]`, `"text"`, `{}`} {
		if reply := c.ask(line); reply.Error.Code == 0 {
			t.Errorf("%s got no error", line)
		}
	}
	if reply := c.ask("\n\r\n\ufeff" + pingLine + "\r"); string(reply.ID) != `"ping"` || reply.Result == nil {
		t.Errorf("the next request got %+v", reply)
	}
	if grown := statusKiB(t, c.Process.Pid, "VmHWM") - before; grown > 40<<10 {
		t.Errorf("the server's peak memory grew by %d KiB", grown)
	}
}

// statusKiB is 0 where the system does not say.
func statusKiB(t *testing.T, pid int, field string) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, found := strings.Cut(string(status), field+":")
	if !found {
		return 0
	}
	size, err := strconv.Atoi(strings.Fields(rest)[0])
	noError(t, err)
	return size
}

func TestServeFinishesCallsInFlightBeforeItExits(t *testing.T) {
	for name, stop := range map[string]func(*rawClient) error{
		"EOF":     func(c *rawClient) error { return c.In.Close() },
		"SIGINT":  func(c *rawClient) error { return c.Process.Signal(os.Interrupt) },
		"SIGTERM": func(c *rawClient) error { return c.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if runtime.GOOS == "windows" && name != "EOF" {
				t.Skip("Windows has no signals to send")
			}
			repo := cairntest.NewRepo(t)
			c := startRaw(t, repo)
			c.ask(learnLine(0))
			unlock, err := disk.Lock(t.Context(), filepath.Join(repo.Dir, ".cairn", "local", "write.lock"))
			noError(t, err)
			const calls = 5
			for id := 1; id <= calls; id++ {
				c.send(learnLine(id) + "\n")
			}
			c.ask(pingLine) // Its answer shows that the writes before it were taken, and wait for the lock.
			noError(t, stop(c))
			unlock()

			for range calls {
				if reply := c.receive(); !strings.Contains(string(reply.Result), `"status":"saved"`) {
					t.Errorf("call %s got %s", reply.ID, reply.Result)
				}
			}
			noError(t, c.Wait())
			if notes, _ := filepath.Glob(filepath.Join(repo.Dir, ".cairn", "knowledge", "*.md")); len(notes) != calls+1 {
				t.Errorf("%d notes were kept", len(notes))
			}
		})
	}
}

func TestServeAnswersAPipedBatch(t *testing.T) {
	t.Parallel()
	const calls = 60
	var lines []string
	for id := range calls {
		lines = append(lines, learnLine(id))
	}
	result := cairntest.NewRepo(t).Run(strings.Join(lines, "\n"), "serve") // The last line has no end.
	if saved := strings.Count(result.Stdout, `"status":"saved"`); saved != calls || result.Exit != 0 || result.Stderr != "" {
		t.Errorf("%d of %d calls were answered; exit %d\n%s", saved, calls, result.Exit, result.Stderr)
	}
}
