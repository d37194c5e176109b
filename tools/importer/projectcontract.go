package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cairn/cairn/schemas"
)

const projectContextFolder = ".project-context"

// projectContract reads frontend-project-context's contract. Its approvals are
// kept as a matter of record: they were given to another tool, and put nothing in force here.
type projectContract struct{}

func (projectContract) format() string { return "frontend-project-context" }

func (projectContract) claims(_ *input, file string) bool {
	_, rest, _ := within(file, projectContextFolder)
	return rest == "contract.json" || strings.HasSuffix(rest, ".lock.json")
}

type contractVerdict struct{ By, At, Rationale string }

type contractSource struct {
	ID, Kind, Path, Pointer, Reference string
	Deprecation                        *contractVerdict
}

type contractItem struct {
	ID, Kind, Subject, Statement, Status string
	Value                                json.RawMessage
	Scope                                struct{ Kind, Path string }
	Sources, Overrides                   []string
	Approval                             *contractVerdict
	Verification                         struct {
		Kind     string
		Expected json.RawMessage
	}
}

func (projectContract) read(b *Batch, file string) error {
	if strings.HasSuffix(file, ".lock.json") {
		b.skip(file, "it holds only digests; Cairn pins an item's sources when a person approves it")
		return nil
	}
	var contract struct {
		SchemaVersion int
		Sources       []contractSource
		Items         []contractItem
	}
	if err := b.in.json(file, &contract); err != nil {
		return err
	}
	if contract.SchemaVersion > 2 {
		return newerFormat(contract.SchemaVersion)
	}
	b.used(file)
	base, _, _ := within(file, projectContextFolder)
	sources := map[string]contractSource{}
	cited := map[string]bool{}
	for _, source := range contract.Sources {
		sources[source.ID] = source
	}
	for _, given := range contract.Items {
		if item, allowed := given.convert(b, file, base, sources); allowed {
			b.addItem(file, item)
		}
		for _, id := range given.Sources {
			cited[id] = true
		}
	}
	for _, source := range contract.Sources {
		if !cited[source.ID] {
			b.skip(file, "the source %s (%s): no item rests on it", source.ID, cmp.Or(source.Path, source.Reference))
		}
	}
	return nil
}

func (c contractItem) convert(b *Batch, file, base string, sources map[string]contractSource) (*schemas.Item, bool) {
	item := &schemas.Item{ID: ownID(c.ID), Kind: schemas.ItemPolicy, Subject: c.Subject}
	// A validation-description is prose and has no command to run, so it stays a policy.
	if kind := schemas.ItemKind(c.Kind); kind == schemas.ItemFact || kind == schemas.ItemReference {
		item.Kind = kind
	}
	if c.Status == "deprecated" {
		item.Status = string(schemas.Deprecated)
	}
	item.Paths, _ = b.scope(file, base, nil)
	if c.Scope.Path != "" {
		item.Paths = b.paths(file, base, []string{c.Scope.Path})
		if item.Paths == nil {
			b.skip(file, "the item %s: its whole scope is left out", c.ID)
			return nil, false
		}
	}
	for _, id := range c.Overrides {
		item.Overrides = append(item.Overrides, ownID(id))
	}

	details := []string{labelled("Value:", shown(c.Value))}
	for _, id := range c.Sources {
		source := sources[id]
		place := cmp.Or(source.Reference, id)
		if source.Path != "" {
			rel, allowed := b.path(file, base, source.Path)
			if !allowed {
				continue
			}
			place = sentence("#", rel, source.Pointer)
			if source.Deprecation == nil {
				// An item whose source is absent could never be approved, so that source goes into its text.
				if b.project.Files.File(rel).Exists {
					item.Sources = append(item.Sources, place)
					continue
				}
				source.Kind = "not in the project at import"
			}
		}
		details = append(details, "Source: "+sentence("; ", place, strings.ReplaceAll(source.Kind, "-", " "), source.Deprecation.describe("deprecated")))
	}
	item.Text = sentence("\n\n", c.Statement, sentence("\n", details...))

	var verification string
	if kind := c.Verification.Kind; kind != "none" {
		verification = sentence(" ", labelled("verified by", kind), shown(c.Verification.Expected))
	}
	item.Origin = sentence("; ", "frontend-project-context "+c.Kind, c.Approval.describe(c.Status+" there"), verification)
	return item, true
}

func (v *contractVerdict) describe(verdict string) string {
	if v == nil {
		return ""
	}
	return sentence(": ", fmt.Sprintf("%s by %s at %s", verdict, v.By, v.At), v.Rationale)
}

// shown is a JSON string's text, or any other value as compact JSON.
func shown(value json.RawMessage) string {
	var text string
	if len(value) == 0 || json.Unmarshal(value, &text) == nil {
		return text
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, value) // It came from the decoder.
	return compact.String()
}
