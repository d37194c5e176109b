package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// history is a repository in which others commit to main, and two tasks go on in worktrees of their own.
type history struct {
	t      *testing.T
	random *rand.Rand
	tally  *oracleTally
	log    []string

	folder   string // the project's, in the repository
	upstream *workplace
	places   []*workplace
	current  *workplace
}

// workplace is a worktree. Its Dir is the project's folder.
type workplace struct {
	*cairntest.Repo
	top, task string
	client    *cairntest.Client
	// merged is the last commit of main that it took in; leftOut is the folder that its sparse checkout lacks.
	merged, leftOut string
	// passed and failed hold the states of the files on which a check last did so here.
	passed, failed map[string]bool
}

func pick[T any](h *history, from []T) T { return from[h.random.IntN(len(from))] }

func newHistory(t *testing.T, seed uint64, tally *oracleTally) *history {
	h := &history{t: t, random: rand.New(rand.NewPCG(seed, 0)), tally: tally, folder: []string{"app", "."}[seed%2]}
	repo := cairntest.NewRepo(t, ".gitignore", "gen/\nmachine\n", "shared/s.txt", "ok\n")
	h.upstream = h.workplaceAt(repo, repo.Dir, "main")
	for _, file := range []string{"src/a.go", "src/q.sql", "docs/a.md", "docs/b.md", "lib/a.txt", "lib/b.txt", "tools/unit.sh"} {
		h.write(h.upstream, file, "ok")
	}
	for _, check := range oracleChecks {
		run, _ := json.Marshal(check.run)
		h.upstream.Write(".cairn/contract/"+check.id+".md", fmt.Sprintf("---\nkind: check\nrun: %s\n%s\n---\n", run, check.fields))
	}
	h.upstream.Cairn("init", "--client", "none")
	h.upstream.Cairn("approve", "--all", "--yes")
	h.write(h.upstream, "go.mod", "ok") // after init, which would propose Go's checks for it
	h.upstream.Commit("Set up")

	for _, task := range []string{"one", "two"} {
		top := filepath.Join(t.TempDir(), task)
		repo.Git("worktree", "add", "--quiet", top)
		w := h.workplaceAt(repo, top, task)
		w.merged = strings.TrimSpace(w.Git("rev-parse", "main"))
		h.write(w, "gen/own.txt", "ok")
		w.Cairn("checkpoint", task, "--title", task, "--requirement", "It works", "--write-target", "src", "--write-target", "gen/own.txt")
		w.client = w.Serve()
		h.places = append(h.places, w)
	}
	h.current = h.places[0]
	return h
}

func (h *history) workplaceAt(repo *cairntest.Repo, top, task string) *workplace {
	there := *repo
	there.Dir = filepath.Join(top, h.folder)
	return &workplace{Repo: &there, top: top, task: task, passed: map[string]bool{}, failed: map[string]bool{}}
}

// step does one thing, and gives the worktree to ask about.
func (h *history) step() *workplace {
	w := h.current
	actions := []struct {
		weight int
		name   string
		do     func(*workplace)
	}{
		{24, "check", func(w *workplace) { h.check(w) }},
		{3, "check --force", func(w *workplace) { h.check(w, "--force") }},
		{4, "run", h.runOpen},
		{22, "edit", h.edit},
		{18, "mend", h.mend},
		{4, "rename", h.rename},
		{3, "commit", h.commit},
		{2, "branch", func(w *workplace) { w.Git("checkout", "--quiet", "-b", fmt.Sprint("branch-", len(h.log))) }},
		{3, "rebase", func(w *workplace) { h.takeIn(w, "rebase") }},
		{2, "merge", func(w *workplace) { h.takeIn(w, "merge") }},
		{2, "sparse", h.sparse},
		{2, "fail here and pass elsewhere", h.disagree},
		{4, "move", func(*workplace) { h.current = pick(h, h.places) }},
	}
	var draw []int
	for i, action := range actions {
		for range action.weight {
			draw = append(draw, i)
		}
	}
	action := actions[pick(h, draw)]
	h.log = append(h.log, w.task+": "+action.name)
	action.do(w)
	return h.current
}

func (h *history) note(text string) { h.log[len(h.log)-1] += ", " + text }

// fullPath takes a path from the project's root, or from the worktree's after @top.
func (w *workplace) fullPath(file string) string {
	if rest, fromTop := strings.CutPrefix(file, "@top/"); fromTop {
		return filepath.Join(w.top, rest)
	}
	return filepath.Join(w.Dir, file)
}

