//go:build e2e && linux

package e2e

import (
	"context"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

const (
	scopedRule  = "Weights are whole grams, never kilograms."
	deadEnd     = "Raising the pool size only hides the leak"
	poolError   = "FATAL: connection pool exhausted after 64 checkouts in ledger_sync"
	failingTest = "sh test.sh"
	briefHeader = "brief for this project follows"
)

// shop has a rule on one folder, and a test that fails with a known dead end's error.
func shop(t *testing.T) *cairntest.Repo {
	repo := cairntest.NewRepo(t, "parcel/weigh.go", "package parcel\n", "db/pool.go", "package db\n", "test.sh", "echo '"+poolError+"'\nexit 3\n",
		".cairn/contract/grams.md", "---\npaths: [parcel/**]\n---\n"+scopedRule+"\n")
	repo.Cairn("approve", "--all", "--yes")
	repo.Cairn("deadend", "Raise the limit", "--reason", deadEnd, "--error", poolError, "--paths", "db/pool.go")
	return repo
}

func wantCount(t *testing.T, request, text string, want int) {
	t.Helper()
	if got := strings.Count(request, text); got != want {
		t.Errorf("the model's request holds %q %d times, want %d", text, got, want)
	}
}

// With "and-user", every client is set up both in the project and for the user, so each runs several configs.
func TestARuleComesOnceWithItsFileAndADeadEndWithItsError(t *testing.T) {
	for _, c := range []client{claude, codex, gemini, copilot} {
		for _, setUp := range []string{"alone", "and-user"} {
			t.Run(c.name+"-"+setUp, func(t *testing.T) {
				t.Parallel()
				repo := shop(t)
				u := c.signIn(t, repo)
				if setUp == "alone" {
					repo.Cairn("init", "--client", c.name)
				} else {
					repo.Cairn("init", "--client", "all")
					u.atHome().Cairn("init", "--user", "--client", "all")
				}
				read := c.read(filepath.Join(repo.Dir, "parcel/weigh.go"))
				m := c.converseAs(u, repo.Dir, []cairntest.Step{read, read, c.shell(failingTest)})

				wantCount(t, m.opening, briefHeader, 1)
				wantCount(t, m.opening, scopedRule, 0)
				wantCount(t, m.latest, scopedRule, 1)
				wantCount(t, m.latest, deadEnd, strings.Count(m.opening, deadEnd)+1)
				if trails := repo.Cairn("trails"); len(trailID.FindAllString(trails, -1)) != 1 || !strings.Contains(trails, c.name) {
					t.Errorf("want one trail, of %s:\n%s", c.name, trails)
				}
			})
		}
	}
}

func TestGeminiAndCopilotCallCairn(t *testing.T) {
	// Gemini CLI offers this argument on every tool.
	for input, c := range map[string]client{`{"paths":["parcel/weigh.go"],"wait_for_previous":true}`: gemini, `{"paths":["parcel/weigh.go"]}`: copilot} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			repo := shop(t)
			repo.Cairn("init", "--client", c.name)
			m := c.converse(t, repo, []cairntest.Step{
				{Tool: "brief", Input: input, Shows: scopedRule},
				c.read(filepath.Join(repo.Dir, "parcel/weigh.go")),
			})
			if strings.Contains(m.results[1], scopedRule) {
				t.Errorf("the hook repeats what the brief showed: %s", m.results[1])
			}
			// Only the hook before the call can tell the server whose conversation this is.
			if trailID.MatchString(m.results[0]) {
				t.Errorf("the brief offers the conversation its own trail: %s", m.results[0])
			}
		})
	}
}

// A teammate who has not installed Cairn still gets the committed hooks, which then fail.
func TestClientsWorkWhereCairnIsNotInstalled(t *testing.T) {
	for _, c := range []client{claude, codex, gemini, copilot} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			repo := shop(t)
			repo.Cairn("init", "--client", "all")
			u := c.signIn(t, repo)
			for i, variable := range u.env {
				u.env[i] = strings.Replace(variable, "PATH="+filepath.Dir(cairntest.Binary())+":", "PATH=", 1)
			}
			read := c.read(filepath.Join(repo.Dir, "parcel/weigh.go"))
			read.Shows = "package parcel"
			wantCount(t, c.converseAs(u, repo.Dir, []cairntest.Step{read}).latest, briefHeader, 0)
		})
	}
}

func TestAnotherClientGoesOnAfterACutOff(t *testing.T) {
	const request = "Add a tare weight to parcels"
	for first, others := range map[*client][]client{&claude: {codex, gemini}, &codex: {claude}} {
		for _, cause := range []string{"rate-limit", "sigkill"} {
			t.Run(first.name+"-"+cause, func(t *testing.T) {
				t.Parallel()
				repo := shop(t)
				repo.Cairn("init", "--client", "claude,codex,gemini")
				repo.Commit("Set up")

				ctx, kill := context.WithCancel(t.Context())
				defer kill()
				m := startModel(t, []cairntest.Step{
					first.create(filepath.Join(repo.Dir, "parcel/tare.go"), "package parcel"),
					first.shell(failingTest),
				})
				m.cutOff = rateLimit
				if cause == "sigkill" {
					m.cutOff = func(_ http.ResponseWriter, r *http.Request) {
						kill()
						<-r.Context().Done()
					}
				}
				out, err := first.start(ctx, first.signIn(t, repo), repo.Dir, m.url, request).CombinedOutput()
				if err == nil {
					t.Fatalf("%s was not cut off:\n%s", first.name, out)
				}
				m.check(t, string(out))

				for _, next := range others {
					recalled := next.converse(t, repo, []cairntest.Step{{Tool: "recall", Input: `{"id":"$trail"}`}}).results[0]
					for _, want := range []string{request, "parcel/tare.go", failingTest, poolError} {
						if !strings.Contains(recalled, want) {
							t.Errorf("%s was not told %q: %s", next.name, want, recalled)
						}
					}
				}
			})
		}
	}
}

func rateLimit(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusTooManyRequests)
	_, _ = w.Write([]byte(`{"type":"error","error":{"type":"rate_limit_error","message":"The limit is reached"}}`))
}
