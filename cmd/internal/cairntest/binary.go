// Package cairntest runs the real cairn binary on real files, for tests.
package cairntest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/store/storetest"
)

// coverageVariable names a folder into which every run of the binary writes its coverage.
const coverageVariable = "CAIRN_COVERAGE_DIR"

// BinaryVariable names a cairn to test in place of a fresh build.
const BinaryVariable = "CAIRN_TEST_BINARY"

var binary string

// Main builds the binary once, runs a package's tests and removes it. Call it from TestMain.
func Main(m *testing.M) {
	os.Exit(func() int {
		dir, err := os.MkdirTemp("", "cairn-test-")
		if err == nil {
			defer os.RemoveAll(dir)
			err = build(dir)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "cannot build cairn:", err)
			return 1
		}
		return m.Run()
	}())
}

func build(dir string) error {
	binary = os.Getenv(BinaryVariable)
	if binary != "" {
		return nil
	}
	// The tests of permissions run it as another user.
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	binary = filepath.Join(dir, "cairn")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	args := []string{"build", "-o", binary}
	// Under `go test -race` the binary is where the races would be.
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if os.Getenv(coverageVariable) != "" {
		args = append(args, "-cover", "-covermode=atomic")
	}
	if out, err := exec.Command("go", append(args, "github.com/cairn/cairn/cmd/cairn")...).CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	return nil
}

// Binary is the path of the cairn that Main built.
func Binary() string { return binary }

// Env is an environment with the binary on its PATH, and none of the user's git or Cairn settings.
func Env(home string) []string {
	env := slices.DeleteFunc(storetest.Env(home), func(entry string) bool { return strings.HasPrefix(entry, "PATH=") })
	env = append(env, "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	if dir := os.Getenv(coverageVariable); dir != "" {
		env = append(env, "GOCOVERDIR="+dir)
	}
	return append(env, "GORACE=atexit_sleep_ms=0 halt_on_error=1")
}

// stopForCoverage lets a server end by itself when coverage is measured, since a killed one writes none.
func stopForCoverage(server *os.Process, wait func() error) {
	if os.Getenv(coverageVariable) != "" && server.Signal(os.Interrupt) == nil {
		_ = wait()
	}
}
