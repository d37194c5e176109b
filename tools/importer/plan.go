package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	taskpolicy "github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/record"
)

const stampLength = 8

// Plan is what an import would change.
type Plan struct {
	Report schemas.ImportReport
	Bulk   store.Bulk
}

// planner compares a batch with the project's records.
type planner struct {
	*Batch
	s    *store.Snapshot
	bulk store.Bulk
}

// Plan works out the writes, once. It never replaces what a person or an agent has changed or judged.
func (b *Batch) Plan(s *store.Snapshot) (*Plan, error) {
	p := &planner{Batch: b, s: s}
	if b.export.record != nil {
		if err := p.restore(b.export.record, b.export.file); err != nil {
			return nil, err
		}
	}
	p.planItems()
	for _, note := range b.notes {
		p.planNote(note.record, note.file)
	}
	for _, task := range b.tasks {
		p.planTask(task.record, task.file)
	}
	return &Plan{Report: b.report, Bulk: p.bulk}, nil
}

// stamped ends an origin with a digest of the record as it was imported. A later
// run can then tell a change in the source from a change in the record.
func stamped(origin, digest string) string { return origin + " [" + digest[:stampLength] + "]" }

func bearsStamp(origin, digest string) bool { return strings.HasSuffix(origin, stamped("", digest)) }

func noteDigest(note *schemas.Note) string {
	return schemas.ShortDigest(stampLength, note.ContentDigest(), note.OwnStatus())
}

func untouched(item *schemas.Item) bool {
	return item.Approval == nil && bearsStamp(item.Origin, item.Digest)
}

func (p *planner) projectID() string {
	if project := p.s.Setup().Project; project != nil {
		return project.ProjectID
	}
	return ""
}

// write plans a record's next content, or reports why it cannot be saved.
func (p *planner) write(entry schemas.ImportedRecord, encode func(previous []byte) ([]byte, error)) {
	var previous, data []byte
	var err error
	if entry.Outcome != schemas.ImportCreated {
		previous, err = p.s.Raw(entry.Ref)
	}
	if err == nil {
		data, err = encode(previous)
	}
	if err != nil {
		p.unsavable(entry, err)
		return
	}
	p.bulk.Files = append(p.bulk.Files, store.BulkFile{Ref: entry.Ref, Data: data})
	p.bulk.History = append(p.bulk.History, schemas.Revision{Ref: entry.Ref, Content: data, At: p.s.Now(), Source: schemas.SourceCairn, Git: p.s.Git()})
	p.list(entry)
}

func (p *planner) unsavable(entry schemas.ImportedRecord, err error) {
	if refusal, ok := errors.AsType[*schemas.InputError](err); ok {
		err = errors.New(refusal.Field + ": " + refusal.Cause)
	}
	p.fault(entry.From, fmt.Errorf("%s %s cannot be saved: %s", entry.Kind, entry.ID, err.Error()))
}

func (p *planner) list(entry schemas.ImportedRecord) {
	p.report.Records = append(p.report.Records, entry)
}

func (p *planner) planItems() {
	contract := p.s.Contract()
	// A rule that a person settled keeps its place when its heading or its file is renamed.
	settled := map[string]*schemas.Item{}
	for _, item := range contract.Items {
		switch file, orphan := p.orphan(item); {
		case orphan && untouched(item):
			p.write(itemEntry(item, file, schemas.ImportWithdrawn), func([]byte) ([]byte, error) { return nil, nil })
		case orphan || p.taken[schemas.Ref{Kind: schemas.KindRule, ID: item.ID}] == "":
			settled[ruleKey(item)] = item
		}
	}
	for _, next := range p.items {
		item := next.record
		was := contract.Item(next.record.ID)
		if was == nil {
			was = settled[ruleKey(item)]
		}
		encode := func(previous []byte) ([]byte, error) { return record.EncodeItem(item, previous) }
		switch {
		case was == nil && contract.Problem(item.ID) != nil:
			p.list(itemEntry(item, next.file, schemas.ImportKept))
		case was == nil:
			p.write(itemEntry(item, next.file, schemas.ImportCreated), encode)
		case was.ID == item.ID && untouched(was) && was.Digest != item.Digest:
			p.write(itemEntry(item, next.file, schemas.ImportUpdated), encode)
		case bearsStamp(was.Origin, item.Digest) || ruleKey(was) == ruleKey(item) && stillLoaded(was, item):
			p.list(itemEntry(was, next.file, schemas.ImportUnchanged))
		default:
			p.list(itemEntry(was, next.file, schemas.ImportKept))
		}
	}
}

// stillLoaded reports whether each client that is spared an item still loads its text by itself.
func stillLoaded(was, now *schemas.Item) bool {
	return !slices.ContainsFunc(was.LoadedBy, func(client string) bool { return !slices.Contains(now.LoadedBy, client) })
}

func ruleKey(item *schemas.Item) string {
	return scopeKey(item) + item.Subject + "\n" + schemas.Gist(item.Text)
}

