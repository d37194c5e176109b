package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

const initializeLine = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

func postMCP(t *testing.T, url, body string, headers ...string) (status int, session string) {
	t.Helper()
	status, session, _ = exchange(t, url, body, headers...)
	return status, session
}

// exchange posts one message, with the test token unless the headers, given in pairs, replace it.
func exchange(t *testing.T, url, body string, headers ...string) (status int, session, reply string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(body))
	noError(t, err)
	headers = append([]string{"Content-Type", "application/json", "Authorization", "Bearer " + cairntest.Token}, headers...)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	noError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	noError(t, err)
	return response.StatusCode, response.Header.Get("Mcp-Session-Id"), string(data)
}

func TestServeHTTPIsClosedByDefault(t *testing.T) {
	t.Parallel()
	url := cairntest.NewRepo(t).ServeHTTP("--allow-host", "Box.test").URL
	port, onLoopback := strings.CutPrefix(strings.TrimSuffix(url, "/mcp"), "http://127.0.0.1")
	if !onLoopback {
		t.Fatalf("a bare port listens at %s", url)
	}
	for _, c := range []struct {
		header, value string
		want          int
	}{
		{"Authorization", "bearer " + cairntest.Token, 200},
		{"Authorization", "", 401},
		{"Authorization", "Bearer ", 401},
		{"Authorization", "Bearer wrong", 401},
		{"Authorization", "Basic " + cairntest.Token, 401},
		{"Host", "LOCALHOST" + port, 200},
		{"Host", "[::1]" + port, 200},
		{"Host", "box.test" + port, 200},
		{"Host", "other.test" + port, 403},
		{"Host", "127.0.0.1.other.test", 403},
		{"Origin", "http://localhost" + port, 200},
		{"Origin", "http://other.test" + port, 403},
		{"Origin", "http://localhost:1", 403},
		{"Origin", "null", 403},
	} {
		if status, _ := postMCP(t, url, initializeLine, c.header, c.value); status != c.want {
			t.Errorf("%s: %q gives %d, want %d", c.header, c.value, status, c.want)
		}
	}
	if status, _ := postMCP(t, url, strings.Repeat(" ", schemas.MaxRequestBytes)+initializeLine); status != http.StatusRequestEntityTooLarge {
		t.Errorf("an oversize body gives %d", status)
	}
}

func TestServeNoAuthIsForLoopbackAlone(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	url := repo.ServeHTTP("--no-auth").URL
	open, _ := postMCP(t, url, initializeLine, "Authorization", "")
	foreign, _ := postMCP(t, url, initializeLine, "Origin", "http://other.test")
	if open != 200 || foreign != 403 {
		t.Errorf("with no token: %d; from another site: %d", open, foreign)
	}
	for _, args := range []string{"--http 0.0.0.0:0", "--http [::]:0", "--http 0 --allow-host box.test", ""} {
		if result := repo.Run("", strings.Fields("serve --no-auth "+args)...); result.Exit != 2 || !strings.Contains(result.Stderr, "--no-auth") {
			t.Errorf("%q: exit %d, %s", args, result.Exit, result.Stderr)
		}
	}
}

func TestServeGeneratesAPrivateToken(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the settings folder is elsewhere")
	}
	repo := cairntest.NewRepo(t)
	config := cairntest.NewRepo(t)
	repo.Env = append(repo.Env, "XDG_CONFIG_HOME="+config.Dir)
	first := repo.Start("--http", "0")
	second := repo.Start("--http", "0")
	token := strings.TrimSpace(config.Read("cairn/token"))
	path := filepath.Join(config.Dir, "cairn", "token")
	for _, server := range []*cairntest.Server{first, second} {
		refused, _ := postMCP(t, server.URL, initializeLine)
		accepted, _ := postMCP(t, server.URL, initializeLine, "Authorization", "Bearer "+token)
		server.Kill()
		if refused != 401 || accepted != 200 || strings.Contains(server.Log(), token) || !strings.Contains(server.Log(), path) {
			t.Errorf("another token gives %d, its own %d; the log:\n%s", refused, accepted, server.Log())
		}
	}
	info, err := os.Stat(path)
	noError(t, err)
	if seen := repo.Git("status", "--porcelain") + config.Git("status", "--porcelain"); info.Mode().Perm() != 0o600 || seen != "" {
		t.Errorf("the file's mode is %v, and git sees %q", info.Mode(), seen)
	}
	noError(t, os.Chmod(path, 0o644))
	if result := repo.Run("", "serve", "--http", "0"); result.Exit != 2 || !strings.Contains(result.Stderr, "open to other users") {
		t.Errorf("a readable token file gives exit %d, %s", result.Exit, result.Stderr)
	}
}

