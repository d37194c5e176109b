// Package git reads a repository: HEAD straight from its files, the rest by running git.
package git

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Repo is the repository around a project. Its zero Dir means that there is none.
type Repo struct {
	Work      string // the project's root, where commands run
	Top       string // the worktree's root, at or above Work
	Dir       string // this worktree's git folder
	CommonDir string // the git folder that all worktrees share
}

// Discover finds the repository that holds root. A repository in the home
// folder holds dotfiles, not the projects below it.
func Discover(root string) Repo {
	home, _ := os.UserHomeDir()
	for top := root; top == root || top != home; top = filepath.Dir(top) {
		if dir := gitDir(top); dir != "" {
			common := dir
			if pointer, ok := readLine(filepath.Join(dir, "commondir")); ok {
				common = resolve(dir, pointer)
			}
			return Repo{Work: root, Top: top, Dir: dir, CommonDir: common}
		}
		if filepath.Dir(top) == top {
			break
		}
	}
	return Repo{Work: root}
}

func gitDir(top string) string {
	dir := filepath.Join(top, ".git")
	if pointer, ok := readLine(dir); ok {
		dir = resolve(top, strings.TrimPrefix(pointer, "gitdir: "))
	}
	if _, err := os.Stat(filepath.Join(dir, "HEAD")); err != nil {
		return ""
	}
	return dir
}

func readLine(path string) (string, bool) {
	data, err := os.ReadFile(path)
	return strings.TrimSpace(string(data)), err == nil
}

func resolve(base, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(base, path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Exists reports whether the project is in a repository.
func (r Repo) Exists() bool { return r.Dir != "" }

// Prefix is the project's root relative to the worktree's, or "" when they are the same.
func (r Repo) Prefix() string {
	return filepath.ToSlash(strings.TrimLeft(strings.TrimPrefix(r.Work, r.Top), `/\`))
}

// command prepares git to run in the project's root. It takes no optional
// lock, starts no monitor and fetches nothing, so a read stays a read.
func (r Repo) command(options []string, args ...string) *exec.Cmd {
	always := []string{"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.quotePath=false", "-c", "log.showSignature=false"}
	command := exec.Command("git", slices.Concat(always, options, args)...)
	command.Dir = r.Work
	command.Env = environment()
	return command
}

// Command prepares git for a caller that feeds it or reads it as it goes.
func (r Repo) Command(args ...string) *exec.Cmd { return r.command(nil, args...) }

// Run runs git and gives its output. The error holds the first line that git printed.
func (r Repo) Run(args ...string) ([]byte, error) {
	out, err := r.Command(args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && refusedOwner(exit.Stderr) {
		out, err = r.command(r.safeDirectories(), args...).Output()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		reason, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		return out, fmt.Errorf("git %s: %s (%w)", args[0], reason, err)
	}
	return out, err
}

// Fields runs git with arguments that make it end each field with NUL, and gives the fields.
func (r Repo) Fields(args ...string) ([]string, error) {
	out, err := r.Run(args...)
	return slices.DeleteFunc(strings.Split(string(out), "\x00"), func(field string) bool { return field == "" }), err
}

// IsCommitID reports whether text is a hash. Records are edited by people, so check before passing one to git.
func IsCommitID(text string) bool {
	return len(text) >= 7 && len(text) <= 64 && strings.Trim(text, "0123456789abcdef") == ""
}
