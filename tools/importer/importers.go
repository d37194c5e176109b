// Package importer turns other tools' files into records.
//
// Read finds the files and gives each to the importer that claims it. Plan
// compares the result with the project, so that a second run changes nothing.
// To add a format, write one file with an importer and name it in all.
package importer

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// importer reads one tool's files.
type importer interface {
	// format names the tool in the report.
	format() string
	// claims reports whether a file is this tool's, by its path or its first bytes.
	claims(in *input, file string) bool
	// read adds the file's records to the batch, and reports what it leaves out.
	read(b *Batch, file string) error
}

// all is every importer. The first to claim a file reads it.
var all = []importer{
	cursorRules{},
	claudeRules{},
	copilotInstructions{},
	agentsMD{},
	claudeMD{},
	geminiMD{},
	codeStable{},
	fluffyContext{},
	projectContract{},
	cairnExport{},
	projectRecords{},
	projectPlans{},
	serverMemory{},
	engramExport{},
	namedMarkdown{},
}

// Read reads a file, or all that it finds in a folder. It writes nothing.
func Read(s *store.Snapshot, target string) (*Batch, error) {
	in, err := locate(s, target)
	if err != nil {
		return nil, err
	}
	b := readAll(s, in)
	if in.named && len(b.report.Files) == 0 {
		if at := slices.IndexFunc(b.report.Skipped, func(s schemas.LeftOut) bool { return s.Fault }); at >= 0 {
			return nil, schemas.BadInput(in.target, b.report.Skipped[at].Reason, "mend the file, or export it again")
		}
		if in.view.Files.File(in.target).Size == 0 {
			return nil, schemas.BadInput(in.target, "it is empty", "export it again")
		}
		if len(b.report.Skipped) == 0 {
			return nil, schemas.BadInput(in.target, "it is in no format that Cairn imports", "see `cairn import --help` for the formats")
		}
	}
	if len(b.ruleFiles) > 0 && !in.foreign && in.target != "." {
		// Other files may import these, or repeat them. The result must not depend on what was named.
		whole := *in
		whole.target, whole.named = ".", false
		b.addContext(readAll(s, &whole).ruleFiles)
	}
	b.proposeRules()
	return b, nil
}

// ReadExport reads the document that `cairn export` wrote.
func ReadExport(s *store.Snapshot, data []byte) (*Batch, error) {
	const name = "standard input"
	b := newBatch(s, &input{foreign: true})
	if err := b.addExport(name, data); err != nil {
		return nil, schemas.BadInput(name, err.Error(), "pipe in what `cairn export` prints, or name a file")
	}
	b.report.Files = append(b.report.Files, schemas.ImportedFile{Path: name, Format: cairnExport{}.format()})
	return b, nil
}

func readAll(s *store.Snapshot, in *input) *Batch {
	b := newBatch(s, in)
	in.files = in.list(b.skip)
	for _, file := range in.files {
		at := slices.IndexFunc(all, func(i importer) bool { return i.claims(in, file) })
		if at < 0 {
			continue
		}
		if _, denied := in.view.Files.Clean(file); denied != "" {
			b.skip(file, "it is %s", denied)
			continue
		}
		b.format = all[at].format()
		if err := all[at].read(b, file); err != nil {
			b.fault(file, err)
		}
	}
	return b
}

func newerFormat(version int) error {
	return fmt.Errorf("its schemaVersion is %d, which this version of Cairn does not know", version)
}
