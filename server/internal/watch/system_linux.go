package watch

import (
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// ordered is true because inotify queues an event before the call that caused
// it returns, and keeps one order for all the watches of a queue.
const ordered = true

const zfsMagic = 0x2fc12fc1

// openCookie makes a file with no name, so even a killed server leaves nothing behind.
// In /dev/shm touching it never waits for a disk's journal. A memfd would raise no events.
func openCookie() (cookie *os.File, err error) {
	for _, dir := range []string{"/dev/shm", os.TempDir()} {
		var fd int
		if fd, err = unix.Open(dir, unix.O_TMPFILE|unix.O_WRONLY|unix.O_CLOEXEC, 0o600); err == nil {
			return os.NewFile(uintptr(fd), "/proc/self/fd/"+strconv.Itoa(fd)), nil
		}
	}
	return nil, fmt.Errorf("cannot make a temporary file: %w", err)
}

// requireLocal accepts the file systems that only this kernel writes. On any
// other (NFS, SMB, FUSE, 9p, virtiofs) a change from the far side raises no event.
func requireLocal(path string) error {
	var mount unix.Statfs_t
	if err := unix.Statfs(path, &mount); err != nil {
		return err
	}
	switch uint32(mount.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC,
		unix.BCACHEFS_SUPER_MAGIC, unix.TMPFS_MAGIC, unix.OVERLAYFS_SUPER_MAGIC, zfsMagic:
		return nil
	}
	return fmt.Errorf("a file system of type %#x may change without events", mount.Type)
}
