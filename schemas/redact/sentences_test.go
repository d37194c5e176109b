package redact

import "testing"

func TestSentencesAndTags(t *testing.T) {
	for text, want := range map[string]string{
		"use Tr0ub" + "4dor3x as the password":         "use [REDACTED] as the password",
		"enter Tr0ub" + "4dor3x as password":           "enter [REDACTED] as password",
		"log in with admin / Tr0ub" + "4dor3x":         "log in with admin / [REDACTED]",
		"sign in as ops / Tr0ub" + "4dor3x":            "sign in as ops / [REDACTED]",
		`a <private reason="pay">the figure</private>`: "a [REDACTED]",
		"a <private >the figure</private>":             "a [REDACTED]",
		"use sha256 as the key":                        "use sha256 as the key",
		"use the hash as the password":                 "use the hash as the password",
		"log in with OAuth2 / OpenID":                  "log in with OAuth2 / OpenID",
		"List<private key> and <privateKey>":           "List<private key> and <privateKey>",
	} {
		got, _ := Text(text)
		if got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
