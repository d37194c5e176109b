package page

import (
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/linediff"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/secrets"
	"github.com/cairn/cairn/tools/review"
	"github.com/cairn/cairn/tools/status"
)

var served = sync.OnceValue(func() *template.Template { return parse(true, address) })

// parse reads the templates. Live ones have controls; href gives a record's address, or "" if it has none.
func parse(live bool, href func(schemas.Kind, string) string) *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"live": func() bool { return live }, "href": href, "anchor": anchor,
		"badge": badge, "tone": tone, "prose": prose, "number": number, "duration": duration, "moment": moment,
		"file": schemas.Kind.Path, "stamped": stamped, "diff": diff,
		"counted": plain.Counted, "saved": status.Saved, "join": strings.Join,
	}).ParseFS(files, "templates/*.html"))
}

func address(kind schemas.Kind, id string) string { return "/" + kind.Dir() + "/" + url.PathEscape(id) }

// anchor is an element's id, whatever characters the parts hold.
func anchor(parts ...string) string { return "r" + schemas.ShortDigest(12, parts...) }

// executeView renders what a view has loaded, without the secrets that records may hold.
func executeView(templates *template.Template, name string, data any) (template.HTML, error) {
	return execute(templates, name, secrets.Outgoing(data))
}

func execute(templates *template.Template, name string, data any) (template.HTML, error) {
	var out strings.Builder
	err := templates.ExecuteTemplate(&out, name, data)
	return template.HTML(out.String()), err
}

// spellOut makes hidden characters visible in a whole document, so that no template can forget to.
// Stored text has been escaped by then, so each "<U+" is one that Visible wrote.
func spellOut(document template.HTML) string {
	return strings.ReplaceAll(plain.Visible(strings.ReplaceAll(string(document), "\r\n", "\n")), "<U+", "&lt;U+")
}

type frame struct {
	View view
	// Project keeps apart the drafts of two projects that were served at one address.
	Project  string
	Sections []view
	Main     template.HTML
}

func respond(w http.ResponseWriter, code int, around frame, data any) {
	main, mainErr := executeView(served(), around.View.Name, data)
	around.Sections, around.Main = sections(), main
	document, err := execute(served(), "frame", around)
	if err = errors.Join(mainErr, err); err != nil {
		http.Error(w, showable(err), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(code)
	_, _ = io.WriteString(w, spellOut(document)) // It fails only when the browser has left.
}

func showable(err error) string { return secrets.Showable(err.Error()) }

func statusOf(err error) int {
	switch {
	case errors.Is(err, review.ErrChanged):
		return http.StatusConflict
	case errors.As(err, new(notFound)):
		return http.StatusNotFound
	case errors.As(err, new(*http.MaxBytesError)):
		return http.StatusRequestEntityTooLarge
	case errors.As(err, new(*schemas.InputError)):
		return http.StatusBadRequest
	case errors.As(err, new(*schemas.Problem)):
		return http.StatusUnprocessableEntity
	}
	return http.StatusInternalServerError
}

// tone gives a status its colour. The word always stands beside it.
func tone(word string) string {
	switch word {
	case "verified", "approved", "fresh", "proven", "passed", "present", "confirmed", "completed", "clean", "in-force", "succeeded",
		"ready-to-implement", "ready-to-complete":
		return "good"
	case "blocked", "failed", "invalid", "missing", "conflict", "newer-format", "deleted", "regressed",
		"check-failed", "check-invalid", "check-result-damaged", "broken", "unreadable":
		return "bad"
	case "stale", "edited", "drifted", "changed", "flaky", "unavailable", "incomplete", "managed-drift", "managed-edited", "unverified",
		"needs-evidence", "needs-governance", "check-stale", "check-unavailable", "closed-elsewhere", "cut-off", "lapsed":
		return "warn"
	case "open", "open-decision", "needs-decision", "pending-transfer":
		return "ask"
	case "active", "candidate", "proposed", "discovering", "recovered", "may-be-live":
		return "info"
	}
	return "plain"
}

// badge takes any kind of status, since several have a string type of their own.
func badge(status any) template.HTML {
	word := fmt.Sprint(status)
	label := strings.ReplaceAll(strings.TrimPrefix(word, "check-"), "-", " ")
	return template.HTML(`<span class="badge ` + tone(word) + `">` + template.HTMLEscapeString(label) + `</span>`)
}

// prose sets the commands in one of Cairn's own messages as code. It is not for stored text.
func prose(message string) template.HTML {
	parts := strings.Split(template.HTMLEscapeString(message), "`")
	if len(parts)%2 == 0 {
		return template.HTML(strings.Join(parts, "`"))
	}
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "<code>" + parts[i] + "</code>"
	}
	return template.HTML(strings.Join(parts, ""))
}

// diff colours the lines that package linediff marked.
func diff(text string) template.HTML {
	var out strings.Builder
	for line := range strings.Lines(text) {
		element := cmp.Or(map[byte]string{linediff.Added: "ins", linediff.Removed: "del"}[line[0]], "span")
		fmt.Fprintf(&out, "<%s>%s</%[1]s>", element, template.HTMLEscapeString(line))
	}
	return template.HTML(out.String())
}

func number(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func duration(ms int64) string {
	switch seconds := ms / 1000; {
	case ms < 1000:
		return fmt.Sprintf("%d ms", ms)
	case seconds < 60:
		return fmt.Sprintf("%.1f s", float64(ms)/1000)
	case seconds < 3600:
		return fmt.Sprintf("%d min %d s", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%d h %d min", seconds/3600, seconds%3600/60)
	}
}

func moment(at time.Time) string { return at.Local().Format("2 Jan 2006, 15:04") }

// stamped is moment for a time that a record holds as text.
func stamped(text string) string {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return text
	}
	return moment(at)
}
