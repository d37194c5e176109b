package redact

import (
	"slices"
	"strings"
)

const (
	// nearBytes and nearWords bound the way from a name to its value.
	nearBytes = 120
	nearWords = 6
)

var (
	// linkWords say that the value comes next.
	linkWords = []string{"is", "was", "are", "to", "by", "be", "as", "s", "now", "becomes", "remains", "ist", "est", "es"}
	// valueWords name the field that holds the value, where the name has a field of its own.
	valueWords = []string{"value", "default", "body"}
	// markupWords belong to the notation: types, tags and encodings.
	markupWords = []string{"string", "str", "text", "n", "b", "i", "em", "strong", "code", "td", "th", "dd", "dt", "br", "sh", "bash", "base64", "hex", "pass"}
)

// way is what lies between a name and the word that is being judged.
type way struct {
	words   int  // plain words
	linked  bool // a separator or a link word came last, or nothing at all
	stated  bool // the notation says that this is the name's value
	listed  bool // a comma or a slash came last
	newLine bool
}

// nearby finds the value that follows a credential's name in a sentence, a table, markup or code.
// The further it stands from the name, the more it must look like a secret.
func nearby(text string, name span, kind label) span {
	w := way{linked: true, stated: statesValue(text, name)}
	limit := min(name.end+nearBytes, len(text))
	for at := name.end; at < limit && w.words <= nearWords; {
		if !isAlnum(text[at]) {
			if strings.HasPrefix(text[at:], Marker) || !w.pass(text, at) {
				return span{}
			}
			at++
			continue
		}
		word := wordAt(text, at)
		literal := text[word.start:word.end]
		switch {
		case isOneOf(literal, valueWords):
			w = way{linked: true, stated: w.words == 0, words: w.words}
		case isOneOf(literal, markupWords):
		case isOneOf(literal, linkWords) && !w.newLine:
			w.linked = true
			w.stated = w.words == 0 && literal != "to" && literal != "as"
		case w.accepts(text, word, kind):
			return wholeValue(text, word)
		case w.newLine:
			return span{}
		default:
			w = way{words: w.words + 1}
		}
		at = word.end
	}
	return span{}
}

// statedFirst finds a value that comes before its name, as in "X is the admin password" or "use X as the password".
func statedFirst(text string, name span, kind label) span {
	from := max(0, name.start-nearBytes/4)
	link := strings.LastIndex(text[from:name.start], " is ")
	link = max(link, strings.LastIndex(text[from:name.start], " as "))
	if link < 0 || kind > key || has(text[from+link:name.start], func(c byte) bool { return !isAlnum(c) && c != ' ' }) {
		return span{}
	}
	end := backward(text, from+link, func(c byte) bool { return isQuote(c) || c == '*' })
	start := backward(text, end, inWord)
	start = forward(text[:end], start, func(c byte) bool { return c == '*' })
	verb, rest, _ := strings.Cut(text[from+link+1:], " ")
	article, _, _ := strings.Cut(rest, " ")
	introduced := isOneOf(article, []string{"the", "our", "my", "your"}) || verb == "as" && rest == text[name.start:]
	if start == end || !introduced || !fits(text[start:end], kind, false) {
		return span{}
	}
	return span{start, end}
}

// statesValue reports whether a name takes its value with no separator, as in SQL and in a setter.
func statesValue(text string, name span) bool {
	word, rest := text[name.start:name.end], text[name.end:]
	return !has(word, isLower) && strings.HasPrefix(rest, " ") || word == "password" && strings.HasPrefix(rest, " '") && strings.HasSuffix(text[:name.start], "with ") ||
		hasPrefixFold(word, "set") && strings.HasPrefix(rest, "(")
}

// pass takes in one character between words, and reports whether the value can still follow.
func (w *way) pass(text string, at int) bool {
	switch text[at] {
	case '\n':
		if w.words > 0 && !w.linked {
			return false
		}
		w.newLine = true
	case ':', '=':
		if strings.HasPrefix(text[at:], "==") {
			return false
		}
		w.linked = true
		w.stated = w.words == 0
		w.listed = w.words == 1
	case '|', '>':
		w.linked = true
	case ',', '/':
		w.listed = true
		w.stated = false
	case ')', ']', '}':
		w.stated = false
	case '\\':
		return w.words == 0 // An escaped line break ends a sentence as a real one does.
	case ';', '&':
		return false
	case '.', '?', '!':
		return at+1 < len(text) && text[at+1] > ' ' || text[at] == '?'
	}
	return true
}

