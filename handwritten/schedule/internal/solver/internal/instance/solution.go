package instance

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Solution is a feasible plan. It is not changed once it is shared.
type Solution struct {
	Starts, Ends []Time
	Modes        []int32
	// Crews has, for each activity whose mode has Needs, that mode with them filled.
	// It is nil unless the instance is Staffed.
	Crews    []*Mode
	Makespan Time
	Cost
}

// NewSolution adds its ends and its cost to a plan that fits its arcs, dates and
// resources. If it leaves no time for a setup, that is its Violation.
func (in *Instance) NewSolution(starts []Time, modes []int32, crews []*Mode) *Solution {
	s := &Solution{Starts: starts, Ends: make([]Time, len(starts)), Modes: modes, Crews: crews}
	for i, start := range starts {
		mode := in.Mode(s, i)
		if _, s.Ends[i] = mode.Calendar.Span(start, mode.Duration); i < in.Real {
			s.Makespan = max(s.Makespan, s.Ends[i])
		}
	}
	new(Gauge).Measure(in, s)
	return s
}

// Clone returns a copy that may be changed.
func (s *Solution) Clone() *Solution {
	return &Solution{slices.Clone(s.Starts), slices.Clone(s.Ends), slices.Clone(s.Modes), slices.Clone(s.Crews), s.Makespan, s.Cost}
}

// Point returns the start or the end of an activity.
func (s *Solution) Point(i int32, end bool) Time {
	if end {
		return s.Ends[i]
	}
	return s.Starts[i]
}

// Mode returns the mode of activity i in s, with its crew.
func (in *Instance) Mode(s *Solution, i int) *Mode {
	if s.Crews != nil && s.Crews[i] != nil {
		return s.Crews[i]
	}
	return &in.Activities[i].Modes[s.Modes[i]]
}

// Beats reports whether s is a plan worth having in place of old, which may be nil.
func (in *Instance) Beats(s, old *Solution) bool {
	return s != nil && s.Violation == 0 && (old == nil || s.Compare(&old.Cost) < 0)
}

// Steadier reports whether s costs no more than old and has less movement,
// or as little and moves the end less.
func (in *Instance) Steadier(s, old *Solution) bool {
	if !in.Anchored || s == nil || old == nil || s.Compare(&old.Cost) > 0 {
		return false
	}
	return cmp.Or(cmp.Compare(in.Movement(s), in.Movement(old)), cmp.Compare(max(s.Makespan, in.PreviousEnd), old.Makespan)) < 0
}

// Moved reports whether activity i has left its previous start, mode or crew.
func (in *Instance) Moved(s *Solution, i int) bool {
	a := &in.Activities[i]
	return a.Previous.Set && (s.Starts[i] != a.Previous.Time || s.Modes[i] != a.PreviousMode)
}

// Distance returns how far activity i is from its previous start, which it has.
func (in *Instance) Distance(s *Solution, i int) Time {
	shift := s.Starts[i] - in.Activities[i].Previous.Time
	return max(shift, -shift)
}

// Movement adds up the cost and the distance, in ticks, of each activity that has moved.
func (in *Instance) Movement(s *Solution) (sum int64) {
	for i := range in.Activities {
		if in.Moved(s, i) {
			sum = model.AddProduct(model.AddProduct(sum, 1, in.MoveCost), in.Unit, in.Distance(s, i))
		}
	}
	return sum
}

// Draft returns the starts, modes and crews of s in the problem's own terms.
func (in *Instance) Draft(s *Solution) *model.Solution {
	draft := &model.Solution{Starts: make([]model.Time, in.Real), Modes: make([]int, in.Real)}
	for i := range in.Real {
		mode := in.Mode(s, i)
		if draft.Starts[i], draft.Modes[i] = in.Point(s.Starts[i]), mode.Source; mode.Crew != nil {
			if draft.Crews == nil {
				draft.Crews = make([][]model.Assignment, in.Real)
			}
			draft.Crews[i] = mode.Crew
		}
	}
	for i, start := range in.settled {
		draft.Starts[i] = start
	}
	if len(in.members) > 0 && draft.Crews != nil {
		in.name(s, draft.Crews)
	}
	return draft
}

// Adopt restates a solution of the problem, putting in the place of a mode that was
// dropped one that is at least as good, if there is one. If the solution is feasible
// so is the result, but for its crews, which are nil where they are not known.
func (in *Instance) Adopt(from *model.Solution) *Solution {
	s := &Solution{Starts: make([]Time, len(in.Activities)), Modes: make([]int32, len(in.Activities))}
	if in.Staffed {
		s.Crews = make([]*Mode, len(in.Activities))
	}
	leaders := in.leaders()
	for i := range in.Activities {
		a := &in.Activities[i]
		if s.Starts[i] = a.Release; i >= min(in.Real, len(from.Starts), len(from.Modes)) {
			continue
		}
		start := from.Starts[i]
		if i < len(from.Segments) && len(from.Segments[i]) > 0 {
			start = from.Segments[i][0].Start
		}
		var crew []model.Assignment
		if i < len(from.Crews) {
			crew = merged(from.Crews[i], leaders)
		}
		s.Starts[i], s.Modes[i] = max(in.time(min(max(start, -model.MaxTime), 2*model.MaxTime)), a.Release), in.standIn(i, from.Modes[i], crew)
		if mode := &a.Modes[s.Modes[i]]; mode.Needs != nil {
			s.Crews[i] = in.staffAs(mode, crew)
		}
	}
	return s
}

// standIn returns the mode of an activity that is or replaces one of the problem's, with a crew if it can, or 0.
func (in *Instance) standIn(i, source int, crew []model.Assignment) int32 {
	modes := in.Activities[i].Modes
	for range maxComparedModes {
		for _, suits := range [...]func(Mode) bool{
			func(m Mode) bool { return m.Source == source && m.Needs == nil && sameCrew(m.Crew, crew) },
			func(m Mode) bool { return m.Source == source && m.Needs != nil },
			func(m Mode) bool { return m.Source == source },
		} {
			if m := slices.IndexFunc(modes, suits); m >= 0 {
				return int32(m)
			}
		}
		source = in.replaced[[2]int{i, source}]
	}
	return 0
}

// Fits reports whether a plan from [Instance.NewSolution] keeps its dates, arcs, setups and budgets.
func (in *Instance) Fits(s *Solution) bool {
	left := slices.Clone(in.Budgets)
	for i := range in.Activities {
		a, mode := &in.Activities[i], in.Mode(s, i)
		start, _ := mode.Calendar.Span(s.Starts[i], 0)
		if start != s.Starts[i] || start < a.Release || s.Ends[i] > a.Due || mode.Needs != nil || s.Modes[i] != s.Modes[a.Leader] {
			return false
		}
		for _, c := range mode.Costs {
			if left[c.Resource] -= c.Amount; left[c.Resource] < 0 {
				return false
			}
		}
	}
	return s.Violation == 0 && !slices.ContainsFunc(in.Arcs, func(a Arc) bool { return a.Earliest(s.Point(a.From, a.FromEnd)) > s.Point(a.To, a.ToEnd) })
}
