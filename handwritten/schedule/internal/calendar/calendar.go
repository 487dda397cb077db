// Package calendar does arithmetic in working time.
//
// A [Calendar] numbers the seconds of work: [Calendar.Index] turns a [Time]
// into that number, and [Calendar.StartAt] and [Calendar.FinishAt] turn it
// back. Friday 17:00 and Monday 09:00 have the same index; the first is a
// finish and the second a start.
package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// HorizonYears is how far a calendar reaches on either side of its origin.
const HorizonYears = 100

// Calendar is working time. It is safe for concurrent use.
//
// Past its horizon every second counts as work, so that all its functions are
// total and monotonic. [Calendar.Check] says whether a result lies there.
type Calendar struct {
	origin Time
	// source is nil if the calendar never stops.
	source func(window Span) ([]Span, error)
	zone   *time.Location
	budget *Budget

	growing sync.Mutex
	table   atomic.Pointer[table]
}

// table is the working time of a window, which grows when a question falls outside it.
type table struct {
	window       Span
	starts, ends []Time
	// indexes holds the index of each start, and then that of the window's end.
	indexes []int64
	// err is why the window can grow no more.
	err error
}

// New returns the calendar of a definition. Index 0 is at origin.
func New(d Definition, origin Time) *Calendar { return newCalendar(origin, d.Budget, d.spans) }

// Continuous returns a calendar that never stops. With a zone it counts the
// seconds that really pass there; with nil, those of the wall clock.
func Continuous(origin Time, zone *time.Location) *Calendar {
	return &Calendar{origin: origin, zone: zone}
}

// Intersect returns the time in which all the calendars work. They share an origin.
func Intersect(first *Calendar, others ...*Calendar) *Calendar {
	if len(others) == 0 {
		return first
	}
	return newCalendar(first.origin, cmp.Or(first.budget, others[0].budget), func(window Span) ([]Span, error) {
		spans := []Span{window}
		for _, c := range append([]*Calendar{first}, others...) {
			spans = intersect(spans, c.Spans(window))
			if err := cmp.Or(c.Check(window.To), c.budget.spend(len(spans))); err != nil {
				return nil, err
			}
		}
		return spans, nil
	})
}

// Without returns the calendar less some time.
func (c *Calendar) Without(pauses []Span) *Calendar {
	pauses = merge(slices.Clone(pauses))
	return Intersect(c, newCalendar(c.origin, c.budget, func(window Span) ([]Span, error) { return window.Without(pauses), nil }))
}

func newCalendar(origin Time, budget *Budget, source func(Span) ([]Span, error)) *Calendar {
	c := &Calendar{origin: origin, source: source, budget: budget}
	midnight := origin.Midnight()
	c.table.Store(&table{window: Span{origin, origin}, indexes: []int64{0}})
	c.resize(c.table.Load(), Span{midnight - 32*Day, midnight + 512*Day})
	return c
}

// IsContinuous reports whether the calendar was made by [Continuous].
func (c *Calendar) IsContinuous() bool { return c.source == nil }

// Index returns the seconds of work between the origin and t; negative before the origin.
func (c *Calendar) Index(t Time) int64 {
	if c.source == nil {
		return c.instant(t) - c.instant(c.origin)
	}
	tb := c.cover(t)
	i, _ := slices.BinarySearch(tb.ends, t)
	switch {
	case t < tb.window.From:
		return tb.indexes[0] + int64(t-tb.window.From)
	case i == len(tb.ends):
		return tb.indexes[i] + int64(max(t-tb.window.To, 0))
	}
	return tb.indexes[i] + int64(max(t-tb.starts[i], 0))
}

// StartAt returns the latest time that has the index: when the next work starts.
func (c *Calendar) StartAt(index int64) Time {
	if c.source == nil {
		return c.reading(c.instant(c.origin) + index)
	}
	return c.second(index)
}

// FinishAt returns the earliest time that has the index: when the last work stopped.
func (c *Calendar) FinishAt(index int64) Time {
	if c.source == nil {
		return c.StartAt(index)
	}
	return c.second(index-1) + 1
}

// Work returns the seconds of work from one time to another; negative if to comes first.
func (c *Calendar) Work(from, to Time) int64 { return c.Index(to) - c.Index(from) }

// Add returns when work that begins at t stops. Negative work gives when it must start, to stop at t.
func (c *Calendar) Add(t Time, work int64) Time {
	switch {
	case work > 0:
		return c.FinishAt(c.Index(t) + work)
	case work < 0:
		return c.StartAt(c.Index(t) + work)
	}
	return t
}

