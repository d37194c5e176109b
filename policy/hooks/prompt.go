package hooks

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/terms"
)

const (
	// promptBytes is how much of a prompt is read. What follows is mostly pasted text.
	promptBytes = 4000
	maxNames    = 8
	// A symbol that more notes than these mention says little about any of them.
	notesOfSymbol     = 3
	matchesConsidered = 8
)

// AtPrompt gives what is known of the files and symbols that a prompt names, or else a note that clearly matches it.
func (c *Courier) AtPrompt(prompt string) Delivery {
	prompt = prompt[:min(len(prompt), promptBytes)]
	c.warnOfDeadends(prompt)
	c.addScoped(c.pathsIn(prompt))
	for _, symbol := range symbolsIn(prompt) {
		for _, card := range c.notesOn(symbol) {
			c.addNote(card)
		}
	}
	if card, found := knowledge.ClearMatch(c.Reader, prompt); found {
		c.addNote(card)
	}
	return c.delivery
}

// pathsIn gives the project's files and folders that a prompt names. A file's bare name counts if a note's scope has it.
func (c *Courier) pathsIn(prompt string) (paths []string) {
	words := strings.FieldsFunc(prompt, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("`'\"“”‘’()[]<>,;?!#*，。、", r)
	})
	tried := 0
	for _, word := range words {
		word = strings.TrimRight(strings.TrimPrefix(word, "@"), ".:")
		if at := strings.Index(word, ":"); at > 1 { // What follows is a line's number.
			word = word[:at]
		}
		if !strings.ContainsAny(word, `./\`) || tried == 4*maxNames || len(paths) >= maxNames {
			continue
		}
		tried++
		rel, denied := c.Reader.Clean(word)
		switch {
		case denied != "" || rel == ".":
		case c.Reader.File(rel).Exists:
			paths = schemas.Union(paths, rel)
		case path.Ext(rel) != "":
			for _, card := range knowledge.Matches(c.Reader, rel, matchesConsidered) {
				for _, scope := range card.Scope {
					if strings.HasSuffix(scope, "/"+rel) {
						paths = schemas.Union(paths, scope)
					}
				}
			}
		}
	}
	return paths
}

// symbolsIn gives the words of a prompt that are written as code: of several parts, in backticks, or called.
func symbolsIn(prompt string) (symbols []string) {
	for word := range terms.Words(prompt) {
		after := prompt[word.Start+len(word.Text):]
		quoted := strings.HasSuffix(prompt[:word.Start], "`") && strings.HasPrefix(after, "`")
		if (word.Form == terms.Compound || quoted || strings.HasPrefix(after, "()")) && len(symbols) < maxNames {
			symbols = schemas.Union(symbols, word.Text)
		}
	}
	return symbols
}

// notesOn gives the notes that cite a symbol, and those that mention it as code, if they are few.
func (c *Courier) notesOn(symbol string) []schemas.Card {
	var citing, mentioning []schemas.Card
	for _, card := range knowledge.Matches(c.Reader, symbol, matchesConsidered) {
		note := c.Reader.NoteOf(card)
		switch {
		case note == nil:
		case slices.ContainsFunc(note.Cites, func(pin schemas.Cite) bool { return citesSymbol(pin.Ref, symbol) }):
			citing = append(citing, card)
		case mentionsAsCode(knowledge.TextOf(note), symbol):
			mentioning = append(mentioning, card)
		}
	}
	if len(mentioning) > notesOfSymbol {
		mentioning = nil
	}
	return append(citing[:min(len(citing), notesOfSymbol)], mentioning...)
}

func citesSymbol(ref, symbol string) bool {
	_, name, _ := strings.Cut(ref, "#")
	return name == symbol || strings.HasSuffix(name, "."+symbol)
}

// mentionsAsCode is false for a product's name, such as GitHub or macOS, which has parts as a symbol does.
func mentionsAsCode(text, symbol string) bool {
	if !slices.Contains(wordsOf(text), symbol) {
		return false
	}
	marked := strings.Contains(text, "`"+symbol) || strings.Contains(text, symbol+"(") || strings.Contains(text, "."+symbol)
	var parts []string
	for word := range terms.Words(symbol) {
		if word.Form == terms.Plain {
			parts = append(parts, word.Text)
		}
	}
	camel := len(parts) > 1 && len(parts[0]) > 1 && parts[0] == strings.ToLower(parts[0]) && parts[1] != strings.ToUpper(parts[1])
	return marked || camel || len(parts) > 2 || strings.Contains(symbol, "_")
}

func wordsOf(text string) (words []string) {
	for word := range terms.Words(text) {
		words = append(words, word.Text)
	}
	return words
}
