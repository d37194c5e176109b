package page

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"html/template"
	"math"
	"net/url"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

// exportedSize is how many entries of each list an export holds. It says how many more there are.
const exportedSize = maxRanked

// tasksInFull is how many active tasks an export shows with their gate and timeline.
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

// Export gives every view as one read-only document, which has no script and loads nothing.
func Export(ctx context.Context, project *store.Project) ([]byte, error) {
	style, err := files.ReadFile("assets/page.css")
	if err != nil {
		return nil, err
	}
	css := spellOut(template.HTML(style)) // The hash must be of the text as the document has it.
	s := project.Snapshot()
	hash := sha256.Sum256([]byte(css))
	doc := export{Summary: summaryOf(s), At: s.Now(), Style: template.CSS(css), Hash: base64.StdEncoding.EncodeToString(hash[:]), Sections: sections()}
	if doc.Parts, err = gather(request{Snapshot: s, ctx: ctx, query: url.Values{}, size: exportedSize, chars: math.MaxInt}); err != nil {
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
		// The file is made to be passed on. This changes records that the project has cached, so it comes after all the judging.
		secrets.RedactFields(p.data)
		if doc.Parts[i].Main, err = execute(templates, p.name, p.data); err != nil {
			return nil, err
		}
	}
	document, err := execute(templates, "export", doc)
	return []byte(spellOut(document)), err
}

// gather loads each section, and after the list of tasks the tasks themselves.
func gather(r request) (parts []part, err error) {
	for _, section := range sections() {
		data, err := section.load(r)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part{Anchor: section.Name, name: section.Name, data: data})
		list, isTasks := data.(*tasksView)
		if !isTasks {
			continue
		}
		for _, line := range list.Tasks[:min(len(list.Tasks), tasksInFull)] {
			one := r
			one.id, one.size = line.ID, pageSize
			if data, err = oneTask(one); err != nil {
				return nil, err
			}
			parts = append(parts, part{Anchor: anchor(string(schemas.KindTask), line.ID), name: "task", data: data})
		}
	}
	return parts, nil
}
