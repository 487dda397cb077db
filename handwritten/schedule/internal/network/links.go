package network

import (
	"fmt"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// linker carries links between steps down to the activities within them.
type linker struct {
	*builder
	// firsts and lasts cache the activities that a compound step may start and end with.
	firsts, lasts map[int][]int
	tooMany       bool
}

func (b *builder) addLinks() error {
	l := &linker{builder: b, firsts: map[int][]int{}, lasts: map[int][]int{}}
	b.Base.Links, b.Reasons = make([]model.Link, 0, b.Project.Dependencies), make([]Reason, 0, b.Project.Dependencies)
	for to := range b.Steps {
		for _, link := range b.Steps[to].Work.Links {
			if from, found := l.predecessor(link.Slot, to); found {
				l.connect(from, to, link, Reason{Source: link.Source})
			}
		}
	}
	for _, order := range b.Plan.Orders {
		l.connect(order.Before, order.After, compile.Link{}, Reason{Fluent: order.Fluent})
	}
	if l.tooMany {
		fault := fmt.Sprintf("with those between steps, the plan has more dependencies than the limit of %d; put a milestone between large groups", gen.LimitLinks)
		return &compile.Invalid{Faults: []string{fault}, Activities: b.Project.Activities, Dependencies: b.Project.Dependencies}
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
				to = l.Plan.Steps[to].Parent
			}
			return step, to < 0 && !l.Plan.Steps[step].Open
		}
	}
	return 0, false
}

// mirrored gives the type of a link read from its successor to its predecessor.
var mirrored = [...]model.LinkType{model.FS: model.SF, model.SS: model.SS, model.FF: model.FF, model.SF: model.FS}

// backward states a link's greatest gap as a least one the other way.
func backward(link compile.Link) compile.Link {
	return compile.Link{Type: mirrored[link.Type], Lag: -link.MaxLag.Time, Calendar: link.Calendar}
}

func (l *linker) connect(from, to int, link compile.Link, reason Reason) {
	a, b := l.Steps[from].Activity, l.Steps[to].Activity
	if a >= 0 && b >= 0 && !l.Plan.Steps[from].Open && !l.Plan.Steps[to].Open {
		l.add(a, b, link, reason)
		return
	}
	if link.MaxLag.Set {
		l.connect(to, from, backward(link), Reason{Source: reason.Source, Reversed: true})
		link.MaxLag = model.Limit{}
	}
	leaving, entering := l.edge(from, link.Type.FromEnd()), l.edge(to, link.Type.ToEnd())
	// "After the earliest start" and "the latest end is after" are each met by any one step.
	if !link.Type.FromEnd() && len(leaving) > 1 {
		leaving, l.Narrowed = leaving[:1], true
	}
	if link.Type.ToEnd() && len(entering) > 1 {
		entering, l.Narrowed = entering[len(entering)-1:], true
	}
	if len(l.Base.Links)+len(leaving)*len(entering) > gen.LimitLinks {
		l.tooMany = true
		return
	}
	for _, a := range leaving {
		for _, b := range entering {
			// An open step may last longer than it does here, so a late end need not delay its start.
			if !link.Type.ToEnd() || !l.Plan.Steps[l.Leaves[b]].Open {
				l.add(a, b, link, reason)
			}
		}
	}
}

func (l *linker) add(from, to int, link compile.Link, reason Reason) {
	before, after := l.Steps[l.Leaves[from]].Actual, l.Steps[l.Leaves[to]].Actual
	switch {
	case after == nil:
		if before != nil && l.options.Loose {
			link.MaxLag = model.Limit{}
		}
	case before != nil:
		return // what has happened has happened, whatever its links
	case l.options.Loose || link.Lag >= 0 && (after.Done || !link.Type.ToEnd()):
		// It is too late for the least gap, but waiting always keeps the greatest.
		if link.MaxLag.Set {
			l.add(to, from, backward(link), Reason{Source: reason.Source, Reversed: true})
		}
		return
	}
	l.Base.Links = append(l.Base.Links, model.Link{From: from, To: to, Type: link.Type, Lag: link.Lag, MaxLag: link.MaxLag})
	if l.Reasons = append(l.Reasons, reason); l.Project.Dated != nil {
		l.LagCalendars = append(l.LagCalendars, link.Calendar)
	}
}

// edge lists the activities of a step that may be the first to start, or the last to end.
func (l *linker) edge(step int, last bool) []int {
	if activity := l.Steps[step].Activity; activity >= 0 {
		return []int{activity}
	}
	cache := l.firsts
	if last {
		cache = l.lasts
	}
	if cache[step] == nil {
		for _, child := range l.outermost(step, last) {
			cache[step] = append(cache[step], l.edge(child, last)...)
		}
	}
	return cache[step]
}

// outermost lists the children of a step that no sibling comes before or, with last, after.
func (l *linker) outermost(step int, last bool) []int {
	children := l.children[step]
	switch {
	case len(l.Project.Actuals) > 0 && l.anyBegun(step):
		return children // they may have begun out of order
	case l.Plan.Steps[step].Ordered && last:
		return children[len(children)-1:]
	case l.Plan.Steps[step].Ordered:
		return children[:1]
	}
	inner := map[int]bool{}
	for _, child := range children {
		for _, link := range l.Steps[child].Work.Links {
			before := l.bySlot[link.Slot] - 1
			if !link.Follows() || before < 0 || l.Plan.Steps[before].Parent != step {
				continue
			}
			if last {
				inner[before] = true
			} else {
				inner[child] = true
			}
		}
	}
	if len(inner) == len(children) {
		return children // a cycle, which is reported elsewhere
	}
	return slices.DeleteFunc(slices.Clone(children), func(child int) bool { return inner[child] })
}

func (l *linker) anyBegun(step int) bool {
	return l.Steps[step].Actual != nil || slices.ContainsFunc(l.children[step], l.anyBegun)
}

// Implied lists, by successor, the links between the plan's rows. It is nil if
// they are just the request's own.
func (n *Network) Implied() map[string][]gen.Link {
	if len(n.Leaves) == len(n.Steps) && len(n.Plan.Orders) == 0 {
		return nil
	}
	entering := make([][]int, len(n.Leaves))
	for k, link := range n.Base.Links {
		if !n.Reasons[k].Reversed {
			entering[link.To] = append(entering[link.To], k)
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
			from, source := n.Base.Links[open[next]].From, n.Reasons[open[next]].Source
			switch {
			case reached[from] == to+1 && (source == nil || n.Work(from).Hidden):
			case n.Work(from).Hidden:
				open = append(open, entering[from]...)
			default:
				var link gen.Link
				if source != nil {
					link = *source
				}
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
