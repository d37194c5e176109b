package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools"
)

type rulesView struct {
	Path   string
	Client filter
	// Refusal says why the path has no rules and no brief.
	Refusal   string
	Rules     []ruleRow
	Unsettled []schemas.Problem
	Pager     pager
	Brief     *briefView
}

type ruleRow struct {
	ID, Kind, Text, State string
	Paths                 []string
	Why, Remark           string
}

// briefView is the reply of the brief tool. Its sizes are in characters, as the budget counts them.
type briefView struct {
	Text                     string
	Chars, JSONChars, Budget int
}

func rules(r request) (any, error) {
	client, err := r.filter("client", "Client", "Any client",
		option{"claude", "Claude Code"}, option{"codex", "Codex"}, option{"cursor", "Cursor"}, option{"vscode", "VS Code"}, option{"gemini", "Gemini CLI"})
	if err != nil {
		return nil, err
	}
	r.TrustWatcher()
	v := &rulesView{Path: strings.TrimSpace(r.query.Get("path")), Client: client}
	if v.Path == "" {
		var items []*schemas.Item
		items, v.Pager = pageOf(r, r.Contract().Items)
		for _, item := range items {
			v.Rules = append(v.Rules, ruleRowOf(r, item))
		}
		return v, nil
	}

	paths, filtered, err := r.Files.CleanAll("path", []string{v.Path})
	switch {
	case err != nil:
		v.Refusal = showable(err)
		return v, nil
	case len(filtered) > 0:
		v.Refusal = fmt.Sprintf("This path is %s, so an agent is told nothing of it.", filtered[0].Reason)
	}
	v.explain(r, paths)
	v.Brief, err = briefFor(r, v.Path, client.Value)
	return v, err
}

func ruleRowOf(r request, item *schemas.Item) ruleRow {
	row := ruleRow{ID: item.ID, Kind: string(item.Kind), Text: plain.Cut(item.Text, r.chars), State: string(item.Standing), Paths: item.Paths}
	if item.Standing == schemas.Approved && len(contract.RuleOf(r.Facts(), item).Drifted) > 0 {
		row.State = schemas.WaitDrifted
	}
	return row
}

// explain lists the rules in force for the paths, and then those that give way there.
func (v *rulesView) explain(r request, paths []string) {
	selection := contract.Select(r.Facts(), paths, nil)
	places := scope.Places(r.Files, paths)
	for _, fault := range selection.Unsettled {
		v.Unsettled = append(v.Unsettled, fault.Problem())
	}
	for _, broken := range selection.Broken {
		v.Unsettled = append(v.Unsettled, broken.Problem)
	}
	v.Unsettled = v.Unsettled[:min(len(v.Unsettled), r.size)]

	reaching := slices.Clone(selection.Rules)
	for _, id := range selection.Overridden {
		reaching = append(reaching, contract.Rule{Item: r.Contract().Item(id)})
	}
	reaching, v.Pager = pageOf(r, reaching)
	for _, rule := range reaching {
		row := ruleRowOf(r, rule.Item)
		row.Why = reach(rule.Item, places)
		row.Remark = rule.Entry().Remark
		switch {
		case slices.Contains(selection.Overridden, rule.ID):
			row.State = "overridden"
			row.Remark = "it gives way here to " + overriders(r.Contract(), selection, rule.ID)
		case slices.Contains(rule.LoadedBy, v.Client.Value):
			row.Remark = "this client loads it by itself, so the brief leaves it out"
		}
		v.Rules = append(v.Rules, row)
	}
}

func reach(item *schemas.Item, places []glob.Place) string {
	if scope.Global(item.Paths) {
		return "Its scope is the whole project"
	}
	met := slices.DeleteFunc(slices.Clone(item.Paths), func(pattern string) bool { return !scope.Reaches([]string{pattern}, places...) })
	return "The path meets `" + strings.Join(met, "`, `") + "`"
}

func overriders(all *schemas.Contract, selection contract.Selection, id string) string {
	var ids []string
	for _, rule := range selection.Rules {
		if slices.ContainsFunc(rule.Overrides, func(name string) bool { return all.IDOf(name) == id }) {
			ids = append(ids, rule.ID)
		}
	}
	if len(ids) == 0 {
		return "a narrower rule"
	}
	return plain.Some(ids, 3)
}

// briefFor calls the tool as a client would, so the page cannot show another brief than agents get.
func briefFor(r request, path, client string) (*briefView, error) {
	arguments, err := plain.Marshal(schemas.BriefInput{Paths: []string{path}})
	if err != nil {
		return nil, err
	}
	session := tools.Session{Client: client, Open: func(string) (*store.Project, error) { return r.Project(), nil }}
	reply, err := tools.Named("brief").Call(r.ctx, session, arguments)
	return &briefView{reply.Text, budget.Length(reply.Text), budget.Length(string(reply.Structured)), schemas.DefaultMaxChars}, err
}