// filesUnder names the files as fullPath takes them.
func (w *workplace) filesUnder(places ...string) (files []string) {
	for _, place := range places {
		root := w.fullPath(place)
		_ = filepath.WalkDir(root, func(full string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files = append(files, place+filepath.ToSlash(strings.TrimPrefix(full, root)))
			}
			return nil
		})
	}
	return files
}

func (w *workplace) text(file string) string {
	data, _ := os.ReadFile(w.fullPath(file))
	return string(data)
}

func (h *history) write(w *workplace, file, word string) {
	text := "# " + word + "\n"
	if file == "tools/unit.sh" {
		text += grep("src go.mod tools/unit.sh") + "\n"
	}
	rel, _ := filepath.Rel(w.Dir, w.fullPath(file))
	w.Write(rel, text)
}

// state is all that a check's pass rests on, as it is now.
func (h *history) state(w *workplace, check oracleCheck) string {
	state := check.id
	for _, file := range w.filesUnder(check.bound...) {
		state += "\x00" + file + "\x00" + w.text(file)
	}
	return state
}

func (h *history) edit(w *workplace) {
	file := pick(h, w.filesUnder(everyFile...))
	if h.random.IntN(12) == 0 {
		file = pick(h, []string{"src/new.sql", "src/new.go", "lib/new.txt", "@top/shared/new.txt"})
	}
	word := pick(h, []string{"ok", "fine", "bad", "bad"})
	h.note(file + " " + word)
	h.write(w, file, word)
}

// mend undoes all that makes a check fail or keeps it from running.
func (h *history) mend(w *workplace) {
	if w.leftOut != "" {
		w.Git("sparse-checkout", "disable")
		w.leftOut = ""
	}
	for _, file := range w.filesUnder(everyFile...) {
		if strings.Contains(w.text(file), "bad") {
			h.write(w, file, "ok")
		}
	}
	if os.Remove(w.fullPath("machine")) == nil {
		h.check(w, "--force")
	}
}

func (h *history) rename(w *workplace) {
	file := pick(h, w.filesUnder("src", "lib", "docs"))
	to := path.Join(path.Dir(file), fmt.Sprint("moved-", len(h.log), path.Ext(file)))
	h.note(file + " to " + to)
	if err := os.Rename(w.fullPath(file), w.fullPath(to)); err != nil {
		h.t.Fatal(err)
	}
}

func (h *history) commit(w *workplace) {
	w.Git("add", "--all", "--sparse")
	w.Git("commit", "--quiet", "--allow-empty", "--message", fmt.Sprint("Step ", len(h.log)))
}

// takeIn has someone else commit to main, and brings that in by a merge or a rebase, unless they conflict.
func (h *history) takeIn(w *workplace, verb string) {
	file := pick(h, []string{"docs/a.md", "docs/theirs.md", "src/q.sql", "@top/shared/s.txt"})
	word := pick(h, []string{fmt.Sprint("theirs ", len(h.log)), fmt.Sprint("bad ", len(h.log))})
	h.note(file + " " + word)
	h.write(h.upstream, file, word)
	h.commit(h.upstream)
	h.commit(w)
	if w.Command("git", verb, "--strategy-option=theirs", "main").Run() != nil {
		h.note("conflict")
		_ = w.Command("git", verb, "--abort").Run() // It may not have begun.
		return
	}
	w.merged = strings.TrimSpace(w.Git("rev-parse", "main"))
}

// changedDocs reports whether the docs differ from main's, as the worktree last took them in.
func (h *history) changedDocs(w *workplace) bool {
	return w.Git("diff", "--name-only", w.merged, "--", "docs") != "" || w.Git("ls-files", "--others", "--", "docs") != ""
}

func (h *history) sparse(w *workplace) {
	h.commit(w)
	w.leftOut = pick(h, []string{"docs", schemas.Folder})
	h.note("without " + w.leftOut)
	pattern := w.leftOut + "/"
	if w.leftOut == schemas.Folder {
		pattern = "**/.cairn/contract/" // The task stays, so that there is something to ask about.
	}
	command := w.Command("git", "sparse-checkout", "set", "--no-cone", "/*", "!"+pattern)
	command.Dir = w.top
	if out, err := command.CombinedOutput(); err != nil {
		h.t.Fatalf("%v\n%s", err, out)
	}
}

// disagree makes a check fail here for a cause that no key covers, and then pass in the other worktrees.
func (h *history) disagree(w *workplace) {
	h.write(w, "machine", "bad")
	h.check(w, "--force")
	for _, other := range h.places {
		if other != w {
			h.check(other, "--force")
		}
	}
}
