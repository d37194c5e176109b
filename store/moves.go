package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/cite"
)

const (
	// Two files, so that most calls read only the small one.
	movesFile    = "moves.json"
	unmovedFile  = "unmoved.json"
	maxMovesFile = 64 << 20
	// fewFiles is how many files the notes may name for a search to be cheap enough to repeat after each edit.
	fewFiles = 500
)

// moves is the outcome of one search for cited text that is now in another file.
type moves struct {
	At    cite.GitPosition    `json:"at"`
	Time  time.Time           `json:"time"`
	Files int                 `json:"files"`
	Moved []schemas.MovedCite `json:"moved"`
}

// MovedCites lists the notes and dead ends whose cited text is now in another file. It searches when git's HEAD or
// index has changed and, in a small store, when one of the files that the caller asks about has. Do not change the list.
func (v *Cites) MovedCites(into []string) []schemas.MovedCite {
	if v.s.Git().Commit == "" {
		return nil
	}
	at := v.gitPosition()
	known := v.p.cites.moves.Latest(at, func() (saved moves) {
		v.p.loadDerived(movesFile, &saved)
		return saved
	})
	edited := func(path string) bool {
		stamp, err := disk.Lstat(v.p.Path(path))
		return err == nil && max(stamp.Modified, stamp.Changed) > known.Time.Add(-clockTick).UnixNano()
	}
	if known.At == at && (known.Time.Equal(v.s.now) || known.Files > fewFiles || !slices.ContainsFunc(into, edited)) {
		return known.Moved
	}
	citers := v.citersByFile()
	known = moves{At: at, Time: v.s.now, Files: len(citers), Moved: v.findMoves(citers)}
	v.p.cites.moves.Put(at, known, 1, 1)
	v.p.saveDerived(movesFile, known)
	return known.Moved
}

// clockTick is how far a file's time may lag behind the clock.
const clockTick = 20 * time.Millisecond

// citersByFile maps each plain path in the scope of a live note to the notes that have it.
func (v *Cites) citersByFile() map[string][]schemas.Card {
	citers := map[string][]schemas.Card{}
	catalog := v.s.Catalog.sweptIndex(noteKinds...)
	for _, kind := range noteKinds {
		for _, id := range catalog.Listed(kind, "") {
			card, _ := catalog.Card(schemas.Ref{Kind: kind, ID: id})
			if card.Status == schemas.Rejected || card.Status == schemas.Superseded {
				continue
			}
			for _, path := range card.Scope {
				if glob.Subtree(path) == path {
					citers[path] = append(citers[path], card)
				}
			}
		}
	}
	return citers
}

// missingFiles lists the paths that notes name and that are gone, so that one walk through history serves them all.
func (v *Cites) missingFiles() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(v.citersByFile())), func(path string) bool {
		_, err := disk.Lstat(v.p.Path(path))
		return err == nil || strings.Contains(path, "*")
	})
}

// findMoves opens only the notes whose file has changed since they were saved, and since the last search.
func (v *Cites) findMoves(citers map[string][]schemas.Card) []schemas.MovedCite {
	var before map[string]string
	v.p.loadDerived(unmovedFile, &before)
	unmoved := map[string]string{}
	files := citedFiles{v.s.Files}
	type lostCite struct {
		note schemas.Ref
		schemas.Cite
	}
	lost := map[string][]lostCite{}
	for path, cards := range citers {
		stamp, err := disk.Lstat(v.p.Path(path))
		if stamp.Mode.IsDir() || strings.Contains(path, "*") {
			continue
		}
		version := fmt.Sprint(stamp.Size, stamp.Modified, stamp.Changed, len(cards))
		certain := stamp.SettledAt(v.s.now)
		if err != nil {
			fate := v.renames().Fate(path, v.missingFiles)
			version = fmt.Sprint(fate.Commits[:min(len(fate.Commits), 1)], len(cards))
			certain = fate.Removed && fate.Next == ""
		}
		if certain {
			unmoved[path] = version
		}
		if certain && before[path] == version {
			continue
		}
		for _, card := range cards {
			if err == nil && max(stamp.Modified, stamp.Changed) < card.Time.Add(-clockTick).UnixNano() {
				continue
			}
			note, _ := v.s.Note(card.Kind, card.ID)
			if note == nil {
				continue
			}
			for _, c := range note.Cites {
				if citeref.Path(c.Ref) == path && v.p.cites.judge.Lost(files, c) {
					lost[path] = append(lost[path], lostCite{card.Ref, c})
				}
			}
		}
	}

	var moved []schemas.MovedCite
	paths := slices.Sorted(maps.Keys(lost))
	for _, path := range paths {
		v.renames().Fate(path, func() []string { return paths })
		if v.s.Files.File(path).Exists {
			delete(unmoved, path) // Its text may yet turn up in a file that is not committed.
		}
		for _, c := range lost[path] {
			if now := citeref.Path(v.Locate(c.Cite).Now); now != "" && now != path {
				moved = append(moved, schemas.MovedCite{Ref: c.note, To: now})
				delete(unmoved, path)
			}
		}
	}
	if !maps.Equal(unmoved, before) {
		v.p.saveDerived(unmovedFile, unmoved)
	}
	return moved
}

// loadDerived reads what an earlier call worked out. Without it, the work is only done again.
func (p *Project) loadDerived(name string, into any) {
	if data, err := disk.Load(p.derivedFile(name), maxMovesFile); err == nil {
		_ = json.Unmarshal(data, into)
	}
}

func (p *Project) saveDerived(name string, value any) {
	data, err := json.Marshal(value)
	if file := p.derivedFile(name); err == nil && file != "" {
		_ = disk.ReplaceDerived(file, data)
	}
}
