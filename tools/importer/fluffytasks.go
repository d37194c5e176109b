package importer

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// fluffyFields are the fields of a snapshot's content, in the order that its hash takes them.
var fluffyFields = []string{"progressSummary", "lastError", "completed", "pendingTasks", "decisions", "risks", "relatedFiles"}

type fluffyHead struct {
	SchemaVersion                int
	ID, Title, Status            string
	CreatedAt, CurrentSnapshotID string
	Tags, Dependencies           []string
}

// fluffySnapshot has the whole content, or a patch that replaces whole fields of its parent's.
type fluffySnapshot struct {
	SnapshotID, ParentSnapshotID string
	CreatedAt, Branch, Commit    string
	ContentHash                  string
	Content, Patch               map[string]json.RawMessage
}

type fluffyContent struct {
	ProgressSummary, LastError                              string
	Completed, PendingTasks, Decisions, Risks, RelatedFiles []string
}

// readFluffyContext makes a task with one revision for each snapshot.
func (b *Batch) readFluffyContext(file, base string) error {
	var head fluffyHead
	if err := b.in.json(file, &head); err != nil {
		return err
	}
	if head.SchemaVersion > 1 {
		return newerFormat(head.SchemaVersion)
	}
	head.ID = cmp.Or(head.ID, path.Base(path.Dir(file)))
	chain, err := b.fluffyChain(file, head.CurrentSnapshotID)
	if err != nil {
		return err
	}

	var revisions []*schemas.Task
	fields := map[string]json.RawMessage{}
	before := fluffyContent{}
	for i, snapshot := range chain {
		if snapshot.Content != nil {
			clear(fields)
		}
		maps.Copy(fields, snapshot.Content)
		maps.Copy(fields, snapshot.Patch)
		var content fluffyContent
		compact := fluffyJSON(fields)
		if err := decode(compact, &content); err != nil {
			return fmt.Errorf("snapshot %s: %w", snapshot.SnapshotID, err)
		}
		if sum := sha256.Sum256(compact); snapshot.ContentHash != "" && hex.EncodeToString(sum[:]) != snapshot.ContentHash {
			b.report.Notices = append(b.report.Notices, fmt.Sprintf("%s: snapshot %s does not match its hash. It was imported as it stands.", file, snapshot.SnapshotID))
		}
		task := head.task(snapshot, content)
		for _, related := range content.RelatedFiles {
			task.Files = schemas.Union(task.Files, b.paths(file, base, []string{b.fluffyPath(base, related)})...)
		}
		task.Revision, b.fluffyRevisions[snapshot.SnapshotID] = i+1, i+1
		moved := content.ProgressSummary != before.ProgressSummary || !slices.Equal(content.Completed, before.Completed)
		task.PastError = content.LastError != "" && content.LastError == before.LastError && (moved || revisions[i-1].PastError)
		revisions = append(revisions, task)
		before = content
	}
	if lifecycle, ended := map[string]schemas.Lifecycle{"archived": schemas.Completed, "deleted": schemas.Cancelled}[head.Status]; ended {
		revisions = append(revisions, closed(revisions[len(revisions)-1], lifecycle))
	}
	b.used(file)
	b.addTask(file, revisions...)
	return nil
}

// closed is a task's next revision, in which it has ended with no check of Cairn's behind it.
func closed(task *schemas.Task, lifecycle schemas.Lifecycle) *schemas.Task {
	next := *task
	next.Revision, next.Lifecycle = task.Revision+1, lifecycle
	if lifecycle == schemas.Completed {
		next.Completion = &schemas.Completion{Unverified: true}
	}
	return &next
}

// fluffyChain gives the snapshots that lead to the current one, oldest first. A context with none has one that is empty.
func (b *Batch) fluffyChain(file, current string) ([]fluffySnapshot, error) {
	var chain []fluffySnapshot
	folder := path.Join(path.Dir(file), "snaps")
	inChain := map[string]bool{}
	if !b.in.exists(folder) {
		folder = path.Join(path.Dir(file), "snapshots")
	}
	for id := current; id != ""; {
		var snapshot fluffySnapshot
		name := path.Join(folder, id+".json")
		if inChain[name] || path.Dir(name) != folder {
			return nil, fmt.Errorf("snapshot %q is its own ancestor, or is not a name", id)
		}
		if err := b.in.json(name, &snapshot); err != nil {
			return nil, fmt.Errorf("snapshot %s: %s", id, disk.Cause(err))
		}
		chain = append(chain, snapshot)
		inChain[name] = true
		id = snapshot.ParentSnapshotID
	}
	for _, name := range b.in.under(folder) {
		if !inChain[name] {
			b.skip(name, "it is not an ancestor of its context's current snapshot")
		}
	}
	if len(chain) == 0 {
		return []fluffySnapshot{{}}, nil
	}
	slices.Reverse(chain)
	return chain, nil
}

// fluffyJSON writes content as fluffy-context does to hash it.
func fluffyJSON(fields map[string]json.RawMessage) []byte {
	var members []string
	for _, name := range fluffyFields {
		var value bytes.Buffer
		if json.Compact(&value, fields[name]) == nil {
			members = append(members, `"`+name+`":`+value.String())
		}
	}
	return []byte("{" + strings.Join(members, ",") + "}")
}

func (h fluffyHead) task(snapshot fluffySnapshot, content fluffyContent) *schemas.Task {
	task := &schemas.Task{
		ID: ownID(h.ID), Title: cmp.Or(h.Title, h.ID), Lifecycle: schemas.Active,
		Origin:    sentence("; ", "Imported from fluffy-context", labelled("snapshot", snapshot.SnapshotID), labelled("tags", h.Tags...)),
		CreatedAt: moment(h.CreatedAt), UpdatedAt: moment(cmp.Or(snapshot.CreatedAt, h.CreatedAt)),
		Git:      schemas.GitState{Branch: snapshot.Branch, Commit: snapshot.Commit},
		Progress: content.ProgressSummary, LastError: content.LastError,
		Pending: content.PendingTasks, Completed: content.Completed, Risks: content.Risks,
	}
	for _, id := range h.Dependencies {
		task.DependsOn = append(task.DependsOn, ownID(id))
	}
	addChoices(task, content.Decisions)
	return task
}

// addChoices records decisions that were made without a question.
func addChoices(task *schemas.Task, choices []string) {
	for _, choice := range choices {
		id := schemas.EntryID(choice)
		if !slices.ContainsFunc(task.Decisions, func(d schemas.Decision) bool { return d.ID == id }) {
			task.Decisions = append(task.Decisions, schemas.Decision{DecisionInput: schemas.DecisionInput{ID: id, Value: choice}})
		}
	}
}
