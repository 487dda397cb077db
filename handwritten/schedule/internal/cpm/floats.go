package cpm

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Floats says how far each activity of a solution can slip, in its own hours, if
// the order in which resources are used is kept.
type Floats struct {
	Total, Free []Time
	Critical    []bool
	// Path is a chain of activities that leads to the end.
	Path []int
}

// FloatsOf analyses a solution.
func FloatsOf(p *model.Problem, s *model.Solution) Floats {
	cut, s := inPieces(p, s)
	f := ordered(&cut.Problem, s).floats(s)
	if len(cut.Owner) == 0 {
		return f
	}
	count := len(p.Activities)
	for piece := count; piece < len(cut.Owner); piece++ {
		// Its end is its last piece's, but any piece may be needed where it is.
		i := cut.Owner[piece]
		f.Total[i], f.Free[i], f.Critical[i] = min(f.Total[i], f.Total[piece]), f.Free[piece], f.Critical[i] || f.Critical[piece]
		f.Free[i] = max(min(f.Free[i], f.Total[i]), 0)
	}
	for k, piece := range f.Path {
		f.Path[k] = cut.Owner[piece]
	}
	return Floats{f.Total[:count], f.Free[:count], f.Critical[:count], distinct(f.Path)}
}

// inPieces makes each segment of a solution an activity. The cut has no owners if none pauses.
func inPieces(p *model.Problem, s *model.Solution) (*model.Cut, *model.Solution) {
	if !slices.ContainsFunc(s.Segments, func(segments []model.Segment) bool { return len(segments) > 1 }) {
		return &model.Cut{Problem: *p}, s
	}
	cut := p.Cut(func(i int) int { return len(s.Segments[i]) }, func(i, piece, _ int) Time {
		return p.HoursIn(s, i).Work(s.Segments[i][piece].Start, s.Segments[i][piece].End)
	})
	count := len(cut.Owner)
	pieces := &model.Solution{
		Starts: make([]Time, count), Ends: make([]Time, count), Modes: make([]int, count),
		Crews: make([][]model.Assignment, count), Segments: make([][]model.Segment, count),
	}
	for i := range p.Activities {
		pieces.Starts[i], pieces.Ends[i] = s.Starts[i], s.Ends[i]
		for k, piece := 0, i; piece >= 0; k, piece = k+1, cut.Next[piece] {
			if pieces.Modes[piece], pieces.Crews[piece] = s.Modes[i], s.Crew(i); s.Segments[i] == nil {
				break
			}
			if pieces.Ends[piece], pieces.Segments[piece] = s.Segments[i][k].End, s.Segments[i][k:k+1]; k > 0 {
				pieces.Starts[piece] = s.Segments[i][k].Start
			}
		}
	}
	return cut, pieces
}

func (n *Network) floats(s *model.Solution) Floats {
	t := n.timesOf(s)
	count, finishes := len(t.Ends), n.finishes(t)
	late := n.backward(t, finishes)
	f := Floats{Total: make([]Time, count), Free: make([]Time, count), Critical: make([]bool, count)}
	// Junctions are put off as far as their successors allow.
	yielding := t.Clone()
	for _, at := range slices.Backward(n.groups.Items) {
		i := int(at)
		k := n.task(i, t.modes[i])
		if k.timing.ActualEnd.Set || k.timing.SpansLinks {
			continue
		}
		start := t.Starts[i]
		if k.timing.Mandatory && !k.timing.Begun() && n.Rules == model.MSProject {
			start = max(start, n.earliest(&k, t, anytime).start) // The links that its date overrides make it late.
		}
		free := n.unhindered(&k, yielding, finishes[i])
		f.Total[i] = k.hours.Hours.Work(start, late.Starts[i])
		f.Free[i], f.Critical[i] = max(min(f.Total[i], k.hours.Hours.Work(t.Starts[i], free)), 0), f.Total[i] <= 0
		if n.Activities[i].Junction {
			yielding.Starts[i] = max(t.Starts[i], min(free, late.Starts[i]))
			yielding.Ends[i] = yielding.Starts[i]
		}
	}
	if f.Path = n.longestPath(t, s, &f); n.Rules == model.Plain && n.Calendar != nil {
		n.markDrivers(t, s, &f)
	}
	return f
}

// longestPath walks back from the last activity along the arcs that leave no gap.
func (n *Network) longestPath(t *Times, s *model.Solution, f *Floats) (path []int) {
	last := -1
	for _, at := range n.groups.Items {
		if i := int(at); !n.TimingOf(i).SpansLinks && (last < 0 || s.Ends[i] >= s.Ends[last]) {
			last = i
		}
	}
	seen := make([]bool, len(t.Ends))
	var arcs []int32
	for i := last; i >= 0 && !n.TimingOf(i).ActualEnd.Set; {
		seen[i], path, arcs = true, append(path, i), n.drivers(arcs[:0], i, t, f, seen)
		if i = -1; len(arcs) > 0 {
			i = n.Arcs[arcs[0]].From
		}
	}
	slices.Reverse(path)
	return path
}

// drivers appends the arcs that leave an activity no gap and, of those from
// activities not seen, come from the least float.
func (n *Network) drivers(arcs []int32, i int, t *Times, f *Floats, seen []bool) []int32 {
	k := n.task(i, t.modes[i])
	for _, arc := range n.in.At(i) {
		a := &n.Arcs[arc]
		if seen != nil && seen[a.From] || n.TimingOf(a.From).ActualEnd.Set {
			continue
		}
		switch start, _ := n.demanded(a, &k, t); {
		case k.hours.Work(start+k.timing.Delay, t.Starts[i]) > 0:
		case len(arcs) == 0 || f.Total[a.From] < f.Total[n.Arcs[arcs[0]].From]:
			arcs = append(arcs[:0], arc)
		case f.Total[a.From] == f.Total[n.Arcs[arcs[0]].From]:
			arcs = append(arcs, arc)
		}
	}
	return arcs
}

// markDrivers makes critical what drives the end. That may still have float, up to a pause in a successor's calendar.
func (n *Network) markDrivers(t *Times, s *model.Solution, f *Floats) {
	open, seen := slices.Clone(f.Path), make([]bool, len(t.Ends))
	for i, end := range s.Ends {
		if f.Critical[i] && len(f.Path) > 0 && end == s.Ends[f.Path[len(f.Path)-1]] {
			open = append(open, i)
		}
	}
	var arcs []int32
	for next := 0; next < len(open); next++ {
		if i := open[next]; !seen[i] {
			seen[i], f.Critical[i], arcs = true, true, n.drivers(arcs[:0], i, t, f, nil)
			for _, arc := range arcs {
				open = append(open, n.Arcs[arc].From)
			}
		}
	}
}
