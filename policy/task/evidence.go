package task

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// EvidenceByID finds a task's evidence, or gives nil.
func EvidenceByID(t *schemas.Task, id string) *schemas.Evidence {
	if at := slices.IndexFunc(t.Evidence, func(evidence schemas.Evidence) bool { return evidence.ID == id }); at >= 0 {
		return &t.Evidence[at]
	}
	return nil
}

// Foundational reports whether work rests on the evidence by its purpose alone.
func Foundational(evidence *schemas.Evidence) bool {
	return evidence.Purpose != schemas.PurposeImplementation && evidence.Purpose != schemas.PurposeReference
}

// Needed reports whether an intent cannot do without the evidence. Evidence that
// requirements rest on follows them; the rest is needed to implement, by its purpose.
func Needed(t *schemas.Task, evidence *schemas.Evidence, intent schemas.Intent) bool {
	linked := false
	for _, requirement := range t.Requirements {
		if slices.Contains(requirement.EvidenceIDs, evidence.ID) {
			if requirement.Blocks() && requirement.Covers(intent) {
				return true
			}
			linked = true
		}
	}
	return !linked && Foundational(evidence) && schemas.Binding{}.Covers(intent)
}

// traceLoosenedEvidence keeps it visible when a new purpose or link means that evidence no longer holds the gate.
func (e *editor) traceLoosenedEvidence(before *schemas.Task) {
	for i := range before.Evidence {
		was := &before.Evidence[i]
		if now := EvidenceByID(e.Task, was.ID); now != nil && Needed(before, was, schemas.Implement) && !Needed(e.Task, now, schemas.Implement) {
			e.trace("evidence", was.ID, "it is no longer needed to implement")
		}
	}
}

// Content identifies what the evidence says now. It is empty when there is nothing to read, as with a bare URL.
func Content(r Reader, evidence *schemas.Evidence) string {
	switch {
	case evidence.Path != "":
		return r.File(evidence.Path).Digest
	case evidence.Text != "":
		return schemas.ShortDigest(32, evidence.URL, evidence.Text)
	}
	return ""
}

// pinOf is the content that the task has accepted.
func pinOf(r Reader, evidence *schemas.Evidence) string {
	return cmp.Or(evidence.Digest, Content(r, evidence))
}

// CodeEvidenceChanged is the code of the gap whose id `accept` takes.
const CodeEvidenceChanged = "evidence-changed"

// GapID names a gap by its facts alone, so every process and consumer gets the same.
func GapID(t *schemas.Task, code string, facts ...string) string {
	return code + "-" + schemas.ShortDigest(6, append([]string{t.ID}, facts...)...)
}

func (e *editor) evidence() error {
	known := keyedBy(&e.Task.Evidence, len(e.in.Evidence), func(v schemas.Evidence) (string, string) { return v.ID, cmp.Or(v.Path, v.URL, v.Text) })
	for i, given := range e.in.Evidence {
		if err := e.mergeEvidence(known, fmt.Sprintf("evidence[%d]", i), given); err != nil {
			return err
		}
	}
	unused := slices.Clone(e.in.Accept)
	for i := range e.Task.Evidence {
		evidence := &e.Task.Evidence[i]
		if evidence.Path == "" || evidence.Purpose == schemas.PurposeImplementation {
			evidence.Digest = ""
			continue
		}
		now := Content(e.r, evidence)
		gap := GapID(e.Task, CodeEvidenceChanged, evidence.ID, now)
		if evidence.Digest == "" || now != "" && slices.Contains(e.in.Accept, gap) {
			evidence.Digest = now
			unused = slices.DeleteFunc(unused, func(id string) bool { return id == gap })
		}
	}
	for _, id := range unused {
		e.Notices = append(e.Notices, fmt.Sprintf("accept: %q names no present change of evidence, so nothing was accepted. handoff gives the present gap ids.", id))
	}
	return repeatedID("evidence", e.in.Evidence, func(given schemas.EvidenceInput) string { return given.ID })
}

func (e *editor) mergeEvidence(known keyed[schemas.Evidence], field string, given schemas.EvidenceInput) error {
	if strings.Contains(given.Path, "://") {
		return schemas.BadInput(field+".path", "it is a URL", "put it in url, with the excerpt that matters in text")
	}
	withheld := ""
	if given.Path != "" {
		kept, err := e.clean(field+".path", given.Path)
		switch {
		case err != nil:
			return err
		case len(kept) == 0:
			// The entry stays without its path, so the next agent learns that a basis is missing.
			given.ID = cmp.Or(given.ID, schemas.ShortDigest(6, given.Path))
			withheld = e.r.File(given.Path).Denied
			given.Path = ""
		case namesPart(e.r, kept[0]):
			return schemas.BadInput(field+".path", "it names a part of a file", "name the whole file; evidence is pinned and read whole")
		default:
			given.Path = kept[0]
		}
	}
	name := cmp.Or(given.Path, given.URL, given.Text)
	evidence := known.entry(given.ID, name)
	before := *evidence
	evidence.ID = cmp.Or(evidence.ID, given.ID, schemas.ShortDigest(6, name))
	set(&evidence.Purpose, given.Purpose)
	set(&evidence.Path, given.Path)
	set(&evidence.URL, given.URL)
	set(&evidence.Text, given.Text)
	evidence.Withheld = cmp.Or(withheld, evidence.Withheld)
	if cmp.Or(evidence.Path, evidence.Text) != "" {
		evidence.Withheld = ""
	}

	switch {
	case cmp.Or(evidence.Path, evidence.URL, evidence.Text, evidence.Withheld) == "":
		return schemas.BadInput(field, "new evidence needs a path, a text or a url", "give one, or the id of evidence that the task has")
	case given.Path == "" && withheld == "" && given.URL == "" && strings.TrimSpace(given.Text) != "" && NeverExisted(e.r, evidence):
		e.replaceByWords(evidence)
	case before.Path != "" && before.Path != evidence.Path:
		evidence.Digest = ""
		e.trace("evidence", evidence.ID, "it named another file")
	}
	return nil
}

// NeverExisted reports whether evidence names a file that no checkpoint has found, and that is not there now.
func NeverExisted(r Reader, evidence *schemas.Evidence) bool {
	if evidence.Path == "" || evidence.Digest != "" {
		return false
	}
	state := r.File(evidence.Path)
	return !state.Exists && state.Denied == "" && state.Fault == ""
}

// replaceByWords lets the evidence's text stand for its file, wherever else the task asks for that file.
func (e *editor) replaceByWords(evidence *schemas.Evidence) {
	t, file := e.Task, evidence.Path
	evidence.Path = ""
	t.ReadPaths = slices.DeleteFunc(t.ReadPaths, func(path string) bool { return path == file })
	if !HasSkipped(t, file) {
		t.Investigated = append(t.Investigated, SkipOf(schemas.Skipped{Path: file, Reason: standInReason(evidence.ID)}))
	}
	e.trace("evidence", evidence.ID, "the user's words stand for a file that never existed")
}

// namesPart reports whether a path is written as a cite of a file that exists, such as a.md#Intro or a.go:10-24.
func namesPart(r Reader, path string) bool {
	at := strings.LastIndexAny(path, "#:")
	return at > 0 && !r.File(path).Exists && r.File(path[:at]).Digest != ""
}
