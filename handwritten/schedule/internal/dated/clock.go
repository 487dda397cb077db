package dated

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/sosodev/duration"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// longest is more seconds than any calendar reaches.
const longest = 2 * calendar.HorizonYears * 366 * calendar.Day

// Clock converts between a request's dates and durations and a [Problem]'s
// points and seconds. It is not safe for concurrent use.
type Clock struct {
	Start calendar.Time
	// Zone is nil if the request names none.
	Zone    *time.Location
	Project *calendar.Calendar
	// Unit is the seconds of work in a time unit, and Day those in a day.
	Unit, Day int64
	Rules     Rules

	calendars
	// elapsedUnit is the seconds in a time unit that ignores calendars.
	elapsedUnit int64
	daysInWeek  float64
}

// NewClock reads the dates and calendars of constraints that have a start date.
func NewClock(options *gen.Constraints, resources map[string]gen.Resource) (c *Clock, err error) {
	c = &Clock{}
	if options.TimeZone != nil {
		if c.Zone, err = calendar.LoadZone(*options.TimeZone); err != nil {
			return nil, fmt.Errorf("constraints.time_zone: %w", err)
		}
	}
	if c.Start, _, err = calendar.ParseTime(*options.StartDate, c.Zone); err != nil {
		return nil, fmt.Errorf("constraints.start_date: %w", err)
	}
	if err := c.readCalendars(options, resources); err != nil {
		return nil, err
	}
	week := c.project.definition.Week
	for _, shifts := range week {
		c.daysInWeek += float64(min(len(shifts), 1))
	}
	c.Project, c.Day = c.project.calendar, cmp.Or(calendar.Length(week.UsualShifts()), 8*calendar.Hour)
	if options.HoursPerDay != nil {
		c.Day = max(int64(math.Round(*options.HoursPerDay*calendar.Hour)), 1)
	}
	switch options.TimeUnitOrDefault() {
	case gen.TimeUnitHour:
		c.Unit, c.elapsedUnit = calendar.Hour, calendar.Hour
	case gen.TimeUnitMinute:
		c.Unit, c.elapsedUnit = calendar.Minute, calendar.Minute
	default:
		c.Unit, c.elapsedUnit = c.Day, calendar.Day
	}
	if options.Rules != nil {
		c.Rules = map[gen.Rules]Rules{gen.RulesMsproject: MSProject, gen.RulesPrimavera: Primavera}[*options.Rules]
	}
	return c, nil
}

// Span returns the seconds in a duration or a lag.
func (c *Clock) Span(span gen.Span, elapsed bool) (int64, error) {
	var seconds float64
	switch s := span.(type) {
	case gen.SpanNumber:
		seconds = float64(s) * float64(c.unit(elapsed))
	case gen.SpanString:
		var err error
		if seconds, err = c.parseSpan(string(s), elapsed); err != nil {
			return 0, err
		}
	}
	if math.Abs(seconds) > longest {
		return 0, fmt.Errorf("%v is longer than the %d years that calendars reach; leave out start_date to plan without dates", span, calendar.HorizonYears)
	}
	if whole := math.Round(seconds); math.Abs(seconds-whole) > 1e-3 {
		c.warn("with a start_date, durations and lags are rounded to whole seconds")
		if whole == 0 {
			return int64(math.Copysign(1, seconds)), nil
		}
	}
	return int64(math.Round(seconds)), nil
}

// WeekDays returns the working days in the project's week.
func (c *Clock) WeekDays() float64 { return cmp.Or(c.daysInWeek, 5) }

func (c *Clock) unit(elapsed bool) int64 {
	if elapsed {
		return c.elapsedUnit
	}
	return c.Unit
}

func (c *Clock) parseSpan(text string, elapsed bool) (float64, error) {
	if elapsed {
		return ParseSpan(text, calendar.Day, 7)
	}
	return ParseSpan(text, float64(c.Day), c.WeekDays())
}

