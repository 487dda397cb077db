package calendar

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

// Span is the time from From up to, but not including, To.
type Span struct{ From, To Time }

// Shift is a span counted from the midnight of the day on which it starts. It may end on the next day.
type Shift Span

// Hours returns the shift's two times of day, as [ParseShift] reads them.
func (s Shift) Hours() (from, to string) { return timeOfDay(s.From), timeOfDay(s.To) }

func timeOfDay(t Time) string {
	switch {
	case t == Day:
		return "24:00"
	case t%Minute != 0:
		return t.Clock().Format(time.TimeOnly)
	}
	return t.Clock().Format("15:04")
}

// Week holds the shifts of each [time.Weekday].
type Week [7][]Shift

// Exception gives the days from First to Last, both midnights, other shifts: none for a holiday.
type Exception struct {
	First, Last Time
	Shifts      []Shift
	// Skip marks the weekdays that the exception leaves alone.
	Skip [7]bool
}

// Definition says when work is done.
type Definition struct {
	Week Week
	// Exceptions override the week, and later ones earlier ones.
	Exceptions []Exception
	// TimeOff is taken out of whatever the week and the exceptions give.
	TimeOff []*Events
	// Budget, unless nil, is shared with other calendars.
	Budget *Budget
}

// Budget bounds the time and memory that some calendars take together. Its zero value is unspent.
type Budget struct{ spent atomic.Int64 }

// maxPeriods is a budget's size, in days, shifts and occurrences worked out.
const maxPeriods = 10_000_000

func (b *Budget) spend(periods int) error {
	if b != nil && b.spent.Add(int64(periods)) > maxPeriods {
		return fmt.Errorf("the calendars come to more than %d days, shifts and events over the plan's length; use fewer different ones", maxPeriods)
	}
	return nil
}

// MondayToFriday returns a week with those shifts.
func MondayToFriday(shifts ...Shift) Week {
	return Week{nil, shifts, shifts, shifts, shifts, shifts, nil}
}

// Standard returns Monday to Friday, 09:00 to 17:00.
func Standard() Definition { return Definition{Week: MondayToFriday(Shift{9 * Hour, 17 * Hour})} }

// UsualShifts returns the shifts that most working days have; of equally common ones, the longest.
func (w Week) UsualShifts() []Shift {
	var usual []Shift
	most := 0
	for _, shifts := range w {
		count := 0
		for _, other := range w {
			if len(shifts) > 0 && slices.Equal(shifts, other) {
				count++
			}
		}
		if count > most || count == most && Length(shifts) > Length(usual) {
			usual, most = shifts, count
		}
	}
	return usual
}

// Length returns the seconds of work in shifts, counting an overlap once.
func Length(shifts []Shift) int64 {
	var total Time
	for _, span := range merge(place(nil, 0, shifts)) {
		total += span.To - span.From
	}
	return int64(total)
}

// spans returns the working time inside window, whose ends are midnights.
func (d Definition) spans(window Span) ([]Span, error) {
	first := window.From - Day // A night shift can reach into the window.
	cost := len(d.Exceptions) + int((window.To-first)/Day)*len(d.Week.UsualShifts())
	for _, e := range d.Exceptions {
		cost += int(max(min(e.Last, window.To)-max(e.First, first), 0)/Day) * (1 + len(e.Shifts))
	}
	if err := d.Budget.spend(cost); err != nil {
		return nil, err
	}
	overriding := make([]*Exception, (window.To-first)/Day)
	for i, e := range d.Exceptions {
		for day := max(e.First, first); day <= e.Last && day < window.To; day += Day {
			if !e.Skip[day.Weekday()] {
				overriding[(day-first)/Day] = &d.Exceptions[i]
			}
		}
	}
	var spans []Span
	for i, e := range overriding {
		if day := first + Time(i)*Day; e != nil {
			spans = place(spans, day, e.Shifts)
		} else {
			spans = place(spans, day, d.Week[day.Weekday()])
		}
	}
	spans = intersect(merge(spans), []Span{window})
	for _, events := range d.TimeOff {
		off, err := events.timeOff(window, d.Budget)
		if err != nil {
			return nil, err
		}
		spans = intersect(spans, window.Without(off))
	}
	return spans, nil
}

func place(spans []Span, midnight Time, shifts []Shift) []Span {
	for _, shift := range shifts {
		spans = append(spans, Span{midnight + shift.From, midnight + shift.To})
	}
	return spans
}

// merge sorts spans in place and joins those that touch.
func merge(spans []Span) []Span {
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
	merged := spans[:0]
	for _, span := range spans {
		switch last := len(merged) - 1; {
		case span.To <= span.From:
		case last >= 0 && span.From <= merged[last].To:
			merged[last].To = max(merged[last].To, span.To)
		default:
			merged = append(merged, span)
		}
	}
	return merged
}

func intersect(a, b []Span) []Span {
	var both []Span
	for len(a) > 0 && len(b) > 0 {
		if common := (Span{max(a[0].From, b[0].From), min(a[0].To, b[0].To)}); common.From < common.To {
			both = append(both, common)
		}
		if a[0].To < b[0].To {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}

// Without returns what is left of the window between spans, which are in order.
func (window Span) Without(spans []Span) (gaps []Span) {
	for _, span := range append(intersect(spans, []Span{window}), Span{From: window.To}) {
		if window.From < span.From {
			gaps = append(gaps, Span{window.From, span.From})
		}
		window.From = span.To
	}
	return gaps
}
