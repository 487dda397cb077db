package model

// Rules are the conventions in which planning tools differ.
type Rules uint8

const (
	// Plain rules keep every link in real time, and start nothing before the project does.
	Plain Rules = iota
	// MSProject rules let a link pull a task before the project's start, and
	// date a finish that a start drives at that start.
	MSProject
	// Primavera rules count each project's floats to its own due date or
	// finish, and count only what is left of a lag from work already begun.
	Primavera
)

// Timing is an activity's date constraints and progress, with calendars or
// without. Its limits are points, but for Remaining.
type Timing struct {
	// Under [MSProject] rules StartAfter and FinishAfter stand in for the project's start.
	StartAfter, FinishAfter Limit
	// StartBy and FinishBy only bound the late dates, unless Mandatory lets them win over links.
	StartBy, FinishBy Limit
	Mandatory         bool
	AsLateAsPossible  bool
	// Delay is clock time between the earliest start and the start.
	Delay int64
	// FixedStart and FixedEnd hold whatever the links, resources and calendar say.
	FixedStart, FixedEnd Limit

	// ActualStart and ActualEnd are facts, which no link, capacity or deadline
	// can make wrong. Work that has ended holds nothing, but has spent its budgets.
	ActualStart, ActualEnd Limit
	// Remaining is what is left of work begun, to be done from Resume. With
	// RetainedLogic it also waits for the activity's links.
	Remaining, Resume Limit
	RetainedLogic     bool
	// Waits plans what is left of work begun as any other work, from Resume on: it
	// may wait, pause, and have modes and needs. Each mode's Duration is then what
	// is left in that mode, and Previous is when that was to go on.
	Waits bool
	// Worked is the last stretch in which work that has begun was done, and WorkedOn the resources with setups that it then set to its family.
	Worked   Segment
	WorkedOn []int

	// StartMilestone dates a milestone when work next starts.
	StartMilestone bool
	// SpansLinks makes it last from its predecessors to its successors, holding up none.
	SpansLinks bool
	// Project groups the activities whose floats count to one finish under [Primavera] rules.
	Project string
}

var noTiming Timing

// TimingOf returns an activity's timing, which is not to be changed, and never nil.
func (p *Problem) TimingOf(activity int) *Timing {
	if t := p.Activities[activity].Timing; t != nil {
		return t
	}
	return &noTiming
}

// Begun reports whether the activity has started or ended.
func (t *Timing) Begun() bool { return t.ActualStart.Set || t.ActualEnd.Set }

// Pinned reports whether the activity has dates that neither links nor a search may change.
func (t *Timing) Pinned() bool {
	return t.FixedStart.Set || t.SpansLinks || t.Begun() && !t.RetainedLogic && !t.Waits
}

// Overrides reports whether the activity may break its links and overload its resources.
func (t *Timing) Overrides() bool { return t.Pinned() || t.Begun() && !t.Waits || t.Mandatory }

// Actual returns the actual start or end.
func (t *Timing) Actual(end bool) Limit {
	if end {
		return t.ActualEnd
	}
	return t.ActualStart
}

// Remaining returns the work that is still to be scheduled if an activity is done in a mode.
func (p *Problem) Remaining(activity, mode int) Time {
	a := &p.Activities[activity]
	switch t := a.Timing; {
	case t == nil:
	case t.ActualEnd.Set:
		return 0
	case t.ActualStart.Set && t.Remaining.Set && !t.Waits:
		return t.Remaining.Time
	}
	return a.Modes[mode].Duration
}
