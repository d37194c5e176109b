package schemas

import (
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas/glob"
)

// Broken is the status, in the catalog, of a record that has a Problem.
const Broken = "broken"

// Card is what the catalog knows of a record without opening its file.
type Card struct {
	Ref
	// Status is a note's status once other notes have had their say, a rule's standing or a task's lifecycle.
	Status     string
	Scope      []string
	Supersedes []string
	Time       time.Time
	// Worktree and Branch are set for a note that exists only in a sibling worktree.
	Worktree, Branch string
	// Unchallenged is set, in the answer to a Query, when no note names this one in its supersedes.
	Unchallenged bool
	// Score is how well the record matched the text of a Query.
	Score float64
	// Shared is how many of the Words of a Query the record has.
	Shared int
}

// Query asks the catalog for records. With Text the best match comes first.
// Without it, verified notes come first, then corrections if scope counts, and then the newest.
type Query struct {
	Text string
	// Rare searches by the rarest words of Text alone. Its cost does not grow with the store.
	Rare bool
	// Words are hashes of terms, to be counted in each record that is found.
	Words map[uint64]struct{}
	// Kinds and Statuses are those to take; none means all.
	Kinds    []Kind
	Statuses []string
	// Places takes the records whose scope meets one of them, and ProjectWide those with
	// no scope. With neither, scope does not count.
	Places      []glob.Place
	ProjectWide bool
	// Task takes the notes that were learnt in this task, whatever their scope.
	Task string
	// Siblings also takes the notes that exist only in other worktrees.
	Siblings bool
	Limit    int
}

// Found is the answer to a Query.
type Found struct {
	Cards []Card
	// Total counts every record that qualifies. A query with Text stops at its limit, and counts only those.
	Total int
}

// Identity is the same for two notes that say the same of the same paths.
func (n *Note) Identity() string {
	return identity(n.Kind, n.Paths, n.Attempt, n.Text)
}

// Identity is the same for two items that say the same of the same paths.
func (i *Item) Identity() string {
	return identity(KindRule, i.Paths, string(i.Kind), i.Text)
}

func identity(kind Kind, paths []string, lead, text string) string {
	parts := make([]string, 0, len(paths)+3)
	for _, pattern := range paths {
		parts = append(parts, glob.Subtree(pattern))
	}
	if slices.Contains(parts, "") {
		parts = parts[:0]
	}
	slices.Sort(parts)
	return ShortDigest(32, append(slices.Compact(parts), string(kind), Gist(lead), Gist(text))...)
}

// Account gives what a task records in words, besides its title and next action.
func (t *Task) Account() []string {
	account := slices.Concat([]string{t.Progress, t.Origin, t.LastError}, t.Pending, t.Completed, t.Risks)
	for _, requirement := range t.Requirements {
		account = append(account, requirement.Text)
	}
	for _, decision := range t.Decisions {
		account = append(account, strings.TrimSpace(decision.Question+" "+decision.Value))
	}
	for _, evidence := range t.Evidence {
		account = append(account, evidence.Text)
	}
	return slices.DeleteFunc(account, func(text string) bool { return text == "" })
}
