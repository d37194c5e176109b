package paths

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestEverySpellingLeadsToTheListedName(t *testing.T) {
	entries := []string{".env", "Billing", "cafe\u0301.md", "link-to-env"}
	for given, want := range map[string]string{
		"Billing": "Billing", "bILLING": "Billing", "Billing .": "Billing", ".ENV.": ".env", "CAF\u00c9.md": "cafe\u0301.md",
		"ENV~1": ".env", ".env::$DATA": ".env", "LINK-to-env": "link-to-env",
	} {
		sameFile := func(entry string) bool { return slices.Contains([]string{".env", "link-to-env"}, entry) }
		if got := pickName(entries, given, sameFile); got != want {
			t.Errorf("%q leads to %q, want %q", given, got, want)
		}
	}
}

func TestResolveGivesTheDisksOwnName(t *testing.T) {
	root := t.TempDir()
	if err := os.MkdirAll(filepath.Join(root, "Source Files", "Billing"), 0o777); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(root, "source files")); err != nil {
		t.Skip("this file system tells letter case apart")
	}
	for _, given := range []string{"source files/BILLING/New.cs", "Source Files/Billing./New.cs", "SOURCE~1/billing/New.cs"} {
		if _, err := os.Stat(filepath.Join(root, filepath.Dir(given))); err != nil {
			continue // Only Windows has these names.
		}
		if place := Resolve(root, given); place.Name != "Source Files/Billing/New.cs" || place.Real != place.Name {
			t.Errorf("%s is %+v", given, place)
		}
	}
}
