package exact

import (
	"math"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// addMakespan leaves out the activities that a successor outlasts.
func (c *encoder) addMakespan() {
	outlasted := make([]bool, len(c.activities))
	for _, a := range c.in.Arcs {
		if c.in.Block[a.From] != c.in.Block[a.To] && c.in.LeastGap(c.in.Mirror(a)) >= 0 {
			outlasted[a.From] = true
		}
	}
	for i, a := range c.activities {
		if !outlasted[i] {
			c.addArc(a.end.v, c.makespan, a.end.offset, always)
		}
	}
}

func (c *encoder) addLateness(horizon instance.Time) {
	in := c.in
	most := in.Lateness(func(int) instance.Time { return horizon })
	if most >= math.MaxInt64/4 {
		c.unranked = true
		return
	}
	c.lateness = c.define(0, most, func(s *instance.Solution) int64 { return s.Lateness })
	if most == 0 {
		return
	}
	terms := []term{{v: c.lateness.neg(), weight: 1}}
	for _, project := range in.Projects {
		late := c.define(0, max(horizon-project.Due, 0), func(s *instance.Solution) int64 {
			return instance.Finish(project, func(i int) instance.Time { return in.End(s, i) }) - project.Due
		})
		for _, i := range project.Activities {
			c.addArc(c.activities[i].end.v, late, c.activities[i].end.offset-project.Due, always)
		}
		terms = append(terms, term{v: late, weight: project.Weight})
	}
	c.linear = append(c.linear, sum{terms: terms})
}

func (c *encoder) addMovement(horizon instance.Time) {
	in := c.in
	farthest := max(horizon, in.PreviousEnd)
	most := instance.AddProduct(0, int64(len(in.Activities)), instance.AddProduct(in.MoveCost, in.Unit, farthest))
	if c.unranked = c.unranked || most >= math.MaxInt64/4; c.unranked {
		return
	}
	c.movement = c.define(0, most, in.Movement)
	terms := []term{{v: c.movement.neg(), weight: 1}}
	for i, act := range c.activities {
		a := &in.Activities[i]
		if !a.Previous.Set {
			continue
		}
		moved := c.flag(func(s *instance.Solution) bool { return in.Moved(s, i) })
		distance := c.define(0, farthest, func(s *instance.Solution) int64 { return in.Distance(s, i) })
		terms, c.moved = append(terms, term{v: moved, weight: in.MoveCost}, term{v: distance, weight: in.Unit}), append(c.moved, moved)
		if c.addArc(act.start, distance, -a.Previous.Time, always); in.Head[i] < a.Previous.Time {
			c.addArc(act.start.neg(), distance, a.Previous.Time, always)
		}
		c.clause(atLeast(moved, 1), atLeast(act.start, a.Previous.Time))
		c.clause(atLeast(moved, 1), atMost(act.start, a.Previous.Time))
		if a.PreviousMode < 0 {
			c.clause(atLeast(moved, 1))
		} else if act.modes != nil {
			c.clause(atLeast(moved, 1), atLeast(act.modes[a.PreviousMode], 1))
		}
	}
	c.linear = append(c.linear, sum{terms: terms})
}
