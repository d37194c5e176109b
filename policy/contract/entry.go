package contract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/plain"
)

// Entry is the rule as a reply shows it.
func (r Rule) Entry() schemas.Entry {
	entry := schemas.Entry{ID: r.ID, Kind: string(r.Kind), Text: r.PresentText(), Status: string(r.Standing), Paths: r.Paths, Cites: r.Places, Freshness: schemas.Uncited}
	var remarks []string
	// Of a check, "fresh" would be read as its result.
	if len(r.Places) > 0 && r.Kind != schemas.ItemCheck {
		entry.Freshness = schemas.Fresh
	}
	if len(r.Drifted) > 0 {
		entry.Freshness = schemas.Stale
		remarks = append(remarks, r.driftRemark())
	}
	if ScopeChanged(r.Item) {
		remarks = append(remarks, "it was approved for "+cmp.Or(plain.Some(r.Approval.Paths, 3), "the whole project"))
	}
	if r.Kind == schemas.ItemCheck {
		remarks = append(remarks, plain.Joined("; ", r.State, "run it with "+command("check", r.ID)))
	}
	if r.Approval.Via == schemas.ViaUnattended {
		remarks = append(remarks, "approved unattended")
	}
	for _, other := range r.Except {
		remarks = append(remarks, fmt.Sprintf("%s overrides it in %s", other.ID, plain.Some(other.Paths, 3)))
	}
	entry.Remark = strings.Join(remarks, "; ")
	return entry
}

func (r Rule) driftRemark() string {
	switch r.PresentText() {
	case r.Text:
		return "its source changed after the approval"
	case "":
		return "its source changed after the approval, and no longer says it"
	default:
		return "its source changed after the approval; this is the present text, which nobody has reviewed"
	}
}

// For gives the rules that a client needs to be sent: not those that it always loads by itself.
func (s Selection) For(client string) []Rule {
	return slices.DeleteFunc(slices.Clone(s.Rules), func(rule Rule) bool { return rule.AlwaysLoadedBy(client) })
}

// Sources gives the text of project files.
type Sources interface {
	Content(path string) ([]byte, error)
}

// LoadedBy gives the clients that an approval spares the rule's text. They read its sources, so once the
// text has a line that those lack, they must be sent it. A line with the mark of a redaction cannot be compared.
func LoadedBy(files Sources, item *schemas.Item, redacted string) []string {
	if len(item.LoadedBy) == 0 {
		return nil
	}
	var sources strings.Builder
	for _, source := range item.Sources {
		text, _ := files.Content(citeref.Path(source)) // One that cannot be read holds no line.
		sources.Write(text)
	}
	for line := range strings.Lines(item.Text) {
		line = strings.TrimSpace(line)
		headings := strings.HasPrefix(line, "(") && strings.HasSuffix(line, ")") // An import says which headings the text stood under.
		if !headings && !strings.Contains(line, redacted) && !strings.Contains(sources.String(), line) {
			return nil
		}
	}
	return item.LoadedBy
}
