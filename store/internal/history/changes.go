package history

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/internal/front"
	"github.com/cairn/cairn/store/secrets"
)

// bookkeeping are the fields that Cairn sets along with any change.
var bookkeeping = []string{"schemaVersion", "projectId", "revision", "createdAt", "updatedAt", "git", "baseCommit", "pastError", "seen", "rules"}

// Enough of a change to know it again; the revision itself has the rest.
const (
	shownChars   = 80
	shownEntries = 3
)

// Describer says what each of a record's revisions changed. Give it them in order.
type Describer struct {
	existed bool
	fields  loose.Value
}

// Changes gives the difference from the revision before, field by field.
func (d *Describer) Changes(revision schemas.Revision) []schemas.Detail {
	if revision.Deleted {
		*d = Describer{}
		return []schemas.Detail{{Label: "deleted"}}
	}
	var changes []schemas.Detail
	if !d.existed {
		d.existed = true
		changes = []schemas.Detail{{Label: "created"}}
	}
	fields, err := fieldsOf(revision)
	if err != nil {
		return append(changes, schemas.Detail{Label: "unreadable as a record"})
	}
	for _, field := range loose.Changes(d.fields, fields) {
		if !slices.Contains(bookkeeping, field.Key) {
			before, _ := d.fields.Member(field.Key)
			changes = append(changes, describe(before, field))
		}
	}
	d.fields = fields
	if len(changes) == 0 {
		return []schemas.Detail{{Label: "layout or bookkeeping only"}}
	}
	return changes
}

func fieldsOf(revision schemas.Revision) (loose.Value, error) {
	if revision.Ref.Kind == schemas.KindTask {
		return loose.Parse(revision.Content)
	}
	document, err := front.Parse(string(revision.Content))
	fields := document.Value()
	if body := strings.TrimSpace(document.Body); body != "" {
		fields.Items = append(fields.Items, loose.Value{Kind: loose.String, Key: "text", Text: body})
	}
	return fields, err
}

func describe(before, after loose.Value) schemas.Detail {
	field := shown(after.Key)
	if before.Kind != loose.List && after.Kind != loose.List {
		if after.Kind == loose.Null {
			return schemas.Detail{Label: field + " removed"}
		}
		return schemas.Detail{Label: field, Value: shown(label(after))}
	}
	gone := make(map[string]string, len(before.Items))
	for _, entry := range before.Items {
		gone[label(entry)] = entry.JSON()
	}
	var added, changed, removed []string
	for _, entry := range after.Items {
		name := label(entry)
		if was, known := gone[name]; !known {
			added = append(added, name)
		} else if was != entry.JSON() {
			changed = append(changed, name)
		}
		delete(gone, name)
	}
	for _, entry := range before.Items {
		if _, ok := gone[label(entry)]; ok {
			removed = append(removed, label(entry))
		}
	}
	what := plain.Joined(" ", listed("added", added), listed("changed", changed), listed("removed", removed))
	return schemas.Detail{Label: field, Value: cmp.Or(what, "reordered")}
}

func listed(verb string, names []string) string {
	var text string
	for _, name := range names[:min(len(names), shownEntries)] {
		text += fmt.Sprintf(" %q", shown(name))
	}
	if more := len(names) - shownEntries; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	if text == "" {
		return ""
	}
	return verb + text
}

// label is a text itself, or what an object is known by: its first field.
func label(value loose.Value) string {
	for len(value.Items) > 0 {
		value = value.Items[0]
	}
	return value.Text
}

// shown redacts, since a revision from outside holds whatever a person typed.
func shown(text string) string {
	text, _ = secrets.Redact(text)
	return plain.Cut(plain.Line(text), shownChars)
}
