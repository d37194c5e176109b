// Package jsonedit adds values to JSON or JSONC text and takes them out again. It only ever
// splices bytes in or out, so comments, order and spacing stay, and Remove is the exact inverse of Put.
package jsonedit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/cairn/cairn/schemas"
)

// Slot is a place for one value: a member of an object, or an element of an array.
type Slot struct {
	In    []string                // the keys that lead to the object or array
	Key   string                  // the member's name; "" for an element
	Match func(value string) bool // picks the element, given as compact standard JSON
}

// Layout is what Put did besides adding a value, which cannot be told from the text afterwards.
// Each object or array is named by its keys, as in "/hooks/Stop"; the outermost is "/".
type Layout struct {
	Added    []string `json:"added,omitempty"`    // it was not there
	Unfolded []string `json:"unfolded,omitempty"` // it was there, empty, on one line
}

func pointer(keys []string) string { return "/" + strings.Join(keys, "/") }

func note(list *[]string, keys []string) {
	if !slices.Contains(*list, pointer(keys)) {
		*list = append(*list, pointer(keys))
	}
}

// forget reports whether the list held the name.
func forget(list *[]string, keys []string) bool {
	before := len(*list)
	*list = slices.DeleteFunc(*list, func(name string) bool { return name == pointer(keys) })
	return len(*list) < before
}

// Assume records that Put added everything above a slot, for when the true layout is lost.
func (l *Layout) Assume(slot Slot) {
	for depth := range len(slot.In) + 1 {
		note(&l.Added, slot.In[:depth])
	}
}

// item is a member or an element. Its head is the name, or else the value.
type item struct{ head, value *hujson.Value }

// container is an object or an array.
type container struct {
	*hujson.Value
	items []item
}

func asContainer(value *hujson.Value) container {
	c := container{Value: value}
	switch inner := value.Value.(type) {
	case *hujson.Object:
		for i := range inner.Members {
			c.items = append(c.items, item{&inner.Members[i].Name, &inner.Members[i].Value})
		}
	case *hujson.Array:
		for i := range inner.Elements {
			c.items = append(c.items, item{&inner.Elements[i], &inner.Elements[i]})
		}
	}
	return c
}

// index finds a slot's item, or gives -1. Of two members with one name, parsers take the last.
func (c container) index(slot Slot) int {
	for i, it := range slices.Backward(c.items) {
		if slot.Key == "" && slot.Match(standard(it.value)) || slot.Key != "" && it.head.Value.(hujson.Literal).String() == slot.Key {
			return i
		}
	}
	return -1
}

func standard(value *hujson.Value) string {
	clone := value.Clone()
	clone.Minimize()
	return clone.String()
}

// blank reports whether the text holds nothing but spacing and comments.
func blank(text string) bool {
	_, err := hujson.Parse([]byte(text + "\n0"))
	return err == nil
}

// descend gives the containers from the outermost toward a slot's, as far as they exist.
func descend(text string, slot Slot) ([]container, error) {
	value, err := hujson.Parse([]byte(text))
	if err != nil {
		if blank(text) {
			return nil, nil
		}
		return nil, errors.New("it is not valid JSON: " + strings.TrimPrefix(err.Error(), "hujson: "))
	}
	var trail []container
	for next := &value; ; {
		depth := len(trail)
		if want, name := slot.kindAt(depth); next.Value.Kind() != want {
			return nil, fmt.Errorf("the value at %s is not %s", pointer(slot.In[:depth]), name)
		}
		trail = append(trail, asContainer(next))
		if depth == len(slot.In) {
			return trail, nil
		}
		at := trail[depth].index(Slot{Key: slot.In[depth]})
		if at < 0 {
			return trail, nil
		}
		next = trail[depth].items[at].value
	}
}

func (s Slot) kindAt(depth int) (hujson.Kind, string) {
	if depth == len(s.In) && s.Key == "" {
		return '[', "a list"
	}
	return '{', "an object"
}

// Get gives the value in a slot as compact standard JSON, or "" when there is none.
func Get(text string, slot Slot) (string, error) {
	trail, err := descend(text, slot)
	if len(trail) <= len(slot.In) {
		return "", err
	}
	holder := trail[len(slot.In)]
	if at := holder.index(slot); at >= 0 {
		return standard(holder.items[at].value), nil
	}
	return "", nil
}

// Digest identifies a standard JSON value, whatever its spacing and the order of its keys.
func Digest(value string) string {
	// A value with no canonical form, such as one with a key twice, stands for itself.
	if canonical, err := schemas.Canonical([]byte(value)); err == nil {
		value = string(canonical)
	}
	return schemas.ShortDigest(16, value)
}
