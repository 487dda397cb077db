package exact

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// activity holds the variables of one activity.
type activity struct {
	start variable
	end   point
	// modes has a 0-or-1 variable for each mode, if there are several.
	modes []variable
	// places counts those that each candidate of each mode fills, in that order.
	places []variable
	// follows has a 0-or-1 variable for each activity that may come just before it on a machine.
	follows []variable
}

// encoder states an instance as variables and constraints.
type encoder struct {
	*Search
	// pending holds the clauses until every variable exists.
	pending [][]atom
	// tasks is, by resource, what work may take of it, and crewTasks the part of that which crews do.
	tasks     [][]task
	crewTasks [][]crewTask
	// ends has a variable for an end that is a start plus a constant, where one was needed.
	ends []variable
	// prices and setups are the terms of those measures.
	prices, setups []term
}

// define returns a new variable, whose value in a plan is given by value.
func (c *encoder) define(lo, hi int64, value func(*instance.Solution) int64) variable {
	c.values, c.guide = append(c.values, value), append(c.guide, lo)
	return c.newVariable(lo, hi)
}

func (c *encoder) flag(value func(*instance.Solution) bool) variable {
	return c.define(0, 1, func(s *instance.Solution) int64 {
		if value(s) {
			return 1
		}
		return 0
	})
}

func (c *encoder) clause(atoms ...atom) { c.pending = append(c.pending, atoms) }

func (c *encoder) encode(horizon instance.Time, goal Goal) {
	in := c.in
	c.define(0, 0, func(*instance.Solution) int64 { return 0 })
	if c.enough = in.Target; goal == LeastMovement {
		c.enough = min(in.PreviousEnd, horizon)
	}
	c.makespan = c.define(c.enough, max(c.enough, horizon), func(s *instance.Solution) int64 { return s.Makespan })
	c.loops, c.ends = in.Cyclic, make([]variable, len(in.Activities))
	for i := range in.Activities {
		c.addActivity(i, horizon)
	}
	for _, a := range in.Arcs {
		c.addLink(a, always)
	}
	c.addCrews()
	c.addMakespan()
	c.addResources()
	c.addBudgets()
	if in.Cyclic || len(in.Capacities) > 1 && slices.Max(in.Capacities) == 1 {
		c.addOrders()
	}
	c.addMachines()
	c.addLevels(horizon)
	if goal == LeastMovement {
		c.addMovement(horizon)
	}
	c.finish()
}

// addLink adds an arc of the instance.
func (c *encoder) addLink(a instance.Arc, when atom) {
	from, to := c.point(a.From, a.FromEnd), c.point(a.To, a.ToEnd)
	if a.Calendar == nil {
		c.addArc(from.v, to.v, from.offset+a.Lag-to.offset, when)
		return
	}
	c.addCurve(c.variable(a.From, a.FromEnd), c.variable(a.To, a.ToEnd), a.Shift(), false, when)
}

func (c *encoder) point(i int32, end bool) point {
	if end {
		return c.activities[i].end
	}
	return point{v: c.activities[i].start}
}

// variable returns an activity's start or end as a variable of its own, as a curve needs it.
func (c *encoder) variable(i int32, end bool) variable {
	p := c.point(i, end)
	if p.offset == 0 {
		return p.v
	}
	if c.ends[i] == 0 {
		c.ends[i] = c.define(c.low[p.v]+p.offset, c.high(p.v)+p.offset, func(s *instance.Solution) int64 { return s.Ends[i] })
		c.addArc(p.v, c.ends[i], p.offset, always)
		c.addArc(c.ends[i], p.v, -p.offset, always)
	}
	return c.ends[i]
}

func (c *encoder) addActivity(i int, horizon instance.Time) {
	in, a := c.in, &c.in.Activities[i]
	latestEnd := min(in.LatestEnd[i], horizon-in.Tail[i])
	act := activity{start: c.define(in.Head[i], latestEnd-a.Shortest, func(s *instance.Solution) int64 { return s.Starts[i] })}
	switch act.end = (point{v: act.start, offset: a.Shortest}); {
	case a.Before >= 0:
		act.modes = c.activities[a.Leader].modes
	case len(a.Modes) > 1:
		act.modes = c.addModes(i)
	}
	if c.activities = append(c.activities, act); a.Shortest < a.Longest {
		end := c.define(in.Head[i]+a.Shortest, latestEnd, func(s *instance.Solution) int64 { return s.Ends[i] })
		c.activities[i].end = point{v: end}
		c.addArc(act.start, end, a.Shortest, always)
		c.addArc(end, act.start, -a.Longest, always)
	}
	if slices.ContainsFunc(a.Modes, func(m instance.Mode) bool { return m.Calendar != nil }) {
		c.addCalendars(i)
		return
	}
	end, duration := c.activities[i].end.v, c.byMode(i, func(m *instance.Mode) int64 { return m.Duration })
	for _, d := range distinct(a.Modes, func(m *instance.Mode) int64 { return m.Duration }) {
		if d > a.Shortest {
			c.addArc(act.start, end, d, duration.atLeast(d))
		}
		if d < a.Longest {
			c.addArc(end, act.start, -d, duration.atMost(d))
		}
	}
}

