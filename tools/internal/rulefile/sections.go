package rulefile

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxChars is the size past which a text is split, so that several rules fit in one brief.
const MaxChars = 2000

// Section is a part of a rule file that can stand as one rule.
type Section struct {
	Text  string
	Trail []string // the headings that lead to it, its own last
	// Above are the headings of Trail that Text does not show.
	Above       []string
	First, Last int  // line numbers
	Whole       bool // it is all of the file
	Titled      bool // it is all that stands under the last heading of Trail, and no other has that title
}

// Sections splits the file at headings, as far as needed to get each part
// under MaxChars, and then between paragraphs. A code block is never split.
func (d *Document) Sections() []Section {
	s := splitter{lines: d.lines, offsets: make([]int, len(d.lines)+1), titles: map[string]int{}}
	for i, l := range d.lines {
		s.offsets[i+1] = s.offsets[i]
		if !l.blank() {
			s.offsets[i+1] += utf8.RuneCountInString(l.text) + 1
		}
		s.titles[strings.ToLower(l.title)]++
	}
	if !slices.ContainsFunc(d.lines, func(l line) bool { return l.says() && !isFileName(l.title) }) {
		return nil
	}
	if s.fits(0, len(d.lines)) {
		s.add(0, len(d.lines), nil).Whole = !d.cut
	} else {
		s.split(0, len(d.lines), nil)
	}
	return s.sections
}

// isFileName reports whether a title only repeats a file's name, as in "# AGENTS.md".
func isFileName(title string) bool {
	return strings.HasSuffix(title, ".md") && !strings.Contains(title, " ")
}

type splitter struct {
	lines    []line
	offsets  []int // characters before each line
	titles   map[string]int
	sections []Section
}

func (s *splitter) fits(from, to int) bool { return s.offsets[to]-s.offsets[from] <= MaxChars }

// split divides lines that are too long for one rule. With a trail, the first is its last heading.
func (s *splitter) split(from, to int, trail []string) {
	body := from + min(len(trail), 1)
	child := s.nextHeading(body, to, 6)
	if slices.ContainsFunc(s.lines[body:child], line.says) {
		s.paragraphs(from, child, trail)
	}
	for child < to {
		end := s.nextHeading(child+1, to, s.lines[child].level)
		title := s.lines[child].title
		if inner := append(slices.Clip(trail), title); s.fits(child, end) {
			s.add(child, end, inner).Titled = s.titles[strings.ToLower(title)] == 1
		} else {
			s.split(child, end, inner)
		}
		child = end
	}
}

func (s *splitter) nextHeading(from, to, deepest int) int {
	for from < to && (s.lines[from].level == 0 || s.lines[from].level > deepest) {
		from++
	}
	return from
}

// paragraphs divides text with no heading in it, at the best break that keeps each part small.
func (s *splitter) paragraphs(from, to int, trail []string) {
	for from < to {
		end, best := to, 0
		for at := from + 1; at < to && !s.fits(from, to) && (best == 0 || s.fits(from, at)); at++ {
			if quality := s.breakBefore(at); quality > 0 && quality >= best && s.offsets[at]-s.offsets[from] > MaxChars/4 {
				end, best = at, quality
			}
		}
		if slices.ContainsFunc(s.lines[from:end], line.says) {
			s.add(from, end, trail)
		}
		from = end
	}
}

// breakBefore rates the place before a line: 2 between paragraphs or list items, 1 inside one, 0 in code.
func (s *splitter) breakBefore(at int) int {
	l := s.lines[at]
	switch {
	case l.blank() || l.fenced && !l.opens:
		return 0
	case l.opens || l.text[0] == ' ' || l.text[0] == '\t':
		return 1
	case s.lines[at-1].blank() || listItem(l.text):
		return 2
	default:
		return 1
	}
}

func listItem(text string) bool {
	marker, _, _ := strings.Cut(strings.TrimLeft(text, "0123456789"), " ")
	return len(marker) == 1 && strings.ContainsAny(marker, "-*+.)")
}

func (s *splitter) add(from, to int, trail []string) *Section {
	for s.lines[from].blank() {
		from++
	}
	for to-1 > from && (s.lines[to-1].blank() || !s.lines[to-1].fenced && strings.TrimSpace(s.lines[to-1].text) == "---") {
		to--
	}
	above := trail
	if len(trail) > 0 && s.lines[from].level > 0 {
		above = trail[:len(trail)-1]
	}
	s.sections = append(s.sections, Section{
		Text: join(s.lines[from:to]), Trail: trail, First: from + 1, Last: to,
		Above: slices.DeleteFunc(slices.Clone(above), isFileName),
	})
	return &s.sections[len(s.sections)-1]
}
