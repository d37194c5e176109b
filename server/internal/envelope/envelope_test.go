package envelope

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/seeded"
)

func TestTheEnvelopeAgreesWithHowTheMessageWasMade(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune(`"\{}[],: id`)), 0, 12, -1)
	seeded.Check(t, 200, func(t *rapid.T) {
		quote := func(label string) string {
			quoted, _ := json.Marshal(text.Draw(t, label))
			return string(quoted)
		}
		id := rapid.SampledFrom([]string{"7", quote("id")}).Draw(t, "kind of id")
		depth := rapid.IntRange(1, 2*schemas.MaxNesting).Draw(t, "depth")
		arguments := strings.Repeat(`{"id":`, depth) + quote("value") + strings.Repeat("}", depth)
		members := []string{`"id" : ` + id, `"method":"tools\/call"`, `"params":{"method":"x","arguments":` + arguments + "}", `"other":` + quote("other")}
		message := []byte("{" + strings.Join(rapid.Permutation(members).Draw(t, "order"), " ,\t") + "}\r")

		e := Of(message)
		if string(e.ID) != id || e.Method != "tools/call" || (e.Fault() != nil) != (depth > schemas.MaxNesting) {
			t.Fatalf("%s: id %s, method %q, fault %v", message, e.ID, e.Method, e.Fault())
		}
		// The middle of an oversize message is lost.
		start, end, _ := strings.Cut(string(message), `"arguments"`)
		e = OfOversize([]byte(start), []byte(end))
		if string(e.ID) != id || e.Method != "tools/call" || e.Fault() == nil {
			t.Fatalf("%s cut: id %s, method %q, fault %v", message, e.ID, e.Method, e.Fault())
		}
	})
}
