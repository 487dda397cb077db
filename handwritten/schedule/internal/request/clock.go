package request

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sosodev/duration"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

const (
	// longest is more seconds than any calendar reaches.
	longest = 2 * calendar.HorizonYears * 366 * calendar.Day
	// longestSpan, in time units, keeps a sum of spans countable where there are no dates.
	longestSpan = 1e15
)

// Clock converts between a request's times and the model's points and lengths. With a start
// date those are seconds, and otherwise ticks. It is not safe for concurrent use.
type Clock struct {
	Start calendar.Time
	// Zone is nil if the request names none.
	Zone *time.Location
	// Project is nil if there is no start date.
	Project *calendar.Calendar
	// Unit is the seconds of work in a time unit, and Day those in a day.
	Unit, Day int64
	Rules     model.Rules

	calendars
	// elapsedUnit is the seconds in a time unit that ignores calendars.
	elapsedUnit int64
	daysInWeek  float64
	unitName    gen.TimeUnit
	// scale counts the ticks of a clock without dates.
	scale *scale
}

// NewClock reads the dates and calendars of a request. Without a start date, its tick is a thousandth of a second in a day.
func NewClock(options *gen.Constraints, resources map[string]gen.Resource) (c *Clock, err error) {
	if options.StartDate == nil {
		c = &Clock{Day: calendar.Day, daysInWeek: 7, scale: &scale{per: 1000 * calendar.Day}}
		c.setUnit(options)
		return c, nil
	}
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
	if c.setUnit(options); options.Rules != nil {
		c.Rules = map[gen.Rules]model.Rules{gen.RulesMsproject: model.MSProject, gen.RulesPrimavera: model.Primavera}[*options.Rules]
	}
	return c, nil
}

func (c *Clock) setUnit(options *gen.Constraints) {
	if options.HoursPerDay != nil {
		c.Day = max(int64(math.Round(*options.HoursPerDay*calendar.Hour)), 1)
	}
	switch c.unitName = options.TimeUnitOrDefault(); c.unitName {
	case gen.TimeUnitHour:
		c.Unit, c.elapsedUnit = calendar.Hour, calendar.Hour
	case gen.TimeUnitMinute:
		c.Unit, c.elapsedUnit = calendar.Minute, calendar.Minute
	default:
		c.Unit, c.elapsedUnit = c.Day, calendar.Day
	}
}

// Dated reports whether there is a start date.
func (c *Clock) Dated() bool { return c.Project != nil }

// WeekDays returns the working days in the project's week.
func (c *Clock) WeekDays() float64 { return cmp.Or(c.daysInWeek, 5) }

// perUnit returns the length of one time unit.
func (c *Clock) perUnit(elapsed bool) int64 {
	switch {
	case !c.Dated():
		return c.scale.per
	case elapsed:
		return c.elapsedUnit
	}
	return c.Unit
}

// Ticks returns the length of so many time units.
func (c *Clock) Ticks(units float64, elapsed bool) int64 {
	if c.Dated() {
		return int64(math.Round(max(min(units*float64(c.perUnit(elapsed)), longest), -longest)))
	}
	return c.scale.ticks(units)
}

// derived is [Clock.Ticks] for a length that was worked out from others. Where efforts change
// pace it could be any fraction, so it is rounded as they are, and makes the ticks no finer.
func (c *Clock) derived(units float64, elapsed bool) int64 {
	if !c.Dated() && c.scale.wanted%pacedParts == 0 {
		return c.scale.nearest(units)
	}
	return c.Ticks(shortened(units), elapsed)
}

// Length returns a length in time units.
func (c *Clock) Length(ticks int64, elapsed bool) float64 {
	return float64(ticks) / float64(c.perUnit(elapsed))
}

// Span returns the length of a duration or a lag, or 0 if it is absent.
func (c *Clock) Span(span gen.Span, elapsed bool) (int64, error) {
	units, err := c.spanUnits(span, elapsed)
	exact := units * float64(c.perUnit(elapsed))
	switch {
	case err != nil:
		return 0, err
	case !c.Dated() && math.Abs(units) > longestSpan:
		return 0, fmt.Errorf("%g is longer than the limit of %g time units", units, float64(longestSpan))
	case !c.Dated():
		c.scale.size += math.Abs(units)
	case math.Abs(exact) > longest:
		return 0, fmt.Errorf("%v is longer than the %d years that calendars reach; leave out start_date to plan without dates", span, calendar.HorizonYears)
	case math.Abs(exact-math.Round(exact)) > 1e-3:
		if c.warn("with a start_date, durations and lags are rounded to whole seconds"); math.Round(exact) == 0 {
			return int64(math.Copysign(1, exact)), nil
		}
	}
	return c.Ticks(units, elapsed), nil
}

// length is [Clock.Span] for one that must be there, and not negative. what is its name.
func (c *Clock) length(what string, span gen.Span, elapsed bool) (int64, error) {
	length, err := c.Span(span, elapsed)
	switch {
	case !given(span):
		return 0, fmt.Errorf("the %s is blank", what)
	case length < 0:
		return 0, fmt.Errorf("the %s %v is negative", what, span)
	}
	return length, about(what, err)
}

func (c *Clock) spanUnits(span gen.Span, elapsed bool) (float64, error) {
	text, isText := span.(gen.SpanString)
	if number, _ := span.(gen.SpanNumber); !isText || text == "" {
		return float64(number), nil
	}
	if number, ok := quotedNumber(string(text)); ok {
		return number, nil
	}
	day, week, unit := float64(c.Day), c.WeekDays(), c.Unit
	if elapsed && c.Dated() {
		day, week, unit = calendar.Day, 7, c.elapsedUnit
	}
	seconds, err := parseSpan(string(text), day, week)
	if seconds < 1e9 {
		seconds = math.Round(seconds*1e6) / 1e6
	}
	return seconds / float64(unit), err
}