// ParseSpan returns the seconds in an ISO 8601 duration, given those in a day and the days in a week.
func ParseSpan(text string, day, week float64) (float64, error) {
	iso := strings.ReplaceAll(strings.ToUpper(strings.TrimSpace(text)), ",", ".")
	d, err := duration.Parse(iso)
	if err != nil || !strings.ContainsAny(iso, "0123456789") || !strings.ContainsAny(iso[len(iso)-1:], "YMWDHS") {
		return 0, fmt.Errorf("%.40q is not a duration: give a number of time units, or ISO 8601 such as P3D or PT2H30M", text)
	}
	if d.Years != 0 || d.Months != 0 {
		return 0, fmt.Errorf("%q has years or months, which differ in length: use weeks or days (minutes follow a T, as in PT30M)", text)
	}
	seconds := (d.Weeks*week+d.Days)*day + d.Hours*calendar.Hour + d.Minutes*calendar.Minute + d.Seconds
	if d.Negative {
		seconds = -seconds
	}
	return seconds, nil
}

// Moment returns the point of a date, or of so much of the project's working
// time. With end set, a bare date lasts to the end of its day.
func (c *Clock) Moment(moment gen.Moment, end bool) (model.Time, error) {
	var work float64
	switch m := moment.(type) {
	case gen.MomentNumber:
		work = float64(m) * float64(c.Unit)
	case gen.MomentString:
		var err error
		if work, err = c.parseSpan(string(m), false); err != nil {
			return c.point(string(m), end)
		}
	}
	index := int64(math.Round(max(min(work, longest), -longest)))
	switch {
	case index == 0:
		return 0, nil
	case end:
		return model.Time(c.Project.FinishAt(index) - c.Start), nil
	}
	return model.Time(c.Project.StartAt(index) - c.Start), nil
}

func (c *Clock) point(date string, end bool) (model.Time, error) {
	t, dateOnly, err := calendar.ParseTime(date, c.Zone)
	if dateOnly && end {
		t += calendar.Day
	}
	return model.Time(t - c.Start), err
}

// Units returns the project's working time up to a point, in time units.
func (c *Clock) Units(point model.Time) float64 {
	return c.Length(c.Project.Index(c.Start+calendar.Time(point)), false)
}

// Length returns seconds in time units.
func (c *Clock) Length(seconds int64, elapsed bool) float64 {
	return float64(seconds) / float64(c.unit(elapsed))
}

// Format returns a point in ISO 8601, with an offset if the project has a zone.
func (c *Clock) Format(point model.Time) string {
	return (c.Start + calendar.Time(point)).Format(c.Zone)
}

// Timing reads an activity's date constraints and progress.
func (c *Clock) Timing(source *gen.Timing) (*Timing, error) {
	if source == nil {
		return nil, nil
	}
	var faults []error
	point := func(field string, date *string, end bool) model.Limit {
		if date == nil {
			return model.Limit{}
		}
		at, err := c.point(*date, end)
		if err != nil {
			faults = append(faults, fmt.Errorf("timing.%s: %w", field, err))
		}
		return model.At(at)
	}
	seconds := func(minutes *float64) model.Limit {
		if minutes == nil {
			return model.Limit{}
		}
		return model.At(int64(math.Round(*minutes * calendar.Minute)))
	}
	is := func(flag *bool) bool { return flag != nil && *flag }
	t := &Timing{
		StartAfter: point("start_after", source.StartAfter, false), FinishAfter: point("finish_after", source.FinishAfter, true),
		StartBy: point("start_by", source.StartBy, false), FinishBy: point("finish_by", source.FinishBy, true),
		FixedStart: point("fixed_start", source.FixedStart, false), FixedEnd: point("fixed_end", source.FixedEnd, true),
		ActualStart: point("actual_start", source.ActualStart, false), ActualEnd: point("actual_end", source.ActualEnd, true),
		Resume: point("resume", source.Resume, false), Remaining: seconds(source.RemainingMinutes), Delay: seconds(source.DelayMinutes).Time,
		Mandatory: is(source.Mandatory), AsLateAsPossible: is(source.AsLateAsPossible), RetainedLogic: is(source.RetainedLogic),
		StartMilestone: is(source.StartMilestone), SpansLinks: is(source.SpansLinks),
	}
	if t.ActualStart.Set && t.ActualEnd.Set && t.ActualEnd.Time < t.ActualStart.Time {
		faults = append(faults, errors.New("timing.actual_end is before timing.actual_start"))
	}
	return t, errors.Join(faults...)
}
