package request

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// widestLink is the most pairs of activities that one link between two groups is made into. Past it, they meet at a junction.
const widestLink = 4096

// linker carries links between steps and summaries down to the activities within them.
type linker struct {
	*builder
	// edges caches the activities that a compound step may start (false) and end (true) with.
	edges map[edge][]int
	// undecided are the links that one activity of a group must stand in for.
	undecided []fan
	// size counts the links, and the activities that were listed to make them.
	size int
}

type edge struct {
	step int
	last bool
}

// fan is a link from some activities to some others.
type fan struct {
	from, to []int
	link     model.Link
	reason   Reason
}

func (b *builder) addLinks() error {
	l := &linker{builder: b, edges: map[edge][]int{}}
	b.Problem.Links, b.Reasons = make([]model.Link, 0, b.Project.Dependencies), make([]Reason, 0, b.Project.Dependencies)
	for to := range len(b.Steps) {
		for _, link := range b.Steps[to].Work.Links {
			if from, found := l.predecessor(link.From, to); found {
				l.connect(from, to, link.Link, Reason{Source: link.Source, Phase: b.Steps[from].Work.Phase || b.Steps[to].Work.Phase})
			}
		}
	}
	for _, order := range b.Plan.Orders {
		l.connect(order.Before, order.After, model.Link{}, Reason{Fluent: order.Fluent})
	}
	if l.decide(); l.size > gen.LimitLinks {
		return b.Project.refuse("with those between steps and summaries, the plan has more dependencies than the limit of %d; put a milestone between large groups", gen.LimitLinks)
	}
	return nil
}

// predecessor returns the step that a link leaves. A step of a method that was
// not chosen is stood in for by the activity that it would have been part of.
func (l *linker) predecessor(slot, to int) (step int, found bool) {
	if l.bySlot[slot] > 0 {
		return l.bySlot[slot] - 1, true
	}
	for ref := l.Project.Owner(slot).Parent; ref >= 0; ref = l.Project.Works[ref].Parent {
		if step = l.bySlot[l.Project.Works[ref].Slot] - 1; step >= 0 {
			for to >= 0 && to != step {
				to = l.Steps[to].Parent
			}
			return step, to < 0 && !l.Steps[step].open
		}
	}
	return 0, false
}

// mirrored gives the type of a link read from its successor to its predecessor.
var mirrored = [...]model.LinkType{model.FS: model.SF, model.SS: model.SS, model.FF: model.FF, model.SF: model.FS}

// backward states a link's maximum lag as a minimum one the other way.
func backward(link model.Link, reason Reason) (model.Link, Reason) {
	reason.Reversed = true
	return model.Link{Type: mirrored[link.Type], Lag: -link.MaxLag.Time, Calendar: link.Calendar}, reason
}

func (l *linker) connect(from, to int, link model.Link, reason Reason) {
	a, b := l.Steps[from].Activity, l.Steps[to].Activity
	switch {
	case l.size > gen.LimitLinks:
		return
	case a >= 0 && b >= 0 && !l.Steps[from].open && !l.Steps[to].open:
		l.add(a, b, link, reason)
		return
	case link.MaxLag.Set:
		back, why := backward(link, reason)
		l.connect(to, from, back, why)
		link.MaxLag = model.Limit{}
	}
	f := fan{l.edge(from, link.Type.FromEnd()), l.edge(to, link.Type.ToEnd()), link, reason}
	// "After the earliest start" and "the latest end is after" are each met by any one activity.
	if !link.Type.FromEnd() && len(f.from) > 1 || link.Type.ToEnd() && len(f.to) > 1 {
		l.undecided, l.Narrowed, l.size = append(l.undecided, f), true, l.size+max(len(f.from), len(f.to))
		return
	}
	l.spread(f)
}

// decide ties each undecided link to the activity that starts first, or ends last: in the previous plan, or else by the other links.
func (l *linker) decide() {
	if len(l.undecided) == 0 || l.size > gen.LimitLinks {
		return
	}
	var early model.Solution
	if l.Problem.Validate() == nil {
		early, _, _ = cpm.Earliest(&l.Problem, nil) // a loop is reported later
	}
	times := func(i int) (start, end model.Time) {
		if row := l.Project.Revision.Row(l.ID(i)); row != nil && l.Step(i).Progress == nil {
			return l.Project.Clock.Times(row)
		}
		if i >= len(early.Starts) {
			return 0, 0
		}
		return early.Starts[i], early.Ends[i]
	}
	for _, f := range l.undecided {
		if !f.link.Type.FromEnd() {
			f.from = []int{slices.MinFunc(f.from, func(a, b int) int {
				startA, _ := times(a)
				startB, _ := times(b)
				return cmp.Compare(startA, startB)
			})}
		}
		if f.link.Type.ToEnd() {
			f.to = []int{slices.MaxFunc(f.to, func(a, b int) int {
				_, endA := times(a)
				_, endB := times(b)
				return cmp.Or(cmp.Compare(endA, endB), a-b)
			})}
		}
		l.spread(f)
	}
}

func (l *linker) spread(f fan) {
	if len(f.from) > 1 && len(f.to) > 1 && len(f.from)*len(f.to) > widestLink && f.link.Lag >= 0 {
		l.Steps = append(l.Steps, Step{})
		l.addStep(len(l.Steps)-1, junction(l.ID(f.from[0])), -1)
		l.addActivity(len(l.Steps) - 1)
		meeting := []int{len(l.Leaves) - 1}
		l.spread(fan{f.from, meeting, model.Link{}, Reason{Fluent: f.reason.Fluent, Phase: f.reason.Phase}})
		f.from = meeting
	}
	if l.size+len(f.from)*len(f.to) > gen.LimitLinks {
		l.size = gen.LimitLinks + 1
		return
	}
	for _, a := range f.from {
		for _, b := range f.to {
			// An open step may last longer than it does here, so a late end need not delay its start.
			if !f.link.Type.ToEnd() || !l.Step(b).open {
				l.add(a, b, f.link, f.reason)
			}
		}
	}
}

