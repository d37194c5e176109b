package discover

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cairn/cairn/policy/mention"
	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/store"
)

// maxDepth reaches services/billing/api, and keeps a large repository quick.
const maxDepth = 3

// notComponents are folders whose build files are not about the project itself.
var notComponents = lazy.Regexp(`(?i)^([._].*|docs?|website|(examples?|samples?|demos?|scripts?|tools|hack|bench(marks?|es)?|load-?tests?|templates?|e2e)([-_].*)?|` +
	`.*[-_](bench|benchmarks?|tests?|examples?)|fuzz|fixtures|testdata|tests?|third[-_]party|vendor|external|deps|build|dist|out|target|playground|experimental|archived?)$`)

// testsFolder matches a path through a folder of tests. A workspace may still run the scripts below it, so the tree has them.
var testsFolder = lazy.Regexp(`(?i)(^|[/_-])(specs?|e2e|tests?|testing|fixtures?|(integration|acceptance)(tests?)?)($|[/_-])`)

// tree is the project's folders that may hold a component.
type tree struct {
	s       *store.Snapshot
	dirs    []string // the outer ones first
	folders map[string]*folder
	ignored map[string]bool      // by git; a folder's name ends in a slash
	steps   map[string][]command // that each command runs

	ci        func() []command
	ciScripts func() map[string]bool
}

// folder is one folder, and the scripts that its task runners define.
type folder struct {
	*tree
	dir     string
	names   []string // of its files and folders
	scripts map[*runner]map[string]script
	code    map[string][]mention.Code // of its Markdown files
	outputs map[string][]string       // what its tasks say that they write, by "PROGRAM TASK"

	// Each of these is read once, when it is first needed.
	pom             func() pom
	packageJSON     func() packageFile
	members         func() []string
	pipeline        func() map[string][]pipelineTask
	gradleScripts   func() string
	msbuildSwitches func() []string
	tracksGenerated func() bool
}

func readTree(s *store.Snapshot) *tree {
	t := &tree{s: s, dirs: []string{"."}, folders: map[string]*folder{}, ignored: map[string]bool{}, steps: map[string][]command{}}
	t.ci = sync.OnceValue(t.readCI)
	t.ciScripts = sync.OnceValue(t.readCIScripts)
	for _, name := range s.Repo.AllIgnored() {
		t.ignored[name] = true
	}
	for i := 0; i < len(t.dirs); i++ {
		dir := t.dirs[i]
		if strings.Count(dir, "/") == maxDepth-1 {
			continue
		}
		entries, _ := os.ReadDir(s.Project().Path(dir)) // An unreadable folder has nothing to propose.
		for _, entry := range entries {
			name := path.Join(dir, entry.Name())
			if entry.IsDir() && !notComponents().MatchString(entry.Name()) && !t.ignored[name+"/"] && !slices.Contains(t.folder(name).names, ".git") {
				if _, denied := s.Files.Clean(name); denied == "" {
					t.dirs = append(t.dirs, name)
				}
			}
		}
	}
	if t.folder(".").has("go.mod", "go.work") {
		t.addModules()
	}
	return t
}

func (t *tree) folder(dir string) *folder {
	if t.folders[dir] == nil {
		f := &folder{tree: t, dir: dir, scripts: map[*runner]map[string]script{}, code: map[string][]mention.Code{}, outputs: map[string][]string{}}
		f.pom = sync.OnceValue(f.readPom)
		f.pipeline = sync.OnceValue(f.readPipeline)
		f.msbuildSwitches = sync.OnceValue(f.readMSBuildSwitches)
		f.packageJSON = sync.OnceValue(func() packageFile { return f.manifest("package.json") })
		f.members = sync.OnceValue(f.readMembers)
		f.gradleScripts = sync.OnceValue(f.readGradleScripts)
		f.tracksGenerated = sync.OnceValue(f.findGenerated)
		entries, _ := os.ReadDir(t.s.Project().Path(dir))
		for _, entry := range entries {
			f.names = append(f.names, entry.Name())
		}
		t.folders[dir] = f
	}
	return t.folders[dir]
}

