package main

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func TestRecordsReadTheSameHoweverTheyWereSaved(t *testing.T) {
	t.Parallel()
	const rule, note, task = ".cairn/contract/money.md", ".cairn/knowledge/rounding.md", ".cairn/tasks/refunds.json"
	repo := cairntest.NewRepo(t, "billing/pay.go", "package billing\n",
		rule, "---\npaths: [billing/**]\n---\nAmounts are cents.\nNever €0.10 as a float.\n",
		note, "---\npaths: [billing/pay.go]\n---\nRefunds round\nhalf to even.\n",
		task, "{\n  \"title\": \"Refunds for the café\",\n  \"files\": [\"billing/pay.go\"]\n}\n")
	repo.Cairn("approve", "--all", "--yes")
	clean := map[string]string{rule: repo.Read(rule), note: repo.Read(note), task: repo.Read(task)}
	read := func() (digest string, brief schemas.BriefResult) {
		brief = cairntest.Call[schemas.BriefResult](repo, "brief", schemas.BriefInput{TaskID: "refunds"})
		if brief.Task == nil || len(brief.Rules) != 1 || len(brief.Knowledge) != 1 {
			t.Fatalf("a record is missing from %+v", brief)
		}
		return brief.Task.Digest + schemas.Digest(brief.Bundle), brief
	}
	want, _ := read()

	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text))
			return encoded
		}
	}
	for form, save := range map[string]func(string) string{
		"CRLF": crlf, "a BOM": func(text string) string { return "\uFEFF" + text },
		"UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
	} {
		for path, text := range clean {
			repo.Write(path, save(text))
		}
		if got, brief := read(); got != want {
			t.Errorf("with %s the brief is %+v", form, brief)
		}
	}
}
