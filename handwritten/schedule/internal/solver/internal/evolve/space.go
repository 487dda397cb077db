// Package evolve finds good plans quickly, with a genetic algorithm over activity
// lists. A list becomes a plan by the serial generation scheme, run both forwards
// and backwards in time. Make one [Space], and a [Population] for each core.
package evolve

import (
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/profile"
)

// Time is in the instance's units.
type Time = instance.Time

// direction is the way that time runs in a pass. Backwards, an activity's start
// is the time from its end to that of the plan.
type direction int

const (
	forward direction = iota
	backward
)

func (d direction) reversed() direction { return 1 - d }

// Space is what the populations of one instance share. They only read it.
type Space struct {
	in     *instance.Instance
	layout *profile.Layout
	sides  [2]side
	// pinned are the fixed activities with one mode, which are placed first.
	pinned   []int32
	isPinned []bool
	// blockSize and templates are by block label.
	blockSize []int32
	templates map[int32]*template
	// symmetric means that a backward pass gives a plan as it stands.
	symmetric bool
	// ordered means that no arc lets an activity start before its predecessor.
	ordered bool
	// dated means that some activity is fixed, or has a deadline of its own.
	dated bool
	// slowdown scales the work of a visit to an activity, which takes longer once
	// the plan has outgrown the processor's cache.
	slowdown int
	modeTable
}

// side is the network as one direction sees it.
type side struct {
	// before has the arcs into each activity from other blocks; into and outOf
	// those within its block.
	before, into, outOf [][]instance.Arc
	// quick is set where [decoder.quickPass] applies.
	quick []quickActivity
}

// NewSpace prepares an instance. plans may give a plan for each of its
// [instance.Instance.Blocks] alone, to fall back on where a list cannot fit one.
func NewSpace(in *instance.Instance, layout *profile.Layout, plans []*instance.Solution) *Space {
	n := len(in.Activities)
	s := &Space{in: in, layout: layout, isPinned: make([]bool, n), blockSize: make([]int32, n), ordered: true}
	s.symmetric, s.slowdown = len(in.Projects) == 0, 1+min(n/2000, 3)
	for i := range in.Activities {
		a := &in.Activities[i]
		s.blockSize[in.Block[i]]++
		s.dated = s.dated || a.Due != in.Activities[0].Due || a.Fixed
		s.symmetric = s.symmetric && a.Release == 0 && !s.dated
	}
	for i := range in.Activities {
		if a := &in.Activities[i]; a.Fixed && len(a.Modes) == 1 {
			s.pinned, s.isPinned[i] = append(s.pinned, int32(i)), true
		}
	}
	mirrored := make([]instance.Arc, len(in.Arcs))
	for k, a := range in.Arcs {
		mirrored[k] = in.Mirror(a)
		s.ordered = s.ordered && in.LeastGap(a) >= 0 && in.LeastGap(mirrored[k]) >= 0
	}
	s.sides = [2]side{s.newSide(in.Arcs), s.newSide(mirrored)}
	s.addTemplates(plans)
	s.modeTable = newModeTable(in)
	return s
}

func (s *Space) newSide(arcs []instance.Arc) side {
	inside := func(a instance.Arc) bool { return s.in.Block[a.From] == s.in.Block[a.To] }
	sd := side{before: s.group(arcs, func(a instance.Arc) (int32, bool) { return a.To, !inside(a) })}
	if s.in.Cyclic {
		sd.into = s.group(arcs, func(a instance.Arc) (int32, bool) { return a.To, inside(a) })
		sd.outOf = s.group(arcs, func(a instance.Arc) (int32, bool) { return a.From, inside(a) })
	}
	if s.suitsQuickPass() {
		sd.quick = s.quickActivities(sd.before)
	}
	return sd
}

// group sorts the arcs that key admits into one list for each activity.
func (s *Space) group(arcs []instance.Arc, key func(instance.Arc) (int32, bool)) [][]instance.Arc {
	counts, total := make([]int, len(s.in.Activities)), 0
	for _, a := range arcs {
		if i, ok := key(a); ok {
			counts[i]++
			total++
		}
	}
	lists, store := make([][]instance.Arc, len(counts)), make([]instance.Arc, total)
	for i, count := range counts {
		lists[i], store = store[:0:count], store[count:]
	}
	for _, a := range arcs {
		if i, ok := key(a); ok {
			lists[i] = append(lists[i], a)
		}
	}
	return lists
}
