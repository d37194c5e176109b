package cairntest

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/cairn/cairn/store/storetest"
)

// Repo is a scratch git repository in which the binary can be run.
type Repo struct{ storetest.Repo }

// NewRepo makes a repository, and commits the files, given as pairs of path and content.
func NewRepo(t testing.TB, files ...string) *Repo {
	t.Helper()
	repo := &Repo{*storetest.NewRepo(t, files...)}
	repo.Env = Env(t.TempDir())
	return repo
}

// Result is how a run of cairn ended.
type Result struct {
	Stdout, Stderr string
	Exit           int
}

// Run runs cairn with this standard input.
func (r *Repo) Run(stdin string, args ...string) Result {
	r.T.Helper()
	var stdout, stderr bytes.Buffer
	command := r.Command(binary, args...)
	command.Stdin = bytes.NewBufferString(stdin)
	command.Stdout = &stdout
	command.Stderr = &stderr
	if err := command.Run(); command.ProcessState == nil {
		r.T.Fatal(err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Exit: command.ProcessState.ExitCode()}
}

// Cairn runs cairn, which must exit with 0, and gives its output.
func (r *Repo) Cairn(args ...string) string {
	r.T.Helper()
	result := r.Run("", args...)
	if result.Exit != 0 {
		r.T.Fatalf("cairn %v: exit %d\n%s%s", args, result.Exit, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Call runs a tool through the CLI, and gives its structured result whatever the exit code.
func Call[Out any](r *Repo, tool string, input any) (out Out) {
	r.T.Helper()
	arguments, err := json.Marshal(input)
	if err != nil {
		r.T.Fatal(err)
	}
	result := r.Run(string(arguments), tool, "--input", "-", "--json")
	if err := json.Unmarshal([]byte(result.Stdout), &out); err != nil {
		r.T.Fatalf("cairn %s %s: exit %d\n%s%s", tool, arguments, result.Exit, result.Stdout, result.Stderr)
	}
	return out
}
