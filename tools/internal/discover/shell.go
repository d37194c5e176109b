package discover

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file reads a script's text as a shell would, roughly: most texts have another program's templates in them.

// part is a simple command's text, and the separator that ends it.
type part struct{ text, end string }

var (
	substitution = lazy.Regexp(`\$?\$\(([^()]*)\)`)
	partEnd      = lazy.Regexp("(?s)(.*?)(&&|\\|\\||[;|\n`]|\\$\\()")
	// ignoredLine matches the prefix with which Make and just ignore a failure.
	ignoredLine = lazy.Regexp(`^\s*@?-@?[a-z.$]`)
	// onlyLists matches the call of gofmt that succeeds whatever it lists.
	onlyLists   = lazy.Regexp(`^\s*@?gofmt (-s )?-l `)
	filter      = lazy.Regexp(`^\s*(tee|e?grep|tail|head|cat|sed|awk|sort)\b`)
	passes      = lazy.Regexp(`^[\s(]*(true|:|exit 0|echo\b.*)[\s)]*$`)
	closesBlock = lazy.Regexp(`^[\s)}]*(done|fi|esac)?[\s)}]*$`)
	// keepsFailure matches the signs that a shell stops at a failure, or that the script looks at the status.
	keepsFailure = lazy.Regexp(`\bset -\w*e|errexit|sh -\w*e|SHELLFLAGS.*-\w*e|\$\?|\bexit [1-9$]|\btrap\b|(?m)^\s*(source|\.) |\bif\b`)
)

// partsOf ignores quotes, so it also sees the commands that are passed to another program.
func partsOf(body string) (parts []part) {
	body = strings.NewReplacer("\\\n", " ", `"`, " ", `'`, " ").Replace(body)
	for row := range strings.Lines(body) {
		row, _, _ = strings.Cut(" "+strings.TrimSuffix(row, "\n"), " #")
		// A substitution is a command of its own, and must not cut the one around it in two.
		for inner := substitution().FindStringSubmatch(row); inner != nil; inner = substitution().FindStringSubmatch(row) {
			row = inner[1] + "`" + strings.Replace(row, inner[0], output, 1)
		}
		for _, match := range partEnd().FindAllStringSubmatch(row+"\n", -1) {
			parts = append(parts, part{match[1], match[2]})
		}
	}
	return parts
}

// commandsIn gives the commands of a script. Its file may have settings for the shell, and other scripts beside it.
func (t *tree) commandsIn(dir, body, file string) (all []command) {
	roams := false
	parts := partsOf(body)
	for i, one := range parts {
		c := parse(dir, strings.Trim(strings.TrimPrefix(strings.TrimSpace(one.text), "do "), " \t@+-(){}"))
		switch {
		case len(c.words) == 0 || slices.Contains([]string{"echo", "printf"}, c.words[0]) || strings.HasPrefix(c.words[0], "#"):
		case c.words[0] == "cd" || c.words[0] == "pushd":
			to := strings.Join(c.words[1:], " ")
			// An output is most often the script's own folder, and a variable that of a loop.
			roams = to == "" || strings.ContainsAny(to, "${") && !strings.HasPrefix(to, output)
			if next, found := t.moved(dir, to); found && !roams {
				dir = next
			}
		default:
			c.roams = roams
			c.script = file
			c.unheeded = t.losesStatus(parts[i:], body, file)
			all = append(all, c)
		}
	}
	return all
}

// losesStatus reports whether a script goes on to succeed though the first of some parts fails.
func (t *tree) losesStatus(parts []part, body, file string) bool {
	settings := func() string { return body + t.folder(".").text("./"+file) }
	if ignoredLine().MatchString(parts[0].text) || onlyLists().MatchString(parts[0].text) && parts[0].end == "\n" {
		return true
	}
	if parts[0].end == "|" && filter().MatchString(parts[1].text) {
		return !strings.Contains(settings(), "pipefail") && !strings.Contains(body, "PIPESTATUS")
	}
	for parts[0].end == "&&" {
		parts = parts[1:]
	}
	// The lines of a runner's task each count, and those of a shell's script do not.
	isSequence := parts[0].end == ";" || parts[0].end == "\n" && strings.HasPrefix(strings.TrimSpace(body), "#!")
	switch {
	case parts[0].end == "||":
		return passes().MatchString(parts[1].text) && parts[1].end != "&&" && !strings.Contains(body, "exit 1")
	case isSequence:
		goesOn := slices.ContainsFunc(parts[1:], func(next part) bool { return !closesBlock().MatchString(next.text) })
		return goesOn && !keepsFailure().MatchString(body) && !strings.Contains(settings(), "SHELLFLAGS") && !strings.Contains(settings(), "set shell")
	}
	return false
}
