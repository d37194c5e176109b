// Package redact finds the credentials and the private passages in a text, and replaces them.
package redact

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"sync/atomic"
)

// Marker stands where a secret was.
const Marker = "[REDACTED]"

// shortest is the length below which no text holds a secret and what gives it away.
const shortest = 8

// span is the place of a secret in a text.
type span struct{ start, end int }

// A server sends the same records again and again, so the hashes of texts that held no secret are kept.
var (
	cleanSeed = maphash.MakeSeed()
	clean     [4096]atomic.Uint64
)

// Text replaces each secret in text with Marker, and counts them. A second call changes nothing.
func Text(text string) (string, int) {
	if len(text) < shortest {
		return text, 0
	}
	hash := maphash.String(cleanSeed, text)
	slot := &clean[hash%uint64(len(clean))]
	if slot.Load() == hash {
		return text, 0
	}
	text, total := replaceAll(text, func(string) string { return Marker })
	if total == 0 {
		slot.Store(hash)
	}
	return text, total
}

// Lines redacts a whole file, so that any of its lines can be shown alone: what gives a secret away
// is often on another line. A secret of several lines leaves a Marker on each, so the lines keep their numbers.
func Lines(lines []string) []string {
	if len(lines) == 0 {
		return nil
	}
	text, _ := replaceAll(strings.Join(lines, "\n"), func(secret string) string {
		masked := strings.Split(secret, "\n")
		for i, part := range masked {
			if part != "" {
				masked[i] = Marker
			}
		}
		return strings.Join(masked, "\n")
	})
	return strings.Split(text, "\n")
}

func replaceAll(text string, mask func(secret string) string) (string, int) {
	total := 0
	for {
		// A replacement gives its neighbours a new boundary, so look again after any.
		redacted, count := replace(text, throughColours(text, find), mask)
		if redacted == text {
			return text, total
		}
		text = redacted
		total += count
	}
}

func find(text string) []span {
	return slices.Concat(privatePassages(text), privateKeys(text), labelled(text), byWord(text), tableColumns(text), tokens(text))
}

// replace puts one mask for each group of overlapping spans.
func replace(text string, spans []span, mask func(secret string) string) (string, int) {
	if len(spans) == 0 {
		return text, 0
	}
	for i, secret := range spans {
		spans[i] = overMarkers(text, secret)
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var groups []span
	for _, secret := range spans {
		if last := len(groups) - 1; last >= 0 && secret.start < groups[last].end {
			groups[last].end = max(groups[last].end, secret.end)
		} else {
			groups = append(groups, span{secret.start, max(secret.start, secret.end)})
		}
	}
	var out strings.Builder
	done := 0
	for _, secret := range groups {
		out.WriteString(text[done:secret.start])
		out.WriteString(mask(text[secret.start:secret.end]))
		done = secret.end
	}
	out.WriteString(text[done:])
	return out.String(), len(groups)
}

// overMarkers widens a span that starts or ends inside a Marker, as one can where a look ahead ran out.
func overMarkers(text string, secret span) span {
	for offset := 1; offset < len(Marker); offset++ {
		if secret.start >= offset && strings.HasPrefix(text[secret.start-offset:], Marker) {
			secret.start -= offset
		}
		if secret.end >= offset && strings.HasPrefix(text[secret.end-offset:], Marker) {
			secret.end += len(Marker) - offset
		}
	}
	return secret
}

// Named redacts a value that stands under a name: a key of a map, a variable or a flag.
func Named(name, value string) (string, int) {
	kind := labelOf(name)
	if kind == header {
		if secret := credentials(value, 0, 6); secret.end > 0 {
			rest, count := Text(value[secret.end:])
			return value[:secret.start] + Marker + rest, count + 1
		}
	}
	if isSecret(value, kind) && !strings.HasPrefix(value, "--") {
		return Marker, 1
	}
	return Text(value)
}

// Answer redacts the answer to a topic, which is a name or a question. Most answers about a password are not one.
func Answer(topic, value string) (string, int) {
	if answers(topic, strings.Trim(value, " \n\"'`")) {
		return Marker, 1
	}
	return Text(value)
}
