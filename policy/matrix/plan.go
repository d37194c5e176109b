// Package matrix expands checks into cases, and judges each case against the
// observations that were made on the present files.
package matrix

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Node is a case with its place among the others.
type Node struct {
	schemas.Case
	Providers []Edge
	// Fault says why the case cannot run as it is written.
	Fault string
	// ProviderFix mends a Fault that lies with a provider.
	ProviderFix string
	// Elsewhere marks a case that is for other platforms.
	Elsewhere bool

	place  int // among its check's targets
	depth  int
	linked bool
	onPath bool
}

// Edge leads to a provider. A needed one must meet its expectation; any other only has to end.
type Edge struct {
	*Node
	Needed bool
}

// Required reports whether the default coverage policy asks for the case.
func (n *Node) Required() bool { return n.Case.Required == nil || *n.Case.Required }

// Plan expands a contract's approved checks, each when it is first asked for.
type Plan struct {
	contract *schemas.Contract
	platform string
	expanded map[string][]*Node
}

// NewPlan prepares to run a contract's checks on a platform, such as linux/amd64.
func NewPlan(contract *schemas.Contract, platform string) *Plan {
	return &Plan{contract: contract, platform: platform, expanded: map[string][]*Node{}}
}

// All gives every case, by id and then in the order of its check's targets.
func (p *Plan) All() []*Node {
	var nodes []*Node
	for _, item := range p.contract.Items {
		if item.Kind == schemas.ItemCheck && item.Standing == schemas.Approved {
			nodes = append(nodes, p.Of(item)...)
		}
	}
	return nodes
}

// Of gives the cases of an approved check.
func (p *Plan) Of(item *schemas.Item) []*Node {
	nodes := p.expand(item)
	for _, node := range nodes {
		p.link(node)
	}
	return nodes
}

// Named gives the cases that id or id@target stands for. Field is the input that an error blames.
func (p *Plan) Named(field, name string) ([]*Node, error) {
	nodes, bad := p.find(name)
	if bad != nil {
		bad.Field = field
		if id, _ := p.split(name); slices.Contains(Unapproved(p.contract), id) {
			return nil, &UnapprovedError{bad}
		}
		return nil, bad
	}
	for _, node := range nodes {
		p.link(node)
	}
	return nodes, nil
}

// UnapprovedError means that a check exists, and waits for a person.
type UnapprovedError struct{ *schemas.InputError }

func (e *UnapprovedError) Unwrap() error { return e.InputError }

// split reads id or id@target, where the id is any form of the check's name.
func (p *Plan) split(name string) (id, target string) {
	if at := strings.LastIndexByte(name, '@'); at > 0 && p.contract.Named(name) == nil {
		return p.contract.IDOf(name[:at]), name[at+1:]
	}
	return p.contract.IDOf(name), ""
}

// CaseName gives id or id@target for a name in any form.
func (p *Plan) CaseName(name string) string {
	id, target := p.split(name)
	return plain.Joined("@", id, target)
}

func (p *Plan) find(name string) ([]*Node, *schemas.InputError) {
	id, target := p.split(name)
	item := p.contract.Item(id)
	if bad := p.refusal(id, item); bad != nil {
		return nil, bad
	}
	nodes := p.expand(item)
	if target == "" {
		return nodes, nil
	}
	if at := slices.IndexFunc(nodes, func(node *Node) bool { return node.Target == target }); at >= 0 {
		return nodes[at : at+1], nil
	}
	return nil, schemas.BadInput("", fmt.Sprintf("check %q has no target %q", id, target), "name one of "+strings.Join(Names(nodes), ", "))
}

