package exact

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// activity holds the variables of one activity.
type activity struct {
	start variable
	end   point
	// modes has a 0-or-1 variable for each mode, if there are several.
	modes []variable
}

// encoder states an instance as variables and constraints.
type encoder struct {
	*Search
	// pending holds the clauses until every variable exists.
	pending [][]atom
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
	c.loops = in.Cyclic
	for i := range in.Activities {
		c.addActivity(i, horizon)
	}
	for _, a := range in.Arcs {
		from, to := c.activities[a.From].start, c.activities[a.To].start
		if a.FromEnd {
			from = c.activities[a.From].end.v
		}
		if a.ToEnd {
			to = c.activities[a.To].end.v
		}
		c.addArc(from, to, a.Lag, always)
	}
	c.addMakespan()
	c.addResources()
	c.addBudgets()
	if in.Cyclic {
		c.addOrders()
	}
	c.addLateness(horizon)
	if goal == LeastMovement {
		c.addMovement(horizon)
	}
	c.finish()
}

func (c *encoder) addActivity(i int, horizon instance.Time) {
	in, a := c.in, &c.in.Activities[i]
	latestEnd := min(in.LatestEnd[i], horizon-in.Tail[i])
	latestStart := latestEnd - a.Shortest
	if a.Fixed {
		latestStart = min(latestStart, a.Release)
	}
	act := activity{start: c.define(in.Head[i], latestStart, func(s *instance.Solution) int64 { return s.Starts[i] })}
	act.end = point{v: act.start, offset: a.Shortest}
	if len(a.Modes) > 1 {
		act.modes = c.addModes(i)
	}
	if c.activities = append(c.activities, act); a.Shortest == a.Longest {
		return
	}
	end := c.define(in.Head[i]+a.Shortest, latestEnd, func(s *instance.Solution) int64 { return in.End(s, i) })
	c.activities[i].end = point{v: end}
	duration := c.byMode(i, func(m *instance.Mode) int64 { return m.Duration })
	c.addArc(act.start, end, a.Shortest, always)
	c.addArc(end, act.start, -a.Longest, always)
	for _, d := range distinct(a.Modes, func(m *instance.Mode) int64 { return m.Duration }) {
		if d > a.Shortest {
			c.addArc(act.start, end, d, duration.atLeast(d))
		}
		if d < a.Longest {
			c.addArc(end, act.start, -d, duration.atMost(d))
		}
	}
}

// addModes returns variables of which exactly one is 1.
func (c *encoder) addModes(i int) (modes []variable) {
	const maxPairwise = 8
	count := len(c.in.Activities[i].Modes)
	var some []atom
	for m := range int32(count) {
		v := c.flag(func(s *instance.Solution) bool { return s.Modes[i] == m })
		modes, some = append(modes, v), append(some, atLeast(v, 1))
	}
	c.clause(some...)
	if count > maxPairwise {
		chosen := c.define(0, int64(count-1), func(s *instance.Solution) int64 { return int64(s.Modes[i]) })
		for m, v := range modes {
			c.clause(atMost(v, 0), atLeast(chosen, int64(m)))
			c.clause(atMost(v, 0), atMost(chosen, int64(m)))
		}
		return modes
	}
	for m, v := range modes {
		for _, w := range modes[:m] {
			c.clause(atMost(v, 0), atMost(w, 0))
		}
	}
	return modes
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
	v := c.define(values[0], values[len(values)-1], func(s *instance.Solution) int64 { return value(c.in.Mode(s, i)) })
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

// users lists, for each of count resources, the activities that might use it.
func (c *encoder) users(count int, uses func(*instance.Mode) []instance.Use) [][]int {
	users := make([][]int, count)
	for i := range c.in.Activities {
		for m := range c.in.Activities[i].Modes {
			for _, u := range uses(&c.in.Activities[i].Modes[m]) {
				if list := users[u.Resource]; len(list) == 0 || list[len(list)-1] != i {
					users[u.Resource] = append(list, i)
				}
			}
		}
	}
	return users
}

func (c *encoder) addResources() {
	for r, users := range c.users(len(c.in.Capacities), func(m *instance.Mode) []instance.Use { return m.Uses }) {
		resource := cumulative{capacity: c.in.Capacities[r]}
		for k, i := range users {
			demand := c.byMode(i, func(m *instance.Mode) int64 { return instance.Amount(m.Uses, r) })
			resource.tasks = append(resource.tasks, task{start: c.activities[i].start, end: c.activities[i].end, demand: demand, isFlexible: demand.v != 0})
			resource.rises, resource.falls = append(resource.rises, edge{task: int32(k)}), append(resource.falls, edge{task: int32(k)})
			resource.maxDemand = max(resource.maxDemand, c.high(demand.v)+demand.offset)
		}
		if len(users) < 2 {
			continue
		}
		c.cumulatives = append(c.cumulatives, resource)
		// The work on a resource must fit before the end. With one mode each that
		// is a constant, which the caller's lower bound already covers.
		if c.in.MultiMode && instance.AddProduct(0, resource.capacity, max(c.high(c.makespan), c.in.Horizon)) < instance.Never {
			work := func(m *instance.Mode) int64 { return m.Duration * instance.Amount(m.Uses, r) }
			c.addSum(users, work, 0, term{v: c.makespan.neg(), weight: resource.capacity})
		}
	}
}

func (c *encoder) addBudgets() {
	for r, users := range c.users(len(c.in.Budgets), func(m *instance.Mode) []instance.Use { return m.Costs }) {
		c.addSum(users, func(m *instance.Mode) int64 { return instance.Amount(m.Costs, r) }, c.in.Budgets[r])
	}
}

// addSum limits the total of terms and of a value of each user's mode.
func (c *encoder) addSum(users []int, value func(*instance.Mode) int64, limit int64, terms ...term) {
	for _, i := range users {
		p := c.byMode(i, value)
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
	c.cores, c.isAwake = make([]core, len(c.activities)), make([]bool, len(c.cumulatives)+len(c.linear))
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
