package redact

import (
	"slices"
	"strings"
)

// changes counts how often a word goes from one class of character to another. A capital that starts a word is no change.
func changes(word string) (count int) {
	for i := 1; i < len(word); i++ {
		a, b := word[i-1], word[i]
		if isAlnum(a) && isAlnum(b) && (isDigit(a) != isDigit(b) || isUpper(b) && isLetter(a) && (isLower(a) || has(word, isLower))) {
			count++
		}
	}
	return count
}

// isGenerated reports whether a word is long and too irregular for an identifier, a path or a version.
func isGenerated(word string) bool {
	if len(word) < 16 || len(word) > maxValue || !only(word, func(c byte) bool { return isToken(c) || c == '%' }) || !has(word, isLetter) {
		return false
	}
	if isHash(word) {
		return has(word, isDigit)
	}
	if isSlug(word) || isWords(word) || isIdentifier(word) {
		return false
	}
	return has(word, isDigit) && changes(word)*5 >= len(word) || changes(word)*5 >= 2*len(word)
}

// isIdentifier reports whether a word is mostly made of words, as newTLS13ClientHandshake and TLS_AES_128_GCM are.
func isIdentifier(word string) bool {
	if !has(word, isLower) {
		return strings.Contains(word, "_")
	}
	if strings.Contains(word, "PublicKey") || strings.Contains(word, "PrivateKey") {
		return true
	}
	inWords := 0
	for at := 0; at < len(word); at++ {
		end := forward(word, at, isLower)
		if end-at >= 3 && strings.ContainsAny(word[at:end], "aeiouy") {
			inWords += end - at + 1
		}
		at = end
	}
	return inWords*10 >= len(word)*7 || isTechnical(word) && inWords*3 >= len(word) && changes(word)*2 < len(word)
}

// technicalStems are names that carry a number.
var technicalStems = []string{
	"sha1", "sha2", "sha3", "sha5", "md5", "utf8", "utf16", "base3", "base5", "base6", "oauth1", "oauth2", "auth0", "kdf2", "argon2", "blake2", "blake3",
	"aes1", "aes2", "rsa2", "rsa4", "x509", "pkcs", "int8", "int16", "int32", "int64", "float32", "float64", "ipv4", "ipv6", "http1", "http2", "http3",
	"tls1", "socks5", "rfc", "iso8", "win32", "i18n", "25519", "chacha20", "latin1", "sqlite3", "python3", "log4j", "1password", "p256", "p384", "amd64", "arm64", "kem7", "kem1",
}

func isTechnical(word string) bool {
	word = strings.ToLower(word)
	return slices.ContainsFunc(technicalStems, func(stem string) bool { return strings.Contains(word, stem) })
}

// isPasswordLike reports whether a word mixes letters with digits or symbols, as people's passwords do, and is not a name from code.
func isPasswordLike(word string) bool {
	if len(word) < 7 || len(word) > 64 || !has(word, isLetter) || !only(word, inWord) || isTechnical(word) || isHash(word) || isPlaceholder(word) {
		return false
	}
	if strings.ContainsAny(word, "./:=") {
		return false // A file, an address or an expression.
	}
	if strings.ContainsAny(word[:len(word)-1], "!@#$%^") {
		return true
	}
	if !has(word, isDigit) || strings.ContainsAny(word, "-_") && (isSlug(word) || !has(word, isLower) || isWords(word)) {
		return false
	}
	isAmount := isDigit(word[0]) && changes(word) == 1
	isVersioned := len(word) > 10 && isIdentifier(word) && has(word[1:], isUpper) && len(word)-len(strings.TrimRight(word, "0123456789")) < 2 && only(word, isAlnum)
	return !isAmount && !isVersioned
}
