package redact

import "strings"

const (
	armourBegin = "-----BEGIN"
	armourEnd   = "-----END"
	// minKeyLine is the shortest run of base64 that counts as key material and not as a word.
	minKeyLine = 16
)

// privateKeys finds PEM and PGP private keys, also those whose end was cut off.
// A header that no key material follows is only talk about keys.
func privateKeys(text string) []span {
	var found []span
	for at := 0; ; {
		offset := strings.Index(text[at:], armourBegin)
		if offset < 0 {
			return found
		}
		start := at + offset
		at = armourLineEnd(text, start+len(armourBegin))
		if !strings.Contains(text[start:at], "PRIVATE KEY") {
			continue
		}
		body, _, _ := strings.Cut(text[at:], armourBegin)
		material := keyMaterial(body)
		if closing := strings.Index(body, armourEnd); closing >= 0 && (material > 0 || hasKeyLine(body[:closing])) {
			material = armourLineEnd(body, closing+len(armourEnd))
		}
		if material > 0 {
			at += material
			found = append(found, span{start, at})
		}
	}
}

func armourLineEnd(text string, at int) int {
	at = forward(text, at, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
	return forward(text[:min(at+len("-----"), len(text))], at, func(c byte) bool { return c == '-' })
}

func hasKeyLine(body string) bool {
	for at := 0; at < len(body); at++ {
		end := forward(body, at, isBase64)
		if end-at >= 2*minKeyLine {
			return true
		}
		at = end
	}
	return false
}

// keyMaterial gives the length of the headers and base64 lines that body starts with.
func keyMaterial(body string) int {
	end := 0
	for at := 0; ; {
		gap := at
		at = skipLineBreaks(body, at)
		run := forward(body, at, isBase64)
		switch {
		case end == 0 && isArmourHeader(body[at:]):
			at = forward(body, at, func(c byte) bool { return c != '\n' && c != '\\' })
		case run-at >= minKeyLine:
			at, end = run, run
		default:
			// The line that was cut off is short, and stands alone.
			alone := strings.ContainsAny(body[gap:at], "\n\\") && (run == len(body) || body[run] != ' ')
			if run > at && alone && (end > 0 || has(body[at:run], isUpper)) {
				return run
			}
			return end
		}
	}
}

func isArmourHeader(line string) bool {
	for _, name := range []string{"Proc-Type:", "DEK-Info:", "Version:", "Comment:"} {
		if strings.HasPrefix(line, name) {
			return true
		}
	}
	return false
}

// skipLineBreaks also skips what quoting a key in JSON, in code or in a message puts between its lines.
func skipLineBreaks(text string, at int) int {
	for {
		at = forward(text, at, func(c byte) bool { return c <= ' ' || c == '>' || c == '#' || isQuote(c) })
		if !strings.HasPrefix(text[at:], `\n`) && !strings.HasPrefix(text[at:], `\r`) {
			return at
		}
		at += 2
	}
}
