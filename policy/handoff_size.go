package policy

import (
	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// clientCeilings are the bytes of one half of a reply that a client is known to pass on whole. Others get the default budget.
var clientCeilings = map[string]int{"claude": 40_000, "codex": 32_000}

// codexTwiceBytes is the largest reply of which Codex can show both halves: it cuts the two together at 40,000 bytes.
const codexTwiceBytes = 18_000

// grow raises the limit by what the agent must know, since one long reply costs less than several that repeat the verdict.
func (h *handoffReply) grow() {
	v := h.verdict
	if h.ceiling == 0 || v.Request.Intent == schemas.Complete {
		return
	}
	essentials := []any{task.Requirements(v.Task), v.Task.Decisions, v.Evidence, owedFirst(v.Reads)}
	for _, rule := range h.bundle.rules[h.bundle.sent:] {
		essentials = append(essentials, h.bundle.entry(rule))
	}
	chars, widest := 0, 1.0
	for _, part := range essentials {
		text, _ := plain.JSONText(part) // Replies hold only types that JSON can.
		chars += budget.Cost(part)
		widest = max(widest, float64(len(text))/float64(budget.Length(text)))
	}
	// Clients count bytes or tokens, and a character of some scripts takes three bytes.
	most := int(float64(h.ceiling) / widest)
	if chars > h.limit/3 {
		h.grown = max(min(chars, most-h.limit), 0)
		h.limit += h.grown
	}
	h.out.RulesOnce = h.caller.Client == "codex" && float64(chars+schemas.DefaultMaxChars/2)*widest > codexTwiceBytes
}
