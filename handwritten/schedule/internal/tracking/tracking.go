// Package tracking answers questions about plans that have been made: what changed between two and
// why, what drives a date, and who works when. It reads their rows, and solves nothing. Start at [Open].
package tracking

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"
	"strconv"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// View is a plan, indexed. It is not safe for concurrent use.
type View struct {
	plan      *request.Scheduled
	options   *gen.Constraints
	resources map[string]gen.Resource
	history   gen.History
	clock     *request.Clock
	now       model.Limit
	// rows matches the plan's. byID has the summaries too.
	rows []activity
	byID map[string]*activity

	// The activities' links, and uses, are found when first needed. uses has each resource's, in order of their ends.
	linked bool
	uses   map[string][]use
}

// activity is a row, or one of the request's summaries.
type activity struct {
	*gen.Row
	// source is empty if the planner supplied the row.
	source *gen.Activity
	// outermost is set for the request's own activities, which are no steps.
	phase, outermost bool
	start, end       model.Time
	parent           *activity
	children         []*activity
	links            []link
	// first and last cache the activities within it that start first and end last.
	first, last *activity

	// A comparison gives it its row in the other plan and how it changed and, once it is asked, why.
	other  *activity
	change gen.ChangeKind
	cause  *cause
	asked  bool
}

// String names an activity for a sentence, which may be read by someone who knows no ids.
func (a *activity) String() string {
	if a.Name == a.ID {
		return strconv.Quote(a.ID)
	}
	return fmt.Sprintf("%.80q (%s)", a.Name, a.ID)
}

func (a *activity) elapsed() bool { return codec.Or(a.source.Elapsed, false) }

func (a *activity) resourceNames() []string { return slices.Sorted(maps.Keys(a.Resources)) }

// link is a dependency on an activity or a summary.
type link struct {
	from *activity
	*gen.Link
}

// use is a stretch in which an activity has an amount of a resource.
type use struct {
	request.Stretch
	by     *activity
	amount float64
}

// Open indexes a plan.
func Open(plan *request.Scheduled) (*View, error) {
	domain, rows := &plan.Problem.Domain, plan.Result.Schedule
	clock, err := request.NewClock(&plan.Problem.Options, domain.Resources)
	if err != nil {
		return nil, err
	}
	v := &View{
		plan: plan, options: &plan.Problem.Options, resources: domain.Resources, history: codec.Or(plan.Problem.History, gen.History{}), clock: clock,
		rows: make([]activity, len(rows)), byID: make(map[string]*activity, len(rows)+len(domain.Summaries)),
	}
	v.now, _ = clock.Limit(plan.Now(), false) // it was valid when the plan was made
	phases := map[string]*activity{}
	for _, s := range slices.Backward(domain.Summaries) {
		phases[s.ID] = &activity{Row: &gen.Row{ID: s.ID, Name: codec.Or(s.Name, s.ID), Parent: s.Parent, Summary: new(true)}, source: request.AsActivity(s), phase: true}
		v.byID[s.ID] = phases[s.ID]
	}
	unstated := &gen.Activity{}
	for i := range rows {
		a := &v.rows[i]
		a.Row, a.source, v.byID[rows[i].ID] = &rows[i], unstated, a
		a.start, a.end = clock.Times(a.Row)
	}
	for _, source := range plan.Activities() {
		v.findSources(source, nil)
	}
	for i := range v.rows {
		// A summary is linked in with its first activity, so one that has none stays out.
		for a := &v.rows[i]; a != nil && a.parent == nil && a.Parent != nil; a = a.parent {
			parent := v.byID[*a.Parent]
			if parent == nil || parent.Summary == nil || a.outermost || a.phase {
				parent = phases[*a.Parent]
			}
			if parent != nil && !parent.isWithin(a) {
				a.parent, parent.children = parent, append(parent.children, a)
			}
		}
	}
	return v, nil
}

// findSources gives each row its activity: of steps that share an id, that of the method chosen.
func (v *View) findSources(source, outer *gen.Activity) {
	a := v.row(source.ID)
	if a == nil {
		return
	}
	if a.source, a.outermost = source, outer == nil; outer != nil {
		a.source = request.Inherited(source, outer)
	}
	for m, method := range source.Methods {
		for i := 0; i < len(method.Steps) && request.MethodName(method.Name, m) == codec.Or(a.Method, ""); i++ {
			v.findSources(&method.Steps[i], a.source)
		}
	}
}

