package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/schemas/plain"
)

// decisionRecords reads architecture decision records, as adr-tools, MADR and Backlog.md write them.
type decisionRecords struct{}

// wholeDecision is the length up to which a record is kept whole. Of a longer one, the source has the rest.
const wholeDecision = 2000

var (
	decisionFolders = []string{"adr", "adrs", "decisions", "decision-records", "decision_records", "architecture-decisions"}
	statusLine      = lazy.Regexp(`(?im)^[-*>|# ]*\**status\**\s*[:|]\** *(\S.*)$`)
	// beforeTitle matches the labels, anchors and comments that may stand above a record's heading.
	beforeTitle = lazy.Regexp(`^(\s*(\(\S+\)=|<!--(?s:.*?)-->|<a [^>]*>(</a>)?))+\s*`)
	// otherField matches a line that starts a field, a list entry, a row or a heading, and so does not go on with the line above.
	otherField     = lazy.Regexp(`^([-*>|#=_<]|\d+\. |[\pL -]{1,30}:)`)
	acceptedStatus = lazy.Regexp(`(?i)^\W*(accepted|approved|adopted|implemented)\b`)
	// A record often keeps "Accepted" when a later line takes it back.
	revokedStatus = lazy.Regexp(`(?i)\b(super[sc]eded|deprecated|rejected|obsolete|withdrawn|replaced by)\b`)
)

type decision struct{ title, status, body string }

func (decisionRecords) format() string { return "decision record" }

func (decisionRecords) claims(in *input, file string) bool {
	if !isMarkdown(file) {
		return false
	}
	under := func(names ...string) bool {
		return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(in.placed(file))), "/"), func(folder string) bool { return slices.Contains(names, folder) })
	}
	// What a test reads is no decision of the project.
	inFolder := under(decisionFolders...) && (in.target != "." || in.foreign || !under("fixtures", "__fixtures__", "testdata"))
	if !inFolder && !in.named && !in.ofNotes {
		return false
	}
	record, _ := readDecision(in, file) // One that cannot be read is reported by the importer that takes it.
	if inFolder {
		return in.named || in.ofNotes || record.status != "" || strings.ContainsAny(path.Base(file), "0123456789")
	}
	return record.status != "" && (in.named || section(record.body, "decision", "decision outcome") != "")
}

func (decisionRecords) read(b *Batch, file string) error {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	lower := strings.ToLower(name)
	if slices.Contains([]string{"readme", "index", "template"}, strings.TrimLeft(strings.TrimPrefix(lower, "adr"), "0x-_")) {
		b.skip(file, "it is an index or a template, not a decision")
		return nil
	}
	record, err := readDecision(b.in, file)
	if err != nil {
		return err
	}
	b.used(file)
	title := cmp.Or(record.title, name)
	item := &schemas.Item{ID: stableID(name, "decision", b.in.label(file)), Kind: schemas.ItemReference, Origin: "decision record " + b.in.label(file)}
	text := record.body
	if !b.in.foreign {
		item.Sources = []string{file}
		if len(text) > wholeDecision {
			text = plain.Cut(cmp.Or(section(text, "decision", "decision outcome"), text), wholeDecision)
		}
	}
	item.Text = sentence("\n\n", "Decision ("+cmp.Or(record.status, "no status given")+"): "+title, text)
	if !acceptedStatus().MatchString(record.status) || revokedStatus().MatchString(record.status) {
		item.Status = string(schemas.Deprecated)
	}
	b.addItem(file, item)
	return nil
}

func readDecision(in *input, file string) (decision, error) {
	var head struct {
		Title  string `json:"title,omitempty"`
		Status string `json:"status,omitempty"`
	}
	body, err := in.markdown(file, &head)
	record := decision{title: head.Title, body: body}
	if heading, found := strings.CutPrefix(beforeTitle().ReplaceAllString(body, ""), "# "); found {
		record.title, record.body, _ = strings.Cut(heading, "\n")
	}
	status := cmp.Or(head.Status, section(body, "status"))
	// Further down, such a line is more likely an example.
	opening, _, _ := strings.Cut(body, "```")
	if line := statusLine().FindStringSubmatch(opening); status == "" && line != nil {
		_, rest, _ := strings.Cut(opening, line[0]+"\n")
		status = strings.Trim(line[1], "*| ") + " " + wrapped(rest)
	}
	record.status = plain.Cut(strings.Join(strings.Fields(status), " "), 200)
	return record, err
}

// wrapped gives the lines at the start of a text that go on with the field above them.
func wrapped(text string) string {
	var rows []string
	for row := range strings.Lines(text) {
		row = strings.TrimSpace(row)
		if row == "" || otherField().MatchString(row) {
			break
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, " ")
}

// section gives the text under the first heading that has one of these titles, without HTML comments on lines of their own.
func section(body string, titles ...string) string {
	var text strings.Builder
	var fence plain.Fence
	level := 0
	for row := range strings.Lines(body) {
		trimmed := strings.TrimSpace(row)
		title := strings.TrimLeft(trimmed, "#")
		marks := len(trimmed) - len(title)
		fenced := fence.Takes(strings.TrimSuffix(row, "\n"))
		heading := !fenced && marks > 0 && strings.HasPrefix(title, " ")
		switch {
		case heading && level > 0 && marks <= level:
			return strings.TrimSpace(text.String())
		case heading && level == 0 && slices.Contains(titles, strings.ToLower(strings.Trim(title, " :"))):
			level = marks
		case level > 0 && (fenced || !strings.HasPrefix(trimmed, "<!--") || !strings.HasSuffix(trimmed, "-->")):
			text.WriteString(row)
		}
	}
	return strings.TrimSpace(text.String())
}
