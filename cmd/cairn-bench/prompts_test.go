package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

func TestMain(m *testing.M) { cairntest.Main(m) }

func promptLines(t *testing.T, name string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "testdata", "prompts", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(data), "\r", "")), "\n")
}

// The notes beyond the labelled 60 are comments of the Go installation's packages for networks, which share many words with them.
func TestPromptsGetTheirNoteOrSilence(t *testing.T) {
	goroot, err := goSource()
	if err != nil {
		t.Fatal(err)
	}
	text, err := readCorpus(filepath.Join(goroot, "net"))
	if err != nil {
		t.Fatal(err)
	}
	related := promptLines(t, "related.tsv")
	unrelated := promptLines(t, "unrelated.txt")
	for _, size := range []int{60, 1000} {
		t.Run(fmt.Sprint(size, " notes"), func(t *testing.T) {
			t.Parallel()
			var files []string
			others := rand.New(rand.NewPCG(1, 0)).Perm(len(text.sentences))
			for n := range size {
				note := text.passage(others[n]).text
				switch {
				case n < len(related):
					note, _, _ = strings.Cut(related[n], "\t")
				case n%2 == 0:
					note = text.sentences[others[n]].text
				}
				files = append(files, ".cairn/knowledge/"+noteID(n)+".md", note+"\n")
			}
			repo := cairntest.NewRepo(t, files...)
			ask := func(prompt string) string {
				event, _ := json.Marshal(hookEvent{Session: prompt, Name: "UserPromptSubmit", Prompt: prompt})
				return repo.Run(string(event), "hook", "--client", "claude").Stdout
			}
			for half, name := range []string{"tuning", "held out"} {
				found, noisy, asked := 0, 0, 0
				for n, line := range related {
					if strings.Contains(ask(strings.Split(line, "\t")[1+half]), noteID(n)) {
						found++
					}
				}
				for n := half; n < len(unrelated); n += 2 {
					asked++
					if ask(unrelated[n]) != "" {
						noisy++
					}
				}
				t.Logf("%s: %d of %d related prompts got their note, and %d of %d unrelated ones got anything", name, found, len(related), noisy, asked)
				if found*3 < len(related) || noisy*20 > asked {
					t.Error("want at least a third, and at most 5%")
				}
			}
		})
	}
}
