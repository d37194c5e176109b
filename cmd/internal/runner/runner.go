// Package runner runs checks and commands for the CLI, or replays them, and records what it observes.
package runner

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/files"
	"github.com/cairn/cairn/store/secrets"
)

// Options are the caller's choices.
type Options struct {
	Force      bool
	Transcript bool
	Jobs       int
	// Stdout and Stderr, when set, get a command's output as it comes.
	Stdout, Stderr io.Writer
}

// Watcher hears of each case, from the goroutine that runs it.
type Watcher interface {
	Waiting(node *matrix.Node)
	Started(node *matrix.Node, why string)
	Ended(schemas.RunResult)
}

// Runner runs the cases of one project.
type Runner struct {
	Options
	project  *store.Project
	cache    *store.Results
	platform string
	places   places
	watcher  Watcher
}

// newRunner needs a watcher only to run.
func newRunner(s *store.Snapshot, options Options, watcher Watcher) *Runner {
	return &Runner{Options: options, project: s.Project(), cache: s.Checks.Results(), platform: s.Checks.Platform(), places: placesOf(s.Project().Root), watcher: watcher}
}

func (r *Runner) runOrReplay(ctx context.Context, node *matrix.Node, provided map[string]schemas.Provided) schemas.RunResult {
	if ctx.Err() != nil && node.Fault == "" && !node.Elsewhere {
		return r.notRun(node, schemas.Unavailable, errCancelled.reason, errCancelled.detail)
	}
	if refusal := matrix.CannotStart(node, r.platform, provided); refusal != nil {
		return r.notRun(node, refusal.Outcome, refusal.Reason, refusal.Detail)
	}

	a, err := r.prepare(node, provided)
	if err != nil {
		return r.notRun(node, schemas.Unavailable, schemas.ReasonInputs, err.Error())
	}
	if found, _ := a.reusable(ctx); found != nil {
		return a.replay(*found)
	}

	asked := time.Now()
	release, err := a.reserve(ctx)
	if err != nil {
		return r.notRun(node, schemas.Unavailable, errCancelled.reason, errCancelled.detail)
	}
	defer release()
	const moment = 20 * time.Millisecond
	if time.Since(asked) > moment { // The files may have moved on during the wait.
		if a, err = r.prepare(node, provided); err != nil {
			return r.notRun(node, schemas.Unavailable, schemas.ReasonInputs, err.Error())
		}
	}
	found, why := a.reusable(ctx)
	if found != nil {
		return a.replay(*found)
	}
	if why == "" {
		why = a.sinceLastRun()
	}
	return a.run(ctx, why)
}

func (r *Runner) notRun(node *matrix.Node, outcome, reason, detail string) schemas.RunResult {
	o := schemas.Observation{
		Basis: schemas.Basis{Case: node.Name}, Runtime: schemas.Runtime{Platform: r.platform}, Command: matrix.CommandLine(node.Run),
		Outcome: outcome, Reason: reason, Detail: detail, ExitCode: -1, At: time.Now().UTC(),
	}
	secrets.RedactFields(&o)
	return schemas.RunResult{Observation: o}
}

// reserve waits for any other process that is after the same result, and then for the case's mutexes.
func (a *attempt) reserve(ctx context.Context) (release func(), err error) {
	var names []string
	if a.node.Declared() {
		names = append(names, "result "+a.identity.Key())
	}
	for _, mutex := range slices.Compact(slices.Sorted(slices.Values(a.node.Mutex))) {
		names = append(names, "mutex "+mutex)
	}
	var held []func()
	release = func() {
		for _, undo := range held {
			undo()
		}
	}
	for _, name := range names {
		undo, err := a.cache.Reserve(ctx, name, func() { a.watcher.Waiting(a.node) })
		if err != nil {
			release()
			return nil, err
		}
		held = append(held, undo)
	}
	return release, nil
}

