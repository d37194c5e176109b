package main

import (
	"bufio"
	"html"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// visitor makes plain HTTP requests of a page.
type visitor struct {
	t *testing.T
	*cairntest.Page
}

// send makes a request with the token, and then with the headers, given as pairs, in place of its own.
func (v visitor) send(method, path string, form url.Values, headers ...string) *http.Response {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.Origin+path, strings.NewReader(form.Encode()))
	if err != nil {
		v.t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+v.Token)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		v.t.Fatal(err)
	}
	return response
}

func (v visitor) expect(code int, method, path string, form url.Values, headers ...string) string {
	v.t.Helper()
	response := v.send(method, path, form, headers...)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != code {
		v.t.Fatalf("%s %s %v: %s, want %d (%v)\n%.2000s", method, path, headers, response.Status, code, err, body)
	}
	return string(body)
}

// sees gets a view, which must hold each text.
func (v visitor) sees(path string, texts ...string) string {
	v.t.Helper()
	body := v.expect(http.StatusOK, http.MethodGet, path, nil)
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(body), text) {
			v.t.Errorf("%s lacks %q:\n%s", path, text, body)
		}
	}
	return body
}

func (v visitor) posts(code int, path string, form url.Values) string {
	v.t.Helper()
	return v.expect(code, http.MethodPost, path, form)
}

// items are what the cards of a view send with an action.
func (v visitor) items(path string) (items []string) {
	v.t.Helper()
	for card := range strings.SplitSeq(v.sees(path), "<article") {
		if match := regexp.MustCompile(`name="item" value="([^"]*)"`).FindStringSubmatch(card); match != nil {
			items = append(items, html.UnescapeString(match[1]))
		}
	}
	return items
}

func TestPageRevealsAndChangesNothingForStrangers(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	note := cairntest.Call[schemas.LearnResult](repo, "learn", schemas.LearnInput{Statement: "The launch is codenamed heron."})
	v := visitor{t, repo.UI()}
	approve := url.Values{"item": v.items("/"), "verdict": {"approve"}}
	before := repo.Read(schemas.KindNote.Path(note.ID))

	for _, stranger := range []struct {
		code    int
		headers []string
	}{
		{http.StatusUnauthorized, []string{"Authorization", ""}},
		{http.StatusUnauthorized, []string{"Authorization", "Bearer wrong"}},
		{http.StatusUnauthorized, []string{"Authorization", "", "Cookie", "token=" + v.Token}},
		{http.StatusForbidden, []string{"Origin", "https://example.com"}},
		{http.StatusForbidden, []string{"Origin", "http://127.0.0.1:1"}},
		{http.StatusForbidden, []string{"Origin", "null"}},
		{http.StatusForbidden, []string{"Host", "example.com"}},
	} {
		for _, path := range []string{"/", "/knowledge", "/knowledge/" + note.ID, "/knowledge/absent", "/tasks", "/contract?path=a", "/checks", "/health", "/drafts", "/trails", "/events"} {
			if body := v.expect(stranger.code, http.MethodGet, path, nil, stranger.headers...); strings.Contains(body, "heron") || strings.Contains(body, v.Token) {
				t.Errorf("%s with %v reveals:\n%s", path, stranger.headers, body)
			}
		}
		for _, path := range []string{"/settle", "/answer", "/edit", "/promote", "/recite", "/undo", "/draft", "/delete-trail", "/repair"} {
			v.expect(stranger.code, http.MethodPost, path, approve, stranger.headers...)
		}
	}
	v.expect(http.StatusUnauthorized, http.MethodPost, "/settle?token="+v.Token, approve, "Authorization", "")
	v.expect(http.StatusForbidden, http.MethodPost, "/settle", approve, "Sec-Fetch-Site", "same-site")
	v.expect(http.StatusNotFound, http.MethodGet, "/settle?"+approve.Encode(), nil)
	v.expect(http.StatusNotFound, http.MethodGet, "/knowledge/..%2F..%2F.git%2Fconfig", nil)
	v.posts(http.StatusRequestEntityTooLarge, "/edit", url.Values{"item": approve["item"], "text": {strings.Repeat("x", schemas.MaxRequestBytes)}})
	if after := repo.Read(schemas.KindNote.Path(note.ID)); after != before {
		t.Errorf("the note changed:\n%s", after)
	}

	first := v.send(http.MethodGet, "/?token="+v.Token, nil, "Authorization", "")
	defer first.Body.Close()
	body, _ := io.ReadAll(first.Body)
	if !strings.Contains(string(body), "heron") || strings.Contains(string(body), v.Token) || len(first.Cookies()) > 0 {
		t.Errorf("the printed address must show the queue, and leave the token in no link or cookie:\n%v\n%s", first.Header, body)
	}
	if policy := first.Header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the content security policy is %q", policy)
	}
	if repo.UI().Token == v.Token {
		t.Error("two runs have the same token")
	}
}

