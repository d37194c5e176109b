package redact

import "strings"

// urlSecret reads the address that follows a scheme: a password, a token in the user's place, or a webhook's last step.
func urlSecret(text string, at int) span {
	url := text[at:forward(text[:min(at+maxValue, len(text))], at, func(c byte) bool { return c > ' ' && !isQuote(c) && c != ')' })]
	user := forward(url, 0, isName)
	authority, path, _ := strings.Cut(url, "/")
	if strings.Contains(authority[user:], "@") && isGenerated(url[:user]) {
		return span{at, at + strings.LastIndexByte(authority, '@')}
	}
	if secret := urlPassword(text, at); secret.end > 0 {
		return secret
	}
	path, _, _ = strings.Cut(strings.TrimRight(path, ".,"), "?")
	last := path[strings.LastIndexByte(path, '/')+1:]
	if (strings.Contains(url, "webhook") || strings.HasPrefix(url, "hooks.")) && !strings.HasPrefix(url, "hooks.slack.com/") && isGenerated(last) && only(last, isName) {
		end := at + len(authority) + 1 + len(path)
		return span{end - len(last), end}
	}
	return span{}
}

// urlPassword reads user:password@ at the start of an authority. People leave @ and / in passwords unescaped.
func urlPassword(text string, at int) span {
	url := text[at:forward(text[:min(at+maxValue, len(text))], at, func(c byte) bool { return c > ' ' && c != '"' && c != '`' })]
	colon := strings.IndexAny(url, ":/?#[")
	if colon < 0 || url[colon] != ':' {
		return span{}
	}
	rest := url[colon+1:]
	first := strings.IndexByte(rest, '@')
	if port := forward(rest, 0, isDigit); first < 0 || port > 0 && strings.IndexByte("/?#,)", rest[port]) >= 0 {
		return span{}
	}
	host := forward(rest, first, func(c byte) bool { return c != '/' && c != '?' && c != ',' })
	password := rest[:strings.LastIndexByte(rest[:host], '@')]
	if isPlaceholder(password) || strings.Contains(password, "://") {
		return span{}
	}
	return span{at + colon + 1, at + colon + 1 + len(password)}
}

// beforeHost reads the password before the @ of an address with no scheme: user:password@tcp(host), or Oracle's user/password@host.
func beforeHost(text string, at int) span {
	from := max(0, at-maxValue/4)
	start := from + backward(text[from:], at-from, func(c byte) bool { return inWord(c) && c != ':' && c != '/' && c != '=' })
	if start < 2 || !isName(text[start-2]) || isPlaceholder(text[start:at]) {
		return span{}
	}
	goDriver := strings.HasPrefix(text[at:], "@tcp(") || strings.HasPrefix(text[at:], "@unix(")
	oracle := strings.Contains(text[from:at], "jdbc:oracle:") || strings.Contains(text[from:at], "sqlplus ")
	if text[start-1] == ':' && (goDriver || isPasswordLike(text[start:at]) && !strings.Contains(text[from:at], "mailto:") && !strings.HasPrefix(text[at:], "@sha256")) || text[start-1] == '/' && oracle {
		return span{start, at}
	}
	return span{}
}

// pgpassEntry reads the end of host:5432:database:user:password.
func pgpassEntry(text string, at int) span {
	end := forward(text[:min(at+maxValue, len(text))], at, func(c byte) bool { return c > ' ' && !isQuote(c) })
	fields := strings.SplitN(text[at+1:end], ":", 4)
	if len(fields) < 4 || isPlaceholder(fields[3]) {
		return span{}
	}
	return span{end - len(fields[3]), end}
}
