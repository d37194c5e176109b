package hook

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// unescaper leaves every other backslash, which in PowerShell parts a path.
var unescaper = strings.NewReplacer(`\ `, " ", `\[`, "[", `\]`, "]", `\(`, "(", `\)`, ")", `\$`, "$", `\&`, "&")

// text gives a word without its quotes, and with the line's own variables filled in. One that needs more is empty.
func (s *script) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	text, _ := s.textOfParts(word.Parts)
	return text
}

func (s *script) textOfParts(parts []syntax.WordPart) (text string, known bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += unescaper.Replace(part.Value)
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			inner, known := s.textOfParts(part.Parts)
			if !known {
				return "", false
			}
			text += inner
		case *syntax.ParamExp:
			value := s.valueOf(part)
			if value == "" {
				return "", false
			}
			text += value
		default:
			return "", false
		}
	}
	return text, true
}

// valueOf gives $NAME or ${NAME}, and "" for any other expansion.
func (s *script) valueOf(expansion *syntax.ParamExp) string {
	const longestPath = 4096
	if expansion.Param == nil {
		return ""
	}
	name := expansion.Param.Value
	written := int(expansion.End().Offset() - expansion.Pos().Offset())
	switch {
	case written != len("$"+name) && written != len("${"+name+"}"), len(s.variables[name]) > longestPath:
		return ""
	case name == "PWD":
		return s.folder
	default:
		return s.variables[name]
	}
}

// withoutWrappers drops a program that only runs another, and passes on its status.
func withoutWrappers(argv []string) []string {
	for {
		own := 0
		switch argv[0] {
		case "timeout":
			own = 2
		case "command", "exec", "nice", "env":
			own = 1
		}
		if own == 0 || len(argv) <= own || strings.HasPrefix(argv[1], "-") || strings.Contains(argv[own], "=") {
			return argv
		}
		argv = argv[own:]
	}
}

// withoutRevisions turns git's HEAD:a.go into a.go.
func withoutRevisions(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		if _, file, found := strings.Cut(word, ":"); found && !filepath.IsAbs(word) {
			words[i] = file
		}
	}
	return words
}

// files gives those of the words that name files, with braces and wildcards expanded.
func (s *script) files(words []string) (files []string) {
	for _, word := range words[:min(len(words), maxWords)] {
		paths := []string{within(s.folder, word)}
		if _, err := disk.Lstat(paths[0]); err != nil && strings.ContainsAny(word, "*{") {
			paths = s.matches(word)
		}
		for _, path := range paths[:min(len(paths), maxWords)] {
			if stamp, err := disk.Lstat(path); err == nil && !stamp.Mode.IsDir() {
				files = append(files, path)
			}
		}
	}
	return files
}

// matches expands a word's first list in braces, and its wildcards.
func (s *script) matches(word string) (paths []string) {
	patterns := []string{word}
	before, rest, _ := strings.Cut(word, "{")
	if list, after, closed := strings.Cut(rest, "}"); closed {
		patterns = strings.SplitN(list, ",", maxWords)
		for i, choice := range patterns {
			patterns[i] = before + choice + after
		}
	}
	for _, pattern := range patterns {
		found, _ := filepath.Glob(within(s.folder, pattern)) // A bad pattern names no file.
		paths = append(paths, found...)
	}
	return paths
}

// removed gives those of the words that name nothing any more, after a command that did not fail.
func (s *script) removed(words []string) (files []string) {
	for _, word := range words[:min(len(words), maxWords)] {
		_, err := disk.Lstat(within(s.folder, word))
		if disk.Absent(err) && !strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "*{") && s.event.Command.Outcome != schemas.CommandFailed {
			files = append(files, within(s.folder, word))
		}
	}
	return files
}
