package store

import (
	"sync"
	"time"

	"github.com/cairn/cairn/schemas"
)

// Snapshot is one call's view of a project. It looks at each thing once, when
// first asked, so one reply never rests on two versions of a file. What it
// returns is shared: copy before changing. It is for one goroutine.
//
// Its own methods read the set-up and single records. Each other job has a view.
type Snapshot struct {
	Files   *Files
	Cites   *Cites
	Catalog *Catalog
	History *History
	Repo    *Repo
	Past    *Past
	Team    *Team
	Checks  *Checks

	p   *Project
	now time.Time

	caughtUp bool
	trusting bool // see TrustWatcher
	head     *schemas.GitState
	setup    *schemas.Setup
	contract *schemas.Contract
	folders  map[schemas.Kind]*schemas.Problem
	tasks    map[string]parsed[schemas.Task]
}

// view is what each part of a snapshot works from.
type view struct {
	s *Snapshot
	p *Project
}

// Snapshot starts a view. It reads nothing yet.
func (p *Project) Snapshot() *Snapshot {
	s := &Snapshot{
		p:       p,
		now:     time.Now(),
		folders: map[schemas.Kind]*schemas.Problem{},
		tasks:   map[string]parsed[schemas.Task]{},
	}
	v := view{s, p}
	s.Files = &Files{view: v, files: map[string]schemas.FileState{}, dotted: map[string][]string{}, names: map[string]folderNames{}}
	s.Files.peeked = peeked{single: map[string]schemas.FileState{}, folders: map[string]listedFiles{}}
	s.Cites = &Cites{view: v, located: map[schemas.Cite]schemas.CiteState{}}
	s.Catalog = &Catalog{v}
	s.History = &History{v}
	s.Repo = &Repo{view: v, changed: map[string][]string{}, undiffed: sync.OnceValues(p.repo.Undiffed)}
	s.Past = &Past{view: v}
	s.Team = &Team{view: v, claims: map[string][]schemas.Claim{}}
	s.Checks = &Checks{view: v, selected: map[string]scanned{}}
	return s
}

// Facts joins a snapshot's views. It is for passing to policy, whose packages each declare the few methods that they read through.
type Facts struct {
	*Snapshot
	*Files
	*Cites
	*Catalog
	*History
	*Repo
	*Past
	*Team
	*Checks
}

// Facts is the snapshot as policy reads it.
func (s *Snapshot) Facts() *Facts {
	return &Facts{s, s.Files, s.Cites, s.Catalog, s.History, s.Repo, s.Past, s.Team, s.Checks}
}

// Project is the project that the snapshot views.
func (s *Snapshot) Project() *Project { return s.p }

// Now is when the call began, as records hold times: in UTC, to the second.
func (s *Snapshot) Now() time.Time { return s.now.UTC().Truncate(time.Second) }

// Git is the present branch and commit.
func (s *Snapshot) Git() schemas.GitState {
	if s.head == nil {
		s.head = new(s.p.repo.Head())
	}
	return *s.head
}

// Setup is the state of project.json and of the files that `cairn init` manages.
func (s *Snapshot) Setup() schemas.Setup {
	if s.setup == nil {
		s.setup = new(s.p.readSetup())
	}
	return *s.setup
}

// Settings are the owner's choices, or the defaults.
func (s *Snapshot) Settings() schemas.Settings { return s.Setup().Settings() }

// projectID is "" until `cairn init` has run.
func (s *Snapshot) projectID() string {
	if project := s.Setup().Project; project != nil {
		return project.ProjectID
	}
	return ""
}
