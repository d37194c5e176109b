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
		return language{lineComment: "--", blockComment: true}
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
