// Cairn keeps a project's working context in its repository, for coding agents and their owners.
package main

import (
	"os"

	"github.com/cairn/cairn/cmd/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