func TestServeEndsIdleSessionsAndKeepsListeningOnes(t *testing.T) {
	t.Parallel()
	server := cairntest.NewRepo(t).ServeHTTP("--session-idle", "2s")
	listening := server.Connect(cairntest.OlderEra())
	session := listening.GetSessionId()
	_, idle := postMCP(t, server.URL, initializeLine)
	// A probe counts as use, so each waits longer than the last.
	for pause := 3200 * time.Millisecond; ; pause *= 2 {
		time.Sleep(pause)
		if status, _ := postMCP(t, server.URL, pingLine, "Mcp-Session-Id", idle); status == http.StatusNotFound {
			break
		} else if pause > 10*time.Second {
			t.Fatalf("the idle session still gives %d", status)
		}
	}
	if status, _ := postMCP(t, server.URL, pingLine, "Mcp-Session-Id", session); status != 200 {
		t.Errorf("the session with an open stream gives %d", status)
	}
}

func TestServeHTTPStopsWithStreamsOpen(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no signals to send")
	}
	server := cairntest.NewRepo(t).ServeHTTP()
	for _, era := range eras() {
		subscribe(t, server.Connect(era), "cairn://tasks")
	}
	noError(t, server.Process.Signal(syscall.SIGTERM))
	noError(t, server.Wait())
}

func TestServeTellsAgentsApart(t *testing.T) {
	t.Parallel()
	server := cairntest.NewRepo(t).ServeHTTP()
	for name, pair := range map[string][2]*cairntest.Client{
		"sessions":  {server.ConnectAs("codex-mcp-client", cairntest.OlderEra()), server.ConnectAs("codex-mcp-client", cairntest.OlderEra())},
		"stateless": {server.ConnectAs("claude-code", client.WithProtocolVersion(mcp.ProtocolVersion20260728)), server.ConnectAs("cursor-vscode")},
	} {
		callText(t, pair[0], "checkpoint", `{"taskId":"`+name+`","title":"Claimed","claim":"take"}`)
		for i, c := range pair {
			if claim := cairntest.Tool[schemas.BriefResult](c, "brief", schemas.BriefInput{TaskID: name}).Task.Claim; claim == nil || claim.Mine != (i == 0) {
				t.Errorf("%s: client %d sees the claim %+v", name, i, claim)
			}
		}
	}
}

func TestServeKeepsOneNotificationForASessionThatIsNotListening(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, ".cairn/knowledge/a.md", "Start.")
	server := repo.ServeHTTP()
	_, session := postMCP(t, server.URL, initializeLine)
	postMCP(t, server.URL, `{"jsonrpc":"2.0","id":2,"method":"resources/subscribe","params":{"uri":"cairn://knowledge/a"}}`, "Mcp-Session-Id", session)
	witness := subscribe(t, server.Connect(), "cairn://knowledge/a")
	for _, text := range []string{"One.", "Two.", "Three."} {
		save(t, repo, ".cairn/knowledge/a.md", text)
		witness.expect("cairn://knowledge/a")
	}
	// What waited comes with the session's next reply.
	if _, _, body := exchange(t, server.URL, pingLine, "Mcp-Session-Id", session); strings.Count(body, "resources/updated") != 1 {
		t.Errorf("the reply is %s", body)
	}
}
