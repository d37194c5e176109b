// Package storetest makes real git repositories for the tests of any layer.
package storetest

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Repo is a scratch git repository with one commit.
type Repo struct {
	T   testing.TB
	Dir string
	Env []string
}

// NewRepo makes a repository, and commits the files, given as pairs of path and content.
func NewRepo(t testing.TB, files ...string) *Repo {
	t.Helper()
	_, err := exec.LookPath("git")
	if err != nil && runtime.GOOS == "windows" {
		t.Skip("needs git, which Wine does not have")
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	repo := &Repo{T: t, Dir: dir, Env: Env(t.TempDir())}
	for i := 0; i < len(files); i += 2 {
		repo.Write(files[i], files[i+1])
	}
	repo.Git("init", "--quiet")
	repo.Commit("Start")
	return repo
}

// Write saves a file, and makes its folders.
func (r *Repo) Write(path, content string) {
	r.T.Helper()
	full := filepath.Join(r.Dir, path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(full), 0o777), os.WriteFile(full, []byte(content), 0o666)); err != nil {
		r.T.Fatal(err)
	}
}

// Read gives a file's content.
func (r *Repo) Read(path string) string {
	r.T.Helper()
	data, err := os.ReadFile(filepath.Join(r.Dir, path))
	if err != nil {
		r.T.Fatal(err)
	}
	return string(data)
}

// Command prepares a program to run in the repository.
func (r *Repo) Command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir, command.Env = r.Dir, r.Env
	return command
}

// Git runs git, which must succeed, and gives its output.
func (r *Repo) Git(args ...string) string {
	r.T.Helper()
	out, err := r.Command("git", args...).CombinedOutput()
	if err != nil {
		r.T.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return string(out)
}

// Commit commits everything that git does not ignore.
func (r *Repo) Commit(subject string) {
	r.T.Helper()
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", subject)
}

// Env is an environment with none of the user's git or Cairn settings.
func Env(home string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + home, "USERPROFILE=" + home, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=2",
		"GIT_CONFIG_KEY_0=init.defaultBranch", "GIT_CONFIG_VALUE_0=main",
		"GIT_CONFIG_KEY_1=gc.auto", "GIT_CONFIG_VALUE_1=0",
		"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}
