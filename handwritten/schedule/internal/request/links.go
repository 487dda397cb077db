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

type edge struct {
	step int
	last bool
}

// fan is a link from some activities to some others.
type fan struct {
	from, to []int
	*Reason
}

// addLinks carries the links between steps and summaries down to the activities within them.
func (b *builder) addLinks() error {
	b.Problem.Links, b.Reasons = make([]model.Link, 0, b.Project.Dependencies), make([]*Reason, 0, b.Project.Dependencies)
	for to := range len(b.Steps) {
		for _, link := range b.Steps[to].Work.Links {
			if from, found := b.predecessor(link.From, to); found {
				b.connect(from, to, link.Reason)
			}
		}
	}
	for _, order := range b.Plan.Orders {
		b.connect(order.Before, order.After, &Reason{Fluent: order.Fluent})
	}
	if b.decide(); b.size > gen.LimitLinks {
		return b.Project.refuse("with those between steps and summaries, the plan has more dependencies than the limit of %d; put a milestone between large groups", gen.LimitLinks)
	}
	return nil
}

// predecessor returns the step that a link leaves. A step of a method that was
// not chosen is stood in for by the activity that it would have been part of.
func (b *builder) predecessor(slot, to int) (step int, found bool) {
	if b.bySlot[slot] > 0 {
		return b.bySlot[slot] - 1, true
	}
	for w := b.Project.Owner(slot); w.isStep(); w = w.parent {
		if step = b.bySlot[w.parent.Slot] - 1; step >= 0 {
			for to >= 0 && to != step {
				to = b.Steps[to].Parent
			}
			return step, to < 0 && !b.planned(step).Open
		}
	}
	return 0, false
}

// mirrored gives the type of a link read from its successor to its predecessor.
var mirrored = [...]model.LinkType{model.FS: model.SF, model.SS: model.SS, model.FF: model.FF, model.SF: model.FS}

// backward states a link's maximum lag as a minimum one the other way.
func (r Reason) backward() *Reason {
	r.Link, r.Reversed = model.Link{Type: mirrored[r.Type], Lag: -r.MaxLag.Time, Calendar: r.Calendar}, true
	return &r
}

func (b *builder) connect(from, to int, reason *Reason) {
	switch before, after := b.Steps[from].Activity, b.Steps[to].Activity; {
	case b.size > gen.LimitLinks:
		return
	case before >= 0 && after >= 0 && !b.planned(from).Open && !b.planned(to).Open:
		b.addLink(before, after, reason)
		return
	case reason.MaxLag.Set:
		b.connect(to, from, reason.backward())
		reason = new(*reason)
		reason.MaxLag = model.Limit{}
	}
	f := fan{b.edge(from, reason.Type.FromEnd()), b.edge(to, reason.Type.ToEnd()), reason}
	// "After the earliest start" and "the latest end is after" are each met by any one activity.
	if !f.Type.FromEnd() && len(f.from) > 1 || f.Type.ToEnd() && len(f.to) > 1 {
		b.undecided, b.Narrowed, b.size = append(b.undecided, f), true, b.size+max(len(f.from), len(f.to))
		return
	}
	b.spread(f)
}

// decide ties each undecided link to the activity that starts first, or ends last: in the previous plan, or else by the other links.
func (b *builder) decide() {
	if len(b.undecided) == 0 || b.size > gen.LimitLinks {
		return
	}
	starts, ends := make([]model.Time, len(b.Leaves)), make([]model.Time, len(b.Leaves))
	if b.Problem.Validate() == nil {
		early, _, _ := cpm.Earliest(&b.Problem, nil) // a loop is reported later
		copy(starts, early.Starts)
		copy(ends, early.Ends)
	}
	for i := range b.Leaves {
		if row := b.Project.Revision.Row(b.ID(i)); row != nil && b.Step(i).Progress == nil {
			starts[i], ends[i] = b.Project.Clock.Times(row)
		}
	}
	for _, f := range b.undecided {
		if !f.Type.FromEnd() {
			f.from = []int{slices.MinFunc(f.from, func(i, j int) int { return cmp.Compare(starts[i], starts[j]) })}
		}
		if f.Type.ToEnd() {
			f.to = []int{slices.MaxFunc(f.to, func(i, j int) int { return cmp.Or(cmp.Compare(ends[i], ends[j]), i-j) })}
		}
		b.spread(f)
	}
}

