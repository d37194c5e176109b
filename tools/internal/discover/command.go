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
	// unheeded says that the script throws its status away.
	unheeded bool
	script   string // the file that it stands in
	job      string // of CI, if it is one's step
}

var (
	shellWord      = lazy.Regexp(`(?:"[^"]*"|'[^']*'|\S)+`)
	assignment     = lazy.Regexp(`^[A-Za-z_]\w*=`)
	programVersion = lazy.Regexp(`\b(@.*|\.phar|-(v\d[\d.]*)?)$`)
	quotes         = strings.NewReplacer(`"`, "", `'`, "")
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

// names reports whether an argument is a folder, or lies in it.
func (c command) names(dir string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return under(path.Join(c.dir, word), dir) })
}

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
