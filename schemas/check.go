package schemas

import (
	"path"
	"slices"
	"strings"
)

// Check is what an item of kind check runs.
type Check struct {
	Run       []string          `json:"run,omitempty"`
	Dir       string            `json:"dir,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	PassEnv   []string          `json:"passEnv,omitempty"`
	Inputs    []string          `json:"inputs,omitempty"`
	Exclude   []string          `json:"exclude,omitempty"`
	From      string            `json:"from,omitempty" jsonschema:"enum=filesystem,enum=git-worktree"`
	Outputs   []string          `json:"outputs,omitempty"`
	Timeout   string            `json:"timeout,omitempty"`
	Expect    string            `json:"expect,omitempty" jsonschema:"enum=success,enum=failure"`
	Output    string            `json:"output,omitempty"`
	Targets   []Target          `json:"targets,omitempty"`
	DependsOn []string          `json:"dependsOn,omitempty"`
	Observes  []string          `json:"observes,omitempty"`
	Mutex     []string          `json:"mutex,omitempty"`
	Required  *bool             `json:"required,omitempty"`
	Platforms []string          `json:"platforms,omitempty" jsonschema_description:"Where it can run, such as linux or darwin/arm64; none means anywhere"`
	// MaxOutputMegabytes is how much a run may print before it is ended.
	MaxOutputMegabytes int `json:"maxOutputMegabytes,omitempty"`
}

// Target is one variant of a check. Its case is id@name.
type Target struct {
	Name         string            `json:"name"`
	Env          map[string]string `json:"env,omitempty"`
	Args         []string          `json:"args,omitempty"`
	Capabilities []string          `json:"capabilities,omitempty" jsonschema:"enum=files,enum=network,enum=processes"`
	Platforms    []string          `json:"platforms,omitempty"`
}

// The values of a check's from and expect.
const (
	FromFilesystem  = "filesystem"
	FromGitWorktree = "git-worktree"
	ExpectSuccess   = "success"
	ExpectFailure   = "failure"
)

// Case is a check with one of its targets applied, or a command given to `cairn run`.
type Case struct {
	Name   string // id, or id@target
	ID     string
	Target string
	Check
	Capabilities []string
	// Paths are those of the check's item.
	Paths []string
	// Open marks a command that runs in its caller's environment. It never proves a check.
	Open bool
}

// Definition identifies all that the case's own file contributes to its outcome.
func (c Case) Definition() string {
	check := c.Check
	check.Targets = nil
	check.Mutex = nil
	check.Required = nil
	return Digest(struct {
		Check Check `json:"check"`
		Open  bool  `json:"open,omitempty"`
	}{check, c.Open})
}

// Declared reports whether the case says what it reads, which reuse rests on.
func (c Case) Declared() bool { return Selection{Include: c.Inputs}.Declared() }

// Excluded are the globs of the files that the case is not bound to as it starts.
func (c Case) Excluded() []string { return c.InputFiles().Excluded() }

// InputFiles selects what the case reads. What it writes is no input; a script of the project that it starts is one.
func (c Case) InputFiles() Selection {
	selection := Selection{From: c.From, Include: c.Inputs, Exclude: slices.Concat(c.Exclude, c.Outputs)}
	if script := c.script(); c.Declared() && script != "" && !path.IsAbs(script) {
		selection.IfPresent = []string{path.Join(c.Dir, script)}
	}
	return selection
}

var interpreters = []string{"sh", "bash", "zsh", "node", "python", "python3", "ruby", "perl", "php"}

// script is the file that the command starts, by itself or through an interpreter, if any.
func (c Case) script() string {
	switch {
	case len(c.Run) > 1 && slices.Contains(interpreters, path.Base(c.Run[0])) && path.Ext(c.Run[1]) != "" && c.Run[1][0] != '-':
		return c.Run[1]
	case len(c.Run) > 0 && strings.Contains(c.Run[0], "/"):
		return c.Run[0]
	}
	return ""
}

// OutputFiles selects what the case says that it writes.
func (c Case) OutputFiles() Selection { return Selection{From: FromFilesystem, Include: c.Outputs} }

// Selection names project files by glob. A glob that starts with "!" excludes, and exclusion wins.
// With nothing to include, it is every file that git does not ignore.
type Selection struct {
	From      string   `json:"from,omitempty"`
	Include   []string `json:"include,omitempty"`
	Exclude   []string `json:"exclude,omitempty"`
	IfPresent []string `json:"ifPresent,omitempty"`
}

// Excluded gives the globs that exclude, in either spelling.
func (s Selection) Excluded() []string {
	excluded := slices.Clone(s.Exclude)
	for _, given := range s.Include {
		if glob, negated := strings.CutPrefix(given, "!"); negated {
			excluded = append(excluded, glob)
		}
	}
	return excluded
}

// Declared reports whether the selection says what to include.
func (s Selection) Declared() bool {
	return slices.ContainsFunc(s.Include, func(glob string) bool { return !strings.HasPrefix(glob, "!") })
}

// Implied names files that a command reads though its inputs may not say so. Any of them may be missing.
type Implied struct {
	Globs []string
	// Files are paths from the project's root, or absolute ones. They count anywhere in the worktree.
	Files []string
	// Names are globs for files in the Folders, and in those above them up to the top of the worktree.
	Names, Folders []string
	Exclude        []string
}

// Selected is the present state of a selection's files.
type Selected struct {
	Digest string
	Files  int
	// Since names the files that differ from an earlier state, as far as that one is still known.
	Since func(digest string) Changes
	// Differing is Since for the files that count. If the earlier state is not known, each present file differs.
	Differing func(digest string, counts func(path string) bool) Changes
	Has       func(path string) bool
	// Without gives the digest of all but some of the files, or "" if none is left.
	Without func(paths []string) string
}

// Changes names the first few files that differ, and counts the rest with those whose names may not be shown.
type Changes struct {
	Changed     []string `json:"changed,omitempty"`
	MoreChanged int      `json:"moreChanged,omitempty"`
}

// Any reports whether a file differs.
func (c Changes) Any() bool { return len(c.Changed)+c.MoreChanged > 0 }

// Proof is an observation that a completed task keeps.
type Proof struct {
	Case     string `json:"case"`
	Outcome  string `json:"outcome"`
	Inputs   string `json:"inputsDigest"`
	Evidence string `json:"evidenceDigest,omitempty"`
	At       string `json:"at"`
	Origin   string `json:"origin,omitempty"`
	// NotCompared is what the gate took on trust, since the server cannot see the shell that ran the check.
	NotCompared []string `json:"notCompared,omitempty"`
	Flaky       bool     `json:"flaky,omitempty"`
}
