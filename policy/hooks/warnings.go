package hooks

import (
	"slices"

	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
)

// citingConsidered bounds the notes of one file whose cites are judged at one event.
const citingConsidered = 32

// warnOfDeadends adds the dead ends whose error is in an output. Each comes once, even if it came before with a file.
func (c *Courier) warnOfDeadends(output string) {
	if knowledge.Scoped(c.Reader, schemas.KindDeadend, nil, 1).Total == 0 {
		return
	}
	for _, entry := range knowledge.Warnings(c.Reader, nil, output) {
		ref := schemas.Ref{Kind: schemas.KindDeadend, ID: entry.ID}
		if c.Conversation.Warned[ref.Name()] != Version(entry.Text) && c.add(&c.delivery.Repeated, brief(entry)) {
			put(&c.Conversation.Warned, ref.Name(), Version(entry.Text), maxSent)
			MarkShown(c.Reader, c.Conversation, entry.ID)
		}
	}
}

// checkCites adds the notes that an edit has made stale. One that is stale when its file is read is not the agent's doing.
func (c *Courier) checkCites(read, edited []string) {
	paths := slices.Concat(edited, read)
	if len(paths) == 0 {
		return
	}
	for _, card := range c.narrowFirst(schemas.KindNote, paths, citingConsidered) {
		if !namesFile(card, paths) {
			break
		}
		note := c.Reader.NoteOf(card)
		if note == nil {
			continue
		}
		// The pins are part of the version, so a note that was confirmed can go stale again.
		version := knowledge.TextOf(note)
		for _, pin := range note.Cites {
			version += pin.Digest
		}
		version = Version(version)
		if c.Conversation.Warned[card.Name()] == version {
			continue
		}
		stale := c.staleIn(note, edited)
		if slices.ContainsFunc(stale, c.mayBeOwnDoing) {
			entry, shown := knowledge.Unasked(c.Reader, card, MaxDeliveryBytes)
			if !shown || !c.add(&c.delivery.Outdated, brief(entry)) {
				continue
			}
			c.markSent(card.Ref, knowledge.TextOf(note))
		} else if len(stale)+len(c.staleIn(note, read)) == 0 {
			continue
		}
		put(&c.Conversation.Warned, card.Name(), version, maxSent)
	}
}

// staleIn gives the note's stale cites of some files.
func (c *Courier) staleIn(note *schemas.Note, paths []string) []schemas.Cite {
	return slices.DeleteFunc(slices.Clone(note.Cites), func(pin schemas.Cite) bool {
		return !slices.Contains(paths, citeref.Path(pin.Ref)) || c.Reader.Locate(pin).Fresh
	})
}

// mayBeOwnDoing is false for a cite that a commit had made stale. A read of its file would have shown that already.
func (c *Courier) mayBeOwnDoing(pin schemas.Cite) bool {
	return c.Conversation.Reads[citeref.Path(pin.Ref)] != "" || !c.Reader.StaleAtHead(pin)
}
