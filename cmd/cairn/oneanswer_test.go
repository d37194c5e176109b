package main

import (
	"fmt"
	"html"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// TestEveryInterfaceGivesOneAnswer asks each question through MCP, the CLI and the page, after
// each step of a generated history. The server and the page stay up, so their caches are tried too.
func TestEveryInterfaceGivesOneAnswer(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			p := newGeneratedProject(t, seed)
			readiness := map[bool]bool{}
			for _, step := range p.steps() {
				step()
				p.askBrief()
				p.askGate()
				p.askHealth()
				p.askQueue()
				readiness[p.askChecks()] = true
			}
			if len(readiness) != 2 {
				t.Errorf("the history never moved the checks' readiness from %v", readiness)
			}
		})
	}
}

type generatedProject struct {
	*cairntest.Repo
	t      *testing.T
	random *rand.Rand
	mcp    *cairntest.Client
	page   visitor
}

var generatedFiles = []string{"api/a.go", "api/v1.2/b.go", "web/a.ts", "docs/design.md"}

func newGeneratedProject(t *testing.T, seed uint64) *generatedProject {
	p := &generatedProject{Repo: cairntest.NewRepo(t), t: t, random: rand.New(rand.NewPCG(seed, 12))}
	for _, file := range generatedFiles {
		p.Write(file, "first\n")
	}
	p.Cairn("init", "--client", "none")
	for i := range 3 {
		p.Write(fmt.Sprintf(".cairn/contract/rule-%d.md", i), fmt.Sprintf("---\npaths: %s\nsources: %s\n---\nRule %d.\n", p.anyScope(), p.anyFile(), i))
		p.Cairn("learn", fmt.Sprint("Note ", i), "--cite", p.anyFile())
	}
	p.writeCheck("always", "**", "--version")
	p.writeCheck("scoped", p.anyScope(), "--version")
	p.Commit("Add the records")
	p.Cairn("checkpoint", "t", "--title", "Work", "--requirement", "It works", "--write-target", p.anyFile())
	p.mcp = p.Serve()
	p.page = visitor{t, p.UI()}
	return p
}

func (p *generatedProject) anyFile() string {
	return generatedFiles[p.random.IntN(len(generatedFiles))]
}

func (p *generatedProject) anyScope() string {
	scopes := []string{"api", "api/*", "**/*.go", "{web,docs}/**", "api/v*"}
	return scopes[p.random.IntN(len(scopes))]
}

func (p *generatedProject) writeCheck(id, scope, argument string) {
	p.Write(".cairn/contract/"+id+".md", fmt.Sprintf("---\nkind: check\npaths: %s\nrun: [git, %s]\n---\n", scope, argument))
}

// steps come back to a proven state before each change that only touches the contract.
func (p *generatedProject) steps() []func() {
	prove := func() {
		noError(p.t, os.RemoveAll(filepath.Join(p.Dir, ".cairn/contract/broken.md")))
		p.writeCheck("scoped", p.anyScope(), "--version")
		p.Run("", "approve", "--all", "--yes")
		p.Run("", "check")
	}
	changes := []func(){
		func() { p.writeCheck("scoped", p.anyScope(), "no-such-command") },
		func() { p.Write(".cairn/contract/broken.md", "---\nkind: check\nrun: [\n---\n") },
		func() { p.Write(p.anyFile(), fmt.Sprintln("edit", p.random.Int())) },
		func() { p.Write(".cairn/contract/rule-0.md", p.Read(".cairn/contract/rule-0.md")+"And more.\n") },
		func() { noError(p.t, os.RemoveAll(filepath.Join(p.Dir, ".cairn/contract/rule-1.md"))) },
		func() { p.Cairn("checkpoint", "t", "--decision", `{"id":"mode","question":"Which mode?"}`) },
	}
	var steps []func()
	for _, at := range p.random.Perm(len(changes))[:4] {
		steps = append(steps, prove, changes[at])
	}
	return steps
}

// agree fails unless the answers, by interface, are all the same.
func (p *generatedProject) agree(question string, answers map[string]string) {
	p.t.Helper()
	if len(slices.Compact(slices.Sorted(maps.Values(answers)))) != 1 {
		p.t.Fatalf("%s has several answers: %q", question, answers)
	}
}

