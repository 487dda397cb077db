// Package model states a scheduling [Problem] in whole units of time, and the
// two kinds of answer to one: a [Plan] or a [Fault]. It holds data only.
// Everything is referred to by its index in the problem.
package model

import "slices"

// Time counts ticks from the start of the project. Callers choose the tick.
type Time = int64

// Limit is a time that may be absent, as it is in the zero value.
type Limit struct {
	Time Time
	Set  bool
}

// At returns the limit t.
func At(t Time) Limit { return Limit{Time: t, Set: true} }

// Problem asks for a mode and a start for each activity.
//
// Plans are ranked by the weighted lateness of Projects, then by makespan (the
// latest end, or 0) down to Target, then by movement (see [Problem.MoveCost]),
// and then by makespan down to that of the previous plan.
type Problem struct {
	Activities []Activity
	Links      []Link
	Resources  []Resource
	Projects   []Project
	// Deadline is the latest end of every activity.
	Deadline Limit
	// Target is a makespan that is good enough: ending sooner is worth less
	// than keeping Previous starts.
	Target Limit
}

// MoveCost is what an activity adds to a plan's movement by leaving its previous
// start or mode, besides the distance. It is the mean duration of those that have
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
	p.Deadline, p.Activities = Limit{}, slices.Clone(p.Activities)
	for i := range p.Activities {
		p.Activities[i].Deadline = Limit{}
	}
}

// Activity is uninterrupted work. It holds its renewable resources over
// [start, start+duration), so one without duration holds none.
type Activity struct {
	// Modes are the ways to do it. There is at least one.
	Modes []Mode
	// Release is the earliest start. It is not negative.
	Release Time
	// Deadline is the latest end.
	Deadline Limit
	// Fixed is the only start allowed. Every other constraint still applies.
	Fixed Limit
	// Previous is the start in an earlier plan, from which movement counts.
	Previous Limit
	// PreviousMode is the mode that goes with Previous.
	PreviousMode int
}

// Mode is one way to do an activity.
type Mode struct {
	Duration Time
	// Demands names each resource at most once.
	Demands []Demand
}

// Demand is an amount of one resource.
type Demand struct {
	Resource int
	Amount   int64
}

// Resource limits the amount in use at any instant or, if it is a budget, the
// total over the whole plan.
type Resource struct {
	Capacity int64
	Budget   bool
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
}

// Project is a group of activities that costs Weight for each tick by which
// the last of them ends after Due. Groups may overlap.
type Project struct {
	Activities []int
	Due        Time
	Weight     int64
}

// Plan gives each activity's start and the index of its mode.
type Plan struct {
	Starts []Time
	Modes  []int
}

// FaultKind is the reason that a problem has no plan.
type FaultKind uint8

const (
	// FaultCycle is a loop of links that no times fit. Activities and Links
	// are in the order of the loop.
	FaultCycle FaultKind = iota + 1
	// FaultDeadline is a chain of links that overruns a deadline or a fixed
	// start whatever the resources. Activities and Links are in its order.
	FaultDeadline
	// FaultDemand is an activity whose every mode needs more of one of
	// Resources than there is.
	FaultDemand
	// FaultBudget means that no choice of modes fits the budgets in Resources.
	FaultBudget
	// FaultCombination means that the parts listed cannot all hold at once.
	FaultCombination
)

// Fault is a part of a problem that by itself has no plan.
type Fault struct {
	Kind       FaultKind
	Activities []int
	Links      []int
	Resources  []int
	// Releases, Deadlines and Fixed list the activities whose limit of that
	// name takes part.
	Releases, Deadlines, Fixed []int
	// ProblemDeadline is set if [Problem.Deadline] takes part.
	ProblemDeadline bool
	// Excess is by how much the loop, the chain, the demand or the budget is
	// over, where one number says it; otherwise 0.
	Excess int64
	// Minimal is set if the cutting down ran to its end.
	Minimal bool
}
