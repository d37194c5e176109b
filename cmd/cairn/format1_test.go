package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

const format1 = "../../testdata/format1/"

func format1Files(t *testing.T, name string) []txtar.File {
	t.Helper()
	archive, err := txtar.ParseFile(format1 + name)
	noError(t, err)
	return archive.Files
}

func format1Repo(t *testing.T, name string) *cairntest.Repo {
	t.Helper()
	repo := cairntest.NewRepo(t)
	for _, file := range format1Files(t, name) {
		repo.Write(file.Name, string(file.Data))
	}
	repo.Commit("Add the project")
	return repo
}

// printed runs a command, and decodes what it prints whatever its exit code.
func printed[Out any](repo *cairntest.Repo, args ...string) (out Out) {
	repo.T.Helper()
	result := repo.Run("", args...)
	if err := json.Unmarshal([]byte(result.Stdout), &out); err != nil {
		repo.T.Fatalf("cairn %v: %v\n%+v", args, err, result)
	}
	return out
}

func requireFormat1Records(t *testing.T, repo *cairntest.Repo) {
	t.Helper()
	status := printed[schemas.Status](repo, "status", "--json")
	for folder, want := range map[string]map[string]int{
		"contract":  {"approved": 10, "deprecated": 1},
		"tasks":     {"active": 1, "completed": 1},
		"knowledge": {"verified": 10, "candidate": 1, "superseded": 1},
		"deadends":  {"verified": 1},
	} {
		got := status.Records[folder]
		maps.DeleteFunc(got, func(_ string, count int) bool { return count == 0 })
		if !maps.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", folder, got, want)
		}
	}
	// A stale pin, a drifted source or a void approval would wait too.
	if want := map[string]int{"candidate": 1}; !maps.Equal(status.Waiting, want) {
		t.Errorf("waiting: got %v, want %v", status.Waiting, want)
	}
	if fresh := strings.Count(repo.Cairn("knowledge")+repo.Cairn("deadends"), "[verified, fresh]"); fresh != 11 {
		t.Errorf("%d notes are verified and fresh, want 11", fresh)
	}
	gate := cairntest.Call[schemas.HandoffResult](repo, "handoff", schemas.HandoffInput{TaskID: "refunds"})
	if len(gate.Decisions) != 1 || gate.Decisions[0].Status != schemas.DecisionConfirmed || gate.EvidenceResults[0].Status != "present" {
		t.Errorf("the task's basis moved: %+v", gate)
	}
	if first := repo.Cairn("log", "refunds", "--revision", "1"); !strings.Contains(first, "Round half up?") || strings.Contains(first, `"value"`) {
		t.Errorf("revision 1 is\n%s", first)
	}
}

func TestAFormat1StoreOpensWhole(t *testing.T) {
	t.Parallel()
	repo := format1Repo(t, "store.txtar")
	requireFormat1Records(t, repo)
	if found := printed[schemas.Diagnosis](repo, "doctor", "--json"); found.Records != 26 || found.Revisions != 51 {
		t.Errorf("got %+v", found)
	}
	if changed := repo.Git("status", "--short"); changed != "" {
		t.Errorf("reading changed\n%s", changed)
	}
	stored, err := os.ReadFile(format1 + "export.json")
	noError(t, err)
	var want schemas.Export
	noError(t, json.Unmarshal(stored, &want))
	if got := printed[schemas.Export](repo, "export"); !reflect.DeepEqual(got.Records, want.Records) {
		t.Error("the records and revisions differ from those that format 1 exported")
	}
}

func TestAFormat1ExportOpensWhole(t *testing.T) {
	t.Parallel()
	repo := format1Repo(t, "before.txtar")
	export, err := filepath.Abs(format1 + "export.json")
	noError(t, err)
	repo.Cairn("import", export)
	requireFormat1Records(t, repo)
}

func TestAFormat1SetUpIsRenewedAndUndone(t *testing.T) {
	t.Parallel()
	for _, renew := range []bool{false, true} {
		repo := format1Repo(t, "store.txtar")
		if renew {
			repo.Cairn("init", "--client", "claude,codex,cursor,vscode,gemini")
			if found := printed[schemas.Diagnosis](repo, "doctor", "--json"); found.ProjectHealth.Status != schemas.HealthClean {
				t.Errorf("after init: %+v", found)
			}
			requireFormat1Records(t, repo)
		}
		repo.Cairn("uninstall", "--purge")
		var want []string
		for _, file := range format1Files(t, "before.txtar") {
			want = append(want, file.Name)
			if got := repo.Read(file.Name); got != string(file.Data) {
				t.Errorf("renewed %t: %s is\n%s", renew, file.Name, got)
			}
		}
		repo.Commit("Uninstall")
		if got := strings.Fields(repo.Git("ls-files")); !slices.Equal(got, want) {
			t.Errorf("renewed %t: the files are %v, want %v", renew, got, want)
		}
	}
}
