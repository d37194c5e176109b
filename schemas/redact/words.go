package redact

import (
	"slices"
	"strings"
)

// byWord finds the secrets that a word before them gives away: a credential's name, or a program's.
func byWord(text string) []span {
	var found []span
	for at := 0; at < len(text); at++ {
		end := at
		for end < len(text) && isName(text[end]) {
			end++
		}
		if end-at >= 2 {
			word := span{at, end}
			if kind := labelAt(text, word); kind != ordinary {
				found = appendFound(found, nearby(text, word, kind))
				found = appendFound(found, statedFirst(text, word, kind))
			}
			found = append(found, commandSecrets(text, word)...)
		} else if end < len(text) && text[end] > '~' {
			found = appendFound(found, afterForeignName(text, end))
		}
		at = end
	}
	return found
}

func appendFound(found []span, secret span) []span {
	if secret.end > secret.start {
		return append(found, secret)
	}
	return found
}

// foreignNames are words for a password that are not ASCII.
var foreignNames = []string{"密码", "密碼", "口令", "パスワード", "비밀번호", "пароль", "Пароль", "ña"}

func afterForeignName(text string, at int) span {
	for _, name := range foreignNames {
		if strings.HasPrefix(text[at:], name) {
			return nearby(text, span{at, at + len(name)}, password)
		}
	}
	return span{}
}

// labelAt judges a word with its neighbours, which can make it a credential's name or rule that out.
func labelAt(text string, word span) label {
	name := strings.Trim(text[word.start:word.end], "_")
	kind := wordLabel(name)
	inQuery := word.start > 0 && strings.IndexByte("?&", text[word.start-1]) >= 0 && strings.HasPrefix(text[word.end:], "=")
	switch {
	case inQuery && name == "code", strings.EqualFold(name, "session_id"):
		return key
	case name == "AUTH" && strings.HasPrefix(text[word.end:], " "):
		return password // The command of Redis.
	case (strings.HasSuffix(name, "Credential") || name == "getConnection") && strings.HasPrefix(text[word.end:], "("):
		return account
	case (name == "with" || name == "as") && followsLogIn(text[:word.start]):
		return account
	}
	if name == "PASS" && !strings.HasPrefix(text[word.end:], "=") || strings.EqualFold(name, "pass") && strings.HasPrefix(text[word.end:], " ") {
		return ordinary // A test's outcome, or the verb.
	}
	if kind != maybeKey {
		return kind
	}
	gap := backward(text, word.start, isBlank)
	whole := strings.ToLower(text[backward(text, gap, isLetter):gap] + name)
	switch {
	case slices.ContainsFunc(harmlessKeys, func(kind string) bool { return strings.Contains(whole, kind) }):
		return ordinary
	case inQuery, labelOf(whole) == key, strings.HasSuffix(name, "_KEY"), strings.HasSuffix(whole, "key") && strings.HasPrefix(text[word.end:], " is "):
		return key
	}
	return maybeKey
}

// followsLogIn reports whether text ends in "log in", "sign in" or a form of those.
func followsLogIn(text string) bool {
	before, found := strings.CutSuffix(text, " in ")
	return found && isOneOf(before[backward(before, len(before), isLetter):], []string{"log", "logs", "logged", "sign", "signs", "signed"})
}

// wordLabel is labelOf for a name whose value is yet to be judged, so it can afford to know more names.
func wordLabel(name string) label {
	if kind := labelOf(name); kind == password || kind == key {
		return kind
	}
	// The telling part may come first, as in DB_PASSWORD_STAGING, but not in password_hash.
	for end := len(name); end > 0; {
		start := backward(name, end, isAlnum)
		if kind := partLabel(name[start:end]); kind != ordinary {
			if end == len(name) || kind <= key && !has(name, isLower) || kind <= key && isStage(name[end+1:]) {
				return kind
			}
		}
		end = start - 1
	}
	return ordinary
}

func isStage(word string) bool {
	return only(word, isDigit) || slices.Contains([]string{"prod", "production", "staging", "dev", "test", "live", "old", "new", "value"}, word)
}

// partLabel judges the last word of a name in camel case, or a whole word.
func partLabel(part string) label {
	part = part[:backward(part, len(part), isDigit)]
	if hump := backward(part, len(part), isLower); hump > 1 && hump < len(part) {
		part = part[hump-1:]
	}
	var buffer [16]byte
	if len(part) > len(buffer) {
		return ordinary
	}
	for i := range len(part) {
		buffer[i] = lower(part[i])
	}
	switch string(buffer[:len(part)]) {
	case "password", "passwords", "passwd", "passphrase", "passcode", "passwort", "kennwort", "senha", "wachtwoord", "passe",
		"pw", "pwd", "pass", "psk", "requirepass", "masterauth", "storepass", "keypass", "rootpw", "bindpw", "sshpass", "identified":
		return password
	case "secret", "token", "apikey", "pat", "sessionid", "jsessionid", "phpsessid":
		return key
	case "key", "keys", "sig", "signature", "sid", "session", "pepper", "hmac":
		return maybeKey
	case "login", "auth", "creds":
		return account
	}
	return ordinary
}
