package managed

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/paths"
)

// MaxFileBytes is the size past which a file is not read.
const MaxFileBytes = 4 << 20

// File is a person's text file, opened for an edit that keeps its encoding, its mode and any symlink to it.
type File struct {
	Real   string // relative to the root, once symlinks are followed
	Exists bool
	Text   string // UTF-8 with no BOM; line ends are as they were

	root     string
	original string
	mode     fs.FileMode
	bom      []byte
	encoding encoding.Encoding
}

// Open reads a project file, which need not exist. The error is a cause, with no path in it.
func Open(root, rel string) (*File, error) {
	place := paths.Resolve(root, rel)
	switch {
	case place.Outside:
		return nil, errors.New("a symlink leads outside the project, or nowhere")
	case place.Real != rel && paths.Protected(root, place.Real):
		return nil, errors.New("a symlink leads to a protected file")
	}
	file := &File{Real: place.Real, root: root, mode: 0o666, encoding: encoding.Nop}
	if errors.Is(place.Err, fs.ErrNotExist) {
		return file, nil
	}
	if place.Err != nil {
		return nil, errors.New(disk.Cause(place.Err))
	}
	data, err := disk.Read(file.path(), place.Stamp, MaxFileBytes)
	if err != nil {
		return nil, errors.New(disk.Cause(err))
	}
	file.Exists = true
	file.mode = place.Stamp.Mode.Perm()
	if err := file.decode(data); err != nil {
		return nil, err
	}
	if file.isFlattenedLink() {
		return nil, errors.New("it is a symlink that was checked out as a plain file")
	}
	return file, nil
}

func (f *File) path() string { return filepath.Join(f.root, f.Real) }

func (f *File) decode(data []byte) error {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		f.bom = data[:3]
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		f.bom = data[:2]
		f.encoding = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		f.bom = data[:2]
		f.encoding = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	text, err := f.encoding.NewDecoder().Bytes(data[len(f.bom):])
	f.Text = string(text)
	f.original = f.Text
	if again, _ := f.encode(); err != nil || !bytes.Equal(again, data) || strings.ContainsRune(f.Text, 0) {
		return errors.New("it is not UTF-8, nor UTF-16 with a byte order mark")
	}
	return nil
}

func (f *File) encode() ([]byte, error) {
	data, err := f.encoding.NewEncoder().Bytes([]byte(f.Text))
	return append(bytes.Clone(f.bom), data...), err
}

// isFlattenedLink knows what git writes for a symlink where the system has none: the target's name alone.
func (f *File) isFlattenedLink() bool {
	if strings.ContainsAny(f.Text, " \n") || path.Ext(f.Text) == "" || path.Ext(f.Text) != path.Ext(f.Real) {
		return false
	}
	target, inside := paths.Relative(f.root, path.Join(path.Dir(f.Real), f.Text))
	return inside && paths.Resolve(f.root, target).Err == nil
}

// CreatePrivate makes a new file readable by its owner alone. One that exists keeps its mode.
func (f *File) CreatePrivate() {
	if !f.Exists {
		f.mode = 0o600
	}
}

// Changed reports whether Text differs from what was read.
func (f *File) Changed() bool { return f.Text != f.original }

// Save writes Text atomically and durably, and makes the folders above it.
func (f *File) Save() error {
	data, err := f.encode()
	if err != nil {
		return err
	}
	folder := filepath.Dir(f.path())
	if err := disk.MakeDir(folder); err != nil {
		return err
	}
	// In .cairn/local, git never sees what a killed writer leaves. That folder may be absent, or on another file system.
	local := filepath.Join(f.root, schemas.Folder, "local")
	err = fs.ErrNotExist
	if disk.IsDir(filepath.Dir(local)) && disk.IsDir(local) {
		err = disk.Replace(f.path(), data, f.mode, local)
	}
	if err != nil {
		err = disk.Replace(f.path(), data, f.mode, folder)
	}
	if err != nil || !f.Exists {
		return err
	}
	return os.Chmod(f.path(), f.mode) // The umask may have taken bits from it.
}

// Delete removes the file.
func (f *File) Delete() error { return os.Remove(f.path()) }
