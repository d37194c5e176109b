package store

import (
	"crypto/rand"
	"strings"
	"unicode"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/redact"
	"github.com/cairn/cairn/store/disk"
)

const (
	slugBytes    = 32
	suffixLength = 6
)

// NewID makes an unused id: a readable slug, and a random suffix so that two branches never pick the same.
func (tx *Tx) NewID(kind schemas.Kind, hint string) string {
	slug := Slug(hint)
	if slug == "" {
		slug = string(kind)
	}
	for {
		id := slug + "-" + strings.ToLower(rand.Text()[:suffixLength])
		if _, err := disk.Lstat(tx.p.Path(kind.Path(id))); err != nil {
			return id
		}
	}
}

// Slug is the first words of a text, in lower case and joined by hyphens.
func Slug(text string) string {
	text, _ = redact.Text(text) // In small letters and with no punctuation, a secret could no longer be found.
	var slug string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		switch {
		case slug == "":
			slug = strings.ToValidUTF8(word[:min(len(word), slugBytes)], "")
		case len(slug)+1+len(word) <= slugBytes:
			slug += "-" + word
		default:
			return slug
		}
	}
	return slug
}