func (p *Plan) refusal(id string, item *schemas.Item) *schemas.InputError {
	refuse := func(state, fix string) *schemas.InputError {
		return schemas.BadInput("", fmt.Sprintf("check %q %s", id, state), fix)
	}
	ask := askApproval(id)
	switch {
	case item == nil:
		if problem := p.contract.Problem(id); problem != nil {
			return refuse("cannot be read: "+problem.Cause, "mend its file in .cairn/contract")
		}
		return refuse("does not exist", "`cairn check --report md` lists the checks")
	case item.Kind != schemas.ItemCheck:
		return refuse("is a "+string(item.Kind)+", with nothing to run", "name an item of kind check")
	case item.Standing == schemas.Edited:
		return refuse("was edited after its approval", "undo the edit, or "+ask)
	case item.Standing == schemas.Deprecated:
		return refuse("is deprecated", "name a check that is in force")
	case item.Standing != schemas.Approved:
		return refuse("is not approved", ask)
	}
	return nil
}

func (p *Plan) expand(item *schemas.Item) []*Node {
	if nodes, done := p.expanded[item.ID]; done {
		return nodes
	}
	targets := item.Targets
	if len(targets) == 0 {
		targets = []schemas.Target{{}}
	}
	fault := Fault(item.Check)
	var nodes []*Node
	for i, target := range targets {
		c := caseOf(item, target)
		if !slices.Contains(Names(nodes), c.Name) { // A name that comes twice is a fault, to be told once.
			nodes = append(nodes, &Node{Case: c, Fault: fault, Elsewhere: !runsOn(c.Platforms, p.platform), place: i})
		}
	}
	p.expanded[item.ID] = nodes
	return nodes
}

func caseOf(item *schemas.Item, target schemas.Target) schemas.Case {
	c := schemas.Case{Name: item.ID, ID: item.ID, Target: target.Name, Check: item.Check, Capabilities: target.Capabilities, Paths: item.Paths}
	if target.Name != "" {
		c.Name += "@" + target.Name
	}
	c.Run = slices.Concat(item.Run, target.Args)
	c.Env = map[string]string{}
	maps.Copy(c.Env, item.Env)
	maps.Copy(c.Env, target.Env)
	if len(target.Platforms) > 0 {
		c.Platforms = target.Platforms
	}
	return c
}

func (p *Plan) link(node *Node) {
	if node.linked {
		return
	}
	node.linked, node.onPath = true, true
	for i, name := range slices.Concat(node.DependsOn, node.Observes) {
		providers, bad := p.find(name)
		if bad != nil {
			node.Fault = "it needs a provider, but " + bad.Cause
			node.ProviderFix = bad.Fix
		}
		for _, provider := range closest(providers, node.Target) {
			if provider.onPath {
				node.Fault = fmt.Sprintf("it and %s wait for each other", provider.Name)
				continue
			}
			p.link(provider)
			node.depth = max(node.depth, provider.depth+1)
			node.Providers = append(node.Providers, Edge{provider, i < len(node.DependsOn)})
		}
	}
	node.onPath = false
}

// closest narrows a provider's cases to the dependent's own target, or else to those that can run here.
func closest(providers []*Node, target string) []*Node {
	if at := slices.IndexFunc(providers, func(node *Node) bool { return node.Target == target }); at >= 0 {
		return providers[at : at+1]
	}
	if here := slices.DeleteFunc(slices.Clone(providers), func(node *Node) bool { return node.Elsewhere }); len(here) > 0 {
		return here
	}
	return providers
}

// Schedule adds the cases' providers, and orders them so that each comes after its own.
func Schedule(nodes []*Node) []*Node {
	var order []*Node
	seen := map[*Node]bool{}
	var visit func(*Node)
	visit = func(node *Node) {
		if seen[node] {
			return
		}
		seen[node] = true
		for _, provider := range node.Providers {
			visit(provider.Node)
		}
		order = append(order, node)
	}
	for _, node := range nodes {
		visit(node)
	}
	slices.SortFunc(order, func(a, b *Node) int { return cmp.Or(a.depth-b.depth, strings.Compare(a.ID, b.ID), a.place-b.place) })
	return order
}

// Names gives each case's name.
func Names(nodes []*Node) []string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.Name
	}
	return names
}
