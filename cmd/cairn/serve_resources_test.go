package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func resourceText(c *cairntest.Client, uri string) (string, error) {
	result, err := c.ReadResource(c.Server.T.Context(), mcp.ReadResourceRequest{Params: mcp.ReadResourceParams{URI: uri}})
	if err != nil {
		return "", err
	}
	return result.Contents[0].(mcp.TextResourceContents).Text, nil
}

func readResource[Out any](t *testing.T, c *cairntest.Client, uri string) (out Out) {
	t.Helper()
	text, err := resourceText(c, uri)
	noError(t, err)
	noError(t, json.Unmarshal([]byte(text), &out))
	return out
}

func TestServeResourcesAndPrompts(t *testing.T) {
	eachConnection(t, func(t *testing.T, connect connect) {
		repo := cairntest.NewRepo(t,
			".cairn/knowledge/cents.md", "Amounts are cents.", ".cairn/knowledge/重试 once.md", "Retry once.",
			".cairn/deadends/floats.md", "---\nattempt: Use floats\n---\nThey drift.",
			".cairn/contract/tests.md", "---\nkind: check\nrun: [git, status]\n---\nUnit tests.", ".cairn/contract/tabs.md", "Indent with tabs.",
			".cairn/contract/torn.md", "---\npaths: [x/**]\nkind: nonsense\n---\n", ".cairn/tasks/old.json", `{"title":"Old work","lifecycle":"completed"}`)
		repo.Cairn("approve", "cents", "tests", "--yes", "--by", "test")
		c := connect(repo, nil)
		callText(t, c, "checkpoint", `{"taskId":"refunds","title":"Round refunds","nextAction":"Write the test"}`)

		for _, want := range []struct{ uri, with, without string }{
			{"brief", "Write the test", "null"},
			{"contract", `"text":"Indent with tabs.","status":"proposed"`, "null"},
			{"contract", ".cairn/contract/torn.md", "null"},
			{"checks", `"tests"`, "null"},
			{"tasks", "Round refunds", "Old work"},
			{"tasks?all=true", "Old work", "null"},
			{"tasks/refunds", "Write the test", "null"},
			{"tasks/refunds/history", `"revision":1`, "null"},
			{"knowledge", "Amounts are cents", "Retry once"},
			{"knowledge?all=true", "Retry once", "null"},
			{"knowledge/重试 once", `"status":"candidate"`, "null"},
			{"deadends", `"entries":[]`, "They drift"},
			{"deadends/floats", "They drift", "null"},
			{"schemas/checkpoint.input", "ifDigest", "null"},
		} {
			if text, err := resourceText(c, "cairn://"+want.uri); !strings.Contains(text, want.with) || strings.Contains(text, want.without) {
				t.Errorf("%s should hold %q and not %q: %s %v", want.uri, want.with, want.without, text, err)
			}
		}
		for _, uri := range []string{"tasks/absent", "tasks/absent/history", "knowledge/..%2Fcontract%2Ftabs", "schemas/..%2Fembed", "nothing"} {
			_, err := resourceText(c, "cairn://"+uri)
			errorNames(t, err, "not found")
		}

		for ref, want := range map[any][]string{
			mcp.ResourceReference{Type: "ref/resource", URI: "cairn://tasks/{id}"}:     {"old", "refunds"},
			mcp.ResourceReference{Type: "ref/resource", URI: "cairn://knowledge/{id}"}: nil,
			mcp.PromptReference{Type: "ref/prompt", Name: "resume"}:                    {"refunds"},
		} {
			argument := mcp.CompleteArgument{Name: "id", Value: "D"}
			if _, isPrompt := ref.(mcp.PromptReference); isPrompt {
				argument.Name = "taskId"
			}
			result, err := c.Complete(t.Context(), mcp.CompleteRequest{Params: mcp.CompleteParams{Ref: ref, Argument: argument}})
			noError(t, err)
			if !slices.Equal(result.Completion.Values, want) {
				t.Errorf("%v completes to %v, want %v", ref, result.Completion.Values, want)
			}
		}

		for name, want := range map[string]string{"resume": "handoff", "wrap-up": "checkpoint"} {
			prompt, err := c.GetPrompt(t.Context(), mcp.GetPromptRequest{Params: mcp.GetPromptParams{Name: name}})
			noError(t, err)
			if text := mcp.GetTextFromContent(prompt.Messages[0].Content); !strings.Contains(text, want) || !strings.Contains(text, "Write the test") {
				t.Errorf("%s says:\n%s", name, text)
			}
		}

		repo.Write(".cairn/project.json", `{"schemaVersion":1,"projectId":"p","settings":{"hideCandidates":true}}`)
		_, err := resourceText(c, "cairn://deadends/floats")
		errorNames(t, err, "hides")
		if page := readResource[schemas.Page[schemas.Entry]](t, c, "cairn://knowledge?all=true"); !slices.Equal(entryIDs(page.Entries), []string{"cents"}) {
			t.Errorf("with candidates hidden, the list is %+v", page)
		}
	})
}

