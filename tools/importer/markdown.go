package importer

import "github.com/cairn/cairn/tools/internal/rulefile"

// namedMarkdown reads any other Markdown file that a person names as rules.
type namedMarkdown struct{}

func (namedMarkdown) format() string { return "Markdown" }

func (namedMarkdown) claims(in *input, file string) bool {
	return in.named && hasExt(file, ".md", ".mdc", ".markdown")
}

func (namedMarkdown) read(b *Batch, file string) error {
	return b.readRules(file, ".", func(doc *rulefile.Document) use {
		if doc.Always {
			return use{}
		}
		return use{scope: doc.Globs}
	})
}