func (b *builder) spread(f fan) {
	if len(f.from) > 1 && len(f.to) > 1 && len(f.from)*len(f.to) > widestLink && f.Lag >= 0 {
		b.Steps, b.windows = append(b.Steps, Step{Work: junction(b.ID(f.from[0])), Parent: -1}), append(b.windows, window{})
		b.addActivity(len(b.Steps) - 1)
		meeting := []int{len(b.Leaves) - 1}
		b.spread(fan{f.from, meeting, &Reason{Fluent: f.Fluent, Phase: f.Phase}})
		f.from = meeting
	}
	if b.size+len(f.from)*len(f.to) > gen.LimitLinks {
		b.size = gen.LimitLinks + 1
		return
	}
	for _, from := range f.from {
		for _, to := range f.to {
			// An open step may last longer than it does here, so a late end need not delay its start.
			if !f.Type.ToEnd() || !b.planned(b.Leaves[to]).Open {
				b.addLink(from, to, f.Reason)
			}
		}
	}
}

// addLink links two activities, as far as what has begun of them still allows.
func (b *builder) addLink(from, to int, reason *Reason) {
	link, before, after := reason.Link, b.Step(from).Progress, b.Step(to).Progress
	switch {
	case after == nil:
		if before != nil && b.loose {
			link.MaxLag = model.Limit{}
		}
	case after.activity.Timing.RetainedLogic, after.activity.Timing.Waits && link.Type.ToEnd():
		link.MaxLag = model.Limit{} // the rest can wait for as long as the link needs
	case before != nil:
		return // what has happened has happened, whatever its links
	case b.loose || link.Lag >= 0 && (after.Done || !link.Type.ToEnd()):
		// It is too late for the minimum lag, but waiting always keeps the maximum.
		if link.MaxLag.Set {
			b.addLink(to, from, reason.backward())
		}
		return
	}
	link.From, link.To = from, to
	b.Problem.Links, b.Reasons, b.size = append(b.Problem.Links, link), append(b.Reasons, reason), b.size+1
}

// edge lists the activities of a step that may be the first to start, or the last to end.
func (b *builder) edge(step int, last bool) []int {
	if b.edges[edge{step, last}] == nil {
		var activities []int
		for open := []int{step}; len(open) > 0; open = open[1:] {
			if b.children[open[0]] != nil {
				open = append(open, b.outermost(open[0], last)...)
				continue
			} else if b.Steps[open[0]].Activity < 0 {
				b.addActivity(open[0]) // an empty summary passes its links on
			}
			activities = append(activities, b.Steps[open[0]].Activity)
		}
		slices.Sort(activities)
		b.edges[edge{step, last}] = activities
	}
	return b.edges[edge{step, last}]
}

// outermost lists the children of a step that no sibling comes before or, with last, after.
func (b *builder) outermost(step int, last bool) []int {
	children := slices.DeleteFunc(slices.Clone(b.children[step]), b.isIdle)
	switch {
	case len(children) == 0:
		return b.children[step][:1]
	case b.anyPinned(step):
		return children // they may have begun out of order
	case b.planned(step).Ordered && last:
		return children[len(children)-1:]
	case b.planned(step).Ordered:
		return children[:1]
	}
	inner := map[int]bool{}
	for _, child := range children {
		for _, link := range b.Steps[child].Work.Links {
			if before := b.bySlot[link.From] - 1; link.Follows() && before >= 0 && b.Steps[before].Parent == step {
				inner[before], inner[child] = inner[before] || last, inner[child] || !last
			}
		}
	}
	if outer := slices.DeleteFunc(slices.Clone(children), func(child int) bool { return inner[child] }); len(outer) > 0 {
		return outer
	}
	return children // a cycle, which is reported elsewhere
}

// isIdle reports whether a step is a summary with no work under it, and no link of its own.
func (b *builder) isIdle(step int) bool {
	s := &b.Steps[step]
	return s.Work.Phase && len(s.Work.Links) == 0 && s.Activity < 0 && !slices.ContainsFunc(b.children[step], func(child int) bool { return !b.isIdle(child) })
}

// anyPinned reports whether a step has work within it whose dates stand whatever its links.
func (b *builder) anyPinned(step int) bool {
	s := &b.Steps[step]
	return s.Progress != nil || s.Activity >= 0 && b.Problem.TimingOf(s.Activity).Overrides() || slices.ContainsFunc(b.children[step], b.anyPinned)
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
