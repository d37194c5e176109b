// Package mention finds the paths and commands that an instruction file names, and decides which of them are gone.
package mention

import (
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/schemas/plain"
)

// Code is a span in backticks, or one line of a code block.
type Code struct {
	Text string
	Line int // from 1
	// Row is the whole line, and Lead the words between the previous span and this one.
	// In a code block, Lead is the comment on the line above.
	Row, Lead string
	// Block counts the code blocks from 1, and is 0 for a span. Language is what its fence names.
	Block    int
	Language string
}

// CodeIn lists the code of a Markdown text, in order.
func CodeIn(text string) []Code {
	var all []Code
	var fence plain.Fence
	var indented indentedBlock
	var language, comment string
	number, block := 0, 0
	for row := range strings.SplitSeq(text, "\n") {
		number++
		wasOpen := fence.Open()
		trimmed := strings.TrimSpace(row)
		fenced := fence.Takes(row)
		wasIndented := indented.open
		if indented.takes(row, fenced) && !wasIndented {
			block++
			language = ""
			comment = ""
		}
		switch {
		case !fenced && !indented.open:
			parts := strings.Split(row, "`")
			for i := 1; i < len(parts)-1; i += 2 {
				all = append(all, Code{Text: strings.TrimSpace(parts[i]), Line: number, Row: row, Lead: parts[i-1]})
			}
		case fenced && !wasOpen:
			block++
			language = strings.ToLower(strings.Trim(trimmed, "`~ "))
			comment = ""
		case strings.HasPrefix(trimmed, "```") || strings.HasPrefix(trimmed, "~~~"):
			language = "markdown" // A block that holds a fence shows how to write Markdown.
		case strings.HasPrefix(trimmed, "#"):
			comment = trimmed
		case trimmed != "":
			command, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(trimmed, "$ "), "PS> "), " #")
			all = append(all, Code{Text: strings.TrimSpace(command), Line: number, Row: row, Lead: comment, Block: block, Language: language})
			comment = ""
		}
	}
	return all
}

// indentedBlock follows the blocks of code that are indented and have no fence. Under an item of a list, such lines are its text.
type indentedBlock struct{ open, mayOpen, inList bool }

var listItem = lazy.Regexp(`^\s*([-*+]|\d+[.)])\s`)

func (b *indentedBlock) takes(row string, fenced bool) bool {
	if strings.TrimSpace(row) == "" {
		b.mayOpen = !b.inList
		return b.open
	}
	isIndented := strings.HasPrefix(row, "    ") || strings.HasPrefix(row, "\t")
	b.open = !fenced && isIndented && (b.open || b.mayOpen && !listItem().MatchString(row))
	b.inList = !b.open && (listItem().MatchString(row) || b.inList && (row[0] == ' ' || row[0] == '\t'))
	b.mayOpen = false
	return b.open
}

// MayBeCommand reports whether the code is a span, or in a block that a shell could run.
func (c Code) MayBeCommand() bool {
	switch c.Language {
	case "", "sh", "bash", "zsh", "fish", "shell", "console", "terminal", "powershell", "pwsh", "text":
		return true
	}
	return false
}
