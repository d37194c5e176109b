package mention

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

var (
	sampleFolder = lazy.Regexp(`(^|/)(examples?|samples?|demos?|testdata)/`)
	// toCreate matches an order to make a file, and gives the file.
	toCreate = lazy.Regexp("\\b(?:Create|Generate) (?:(?:[\\w-]+ ){0,4}(?:file|named|called) )?`([^`]+\\.\\w+)`")
)

// asksToCreate reports whether a text tells its reader to make a file, which then need not be there.
func asksToCreate(text, name string) bool {
	return slices.ContainsFunc(toCreate().FindAllStringSubmatch(text, -1), func(order []string) bool {
		return strings.HasSuffix("/"+order[1], "/"+name)
	})
}

// namedPath is a name in a line of an instruction file, and the deleted path that it may stand for.
type namedPath struct {
	file, row string
	name, was string
	whole     bool // the name leads there from the file's folder or from the root
}

// isMeant reports whether the line means the deleted path, and takes it to be there still.
// It goes by before, the file's text just before the deletion, which tells the same in any language.
func (n namedPath) isMeant(before string) bool {
	hasFolders := strings.Contains(n.name, "/")
	atHome := strings.HasPrefix(n.was+"/", subject(n.file))
	switch {
	case hasFolders && !n.whole && !atHome:
		return false // The end of a path in another part of the project is more likely a layout that many folders share.
	case !n.whole && sampleFolder().MatchString(strings.TrimPrefix(strings.TrimSuffix(n.was, n.name), subject(n.file))):
		return false // A sample has the usual names of its framework.
	case strings.Contains(before, strings.TrimSpace(n.row)):
		return true // It resolved while the line stood as it does now.
	case !atHome || !mayBeEnglish(n.row):
		return false // A later line may tell of the deletion, or of another repository.
	case strings.Contains(before, n.name):
		// Who puts an old name in new words tends to tell its history. A link is broken anyway.
		linked := strings.Contains(strings.Join(link().FindAllString(n.row, -1), " "), n.name)
		return linked || strings.Contains(strings.Join(strings.Fields(before), " "), n.withLead())
	}
	// A bare name, or the end of a longer path, may be any file's.
	return hasFolders && n.whole
}

// withLead is the name with the two words before it, which an edit elsewhere in the line leaves alone.
func (n namedPath) withLead() string {
	lead, _, _ := strings.Cut(n.row, n.name)
	words := strings.Fields(lead + n.name)
	return strings.Join(words[max(len(words)-3, 0):], " ")
}

// subject is the folder that an instruction file is about, with a slash at its end, or "" for the whole project.
// A client's folder, such as .cursor/rules, is about the one that holds it.
func subject(file string) string {
	dir, _ := path.Split(file)
	at := strings.Index("/"+dir, "/.")
	if at >= 0 {
		return dir[:at]
	}
	return dir
}

// mayBeEnglish reports whether the patterns that excuse a name have a chance to understand a text.
func mayBeEnglish(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
}

// comesAndGoes reports whether a file was deleted time and again, as one that each change adds and each release takes away.
func comesAndGoes(deletions []schemas.Deletion, file string) bool {
	times := 0
	for _, deletion := range deletions {
		if deletion.Path == file {
			times++
		}
	}
	return times >= 4
}
