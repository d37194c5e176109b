package index

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/cairn/cairn/schemas"
)

// Doc is what the index is told of one record.
type Doc struct {
	Status     string // its own file's
	Scope      []string
	Supersedes []string
	Cites      []schemas.Cite // of a verified note
	Pins       []string       // the commit at which each of a note's cites was pinned
	Task       string         // the one that a note was learnt in
	Identity   string         // equal for duplicates
	Time       time.Time      // to the second; the file's time stands in for none
	Problem    *schemas.Problem
	Text       string // its first line counts as a title
	Packed     []byte // the parsed record, with no NUL in it
}

var statuses = [...]string{
	"", schemas.Broken, schemas.Candidate, schemas.Verified, schemas.Rejected, schemas.Superseded,
	string(schemas.Proposed), string(schemas.Approved), string(schemas.Edited), string(schemas.Deprecated),
	string(schemas.Active), string(schemas.Completed), string(schemas.Cancelled), string(schemas.Planned),
}

// A state is all that can change about a record while its file stays the same:
// its status in four bits, its kind in two, and two flags.
type state uint8

const (
	statusBits state = 0x0f
	kindShift        = 4
	gone       state = 1 << 6 // the file was changed or removed
	unsettled  state = 1 << 7 // the stamp was too young to trust
)

func stateOf(kind schemas.Kind, status string) state {
	return state(slices.Index(schemas.Kinds, kind)<<kindShift | max(slices.Index(statuses[:], status), 0))
}

func (s state) kind() schemas.Kind { return schemas.Kinds[s>>kindShift&3] }
func (s state) status() string     { return statuses[s&statusBits] }

// classes is a set of pairs of kind and status.
type classes uint64

func classesOf(kinds []schemas.Kind, wanted []string) classes {
	if len(kinds) == 0 {
		kinds = schemas.Kinds
	}
	if len(wanted) == 0 {
		wanted = statuses[:]
	}
	var set classes
	for _, kind := range kinds {
		for _, status := range wanted {
			if slices.Contains(statuses[:], status) {
				set |= 1 << stateOf(kind, status)
			}
		}
	}
	return set
}

// has is false for a record that is gone, whose flag shifts every bit out.
func (c classes) has(s state) bool { return c>>(s&^unsettled)&1 != 0 }

// A facet is a way to look records up other than by their words. Facets share the
// postings with words, under keys that no word can have.
type facet byte

const (
	byName facet = iota
	byKind
	byIdentity
	bySuperseded
	byCorrection // any note that supersedes another
	byTask
	byProblem
	byNoScope
	byPath       // a file or folder in the scope
	byPathUnder  // a folder above one
	byGlobUnder  // the folder before a glob's first wildcard
	byGlobInside // a folder above that
	byCiting     // any verified note that has a cite
	byPinned     // any note that has a cite
	byPinnedAt   // the commit at which all its cites were pinned
)

func (f facet) key(value string) uint64 {
	return xxhash.Sum64String(value) + (uint64(f)+1)*0x9E3779B97F4A7C15
}

func nameKey(ref schemas.Ref) uint64 {
	return byName.key(ref.ID) + xxhash.Sum64String(string(ref.Kind))
}

func (d *Doc) keys(ref schemas.Ref) []uint64 {
	keys := []uint64{nameKey(ref), byKind.key(string(ref.Kind))}
	if d.Problem != nil {
		keys = append(keys, byProblem.key(""))
	}
	if d.Identity != "" {
		keys = append(keys, byIdentity.key(d.Identity))
	}
	if len(d.Cites) > 0 {
		keys = append(keys, byCiting.key(""))
	}
	if len(d.Pins) > 0 {
		keys = append(keys, byPinned.key(""))
	}
	if pins := slices.Compact(slices.Clone(d.Pins)); len(pins) == 1 {
		keys = append(keys, byPinnedAt.key(pins[0]))
	}
	if d.Task != "" {
		keys = append(keys, byTask.key(d.Task))
	}
	for _, id := range d.Supersedes {
		keys = append(keys, bySuperseded.key(id), byCorrection.key(""))
	}
	return append(keys, scopeKeys(d.Scope)...)
}

// The fields of a record's entry in a segment's text.
const (
	fieldID = iota
	fieldScope
	fieldSupersedes
	fieldCode
	fieldCause
	fieldFix
	fieldCites
	fieldPacked
	fieldCount

	fieldEnd = "\x00"
	itemEnd  = "\x01"
)

func (d *Doc) appendFields(text []byte, id string) []byte {
	fields := [fieldCount]string{fieldID: id, fieldScope: joinItems(d.Scope), fieldSupersedes: joinItems(d.Supersedes), fieldPacked: string(d.Packed)}
	if d.Problem != nil {
		fields[fieldCode], fields[fieldCause], fields[fieldFix] = d.Problem.Code, d.Problem.Cause, d.Problem.Fix
	}
	if len(d.Cites) > 0 {
		cites, _ := json.Marshal(d.Cites) // They hold only strings and numbers.
		fields[fieldCites] = string(cites)
	}
	for _, field := range fields {
		text = append(append(text, strings.ReplaceAll(field, fieldEnd, " ")...), fieldEnd...)
	}
	return text
}

func joinItems(items []string) string { return strings.Join(items, itemEnd) }

func splitItems(field []byte) []string {
	if len(field) == 0 {
		return nil
	}
	return strings.Split(string(field), itemEnd)
}
