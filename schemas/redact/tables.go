package redact

import "strings"

// tableColumns finds the secrets in a Markdown table whose heading names a credential.
func tableColumns(text string) []span {
	if !strings.Contains(text, "|") {
		return nil
	}
	var found []span
	var headings []string
	previous, next := "", 0
	for line := range strings.Lines(text) {
		at := next
		next += len(line)
		switch {
		case !strings.Contains(line, "|"):
			headings = nil
		case strings.Contains(line, "-") && strings.Trim(line, "|-:> \t\r\n") == "":
			headings = strings.Split(previous, "|")
		case headings != nil:
			found = append(found, rowSecrets(headings, line, at)...)
		}
		previous = line
	}
	return found
}

func rowSecrets(headings []string, row string, at int) (found []span) {
	const markup = " \t\r\n*`"
	for column, cell := range strings.Split(row, "|") {
		word := strings.Trim(cell, markup)
		if column < len(headings) && word != "" && answers(strings.Trim(headings[column], markup), word) {
			start := at + strings.Index(cell, word)
			found = append(found, span{start, start + len(word)})
		}
		at += len(cell) + len("|")
	}
	return found
}

// answers reports whether a single word is the secret that a name, a heading or a question asks for.
func answers(topic, word string) bool {
	if isPlaceholder(word) || strings.ContainsAny(word, " \n") {
		return false
	}
	if labelOf(topic) == password && len(word) >= 6 && isPlainPassword(word) {
		return true
	}
	for at := 0; at < len(topic); at++ {
		end := forward(topic, at, isName)
		if kind := labelAt(topic, span{at, end}); kind != ordinary && kind != account && fits(word, kind, true) {
			return true
		}
		at = end
	}
	return false
}
