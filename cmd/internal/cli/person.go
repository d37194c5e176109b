package cli

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cairn/cairn/schemas"
)

// person is the owner behind a command that only they may run.
type person struct {
	by    string
	yes   bool
	input *bufio.Reader
}

func (p *person) addName(command *cobra.Command) {
	command.Flags().StringVar(&p.by, "by", "", "record the verdict under this `NAME` (default: git's user.name)")
}

func (p *person) addFlags(command *cobra.Command) {
	p.addName(command)
	command.Flags().BoolVarP(&p.yes, "yes", "y", false, "do not ask; an approval is recorded as unattended")
}

func atTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

func (p *person) via() string {
	if p.yes {
		return schemas.ViaUnattended
	}
	return schemas.ViaTerminal
}

// ask reads one line. It gives false when the input has ended.
func (p *person) ask(prompt string) (string, bool) {
	if p.input == nil {
		p.input = bufio.NewReader(os.Stdin)
	}
	fmt.Fprint(os.Stderr, prompt+" ")
	line, err := p.input.ReadString('\n')
	if err != nil {
		fmt.Fprintln(os.Stderr)
	}
	return strings.TrimSpace(line), err == nil
}

func (p *person) agrees(question string) bool {
	answer, ok := p.ask(question + " [y/N]")
	return ok && (strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes"))
}

// confirm gives nil if the person agrees, or did so beforehand with --yes.
func (p *person) confirm(question string) error {
	switch {
	case p.yes:
		return nil
	case !atTerminal():
		return schemas.BadInput("--yes", "there is no terminal to ask the owner in, so nothing was changed",
			"ask the owner to run this in a terminal; a script of theirs can pass --yes, and an approval is then recorded as unattended")
	case p.agrees(question):
		return nil
	}
	fmt.Fprintln(os.Stderr, "Nothing was changed.")
	return exitCode(1)
}
