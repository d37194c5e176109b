package cli

import (
	"regexp"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func TestEveryFlagHasADescription(t *testing.T) {
	// A list of values or keys says what a flag takes, but not what it does.
	shape := regexp.MustCompile(`^(One of [^.]*|\{[^}]*\})`)
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if shape.ReplaceAllString(flag.Usage, "") == "" {
				t.Errorf("%s --%s has no description", command.CommandPath(), flag.Name)
			}
		})
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	a := &app{}
	root := a.root()
	a.addCommands(root)
	visit(root)
}
