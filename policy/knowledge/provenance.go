package knowledge

import (
	"fmt"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

const sourceChars = 200

// addProvenance says what a reader needs to weigh a note where no cite can vouch for it.
func (l listing) addProvenance(r Reader, entry *schemas.Entry) {
	on := l.note.LearntOn
	if entry.Branch == "" && on.Branch != "" && on.Branch != r.Git().Branch && !r.Committed(l.Ref) && !r.Includes(on) {
		entry.Branch = on.Branch
		addRemark(entry, "learnt on a branch that this checkout does not contain")
	}
	if len(l.note.Cites) == 0 && !l.note.CreatedAt.IsZero() {
		addRemark(entry, "saved "+daysAgo(r.Now().Sub(l.note.CreatedAt)))
	}
	if l.note.Source != "" {
		entry.Text += "\nSource (unverified): " + plain.Cut(plain.Line(l.note.Source), sourceChars)
	}
}

// daysAgo counts in days, so that an entry does not change from one call to the next.
func daysAgo(age time.Duration) string {
	switch days := int(age / (24 * time.Hour)); {
	case days < 1:
		return "today"
	case days == 1:
		return "1 day ago"
	default:
		return fmt.Sprintf("%d days ago", days)
	}
}
