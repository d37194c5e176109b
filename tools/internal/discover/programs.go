package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file looks into the JavaScript and Python programs that a script starts, for a write to a file that git tracks.
// It can follow only a path that is made of texts and of variables that are set to such.

var (
	programFile = lazy.Regexp(`\.([cm]?[jt]s|py)$`)
	// writeCall has, in one of its groups, the expression for the file.
	writeCall = lazy.Regexp(`\b(?:write(?:Text)?File(?:Sync)?|Bun\.write)\(\s*((?:[^,()]|\((?:[^()]|\([^()]*\))*\))+)` +
		`|(?m)^\s*(\S.*)\.write_(?:text|bytes)\(|\bopen\((.+?),\s*(?:mode=)?["']w`)
	pathPiece = lazy.Regexp("\"[^\"]*\"|'[^']*'|`[^`]*`|[A-Za-z_$][\\w$]*")
	// ownPlace matches the usual names of an imported variable for the program's folder or the project's.
	ownPlace = lazy.Regexp(`(?i)^(this_?dir|here|scripts?_?dir|(repo|project)_?root|root_?dir)$`)
	// pathWords build a path, or stand for the program's own place.
	pathWords = strings.Fields(`path Path os join resolve dirname abspath absolute parent parents __dirname __filename __file__ import meta url URL new
		fileURLToPath process cwd`)
)

// writesTracked reports whether a step starts a program of the project that writes one of the project's files.
func (t *tree) writesTracked(step command) bool {
	at := slices.IndexFunc(step.words, programFile().MatchString)
	starts := at == 0 || step.has("node", "tsx", "ts-node", "bun", "deno", "python", "python3", "uv")
	if at < 0 || !starts || step.runsTests() || knownEffects().onlyLooks.MatchString(step.line()) {
		return false
	}
	program := path.Join(step.dir, step.words[at])
	text := t.folder(".").text("./" + program)
	for _, write := range writeCall().FindAllStringSubmatch(text, -1) {
		file, known := pathIn(text, write[1]+write[2]+write[3], 3)
		for _, from := range []string{path.Dir(program), path.Dir(path.Dir(program)), step.dir} {
			if known && t.isTrackedFile(path.Join(from, file)) {
				return true
			}
		}
	}
	return false
}

// pathIn gives the relative path that an expression of a program stands for, following variables to some depth.
func pathIn(program, expression string, depth int) (file string, known bool) {
	for _, piece := range pathPiece().FindAllString(expression, -1) {
		switch {
		case strings.ContainsAny(piece[:1], "\"'`"):
			file = path.Join(file, piece[1:len(piece)-1])
		case slices.Contains(pathWords, piece):
		default:
			set := regexp.MustCompile(`(?m)^\s*(?:const |let |var )?` + regexp.QuoteMeta(piece) + `(?:: \w+)? = ((?:[^\n(]|\((?:[^()]|\([^()]*\))*\))+)`).FindStringSubmatch(program)
			if set == nil && ownPlace().MatchString(piece) {
				continue
			}
			if set == nil || depth == 0 {
				return "", false
			}
			start, known := pathIn(program, set[1], depth-1)
			if !known {
				return "", false
			}
			file = path.Join(file, start)
		}
	}
	return file, true
}
