package page

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"math"
	"net/url"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/status"
)

// exportedSize is how many entries of each list an export holds. It says how many more there are.
const exportedSize = maxRanked

// tasksInFull is how many tasks of each lifecycle an export shows with their gate and timeline.
const tasksInFull = 50

type export struct {
	Summary  summary
	At       time.Time
	Style    template.CSS
	Hash     string
	Sections []view
	Parts    []part
}

type part struct {
	Anchor string
	Main   template.HTML
	name   string
	data   any
}

// Export gives the views as one read-only document, which has no script and loads nothing.
func Export(ctx context.Context, project *store.Project) ([]byte, error) {
	style, err := files.ReadFile("assets/page.css")
	if err != nil {
		return nil, err
	}
	css := spellOut(template.HTML(style)) // The hash must be of the text as the document has it.
	s := project.Snapshot()
	hash := sha256.Sum256([]byte(css))
	doc := export{Summary: summaryOf(s, schemas.Diagnosis{}), At: s.Now(), Style: template.CSS(css), Hash: base64.StdEncoding.EncodeToString(hash[:]), Sections: exportedSections()}
	if doc.Parts, err = gather(request{Snapshot: s, memory: newMemory(project), ctx: ctx, query: url.Values{}, size: exportedSize, chars: math.MaxInt}); err != nil {
		return nil, err
	}

	present := map[string]bool{}
	for _, p := range doc.Parts {
		present[p.Anchor] = true
	}
	templates := parse(false, func(kind schemas.Kind, id string) string {
		if target := anchor(string(kind), id); present[target] {
			return "#" + target
		}
		return ""
	})
	for i, p := range doc.Parts {
		if doc.Parts[i].Main, err = executeView(templates, p.name, p.data); err != nil {
			return nil, err
		}
	}
	document, err := execute(templates, "export", doc)
	return []byte(spellOut(document)), err
}

// IsExport reports whether a file is one that Export made, in this version or an earlier one.
func IsExport(data []byte) bool {
	head, _, _ := bytes.Cut(data, []byte("<style>"))
	return bytes.HasPrefix(head, []byte("<!doctype html>")) && bytes.Contains(head, []byte(" &middot; Cairn</title>"))
}

// gather loads each section.
func gather(r request) (parts []part, err error) {
	for _, section := range exportedSections() {
		if section.Name == "tasks" {
			if parts, err = appendTasks(parts, r); err != nil {
				return nil, err
			}
			continue
		}
		data, err := section.load(r)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part{Anchor: section.Name, name: section.Name, data: data})
	}
	return parts, nil
}

// appendTasks adds the list of each lifecycle, and after it the tasks themselves.
func appendTasks(parts []part, r request) ([]part, error) {
	for _, lifecycle := range status.Statuses(schemas.KindTask) {
		r.query = url.Values{"lifecycle": {lifecycle}}
		list, err := listTasks(r)
		if err != nil {
			return nil, err
		}
		if len(list.Tasks) > 0 || lifecycle == string(schemas.Active) {
			parts = append(parts, part{Anchor: tasksAnchor(lifecycle), name: "tasks", data: list})
		}
		for _, line := range list.Tasks[:min(len(list.Tasks), tasksInFull)] {
			one := r
			one.id, one.size = line.ID, pageSize
			data, err := oneTask(one)
			if err != nil {
				return nil, err
			}
			parts = append(parts, part{Anchor: anchor(string(schemas.KindTask), line.ID), name: "task", data: data})
		}
	}
	return parts, nil
}