// addCalendars has an activity start in working time, and end when its work is done, in each mode.
func (c *encoder) addCalendars(i int) {
	a, start, end := &c.in.Activities[i], c.activities[i].start, c.activities[i].end.v
	for m := range a.Modes {
		mode, when := &a.Modes[m], c.inMode(i, m)
		if mode.Calendar != nil {
			c.addCurve(start, start, instance.Shift{In: mode.Calendar, Out: mode.Calendar, Opening: true}, false, when)
		}
		switch work := (instance.Shift{In: mode.Calendar, Out: mode.Calendar, Lag: mode.Calendar.Effort(mode.Duration)}); {
		case end == start:
		case mode.Calendar == nil || mode.Duration == 0:
			c.addArc(start, end, mode.Duration, when)
			c.addArc(end, start, -mode.Duration, when)
		default:
			c.addCurve(start, end, work, false, when)
			c.addCurve(end, start, work, true, when)
		}
	}
}

func (c *encoder) inMode(i, m int) atom {
	if c.activities[i].modes == nil {
		return always
	}
	return atLeast(c.activities[i].modes[m], 1)
}

// addModes returns variables of which exactly one is 1.
func (c *encoder) addModes(i int) (modes []variable) {
	var some []atom
	for m := range int32(len(c.in.Activities[i].Modes)) {
		v := c.flag(func(s *instance.Solution) bool { return s.Modes[i] == m })
		modes, some = append(modes, v), append(some, atLeast(v, 1))
	}
	c.clause(some...)
	c.atMostOne(modes)
	return modes
}

func (c *encoder) atMostOne(flags []variable) {
	const maxPairwise = 8
	if len(flags) > maxPairwise {
		chosen := c.define(0, int64(len(flags)-1), func(s *instance.Solution) int64 {
			return int64(slices.IndexFunc(flags, func(v variable) bool { return c.values[v/2](s) == 1 }))
		})
		for k, v := range flags {
			c.clause(atMost(v, 0), atLeast(chosen, int64(k)))
			c.clause(atMost(v, 0), atMost(chosen, int64(k)))
		}
		return
	}
	for k, v := range flags {
		for _, w := range flags[:k] {
			c.clause(atMost(v, 0), atMost(w, 0))
		}
	}
}

