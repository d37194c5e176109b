package redact

import "strings"

// escapes start a terminal's control sequence: as it is, and as JSON, source code and Cairn's own replies spell it.
var escapes = []string{"\x1b[", `\u001b[`, `\x1b[`, `\033[`, `\e[`, "<U+001B>["}

// throughColours searches text as a terminal shows it, and gives the places in text itself.
func throughColours(text string, search func(string) []span) []span {
	if !hasEscape(text) {
		return search(text)
	}
	shown := make([]byte, 0, len(text))
	origin := make([]int32, 0, len(text))
	for at := 0; at < len(text); {
		if length := escapeLength(text[at:]); length > 0 {
			at += length
			continue
		}
		shown = append(shown, text[at])
		origin = append(origin, int32(at))
		at++
	}
	found := search(string(shown))
	for i, secret := range found {
		found[i] = span{int(origin[secret.start]), int(origin[secret.end-1]) + 1}
	}
	return found
}

func hasEscape(text string) bool {
	if !strings.Contains(text, "[") {
		return false
	}
	for _, escape := range escapes {
		if strings.Contains(text, escape) {
			return true
		}
	}
	return false
}

// escapeLength is the length of the control sequence that text starts with, or 0.
func escapeLength(text string) int {
	if text[0] != '\x1b' && text[0] != '\\' && text[0] != '<' {
		return 0
	}
	if strings.HasPrefix(text, "\x1b(B") { // What `tput sgr0` sends before its reset.
		return len("\x1b(B")
	}
	for _, escape := range escapes {
		if !strings.HasPrefix(text, escape) {
			continue
		}
		end := forward(text, len(escape), func(c byte) bool { return isDigit(c) || c == ';' || c == ':' || c == '?' })
		if end < len(text) && isLetter(text[end]) {
			return end + 1
		}
	}
	return 0
}
