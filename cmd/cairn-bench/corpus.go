package main

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"unicode"
)

// noteBytes is the least length of a note; they average about 400.
const noteBytes = 330

// corpus is real prose by many authors: the comments of a tree of Go source.
type corpus struct {
	root      string
	sentences []sentence
}

type sentence struct{ text, file string }

// goSource is the folder of the Go installation's own packages.
func goSource() (string, error) {
	goroot, err := output(exec.Command("go", "env", "GOROOT"))
	return filepath.Join(strings.TrimSpace(string(goroot)), "src"), err
}

func readCorpus(root string) (*corpus, error) {
	if root == "" {
		source, err := goSource()
		if err != nil {
			return nil, err
		}
		root = source
	}
	c := &corpus{root: root}
	seen := map[string]bool{}
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "vendor" || entry.Name() == "testdata"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !strings.HasSuffix(path, ".go"):
			return nil
		}
		source, err := os.ReadFile(filepath.Join(root, path))
		for _, text := range commentSentences(string(source)) {
			if !seen[text] {
				seen[text] = true
				c.sentences = append(c.sentences, sentence{text, path})
			}
		}
		return err
	})
	if err == nil && len(c.sentences) < 100 {
		err = errors.New("the corpus has too few comments")
	}
	return c, err
}

func commentSentences(source string) (sentences []string) {
	var words []string
	for line := range strings.Lines(source) {
		comment, found := strings.CutPrefix(strings.TrimSpace(line), "// ")
		if !found {
			words = nil
		}
		for word := range strings.FieldsSeq(comment) {
			if !found {
				break
			}
			words = append(words, word)
			if strings.HasSuffix(word, ".") || len(words) == 60 {
				if len(words) >= 5 && unicode.IsLetter(rune(words[0][0])) {
					sentences = append(sentences, strings.Join(words, " "))
				}
				words = nil
			}
		}
	}
	return sentences
}

// passage is the sentences from one onward, until they make a note.
func (c *corpus) passage(at int) sentence {
	passage := c.sentences[at%len(c.sentences)]
	for len(passage.text) < noteBytes {
		at++
		passage.text += " " + c.sentences[at%len(c.sentences)].text
	}
	return passage
}

// keywords picks words of a text, as a person would who half remembers it. Some peers find nothing unless every word is there.
func keywords(random *rand.Rand, text string, count int) string {
	var words []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) > 3 {
			words = append(words, word)
		}
	}
	random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	return strings.Join(append(words, "file")[:min(count, len(words)+1)], " ")
}
