package dated

import (
	"math"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// loadBound returns a time before which some resource cannot have done the work that needs it.
func (n *network) loadBound(early *times) calendar.Time {
	own := n.loadBoundOn(early, func(c *calendar.Calendar) *calendar.Calendar { return c })
	// Work on calendars that lie inside the project's can be added up on that one.
	window := calendar.Span{From: n.Start, To: n.loadBoundOn(early, func(*calendar.Calendar) *calendar.Calendar { return n.Calendar })}
	if window.To <= max(own, early.finish()) || window.To > n.Calendar.Horizon().To {
		return own
	}
	counted := map[*calendar.Calendar]*calendar.Calendar{n.Calendar: n.Calendar}
	return max(own, n.loadBoundOn(early, func(c *calendar.Calendar) *calendar.Calendar {
		if counted[c] == nil {
			counted[c] = n.Calendar
			for _, span := range c.Spans(window) {
				if n.Calendar.Work(span.From, span.To) < int64(span.To-span.From) {
					counted[c] = c
					break
				}
			}
		}
		return counted[c]
	}))
}

// loadBoundOn adds up each resource's work by the calendar that it is counted on.
func (n *network) loadBoundOn(early *times, countedOn func(*calendar.Calendar) *calendar.Calendar) calendar.Time {
	type load struct {
		resource int
		calendar *calendar.Calendar
	}
	work, first := map[load]float64{}, map[load]calendar.Time{}
	for i, a := range n.Base.Activities {
		if len(a.Modes) > 1 || n.timing(i).overrides() || early.start[i] < n.Start {
			continue
		}
		for _, d := range n.holds(i, 0) {
			resource := n.Base.Resources[d.Resource]
			if resource.Budget || d.Amount == 0 {
				continue
			}
			key := load{d.Resource, countedOn(n.calendarOf(i, 0))}
			if from, known := first[key]; !known || early.start[i] < from {
				first[key] = early.start[i]
			}
			work[key] += float64(d.Amount) / float64(resource.Capacity) * float64(n.remaining(i, 0))
		}
	}
	bound := anytime
	for key, seconds := range work {
		// Rounding must not lift the bound past the truth.
		bound = max(bound, key.calendar.Add(first[key], int64(math.Ceil(seconds*(1-1e-12)))))
	}
	return bound
}
