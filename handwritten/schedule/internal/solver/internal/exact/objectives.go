package exact

import (
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// addMakespan leaves out the activities that a successor outlasts.
func (c *encoder) addMakespan() {
	outlasted := make([]bool, len(c.activities))
	for _, a := range c.in.Arcs {
		if c.in.Block[a.From] != c.in.Block[a.To] && int(a.To) < c.in.Real && c.in.LeastGap(c.in.Mirror(a)) >= 0 {
			outlasted[a.From] = true
		}
	}
	for i, a := range c.activities[:c.in.Real] {
		if !outlasted[i] {
			c.addArc(a.end.v, c.makespan, a.end.offset, always)
		}
	}
}

// addLevels makes a variable for each level of the cost that is at least that level.
func (c *encoder) addLevels(horizon instance.Time) {
	for level, measure := range c.in.Levels {
		var terms []term
		var constant int64
		switch measure {
		case instance.Makespan:
			c.costs = append(c.costs, c.makespan)
			continue
		case instance.Price:
			terms, constant = c.priceTerms()
		case instance.SetupTime:
			terms = c.setups
		case instance.Peak:
			terms = c.peakTerms(horizon)
		case instance.Pauses:
			terms = c.pauseTerms()
		default:
			terms = c.latenessTerms(c.in.Projects[measure], horizon)
		}
		most := constant
		for _, t := range terms {
			most = model.AddProduct(most, t.weight, max(c.high(t.v), 0))
		}
		if most >= math.MaxInt64/4 {
			c.unranked = true
			return
		}
		total := c.define(constant, most, func(s *instance.Solution) int64 { return s.Levels[level] })
		c.costs = append(c.costs, total)
		c.linear = append(c.linear, sum{terms: append([]term{{v: total.neg(), weight: 1}}, terms...), limit: -constant})
	}
}

func (c *encoder) latenessTerms(projects []model.Project, horizon instance.Time) (terms []term) {
	clock := c.in.Clock
	for _, project := range projects {
		due := clock.Index(project.Due)
		late := c.define(0, max(clock.Index(horizon)-due, 0), func(s *instance.Solution) int64 { return clock.Index(project.Finish(s.Ends)) - due })
		for _, i := range project.Activities {
			if end := c.activities[i].end; clock == nil {
				c.addArc(end.v, late, end.offset-due, always)
			} else {
				c.addCurve(c.variable(int32(i), true), late, instance.Shift{In: clock, Lag: -due}, false, always)
			}
		}
		terms = append(terms, term{v: late, weight: project.Weight})
	}
	return terms
}

func (c *encoder) priceTerms() (terms []term, constant int64) {
	for i := range c.in.Real {
		p := c.byMode(i, func(m *instance.Mode) int64 { return m.Price })
		if constant += p.offset; p.v != 0 {
			terms = append(terms, term{v: p.v, weight: 1})
		}
	}
	return append(terms, c.prices...), constant
}

// peakTerms has a task that runs all the time take what each resource has above its peak.
func (c *encoder) peakTerms(horizon instance.Time) (terms []term) {
	var gauge instance.Gauge
	constant := func(t instance.Time) variable { return c.define(t, t, func(*instance.Solution) int64 { return t }) }
	for r, resource := range c.in.Resources {
		if resource.Source < 0 || resource.Scale == 0 {
			continue
		}
		tasks, least := slices.Clone(c.tasks[r]), model.Peak(resource.Held)
		for _, hold := range resource.Held {
			start := constant(hold.Start)
			tasks = append(tasks, task{start: start, end: point{start, hold.End - hold.Start}, demand: point{offset: hold.Amount}})
		}
		most := least + c.in.Capacities[r]
		peak := c.define(least, most, func(s *instance.Solution) int64 { return gauge.Peak(c.in, s, r) })
		start := constant(0)
		c.addCumulative(most, append(tasks, task{start: start, end: point{start, horizon + 1}, demand: point{peak.neg(), most}, isFlexible: true}))
		terms = append(terms, term{v: peak, weight: resource.Scale})
	}
	return terms
}

// pauseTerms has each piece that does not pause start before any more working time has passed.
func (c *encoder) pauseTerms() (terms []term) {
	for i := range int32(c.in.Real) {
		a := &c.in.Activities[i]
		if a.Before < 0 {
			continue
		}
		paused, modes := c.flag(func(s *instance.Solution) bool { return c.in.PausesBefore(s, int(i)) }), c.in.Activities[a.Leader].Modes
		terms = append(terms, term{v: paused, weight: 1})
		joined := instance.Arc{From: i, To: a.Before, ToEnd: true, Calendar: modes[0].Calendar}
		if !slices.ContainsFunc(modes, func(m instance.Mode) bool { return m.Calendar != joined.Calendar }) {
			c.addLink(joined, atMost(paused, 0))
			continue
		}
		for m := range modes {
			both := c.flag(func(s *instance.Solution) bool { return int(s.Modes[i]) == m && !c.in.PausesBefore(s, int(i)) })
			c.clause(atLeast(paused, 1), c.inMode(int(i), m).not(), atLeast(both, 1))
			joined.Calendar = modes[m].Calendar
			c.addLink(joined, atLeast(both, 1))
		}
	}
	return terms
}

func (c *encoder) addMovement(horizon instance.Time) {
	in := c.in
	farthest := max(horizon, in.PreviousEnd)
	for i := range in.Activities {
		farthest = max(farthest, horizon-in.Activities[i].Previous.Time, in.Activities[i].Previous.Time)
	}
	most := model.AddProduct(0, int64(len(in.Activities)), model.AddProduct(in.MoveCost, in.Unit, farthest))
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