// quotedNumber reads a number that a client sent as a string.
func quotedNumber(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	if strings.Trim(text, "0123456789.-") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}

// parseSpan returns the seconds in an ISO 8601 duration, given those in a day and the days in a week.
func parseSpan(text string, day, week float64) (float64, error) {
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

// momentUnits returns a moment in time units, or else its text if that can only be a date.
func (c *Clock) momentUnits(moment gen.Moment) (units float64, date string) {
	text, isText := moment.(gen.MomentString)
	if number, _ := moment.(gen.MomentNumber); !isText {
		return float64(number), ""
	}
	// Eight digits are a date too.
	if first := strings.TrimSpace(string(text)); c.Dated() && len(first) >= len("20060102") && first[0] >= '1' && first[0] <= '9' && (len(first) == len("20060102") || first[4] == '-') {
		return 0, string(text)
	}
	units, err := c.spanUnits(gen.SpanString(text), false)
	if err != nil {
		return 0, string(text)
	}
	return units, ""
}

// Moment returns the point of a date, or of so much of the project's working
// time. With end set, a bare date lasts to the end of its day.
func (c *Clock) Moment(moment gen.Moment, end bool) (model.Time, error) {
	units, date := c.momentUnits(moment)
	switch {
	case date != "" && c.Dated():
		return c.point(date, end)
	case date != "":
		return 0, fmt.Errorf("%q is not a number of time units; a date needs constraints.start_date", date)
	case c.Dated():
		return c.pointAfter(c.Ticks(units, false), end), nil
	case end:
		// A far deadline binds nothing, so it need not be counted exactly. A far start must be.
		return c.scale.ticks(units), nil
	case units > longestSpan:
		return 0, fmt.Errorf("%g is later than the limit of %g time units", units, float64(longestSpan))
	}
	return c.scale.counted(units), nil
}

// Limit is [Clock.Moment] for one that may be absent, as it is when a client sends "".
func (c *Clock) Limit(moment gen.Moment, end bool) (model.Limit, error) {
	if !given(moment) {
		return model.Limit{}, nil
	}
	point, err := c.Moment(moment, end)
	return model.At(point), err
}

func (c *Clock) pointAfter(work int64, end bool) model.Time {
	switch {
	case work == 0:
		return 0
	case end:
		return model.Time(c.Project.FinishAt(work) - c.Start)
	}
	return model.Time(c.Project.StartAt(work) - c.Start)
}

func (c *Clock) point(date string, end bool) (model.Time, error) {
	t, dateOnly, err := calendar.ParseTime(date, c.Zone)
	if dateOnly && end {
		t += calendar.Day
	}
	return model.Time(t - c.Start), err
}

// Hours returns the project's working time.
func (c *Clock) Hours() calendar.Hours { return calendar.HoursOf(c.Project) }

// Units returns the project's working time up to a point, in time units.
func (c *Clock) Units(point model.Time) float64 { return c.Length(c.Hours().Work(0, point), false) }

// Format returns a point in ISO 8601, with an offset if the project has a zone.
// One that a change of the clocks skips is given as the instant of that change.
func (c *Clock) Format(point model.Time) string {
	t := c.Start + calendar.Time(point)
	if c.Zone != nil {
		if instant := t.In(c.Zone); calendar.FromClock(instant) != t {
			change, _ := instant.ZoneBounds()
			t = calendar.FromClock(change)
		}
	}
	return t.Format(c.Zone)
}

// Date returns a point as a row has it: nil if there are no dates.
func (c *Clock) Date(point model.Time) *string {
	if !c.Dated() {
		return nil
	}
	return new(c.Format(point))
}

// timing reads an activity's date constraints and progress.
func (c *Clock) timing(source *gen.Timing) (*model.Timing, error) {
	if !c.Dated() {
		return nil, errors.New("timing needs constraints.start_date")
	}
	var faults []error
	point := func(field string, date *string, end bool) model.Limit {
		if date == nil {
			return model.Limit{}
		}
		at, err := c.point(*date, end)
		faults = append(faults, about("timing."+field, err))
		return model.At(at)
	}
	seconds := func(minutes *float64) model.Limit {
		if minutes == nil {
			return model.Limit{}
		}
		return model.At(int64(math.Round(*minutes * calendar.Minute)))
	}
	t := &model.Timing{
		StartAfter: point("start_after", source.StartAfter, false), FinishAfter: point("finish_after", source.FinishAfter, true),
		StartBy: point("start_by", source.StartBy, false), FinishBy: point("finish_by", source.FinishBy, true),
		FixedStart: point("fixed_start", source.FixedStart, false), FixedEnd: point("fixed_end", source.FixedEnd, true),
		ActualStart: point("actual_start", source.ActualStart, false), ActualEnd: point("actual_end", source.ActualEnd, true),
		Resume: point("resume", source.Resume, false), Remaining: seconds(source.RemainingMinutes), Delay: seconds(source.DelayMinutes).Time,
		Mandatory: isSet(source.Mandatory), AsLateAsPossible: isSet(source.AsLateAsPossible), RetainedLogic: isSet(source.RetainedLogic),
		StartMilestone: isSet(source.StartMilestone), SpansLinks: isSet(source.SpansLinks),
	}
	if t.ActualStart.Set && t.ActualEnd.Set && t.ActualEnd.Time < t.ActualStart.Time {
		faults = append(faults, errors.New("timing.actual_end is before timing.actual_start"))
	}
	return t, about("timing", errors.Join(faults...))
}
