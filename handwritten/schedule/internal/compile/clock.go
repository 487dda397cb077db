package compile

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Clock converts between the times of a request and ticks.
type Clock interface {
	Span(span gen.Span, elapsed bool) (int64, error)
	// Moment reads a date without a time as the start of that day, or its end.
	Moment(moment gen.Moment, end bool) (model.Time, error)
	// Units returns a point in time units from the start, and Length a span in time units.
	Units(point model.Time) float64
	Length(ticks int64, elapsed bool) float64
	// Format returns a point as a date, or "" if there are no dates.
	Format(point model.Time) string
}

// counter is the clock of a problem without a start date.
type counter struct {
	*scale
	// unit and day are in seconds.
	unit, day float64
}

func newCounter(options *gen.Constraints) *counter {
	c := &counter{scale: newScale(1e12, 1<<53), day: 24 * 3600}
	if options.HoursPerDay != nil {
		c.day = *options.HoursPerDay * 3600
	}
	c.unit = map[gen.TimeUnit]float64{gen.TimeUnitDay: c.day, gen.TimeUnitHour: 3600, gen.TimeUnitMinute: 60}[options.TimeUnitOrDefault()]
	return c
}

// longestSpan keeps a sum of spans countable.
const longestSpan = 1e15

func (c *counter) Span(span gen.Span, _ bool) (int64, error) {
	var units float64
	switch s := span.(type) {
	case gen.SpanNumber:
		units = float64(s)
	case gen.SpanString:
		var err error
		if units, err = c.parse(string(s)); err != nil {
			return 0, err
		}
	}
	if math.Abs(units) > longestSpan {
		return 0, fmt.Errorf("%g is longer than the limit of %g time units", units, float64(longestSpan))
	}
	c.size += math.Abs(units)
	return c.ticks(units), nil
}

func (c *counter) Moment(moment gen.Moment, end bool) (model.Time, error) {
	var units float64
	switch m := moment.(type) {
	case gen.MomentNumber:
		units = float64(m)
	case gen.MomentString:
		var err error
		if units, err = c.parse(string(m)); err != nil {
			return 0, fmt.Errorf("%q is not a number of time units; a date needs constraints.start_date", string(m))
		}
	}
	if !end {
		// A far deadline binds nothing, so it need not be counted exactly. A far start must be.
		if units > longestSpan {
			return 0, fmt.Errorf("%g is later than the limit of %g time units", units, float64(longestSpan))
		}
		c.size = max(c.size, units)
	}
	return c.ticks(units), nil
}

// parse reads an ISO 8601 duration as time units.
func (c *counter) parse(text string) (float64, error) {
	seconds, err := dated.ParseSpan(text, c.day, 7)
	if seconds < 1e9 {
		seconds = math.Round(seconds*1e6) / 1e6
	}
	return seconds / c.unit, err
}

func (c *counter) Units(point model.Time) float64     { return c.units(point) }
func (c *counter) Length(ticks int64, _ bool) float64 { return c.units(ticks) }
func (c *counter) Format(model.Time) string           { return "" }

// quotedNumber reads a number that a client sent as a string. Eight digits could be a date, and are left.
func quotedNumber(text string, couldBeDate bool) (float64, bool) {
	text = strings.TrimSpace(text)
	if strings.Trim(text, "0123456789.-") != "" || couldBeDate && len(text) == len("20060102") {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}
