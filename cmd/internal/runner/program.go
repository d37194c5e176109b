package runner

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/store/disk"
)

// findProgram looks a command up as its own folder and PATH would, which are not Cairn's.
func findProgram(name, dir, searchPath string) (string, error) {
	within := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	if filepath.Base(name) != name {
		found, err := exec.LookPath(within(name))
		if failure, ok := errors.AsType[*exec.Error](err); ok {
			return "", fmt.Errorf("%q cannot be run: %s", name, disk.Cause(failure.Err))
		}
		return found, err
	}
	for _, folder := range filepath.SplitList(searchPath) {
		if found, err := exec.LookPath(filepath.Join(within(folder), name)); err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("%q is not on PATH", name)
}

// interpreterOf names the program that a script's first line asks for. For npm, that is node.
func interpreterOf(program string) string {
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 256))
	line, _, _ := strings.Cut(string(start), "\n")
	command, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(command)
	if len(words) > 0 && filepath.Base(words[0]) == "env" {
		words = slices.DeleteFunc(words[1:], func(word string) bool { return strings.HasPrefix(word, "-") || strings.Contains(word, "=") })
	}
	if !isScript || len(words) == 0 {
		return ""
	}
	return words[0]
}
