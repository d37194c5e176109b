package redact

import "strings"

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }
func isName(c byte) bool   { return isAlnum(c) || c == '_' || c == '-' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '=' }
func isToken(c byte) bool  { return isBase64(c) || c == '_' || c == '-' || c == '.' || c == '~' }

func lower(c byte) byte {
	if isUpper(c) {
		return c + 'a' - 'A'
	}
	return c
}

// forward gives the end of the run that starts at at.
func forward(text string, at int, in func(byte) bool) int {
	for at < len(text) && in(text[at]) {
		at++
	}
	return at
}

// backward gives the start of the run that ends at at.
func backward(text string, at int, in func(byte) bool) int {
	for at > 0 && in(text[at-1]) {
		at--
	}
	return at
}

func has(text string, in func(byte) bool) bool {
	return forward(text, 0, func(c byte) bool { return !in(c) }) < len(text)
}

func only(text string, in func(byte) bool) bool { return forward(text, 0, in) == len(text) }

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}

// isHash reports whether text could be a commit hash, a digest or a UUID.
func isHash(text string) bool {
	return only(text, func(c byte) bool { return isDigit(c) || c == '-' || 'a' <= lower(c) && lower(c) <= 'f' })
}

// looksRandom tells a generated string from a word or an identifier, whose letters come in longer runs of one case.
func looksRandom(text string) bool {
	if has(text, isDigit) {
		return has(text, isLetter)
	}
	flips := 0
	for i := 1; i < len(text); i++ {
		if isLower(text[i-1]) && isUpper(text[i]) || isUpper(text[i-1]) && isUpper(text[i]) {
			flips++
		}
	}
	return len(text) >= 16 && flips*3 >= len(text) && has(text, isLower)
}
