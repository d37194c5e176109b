package record

import (
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
)

// maxItemFile leaves an item of the greatest size room for its approval.
const maxItemFile = 2 * schemas.MaxItemBytes

// ParseItem reads a contract file.
func ParseItem(id string, data []byte) (*schemas.Item, *schemas.BrokenItem) {
	item, keys, err := parseItem(data)
	if err != nil {
		return nil, &schemas.BrokenItem{ID: id, Paths: readableScope(keys), Problem: *problemAt(schemas.KindRule.Path(id), err)}
	}
	item.ID = id
	item.Derive()
	return item, nil
}

func parseItem(data []byte) (*schemas.Item, loose.Value, error) {
	keys, body, err := readMarkdown(data, maxItemFile)
	splitLists(keys, "paths", "overrides", "sources", "loadedby", "passenv", "inputs", "exclude", "outputs", "targets", "dependson", "observes", "mutex")
	if err == nil {
		err = splitRun(keys)
	}
	item := new(schemas.Item)
	if err == nil {
		err = fileDecoder.Decode(keys, item)
	}
	if err != nil {
		return nil, keys, err
	}
	item.Text = joinText(item.Text, body)
	return item, keys, validateItem(item, keys)
}

func validateItem(item *schemas.Item, keys loose.Value) error {
	if len(item.Text) > schemas.MaxItemBytes {
		return tooLarge("", len(item.Text), schemas.MaxItemBytes)
	}
	matter := []string{"paths", "kind", "subject", "overrides", "sources"}
	if item.Kind == schemas.ItemCheck {
		matter = append(matter, loose.Names[schemas.Check]()...)
	}
	if err := checkNearMisses(keys, loose.Names[schemas.Item](), matter); err != nil {
		return err
	}
	var clean cleaning
	item.Paths = each("paths", item.Paths, clean.pattern)
	item.Sources = each("sources", item.Sources, clean.ref)
	item.Overrides = each("overrides", item.Overrides, recordID)
	if clean.err != nil {
		return clean.err
	}
	return validateCheck(item)
}

// readableScope is all that a broken item may apply to: its paths, and those that were approved. Nil is everything.
func readableScope(keys loose.Value) []string {
	type scoped struct {
		Paths []string `json:"paths,omitempty"`
	}
	holders := []loose.Value{keys}
	if approval, approved := keys.Member("approval"); approved {
		holders = append(holders, approval)
	}
	var all []string
	for _, holder := range holders {
		var read scoped
		if fileDecoder.Decode(holder, &read) != nil {
			return nil
		}
		patterns, err := CleanPatterns("paths", read.Paths)
		if err != nil || len(patterns) == 0 {
			return nil
		}
		all = append(all, patterns...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// EncodeItem gives an item's file. What did not change since previous, if there is one, keeps its look.
func EncodeItem(item *schemas.Item, previous []byte) ([]byte, error) {
	was := new(schemas.Item)
	if previous != nil {
		var broken *schemas.BrokenItem
		was, broken = ParseItem(item.ID, previous)
		if broken != nil {
			return nil, &broken.Problem
		}
	}
	data, err := writeMarkdown(was, item, previous)
	if err == nil {
		_, _, err = parseItem(data)
	}
	return data, refusal("rule", err)
}
