package task

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/cairn/cairn/schemas"
)

// documentName finds a Markdown or text file's name in prose: between quotes or backticks, or as a word.
var documentName = sync.OnceValue(func() *regexp.Regexp {
	const extension = `\.(?i:md|markdown|mdx|txt|rst|adoc)`
	const quoted = "[`\"“]([^`\"“”\\n]+" + extension + ")[`\"”]|\\B['‘]([^'‘’`\"\\n]+" + extension + ")['’]"
	return regexp.MustCompile(quoted + "|([^\\s`\"'“”‘’()\\[\\],;|=，。、（）：]+" + extension + `)(?:$|[^\w./-]|\.(?:$|\W))`)
})

// NamedDocuments lists the Markdown and text files that the request or a requirement names, and that may enter context.
// It leaves out those that the task writes, or lists among its reads or its evidence.
func NamedDocuments(r Reader, t *schemas.Task) []string {
	texts := []string{t.Origin}
	for _, requirement := range t.Requirements {
		texts = append(texts, requirement.Text)
	}
	var documents []string
	for _, name := range namesIn(r, t, strings.Join(texts, "\n")) {
		if strings.Contains(name, "://") || strings.ContainsAny(name, "*?{<$%") {
			continue
		}
		kept, _, _ := r.CleanAll("origin", []string{name}) // A path outside the project is not one of its files.
		if len(kept) == 0 {
			continue
		}
		document := kept[0]
		// Prose often gives only the end of a path.
		shortened := !r.File(document).Exists
		if !slices.ContainsFunc(t.ScopePaths(), func(known string) bool {
			return known == document || shortened && strings.HasSuffix(known, "/"+document)
		}) {
			documents = schemas.Union(documents, document)
		}
	}
	return documents
}

func namesIn(r Reader, t *schemas.Task, text string) (names []string) {
	for _, match := range documentName().FindAllStringSubmatch(text, -1) {
		quoted, word := match[1]+match[2], match[3]
		switch {
		case quoted != "" && isOneName(r, t, quoted):
			names = append(names, quoted)
		case quoted != "":
			names = append(names, namesIn(r, t, quoted)...) // It may be a sentence or a command.
		case r.File(word).Exists:
			names = append(names, word)
		default:
			names = append(names, strings.TrimLeftFunc(strings.TrimPrefix(word, "**"), leadsAName))
		}
	}
	return names
}

// isOneName tells a quoted path, which may have spaces and may be missing, from a sentence or a command that ends in one.
func isOneName(r Reader, t *schemas.Task, quoted string) bool {
	if r.File(quoted).Exists || slices.Contains(t.ScopePaths(), quoted) {
		return true
	}
	first, rest, spaced := strings.Cut(quoted, " ")
	if !spaced {
		return false
	}
	if folder := path.Dir(quoted); strings.Contains(folder, " ") && r.File(folder).Dir {
		return true
	}
	// In "docs/my plan.md" the first word starts a path, and is neither a file nor a script's name.
	start := r.File(first)
	startsPath := strings.Contains(first, "/") && !strings.HasSuffix(first, "/") && path.Ext(first) == "" && !start.Exists
	hasFlag := slices.ContainsFunc(strings.Fields(rest), func(word string) bool { return len(word) > 1 && word[0] == '-' })
	last := quoted[strings.LastIndex(quoted, " ")+1:]
	endsInPath := strings.Contains(last, "/") && r.File(path.Dir(last)).Dir
	return startsPath && !hasFlag && !endsInPath && !strings.ContainsAny(rest, "<>|;")
}

// leadsAName reports whether a character may stand right before a name: a mention's @, or a script that is written without spaces.
func leadsAName(c rune) bool {
	return c == '@' || unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

const skipPrefix = "skipped:"

// SkipOf is the entry in which a task keeps that a missing document was skipped, and why.
func SkipOf(skipped schemas.Skipped) schemas.Investigated {
	return schemas.Investigated{GapID: skipPrefix + skipped.Path, Result: skipped.Reason}
}

// HasSkipped reports whether the task's record has such an entry.
func HasSkipped(t *schemas.Task, document string) bool {
	id := SkipOf(schemas.Skipped{Path: document}).GapID
	return slices.ContainsFunc(t.Investigated, func(known schemas.Investigated) bool { return known.GapID == id })
}

// SkipsToKeep picks the skips of a call that are of missing documents, which the task has not skipped before.
func SkipsToKeep(r Reader, t *schemas.Task, given []schemas.Skipped) (keep []schemas.Skipped) {
	documents := NamedDocuments(r, t)
	for _, skipped := range given {
		paths, _, _ := r.CleanAll("skipped", []string{skipped.Path}) // The gate has refused a bad one.
		for _, file := range paths {
			if slices.Contains(documents, file) && !r.File(file).Exists && !HasSkipped(t, file) {
				keep = append(keep, schemas.Skipped{Path: file, Reason: skipped.Reason})
			}
		}
	}
	return keep
}
