package matrix

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// DefaultTimeout applies to a check that sets none.
const DefaultTimeout = 10 * time.Minute

// Timeout reads a time limit such as 90s, 5m or 1h30m.
func Timeout(text string) (time.Duration, error) {
	if text == "" {
		return DefaultTimeout, nil
	}
	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return 0, fmt.Errorf("timeout %q is not a length of time such as 90s or 5m", text)
	}
	return limit, nil
}

// Fault says why a check cannot run as it is written, or gives "".
func Fault(check schemas.Check) string {
	if len(check.Run) == 0 || strings.TrimSpace(check.Run[0]) == "" {
		return "run names no command"
	}
	if _, err := Timeout(check.Timeout); err != nil {
		return err.Error()
	}
	if check.MaxOutputMegabytes < 0 {
		return "maxOutputMegabytes is negative"
	}
	variables := slices.AppendSeq(slices.Clone(check.PassEnv), maps.Keys(check.Env))
	platforms := slices.Clone(check.Platforms)
	for i, target := range check.Targets {
		// They would be one case, and the pass of one would stand for the other.
		if slices.ContainsFunc(check.Targets[:i], func(other schemas.Target) bool { return other.Name == target.Name }) {
			return fmt.Sprintf("two targets have the name %q", target.Name)
		}
		if strings.Contains(target.Name, "@") {
			return fmt.Sprintf("target name %q holds @", target.Name)
		}
		variables = slices.AppendSeq(variables, maps.Keys(target.Env))
		platforms = append(platforms, target.Platforms...)
	}
	slices.Sort(variables)
	for _, name := range variables {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			return fmt.Sprintf("%q is not the name of an environment variable", name)
		}
	}
	// A misspelt platform would switch the check off everywhere.
	for _, platform := range platforms {
		if system, _, _ := strings.Cut(canonical(platform), "/"); !slices.Contains(systems, system) {
			return fmt.Sprintf("platform %q is not one of %s", platform, strings.Join(systems, ", "))
		}
	}
	return ""
}

var systems = []string{"linux", "darwin", "windows", "freebsd", "openbsd", "netbsd"}

func canonical(platform string) string {
	return strings.NewReplacer("macos", "darwin", "x86_64", "amd64", "x64", "amd64", "aarch64", "arm64").Replace(strings.ToLower(platform))
}

func runsOn(platforms []string, here string) bool {
	return len(platforms) == 0 || slices.ContainsFunc(platforms, func(platform string) bool {
		return strings.HasPrefix(here+"/", canonical(platform)+"/")
	})
}

// CommandLine shows arguments as a person would type them.
func CommandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, word := range argv {
		words[i] = plain.ShellWord(word)
	}
	return plain.Line(strings.Join(words, " "))
}

// RunCommand is what proves a case.
func RunCommand(name string) string {
	if strings.HasPrefix(name, "-") {
		return "cairn check -- " + plain.ShellWord(name)
	}
	return "cairn check " + plain.ShellWord(name)
}

// askApproval is the fix for a check that lacks a valid approval.
func askApproval(id string) string {
	return "ask the owner to review it with `cairn approve " + plain.ShellWord(id) + "`"
}
