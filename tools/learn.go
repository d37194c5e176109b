package tools

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/record"
)

func init() {
	register(definition[schemas.LearnInput, schemas.LearnResult]{
		name:        "learn",
		title:       "Save a fact for later agents",
		description: "Save one lasting fact about this project. Cite its code, so it shows as stale when that changes. asRule proposes it as a rule.",
		idempotent:  true, positional: "statement",
		handle: Learn, render: learnText,
	})
}

// Learn saves a note, or proposes a rule.
func Learn(ctx context.Context, env Env, in schemas.LearnInput) (schemas.LearnResult, error) {
	d := draft{note: schemas.Note{Kind: schemas.KindNote}, s: env.Project.Snapshot()}
	d.text("statement", in.Statement, &d.note.Text)
	d.require("statement", d.note.Text, "say in a sentence or two what a later agent should know")
	d.text("source", in.Source, &d.note.Source)
	d.link(in.Paths, in.Cites)
	d.credit(env, in.TaskID)
	if in.AsRule {
		d.keepProtectedScope()
	}
	d.supersede(in.Supersedes, in.AsRule)
	if in.AsRule {
		return d.save(ctx, schemas.KindRule, d.putRule)
	}
	return d.save(ctx, schemas.KindNote, d.putNote)
}

// keepProtectedScope lets a rule be about a protected path, such as vendor. Without it, the rule would be about everything.
func (d *draft) keepProtectedScope() {
	if d.err != nil || len(d.out.Filtered) == 0 {
		return
	}
	d.note.Paths, d.err = record.CleanPatterns("paths", append(d.note.Paths, schemas.PathsOf(d.out.Filtered)...))
	d.out.Filtered = nil
}

// supersede takes the ids of notes or, for a rule, of the rules that it overrides.
func (d *draft) supersede(ids []string, asRule bool) {
	if d.tooMany("supersedes", ids) {
		return
	}
	for _, given := range ids {
		name := schemas.ParseName(given)
		meant := []schemas.Kind{schemas.KindNote, schemas.KindDeadend}
		if asRule {
			meant = []schemas.Kind{schemas.KindRule}
		}
		switch found := name.Among(d.exists, meant...); {
		case given == "":
		case len(found) > 0:
			d.note.Supersedes = schemas.Union(d.note.Supersedes, found[0].ID)
		case asRule:
			d.refuse("supersedes", fmt.Sprintf("no rule has the id %q", plain.Cut(given, 200)), "with asRule, name the rules that the new one overrides, or leave supersedes out")
		case len(name.Among(d.exists, schemas.KindRule)) > 0:
			d.refuse("supersedes", fmt.Sprintf("%q is a rule, which a note cannot replace", given), "add asRule to propose a rule that overrides it")
		default:
			d.refuse("supersedes", fmt.Sprintf("no note or dead end has the id %q", plain.Cut(given, 200)), "find the id with recall")
		}
	}
}

func (d *draft) exists(ref schemas.Ref) bool {
	if ref.Kind == schemas.KindRule {
		return d.s.Item(ref.ID) != nil
	}
	if note, _ := d.s.Note(ref.Kind, ref.ID); note != nil {
		return true
	}
	_, known := d.s.Catalog.Card(ref) // It may be in another worktree.
	return known
}

func (d *draft) putRule(tx *store.Tx) error {
	item := schemas.Item{Kind: schemas.ItemPolicy, Text: d.note.Text, Paths: d.note.Paths, Overrides: d.note.Supersedes, Origin: schemas.OriginLearn}
	d.out.Status = schemas.LearnSaved
	for _, card := range tx.Catalog.Identical(schemas.KindRule, item.Identity()) {
		if first := tx.Item(card.ID); first != nil {
			item, d.out.Status = *first, schemas.LearnDuplicate
			break
		}
	}
	if d.out.Status == schemas.LearnSaved {
		item.ID = tx.NewID(schemas.KindRule, item.Text)
	} else if item.Standing != schemas.Proposed {
		// Any change would void a person's verdict.
		d.out.ID = item.ID
		d.notify("That rule is %s, and was left as it is.", item.Standing)
		return nil
	}
	d.out.ID = item.ID
	d.notify("It is a proposed rule, not in force until the owner approves it: call review, or ask them to run `cairn approve %s`.", plain.ShellWord(item.ID))

	links := len(item.Sources) + len(item.Overrides)
	for _, pin := range d.note.Cites {
		item.Sources = schemas.Union(item.Sources, pin.Ref)
	}
	if contract.IsURL(d.note.Source) {
		item.Sources = schemas.Union(item.Sources, d.note.Source)
	}
	item.Overrides = schemas.Union(item.Overrides, without(d.note.Supersedes, item.ID)...)
	if d.out.Status == schemas.LearnDuplicate && links == len(item.Sources)+len(item.Overrides) {
		return nil
	}
	item.Derive()
	return tx.SaveItem(&item)
}

func learnText(out schemas.LearnResult) string {
	var p markdown
	if out.Status == schemas.LearnSaved {
		p.line("Saved as %s.", out.ID)
	} else {
		p.line("Duplicate: already saved as %s.", out.ID)
	}
	for _, notice := range out.Notices {
		p.line("%s", notice)
	}
	if out.Redacted > 0 {
		p.line("Secrets redacted: %d.", out.Redacted)
	}
	p.filtered(out.Filtered)
	p.entries("Similar", out.Similar)
	if len(out.Similar) > 0 {
		p.line("If one of these is now wrong or redundant, call learn with its id in supersedes.")
	}
	return p.String()
}
