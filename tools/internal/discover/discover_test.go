package discover_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/record"
	"github.com/cairn/cairn/tools/internal/discover"
)

func TestProposals(t *testing.T) {
	for name, test := range map[string]struct {
		files map[string]string
		want  []string // id, source and command
	}{
		"go and make": {
			map[string]string{
				"go.mod":       "\ufeff// Shop.\r\nmodule example.com/shop\r\n\r\ngo 1.24\r\n",
				"tools/go.mod": "module example.com/tools\n",
				"Makefile":     ".PHONY: test lint\nlint := strict\ncheck: FLAGS = -v\ntest unit: build\n\tgo test\n\techo lint: done\n\ndeploy:\n",
			},
			[]string{"go-module go.mod:2-2", "go-version go.mod:4-4", "go-test go.mod:2-2 go test ./...", "go-vet go.mod:2-2 go vet ./...", "make-test Makefile:4-6 make test"},
		},
		"node one folder down": {
			map[string]string{
				"web/package.json":      `{"engines": {"node": ">=22"}, "scripts": {"test": "vitest run", "lint": "eslint --fix .", "deploy": "sh up"}}`,
				"web/pnpm-lock.yaml":    "",
				"examples/package.json": `{"type": "module"}`,
			},
			[]string{"web-node-version web/package.json#/engines/node", "web-pnpm-test web/package.json#/scripts/test pnpm run test"},
		},
		"npm's placeholder": {map[string]string{"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`}, nil},
		"broken files":      {map[string]string{"package.json": "{", "Cargo.toml": "[package", "pyproject.toml": "=", "go.mod": ""}, nil},
		"ignored":           {map[string]string{"go.mod": "module secret\n", ".contextignored": "go.mod\n"}, nil},
		"rust workspace": {
			map[string]string{"Cargo.toml": "[workspace]\n[workspace.package]\nedition=\"2024\"\n[package]\nedition.workspace = true\n"},
			[]string{"rust-edition Cargo.toml:3-3", "cargo-test Cargo.toml:1-1 cargo test --workspace"},
		},
		"python": {
			map[string]string{"pyproject.toml": "[project]\nrequires-python = \">=3.12\"\n[tool.pytest.ini_options]\n[tool.ruff]\n[tool.mypy]\nstrict = true\n", "uv.lock": ""},
			[]string{"python-version pyproject.toml:2-2", "pytest pyproject.toml:3-3 uv run pytest", "ruff pyproject.toml:4-4 uv run ruff check --no-fix .", "mypy pyproject.toml:5-5 uv run mypy ."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := project(t, test.files)
			var got []string
			for _, item := range discover.Items(s) {
				got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %s", item.ID, item.Sources[0], strings.Join(item.Run, " "))))
				if _, err := s.Cites.Pin(item.Sources[0]); err != nil {
					t.Errorf("%s could not be approved: %v", item.ID, err)
				}
				if _, err := record.EncodeItem(item, nil); err != nil {
					t.Errorf("%s could not be saved: %v", item.ID, err)
				}
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func project(t *testing.T, files map[string]string) *store.Snapshot {
	root := t.TempDir()
	for name, text := range files {
		if err := os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	opened, err := store.Open(root, policy.ForStore{})
	if err != nil {
		t.Fatal(err)
	}
	return opened.Snapshot()
}
