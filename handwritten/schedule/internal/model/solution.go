package model

import (
	"cmp"
	"iter"
	"slices"
)

// Solution says when and how each activity is done.
type Solution struct {
	// Starts and Ends are points. Work that has begun starts at its actual start.
	Starts, Ends []Time
	// Durations is the work done on each, as its [Hours] count it.
	Durations []Time
	Modes     []int
	// Crews and Segments are by activity, or else nil. Read them through
	// [Solution.Crew] and [Solution.Segmented].
	Crews    [][]Assignment
	Segments [][]Segment
	// Setups are by resource, and then in order of time. None is of no length.
	Setups []Setup
}

// Assignment is the amount of a resource that fills places of one of a mode's Needs.
type Assignment struct {
	Need, Resource int
	Amount         int64
}

// Segment is a stretch in which an activity holds its resources.
type Segment struct{ Start, End Time }

// Setup is a changeover of a resource between two activities. It is done just before the later.
type Setup struct {
	Resource, After, Before int
	Start, End              Time
	// Duration is in the resource's hours.
	Duration Time
}

// Crew returns who fills an activity's needs, by need and then by resource.
func (s *Solution) Crew(activity int) []Assignment {
	if s.Crews == nil {
		return nil
	}
	return s.Crews[activity]
}

// Segmented returns the stretches of an activity that pauses for other work, or those
// still to come of one that is under way. For any other it returns nil.
func (s *Solution) Segmented(activity int) []Segment {
	if s.Segments == nil {
		return nil
	}
	return s.Segments[activity]
}

// End returns the point at which the last activity ends, or 0.
func (s *Solution) End() (end Time) {
	for _, own := range s.Ends {
		end = max(end, own)
	}
	return end
}

// Mode returns the mode that a solution gives an activity.
func (p *Problem) Mode(s *Solution, activity int) *Mode {
	return &p.Activities[activity].Modes[s.Modes[activity]]
}

// HoursIn returns when an activity can be worked on, as a solution does it.
func (p *Problem) HoursIn(s *Solution, activity int) Hours {
	return p.Hours(p.Mode(s, activity), s.Crew(activity))
}

// Use is a demand, or a member of a crew.
type Use struct {
	Demand
	// Yields is as for [Problem.Yields].
	Yields bool
}

// Uses yields an activity's demands and then its crew. A resource may come more than once.
func (p *Problem) Uses(s *Solution, activity int) iter.Seq[Use] {
	return func(yield func(Use) bool) {
		mode := p.Mode(s, activity)
		for _, d := range mode.Demands {
			if d.Amount > 0 && !yield(Use{Demand: d}) {
				return
			}
		}
		for _, member := range s.Crew(activity) {
			if !yield(Use{Demand{member.Resource, member.Amount}, p.Yields(&mode.Needs[member.Need], member.Resource)}) {
				return
			}
		}
	}
}

// Stretches returns when an activity is worked on. Of one that is under way it has only what is to come.
func (s *Solution) Stretches(activity int) []Segment {
	if segments := s.Segmented(activity); segments != nil {
		return segments
	}
	return []Segment{{s.Starts[activity], s.Ends[activity]}}
}

// Hold is a stretch in which an activity has an amount of a renewable resource.
type Hold struct {
	Segment
	Activity int
	Amount   int64
	// Yields is as for [Problem.Yields]. See [Resource.Limits].
	Yields bool
}

// Holds lists, by resource and then by start, what a solution's activities hold.
// With past it counts work that has ended.
func (p *Problem) Holds(s *Solution, past bool) [][]Hold {
	holds, counts := make([][]Hold, len(p.Resources)), make([]int, len(p.Resources))
	// Taking the activities by start leaves each resource's list all but sorted.
	type entry struct {
		start    Time
		activity int
	}
	var order []entry
	for i := range p.Activities {
		if mode := p.Mode(s, i); len(mode.Demands)+len(mode.Needs) > 0 {
			order = append(order, entry{s.Starts[i], i})
		}
		for d := range p.Uses(s, i) {
			counts[d.Resource]++
		}
	}
	slices.SortFunc(order, func(a, b entry) int {
		if a.start != b.start {
			return cmp.Compare(a.start, b.start)
		}
		return cmp.Or(cmp.Compare(s.Ends[a.activity], s.Ends[b.activity]), a.activity-b.activity)
	})
	for r, count := range counts {
		holds[r] = slices.Grow(holds[r], count)
	}
	for _, e := range order {
		i := e.activity
		timing, segments := p.TimingOf(i), s.Stretches(i)
		if timing.SpansLinks || timing.ActualEnd.Set && !past {
			continue
		}
		for k := 0; past && k < len(timing.WorkedOn); k++ {
			holds[timing.WorkedOn[k]] = append(holds[timing.WorkedOn[k]], Hold{Segment: timing.Worked, Activity: i})
		}
		for d := range p.Uses(s, i) {
			for _, segment := range segments {
				if segment.Start < segment.End && !p.Resources[d.Resource].Budget {
					holds[d.Resource] = append(holds[d.Resource], Hold{Segment: segment, Activity: i, Amount: d.Amount, Yields: d.Yields})
				}
			}
		}
	}
	for _, list := range holds {
		slices.SortFunc(list, func(a, b Hold) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), a.Activity-b.Activity)
		})
	}
	return holds
}

// Changeovers returns the setups that a solution's order of work calls for.
func (p *Problem) Changeovers(s *Solution) (setups []Setup) {
	if p.Unlevelled || !slices.ContainsFunc(p.Resources, func(r Resource) bool { return len(r.Setups) > 0 }) {
		return nil
	}
	for r, holds := range p.Holds(s, true) {
		resource := &p.Resources[r]
		for k := 1; k < len(holds) && len(resource.Setups) > 0; k++ {
			after, before := holds[k-1].Activity, holds[k].Activity
			length := resource.Setups[Change{p.Activities[after].Family, p.Activities[before].Family}]
			if timing := p.TimingOf(before); length > 0 && after != before && !timing.Overrides() && holds[k].Segment != timing.Worked {
				hours := p.HoursOf(resource.Calendar)
				setups = append(setups, Setup{
					Resource: r, After: after, Before: before, Duration: length,
					Start: hours.Add(holds[k].Start, -length), End: hours.Prev(holds[k].Start),
				})
			}
		}
	}
	return setups
}
