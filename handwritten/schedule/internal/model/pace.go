package model

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// PersonOf returns a resource's Person, where unit is the amount of someone who works full time.
func PersonOf(r *Resource, unit int64) int64 {
	trial := Resource{Capacity: r.Capacity, Steps: r.Steps, Person: min(r.Most(), unit)}
	for range trial.Shortfalls(-Forever, Forever) {
		return trial.Person
	}
	return 0
}

// Yields reports whether a resource that fills a need gives what it has, where that is less than the need's amount.
func (p *Problem) Yields(need *Need, resource int) bool {
	return need.Shares && need.Amount == p.Resources[resource].Person
}

// Paced reports whether some crew may take longer over a mode than its Duration.
func (p *Problem) Paced(mode *Mode) bool {
	return mode.Duration > 0 && slices.ContainsFunc(mode.Needs, func(need Need) bool {
		return need.Shares && slices.ContainsFunc(need.Resources, func(r int) bool { return p.Yields(&need, r) })
	})
}

// Shortfalls yields, in order, the stretches between two points in which a resource has
// some capacity but less than its Person, each with what it lacks of that.
func (r *Resource) Shortfalls(from, to Time) iter.Seq2[Segment, int64] {
	return func(yield func(Segment, int64) bool) {
		for stretch, capacity := range r.capacities(from, to) {
			if capacity > 0 && capacity < r.Person && !yield(stretch, r.Person-capacity) {
				return
			}
		}
	}
}

// Given returns a resource's holds, in order of start, with those that yield cut into the amounts that they really have.
func (r *Resource) Given(holds []Hold) []Hold {
	if !slices.ContainsFunc(holds, func(hold Hold) bool { return hold.Yields }) {
		return holds
	}
	var parts []Hold
	for _, rest := range holds {
		if rest.Yields {
			for short, lack := range r.Shortfalls(rest.Start, rest.End) {
				parts = append(parts, Hold{Segment{rest.Start, short.Start}, rest.Activity, rest.Amount, false}, Hold{short, rest.Activity, rest.Amount - lack, false})
				rest.Start = short.End
			}
		}
		parts = append(parts, rest)
	}
	slices.SortStableFunc(parts, func(a, b Hold) int { return cmp.Compare(a.Start, b.Start) })
	return slices.DeleteFunc(parts, func(part Hold) bool { return part.Start == part.End })
}

// RoundedUp returns a resource as work that yields sees it: whoever is there at all is a whole Person.
func (r *Resource) RoundedUp() *Resource {
	up := func(capacity int64) int64 { return max(capacity, min(capacity, 1)*r.Person) }
	whole := *r
	whole.Capacity, whole.Steps = up(r.Capacity), slices.Clone(r.Steps)
	for k := range whole.Steps {
		whole.Steps[k].Capacity = up(whole.Steps[k].Capacity)
	}
	return &whole
}

// Limits yields each capacity that some of a resource's holds must keep to, with those holds. All
// must fit it rounded up, and those that do not yield must also fit it as it is.
func (r *Resource) Limits(holds []Hold) iter.Seq2[*Resource, []Hold] {
	return func(yield func(*Resource, []Hold) bool) {
		yields := func(hold Hold) bool { return hold.Yields }
		if !slices.ContainsFunc(holds, yields) {
			yield(r, holds)
		} else if yield(r.RoundedUp(), holds) {
			yield(r, slices.DeleteFunc(slices.Clone(holds), yields))
		}
	}
}

// Pace maps the time that a crew has worked to the effort that it has done, of which one tick at full pace does Full.
type Pace struct {
	Full int64
	// stages are in order, but for the first, which has no start.
	stages []stage
}

// stage does rate in each tick from a time on, by which done is done.
type stage struct {
	from       Time
	rate, done int64
}

// PaceOf returns the pace of a crew in a mode, or nil if that is always full. worked gives the time worked by a point.
func (p *Problem) PaceOf(mode *Mode, crew []Assignment, worked func(point Time) Time) *Pace {
	var full, factor int64
	var changes []Step
	for _, member := range crew {
		// The crew of a warm start, or of the mode that was chosen, may be tried in another.
		if member.Amount == 0 || member.Need >= len(mode.Needs) || !mode.Needs[member.Need].Shares {
			continue
		}
		if full += member.Amount; p.Yields(&mode.Needs[member.Need], member.Resource) {
			for short, lack := range p.Resources[member.Resource].Shortfalls(-Forever, Forever) {
				changes, factor = append(changes, Step{short.Start, -lack}, Step{short.End, lack}), GCD(factor, lack)
			}
		}
	}
	if changes == nil || mode.Duration == 0 {
		return nil
	}
	factor = GCD(factor, full)
	pace := &Pace{Full: full / factor}
	slices.SortFunc(changes, func(a, b Step) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(b.Capacity, a.Capacity)) })
	pace.stages = []stage{{rate: pace.Full}}
	for _, change := range changes {
		switch last := &pace.stages[len(pace.stages)-1]; change.From {
		case -Forever:
			last.rate += change.Capacity / factor
		case Forever:
		default:
			from := min(worked(change.From), pace.Reach())
			pace.stages = append(pace.stages, stage{from, last.rate + change.Capacity/factor, last.done + last.rate*(from-last.from)})
		}
	}
	return pace
}

// Reach is the most time worked for which the effort can be counted.
func (p *Pace) Reach() Time { return Forever / p.Full }

// Done returns the effort that is done by some time worked.
func (p *Pace) Done(worked Time) int64 {
	worked = min(max(worked, -p.Reach()), p.Reach())
	s := &p.stages[sort.Search(len(p.stages)-1, func(k int) bool { return p.stages[k+1].from > worked })]
	return s.done + s.rate*(worked-s.from)
}

// Worked returns the least time worked by which some effort is done.
func (p *Pace) Worked(done int64) Time {
	s := &p.stages[sort.Search(len(p.stages)-1, func(k int) bool { return p.stages[k+1].done >= done })]
	rest := done - s.done
	return s.from + rest/s.rate + min(max(rest%s.rate, 0), 1)
}

// Hours is when an activity can be worked on. Its Add and Work count work at
// full pace, which takes longer while a member of the crew gives less.
type Hours struct {
	calendar.Hours
	pace *Pace
}

// Add returns when work that begins at t is done. Negative work gives when it must start, to be done by t.
func (h Hours) Add(t, work Time) Time {
	if h.pace == nil || work == 0 {
		return h.Hours.Add(t, work)
	}
	worked := h.Hours.Work(0, t)
	done := h.pace.Done(worked) + min(max(work, -h.pace.Reach()), h.pace.Reach())*h.pace.Full
	if work > 0 {
		return h.Hours.Add(t, min(h.pace.Worked(done), Forever)-worked)
	}
	return h.Hours.Add(t, h.pace.Worked(done+1)-1-worked)
}

// Work returns the whole ticks of work that are done from one point to another; negative if to comes first.
func (h Hours) Work(from, to Time) Time {
	if h.pace == nil {
		return h.Hours.Work(from, to)
	}
	return (h.pace.Done(h.Hours.Work(0, to)) - h.pace.Done(h.Hours.Work(0, from))) / h.pace.Full
}
