// Package check verifies a solution against its problem. It shares no code with the
// solver, with cpm or with [model.Evaluate], only the model's types and the
// calendars' arithmetic, and is written to be plainly right.
package check

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

type checker struct {
	*model.Problem
	*model.Solution
}

// Solution returns the first constraint of a valid problem that s breaks, or nil.
func Solution(p *model.Problem, s *model.Solution) error {
	n := len(p.Activities)
	if len(s.Starts) != n || len(s.Ends) != n || len(s.Modes) != n || s.Crews != nil && len(s.Crews) != n || s.Segments != nil && len(s.Segments) != n {
		return fmt.Errorf("the solution is not one for %d activities", n)
	}
	c := checker{p, s}
	for i := range p.Activities {
		if s.Modes[i] < 0 || s.Modes[i] >= len(p.Activities[i].Modes) {
			return fmt.Errorf("activity %d has no mode %d", i, s.Modes[i])
		}
		err := c.crew(i)
		if err == nil {
			err = c.dates(i)
		}
		if err != nil {
			return fmt.Errorf("activity %d %w", i, err)
		}
	}
	for k := range p.Links {
		if err := c.link(&p.Links[k]); err != nil {
			return fmt.Errorf("link %d from activity %d to %d %w", k, p.Links[k].From, p.Links[k].To, err)
		}
	}
	return c.resources()
}

func (c checker) crew(i int) error {
	needs, crew := c.Mode(c.Solution, i).Needs, c.Crew(i)
	if len(needs)+len(crew) == 0 {
		return nil
	}
	filled := make([]int64, len(needs))
	for _, member := range crew {
		if member.Need < 0 || member.Need >= len(needs) || !slices.Contains(needs[member.Need].Resources, member.Resource) {
			return fmt.Errorf("has resource %d for need %d, which it does not suit", member.Resource, member.Need)
		}
		if filled[member.Need] += member.Amount; member.Amount <= 0 || member.Amount%needs[member.Need].Amount != 0 {
			return fmt.Errorf("has part of a place filled by resource %d", member.Resource)
		}
	}
	for k, need := range needs {
		if filled[k] != int64(need.Count)*need.Amount {
			return fmt.Errorf("has %d of the %d places of need %d filled", filled[k]/need.Amount, need.Count, k)
		}
	}
	return nil
}

// hours returns when an activity, and all of its crew, can work.
func (c checker) hours(i int) calendar.Hours {
	mode := c.Mode(c.Solution, i)
	hours := calendar.HoursOf(mode.Calendar)
	for _, member := range c.Crew(i) {
		if r := &c.Resources[member.Resource]; !r.Budget && !mode.IgnoresCrewCalendars {
			if hours = hours.And(r.Calendar); r.Calendar == nil && !mode.OwnCalendar {
				hours = hours.And(c.Calendar)
			}
		}
	}
	if hours.IsAlways() {
		return calendar.HoursOf(c.Calendar)
	}
	return hours
}

// stretches returns when the work that is still to be done on an activity is done.
func (c checker) stretches(i int) []model.Segment {
	if segments := c.Segmented(i); segments != nil {
		return segments
	}
	return []model.Segment{{Start: c.Starts[i], End: c.Ends[i]}}
}

func (c checker) dates(i int) error {
	a, timing, hours := &c.Activities[i], c.TimingOf(i), c.hours(i)
	start, end, stretches := c.Starts[i], c.Ends[i], c.stretches(i)
	switch {
	case end < start:
		return fmt.Errorf("ends at %d, before it starts", end)
	case timing.ActualStart.Set && start != timing.ActualStart.Time, timing.ActualEnd.Set && end != max(start, timing.ActualEnd.Time):
		return errors.New("has lost its actual dates")
	case timing.Overrides():
		return nil
	case len(stretches) == 0 || len(stretches) > 1 && !a.Interruptible:
		return fmt.Errorf("is in %d segments", len(stretches))
	case stretches[len(stretches)-1].End != end || !timing.Begun() && stretches[0].Start != start:
		return errors.New("has segments that do not reach from its start to its end")
	}
	var work model.Time
	for k, s := range stretches {
		if work += hours.Work(s.Start, s.End); s.End < s.Start || k > 0 && s.Start < stretches[k-1].End {
			return errors.New("has segments out of order")
		}
	}
	var excess model.Time
	if slowed, is := c.slowedWork(i); is {
		if work = slowed; a.Interruptible {
			excess = model.MaxPieces // Each piece is rounded up to a tick.
		}
	}
	start = stretches[0].Start
	late := func(limit model.Limit) bool { return limit.Set && hours.Work(limit.Time, end) > 0 }
	switch duration := c.Mode(c.Solution, i).Duration; {
	case work < duration, work > duration+excess && !hours.IsContinuous():
		return fmt.Errorf("has %d of work, not %d", work, duration)
	case start < a.Release && (a.Release > 0 || c.Rules != model.MSProject):
		return fmt.Errorf("starts at %d, before its release at %d", start, a.Release)
	case timing.StartAfter.Set && start < timing.StartAfter.Time, timing.Begun() && timing.Resume.Set && start < timing.Resume.Time:
		return fmt.Errorf("starts at %d, before its timing allows", start)
	case late(a.Deadline) || late(c.Deadline):
		return fmt.Errorf("ends at %d, after its deadline", end)
	}
	return nil
}

