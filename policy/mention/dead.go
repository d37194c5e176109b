package mention

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/schemas/plain"
)

// Reader is what mentions are checked against.
type Reader interface {
	File(path string) schemas.FileState
	Content(path string) ([]byte, error)
	// PresentFiles lists the files that git does not ignore.
	PresentFiles() []string
	// Deletions lists the files that git saw go, the latest first.
	Deletions() []schemas.Deletion
	TextBefore(deletion schemas.Deletion, file string) string
	Ignored(paths []string) []string
}

// Dead is a path or a script that a text names, and that the project lacks.
type Dead struct {
	Line int
	Name string
	// Was is the file or folder that the name meant, and Deletion how it went. A script has neither.
	Was      string
	Deletion schemas.Deletion
}

// repeats reports whether a line names the same thing twice, as a link's text and its target do.
func (d Dead) repeats(other Dead) bool {
	return d.Line == other.Line && (d.Name == other.Name || d.Was != "" && d.Was == other.Was)
}

// Cause says what is wrong, with the new place if one is known.
func (d Dead) Cause(newPlace string) string {
	switch {
	case d.Was == "":
		return fmt.Sprintf("`%s` is defined nowhere", d.Name)
	case newPlace != "":
		return fmt.Sprintf("`%s` is now %s", d.Name, newPlace)
	}
	return fmt.Sprintf("`%s` no longer exists", d.Name)
}

var (
	pathLike = lazy.Regexp(`^[\pL\pN_.@()\[\] +-]+(/[\pL\pN_.@()\[\] +-]+)*/?$`)
	link     = lazy.Regexp(`\]\((?:mdc:)?([^)#\s]+)`)
	place    = lazy.Regexp(`(:\d[\d,-]*|#.*|::.*|/\.\.\.|/\*\*?(/\*)?)$`)
	// notThis matches the words before a name that is given as an example, as a build's output, or as what not to use.
	notThis = lazy.Regexp(`(?i)\b(not|instead of|rather than|e\.g\.|for example|defaults? to|an? generated)\W*$`)
	// inExamples matches the start of a line up to any name in a sentence or a bracket of examples.
	inExamples = lazy.Regexp(`(?i)(\(like|\be\.g\.|\bfor (example|instance)|\bsuch as)([^).]|\.\S)*$`)
	// exampleHeading matches the heading of a table's column of made-up names.
	exampleHeading = lazy.Regexp(`(?i)^\W*example (file ?)?names?\W*$`)
	// madeUp matches a file's name that stands for any, though a project's template may once have had it.
	madeUp = lazy.Regexp(`^([eE]xample|[fF]oo|[yY]our|[mM]y)([A-Z_-]|\.\w+\.)`)
	// aboutNaming matches a line in which a bare name shows how to name files.
	aboutNaming = lazy.Regexp(`(?i)\b(examples?:|naming\b|(pascal|camel|kebab|snake)[-_ ]?case\b|like\W+\w+\.)`)
	// becomes matches the arrow from an old path to the new one.
	becomes = lazy.Regexp("^`? *(→|->) *(`[^` ]*[/.]|$)")
	// isMade matches the words after a name that say a program makes the file.
	isMade = lazy.Regexp("^`? *(is |are )?(auto-?)?generated (by|at|on|during) ")
	// aboutAbsence matches a line that itself says the thing is gone, or must not be there.
	aboutAbsence = lazy.Regexp(`(?i)\b(removed|deleted|renamed|replaced|replaces|retired|deprecated|if (it exists|present)|no longer|formerly|former|previously|used to|the old|not exist|there is no|(not|never|don't) (re-?)?(create|introduce|add)|(moved|migrated|ported) from)\b`)
)