// moved gives the folder that `cd` leads to, if it is one of the project's.
func (t *tree) moved(from, to string) (string, bool) {
	dir := path.Join(from, to)
	return dir, !path.IsAbs(to) && (dir == "." || t.s.Files.File(dir).Dir)
}

func (f *folder) path(name string) string { return path.Join(f.dir, name) }

// first gives the first of these names that is in the folder, or "".
func (f *folder) first(names ...string) string {
	for _, name := range names {
		top, _, nested := strings.Cut(name, "/")
		if slices.Contains(f.names, top) && (!nested || f.s.Files.File(f.path(name)).Exists) {
			return name
		}
	}
	return ""
}

func (f *folder) has(names ...string) bool { return f.first(names...) != "" }

// isTemplate reports whether Copier or Cookiecutter makes new projects from the folder.
func (f *folder) isTemplate() bool {
	return f.dir != "." && strings.Contains(f.dir+strings.Join(f.names, " "), "{{")
}

// tracks reports whether the folder has a file that git does not ignore.
func (f *folder) tracks(name string) bool {
	return f.has(name) && !f.ignored[f.path(name)] && !f.ignored[f.path(name)+"/"]
}

// ignores reports whether git ignores a file of the folder, which need not exist yet.
func (f *folder) ignores(name string) bool {
	file := f.path(name)
	if _, known := f.ignored[file]; !known {
		f.ignored[file] = len(f.s.Repo.Ignored([]string{file})) > 0
	}
	return f.ignored[file]
}

func (t *tree) isTrackedFile(name string) bool {
	state := t.s.Files.File(name)
	return state.Exists && !state.Dir && !t.folder(".").ignores(name)
}

// components are the folder and those below it that may hold a component.
func (f *folder) components() []*folder {
	all := []*folder{f}
	for _, dir := range f.dirs {
		if dir != f.dir && under(dir, f.dir) {
			all = append(all, f.folder(dir))
		}
	}
	return all
}

func (f *folder) withExtension(extensions ...string) []string {
	return slices.DeleteFunc(slices.Clone(f.names), func(name string) bool { return !slices.Contains(extensions, path.Ext(name)) })
}

// glob lists the files that match a pattern, by their paths from the folder.
func (f *folder) glob(pattern string) []string {
	names, _ := doublestar.Glob(os.DirFS(f.s.Project().Path(f.dir)), pattern, doublestar.WithNoFollow(), doublestar.WithFilesOnly())
	return names
}

// text is a file's content. One that is missing, or may not enter context, has none.
func (f *folder) text(name string) string {
	if name == "" || !strings.Contains(name, "/") && !slices.Contains(f.names, name) {
		return ""
	}
	content, _ := f.s.Files.Content(f.path(name))
	return string(content)
}

// place cites the first line of a file that starts with one of the texts, or else the whole file.
func (f *folder) place(name string, starts ...string) string {
	rows := strings.Split(f.text(name), "\n")
	for _, start := range starts {
		if at := slices.IndexFunc(rows, func(row string) bool { return strings.HasPrefix(strings.TrimSpace(row), start) }); at >= 0 {
			return f.lines(name, at, at)
		}
	}
	return f.path(name)
}

// lines cites rows of a file, which are counted from 0.
func (f *folder) lines(name string, first, last int) string {
	return fmt.Sprintf("%s:%d-%d", f.path(name), first+1, last+1)
}

// hasFile reports whether a file at any depth has a path that fits. It does not look into the folders that git ignores.
func (f *folder) hasFile(fits func(name string) bool) (found bool) {
	_ = fs.WalkDir(os.DirFS(f.s.Project().Path(f.dir)), ".", func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() && (entry.Name() == ".git" || f.ignored[f.path(name)+"/"]) {
			return fs.SkipDir
		}
		found = fits(name)
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
