package instance

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// outage is a stretch in which some of a resource cannot be had. One that has an
// Activity is instead that activity's hold on it, for its setups and its peak.
type outage struct {
	model.Hold
	resource int
}

// pin settles the mode, the crew and the end of each activity that cannot move.
func (c *compiler) pin() {
	p := c.problem
	c.held, c.settled = make([][]model.Hold, len(p.Resources)), map[int]model.Time{}
	for i := range c.Real {
		for _, r := range p.TimingOf(i).WorkedOn {
			c.held[r] = append(c.held[r], model.Hold{Segment: p.TimingOf(i).Worked, Activity: i})
		}
	}
	// Those with no choice go first, so that the rest can keep out of their way.
	for _, choosing := range [...]bool{false, true} {
		for i := range c.Real {
			from := &p.Activities[i]
			if !c.immovable[i] || choosing != (len(from.Modes) > 1 || len(from.Modes[0].Needs) > 0) {
				continue
			}
			timing, at := p.TimingOf(i), model.Segment{Start: c.Early.Starts[i], End: c.Early.Ends[i]}
			var mode Mode
			if choosing {
				mode.Source, mode.Crew = c.settle(i, at)
				open := len(from.Modes) > 1 || slices.ContainsFunc(from.Modes[0].Needs, func(need model.Need) bool { return len(need.Resources) > 1 })
				c.Narrowed = c.Narrowed || open && !timing.ActualEnd.Set
				at.Start, at.End = c.Network.Pinned(i, mode.Source, mode.Crew, c.Early)
				c.Early.Starts[i], c.Early.Ends[i] = at.Start, at.End
			}
			if c.settled[i] = at.Start; timing.ActualEnd.Set {
				at = model.Segment{Start: cmp.Or(timing.ActualStart, model.At(timing.ActualEnd.Time-from.Modes[mode.Source].Duration)).Time, End: timing.ActualEnd.Time}
			} else if timing.Begun() && timing.Resume.Set && at.Start < at.End {
				at.Start = min(at.Start, timing.Resume.Time) // it keeps its resources through any time off that it is in
			}
			for _, d := range demandsOf(&from.Modes[mode.Source], mode.Crew) {
				switch {
				case p.Resources[d.Resource].Budget && timing.Begun():
					c.Budgets[d.Resource] = max(c.Budgets[d.Resource]-d.Amount, 0)
				case p.Resources[d.Resource].Budget:
					mode.Costs = append(mode.Costs, d)
				case at.Start < at.End && !timing.SpansLinks:
					c.held[d.Resource] = append(c.held[d.Resource], model.Hold{Segment: at, Activity: i, Amount: d.Amount})
				}
			}
			c.Activities[i].Modes = []Mode{mode}
		}
	}
}

// isOver reports whether a hold is that of work which has ended, or the past of work that waits.
func (c *compiler) isOver(hold model.Hold) bool {
	return c.problem.TimingOf(hold.Activity).ActualEnd.Set || !c.immovable[hold.Activity]
}

// outages merges each resource's steps with what cannot move, in ticks of the axis.
func (c *compiler) outages() (all []outage) {
	p := c.problem
	peaks := slices.Contains(p.Objective, model.PeakLoad)
	onAxis := func(hold model.Hold) model.Hold {
		if hold.Start = c.ticks(hold.Start); hold.End < model.Forever {
			hold.End = c.ticks(hold.End)
		}
		return hold
	}
	for r := range p.Resources {
		resource := &p.Resources[r]
		if len(c.held[r])+len(resource.Steps) == 0 {
			continue
		}
		var live []model.Hold
		slices.SortFunc(c.held[r], func(a, b model.Hold) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), a.Activity-b.Activity)
		})
		for k, hold := range c.held[r] {
			hold = onAxis(hold)
			done := c.isOver(hold)
			if !done {
				live = append(live, hold)
			}
			// Of what is over, only the last has a say in a setup.
			current := hold.End > 0 || k+1 == len(c.held[r]) || c.ticks(c.held[r][k+1].End) > 0
			if len(resource.Setups) > 0 && current {
				if !peaks {
					hold.Start = min(max(hold.Start, 0), hold.End)
				}
				all = append(all, outage{hold, r})
			} else if peaks && !done {
				all = append(all, outage{hold, r})
			}
		}
		if p.Unlevelled {
			continue
		}
		limit := func(limit int, resource *model.Resource) {
			taken := slices.Clip(live)
			for _, hold := range resource.Outages(c.Capacities[r]) {
				if hold.Start == 0 {
					hold.Start = min(c.Point(0), 0)
				}
				taken = append(taken, onAxis(hold))
			}
			all = flatten(all, taken, limit, c.Capacities[r])
		}
		if strict, has := c.strict[r]; has {
			limit(strict, resource)
			resource = resource.RoundedUp()
		}
		limit(r, resource)
	}
	return all
}

// flatten appends the sum of some holds from time 0 on, as far as the capacity goes.
func flatten(all []outage, holds []model.Hold, resource int, capacity int64) []outage {
	var steps []model.Step
	for _, hold := range holds {
		steps = append(steps, model.Step{From: max(hold.Start, 0), Capacity: hold.Amount}, model.Step{From: max(hold.End, 0), Capacity: -hold.Amount})
	}
	slices.SortFunc(steps, func(a, b model.Step) int { return cmp.Compare(a.From, b.From) })
	var load int64
	for k := 0; k+1 < len(steps); k++ {
		load += steps[k].Capacity
		hold := model.Hold{Segment: model.Segment{Start: steps[k].From, End: steps[k+1].From}, Activity: -1, Amount: min(load, capacity)}
		switch last := len(all) - 1; {
		case hold.Start == hold.End || hold.Amount == 0:
		case last >= 0 && all[last].resource == resource && all[last].Activity < 0 && all[last].End == hold.Start && all[last].Amount == hold.Amount:
			all[last].End = hold.End
		default:
			all = append(all, outage{hold, resource})
		}
	}
	return all
}

// addOutages makes each a fixed activity. It returns those that never end, which have no duration yet.
func (c *compiler) addOutages(outages []outage) (open []int) {
	onMachine := slices.Repeat([]int32{-1}, len(c.Machines))
	for _, o := range outages {
		resource := &c.Resources[o.resource]
		if o.Activity < 0 {
			mode := Mode{Load: Load{Duration: o.End - o.Start}, Uses: []Use{{Resource: o.resource, Amount: o.Amount}}}
			if o.End >= Never {
				mode.Duration, open = 0, append(open, len(c.Activities))
			}
			c.addFixed(o.Start, mode)
			continue
		}
		if slices.Contains(c.problem.Objective, model.PeakLoad) && !c.isOver(o.Hold) && o.Start < o.End {
			resource.Held = append(resource.Held, o.Hold)
		}
		if resource.Machine < 0 {
			continue
		}
		if o.End == 0 {
			o.Start = min(o.Start, -1) // or it would not sort before the work that starts as it ends
		}
		last := &onMachine[resource.Machine]
		if *last < 0 || c.Activities[*last].Release+c.Activities[*last].Modes[0].Duration <= o.Start {
			*last = c.addFixed(o.Start, Mode{Load: Load{Machines: []int32{resource.Machine}}})
		}
		a, machine := &c.Activities[*last], &c.Machines[resource.Machine]
		machine.last, machine.lastOf = *last, int32(o.Activity)
		a.Family, a.Modes[0].Duration = c.Activities[o.Activity].Family, max(a.Modes[0].Duration, o.End-a.Release)
	}
	return open
}
