package page

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools/review"
)

// card is a record as it is put before the owner, with the words for the verbs that it offers.
type card struct {
	schemas.Waiting
	Anchor, Place, Item string
	// Noun says what sort of record it is, Caption which one, and State where it stands.
	Noun, Caption, State string
	Hint                 string
	// Approve and Reject are the words on the buttons.
	Approve, Reject string
	// Places are where its cites are, one a line, if it can be cited anew. Preview is set if they are only proposed.
	Places  string
	Preview bool
	// Drafts are what was typed into its fields and not saved.
	Drafts map[string]string
	// Late marks one that joined the queue after the view was opened, and Left one that has gone from it since.
	Late, Left bool
}

func (r request) cardsOf(shown ...schemas.Waiting) []card {
	drafts := r.Drafts()
	cards := make([]card, len(shown))
	for i, w := range shown {
		cards[i] = cardOf(w)
		for _, draft := range drafts {
			if draft.Queued == bare(w.Queued) {
				cards[i].Drafts[draft.Field] = draft.Text
			}
		}
	}
	return cards
}

func cardOf(w schemas.Waiting) card {
	w = review.OnPage(w)
	c := card{
		Waiting: w, Anchor: anchor(string(w.Kind), w.ID, w.Decision), Place: placeOf(w.Queued), Item: itemOf(w.Queued, w.Digest), Drafts: map[string]string{},
		Noun: nounOf(w), Caption: cmp.Or(w.Title, w.ID), State: cmp.Or(w.Why, w.Status), Approve: "Approve", Reject: "Reject",
	}
	newText := slices.ContainsFunc(w.Details, func(detail schemas.Detail) bool { return detail.Diff })
	// A rule that copies a whole file has the same diff as its cite.
	c.Details = slices.DeleteFunc(c.Details, func(detail schemas.Detail) bool {
		return detail.Heading || slices.ContainsFunc(w.Cites, func(cite schemas.ShownCite) bool { return cite.Diff == detail.Value })
	})
	if queue.OffersNewCites(w) {
		for _, cite := range w.Cites {
			c.Places = plain.Joined("\n", c.Places, cmp.Or(cite.Now, cite.Ref))
		}
	}
	switch w.Why {
	case schemas.WaitTransfer:
		c.Approve, c.Reject = "Accept", "Decline"
	case schemas.WaitEdited:
		c.Hint = "It changed after its approval, and holds the tasks in its scope."
	case schemas.WaitDrifted:
		c.Approve, c.Hint = "Still holds", "Its source changed after its approval."
		if newText {
			c.Approve = "Take the new text"
		}
	case schemas.WaitLapsed:
		c.Approve, c.Hint = "Keep its paths", "Some of its paths no longer match any file."
	case schemas.WaitDeleted:
		c.Reject = "Confirm the deletion"
	case schemas.WaitStale:
		c.Approve, c.Hint = "Still true", "The code that it cites changed after you verified it."
	case schemas.WaitProposed:
		if w.ItemKind == schemas.ItemCheck {
			c.Hint = "Once it is approved, `cairn check` runs this command."
		}
	}
	return c
}

func nounOf(w schemas.Waiting) string {
	switch {
	case w.Kind == schemas.KindTask:
		return "Task"
	case w.Kind == schemas.KindNote:
		return "Note"
	case w.Kind == schemas.KindDeadend:
		return "Dead end"
	case w.ItemKind == schemas.ItemCheck:
		return "Check"
	case w.ItemKind == schemas.ItemFact:
		return "Fact"
	case w.ItemKind == schemas.ItemReference:
		return "Reference"
	}
	return "Rule"
}
