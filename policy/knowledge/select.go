package knowledge

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
)

// Selection is the notes and dead ends of a bundle, and the count of those that were left out.
type Selection struct {
	Knowledge, Deadends         []schemas.Entry
	MoreKnowledge, MoreDeadends int
}

const (
	// smallestEntry is about the least room that an entry takes.
	smallestEntry = 100
	// longestText keeps one long note from crowding out the others.
	longestText = 1000
	// background is how many notes of each kind come only for being project-wide.
	background = 3
	// overview is how many of each kind come when nothing says what the work is.
	overview = 8
)

// For gives what applies to the paths or matches the query; with neither, project-wide and recent notes.
// With a task, it also gives what was learnt in it, or is about its title and next action.
func For(r Reader, task *schemas.Task, paths []string, query string, room *budget.Budget) Selection {
	w := request{r: r, task: task, paths: paths, query: query, limit: max(room.Left(), 0)/smallestEntry + 1}
	notes := w.lineUp(schemas.KindNote)
	deadends := w.lineUp(schemas.KindDeadend)
	// Dead ends are fewer, and cost more to miss, so they have first call on a third.
	room.Share(room.Left()/3, deadends.fill)
	var proposed []schemas.Entry
	moreProposed := 0
	room.Share(room.Left()/2, func(room *budget.Budget) { proposed, moreProposed = corrections(r, paths, query, room) })
	notes.fill(room)
	deadends.fill(room)
	deadends.fillStale(room)
	notes.fillStale(room)
	return Selection{append(notes.shown, proposed...), deadends.shown, notes.left() + moreProposed, deadends.left()}
}

type request struct {
	r     Reader
	task  *schemas.Task
	paths []string
	query string
	limit int
}

// lineUp lines up one kind: what is relevant, verified before unreviewed, and then the background.
func (w request) lineUp(kind schemas.Kind) *lineup {
	r, s := w.r, &lineup{r: w.r, query: w.query, seen: map[schemas.Ref]bool{}}
	all := schemas.Query{Kinds: []schemas.Kind{kind}, Statuses: shownStatuses(r), Siblings: true, Limit: w.limit}
	var inScope, learnt schemas.Found
	var matches, matchesInScope []schemas.Card
	scoped, covers := within(r, all, w.paths)
	if len(w.paths) > 0 {
		inScope = r.Find(scoped)
		inScope.Cards = distinct(inScope.Cards, movedInto(r, scoped, w.paths))
	}

	about := all
	about.Text = w.query
	if w.task != nil {
		fromTask := all
		fromTask.Task = w.task.ID
		learnt = r.Find(fromTask)
		// With no query, the task's title stands in. Searching by its rarest words alone costs the same in any size of store.
		about.Text = cmp.Or(w.query, w.task.Title+" "+w.task.NextAction)
		about.Rare = w.query == ""
	}
	if about.Text != "" {
		matches = relevant(r, about)
		scoped.Text, scoped.Rare = about.Text, about.Rare
		if inScope.Total > 0 {
			matchesInScope = relevant(r, scoped)
		}
	}
	s.queue = distinct(matchesInScope, matches[:min(len(matches), background)], learnt.Cards, inScope.Cards, matches)
	slices.SortStableFunc(s.queue, func(a, b schemas.Card) int { return cmp.Compare(trustRank(a), trustRank(b)) })

	wide := all
	wide.ProjectWide, wide.Limit = true, background
	if w.query != "" && w.task == nil {
		// The query has picked out what is relevant; only a person's word earns a place beside that.
		wide.Statuses = []string{schemas.Verified}
	}
	if len(w.paths) == 0 && w.query == "" {
		wide.Limit, all.Limit = overview, overview
		recent := r.Find(all)
		s.queue = distinct(s.queue, r.Find(wide).Cards, recent.Cards)
		s.total = recent.Total
		return s
	}
	projectWide := r.Find(wide)
	s.total = inScope.Total + projectWide.Total
	for _, card := range s.queue {
		if counted := covers(card) || len(card.Scope) == 0 && slices.Contains(wide.Statuses, card.Status); !counted {
			s.total++
		}
	}
	s.queue = distinct(s.queue, projectWide.Cards)
	return s
}

