package store

import (
	"cmp"
	"slices"
	"sync"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/git"
	"github.com/cairn/cairn/store/internal/index"
)

// guestList holds the notes that exist only in sibling worktrees. Nothing is ever written there.
type guestList struct {
	mu         sync.Mutex
	guests     []*guest
	generation int
	seenBy     *Snapshot
}

type guest struct {
	index.Guest
	project *Project
	// folders are the stamps of its note folders at the last sweep, if they could be trusted.
	// Cairn and git replace files, which alters them; a note that is shown is read afresh anyway.
	folders []disk.Stamp
}

// withGuests runs use while no other call touches the guests.
func (s *Snapshot) withGuests(use func([]index.Guest)) {
	list := &s.p.catalog.guests
	list.mu.Lock()
	if list.seenBy != s {
		list.seenBy = s
		s.refreshGuests(list)
	}
	var guests []index.Guest
	for _, g := range list.guests {
		guests = append(guests, g.Guest)
	}
	if len(guests) == 0 {
		list.mu.Unlock()
	} else {
		defer list.mu.Unlock()
	}
	use(guests)
}

func (s *Snapshot) refreshGuests(list *guestList) {
	before := list.guests
	list.guests = nil
	for _, repo := range s.p.Repo.Siblings() {
		at := slices.IndexFunc(before, func(g *guest) bool { return g.Worktree == repo.Work })
		if at < 0 {
			list.guests = append(list.guests, s.newGuest(list, repo))
		} else {
			list.guests = append(list.guests, before[at])
		}
		list.guests[len(list.guests)-1].Branch = cmp.Or(repo.Head().Branch, repo.Name())
	}
	for _, g := range before {
		if !slices.Contains(list.guests, g) {
			g.Release()
		}
	}
	if len(list.guests) == 0 {
		return
	}

	host := s.catalog(noteKinds...)
	// What a guest takes depends on what the host and the guests before it lack.
	changed, complete, generation := host.ChangedSince(list.generation)
	stirred := !complete || !slices.Equal(before, list.guests)
	list.generation = generation
	for _, g := range list.guests {
		folders, settled := s.folderStamps(g.project)
		if stirred = g.Assume(s.indexPremise()) || stirred || !slices.Equal(folders, g.folders); stirred {
			g.Sweep(noteKinds...) // That worktree reports its own problems.
		} else {
			g.Touch(changed...)
		}
		if g.folders = nil; settled {
			g.folders = folders
		}
	}
}

func (s *Snapshot) newGuest(list *guestList, repo git.Repo) *guest {
	host, g := s.p.index(), &guest{project: &Project{Root: repo.Work, Repo: repo}}
	g.Index, g.Worktree = s.p.openIndex(g.project.Folder()), repo.Work
	g.Skip = func(ref schemas.Ref) bool {
		earlier := list.guests[:slices.Index(list.guests, g)]
		return host.Has(ref) || slices.ContainsFunc(earlier, func(other *guest) bool { return other.Has(ref) })
	}
	return g
}

func (s *Snapshot) folderStamps(project *Project) (stamps []disk.Stamp, settled bool) {
	settled = true
	for _, kind := range noteKinds {
		stamp, _ := disk.Lstat(project.Path(schemas.Folder + "/" + kind.Dir()))
		stamps, settled = append(stamps, stamp), settled && stamp.SettledAt(s.now)
	}
	return stamps, settled
}

// NoteOf reads the note of a card from the disk, in whichever worktree it is. It gives nil for one that cannot be used.
func (s *Snapshot) NoteOf(card schemas.Card) *schemas.Note {
	from := s
	if card.Worktree != "" {
		list := &s.p.catalog.guests
		list.mu.Lock()
		defer list.mu.Unlock()
		at := slices.IndexFunc(list.guests, func(g *guest) bool { return g.Worktree == card.Worktree })
		if at < 0 {
			return nil
		}
		from = list.guests[at].project.Snapshot()
		from.setup = new(s.Setup())
	}
	note, _ := from.Note(card.Kind, card.ID)
	return note
}
