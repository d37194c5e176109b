package git

import (
	"bytes"
	"os"
	"slices"
	"strings"
)

// installation says how git itself is set up on this machine, and not what it should answer.
var installation = []string{"GIT_EXEC_PATH", "GIT_CONFIG_NOSYSTEM"}

// environment is the caller's, without git's own variables. Those point git at another index, tree or
// configuration, or change how it reads a path, and a hook, a shell and a server would each get another answer.
func environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains(installation, name)
	})
	return append(kept, "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
}

// safeDirectories gives, as options of git, the folders of other users that the caller has told git to trust.
// In a container that is often said through the very variables that environment drops.
func (r Repo) safeDirectories() (options []string) {
	command := r.command(nil, "config", "-z", "--get-all", "safe.directory")
	for _, entry := range os.Environ() {
		if strings.HasPrefix(entry, "GIT_CONFIG_") {
			command.Env = append(command.Env, entry)
		}
	}
	out, _ := command.Output() // It fails when none is set.
	for folder := range strings.SplitSeq(strings.TrimSuffix(string(out), "\x00"), "\x00") {
		options = append(options, "-c", "safe.directory="+folder)
	}
	return options
}

// refusedOwner reports whether git may have failed because the repository is another user's.
// Its diff says only that it found no repository.
func refusedOwner(stderr []byte) bool {
	return bytes.Contains(stderr, []byte("safe.directory")) || bytes.Contains(stderr, []byte("--no-index"))
}
