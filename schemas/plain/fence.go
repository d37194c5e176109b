package plain

import "strings"

// Fence follows the fenced code blocks of a Markdown text. Its zero value is outside any.
type Fence struct{ marks string }

// Open reports whether the lines so far end inside a block.
func (f *Fence) Open() bool { return f.marks != "" }

// Takes reads the next line, and reports whether it belongs to a block, as the two fences do too.
func (f *Fence) Takes(line string) bool {
	line = strings.TrimSpace(line)
	if f.Open() {
		if strings.HasPrefix(line, f.marks) && strings.Trim(line, f.marks[:1]) == "" {
			f.marks = ""
		}
		return true
	}
	line = strings.TrimLeft(line, "-*+.0123456789 ") // A list item may open one.
	for _, mark := range []string{"`", "~"} {
		info := strings.TrimLeft(line, mark)
		if length := len(line) - len(info); length >= 3 && !strings.Contains(info, "`") {
			f.marks = line[:length]
		}
	}
	return f.Open()
}
