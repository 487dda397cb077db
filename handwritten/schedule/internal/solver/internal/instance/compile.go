package instance

import (
	"errors"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Source is what an instance is made from.
type Source struct {
	// Network is of a valid problem in which nothing is interruptible, and Early its earliest times.
	Network *cpm.Network
	Early   *cpm.Times
	// Next is as in [model.Cut], or nil.
	Next []int
	// MoveCost is [model.Problem.MoveCost] from before any cut.
	MoveCost model.Time
	// Until is the point up to which calendars are laid out.
	Until model.Time
	// Hint may be nil. It gives the crew where one has to be settled before the search.
	Hint *model.Solution
	// Lenient lets the search put work off past a mandatory date, which then wins over its resources.
	Lenient bool
}

// ErrImpossible means that it was found on the way that there is no plan. It comes with the instance as far as that was made.
var ErrImpossible = errors.New("there is no plan")

type compiler struct {
	*Instance
	Source
	// immovable marks the activities that have their dates before the search.
	immovable []bool
	// held is, by resource of the problem, what those have of it, in points.
	held [][]model.Hold
	// calendars are the problem's, laid on the axis. Those that never stop on it are nil.
	calendars map[*calendar.Calendar]*Calendar
	both      map[[2]*Calendar]*Calendar
	// loops are the arcs from an activity to itself, in ticks.
	loops []Arc
	// previousEnds is where each activity would end if it had not moved.
	previousEnds []Time
	// perMoney turns a cost into a price.
	perMoney float64
	// strict is, by resource of the problem, the second limit on it, if it has one. It is nil unless some effort is paced.
	strict map[int]int
	// reach is how far the efforts that are paced can be counted.
	reach Time
	staffing
}

// Compile restates a problem.
func Compile(source Source) (*Instance, error) {
	p := source.Network.Problem
	c := &compiler{Instance: &Instance{Real: len(p.Activities), MoveCost: source.MoveCost, Window: Never, problem: p, replaced: map[[2]int]int{}}, Source: source, reach: Never}
	c.Early = source.Early.Clone()
	c.addActivities()
	c.addResources()
	c.addLimits()
	c.pin()
	c.addAxis()
	c.addArcs()
	outages := c.outages()
	c.divide(outages)
	c.mergePeople()
	if err := c.addModes(); err != nil {
		return nil, err
	}
	c.addMachines()
	open := c.addOutages(outages)
	c.addPools()
	if !c.reduce() {
		return c.Instance, ErrImpossible
	}
	if c.finish(open); c.Horizon >= c.reach {
		return nil, model.ErrTooLong
	}
	if !c.addWindows() {
		return c.Instance, ErrImpossible
	}
	c.addProjects()
	c.addLevels()
	c.addLayout()
	return c.Instance, nil
}

// addActivities leaves their times as points.
func (c *compiler) addActivities() {
	// Some room is left for what stands for outages, so that a large list is seldom copied.
	c.Activities, c.immovable = make([]Activity, c.Real, c.Real+c.Real/32), make([]bool, c.Real)
	for i := range c.Activities {
		c.Activities[i] = Activity{Leader: int32(i), Before: -1, After: -1, PreviousMode: -1, Due: Never}
	}
	for i, next := range c.Next {
		if next >= 0 {
			c.Activities[i].After, c.Activities[next].Before, c.Activities[next].Leader, c.Cut = int32(next), int32(i), c.Activities[i].Leader, true
		}
	}
	for i := range c.Real {
		from, a := &c.problem.Activities[i], &c.Activities[i]
		if c.immovable[i] = c.Network.Immovable(i, c.Early); c.immovable[i] {
			continue
		}
		a.Release, a.Due, a.Previous = Never, c.Network.Deadline(i), from.Previous
		c.Anchored = c.Anchored || a.Previous.Set
		timing := c.problem.TimingOf(i)
		for m := range from.Modes {
			a.Release = min(a.Release, c.Network.Release(i, m).Time)
		}
		if timing.Delay > 0 || a.Release < -model.MaxTime {
			a.Release = c.Early.Starts[i]
		}
		for m := range from.Modes {
			// One release has to do for all modes, where the date rules would give each its own.
			own := c.Network.Release(i, m).Time
			if own > a.Release && (timing.FinishAfter.Set || from.Modes[m].Duration == 0) || timing.FinishAfter.Set && len(from.Modes[m].Needs) > 0 {
				a.Release, c.Narrowed = max(a.Release, own), true
			}
		}
		if timing.Mandatory && !c.Lenient {
			if latest := c.Network.LatestStart(i, 0); latest < model.Forever {
				a.Due = min(a.Due, c.problem.Hours(&from.Modes[0], nil).Add(latest, c.problem.Remaining(i, 0)))
			}
		}
	}
}

// addResources numbers both the capacities and the budgets as the problem's resources are.
func (c *compiler) addResources() {
	p := c.problem
	peaks := slices.Contains(p.Objective, model.PeakLoad)
	var dearest float64
	for r := range p.Resources {
		resource := &p.Resources[r]
		c.Capacities, c.Budgets = append(c.Capacities, resource.Most()), append(c.Budgets, resource.Capacity)
		c.Resources = append(c.Resources, Resource{Source: r, Scale: 1, Machine: -1, kept: peaks})
		if p.Unlevelled {
			c.Capacities[r] = 0
		}
		dearest = max(dearest, resource.Rate)
	}
	var total float64
	for i := range p.Activities {
		var most float64
		for m := range p.Activities[i].Modes {
			mode := &p.Activities[i].Modes[m]
			cost := mode.Cost
			for _, d := range mode.Demands {
				if cost += c.cost(d, mode.Duration); p.Unlevelled {
					c.Capacities[d.Resource] = min(c.Capacities[d.Resource]+d.Amount, Never)
				}
			}
			for _, need := range mode.Needs {
				cost += dearest * float64(need.Count) * float64(need.Amount) * float64(max(mode.Duration, 1))
				for k := 0; k < len(need.Resources) && p.Unlevelled; k++ {
					r := need.Resources[k]
					c.Capacities[r] = min(c.Capacities[r]+int64(need.Count)*need.Amount, Never)
				}
			}
			most = max(most, cost)
		}
		total += most
	}
	// Decimals, and what comes of sharing them among a few people, are whole prices.
	const shares, room = 2520, 1 << 46
	if total > 0 {
		c.perMoney = shares * math.Pow10(int(math.Floor(math.Log10(room/shares/total))))
	}
}

func (c *compiler) cost(d model.Demand, ticks model.Time) float64 {
	if c.problem.Resources[d.Resource].Budget {
		ticks = 1
	}
	return float64(c.problem.Resources[d.Resource].Rate * float64(d.Amount) * float64(ticks))
}

func (c *compiler) price(cost float64) int64 { return int64(math.Round(cost * c.perMoney)) }

// finish works out what follows from the modes that are left. The activities in open have no end yet.
func (c *compiler) finish(open []int) {
	var last Time
	for _, laid := range c.calendars {
		if laid != nil {
			last = max(last, laid.starts[len(laid.starts)-1])
		}
	}
	for i := range c.Activities {
		c.Activities[i].measure()
	}
	for k, a := range c.Arcs {
		c.Arcs[k] = c.NewArc(a)
	}
	c.Horizon = c.horizon(last)
	if len(open) > 0 {
		for i := range c.Real {
			// Work that is put back where it was may end later than a best plan must.
			if a := &c.Activities[i]; a.Previous.Set {
				last = max(last, a.Previous.Time)
			}
		}
		c.Horizon = c.horizon(last)
	}
	for _, i := range open {
		c.Activities[i].Modes[0].Duration = c.Horizon + 1 - c.Activities[i].Release
		c.Activities[i].measure()
	}
	for i := c.Real; i < len(c.Activities); i++ {
		c.Activities[i].Due = c.Activities[i].Release + c.Activities[i].Longest
	}
	for i := range c.Real {
		a := &c.Activities[i]
		if c.MultiMode = c.MultiMode || len(a.Modes) > 1; len(open) > 0 {
			a.Due = min(a.Due, c.Horizon)
		}
		if leader := &c.problem.Activities[a.Leader]; c.Activities[a.Leader].Previous.Set {
			work := c.problem.Remaining(i, leader.PreviousMode) / c.Unit
			if c.previousEnds == nil {
				c.previousEnds = make([]Time, c.Real)
			}
			from := a.Previous.Time
			if a.Before >= 0 {
				from = c.previousEnds[a.Before]
			}
			_, c.previousEnds[i] = a.Modes[max(c.Activities[a.Leader].PreviousMode, 0)].Calendar.Span(from, work)
			c.PreviousEnd = max(c.PreviousEnd, c.previousEnds[i])
		} else if c.immovable[i] && c.Anchored {
			c.PreviousEnd = max(c.PreviousEnd, a.Release)
		}
	}
	c.prefer()
}

func (a *Activity) measure() {
	a.Shortest, a.Longest = Never, 0
	for m := range a.Modes {
		mode := &a.Modes[m]
		least, most := mode.Duration, mode.Calendar.Most(max(mode.Duration, mode.slowest))
		if least > 0 {
			least = mode.Calendar.Least(least)
		}
		if mode.Needs != nil && !mode.Needs.Uniform {
			most += mode.Needs.idle
		}
		a.Shortest, a.Longest = min(a.Shortest, least), max(a.Longest, most)
	}
}
