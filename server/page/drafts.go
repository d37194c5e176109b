package page

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// The inputs whose text is kept as a draft.
const (
	fieldText    = "text"
	fieldAttempt = "attempt"
	fieldAnswer  = "value"
	fieldCites   = "cite"
)

var draftFields = []string{fieldText, fieldAttempt, fieldAnswer, fieldCites}

type draftRow struct {
	schemas.Draft
	Place string
	Gone  bool
}

type draftsView struct {
	Rows    []draftRow
	Damaged []string
}

// drafts lists all that was typed and not saved, since its card may be on another page, or gone.
func drafts(r request) (any, error) {
	v := draftsView{Damaged: r.DamagedDrafts()}
	for _, draft := range slices.Backward(r.Drafts()) {
		raw, _ := r.Raw(draft.Ref)
		v.Rows = append(v.Rows, draftRow{draft, placeOf(draft.Queued), raw == nil})
	}
	return v, nil
}
