package hooks

import (
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// MaxDeliveryBytes is the most that one event brings.
const MaxDeliveryBytes = 2000

// Notes are worth less than rules and dead ends, and a large project has some on every file. So as a conversation
// is sent more with its files, their notes first get shorter, and then come only with an edit.
const (
	shortNoteChars = 200
	shortFromBytes = 4000
	editsFromBytes = 8000
)

// Delivery is what a conversation is told at one event.
type Delivery struct {
	// Outdated are notes whose cited code the conversation has changed, and Repeated dead ends whose error it has met.
	Outdated, Repeated []schemas.Entry
	schemas.Bundle
	// Policies names those that did not fit, and More counts the other records that were left out.
	Policies []string
	More     int
}

// Empty reports whether there is nothing to say. A count of what was left out is not worth a message.
func (d Delivery) Empty() bool {
	return len(d.Outdated)+len(d.Repeated)+len(d.Rules)+len(d.Deadends)+len(d.Knowledge)+len(d.Policies) == 0
}

// Courier fills one delivery, and records in the conversation what it holds.
type Courier struct {
	Reader       Reader
	Conversation *schemas.Conversation
	Client       string
	// Size gives the bytes of a delivery once it is worded.
	Size func(Delivery) int

	delivery Delivery
	reserved int // bytes kept for naming what is left out
	// shortNotes and noNotes spare a conversation that was sent much already.
	shortNotes, noNotes bool
}

// countBytes is the room for the line that counts what was left out.
const countBytes = 90

// add puts an entry into one of the delivery's lists, if it fits.
func (c *Courier) add(list *[]schemas.Entry, entry schemas.Entry) bool {
	*list = append(*list, entry)
	if c.Size(c.delivery)+c.reserved+countBytes <= MaxDeliveryBytes {
		return true
	}
	*list = (*list)[:len(*list)-1]
	return false
}

func (c *Courier) wasSent(ref schemas.Ref, text string) bool {
	return Has(c.Conversation.Context, ref, text)
}

func (c *Courier) markSent(ref schemas.Ref, text string) {
	put(&c.Conversation.Sent, ref.Name(), Version(text), maxSent)
}

// addNote adds a note or a dead end, unless the conversation has it.
func (c *Courier) addNote(card schemas.Card) {
	note := c.Reader.NoteOf(card)
	if note == nil || c.wasSent(card.Ref, knowledge.TextOf(note)) {
		return
	}
	chars := MaxDeliveryBytes
	switch {
	case card.Kind != schemas.KindNote:
	case c.noNotes:
		c.delivery.More++
		return
	case c.shortNotes:
		chars = shortNoteChars
	}
	entry, shown := knowledge.Unasked(c.Reader, card, chars)
	if !shown {
		return
	}
	list := &c.delivery.Knowledge
	if card.Kind == schemas.KindDeadend {
		list = &c.delivery.Deadends
	}
	if !c.add(list, brief(entry)) {
		c.delivery.More++
		return
	}
	c.markSent(card.Ref, knowledge.TextOf(note))
}

// brief leaves out of an entry what its list says, and all but the first few of its places.
func brief(entry schemas.Entry) schemas.Entry {
	const places = 3
	if entry.Kind == string(schemas.KindNote) || entry.Kind == string(schemas.KindDeadend) {
		entry.Kind = ""
	}
	entry.Cites = entry.Cites[:min(len(entry.Cites), places)]
	if len(entry.Paths) > places {
		entry.Paths = []string{plain.Some(entry.Paths, places)}
	}
	return entry
}

// AfterTool gives what a tool's use calls for: warnings first, then what is scoped to its files.
// Of the hidden files, which may not enter context, it gives only the rules.
func (c *Courier) AfterTool(e schemas.Event, hidden ...string) Delivery {
	c.shortNotes = c.Conversation.Delivered >= shortFromBytes
	c.noNotes = c.Conversation.Delivered >= editsFromBytes && len(e.Edited) == 0
	if mayHaveFailed(e) {
		c.warnOfDeadends(e.Output)
	}
	c.checkCites(e.Read, e.Edited)
	if len(hidden) > 0 {
		c.addPolicies(c.unsentRules(hidden))
	}
	c.addScoped(append(e.Edited[:len(e.Edited):len(e.Edited)], e.Read...))
	if !c.delivery.Empty() {
		c.Conversation.Delivered += c.Size(c.delivery)
	}
	return c.delivery
}

// NeedsRecords reports whether a tool's use can bring anything.
func NeedsRecords(e schemas.Event) bool { return len(e.Read)+len(e.Edited) > 0 || mayHaveFailed(e) }

// mayHaveFailed also holds for a command whose outcome is not known, and for one whose status a pipe has hidden.
func mayHaveFailed(e schemas.Event) bool {
	if e.Command == nil || e.Output == "" {
		return false
	}
	hidden := e.Command.Outcome == "" || e.Command.Masked
	return e.Command.Outcome == schemas.CommandFailed || hidden && !e.Command.OnlyReads
}