func TestPageShowsStoredTextAsText(t *testing.T) {
	t.Parallel()
	const hostile = `</textarea><script>alert(1)</script><a href="javascript:alert(2)">x</a>` + "\u202e"
	repo := cairntest.NewRepo(t, "a.go", "// "+hostile+"\n")
	note := cairntest.Call[schemas.LearnResult](repo, "learn", schemas.LearnInput{Statement: hostile, Cites: []string{"a.go:1"}})
	repo.Write(".cairn/contract/rule.md", hostile)
	repo.Cairn("approve", "--yes", "rule")
	repo.Cairn("checkpoint", "--task-id", "first", "--title", hostile)
	cairntest.Call[schemas.CheckpointResult](repo, "checkpoint", schemas.TaskFields{
		TaskID: "second", Title: hostile, NextAction: hostile, DependsOn: []string{"first"}, Decisions: []schemas.DecisionInput{{Question: hostile}},
		Evidence: []schemas.EvidenceInput{{URL: "https://example.com/a", Text: hostile}},
	})
	repo.Write(".cairn/knowledge/pasted.md", "Use password=hunter2hunter2 for staging.")

	v := visitor{t, repo.UI()}
	export := repo.Cairn("ui", "--export", "-")
	documents := map[string]string{"the export": export}
	for _, path := range []string{"/", "/tasks", "/tasks/second", "/knowledge", "/knowledge/" + note.ID, "/contract", "/contract/rule", "/contract?path=a.go", "/knowledge?q=" + url.QueryEscape(hostile)} {
		documents[path] = v.sees(path)
	}
	for name, document := range documents {
		if !strings.Contains(document, "&lt;script&gt;alert(1)") || !strings.Contains(document, "&lt;U+202E>") && !strings.Contains(document, "U&#43;202E") {
			t.Errorf("%s does not show the text, with its hidden character spelt out", name)
		}
		for _, markup := range []string{"<script>", `href="javascript`, `href="http`, "\u202e"} {
			if strings.Contains(document, markup) {
				t.Errorf("%s holds %q", name, markup)
			}
		}
	}
	for _, unwanted := range []string{"<script", "<form", "<button", "<link", `href="/`, repo.Dir, "hunter2"} {
		if strings.Contains(export, unwanted) {
			t.Errorf("the export holds %q", unwanted)
		}
	}
}

func TestPageTellsOfChangesAndEndsOnASignal(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	v := visitor{t, repo.UI()}
	stream := v.send(http.MethodGet, "/events", nil)
	defer stream.Body.Close()
	events := bufio.NewScanner(stream.Body)
	if !events.Scan() || !strings.Contains(events.Text(), `"waiting":0`) {
		t.Fatalf("the first event is %q", events.Text())
	}
	repo.Cairn("learn", "Amounts are integer cents.")
	for !strings.Contains(events.Text(), `"waiting":1`) {
		if !events.Scan() {
			t.Fatal("the stream ended")
		}
	}
	if runtime.GOOS == "windows" {
		return
	}
	if err := v.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := v.Wait(); err != nil {
		t.Errorf("with a stream open, it ended with %v", err)
	}
}
