package task

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// transferDecision is the id of the decision by which an owner confirms a transfer ahead of it.
const transferDecision = "transfer"

// Role gives the role of this name as the settings spell it, and false if they have none.
func Role(settings schemas.Settings, name string) (string, bool) {
	roles := slices.Concat(settings.Roles, settings.ConfirmedRoles)
	if at := slices.IndexFunc(roles, func(role string) bool { return strings.EqualFold(role, name) }); at >= 0 {
		return roles[at], true
	}
	return name, false
}

func (e *editor) transfer() {
	t := e.Task
	asked := strings.TrimSpace(e.in.TransferTo)
	if asked == "" {
		return
	}
	role, known := Role(e.r.Settings(), asked)
	if known && role == t.Role && (t.Transfer == nil || t.Transfer.To == role) {
		return
	}
	via := e.confirmation(role)
	switch {
	case known && via != "":
		t.Role = role
		t.Transfer = &schemas.Transfer{To: role, Status: schemas.TransferAccepted, Via: via, At: e.r.Now()}
	case t.Transfer == nil || t.Transfer.To != role || t.Transfer.Status != schemas.TransferPending:
		t.Transfer = &schemas.Transfer{To: role, Status: schemas.TransferPending, At: e.r.Now()}
	}
}

// confirmation says how the owner already agreed to a transfer to this role, or is empty.
func (e *editor) confirmation(role string) string {
	if slices.ContainsFunc(e.r.Settings().ConfirmedRoles, func(confirmed string) bool { return strings.EqualFold(confirmed, role) }) {
		return "settings"
	}
	if last := e.Task.Transfer; last != nil && last.To == role && last.Status == schemas.TransferDeclined {
		return "" // The owner's refusal outweighs earlier words.
	}
	_, settled := Decisions(e.r, e.Task)
	if slices.ContainsFunc(settled, func(decision schemas.DecisionView) bool {
		return decision.ID == transferDecision && decision.Status == schemas.DecisionConfirmed && strings.EqualFold(decision.Value, role)
	}) {
		return "decision"
	}
	return ""
}
