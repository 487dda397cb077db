package calendar

import (
	"cmp"
	"slices"
)

// Hours is the time in which some calendars all work. It counts in points: seconds
// since their common origin. In the zero value every second is work.
//
// Unlike [Intersect] it keeps no table, so it costs nothing to make one for each
// crew of a large plan. A question then takes time in proportion to its shifts.
type Hours struct {
	first *Calendar
	rest  []*Calendar
}

// HoursOf returns the hours of one calendar, which may be nil.
func HoursOf(c *Calendar) Hours { return Hours{first: c} }

// And returns the hours in which c, unless it is nil, works too.
func (h Hours) And(c *Calendar) Hours {
	switch {
	case c == nil || c == h.first || slices.Contains(h.rest, c):
		return h
	case h.first == nil || h.first.IsContinuous():
		return Hours{first: c}
	case c.IsContinuous():
		return h
	}
	return Hours{h.first, append(slices.Clip(h.rest), c)}
}

// IsAlways reports whether h has no calendar.
func (h Hours) IsAlways() bool { return h.first == nil }

// IsContinuous reports whether h has a calendar that never stops.
func (h Hours) IsContinuous() bool { return h.first != nil && h.first.IsContinuous() }

// Is reports whether h is the hours of c alone.
func (h Hours) Is(c *Calendar) bool { return h.first == c && h.rest == nil }

// Calendars lists those that must all work. h must have one.
func (h Hours) Calendars() []*Calendar { return append([]*Calendar{h.first}, h.rest...) }

// Next returns when work next goes on, at t or after it.
func (h Hours) Next(t int64) int64 {
	switch c := h.first; {
	case c == nil:
		return t
	case h.rest == nil:
		return int64(c.StartAt(c.Index(c.origin+Time(t))) - c.origin)
	}
	from, _ := h.run(t, 1)
	return from
}

// Prev returns when work last went on, at t or before it.
func (h Hours) Prev(t int64) int64 {
	switch c := h.first; {
	case c == nil:
		return t
	case h.rest == nil:
		return int64(c.FinishAt(c.Index(c.origin+Time(t))) - c.origin)
	}
	from, _ := h.run(-t, -1)
	return -from
}

// Add returns when work that begins at t stops. Negative work gives when it must start, to stop at t.
func (h Hours) Add(t, work int64) int64 {
	switch c := h.first; {
	case c == nil || work == 0:
		return t + work
	case h.rest == nil:
		return int64(c.Add(c.origin+Time(t), work) - c.origin)
	}
	sign := min(max(work, -1), 1)
	for t, work = sign*t, sign*work; ; {
		from, to := h.run(t, sign)
		if work <= to-from {
			return sign * (from + work)
		}
		t, work = to, work-(to-from)
	}
}

// Work returns the seconds of work from one point to another; negative if to comes first.
func (h Hours) Work(from, to int64) (work int64) {
	switch c := h.first; {
	case c == nil:
		return to - from
	case h.rest == nil:
		return c.Work(c.origin+Time(from), c.origin+Time(to))
	case to < from:
		return -h.Work(to, from)
	}
	for from < to {
		start, end := h.run(from, 1)
		work, from = work+max(min(end, to)-start, 0), end
	}
	return work
}

// Check returns an error if a calendar does not reach t.
func (h Hours) Check(t int64) error {
	if h.first == nil {
		return nil
	}
	err := h.first.Check(h.first.origin + Time(t))
	for _, c := range h.rest {
		err = cmp.Or(err, c.Check(c.origin+Time(t)))
	}
	return err
}

// run returns the first unbroken work from t on. With a sign of -1 time runs backwards, and all points are negated.
func (h Hours) run(t, sign int64) (from, to int64) {
	for {
		from, to = h.first.run(t, sign)
		for _, c := range h.rest {
			start, end := c.run(from, sign)
			from, to = start, min(to, end)
		}
		// A later calendar may have moved the start past the end of an earlier one's work.
		if from < to {
			return from, to
		}
		t = from
	}
}

// run is as [Hours.run], for a calendar that stops.
func (c *Calendar) run(t, sign int64) (from, to int64) {
	at := c.origin + Time(sign*t)
	second := c.Index(at) + min(sign, 0)
	begins := c.second(second)
	tb := c.table.Load()
	span := Span{tb.window.To, c.origin + endless}
	if k, _ := slices.BinarySearch(tb.ends, begins+1); begins < tb.window.From {
		span = Span{c.origin - endless, tb.window.From}
	} else if k < len(tb.ends) {
		span = Span{tb.starts[k], tb.ends[k]}
	}
	if sign < 0 {
		return int64(c.origin - begins - 1), int64(c.origin - span.From)
	}
	return int64(begins - c.origin), int64(span.To - c.origin)
}

// Origin returns the time that has index 0, and is point 0.
func (c *Calendar) Origin() Time { return c.origin }

// Union returns the time in which any of some calendars works. They share an origin, and all of them stop.
func Union(calendars []*Calendar) *Calendar {
	return newCalendar(calendars[0].origin, nil, func(window Span) (spans []Span, err error) {
		for _, c := range calendars {
			if spans = merge(append(spans, c.Spans(window)...)); err == nil {
				err = c.Check(window.To)
			}
		}
		return spans, err
	})
}
