// Package setup connects a project to the agent clients, and disconnects it again.
// Everything that it writes is a piece, and a committed receipt says which pieces are Cairn's own.
package setup

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/cairn/cairn/cmd/internal/setup/jsonedit"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/managed"
)

// piece is one thing that init adds to one file.
type piece struct {
	file string
	name string // unique in its file; the receipt holds it, so it must not change
	kind string // what the report calls it
	content
}

// The kinds of piece.
const (
	kindServer       = "server"
	kindHooks        = "hooks"
	kindPermissions  = "permissions"
	kindInstructions = "instructions"
	kindImport       = "import of " + managed.EntryFile
	kindMerge        = "merge driver"
)

// content is a piece's text, and how it goes into and out of its kind of file.
type content interface {
	digest() string
	// read gives the digest of what is in the piece's place, or "".
	read(text string) (string, error)
	put(text string, layout *jsonedit.Layout) (string, error)
	remove(text string, layout *jsonedit.Layout) (string, error)
}

// jsonValue is a value in a JSON or JSONC file.
type jsonValue struct {
	slot  jsonedit.Slot
	value string
}

func (v jsonValue) digest() string { return jsonedit.Digest(v.value) }

func (v jsonValue) read(text string) (string, error) {
	value, err := jsonedit.Get(text, v.slot)
	if value == "" {
		return "", err
	}
	return jsonedit.Digest(value), nil
}

func (v jsonValue) put(text string, layout *jsonedit.Layout) (string, error) {
	return jsonedit.Put(text, v.slot, v.value, layout)
}

func (v jsonValue) remove(text string, layout *jsonedit.Layout) (string, error) {
	return jsonedit.Remove(text, v.slot, layout)
}

// flatHook is a hook that stands directly in its event's list. Earlier versions wrote it with no timeout.
type flatHook struct {
	jsonValue
	earlier string
}

// hooksVersion is the version of a hooks file. All hooks need it, so it comes only with the first and goes only with the last.
type hooksVersion struct{ jsonValue }

func hasHooks(text string) bool {
	hooks, _ := jsonedit.Get(text, jsonedit.Slot{Key: "hooks"})
	return hooks != ""
}

func (v hooksVersion) put(text string, layout *jsonedit.Layout) (string, error) {
	if hasHooks(text) {
		return text, nil
	}
	return v.jsonValue.put(text, layout)
}

func (v hooksVersion) remove(text string, layout *jsonedit.Layout) (string, error) {
	if hasHooks(text) {
		return text, nil
	}
	return v.jsonValue.remove(text, layout)
}

// block is lines between Cairn's markers.
type block struct{ managed.Block }

func (b block) digest() string                   { return managed.Digest(b.Body) }
func (b block) read(text string) (string, error) { return b.Read(text) }

func (b block) put(text string, _ *jsonedit.Layout) (string, error) { return b.Put(text, false) }

func (b block) remove(text string, _ *jsonedit.Layout) (string, error) { return b.Remove(text) }

// region is the block of AGENTS.md, which chooses its own place.
type region struct{ block }

func (region) put(text string, _ *jsonedit.Layout) (string, error) { return managed.PutRegion(text) }

// tomlServer is a block that holds the table mcp_servers.cairn. No TOML library
// keeps comments, so the block is spliced in and the result is parsed as a check.
type tomlServer struct{ block }

// tightened moves the end marker up, above any other table in the block. Codex puts its new tables there,
// since it keeps a file's last comment last.
func (s tomlServer) tightened(text string) string {
	var above, others strings.Builder
	var inside, foreign bool
	for line := range strings.Lines(text) {
		word := strings.TrimSpace(line)
		foreign = foreign || inside && strings.HasPrefix(word, "[") && !strings.HasPrefix(word, "[mcp_servers.cairn]")
		switch {
		case inside && word == s.End:
			if !foreign {
				return text
			}
			rest := text[above.Len()+others.Len()+len(line):]
			return above.String() + s.End + managed.LineEnd(text) + others.String() + rest
		case inside && (foreign || word == ""):
			others.WriteString(line)
		default:
			inside = inside || word == s.Begin
			above.WriteString(others.String() + line)
			others.Reset()
		}
	}
	return text
}

func (s tomlServer) remove(text string, layout *jsonedit.Layout) (string, error) {
	return s.block.remove(s.tightened(text), layout)
}

func (s tomlServer) read(text string) (string, error) {
	text = s.tightened(text)
	whole, err := serverTable(text)
	if err != nil {
		return "", err
	}
	found, err := s.Read(text)
	if err != nil || whole == "" {
		return found, err
	}
	// Keys below the end marker still belong to the table, and would join another if the block went.
	body, _, _ := strings.Cut(text, s.End)
	if inside, _ := serverTable(body); found == "" || inside != whole {
		return whole, nil
	}
	return found, nil
}

func (s tomlServer) put(text string, layout *jsonedit.Layout) (string, error) {
	edited, err := s.block.put(s.tightened(text), layout)
	if err != nil {
		return text, err
	}
	if _, err := serverTable(edited); err != nil {
		return text, errors.New("its mcp_servers is an inline table, which cannot take another section")
	}
	return edited, nil
}

// serverTable gives the digest of Cairn's table in a Codex config, or "".
func serverTable(text string) (string, error) {
	var config struct {
		Servers struct {
			Cairn any `toml:"cairn"`
		} `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal([]byte(text), &config); err != nil {
		cause := strings.TrimPrefix(err.Error(), "toml: ")
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			cause = fmt.Sprintf("line %d: %s", line, cause)
		}
		return "", errors.New("it is not valid TOML: " + cause)
	}
	if config.Servers.Cairn == nil {
		return "", nil
	}
	return schemas.DigestBytes(fmt.Append(nil, config.Servers.Cairn)), nil
}
