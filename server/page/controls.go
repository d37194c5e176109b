package page

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// choice is one of the links that filter a list. A Count below zero is not shown.
type choice struct {
	Label, Href string
	Count       int
	Chosen      bool
	// Anchor is the part of a static copy that it leads to, if any.
	Anchor string
}

// choice links to the first page of this view with one parameter changed.
func (r request) choice(name, value, label string, count int) choice {
	return choice{Label: label, Href: r.with(name, value), Count: count, Chosen: r.query.Get(name) == value}
}

// oneOf gives a parameter, which must be empty or among the allowed.
func (r request) oneOf(name string, allowed ...string) (string, error) {
	value := r.query.Get(name)
	for _, known := range allowed {
		if cmp.Or(value, known) == known {
			return value, nil
		}
	}
	return "", schemas.BadInput(name, fmt.Sprintf("%q is not a choice", plain.Cut(value, 40)), "use one of "+strings.Join(allowed, ", "))
}

// filter is a drop-down list. Its first option, which has no value, is Any.
type filter struct {
	Name, Label, Any, Value string
	Options                 []option
}

func (f filter) admits(value string) bool { return f.Value == "" || f.Value == value }

type option struct{ Value, Label string }

func optionsOf(values ...string) (options []option) {
	for _, value := range values {
		options = append(options, option{value, strings.ToUpper(value[:1]) + strings.ReplaceAll(value[1:], "-", " ")})
	}
	return options
}

func (r request) filter(name, label, unset string, options ...option) (filter, error) {
	var values []string
	for _, option := range options {
		values = append(values, option.Value)
	}
	value, err := r.oneOf(name, values...)
	return filter{name, label, unset, value, options}, err
}