// Spans returns the working time inside window, in order.
func (c *Calendar) Spans(window Span) []Span {
	if window.To <= window.From {
		return nil
	}
	if c.source == nil {
		return []Span{window}
	}
	c.cover(window.From)
	tb := c.cover(window.To)
	var spans []Span
	i, _ := slices.BinarySearch(tb.ends, window.From+1)
	for ; i < len(tb.starts) && tb.starts[i] < window.To; i++ {
		spans = append(spans, Span{max(tb.starts[i], window.From), min(tb.ends[i], window.To)})
	}
	return spans
}

// Gaps returns the time off inside window, in order.
func (c *Calendar) Gaps(window Span) []Span { return window.Without(c.Spans(window)) }

// Horizon returns the time that the calendar can describe.
func (c *Calendar) Horizon() Span {
	return Span{(c.origin - HorizonYears*year).Midnight(), (c.origin + HorizonYears*year).Midnight()}
}

// Check returns an error if the calendar does not reach t.
func (c *Calendar) Check(t Time) error {
	if horizon := c.Horizon(); t < horizon.From || t > horizon.To {
		return fmt.Errorf("calendars reach %d years from the start date, and the work does not fit in their working time", HorizonYears)
	}
	if c.source != nil {
		if tb := c.cover(t); t <= tb.window.From || t >= tb.window.To {
			return tb.err
		}
	}
	return nil
}

// second returns when the second of work with that index begins.
func (c *Calendar) second(index int64) Time {
	tb := c.table.Load()
	for index < tb.indexes[0] && c.grow(tb, false) || index >= tb.indexes[len(tb.starts)] && c.grow(tb, true) {
		tb = c.table.Load()
	}
	i, _ := slices.BinarySearch(tb.indexes, index+1)
	switch {
	case i == 0:
		return tb.window.From + Time(index-tb.indexes[0])
	case i > len(tb.starts):
		return tb.window.To + Time(index-tb.indexes[i-1])
	}
	return tb.starts[i-1] + Time(index-tb.indexes[i-1])
}

func (c *Calendar) cover(t Time) *table {
	tb := c.table.Load()
	for (t < tb.window.From || t > tb.window.To) && c.grow(tb, t > tb.window.To) {
		tb = c.table.Load()
	}
	return tb
}

// grow widens one side of the window, and reports whether there is a newer table than tb.
func (c *Calendar) grow(tb *table, forward bool) bool {
	window, horizon, midnight := tb.window, c.Horizon(), c.origin.Midnight()
	if forward {
		window.To = min(midnight+4*(window.To-midnight), horizon.To)
	} else {
		window.From = max(midnight-8*(midnight-window.From), horizon.From)
	}
	if tb.err != nil || window == tb.window {
		return false
	}
	c.resize(tb, window)
	return true
}

func (c *Calendar) resize(old *table, window Span) {
	c.growing.Lock()
	defer c.growing.Unlock()
	if c.table.Load() != old {
		return
	}
	spans, err := c.source(window)
	if err != nil {
		failed := *old
		failed.err = err
		c.table.Store(&failed)
		return
	}
	tb := &table{window: window, starts: make([]Time, len(spans)), ends: make([]Time, len(spans)), indexes: make([]int64, len(spans)+1)}
	for _, span := range spans {
		tb.indexes[0] -= int64(max(min(span.To, c.origin)-span.From, 0))
	}
	for i, span := range spans {
		tb.starts[i], tb.ends[i] = span.From, span.To
		tb.indexes[i+1] = tb.indexes[i] + int64(span.To-span.From)
	}
	c.table.Store(tb)
}

// instant is monotonic: readings that the clock skips all stand for the moment of the change.
func (c *Calendar) instant(t Time) int64 {
	if c.zone == nil {
		return int64(t)
	}
	at := t.In(c.zone)
	if FromClock(at) != t {
		at, _ = at.ZoneBounds()
	}
	return at.Unix()
}

// reading is monotonic too: it stands still while the clock repeats an hour.
func (c *Calendar) reading(instant int64) Time {
	if c.zone == nil {
		return Time(instant)
	}
	at := time.Unix(instant, 0).In(c.zone)
	t := FromClock(at)
	if t.In(c.zone).Unix() != instant {
		change, _ := at.ZoneBounds()
		return FromClock(change.Add(-time.Second)) + 1
	}
	return t
}