func TestServePagesHoldEachRecordOnce(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	var want, got []string
	for i := range 230 {
		want = append(want, fmt.Sprintf("note & %03d", i))
		repo.Write(schemas.KindNote.Path(want[i]), "A fact. "+strings.Repeat("More. ", i/200*2000))
	}
	c := repo.Serve()
	for uri := "cairn://knowledge?all=true"; uri != ""; {
		page := readResource[schemas.Page[schemas.Entry]](t, c, uri)
		got = append(got, entryIDs(page.Entries)...)
		uri = page.Next
		// The record that the cursor names goes before the next page is read.
		noError(t, os.Remove(filepath.Join(repo.Dir, schemas.KindNote.Path(got[len(got)-1]))))
		if len(page.Entries) > 100 {
			t.Errorf("a page has %d entries", len(page.Entries))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the pages hold %v", got)
	}
}

// feedOfUpdates gives the URI of each resources/updated.
type feedOfUpdates struct {
	t    *testing.T
	uris chan string
	stop func()
}

// subscribe returns once the server has the subscriptions, in either era.
func subscribe(t *testing.T, c *cairntest.Client, uris ...string) *feedOfUpdates {
	t.Helper()
	feed := &feedOfUpdates{t: t, uris: make(chan string, 100)}
	modern := mcp.IsModernProtocol(c.ProtocolVersion())
	c.OnNotification(func(n mcp.JSONRPCNotification) {
		uri, _ := n.Params.AdditionalFields["uri"].(string)
		if _, tagged := n.Params.Meta[mcp.MetaKeySubscriptionID]; tagged != modern {
			uri = "a wrong subscription id"
		}
		feed.uris <- uri
	})
	if modern {
		var err error
		feed.stop, err = c.ListenAsync(t.Context(), mcp.SubscriptionFilter{ResourceSubscriptions: uris}, nil)
		noError(t, err)
		feed.expect("") // the acknowledgement
		return feed
	}
	for _, uri := range uris {
		subscribeOlder(t, c, uri)
	}
	feed.stop = func() {
		for _, uri := range uris {
			noError(t, c.Unsubscribe(t.Context(), mcp.UnsubscribeRequest{Params: mcp.UnsubscribeParams{URI: uri}})) //nolint:staticcheck // It is the older era's request.
		}
	}
	return feed
}

func subscribeOlder(t *testing.T, c *cairntest.Client, uri string) {
	noError(t, c.Subscribe(t.Context(), mcp.SubscribeRequest{Params: mcp.SubscribeParams{URI: uri}})) //nolint:staticcheck // It is the older era's request.
}

func (feed *feedOfUpdates) expect(want string) {
	feed.t.Helper()
	select {
	case uri := <-feed.uris:
		if uri != want {
			feed.t.Fatalf("notified of %q, want %q", uri, want)
		}
	case <-time.After(time.Minute):
		feed.t.Fatalf("never notified of %q", want)
	}
}

// save replaces a file in one step, so that a subscriber sees one change.
func save(t *testing.T, repo *cairntest.Repo, path, content string) {
	repo.Write("saving", content)
	noError(t, os.MkdirAll(filepath.Dir(filepath.Join(repo.Dir, path)), 0o777))
	noError(t, os.Rename(filepath.Join(repo.Dir, "saving"), filepath.Join(repo.Dir, path)))
}

func TestServeNotifiesSubscribersOfWhatChanged(t *testing.T) {
	eachConnection(t, func(t *testing.T, connect connect) {
		repo := cairntest.NewRepo(t, ".cairn/knowledge/a.md", "One.")
		c := connect(repo, nil)
		feed := subscribe(t, c, "cairn://knowledge/a", "cairn://contract", "cairn://tasks/t")
		save(t, repo, ".cairn/knowledge/b.md", "Nobody asked for this one.")
		save(t, repo, ".cairn/contract/tabs.md", "Indent with tabs.")
		feed.expect("cairn://contract")
		callText(t, c, "checkpoint", `{"taskId":"t","title":"Work"}`)
		feed.expect("cairn://tasks/t")
		save(t, repo, ".cairn/knowledge/a.md", "Two.")
		feed.expect("cairn://knowledge/a")
		noError(t, os.Remove(filepath.Join(repo.Dir, ".cairn/knowledge/a.md")))
		feed.expect("cairn://knowledge/a")

		feed.stop()
		if !mcp.IsModernProtocol(c.ProtocolVersion()) {
			subscribeOlder(t, c, "cairn://knowledge/b")
			for _, text := range []string{"Once.", "Twice."} {
				save(t, repo, ".cairn/contract/tabs.md", text)
				save(t, repo, ".cairn/knowledge/b.md", text)
				feed.expect("cairn://knowledge/b")
			}
		}
	})
}

func TestServeNotifiesOfTheHeadAndWithNoWatcher(t *testing.T) {
	for name, c := range map[string]struct{ files, args []string }{
		"watched":   {files: []string{".cairn/knowledge/a.md", "One."}},
		"no .cairn": {},
		"no watch":  {files: []string{".cairn/knowledge/a.md", "One."}, args: []string{"--no-watch"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := cairntest.NewRepo(t, c.files...)
			feed := subscribe(t, repo.Serve(c.args...), "cairn://brief")
			repo.Git("checkout", "--quiet", "-b", "team/topic")
			feed.expect("cairn://brief")
			repo.Commit("Move the head")
			feed.expect("cairn://brief")
			save(t, repo, ".cairn/tasks/t.json", `{"title":"Work"}`)
			feed.expect("cairn://brief")
		})
	}
}
