package request

import (
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Times returns the start and end of a row of a plan that was made before.
func (c *Clock) Times(row *gen.Row) (start, end model.Time) {
	return c.Point(row.Start, row.StartDate), c.Point(row.End, row.EndDate)
}

// Point reads a time as a row has it. The date decides, since a new holiday changes what the number means.
func (c *Clock) Point(units float64, date *string) model.Time {
	if date == nil || !c.Dated() {
		point, _ := c.Moment(gen.MomentNumber(units), true) // an end that is a number is never refused
		return point
	}
	point, _ := c.point(*date, false) // a clock wrote it
	if c.Zone != nil && c.Format(point-1) == *date {
		// The date is that of a change of the clocks, and stands for every reading that it skips.
		if exact := c.pointAfter(c.Ticks(units, false), false); c.Format(exact) == *date {
			return exact
		}
	}
	return point
}

// Stretch is a time in which the same resources work on an activity without a pause.
type Stretch struct {
	Start, End model.Time
	// Work is in the activity's own hours.
	Work      model.Time
	Resources map[string]float64
	// Resumes is set if it follows a pause for other work, which may lie wholly in the activity's time off.
	Resumes bool
}

// Stretches returns a row's segments, or else its whole span.
func (c *Clock) Stretches(row *gen.Row, elapsed bool) []Stretch {
	if len(row.Segments) == 0 {
		start, end := c.Times(row)
		return []Stretch{{start, end, c.Ticks(row.Duration, elapsed), row.Resources, false}}
	}
	stretches := make([]Stretch, len(row.Segments))
	for k, s := range row.Segments {
		if stretches[k] = (Stretch{c.Point(s.Start, s.StartDate), c.Point(s.End, s.EndDate), c.Ticks(s.Duration, elapsed), s.Resources, false}); s.Resources == nil {
			stretches[k].Resources = row.Resources
		}
		stretches[k].Resumes = k > 0 && maps.Equal(stretches[k-1].Resources, stretches[k].Resources)
	}
	return stretches
}

// HoursOf returns when an activity is worked on by some resources, as [Clock.activityCalendar] does.
// It keeps no table, so there may be one for every crew of a large plan.
func (c *Clock) HoursOf(a *gen.Activity, resources map[string]float64) (hours calendar.Hours, err error) {
	if !c.Dated() {
		return hours, nil
	}
	names := slices.DeleteFunc(codec.Keys(resources), func(name string) bool { return c.budgets[name] && c.resources[name] == nil })
	if len(names) == 0 {
		days, err := c.activityCalendar(a, nil)
		return calendar.HoursOf(days), err
	}
	for k := range names {
		days, err := c.activityCalendar(a, names[k:k+1])
		if err != nil {
			return hours, err
		}
		hours = hours.And(days)
	}
	return hours, nil
}

// ResourceHours returns when a resource works: by its own calendar, or else the project's.
func (c *Clock) ResourceHours(name string) calendar.Hours {
	if own := c.resourceCalendar(name); own != nil {
		return calendar.HoursOf(own)
	}
	return c.Hours()
}

// CapacityStep is how much there is of a resource from a point on.
type CapacityStep struct {
	From     model.Time
	Capacity float64
}

// Capacities returns a resource's capacity in order of time. The first step is from the beginning of time.
func (c *Clock) Capacities(resource gen.Resource) ([]CapacityStep, error) {
	given, changes := resource.Capacity.(gen.CapacityArray)
	if !changes {
		return []CapacityStep{{-model.MaxTime, PeakCapacity(resource)}}, nil
	}
	byTime := map[model.Time]float64{-model.MaxTime: 0}
	for _, step := range given {
		from, err := c.Limit(step.From, false)
		if err != nil {
			return nil, err
		}
		if from.Time <= 0 {
			from.Time = -model.MaxTime
		}
		byTime[from.Time] = step.Capacity
	}
	steps := make([]CapacityStep, 0, len(byTime))
	for from, capacity := range sorted(byTime) {
		steps = append(steps, CapacityStep{from, capacity})
	}
	return steps, nil
}

// Available returns the work that a resource can do between two points, in time units.
func (c *Clock) Available(name string, steps []CapacityStep, from, to model.Time) (work float64) {
	hours := c.ResourceHours(name)
	for _, step := range slices.Backward(steps) {
		if start := max(from, step.From); start < to {
			work, to = work+step.Capacity*c.Length(hours.Work(start, to), false), start
		}
	}
	return work
}
