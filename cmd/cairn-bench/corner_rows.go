package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
)

const (
	deletedFiles   = 400
	laterCommits   = 8000
	untrackedFiles = 100_000
	globRules      = 200
	largeFileBytes = 3 << 30

	cornerRounds = 7
	viaCorner    = "corner"
	gitIdentity  = "-c user.name=bench -c user.email=bench@example.com -c gc.auto=0"
)

// corner is an unusual project, with rows that time it beside what it should be close to.
type corner struct {
	name  string
	build func(*fixture) ([]*row, error)
}

var corners = []corner{
	{"deleted files", (*fixture).deletedFilesRows},
	{"untracked files", (*fixture).untrackedFilesRows},
	{"large target", (*fixture).largeTargetRows},
	{"commit hook", (*fixture).commitHookRows},
}

// measureCorners builds each project that -only picks by "corner NAME". None depends on the number of notes.
func measureCorners(o options, text *corpus, dir string) error {
	r := report{options: o}
	for _, c := range corners {
		via := viaCorner + " " + c.name
		if !o.only.MatchString(via) {
			continue
		}
		fmt.Fprintln(os.Stderr, "Preparing", via)
		f := newFixture(o, text, filepath.Join(dir, strings.ReplaceAll(c.name, " ", "-")), 0)
		err := errors.Join(f.put("README.md", []byte("A project.\n"), nil), os.MkdirAll(filepath.Join(f.dir, "home"), 0o777),
			f.do("git", "init", "--quiet"), f.do(f.cairn, "init", "--client", "none"), f.commit())
		if err != nil {
			return err
		}
		rows, err := c.build(f)
		if err != nil {
			return err
		}
		for _, row := range rows {
			row.via = via
		}
		time.Sleep(idleTime) // Lets the stamps grow old enough to be trusted.
		if err := f.interleave(rows, min(o.rounds, cornerRounds)); err != nil {
			return err
		}
		r.add(rows)
	}
	if len(r.rows) > 0 {
		fmt.Print("\n## Unusual projects\n\n")
		r.printRows(os.Stdout)
	}
	return nil
}

// plainRow times one command line, which is the same each time.
func (f *fixture) plainRow(name, program, line string) *row {
	return f.commandRow("", name, "", func() *exec.Cmd { return f.command(program, strings.Fields(line)...) })
}

func (f *fixture) emptyCommit() error {
	return f.do("git", strings.Fields(gitIdentity+" commit --quiet --allow-empty --message Next")...)
}

func (f *fixture) startTask(target string) error {
	_, err := output(withInput(f.command(f.cairn, "checkpoint", "--input", "-"), schemas.TaskFields{
		TaskID: taskID(0), Title: "Change a file",
		Requirements: []schemas.Requirement{{Text: f.line()}}, WriteTargets: []schemas.WriteTargetInput{{Path: target}},
	}))
	return err
}

func (f *fixture) deletedFilesRows() ([]*row, error) {
	for n := range deletedFiles {
		file := fmt.Sprintf("old/%d.txt", n)
		if err := errors.Join(f.put(file, []byte(f.line()), nil), f.do(f.cairn, "learn", f.fresh().text, "--cite", file)); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(f.commit(), os.RemoveAll(filepath.Join(f.project, "old")), f.commit(), f.addCommits(laterCommits)); err != nil {
		return nil, err
	}
	const brief = "brief README.md"
	afterCommit := f.commandRow("", fmt.Sprintf("brief after a commit, %d cited files deleted %d commits ago", deletedFiles, laterCommits), "", func() *exec.Cmd {
		_ = f.emptyCommit() // It worked while the project was built.
		return f.command(f.cairn, strings.Fields(brief)...)
	})
	// The other row's commit must not be new to this one.
	again := f.commandRow("", "brief again", "", func() *exec.Cmd {
		_ = f.do(f.cairn, strings.Fields(brief)...)
		return f.command(f.cairn, strings.Fields(brief)...)
	})
	return []*row{afterCommit, again}, f.emptyCommit()
}

// addCommits lengthens the present branch, with one small change in each commit.
func (f *fixture) addCommits(count int) error {
	var stream strings.Builder
	for n := range count {
		fmt.Fprintf(&stream, "commit refs/heads/long\ncommitter bench <bench@example.com> %d +0000\ndata 4\nNext\n", time.Now().Unix())
		if n == 0 {
			stream.WriteString("from HEAD^0\n")
		}
		fmt.Fprintf(&stream, "M 644 inline count.txt\ndata 9\n%08d\n\n", n)
	}
	load := f.command("git", "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	_, err := output(load)
	return errors.Join(err, f.do("git", "merge", "--quiet", "--ff-only", "long"))
}

// untrackedFilesRows has rules that match no file, since those must be tried on all.
func (f *fixture) untrackedFilesRows() ([]*row, error) {
	shapes := []string{"**/*.ext%d", "**/part%d/*.js", "src/**/*_%d.{ts,tsx}", "**/gen%d*.js"}
	for n := range globRules {
		rule := fmt.Sprintf("---\npaths: [%q]\n---\nKeep to convention %d.\n", fmt.Sprintf(shapes[n%len(shapes)], n), n)
		if err := f.put(schemas.KindRule.Path(fmt.Sprint("rule-", n)), []byte(rule), nil); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(f.do(f.cairn, "approve", "--all", "--yes"), f.commit(), f.startTask("README.md")); err != nil {
		return nil, err
	}
	const perFolder = 100
	for n := range untrackedFiles {
		if err := f.put(fmt.Sprintf("src/module%d/folder%d/file%d.js", n/perFolder/30, n/perFolder, n%perFolder), nil, nil); err != nil {
			return nil, err
		}
	}
	return []*row{
		f.plainRow(fmt.Sprintf("handoff, complete, %d untracked files and %d glob rules", untrackedFiles, globRules), f.cairn, "handoff "+taskID(0)+" --intent complete"),
		f.plainRow("git status, listing each file", "git", "status --porcelain --untracked-files=all"),
	}, nil
}

// largeTargetRows has a sparse file, so that the disk needs no room for it.
func (f *fixture) largeTargetRows() ([]*row, error) {
	const target = "model.bin"
	err := errors.Join(f.put(target, nil, nil), f.startTask(target), os.Truncate(filepath.Join(f.project, target), largeFileBytes))
	return []*row{
		f.plainRow(fmt.Sprintf("brief, a write target of %d GB", largeFileBytes>>30), f.cairn, "brief"),
		f.plainRow("version", f.cairn, "version"),
	}, err
}

// commitHookRows runs a command that takes a second, unless it is replayed.
func (f *fixture) commitHookRows() ([]*row, error) {
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' run --inputs README.md -- sleep 1\n", f.cairn)
	hooks := filepath.Join(f.project, ".git", "hooks")
	err := errors.Join(os.MkdirAll(hooks, 0o777), os.WriteFile(filepath.Join(hooks, "pre-commit"), []byte(script), 0o777))
	const commit = gitIdentity + " commit --quiet --allow-empty --message Next"
	return []*row{
		f.plainRow("git commit, with `cairn run -- sleep 1` in its hook", "git", commit),
		f.plainRow("git commit, with no hook", "git", commit+" --no-verify"),
	}, err
}
