package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/queue"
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
	// Faults say why it holds the tasks in its scope.
	Faults []string
	// Lapsed are those of its paths that no longer match any file.
	Lapsed []string
}

// briefView is the reply of the brief tool. Its sizes are in characters, as the budget counts them.
type briefView struct {
	Text                     string
	Chars, JSONChars, Budget int
}

func rules(r request) (any, error) {
	client, err := r.filter("client", "Client", "Any client",
		option{"claude", "Claude Code"}, option{"codex", "Codex"}, option{"cursor", "Cursor"}, option{"vscode", "VS Code"}, option{"gemini", "Gemini CLI"},
		option{"copilot", "Copilot CLI"}, option{"opencode", "OpenCode"})
	if err != nil {
		return nil, err
	}
	r.TrustWatcher()
	v := &rulesView{Path: strings.TrimSpace(r.query.Get("path")), Client: client}
	if v.Path == "" {
		v.list(r)
		return v, nil
	}

	paths, filtered, err := r.Files.CleanAll("path", []string{v.Path})
	switch {
	case err != nil:
		v.Refusal = showable(err)
		return v, nil
	case len(filtered) > 0:
		v.Refusal = fmt.Sprintf("This path is %s, so an agent is told only its rules.", filtered[0].Reason)
	}
	v.explain(r, append(paths, schemas.PathsOf(filtered)...))
	v.Brief, err = briefFor(r, v.Path, client.Value)
	return v, err
}

// list gives the whole contract, after the files that cannot be read as rules.
func (v *rulesView) list(r request) {
	for _, broken := range r.Contract().Broken {
		v.Unsettled = append(v.Unsettled, broken.Problem)
	}
	unsettled := contract.Select(r.Facts(), []string{"."}, nil).Unsettled
	var items []*schemas.Item
	items, v.Pager = pageOf(r, r.Contract().Items)
	for _, item := range items {
		v.Rules = append(v.Rules, ruleRowOf(r, item, unsettled))
	}
}

func ruleRowOf(r request, item *schemas.Item, unsettled []contract.Unsettled) ruleRow {
	row := ruleRow{ID: item.ID, Kind: string(item.Kind), Text: item.Text, Paths: item.Paths, Lapsed: contract.Lapsed(r.Files, item)}
	if item.Standing == schemas.Approved {
		rule := contract.RuleOf(r.Facts(), item)
		row.Text = cmp.Or(rule.PresentText(), item.Text)
		if len(rule.Drifted) > 0 {
			row.Remark = rule.Entry().Remark
		}
	}
	row.Text = plain.Cut(row.Text, r.chars)
	row.State = cmp.Or(queue.RuleWait(r.Facts(), item, func() bool { return false }), string(item.Standing))
	for _, fault := range unsettled {
		if fault.ID == item.ID || fault.Other == item.ID {
			row.Faults = append(row.Faults, fault.Detail)
		}
	}
	if row.State == string(schemas.Approved) && len(row.Faults) > 0 {
		row.State = "conflict"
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
	sent := selection.For(v.Client.Value)
	for _, rule := range reaching {
		row := ruleRowOf(r, rule.Item, selection.Unsettled)
		row.Why = reach(rule.Item, places)
		row.Remark = rule.Entry().Remark
		switch {
		case slices.Contains(selection.Overridden, rule.ID):
			row.State = "overridden"
			row.Remark = "it gives way here to " + overriders(r.Contract(), selection, rule.ID)
		case !slices.ContainsFunc(sent, func(other contract.Rule) bool { return other.ID == rule.ID }):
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
