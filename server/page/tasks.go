package page

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/server/internal/graph"
	"github.com/cairn/cairn/tools/status"
)

// unclaimed is the filter's value for the tasks that have no holder.
const unclaimed = "-"

type tasksView struct {
	Lifecycles       []choice
	Lifecycle, Query string
	// Filters are by status and by holder. Only active tasks differ in those.
	Filters   []filter
	Filtered  bool
	Tasks     []schemas.TaskLine
	Elsewhere []schemas.TaskLine
	Broken    []schemas.Problem
	Graph     *graph.Drawing
	Pager     pager
}

func tasks(r request) (any, error) { return listTasks(r) }

func listTasks(r request) (*tasksView, error) {
	lifecycle, err := r.oneOf("lifecycle", status.Statuses(schemas.KindTask)...)
	if err != nil {
		return nil, err
	}
	r.TrustWatcher()
	v := &tasksView{Lifecycle: cmp.Or(lifecycle, string(schemas.Active)), Query: strings.TrimSpace(r.query.Get("q"))}
	for _, option := range optionsOf(status.Statuses(schemas.KindTask)...) {
		link := r.choice("lifecycle", option.Value, option.Label, status.Count(r.Snapshot, schemas.KindTask, option.Value))
		link.Chosen = option.Value == v.Lifecycle
		if link.Count > 0 {
			link.Anchor = tasksAnchor(option.Value)
		}
		v.Lifecycles = append(v.Lifecycles, link)
	}
	var byStatus, byHolder filter
	active := v.Lifecycle == string(schemas.Active)
	if active {
		byStatus, err = r.filter("status", "Status", "Any status", optionsOf(status.OfActiveTasks()...)...)
		if err != nil {
			return nil, err
		}
		byHolder = holderFilter(r)
		v.Filters = []filter{byStatus, byHolder}
	}
	v.Filtered = v.Query+byStatus.Value+byHolder.Value != ""

	query := schemas.Query{Text: v.Query, Kinds: []schemas.Kind{schemas.KindTask}, Statuses: []string{v.Lifecycle}, Limit: maxOpened}
	if !v.Filtered {
		query.Limit = r.from(math.MaxInt32) + r.size
	}
	refs, total := r.find(query)
	if byStatus.Value+byHolder.Value != "" {
		refs = slices.DeleteFunc(refs, func(ref schemas.Ref) bool {
			t, _ := r.Task(ref.ID)
			if t == nil {
				return true
			}
			line := status.Line(r.Snapshot, t)
			return !byStatus.admits(line.Status) || !byHolder.admits(cmp.Or(line.Holder, unclaimed))
		})
		total = len(refs)
	}
	refs, v.Pager = pageOf(r, refs)
	v.Pager = r.pager(v.Pager.First-1, v.Pager.Last, total)
	v.show(r, refs)
	if active && !v.Filtered && v.Pager.Previous == "" {
		v.Elsewhere = status.Elsewhere(r.Snapshot)
		v.Elsewhere = v.Elsewhere[:min(len(v.Elsewhere), schemas.MaxTasksListed)]
	}
	if active {
		v.Broken = slices.DeleteFunc(r.Catalog.Problems(), func(problem schemas.Problem) bool { return !problem.Concerns(schemas.KindTask) })
		v.Broken = v.Broken[:min(len(v.Broken), r.size)]
	}
	return v, nil
}

func (v *tasksView) show(r request, refs []schemas.Ref) {
	var listed []*schemas.Task
	for _, ref := range refs {
		if t, _ := r.Task(ref.ID); t != nil {
			listed = append(listed, t)
			v.Tasks = append(v.Tasks, status.Line(r.Snapshot, t))
		}
	}
	v.Graph = drawDependencies(r, listed, v.Tasks)
}

// holderFilter takes any name, since a lease may end while the view is open.
func holderFilter(r request) filter {
	f := filter{Name: "holder", Label: "Holder", Any: "Any holder", Value: r.query.Get("holder"), Options: []option{{unclaimed, "Unclaimed"}}}
	holders := []string{f.Value}
	for _, claim := range r.Team.Claims("") {
		holders = append(holders, claim.Holder)
	}
	for _, holder := range slices.Compact(slices.Sorted(slices.Values(holders))) {
		if holder != "" && holder != unclaimed {
			f.Options = append(f.Options, option{holder, holder})
		}
	}
	return f
}

// tasksAnchor is where a static copy lists the tasks of a lifecycle.
func tasksAnchor(lifecycle string) string {
	if lifecycle == string(schemas.Active) {
		return "tasks"
	}
	return "tasks-" + lifecycle
}
