// Package resources maps cairn:// URIs to read-only views of a project, over the same evaluator as the tools.
package resources

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

// Scheme starts every URI.
const Scheme = "cairn://"

// ErrNotFound means that a URI names nothing.
var ErrNotFound = errors.New("resource not found")

// View is one resource, or with a {variable} in its path a family of them. Each is JSON.
type View struct {
	Path        string
	Name        string
	Description string
	// Query names the parameters that it takes.
	Query []string
	// Unwatched says that it rests mainly on files outside .cairn, so a subscription has to poll.
	Unwatched bool

	read func(request) (any, error)
	// ids lists the values of its variable.
	ids func(*store.Snapshot) []string
	// builtIn says that it needs no project.
	builtIn bool
}

// request is a parsed URI with what its view reads.
type request struct {
	*store.Snapshot
	caller policy.Caller
	uri    *url.URL
	id     string
	all    bool
	cursor string
}

// Open gives the project to read. It is not called for a view that needs none.
type Open func() (*store.Snapshot, error)

// URI is the view's own address. It is empty for a family.
func (v View) URI() string {
	if v.ids != nil {
		return ""
	}
	return Scheme + v.Path
}

// Template is the view's RFC 6570 template. It is empty for one with no variable and no parameter.
func (v View) Template() string {
	switch {
	case len(v.Query) > 0:
		return Scheme + v.Path + "{?" + strings.Join(v.Query, ",") + "}"
	case v.ids != nil:
		return Scheme + v.Path
	}
	return ""
}

// Read gives the JSON of a resource.
func Read(open Open, caller policy.Caller, uri string) ([]byte, error) {
	view, r, err := parse(uri)
	if err == nil && !view.builtIn {
		r.Snapshot, err = open()
	}
	if err != nil {
		return nil, err
	}
	r.caller = caller
	value, err := view.read(r)
	if err != nil {
		return nil, err
	}
	schemas.FillEmptyLists(value)
	return plain.JSON(secrets.Outgoing(value))
}

// Find gives the view that a URI belongs to.
func Find(uri string) (View, error) {
	view, _, err := parse(uri)
	return view, err
}

func parse(uri string) (View, request, error) {
	parsed, err := url.Parse(uri)
	if err == nil && strings.HasPrefix(uri, Scheme) {
		steps := strings.Split(strings.TrimSuffix(parsed.Host+parsed.Path, "/"), "/")
		for _, view := range Views() {
			if id, matches := view.match(steps); matches {
				r := request{uri: parsed, id: id}
				err := r.takeQuery(view)
				return view, r, err
			}
		}
	}
	return View{}, request{}, fmt.Errorf("%w: %s. Fix: see resources/list and resources/templates/list", ErrNotFound, plain.Cut(uri, schemas.MaxIDBytes))
}

func (v View) match(steps []string) (id string, matches bool) {
	matches = slices.EqualFunc(strings.Split(v.Path, "/"), steps, func(wanted, step string) bool {
		if wanted[0] == '{' {
			id = step
			return true
		}
		return wanted == step
	})
	return id, matches
}

func (r *request) takeQuery(view View) error {
	query := r.uri.Query()
	for name := range query {
		if !slices.Contains(view.Query, name) {
			return schemas.BadInput(name, "this resource has no such parameter", "use "+cmp.Or(view.Template(), view.URI()))
		}
	}
	var err error
	r.cursor = query.Get("cursor")
	if r.all, err = strconv.ParseBool(cmp.Or(query.Get("all"), "false")); err != nil {
		return schemas.BadInput("all", "it is neither true nor false", "use ?all=true")
	}
	return nil
}

// Complete gives the values of a template's variable that hold what was typed, those that start with it first.
func Complete(open Open, template, variable, typed string) ([]string, error) {
	views := Views()
	at := slices.IndexFunc(views, func(view View) bool { return view.Template() == template })
	var values []string
	switch {
	case at < 0:
	case variable == "all":
		values = []string{"true", "false"}
	case strings.Contains(views[at].Path, "{"+variable+"}"):
		var snapshot *store.Snapshot
		var err error
		if !views[at].builtIn {
			if snapshot, err = open(); err != nil {
				return nil, err
			}
		}
		values = views[at].ids(snapshot)
	}
	return Matching(values, typed), nil
}

// Matching keeps the values that hold what was typed, in any letter case. Those that start with it come first.
func Matching(values []string, typed string) []string {
	var starts, holds []string
	typed = strings.ToLower(typed)
	for _, value := range values {
		if at := strings.Index(strings.ToLower(value), typed); at == 0 {
			starts = append(starts, value)
		} else if at > 0 {
			holds = append(holds, value)
		}
	}
	return append(starts, holds...)
}
