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

const (
	// maxWords bounds the words of a command that are taken for files.
	maxWords = 64
	// maxRounds bounds the rounds of a line's loops that are followed.
	maxRounds = 32
)

func outcomeOf(succeeded bool) schemas.CommandOutcome {
	if succeeded {
		return schemas.CommandSucceeded
	}
	return schemas.CommandFailed
}

// readShell adds to an event a command, and the files that it reads and writes as far as its text shows.
func readShell(e *schemas.Event, line, folder string, outcome schemas.CommandOutcome) {
	e.Command = &schemas.Command{Line: line, Outcome: outcome, OnlyReads: true}
	s := script{event: e, folder: folder, variables: map[string]string{}, rounds: new(int)}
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
	// variables are those that the line itself has set.
	variables map[string]string
	rounds    *int
}

// parse reads a list of statements. Decisive says that they succeeded if the whole line did.
func (s *script) parse(text string, decisive bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		s.runs(false)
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
	case *syntax.ForClause:
		s.loop(command)
	default:
		s.runs(false)
	}
}

// runs notes a program that does more than show files.
func (s *script) runs(decisive bool) {
	s.event.Command.OnlyReads = false
	s.event.Command.Masked = !decisive
}

func (s *script) loop(loop *syntax.ForClause) {
	list, overWords := loop.Loop.(*syntax.WordIter)
	if !overWords {
		s.runs(false)
		return
	}
	for _, item := range list.Items {
		*s.rounds++
		if *s.rounds > maxRounds {
			s.runs(false)
			return
		}
		s.variables[list.Name.Value] = s.text(item)
		s.statements(loop.Do, false)
	}
}

func (s *script) redirect(redirect *syntax.Redirect) {
	target := s.text(redirect.Word)
	switch redirect.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll, syntax.RdrClob:
		if target != "/dev/null" {
			s.event.Command.OnlyReads = false
			s.edit(s.files([]string{target}))
		}
	case syntax.RdrIn:
		s.event.Read = append(s.event.Read, s.files([]string{target})...)
	case syntax.Hdoc, syntax.DashHdoc:
		s.edit(patchedFiles(s.text(redirect.Hdoc), s.folder))
	default:
	}
}

func (s *script) call(call *syntax.CallExpr, decisive bool) {
	if len(call.Args) == 0 {
		for _, assign := range call.Assigns {
			s.variables[assign.Name.Value] = s.text(assign.Value)
		}
		return
	}
	argv := make([]string, len(call.Args))
	for i, word := range call.Args {
		argv[i] = s.text(word)
	}
	argv = withoutWrappers(argv)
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
		s.edit(s.files(args))
		if program == "rm" || program == "mv" {
			s.edit(s.removed(args))
		}
	case program == "cp" && len(args) > 1:
		e.Command.OnlyReads = false
		s.edit(s.files(args[len(args)-1:]))
	case slices.Contains(readers, program):
		e.Read = append(e.Read, s.files(args)...)
	case program == "git" && len(args) > 0 && slices.Contains([]string{"diff", "show", "blame", "grep"}, args[0]):
		e.Read = append(e.Read, s.files(withoutRevisions(args[1:]))...)
	case program == "git" && len(args) > 0 && (args[0] == "log" || args[0] == "status"):
	case program == "echo" || program == "printf": // Its status says nothing of what ran before it.
		e.Command.OnlyReads = false
	case !slices.Contains(inspectors, program):
		s.runs(decisive)
	}
}

// edit adds files that the line changes. What it ran before that says nothing of the project as it is now.
func (s *script) edit(files []string) {
	s.event.Edited = append(s.event.Edited, files...)
	for _, file := range files {
		if rel, err := filepath.Rel(s.event.Folder, file); err == nil && filepath.IsLocal(rel) {
			s.event.Command.Decisive = nil
		}
	}
}
