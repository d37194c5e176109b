package secrets

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/cairn/cairn/schemas"
)

var token = "ghp_" + strings.Repeat("a1B", 12)

func TestFieldsAreRedactedAtAnyDepth(t *testing.T) {
	type inner struct{ Text string }
	record := struct {
		inner
		List   []*inner
		Env    map[string]string
		Any    any
		Run    []string
		Raw    json.RawMessage
		hidden string
	}{
		inner{token}, []*inner{{token}, nil}, map[string]string{"DB_PASSWORD": "swordfish", token: "x"}, inner{token},
		[]string{"db", "--password", "swordfish"},
		json.RawMessage(`{"z": 1.50, "password": "a\"bcd", "a": ["\u0067` + token[1:] + `"], "token": {"kind": "x"}}`), token,
	}
	count := RedactFields(&record)
	data, err := json.Marshal(record)
	if err != nil || count != 8 || strings.Contains(string(data), token[4:]) || strings.Contains(string(data), "swordfish") {
		t.Errorf("got %s, %d, %v", data, count, err)
	}
	if want := `{"z": 1.50, "password": "[REDACTED]", "a": ["[REDACTED]"], "token": {"kind": "x"}}`; string(record.Raw) != want {
		t.Errorf("got %s", record.Raw)
	}
}

func TestOutgoingLeavesItsArgumentAlone(t *testing.T) {
	task := &schemas.Task{Title: "Ship", Pending: []string{"sign in with " + token}, Seen: map[string]string{"a": token}}
	before := task.RecordDigest()
	data, err := json.Marshal(Outgoing(any(task)))
	if err != nil || strings.Contains(string(data), token) || !strings.Contains(string(data), "sign in with") {
		t.Errorf("got %s, %v", data, err)
	}
	if task.RecordDigest() != before {
		t.Errorf("the task became %+v", task)
	}
}

func TestAValueIsJudgedByItsDecision(t *testing.T) {
	for decision, secret := range map[[3]string]bool{
		{"smtp-password", "", "swordfish"}:                     true,
		{"d1", "What is the admin password?", "Autumn" + "77"}: true,
		{"stripe_api_key", "", strings.Repeat("4f", 16)}:       true,
		{"password", "", "use bcrypt"}:                         false,
		{"password-hash", "", "argon2id"}:                      false,
		{"cache-key", "", strings.Repeat("4f", 16)}:            false,
		{"token", "Which token format?", "oauth2"}:             false,
	} {
		stored := schemas.Decision{DecisionInput: schemas.DecisionInput{ID: decision[0], Question: decision[1], Value: decision[2]}}
		if got := Outgoing(stored).Value; (got == Marker) != secret {
			t.Errorf("%q: got %q", decision, got)
		}
	}
}

func TestADecisionsSourceDoesNotRepeatItsSecret(t *testing.T) {
	decision := schemas.DecisionInput{ID: "smtp-password", Value: "swordfish77", Source: "go with swordfish77 for now"}
	RedactFields(&decision)
	if want := "go with " + Marker + " for now"; decision.Source != want {
		t.Errorf("got %q", decision.Source)
	}
}
