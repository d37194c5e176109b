// Package page is the owner's view of a project in a browser: what waits for
// them, tasks, knowledge, the contract, checks, health and trails. It judges nothing
// itself, but shows what tools and policy answer.
package page

import (
	"context"
	"embed"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/server/guard"
	"github.com/cairn/cairn/server/projects"
	"github.com/cairn/cairn/store"
)

//go:embed assets templates
var files embed.FS

// TokenParameter carries the token in the printed address. It opens a view, and never an action.
const TokenParameter = "token"

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types cairn"

// request is what a view is made from.
type request struct {
	*store.Snapshot
	*memory
	ctx    context.Context
	screen screen
	path   string
	query  url.Values
	id     string // of the record that the path names
	size   int    // how many entries a page of a list holds
	chars  int    // how much of a text an entry shows
}

// memory is what outlasts a request.
type memory struct {
	arrivals arrivals
	examiner examiner
}

func newMemory(project *store.Project) *memory { return &memory{examiner: examiner{project: project}} }

// A view is a template of the same name, and the function that gathers its data.
type view struct {
	Name, Title, Path string
	load              func(request) (any, error)
}

// sections are the views in the side bar. Trails hold what people said, and so are in no static copy.
func sections() []view {
	return append(exportedSections(), view{"trails", "Trails", "/trails", allTrails})
}

func exportedSections() []view {
	return []view{
		{"waiting", "Waiting for you", "/", waiting},
		{"tasks", "Tasks", "/tasks", tasks},
		{"knowledge", "Knowledge", "/knowledge", notes},
		{"contract", "Contract", "/contract", rules},
		{"checks", "Checks", "/checks", checks},
		{"health", "Health", "/health", diagnosis},
	}
}

// recordView shows one record, under the section that lists its kind.
func recordView(kind schemas.Kind) view {
	switch kind {
	case schemas.KindTask:
		return view{"task", "Task", "/tasks", oneTask}
	case schemas.KindRule:
		return view{"record", "Rule", "/contract", oneRecord(kind)}
	default:
		return view{"record", "Note", "/knowledge", oneRecord(kind)}
	}
}

type page struct {
	project *projects.Project
	gate    *guard.Guard
	by      string
	memory  *memory
	last    lastVerdict
}

// Handler serves a project's page until ctx ends. Put it behind gate.Closed.
// Verdicts are recorded under the name by or, if that is empty, the one that git knows.
//
// It sets no cookie: a browser would send one to every other port of this host,
// and with requests that other sites start. The script keeps the token, and sends it as a header.
func Handler(ctx context.Context, project *projects.Project, gate *guard.Guard, by string) http.Handler {
	p := &page{project: project, gate: gate, by: by, memory: newMemory(project.Project)}
	routes := http.NewServeMux()
	for _, section := range sections() {
		pattern := section.Path
		if pattern == "/" {
			pattern = "/{$}"
		}
		routes.Handle("GET "+pattern, p.show(section))
	}
	for _, kind := range schemas.Kinds {
		routes.Handle("GET /"+kind.Dir()+"/{id}", p.show(recordView(kind)))
	}
	routes.Handle("GET /trails/{id}", p.show(view{"trail", "Trail", "/trails", oneTrail}))
	routes.Handle("GET /drafts", p.show(view{"drafts", "Drafts", "/drafts", drafts}))
	routes.Handle("GET /", p.show(view{Title: "Not found", load: func(request) (any, error) { return nil, notFound{errors.New("this address names no view")} }}))
	routes.Handle("GET /assets/{file}", http.FileServerFS(files))
	routes.Handle("GET /events", gate.Bearer(follow(ctx, project, &p.memory.examiner)))
	for path, act := range p.actions() {
		routes.Handle("POST "+path, gate.Bearer(act))
	}
	return withHeaders(http.NewCrossOriginProtection().Handler(routes))
}

func withHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", contentPolicy)
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

type notFound struct{ error }

// show answers a request with no token with the empty frame, whose script asks again if the browser has one.
func (p *page) show(v view) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		token, found := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		if !found {
			token = query.Get(TokenParameter)
		}
		if !p.gate.Accepts(token) {
			w.Header().Set("WWW-Authenticate", `Bearer realm="cairn"`)
			respond(w, http.StatusUnauthorized, frame{View: view{Name: "locked", Title: "Locked"}}, nil)
			return
		}
		query.Del(TokenParameter)

		data, err := v.load(request{
			Snapshot: p.project.Snapshot(), memory: p.memory, ctx: r.Context(), screen: screenOf(r),
			path: r.URL.EscapedPath(), query: query, id: r.PathValue("id"), size: pageSize, chars: listedChars,
		})
		around := frame{View: v, Project: anchor(p.project.Root)}
		if err != nil {
			around.View.Name = "fault"
			respond(w, statusOf(err), around, showable(err))
			return
		}
		respond(w, http.StatusOK, around, data)
	}
}
