// Package contract works out which contract items are in force for some paths,
// and which of them a person must settle first.
package contract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/glob"
)

// Reader is what the contract is judged against.
type Reader interface {
	scope.Files
	Sources
	Contract() *schemas.Contract
	Locate(schemas.Cite) schemas.CiteState
	Original(*schemas.Item) *schemas.Original
}

// Rule is an item in force.
type Rule struct {
	*schemas.Item
	// Except names the items that override it on some of the paths.
	Except []*schemas.Item
	// Places are where its sources are now; Drifted are those whose text changed since the approval.
	Places  []string
	Drifted []schemas.CiteState
	// Original is what the source of a drifted rule says now, if the rule is an unedited copy of it.
	Original *schemas.Original
	// State is a check's on the present files, in words, where it was judged.
	State string

	renamed  bool     // a source's file has another name now
	shadowed []string // clients that no longer read its source
}

// Selection is the contract as it bears on some paths.
type Selection struct {
	// Rules come policies first, the narrower before the project-wide, then by id.
	Rules     []Rule
	Unsettled []Unsettled
	Broken    []schemas.BrokenItem
	// Overridden are the ids of approved items that reach the paths, but give way on all of them.
	Overridden []string
}

// Select gives what is in force for the paths; with none, what is in force everywhere.
// Pins are the items that a task has been working under.
func Select(r Reader, paths []string, pins []schemas.RulePin) Selection {
	return selectAmong(r, r.Contract().Items, scope.Places(r, paths), pins)
}

// ChecksAt gives the checks that are in force for some places.
func ChecksAt(r Reader, places []glob.Place) []*schemas.Item {
	// Of the other items, only one that overrides can bear on a check.
	items := slices.DeleteFunc(slices.Clone(r.Contract().Items), func(item *schemas.Item) bool {
		return item.Kind != schemas.ItemCheck && len(item.Overrides) == 0
	})
	return selectAmong(r, items, places, nil).Checks()
}

func selectAmong(r Reader, items []*schemas.Item, places []glob.Place, pins []schemas.RulePin) Selection {
	contract := r.Contract()
	arranged := glob.Arrange(places)
	hidden := hiddenPins(pins)
	var selection Selection
	var approved []*schemas.Item
	for _, item := range items {
		reached := scope.ReachesAny(item.Paths, arranged) || hidden[item.ID]
		switch {
		case item.Standing == schemas.Edited && (reached || scope.ReachesAny(item.Approval.Paths, arranged)):
			selection.Unsettled = append(selection.Unsettled, edited(item))
		case reached && item.Standing == schemas.Approved:
			approved = append(approved, item)
		}
	}

	overriders, invalid := overrides(contract, approved)
	selection.Unsettled = append(selection.Unsettled, invalid...)
	var inForce []*schemas.Item
	for _, item := range approved {
		if !hidden[item.ID] && overriddenEverywhere(item, overriders[item], places) {
			selection.Overridden = append(selection.Overridden, item.ID)
			continue
		}
		rule := RuleOf(r, item)
		rule.Except = overriders[item]
		inForce = append(inForce, item)
		selection.Rules = append(selection.Rules, rule)
		if rule.holdsGates() {
			selection.Unsettled = append(selection.Unsettled, drifted(rule))
		}
	}
	slices.SortStableFunc(selection.Rules, func(a, b Rule) int { return cmp.Compare(rank(a.Item), rank(b.Item)) })

	selection.Unsettled = append(selection.Unsettled, conflicts(inForce, overriders, places)...)
	selection.Unsettled = append(selection.Unsettled, withdrawn(contract, pins, places, selection.Unsettled)...)
	for _, broken := range contract.Broken {
		if scope.Reaches(broken.Paths, places...) || slices.ContainsFunc(pins, func(pin schemas.RulePin) bool {
			return pin.ID == broken.ID && scope.Reaches(pin.Paths, places...)
		}) {
			selection.Broken = append(selection.Broken, broken)
		}
	}
	return selection
}

// RuleOf judges an approved item's sources against the present files.
func RuleOf(r Reader, item *schemas.Item) Rule {
	rule := Rule{Item: item}
	if len(item.LoadedBy) > 0 {
		rule.shadowed = shadowedFor(r, item.Sources)
	}
	for _, pin := range item.Approval.Sources {
		state := r.Locate(pin)
		rule.Places = append(rule.Places, cmp.Or(state.Now, state.Ref))
		rule.renamed = rule.renamed || state.Now != "" && citeref.Path(state.Now) != citeref.Path(state.Ref)
		if !state.Fresh {
			rule.Drifted = append(rule.Drifted, state)
		}
	}
	if files := slices.DeleteFunc(slices.Clone(item.Sources), IsURL); len(item.Approval.Sources) < len(slices.Compact(files)) {
		rule.Drifted = append(rule.Drifted, schemas.CiteState{Ref: files[len(files)-1], Reason: "the approval does not pin it"})
	}
	if ScopeChanged(item) {
		rule.Drifted = append(rule.Drifted, schemas.CiteState{Ref: item.Sources[0], Reason: "its globs changed"})
	}
	// A range of lines stays fresh when lines are added after it, though the section that was copied has grown.
	mayHaveGrown := len(item.Sources) == 1 && item.Kind != schemas.ItemFact && citeref.Parse(item.Sources[0]).Ranged
	if len(rule.Drifted) > 0 {
		rule.Original = r.Original(item)
	} else if mayHaveGrown {
		if now := r.Original(item); now != nil && now.Item != nil && now.Item.Text != item.Text && strings.Contains(now.Item.Text, item.Text) {
			rule.Original = now
			rule.Drifted = []schemas.CiteState{{Ref: item.Sources[0], Reason: "lines were added to it"}}
		}
	}
	return rule
}

// holdsGates reports whether work must wait for the owner to look at a changed source. An unedited copy of a
// fact only reports, and clients obey an instruction file whatever Cairn says.
func (r Rule) holdsGates() bool {
	return len(r.Drifted) > 0 && (r.Original == nil || r.Kind != schemas.ItemFact && !r.Original.Instructions)
}

// PresentText is the text that agents get: a copy never outlives its source.
func (r Rule) PresentText() string {
	switch {
	case r.Original == nil:
		return r.Text
	case r.Original.Item == nil:
		return ""
	default:
		return r.Original.Item.Text
	}
}

// IsURL reports whether a source is outside the project, and so has no pin.
func IsURL(source string) bool { return strings.Contains(source, "://") }

func rank(item *schemas.Item) int {
	order := 2 * slices.Index([]schemas.ItemKind{schemas.ItemPolicy, schemas.ItemCheck, schemas.ItemReference, schemas.ItemFact}, item.Kind)
	if scope.Global(item.Paths) {
		order++
	}
	return order
}

// Checks are the checks among the rules.
func (s Selection) Checks() []*schemas.Item {
	var checks []*schemas.Item
	for _, rule := range s.Rules {
		if rule.Kind == schemas.ItemCheck {
			checks = append(checks, rule.Item)
		}
	}
	return checks
}

// Coverage says whether any rule is scoped to a path, or only project-wide ones reach it.
func (s Selection) Coverage(files scope.Files, path string) schemas.Coverage {
	coverage := schemas.Coverage{Path: path, Coverage: "none"}
	places := scope.Places(files, []string{path})
	for _, rule := range s.Rules {
		if scope.Global(rule.Paths) {
			coverage.Coverage = "project-only"
		} else if scope.Reaches(rule.Paths, places...) {
			coverage.Coverage = "scoped"
			break
		}
	}
	return coverage
}
