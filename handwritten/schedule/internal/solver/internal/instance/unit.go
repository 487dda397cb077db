package instance

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// divide picks the unit. It leaves out deadlines, which can be rounded down: a plan with
// no needless delay has every time on a multiple of the other numbers' factor. But work
// that is pulled before its previous start stops right at a deadline or the target.
func (c *compiler) divide(outages []outage) {
	var unit model.Time
	include := func(t model.Time) {
		if unit != 1 && t < Never {
			unit = model.GCD(unit, t)
		}
	}
	pulled := slices.ContainsFunc(c.Activities, func(a Activity) bool { return a.Previous.Set && a.Previous.Time > a.Release })
	if pulled {
		include(c.Target)
	}
	for i := range c.Activities {
		a := &c.Activities[i]
		if include(a.Release); pulled {
			include(a.Due)
		}
		include(a.Previous.Time)
		for m := 0; i < c.Real && m < len(c.problem.Activities[i].Modes) && !c.immovable[i]; m++ {
			include(c.problem.Remaining(i, m))
		}
	}
	for k := range c.Arcs {
		include(c.Arcs[k].Lag)
	}
	for _, g := range c.problem.Projects {
		include(c.ticks(g.Due))
	}
	for _, o := range outages {
		include(o.Start)
		include(o.End)
	}
	for r := range c.problem.Resources {
		for _, length := range c.problem.Resources[r].Setups {
			include(length)
		}
	}
	for _, laid := range c.calendars {
		if laid != nil {
			unit = laid.factor(unit)
		}
	}
	if c.Grain, c.Unit = max(unit, 1), max(unit, 1); c.strict != nil {
		c.Unit = 1
	}
	floor := func(t *Time) {
		if *t < 0 {
			*t -= c.Unit - 1
		}
		if *t < Never {
			*t /= c.Unit
		}
	}
	for _, laid := range c.calendars {
		if laid != nil {
			laid.divide(c.Unit)
		}
	}
	for i := range c.Activities {
		floor(&c.Activities[i].Release)
		floor(&c.Activities[i].Due)
		floor(&c.Activities[i].Previous.Time)
	}
	for k := range c.Arcs {
		floor(&c.Arcs[k].Lag)
	}
	for k := range outages {
		floor(&outages[k].Start)
		floor(&outages[k].End)
	}
	floor(&c.Target)
	floor(&c.Window)
}

// factor returns the greatest number that divides factor and all the times of a calendar.
func (c *Calendar) factor(factor Time) Time {
	for k := 1; k < len(c.starts); k++ {
		factor = model.GCD(model.GCD(model.GCD(factor, c.starts[k]), c.ends[k-1]), c.shifts[k])
	}
	return factor
}

func (c *Calendar) divide(unit Time) {
	for k := 1; k < len(c.starts); k++ {
		c.starts[k], c.ends[k-1], c.shifts[k] = c.starts[k]/unit, c.ends[k-1]/unit, c.shifts[k]/unit
	}
	c.idle, c.jump = c.idle/unit, c.jump/unit
}
