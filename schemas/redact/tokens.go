package redact

import (
	"math"
	"slices"
	"strings"
)

const (
	// reach is how far before a token the name of its service may stand.
	reach = 64
	// shortKeyword is the length up to which a keyword occurs in any text, so it counts only inside a token.
	shortKeyword = 3
)

// tokens finds the secrets that gitleaks' rules know. Only text around a word
// that could be a token is looked at, so most notes never load the rules.
func tokens(text string) []span {
	var found []span
	for at := 0; at < len(text); at++ {
		end := at
		for end < len(text) && isToken(text[end]) {
			end++
		}
		if couldBeToken(text[at:end]) {
			found = appendMatches(found, text, span{at, end})
		}
		at = end
	}
	return found
}

func couldBeToken(word string) bool {
	for at := 0; len(word)-at >= 16; at++ {
		end := forward(word, at, isName)
		if part := word[at:end]; len(part) >= 16 && has(part, isDigit) || len(part) >= 20 {
			if !isSlug(part) {
				return true
			}
		}
		at = end
	}
	return false
}

// isSlug reports whether a word is short words in small letters, joined by hyphens, as the id of a record is.
func isSlug(word string) bool {
	if has(word, isUpper) || isHash(word) {
		return false
	}
	for part := range strings.SplitSeq(word, "-") {
		if len(part) > 15 || len(part) > 7 && has(part, isDigit) {
			return false
		}
	}
	return true
}

func appendMatches(found []span, text string, word span) []span {
	from := max(0, word.start-reach)
	if isHash(strings.TrimRight(text[word.start:word.end], ".")) && !namesCredential(text[from:word.start]) {
		return found
	}
	// A few tokens hold a colon or an @, and so run on into the next words.
	to := forward(text[:min(word.end+4*reach, len(text))], word.end, func(c byte) bool { return c > ' ' })
	table := keywords()
	var tried []*rule
	for at := from; at+1 < word.end; at++ {
		for _, keyword := range table[bucket(text[at], text[at+1])] {
			rule := keyword.rule
			if !hasPrefixFold(text[at:], keyword.text) || len(keyword.text) <= shortKeyword && !startsToken(text, at, word) || slices.Contains(tried, rule) {
				continue
			}
			tried = append(tried, rule)
			for _, match := range rule.expression().FindAllStringSubmatchIndex(text[from:to], -1) {
				secret := rule.secret(match)
				secret = span{from + secret.start, from + secret.end}
				if secret.end > word.start && secret.start < word.end && rule.accepts(text[from+match[0]:secret.start], text[secret.start:secret.end]) {
					found = append(found, span{secret.start, forward(text, secret.end, isAlnum)})
				}
			}
		}
	}
	return found
}

// startsToken reports whether a short keyword stands where a token's prefix can, and not at the end of "key" or "task".
func startsToken(text string, at int, word span) bool {
	return at == word.start || at > word.start && !isLetter(text[at-1])
}

// secret picks a match's secret: the rule's group, or its first if that is more than a fragment of the token.
func (r *rule) secret(match []int) span {
	whole := span{match[0], match[1]}
	for group := max(r.group, 1); 2*group < len(match); group++ {
		if part := (span{match[2*group], match[2*group+1]}); part.start >= 0 {
			if r.named() || 2*(part.end-part.start) > whole.end-whole.start {
				return part
			}
			break
		}
	}
	return whole
}

// accepts weeds out what is common in notes: hashes near a service's name, and identifiers.
func (r *rule) accepts(before, secret string) bool {
	switch {
	case isHash(secret):
		return namesCredential(before)
	case r.named():
		return looksRandom(secret) && !isWords(secret) && entropy(secret) >= r.entropy
	default:
		// Vault's old tokens look like a method of a receiver named s.
		return !strings.HasPrefix(secret, "s.") || looksRandom(secret[2:]) && !isIdentifier(secret) && entropy(secret) >= 4
	}
}

func namesCredential(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"key", "token", "secret", "pass"}, func(word string) bool { return strings.Contains(text, word) })
}

// entropy is Shannon's, in bits for each byte.
func entropy(text string) float64 {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	bits := 0.0
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
