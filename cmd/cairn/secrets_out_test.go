package main

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

func TestAHandWrittenSecretLeavesByNoInterface(t *testing.T) {
	t.Parallel()
	const secret, shown = "Lantern" + "42x", "password [REDACTED] today"
	repo := cairntest.NewRepo(t)
	repo.Write(".cairn/knowledge/staging.md", "Staging takes the password "+secret+" today.")
	repo.Write(".cairn/tasks/job.json", `{"title": "Job", "nextAction": "Try the password `+secret+` today"}`)

	v := visitor{t, repo.UI()}
	v.sees("/knowledge", shown)
	v.sees("/tasks/job", shown)
	read := `{"jsonrpc":"2.0","id":1,"method":"resources/read","params":{"uri":"cairn://tasks/job"}}`
	for name, out := range map[string]string{
		"resource": repo.Run(initializeWithBatches+"\n"+read+"\n", "serve").Stdout,
		"hook":     repo.Run(`{"hook_event_name":"SessionStart","session_id":"s"}`, "hook", "--client", "claude").Stdout,
	} {
		if strings.Contains(out, secret) || !strings.Contains(out, shown) {
			t.Errorf("%s: got %s", name, out)
		}
	}
}
