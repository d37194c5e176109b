package importer

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// engramExport reads what `engram export` writes. Observations and session summaries become notes.
type engramExport struct{}

func (engramExport) format() string { return "engram" }

func (engramExport) claims(in *input, file string) bool {
	hints := []string{"engram"}
	return in.holds(file, hints, "exported_at", "sessions") || in.holds(file, hints, "session_id", "observations", "revision_count")
}

// engramEntry is an observation or a session.
type engramEntry struct {
	Type, Title, Content, Summary, Project, Scope string
	SessionID                                     string `json:"session_id"`
	ToolName                                      string `json:"tool_name"`
	TopicKey                                      string `json:"topic_key"`
	CreatedAt                                     string `json:"created_at"`
	StartedAt                                     string `json:"started_at"`
	DeletedAt                                     string `json:"deleted_at"`
}

type engramFile struct {
	Observations []struct {
		ID int64
		engramEntry
	}
	Sessions []struct {
		ID string
		engramEntry
	}
	Prompts []struct{}
}

func (engramExport) read(b *Batch, file string) error {
	var export engramFile
	if err := b.in.json(file, &export); err != nil {
		return err
	}
	projects := export.projects()
	names := append(b.project.Repo.RemoteNames(), filepath.Base(b.project.Project().Root))
	ours := func(project string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, project) })
	}
	// An export holds every project on a machine. One that has a single project was made for this import.
	several := len(projects) > 1
	if several && !slices.ContainsFunc(projects, ours) {
		return fmt.Errorf("it holds several projects (%s), and none is named like this folder or its remote (%s)", plain.Some(projects, 8), plain.Some(schemas.Union(nil, names...), 4))
	}
	b.used(file)

	left := map[string]int{"saved prompts, which are conversation and not knowledge": len(export.Prompts)}
	add := func(id string, entry engramEntry, text string) {
		switch {
		case entry.DeletedAt != "":
			left["deleted in engram"]++
		case entry.Scope == "personal":
			left["personal, and records are shared"]++
		case several && entry.Project == "":
			left["of no named project"]++
		case several && !ours(entry.Project):
			left["of the project "+entry.Project]++
		default:
			b.addNote(file, entry.note(id, text))
		}
	}
	for _, observation := range export.Observations {
		number := strconv.FormatInt(observation.ID, 10)
		// A title can change and a number is unique on one machine only, so neither makes an id.
		add(stableID("engram "+number, number, observation.CreatedAt), observation.engramEntry, sentence("\n\n", observation.Title, observation.Content))
	}
	for _, session := range export.Sessions {
		if session.Summary != "" {
			session.Type = "summary"
			session.SessionID = session.ID
			session.CreatedAt = session.StartedAt
			add(stableID("engram session", session.ID), session.engramEntry, session.Summary)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(left)) {
		if left[reason] > 0 {
			b.skip(file, "%s: %s", entries(left[reason]), reason)
		}
	}
	return nil
}

// projects lists the projects that have entries. An observation with none gets that of its session.
func (f *engramFile) projects() []string {
	found := map[string]bool{}
	ofSession := map[string]string{}
	for _, session := range f.Sessions {
		ofSession[session.ID] = session.Project
		if session.Summary != "" {
			found[strings.ToLower(session.Project)] = true
		}
	}
	for i := range f.Observations {
		observation := &f.Observations[i]
		observation.Project = cmp.Or(observation.Project, ofSession[observation.SessionID])
		found[strings.ToLower(observation.Project)] = true
	}
	delete(found, "")
	return slices.Sorted(maps.Keys(found))
}

func entries(count int) string {
	if count == 1 {
		return "1 entry"
	}
	return fmt.Sprintf("%d entries", count)
}

func (e engramEntry) note(id, text string) schemas.Note {
	created := moment(e.CreatedAt)
	unread := ""
	if created.IsZero() {
		unread = labelled("created", e.CreatedAt)
	}
	return schemas.Note{
		Kind: schemas.KindNote, ID: id, Text: text, CreatedAt: created,
		Origin: sentence("; ", sentence(" ", "engram", e.Type), labelled("project", e.Project), labelled("topic", e.TopicKey),
			labelled("tool", e.ToolName), labelled("session", e.SessionID), unread),
	}
}
