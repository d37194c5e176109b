package contract

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/citeref"
)

// AlwaysLoadedBy reports whether a client has the rule's text in every conversation. Clients load a scoped rule only after
// some of their tools touch its files, and none can be taken to load a file that has changed, gone or moved.
func (r Rule) AlwaysLoadedBy(client string) bool {
	return slices.Contains(r.LoadedBy, client) && len(r.Paths) == 0 && len(r.Drifted) == 0 && !r.renamed && !slices.Contains(r.shadowed, client)
}

// shadowedFor names the clients that read another file in place of the rule's only source, AGENTS.md.
func shadowedFor(r Reader, sources []string) (clients []string) {
	if len(sources) == 0 || slices.ContainsFunc(sources, func(source string) bool { return citeref.Path(source) != "AGENTS.md" }) {
		return nil
	}
	if r.File("AGENTS.override.md").Exists {
		clients = append(clients, "codex")
	}
	own := slices.DeleteFunc([]string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, func(path string) bool { return !r.File(path).Exists })
	leadsThere := func(path string) bool {
		text, _ := r.Content(path) // One that cannot be read imports nothing.
		return r.File(path).Real == r.File("AGENTS.md").Real || slices.ContainsFunc(strings.Fields(string(text)), func(word string) bool {
			return strings.HasPrefix(word, "@") && strings.TrimLeft(word, "@./") == "AGENTS.md"
		})
	}
	if len(own) > 0 && !slices.ContainsFunc(own, leadsThere) {
		clients = append(clients, "claude")
	}
	return clients
}
