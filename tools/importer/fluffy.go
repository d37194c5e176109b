package importer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas"
)

const fluffyFolder = ".context"

// fluffyContext reads fluffy-context's store. Its contexts become tasks, in fluffytasks.go.
type fluffyContext struct{}

func (fluffyContext) format() string { return "fluffy-context" }

func (fluffyContext) claims(in *input, file string) bool {
	base, rest, found := within(file, fluffyFolder)
	isContext, _ := path.Match("contexts/*/context.json", rest)
	// Other tools keep a .context too.
	return found && (isContext || rest == "knowledge.json" || rest == "deadends.json") && in.exists(path.Join(base, fluffyFolder, "manifest.json"))
}

func (fluffyContext) read(b *Batch, file string) error {
	base, _, _ := within(file, fluffyFolder)
	if path.Base(file) == "context.json" {
		return b.readFluffyContext(file, base)
	}
	var list struct {
		SchemaVersion int
		Items         []fluffyNote
	}
	if err := b.in.json(file, &list); err != nil {
		return err
	}
	if list.SchemaVersion > 1 {
		return newerFormat(list.SchemaVersion)
	}
	b.used(file)
	for _, note := range list.Items {
		b.addNote(file, note.convert(b, file, base))
	}
	return nil
}

// fluffyNote is an entry of knowledge.json or of deadends.json.
type fluffyNote struct {
	KnowledgeID, DeadendID               string
	Kind, Statement, Attempt, Reason     string
	Scope, Status, CreatedAt, UpdatedAt  string
	Confidence                           *float64
	SupportingEvidence, ObservedEvidence []string
	SourceContextID, SourceSnapshotID    string
	SourceContextIDs, SourceSnapshotIDs  []string
}

func (f fluffyNote) convert(b *Batch, file, base string) schemas.Note {
	note := schemas.Note{Kind: schemas.KindNote, Attempt: tidy(f.Attempt), CreatedAt: moment(f.CreatedAt)}
	if path.Base(file) == "deadends.json" {
		note.Kind = schemas.KindDeadend
	}
	note.ID = ownID(cmp.Or(f.KnowledgeID, f.DeadendID, f.Statement, f.Attempt))

	// A scope is free text, and so is evidence. Only some of either are paths.
	var label string
	switch isPath := !strings.Contains(f.Scope, " ") && (strings.ContainsAny(f.Scope, `/\.`) || b.project.Files.File(path.Join(base, f.Scope)).Exists); {
	case f.Scope == "" || f.Scope == "project":
		note.Paths, _ = b.scope(file, base, nil)
	case isPath:
		note.Paths = b.paths(file, base, []string{f.Scope})
	default:
		label = f.Scope
	}
	var evidence []string
	for _, entry := range slices.Concat(f.SupportingEvidence, f.ObservedEvidence) {
		if !strings.Contains(entry, " ") && !strings.Contains(entry, "://") {
			rel, allowed := b.path(file, base, b.fluffyPath(base, entry))
			if !allowed {
				continue
			}
			if cite, err := b.project.Cites.Pin(rel); err == nil {
				note.Cites = append(note.Cites, cite)
			}
			entry = rel
		}
		evidence = append(evidence, entry)
	}
	note.Text = sentence("\n\n", f.Statement, f.Reason, sentence("\n", labelled("Scope:", label), labelled("Evidence:", evidence...)))

	contexts := slices.Concat(f.SourceContextIDs, []string{f.SourceContextID})
	snapshots := slices.Concat(f.SourceSnapshotIDs, []string{f.SourceSnapshotID})
	if contexts[0] != "" {
		note.Task = ownID(contexts[0])
		note.Revision = b.fluffyRevisions[snapshots[0]]
	}
	var confidence string
	if f.Confidence != nil {
		confidence = strconv.FormatFloat(*f.Confidence, 'g', -1, 64)
	}
	note.Origin = sentence("; ", "fluffy-context "+cmp.Or(f.Kind, "dead end"), labelled("confidence", confidence),
		labelled("from", slices.Concat(contexts[1:], snapshots)...), labelled("updated", f.UpdatedAt))

	switch f.Status {
	case "verified":
		note.Status = schemas.Verified
		note.Approval = &schemas.Approval{By: "fluffy-context", At: moment(f.UpdatedAt)}
	case "rejected":
		note.Status = schemas.Rejected
	case "deprecated", "obsolete", "superseded":
		note.Status = schemas.Superseded
	case "candidate", "":
	default:
		note.Origin += fmt.Sprintf("; status %s", f.Status)
	}
	return note
}

// fluffyPath makes a path relative that names the project where the store was written.
func (b *Batch) fluffyPath(base, given string) string {
	if !path.IsAbs(given) && !strings.Contains(given, `:\`) {
		return given
	}
	var manifest struct{ ProjectRoot string }
	if b.in.json(path.Join(base, fluffyFolder, "manifest.json"), &manifest) != nil || manifest.ProjectRoot == "" {
		return given
	}
	return strings.TrimPrefix(strings.TrimPrefix(given, manifest.ProjectRoot+"/"), manifest.ProjectRoot+`\`)
}
