package planfile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Request returns the plan as a request to schedule it under a name.
func (p *Plan) Request(name string) gen.Request {
	request := gen.Request{ScheduleName: name, Constraints: &p.constraints, Activities: []gen.Activity{}, Resources: map[string]gen.Supply{}}
	for i := range p.tasks {
		t := &p.tasks[i]
		if t.summary {
			request.Summaries = append(request.Summaries, gen.Summary{ID: t.id, Name: optional(t.name), Parent: optional(t.parent)})
			continue
		}
		request.Activities = append(request.Activities, p.activity(t))
		for _, m := range t.modes {
			for name := range m.demands {
				request.Resources[name] = new(p.resources[name])
			}
		}
	}
	return request
}

func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func (p *Plan) activity(t *task) gen.Activity {
	a := gen.Activity{
		ID: t.id, Name: optional(t.name), Parent: optional(t.parent), Project: optional(t.project),
		Release: t.release, Deadline: t.deadline, Calendar: t.calendar,
	}
	if t.pace.isElapsed() {
		a.Elapsed = new(true)
	}
	if !reflect.ValueOf(t.timing).IsZero() {
		a.Timing = &t.timing
	}
	if len(t.modes) == 1 {
		a.Duration, a.Resources = p.span(t.modes[0].seconds, t.pace), demandOf(t.modes[0].demands)
	} else {
		for _, m := range t.modes {
			a.Modes = append(a.Modes, gen.Mode{Duration: p.span(m.seconds, t.pace), Resources: demandOf(m.demands)})
		}
	}
	for _, l := range t.links {
		a.Dependencies = append(a.Dependencies, p.dependency(l))
	}
	return a
}

func demandOf(demands map[string]float64) gen.Demand {
	if len(demands) == 0 {
		return nil
	}
	return gen.DemandObject(demands)
}

func (p *Plan) dependency(l link) gen.Dependency {
	if l.kind == model.FS && l.lag == 0 && l.maxLag == nil {
		return gen.DependencyString(l.from)
	}
	d := &gen.Link{ID: l.from, Type: new(gen.LinkType(linkNames[l.kind]))}
	if l.lag == 0 && l.maxLag == nil {
		return d
	}
	if d.Lag = p.span(l.lag, l.pace); l.maxLag != nil {
		d.MaxLag = p.span(*l.maxLag, l.pace)
	}
	if l.pace.isElapsed() {
		d.Elapsed = new(true)
	} else {
		d.Calendar = optional(l.calendar)
	}
	return d
}

func (p *Plan) unitSeconds(elapsed bool) float64 {
	switch unit := p.constraints.TimeUnitOrDefault(); {
	case unit == gen.TimeUnitMinute:
		return calendar.Minute
	case unit == gen.TimeUnitHour:
		return calendar.Hour
	case elapsed && p.constraints.StartDate != nil:
		return calendar.Day
	}
	return p.daySeconds
}

// span gives seconds in time units or, if those would not be exact, in ISO 8601.
func (p *Plan) span(seconds float64, pace pace) gen.Span {
	units := seconds / p.unitSeconds(pace.isElapsed())
	// A bare number of elapsed time has the pace of the time unit.
	otherPace := pace.isElapsed() && p.constraints.TimeZone != nil && (pace == elapsedDays) != (p.constraints.TimeUnitOrDefault() == gen.TimeUnitDay)
	if short, exact := shortDecimal(units); exact && !otherPace {
		return gen.SpanNumber(short)
	}
	if math.Abs(seconds-math.Round(seconds)) > 1e-6 {
		return gen.SpanNumber(units)
	}
	iso := isoDuration(int64(math.Round(math.Abs(seconds))))
	if pace == elapsedDays {
		iso = "P0D" + iso[1:]
	}
	if seconds < 0 {
		iso = "-" + iso
	}
	return gen.SpanString(iso)
}

// shortDecimal reports whether six decimals can say the number.
func shortDecimal(number float64) (float64, bool) {
	short := math.Round(number*1e6) / 1e6
	return short, math.Abs(short-number) <= 1e-13*math.Abs(number)
}

func isoDuration(seconds int64) string {
	return fmt.Sprintf("PT%dH%dM%dS", seconds/calendar.Hour, seconds/calendar.Minute%60, seconds%calendar.Minute)
}

func decimal(number float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return strconv.FormatFloat(rounded+0, 'f', -1, 64)
}

// Compare holds the rows against the dates that the file gave its tasks. It
// returns how many tasks had dates, and the ids of those that now have others.
// Two dates are the same if no working time lies between them.
func (p *Plan) Compare(rows []gen.Row) (compared int, different []string) {
	if p.constraints.StartDate == nil {
		return 0, nil
	}
	clock, err := dated.NewClock(&p.constraints, p.resources)
	if err != nil {
		return 0, nil
	}
	byID := make(map[string]*gen.Row, len(rows))
	for i := range rows {
		byID[rows[i].ID] = &rows[i]
	}
	for i := range p.tasks {
		t := &p.tasks[i]
		row := byID[t.id]
		if row == nil || t.summary || t.stored == (calendar.Span{}) {
			continue
		}
		days := p.calendarOf(clock, t)
		if compared++; !p.agrees(days, t.stored.From, row.StartDate, 0) || !p.agrees(days, t.stored.To, row.EndDate, 1) {
			different = append(different, t.id)
		}
	}
	return compared, different
}

// calendarOf falls back on the project's, leaving a fault to the planner.
func (p *Plan) calendarOf(clock *dated.Clock, t *task) *calendar.Calendar {
	days, _ := p.ownCalendar(clock, t)
	return cmp.Or(days, clock.Project)
}

func (p *Plan) ownCalendar(clock *dated.Clock, t *task) (*calendar.Calendar, error) {
	return clock.ActivityCalendar(new(p.activity(t)), slices.Collect(maps.Keys(t.modes[0].demands)))
}

// agrees compares the last second of an end, so that midnight belongs to the day before.
func (p *Plan) agrees(days *calendar.Calendar, stored calendar.Time, date *string, back calendar.Time) bool {
	if stored == 0 || date == nil {
		return true
	}
	t, _, _ := calendar.ParseTime(*date, nil)
	return days.Work(stored, t) == 0 || !p.exactDates && (stored-back).Midnight() == (t-back).Midnight()
}

// Review lists what the file holds that the request does not honour, and the
// rows, if there are any, whose dates are not the file's.
func (p *Plan) Review(rows []gen.Row) []string {
	warnings := p.notes.list()
	var late []string
	for i := range rows {
		if rows[i].TotalFloat < 0 {
			late = append(late, rows[i].ID)
		}
	}
	if len(late) > 0 {
		warnings = append(warnings, "a deadline or constraint date cannot be met, so these have negative float: "+some(late))
	}
	compared, different := p.Compare(rows)
	if len(different) == 0 {
		return warnings
	}
	cause := "the file may have been levelled or edited since it was last scheduled"
	if p.constraints.LevelResourcesOrDefault() && len(p.resources) > 0 || !p.exactDates {
		cause = "durations, dependencies, working days and levelling decide"
	}
	return append(warnings, fmt.Sprintf("%d of %d activities have other dates than in the file (%s): %s", len(different), compared, cause, some(different)))
}
