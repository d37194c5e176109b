package outline

import (
	"path"
	"strings"
)

// blocks is how a language shows where a declaration ends.
type blocks int

const (
	braces blocks = iota
	indentation
	endKeyword
	sections
)

type language struct {
	blocks       blocks
	lineComment  string
	blockComment bool // /* */
	backticks    bool // they quote a string of many lines
	script       bool // JavaScript: /.../ literals, and escapes and ${holes} between backticks
	charQuotes   bool // ' quotes one character, or starts a lifetime
	longStrings  bool // "..." may hold line ends
	data         bool // keys and values: every key may hold others, and brackets are text
	typeFirst    bool // a type comes before the name that it declares
	namesFirst   bool // Go's fields and grouped declarations have no keyword
	sql          bool
	tables       bool // a [header] holds the keys below it

	// Only a careful outline has these.
	careful  bool
	heredocs bool // it also has quotes that run over lines
	shell    bool
	unknown  bool // nothing is sure: neither where a declaration ends, nor what indentation means

	quotedKeys bool // the strings that open a block name it
	stages     bool // a Dockerfile
	underlines bool // reStructuredText
}

// freeForm are the extensions of the languages with braces in which indentation is known to mean nothing.
const freeForm = "go js jsx mjs cjs ts tsx mts cts rs c h cc cpp cxx hpp hh m mm java cs dart kt kts swift php groovy gradle zig proto " +
	"css scss less json jsonc sql sh bash zsh pl pm r toml tf graphql"

// interpreters maps the program of a script's first line to the extension of its language.
var interpreters = map[string]string{"sh": "sh", "bash": "sh", "dash": "sh", "zsh": "sh", "python": "py", "ruby": "rb", "perl": "pl", "node": "js", "lua": "lua"}

// carefulLanguageOf also reads a script's first line, and says what it does not know.
func carefulLanguageOf(file string, lines []string) language {
	if path.Ext(file) == "" && len(lines) > 0 && strings.HasPrefix(lines[0], "#!") {
		for _, word := range strings.Fields(lines[0]) {
			if extension := interpreters[strings.TrimRight(path.Base(word), "0123456789.")]; extension != "" {
				file += "." + extension
				break
			}
		}
	}
	extension := strings.TrimPrefix(strings.ToLower(path.Ext(file)), ".")
	l := languageOf(file)
	l.careful = true
	l.shell = oneOf(extension, "sh bash zsh")
	l.heredocs = l.shell || oneOf(extension, "rb rake cr pl pm php tf")
	l.unknown = l.blocks == braces && !oneOf(extension, freeForm)
	l.tables = oneOf(extension, "toml ini cfg")
	l.quotedKeys = oneOf(extension, "json jsonc json5 tf tfvars hcl")
	l.underlines = extension == "rst"
	name := strings.ToLower(path.Base(file))
	l.stages = strings.Contains(name, "dockerfile") && l.unknown || name == "containerfile"
	return l
}

func languageOf(file string) language {
	slashes := language{lineComment: "//", blockComment: true}
	switch name := strings.ToLower(path.Base(file)); strings.TrimPrefix(path.Ext(name), ".") {
	case "md", "markdown", "mdx", "mdc":
		return language{blocks: sections}
	case "py", "pyi", "pyx", "bzl", "star", "gd", "nim", "coffee":
		return language{blocks: indentation, lineComment: "#"}
	case "hs", "elm":
		return language{blocks: indentation, lineComment: "--", charQuotes: true}
	case "yaml", "yml", "mk", "sass", "pug":
		return language{blocks: indentation, lineComment: "#", data: true}
	case "rb", "rake", "ex", "exs", "cr", "jl":
		return language{blocks: endKeyword, lineComment: "#"}
	case "lua":
		return language{blocks: endKeyword, lineComment: "--"}
	case "sql":
		return language{lineComment: "--", blockComment: true, sql: true}
	case "sh", "bash", "zsh", "pl", "pm", "r", "ps1", "toml", "tf", "graphql":
		return language{lineComment: "#"}
	case "go":
		slashes.backticks, slashes.namesFirst = true, true
	case "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte":
		slashes.backticks, slashes.script = true, true
	case "rs":
		slashes.charQuotes, slashes.longStrings = true, true
	case "c", "h", "cc", "cpp", "cxx", "hpp", "hh", "m", "mm", "java", "cs", "dart":
		slashes.typeFirst = true
	case "":
		if strings.HasSuffix(name, "makefile") || name == "justfile" {
			return language{blocks: indentation, lineComment: "#", data: true}
		}
		return language{lineComment: "#"}
	}
	return slashes
}

// IndentationMatters reports whether moving one line of this file left or right can change its meaning.
func IndentationMatters(file string) bool { return languageOf(file).blocks == indentation }
