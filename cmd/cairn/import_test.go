package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// importOutcomes runs an import, and gives each record's outcome under its id without the digest.
func importOutcomes(repo *cairntest.Repo) (outcomes, ids map[string]string) {
	var report schemas.ImportReport
	if err := json.Unmarshal([]byte(repo.Cairn("import", "--json")), &report); err != nil {
		repo.T.Fatal(err)
	}
	outcomes = map[string]string{}
	ids = map[string]string{}
	for _, record := range report.Records {
		name := record.ID[:strings.LastIndexByte(record.ID, '-')]
		outcomes[name], ids[name] = record.Outcome, record.ID
	}
	return outcomes, ids
}

func TestImportFollowsItsSourceButNeverOverAPerson(t *testing.T) {
	agents := func(rule string, titles ...string) (text string) {
		for _, title := range titles {
			text += fmt.Sprintf("## %s\n\n%s for %s.\n%s\n\n", title, rule, title, strings.Repeat("Some detail. ", 40))
		}
		return text
	}
	repo := cairntest.NewRepo(t, "AGENTS.md", agents("Old rule", "Untouched", "Edited", "Approved", "Rejected", "Dropped"))
	_, ids := importOutcomes(repo)
	file := func(name string) string { return schemas.KindRule.Path(ids[name]) }
	if text := repo.Read(file("approved")); !strings.Contains(text, "sources: [AGENTS.md#Approved]") {
		t.Fatalf("a section's source is not its heading:\n%s", text)
	}
	repo.Write(file("edited"), repo.Read(file("edited"))+"And one more thing.\n")
	repo.Cairn("approve", "--yes", ids["approved"])
	repo.Cairn("reject", "--yes", ids["rejected"])
	settled := repo.Read(file("edited")) + repo.Read(file("approved")) + repo.Read(file("rejected"))

	want := map[string]string{"untouched": "unchanged", "edited": "unchanged", "approved": "unchanged", "rejected": "unchanged", "dropped": "unchanged"}
	if got, _ := importOutcomes(repo); !maps.Equal(got, want) {
		t.Errorf("with the same source: %v", got)
	}

	repo.Write("AGENTS.md", agents("New rule", "Added", "Untouched", "Edited", "Approved", "Rejected"))
	want = map[string]string{"added": "created", "untouched": "updated", "edited": "kept", "approved": "kept", "rejected": "kept", "dropped": "withdrawn"}
	if got, _ := importOutcomes(repo); !maps.Equal(got, want) {
		t.Errorf("with a changed source: %v", got)
	}
	if repo.Read(file("edited"))+repo.Read(file("approved"))+repo.Read(file("rejected")) != settled {
		t.Error("a rule that a person had settled was rewritten")
	}
	if !strings.Contains(repo.Read(file("untouched")), "New rule") {
		t.Error("the untouched proposal kept its old text")
	}
}

func TestCodexIsSentWhatItWouldCutOff(t *testing.T) {
	var text strings.Builder
	for i := range 30 {
		fmt.Fprintf(&text, "## Part %d\n%s\n", i, strings.Repeat("Word. ", 250))
	}
	repo := cairntest.NewRepo(t, "AGENTS.md", text.String())
	_, ids := importOutcomes(repo)
	first := repo.Read(schemas.KindRule.Path(ids["part-0"]))
	last := repo.Read(schemas.KindRule.Path(ids["part-29"]))
	if !strings.Contains(first, "codex") || strings.Contains(last, "codex") {
		t.Errorf("first:\n%.200s\nlast:\n%.200s", first, last)
	}
}

func TestALongMemoryIsSplitAndNotCut(t *testing.T) {
	repo := cairntest.NewRepo(t, "memory.jsonl", `{"type":"entity","name":"Log","entityType":"x","observations":["`+strings.Repeat("日", 20000)+`"]}`)
	repo.Cairn("import")
	var export schemas.Export
	if err := json.Unmarshal([]byte(repo.Cairn("export")), &export); err != nil {
		t.Fatal(err)
	}
	kept := 0
	for _, record := range export.Records {
		kept += strings.Count(record.File.Text, "日")
	}
	if kept != 20000 {
		t.Errorf("%d characters of 20000 are in %d notes", kept, len(export.Records))
	}
}

