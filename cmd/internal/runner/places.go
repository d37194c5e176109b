package runner

import (
	"os"
	"path/filepath"
	"strings"
)

// What stands for this machine's folders in all that is stored, hashed or shared.
const (
	projectToken = "<cairn:project>"
	homeToken    = "<cairn:home>"
)

// places are the folders that differ between worktrees and machines.
type places struct{ project, home string }

func placesOf(root string) places {
	home, _ := os.UserHomeDir()
	if home = filepath.Clean(home); filepath.Dir(home) == home {
		home = ""
	}
	return places{project: root, home: home}
}

func (p places) hide(text string) string {
	first, second := [2]string{p.project, projectToken}, [2]string{p.home, homeToken}
	if len(p.home) > len(p.project) { // One may be inside the other.
		first, second = second, first
	}
	return replaceFolder(replaceFolder(text, first[0], first[1]), second[0], second[1])
}

// show puts this machine's folders back, so that a replayed path leads into the present worktree.
func (p places) show(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, projectToken, p.project), homeToken, p.home)
}

// inJSON is the same places as a JSON string spells them.
func (p places) inJSON() places {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace
	return places{project: escape(p.project), home: escape(p.home)}
}

// replaceFolder replaces a folder only where it is whole: /app is not in /application or in web/app.
func replaceFolder(text, folder, token string) string {
	if folder == "" || !strings.Contains(text, folder) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, folder)
		out.WriteString(before)
		switch {
		case !found:
			return out.String()
		case before != "" && inName(before[len(before)-1]) || after != "" && inName(after[0]):
			out.WriteString(folder)
		default:
			out.WriteString(token)
		}
		text = after
	}
}

func inName(c byte) bool {
	return c == '_' || c == '-' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}