func (w way) accepts(text string, word span, kind label) bool {
	literal, rest := text[word.start:word.end], text[word.end:]
	quoted := isQuote(text[word.start-1]) && rest != "" && isQuote(rest[0])
	isCall := rest != "" && strings.IndexByte("([", rest[0]) >= 0
	isKey := strings.HasPrefix(strings.TrimLeft(rest, `"' `), ":") || strings.HasPrefix(strings.TrimLeft(rest, " "), "=") && !isGenerated(literal)
	switch {
	case isCall, isKey, isPlaceholder(literal), strings.IndexByte("$.{", text[word.start-1]) >= 0:
		return false
	case w.newLine && !quoted && rest != "" && strings.IndexByte("\r\n<`", rest[0]) < 0:
		return false
	case kind == account:
		return (w.words == 1 || quoted && strings.HasPrefix(rest[1:], ")")) && w.listed && isPasswordLike(literal) || w.words == 0 && fits(literal, maybeKey, false)
	case kind == password && w.stated && quoted && !strings.HasSuffix(text[:word.start], "by `") && !w.newLine && len(literal) >= 4 && isPlainPassword(literal):
		return true
	case kind == key && w.stated && quoted && len(literal) >= 8 && isPasswordLike(literal):
		return true
	case w.words > 0 && strings.HasPrefix(literal, "0x"):
		return false // An address in memory.
	case !w.linked:
		return kind != maybeKey && fits(literal, maybeKey, false)
	}
	return fits(literal, kind, w.words == 0 || isStated(text[:word.start]))
}

// isStated reports whether text ends in "is", and any markup that opens a value.
func isStated(text string) bool { return strings.HasSuffix(strings.TrimRight(text, " :*`'\""), " is") }

// isPlainPassword reports whether a quoted word can be a password, though it does not look generated.
func isPlainPassword(word string) bool {
	return (only(word, isLower) || only(word, isDigit)) && !describes(word) && wordLabel(word) == ordinary
}

// fits reports whether a word looks like a secret of this kind. A digest does only where its name leaves no doubt.
func fits(word string, kind label, certain bool) bool {
	if isHash(word) {
		return certain && kind != maybeKey && (isGenerated(word) || kind == password && len(word) >= 6 && looksRandom(word))
	}
	return isGenerated(word) || kind == password && isPasswordLike(word) || kind == key && certain && len(word) >= 12 && isPasswordLike(word) && changes(word) >= 4
}

func isOneOf(word string, words []string) bool {
	return slices.ContainsFunc(words, func(known string) bool { return len(known) == len(word) && strings.EqualFold(known, word) })
}

// inWord reports whether a character can be part of an unquoted secret.
func inWord(c byte) bool {
	return c > ' ' && c <= '~' && !isQuote(c) && strings.IndexByte(`,;()[]{}<>|\`, c) < 0
}

// wordAt gives the word that starts at at, without the punctuation or emphasis that follows it.
func wordAt(text string, at int) span {
	end := forward(text[:min(at+maxValue, len(text))], at, func(c byte) bool { return inWord(c) && c != ':' && c != '=' })
	if strings.HasPrefix(text[end:], "://") {
		end = forward(text[:min(at+maxValue, len(text))], end, inWord)
	} else if next := strings.LastIndexByte(text[at:end], '&'); next > 0 && strings.HasPrefix(text[end:], "=") {
		end = at + next // The next parameter of a query.
	}
	return span{at, at + len(strings.TrimRight(text[at:end], ".*_?"))}
}

// wholeValue widens a word to the symbols that start it, and to the padding that ends it.
func wholeValue(text string, word span) span {
	word.start = backward(text, word.start, func(c byte) bool { return strings.IndexByte("!@#%^+", c) >= 0 })
	if word.end-word.start >= maxValue-len("...") {
		word.end = forward(text, word.end, isToken)
	}
	word.end = forward(text, word.end, func(c byte) bool { return c == '=' })
	return word
}