func TestExportComesBackByteForByte(t *testing.T) {
	files := map[string]string{
		".cairn/project.json":           `{"schemaVersion": 1, "projectId": "shop"}`,
		".contextignored":               "private/\r\n",
		".cairn/knowledge/windows.md":   "\ufeff---\r\nowner: ops # a key of our own\r\n---\r\nA <b>\u202e\x1b note.\r\n",
		".cairn/knowledge/My note.md":   "\xff\xfeH\x00i\x00",
		".cairn/deadends/empty.md":      "",
		".cairn/tasks/broken.json":      "<<<<<<< ours\n{",
		".cairn/tasks/own-project.json": `{"title": "Ship", "projectId": "shop", "lifecycle": "cancelled"}`,
	}
	source := cairntest.NewRepo(t, "AGENTS.md", "Use cents.\n", "CLAUDE.md", "Soon gone.\n")
	for path, content := range files {
		source.Write(path, content)
	}
	_, ids := importOutcomes(source)
	source.Cairn("approve", "--yes", ids["agents"])
	source.Write("CLAUDE.md", "\n")
	source.Cairn("import")
	exported := source.Cairn("export")
	if !strings.Contains(exported, "Soon gone.") {
		t.Error("the history of a deleted record is missing")
	}

	restored := cairntest.NewRepo(t, "cairn-export.json", exported)
	if out := restored.Cairn("import"); !strings.Contains(out, "read only when named") {
		t.Errorf("an export that lay in the repository was not refused:\n%s", out)
	}
	if out := restored.Cairn("import", "cairn-export.json"); !strings.Contains(out, "Restored with their approval: "+ids["agents"]) {
		t.Errorf("the report does not say what came into force:\n%s", out)
	}
	for path, content := range files {
		if got := restored.Read(path); got != content {
			t.Errorf("%s is %q, want %q", path, got, content)
		}
	}
	if again := restored.Run(exported, "import", "-"); again.Exit != 0 || strings.Contains(again.Stdout, "created") {
		t.Errorf("a second import: %+v", again)
	}
	if again := restored.Cairn("export"); again != exported {
		t.Errorf("the exports differ:\n%s\n%s", exported, again)
	}

	other := cairntest.NewRepo(t, ".cairn/project.json", `{"schemaVersion": 1, "projectId": "blog"}`, ".cairn/deadends/empty.md", "Ours.\n")
	other.Run(exported, "import", "-")
	if task := other.Read(".cairn/tasks/own-project.json"); !strings.Contains(task, `"blog"`) || other.Read(".cairn/deadends/empty.md") != "Ours.\n" {
		t.Errorf("in another project, the task is blocked or a record was replaced:\n%s", task)
	}
}

func TestABadExportWritesNothing(t *testing.T) {
	const good = `{"kind": "knowledge", "id": "fine", "file": {"text": "Fine."}}`
	for cause, rest := range map[string]string{
		"cannot be a record": `"records": [` + good + `, {"kind": "knowledge", "id": "../../out", "file": {"text": "x"}}]}`,
		"twice":              `"records": [` + good + `, ` + good + `]}`,
		"schemaVersion is 2": `"schemaVersion": 2, "records": [` + good + `]}`,
		"invalid JSON":       `"records": [` + good,
	} {
		repo := cairntest.NewRepo(t)
		result := repo.Run(`{"format": "cairn-export", `+rest, "import", "-")
		if _, err := os.Stat(filepath.Join(repo.Dir, schemas.Folder)); result.Exit != 2 || !strings.Contains(result.Stderr, cause) || err == nil {
			t.Errorf("%s: %+v", cause, result)
		}
	}
}
