package disk

import (
	"os"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Lstat stamps a path without following a final symlink.
func Lstat(path string) (Stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return Stamp{}, err
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changeTime(path), Mode: info.Mode()}, nil
}

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	_       [3]int64 // the times of creation, last access and last write
	changed windows.Filetime
	_       [2]uint32 // the attributes, and padding
}

// changeTime is NTFS's change time, which os.Lstat does not give. It is 0 where there is none to be had.
func changeTime(path string) int64 {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return 0
	}
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	const itself = windows.FILE_FLAG_BACKUP_SEMANTICS | windows.FILE_FLAG_OPEN_REPARSE_POINT
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, shared, nil, windows.OPEN_EXISTING, itself, 0)
	if err != nil {
		return 0
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var info basicInfo
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&info)), uint32(unsafe.Sizeof(info)))
	if err != nil || info.changed == (windows.Filetime{}) {
		return 0
	}
	return info.changed.Nanoseconds()
}

// LstatIn stamps a name inside an open folder.
func LstatIn(dir *os.File, name string) (Stamp, error) {
	return Lstat(filepath.Join(dir.Name(), name))
}

// SyncDir does nothing: Windows cannot flush a folder, and NTFS journals renames.
func SyncDir(string) error { return nil }
