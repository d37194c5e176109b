package importer

import (
	"bytes"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/store/record"
)

// memoryFolder reads a folder in which a tool keeps one Markdown file for each memory.
type memoryFolder struct {
	tool    string
	folders []string
}

var (
	serenaMemories = memoryFolder{"Serena", []string{".serena/memories"}}
	memoryBank     = memoryFolder{"memory bank", []string{"memory-bank", ".memory-bank", "memory_bank"}}
)

func (m memoryFolder) format() string { return m.tool }

func (m memoryFolder) claims(in *input, file string) bool {
	return isMarkdown(file) && slices.ContainsFunc(m.folders, func(folder string) bool {
		_, _, found := within(in.placed(file), folder)
		return found
	})
}

func (memoryFolder) read(b *Batch, file string) error { return b.readMemory(file) }

// claudeMemory reads what Claude Code remembers of a project, in the user's home folder.
type claudeMemory struct{}

var claudeMemoryFolder = lazy.Regexp(`/\.claude/projects/[^/]+/memory(/|$)`)

func (claudeMemory) format() string { return "Claude Code's memory" }

func (claudeMemory) claims(in *input, file string) bool {
	return isMarkdown(file) && claudeMemoryFolder().MatchString(in.absolute(file))
}

func (claudeMemory) read(b *Batch, file string) error {
	if !claudeMemoryFolder().MatchString(b.in.absolute(b.in.target)) {
		b.skip(path.Dir(file), "it holds one person's memories, and records are shared; name the folder to import it")
		return nil
	}
	return b.readMemory(file)
}

// markdownFolder reads the other Markdown files of a folder that a person names.
type markdownFolder struct{}

func (markdownFolder) format() string { return "Markdown notes" }

func (markdownFolder) claims(in *input, file string) bool { return in.ofNotes && isMarkdown(file) }

func (markdownFolder) read(b *Batch, file string) error { return b.readMemory(file) }

// projectSigns are the names that tell a project, whose README and manual are no memories, from a folder of notes.
var projectSigns = []string{
	schemas.Folder, "go.mod", "package.json", "Cargo.toml", "pyproject.toml", "pom.xml", "build.gradle", "build.gradle.kts", "Gemfile", "composer.json",
}

// holdsNotes reports whether the target is a folder whose Markdown files are meant as notes.
func (in *input) holdsNotes() bool {
	has := func(name string) bool { return in.exists(path.Join(in.target, name)) }
	if in.named || in.target == "." && !in.foreign || slices.Contains(toolFolders, path.Base(in.target)) || slices.ContainsFunc(projectSigns, has) {
		return false
	}
	markdown := 0
	for _, file := range in.files {
		if isMarkdown(file) {
			markdown++
		}
	}
	instructed := has("AGENTS.md") || has("CLAUDE.md") || has(".git") || slices.ContainsFunc(toolFolders, has)
	return !instructed || markdown*2 > len(in.files)
}

// readMemory makes one note of a Markdown file.
func (b *Batch) readMemory(file string) error {
	var head struct {
		Name        string `json:"name,omitempty"`
		Title       string `json:"title,omitempty"`
		Description string `json:"description,omitempty"`
	}
	body, err := b.in.markdown(file, &head)
	switch {
	case err != nil:
		return err
	case body == "" && head.Description == "":
		b.skip(file, "it is empty")
		return nil
	case isNamed(file, "MEMORY.md") && onlyLinks(body):
		b.skip(file, "it only lists the other memories")
		return nil
	}
	b.used(file)
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	title := sentence(": ", head.Name, head.Title, head.Description)
	if title == "" && !strings.HasPrefix(body, "#") {
		title = strings.NewReplacer("_", " ", "-", " ").Replace(name) // The file's name is all that says what it is about.
	}
	b.addNote(file, schemas.Note{
		Kind: schemas.KindNote, ID: stableID(name, "memory", b.in.label(file)),
		Text: sentence("\n\n", title, body), Origin: b.format + ", " + b.in.label(file),
	})
	return nil
}

func onlyLinks(text string) bool {
	for row := range strings.Lines(text) {
		row = strings.TrimLeft(strings.TrimSpace(row), "-* ")
		if row != "" && row[0] != '#' && (row[0] != '[' || !strings.Contains(row, ".md)")) {
			return false
		}
	}
	return true
}

func isMarkdown(file string) bool { return hasExt(file, ".md", ".markdown") }

// markdown decodes a file's front matter into head, and gives its body.
func (in *input) markdown(file string, head any) (string, error) {
	text, err := in.text(file, maxRuleFile)
	if err != nil {
		return "", err
	}
	if bytes.ContainsRune(text, 0) || !utf8.Valid(text) {
		return "", errors.New("it is not UTF-8 or UTF-16 text; save it as UTF-8")
	}
	return record.FrontMatter(text, head)
}

func (in *input) absolute(file string) string { return filepath.ToSlash(in.view.Project().Path(file)) }

// placed is a file's path with, outside the project, the two folders above: they may say whose file it is.
func (in *input) placed(file string) string {
	if !in.foreign {
		return file
	}
	root := in.view.Project().Root
	return path.Join(filepath.Base(filepath.Dir(root)), filepath.Base(root), file)
}

// label names a file in a shared record, which must not hold a path of this machine.
func (in *input) label(file string) string {
	if in.foreign {
		return file + " of " + filepath.Base(in.view.Project().Root)
	}
	return file
}
