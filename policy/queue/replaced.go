package queue

import "github.com/cairn/cairn/schemas"

// Replacer is what tells where a note has gone.
type Replacer interface {
	Contract() *schemas.Contract
	Successors(id string) []schemas.Card
}

// PromotedTo gives the rules that were made from a note, and that nobody has retired.
func PromotedTo(contract *schemas.Contract, note schemas.Ref) (rules []schemas.Ref) {
	for _, item := range contract.Items {
		if item.Origin == note.Name() && item.Standing != schemas.Deprecated {
			rules = append(rules, schemas.Ref{Kind: schemas.KindRule, ID: item.ID})
		}
	}
	return rules
}

// ReplacedBy gives the rules and notes that stand in the place of a superseded note. Firm says that one of them
// has a person's word, so that approving the note would not bring it back.
func ReplacedBy(r Replacer, note schemas.Ref) (refs []schemas.Ref, firm bool) {
	refs = PromotedTo(r.Contract(), note)
	firm = len(refs) > 0
	for _, successor := range r.Successors(note.ID) {
		if successor.Status != schemas.Rejected {
			refs = append(refs, successor.Ref)
			firm = firm || successor.Status == schemas.Verified
		}
	}
	return refs, firm
}
