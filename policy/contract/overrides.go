package contract

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
)

// overrides maps each item to those of the approved ones that override it, directly or through a chain.
// An override that breaks the rules has no effect, and is given back as unsettled.
func overrides(contract *schemas.Contract, approved []*schemas.Item) (overriders map[*schemas.Item][]*schemas.Item, invalid []Unsettled) {
	overriders = map[*schemas.Item][]*schemas.Item{}
	for _, item := range approved {
		if len(item.Overrides) == 0 {
			continue
		}
		for _, id := range item.Overrides {
			if target := contract.Named(id); target != nil && target.Standing == schemas.Approved {
				if cause := overrideFault(item, target); cause != "" {
					invalid = append(invalid, badOverride(item, cause))
				}
			}
		}
		targets := overridden(contract, item)
		if slices.Contains(targets, item) {
			invalid = append(invalid, badOverride(item, "its overrides lead back to itself"))
			continue
		}
		for _, target := range targets {
			overriders[target] = append(overriders[target], item)
		}
	}
	return overriders, invalid
}

// overridden follows an item's valid overrides. A chain passes only through what a person approved as it stands.
func overridden(contract *schemas.Contract, item *schemas.Item) []*schemas.Item {
	var found []*schemas.Item
	seen := map[*schemas.Item]bool{}
	for queue := []*schemas.Item{item}; len(queue) > 0; queue = queue[1:] {
		for _, id := range queue[0].Overrides {
			target := contract.Named(id)
			if target == nil || seen[target] || overrideFault(queue[0], target) != "" {
				continue
			}
			seen[target] = true
			found = append(found, target)
			if target.Approval != nil && target.Standing != schemas.Edited {
				queue = append(queue, target)
			}
		}
	}
	return found
}

func overrideFault(item, target *schemas.Item) string {
	switch {
	case !strings.EqualFold(item.Subject, target.Subject):
		return fmt.Sprintf("its subject is not that of %s, which it overrides", target.ID)
	case !scope.Within(item.Paths, target.Paths):
		return fmt.Sprintf("its scope is wider than that of %s, which it overrides", target.ID)
	}
	return ""
}

func overriddenAt(item *schemas.Item, overriders []*schemas.Item, place glob.Place) bool {
	return slices.ContainsFunc(overriders, func(other *schemas.Item) bool {
		return scope.Holds(other.Paths, place) || scope.Within(item.Paths, other.Paths)
	})
}

func overriddenEverywhere(item *schemas.Item, overriders []*schemas.Item, places []glob.Place) bool {
	if len(overriders) == 0 {
		return false
	}
	return !slices.ContainsFunc(places, func(place glob.Place) bool {
		return scope.Reaches(item.Paths, place) && !overriddenAt(item, overriders, place)
	})
}

// Conflicts lists the conflicts of the whole contract.
func Conflicts(contract *schemas.Contract) []Unsettled {
	var approved []*schemas.Item
	for _, item := range contract.Items {
		if item.Standing == schemas.Approved && item.Subject != "" {
			approved = append(approved, item)
		}
	}
	overriders, _ := overrides(contract, approved)
	return conflicts(approved, overriders, []glob.Place{{Path: ".", Kind: glob.Folder}})
}

// conflicts finds items that say different things on one subject for one place, where neither overrides the other.
// Each is reported against the first that it conflicts with, so the list stays as short as the contract.
func conflicts(items []*schemas.Item, overriders map[*schemas.Item][]*schemas.Item, places []glob.Place) []Unsettled {
	if len(places) == 0 {
		places = []glob.Place{{Path: ".", Kind: glob.Folder}}
	}
	var found []Unsettled
	bySubject := make(map[string][]*schemas.Item, len(items))
	for _, item := range items {
		if item.Subject == "" {
			continue
		}
		subject := strings.ToLower(item.Subject)
		at := slices.IndexFunc(bySubject[subject], func(other *schemas.Item) bool {
			return scope.Overlap(item.Paths, other.Paths) &&
				!slices.Contains(overriders[item], other) && !slices.Contains(overriders[other], item) &&
				(schemas.Gist(item.Text) != schemas.Gist(other.Text) || !slices.Equal(item.Run, other.Run)) &&
				slices.ContainsFunc(places, func(place glob.Place) bool {
					return scope.Reaches(item.Paths, place) && scope.Reaches(other.Paths, place) &&
						!overriddenAt(item, overriders[item], place) && !overriddenAt(other, overriders[other], place)
				})
		})
		if at >= 0 {
			found = append(found, conflict(bySubject[subject][at], item))
		}
		bySubject[subject] = append(bySubject[subject], item)
	}
	return found
}
