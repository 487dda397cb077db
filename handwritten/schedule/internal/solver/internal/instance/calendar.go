package instance

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Calendar is the part of an instance's time in which something works: a monotone
// map from times to amounts of work. A nil one always works. Every one does before
// time 0 and after [Instance.Window].
type Calendar struct {
	// Run k lasts from starts[k] to ends[k], and time t in it has index t+shifts[k].
	// The first has no start and the last no end.
	starts, ends, shifts []Time
	// idle is the sum of its pauses, and jump the most that its index ever leaps,
	// as that of elapsed hours does when clocks go back.
	idle, jump Time
	// parts is set, and nothing else, for one from [Together].
	parts []*Calendar
	// pace is set, with base and nothing else, for one from [Calendar.slowed].
	pace *model.Pace
	base *Calendar
}

// slowed returns a calendar whose index is the effort that is done at a pace, which may be nil, in the hours of c.
func (c *Calendar) slowed(pace *model.Pace) *Calendar {
	if pace == nil {
		return c
	}
	return &Calendar{pace: pace, base: c}
}

// IsSlowed reports whether the calendar has a pace.
func (c *Calendar) IsSlowed() bool { return c != nil && c.pace != nil }

// Hours returns the calendar without its pace.
func (c *Calendar) Hours() *Calendar {
	if !c.IsSlowed() {
		return c
	}
	return c.base
}

// Effort returns by how much some work raises the index.
func (c *Calendar) Effort(work Time) Time {
	if !c.IsSlowed() {
		return work
	}
	return work * c.pace.Full
}

func newCalendar() *Calendar {
	return &Calendar{starts: []Time{-2 * Never}, ends: []Time{2 * Never}, shifts: []Time{0}}
}

// pause stops work for a stretch that is later than every other, and then has the index leap.
func (c *Calendar) pause(from, to, leap Time) {
	last := len(c.ends) - 1
	c.idle, c.jump = c.idle+to-from, max(c.jump, leap)
	if from == c.starts[last] {
		c.starts[last], c.shifts[last] = to, c.shifts[last]-(to-from)+leap
		return
	}
	c.starts, c.ends, c.shifts = append(c.starts, to), append(c.ends, c.ends[last]), append(c.shifts, c.shifts[last]-(to-from)+leap)
	c.ends[last] = from
}

// And returns the time in which both calendars work.
func (c *Calendar) And(other *Calendar) *Calendar {
	switch {
	case c == nil || c == other:
		return other
	case other == nil:
		return c
	}
	both := newCalendar()
	size := max(len(c.ends), len(other.ends)) + 4
	both.starts, both.ends, both.shifts = slices.Grow(both.starts, size), slices.Grow(both.ends, size), slices.Grow(both.shifts, size)
	// Pause k is the one before run k.
	for a, b := 1, 1; a < len(c.ends) || b < len(other.ends); {
		var from, to Time
		if b == len(other.ends) || a < len(c.ends) && c.ends[a-1] < other.ends[b-1] {
			from, to, a = c.ends[a-1], c.starts[a], a+1
		} else {
			from, to, b = other.ends[b-1], other.starts[b], b+1
		}
		if from = max(from, both.starts[len(both.starts)-1]); from < to {
			both.pause(from, to, 0)
		}
	}
	return both
}

// maxTogether bounds the parts of a calendar, and shortRuns is how many runs are quicker to list than to walk.
const maxTogether, shortRuns = 8, 40

// Together returns the time in which several calendars all work. If that is long, and need not
// be listed, it is not: a large plan has thousands of crews. Only its spans can then be asked for.
func Together(calendars []*Calendar, listed bool) (all *Calendar) {
	size := 0
	for _, c := range calendars {
		size += c.Size()
	}
	if len(calendars) > 1 && len(calendars) <= maxTogether && size > shortRuns && !listed {
		return &Calendar{parts: calendars}
	}
	for _, c := range calendars {
		all = all.And(c)
	}
	return all
}

// walk is [Calendar.Span] for one that has parts.
func (c *Calendar) walk(from, work Time) (start, end Time) {
	var runs [maxTogether]int
	for k, part := range c.parts {
		runs[k] = part.run(from)
	}
	for start = -Never; ; from = max(from, end) {
		end = 2 * Never
		for k, part := range c.parts {
			for part.ends[runs[k]] <= from {
				runs[k]++
			}
			from, end = max(from, part.starts[runs[k]]), min(end, part.ends[runs[k]])
		}
		if from >= end {
			continue
		}
		if start == -Never {
			start = from
		}
		if work <= end-from {
			return start, from + work
		}
		work -= end - from
	}
}

