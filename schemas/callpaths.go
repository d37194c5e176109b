package schemas

import (
	"slices"
	"strings"
)

// PathEdit gives what stands in the place of one path of a call: itself, several or none.
type PathEdit func(path string) []string

// HasPaths is a tool's input that names files.
type HasPaths interface {
	EditPaths(PathEdit)
}

func (edit PathEdit) list(paths []string) (edited []string) {
	for _, path := range paths {
		edited = append(edited, edit(path)...)
	}
	return edited
}

// cites leaves the name after a # alone, since a heading may hold a comma.
func (edit PathEdit) cites(refs []string) (edited []string) {
	for _, ref := range refs {
		file, name, named := strings.Cut(ref, "#")
		files := edit(file)
		if named && len(files) > 0 {
			files[len(files)-1] += "#" + name
		}
		edited = append(edited, files...)
	}
	return edited
}

// EditPaths implements HasPaths.
func (in *BriefInput) EditPaths(edit PathEdit) { in.Paths = edit.list(in.Paths) }

// EditPaths implements HasPaths.
func (in *RecallInput) EditPaths(edit PathEdit) { in.Paths = edit.list(in.Paths) }

// EditPaths implements HasPaths.
func (in *CacheLookupInput) EditPaths(edit PathEdit) { in.Inputs = edit.list(in.Inputs) }

// EditPaths implements HasPaths.
func (in *LearnInput) EditPaths(edit PathEdit) {
	in.Paths = edit.list(in.Paths)
	in.Cites = edit.cites(in.Cites)
}

// EditPaths implements HasPaths.
func (in *DeadendInput) EditPaths(edit PathEdit) {
	in.Paths = edit.list(in.Paths)
	in.Cites = edit.cites(in.Cites)
}

// EditPaths implements HasPaths.
func (in *HandoffInput) EditPaths(edit PathEdit) {
	if in.Record != nil {
		in.Record.EditPaths(edit)
	}
	in.Skipped = edit.skipped(in.Skipped)
	in.Read = edit.read(in.Read)
}

// EditPaths implements HasPaths.
func (in *CheckpointInput) EditPaths(edit PathEdit) {
	in.TaskFields.EditPaths(edit)
	in.Read = edit.read(in.Read)
}

func (edit PathEdit) read(shown []string) (edited []string) {
	for _, entry := range shown {
		if IsReceipt(entry) {
			edited = append(edited, entry)
		} else {
			edited = append(edited, edit(entry)...)
		}
	}
	return edited
}

func (edit PathEdit) skipped(all []Skipped) (edited []Skipped) {
	for _, skipped := range all {
		for _, path := range edit(skipped.Path) {
			edited = append(edited, Skipped{Path: path, Reason: skipped.Reason})
		}
	}
	return edited
}

// EditPaths implements HasPaths.
func (in *TaskFields) EditPaths(edit PathEdit) {
	in.Files = edit.list(in.Files)
	in.ReadPaths = edit.list(in.ReadPaths)

	var targets []WriteTargetInput
	for _, target := range in.WriteTargets {
		for _, path := range edit(target.Path) {
			targets = append(targets, WriteTargetInput{Path: path, Operation: target.Operation})
		}
	}
	in.WriteTargets = targets

	var evidence []EvidenceInput
	for _, given := range in.Evidence {
		evidence = append(evidence, edit.evidence(given)...)
	}
	in.Evidence = evidence
}

// evidence makes an entry of each file. The first keeps the id.
func (edit PathEdit) evidence(given EvidenceInput) []EvidenceInput {
	if given.Path == "" || strings.Contains(given.Path, "://") {
		return []EvidenceInput{given}
	}
	paths := edit(given.Path)
	given.Path = ""
	entries := []EvidenceInput{given}
	for i, path := range paths {
		if i > 0 {
			entries = append(entries, EvidenceInput{Purpose: given.Purpose})
		}
		entries[i].Path = path
	}
	return slices.DeleteFunc(entries, func(entry EvidenceInput) bool { return entry == EvidenceInput{} })
}
