package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// Clients count in UTF-16 units, and put a longer context into a file that the model is not shown.
func TestStartHookFitsTheClientsLimit(t *testing.T) {
	repo := cairntest.NewRepo(t)
	var pending []string
	for i := range 200 {
		pending = append(pending, fmt.Sprint(i, strings.Repeat("𝒳", 100)))
	}
	cairntest.Call[schemas.CheckpointResult](repo, "checkpoint", schemas.TaskFields{Title: "Wide", Pending: pending})

	var answer struct {
		HookSpecificOutput struct{ AdditionalContext string }
	}
	if err := json.Unmarshal([]byte(repo.Cairn("hook", "start")), &answer); err != nil {
		t.Fatal(err)
	}
	text := answer.HookSpecificOutput.AdditionalContext
	if size := len(utf16.Encode([]rune(text))); size >= 9900 || !strings.Contains(text, "𝒳") {
		t.Errorf("the context has %d units:\n%s", size, text)
	}
}
