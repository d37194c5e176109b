//go:build unix && !linux

package process

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
)

// tieToParent does nothing: only Linux can hand orphans to Cairn.
func tieToParent(*syscall.SysProcAttr) {}

// tieGroup does nothing: only Linux lets a pipe send SIGKILL.
func tieGroup(int) (cut func()) { return func() {} }

func processes() (all []entry) {
	table, _ := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "state=").Output()
	for line := range strings.Lines(string(table)) {
		var process entry
		var state string
		if _, err := fmt.Sscan(line, &process.pid, &process.parent, &process.group, &state); err == nil {
			process.zombie = strings.HasPrefix(state, "Z")
			all = append(all, process)
		}
	}
	return all
}

func (t *tree) strayed(entry) bool { return false }
