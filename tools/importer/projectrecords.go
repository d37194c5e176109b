package importer

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
)

// projectRecords reads frontend-project-context's task records. That format
// fixes the top-level fields but not all the names inside them, so entries are
// read by the names that they may have, and what is left over is kept as text.
type projectRecords struct{}

func (projectRecords) format() string { return projectContract{}.format() }

func (projectRecords) claims(in *input, file string) bool {
	return in.holds(file, taskHints, "kind", "task-context-record")
}

// fields is a JSON object whose members are taken out one by one.
type fields map[string]json.RawMessage

// take removes the first member that has one of the names, and decodes it. It leaves one of another type.
func take[T any](f fields, names ...string) (value T) {
	for _, name := range names {
		for key, raw := range f {
			var decoded T
			if loose.SameName(key, name) && json.Unmarshal(raw, &decoded) == nil {
				delete(f, key)
				return decoded
			}
		}
	}
	return value
}

// rest describes the members that nothing took.
func (f fields) rest() string {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(f)) {
		if text := shown(f[key]); text != "[]" && text != "{}" {
			members = append(members, labelled(key+":", text))
		}
	}
	return sentence("; ", members...)
}

// describe is the text of a string, or of an object's main member followed by its others.
func describe(raw json.RawMessage) string {
	var object fields
	if json.Unmarshal(raw, &object) != nil {
		return shown(raw)
	}
	return sentence("; ", take[string](object, "text", "summary", "content", "description", "statement"), object.rest())
}

func describeAll(list []json.RawMessage) (texts []string) {
	for _, raw := range list {
		texts = append(texts, describe(raw))
	}
	return texts
}

func (projectRecords) read(b *Batch, file string) error {
	var record fields
	if err := b.in.json(file, &record); err != nil {
		return err
	}
	if take[string](record, "kind") != "task-context-record" {
		return nil
	}
	if version := take[int](record, "schemaVersion"); version > 1 {
		return newerFormat(version)
	}
	base := b.in.contractBase(file)
	id := take[string](record, "taskId")
	task := &schemas.Task{
		ID: ownID(cmp.Or(id, file)), Title: cmp.Or(take[string](record, "title"), id), Lifecycle: schemas.Active,
		Revision: max(take[int](record, "revision"), 1), Origin: describe(take[json.RawMessage](record, "origin")),
	}

	scope := take[fields](record, "scope")
	progress := take[fields](record, "progress")
	task.ReadPaths = b.paths(file, base, take[[]string](scope, "readPaths"))
	for _, target := range take[[]schemas.WriteTargetInput](scope, "writeTargets") {
		if rel, allowed := b.path(file, base, target.Path); allowed {
			task.WriteTargets = append(task.WriteTargets, schemas.WriteTarget{WriteTargetInput: schemas.WriteTargetInput{Path: rel, Operation: target.Operation}})
		}
	}
	task.Completed = describeAll(take[[]json.RawMessage](progress, "completed", "done"))
	task.Pending = describeAll(take[[]json.RawMessage](progress, "pending", "remaining", "incomplete"))
	task.Files = b.paths(file, base, take[[]string](progress, "files", "implementationFiles", "implementationPaths", "knownFiles"))
	task.NextAction = describe(take[json.RawMessage](progress, "nextAction"))
	task.Progress = progress.rest()

	for _, entry := range take[[]fields](record, "evidence") {
		task.Evidence = append(task.Evidence, b.recordEvidence(file, base, entry))
	}
	for _, entry := range take[[]fields](record, "requirements") {
		requirement := schemas.Requirement{ID: take[string](entry, "id"), Binding: binding(entry), EvidenceIDs: take[[]string](entry, "evidenceIds")}
		requirement.Text = sentence("; ", take[string](entry, "text", "content", "statement"), entry.rest())
		task.Requirements = append(task.Requirements, requirement)
	}
	for _, entry := range take[[]fields](record, "decisions") {
		task.Decisions = append(task.Decisions, recordDecision(entry))
	}

	lifecycle := schemas.Lifecycle(take[string](record, "lifecycle"))
	delete(record, "previousDigest") // It chains versions that the file does not hold.
	task.Origin = sentence("\n\n", task.Origin, sentence("; ", "Imported from "+file, scope.rest(), record.rest()))
	if lifecycle == schemas.Completed || lifecycle == schemas.Cancelled {
		task = closed(task, lifecycle)
		task.Revision--
	}
	b.used(file)
	b.addTask(file, task)
	return nil
}

func binding(entry fields) schemas.Binding {
	return schemas.Binding{AppliesTo: take[[]schemas.Intent](entry, "appliesTo"), Blocking: take[*bool](entry, "blocking")}
}

func (b *Batch) recordEvidence(file, base string, entry fields) schemas.Evidence {
	maps.Copy(entry, take[fields](entry, "locator", "location"))
	evidence := schemas.EvidenceInput{ID: take[string](entry, "id"), Purpose: take[string](entry, "purpose")}
	if given := take[string](entry, "path"); given != "" {
		// The entry stays, since a requirement may name it. With no content it is a gap.
		evidence.Path = strings.Join(b.paths(file, base, []string{given}), "")
		return schemas.Evidence{EvidenceInput: evidence, Digest: pinnedDigest(evidence.Path, take[string](entry, "digest", "contentDigest"))}
	}
	evidence.URL = take[string](entry, "url", "reference")
	evidence.Text = take[string](entry, "text", "content", "excerpt", "statement")
	if evidence.Text != "" {
		take[string](entry, "digest", "contentDigest")
		evidence.Text = sentence("\n\n", evidence.Text, entry.rest())
	}
	return schemas.Evidence{EvidenceInput: evidence}
}

// pinnedDigest carries a pin over, so that evidence which changed since then still shows as changed.
// Cairn's digest of a file with LF line ends is the first half of its SHA-256.
func pinnedDigest(rel, given string) string {
	sum, found := strings.CutPrefix(given, "sha256:")
	if !found || len(sum) != 64 || rel == "" {
		return ""
	}
	return sum[:32]
}

func recordDecision(entry fields) schemas.Decision {
	decision := schemas.DecisionInput{ID: take[string](entry, "id"), Question: take[string](entry, "question"), Binding: binding(entry)}
	maps.Copy(entry, take[fields](entry, "confirmation"))
	if take[string](entry, "status") == "confirmed" {
		decision.Value = describe(take[json.RawMessage](entry, "value", "confirmedValue", "answer"))
		decision.Source = describe(take[json.RawMessage](entry, "source", "confirmedBy", "confirmationSource", "sourceRef"))
	}
	decision.Question = sentence("; ", decision.Question, entry.rest())
	return schemas.Decision{DecisionInput: decision, Asked: true}
}
