package policy

import (
	"slices"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/health"
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

const (
	briefHint = "Raise maxChars, narrow paths, or use recall with an id or a query."
	// omittedChars is the room kept for the counts and the hint in omitted.
	omittedChars = 160
	// adviceChars is the room kept for a next action that Cairn words itself.
	adviceChars = 130
)

// Brief answers: where was I, and what applies to the files I am about to touch?
func Brief(r Reader, in schemas.BriefInput, caller Caller) (schemas.BriefResult, error) {
	paths, filtered, err := r.CleanAll("paths", in.Paths)
	if err != nil {
		return schemas.BriefResult{}, err
	}
	t := task.Unnamed(r, caller.Agent)
	var problem *schemas.Problem
	in.TaskID = task.IDOf(r, in.TaskID)
	if in.TaskID != "" {
		t, problem = r.Task(in.TaskID)
		if t == nil && problem == nil {
			return schemas.BriefResult{}, task.Unknown(r, in.TaskID, "leave taskId out")
		}
	}

	limit := maxChars(in.MaxChars)
	out := schemas.BriefResult{ProjectHealth: health.Of(r), TaskStatus: schemas.NoTask, Git: r.Git()}
	if limit < 2*schemas.MinMaxChars {
		out.ProjectHealth.Detail = ""
		out.ProjectHealth.Fix = ""
		out.Git.Commit = ""
	}
	room := budget.New(limit - budget.Cost(out) - omittedChars)
	var pins []schemas.RulePin
	if t != nil {
		resume(r, t, in.TaskID != "", caller, room, &out)
		if len(in.Paths) == 0 {
			paths = task.Showable(r, t.ScopePaths())
		}
		if t.IsActive() {
			pins = t.Rules
		}
	} else {
		room.Spend(adviceChars)
	}

	selection := contract.Select(r, slices.Concat(paths, schemas.PathsOf(filtered)), pins)
	out.Filtered = fitList(room, filtered, &out.Omitted.Details)
	room.Share(limit/5, func(room *budget.Budget) {
		out.Problems = budget.Prefix(room, problems(r, problem, selection, out.Task), &out.Omitted.Details)
	})
	room.Share(limit/6, func(room *budget.Budget) { out.Trails = fitList(room, caller.Trails, &out.Omitted.Details) })
	listShare, except := limit*2/5, ""
	if t != nil {
		listShare, except = limit/10, t.ID
	} else if len(paths) > 0 {
		listShare = limit / 5
	}
	room.Share(listShare, func(room *budget.Budget) { out.Tasks = listTasks(r, caller.Agent, except, room, &out.Omitted.Tasks) })
	rules, failed := withCheckStates(r, t, briefRules(r, selection, in.Query, caller))
	if t == nil {
		room.Spend(len(failureLead(failed)))
	}
	fitRules(room, rules, &out)

	notes := knowledge.For(r, t, paths, in.Query, room)
	out.Knowledge, out.Deadends = notes.Knowledge, notes.Deadends
	out.Omitted.Knowledge, out.Omitted.Deadends = notes.MoreKnowledge, notes.MoreDeadends

	if t == nil {
		advise(r, caller, &out, problem, len(in.Paths) > 0)
		out.NextAction = failureLead(failed) + out.NextAction
	}
	if o := &out.Omitted; o.Rules+o.Knowledge+o.Deadends+o.Tasks+o.Details > 0 {
		o.Hint = briefHint
	}
	if room.Left() < 0 {
		if need := budget.Cost(out); need > limit {
			return schemas.BriefResult{}, tooSmall(limit, need)
		}
	}
	return out, nil
}

// advise words the next action of a brief that resumes no task.
func advise(r Reader, caller Caller, out *schemas.BriefResult, named *schemas.Problem, hasPaths bool) {
	elsewhere := slices.ContainsFunc(out.Tasks, func(t schemas.TaskSummary) bool { return t.Worktree != "" })
	switch {
	case named != nil:
		out.TaskStatus, out.NextAction = schemas.Blocked, "The task's file cannot be used; see problems."
	case len(r.ActiveTaskIDs()) > 0:
		out.TaskStatus, out.NextAction = schemas.Discovering, "Several tasks are active. Call brief with the taskId that the user means."
		out.NextAction += offer(r, caller, out.Omitted.Tasks == 0)
	case elsewhere:
		out.NextAction = "No task is active here. To take one over from another worktree, run `cairn adopt ID`."
	case hasPaths:
		out.NextAction = "Most work needs no task: end it with handoff, intent complete."
		if len(out.Rules) > 0 {
			out.NextAction = "Follow the rules below. " + out.NextAction
		}
	default:
		out.NextAction = "No task is active. Most work needs none: call brief with the paths you will touch."
	}
}

// offer names the next ready, unclaimed task, where every active one has been read already and the id fits adviceChars.
func offer(r Reader, caller Caller, allListed bool) string {
	if allListed {
		free := task.Unclaimed(r, caller.Agent)
		if len(free) == 0 {
			return ""
		}
		if id := free[0].ID; len(id) <= 42 {
			return " Next free: " + id + "."
		}
	}
	return " `cairn claim --next` takes the next free one."
}

// problems puts the named task's first, and leaves out what the resumed task's gaps already say.
func problems(r Reader, named *schemas.Problem, selection contract.Selection, resumed *schemas.Resume) []schemas.Problem {
	all := slices.Concat(r.LostWork(), health.Faults(r))
	if named != nil {
		all = slices.Insert(slices.DeleteFunc(all, func(problem schemas.Problem) bool { return problem.Path == named.Path }), 0, *named)
	}
	for _, fault := range selection.Unsettled {
		if resumed == nil || !slices.ContainsFunc(resumed.Gaps, func(gap schemas.Gap) bool { return gap.Code == fault.Code && gap.Fix == fault.Fix }) {
			all = append(all, fault.Problem())
		}
	}
	return append(all, deadReferences(r, selection.Rules)...)
}

// briefRules are those in force for the paths, and then approved ones elsewhere that match the query.
func briefRules(r Reader, selection contract.Selection, query string, caller Caller) []contract.Rule {
	if query != "" {
		for _, id := range knowledge.MatchingRules(r, query) {
			item := r.Contract().Item(id)
			if item != nil && item.Standing == schemas.Approved && !slices.Contains(selection.Overridden, id) &&
				!slices.ContainsFunc(selection.Rules, func(rule contract.Rule) bool { return rule.ID == id }) {
				selection.Rules = append(selection.Rules, contract.RuleOf(r, item))
			}
		}
	}
	return selection.For(caller.Client)
}

// fitRules gives policies the room first. Those that do not fit are named, as far as names fit, and all are counted.
func fitRules(room *budget.Budget, rules []contract.Rule, out *schemas.BriefResult) {
	var policies, others []contract.Rule
	names := len(`"policies":[],`)
	for _, rule := range rules {
		if rule.Kind == schemas.ItemPolicy {
			policies = append(policies, rule)
			names += len(rule.ID) + 3
		} else {
			others = append(others, rule)
		}
	}
	// Once a few in a row have not fitted the room is as good as gone, and measuring the rest would be wasted.
	const patience = 3
	take := func(room *budget.Budget, rules []contract.Rule) (left []string) {
		misses := 0
		for _, rule := range rules {
			if misses < patience || len(rule.Text) < room.Left() {
				if entry := rule.Entry(); room.Take(entry) {
					out.Rules = append(out.Rules, entry)
					misses = 0
					continue
				}
			}
			left = append(left, rule.ID)
			misses++
		}
		return left
	}

	var left []string
	room.Share(room.Left()-min(names, room.Left()/3), func(room *budget.Budget) { left = take(room, policies) })
	if len(left) > 0 && len(left) <= patience {
		// If only a few policies were left out, they may fit in the room that was kept for naming them.
		retry := slices.DeleteFunc(policies, func(rule contract.Rule) bool { return !slices.Contains(left, rule.ID) })
		room.Share(room.Left()-budget.Cost(left)-len(`"policies":,`), func(room *budget.Budget) { left = take(room, retry) })
	}
	out.Omitted.Rules = len(left)
	out.Omitted.Policies = fitList(room, left, new(int))
	room.Share(room.Left()/2, func(room *budget.Budget) { out.Omitted.Rules += len(take(room, others)) })
}
