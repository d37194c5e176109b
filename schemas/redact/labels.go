package redact

import (
	"slices"
	"strings"
)

// label is what a name says about its value.
type label int

const (
	ordinary label = iota
	password       // any literal is a secret
	key            // a literal that looks generated is a secret
	header         // an Authorization header
	maybeKey       // most often a map's or a cache's: only a long generated value that is no digest is a secret
	account        // a user's name and then the password may follow
)

var (
	passwordNames = []string{"password", "passwd", "passphrase", "_pass", "_pwd"}
	keyNames      = []string{"secret", "token", "credential", "credentials", "_auth", "secret_key_base", "key-data"}
	// A bare "key" is far more often a cache's or a map's.
	keyKinds = []string{"api", "access", "secret", "private", "auth", "account", "signing", "encryption", "master", "license", "subscription"}
	// harmlessKeys are words that say that a key, however it looks, is no credential.
	harmlessKeys = []string{"pub", "cache", "primary", "foreign", "sort", "partition", "idempotency", "map", "host", "object", "progress", "gpg", "pgp"}
)

func labelOf(name string) label {
	switch {
	case endsWith(name, passwordNames), name == "Pwd":
		return password
	case endsWith(name, keyNames):
		return key
	case endsWith(name, []string{"key"}) && endsWith(strings.TrimRight(name[:len(name)-len("key")], "_-"), keyKinds):
		return key
	case endsWith(name, []string{"authorization"}):
		return header
	}
	return ordinary
}

func endsWith(text string, suffixes []string) bool {
	if text == "" {
		return false
	}
	last := lower(text[len(text)-1])
	for _, suffix := range suffixes {
		if last == suffix[len(suffix)-1] && len(text) >= len(suffix) && strings.EqualFold(text[len(text)-len(suffix):], suffix) {
			return true
		}
	}
	return false
}

// isSecret judges a literal by its label.
func isSecret(literal string, kind label) bool {
	if kind != password && kind != key || isPlaceholder(literal) {
		return false
	}
	if kind == password {
		return len(literal) >= 4 && strings.Count(literal, " ") < 4
	}
	return len(literal) >= 8 && !strings.Contains(literal, " ") && !strings.Contains(literal, "://") && !isWords(literal) && looksRandom(literal)
}

// isWords reports whether text is a name such as oauth2_token_v2 or prod/db-2: short parts, with digits only at their ends.
func isWords(text string) bool {
	parts := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("_-./", r) })
	return len(parts) > 1 && !slices.ContainsFunc(parts, func(part string) bool {
		stem := strings.TrimRight(part, "0123456789")
		return len(part) > 16 || len(part)-len(stem) > 2 || !only(stem, isLetter)
	})
}

// isPlaceholder reports whether text stands for a secret that is kept elsewhere.
func isPlaceholder(text string) bool {
	if strings.Trim(text, "*xX.…-_?") == "" || strings.Contains(text, Marker) {
		return true
	}
	switch text[0] {
	case '$':
		name := text[1:]
		return name == "" || name[0] == '{' || name[0] == '(' || only(name, isName) && (!has(name, isLower) || !has(name, isDigit))
	case '%':
		return len(text) == 2 || text[1] == '(' || strings.HasPrefix(text, "%s:") || text[len(text)-1] == '%'
	case '{', '<', '[':
		return strings.IndexByte("}>]", text[len(text)-1]) >= 0
	}
	return strings.HasPrefix(text, "#{") || slices.Contains([]string{"null", "none", "true", "false", "undefined", "password", "pass", "required"}, strings.ToLower(text))
}

// describes reports whether a word says what type a password has, or what is wrong with it.
func describes(word string) bool {
	return strings.HasSuffix(word, "ed") || slices.Contains([]string{
		"string", "number", "boolean", "unknown", "object", "varchar", "optional", "mandatory",
		"invalid", "incorrect", "missing", "mismatch", "hidden", "bcrypt", "scrypt", "plaintext",
		"keychain", "keyring", "environment", "prompt", "random", "example", "default", "nullable", "config",
	}, word)
}

// isCode reports whether an unquoted value is an expression, a type or a word of a sentence.
func isCode(bare, rest string, tight bool) bool {
	name := strings.TrimLeft(bare, "&*!@-")
	if strings.Count(name, ".") > 1 {
		name = strings.TrimSuffix(name, "!") // TypeScript's process.env.NAME!
	}
	if !only(name, func(c byte) bool { return isName(c) || c == '.' || c == ':' || c == '?' }) {
		return strings.HasPrefix(bare, "/") && !looksRandom(bare) || strings.HasPrefix(bare, "~/") || strings.HasPrefix(bare, "./")
	}
	next := byte(' ')
	if rest != "" {
		next = rest[0]
	}
	switch {
	case next == '(' || next == '[' || next == '<' || next == '{':
		return true
	case has(name, isDigit):
		return !tight && (len(name) < 6 || strings.ContainsAny(name, "._") && isWords(name))
	case looksRandom(name) && (!strings.Contains(name, ".") || !isWords(name)):
		return false
	default:
		namesOne := labelOf(name) == password && (strings.Contains(name, "_") || has(name[1:], isUpper))
		return !tight || next == ',' || next == ')' || strings.Contains(name, ".") || namesOne
	}
}
