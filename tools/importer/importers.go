// Package importer turns other tools' files into records.
//
// Read finds the files and gives each to the importer that claims it. Plan
// compares the result with the project, so that a second run changes nothing.
// To add a format, write one file with an importer and name it in all.
package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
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
	beads{},
	claudeMemory{},
	serenaMemories,
	memoryBank,
	clineRules{},
	windsurfRules{},
	backlogMD{},
	decisionRecords{},
	markdownFolder{},
	namedMarkdown{},
}

// Read reads the files named, and all that it finds in the folders. It writes nothing.
// A target that cannot be used is an error if it is the only one, and else a fault in the report.
func Read(s *store.Snapshot, targets ...string) (Batches, error) {
	unusable := newBatch(s, &input{foreign: true})
	var roots []string
	byRoot := map[string][]*input{}
	for _, target := range targets {
		in, err := locate(s, target)
		if err != nil && len(targets) == 1 {
			return nil, err
		}
		if err != nil {
			unusable.unusable(target, err)
			continue
		}
		root := in.view.Project().Root
		roots = schemas.Union(roots, root)
		byRoot[root] = append(byRoot[root], in)
	}
	var batches Batches
	for _, root := range roots {
		b := newBatch(s, byRoot[root][0])
		if err := b.readTargets(byRoot[root], len(targets) == 1); err != nil {
			return nil, err
		}
		batches = append(batches, b)
	}
	if len(unusable.report.Skipped) > 0 {
		batches = append(batches, unusable)
	}
	return batches, nil
}

// readTargets reads targets that have one root.
func (b *Batch) readTargets(inputs []*input, alone bool) error {
	var asked []string
	for _, in := range inputs {
		asked = append(asked, in.target)
	}
	// The folders come last, so that a file that is also named is read as a named one.
	for _, named := range []bool{true, false} {
		for _, in := range inputs {
			if in.named != named {
				continue
			}
			in.asked = asked
			in.gitIgnored = b.in.gitIgnored
			found := b.readInput(in)
			err := b.refusal(found)
			switch {
			case err != nil && alone:
				return err
			case err != nil && !found:
				b.unusable(in.target, err)
			case !found && !alone:
				b.skip(in.target, "it holds nothing that Cairn imports")
			}
		}
	}
	whole := *b.in
	whole.target, whole.named, whole.ofNotes = ".", false, false
	switch {
	case slices.Contains(asked, "."):
		b.in = &whole
	case len(b.ruleFiles) > 0 && !b.in.foreign:
		// Other files may import these, or repeat them. The result must not depend on what was named.
		others := newBatch(b.project, &whole)
		others.readInput(&whole)
		b.addContext(others.ruleFiles)
	}
	b.proposeRules()
	b.addIssues()
	return nil
}

// refusal says why the named file that was just read gave nothing, unless that is by design.
func (b *Batch) refusal(claimed bool) error {
	in := b.in
	if !in.named || claimed && len(b.report.Files) > 0 {
		return nil
	}
	if at := slices.IndexFunc(b.report.Skipped, func(s schemas.LeftOut) bool { return s.Fault }); claimed && at >= 0 {
		return schemas.BadInput(in.target, b.report.Skipped[at].Reason, "mend the file, or export it again")
	}
	if in.view.Files.File(in.target).Size == 0 {
		return schemas.BadInput(in.target, "it is empty", "export it again")
	}
	if !claimed || len(b.report.Skipped) == 0 {
		return schemas.BadInput(in.target, "it is in no format that Cairn imports", "see `cairn import --help` for the formats")
	}
	return nil
}

// unusable reports a target that cannot be used at all.
func (b *Batch) unusable(target string, err error) {
	if refusal, ok := errors.AsType[*schemas.InputError](err); ok {
		err = errors.New(refusal.Cause)
	}
	b.fault(target, err)
}

// ReadExport reads the document that `cairn export` wrote.
func ReadExport(s *store.Snapshot, data []byte) (Batches, error) {
	const name = "standard input"
	b := newBatch(s, &input{foreign: true})
	if err := b.addExport(name, data); err != nil {
		return nil, schemas.BadInput(name, err.Error(), "pipe in what `cairn export` prints, or name a file")
	}
	b.report.Files = append(b.report.Files, schemas.ImportedFile{Path: name, Format: cairnExport{}.format()})
	return Batches{b}, nil
}

// readInput gives each file of a target to its importer, and reports whether any had one.
func (b *Batch) readInput(in *input) (found bool) {
	b.in = in
	in.files = in.list(b.skip)
	in.ofNotes = in.holdsNotes()
	var unclaimed []string
	for _, file := range in.files {
		at := slices.IndexFunc(all, func(i importer) bool { return i.claims(in, file) })
		if at < 0 {
			unclaimed = append(unclaimed, file)
			continue
		}
		found = true
		_, denied := in.view.Files.Clean(file)
		switch {
		case b.read[file]:
		case denied != "":
			b.skip(file, "it is %s", denied)
		case in.leadsToPrivate(file):
			b.skip(cmp.Or(in.ignoredPlace(file), file), gitIgnores)
		case all[at].format() == cairnExport{}.format() && b.export.record != nil:
			b.fault(file, errors.New("only one export can be imported at a time"))
		default:
			b.read[file] = true
			b.format = all[at].format()
			if err := all[at].read(b, file); err != nil {
				b.fault(file, err)
			}
		}
	}
	if in.ofNotes {
		b.skipOthers(unclaimed)
	}
	return found
}

// skipOthers accounts for the files of a folder of notes that are not Markdown. It is one line, since they may be many pictures.
func (b *Batch) skipOthers(files []string) {
	files = slices.DeleteFunc(files, func(file string) bool {
		_, denied := b.in.view.Files.Clean(file)
		return b.read[file] || denied != "" || strings.Contains("/"+file, "/.git/")
	})
	if len(files) > 0 && len(b.report.Files) > 0 {
		b.skip(b.in.target, "only Markdown files become notes, which leaves out %s", plain.Some(files, 10))
	}
}

func newerFormat(version int) error {
	return fmt.Errorf("its schemaVersion is %d, which this version of Cairn does not know", version)
}
