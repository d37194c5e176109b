package policy

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/hooks"
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// A contextBundleDigest is two digests side by side: of the rules sent so far, and of the notes.
// Both are bound to the consumer, since what another one was sent proves nothing.
const (
	halfDigestChars   = schemas.BundleDigestChars / 2
	bundleDigestChars = 2*halfDigestChars + len(`"contextBundleDigest":"","bundleUnchanged":true,`)
)

// bundle is the rules of a handoff, and how many of them the consumer has had.
// Each prefix of the list has its own digest, so a contract larger than any
// reply can be taken in several, with no state on the server.
type bundle struct {
	rules   []contract.Rule
	digests []string // digests[n] covers the first n rules
	sent    int
	has     schemas.Context // what hooks saw the conversation get
	known   bool            // the consumer showed the digest of some prefix
}

func newBundle(rules []contract.Rule, consumer string, read []string, has schemas.Context) *bundle {
	b := &bundle{rules: rules, has: has, digests: make([]string, 1, len(rules)+1)}
	b.digests[0] = schemas.ShortDigest(halfDigestChars, consumer)
	for i, rule := range rules {
		parts := append([]string{b.digests[i], rule.ID, rule.Digest, strings.Repeat("!", len(rule.Drifted))}, rule.Places...)
		if rule.Original != nil {
			parts = append(parts, rule.PresentText())
		}
		for _, other := range rule.Except {
			parts = append(parts, other.ID)
		}
		b.digests = append(b.digests, schemas.ShortDigest(halfDigestChars, parts...))
	}
	for _, shown := range read {
		if len(shown) == 2*halfDigestChars {
			at := slices.Index(b.digests, shown[:halfDigestChars])
			b.sent = max(b.sent, at)
			b.known = b.known || at >= 0
		}
	}
	return b
}

// entry is a rule as this consumer is sent it.
func (b *bundle) entry(rule contract.Rule) schemas.Entry {
	return b.unlessHad(schemas.KindRule, rule.Entry())
}

// unlessHad takes the text out of an entry that the conversation has before it. What Cairn says of it stays, since that may be new.
func (b *bundle) unlessHad(kind schemas.Kind, entry schemas.Entry) schemas.Entry {
	if hooks.Has(b.has, schemas.Ref{Kind: kind, ID: entry.ID}, entry.Text) {
		entry.Text, entry.Paths, entry.Cites = "", nil, nil
		entry.Remark = plain.Joined("; ", "sent earlier", entry.Remark)
	}
	return entry
}

// next gives the unsent rules, up to the first that does not fit.
func (b *bundle) next(room *budget.Budget) (entries []schemas.Entry) {
	for _, rule := range b.rules[b.sent:] {
		entry := b.entry(rule)
		if !room.Take(entry) {
			break
		}
		entries = append(entries, entry)
	}
	return entries
}

// notes adds the notes and dead ends for the task's paths, unless the consumer has had them.
// Their share of the budget is fixed, so the same facts give the same digest however full the reply is.
func (h *handoffReply) notes() {
	b := h.bundle
	out := h.out
	t := h.verdict.Task
	share := budget.New((h.limit - h.grown) / 5)
	found := knowledge.For(h.r, t, task.Showable(h.r, t.ScopePaths()), "", share)
	parts := []string{h.verdict.Request.Consumer}
	for _, entry := range slices.Concat(found.Deadends, found.Knowledge) {
		parts = append(parts, entry.ID, entry.Text, entry.Status, entry.Freshness)
	}
	digest := schemas.ShortDigest(halfDigestChars, parts...)
	out.ContextBundleDigest = b.digests[b.sent+len(out.Rules)] + digest

	if slices.ContainsFunc(h.verdict.Request.Read, func(shown string) bool { return len(shown) == 2*halfDigestChars && shown[halfDigestChars:] == digest }) {
		out.BundleUnchanged = b.known && b.sent == len(b.rules)
		return
	}
	for i, entry := range found.Deadends {
		found.Deadends[i] = b.unlessHad(schemas.KindDeadend, entry)
	}
	for i, entry := range found.Knowledge {
		found.Knowledge[i] = b.unlessHad(schemas.KindNote, entry)
	}
	out.Omitted.Knowledge, out.Omitted.Deadends = found.MoreKnowledge, found.MoreDeadends
	out.Deadends = budget.Prefix(h.room, found.Deadends, &out.Omitted.Deadends)
	out.Knowledge = budget.Prefix(h.room, found.Knowledge, &out.Omitted.Knowledge)
}
