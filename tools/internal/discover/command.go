package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// command is one program with its arguments, in a folder.
type command struct {
	dir   string
	env   []string // NAME=value
	words []string
	// roams says that it runs in folders that only the script knows, as in a loop over all modules.
	roams bool
}

var (
	shellWord      = lazy.Regexp(`(?:"[^"]*"|'[^']*'|\S)+`)
	assignment     = lazy.Regexp(`^[A-Za-z_]\w*=`)
	substitution   = lazy.Regexp(`\$?\$\(([^()]*)\)`)
	programVersion = lazy.Regexp(`\b(@.*|\.phar|-(v\d[\d.]*)?)$`)
	separators     = lazy.Regexp("&&|\\|\\||[;|\n`]|\\$\\(")
	// orOnlySays matches the end of a line that turns a failure into a message.
	orOnlySays = lazy.Regexp(`\|\|\s*echo [^;&|]*$`)
	// andTrue matches the end of a chain that a loop has built. Unlike `|| true`, it keeps a failure.
	andTrue = lazy.Regexp(`&&[) ]*true\b`)
	quotes  = strings.NewReplacer(`"`, "", `'`, "")
)

// output stands for what a command prints.
const output = "$OUTPUT"

// parse splits a simple command into words, as a shell does.
func parse(dir, text string) command {
	c := command{dir: dir}
	for _, word := range shellWord().FindAllString(text, -1) {
		word = quotes.Replace(word)
		if len(c.words) == 0 && assignment().MatchString(word) {
			c.env = append(c.env, word)
		} else {
			c.words = append(c.words, word)
		}
	}
	return c
}

// commandsIn gives the commands of a script. It ignores quotes, so it also sees those that are passed to another program.
func (t *tree) commandsIn(dir, body string) []command {
	var all []command
	roams := false
	body = strings.NewReplacer("\\\n", " ", `"`, " ", `'`, " ").Replace(body)
	for row := range strings.Lines(body) {
		row, _, _ = strings.Cut(" "+row, " #")
		row = andTrue().ReplaceAllString(row, "")
		row = orOnlySays().ReplaceAllString(row, "|| true")
		// A substitution is a command of its own, and must not cut the one around it in two.
		for inner := substitution().FindStringSubmatch(row); inner != nil; inner = substitution().FindStringSubmatch(row) {
			row = strings.Replace(row, inner[0], output, 1) + ";" + inner[1]
		}
		for _, text := range separators().Split(row, -1) {
			c := parse(dir, strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), "do "), " \t@+-(){}"))
			switch {
			case len(c.words) == 0 || slices.Contains([]string{"echo", "printf"}, c.words[0]) || strings.HasPrefix(c.words[0], "#"):
			case c.words[0] == "cd" || c.words[0] == "pushd":
				to := strings.Join(c.words[1:], " ")
				// An output is most often the script's own folder, and a variable that of a loop.
				roams = to == "" || strings.ContainsAny(to, "${") && !strings.HasPrefix(to, output)
				if next, found := t.moved(dir, to); found && !roams {
					dir = next
				}
			default:
				c.roams = roams
				all = append(all, c)
			}
		}
	}
	return all
}

// line is the command with a space on each side of every word, and programs without their folders and versions.
func (c command) line() string {
	words := slices.Clone(c.words)
	for i, word := range words {
		fetched := i > 0 && (c.words[i-1] == "run" && strings.Contains(word, "/") || strings.LastIndex(word, "@") > 0)
		if i == 0 || fetched || strings.Contains(word, "bin/") || strings.HasSuffix(word, "w") && strings.HasPrefix(word, "./") {
			words[i] = programVersion().ReplaceAllString(path.Base(word), "")
		}
	}
	return " " + strings.Join(words, " ") + " "
}

func (c command) has(words ...string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return slices.Contains(words, word) })
}

func (c command) equals(other command) bool { return c.dir == other.dir && c.line() == other.line() }

// among gives the first of the command's words that is in a list, or "".
func (c command) among(list []string) string {
	for _, word := range c.words {
		if slices.Contains(list, word) {
			return word
		}
	}
	return ""
}

// option gives the value of the first of some flags that the command has, or "".
func (c command) option(flags ...string) string {
	for i, word := range c.words {
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case !slices.Contains(flags, flag):
		case joined:
			return value
		case i+1 < len(c.words):
			return c.words[i+1]
		}
	}
	return ""
}

// anyOf matches one of the patterns as whole words of a line.
func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(" (?:" + strings.Join(patterns, "|") + ") ")
}
