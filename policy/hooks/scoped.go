package hooks

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/mention"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

const (
	// cardsConsidered is how many records of a kind are put in order of their scope. That opens no file.
	cardsConsidered = 256
	// A file brings so many of its own notes and of its folders', and so many dead ends. They are the best, sent or not,
	// so coming back to a file brings nothing more.
	notesOfFile   = 4
	notesOfFolder = 2
	deadendsShown = 4
	// Once a conversation was sent so many bytes, a file brings only the best of its own notes.
	plentyBytes = 6000
	// namesBytes is the room for naming policies that do not fit.
	namesBytes = 400
)

// addScoped adds what is scoped to some files. What holds for the whole project came with the brief.
func (c *Courier) addScoped(paths []string) {
	if len(paths) == 0 {
		return
	}
	rules := c.unsentRules(paths)
	others := slices.IndexFunc(rules, func(rule contract.Rule) bool { return rule.Kind != schemas.ItemPolicy })
	if others < 0 {
		others = len(rules)
	}
	c.addPolicies(rules[:others])
	for _, card := range c.narrowFirst(schemas.KindDeadend, paths, deadendsShown) {
		c.addNote(card)
	}

	c.addCorrections(paths)

	own := notesOfFile * len(paths)
	wider := notesOfFolder
	if c.Conversation.Delivered >= plentyBytes {
		own = len(paths)
		wider = 0
	}
	notes := c.narrowFirst(schemas.KindNote, paths, cardsConsidered)
	firstWider := slices.IndexFunc(notes, func(card schemas.Card) bool { return !namesFile(card, paths) })
	if firstWider < 0 {
		firstWider = len(notes)
	}
	c.addNotes(notes[:firstWider], own)
	for _, rule := range rules[others:] {
		if !c.addRule(rule) {
			c.delivery.More++
		}
	}
	c.addNotes(notes[firstWider:], wider)
}

// addCorrections adds the rules that agents proposed for these files, as unreviewed notes.
func (c *Courier) addCorrections(paths []string) {
	for _, entry := range knowledge.ScopedCorrections(c.Reader, paths, notesOfFile) {
		ref := schemas.Ref{Kind: schemas.KindRule, ID: entry.ID}
		// The status is part of what was sent, so the rule comes again once it is in force.
		sent := entry.Status + entry.Text
		if !c.wasSent(ref, sent) && c.add(&c.delivery.Knowledge, brief(entry)) {
			c.markSent(ref, sent)
		}
	}
}

// addNotes adds the first few notes, and counts the others.
func (c *Courier) addNotes(cards []schemas.Card, limit int) {
	for i, card := range cards {
		if i < limit {
			c.addNote(card)
		} else if c.Conversation.Sent[card.Name()] == "" {
			c.delivery.More++
		}
	}
}

// ruleEntry also says what the rule names that is gone.
func (c *Courier) ruleEntry(rule contract.Rule) schemas.Entry {
	entry := brief(rule.Entry())
	entry.Remark = plain.Joined("; ", entry.Remark, mention.InRule(c.Reader, rule.Item))
	return entry
}

func (c *Courier) addRule(rule contract.Rule) bool {
	fits := c.add(&c.delivery.Rules, c.ruleEntry(rule))
	if fits {
		c.markSent(schemas.Ref{Kind: schemas.KindRule, ID: rule.ID}, rule.PresentText())
	}
	return fits
}

// addPolicies names those that do not fit. They come with a later event, unless they are too long for any.
func (c *Courier) addPolicies(policies []contract.Rule) {
	for _, rule := range policies {
		c.reserved += len(rule.ID) + len(", ")
	}
	c.reserved = min(c.reserved, namesBytes)
	var left []contract.Rule
	for _, rule := range policies {
		if !c.addRule(rule) {
			left = append(left, rule)
		}
	}
	c.reserved = 0
	for _, rule := range left {
		c.delivery.Policies = append(c.delivery.Policies, rule.ID)
		if c.Size(c.delivery)+countBytes/2 > MaxDeliveryBytes {
			c.delivery.Policies = c.delivery.Policies[:len(c.delivery.Policies)-1]
			c.delivery.More++
			continue
		}
		alone := Delivery{Bundle: schemas.Bundle{Rules: []schemas.Entry{c.ruleEntry(rule)}}}
		if c.Size(alone)+namesBytes+countBytes > MaxDeliveryBytes {
			c.markSent(schemas.Ref{Kind: schemas.KindRule, ID: rule.ID}, inPart(rule.PresentText()))
		}
	}
}

// partOfContract is a reader whose contract holds only the items that bear on some paths.
type partOfContract struct {
	Reader
	part *schemas.Contract
}

func (p partOfContract) Contract() *schemas.Contract { return p.part }

// unsentRules gives the scoped rules in force for the paths, policies first and then the narrowest.
// It reads only the items that the catalog finds for them, and those that these override.
func (c *Courier) unsentRules(paths []string) []contract.Rule {
	r := c.Reader
	places := scope.Places(r, paths)
	query := schemas.Query{Kinds: []schemas.Kind{schemas.KindRule}, Statuses: []string{string(schemas.Approved)}, Places: places, Limit: cardsConsidered}
	var ids []string
	for _, card := range r.Find(query).Cards {
		ids = append(ids, card.ID)
	}
	items := map[string]*schemas.Item{}
	for ; len(ids) > 0; ids = ids[1:] {
		if items[ids[0]] != nil {
			continue
		}
		if item := r.Item(ids[0]); item != nil {
			items[item.ID] = item
			for _, name := range item.Overrides {
				ids = append(ids, schemas.ParseName(name).ID)
			}
		}
	}
	part := slices.SortedFunc(maps.Values(items), func(a, b *schemas.Item) int { return strings.Compare(a.ID, b.ID) })
	rules := contract.Select(partOfContract{r, &schemas.Contract{Items: part}}, paths, nil).For(c.Client)
	rules = slices.DeleteFunc(rules, func(rule contract.Rule) bool {
		ref := schemas.Ref{Kind: schemas.KindRule, ID: rule.ID}
		return scope.Global(rule.Paths) || c.wasSent(ref, rule.PresentText()) || c.wasSent(ref, inPart(rule.PresentText()))
	})
	rank := func(rule contract.Rule) int {
		if rule.Kind == schemas.ItemPolicy {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(rules, func(a, b contract.Rule) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(scope.Narrowness(b.Paths, paths), scope.Narrowness(a.Paths, paths)))
	})
	return rules
}

// narrowFirst gives the first notes of a kind that are scoped to the paths, by how narrow their scope is.
func (c *Courier) narrowFirst(kind schemas.Kind, paths []string, limit int) []schemas.Card {
	cards := knowledge.Scoped(c.Reader, kind, paths, cardsConsidered).Cards
	cards = slices.DeleteFunc(cards, func(card schemas.Card) bool { return scope.Global(card.Scope) })
	ranks := make(map[string]int, len(cards))
	for _, card := range cards {
		ranks[card.ID] = scope.Narrowness(card.Scope, paths)
	}
	for _, card := range knowledge.MovedInto(c.Reader, kind, paths) {
		if _, listed := ranks[card.ID]; !listed {
			card.Scope = slices.Concat(card.Scope, paths)
			cards = append(cards, card)
			ranks[card.ID] = math.MaxInt
		}
	}
	slices.SortStableFunc(cards, func(a, b schemas.Card) int { return cmp.Compare(ranks[b.ID], ranks[a.ID]) })
	return cards[:min(len(cards), limit)]
}

func namesFile(card schemas.Card, paths []string) bool {
	return scope.Narrowness(card.Scope, paths) == math.MaxInt
}