// slowedWork returns the work done on an activity as time at its crew's full pace, if some of them may give less.
func (c checker) slowedWork(i int) (_ model.Time, is bool) {
	if !slices.ContainsFunc(c.Crew(i), func(member model.Assignment) bool { return c.yields(i, member) }) {
		return 0, false
	}
	var effort, full big.Int
	for _, member := range c.Crew(i) {
		if c.Mode(c.Solution, i).Needs[member.Need].Shares {
			full.Add(&full, big.NewInt(member.Amount))
			for _, u := range c.given(i, member) {
				effort.Add(&effort, new(big.Int).Mul(big.NewInt(u.amount), big.NewInt(c.hours(i).Work(u.Start, u.End))))
			}
		}
	}
	return effort.Div(&effort, &full).Int64(), true
}

func (c checker) yields(i int, member model.Assignment) bool {
	need := c.Mode(c.Solution, i).Needs[member.Need]
	return need.Shares && need.Amount == c.Resources[member.Resource].Person
}

// given returns what a member of an activity's crew gives to it, and when.
func (c checker) given(i int, member model.Assignment) (uses []use) {
	resource := &c.Resources[member.Resource]
	steps := []model.Step{{From: -model.Forever, Capacity: resource.Capacity}}
	if c.yields(i, member) {
		steps = append(steps, resource.Steps...)
	}
	for _, s := range c.stretches(i) {
		for k, step := range steps {
			part, amount := model.Segment{Start: max(s.Start, step.From), End: s.End}, member.Amount
			if k+1 < len(steps) {
				part.End = min(part.End, steps[k+1].From)
			}
			if c.yields(i, member) && step.Capacity > 0 {
				amount -= max(resource.Person-step.Capacity, 0)
			}
			if part.Start <= part.End {
				uses = append(uses, use{part, i, amount})
			}
		}
	}
	return uses
}

func (c checker) link(link *model.Link) error {
	source, target := c.TimingOf(link.From), c.TimingOf(link.To)
	if source.SpansLinks || target.SpansLinks || (source.Begun() || target.Begun()) && c.Rules == model.Primavera {
		return nil
	}
	from, to := c.Starts[link.From], c.stretches(link.To)[0].Start
	if link.Type.FromEnd() {
		from = c.Ends[link.From]
	}
	if link.Type.ToEnd() {
		to = c.Ends[link.To]
	}
	hours := calendar.HoursOf(cmp.Or(link.Calendar, c.Calendar))
	gap := hours.Work(from, to)
	kept := gap >= link.Lag
	switch {
	case link.Lag == 0 && !link.Type.ToEnd():
		kept = to >= from
	case link.Type.ToEnd() && c.Rules != model.Plain:
		// The other tools take a finish at the start of a pause for one at its end.
		kept = link.Lag == 0 || hours.Work(from, c.hours(link.To).Next(to)) >= link.Lag
	case link.Lag == 0:
		kept = c.hours(link.From).Work(from, to) >= 0 && c.hours(link.To).Work(from, to) >= 0
	case link.Lag < 0 && !link.Type.ToEnd():
		// A lead reaches back to when work starts, and not into the pause before.
		kept = to >= hours.Add(from, link.Lag)
	}
	// A maximum lag holds up the predecessor even of work whose dates stand, unless it leaves a date that has happened.
	stands := source.Overrides() || source.Actual(link.Type.FromEnd()).Set
	binding := !stands && !target.Mandatory || source.Begun() && !target.Overrides()
	if !link.Type.ToEnd() {
		to = c.Starts[link.To]
	}
	if target.Actual(link.Type.ToEnd()).Set && source.Actual(link.Type.FromEnd()).Set {
		binding = false
	}
	switch {
	case !kept && !target.Overrides():
		return fmt.Errorf("has a gap of %d, below its lag of %d", gap, link.Lag)
	case link.MaxLag.Set && binding && hours.Work(from, to) > link.MaxLag.Time:
		return fmt.Errorf("has a gap of %d, above its maximum lag of %d", hours.Work(from, to), link.MaxLag.Time)
	}
	return nil
}
