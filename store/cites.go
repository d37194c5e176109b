package store

import (
	"fmt"
	"path/filepath"
	"sync"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/cite"
	"github.com/cairn/cairn/store/internal/index"
)

// Cites pins references to project text, and finds that text again.
type Cites struct {
	view
	located map[schemas.Cite]schemas.CiteState
}

type citeState struct {
	mu        sync.Mutex
	renames   *cite.Renames
	renamesAt cite.GitPosition

	judge cite.Judge
	moves disk.Cache[cite.GitPosition, moves]
	// committed keeps the notes' files by HEAD.
	committed disk.Cache[string, map[string]bool]
	originals disk.Cache[string, *schemas.Original]
	blobs     disk.Cache[string, []byte]
	// verified keeps the cites of all verified notes by the catalog's generation.
	verified disk.Cache[int, []index.CitingNote]
}

// Pin binds a reference to the text that it names now. One that does not resolve gives a *schemas.InputError.
func (v *Cites) Pin(ref string) (schemas.Cite, error) {
	pinned, err := v.p.cites.judge.Pin(citedFiles{v.s.Files}, ref)
	if err != nil {
		return pinned, schemas.BadInput("cites", fmt.Sprintf("%q does not resolve: %v", ref, err),
			"cite what is in the project now, as path, path:10-24 or path#Name")
	}
	pinned.Commit = v.s.Git().Commit
	return pinned, nil
}

// PinSource is Pin for a rule's source, which may also be a folder.
func (v *Cites) PinSource(ref string) (schemas.Cite, error) {
	if v.s.Files.File(ref).Dir {
		return schemas.Cite{Ref: ref, Digest: cite.FolderDigest}, nil
	}
	return v.Pin(ref)
}

// Locate judges a cite against the present files.
func (v *Cites) Locate(c schemas.Cite) schemas.CiteState {
	state, known := v.located[c]
	if !known {
		state = v.p.cites.judge.Locate(citedFiles{v.s.Files}, c)
		if state.Lost && v.gitPosition().Shallow.Size > 0 {
			state.Reason += ", as far as this shallow clone shows; `git fetch --unshallow` may find it"
		}
		v.located[c] = state
	}
	return state
}

// Excerpt gives the start of the cited text as it is now, numbered and with secrets redacted, or "" if it is gone.
func (v *Cites) Excerpt(c schemas.Cite) string {
	return v.p.cites.judge.Excerpt(citedFiles{v.s.Files}, c)
}

// Text gives the whole text that a reference names now, or "".
func (v *Cites) Text(ref string) string { return v.p.cites.judge.Text(citedFiles{v.s.Files}, ref) }

// citedFiles is the project as the cite package reads it.
type citedFiles struct{ *Files }

// derivedFile is where a read may keep what it worked out, or "": it creates no folder, and follows no symlink.
func (p *Project) derivedFile(name string) string {
	if disk.IsDir(p.Folder()) && disk.IsDir(p.Local()) {
		return filepath.Join(p.Local(), name)
	}
	return ""
}
