// Package gate decides whether an agent may start or finish a task. Each rule
// looks at one thing and reports every gap that it finds; the gravest gap gives the status.
package gate

import (
	"slices"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

// Reader is what a gate is judged against.
type Reader interface {
	task.Reader
	task.ChangeReader
	contract.Reader
	matrix.Reader
	Setup() schemas.Setup
	UnsavedSkips(*schemas.Task) []schemas.Skipped
	Claims(agent string) []schemas.Claim
	SiblingTasks() []schemas.SiblingTask
}

// Request is who asks, to do what, having read what.
type Request struct {
	Intent   schemas.Intent
	Agent    string
	Consumer string
	// Read holds receipts, and paths as the caller gave them.
	Read    []string
	Skipped []schemas.Skipped
	// Seen has the digest of each file that a hook saw the consumer read whole.
	Seen map[string]string
}

type rule func(*Verdict)

// A new rule goes into one of these lists.
var (
	// recordRules finds what makes a record unusable, whatever its lifecycle.
	recordRules = []rule{projectFile, escapingPaths}
	// taskRules finds what holds a task for everyone.
	taskRules = []rule{governance, dependencies, outsideWork, claims, evidence, namedDocuments, decisions, transfer}
	// consumerRules finds what one consumer lacks before it starts, or before it finishes.
	consumerRules = []rule{declaredScope, declaredRequirements, writeTargets, reads, changedByOthers, finishing, overlaps}
)

// Judge applies every rule to a task.
func Judge(r Reader, t *schemas.Task, request Request) *Verdict {
	return judge(r, t, request, taskRules, consumerRules)
}

// Glance finds what would hold any agent that set out to implement the task, and the checks that are known to fail.
// It leaves out reads and the task's completeness, so it can never say ready.
func Glance(r Reader, t *schemas.Task, agent string) *Verdict {
	return judge(r, t, Request{Intent: schemas.Implement, Agent: agent}, taskRules, []rule{knownFailures})
}

func judge(r Reader, t *schemas.Task, request Request, lists ...[]rule) *Verdict {
	v := &Verdict{r: r, Task: t, Request: request, paths: t.ScopePaths()}
	rules := recordRules
	if t.IsActive() {
		if request.Intent == schemas.Complete {
			v.findChanges()
		}
		rules = slices.Concat(recordRules, slices.Concat(lists...))
	}
	for _, apply := range rules {
		apply(v)
	}
	return v
}

// Refuse is the verdict when there is no task to judge.
func Refuse(intent schemas.Intent, status schemas.TaskStatus, outcome schemas.Outcome, code, detail, fix string) *Verdict {
	v := &Verdict{Task: &schemas.Task{}, Request: Request{Intent: intent}, actor: outcome}
	v.hold(status, code, detail, fix, detail)
	return v
}
