package policy

import (
	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/mention"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
)

// deadReferences warns of each rule that names something that is gone. It does so also
// where the client loads the rule by itself, since the agent then believes it all the same.
func deadReferences(r Reader, rules []contract.Rule) []schemas.Problem {
	var all []schemas.Problem
	for _, rule := range rules {
		if causes := mention.InRule(r, rule.Item); causes != "" {
			all = append(all, schemas.Problem{
				Path: citeref.Path(rule.Sources[0]), Code: schemas.CodeDeadReference, Cause: causes, Fix: "do not rely on it; `cairn doctor` gives the line and any new place",
			})
		}
	}
	return all
}
