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
	At    cite.GitPosition `json:"at"`
	Time  time.Time        `json:"time"`
	Files int              `json:"files"`
	// Earlier counts the notes from before HEAD. One more of them may cite text that has long since moved.
	Earlier int                 `json:"earlier"`
	Moved   []schemas.MovedCite `json:"moved"`
}

// MovedCites lists the notes and dead ends whose cited text is now in another file. It searches when git's HEAD or
// index has changed, or an older note has arrived. In a small store it also does when one of the files that the caller asks
// about has changed. Do not change the list.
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
	earlier := v.s.Catalog.sweptIndex(noteKinds...).PinnedElsewhere(at.Head)
	if known.At == at && known.Earlier == earlier && (known.Time.Equal(v.s.now) || known.Files > fewFiles || !slices.ContainsFunc(into, edited)) {
		return known.Moved
	}
	citers := v.citersByFile()
	known = moves{At: at, Time: v.s.now, Files: len(citers), Earlier: earlier, Moved: v.findMoves(citers)}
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

// citation is a pinned cite with its note.
type citation struct {
	note schemas.Ref
	schemas.Cite
}

// citationsOf reads some notes for their pinned cites of a file.
func (v *Cites) citationsOf(path string, cards []schemas.Card) (found []citation) {
	for _, card := range cards {
		note, _ := v.s.Note(card.Kind, card.ID)
		if note == nil {
			continue
		}
		for _, c := range note.Cites {
			if c.Digest != "" && citeref.Path(c.Ref) == path {
				found = append(found, citation{card.Ref, c})
			}
		}
	}
	return found
}

func pinned(c schemas.Cite) cite.Pinned {
	return cite.Pinned{Path: citeref.Path(c.Ref), Commit: c.Commit}
}

// missingFiles lists the cited files that are gone, so that one walk through history serves them all.
func (v *Cites) missingFiles() (missing []cite.Pinned) {
	for path, cards := range v.citersByFile() {
		if _, err := disk.Lstat(v.p.Path(path)); err != nil {
			for _, c := range v.citationsOf(path, cards) {
				missing = append(missing, pinned(c.Cite))
			}
		}
	}
	return missing
}

// findMoves opens only the notes whose file has changed since they were saved, and since the last search.
func (v *Cites) findMoves(citers map[string][]schemas.Card) []schemas.MovedCite {
	var before map[string]string
	v.p.loadDerived(unmovedFile, &before)
	unmoved := map[string]string{}
	notesOf := map[schemas.Cite][]schemas.Ref{}
	var gone []string
	for path, cards := range citers {
		stamp, err := disk.Lstat(v.p.Path(path))
		if stamp.Mode.IsDir() || strings.Contains(path, "*") {
			continue
		}
		version := fmt.Sprint(stamp.Size, stamp.Modified, stamp.Changed, len(cards))
		if err != nil {
			version = goneVersion(v.renames().Known(path), cards)
		}
		if before[path] == version || err == nil && stamp.SettledAt(v.s.now) {
			unmoved[path] = version
		}
		if before[path] == version {
			continue
		}
		older := slices.DeleteFunc(slices.Clone(cards), func(card schemas.Card) bool {
			return err == nil && max(stamp.Modified, stamp.Changed) < card.Time.Add(-clockTick).UnixNano()
		})
		citations := v.citationsOf(path, older)
		for _, c := range citations {
			notesOf[c.Cite] = append(notesOf[c.Cite], c.note)
		}
		if err != nil && len(citations) == 0 {
			unmoved[path] = version
		} else if err != nil {
			gone = append(gone, path)
		}
	}

	_, lost := v.judgeAll(slices.Collect(maps.Keys(notesOf)))
	v.locateLost(lost)
	for _, path := range gone {
		if fate := v.renames().Known(path); fate.Removed && fate.Next == "" {
			unmoved[path] = goneVersion(fate, citers[path])
		}
	}
	var moved []schemas.MovedCite
	for _, c := range lost {
		path := citeref.Path(c.Ref)
		now := citeref.Path(v.Locate(c).Now)
		if now != "" && now != path {
			for _, note := range notesOf[c] {
				moved = append(moved, schemas.MovedCite{Ref: note, To: now})
			}
		}
		// Text that left a file which is still there may yet turn up in one that is not committed.
		if now != "" && now != path || v.s.Files.File(path).Exists {
			delete(unmoved, path)
		}
	}
	if !maps.Equal(unmoved, before) {
		v.p.saveDerived(unmovedFile, unmoved)
	}
	return moved
}

// goneVersion changes when a missing file's history does, or the number of its notes.
func goneVersion(fate cite.Fate, cards []schemas.Card) string {
	return fmt.Sprint(fate.Commits[:min(len(fate.Commits), 1)], len(cards))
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
