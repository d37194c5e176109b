package cli

import (
	"cmp"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/cairn/cairn/cmd/internal/hook"
	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools"
)

// app is the state of one run of the command.
type app struct {
	dir    string // --project
	asJSON bool   // --json
	opened []*store.Project
}

// project opens the project of --project or of the working directory. Main closes it.
func (a *app) project() (*store.Project, error) { return a.open("") }

func (a *app) open(named string) (*store.Project, error) {
	find := store.Named
	start := cmp.Or(named, a.dir)
	if start == "" {
		find, start = store.Find, "."
	}
	root, err := find(start)
	if err != nil {
		return nil, err
	}
	for _, project := range a.opened {
		if project.Root == root {
			return project, nil
		}
	}
	project, err := store.Open(root, policy.ForStore{})
	if err != nil {
		return nil, err
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		project.OnIndexing(showIndexing)
	}
	a.opened = append(a.opened, project)
	return project, nil
}

// showIndexing draws a line of progress for a rebuild that is long enough to notice, and wipes it at the end.
func showIndexing(done, total int) {
	const noticeable = 2000
	if total <= noticeable {
		return
	}
	fmt.Fprint(os.Stderr, "\r\x1b[K")
	if done < total {
		fmt.Fprintf(os.Stderr, "Indexing %d of %d records", done, total)
	}
}

func (a *app) close() {
	for _, project := range a.opened {
		project.Close()
	}
}

func (a *app) session() tools.Session {
	conversation := func(*store.Project) string { return hook.InShell().Key() }
	return tools.Session{Open: a.open, Agent: os.Getenv("CAIRN_AGENT"), Conversation: conversation}
}
