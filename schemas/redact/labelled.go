package redact

import "strings"

// maxValue bounds each look ahead, so that a scan stays linear. A longer secret is still taken whole.
const maxValue = 512

// labelled finds the secrets that only their place gives away: in a URL, a header, an assignment or a flag.
func labelled(text string) []span {
	var found []span
	for at := 0; at < len(text); at++ {
		var secret span
		switch c := text[at]; {
		case c == ':' && strings.HasPrefix(text[at:], "://"):
			secret = urlSecret(text, at+len("://"))
		case c == ':' && strings.HasPrefix(text[at:], ":5432:"):
			secret = pgpassEntry(text, at)
		case c == ':' || c == '=':
			secret = assigned(text, at)
		case c == '>':
			secret = element(text, at)
		case c == '-' && at > 0 && isBlank(text[at-1]):
			secret = flagValue(text, at)
		case c == '@':
			secret = beforeHost(text, at)
		case lower(c) == 'b' && hasPrefixFold(text[at:], "bearer "):
			secret = credentials(text, at, 16)
		}
		if secret.end > secret.start {
			found = append(found, secret)
			at = max(at, secret.end-1)
		}
	}
	return found
}

// credentials reads an Authorization header's value, and leaves its scheme.
func credentials(text string, at, shortest int) span {
	basic := hasPrefixFold(text[at:], "basic ")
	if scheme := forward(text, at, func(c byte) bool { return isLetter(c) || c == '-' }); scheme < len(text) && text[scheme] == ' ' && scheme-at < 16 {
		at = forward(text, scheme, isBlank)
	}
	value := strings.TrimRight(text[at:forward(text, at, isToken)], ".")
	encoded := basic && len(value)%4 == 0 && has(value[min(1, len(value)):], isUpper) && has(value, isLower)
	if len(value) < shortest || !encoded && !looksRandom(value) || strings.HasPrefix(text[at+len(value):], "(") {
		return span{}
	}
	return span{at, at + len(value)}
}

// assigned reads `name = value` around the separator at at, in the spellings of common languages and files.
func assigned(text string, at int) span {
	nameEnd := backward(text, at, func(c byte) bool { return isBlank(c) || isQuote(c) || c == '\\' || c == ']' })
	name := text[backward(text, nameEnd, isName):nameEnd]
	kind := labelOf(name)
	if kind == ordinary {
		return span{}
	}
	after := at + 1
	if operator := text[at:min(at+2, len(text))]; operator == ":=" || operator == "=>" {
		after++
	} else if operator == "==" || operator == "::" {
		return span{}
	}
	start := forward(text, after, isBlank)
	if kind == header {
		return credentials(text, forward(text, start, func(c byte) bool { return isQuote(c) || c == '\\' }), 6)
	}
	secret := value(text, start, kind, text[at] == '=' && nameEnd == at && start == at+1)
	if secret == (span{}) && kind == password && text[at] == ':' && after == at+1 {
		return lastWord(text, start)
	}
	return secret
}

// lastWord reads a password of small letters, as in YAML. Only the end of the line tells it from a sentence or an argument.
func lastWord(text string, start int) span {
	end := forward(text, start, isLower)
	rest := forward(text, end, func(c byte) bool { return isBlank(c) || c == '.' || c == '\r' })
	if word := text[start:end]; len(word) < 6 || describes(word) || isPlaceholder(word) || rest < len(text) && text[rest] != '\n' && text[rest] != '#' {
		return span{}
	}
	return span{start, end}
}

// element reads <password>value</password>, around the end of its opening tag.
func element(text string, at int) span {
	nameStart := backward(text, at, isName)
	kind := labelOf(text[nameStart:at])
	if kind == ordinary || !strings.HasSuffix(text[:nameStart], "<") {
		return span{}
	}
	literal, _, closed := strings.Cut(text[at+1:min(at+maxValue, len(text))], "</"+text[nameStart:at+1])
	if !closed || !isSecret(literal, kind) {
		return span{}
	}
	return span{at + 1, at + 1 + len(literal)}
}

// flagValue reads `--password value`.
func flagValue(text string, at int) span {
	end := forward(text, at, isName)
	flag := text[at:end]
	start := forward(text, end, isBlank)
	if kind := labelOf(flag); start > end && strings.HasPrefix(flag, "--") && (kind == password || kind == key) {
		return value(text, start, kind, false)
	}
	return span{}
}

// value reads the value at start, and gives it if it is a literal secret.
// Tight means name=value with no space, as in a shell, a query or an .env file.
func value(text string, start int, kind label, tight bool) span {
	if opening := forward(text, start, func(c byte) bool { return c == '\\' }); opening < len(text) && isQuote(text[opening]) {
		quote := text[start : opening+1]
		start = opening + 1
		end := start
		for end < len(text) && text[end] != '\n' && !strings.HasPrefix(text[end:], quote) {
			if text[end] == '\\' && end+1 < len(text) {
				end++
			}
			end++
		}
		// In `"password=" + name` the quote closes a string; it does not open one.
		if literal := text[start:end]; literal != "" && strings.IndexByte(" ,)+;", literal[0]) < 0 && isSecret(literal, kind) {
			return span{start, end}
		}
		return span{}
	}

	inValue := func(c byte) bool {
		return c > ' ' && c <= '~' && !isQuote(c) && strings.IndexByte(`,;()[]{}<>\`, c) < 0
	}
	end := forward(text[:min(start+maxValue, len(text))], start, inValue)
	bare := strings.TrimRight(text[start:end], ".:")
	if next := strings.IndexByte(bare, '&'); next >= 0 && strings.Contains(bare[next:], "=") {
		bare = bare[:next]
	}
	if isCode(bare, text[start+len(bare):], tight) || !isSecret(bare, kind) {
		return span{}
	}
	if len(bare) == maxValue {
		return span{start, forward(text, end, inValue)}
	}
	return span{start, start + len(bare)}
}
