// Package projects decides which project a call is for, and keeps the open ones with their watchers.
package projects

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"go.uber.org/zap"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/server/internal/watch"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
)

// Options say what a server serves. With neither Dir nor Named it is the project of the working directory, if there is one.
type Options struct {
	Dir     string            // the project of a call that names none
	Named   map[string]string // further projects: name to folder
	NoWatch bool
}

// Project is an open project with its watcher.
type Project struct {
	*store.Project
	Watcher *watch.Watcher
}

// Set is the projects of one server. It is safe for concurrent use.
type Set struct {
	home    *Project // nil when a call must name its project
	named   map[string]*Project
	noWatch bool
	log     *zap.Logger

	mu     sync.Mutex
	opened map[string]*Project // by root
}

// New opens the projects that the options name, and warms them in the background.
func New(options Options, log *zap.Logger) (*Set, error) {
	s := &Set{named: map[string]*Project{}, opened: map[string]*Project{}, noWatch: options.NoWatch, log: log}
	var err error
	for name, dir := range options.Named {
		if s.named[name], err = s.openNamed(dir); err != nil {
			return nil, err
		}
		if len(options.Named) == 1 {
			s.home = s.named[name]
		}
	}
	if options.Dir != "" {
		s.home, err = s.openNamed(options.Dir)
	} else if root, missing := store.Find("."); missing == nil && len(s.named) == 0 {
		s.home, err = s.open(root)
	}
	if err != nil {
		return nil, err
	}
	// Agents often send the name of their folder for its path.
	if s.home != nil && s.named[filepath.Base(s.home.Root)] == nil {
		s.named[filepath.Base(s.home.Root)] = s.home
	}
	return s, nil
}

// Bound reports whether the server has projects of its own, and so serves no others.
func (s *Set) Bound() bool { return len(s.named) > 0 }

// Names lists the names that Find knows, sorted.
func (s *Set) Names() []string { return slices.Sorted(maps.Keys(s.named)) }

// Has reports whether a project has this name.
func (s *Set) Has(name string) bool { return s.named[name] != nil }

// Request is what a call says of its project, in order of priority.
type Request struct {
	Given    string // the call's own `project`: a name or a folder
	Endpoint string // the name in the URL that the client was given
	// Conversation gives the key of the caller's conversation, or "". It may be nil.
	Conversation func(*store.Project) string
	// Roots gives the client's roots. It is called only when they can decide something.
	Roots func() ([]string, error)
}

// Find gives the project of a call.
func (s *Set) Find(request Request) (*Project, error) {
	home := s.home
	if request.Endpoint != "" {
		home = s.named[request.Endpoint]
	}
	switch given := request.Given; {
	case s.Has(given):
		return s.named[given], nil
	case given != "":
		return s.byFolder(folderOf(given), home)
	case home != nil:
		return s.worktreeFor(home, request)
	}
	// The working directory may have become a project since the start.
	root, missing := store.Find(".")
	if missing == nil && !s.Bound() {
		return s.open(root)
	}
	roots, err := request.Roots()
	if err != nil {
		return nil, err
	}
	switch found := s.amongRoots(roots); {
	case len(found) == 1:
		return s.open(found[0])
	case s.Bound():
		return nil, schemas.BadInput("project", "this server has several projects, and the call names none", s.choices())
	case len(found) > 1:
		return nil, schemas.BadInput("project", "the client's roots hold several projects", "pass one of "+strings.Join(found, ", "))
	}
	return nil, missing
}

func (s *Set) byFolder(dir string, home *Project) (*Project, error) {
	if !s.Bound() {
		return s.openNamed(dir)
	}
	if home != nil && !filepath.IsAbs(dir) {
		dir = filepath.Join(home.Root, dir)
	}
	// One answer for every refusal, so that it tells nothing of the folders elsewhere.
	root, err := store.Named(dir)
	if err != nil || !s.serves(root) {
		return nil, schemas.BadInput("project", "it is not a project of this server, nor a worktree of one", s.choices())
	}
	return s.open(root)
}

func (s *Set) choices() string {
	return fmt.Sprintf("pass a name (%s) or a worktree's folder", strings.Join(s.Names(), ", "))
}

func (s *Set) serves(root string) bool {
	for _, project := range s.named {
		if project.Root == root || project.SharesRepositoryWith(root) {
			return true
		}
	}
	return false
}

func (s *Set) openNamed(dir string) (*Project, error) {
	root, err := store.Named(dir)
	if err != nil {
		return nil, err
	}
	return s.open(root)
}

func (s *Set) open(root string) (*Project, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if project := s.opened[root]; project != nil {
		return project, nil
	}
	opened, err := store.Open(root, policy.ForStore{})
	if err != nil {
		return nil, err
	}
	s.forgetRemoved()
	project := &Project{Project: opened, Watcher: watch.New(opened.Folder(), s.log)}
	if s.noWatch {
		project.Watcher.Close()
	}
	project.Watch(project.Watcher)
	s.opened[root] = project
	go s.warm(project)
	return project, nil
}

func (s *Set) warm(project *Project) {
	defer func() {
		if fault := recover(); fault != nil {
			s.log.Error("panic", zap.Any("fault", fault), zap.Stack("stack"))
		}
	}()
	project.Warm()
}

// forgetRemoved keeps a long-lived server from growing with each worktree that comes and goes.
func (s *Set) forgetRemoved() {
	for root, project := range s.opened {
		if _, err := disk.Lstat(root); disk.Absent(err) {
			project.Watcher.Close()
			delete(s.opened, root)
		}
	}
}

// Close saves what is worth keeping of each project's caches.
func (s *Set) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, project := range s.opened {
		project.Close()
	}
}
