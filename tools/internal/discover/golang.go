package discover

import (
	"go/version"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

var (
	// workUse matches a folder in go.work, or a comment, which may hold one.
	workUse = lazy.Regexp(`//.*|[\s(](\.[\w./-]*)`)
	// needsTag matches a build constraint that no machine meets by itself.
	needsTag    = lazy.Regexp(`(?m)^//go:build ([^|\n]*&& )?(goexperiment\.|integration|e2e|acceptance)[^|\n]*$`)
	workVersion = lazy.Regexp(`(?m)^go (\S+)`)
)

// manyModules is where a check for each module becomes a burden to approve.
const manyModules = 8

// workModules are the folders that a tracked go.work uses.
func (f *folder) workModules() (dirs []string) {
	if !f.tracks("go.work") {
		return nil
	}
	for _, use := range workUse().FindAllStringSubmatch(f.text("go.work"), -1) {
		if dir, found := f.moved(f.dir, use[1]); found && use[1] != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// workPackages names all modules of a large workspace. The pattern for that came with Go 1.25.
func (f *folder) workPackages() (patterns []string) {
	modules := f.workModules()
	if len(modules) <= manyModules {
		return nil
	}
	if asked := workVersion().FindStringSubmatch(f.text("go.work")); asked != nil && version.Compare("go"+asked[1], "go1.25") >= 0 {
		return []string{"work"}
	}
	for _, dir := range modules {
		patterns = append(patterns, "./"+path.Join(strings.TrimPrefix(dir+"/", f.dir+"/"), "..."))
	}
	return patterns
}

func (f *folder) goWorkTest() []candidate {
	packages := f.workPackages()
	if packages == nil {
		return nil
	}
	return []candidate{f.check("go-test", f.path("go.work"), append([]string{"go", "test"}, packages...)...)}
}

// modulesOf gives the modules, beside that of its own folder, that a call of `go test` runs.
func (t *tree) modulesOf(step command, steps []command) []string {
	listsAll := func(other command) bool { return strings.Contains(other.line(), " go list -m ") }
	if step.has("work") || slices.ContainsFunc(steps, listsAll) {
		return t.folder(step.dir).workModules()
	}
	return slices.DeleteFunc(t.folder(step.dir).workModules(), func(dir string) bool {
		return !slices.ContainsFunc(step.words, func(word string) bool { return path.Join(step.dir, word) == path.Join(dir, "...") })
	})
}

// isOutsideWork reports whether Go would refuse to run in a module, since the workspace around it leaves it out.
func (f *folder) isOutsideWork() bool {
	modules := f.folder(".").workModules()
	return len(modules) > 0 && f.has("go.mod") && !f.has("go.work") && !slices.Contains(modules, f.dir)
}

// goPackages leaves out the end-to-end tests of a Kubernetes operator, which would act on the user's cluster, and those that the Makefile leaves out.
func (f *folder) goPackages() []string {
	leavesOut := strings.Contains(f.text("Makefile"), "grep -v /e2e") || strings.Contains(f.text("go.mod"), "sigs.k8s.io/controller-runtime")
	if !leavesOut || !f.has("e2e", "test/e2e", "tests/e2e") {
		return []string{"./..."}
	}
	var packages []string
	if len(f.withExtension(".go")) > 0 {
		packages = append(packages, ".")
	}
	return append(packages, f.testedBesideE2E(".")...)
}

func (f *folder) testedBesideE2E(dir string) (patterns []string) {
	for _, name := range f.folder(f.path(dir)).names {
		rel := path.Join(dir, name)
		below := f.folder(f.path(rel))
		switch {
		case name == "e2e" || name == "vendor" || name[0] == '.' || f.ignored[below.dir+"/"] || below.has("go.mod"):
		case (rel == "test" || rel == "tests") && below.has("e2e"):
			patterns = append(patterns, f.testedBesideE2E(rel)...)
		case below.hasFile(isGoTest):
			patterns = append(patterns, "./"+rel+"/...")
		}
	}
	return patterns
}

func isGoTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// hasPlainGoTest reports whether `go test` would run anything in the folder with no tag or experiment turned on.
func (f *folder) hasPlainGoTest() bool {
	return f.hasFile(func(name string) bool { return isGoTest(name) && !needsTag().MatchString(f.text(name)) })
}

// addModules finds the modules that lie too deep for the tree. The tests of one never run those of another.
func (t *tree) addModules() {
	t.folder(".").hasFile(func(name string) bool {
		if dir := path.Dir(name); path.Base(name) == "go.mod" && !slices.ContainsFunc(strings.Split(dir, "/"), notComponents().MatchString) {
			t.dirs = schemas.Union(t.dirs, dir)
		}
		return false
	})
}