// onPage gives what each match of a pattern captures in a view.
func (p *generatedProject) onPage(path, pattern string) (found []string) {
	p.t.Helper()
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(p.page.sees(path), -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

// badgeOnPage gives the status in the first badge after a piece of a view.
func (p *generatedProject) badgeOnPage(path, after string) string {
	p.t.Helper()
	badges := p.onPage(path, `(?s)`+after+`.*?class="badge \w+">([^<]*)`)
	if len(badges) == 0 {
		p.t.Fatalf("%s has no badge after %s", path, after)
	}
	return strings.ReplaceAll(badges[0], " ", "-")
}

func (p *generatedProject) askBrief() {
	file := p.anyFile()
	overMCP, err := p.mcp.Try(p.t.Context(), "brief", schemas.BriefInput{Paths: []string{file}}, nil)
	noError(p.t, err)
	// The three calls may fall on both sides of a minute.
	ages := regexp.MustCompile(`\d+ min`)
	timeless := func(text string) string { return strings.TrimSpace(ages.ReplaceAllString(text, "")) }
	p.agree("the brief for "+file, map[string]string{
		"MCP":  timeless(overMCP),
		"CLI":  timeless(p.Cairn("brief", file)),
		"page": timeless(strings.Join(p.onPage("/contract?path="+file, `(?s)<pre id="brief"[^>]*>(.*?)</pre>`), "")),
	})
}

func (p *generatedProject) askGate() {
	word := func(status schemas.TaskStatus, gaps []schemas.Gap) string {
		words := []string{string(status)}
		for _, gap := range gaps {
			words = append(words, gap.Code)
		}
		return strings.Join(words, " ")
	}
	input := schemas.HandoffInput{TaskID: "t", Intent: schemas.Complete, MaxChars: 30000}
	overMCP := cairntest.Tool[schemas.HandoffResult](p.mcp, "handoff", input)
	byCLI := cairntest.Call[schemas.HandoffResult](p.Repo, "handoff", input)
	report := printed[schemas.TaskReport](p.Repo, "status", "t", "--json")
	const view = "/tasks/t?gate=complete"
	onPage := append([]string{p.badgeOnPage(view, "<h2>Gate</h2>")}, p.onPage(view, `<li><code class="place">([^<]*)</code>`)...)
	p.agree("the finishing gate", map[string]string{
		"MCP":         word(overMCP.TaskStatus, overMCP.Gaps),
		"CLI handoff": word(byCLI.TaskStatus, byCLI.Gaps),
		"CLI status":  word(report.Gate.TaskStatus, report.Gate.Gaps),
		"page":        strings.Join(onPage, " "),
	})
}

func (p *generatedProject) askChecks() (ready bool) {
	resource := readResource[schemas.Matrix](p.t, p.mcp, "cairn://checks")
	p.agree("whether the checks are ready", map[string]string{
		"MCP":           fmt.Sprint(resource.Ready),
		"CLI report":    fmt.Sprint(printed[schemas.Matrix](p.Repo, "check", "--report", "json").Ready),
		"CLI exit code": fmt.Sprint(p.Run("", "check", "--report", "md").Exit == 0),
		"page":          fmt.Sprint(p.badgeOnPage("/checks", "<h2>The whole matrix") == "ready"),
	})
	for _, row := range resource.Cases {
		lookup := cairntest.Tool[schemas.CacheLookupResult](p.mcp, "cache-lookup", schemas.CacheLookupInput{Check: row.Case})
		p.agree("whether "+row.Case+" is proven", map[string]string{
			"matrix":       fmt.Sprint(row.State == "proven"),
			"cache-lookup": fmt.Sprint(lookup.Status == schemas.CacheHit),
		})
	}
	return resource.Ready
}

func (p *generatedProject) askHealth() {
	p.agree("the project's health", map[string]string{
		"MCP brief":    cairntest.Tool[schemas.BriefResult](p.mcp, "brief", schemas.BriefInput{}).ProjectHealth.Status,
		"MCP resource": readResource[schemas.BriefResult](p.t, p.mcp, "cairn://brief").ProjectHealth.Status,
		"CLI status":   printed[schemas.Status](p.Repo, "status", "--json").ProjectHealth.Status,
		"CLI doctor":   printed[schemas.Diagnosis](p.Repo, "doctor", "--json").ProjectHealth.Status,
		"page":         p.badgeOnPage("/health", "<dt>Project</dt>"),
	})
}

// askQueue compares the records that wait for a yes or a no. Decisions need an answer, so the tool leaves them out.
func (p *generatedProject) askQueue() {
	var overMCP, onPage, byCLI []string
	for _, ref := range cairntest.Tool[schemas.ReviewResult](p.mcp, "review", schemas.ReviewInput{}).Waiting {
		overMCP = append(overMCP, ref.Kind.Dir()+"/"+ref.ID)
	}
	cards := p.page.items("/")
	for _, card := range cards {
		item, err := url.ParseQuery(card)
		noError(p.t, err)
		if item.Get("decision") == "" {
			onPage = append(onPage, schemas.Kind(item.Get("kind")).Dir()+"/"+item.Get("id"))
		}
	}
	for _, match := range regexp.MustCompile(`(?m)^(\S+) \[`).FindAllStringSubmatch(p.Cairn("review"), -1) {
		byCLI = append(byCLI, match[1])
	}
	p.agree("the queue", map[string]string{"MCP": fmt.Sprint(overMCP), "CLI": fmt.Sprint(byCLI), "page": fmt.Sprint(onPage)})

	counted := 0
	for _, count := range printed[schemas.Status](p.Repo, "status", "--json").Waiting {
		counted += count
	}
	p.agree("the queue's length", map[string]string{"CLI status": fmt.Sprint(counted), "page": fmt.Sprint(len(cards))})
}
