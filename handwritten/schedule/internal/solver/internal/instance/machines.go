package instance

import (
	"slices"
)

func (c *compiler) addMachines() {
	const maxTabled = 128
	p := c.problem
	families := map[int]int32{}
	for r := range p.Resources {
		if len(p.Resources[r].Setups) == 0 || p.Unlevelled {
			continue
		}
		for i := 0; i < c.Real && len(c.Machines) == 0; i++ {
			if _, known := families[p.Activities[i].Family]; !known {
				families[p.Activities[i].Family] = int32(len(families))
			}
			c.Activities[i].Family = families[p.Activities[i].Family]
		}
		m := Machine{Calendar: c.laid(p.Resources[r].Calendar), families: int32(len(families)), times: map[[2]int32]Time{}}
		if m.families <= maxTabled {
			m.table = make([]Time, m.families*m.families)
		}
		for change, length := range p.Resources[r].Setups {
			from, fromKnown := families[change.From]
			to, toKnown := families[change.To]
			if !fromKnown || !toKnown {
				continue
			}
			if m.times[[2]int32{from, to}], m.longest = length/c.Unit, max(m.longest, length/c.Unit); m.table != nil {
				m.table[from*m.families+to] = length / c.Unit
			}
		}
		c.Resources[r].Machine, c.Resources[r].kept, c.Machines = int32(len(c.Machines)), true, append(c.Machines, m)
	}
}

// Machine is a resource that does one activity at a time, with setups between them.
type Machine struct {
	Calendar *Calendar
	// times is by pair of families: in a table if they are few, or else in a map.
	families int32
	table    []Time
	times    map[[2]int32]Time
	longest  Time
	// last is the fixed activity that ends its past, and lastOf the work that this stands for, which goes on without a setup.
	last, lastOf int32
}

// Setup returns the work that it takes a machine to change from one activity to another.
func (in *Instance) Setup(m *Machine, from, to int32) Time {
	a, b := &in.Activities[from], &in.Activities[to]
	switch {
	case a.Leader == b.Leader || int(to) >= in.Real || from == m.last && b.Leader == m.lastOf:
		return 0
	case m.table != nil:
		return m.table[a.Family*m.families+b.Family]
	}
	return m.times[[2]int32{a.Family, b.Family}]
}

// SetupArc returns the arc that keeps one activity after another on a machine.
func (in *Instance) SetupArc(m *Machine, from, to int32) Arc {
	a := Arc{From: from, To: to, FromEnd: true, Lag: in.Setup(m, from, to)}
	if a.Lag > 0 {
		a.Calendar = m.Calendar
	}
	return a
}

// EachMachine visits, perhaps more than once, each machine that an activity may use, and says if it must.
func (in *Instance) EachMachine(i int, visit func(machine int32, must bool)) {
	modes := in.Activities[i].Modes
	for k := range modes {
		for _, m := range modes[k].Machines {
			visit(m, !slices.ContainsFunc(modes, func(mode Mode) bool { return !slices.Contains(mode.Machines, m) }))
		}
		for c := 0; modes[k].Needs != nil && c < len(modes[k].Needs.Candidates); c++ {
			if m := in.Resources[modes[k].Needs.Candidates[c].Resource].Machine; m >= 0 {
				visit(m, false)
			}
		}
	}
}
