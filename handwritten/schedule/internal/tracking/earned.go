package tracking

import (
	"cmp"
	"math"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// EarnedValue values the progress at the costs of a baseline. It is nil if that has none.
func (v *View) EarnedValue(baseline *View) *gen.EarnedValue {
	var e gen.EarnedValue
	now := v.now.Time - v.offsetOf(baseline)
	for i := range baseline.rows {
		was := &baseline.rows[i]
		budget := was.ownCost()
		if e.BudgetAtCompletion += budget; budget == 0 {
			continue
		}
		if v.now.Set {
			e.PlannedValue += budget * was.share(baseline.shareBefore(was, now), was.pace)
		}
		if a := v.byID[was.ID]; a != nil {
			e.EarnedValue += budget * a.earned()
		}
	}
	if e.BudgetAtCompletion == 0 {
		return nil
	}
	for i := range v.rows {
		a := &v.rows[i]
		// A fixed cost is spent as the work is completed, and a rate as time is worked.
		fixed := min(codec.Or(request.InMode(a.source, a.Mode).Cost, 0), a.ownCost())
		e.EstimateAtCompletion += a.ownCost()
		e.ActualCost += fixed*a.earned() + (a.ownCost()-fixed)*a.share(a.worked(), v.rate)
	}
	if e.PlannedValue > 0 {
		e.Spi = new(request.Round(e.EarnedValue/e.PlannedValue, 4))
	}
	if e.ActualCost > 0 {
		e.Cpi = new(request.Round(e.EarnedValue/e.ActualCost, 4))
	}
	e.ScheduleVariance, e.CostVariance = e.EarnedValue-e.PlannedValue, e.EarnedValue-e.ActualCost
	for _, sum := range []*float64{&e.BudgetAtCompletion, &e.PlannedValue, &e.EarnedValue, &e.ActualCost, &e.EstimateAtCompletion, &e.ScheduleVariance, &e.CostVariance} {
		*sum = request.Round(*sum, 2)
	}
	return &e
}

// worked returns the share of an activity's duration that is past.
func (a *activity) worked() float64 {
	if a.Remaining != nil && a.Duration > 0 {
		return max(0, 1-*a.Remaining/a.Duration)
	}
	return codec.Or(a.PercentComplete, 0) / 100
}

// earned returns the share that is complete, without the rounding of a percent_complete that follows from the time worked.
func (a *activity) earned() float64 {
	stated, worked := codec.Or(a.PercentComplete, 0)/100, a.share(a.worked(), a.pace)
	if math.Abs(stated-worked) > 0.001 {
		return stated
	}
	return worked
}

// share returns how much of a whole, such as its work or its cost, falls in the first part of an activity's duration.
func (a *activity) share(part float64, perUnit func(resources map[string]float64) float64) float64 {
	if whole := a.sum(a.Duration, perUnit); whole > 0 {
		return a.sum(part*a.Duration, perUnit) / whole
	}
	return part
}

// sum adds up what its resources give in each of the first time units that an activity is worked on.
func (a *activity) sum(units float64, perUnit func(resources map[string]float64) float64) (sum float64) {
	for _, s := range a.Segments {
		if s.Resources == nil {
			s.Resources = a.Resources
		}
		length := min(s.Duration, units)
		sum, units = sum+length*perUnit(s.Resources), units-length
	}
	return sum + units*perUnit(a.Resources)
}

// pace returns the work that some resources do on an activity in a time unit.
func (a *activity) pace(resources map[string]float64) float64 {
	return cmp.Or(request.People(a.Row, resources), request.People(a.Row, a.Resources), 1)
}

// rate returns what some resources cost in a time unit.
func (v *View) rate(resources map[string]float64) (rate float64) {
	for _, name := range codec.Keys(resources) {
		if resource := v.resources[name]; resource.RenewableOrDefault() {
			rate += resources[name] * codec.Or(resource.Rate, 0)
		}
	}
	return rate
}

// ownCost leaves out that of the steps within a row.
func (a *activity) ownCost() float64 {
	if a.Summary != nil {
		return codec.Or(a.source.Cost, 0)
	}
	return codec.Or(a.Cost, 0)
}

// shareBefore returns the part of an activity's duration that lies before a point.
func (v *View) shareBefore(a *activity, point model.Time) float64 {
	switch {
	case a.end <= point:
		return 1
	case a.start >= point:
		return 0
	}
	var before, all model.Time
	hours := v.hours(a)
	for _, s := range v.clock.Stretches(a.Row, a.elapsed()) {
		before, all = before+max(0, hours.Work(s.Start, min(s.End, point))), all+hours.Work(s.Start, s.End)
	}
	return float64(before) / float64(max(all, 1))
}
