package importer

import "github.com/cairn/cairn/tools/internal/rulefile"

// codeStable reads attention.md, which CodeStable's skills read before any work. No client loads it by itself.
type codeStable struct{}

func (codeStable) format() string { return "CodeStable" }

func (codeStable) claims(_ *input, file string) bool {
	_, rest, _ := within(file, ".codestable")
	return rest == "attention.md"
}

func (codeStable) read(b *Batch, file string) error {
	base, _, _ := within(file, ".codestable")
	return b.readRules(file, base, func(doc *rulefile.Document) use {
		doc.DropEmptyHeadings()
		return use{}
	})
}
