package review

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
	"github.com/cairn/cairn/tools/importer"
)

func loadRule(s *store.Snapshot, ref schemas.Ref) (subject, error) {
	if item := s.Contract().Item(ref.ID); item != nil {
		return ruleSubject(s, item), nil
	}
	if problem := s.Contract().Problem(ref.ID); problem != nil {
		return subject{}, problem
	}
	pin, pinned := queue.PinnedRules(s.Facts())[ref.ID]
	if !pinned {
		return subject{}, missing(ref.ID)
	}
	// Rejecting it writes this item, so that every branch and clone sees that the deletion was meant.
	b := subject{item: &schemas.Item{ID: ref.ID, Paths: pin.Paths, Text: "This rule was deleted."}}
	b.Queued = schemas.Queued{Ref: ref, Why: schemas.WaitDeleted}
	b.Status = schemas.WaitDeleted
	b.Text = "Its file was deleted while a task works under it."
	b.obstruct("its file is gone", command("reject", ref.ID)+" confirms the deletion, and "+command("restore", ref.ID)+" undoes it")
	if last := lastApproved(s, ref); last != nil {
		b.item = last
		b.detail("text when approved", last.Text)
	}
	b.detail("paths", scopeOf(pin.Paths))
	b.setDigest(schemas.WaitDeleted)
	return b, nil
}

func ruleSubject(s *store.Snapshot, item *schemas.Item) subject {
	b := subject{item: item}
	b.Ref = schemas.Ref{Kind: schemas.KindRule, ID: item.ID}
	b.Status = string(item.Standing)
	b.Text = item.Text
	b.Why = queue.RuleWait(s.Facts(), item, func() bool { return queue.PinnedRules(s.Facts())[item.ID].ID != "" })
	if b.Why == schemas.WaitEdited {
		if last := lastApproved(s, b.Ref); last != nil && last.Text != item.Text {
			b.detail("text when approved", last.Text)
		}
	}
	item = b.takeOriginal(s)
	b.vouched = item
	b.ItemKind = item.Kind
	b.heading("kind", string(item.Kind))
	b.detail("subject", item.Subject)
	b.detail("paths", scopeOf(item.Paths))
	var earlier []schemas.Cite
	if item.Approval != nil {
		earlier = item.Approval.Sources
		if !slices.Equal(item.Approval.Paths, item.Paths) {
			b.detail("paths when approved", scopeOf(item.Approval.Paths))
		}
	}
	b.detail("overrides", item.Overrides...)
	b.detail("read", item.Read)
	b.checkDetails(item.Check)
	b.detail("loaded by", contract.LoadedBy(s.Files, item, secrets.Marker)...)
	b.detail("origin", item.Origin)
	if item.Status == string(schemas.Deprecated) {
		b.detail("status", item.Status)
	}
	b.approvalDetail(item.Approval)

	for _, source := range item.Sources {
		if contract.IsURL(source) {
			b.detail("source", source)
			continue
		}
		pin := schemas.Cite{Ref: source}
		if at := slices.IndexFunc(earlier, func(c schemas.Cite) bool { return c.Ref == source }); at >= 0 {
			pin = earlier[at]
		} else if first, err := s.Cites.PinSource(source); err == nil {
			pin = first
		}
		b.cite(s, pin, "mend `sources` in "+schemas.KindRule.Path(item.ID)+", or reject it")
	}
	if b.staysRetired() {
		b.obstacle, b.Obstacle = nil, ""
	}
	b.setDigest(item.Digest, b.Status)
	return b
}

// checkDetails shows every field that a check has, since approving it lets its command run.
func (b *subject) checkDetails(check schemas.Check) {
	b.code("run", shellLine(check.Run))
	check.Run = nil
	var fields map[string]json.RawMessage
	if data, err := plain.Marshal(check); err == nil && json.Unmarshal(data, &fields) == nil {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			b.detail(name, string(fields[name]))
		}
	}
}

// staysRetired reports whether the edit under review is the one that retired the rule: approving confirms that.
func (b *subject) staysRetired() bool {
	return b.item.Status == string(schemas.Deprecated) && b.Why == schemas.WaitEdited
}

func scopeOf(paths []string) string { return cmp.Or(strings.Join(paths, ", "), "the whole project") }

func saveRuleVerdict(tx *store.Tx, b subject, approve bool, approval schemas.Approval) (string, error) {
	item := *b.item
	if !approve || b.staysRetired() {
		item.Status = string(schemas.Deprecated)
	} else {
		item = *b.vouched
		if item.Status != "" {
			item.Status = string(schemas.Approved)
		}
		item.LoadedBy = contract.LoadedBy(tx.Files, b.vouched, secrets.Marker)
		// Each source is spelled as its pin is, so the next review finds the pin although the lines moved.
		item.Sources = slices.Clone(item.Sources)
		approval.Sources = b.pins
		pins := b.pins
		for i, source := range item.Sources {
			if !contract.IsURL(source) {
				item.Sources[i], pins = pins[0].Ref, pins[1:]
			}
		}
		item.Derive()
		importer.Restamp(&item, b.vouched)
	}
	item.Derive()
	approval.Digest, approval.Paths = item.Digest, item.Paths
	item.Approval = &approval
	item.Derive()
	return string(item.Standing), tx.SaveItem(&item)
}

// pinRules tells the active tasks what they now work under, so that deleting a rule before their next checkpoint opens no gate.
func pinRules(tx *store.Tx) error {
	for _, t := range tx.Catalog.ActiveTasks() {
		pins := contract.Pins(tx.Facts(), t)
		if slices.EqualFunc(pins, t.Rules, func(a, b schemas.RulePin) bool { return a.ID == b.ID && slices.Equal(a.Paths, b.Paths) }) {
			continue
		}
		t = task.Clone(t)
		t.Rules = pins
		t.Revision++ // UpdatedAt stays: nobody worked on the task.
		if err := tx.SaveTask(t); err != nil {
			return err
		}
	}
	return nil
}