// orphan reports whether an item came from a rule file that this run covers, and that no longer yields it.
func (p *planner) orphan(item *schemas.Item) (file string, orphan bool) {
	file, fromRules := strings.CutPrefix(item.Origin, ruleOrigin)
	if !fromRules || p.in.foreign || p.taken[schemas.Ref{Kind: schemas.KindRule, ID: item.ID}] != "" {
		return "", false
	}
	file = file[:max(strings.LastIndex(file, " ["), 0)]
	if rules := p.ruleFiles[file]; rules != nil {
		return file, !rules.context && len(rules.uses) > 0
	}
	return file, p.in.target == "." && !p.in.exists(file)
}

func itemEntry(item *schemas.Item, file, outcome string) schemas.ImportedRecord {
	return schemas.ImportedRecord{
		Ref: schemas.Ref{Kind: schemas.KindRule, ID: item.ID}, From: file, Outcome: outcome,
		Status: string(item.Standing), Paths: item.Paths, LoadedBy: item.LoadedBy,
	}
}

func (p *planner) planNote(note *schemas.Note, file string) {
	entry := schemas.ImportedRecord{Ref: schemas.Ref{Kind: note.Kind, ID: note.ID}, From: file, Status: note.OwnStatus(), Paths: note.Paths}
	switch was, problem := p.s.Note(note.Kind, note.ID); {
	case problem != nil:
		entry.Outcome = schemas.ImportKept
	case was == nil:
		entry.Outcome = schemas.ImportCreated
	case strings.HasSuffix(was.Origin, note.Origin[strings.LastIndex(note.Origin, " ["):]):
		entry.Outcome = schemas.ImportUnchanged
		entry.Status = was.OwnStatus()
	case bearsStamp(was.Origin, noteDigest(was)) && (was.Approval == nil || was.Approval.Via == schemas.ViaImport):
		entry.Outcome = schemas.ImportUpdated
		if len(note.Cites) == 0 {
			note.Cites = was.Cites
		}
	default:
		entry.Outcome = schemas.ImportKept
		entry.Status = was.OwnStatus()
	}
	if entry.Outcome == schemas.ImportKept || entry.Outcome == schemas.ImportUnchanged {
		p.list(entry)
		return
	}
	note.ProjectID = p.projectID()
	p.write(entry, func(previous []byte) ([]byte, error) { return record.EncodeNote(note, previous) })
}

// planTask adds the revisions that the project lacks, if its task is still as an import left it.
func (p *planner) planTask(revisions []*schemas.Task, file string) {
	last := revisions[len(revisions)-1]
	entry := schemas.ImportedRecord{Ref: schemas.Ref{Kind: schemas.KindTask, ID: last.ID}, From: file, Status: string(last.Lifecycle), Outcome: schemas.ImportCreated}
	for _, task := range revisions {
		task.Origin = stamped(task.Origin, taskDigest(task))
	}
	switch was, problem := p.s.Task(last.ID); {
	case was == nil && problem == nil:
	case problem == nil && bearsStamp(was.Origin, taskDigest(last)):
		entry.Outcome = schemas.ImportUnchanged
		entry.Status = string(was.Lifecycle)
	case problem == nil && bearsStamp(was.Origin, taskDigest(was)):
		entry.Outcome = schemas.ImportUpdated
		revisions = revisions[min(was.Revision, len(revisions)-1):]
	default:
		entry.Outcome = schemas.ImportKept
	}
	if entry.Outcome == schemas.ImportKept || entry.Outcome == schemas.ImportUnchanged {
		p.list(entry)
		return
	}

	var history []schemas.Revision
	for _, task := range revisions {
		task.SchemaVersion = schemas.FormatVersion
		task.ProjectID = p.projectID()
		if task.UpdatedAt.IsZero() {
			task.CreatedAt = p.s.Now()
			task.UpdatedAt = p.s.Now()
		}
		if task.IsActive() {
			taskpolicy.AdoptBranch(p.s.Facts(), task) // With no base, every file of the project would be its change.
		}
		if task.Completion != nil {
			task.Completion.At = task.UpdatedAt
		}
		data, err := record.EncodeTask(task)
		if err == nil {
			if _, problem := record.ParseTask(task.ID, data); problem != nil {
				err = errors.New(problem.Cause)
			}
		}
		if err != nil {
			p.unsavable(entry, err)
			return
		}
		history = append(history, schemas.Revision{Ref: entry.Ref, Content: data, At: task.UpdatedAt, Source: schemas.SourceCairn, Git: task.Git})
	}
	p.bulk.History = append(p.bulk.History, history...)
	p.bulk.Files = append(p.bulk.Files, store.BulkFile{Ref: entry.Ref, Data: history[len(history)-1].Content})
	p.list(entry)
}

// taskDigest covers a task but for its stamp, and for what is filled in when it is saved.
func taskDigest(task *schemas.Task) string {
	bare := *task
	bare.SchemaVersion = 0
	bare.ProjectID = ""
	bare.CreatedAt = time.Time{}
	bare.UpdatedAt = time.Time{}
	bare.Completion = nil
	bare.BaseCommit = ""
	bare.AdoptedCommit = ""
	if at := len(bare.Origin) - len(stamped("", strings.Repeat(" ", stampLength))); at >= 0 && strings.HasPrefix(bare.Origin[at:], " [") {
		bare.Origin = bare.Origin[:at]
	}
	return bare.RecordDigest()
}
