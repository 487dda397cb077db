package outline

import (
	"cmp"
	"errors"
	"math"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Level is how much there is of a resource from the start of a period on, or how much is in use for that period.
type Level struct {
	Period
	Amount float64
}

// LevelAt returns one that has only a date.
func LevelAt(date calendar.Time, amount float64) Level {
	return Level{Period{Dates: calendar.Span{From: date, To: date}}, amount}
}

// CapacitySteps returns a resource's capacities in order. There is none before the first, which may be at minus infinity.
func (o *Outline) CapacitySteps(name string) (steps []Level) {
	always := Period{Start: math.Inf(-1)}
	switch capacity := o.Resources[name].Capacity.(type) {
	case gen.CapacityNumber:
		return []Level{{always, float64(capacity)}}
	case gen.CapacityArray:
		for _, step := range capacity {
			steps = append(steps, Level{pick(step.From == nil, always, o.point(step.From)), step.Capacity})
		}
		slices.SortStableFunc(steps, func(a, b Level) int {
			return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.Dates.From, b.Dates.From))
		})
		return steps
	}
	return []Level{{always, 1}}
}

// Capacity returns the most that there ever is of a resource.
func (o *Outline) Capacity(name string) (most float64) {
	for _, step := range o.CapacitySteps(name) {
		most = max(most, step.Amount)
	}
	return most
}

// CapacityOf states dated steps. The first holds from the plan's start, and of two at one time the later.
func CapacityOf(steps []Level) gen.Capacity {
	slices.SortStableFunc(steps, func(a, b Level) int { return int(a.Dates.From - b.Dates.From) })
	var all gen.CapacityArray
	for i, step := range steps {
		if i+1 < len(steps) && steps[i+1].Dates.From == step.Dates.From || len(all) > 0 && all[len(all)-1].Capacity == step.Amount {
			continue
		}
		all = append(all, gen.CapacityStep{Capacity: step.Amount})
		if len(all) > 1 {
			all[len(all)-1].From = gen.MomentString(step.Dates.From.String())
		}
	}
	if len(all) == 1 {
		return gen.CapacityNumber(all[0].Capacity)
	}
	return all
}

// Renews reports whether a resource is not used up.
func (o *Outline) Renews(name string) bool {
	resource := o.Resources[name]
	return resource.RenewableOrDefault()
}

// RatedHours returns the hours that a resource's rate pays for, or 1 for a material.
func (o *Outline) RatedHours(resource gen.Resource) float64 {
	return pick(resource.RenewableOrDefault(), o.UnitSeconds(Working)/calendar.Hour, 1)
}

// FixedCost returns the part of a row's cost that its resources' rates do not explain.
func (o *Outline) FixedCost(row *Row) float64 {
	rest := row.Cost
	for name, amount := range row.Demands {
		if rate := o.Resources[name].Rate; rate != nil {
			rest -= *rate * amount * pick(o.Renews(name), row.Seconds/o.UnitSeconds(Working), 1)
		}
	}
	return max(request.Round(rest, 6), 0)
}

// FitCapacities gives materials what the plan uses and, if it is to be
// levelled, gives other resources what the largest single task needs.
func (o *Outline) FitCapacities(level bool) {
	totals := map[string]float64{}
	for _, row := range o.Rows {
		if row.Summary && len(row.Demands) > 0 {
			o.Warn("resources assigned to summaries were left out", row.ID)
			continue
		}
		for _, name := range row.ResourceNames() {
			resource, amount := o.Resources[name], row.Demands[name]
			if !o.Renews(name) {
				totals[name] += amount
				amount = math.Ceil(totals[name])
			} else if !level {
				continue
			}
			// The last step of a capacity that changes is what work can always wait for.
			lasting, isNumber := resource.Capacity.(gen.CapacityNumber)
			if steps, changes := resource.Capacity.(gen.CapacityArray); changes && amount > steps[len(steps)-1].Capacity {
				steps[len(steps)-1].Capacity = amount
			} else if !changes && amount > pick(isNumber, float64(lasting), 1) {
				resource.Capacity = gen.CapacityNumber(amount)
			} else {
				continue
			}
			if o.Resources[name] = resource; o.Renews(name) {
				o.Warn("to level the plan, capacities were raised to what one task needs", name)
			}
		}
	}
}

// StartCrews starts the clock of a file that has calendars, and reports whether it could: a fault in them is the planner's to report.
// It keeps a task whose resources never work at the same time as it from failing the whole file.
func (o *Outline) StartCrews() bool {
	if o.StartClock() != nil {
		return false
	}
	// Finding that a crew never meets takes a search of all its days.
	const mostSearches = 100
	idle, searches := map[*Days]bool{}, 0
	for _, row := range o.Rows {
		if row.Summary || len(row.Demands) == 0 {
			continue
		}
		days, err := o.crewDays(row, nil)
		if _, known := idle[days]; !known && days.IsCrew() && searches < mostSearches {
			if idle[days] = days.First() >= o.Clock.Project.Horizon().To; idle[days] {
				searches++
			}
		}
		if idle[days] || errors.Is(err, request.ErrNoWorkingTime) {
			row.Timing.IgnoreResourceCalendars = new(true)
			o.Warn("tasks that have no working time in common with their resources ignore those resources' calendars", row.ID)
		}
	}
	return true
}

// Loads returns, in order, what the chosen rows of a scheduled plan and their setups hold of each renewable resource.
func (o *Outline) Loads(chosen func(*Row) bool) map[string][]Level {
	type change struct {
		date          calendar.Time
		units, amount float64
	}
	changes := map[string][]change{}
	for _, row := range o.Rows {
		for _, s := range pick(chosen(row), slices.Concat(row.Setups, row.Segments), nil) {
			for name, amount := range s.Demands {
				changes[name] = append(changes[name], change{s.Dates.From, s.Start, amount}, change{s.Dates.To, s.End, -amount})
			}
		}
	}
	loads := map[string][]Level{}
	for name, all := range changes {
		order := func(a, b change) int { return cmp.Or(cmp.Compare(a.date, b.date), cmp.Compare(a.units, b.units)) }
		slices.SortFunc(all, order)
		used := 0.0
		for i, from := range pick(o.Renews(name), all[:len(all)-1], nil) {
			to := all[i+1]
			if used += from.amount; used > unitError && order(from, to) < 0 {
				loads[name] = append(loads[name], Level{Period{from.units, to.units, calendar.Span{From: from.date, To: to.date}}, request.Round(used, 9)})
			}
		}
	}
	return loads
}
