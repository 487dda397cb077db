package instance

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// addArcs states the links as package cpm reads them. One from a date that cannot
// change becomes a release, or an arc from a fixed milestone; one into such a date binds nothing.
func (c *compiler) addArcs() {
	c.Arcs = make([]Arc, 0, len(c.Network.Arcs))
	for k := range c.Network.Arcs {
		from := &c.Network.Arcs[k]
		a := Arc{From: int32(from.From), To: int32(from.To), FromEnd: from.FromEnd, ToEnd: from.ToEnd, Lag: from.Lag}
		date, binds := c.Network.Binds(from, c.Early)
		switch {
		case binds:
			// The latest time is worked out here, as the calendars may not reach so far back.
			hours := c.problem.HoursOf(from.Calendar)
			a.To, a.ToEnd, a.Lag = c.addMilestone(c.ticks(hours.Next(hours.Add(date, -from.Lag)))), false, 0
			if !c.immovable[from.From] {
				c.Arcs = append(c.Arcs, a)
			}
		case c.immovable[from.To], from.Reversed && c.problem.TimingOf(from.To).Begun() && !from.ToEnd:
		case c.immovable[from.From] || c.Network.FromActual(from):
			c.addBound(from)
		case from.From == from.To:
			c.loops = append(c.loops, a)
		case c.Calendared:
			c.addCalendarArc(a, from)
		default:
			c.Arcs = append(c.Arcs, a)
		}
	}
}

func (c *compiler) addMilestone(at Time) int32 { return c.addFixed(at, Mode{}) }

func (c *compiler) addFixed(at Time, mode Mode) int32 {
	i := int32(len(c.Activities))
	c.Activities = append(c.Activities, Activity{Modes: []Mode{mode}, Release: at, Due: Never, Leader: i, Before: -1, After: -1})
	return i
}

func (c *compiler) addBound(from *cpm.Arc) {
	target := &c.Activities[from.To]
	point := c.Network.Bound(from, 0, c.Early)
	if from.ToEnd && from.Lag == 0 && !from.Reversed && (c.Network.HasOpenHours(from.From) || c.Network.HasOpenHours(from.To)) {
		point = max(point, c.Early.Point(from.From, from.FromEnd))
	}
	bound := c.ticks(point)
	if from.ToEnd && c.hours.Prev(point) < point && (from.Reversed || c.problem.Rules == model.Plain) {
		// The date is in a pause, so work must end a step after it. A milestone can lie in it.
		step := c.problem.Grain
		for m := range c.problem.Activities[from.To].Modes {
			step = model.GCD(step, c.problem.Remaining(from.To, m))
		}
		if modes := c.problem.Activities[from.To].Modes; slices.ContainsFunc(modes, func(m model.Mode) bool { return m.Duration > 0 }) {
			bound, c.Narrowed = bound+step, c.Narrowed || slices.ContainsFunc(modes, isMilestone)
		}
	}
	switch {
	case bound <= target.Release:
	case !from.ToEnd:
		target.Release = bound
	default:
		c.Arcs = append(c.Arcs, Arc{From: c.addMilestone(bound), To: int32(from.To), ToEnd: from.ToEnd})
	}
}

func isMilestone(m model.Mode) bool { return m.Duration == 0 }

// calendarOf returns an activity's calendar, if no choice of mode or crew changes it.
func (c *compiler) calendarOf(i int) (_ *Calendar, known bool) {
	return c.laid(c.problem.Activities[i].Modes[0].Calendar), !c.Network.HasOpenHours(i)
}

func (c *compiler) addCalendarArc(a Arc, from *cpm.Arc) {
	rules := c.problem.Rules
	// The other tools let a finish lie at the start of the pause in which a link ends.
	c.Narrowed = c.Narrowed || from.ToEnd && !from.Reversed && rules != model.Plain
	switch {
	case from.Reversed || from.Lag != 0:
		a.Calendar, a.Opening = c.laid(from.Calendar), !from.Reversed && from.Lag < 0 && (!from.ToEnd || rules == model.MSProject)
	case from.ToEnd && rules == model.Plain && (!from.FromEnd || slices.ContainsFunc(c.problem.Activities[from.From].Modes, isMilestone)):
		// It holds if neither activity has work between the two ends.
		source, sourceKnown := c.calendarOf(from.From)
		target, targetKnown := c.calendarOf(from.To)
		if c.Narrowed = c.Narrowed || !sourceKnown || !targetKnown; sourceKnown && targetKnown && source != nil && target != nil {
			a.Calendar = source
			c.Arcs, a.Calendar = append(c.Arcs, a), target
		}
	}
	c.Arcs = append(c.Arcs, a)
}

// keepsLoops reports whether a duration in ticks keeps an activity's links to itself.
func (c *compiler) keepsLoops(i int, duration model.Time) bool {
	return !slices.ContainsFunc(c.loops, func(a Arc) bool { return int(a.From) == i && a.Gap(duration, duration) > 0 })
}
