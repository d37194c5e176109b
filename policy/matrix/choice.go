package matrix

import (
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
)

// Choice is the cases that a question is about.
type Choice struct {
	Nodes []*Node
	// Withheld says of each check that belongs among them why it cannot run. Such a choice is never ready.
	Withheld []string
	// Proposed are the checks that wait for their first approval.
	Proposed []string
	// Task is the one that must pass them to finish, if the question is about one.
	Task *schemas.Task
}

// Everything chooses every case.
func (p *Plan) Everything() Choice {
	return p.choice(p.All(), []glob.Place{{Path: ".", Kind: glob.Folder}})
}

// ByName chooses the cases of these names, and no others.
func (p *Plan) ByName(field string, names []string) (Choice, error) {
	var choice Choice
	for _, name := range names {
		nodes, err := p.Named(field, name)
		if err != nil {
			return Choice{}, err
		}
		choice.Nodes = append(choice.Nodes, nodes...)
	}
	return choice, nil
}

// ForChanges chooses the cases that the coverage policy asks for, of the checks that reach the changed places.
func (p *Plan) ForChanges(checks []*schemas.Item, changed []glob.Place, settings schemas.Settings) Choice {
	var nodes []*Node
	for _, check := range checks {
		for _, node := range p.Of(check) {
			if Asked(node, settings.Coverage == StrictCoverage) {
				nodes = append(nodes, node)
			}
		}
	}
	return p.choice(nodes, changed)
}

func (p *Plan) choice(nodes []*Node, places []glob.Place) Choice {
	choice := Choice{Nodes: nodes}
	for _, id := range Unapproved(p.contract) {
		switch item := p.contract.Item(id); {
		case item.Standing == schemas.Proposed:
			choice.Proposed = append(choice.Proposed, id)
		case scope.Reaches(item.Paths, places...) || scope.Reaches(item.Approval.Paths, places...):
			choice.Withheld = append(choice.Withheld, id+" was edited after its approval: undo the edit, or "+askApproval(id))
		}
	}
	// A file that cannot be read may be a check.
	for _, broken := range p.contract.Broken {
		if scope.Reaches(broken.Paths, places...) {
			choice.Withheld = append(choice.Withheld, broken.Problem.Error())
		}
	}
	return choice
}