func (l *linker) add(from, to int, link model.Link, reason Reason) {
	before, after := l.Step(from).Progress, l.Step(to).Progress
	switch {
	case after == nil:
		if before != nil && l.loose {
			link.MaxLag = model.Limit{}
		}
	case after.activity.Timing.RetainedLogic, after.activity.Timing.Waits && link.Type.ToEnd():
		link.MaxLag = model.Limit{} // the rest can wait for as long as the link needs
	case before != nil:
		return // what has happened has happened, whatever its links
	case l.loose || link.Lag >= 0 && (after.Done || !link.Type.ToEnd()):
		// It is too late for the minimum lag, but waiting always keeps the maximum.
		if link.MaxLag.Set {
			back, why := backward(link, reason)
			l.add(to, from, back, why)
		}
		return
	}
	link.From, link.To = from, to
	l.Problem.Links, l.Reasons, l.size = append(l.Problem.Links, link), append(l.Reasons, reason), l.size+1
}

// edge lists the activities of a step that may be the first to start, or the last to end.
func (l *linker) edge(step int, last bool) []int {
	if l.edges[edge{step, last}] == nil {
		var activities []int
		for open := []int{step}; len(open) > 0; open = open[1:] {
			if s := &l.Steps[open[0]]; len(s.children) > 0 {
				open = append(open, l.outermost(open[0], last)...)
				continue
			} else if s.Activity < 0 {
				l.addActivity(open[0]) // an empty summary passes its links on
			}
			activities = append(activities, l.Steps[open[0]].Activity)
		}
		slices.Sort(activities)
		l.edges[edge{step, last}] = activities
	}
	return l.edges[edge{step, last}]
}

// outermost lists the children of a step that no sibling comes before or, with last, after.
func (l *linker) outermost(step int, last bool) []int {
	children := slices.DeleteFunc(slices.Clone(l.Steps[step].children), l.isIdle)
	switch {
	case len(children) == 0:
		return l.Steps[step].children[:1]
	case l.anyPinned(step):
		return children // they may have begun out of order
	case l.Steps[step].ordered && last:
		return children[len(children)-1:]
	case l.Steps[step].ordered:
		return children[:1]
	}
	inner := map[int]bool{}
	for _, child := range children {
		for _, link := range l.Steps[child].Work.Links {
			before := l.bySlot[link.From] - 1
			if !link.Follows() || before < 0 || l.Steps[before].Parent != step {
				continue
			}
			if last {
				inner[before] = true
			} else {
				inner[child] = true
			}
		}
	}
	if outer := slices.DeleteFunc(slices.Clone(children), func(child int) bool { return inner[child] }); len(outer) > 0 {
		return outer
	}
	return children // a cycle, which is reported elsewhere
}

// isIdle reports whether a step is a summary with no work under it, and no link of its own.
func (l *linker) isIdle(step int) bool {
	s := &l.Steps[step]
	return s.Work.Phase && len(s.Work.Links) == 0 && s.Activity < 0 && !slices.ContainsFunc(s.children, func(child int) bool { return !l.isIdle(child) })
}

// anyPinned reports whether a step has work within it whose dates stand whatever its links.
func (l *linker) anyPinned(step int) bool {
	s := &l.Steps[step]
	return s.Progress != nil || s.Activity >= 0 && l.Problem.TimingOf(s.Activity).Overrides() || slices.ContainsFunc(s.children, l.anyPinned)
}

// junctionLinks is how many of the activities before a junction, those that end last, stand for them all.
const junctionLinks = 64

// Implied lists, by successor, the links between the plan's rows, but for those of summaries.
// It is nil if they are just the request's own.
func (n *Network) Implied(ends []model.Time) map[string][]gen.Link {
	if len(n.Plan.Orders) == 0 && !slices.ContainsFunc(n.Plan.Steps, func(s htn.Step) bool { return s.Children > 0 }) {
		return nil
	}
	links, entering := n.Problem.Links, make([][]int, len(n.Leaves))
	for k, link := range links {
		if !n.Reasons[k].Reversed && !n.Reasons[k].Phase {
			entering[link.To] = append(entering[link.To], k)
		}
	}
	for to, list := range entering {
		if most := max(1, min(junctionLinks, gen.LimitActivities/len(n.Leaves))); len(list) > junctionLinks && n.Work(to).Hidden {
			slices.SortStableFunc(list, func(a, b int) int { return cmp.Compare(ends[links[b].From], ends[links[a].From]) })
			entering[to] = list[:most]
		}
	}
	implied, reached := map[string][]gen.Link{}, make([]int, len(n.Leaves))
	for to := range n.Leaves {
		if n.Work(to).Hidden {
			continue
		}
		// Links pass through milestones that have no row.
		open := slices.Clone(entering[to])
		for next := 0; next < len(open); next++ {
			from, source := links[open[next]].From, n.Reasons[open[next]].Source
			switch {
			case reached[from] == to+1 && (source == nil || n.Work(from).Hidden):
			case n.Work(from).Hidden:
				open = append(open, entering[from]...)
			default:
				link := codec.Or(source, gen.Link{})
				link.ID = n.ID(from)
				implied[n.ID(to)] = append(implied[n.ID(to)], link)
			}
			if source == nil || n.Work(from).Hidden {
				reached[from] = to + 1
			}
		}
	}
	return implied
}
