package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func TestNoToolKeepsOrRepeatsASecret(t *testing.T) {
	// Each secret holds the mark, and is put together here so that no file holds one.
	const mark = "zq7canary"
	const commit, uuid = "2ac89889f4cc330eabd50f295dcef02828522c69", "123e4567-e89b-12d3-a456-426614174000"
	text, _ := json.Marshal(strings.Join([]string{
		"ghp_" + strings.Repeat(mark, 4), "postgres://app:" + mark + "@db/main", "password=" + mark,
		"-----BEGIN PRIVATE" + " KEY-----\n" + strings.Repeat(mark, 7) + "\n-----END PRIVATE" + " KEY-----",
		commit, uuid, "token := lexer.Next()",
	}, " and "))
	task := `"title":@, "origin":@, "progress":@, "nextAction":@, "lastError":@, "pending":[@], "risks":[@], "awaiting":@,
		"requirements":[{"text":@}], "evidence":[{"id":"e", "text":@}], "decisions":[{"question":@, "value":@, "source":@}],
		"investigated":[{"gapId":"g", "result":@}]`

	repo := cairntest.NewRepo(t, "a.go", "package a\n")
	call := func(tool, arguments string) string {
		var replies string
		for _, args := range [][]string{{tool, "--input", "-"}, {tool, "--input", "-", "--json"}} {
			result := repo.Run(strings.ReplaceAll(arguments, "@", string(text)), args...)
			if result.Stdout == "" || strings.Contains(result.Stdout+result.Stderr, mark) {
				t.Errorf("%v: %+v", args, result)
			}
			replies = result.Stdout
		}
		return replies
	}
	call("learn", `{"statement":@}`)
	call("learn", `{"statement":@, "asRule":true}`)
	call("deadend", `{"attempt":@, "reason":@, "error":@, "retryWhen":@}`)
	call("checkpoint", `{`+task+`}`)
	call("checkpoint", `{"completed":[@]}`)
	call("handoff", `{"intent":"implement", "record":{`+task+`}}`)
	call("brief", `{"query":@}`)
	var miss schemas.CacheLookupResult
	if err := json.Unmarshal([]byte(call("cache-lookup", `{"key":@}`)), &miss); err != nil {
		t.Fatal(err)
	}
	call("cache-lookup", `{"key":@, "ticket":"`+miss.Ticket+`", "value":{"found":[@]}}`)
	for _, reply := range []string{call("cache-lookup", `{"key":@}`), call("recall", `{"query":@, "maxChars":50000}`)} {
		if !strings.Contains(reply, commit+" and "+uuid+" and token := lexer.Next()") {
			t.Errorf("ordinary text was lost: %s", reply)
		}
	}

	err := filepath.WalkDir(repo.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if strings.Contains(path+string(data), mark) {
			t.Errorf("%s holds a secret", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
