package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
)

const (
	// processRounds bounds the rows that start a process, which are far slower than a call.
	processRounds = 25
	idleTime      = 3 * time.Second
)

// measure times one size: warm servers first, then whole processes, then a rebuild of the index.
func measure(ctx context.Context, o options, f *fixture) error {
	if o.tasks < 1 || o.rules < 0 || len(f.notes) < 20 {
		return errors.New("it takes at least 1 task and 20 notes")
	}
	if err := f.build(); err != nil {
		return err
	}
	for _, p := range f.peers() {
		if err := p.load(); err != nil {
			return err
		}
	}
	if err := f.ageOldestTask(ctx); err != nil {
		return err
	}
	// A project at rest: its files are on disk, and old enough for their time stamps to be trusted.
	_ = exec.CommandContext(ctx, "sync").Run()
	time.Sleep(idleTime)

	fmt.Fprintln(os.Stderr, "Timing")
	r := report{notes: len(f.notes), options: o}
	for _, phase := range []func(context.Context, *report) error{f.processes, f.conversation, f.stdio, f.http, f.rebuild} {
		if err := phase(ctx, &r); err != nil {
			return err
		}
	}
	r.print(os.Stdout)
	return nil
}

func (f *fixture) serve() *exec.Cmd { return f.command(f.cairn, "serve") }

func (f *fixture) ageOldestTask(ctx context.Context) error {
	c, err := connectStdio(ctx, f.serve())
	if err != nil {
		return err
	}
	defer c.stop()
	for n := 1; n < f.revisions && err == nil; n++ {
		_, err = c.tool(ctx, "checkpoint", schemas.TaskFields{TaskID: taskID(0), Progress: fmt.Sprint(n, " ", f.line())})
	}
	return err
}

func (f *fixture) stdio(ctx context.Context, r *report) error {
	c, err := connectStdio(ctx, f.serve())
	if err != nil {
		return err
	}
	defer c.stop()
	servers := map[string]*connection{"Cairn over stdio": c}
	rows := slices.Concat(toolRows(ctx, "stdio", c, f.cairnCalls()), f.resourceRows(ctx, "stdio", c), []*row{f.syncedWriteRow()})
	for _, call := range f.cairnCalls() {
		if call.name == "recall, one word" || call.name == "brief, a task" {
			floor, canned, err := f.cannedRow(ctx, c, call)
			if err != nil {
				return err
			}
			defer canned.stop()
			rows = append(rows, floor)
		}
	}
	for _, p := range f.peers() {
		c, err := connectStdio(ctx, p.serve())
		if err != nil {
			return err
		}
		defer c.stop()
		servers[p.name] = c
		rows = append(rows, toolRows(ctx, p.name, c, p.calls)...)
	}
	if err := f.interleave(rows, 0); err != nil {
		return err
	}
	r.weigh("after one call of each kind", servers)
	if err := f.interleave(rows, f.rounds); err != nil {
		return err
	}
	r.add(rows)
	r.weigh("after the run", servers)

	time.Sleep(idleTime) // Lets it finish what the last writes left for it to do.
	before := c.cpuTicks()
	time.Sleep(idleTime)
	r.idleTicks = c.cpuTicks() - before
	return nil
}

func (f *fixture) http(ctx context.Context, r *report) error {
	c, err := connectHTTP(ctx, f.command(f.cairn, "serve", "--http", "127.0.0.1:0"))
	if err != nil {
		return err
	}
	defer c.stop()
	pages, stopPage, err := f.pageRows(ctx)
	if err != nil {
		return err
	}
	defer stopPage()
	rows := slices.Concat(toolRows(ctx, "HTTP", c, f.cairnCalls()), f.resourceRows(ctx, "HTTP", c), pages)
	err = f.interleave(rows, f.rounds/3)
	r.add(rows)
	r.weigh("after its run", map[string]*connection{"Cairn over HTTP": c})
	return err
}

func (f *fixture) processes(ctx context.Context, r *report) error {
	const name = "spawn to first result"
	spawns := []*row{f.spawnRow(ctx, "stdio", name, jobSpawn, f.serve, f.cairnCalls()[0])}
	commands := f.cliRows()
	for _, p := range f.peers() {
		spawns = append(spawns, f.spawnRow(ctx, p.name, name, jobSpawn, p.serve, p.calls[0]))
		commands = append(commands, p.commands...)
	}
	if f.projectContext != "" {
		contract, err := f.contractRow()
		if err != nil {
			return err
		}
		commands = append(commands, contract)
	}
	err := errors.Join(f.interleave(spawns, min(f.rounds, processRounds)), f.interleave(commands, min(f.rounds, processRounds)))
	r.add(append(spawns, commands...))
	return err
}

func (f *fixture) rebuild(ctx context.Context, r *report) (err error) {
	rows := []*row{f.spawnRow(ctx, "stdio", "spawn to first result, no index", "", func() *exec.Cmd {
		err = errors.Join(err, f.dropIndex())
		return f.serve()
	}, f.cairnCalls()[0])}
	timing := f.interleave(rows, 3)
	r.add(rows)
	return errors.Join(err, timing)
}
