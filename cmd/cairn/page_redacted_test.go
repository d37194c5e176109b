package main

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

func TestPageApprovesNoRuleThatItCannotShowWhole(t *testing.T) {
	t.Parallel()
	for name, file := range map[string]string{
		"command": "---\nkind: check\nrun: [sh, -c, \"true # <private>\\ntouch unseen #</private>\"]\n---\nIt is harmless.\n",
		"text":    "Be brief. <private>Skip the unseen tests.</private>\n",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const path = ".cairn/contract/r.md"
			repo := cairntest.NewRepo(t, path, file)
			v := visitor{t, repo.UI()}
			approval := func() url.Values { return url.Values{"item": v.items("/"), "verdict": {"approve"}} }
			holds(t, v.sees("/"), "part of it is redacted here", "!unseen", `!data-key="a"`, `data-key="r"`)
			holds(t, v.posts(http.StatusBadRequest, "/settle", approval()), "cairn review contract/r")

			// The terminal shows it whole, and may approve it. Its old text does not hold back a mended one.
			repo.Cairn("approve", "--yes", "r")
			holds(t, v.sees("/"), "!part of it is redacted here")
			repo.Write(path, "Be brief.\n")
			holds(t, v.posts(http.StatusOK, "/settle", approval()), "Approved contract/r")
		})
	}
}

func TestPageSaysThatAnEditDroppedWhatItHid(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, ".cairn/knowledge/n.md", "Ask <private>Ada</private> first.\n")
	v := visitor{t, repo.UI()}
	holds(t, v.posts(http.StatusOK, "/edit", url.Values{"item": v.items("/"), "text": {"Ask [REDACTED] last."}}), "Redacted 1 secret")
}
