package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/schemas/plain"
)

// Unsettled is a fault of governance: only a person can end it.
type Unsettled struct {
	ID     string // the item's
	Other  string // the other item of a conflict
	Code   string
	Detail string
	Fix    string
}

// Problem is the same fault, as brief and doctor list it.
func (u Unsettled) Problem() schemas.Problem {
	return schemas.Problem{Path: schemas.KindRule.Path(u.ID), Code: u.Code, Cause: u.Detail, Fix: u.Fix}
}

const codeEdited = "rule-edited"

func command(verb, id string) string { return "`cairn " + verb + " " + plain.ShellWord(id) + "`" }

func edited(item *schemas.Item) Unsettled {
	return Unsettled{ID: item.ID, Code: codeEdited,
		Detail: schemas.KindRule.Path(item.ID) + " was edited after its approval",
		Fix:    "ask the owner to review it and run " + command("approve", item.ID)}
}

func drifted(rule Rule) Unsettled {
	var causes []string
	for _, source := range rule.Drifted {
		causes = append(causes, fmt.Sprintf("%s (%s)", source.Ref, source.Reason))
	}
	return Unsettled{ID: rule.ID, Code: "source-drifted",
		Detail: fmt.Sprintf("the source of rule %s changed after its approval: %s", rule.ID, strings.Join(causes, "; ")),
		Fix:    "ask the owner to check that the rule still holds and run " + command("approve", rule.ID)}
}

func badOverride(item *schemas.Item, cause string) Unsettled {
	return Unsettled{ID: item.ID, Code: "override-invalid",
		Detail: fmt.Sprintf("rule %s has no valid override: %s", item.ID, cause),
		Fix:    fmt.Sprintf("ask the owner to mend %s and run %s", schemas.KindRule.Path(item.ID), command("approve", item.ID))}
}

func conflict(first, second *schemas.Item) Unsettled {
	return Unsettled{ID: second.ID, Other: first.ID, Code: "rule-conflict",
		Detail: fmt.Sprintf("rules %s and %s differ on subject %q, and neither overrides the other", first.ID, second.ID, second.Subject),
		Fix:    fmt.Sprintf("ask the owner to run %s or %s, or to give the narrower one `overrides`", command("reject", first.ID), command("reject", second.ID))}
}

// withdrawn finds the pinned items that went out of force with no word from a person.
func withdrawn(contract *schemas.Contract, pins []schemas.RulePin, places []glob.Place, known []Unsettled) []Unsettled {
	var found []Unsettled
	for _, pin := range pins {
		item := contract.Item(pin.ID)
		if hasVerdict(item) || !pin.Hidden && !scope.Reaches(pin.Paths, places...) ||
			slices.ContainsFunc(known, func(u Unsettled) bool { return u.ID == pin.ID && u.Code == codeEdited }) ||
			contract.Problem(pin.ID) != nil {
			continue
		}
		if item != nil {
			found = append(found, edited(item))
			continue
		}
		found = append(found, Unsettled{ID: pin.ID, Code: "rule-deleted",
			Detail: schemas.KindRule.Path(pin.ID) + " was approved, and was deleted while this task is active",
			Fix:    fmt.Sprintf("ask the owner to run %s to confirm that, or %s to undo it", command("reject", pin.ID), command("restore", pin.ID))})
	}
	return found
}

// hasVerdict reports whether a person gave a verdict on the item as it now stands.
func hasVerdict(item *schemas.Item) bool {
	return item != nil && item.Approval != nil && item.Standing != schemas.Edited
}

// Pinner is what pinning needs.
type Pinner interface {
	scope.Files
	Contract() *schemas.Contract
}

// HiddenPins are the items scoped to paths that a task names but cannot keep, since they may not enter context.
func HiddenPins(r Pinner, filtered []schemas.Filtered) (pins []schemas.RulePin) {
	if len(filtered) == 0 {
		return nil
	}
	places := scope.Places(r, schemas.PathsOf(filtered))
	for _, item := range r.Contract().Items {
		if item.Standing == schemas.Approved && !scope.Global(item.Paths) && scope.Reaches(item.Paths, places...) {
			pins = append(pins, schemas.RulePin{ID: item.ID, Paths: item.Paths, Hidden: true})
		}
	}
	return pins
}

func hiddenPins(pins []schemas.RulePin) map[string]bool {
	hidden := map[string]bool{}
	for _, pin := range pins {
		if pin.Hidden {
			hidden[pin.ID] = true
		}
	}
	return hidden
}

// Pins are the items that a task works under: those in force for
// its paths, and earlier pins that nobody has settled. Every check is pinned, since
// the finishing gate also looks at files that the task never declared.
func Pins(r Pinner, t *schemas.Task) []schemas.RulePin {
	contract := r.Contract()
	places := scope.Places(r, t.ScopePaths())
	hidden := hiddenPins(t.Rules)
	pins := slices.DeleteFunc(slices.Clone(t.Rules), func(pin schemas.RulePin) bool { return hasVerdict(contract.Item(pin.ID)) })
	for _, item := range contract.Items {
		switch {
		case item.Standing == schemas.Approved && hidden[item.ID]:
			pins = append(pins, schemas.RulePin{ID: item.ID, Paths: item.Paths, Hidden: true})
		case item.Standing == schemas.Approved && (item.Kind == schemas.ItemCheck || scope.Reaches(item.Paths, places...)):
			pins = append(pins, schemas.RulePin{ID: item.ID, Paths: item.Paths})
		case item.Standing == schemas.Edited && scope.Reaches(item.Approval.Paths, places...):
			pins = append(pins, schemas.RulePin{ID: item.ID, Paths: item.Approval.Paths})
		}
	}
	slices.SortStableFunc(pins, func(a, b schemas.RulePin) int { return strings.Compare(a.ID, b.ID) })
	return slices.CompactFunc(pins, func(a, b schemas.RulePin) bool { return a.ID == b.ID })
}
