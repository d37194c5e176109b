package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

func init() { store.RegisterSourceReader(readOriginal) }

// factOrigin starts the origin of what was discovered in a build file.
const factOrigin = "discovered in "

// instructionFiles are the importers of files that clients obey by themselves.
var instructionFiles = []importer{cursorRules{}, claudeRules{}, copilotInstructions{}, agentsMD{}, claudeMD{}, geminiMD{}}

func readOriginal(s *store.Snapshot, item *schemas.Item, sources []schemas.CiteState) *schemas.Original {
	switch {
	case item.Kind == schemas.ItemFact && strings.HasPrefix(item.Origin, factOrigin):
		return originalFact(s, item)
	case strings.HasPrefix(item.Origin, ruleOrigin) && bearsStamp(item.Origin, item.Digest):
		return originalRule(s, item, sources)
	}
	return nil
}

// Restamp keeps an unedited copy known as one, after Cairn itself has changed it from was.
func Restamp(item, was *schemas.Item) {
	if unstamped(was.Origin) != was.Origin && was.Digest != "" && bearsStamp(was.Origin, was.Digest) {
		item.Origin = stamped(unstamped(was.Origin), item.Digest)
	}
}

func unstamped(origin string) string {
	if at := strings.LastIndex(origin, " ["); at >= 0 && len(origin)-at == len(" []")+stampLength {
		return origin[:at]
	}
	return origin
}

// withText is a copy with another text and source.
func withText(item *schemas.Item, text, source string) *schemas.Item {
	next := *item
	next.Text = text
	next.Sources = []string{source}
	if len(item.Sources) > 1 {
		next.LoadedBy = nil // Some of those clients load the files that now say something else.
	}
	next.Derive()
	next.Origin = stamped(unstamped(item.Origin), next.Digest)
	return &next
}

func originalFact(s *store.Snapshot, item *schemas.Item) *schemas.Original {
	hasStamp := unstamped(item.Origin) != item.Origin
	if hasStamp && !bearsStamp(item.Origin, item.Digest) {
		return nil
	}
	for _, now := range Discover(s) {
		if now.ID != item.ID {
			continue
		}
		if !hasStamp && !differInValue(item.Text, now.Text) {
			return nil
		}
		return &schemas.Original{Item: withText(item, now.Text, now.Sources[0])}
	}
	if !hasStamp {
		return nil
	}
	return &schemas.Original{}
}

// differInValue tells whether a fact with no stamp is unedited: all but its last word, or what it has in backticks, is as discovery words it.
func differInValue(a, b string) bool {
	frame := func(text string) string {
		if first := strings.IndexByte(text, '`'); first >= 0 {
			return text[:first] + text[strings.LastIndexByte(text, '`'):]
		}
		return text[:strings.LastIndexByte(text, ' ')+1]
	}
	return frame(a) == frame(b)
}

// originalRule reads a changed source first: where several files repeated the rule, that one has the latest word.
func originalRule(s *store.Snapshot, item *schemas.Item, sources []schemas.CiteState) *schemas.Original {
	original := &schemas.Original{Instructions: len(item.LoadedBy) > 0}
	for _, source := range sources {
		place := citeref.Parse(cmp.Or(source.Now, source.Ref))
		b := newBatch(s, &input{view: s, target: ".", asked: []string{place.Path}, gitIgnored: map[string]bool{}, heads: map[string][]byte{}})
		original.Instructions = original.Instructions || slices.ContainsFunc(instructionFiles, func(i importer) bool { return i.claims(b.in, place.Path) })
		text, ref := b.presentText(item, place)
		if text == "" || original.Item != nil && (original.Item.Text != item.Text || source.Fresh) {
			continue
		}
		if text != item.Text {
			text, _ = secrets.Redact(text)
		}
		if len(sources) > 1 && (source.Fresh || slices.Equal(gists(text), gists(item.Text))) {
			text = item.Text
		}
		original.Item = withText(item, text, ref)
	}
	if !slices.ContainsFunc(sources, func(source schemas.CiteState) bool {
		return s.Files.File(citeref.Path(cmp.Or(source.Now, source.Ref))).Exists
	}) {
		original.Item = item // With the whole file gone there is no present text, and no client loads the old one.
	}
	return original
}

// presentText gives what a rule file now has in the place of an item, and where.
func (b *Batch) presentText(item *schemas.Item, place citeref.Ref) (text, source string) {
	file, _ := b.ruleFile(place.Path) // One that cannot be read says nothing.
	if file == nil {
		return "", ""
	}
	file.uses = []use{{onRequest: item.Kind == schemas.ItemReference}}
	sections := b.sections(file)
	var free []*proposal // those that no other item copies
	for _, section := range sections {
		if section.item.ID == item.ID {
			return tidy(section.item.Text), section.item.Sources[0]
		}
		if b.project.Item(section.item.ID) == nil {
			free = append(free, section)
		}
	}

	// The text has grown past the size of one rule, or the file has shrunk to it.
	var parts []string
	for _, section := range file.Sections() {
		switch {
		case place.Name != "" && slices.Contains(section.Trail, place.Name), place.IsWholeFile():
			parts = append(parts, section.Text)
		case len(sections) == 1 && place.Name != "":
			return tidy(b.project.Cites.Text(place.String())), place.String()
		}
	}
	if len(parts) > 0 {
		return tidy(strings.Join(parts, "\n\n")), place.String()
	}
	if place.Ranged && len(free) == len(sections) && len(free) > 0 { // It is the file's only rule.
		for _, section := range file.Sections() {
			parts = append(parts, section.Text)
		}
		return tidy(strings.Join(parts, "\n\n")), place.Path
	}

	// Its heading was renamed.
	own := gists(item.Text)
	for _, section := range free {
		shared := slices.DeleteFunc(slices.Clone(section.lines), func(line string) bool { return !slices.Contains(own, line) })
		if len(shared) > 0 && 2*len(shared) >= len(section.lines) {
			return tidy(section.item.Text), section.item.Sources[0]
		}
	}
	return "", ""
}
