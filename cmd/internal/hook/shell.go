package hook

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

var (
	// readers show the files that they are given, and inspectors change nothing either.
	readers    = []string{"cat", "head", "tail", "sed", "awk", "nl", "bat", "less", "more", "grep", "egrep", "rg", "jq", "diff", "get-content", "select-string"}
	inspectors = []string{"cd", "ls", "pwd", "find", "fd", "wc", "tree", "stat", "file", "which", "sort", "uniq", "cut", "tr", "true"}
	// writers change the files that they are given.
	writers = []string{"tee", "touch", "rm", "mv", "truncate", "set-content", "add-content"}
	shells  = []string{"sh", "bash", "zsh"}
)

// maxWords bounds the words of a command that are taken for files.
const maxWords = 64

func outcomeOf(succeeded bool) schemas.CommandOutcome {
	if succeeded {
		return schemas.CommandSucceeded
	}
	return schemas.CommandFailed
}

// readShell adds to an event a command, and the files that it reads and writes as far as its text shows.
func readShell(e *schemas.Event, line, folder string, outcome schemas.CommandOutcome) {
	e.Command = &schemas.Command{Line: line, Outcome: outcome, OnlyReads: true}
	s := script{event: e, folder: folder}
	s.parse(line, true)
	if !e.Command.OnlyReads {
		// A program of any kind may write a file that is named anywhere, as a script in a here-document does.
		words := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("'\"`()[]{}<>,;|&=", r) })
		words = slices.DeleteFunc(words, func(word string) bool { return !strings.ContainsAny(word, "./") })
		for _, word := range words[:min(len(words), maxWords)] {
			e.Named = append(e.Named, within(s.folder, word))
		}
	}
}

// script follows a command line through its statements.
type script struct {
	event  *schemas.Event
	folder string
}

// parse reads a list of statements. Decisive says that they succeeded if the whole line did.
func (s *script) parse(text string, decisive bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		s.event.Command.OnlyReads = false
		return
	}
	s.statements(file.Stmts, decisive)
}

func (s *script) statements(list []*syntax.Stmt, decisive bool) {
	for i, statement := range list {
		s.statement(statement, decisive && i == len(list)-1)
	}
}

func (s *script) statement(statement *syntax.Stmt, decisive bool) {
	decisive = decisive && !statement.Negated && !statement.Background
	for _, redirect := range statement.Redirs {
		s.redirect(redirect)
	}
	switch command := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		s.call(command, decisive)
	case *syntax.BinaryCmd:
		both := decisive && command.Op == syntax.AndStmt
		s.statement(command.X, both)
		s.statement(command.Y, both)
	case *syntax.Subshell:
		inner := *s
		inner.statements(command.Stmts, decisive)
	case *syntax.Block:
		s.statements(command.Stmts, decisive)
	case *syntax.TimeClause:
		if command.Stmt != nil {
			s.statement(command.Stmt, decisive)
		}
	default:
		s.event.Command.OnlyReads = false
	}
}

func (s *script) redirect(redirect *syntax.Redirect) {
	target := literal(redirect.Word)
	switch redirect.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
		if target != "/dev/null" {
			s.event.Command.OnlyReads = false
			s.event.Edited = append(s.event.Edited, s.files([]string{target})...)
		}
	case syntax.RdrIn:
		s.event.Read = append(s.event.Read, s.files([]string{target})...)
	case syntax.Hdoc, syntax.DashHdoc:
		s.event.Edited = append(s.event.Edited, patchedFiles(literal(redirect.Hdoc), s.folder)...)
	default:
	}
}

func (s *script) call(call *syntax.CallExpr, decisive bool) {
	if len(call.Args) == 0 {
		return
	}
	argv := make([]string, len(call.Args))
	for i, word := range call.Args {
		argv[i] = literal(word)
	}
	e := s.event
	if decisive && len(call.Assigns) == 0 {
		e.Command.Decisive = append(e.Command.Decisive, schemas.Invocation{Folder: s.folder, Argv: argv})
	}
	program := strings.ToLower(filepath.Base(argv[0]))
	args := argv[1:]
	inPlace := slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "--in-place") || strings.HasPrefix(arg, "-") && strings.HasPrefix(strings.TrimLeft(arg, "-0Eprn"), "i")
	})
	switch {
	case program == "cd" && len(args) == 1:
		// Some clients report the folder that the command ended in.
		if folder := within(s.folder, args[0]); disk.IsDir(folder) {
			s.folder = folder
		}
	case slices.Contains(shells, program) && len(args) == 2 && strings.HasSuffix(args[0], "c"):
		inner := *s
		inner.parse(args[1], decisive)
	case inPlace && (program == "sed" || program == "perl"), slices.Contains(writers, program):
		e.Command.OnlyReads = false
		e.Edited = append(e.Edited, s.files(args)...)
		if program == "rm" || program == "mv" {
			e.Edited = append(e.Edited, s.removed(args)...)
		}
	case program == "cp" && len(args) > 1:
		e.Command.OnlyReads = false
		e.Edited = append(e.Edited, s.files(args[len(args)-1:])...)
	case slices.Contains(readers, program):
		e.Read = append(e.Read, s.files(args)...)
	case program == "git" && len(args) > 0 && slices.Contains([]string{"diff", "show", "blame", "log", "status", "grep"}, args[0]):
	case !slices.Contains(inspectors, program):
		e.Command.OnlyReads = false
	}
}

// files gives those of the words that name files, with wildcards expanded.
func (s *script) files(words []string) (files []string) {
	for _, word := range words[:min(len(words), maxWords)] {
		paths := []string{within(s.folder, word)}
		if _, err := disk.Lstat(paths[0]); err != nil && strings.Contains(word, "*") {
			paths, _ = filepath.Glob(paths[0]) // A bad pattern names no file.
		}
		for _, path := range paths[:min(len(paths), maxWords)] {
			if stamp, err := disk.Lstat(path); err == nil && !stamp.Mode.IsDir() {
				files = append(files, path)
			}
		}
	}
	return files
}

// removed gives those of the words that name nothing any more, after a command that did not fail.
func (s *script) removed(words []string) (files []string) {
	for _, word := range words[:min(len(words), maxWords)] {
		_, err := disk.Lstat(within(s.folder, word))
		if disk.Absent(err) && !strings.HasPrefix(word, "-") && !strings.Contains(word, "*") && s.event.Command.Outcome != schemas.CommandFailed {
			files = append(files, within(s.folder, word))
		}
	}
	return files
}

// literal gives a word without its quotes. One that needs expanding is empty.
func literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	text, _ := literalParts(word.Parts)
	return text
}

func literalParts(parts []syntax.WordPart) (text string, plain bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += strings.ReplaceAll(part.Value, `\ `, " ")
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			inner, plain := literalParts(part.Parts)
			if !plain {
				return "", false
			}
			text += inner
		default:
			return "", false
		}
	}
	return text, true
}
