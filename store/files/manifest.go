package files

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/store/disk"
)

const digestSize = 16

// File is one selected file.
type File struct {
	Path   string
	Stamp  disk.Stamp
	Digest [digestSize]byte

	trusted bool // Digest holds for as long as Stamp does
	gone    bool
}

func (f File) absent() bool { return f.gone }

// trustedAfter reports whether a stamp that was taken after this time must move with any change.
// With no ctime, as on Windows, an edit can hide behind a time stamp that was put back.
func (f *File) trustedAfter(began time.Time) bool {
	return f.Stamp.Changed != 0 && f.Stamp.SettledAt(began)
}

func byPath(a, b File) int { return strings.Compare(a.Path, b.Path) }

// mode leaves out the bits that differ between the two common umasks, and between systems for a symlink.
func (f *File) mode() fs.FileMode {
	if !f.Stamp.Mode.IsRegular() {
		return f.Stamp.Mode.Type()
	}
	return f.Stamp.Mode &^ 0o022
}

// Manifest is the state of a selection, sorted by path.
type Manifest struct {
	Files []File
	// Digest covers each file's path, mode and bytes, and nothing of the machine.
	Digest string
	// Learned says that keeping this manifest would spare the next scan some work.
	Learned bool

	folders []File // those that were walked, if their stamps vouch for the list of files
}

func newManifest(files []File) *Manifest {
	return &Manifest{Files: files, Digest: digestOf(files, func(out []byte, file *File) []byte {
		return append(binary.LittleEndian.AppendUint32(out, uint32(file.mode())), file.Digest[:]...)
	})}
}

func digestOf(files []File, fields func([]byte, *File) []byte) string {
	const chunk = 16 << 10
	hash := sha256.New()
	pending := make([]byte, 0, 2*chunk)
	for i := range files {
		pending = fields(append(append(pending, files[i].Path...), 0), &files[i])
		if len(pending) > chunk {
			hash.Write(pending)
			pending = pending[:0]
		}
	}
	hash.Write(pending)
	return hex.EncodeToString(hash.Sum(nil)[:digestSize])
}

// Has reports whether a file is in the manifest.
func (m *Manifest) Has(path string) bool {
	_, found := slices.BinarySearchFunc(m.Files, File{Path: path}, byPath)
	return found
}

// Without gives the manifest of all but some of the files.
func (m *Manifest) Without(paths []string) *Manifest {
	if len(paths) == 0 {
		return m
	}
	return newManifest(slices.DeleteFunc(slices.Clone(m.Files), func(file File) bool { return slices.Contains(paths, file.Path) }))
}

// DigestIfAny is the digest, or "" if there are no files.
func (m *Manifest) DigestIfAny() string {
	if len(m.Files) == 0 {
		return ""
	}
	return m.Digest
}

// Untouched is a digest that also moves when a file is written and then put back as it was.
func (m *Manifest) Untouched() string { return digestOf(m.Files, appendState) }

// Changed names the files that were added, removed or given other bytes or another mode.
func Changed(before, after *Manifest) []string {
	return differing(before.Files, after.Files, func(a, b *File) bool { return a.Digest == b.Digest && a.mode() == b.mode() })
}

// Touched is Changed, and also the files that were written and then put back as they were.
func Touched(before, after *Manifest) []string {
	return differing(before.Files, after.Files, func(a, b *File) bool { return a.Digest == b.Digest && a.Stamp == b.Stamp })
}

func differing(a, b []File, same func(a, b *File) bool) (names []string) {
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Path < b[0].Path:
			names = append(names, a[0].Path)
			a = a[1:]
		case len(a) == 0 || b[0].Path < a[0].Path:
			names = append(names, b[0].Path)
			b = b[1:]
		default:
			if !same(&a[0], &b[0]) {
				names = append(names, a[0].Path)
			}
			a, b = a[1:], b[1:]
		}
	}
	return names
}

// Youngest is the time of the latest write to any file, in nanoseconds.
func (m *Manifest) Youngest() (latest int64) {
	for i := range m.Files {
		latest = max(latest, m.Files[i].written())
	}
	return latest
}

// WrittenAfter names the files that were written after a time that Youngest gave.
func (m *Manifest) WrittenAfter(youngest int64) (names []string) {
	for i := range m.Files {
		if m.Files[i].written() > youngest {
			names = append(names, m.Files[i].Path)
		}
	}
	return names
}

func (f *File) written() int64 {
	if f.Stamp.Changed == 0 {
		return f.Stamp.Modified
	}
	return f.Stamp.Changed
}

// Unsettled is how long to wait until any further write must move its file's stamp, so that Touched sees it.
func (m *Manifest) Unsettled() time.Duration {
	if len(m.Files) == 0 {
		return 0
	}
	youngest := m.Youngest()
	tick := 20 * time.Millisecond // The coarsest kernel clock.
	if youngest%int64(time.Second) == 0 {
		tick = 2 * time.Second // The file system keeps whole seconds.
	}
	return min(time.Until(time.Unix(0, youngest))+tick, tick)
}
