package runner

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/seeded"
)

func TestHowOutputIsSplitChangesNothing(t *testing.T) {
	const value = "correct-horse-9-battery"
	block := "-----BEGIN " + "PRIVATE KEY-----\n" + strings.Repeat("MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7\n", 3) + "-----END PRIVATE KEY-----"
	text := "using " + value + "\n" + block + "\nall passed\n{\"n\": 1}"
	redact := redactorFor(variables{"API_TOKEN": value})
	seeded.Check(t, 200, func(t *rapid.T) {
		var copied strings.Builder
		output := newCapture(schemas.Case{Check: schemas.Check{Output: "all passed"}}, nil)
		output.copyTo(&copied, &copied, redact)
		for rest := text; rest != ""; {
			length := rapid.IntRange(1, len(rest)).Draw(t, "chunk")
			_, _ = output.stdout.Write([]byte(rest[:length]))
			rest = rest[length:]
		}
		output.flush()
		if want := "using [REDACTED]\n[REDACTED]\nall passed\n{\"n\": 1}"; copied.String() != want || !output.found || string(output.result()) != `{"n":1}` {
			t.Fatalf("copied %q, found %t, result %s", copied.String(), output.found, output.result())
		}
	})
}

func TestOnlyWholeFoldersAreHidden(t *testing.T) {
	here := places{project: "/app", home: "/root"}
	const text = "/app/a.go:1 file:///app (/root/go) /application web/app /rooted"
	hidden := here.hide(text)
	if hidden != "<cairn:project>/a.go:1 file://<cairn:project> (<cairn:home>/go) /application web/app /rooted" || here.show(hidden) != text {
		t.Fatal(hidden)
	}
}