// Find gives the dead references in a text that stands in a file, in the order of its lines.
func Find(r Reader, file, text string) []Dead {
	var dead []Dead
	rows := strings.Split(text, "\n")
	add := func(found Dead) {
		before, after, _ := strings.Cut(rows[found.Line-1], found.Name)
		isExample := inExamples().MatchString(before) || inExampleColumn(rows[:found.Line], before)
		isHistory := aboutAbsence().MatchString(rows[found.Line-1]) || becomes().MatchString(after)
		if !isHistory && !isExample && !isMade().MatchString(after) && !slices.ContainsFunc(dead, found.repeats) {
			dead = append(dead, found)
		}
	}
	checkPath := func(line int, name string) {
		isRoute := strings.HasPrefix(name, "/api/") && path.Ext(name) == ""
		if isRoute || madeUp().MatchString(path.Base(name)) || !strings.ContainsAny(name, `/\`) && aboutNaming().MatchString(rows[line-1]) {
			return
		}
		if was, deletion := deletedPath(r, file, rows[line-1], name); was != "" && !asksToCreate(text, name) {
			add(Dead{Line: line, Name: name, Was: was, Deletion: deletion})
		}
	}
	for _, code := range CodeIn(text) {
		if !code.MayBeCommand() || code.Block == 0 && notThis().MatchString(code.Lead) {
			continue
		}
		words := strings.Fields(code.Text)
		for _, word := range words {
			// Among other words, only a name with a slash is surely a path.
			if len(words) == 1 && code.Block == 0 || strings.ContainsAny(strings.TrimSuffix(word, "/"), `/\`) {
				checkPath(code.Line, strings.TrimSuffix(word, "#"))
			}
		}
		if code.Block == 0 && !mayBeEnglish(code.Lead) {
			continue // The words may forbid the script, and no history tells.
		}
		for command := range strings.SplitSeq(code.Text, "&&") {
			if leavesProject(r, file, strings.Fields(command)) {
				break
			}
			if name := undefinedScript(r, strings.Fields(command)); name != "" {
				add(Dead{Line: code.Line, Name: name})
			}
		}
	}
	var fence plain.Fence
	for i, row := range rows {
		if !fence.Takes(row) {
			for _, name := range pathsInProse(row) {
				checkPath(i+1, name)
			}
		}
	}
	slices.SortStableFunc(dead, func(a, b Dead) int { return a.Line - b.Line })
	return dead
}

// inExampleColumn reports whether the last of some rows is in a table, and the cell that lead reaches is under a heading of examples.
func inExampleColumn(rows []string, lead string) bool {
	var headings []string
	for _, row := range slices.Backward(rows) {
		if !strings.HasPrefix(strings.TrimSpace(row), "|") {
			break
		}
		headings = strings.Split(row, "|")
	}
	column := strings.Count(lead, "|")
	return column < len(headings) && exampleHeading().MatchString(headings[column])
}

// pathsInProse gives a line's links, and the words outside its code that have a slash and an extension.
func pathsInProse(row string) (names []string) {
	if strings.Contains(row, "](") {
		for _, match := range link().FindAllStringSubmatch(row, -1) {
			name, err := url.PathUnescape(match[1])
			if err != nil {
				name = match[1]
			}
			names = append(names, name)
		}
	}
	for i, part := range strings.Split(row, "`") {
		if i%2 == 1 || !strings.Contains(part, "/") {
			continue
		}
		for word := range strings.FieldsSeq(part) {
			name := strings.TrimRight(strings.TrimLeft(word, `@*("'`), `.,;:!?*)"'`)
			if !strings.Contains(name, "/") || path.Ext(name) == "" || strings.Contains(name, "](") {
				continue
			}
			if lead, _, _ := strings.Cut(part, word); !notThis().MatchString(lead) {
				names = append(names, name)
			}
		}
	}
	return names
}

// deletedPath gives the path that a name meant, if nothing has that name now and history shows it go.
func deletedPath(r Reader, file, row, name string) (was string, deletion schemas.Deletion) {
	written := strings.TrimPrefix(place().ReplaceAllString(strings.ReplaceAll(name, `\`, "/"), ""), "/")
	clean := path.Clean(written)
	if !strings.ContainsAny(written, "./") || !pathLike().MatchString(written) || strings.Trim(clean, "./") == "" || strings.HasPrefix(clean, "origin/") {
		return "", deletion
	}
	exact := []string{path.Join(path.Dir(file), clean), clean}
	exact = slices.DeleteFunc(exact, func(candidate string) bool { return strings.HasPrefix(candidate, "../") })
	if len(exact) == 0 || slices.ContainsFunc(exact, func(candidate string) bool {
		state := r.File(candidate)
		return state.Exists || state.Denied != ""
	}) {
		return "", deletion
	}
	// meant gives the part of a file's path that the name stands for: the file, or a folder above it.
	meant := func(other string) string {
		if strings.HasPrefix(other, exact[0]) && (len(other) == len(exact[0]) || other[len(exact[0])] == '/') {
			return exact[0]
		}
		if !strings.Contains(other, clean) {
			return ""
		}
		at := strings.Index("/"+other+"/", "/"+clean+"/")
		if at < 0 {
			return ""
		}
		return other[:at+len(clean)]
	}
	deletions := r.Deletions()
	at := slices.IndexFunc(deletions, func(gone schemas.Deletion) bool { return meant(gone.Path) != "" })
	if at < 0 || slices.ContainsFunc(r.PresentFiles(), func(other string) bool { return meant(other) != "" }) {
		return "", deletion
	}
	deletion = deletions[at]
	if comesAndGoes(deletions, deletion.Path) {
		return "", schemas.Deletion{}
	}
	was = meant(deletion.Path)
	named := namedPath{file: file, row: row, name: clean, was: was, whole: slices.Contains(exact, was)}
	if !named.isMeant(r.TextBefore(deletion, file)) {
		return "", deletion
	}
	// What git ignores is made by a build, or by each developer.
	if r.File(was).Denied != "" || len(r.Ignored(append(exact, was, was+"/"))) > 0 {
		return "", deletion
	}
	return was, deletion
}
