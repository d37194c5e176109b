package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// tieToParent makes the command die if Cairn is killed, and makes Cairn the parent of its orphans.
func tieToParent(attributes *syscall.SysProcAttr) {
	attributes.Pdeathsig = syscall.SIGKILL
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// tieGroup has the kernel kill a process group when Cairn dies, which Pdeathsig does for the
// leader alone. Each end of a pipe that only Cairn holds sends SIGKILL once the other is closed.
func tieGroup(group int) (cut func()) {
	var ends [2]int
	if unix.Pipe2(ends[:], unix.O_CLOEXEC) != nil {
		return func() {}
	}
	for _, end := range ends {
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETOWN, -group)
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETSIG, int(unix.SIGKILL))
		_, _ = unix.FcntlInt(uintptr(end), unix.F_SETFL, unix.O_ASYNC)
	}
	return func() { _, _ = unix.Close(ends[0]), unix.Close(ends[1]) }
}

func processes() (all []entry) {
	folders, _ := os.ReadDir("/proc")
	for _, folder := range folders {
		pid, err := strconv.Atoi(folder.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + folder.Name() + "/stat")
		process := entry{pid: pid}
		state := ""
		// The fields follow the program's name, which may itself hold brackets.
		fields := string(stat[bytes.LastIndexByte(stat, ')')+1:])
		if _, err := fmt.Sscan(fields, &state, &process.parent, &process.group, &process.session); err == nil {
			process.zombie = state == "Z"
			all = append(all, process)
		}
	}
	return all
}

// strayed reports whether a process is an orphan that Cairn adopted, and no other run has marked.
func (t *tree) strayed(process entry) bool {
	if own, _ := unix.Getsid(0); process.parent != os.Getpid() || process.session == own {
		return false
	}
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", process.pid))
	return bytes.Contains(environment, []byte(t.mark)) || !bytes.Contains(environment, []byte(MarkVariable+"="))
}
