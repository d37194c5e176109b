package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/cairn/cairn/store/disk"
)

// worthOpening is how many files of one folder it takes to pay for opening it.
const worthOpening = 16

// stamp brings each file's stamp up to date, on all cores. One whose stamp moved is no longer trusted.
func (s *scan) stamp(files []File) error {
	const batch = 256
	return disk.InBatches(files, batch, func(rest []File) error {
		sound := "" // the last folder found to have no symlink on the way to it
		for len(rest) > 0 {
			folder := folderOf(rest[0].Path)
			count := 1
			for count < len(rest) && folderOf(rest[count].Path) == folder {
				count++
			}
			reach := s.realFolders(sound, folder)
			if reach == nil {
				sound = folder
			}
			if err := s.stampNeighbours(folder, rest[:count], reach); err != nil {
				return err
			}
			rest = rest[count:]
		}
		return nil
	})
}

func folderOf(path string) string { return path[:strings.LastIndexByte(path, '/')+1] }

// stampNeighbours stamps files of one folder. Reach is the error, if any, on the way to it.
func (s *scan) stampNeighbours(folder string, files []File, reach error) error {
	base, skip := s.root, 0
	if reach == nil && len(files) >= worthOpening {
		if opened, err := os.OpenFile(filepath.Join(s.repo.Work, folder), os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
			defer opened.Close()
			base = opened
			skip = len(folder)
		}
	}
	for i := range files {
		file := &files[i]
		stamp := disk.Stamp{}
		err := reach
		if err == nil {
			stamp, err = disk.LstatIn(base, file.Path[skip:])
		}
		if err != nil && !disk.Absent(err) {
			return unreadable(file.Path, err)
		}
		file.trusted = file.trusted && stamp == file.Stamp
		file.gone = err != nil
		file.Stamp = stamp
	}
	return nil
}

// realFolders checks the parts of a folder's path that a sound one does not share.
// Git still lists the files of a tracked folder that a symlink has replaced.
func (s *scan) realFolders(sound, folder string) error {
	if s.foldersStand {
		return nil
	}
	for i := range len(folder) {
		if folder[i] != '/' || strings.HasPrefix(sound, folder[:i+1]) {
			continue
		}
		stamp, err := disk.LstatIn(s.root, folder[:i])
		if err != nil {
			return err
		}
		if !stamp.Mode.IsDir() {
			return fs.ErrNotExist
		}
	}
	return nil
}
