package process

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// keepArgumentsText has a batch file, such as npm.cmd, started with a command line of our own.
// Windows hands such a file to cmd.exe, which would run the B of -run=A|B.
func keepArgumentsText(command *exec.Cmd) error {
	extension := strings.ToLower(filepath.Ext(command.Path))
	if extension != ".cmd" && extension != ".bat" {
		return nil
	}
	var quoted []string
	for _, word := range append([]string{command.Path}, command.Args[1:]...) {
		// Quotes protect every other character from cmd.exe.
		if strings.ContainsAny(word, "\"%\r\n") {
			return fmt.Errorf("a batch file cannot be given %q as text, since cmd.exe acts on quotes, percent signs and line breaks", word)
		}
		quoted = append(quoted, quoteForBatch(word))
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	command.Path = filepath.Join(system, "cmd.exe")
	command.SysProcAttr.CmdLine = `cmd.exe /d /v:off /s /c "` + strings.Join(quoted, " ") + `"`
	return nil
}

// quoteForBatch leaves a plain word bare, since a batch file sees the quotes when it compares %1.
func quoteForBatch(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t&|<>()^,;=!") {
		return word
	}
	// The program that gets the word next would take a last backslash as escaping the quote.
	backslashes := word[len(strings.TrimRight(word, `\`)):]
	return `"` + word + backslashes + `"`
}
