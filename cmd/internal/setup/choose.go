package setup

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/cmd/internal/setup/jsonedit"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/managed"
)

// ClientNames lists what --client takes.
func ClientNames() []string {
	var names []string
	for _, c := range inProject.clients() {
		names = append(names, c.name)
	}
	return append(names, "all", "none")
}

// choose gives the named clients or, with no names, those that the project or the machine shows signs of.
func (in configs) choose(root string, names []string) ([]client, error) {
	chosen := map[string]bool{}
	squeeze := strings.NewReplacer(" ", "", "-", "", "_", "")
	for _, name := range names {
		word := strings.ToLower(squeeze.Replace(name))
		for _, c := range in.clients() {
			if word == strings.ToLower(squeeze.Replace(c.title)) {
				word = c.name
			}
		}
		if !slices.Contains(ClientNames(), word) {
			return nil, schemas.BadInput("--client", fmt.Sprintf("there is no client %q", name), "use "+strings.Join(ClientNames(), ", "))
		}
		chosen[word] = true
	}
	return slices.DeleteFunc(in.clients(), func(c client) bool {
		if len(names) == 0 {
			return !c.showsSigns(root)
		}
		return !chosen[c.name] && !chosen["all"]
	}), nil
}

func (c client) showsSigns(root string) bool {
	home, err := os.UserHomeDir()
	return root != "" && anyExists(root, c.projectSigns...) || err == nil && anyExists(home, c.homeSigns...) || onPath(c.program)
}

func anyExists(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err == nil
	})
}

func onPath(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// needsImport reports whether a client would miss AGENTS.md without this piece.
func (p *plan) needsImport(it piece) bool {
	file := p.open(it.file)
	entry := p.open(managed.EntryFile)
	switch {
	case file.err != nil:
		return true // so that it is reported
	case entry.err == nil && file.Real == entry.Real, p.importsEntry(file):
		return false
	case it.file == "GEMINI.md":
		return p.geminiReads(it.file) && !p.geminiReads(managed.EntryFile)
	case it.file == "CLAUDE.md":
		return file.Exists || !anyExists(p.root, ".claude/CLAUDE.md") && p.claudeFileInReach()
	default:
		return file.Exists && !anyExists(p.root, "CLAUDE.md")
	}
}

// withEntryName makes an import name the file as the project spells it.
func (p *plan) withEntryName(it piece) piece {
	line := it.content.(block)
	line.Body = strings.Replace(line.Body, managed.EntryFile, p.entry, 1)
	it.content = line
	return it
}

// importsEntry reports whether a file imports AGENTS.md outside code, where clients do not look.
func (p *plan) importsEntry(file *editedFile) bool {
	var fence plain.Fence
	for line := range strings.Lines(file.Text) {
		if fence.Takes(line) {
			continue
		}
		for word := range strings.FieldsSeq(line) {
			if target, ok := strings.CutPrefix(word, "@"); ok && path.Join(path.Dir(file.name), target) == p.entry {
				return true
			}
		}
	}
	return false
}

// claudeFileInReach reports whether Claude Code finds a file of its own, and so skips AGENTS.md.
func (p *plan) claudeFileInReach() bool {
	for dir := p.root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if anyExists(dir, "CLAUDE.md", "CLAUDE.local.md") {
			return true
		}
	}
	return false
}

func (p *plan) geminiReads(name string) bool {
	names := p.setting(p.configs.geminiSettings, jsonedit.Slot{In: []string{"context"}, Key: "fileName"})
	return strings.Contains(cmp.Or(names, `"GEMINI.md"`), `"`+name+`"`)
}

// setting gives a value of a JSON file as compact JSON, or "" if there is none that can be read.
func (p *plan) setting(file string, slot jsonedit.Slot) string {
	settings := p.open(file)
	if settings.err != nil {
		return ""
	}
	value, _ := jsonedit.Get(settings.Text, slot)
	return value
}
