package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/trails"
)

func init() {
	register(definition[schemas.RecallInput, schemas.RecallResult]{
		name:        "recall",
		title:       "Search what is known",
		description: "Search notes, dead ends, rules and tasks in plain words, best first (limit 10). With id or a cairn:// URI, returns that one whole.",
		readOnly:    true, idempotent: true, positional: "query",
		handle: Recall, render: recallText,
	})
}

const (
	// recallFrame is the room kept for what surrounds the results.
	recallFrame = 200
	// wholeChars is the default budget for one record: it holds the largest note.
	wholeChars = 5 * schemas.DefaultMaxChars
	// maxQueryBytes lets a whole note be the query.
	maxQueryBytes = 4 * schemas.MaxNoteBytes
)

// Recall searches all records, or gives one whole.
func Recall(_ context.Context, env Env, in schemas.RecallInput) (out schemas.RecallResult, err error) {
	if err := checkRecall(in); err != nil {
		return out, err
	}
	s := env.Project.Snapshot()
	if trails.Exists(env.Project, in.ID) {
		return recallTrail(s, in.ID, cmp.Or(in.MaxChars, schemas.DefaultMaxChars)-recallFrame)
	}
	name := schemas.ParseName(in.ID)
	in.Kind = cmp.Or(name.Kind, in.Kind)
	if name.ID != "" {
		name.Kind = in.Kind
		return recallWhole(s, name, cmp.Or(in.MaxChars, wholeChars))
	}

	var filtered []schemas.Filtered
	if in.Paths, filtered, err = s.Files.CleanAll("paths", in.Paths); err != nil {
		return out, err
	}
	room := budget.New(cmp.Or(in.MaxChars, schemas.DefaultMaxChars) - recallFrame)
	room.Share(room.Left()/4, func(room *budget.Budget) { out.Filtered = budget.Prefix(room, filtered, new(0)) })
	in.Query = strings.TrimSpace(in.Query)
	in.Limit = cmp.Or(in.Limit, schemas.DefaultRecallLimit)
	out.Results, out.Omitted = knowledge.Search(s.Facts(), in, room.Left())

	out.Omitted.Broken = len(s.Catalog.Problems())
	switch {
	case out.Omitted.Results > 0:
		out.Omitted.Hint = "Raise maxChars for the rest."
	case out.Omitted.More:
		out.Omitted.Hint = "More match: raise limit."
	case len(out.Results) == 0 && in.Query != "":
		out.Omitted.Hint = "Any one word is enough to match: try others."
	}
	return out, nil
}

func checkRecall(in schemas.RecallInput) error {
	switch {
	case in.Limit < 0 || in.Limit > schemas.MaxRecallLimit:
		return schemas.BadInput("limit", fmt.Sprintf("%d is not between 1 and %d", in.Limit, schemas.MaxRecallLimit), "give such a number, or leave it out")
	case in.MaxChars != 0 && in.MaxChars < schemas.MinMaxChars:
		return schemas.BadInput("maxChars", fmt.Sprintf("%d cannot hold a reply", in.MaxChars), fmt.Sprintf("give at least %d, or leave it out", schemas.MinMaxChars))
	case len(in.Query) > maxQueryBytes:
		return schemas.BadInput("query", fmt.Sprintf("it has %d bytes, past the limit of %d KiB", len(in.Query), maxQueryBytes>>10), "keep the words that matter")
	}
	return nil
}

func recallWhole(s *store.Snapshot, name schemas.Name, maxChars int) (out schemas.RecallResult, err error) {
	refs := name.Among(func(ref schemas.Ref) bool {
		_, known := s.Catalog.Card(ref)
		return known || ref.Kind == schemas.KindRule && s.Item(ref.ID) != nil
	})
	var needed int
	if out.Results, needed, err = knowledge.Whole(s.Facts(), refs, maxChars-recallFrame); err != nil {
		return out, err
	}
	if needed > 0 {
		out.Omitted.Hint = fmt.Sprintf("For all of it, give maxChars %d.", needed+recallFrame)
	}
	if needed > 0 || len(out.Results) > 0 {
		return out, nil
	}
	for _, problem := range s.Catalog.Problems() {
		if slices.ContainsFunc(refs, func(ref schemas.Ref) bool { return ref.Kind.Path(ref.ID) == problem.Path }) {
			return out, &problem
		}
	}
	if strings.HasPrefix(name.ID, "cairn://") {
		return out, schemas.BadInput("id", fmt.Sprintf("%q names no record", plain.Cut(name.ID, 200)),
			"give an id, or cairn://knowledge/ID, cairn://deadends/ID, cairn://tasks/ID or cairn://contract/ID; `cairn log ID` has a record's history")
	}
	return out, schemas.BadInput("id", fmt.Sprintf("no %s has the id %q", cmp.Or(name.Kind, "record"), plain.Cut(name.ID, 200)), "search for it with query")
}

func recallText(out schemas.RecallResult) string {
	var p markdown
	p.entries("Results", out.Results)
	if len(out.Results) == 0 {
		p.line("No results.")
	}
	p.filtered(out.Filtered)
	if out.Omitted.Results > 0 {
		p.line("Results not shown: %d.", out.Omitted.Results)
	}
	if out.Omitted.Broken > 0 {
		p.line("Broken files, not searched: %d. brief names them.", out.Omitted.Broken)
	}
	if out.Omitted.Hint != "" {
		p.line("%s", out.Omitted.Hint)
	}
	return strings.TrimPrefix(p.String(), "\n")
}
