package hooks

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/paths"
)

// maxPaths bounds the files of one event.
const maxPaths = 64

// locate finds an event's project, and turns its paths into that project's.
// That is the worktree that holds its first file, if it is one of the conversation's repository.
func locate(e schemas.Event, options Options) (run, error) {
	project, err := options.Open(e.Folder)
	if err != nil {
		return run{}, err
	}
	r := run{Options: options, Event: e, home: project.Root}
	if files := slices.Concat(e.Edited, e.Read); len(files) > 0 {
		other, err := options.Open(filepath.Dir(files[0]))
		if err == nil && other.Root != project.Root && other.Shared() == project.Shared() {
			project = other
		}
	}
	r.s = project.Snapshot()
	r.hidden = hiddenPaths(r.s, slices.Concat(e.Edited, e.Read))
	r.Edited = projectPaths(r.s, e.Edited)
	r.Named = projectPaths(r.s, e.Named)
	r.Read = slices.DeleteFunc(projectPaths(r.s, e.Read), func(path string) bool {
		file := r.s.Files.File(path)
		return !file.Exists || file.Dir || slices.Contains(r.Edited, path)
	})
	if e.Command != nil {
		command := *e.Command
		command.Decisive = slices.Clone(command.Decisive)
		for i, program := range command.Decisive {
			command.Decisive[i].Folder, _ = paths.Relative(project.Root, program.Folder)
			if folder, err := filepath.EvalSymlinks(program.Folder); err == nil {
				command.Decisive[i].Folder, _ = paths.Relative(project.Root, folder)
			}
		}
		r.Command = &command
	}
	return r, nil
}

// hiddenPaths gives the protected and ignored ones. They are never recorded, but their rules apply.
func hiddenPaths(s *store.Snapshot, given []string) (hidden []string) {
	for _, path := range given[:min(len(given), maxPaths)] {
		if rel, denied := s.Files.Clean(path); denied != "" && denied != schemas.DeniedOutside {
			hidden = append(hidden, rel)
		}
	}
	return hidden
}

// projectPaths leaves out what lies outside the project, what may not enter context, and Cairn's and git's own files.
func projectPaths(s *store.Snapshot, given []string) (kept []string) {
	for _, path := range given[:min(len(given), maxPaths)] {
		rel, denied := s.Files.Clean(path)
		top, _, _ := strings.Cut(rel, "/")
		if denied == "" && top != "." && top != schemas.Folder && top != ".git" {
			kept = schemas.Union(kept, rel)
		}
	}
	return kept
}
