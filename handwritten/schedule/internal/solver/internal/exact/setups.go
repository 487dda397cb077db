package exact

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// visit is an activity that is on a machine if an atom holds.
type visit struct {
	activity int32
	present  atom
	// successors has a flag for each that may come just after it.
	successors []variable
}

// addMachines gives each activity on a machine one predecessor there, and no two the
// same. Setups are between neighbours only, so a short job between two others may save time.
func (c *encoder) addMachines() {
	var gauge instance.Gauge
	var last *instance.Solution
	var before []map[int32]int32
	// predecessor returns what comes just before an activity on a machine: -1 for nothing, and -2 if it is not there.
	predecessor := func(s *instance.Solution, m int, i int32) int32 {
		if s != last {
			last, before = s, before[:0]
			for _, sequence := range gauge.Sequences(c.in, s) {
				own, previous := map[int32]int32{}, int32(-1)
				for _, i := range sequence {
					own[i], previous = previous, i
				}
				before = append(before, own)
			}
		}
		if previous, is := before[m][i]; is {
			return previous
		}
		return -2
	}
	for r, resource := range c.in.Resources {
		if m := int(resource.Machine); m >= 0 {
			c.loops = true
			c.addMachine(&c.in.Machines[m], c.visits(r, int32(m)), func(s *instance.Solution, i int32) int32 { return predecessor(s, m, i) })
		}
	}
}

func (c *encoder) visits(resource int, machine int32) (visits []visit) {
	for i := range c.in.Activities {
		var ways []atom
		modes := c.in.Activities[i].Modes
		for m := range modes {
			if slices.Contains(modes[m].Machines, machine) {
				ways = append(ways, c.inMode(i, m))
			}
		}
		v := visit{activity: int32(i)}
		if len(ways) == len(modes) {
			visits = append(visits, v)
			continue
		}
		for _, t := range c.crewTasks[resource] {
			if t.activity == i {
				ways = append(ways, atLeast(t.places, 1))
			}
		}
		if len(ways) == 0 {
			continue
		}
		v.present = atLeast(c.flag(func(s *instance.Solution) bool { return slices.Contains(c.in.Mode(s, i).Machines, machine) }), 1)
		for _, way := range ways {
			c.clause(way.not(), v.present)
		}
		c.clause(append(ways, v.present.not())...)
		visits = append(visits, v)
	}
	return visits
}

func (c *encoder) addMachine(machine *instance.Machine, visits []visit, predecessor func(*instance.Solution, int32) int32) {
	orders := c.addSetupOrders(machine, visits)
	var firsts []variable
	for to, v := range visits {
		follow := func(from int32) variable {
			flag := c.flag(func(s *instance.Solution) bool { return predecessor(s, v.activity) == from })
			c.clause(atMost(flag, 0), v.present)
			c.leftover, c.activities[v.activity].follows = append(c.leftover, flag), append(c.activities[v.activity].follows, flag)
			return flag
		}
		firsts = append(firsts, follow(-1))
		ways, lengths := []atom{atLeast(firsts[to], 1)}, []instance.Time{0}
		for from := range visits {
			if from == to {
				continue
			}
			flag, arc := follow(visits[from].activity), c.in.SetupArc(machine, visits[from].activity, v.activity)
			c.clause(atMost(flag, 0), visits[from].present)
			c.clause(atMost(flag, 0), orders[from][to])
			c.clause(atMost(firsts[to], 0), orders[from][to].not())
			c.addLink(arc, atLeast(flag, 1))
			visits[from].successors, ways, lengths = append(visits[from].successors, flag), append(ways, atLeast(flag, 1)), append(lengths, arc.Lag)
		}
		c.clause(append(slices.Clone(ways), v.present.not())...)
		c.atMostOne(c.leftover[len(c.leftover)-len(ways):])
		c.addSetupTime(v, ways, lengths, func(s *instance.Solution) int64 {
			if from := predecessor(s, v.activity); from >= 0 {
				return c.in.Setup(machine, from, v.activity)
			}
			return 0
		})
	}
	c.atMostOne(firsts)
	for _, v := range visits {
		c.atMostOne(v.successors)
	}
}

// addSetupOrders returns, for each two visits, an atom that holds if both are made and in
// that order. They are then as far apart as the setup between them, or the quickest way round it.
func (c *encoder) addSetupOrders(machine *instance.Machine, visits []visit) [][]atom {
	in, count := c.in, len(visits)
	orders, gaps := make([][]atom, count), make([][]instance.Time, count)
	for from, a := range visits {
		orders[from] = make([]atom, count)
		for _, b := range visits {
			gaps[from] = append(gaps[from], machine.Calendar.Least(in.Setup(machine, a.activity, b.activity)))
			gaps[from][len(gaps[from])-1] = max(gaps[from][len(gaps[from])-1], 0)
		}
	}
	for via, v := range visits {
		for from := range gaps {
			for to := range gaps {
				gaps[from][to] = min(gaps[from][to], gaps[from][via]+in.Activities[v.activity].Shortest+gaps[via][to])
			}
		}
	}
	c.meter.Add(count * count * count)
	for from, a := range visits {
		for to, b := range visits[:from] {
			for _, pair := range [...][2]int{{from, to}, {to, from}} {
				first, second := visits[pair[0]], visits[pair[1]]
				order := orders[pair[1]][pair[0]].not()
				if pair[0] == from || a.present != always || b.present != always {
					order = atLeast(c.flag(func(s *instance.Solution) bool { return s.Starts[first.activity] < s.Starts[second.activity] }), 1)
					c.clause(order.not(), a.present)
					c.clause(order.not(), b.present)
				}
				orders[pair[0]][pair[1]] = order
				c.addLink(instance.Arc{From: first.activity, To: second.activity, FromEnd: true, Lag: gaps[pair[0]][pair[1]]}, order)
			}
			if a.present != always || b.present != always {
				c.clause(a.present.not(), b.present.not(), orders[from][to], orders[to][from])
			}
		}
	}
	return orders
}

// addSetupTime adds a term that is at least the length of the setup before a visit.
func (c *encoder) addSetupTime(v visit, ways []atom, lengths []instance.Time, value func(*instance.Solution) int64) {
	steps := slices.Compact(slices.Sorted(slices.Values(lengths)))
	if len(steps) == 1 || !c.in.Has(instance.SetupTime) {
		return
	}
	setup := c.define(0, steps[len(steps)-1], value)
	for k, way := range ways {
		c.clause(way.not(), atLeast(setup, lengths[k]))
	}
	for _, step := range steps[1:] {
		atoms := []atom{v.present.not(), atLeast(setup, step)}
		for k, way := range ways {
			if lengths[k] < step {
				atoms = append(atoms, way)
			}
		}
		c.clause(atoms...)
	}
	c.setups = append(c.setups, term{v: setup, weight: 1})
}
