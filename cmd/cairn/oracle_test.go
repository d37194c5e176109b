package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

var (
	oracleSteps = flag.Int("oracle.steps", 200, "take this many steps in all, such as 10000")
	oracleSeed  = flag.Uint64("oracle.seed", 1, "the seed of the first history")
)

// stepsPerHistory keeps a failure's log readable. Every other history has its project in a subfolder.
const stepsPerHistory = 100

// TestReadyIsNeverWrong makes random histories, and asks after each step. Whenever an answer is ready, hit
// or replayed, the check is really run there. The oracle shares no code with Cairn. It also knows which
// passes are still good, so a gate that holds without need fails too.
func TestReadyIsNeverWrong(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("needs sh")
	}
	var total oracleTally
	for i := range (*oracleSteps + stepsPerHistory - 1) / stepsPerHistory {
		seed := *oracleSeed + uint64(i)
		passed := t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			h := newHistory(t, seed, &total)
			for range stepsPerHistory {
				w := h.step()
				h.askGate(w)
				h.askCache(w)
				total.Steps++
			}
		})
		if !passed {
			return
		}
	}
	t.Logf("%+v", total)
	if total.Ready*20 < total.Steps || total.Hits == 0 || total.Replays == 0 {
		t.Error("too few answers were ready, hit or replayed to show anything")
	}
	if total.NeedlessHolds*50 > total.Ready {
		t.Error("there is more than one needless hold to 50 ready answers")
	}
}

type oracleTally struct{ Steps, Ready, Holds, NeedlessHolds, Hits, Replays int }

// oracleCheck is a check that fails if a file that it reads has the word "bad".
type oracleCheck struct {
	id     string
	run    []string
	fields string
	// bound are the files and folders that the manual says a pass rests on, from the project's root.
	bound []string
}

// grep leaves out the word itself, so that a script can read its own text.
func grep(places string) string { return "! grep -rs 'ba[d]' " + places }

var (
	everyFile    = []string{"src", "docs", "lib", "tools", "go.mod", "@top/shared", "gen/own.txt"}
	oracleChecks = []oracleCheck{
		{"whole", []string{"sh", "-c", grep(`src lib "$(git rev-parse --show-toplevel)/shared"`)}, "", everyFile},
		// It reads the task's ignored file, which only the gate answers for.
		{"own", []string{"sh", "-c", grep("gen")}, "", everyFile},
		{"unit", []string{"sh", "-e", "tools/unit.sh"}, "paths: [src]\ninputs: ['src/*.go']", []string{"src", "tools/unit.sh", "go.mod"}},
		// The task does not declare docs, so this is asked for only once it has changed them itself.
		{"docs", []string{"sh", "-c", grep("docs")}, "paths: [docs]\ninputs: [docs]", []string{"docs", "go.mod"}},
		// It reads an ignored file that it does not declare, so only a worktree's own run can speak for it.
		{"machine", []string{"sh", "-c", grep("lib machine")}, "inputs: [lib]", []string{"lib", "go.mod"}},
	}
)

// mustPass runs a check that Cairn has vouched for.
func (h *history) mustPass(w *workplace, check oracleCheck, answer string) {
	if check.id == "machine" && !w.failed[h.state(w, check)] {
		return
	}
	out, err := w.Command(check.run[0], check.run[1:]...).CombinedOutput()
	if err != nil {
		h.t.Fatalf("%s in %s, but %s fails:\n%s\nafter:\n%s", answer, w.task, check.id, out, strings.Join(h.log, "\n"))
	}
}

func (h *history) askGate(w *workplace) {
	var reply schemas.HandoffResult
	_, err := w.client.Try(h.t.Context(), "handoff", map[string]string{"taskId": w.task, "intent": "complete"}, &reply)
	if err != nil && w.leftOut == "" {
		h.t.Fatal(err)
	}
	asked := func(check oracleCheck) bool { return check.id != "docs" || h.changedDocs(w) }
	if reply.TaskStatus == schemas.ReadyToComplete {
		h.tally.Ready++
		for _, check := range oracleChecks {
			if asked(check) {
				h.mustPass(w, check, "ready")
			}
		}
		return
	}
	h.tally.Holds++
	unproven := func(check oracleCheck) bool { return !w.passed[h.state(w, check)] && asked(check) }
	if w.leftOut != schemas.Folder && !slices.ContainsFunc(oracleChecks, unproven) {
		h.tally.NeedlessHolds++
		h.t.Logf("needless hold at step %d: %+v", len(h.log), reply.Gaps)
	}
}

func (h *history) askCache(w *workplace) {
	check := pick(h, oracleChecks)
	if check.id == "own" || w.leftOut == schemas.Folder {
		return
	}
	if cairntest.Tool[schemas.CacheLookupResult](w.client, "cache-lookup", map[string]string{"check": check.id}).Status == schemas.CacheHit {
		h.tally.Hits++
		h.mustPass(w, check, "hit")
	}
}

// check runs all the checks, and notes the files on which each passed or failed.
func (h *history) check(w *workplace, flags ...string) {
	var summary schemas.CheckSummary
	result := w.Run("", append([]string{"check", "--json"}, flags...)...)
	if err := json.Unmarshal([]byte(result.Stdout), &summary); err != nil && w.leftOut != schemas.Folder {
		h.t.Fatalf("cairn check: %v\n%s", err, result.Stderr)
	}
	for _, run := range summary.Results {
		check := oracleChecks[slices.IndexFunc(oracleChecks, func(check oracleCheck) bool { return check.id == run.Case })]
		if run.Replayed {
			h.tally.Replays++
			h.mustPass(w, check, "replayed")
		}
		state := h.state(w, check)
		w.passed[state] = run.Met
		w.failed[state] = run.Outcome == schemas.Failed
	}
}

// runOpen gives `cairn run` a command that names a file outside its inputs, and reads a manifest.
func (h *history) runOpen(w *workplace) {
	check := oracleCheck{id: "run", run: []string{"sh", "-c", grep("lib tools/unit.sh go.mo[d]")}}
	result := w.Run("", append([]string{"run", "--inputs", "lib", "--"}, check.run...)...)
	if strings.Contains(result.Stderr, "replayed") {
		h.tally.Replays++
		h.mustPass(w, check, "replayed")
	}
}
