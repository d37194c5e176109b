package tools

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
	"github.com/cairn/cairn/store"
)

// projectOf opens the worktree that a call is about: the one that it names, else the
// one that holds its paths, else the session's own. in points to the tool's input.
func (s Session) projectOf(in input) (*store.Project, error) {
	given := pathsIn(in)
	project, err := s.Open(in.ProjectName())
	if err != nil && in.ProjectName() == "" {
		project, err = s.openAround(given, err)
	}
	if err != nil || len(given) == 0 {
		return project, err
	}
	worktrees := project.Worktrees()
	if len(worktrees) == 1 {
		return project, nil
	}

	root := ""
	if in.ProjectName() != "" {
		root = project.Root
	}
	for _, list := range given {
		for _, path := range store.SplitPaths(list, project.Has) {
			holder := worktrees.Holding(intoNested(worktrees, path))
			switch {
			case root == "":
				root = holder
			case holder != "" && holder != root:
				return nil, schemas.BadInput("paths", fmt.Sprintf("%q is in the worktree %s, and the rest of the call is about %s", path, holder, root),
					"make one call for each worktree")
			}
		}
	}
	if root == "" || root == project.Root {
		return project, nil
	}
	return s.Open(root)
}

// namesWorktree reports whether a call says where it is, by its project or by an absolute path.
func namesWorktree(in input) bool {
	return in.ProjectName() != "" || slices.ContainsFunc(pathsIn(in), filepath.IsAbs)
}

// openAround lets an absolute path name the project where the session has none of its own.
func (s Session) openAround(given []string, otherwise error) (*store.Project, error) {
	for _, path := range given {
		if !filepath.IsAbs(path) {
			continue
		}
		if root, err := store.FindAbove(path); err == nil {
			return s.Open(root)
		}
	}
	return nil, otherwise
}

func pathsIn(in input) (all []string) {
	if named, ok := in.(schemas.HasPaths); ok {
		named.EditPaths(func(path string) []string {
			all = append(all, path)
			return []string{path}
		})
	}
	return all
}

// intoNested makes a path absolute if it leads into a worktree that lies inside another.
func intoNested(worktrees store.Worktrees, path string) string {
	if filepath.IsAbs(path) || len(worktrees) == 1 {
		return path
	}
	absolute := worktrees.Nested(path)
	switch {
	case absolute == "":
		return path
	case strings.HasSuffix(path, "/"):
		return absolute + "/"
	}
	return absolute
}

// tidyPaths splits the lists among a call's paths, and drops a placeholder that is no file's name.
func tidyPaths(project *store.Project, in input) {
	named, ok := in.(schemas.HasPaths)
	if !ok || len(pathsIn(in)) == 0 {
		return
	}
	worktrees := project.Worktrees()
	named.EditPaths(func(list string) (kept []string) {
		for _, path := range store.SplitPaths(list, project.Has) {
			if !loose.Placeholder(path) || project.Has(path) {
				kept = append(kept, intoNested(worktrees, path))
			}
		}
		return kept
	})
}
