package envelope

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/seeded"
)

func TestScannerAgreesWithAParser(t *testing.T) {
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

		var s Scanner
		cut := rapid.IntRange(0, len(message)).Draw(t, "cut")
		s.Scan(message[:cut])
		s.Scan(message[cut:])
		if string(s.ID()) != id || s.Method() != "tools/call" || (s.Fault() != nil) != (depth > schemas.MaxNesting) {
			t.Fatalf("%s: id %s, method %q, fault %v", message, s.ID(), s.Method(), s.Fault())
		}
	})
}
