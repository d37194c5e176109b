package files

import (
	"crypto/sha256"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/paths"
)

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// hash reads each file that is not trusted, on all cores. It reports whether any can be trusted next time.
func (s *scan) hash(files []File) (learned bool, err error) {
	var pending []*File
	for i := range files {
		if !files[i].trusted {
			pending = append(pending, &files[i])
		}
	}
	if len(pending) == 0 {
		return false, nil
	}
	// Through a Root, a symlink that is swapped in during the scan still cannot lead out.
	project, err := os.OpenRoot(s.repo.Work)
	if err != nil {
		return false, unreadable(".", err)
	}
	defer project.Close()

	var anyTrusted atomic.Bool
	batch := min(max(len(pending)/(8*runtime.GOMAXPROCS(0)), 1), 64) // Few files may be large ones.
	err = disk.InBatches(pending, batch, func(files []*File) error {
		folder := openFolder{project: project}
		defer folder.close()
		for _, file := range files {
			err := s.hashFile(file, &folder)
			file.gone = disk.Absent(err)
			if err != nil && !file.gone {
				return unreadable(file.Path, err)
			}
			if file.trusted {
				anyTrusted.Store(true)
			}
		}
		return nil
	})
	return anyTrusted.Load(), err
}

func (s *scan) hashFile(file *File, folder *openFolder) error {
	switch mode := file.Stamp.Mode; {
	case mode.IsRegular():
		content, err := folder.open(file.Path)
		if err != nil {
			return err
		}
		return file.read(content, s.began)
	case mode&fs.ModeSymlink != 0:
		// Never trusted: where it ends also depends on the links that it passes through.
		target, err := folder.project.Readlink(file.Path)
		sum := sha256.Sum256([]byte(filepath.ToSlash(target) + "\x00" + paths.Resolve(s.repo.Work, file.Path).Real))
		file.Digest = [digestSize]byte(sum[:])
		return err
	default: // A pipe, socket or device counts by its name.
		file.Digest = [digestSize]byte{}
		return nil
	}
}

// read hashes and closes the content of a file that was stamped after began.
func (f *File) read(content *os.File, began time.Time) error {
	defer content.Close()
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	hash := sha256.New()
	if _, err := io.CopyBuffer(hash, struct{ io.Reader }{content}, buffer[:]); err != nil {
		return err
	}
	f.Digest = [digestSize]byte(hash.Sum(buffer[:0]))
	f.trusted = f.trustedAfter(began)
	return nil
}

// openFolder keeps the folder of the last file open, since neighbours come together.
type openFolder struct {
	project *os.Root
	name    string
	root    *os.Root
}

func (o *openFolder) open(file string) (_ *os.File, err error) {
	folder, name := path.Split(file)
	if o.root == nil || folder != o.name {
		o.close()
		if o.root, err = o.project.OpenRoot(folder + "."); err != nil {
			return nil, err
		}
		o.name = folder
	}
	return o.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // It may have become a pipe.
}

func (o *openFolder) close() {
	if o.root != nil {
		_ = o.root.Close()
		o.root = nil
	}
}

// Program gives the state of one executable, wherever it is installed. Its digest does not cover the path.
func Program(executable string, earlier *Manifest) (*Manifest, error) {
	began := time.Now()
	resolved, err := filepath.EvalSymlinks(executable)
	if err != nil {
		return nil, err
	}
	stamp, err := disk.Lstat(resolved)
	if err != nil {
		return nil, err
	}
	if earlier != nil && len(earlier.Files) == 1 && earlier.Files[0].trusted && earlier.Files[0].Stamp == stamp {
		return earlier, nil
	}
	if !stamp.Mode.IsRegular() {
		return nil, disk.ErrNotRegular
	}
	content, err := os.Open(resolved)
	if err != nil {
		return nil, err
	}
	file := File{Stamp: stamp}
	if err := file.read(content, began); err != nil {
		return nil, err
	}
	manifest := newManifest([]File{file})
	manifest.Learned = file.trusted
	return manifest, nil
}
