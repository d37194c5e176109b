package claims

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"

	"github.com/cairn/cairn/store/disk"
)

// relation is what a caller is to a lease. From unnamedCaller on, the caller may work under it and renew it.
type relation int

const (
	elsewhere     relation = iota // taken in another worktree or clone
	otherAgent                    // another agent of this worktree holds it
	unnamedCaller                 // an agent of this worktree holds it, and the caller has no name: it may be that agent's shell
	worktreeLease                 // taken here with no name, so it is the worktree's, and nobody can prove to be its taker
	holderEnded                   // its holder was a connection of this worktree whose process has ended
	holder
)

func (b *Book) relationTo(l *lease, agentID string) relation {
	switch {
	case l.foreign || l.WorktreeID != b.Worktree.ID:
		return elsewhere
	case l.AgentID == "":
		return worktreeLease
	case l.AgentID == agentID:
		return holder
	case l.Process != "" && !running(b.Shared, l.Process):
		return holderEnded
	case agentID == "":
		return unnamedCaller
	}
	return otherAgent
}

// A process shows that it runs by holding a lock, which the kernel frees however it ends.
// A process id would mean nothing across the namespaces of a sandbox.
const presenceDir = "agents"

type presence struct {
	name string
	lock *flock.Flock // kept, since closing the file frees the lock
}

var presences struct {
	sync.Mutex
	byDir map[string]presence
}

// announce gives the name by which running knows this process, or "" when it cannot be told. The caller holds the table's lock.
func announce(dir string) string {
	presences.Lock()
	defer presences.Unlock()
	own, found := presences.byDir[dir]
	if found && running(dir, own.name) {
		return own.name
	}
	if found {
		_ = own.lock.Close() // Someone deleted the folder.
	}
	folder := filepath.Join(dir, presenceDir)
	if disk.MakeDir(folder) != nil {
		return ""
	}
	entries, _ := disk.List(folder)
	for _, entry := range entries {
		if !running(dir, entry.Name) {
			_ = os.Remove(filepath.Join(folder, entry.Name))
		}
	}
	own.name = rand.Text()
	own.lock = flock.New(filepath.Join(folder, own.name), flock.SetPermissions(0o666))
	if held, _ := own.lock.TryLock(); !held {
		return ""
	}
	if presences.byDir == nil {
		presences.byDir = map[string]presence{}
	}
	presences.byDir[dir] = own
	return own.name
}

// AnyRunning reports whether a process that has claimed a task in dir still runs.
func AnyRunning(dir string) bool {
	entries, _ := disk.List(filepath.Join(dir, presenceDir))
	return slices.ContainsFunc(entries, func(entry disk.Entry) bool { return running(dir, entry.Name) })
}

// running says yes when in doubt, so that a live holder never loses a lease unasked.
func running(dir, process string) bool {
	path := filepath.Join(dir, presenceDir, filepath.Base(process))
	if stamp, err := disk.Lstat(path); err != nil || !stamp.Mode.IsRegular() {
		return !disk.Absent(err)
	}
	probe := flock.New(path, flock.SetFlag(os.O_RDONLY))
	free, _ := probe.TryRLock()
	_ = probe.Close()
	return !free
}
