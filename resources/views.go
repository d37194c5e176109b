package resources

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Views lists every resource.
func Views() []View {
	paged := []string{"cursor"}
	filtered := []string{"all", "cursor"}
	return []View{
		{Path: "brief", Name: "brief", Description: "What brief answers with no arguments", read: brief},
		{Path: "contract", Name: "contract", Description: "Rules and checks, each with its standing", Query: paged, read: entries(schemas.KindRule)},
		{Path: "contract/{id}", Name: "rule", Description: "One rule or check", read: whole(schemas.KindRule), ids: shownIDs(schemas.KindRule)},
		{Path: "checks", Name: "checks", Description: "The check matrix, judged against the present files", Unwatched: true, read: checks},
		{Path: "tasks", Name: "tasks", Description: "Active tasks; all=true adds the others", Query: filtered, read: tasks},
		{Path: "tasks/{id}", Name: "task", Description: "One task's record", read: taskRecord, ids: shownIDs(schemas.KindTask)},
		{Path: "tasks/{id}/history", Name: "task-history", Description: "A task's revisions, newest first", Query: paged, read: history, ids: shownIDs(schemas.KindTask)},
		{Path: "knowledge", Name: "knowledge", Description: "Verified notes; all=true adds the others", Query: filtered, read: entries(schemas.KindNote)},
		{Path: "knowledge/{id}", Name: "note", Description: "One note, with its freshness", read: whole(schemas.KindNote), ids: shownIDs(schemas.KindNote)},
		{Path: "deadends", Name: "deadends", Description: "Verified dead ends; all=true adds the others", Query: filtered, read: entries(schemas.KindDeadend)},
		{Path: "deadends/{id}", Name: "deadend", Description: "One dead end, with its freshness", read: whole(schemas.KindDeadend), ids: shownIDs(schemas.KindDeadend)},
		{Path: "schemas/{name}", Name: "schema", Description: "The JSON Schema of a record, or of a tool's input or output", read: schema, builtIn: true,
			ids: func(*store.Snapshot) []string { return schemas.JSONNames() }},
	}
}

func brief(r request) (any, error) {
	r.TrustWatcher()
	result, err := policy.Brief(r.Facts(), schemas.BriefInput{}, r.caller)
	return &result, err
}

func checks(r request) (any, error) { return new(matrix.Report(r.Facts())), nil }

func schema(r request) (any, error) {
	if data := schemas.JSON(r.id); data != nil {
		return json.RawMessage(data), nil
	}
	return nil, r.notFound()
}

func (r request) notFound() error {
	return fmt.Errorf("%w: there is no %q in %s%s", ErrNotFound, r.id, Scheme, r.uri.Host)
}

// shownIDs lists the records of a kind that an agent may see, whatever their status.
func shownIDs(kind schemas.Kind) func(*store.Snapshot) []string {
	return func(s *store.Snapshot) []string {
		ids := s.Catalog.Listed(kind, "")
		if !s.Settings().HideCandidates {
			return ids
		}
		return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
			card, _ := s.Catalog.Card(schemas.Ref{Kind: kind, ID: id})
			return knowledge.Unreviewed(card)
		})
	}
}

// listed gives the records that a list holds: with no all=true, those of its usual status.
func (r request) listed(kind schemas.Kind) []string {
	switch {
	case r.all || kind == schemas.KindRule:
		return shownIDs(kind)(r.Snapshot)
	case kind == schemas.KindTask:
		return r.Catalog.ActiveTaskIDs()
	}
	return r.Catalog.Listed(kind, schemas.Verified)
}

func entries(kind schemas.Kind) func(request) (any, error) {
	return func(r request) (any, error) {
		return pageOfKind(r, kind, func(id string) *schemas.Entry {
			entry, _ := r.entry(kind, id) // It was listed, so it can only have gone since.
			return entry
		}), nil
	}
}

func whole(kind schemas.Kind) func(request) (any, error) {
	return func(r request) (any, error) {
		entry, err := r.entry(kind, r.id)
		if entry != nil || err != nil {
			return entry, err
		}
		for _, problem := range r.Catalog.Problems() {
			if problem.Path == kind.Path(r.id) {
				return nil, &problem
			}
		}
		return nil, r.notFound()
	}
}

func (r request) entry(kind schemas.Kind, id string) (*schemas.Entry, error) {
	found, _, err := knowledge.Whole(r.Facts(), []schemas.Ref{{Kind: kind, ID: id}}, math.MaxInt)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

func tasks(r request) (any, error) {
	return pageOfKind(r, schemas.KindTask, func(id string) *schemas.TaskSummary {
		if t, _ := r.Task(id); t != nil {
			return new(task.Summary(r.Facts(), t))
		}
		return nil
	}), nil
}

func taskRecord(r request) (any, error) {
	switch t, problem := r.Task(r.id); {
	case problem != nil:
		return nil, problem
	case t == nil:
		return nil, r.notFound()
	default:
		return *t, nil // A copy, since the snapshot's is shared.
	}
}

// history outlives the task's file. Its cursor is the last revision given.
func history(r request) (any, error) {
	limit, before := pageEntries+1, math.MaxInt
	var err error
	if r.cursor != "" {
		if before, err = strconv.Atoi(r.cursor); err != nil {
			return nil, schemas.BadInput("cursor", "it is not a revision", "follow the page's `next`")
		}
		limit = 0
	}
	revisions, err := r.History.Revisions(schemas.Ref{Kind: schemas.KindTask, ID: r.id}, limit)
	if err != nil {
		return nil, err
	}
	if len(revisions) == 0 {
		_, err := taskRecord(r)
		return &schemas.Page[schemas.Revision]{}, err
	}
	total := revisions[len(revisions)-1].Number
	revisions = slices.DeleteFunc(revisions, func(revision schemas.Revision) bool { return revision.Number >= before })
	slices.Reverse(revisions)
	return page(r, revisions, total,
		func(revision schemas.Revision) *schemas.Revision { return &revision },
		func(revision schemas.Revision) string { return strconv.Itoa(revision.Number) }), nil
}
