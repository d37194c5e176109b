package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/schemas/redact"
	"github.com/cairn/cairn/store/secrets"
)

// editChars is how much of one text an edit holds.
const editChars = 2000

// hidden are the members that mean nothing to a reader. The list of removals only repeats the edits that made it.
var hidden = []string{"id", "digest", "sourceDigest", "anchor", "context", "at", "lines", "commit", "existed", "asked", "inputsDigest", "evidenceDigest", "notCompared", "removed"}

// piece is a field of a record, or one entry of a list.
type piece struct{ field, entry, text string }

// key names a piece in a log without repeating its text.
func (p piece) key() string { return schemas.ShortDigest(12, p.field, p.entry) }

// Renewed gives the keys of the pieces that a task's file had before and after a write, and lacked in between.
func Renewed(before, between, after []byte) (keys []string) {
	keysOf := func(file []byte) map[string]bool {
		fields, _ := loose.Parse(file) // A file that is absent has no piece.
		has := map[string]bool{}
		for _, p := range piecesOf(fields) {
			has[p.key()] = true
		}
		return has
	}
	kept, has := keysOf(between), keysOf(after)
	for key := range keysOf(text(before)) {
		if !kept[key] && has[key] {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// AddEdits gives each of some consecutive revisions its texts before and after, and drops its content. The first is compared with nothing.
func AddEdits(revisions []schemas.Revision) {
	var before []piece
	for i := range revisions {
		revision := &revisions[i]
		fields, err := fieldsOf(*revision)
		if revision.Deleted || err == nil {
			after := piecesOf(fields)
			var kept []piece
			for _, p := range before {
				if slices.Contains(revision.Renewed, p.key()) {
					revision.Edits = append(revision.Edits, schemas.Edit{Field: p.field, Entry: p.entry, Before: p.text, Withdrawn: true})
				} else {
					kept = append(kept, p)
				}
			}
			revision.Edits = append(revision.Edits, editsBetween(kept, after)...)
			before = after
		}
		revision.Unreadable = !revision.Deleted && err != nil
		revision.Content = nil
	}
	markWithdrawn(revisions, before)
}

func piecesOf(fields loose.Value) (pieces []piece) {
	for _, field := range fields.Items {
		switch {
		case slices.Contains(bookkeeping, field.Key) || slices.Contains(hidden, field.Key):
		case field.Kind != loose.List:
			field.Text = redactedIn(fields, field)
			pieces = append(pieces, piece{field: field.Key, text: wording(field)})
		default:
			for _, entry := range field.Items {
				pieces = append(pieces, piece{field.Key, label(entry), cmp.Or(wording(entry), label(entry))})
			}
		}
	}
	return pieces
}

// wording is a value as a person reads it. An object is one member a line, and its text needs no name.
func wording(value loose.Value) string {
	var parts []string
	for _, item := range value.Items {
		item.Text = redactedIn(value, item)
		switch {
		case value.Kind == loose.List || item.Key == "text":
			parts = append(parts, wording(item))
		case !slices.Contains(hidden, item.Key):
			parts = append(parts, item.Key+": "+wording(item))
		}
	}
	if value.Kind == loose.List {
		return strings.Join(parts, ", ")
	}
	return cmp.Or(strings.Join(parts, "\n"), value.Text)
}

// redactedIn redacts a member's text by what its object says of it, which the worded lines no longer do.
func redactedIn(object, member loose.Value) (text string) {
	if member.Key != "value" {
		text, _ = redact.Named(member.Key, member.Text)
		return text
	}
	question, _ := object.Member("question")
	id, _ := object.Member("id")
	text, _ = redact.Answer(question.Text+" "+id.Text, member.Text)
	return text
}

func editsBetween(before, after []piece) (edits []schemas.Edit) {
	was := make(map[piece]string, len(before))
	for _, p := range before {
		was[piece{field: p.field, entry: p.entry}] = p.text
	}
	for _, p := range after {
		key := piece{field: p.field, entry: p.entry}
		if was[key] != p.text {
			edits = append(edits, schemas.Edit{Field: p.field, Entry: p.entry, Before: was[key], After: p.text})
		}
		delete(was, key)
	}
	for _, p := range before {
		if was[piece{field: p.field, entry: p.entry}] != "" {
			edits = append(edits, schemas.Edit{Field: p.field, Entry: p.entry, Before: p.text})
		}
	}
	return edits
}

// markWithdrawn marks each edit of a piece that was then or later taken out, unless it only moved, as a step does when it is done.
// It also makes the texts fit to show.
func markWithdrawn(revisions []schemas.Revision, present []piece) {
	stands := make(map[string]bool, len(present))
	for _, p := range present {
		stands[p.text] = true
	}
	gone := map[piece]bool{}
	for _, revision := range slices.Backward(revisions) {
		for i := range slices.Backward(revision.Edits) {
			edit := &revision.Edits[i]
			key := piece{field: edit.Field, entry: edit.Entry}
			gone[key] = gone[key] || edit.Withdrawn || edit.After == "" && !stands[edit.Before]
			edit.Withdrawn = gone[key]
			for _, text := range []*string{&edit.Field, &edit.Entry, &edit.Before, &edit.After} {
				redacted, _ := secrets.Redact(*text)
				*text = plain.Cut(redacted, editChars)
			}
		}
	}
}
