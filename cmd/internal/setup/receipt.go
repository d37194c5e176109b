package setup

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/cairn/cairn/cmd/internal/setup/jsonedit"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// receipt is what init added. It is committed, so that any clone can undo it. It only ever
// narrows what uninstall does to the known pieces, so a forged one cannot remove anything else.
type receipt struct {
	SchemaVersion int                     `json:"schemaVersion"`
	WasPrivate    bool                    `json:"wasPrivate,omitempty"`
	Folders       []string                `json:"folders,omitempty"`
	Files         map[string]*fileReceipt `json:"files,omitempty"`
	Proposals     map[string]string       `json:"proposals,omitempty"` // the digest of each discovered item
}

type fileReceipt struct {
	Created bool              `json:"created,omitempty"`
	Pieces  map[string]string `json:"pieces,omitempty"` // the digest of each, by name
	jsonedit.Layout
}

func (r *receipt) file(name string) *fileReceipt {
	if r.Files[name] == nil {
		r.Files[name] = &fileReceipt{}
	}
	if r.Files[name].Pieces == nil {
		r.Files[name].Pieces = map[string]string{}
	}
	return r.Files[name]
}

func (r *receipt) addFolder(folder string) {
	if !slices.Contains(r.Folders, folder) {
		r.Folders = append(r.Folders, folder)
	}
}

// loadReceipt reads the receipt, which need not exist.
func (p *plan) loadReceipt() error {
	file := p.open(p.receiptFile)
	err := file.err
	if err == nil && file.Exists {
		err = json.Unmarshal([]byte(file.Text), &p.receipt)
	}
	if err != nil {
		return &schemas.Problem{Path: p.receiptFile, Code: schemas.ProblemInvalid, Cause: disk.Cause(err), Fix: "mend it, or delete it and Cairn will work it out again"}
	}
	if p.receipt.SchemaVersion > schemas.FormatVersion {
		return &schemas.Problem{Path: p.receiptFile, Code: schemas.ProblemNewerFormat, Cause: fmt.Sprintf("its schemaVersion is %d", p.receipt.SchemaVersion), Fix: "update Cairn"}
	}
	p.receipt.SchemaVersion = schemas.FormatVersion
	if p.receipt.Files == nil {
		p.receipt.Files = map[string]*fileReceipt{}
	}
	if p.receipt.Proposals == nil {
		p.receipt.Proposals = map[string]string{}
	}
	return nil
}

// assumeReceipt stands in for a receipt that was deleted. It claims every piece that is just as init writes it, and whatever would be empty without them.
func (p *plan) assumeReceipt() {
	for _, it := range p.configs.pieces() {
		file := p.open(it.file)
		if file.err != nil {
			continue
		}
		if found, _ := it.read(file.Text); found != it.digest() {
			continue
		}
		record := p.receipt.file(it.file)
		record.Created = true
		record.Pieces[it.name] = it.digest()
		switch value := it.content.(type) {
		case jsonValue:
			record.Assume(value.slot)
		case flatHook:
			record.Assume(value.slot)
		}
		if folder := path.Dir(it.file); folder != "." {
			p.receipt.addFolder(folder)
		}
	}
}

// storeReceipt puts the receipt into its file, unless the file says the same already.
func (p *plan) storeReceipt() {
	maps.DeleteFunc(p.receipt.Files, func(_ string, file *fileReceipt) bool {
		return file == nil || !file.Created && len(file.Pieces) == 0
	})
	data, _ := json.MarshalIndent(p.receipt, "", "  ") // Its types always marshal.
	file := p.open(p.receiptFile)
	if jsonedit.Digest(file.Text) != jsonedit.Digest(string(data)) {
		file.Text = string(data) + "\n"
		file.touch("what uninstall undoes")
	}
}
