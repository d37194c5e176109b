package gate

import (
	"cmp"
	"fmt"

	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

// The statuses of evidence.
const (
	present = "present"
	missing = "missing"
	changed = "changed"
)

func evidence(v *Verdict) {
	for i := range v.Task.Evidence {
		evidence := &v.Task.Evidence[i]
		result := schemas.EvidenceResult{ID: evidence.ID, Identity: task.Identity(evidence), Status: present, Path: evidence.Path, URL: evidence.URL, Text: evidence.Text}
		if result.Identity == schemas.EvidenceLocal {
			result.Text = ""
		}
		switch now := task.Content(v.r, evidence); {
		case now == "":
			result.Status = missing
		case evidence.Digest != "" && evidence.Digest != now:
			result.Status = changed
		}
		v.Evidence = append(v.Evidence, result)
		if result.Status != present && task.Needed(v.Task, evidence, v.Request.Intent) {
			v.holdForEvidence(evidence)
		}
	}
}

func (v *Verdict) holdForEvidence(evidence *schemas.Evidence) {
	const orAsk = "; if you cannot, say so with checkpoint's `investigated` and ask the user"
	name := fmt.Sprintf("%s evidence %s", cmp.Or(evidence.Purpose, schemas.PurposeRequirement), evidence.ID)
	if evidence.Withheld != "" {
		v.hold(schemas.NeedsEvidence, "evidence-missing", fmt.Sprintf("%s named a file that is %s", name, evidence.Withheld),
			"ask the user for what may be shared of it, and checkpoint that as its text", evidence.ID)
		return
	}
	if evidence.Path == "" {
		v.hold(schemas.NeedsEvidence, "evidence-missing", fmt.Sprintf("%s is only a URL: %s", name, evidence.URL),
			"checkpoint the excerpt that matters as its text"+orAsk, evidence.ID, evidence.URL)
		return
	}
	state := v.r.File(evidence.Path)
	cause := "does not exist"
	switch {
	case state.Digest != "":
		id := task.GapID(v.Task, task.CodeEvidenceChanged, evidence.ID, state.Digest)
		v.hold(schemas.NeedsEvidence, task.CodeEvidenceChanged, fmt.Sprintf("%s, %s, changed after it was recorded", name, evidence.Path),
			fmt.Sprintf("read it, check that the plan still holds, and checkpoint with accept: [%q]", id), evidence.ID, state.Digest)
		return
	case state.Denied != "":
		cause = "is " + state.Denied
	case state.Dir:
		cause = "is a folder"
	case state.Fault != "":
		cause = "cannot be read: " + state.Fault
	}
	fix := "find the file, and put it there or checkpoint its real path" + orAsk
	if task.NeverExisted(v.r, evidence) {
		fix = "checkpoint its real path if it has another; else ask the user. " + inUsersWords(evidence.ID)
	}
	v.hold(schemas.NeedsEvidence, "evidence-missing", fmt.Sprintf("%s, %s, %s", name, evidence.Path, cause), fix, evidence.ID, evidence.Path)
}

// inUsersWords says how an answer takes the place of a file that never existed.
func inUsersWords(id string) string {
	return fmt.Sprintf("If they answer in words, checkpoint evidence: [{id: %q, text: their words}]", id)
}

func decisions(v *Verdict) {
	for i := range v.Task.Decisions {
		decision := &v.Task.Decisions[i]
		view, why := task.Decide(v.r, v.Task, decision)
		if view.Status != schemas.DecisionOpen || !decision.Blocks() || !decision.Covers(v.Request.Intent) {
			continue
		}
		detail := fmt.Sprintf("decision %s is open", decision.ID)
		if why != "" {
			detail += ", since " + why
		}
		question := questionOf(decision)
		v.hold(schemas.NeedsDecision, "decision-open", fmt.Sprintf("%s: %q", detail, question),
			"ask the user, then checkpoint the decision with its value and source", decision.ID, schemas.Gist(decision.Question))
		v.Questions = append(v.Questions, schemas.Question{ID: decision.ID, Text: question, Answers: decision.Answers})
	}
}
