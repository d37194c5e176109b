package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// connect starts a server and gives a client of it.
type connect func(repo *cairntest.Repo, serveArgs []string, options ...client.ClientOption) *cairntest.Client

// eachConnection runs a test in both protocol eras on both transports.
func eachConnection(t *testing.T, test func(*testing.T, connect)) {
	for transport, start := range map[string]func(*cairntest.Repo, ...string) *cairntest.Server{"stdio": (*cairntest.Repo).Start, "http": (*cairntest.Repo).ServeHTTP} {
		for era, version := range eras() {
			t.Run(transport+"-"+era, func(t *testing.T) {
				t.Parallel()
				test(t, func(repo *cairntest.Repo, args []string, options ...client.ClientOption) *cairntest.Client {
					return start(repo, args...).Connect(append(options, version)...)
				})
			})
		}
	}
}

func eras() map[string]client.ClientOption {
	return map[string]client.ClientOption{"2025": cairntest.OlderEra(), "2026": client.WithProtocolVersion(mcp.ProtocolVersion20260728)}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func errorNames(t *testing.T, err error, fragment string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), fragment) {
		t.Errorf("the error is %v, want one with %q", err, fragment)
	}
}

// callText calls a tool with arguments written as JSON, and gives its text.
func callText(t *testing.T, c *cairntest.Client, tool, arguments string) string {
	t.Helper()
	text, err := c.Try(t.Context(), tool, json.RawMessage(arguments), nil)
	noError(t, err)
	return text
}

func entryIDs(entries []schemas.Entry) (ids []string) {
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	return ids
}

func TestServeToolListIsSmallAndTruthful(t *testing.T) {
	t.Parallel()
	raw := startRaw(t, cairntest.NewRepo(t))
	var listed struct {
		Tools []struct {
			Name, Description         string
			InputSchema, OutputSchema json.RawMessage
			Annotations               struct{ ReadOnlyHint, DestructiveHint, OpenWorldHint *bool }
		}
	}
	noError(t, json.Unmarshal(raw.ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).Result, &listed))
	total := 0
	readOnly := []string{}
	for _, tool := range listed.Tools {
		total += len(tool.Name) + len(tool.Description) + len(tool.InputSchema)
		if hints := tool.Annotations; *hints.DestructiveHint || *hints.OpenWorldHint || len(tool.OutputSchema) == 0 || !strings.Contains(string(tool.InputSchema), `"project"`) {
			t.Errorf("%s lacks a schema, or has a hint that makes clients refuse it", tool.Name)
		} else if *hints.ReadOnlyHint {
			readOnly = append(readOnly, tool.Name)
		}
	}
	t.Logf("%d tools in %d bytes", len(listed.Tools), total)
	if total > 8000 || !slices.Equal(readOnly, []string{"brief", "handoff", "recall"}) {
		t.Errorf("%d bytes, want at most 8000; read-only: %v", total, readOnly)
	}
}

func TestServeEveryResultFitsItsSchema(t *testing.T) {
	eachConnection(t, func(t *testing.T, connect connect) {
		c := connect(cairntest.NewRepo(t, cairntest.TourFiles...), nil)
		called := map[string]bool{}
		for _, step := range cairntest.Tour {
			var result any
			text, err := c.Try(t.Context(), step.Tool, json.RawMessage(step.Input), &result)
			noError(t, err)
			document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(schemas.JSON(step.Tool + ".output"))))
			noError(t, err)
			compiler := jsonschema.NewCompiler()
			noError(t, compiler.AddResource("output.json", document))
			noError(t, compiler.MustCompile("output.json").Validate(result))
			structured, err := json.Marshal(result)
			noError(t, err)
			if !strings.Contains(string(structured), step.Shows) || text == "" {
				t.Errorf("%s does not show %q:\n%s\n%s", step.Tool, step.Shows, structured, text)
			}
			called[step.Tool] = true
		}
		listed, err := c.ListTools(t.Context(), mcp.ListToolsRequest{})
		noError(t, err)
		for _, tool := range listed.Tools {
			if !called[tool.Name] {
				t.Errorf("cairntest.Tour does not call %s", tool.Name)
			}
		}
	})
}

func TestServeSecondServerResumesAfterAKill(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "billing/cents.go", "package billing\n")
	first := repo.Serve()
	callText(t, first, "checkpoint", `{"title":"Round refunds","nextAction":"Write the rounding test","writeTargets":[{"path":"billing/cents.go"}]}`)
	callText(t, first, "learn", `{"statement":"Amounts are integer cents","paths":["billing"]}`)
	callText(t, first, "deadend", `{"attempt":"Use float64","reason":"It drifts by a cent","paths":["billing"]}`)
	first.Server.Kill()

	below := *repo
	below.Dir = filepath.Join(repo.Dir, "billing")
	var brief json.RawMessage
	_, err := below.Serve().Try(t.Context(), "brief", nil, &brief)
	noError(t, err)
	if first, _, _ := strings.Cut(string(brief), `","`); !strings.HasPrefix(first, `{"nextAction":`) || !strings.Contains(first, "Write the rounding test") ||
		!strings.Contains(string(brief), "integer cents") || !strings.Contains(string(brief), "drifts by a cent") {
		t.Errorf("the brief is %s", brief)
	}
}