// within narrows a query to the records whose scope reaches the paths, and gives the same test for one card.
func within(r Reader, query schemas.Query, paths []string) (schemas.Query, func(schemas.Card) bool) {
	places := scope.Places(r, paths)
	query.Places = places
	return query, func(card schemas.Card) bool {
		return len(card.Scope) > 0 && len(places) > 0 && scope.Reaches(card.Scope, places...)
	}
}

// movedInto gives the notes whose cited text has moved to a query's places. Their scope has the file in which it was cited.
func movedInto(r Reader, query schemas.Query, paths []string) []schemas.Card {
	var cards []schemas.Card
	for _, moved := range r.MovedCites(paths) {
		if len(query.Kinds) > 0 && !slices.Contains(query.Kinds, moved.Kind) || !scope.Reaches([]string{moved.To}, query.Places...) {
			continue
		}
		if card, known := r.Card(moved.Ref); known && slices.Contains(query.Statuses, card.Status) {
			cards = append(cards, card)
		}
	}
	return cards
}

// MovedInto gives the shown notes of a kind whose cited text has moved to the paths.
func MovedInto(r Reader, kind schemas.Kind, paths []string) []schemas.Card {
	return movedInto(r, schemas.Query{Kinds: []schemas.Kind{kind}, Statuses: shownStatuses(r), Places: scope.Places(r, paths)}, paths)
}

func trustRank(card schemas.Card) int {
	if card.Status == schemas.Verified {
		return 0
	}
	return 1
}

func distinct(lists ...[]schemas.Card) []schemas.Card {
	seen := map[schemas.Ref]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(card schemas.Card) bool {
		repeated := seen[card.Ref]
		seen[card.Ref] = true
		return repeated
	})
}

// A lineup shows the notes of one kind in order. It reads a note, and judges its cites, only when its turn comes.
type lineup struct {
	r     Reader
	query string
	queue []schemas.Card
	total int

	seen  map[schemas.Ref]bool
	next  *schemas.Entry // judged, and waiting for room
	stale []schemas.Entry
	shown []schemas.Entry
}

func (s *lineup) left() int { return max(s.total-len(s.shown), 0) }

// fill shows the notes that are not stale, until one does not fit.
func (s *lineup) fill(room *budget.Budget) {
	for s.next != nil || s.advance() {
		if !s.show(*s.next, room) {
			return
		}
		s.next = nil
	}
}

func (s *lineup) fillStale(room *budget.Budget) {
	for _, entry := range s.stale {
		if s.next != nil || !s.show(entry, room) {
			return
		}
	}
}

// show cuts the first entry to fit, so that a small budget still gives the best note.
func (s *lineup) show(entry schemas.Entry, room *budget.Budget) bool {
	if len(s.shown) == 0 && room.Left() >= 3*smallestEntry {
		entry = fit(entry, s.query, room.Left())
	}
	fits := room.Take(entry)
	if fits {
		s.shown = append(s.shown, entry)
	}
	return fits
}

func (s *lineup) advance() bool {
	for len(s.queue) > 0 {
		card := s.queue[0]
		s.queue = s.queue[1:]
		if s.seen[card.Ref] {
			continue
		}
		s.seen[card.Ref] = true
		l, shown := listingOf(s.r, card)
		if !shown {
			s.total--
			continue
		}
		entry, rivals := l.judged(s.r)
		s.queue = slices.Insert(s.queue, 0, slices.DeleteFunc(rivals, func(rival schemas.Card) bool { return rival.Kind != card.Kind })...)
		entry.Kind = "" // The list that it is in says so.
		entry = shorten(entry, s.query, longestText)
		if entry.Freshness != schemas.Stale {
			s.next = &entry
			return true
		}
		s.stale = append(s.stale, entry)
	}
	return false
}
