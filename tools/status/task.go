package status

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// unclaimed hides the leases from a gate: one holds back other agents, and says nothing of the work.
type unclaimed struct{ *store.Facts }

func (unclaimed) Claims(string) []schemas.Claim { return nil }

func holder(s *store.Snapshot, taskID string) string {
	for _, claim := range s.Team.Claims("") {
		if claim.TaskID == taskID {
			return claim.Holder
		}
	}
	return ""
}

// Line is a task as one line of a list.
func Line(s *store.Snapshot, t *schemas.Task) schemas.TaskLine {
	line := schemas.TaskLine{TaskSummary: task.Summary(s.Facts(), t), Status: string(t.Lifecycle)}
	if !t.IsActive() {
		return line
	}
	line.Holder = holder(s, t.ID)
	line.Status = string(schemas.InProgress)
	verdict := gate.Glance(unclaimed{s.Facts()}, t, "")
	if status, outcome := verdict.Status(); outcome != schemas.OutcomeReady {
		line.Status = string(status)
	}
	if there := task.ClosedElsewhere(s.Team.SiblingVersions(t.ID), t); there != nil {
		line.Status = schemas.ClosedElsewhere
		line.Causes = []string{fmt.Sprintf("it was %s in the worktree %q, whose work is not merged here", there.Task.Lifecycle, there.Worktree)}
	}
	for _, gap := range verdict.Gaps() {
		line.Causes = append(line.Causes, gap.Detail)
	}
	return line
}

// Present is Report for the gate that a task is at: the finishing one once work has begun.
func Present(s *store.Snapshot, t *schemas.Task) schemas.TaskReport {
	if report := Report(s, t, schemas.Complete); task.Begun(t, report.Gate.Changed) {
		return report
	}
	return Report(s, t, schemas.Implement)
}

// Report is all of a task, with its gate for one intent.
func Report(s *store.Snapshot, t *schemas.Task, intent schemas.Intent) schemas.TaskReport {
	open, settled := task.Decisions(s.Facts(), t)
	report := schemas.TaskReport{
		TaskLine: Line(s, t), Revision: t.Revision, Git: t.Git, Origin: t.Origin, Progress: t.Progress,
		Requirements: t.Requirements, Completed: t.Completed, Pending: t.Pending, Risks: t.Risks,
		Decisions: append(open, settled...), Removed: t.Removed, Files: task.Showable(s.Facts(), task.ChangedFiles(t)),
	}
	report.Title = t.Title
	if t.IsActive() {
		report.NextAction = t.NextAction
	}
	if !t.PastError {
		report.LastError = t.LastError
	}

	verdict := gate.Judge(unclaimed{s.Facts()}, t, gate.Request{Intent: intent})
	report.Gate = gateReport(verdict)
	report.Evidence = evidence(s, verdict)
	addLearnt(s, t, &report)
	return report
}

// addLearnt leaves out the notes of the task's own answers, which are among its decisions and its evidence.
func addLearnt(s *store.Snapshot, t *schemas.Task, report *schemas.TaskReport) {
	for _, note := range knowledge.LearntIn(s.Facts(), t) {
		switch {
		case note.Kind == schemas.KindDeadend:
			report.Deadends = append(report.Deadends, knowledge.EntryOf(s.Facts(), note))
		case !task.IsAnswerOf(t, note):
			report.Notes = append(report.Notes, knowledge.EntryOf(s.Facts(), note))
		}
	}
}

func gateReport(verdict *gate.Verdict) schemas.GateReport {
	report := schemas.GateReport{Intent: verdict.Request.Intent, Warnings: verdict.Warnings}
	for i := range verdict.Reads {
		read := &verdict.Reads[i]
		report.Reads = append(report.Reads, schemas.Read{Path: read.Path, Need: read.Need})
		read.Consumed = true // Each agent must read these for itself, so they are no gap of the task.
	}
	report.TaskStatus, report.Outcome = verdict.Status()
	report.Gaps = verdict.Gaps()
	if verdict.Verification != nil {
		report.Verification = *verdict.Verification
	}
	if t := verdict.Task; t.Lifecycle == schemas.Completed && t.Completion != nil {
		report.Intent = schemas.Complete
		report.Waiver = t.Completion.Waiver
		report.Waived = t.Completion.Waived
		report.Proof, report.Unverified = t.Completion.Proof, t.Completion.Unverified
	}
	return report
}

// evidence is the task's, with the gate's word on each where it has one.
func evidence(s *store.Snapshot, verdict *gate.Verdict) (list []schemas.EvidenceResult) {
	for _, given := range verdict.Task.Evidence {
		if given.Path != "" && s.Files.File(given.Path).Denied != "" {
			continue
		}
		result := schemas.EvidenceResult{ID: given.ID, Identity: task.Identity(&given), Path: given.Path, URL: given.URL}
		if at := slices.IndexFunc(verdict.Evidence, func(judged schemas.EvidenceResult) bool { return judged.ID == given.ID }); at >= 0 {
			result = verdict.Evidence[at]
		}
		result.Text = given.Text
		list = append(list, result)
	}
	return list
}
