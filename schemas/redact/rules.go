package redact

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/zricethezav/gitleaks/v8/config"
)

// Parts that many of gitleaks' expressions share.
const (
	// namePrefix starts the rules that know a secret by the service named before it.
	namePrefix = `[\w.-]{0,50}?`
	// tokenEnd suits source files; in prose a token also ends at a comma, a bracket or a full stop.
	tokenEnd = `(?:[\x60'"\s;]|\\[nr]|$)`
)

// rule is one kind of token. Its expression is compiled when one of its keywords first occurs.
type rule struct {
	id       string
	pattern  string
	keywords []string
	entropy  float64
	group    int
	forFiles bool

	once     sync.Once
	compiled *regexp.Regexp
}

func (r *rule) named() bool { return strings.Contains(r.pattern, namePrefix) }

func (r *rule) expression() *regexp.Regexp {
	r.once.Do(func() {
		pattern := strings.ReplaceAll(r.pattern, namePrefix, "")
		r.compiled = regexp.MustCompile(strings.ReplaceAll(pattern, tokenEnd, `(?:\W|$)`))
	})
	return r.compiled
}

// gitleaksRules reads the rules out of gitleaks' generated configuration, a
// line at a time: decoding it as TOML would cost a short-lived process milliseconds.
func gitleaksRules() []*rule {
	var rules []*rule
	current := new(rule) // Tables that are not rules are read into a spare.
	for rest := config.DefaultConfig; rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if line == "" || line[0] == ' ' {
			continue
		}
		if line[0] == '[' {
			current = new(rule)
			if line == "[[rules]]" {
				rules = append(rules, current)
			}
		}
		switch name, value, _ := strings.Cut(line, " = "); name {
		case "id":
			current.id = strings.Trim(value, `"`)
		case "regex":
			current.pattern = value[len("'''") : len(value)-len("'''")]
		case "path":
			current.forFiles = true
		case "entropy":
			current.entropy, _ = strconv.ParseFloat(value, 64)
		case "secretGroup":
			current.group, _ = strconv.Atoi(value)
		case "keywords":
			if value == "[" {
				value, rest, _ = strings.Cut(rest, "\n]")
			}
			for word := range strings.SplitSeq(value, ",") {
				word = strings.Trim(word, "[]\" \n")
				if word != "" {
					current.keywords = append(current.keywords, word)
				}
			}
		}
	}
	return rules
}

// replaced reports whether a rule's job is done here by code that tells secrets from source text, and takes cut-off ones.
func (r *rule) replaced() bool {
	return r.id == "generic-api-key" || r.id == "private-key" || strings.HasPrefix(r.id, "curl-")
}

type keyword struct {
	text string
	rule *rule
}

// keywordTable finds keywords by a hash of their first two bytes.
type keywordTable [1024][]keyword

func bucket(first, second byte) int { return int(first&31)<<5 | int(second&31) }

var keywords = sync.OnceValue(func() *keywordTable {
	// Gitleaks knows these by their exact lengths, which providers change.
	anyLength := &rule{
		pattern:  `\b((?:sk-|gh[pousr]_|github_pat_|xox[a-z]-)[\w-]*[A-Za-z0-9]{20}[\w-]*)`,
		keywords: []string{"sk-", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "xox"},
	}
	table := new(keywordTable)
	for _, rule := range append(gitleaksRules(), anyLength) {
		if rule.forFiles || rule.replaced() {
			continue
		}
		for _, text := range rule.keywords {
			at := bucket(text[0], text[1])
			table[at] = append(table[at], keyword{text, rule})
		}
	}
	return table
})
