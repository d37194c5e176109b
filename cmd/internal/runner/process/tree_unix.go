//go:build unix

package process

import (
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// grace is how long a tree has to clean up after SIGTERM.
	grace = time.Second
	poll  = 5 * time.Millisecond
)

// tree is a command's session, and all that descends from it.
type tree struct {
	mark    string
	root    int
	members []int
	cutTie  func()
}

// entry is one process of the machine.
type entry struct {
	pid, parent, group, session int
	zombie                      bool
}

// roots are the commands that are running, which one tree must not take for its own orphans.
var roots = struct {
	sync.Mutex
	pids map[int]bool
}{pids: map[int]bool{}}

func (t *tree) start(command *exec.Cmd) error {
	// With its own session it has no terminal: a prompt fails at once, where it would hang.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	tieToParent(command.SysProcAttr)
	roots.Lock()
	defer roots.Unlock()
	if err := command.Start(); err != nil {
		return err
	}
	t.root = command.Process.Pid
	t.cutTie = tieGroup(t.root)
	roots.pids[t.root] = true
	return nil
}

// end asks every process of the tree to stop, and then makes it.
func (t *tree) end() {
	t.signal(t.living(), unix.SIGTERM)
	for deadline := time.Now().Add(grace); len(t.living()) > 0 && time.Now().Before(deadline); {
		time.Sleep(poll)
	}
	// One may fork between a look and the signal, so look until none is left.
	for deadline := time.Now().Add(grace); time.Now().Before(deadline); time.Sleep(poll) {
		living := t.living()
		t.signal(living, unix.SIGKILL)
		if len(living) == 0 {
			return
		}
	}
}

func (t *tree) signal(living []entry, signal unix.Signal) {
	_ = unix.Kill(-t.root, signal)
	for _, process := range living {
		if process.group != t.root {
			_ = unix.Kill(process.pid, signal)
		}
	}
}

// living finds the tree's processes, and remembers them: a child whose parent is ended first is still one.
func (t *tree) living() (living []entry) {
	roots.Lock()
	defer roots.Unlock()
	all := processes()
	found := map[int]bool{}
	for _, p := range all {
		if p.group == t.root || p.session == t.root || slices.Contains(t.members, p.pid) || !roots.pids[p.pid] && !roots.pids[p.session] && t.strayed(p) {
			found[p.pid] = true
		}
	}
	for grew := true; grew; {
		grew = false
		for _, p := range all {
			if found[p.parent] && !found[p.pid] {
				found[p.pid], grew = true, true
			}
		}
	}
	t.members = t.members[:0]
	for _, p := range all {
		if found[p.pid] {
			t.members = append(t.members, p.pid)
			if !p.zombie {
				living = append(living, p)
			}
		}
	}
	return living
}

// release ends what the command left in its group. A daemon that detached itself from a
// command that ended well, as a build server does, is left alone.
func (t *tree) release() {
	_ = unix.Kill(-t.root, unix.SIGKILL)
	t.cutTie()
	deadline := time.Now().Add(grace)
	for _, pid := range append(t.members, -t.root) {
		for pid != t.root && time.Now().Before(deadline) {
			reaped, err := unix.Wait4(pid, nil, unix.WNOHANG, nil)
			if err != nil {
				break
			}
			if reaped == 0 {
				time.Sleep(time.Millisecond)
			}
		}
	}
	roots.Lock()
	defer roots.Unlock()
	delete(roots.pids, t.root)
}

func signalOf(state *os.ProcessState) string {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		if name := unix.SignalName(status.Signal()); name != "" {
			return name
		}
		return status.Signal().String()
	}
	return ""
}