// row returns the activity that has an id and a row, or nil.
func (v *View) row(id string) *activity {
	if a := v.byID[id]; a != nil && !a.phase {
		return a
	}
	return nil
}

// offsetOf returns what turns another plan's points into this one's.
func (v *View) offsetOf(other *View) model.Time { return model.Time(other.clock.Start - v.clock.Start) }

func (a *activity) isWithin(outer *activity) bool {
	return a != nil && (a == outer || a.parent.isWithin(outer))
}

// edge returns the activity within a that starts first, or ends last: a itself if it has none, or nil for an empty summary.
func (a *activity) edge(last bool) *activity {
	if a.Summary == nil && len(a.children) == 0 {
		return a
	}
	if a.first == nil {
		for _, child := range a.children {
			if first := child.edge(false); first != nil && (a.first == nil || first.start < a.first.start) {
				a.first = first
			}
			if last := child.edge(true); last != nil && (a.last == nil || last.end >= a.last.end) {
				a.last = last
			}
		}
	}
	if last {
		return a.last
	}
	return a.first
}

// lastToEnd returns the activity that ends the plan, or nil.
func (v *View) lastToEnd() (last *activity) {
	for i := range v.rows {
		if a := &v.rows[i]; a.Summary == nil && (last == nil || a.end > last.end || a.end == last.end && a.start == a.end) {
			last = a
		}
	}
	return last
}

func (v *View) hours(a *activity) calendar.Hours {
	hours, err := v.clock.HoursOf(request.InMode(a.source, a.Mode), a.Resources)
	if err != nil {
		return v.clock.Hours() // it is past, and its resources no longer work together
	}
	return hours
}

// available returns the work that a resource could do between two points.
func (v *View) available(resource string, from, to model.Time) float64 {
	steps, _ := v.clock.Capacities(v.resources[resource]) // it was valid when the plan was made
	return v.clock.Available(resource, steps, from, to)
}

// usesOf returns a resource's uses, and how many of them end by a point.
func (v *View) usesOf(resource string, by model.Time) (uses []use, ended int) {
	if v.uses == nil {
		v.uses = map[string][]use{}
		for i := range v.rows {
			a := &v.rows[i]
			if len(a.Resources)+len(a.Segments) == 0 || a.start == a.end {
				continue
			}
			stretches := []request.Stretch{{Start: a.start, End: a.end, Resources: a.Resources}}
			if a.Segments != nil {
				stretches = v.clock.Stretches(a.Row, a.elapsed())
			}
			for _, s := range stretches {
				for name, amount := range s.Resources {
					v.uses[name] = append(v.uses[name], use{s, a, amount})
				}
			}
		}
		for _, uses := range v.uses {
			slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(a.End, b.End) })
		}
	}
	uses = v.uses[resource]
	return uses, sort.Search(len(uses), func(k int) bool { return uses[k].End > by })
}

// find returns the row or summary that an argument names.
func (v *View) find(pointer, id string) (*activity, error) {
	if a := v.byID[id]; a != nil {
		return a, nil
	}
	return nil, unknown(pointer, "activity or summary", id, v.byID)
}

func unknown[V any](pointer, what, name string, among map[string]V) error {
	return runtime.CodeInvalidArguments.Wrap(fmt.Errorf("%s: the plan has no %s %q%s", pointer, what, name, request.Hint(name, slices.Sorted(maps.Keys(among)))))
}

// Margin returns the time left before the tightest deadline, or nil if there is none. Deadlines of work that is done do not count.
func (v *View) Margin() (margin *float64) {
	weigh := func(deadline gen.Moment, last *activity) {
		if limit, _ := v.clock.Limit(deadline, true); limit.Set && last != nil {
			if left := request.Difference(v.clock.Units(limit.Time), last.End); margin == nil || left < *margin {
				margin = &left
			}
		}
	}
	weigh(v.options.Deadline, v.lastToEnd())
	for _, a := range v.byID {
		if a.source.Deadline == nil {
			continue
		}
		if last := a.edge(true); last != nil && codec.Or(last.Status, "") != gen.ProgressStatusDone {
			weigh(a.source.Deadline, last)
		}
	}
	return margin
}
