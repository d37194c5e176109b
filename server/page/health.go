package page

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/doctor"
)

const (
	// quickExamination is the longest that may be repeated at each update of the view.
	quickExamination = 500 * time.Millisecond
	// restFactor keeps examinations that nobody asked for to a small share of the time.
	restFactor = 20
)

// examination is what `cairn doctor` said, and when.
type examination struct {
	schemas.Diagnosis
	At   time.Time
	took time.Duration
}

// examiner runs the doctor, which reads every record and all of history, and keeps its last word.
type examiner struct {
	project *store.Project

	mu      sync.Mutex
	last    examination
	running bool
}

func (e *examiner) examine(ctx context.Context) examination {
	made := examination{At: time.Now()}
	made.Diagnosis = doctor.Examine(ctx, e.project)
	made.took = time.Since(made.At)
	e.mu.Lock()
	defer e.mu.Unlock()
	if made.At.After(e.last.At) {
		e.last = made
	}
	return made
}

// latest gives the last examination at once, and starts the next if it is due.
func (e *examiner) latest(ctx context.Context) examination {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.running && time.Since(e.last.At) > restFactor*e.last.took {
		e.running = true
		go func() {
			e.examine(context.WithoutCancel(ctx))
			e.mu.Lock()
			defer e.mu.Unlock()
			e.running = false
		}()
	}
	return e.last
}

type healthView struct {
	schemas.Diagnosis
	// AsOf is set if the project may have changed since.
	AsOf     time.Time
	Findings []finding
	Pager    pager
}

type finding struct {
	schemas.Problem
	Warning bool
}

func diagnosis(r request) (any, error) {
	v := &healthView{}
	var found examination
	if r.screen.open {
		found = r.examiner.latest(r.ctx)
	}
	if found.took > quickExamination {
		v.AsOf = found.At
	} else {
		found = r.examiner.examine(r.ctx)
	}
	v.Diagnosis = found.Diagnosis
	for i, problem := range slices.Concat(found.Faults, found.Warnings) {
		v.Findings = append(v.Findings, finding{problem, i >= len(found.Faults)})
	}
	v.Findings, v.Pager = pageOf(r, v.Findings)
	return v, nil
}
