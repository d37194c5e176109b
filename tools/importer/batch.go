package importer

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/paths"
	"github.com/cairn/cairn/store/record"
	"github.com/cairn/cairn/store/secrets"
)

// Batch is what was read, not yet compared with the project's records.
type Batch struct {
	in      *input
	project *store.Snapshot
	format  string // of the file being read

	ruleFiles map[string]*ruleFile
	items     []from[*schemas.Item]
	notes     []from[*schemas.Note]
	tasks     []from[[]*schemas.Task] // each task's revisions, oldest first
	issues    []issue
	export    from[*schemas.Export]

	fluffyRevisions map[string]int // by snapshot id
	plans           map[string]*planFile
	plansByTask     map[string][]string

	report schemas.ImportReport
	taken  map[schemas.Ref]string // the file that gave each id
	listed map[string]bool
	read   map[string]bool // the files that an importer has had
}

// from is a record and the file that it came from.
type from[T any] struct {
	record T
	file   string
}

func newBatch(s *store.Snapshot, in *input) *Batch {
	return &Batch{
		in: in, project: s, ruleFiles: map[string]*ruleFile{}, taken: map[schemas.Ref]string{}, listed: map[string]bool{},
		fluffyRevisions: map[string]int{},
		read:            map[string]bool{},
		report:          emptyReport(),
	}
}

// Empty reports whether there is nothing to write, and so no reason to create .cairn.
func (b *Batch) Empty() bool {
	return len(b.items)+len(b.notes)+len(b.tasks) == 0 && b.export.record == nil && len(b.project.Contract().Items) == 0
}

// used lists a file in the report as read.
func (b *Batch) used(file string) {
	if !b.listed[file] {
		b.listed[file] = true
		b.report.Files = append(b.report.Files, schemas.ImportedFile{Path: file, Format: b.format})
	}
}

// skip reports something that is left out by design.
func (b *Batch) skip(file, format string, args ...any) {
	b.leaveOut(schemas.LeftOut{Path: file, Reason: fmt.Sprintf(format, args...)})
}

// fault reports input that could not be used.
func (b *Batch) fault(file string, err error) {
	reason := disk.Cause(err)
	if refusal, ok := errors.AsType[*schemas.InputError](err); ok {
		reason = refusal.Field + ": " + refusal.Cause
	}
	b.leaveOut(schemas.LeftOut{Path: file, Reason: reason, Fault: true})
}

func (b *Batch) leaveOut(skipped schemas.LeftOut) {
	skipped.Reason, _ = secrets.Redact(skipped.Reason)
	if key := skipped.Path + "\x00" + skipped.Reason; !b.listed[key] {
		b.listed[key] = true
		b.report.Skipped = append(b.report.Skipped, skipped)
	}
}

func (b *Batch) take(file string, ref schemas.Ref) bool {
	if other, taken := b.taken[ref]; taken {
		b.skip(file, "%s %s: %s has one with the same id", ref.Kind, ref.ID, other)
		return false
	}
	b.taken[ref] = file
	return true
}

// addItem adds a proposal. Whatever its source says, it has no approval.
func (b *Batch) addItem(file string, item *schemas.Item) {
	if b.take(file, schemas.Ref{Kind: schemas.KindRule, ID: item.ID}) {
		item.Approval = nil
		item.Text = tidy(item.Text)
		b.report.Redacted += secrets.RedactFields(item)
		item.Derive()
		item.Origin = stamped(item.Origin, item.Digest)
		b.items = append(b.items, from[*schemas.Item]{item, file})
	}
}

// addNote adds a note or a dead end: as several, if its text is too long for one.
// An Approval is bound here to the note's content.
func (b *Batch) addNote(file string, whole schemas.Note) {
	whole.Text = tidy(whole.Text)
	b.report.Redacted += secrets.RedactFields(&whole)
	for i, text := range parts(whole.Text) {
		note := whole
		note.Text = text
		if i > 0 {
			note.ID = fmt.Sprintf("%s-part%d", whole.ID, i+1)
		}
		if whole.Approval != nil {
			note.Approval = &schemas.Approval{By: whole.Approval.By, At: whole.Approval.At, Via: schemas.ViaImport, Digest: note.ContentDigest()}
		}
		note.Origin = stamped(note.Origin, noteDigest(&note))
		if b.take(file, schemas.Ref{Kind: note.Kind, ID: note.ID}) {
			b.notes = append(b.notes, from[*schemas.Note]{&note, file})
		}
	}
}

// parts cuts a text at line ends, where it can, so that each part leaves room for a note's front matter.
func parts(text string) []string {
	const room, titleBytes = schemas.MaxNoteBytes * 3 / 4, 120
	title, _, _ := strings.Cut(text, "\n")
	title = strings.ToValidUTF8(title[:min(len(title), titleBytes)], "")
	var done []string
	for heading := ""; ; heading = title + " (continued)\n\n" {
		if len(text) <= room {
			return append(done, heading+text)
		}
		end := strings.LastIndexByte(text[:room], '\n')
		if end < room/2 {
			end = len(strings.ToValidUTF8(text[:room], ""))
		}
		done = append(done, heading+strings.TrimSpace(text[:end]))
		text = strings.TrimSpace(text[end:])
	}
}

// addTask adds a task's revisions, oldest first.
func (b *Batch) addTask(file string, revisions ...*schemas.Task) {
	if !b.take(file, schemas.Ref{Kind: schemas.KindTask, ID: revisions[0].ID}) {
		return
	}
	for _, task := range revisions {
		b.report.Redacted += secrets.RedactFields(task)
	}
	b.tasks = append(b.tasks, from[[]*schemas.Task]{revisions, file})
}

// tidy gives text as it will read back from a record's file.
func tidy(text string) string {
	return strings.TrimSpace(strings.ToValidUTF8(record.CleanText(text), "\uFFFD"))
}

// path turns a path in another tool's store into a project path, or reports why it is left out.
func (b *Batch) path(file, base, given string) (string, bool) {
	rel, inside := paths.Relative(b.in.view.Project().Root, given)
	denied := schemas.DeniedOutside
	if inside {
		rel, denied = b.project.Files.Clean(path.Join(base, rel))
	}
	if denied != "" {
		b.skip(file, "the path %s: it is %s", given, denied)
	}
	return rel, denied == ""
}

func (b *Batch) paths(file, base string, given []string) []string {
	var kept []string
	for _, one := range given {
		if rel, ok := b.path(file, base, one); ok && !slices.Contains(kept, rel) {
			kept = append(kept, rel)
		}
	}
	return kept
}

// stableID is a readable slug and a digest of what identifies the record in its source.
func stableID(hint string, identity ...string) string {
	return strings.TrimPrefix(store.Slug(hint)+"-"+schemas.ShortDigest(8, identity...), "-")
}

// ownID keeps another tool's id where it can be a file's name.
func ownID(id string) string {
	if schemas.PortableID(id) {
		return id
	}
	return stableID(id, id)
}

// moment reads a time as JavaScript, SQLite or Backlog.md writes it. Anything else is the zero time.
func moment(text string) time.Time {
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02 15:04", time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return at.UTC().Truncate(time.Second)
		}
	}
	return time.Time{}
}

// sentence joins the parts that are not empty.
func sentence(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return strings.TrimSpace(part) == "" }), separator)
}

// labelled is the values after their label, or nothing when there are none.
func labelled(label string, values ...string) string {
	if list := sentence(", ", slices.Clone(values)...); list != "" {
		return label + " " + list
	}
	return ""
}
