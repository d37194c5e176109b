package store

import (
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/cite"
)

// renames is nil before the first commit.
func (v view) renames() *cite.Renames {
	head := v.s.Git().Commit
	if head == "" {
		return nil
	}
	index, _ := disk.Lstat(filepath.Join(v.p.repo.Dir, "index"))
	at := cite.GitPosition{Head: head, Index: index}
	return v.p.cites.renames.Latest(at, func() *cite.Renames {
		return cite.LoadRenames(v.p.repo, at, v.p.derivedFile("renames.json"))
	})
}

// RenamedCites maps each renamed file that a note or a dead end cites to its present name. Do not change the map.
func (v *Cites) RenamedCites() map[string]string {
	if renames := v.renames(); renames != nil {
		return renames.Cited(v.findMoves)
	}
	return nil
}

// findMoves opens only the notes whose scope names something that is missing.
func (v *Cites) findMoves() map[string]string {
	moves := map[string]string{}
	missing := map[string]bool{}
	unexplained := func(path string) bool {
		gone, asked := missing[path]
		if !asked {
			_, err := disk.Lstat(v.p.Path(glob.Subtree(path)))
			gone = err != nil
			missing[path] = gone
		}
		return gone && moves[path] == ""
	}
	catalog := v.s.Catalog.sweptIndex(noteKinds...)
	for _, kind := range noteKinds {
		for _, id := range catalog.Listed(kind, "") {
			card, _ := catalog.Card(schemas.Ref{Kind: kind, ID: id})
			if card.Status == schemas.Rejected || card.Status == schemas.Superseded || !slices.ContainsFunc(card.Scope, unexplained) {
				continue
			}
			note, _ := v.s.Note(kind, id)
			if note == nil {
				continue
			}
			for _, c := range note.Cites {
				if was := citeref.Path(c.Ref); unexplained(was) {
					if now := v.Locate(c).Now; now != "" && citeref.Path(now) != was {
						moves[was] = citeref.Path(now)
					}
				}
			}
		}
	}
	return moves
}
