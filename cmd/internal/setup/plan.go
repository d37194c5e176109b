package setup

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/cmd/internal/setup/jsonedit"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/managed"
)

// plan edits files in memory, so that a dry run and a real one decide alike.
type plan struct {
	root        string // empty for the user's own files
	configs     configs
	entry       string // AGENTS.md, as the project spells it
	receiptFile string
	region      string // the digest that project.json holds for the region
	receipt     receipt
	files       []*editedFile
	report      *Report
}

// editedFile is a file under one of its names. Names that lead to one file share its File.
type editedFile struct {
	*managed.File
	name   string
	base   string // the folder that Real is relative to, if that is not the plan's root
	err    error
	kinds  []string // what was changed
	delete bool
}

// path is where the file really is.
func (f *editedFile) path() string { return path.Join(f.base, f.Real) }

func (f *editedFile) touch(kind string) {
	if !slices.Contains(f.kinds, kind) {
		f.kinds = append(f.kinds, kind)
	}
}

func newPlan(s *store.Snapshot, report *Report) (*plan, error) {
	root := s.Project().Root
	p := &plan{root: root, configs: inProject, entry: managed.EntryName(root), receiptFile: managed.ReceiptFile, report: report}
	if problem := s.Setup().Problem; problem != nil {
		return nil, problem
	}
	if project := s.Setup().Project; project != nil {
		p.region = project.Managed[managed.EntryFile]
	}
	if err := p.loadReceipt(); err != nil {
		return nil, err
	}
	entry := p.open(managed.EntryFile)
	if !p.open(p.receiptFile).Exists && entry.err == nil && managed.RegionState(entry.Text, "") != managed.Absent {
		p.assumeReceipt()
	}
	return p, nil
}

func (p *plan) open(name string) *editedFile {
	if at := slices.IndexFunc(p.files, func(f *editedFile) bool { return f.name == name }); at >= 0 {
		return p.files[at]
	}
	file := &editedFile{name: name}
	switch {
	case p.configs.user:
		file.File, file.base, file.err = openUserFile(name)
	case name == managed.EntryFile:
		file.File, file.err = managed.Open(p.root, p.entry)
	default:
		file.File, file.err = managed.Open(p.root, name)
	}
	for _, other := range p.files {
		if file.err == nil && other.err == nil && other.path() == file.path() {
			file.File = other.File
		}
	}
	p.files = append(p.files, file)
	return file
}

// written is the digest of what Cairn last wrote in a piece's place, or "".
func (p *plan) written(it piece) string {
	if it.kind == kindInstructions {
		return p.region // `doctor --fix` keeps this one up to date.
	}
	return p.receipt.file(it.file).Pieces[it.name]
}

// owns reports whether a piece is Cairn's, and not the same thing set up by hand.
func (p *plan) owns(it piece) bool { return p.written(it) != "" || it.kind == kindInstructions }

func (p *plan) inspect(it piece) (*editedFile, managed.State, error) {
	file := p.open(it.file)
	if file.err != nil {
		return file, managed.Absent, file.err
	}
	found, err := it.read(file.Text)
	if errors.Is(err, managed.ErrMarkers) {
		return file, managed.Edited, nil
	}
	// A merge, or a teammate's earlier version, can bring the earlier form back.
	if hook, ok := it.content.(flatHook); ok && p.owns(it) && found == jsonedit.Digest(hook.earlier) {
		return file, managed.Outdated, err
	}
	return file, managed.Compare(found, p.written(it), it.digest()), err
}

// add puts a piece in place, unless it is there or a person has made the place their own.
func (p *plan) add(it piece) {
	file, state, err := p.inspect(it)
	record := p.receipt.file(it.file)
	switch {
	case err != nil, state == managed.Current:
	case state == managed.Edited && p.owns(it):
		p.report.note(it.file, "a person edited Cairn's "+it.kind+", so it stays as it is. For the standard one, delete it and run `"+p.initCommand()+"`")
	case state == managed.Edited:
		p.report.note(it.file, "it has its own set-up of Cairn's "+it.kind+", which stays as it is")
	default:
		before := file.Text
		file.Text, err = it.put(before, &record.Layout)
		if file.Text != before {
			p.claim(it, file)
		}
	}
	if err != nil {
		p.report.fail(it.file, err.Error(), "mend it and run `"+p.initCommand()+"` again, or add the "+it.kind+" by hand")
	} else if it.kind == kindInstructions && state != managed.Edited {
		p.region = it.digest()
	}
}

func (p *plan) claim(it piece, file *editedFile) {
	file.touch(it.kind)
	record := p.receipt.file(it.file)
	if it.kind != kindInstructions {
		record.Pieces[it.name] = it.digest()
	}
	if !file.Exists {
		record.Created = true
		p.noteNewFolders(file)
	}
}

// noteNewFolders records the folders that saving a file will make.
func (p *plan) noteNewFolders(file *editedFile) {
	for folder := path.Dir(file.path()); !anyExists(p.root, folder); folder = path.Dir(folder) {
		p.receipt.addFolder(folder)
	}
}

// changed lists the files that have an edit to save.
func (p *plan) changed() []*editedFile {
	return slices.DeleteFunc(slices.Clone(p.files), func(file *editedFile) bool { return len(file.kinds) == 0 })
}

// drop takes Cairn's own pieces out, last first, with any file that init made and that is now empty.
func (p *plan) drop(pieces []piece) {
	for _, it := range slices.Backward(pieces) {
		if !p.owns(it) {
			continue
		}
		file, state, err := p.inspect(it)
		record := p.receipt.file(it.file)
		if err == nil && state == managed.Edited {
			err = errors.New("a person edited Cairn's " + it.kind)
		}
		if err == nil {
			before := file.Text
			file.Text, err = it.remove(before, &record.Layout)
			if file.Text != before {
				file.touch(it.kind)
			}
		}
		if err != nil {
			if p.written(it) != "" || state == managed.Edited {
				p.report.fail(it.file, err.Error(), "take Cairn's "+it.kind+" out by hand, and run the command again")
			}
			continue
		}
		delete(record.Pieces, it.name)
		if it.kind == kindInstructions {
			p.region = ""
		}
		if record.Created && file.Changed() && strings.TrimSpace(file.Text) == "" {
			file.delete, record.Created = true, false
		}
	}
}

// apply reports each changed file and, unless this is a dry run, writes it. The
// receipt is the first, so a run that is cut short leaves nothing that cannot be undone.
func (p *plan) apply() error {
	for _, file := range p.changed() {
		action, write := actionUpdate, file.Save
		switch {
		case file.delete:
			action = actionDelete
			write = func() error { return p.deleteFile(file) }
		case !file.Exists:
			action = actionCreate
		}
		err := p.report.do(action, file.path(), strings.Join(file.kinds, ", "), write)
		if err != nil && file.name == p.receiptFile {
			return err
		}
	}
	return nil
}

func (p *plan) deleteFile(file *editedFile) error {
	if err := file.Delete(); err != nil && !disk.Absent(err) {
		return err
	}
	for folder := path.Dir(file.path()); folder != "." && slices.Contains(p.receipt.Folders, folder); folder = path.Dir(folder) {
		_ = os.Remove(filepath.Join(p.root, folder)) // One that holds anything else stays.
	}
	return nil
}
