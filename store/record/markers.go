package record

import (
	"fmt"
	"iter"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// checkMarkers finds what a merge left. A line of ======= alone underlines a heading, and is not one.
func checkMarkers(text, fix string) error {
	if !strings.Contains(text, "<<<<<<<") && !strings.Contains(text, ">>>>>>>") {
		return nil
	}
	for number, line := range unfencedLines(text) {
		if word, _, _ := strings.Cut(line, " "); len(word) >= 7 && (strings.Trim(word, "<") == "" || strings.Trim(word, ">") == "") {
			return &schemas.Problem{Code: schemas.ProblemMergeMarkers, Cause: fmt.Sprintf("line %d is a merge conflict marker", number), Fix: fix}
		}
	}
	return nil
}

// unfencedLines gives the numbered lines outside fenced examples. A fence that never closes hides nothing.
func unfencedLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		lines := strings.Split(text, "\n")
		var fence plain.Fence
		opened := 0
		for i, line := range lines {
			if !fence.Open() {
				opened = i
			}
			if !fence.Takes(line) && !yield(i+1, line) {
				return
			}
		}
		for i := opened; fence.Open() && i < len(lines); i++ {
			if !yield(i+1, lines[i]) {
				return
			}
		}
	}
}
