// Package dated schedules in real dates, where activities and lags may each
// follow another calendar. [Clock] reads a request's calendars, dates and
// durations, and [Solve] plans.
//
// A point is a time as seconds of the wall clock since the project's start. An
// activity pauses while its calendar does, and keeps its resources meanwhile.
package dated

import (
	"context"
	"fmt"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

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

// Problem is a solver's problem laid on calendars.
type Problem struct {
	// Base has its durations and lags in seconds of work, and all other times as points.
	Base  *model.Problem
	Start calendar.Time
	// Calendar is the project's. All calendars have their origin at Start.
	Calendar *calendar.Calendar
	// Calendars has one for each activity and mode, and LagCalendars one for
	// each link. Where there is none, the project's applies.
	Calendars    [][]*calendar.Calendar
	LagCalendars []*calendar.Calendar
	// Timing may be nil, or have nil for an activity.
	Timing []*Timing
	Rules  Rules
}

// Timing is an activity's date constraints and progress. Limits are points, but for Remaining.
type Timing struct {
	// Under [MSProject] rules StartAfter and FinishAfter stand in for the project's start.
	StartAfter, FinishAfter model.Limit
	// StartBy and FinishBy only bound the late dates, unless Mandatory lets them win over links.
	StartBy, FinishBy model.Limit
	Mandatory         bool
	AsLateAsPossible  bool
	// Delay is clock time between the earliest start and the start.
	Delay int64
	// FixedStart and FixedEnd hold whatever the links, resources and calendar say.
	FixedStart, FixedEnd   model.Limit
	ActualStart, ActualEnd model.Limit
	// Remaining is the seconds left of work begun, to be done from Resume. With
	// RetainedLogic they also wait for the activity's links.
	Remaining, Resume model.Limit
	RetainedLogic     bool
	// StartMilestone dates a milestone when work next starts.
	StartMilestone bool
	// SpansLinks makes it last from its predecessors to its successors, holding up none.
	SpansLinks bool
	// Project groups the activities whose floats count to one finish under [Primavera] rules.
	Project string
}

// Result is a plan with its floats. Its starts are points. Makespan, LowerBound,
// Lateness and a fault's Excess are seconds of the project's calendar.
type Result struct {
	solver.Result
	// Ends are the points at which work stops.
	Ends []model.Time
	// Durations and the floats are seconds of each activity's calendar. Floats
	// respect the order in which the plan uses resources.
	Durations, TotalFloat, FreeFloat []int64
	Critical                         []bool
	// CriticalPath is a chain of activities that leads to the end.
	CriticalPath []int
}

// Solve is [solver.Solve] under calendars. With one calendar for all it is that
// solver, counting in the calendar's working time.
func Solve(ctx context.Context, p *Problem, options *solver.Options) (Result, error) {
	if err := p.Base.Validate(); err != nil {
		return Result{}, err
	}
	if options == nil {
		options = &solver.Options{}
	}
	n := newNetwork(p)
	solve := n.solveMixed
	if n.isUniform() {
		solve = n.solveUniform
	}
	outcome, t, err := solve(ctx, options)
	if err != nil || t == nil {
		return Result{Result: outcome}, err
	}
	if err := n.withinHorizon(t); err != nil {
		return Result{}, err
	}
	result := n.report(outcome, t)
	if err := check(p, &result); err != nil {
		return Result{}, fmt.Errorf("the scheduler made a wrong plan: %w", err)
	}
	return result, nil
}

func (p *Problem) calendarOf(activity, mode int) *calendar.Calendar {
	if activity < len(p.Calendars) && mode < len(p.Calendars[activity]) && p.Calendars[activity][mode] != nil {
		return p.Calendars[activity][mode]
	}
	return p.Calendar
}

func (p *Problem) lagCalendar(link int) *calendar.Calendar {
	if link < len(p.LagCalendars) && p.LagCalendars[link] != nil {
		return p.LagCalendars[link]
	}
	return p.Calendar
}

var noTiming Timing

func (p *Problem) timing(activity int) *Timing {
	if activity < len(p.Timing) && p.Timing[activity] != nil {
		return p.Timing[activity]
	}
	return &noTiming
}

func (p *Problem) at(point model.Time) calendar.Time { return p.Start + calendar.Time(point) }

func (t *Timing) begun() bool { return t.ActualStart.Set || t.ActualEnd.Set }

// pinned reports whether the activity has dates that no search may change.
func (t *Timing) pinned() bool {
	return t.FixedStart.Set || t.SpansLinks || t.begun() && !t.RetainedLogic
}

// overrides reports whether the activity may break its links and overload its resources.
func (t *Timing) overrides() bool { return t.pinned() || t.begun() || t.Mandatory }
