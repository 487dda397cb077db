// Package cpm is the critical path method, under calendars and under the date rules
// of MS Project and Primavera. [Faults] and [Earliest] ignore the competition for
// resources. [FloatsOf], [Overloads] and [Finishes] analyse a solution, and the
// solver dates its own through a [Network].
package cpm

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm/stn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Time is a point, or a length of working time.
type Time = model.Time

// Bounds that bind nothing.
const (
	never   = model.Forever
	anytime = -never
)

// Arc keeps one end of an activity from coming too soon after one end of another.
type Arc struct {
	From, To       int
	Lag            Time
	Calendar       *calendar.Calendar
	FromEnd, ToEnd bool
	// Reversed marks a maximum lag, read backwards.
	Reversed bool
	// link is its index in the problem, or -1 for an order on a resource.
	link int32
}

// Network is a valid problem's activities and arcs, ready for passes in either direction.
type Network struct {
	*model.Problem
	Arcs []Arc
	// in and out have each activity's arcs, and groups the strongly connected components, predecessors first.
	in, out, groups stn.Lists
	group           []int32
	// grain divides every duration and lag.
	grain Time
	// crews is nil while they are open.
	crews [][]model.Assignment
	// freedAt and neededAt are, by activity, when a capacity that it waits for
	// returns, and when one that it holds falls. They are nil if no resource is contested.
	freedAt, neededAt []Time
}

// New returns the network of a problem's links.
func New(p *model.Problem) *Network {
	n := links(p)
	n.index()
	return n
}

func links(p *model.Problem) *Network {
	n := &Network{Problem: p, Arcs: make([]Arc, 0, len(p.Links))}
	for k := range p.Links {
		link := &p.Links[k]
		source := p.TimingOf(link.From)
		if source.SpansLinks || p.TimingOf(link.To).SpansLinks {
			continue
		}
		a := Arc{From: link.From, To: link.To, FromEnd: link.Type.FromEnd(), ToEnd: link.Type.ToEnd(), Lag: link.Lag, Calendar: link.Calendar, link: int32(k)}
		if actual := source.Actual(a.FromEnd); n.followsRemainingWork(source) && a.Lag > 0 && actual.Set {
			a.Lag = max(a.Lag-max(p.HoursOf(a.Calendar).Work(actual.Time, source.Resume.Time), 0), 0)
		}
		if n.Arcs = append(n.Arcs, a); link.MaxLag.Set {
			a.From, a.To, a.FromEnd, a.ToEnd, a.Lag, a.Reversed = a.To, a.From, a.ToEnd, a.FromEnd, -link.MaxLag.Time, true
			n.Arcs = append(n.Arcs, a)
		}
	}
	if p.Calendar != nil {
		for i := range p.Activities {
			for m := range p.Activities[i].Modes {
				n.grain = model.GCD(n.grain, p.Activities[i].Modes[m].Duration)
			}
		}
		for k := range p.Links {
			n.grain = model.GCD(model.GCD(n.grain, p.Links[k].Lag), p.Links[k].MaxLag.Time)
		}
	}
	n.grain = max(n.grain, 1)
	return n
}

func (n *Network) index() {
	graph := stn.New(len(n.Activities), len(n.Arcs), func(k int) stn.Arc {
		a := &n.Arcs[k]
		if a.Reversed {
			return stn.Arc{From: a.From, To: a.To, Min: -1}
		}
		return stn.Arc{From: a.From, To: a.To, Min: a.Lag}
	})
	n.in, n.out, n.group, n.groups = n.entering(), graph.Out, graph.Component, graph.Components
}

func (n *Network) entering() stn.Lists {
	return stn.ListBy(len(n.Activities), len(n.Arcs), func(k int) int { return n.Arcs[k].To })
}

func (n *Network) followsRemainingWork(t *model.Timing) bool {
	return n.Rules == model.Primavera && t.Resume.Set
}

// hours returns when an activity can be worked on in a mode, by its crew if that is known.
func (n *Network) hours(i, mode int) model.Hours {
	if n.crews == nil {
		return n.Hours(&n.Activities[i].Modes[mode], nil)
	}
	return n.Hours(&n.Activities[i].Modes[mode], n.crews[i])
}

// Times says when each activity's work, or what remains of it, is done.
type Times struct {
	Starts, Ends []Time
	// modes is nil if the times are lower bounds over all modes and crews.
	modes []int
	// driver is the arc that set each start, or -1.
	driver []int32
}

func newTimes(count int, modes []int, at Time) *Times {
	return &Times{
		Starts: slices.Repeat([]Time{at}, count), Ends: slices.Repeat([]Time{at}, count),
		modes: modes, driver: slices.Repeat([]int32{-1}, count),
	}
}

func (t *Times) mode(i int) int {
	if t.modes == nil {
		return 0
	}
	return t.modes[i]
}

// Point returns the start or the end of an activity.
func (t *Times) Point(i int, end bool) Time {
	if end {
		return t.Ends[i]
	}
	return t.Starts[i]
}

// Clone returns a copy that may be changed.
func (t *Times) Clone() *Times {
	return &Times{slices.Clone(t.Starts), slices.Clone(t.Ends), t.modes, slices.Clone(t.driver)}
}
