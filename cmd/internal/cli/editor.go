package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// editText gives text as the person leaves it in their editor.
func editText(text string) (string, error) {
	if !atTerminal() {
		return "", schemas.BadInput("--text", "there is no terminal to open an editor in", "give the new text with --text")
	}
	dir, err := os.MkdirTemp("", "cairn-edit-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "text.md")
	if err := os.WriteFile(file, []byte(text+"\n"), 0o600); err != nil {
		return "", err
	}

	chosen := strings.TrimSpace(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR")))
	// As in git, the setting is a shell command, which may have arguments.
	argv := []string{"sh", "-c", cmp.Or(chosen, "vi") + ` "$1"`, "sh"}
	if runtime.GOOS == "windows" {
		argv = strings.Fields(cmp.Or(chosen, "notepad"))
	}
	editor := exec.Command(argv[0], append(argv[1:], file)...)
	editor.Stdin = os.Stdin
	editor.Stdout = os.Stdout
	editor.Stderr = os.Stderr
	if err := editor.Run(); err != nil {
		return "", fmt.Errorf("the editor failed (%w), so nothing was changed. Fix: set VISUAL or EDITOR", err)
	}
	edited, err := os.ReadFile(file)
	return string(edited), err
}