// SpanBack returns when some work, which is more than none, starts and ends if it ends as late as it can by a time.
func (c *Calendar) SpanBack(until, work Time) (start, end Time) {
	if c == nil || c.parts == nil {
		index := c.Index(until)
		return c.Start(index - c.Effort(work)), c.Finish(index)
	}
	var runs [maxTogether]int
	for k, part := range c.parts {
		runs[k] = part.run(until)
	}
	for end = -Never; ; until = min(until, start) {
		start = -2 * Never
		for k, part := range c.parts {
			for part.starts[runs[k]] >= until {
				runs[k]--
			}
			start, until = max(start, part.starts[runs[k]]), min(until, part.ends[runs[k]])
		}
		if start >= until {
			continue
		}
		if end == -Never {
			end = until
		}
		if work <= until-start {
			return until - work, end
		}
		work -= until - start
	}
}

// Size returns the number of its runs of work.
func (c *Calendar) Size() int {
	if c = c.Hours(); c == nil {
		return 0
	}
	return len(c.ends)
}

// run returns the last run that starts by t.
func (c *Calendar) run(t Time) (k int) {
	for size := len(c.starts); size > 1; size -= size / 2 {
		if half := k + size/2; c.starts[half] <= t {
			k = half
		}
	}
	return k
}

// Index returns the work done by t.
func (c *Calendar) Index(t Time) Time {
	if c == nil {
		return t
	}
	if c.pace != nil {
		return c.pace.Done(c.base.Index(t))
	}
	k := c.run(t)
	return min(t, c.ends[k]) + c.shifts[k]
}

// Finish returns the first time by which the work done is index.
func (c *Calendar) Finish(index Time) Time {
	if c == nil {
		return index
	}
	if c.pace != nil {
		return c.base.Finish(min(c.pace.Worked(index), Never))
	}
	k := 0
	for size := len(c.starts); size > 1; size -= size / 2 {
		if half := k + size/2; c.ends[half-1]+c.shifts[half-1] < index {
			k = half
		}
	}
	return max(index-c.shifts[k], c.starts[k])
}

// Start returns the last time by which the work done is index.
func (c *Calendar) Start(index Time) Time { return c.Finish(index+1) - 1 }

// Span returns when some work starts and ends, if it starts as soon as it can from a time on.
func (c *Calendar) Span(from, work Time) (start, end Time) {
	if c == nil {
		return from, from + work
	}
	if c.parts != nil {
		return c.walk(from, work)
	}
	if c.pace != nil {
		start, _ = c.base.Span(from, 0)
		return start, max(start, c.Finish(c.Index(start)+c.Effort(work)))
	}
	k := c.run(from)
	if from >= c.ends[k] {
		k++
		from = c.starts[k]
	}
	if end = from + work; end > c.ends[k] {
		end = c.Finish(end + c.shifts[k])
	}
	return from, end
}

// Least returns the least time from one moment to another that has so much more work done, which may be negative.
func (c *Calendar) Least(work Time) Time {
	switch c = c.Hours(); {
	case c == nil:
		return work
	case work > 0:
		return max(work-c.jump, 0)
	}
	return work - c.idle - c.jump
}

// Most returns the most time that some work can take at full pace.
func (c *Calendar) Most(work Time) Time {
	if c = c.Hours(); c == nil || work == 0 {
		return work
	}
	return work + c.idle
}

// Shift maps a time to the one by which Lag more work is done: counted up to the
// first on In, and to the second on Out.
type Shift struct {
	In, Out *Calendar
	Lag     Time
	// Opening takes the time at which work next starts, and not that at which it stopped.
	Opening bool
}

// At applies the map.
func (s *Shift) At(t Time) Time {
	if s.Opening {
		return s.Out.Start(s.In.Index(t) + s.Lag)
	}
	return s.Out.Finish(s.In.Index(t) + s.Lag)
}

// Least returns the first time that is mapped to t or later.
func (s *Shift) Least(t Time) Time {
	if s.Opening {
		return s.In.Finish(s.Out.Index(t) - s.Lag)
	}
	return s.In.Finish(s.Out.Index(t-1) + 1 - s.Lag)
}
