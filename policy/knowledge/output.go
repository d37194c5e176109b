package knowledge

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/schemas/terms"
)

// An output is what a program printed, without what differs from one run to the next.
type output struct {
	text  string
	words []uint64 // in order
	set   terms.Set
	// names are quoted words, libraries and error codes. Two errors with one wording but other names are not the same error.
	names terms.Set
}

// outputEnds is how much is read of each end of a long output. The first error and the summary are there.
const outputEnds = 32 << 10

type outputPatterns struct{ escape, code, volatile, quoted, library *regexp.Regexp }

var patterns = sync.OnceValue(func() outputPatterns {
	return outputPatterns{
		escape: regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`),
		code:   regexp.MustCompile(`\b[A-Z]{1,4}-?\d{3,5}\b|(?i:\b(?:status|code|http(?:/[\d.]+)?|errno|error|sqlstate)\b[ :=]{1,3})(\d{3,5})\b`),
		// Paths and URLs, a file with a line, all that starts with a digit, hashes, and the words of a date.
		volatile: regexp.MustCompile(`[\w.~@:+%=?&#-]*[/\\][\w.~@:+%=?&#/\\-]*|[\w.-]+\.[A-Za-z]\w{0,5}(?:[:(]\d+|", line)|\blocalhost\b|\b\d[\w.:-]*|\b[a-fA-F]+\d[\da-fA-F]*\b[\da-fA-F-]*` +
			`|\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|UTC|GMT)\b`),
		quoted:  regexp.MustCompile("\\B['\"`‘]([\\pL_@$][\\w@$.-]*)['\"`’]"),
		library: regexp.MustCompile(`\b([\w+-]+)\.(?:so|dylib|dll)\b`),
	}
})

func readOutput(text string) output {
	if text == "" {
		return output{}
	}
	if len(text) > 2*outputEnds {
		text = text[:outputEnds] + "\n" + text[len(text)-outputEnds:]
	}
	p := patterns()
	text = p.escape.ReplaceAllString(text, "")
	var codes, quoted []string
	for _, match := range p.code.FindAllStringSubmatch(text, -1) {
		codes = append(codes, match[0])
		if match[1] != "" {
			codes[len(codes)-1] = match[1]
		}
	}
	text = p.volatile.ReplaceAllString(text, " ")
	for _, match := range slices.Concat(p.quoted.FindAllStringSubmatch(text, -1), p.library.FindAllStringSubmatch(text, -1)) {
		quoted = append(quoted, match[1])
	}

	o := output{text: strings.TrimSpace(text + " " + strings.Join(codes, " ")), set: subject(text), names: subject(strings.Join(append(codes, quoted...), " "))}
	for term := range terms.Of(text) {
		if o.set.Has(term) {
			o.words = append(o.words, term.Hash)
		}
	}
	return o
}

// repeats reports whether this output holds a known error, or is a telling part of it.
func (o output) repeats(known output) bool {
	if len(known.set) == 0 {
		return len(known.names) > 0 && known.names.Shared(o.names) == len(known.names)
	}
	// One word, such as "timeout", tells nothing in a long output.
	if len(known.set) == 1 && len(known.names) == 0 && len(o.set) > 3 {
		return false
	}
	return o.holds(known) || len(o.set) >= 3 && known.holds(o)
}

// holds reports whether all names and nearly all words of a part stand close together in this output.
func (o output) holds(part output) bool {
	for name := range part.names {
		_, named := o.names[name]
		if _, written := o.set[name]; !named && !written {
			return false
		}
	}
	needed := (len(part.set)*17 + 19) / 20
	width := 2*len(part.words) + 4
	inWindow := map[uint64]int{}
	for i, word := range o.words {
		if _, wanted := part.set[word]; wanted {
			inWindow[word]++
		}
		if i >= width {
			if left := o.words[i-width]; inWindow[left] > 1 {
				inWindow[left]--
			} else {
				delete(inWindow, left)
			}
		}
		if len(inWindow) >= needed {
			return true
		}
	}
	return false
}
