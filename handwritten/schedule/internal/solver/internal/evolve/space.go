// Package evolve finds good plans quickly, with a genetic algorithm over activity
// lists. A list becomes a plan by the serial generation scheme, run both forwards
// and backwards in time. Make one [Space], and a [Population] for each core.
package evolve

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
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
	in    *instance.Instance
	sides [2]side
	// blockSize and templates are by block label.
	blockSize []int32
	templates map[int32]*template
	// symmetric means that a backward pass gives a plan as it stands.
	symmetric bool
	// ordered means that no pass starts an activity before its predecessor: no arc allows it, and none can be missed.
	ordered bool
	// dated means that the activities' deadlines differ.
	dated bool
	// projects are those of every measure.
	projects []model.Project
	// thrifty means that price counts for more than makespan.
	thrifty bool
	// staffed lists the activities that have needs in some mode, and cut the first pieces of those that can be placed whole.
	staffed, cut []int32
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
func NewSpace(in *instance.Instance, plans []*instance.Solution) *Space {
	n := len(in.Activities)
	s := &Space{in: in, blockSize: make([]int32, n)}
	s.symmetric, s.slowdown = !in.Calendared && len(in.Machines) == 0 && !in.Cut, 1+min(n/2000, 3)
	for _, measure := range in.Levels {
		s.symmetric = s.symmetric && (measure == instance.Makespan || measure == instance.Price)
	}
	s.projects = slices.Concat(in.Projects[:]...)
	s.thrifty = in.Level(instance.Price) < in.Level(instance.Makespan)
	for i := range in.Activities {
		a := &in.Activities[i]
		s.blockSize[in.Block[i]]++
		s.dated = s.dated || a.Due != in.Activities[0].Due
		s.symmetric = s.symmetric && a.Release == 0 && !s.dated
		if slices.ContainsFunc(a.Modes, func(m instance.Mode) bool { return m.Needs != nil }) {
			s.staffed = append(s.staffed, int32(i))
		}
	}
	s.symmetric = s.symmetric && !s.thrifty && in.Real == n
	for i := range in.Real {
		if in.Activities[i].After >= 0 && in.Activities[i].Before < 0 && s.isLoose(int32(i)) {
			s.cut = append(s.cut, int32(i))
		}
	}
	s.ordered = in.Real == n && !in.Cut
	for _, a := range in.Arcs {
		s.ordered = s.ordered && in.LeastGap(a) >= 0 && in.LeastGap(in.Mirror(a)) >= 0
	}
	s.sides = [2]side{s.newSide(forward), s.newSide(backward)}
	s.addTemplates(plans)
	s.modeTable = newModeTable(in)
	return s
}

// isPinned reports whether an activity stands for what cannot move. Those are placed first.
func (s *Space) isPinned(i int32) bool { return int(i) >= s.in.Real }

// isLoose reports whether no piece of some work is tied into a block.
func (s *Space) isLoose(first int32) bool {
	for i := first; i >= 0; i = s.in.Activities[i].After {
		if s.blockSize[s.in.Block[i]] > 1 {
			return false
		}
	}
	return true
}

func (s *Space) newSide(dir direction) side {
	// group lists the arcs within blocks, or else between them, by the activity that they enter or leave.
	group := func(inside, entering bool) [][]instance.Arc {
		return instance.Group(len(s.in.Activities), func(yield func(int32, instance.Arc) bool) {
			for _, a := range s.in.Arcs {
				if dir == backward {
					a = s.in.Mirror(a)
				}
				key := a.From
				if entering {
					key = a.To
				}
				if (s.in.Block[a.From] == s.in.Block[a.To]) == inside && !yield(key, a) {
					return
				}
			}
		})
	}
	sd := side{before: group(false, true)}
	if s.in.Cyclic {
		sd.into, sd.outOf = group(true, true), group(true, false)
	}
	if s.suitsQuickPass() {
		sd.quick = s.quickActivities(sd.before)
	}
	return sd
}