func TestServeEightProcessesLoseNothing(t *testing.T) {
	const processes, notesEach, notesPerCheckpoint = 8, 200, 4
	repo := cairntest.NewRepo(t)
	var clients []*cairntest.Client
	for range processes {
		clients = append(clients, repo.Serve())
	}
	var group sync.WaitGroup
	var acknowledged sync.Map
	for p, c := range clients {
		group.Go(func() {
			for n := range notesEach {
				var note schemas.LearnResult
				fact := fmt.Sprintf("Worker %d found fact %d", p, n)
				_, err := c.Try(t.Context(), "learn", schemas.LearnInput{Statement: fact}, &note)
				acknowledged.Store(note.ID, fact)
				if err == nil && n%notesPerCheckpoint == 0 {
					_, err = c.Try(t.Context(), "checkpoint", schemas.TaskFields{Title: "Shared work", Completed: []string{fact}}, nil)
				}
				if err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	group.Wait()

	notes := 0
	for id, fact := range acknowledged.Range {
		notes++
		if !strings.Contains(repo.Read(schemas.KindNote.Path(id.(string))), fact.(string)) {
			t.Errorf("%s does not hold %q", id, fact)
		}
	}
	tasks := readResource[schemas.Page[schemas.TaskSummary]](t, clients[0], "cairn://tasks")
	if listed := readResource[schemas.Page[schemas.Entry]](t, clients[1], "cairn://knowledge?all=true").Total; notes != processes*notesEach || listed != notes || tasks.Total != 1 {
		t.Fatalf("%d notes were kept, %d are listed, and there are %d tasks", notes, listed, tasks.Total)
	}
	task := readResource[schemas.Task](t, clients[2], "cairn://tasks/"+tasks.Entries[0].ID)
	if want := notes / notesPerCheckpoint; len(task.Completed) != want || task.Revision != want {
		t.Errorf("the task has %d entries at revision %d, want %d", len(task.Completed), task.Revision, want)
	}
}

func TestServeShowsEachChangeInTheNextReply(t *testing.T) {
	for name, args := range map[string][]string{"watcher on": nil, "watcher off": {"--no-watch"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := cairntest.NewRepo(t, "a.go", "package a\n")
			c := repo.Serve(args...)
			shows := func(when, word string, want bool) {
				t.Helper()
				for _, tool := range []string{"recall", "brief"} {
					if text := callText(t, c, tool, `{"query":"`+word+`"}`); strings.Contains(text, "Mind the "+word) != want {
						t.Fatalf("%s: %s should show %q: %v\n%s", when, tool, word, want, text)
					}
				}
			}
			shows("with no .cairn", "walrus", false)
			if _, err := os.Lstat(filepath.Join(repo.Dir, ".cairn")); err == nil {
				t.Fatal("a read created .cairn")
			}
			repo.Git("branch", "bare")

			const note = ".cairn/knowledge/animal.md"
			for i := range 10 {
				inPlace := fmt.Sprintf("walrus%c", 'a'+i)
				renamed := fmt.Sprintf("osprey%c", 'a'+i)
				repo.Write(note, "Mind the "+inPlace)
				shows("after an edit in place", inPlace, true)
				repo.Write("saving", "Mind the "+renamed)
				noError(t, os.Rename(filepath.Join(repo.Dir, "saving"), filepath.Join(repo.Dir, note)))
				shows("after an atomic save", renamed, true)
				shows("after an atomic save", inPlace, false)
			}

			repo.Write(note, "Mind the heron")
			repo.Write(".cairn/contract/lynx.md", "Mind the lynx")
			repo.Cairn("approve", "lynx", "--yes", "--by", "test")
			shows("after an approval", "lynx", true)
			repo.Commit("Share the records")
			repo.Git("checkout", "--quiet", "bare")
			noError(t, os.RemoveAll(filepath.Join(repo.Dir, ".cairn")))
			shows("after a checkout removed .cairn", "heron", false)
			shows("after a checkout removed .cairn", "lynx", false)
			repo.Git("checkout", "--quiet", "main")
			shows("after a checkout restored .cairn", "heron", true)
			shows("after a checkout restored .cairn", "lynx", true)
			repo.Write(note, "Mind the otter")
			shows("after an edit in the restored folder", "otter", true)
		})
	}
}

func TestServeForgivesFormAndNamesFaults(t *testing.T) {
	eachConnection(t, func(t *testing.T, connect connect) {
		repo := cairntest.NewRepo(t, "a.go", "package a\n")
		c := connect(repo, []string{"--log-level", "debug"})
		callText(t, c, "learn", `{"statement":"Retries are capped at three","paths":"[\"a.go\"]","taskId":null}`)
		if text := callText(t, c, "recall", `{"query":"retry","limit":"5","paths":null}`); !strings.Contains(text, "capped at three") {
			t.Errorf("recall gave %s", text)
		}

		_, err := c.Try(t.Context(), "learn", json.RawMessage(`{"stateme":"x"}`), nil)
		errorNames(t, err, "statement")
		_, err = c.Try(t.Context(), "learn", schemas.LearnInput{Statement: strings.Repeat("x", schemas.MaxRequestBytes)}, nil)
		errorNames(t, err, "512 KiB")
		_, err = c.Try(t.Context(), "brief", json.RawMessage(`{"paths":`+strings.Repeat("[", 500)+strings.Repeat("]", 500)+`}`), nil)
		errorNames(t, err, "limit of 32")
		repo.Write(".cairn/tasks/torn.json", `{"title":`)
		_, err = c.Try(t.Context(), "checkpoint", json.RawMessage(`{"taskId":"torn","progress":"x"}`), nil)
		errorNames(t, err, ".cairn/tasks/torn.json")

		secret := "ghp_" + "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"
		_, err = c.Try(t.Context(), "learn", schemas.LearnInput{Statement: "x", Paths: []string{"../" + secret}}, nil)
		errorNames(t, err, "outside the project")
		callText(t, c, "brief", `{}`)
		c.Server.Kill()
		if strings.Contains(c.Server.Log()+err.Error(), secret) || !strings.Contains(c.Server.Log(), "outside the project") {
			t.Errorf("the log holds the secret, or not the error:\n%s", c.Server.Log())
		}
	})
}
