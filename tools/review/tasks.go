package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/redact"
	"github.com/cairn/cairn/store"
)

func loadTask(s *store.Snapshot, id string) (subject, error) {
	t, problem := s.Task(id)
	if problem != nil {
		return subject{}, problem
	}
	if t == nil {
		return subject{}, missing(id)
	}
	b := subject{task: t}
	b.Ref = schemas.Ref{Kind: schemas.KindTask, ID: id}
	b.Title = t.Title
	b.heading("task", t.Title)
	return b, nil
}

func loadTransfer(s *store.Snapshot, ref schemas.Ref) (subject, error) {
	b, err := loadTask(s, ref.ID)
	if err != nil {
		return b, err
	}
	t := b.task
	b.Why = queue.TransferWait(t)
	if b.Why == "" {
		b.Status = string(t.LifecycleOrActive())
		b.Text = t.Title
		b.obstruct("the task has no pending transfer", "to answer its open decisions, run `cairn review`")
		b.setDigest()
		return b, nil
	}
	b.Status = t.Transfer.Status
	b.Text = fmt.Sprintf("Hand this task to the role %s.", t.Transfer.To)
	b.detail("present role", t.Role)
	b.detail("next action", t.NextAction)
	if _, known := task.Role(s.Settings(), t.Transfer.To); !known {
		b.obstruct(fmt.Sprintf("the project has no role %q", t.Transfer.To), "add it to settings.roles in .cairn/project.json, or reject the transfer")
	}
	b.setDigest(t.Title, t.Role, t.Transfer.To)
	return b, nil
}

func saveTransferVerdict(tx *store.Tx, b subject, approve bool, approval schemas.Approval) (string, error) {
	t := task.Clone(b.task)
	role, _ := task.Role(tx.Settings(), t.Transfer.To)
	t.Transfer = &schemas.Transfer{To: role, Status: schemas.TransferDeclined, By: approval.By, Via: approval.Via, At: approval.At}
	if approve {
		t.Role, t.Transfer.Status = role, schemas.TransferAccepted
	}
	return t.Transfer.Status, saveTask(tx, t)
}

func saveTask(tx *store.Tx, t *schemas.Task) error {
	t.Revision++
	t.UpdatedAt = tx.Now()
	return tx.SaveTask(t)
}

func loadDecision(s *store.Snapshot, taskID, id string) (subject, error) {
	b, err := loadTask(s, taskID)
	if err != nil {
		return b, err
	}
	at := slices.IndexFunc(b.task.Decisions, func(decision schemas.Decision) bool { return decision.ID == id })
	if at < 0 {
		return b, schemas.BadInput("decision", fmt.Sprintf("task %s has no decision %q", taskID, id), "`cairn review` shows the open ones")
	}
	view, why := task.Decide(s.Facts(), b.task, &b.task.Decisions[at])
	b.Decision = id
	b.Status = view.Status
	b.Text = cmp.Or(view.Question, view.Value)
	if view.Status == schemas.DecisionOpen {
		b.Why = schemas.WaitDecision
	}
	b.detail("value so far", view.Value)
	for _, answer := range view.Answers {
		b.detail("answered", answer.Value)
	}
	b.detail("open because", why)
	b.obstruct("a decision needs an answer", "give it in `cairn review`")
	b.setDigest(schemas.Digest(view))
	return b, nil
}

// Answer settles a task's decision with the owner's word as its source.
func Answer(ctx context.Context, p *store.Project, taskID, decisionID, shownDigest, value, by, via string) error {
	value = strings.TrimSpace(value)
	if value == "" {
		return schemas.BadInput("value", "the answer is empty", "say what you decided")
	}
	return p.Write(ctx, func(tx *store.Tx) error {
		b, err := loadDecision(tx.Snapshot, taskID, decisionID)
		if err != nil {
			return err
		}
		if b.Digest != shownDigest {
			return changed(b.Ref)
		}
		value, _ = redact.Answer(b.Text+" "+decisionID, value)
		source := fmt.Sprintf("answered by %s (%s)", newApproval(tx, by, via).By, via)
		change, err := task.Apply(tx.Facts(), b.task, schemas.TaskFields{Decisions: []schemas.DecisionInput{{ID: decisionID, Value: value, Source: source}}})
		if err != nil {
			return err
		}
		return saveTask(tx, change.Task)
	})
}
