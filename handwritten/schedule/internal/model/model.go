// Package model states a scheduling [Problem] in whole ticks, the two kinds of
// answer to one, a [Solution] or a [Fault], and what a solution is worth: see
// [Evaluate]. Everything is referred to by its index in the problem.
//
// A time is a point or a length. Without calendars both are plain ticks. With
// them a point is seconds of the wall clock since the calendars' origin, and a
// length (a duration, a lag, a setup time) is seconds of work on some calendar.
package model

import (
	"iter"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// Time counts ticks. Callers choose the tick.
type Time = int64

// Limit is a time that may be absent, as it is in the zero value.
type Limit struct {
	Time Time
	Set  bool
}

// At returns the limit t.
func At(t Time) Limit { return Limit{Time: t, Set: true} }

// Problem asks for a mode, a crew and times for each activity.
//
// Solutions are ranked by each of these in turn: the lateness of the Projects
// that are deadlines; the Objective; priority; the number of pauses; lateness and
// makespan, if the Objective leaves them out; and then movement (see
// [Problem.MoveCost]) or, where nothing has a Previous start, setup time and cost.
type Problem struct {
	Activities []Activity
	Links      []Link
	Resources  []Resource
	Projects   []Project
	// Deadline is the latest end of every activity.
	Deadline Limit
	// Target is an end that is good enough: ending sooner is worth less than
	// keeping Previous starts.
	Target Limit
	// Objective is empty for [Lateness], then [Makespan].
	Objective []Goal

	// Calendar is the project's, or nil if every tick is work. Only a problem
	// that has one may have others, and all share its origin, which is point 0.
	Calendar *calendar.Calendar
	Rules    Rules
	// Unlevelled lifts the capacities and setups of the renewable resources.
	Unlevelled bool
	// Grain is a time unit: interruptible work may be cut at least that finely. 0 means 1.
	Grain Time
}

// Goal is a measure of a solution, of which less is better. [Score] defines them.
type Goal uint8

// The goals that an objective can list.
const (
	Lateness Goal = iota
	Makespan
	Cost
	SetupTime
	PeakLoad
)

// EachMode yields every mode, with its activity.
func (p *Problem) EachMode(yield func(int, *Mode) bool) {
	for i := range p.Activities {
		for m := range p.Activities[i].Modes {
			if !yield(i, &p.Activities[i].Modes[m]) {
				return
			}
		}
	}
}

// Goals returns the objective, or the default one.
func (p *Problem) Goals() []Goal {
	if len(p.Objective) == 0 {
		return []Goal{Lateness, Makespan}
	}
	return p.Objective
}

// MoveCost is what an activity adds to a plan's movement by leaving its previous
// start, mode or crew, besides the distance. It is the mean duration of those that have
// one, so that a plan neither nudges many where one could go nor throws one far to spare few.
func (p *Problem) MoveCost() Time {
	var sum, count Time
	for i := range p.Activities {
		if a := &p.Activities[i]; a.Previous.Set {
			sum, count = sum+a.Modes[a.PreviousMode].Duration, count+1
		}
	}
	return max(sum/max(count, 1), 1)
}

// DropDeadlines lifts every deadline. It leaves a copy of the problem as it was.
func (p *Problem) DropDeadlines() {
	if p.Deadline = (Limit{}); !slices.ContainsFunc(p.Activities, func(a Activity) bool { return a.Deadline.Set }) {
		return
	}
	p.Activities = slices.Clone(p.Activities)
	for i := range p.Activities {
		p.Activities[i].Deadline = Limit{}
	}
}

// Activity is a piece of work. It holds its renewable resources from its start to
// its end, through the pauses of its calendar too. One without duration holds none.
type Activity struct {
	// Modes are the ways to do it. There is at least one.
	Modes []Mode
	// Release is the earliest start. It is not negative.
	Release Time
	// Deadline is the latest end.
	Deadline Limit
	// Timing is nil if it has no date constraints and no progress.
	Timing *Timing

	// Previous is the start in an earlier plan, from which movement counts, and
	// PreviousMode and PreviousCrew go with it. The crew's Need is not read.
	Previous     Limit
	PreviousMode int
	PreviousCrew []Assignment

	// Priority puts it before those with less, where the objective is equal.
	// One that has a Previous start is only protected from delay.
	Priority int64
	// Family is 0, or else a number that [Resource.Setups] may name.
	Family int
	// Interruptible lets it give its resources up for a while. It keeps its mode and crew.
	Interruptible bool
	// Junction marks a milestone that only joins links. Free float passes through it.
	Junction bool
}

// Mode is one way to do an activity.
type Mode struct {
	Duration Time
	// Demands names each resource at most once.
	Demands []Demand
	// Needs are filled by a crew that the solver picks, on top of Demands.
	Needs []Need
	// Cost is besides that of its resources' rates.
	Cost float64

	// Calendar is when the activity and its Demands can work, or nil if they
	// have no say. [Problem.Hours] narrows it to when the crew can too.
	Calendar *calendar.Calendar
	// OwnCalendar lets a member of the crew who has no calendar keep to this one
	// alone, and not to the project's as well. IgnoresCrewCalendars lets every member.
	OwnCalendar, IgnoresCrewCalendars bool
}

// Demand is an amount of one resource.
type Demand struct {
	Resource int
	Amount   int64
}

// Need is Count places, each filled by Amount of any of some resources. A resource
// fills as many places as it has capacity for, so a person fills one. Needs of one
// mode that have a resource in common have the same Amount.
type Need struct {
	// Resources are in rising order. Needs may share the slice.
	Resources []int
	Count     int
	Amount    int64
	// Shares means that those who fill it share an effort, which takes the mode's Duration
	// at their full pace. See [Resource.Person].
	Shares bool
}

// Resource limits the amount in use at any instant or, if it is a budget, the
// total over the whole plan.
type Resource struct {
	// Capacity holds until the first of Steps, which are in order of time. A budget has none.
	Capacity int64
	Steps    []Step
	Budget   bool
	// Person is 0, or else what one of its people is, if at times it has less than that. Such a person
	// shares an effort with all that there is, and the work slows in proportion. See [Hours].
	Person int64
	// Rate is the cost of an amount of 1 for a tick of work; of a budget, that of an amount of 1.
	Rate float64
	// Calendar is nil if it has none of its own. It binds the activities whose
	// crew it is in, and its setups; for Demands see [Mode.Calendar].
	Calendar *calendar.Calendar
	// Setups is the time between one activity and the next on the resource, by
	// their families. A resource that has any does one activity at a time. Work
	// that has begun sets the family that it starts with.
	Setups map[Change]Time
}

// Step is a resource's capacity from a point on.
type Step struct {
	From     Time
	Capacity int64
}

// Change is a change from one family to another.
type Change struct{ From, To int }

// Most returns the greatest capacity that the resource ever has.
func (r *Resource) Most() int64 {
	most := r.Capacity
	for _, step := range r.Steps {
		most = max(most, step.Capacity)
	}
	return most
}

// MostFor bounds how much of a resource an activity can have throughout in a mode: its last
// capacity if the work cannot be over before that begins, and otherwise its greatest.
func (p *Problem) MostFor(activity int, mode *Mode, resource int) int64 {
	r, from := &p.Resources[resource], max(p.Activities[activity].Release, p.TimingOf(activity).Resume.Time)
	if len(r.Steps) == 0 || mode.Duration == 0 || p.Unlevelled {
		return r.Most()
	}
	last, crew := r.Steps[len(r.Steps)-1], []Assignment{{Resource: resource}}
	if Amount(mode.Demands, resource) > 0 {
		crew = nil
	}
	switch {
	case p.sharedHours(mode, crew).Work(from, last.From) >= mode.Duration:
		return r.Most()
	case last.Capacity > 0 && p.Paced(mode):
		return max(last.Capacity, r.Person)
	}
	return last.Capacity
}

// Forever is the end of a stretch that has none.
const Forever Time = 1 << 61

// capacities yields, in order, each stretch of one capacity between two points.
func (r *Resource) capacities(from, to Time) iter.Seq2[Segment, int64] {
	return func(yield func(Segment, int64) bool) {
		start, capacity := from, r.Capacity
		for _, step := range r.Steps {
			if end := min(step.From, to); start < end && !yield(Segment{start, end}, capacity) {
				return
			}
			start, capacity = max(start, step.From), step.Capacity
		}
		if start < to {
			yield(Segment{start, to}, capacity)
		}
	}
}

// Outages returns, in order, the stretches from point 0 on in which the resource
// has less than ceiling, each with what it lacks. Their Activity is -1.
func (r *Resource) Outages(ceiling int64) (outages []Hold) {
	for stretch, capacity := range r.capacities(0, Forever) {
		if capacity < ceiling {
			outages = append(outages, Hold{Segment: stretch, Activity: -1, Amount: ceiling - capacity})
		}
	}
	return outages
}

// LinkType says which ends of two activities a link joins.
type LinkType uint8

// The link types name the predecessor's end first: FS is finish to start.
const (
	FS LinkType = iota
	SS
	FF
	SF
)

// FromEnd reports whether the link leaves the predecessor's finish.
func (t LinkType) FromEnd() bool { return t == FS || t == FF }

// ToEnd reports whether the link enters the successor's finish.
func (t LinkType) ToEnd() bool { return t == FF || t == SF }

// Link keeps the time from one end of From to one end of To within
// [Lag, MaxLag]. Either may be negative.
type Link struct {
	From, To int
	Type     LinkType
	Lag      Time
	MaxLag   Limit
	// Calendar counts the lags. It is nil for the project's.
	Calendar *calendar.Calendar
}

// Project is a group of activities that costs Weight for each tick of the project's
// calendar by which the last of them ends after Due. Groups may overlap, and an
// activity's own due date is a group of one.
type Project struct {
	Activities []int
	Due        Time
	Weight     int64
	// Deadline ranks its lateness above the whole objective, as [Score.Overdue].
	Deadline bool
}

// Hours returns when an activity can be worked on in a mode, by a crew that may be nil.
func (p *Problem) Hours(mode *Mode, crew []Assignment) Hours {
	hours := p.sharedHours(mode, crew)
	return Hours{hours, p.PaceOf(mode, crew, func(point Time) Time { return hours.Work(0, point) })}
}

func (p *Problem) sharedHours(mode *Mode, crew []Assignment) calendar.Hours {
	if p.Calendar == nil {
		return calendar.Hours{}
	}
	hours := calendar.HoursOf(mode.Calendar)
	for _, member := range crew {
		hours = hours.And(p.CrewCalendar(mode, member.Resource))
	}
	if hours.IsAlways() {
		return calendar.HoursOf(p.Calendar)
	}
	return hours
}

// CrewCalendar returns the calendar that a member of a mode's crew brings to it, or nil.
func (p *Problem) CrewCalendar(mode *Mode, resource int) *calendar.Calendar {
	switch r := &p.Resources[resource]; {
	case mode.IgnoresCrewCalendars || r.Budget:
		return nil
	case r.Calendar != nil || mode.OwnCalendar:
		return r.Calendar
	}
	return p.Calendar
}

// HoursOf returns the hours of a link's or a resource's calendar, or the project's for nil.
func (p *Problem) HoursOf(own *calendar.Calendar) calendar.Hours {
	if own == nil {
		own = p.Calendar
	}
	return calendar.HoursOf(own)
}