// replay makes the run the latest of the case's history here, and keeps a copy of one that came from elsewhere.
func (a *attempt) replay(o schemas.Observation) schemas.RunResult {
	if runs := a.cache.Own.Runs(o.Case); len(runs) == 0 || !runs[len(runs)-1].Same(o) {
		a.record(o, a.files.inputs, a.files.implied.Without(o.Written))
	}
	a.cache.Own.CountReplay(o)
	return schemas.RunResult{Observation: o, Replayed: true, Warnings: a.warnings}
}

func (a *attempt) run(ctx context.Context, why string) schemas.RunResult {
	a.watcher.Started(a.node, why)
	time.Sleep(a.files.unsettled())
	o, transcript := a.execute(ctx)
	if o.Reason == schemas.ReasonCancelled { // It says nothing about the files.
		return schemas.RunResult{Observation: o, Why: why}
	}

	kept := a.bind(&o)
	if len(o.Disturbed) > 0 && o.Met {
		a.warn("this run proves nothing and will not be replayed: " + matrix.Disturbance(o))
	}
	o.Outputs = a.outputsDigest()
	if o.Outputs == "" && len(a.node.Outputs) > 0 && o.Met {
		a.warn("it will not be replayed, since a declared output is missing")
	}
	if !utf8.ValidString(o.Output+o.Stderr) || a.executableDigest() != o.Runtime.Executable {
		o.Runtime.Executable = "" // No replay would be true to this run.
	}
	// This run is the latest, whatever a clock said before.
	if known, _ := a.cache.Nearby(o.Basis); len(known) > 0 && !o.At.After(known[len(known)-1].At) {
		o.At = known[len(known)-1].At.Add(time.Microsecond)
	}
	o.Evidence = o.EvidenceDigest()
	a.record(o, kept.inputs, kept.implied, kept.ignored)
	if err := a.cache.Team.ShareObservation(ctx, o); err != nil {
		a.warn("it was not shared with the team: " + err.Error())
	}
	return schemas.RunResult{Observation: o, Why: why, Transcript: transcript, Warnings: a.warnings}
}

func (a *attempt) record(o schemas.Observation, manifests ...*files.Manifest) {
	if err := a.cache.Own.Record(o, manifests...); err != nil {
		a.warn("it was not recorded in .cairn/local/results, so it proves nothing: " + err.Error())
	}
}

// shown is a result as this machine's user reads it.
func (r *Runner) shown(result schemas.RunResult) schemas.RunResult {
	result.Variables = nil
	for _, text := range []*string{&result.Output, &result.Stderr, &result.Command, &result.Detail} {
		*text = r.places.show(*text)
	}
	return result
}

// Run runs or replays the chosen cases and their providers, and sums them up.
func Run(ctx context.Context, s *store.Snapshot, choice matrix.Choice, options Options, watcher Watcher) schemas.CheckSummary {
	results := newRunner(s, options, watcher).runAll(ctx, choice.Nodes)
	return schemas.CheckSummary{
		Passed:   matrix.Count(results, len(choice.Withheld)).Passed(),
		Results:  results,
		Withheld: choice.Withheld,
		Proposed: choice.Proposed,
		Deadends: knowledge.AfterRuns(s.Facts(), results),
	}
}

// runAll gives the results in the order of the schedule.
func (r *Runner) runAll(ctx context.Context, nodes []*matrix.Node) []schemas.RunResult {
	order := matrix.Schedule(nodes)
	queue := &queue{waiting: slices.Clone(order), free: cmp.Or(r.Jobs, 1), ended: map[*matrix.Node]schemas.RunResult{}}
	type ending struct {
		node   *matrix.Node
		result schemas.RunResult
	}
	endings := make(chan ending)
	for len(queue.ended) < len(order) {
		for node := queue.next(); node != nil; node = queue.next() {
			provided := queue.providedTo(node)
			go func() { endings <- ending{node, r.runOrReplay(ctx, node, provided)} }()
		}
		ended := <-endings
		queue.end(ended.node, ended.result)
		r.watcher.Ended(r.shown(ended.result))
	}
	all := make([]schemas.RunResult, len(order))
	for i, node := range order {
		all[i] = r.shown(queue.ended[node])
	}
	return all
}
