package page

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"sync"
	"time"

	"github.com/cairn/cairn/policy/health"
	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/server/projects"
	"github.com/cairn/cairn/store"
)

const (
	// unwatchedEvery is how soon the page shows what the watcher does not see: cited files, claims and check results.
	unwatchedEvery = 5 * time.Second
	// restAfter keeps a busy agent from making the page render without pause.
	restAfter = 200 * time.Millisecond
)

// summary is what the side bar shows. Each one also tells the script to look at its view again.
type summary struct {
	Project string `json:"project"`
	Head    string `json:"head"`
	Waiting int    `json:"waiting"`
	Drafts  int    `json:"drafts"`
	Tone    string `json:"tone"` // of the project's health
}

// summaryOf takes the doctor's last word, since asking for it now could take long.
func summaryOf(s *store.Snapshot, examined schemas.Diagnosis) summary {
	s.TrustWatcher()
	p := summary{filepath.Base(s.Project().Root), s.Git().String(), len(queue.Pending(s.Facts())), len(s.Drafts()), tone(health.Of(s.Facts()).Status)}
	switch {
	case len(examined.Faults) > 0:
		p.Tone = "bad"
	case p.Tone != "bad" && len(examined.Warnings)+len(s.History.LostWork()) > 0:
		p.Tone = "warn"
	}
	return p
}

// summaries streams a summary to each open page whenever the project may have changed.
type summaries struct {
	project  *store.Project
	examiner *examiner
	ended    <-chan struct{}

	mu      sync.Mutex
	changed chan struct{} // closed, and replaced, at each change
}

func follow(ctx context.Context, project *projects.Project, examiner *examiner) *summaries {
	p := &summaries{project: project.Project, examiner: examiner, ended: ctx.Done(), changed: make(chan struct{})}
	go project.Watcher.Follow(ctx, project.HeadFolders, func() (again bool) {
		p.mu.Lock()
		defer p.mu.Unlock()
		close(p.changed)
		p.changed = make(chan struct{})
		return false
	})
	return p
}

func (p *summaries) nextChange() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.changed
}

func (p *summaries) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		changed := p.nextChange() // Taken first, so that no change falls between the look and the wait.
		data, err := plain.JSON(summaryOf(p.project.Snapshot(), p.examiner.latest(r.Context()).Diagnosis))
		if err != nil {
			return
		}
		fmt.Fprintf(w, "data: %s\n\n", data)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		time.Sleep(restAfter)
		select {
		case <-changed:
		case <-time.After(unwatchedEvery):
		case <-r.Context().Done():
			return
		case <-p.ended:
			return
		}
	}
}