func distinct(modes []instance.Mode, value func(*instance.Mode) int64) (values []int64) {
	for m := range modes {
		values = append(values, value(&modes[m]))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// byMode returns a number that depends on an activity's mode.
func (c *encoder) byMode(i int, value func(*instance.Mode) int64) point {
	modes, flags := c.in.Activities[i].Modes, c.activities[i].modes
	values := distinct(modes, value)
	if len(values) == 1 {
		return point{offset: values[0]}
	}
	// where returns the modes whose value passes a test.
	where := func(test func(int64) bool) (atoms []atom) {
		for m := range modes {
			if test(value(&modes[m])) {
				atoms = append(atoms, atLeast(flags[m], 1))
			}
		}
		return atoms
	}
	if chosen := where(func(x int64) bool { return x > values[0] }); len(chosen) == 1 && values[len(values)-1] == values[0]+1 {
		return point{v: chosen[0].v, offset: values[0]}
	}
	v := c.define(values[0], values[len(values)-1], func(s *instance.Solution) int64 { return value(&modes[s.Modes[i]]) })
	for m := range modes {
		c.clause(atMost(flags[m], 0), atLeast(v, value(&modes[m])))
		c.clause(atMost(flags[m], 0), atMost(v, value(&modes[m])))
	}
	for k, upper := range values[1:] {
		c.clause(append(where(func(x int64) bool { return x < upper }), atLeast(v, upper))...)
		c.clause(append(where(func(x int64) bool { return x >= upper }), atMost(v, values[k]))...)
	}
	return point{v: v}
}

func (c *encoder) addResources() {
	in := c.in
	c.tasks = make([][]task, len(in.Capacities))
	for r, users := range c.in.Users(len(in.Capacities), func(m *instance.Mode) []instance.Use { return m.Uses }) {
		var outages []task
		for _, i := range users {
			if t := c.task(int(i), c.byMode(int(i), func(m *instance.Mode) int64 { return model.Amount(m.Uses, r) })); int(i) < in.Real {
				c.tasks[r] = append(c.tasks[r], t)
			} else {
				outages = append(outages, t)
			}
		}
		for _, t := range c.crewTasks[r] {
			c.tasks[r] = append(c.tasks[r], c.task(t.activity, point{v: t.amount}))
		}
		c.addCumulative(in.Capacities[r], slices.Concat(c.tasks[r], outages))
		// The work on a resource must fit before the end. With one mode each that
		// is a constant, which the caller's lower bound already covers.
		if in.MultiMode && len(users) > 1 && model.AddProduct(0, in.Capacities[r], max(c.high(c.makespan), in.Horizon)) < instance.Never {
			work := func(m *instance.Mode) int64 { return max(m.Calendar.Least(m.Duration), 0) * model.Amount(m.Uses, r) }
			c.addSum(users[:len(users)-len(outages)], work, 0, term{v: c.makespan.neg(), weight: in.Capacities[r]})
		}
	}
}

func (c *encoder) task(i int, demand point) task {
	return task{start: c.activities[i].start, end: c.activities[i].end, demand: demand, isFlexible: demand.v != 0}
}

func (c *encoder) addCumulative(capacity int64, tasks []task) {
	if len(tasks) < 2 {
		return
	}
	resource := cumulative{capacity: capacity, tasks: tasks}
	for k, t := range tasks {
		resource.rises, resource.falls = append(resource.rises, edge{task: int32(k)}), append(resource.falls, edge{task: int32(k)})
		resource.maxDemand = max(resource.maxDemand, c.high(t.demand.v)+t.demand.offset)
	}
	if c.cumulatives = append(c.cumulatives, resource); len(tasks) > len(c.cores) {
		c.cores = make([]core, len(tasks))
	}
}

func (c *encoder) addBudgets() {
	for r, users := range c.in.Users(len(c.in.Budgets), func(m *instance.Mode) []instance.Use { return m.Costs }) {
		c.addSum(users, func(m *instance.Mode) int64 { return model.Amount(m.Costs, r) }, c.in.Budgets[r])
	}
}

// addSum limits the total of terms and of a value of each user's mode.
func (c *encoder) addSum(users []int32, value func(*instance.Mode) int64, limit int64, terms ...term) {
	for _, i := range users {
		p := c.byMode(int(i), value)
		if limit -= p.offset; p.v != 0 {
			terms = append(terms, term{v: p.v, weight: 1})
		}
	}
	if len(terms) > 0 {
		c.linear = append(c.linear, sum{terms: terms, limit: limit})
	} else if limit < 0 {
		c.refuted = true
	}
}

// finish sizes the engine, and leaves every constraint waiting to be propagated.
func (c *encoder) finish() {
	const maxSlots, leastPerVariable, mostPerVariable = 60_000, 8, 256
	c.divide(int64(min(max(maxSlots/(len(c.activities)+1), leastPerVariable), mostPerVariable)))
	c.entries, c.strongest = make([]entry, c.count), slices.Repeat([]int32{none}, len(c.low))
	c.isAwake = make([]bool, len(c.cumulatives)+len(c.linear))
	c.bonus, c.clauseBonus = 1, 1
	listen := func(w int, variables ...variable) {
		for _, v := range variables {
			if list := c.wakes[v]; v > 1 && (len(list) == 0 || list[len(list)-1] != int32(w)) {
				c.wakes[v] = append(list, int32(w))
			}
		}
		c.wake(int32(w))
	}
	for r, resource := range c.cumulatives {
		for _, t := range resource.tasks {
			listen(r, t.start, t.start.neg(), t.end.v, t.end.v.neg(), t.demand.v)
		}
	}
	for k, s := range c.linear {
		for _, t := range s.terms {
			listen(len(c.cumulatives)+k, t.v)
		}
	}
	for _, atoms := range c.pending {
		if !c.refuted {
			c.addClause(atoms...)
		}
	}
	c.given = len(c.all)
	c.meter.Add(300*len(c.low) + 100*len(c.arcs) + 300*len(c.pending))
	c.applyArcs(0)
}
