// Package planview arranges a stored plan for showing: its rows in outline
// order, with their dates, calendars and links. Start with [New].
package planview

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Plan is a scheduled plan.
type Plan struct {
	Name      string
	Options   gen.Constraints
	Resources map[string]gen.Resource
	// Rows has each summary before the rows under it.
	Rows []Row
	// Clock is nil if the plan has no dates.
	Clock *dated.Clock
	// Revised is set once progress has been reported, which outranks the rows' timing.
	Revised bool
}

// Row is an activity or a summary.
type Row struct {
	gen.Row
	// Activity is what the request said of it; empty if the planner made it.
	Activity  *gen.Activity
	IsSummary bool
	// Deadline is the activity's; a number if the plan has no dates.
	Deadline gen.Moment
	// Depth is the number of summaries above it.
	Depth int
	Links []Link
	// Dates and Calendar are set if the plan has dates.
	Dates    calendar.Span
	Calendar *calendar.Calendar
}

// Link ties a row to a predecessor. Its lags are in time units.
type Link struct {
	From    *Row
	Type    model.LinkType
	Lag     float64
	MaxLag  *float64
	Elapsed bool
	// CalendarName is the request's name for Calendar, which is set if the plan has dates.
	CalendarName string
	Calendar     *calendar.Calendar
	// LagSeconds is Lag in seconds of Calendar.
	LagSeconds int64
}

// New arranges a stored plan.
func New(record *request.Scheduled) (p *Plan, err error) {
	problem, rows := &record.Problem, record.Result.Schedule
	p = &Plan{Name: problem.ScheduleName, Options: problem.Options, Resources: problem.Domain.Resources, Revised: problem.History != nil}
	if p.Options.StartDate != nil {
		if p.Clock, err = dated.NewClock(&p.Options, p.Resources); err != nil {
			return nil, err
		}
	}
	activities := map[string]*gen.Activity{}
	index(activities, problem.Domain.Activities)
	all := make([]Row, 0, len(rows)+len(problem.Domain.Summaries))
	for _, source := range rows {
		row := Row{Row: source, Activity: cmp.Or(activities[source.ID], &gen.Activity{}), IsSummary: source.Summary != nil && *source.Summary}
		row.Deadline = unquoted(row.Activity.Deadline)
		if err := p.date(&row); err != nil {
			return nil, fmt.Errorf("activity %q: %w", row.ID, err)
		}
		all = append(all, row)
	}
	for _, s := range problem.Domain.Summaries {
		all = append(all, Row{Row: gen.Row{ID: s.ID, Name: *cmp.Or(s.Name, &s.ID), Parent: s.Parent}, Activity: &gen.Activity{}, IsSummary: true})
	}
	p.arrange(all)
	clock := p.Clock
	if clock == nil {
		if clock, err = p.countInUnits(); err != nil {
			return nil, err
		}
	}
	return p, p.link(record.Links(), clock)
}

// countInUnits restates the limits of a plan without dates as numbers, since ISO 8601
// counts every hour of every day there. It returns a clock that does so.
func (p *Plan) countInUnits() (*dated.Clock, error) {
	everyDay := &gen.Calendar{WorkingDays: []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}, Hours: [][]string{{"00:00", "24:00"}}}
	options := gen.Constraints{StartDate: new("2001-01-01"), TimeUnit: p.Options.TimeUnit, HoursPerDay: p.Options.HoursPerDay, Calendar: everyDay}
	clock, err := dated.NewClock(&options, nil)
	if err != nil {
		return nil, err
	}
	number := func(moment gen.Moment) gen.Moment {
		if text, is := unquoted(moment).(gen.MomentString); is {
			return gen.MomentNumber(inUnits(clock, gen.SpanString(text), false))
		}
		return unquoted(moment)
	}
	for i := range p.Rows {
		p.Rows[i].Deadline = number(p.Rows[i].Deadline)
	}
	p.Options.Projects = maps.Clone(p.Options.Projects)
	for name, project := range p.Options.Projects {
		project.Release, project.Due, project.DueDate = number(project.Release), number(project.Due), number(project.DueDate)
		p.Options.Projects[name] = project
	}
	return clock, nil
}

func index(byID map[string]*gen.Activity, activities []gen.Activity) {
	for i := range activities {
		if a := &activities[i]; byID[a.ID] == nil {
			byID[a.ID] = a
		}
		for _, method := range activities[i].Methods {
			index(byID, method.Steps)
		}
	}
}

func (p *Plan) date(row *Row) (err error) {
	if p.Clock == nil || row.StartDate == nil || row.EndDate == nil {
		return nil
	}
	if row.Dates.From, _, err = calendar.ParseTime(*row.StartDate, nil); err != nil {
		return err
	}
	if row.Dates.To, _, err = calendar.ParseTime(*row.EndDate, nil); err != nil {
		return err
	}
	row.Calendar, err = p.Clock.ActivityCalendar(row.Activity, row.ResourceNames())
	return err
}

// arrange lists each summary where its first activity stood, and spans it over them all.
func (p *Plan) arrange(rows []Row) {
	byID := make(map[string]int, len(rows))
	for i, row := range rows {
		if row.IsSummary {
			byID[row.ID] = i
		}
	}
	const top = -1
	children, listed := map[int][]int{}, make([]bool, len(rows))
	for i := range rows {
		for at := i; !rows[i].IsSummary && at != top && !listed[at]; {
			parent, known := byID[*cmp.Or(rows[at].Parent, new(""))]
			if !known {
				parent = top
			}
			listed[at], children[parent], at = true, append(children[parent], at), parent
		}
	}
	var add func(i, depth int) int
	add = func(i, depth int) int {
		at := len(p.Rows)
		rows[i].Depth = depth
		p.Rows = append(p.Rows, rows[i])
		for n, child := range children[i] {
			below := add(child, depth+1)
			p.Rows[at].cover(&p.Rows[below], n == 0)
		}
		if row := &p.Rows[at]; row.IsSummary && p.Clock != nil {
			row.Calendar = p.Clock.Project
		}
		return at
	}
	for _, i := range children[top] {
		add(i, 0)
	}
}

func (r *Row) cover(child *Row, first bool) {
	if first {
		r.Start, r.End, r.Dates, r.TotalFloat = child.Start, child.End, child.Dates, child.TotalFloat
	}
	r.Start, r.End, r.TotalFloat = min(r.Start, child.Start), max(r.End, child.End), min(r.TotalFloat, child.TotalFloat)
	r.Dates = calendar.Span{From: min(r.Dates.From, child.Dates.From), To: max(r.Dates.To, child.Dates.To)}
	r.Duration, r.Critical = r.End-r.Start, r.Critical || child.Critical
}

var linkTypes = map[gen.LinkType]model.LinkType{"FS": model.FS, "SS": model.SS, "FF": model.FF, "SF": model.SF}

func (p *Plan) link(dependencies []request.Dependency, clock *dated.Clock) (err error) {
	byID := make(map[string]*Row, len(p.Rows))
	for i := range p.Rows {
		byID[p.Rows[i].ID] = &p.Rows[i]
	}
	for _, d := range dependencies {
		from, to := byID[d.From], byID[d.To]
		if from == nil || to == nil {
			continue
		}
		l := Link{From: from, Type: linkTypes[d.TypeOrDefault()], Elapsed: p.Clock != nil && d.Elapsed != nil && *d.Elapsed}
		if l.Lag = inUnits(clock, d.Lag, l.Elapsed); d.MaxLag != nil {
			l.MaxLag = new(inUnits(clock, d.MaxLag, l.Elapsed))
		}
		if p.Clock != nil {
			l.CalendarName, l.LagSeconds = *cmp.Or(d.Calendar, new("")), p.Seconds(l.Lag, l.Elapsed)
			if l.Calendar, err = clock.LagCalendar(&d.Link); err != nil {
				return err
			}
		}
		to.Links = append(to.Links, l)
	}
	return nil
}

// inUnits takes a span that was valid when it was planned.
func inUnits(clock *dated.Clock, span gen.Span, elapsed bool) float64 {
	if number, is := span.(gen.SpanNumber); is {
		return float64(number)
	}
	text, _ := span.(gen.SpanString)
	if number, is := unquoted(gen.MomentString(text)).(gen.MomentNumber); is {
		return float64(number)
	}
	seconds, _ := clock.Span(span, elapsed)
	return clock.Length(seconds, elapsed)
}

// unquoted reads what a client sent as text for a number, or for no value.
func unquoted(moment gen.Moment) gen.Moment {
	text, is := moment.(gen.MomentString)
	if is && text == "" {
		return nil
	}
	if number, err := strconv.ParseFloat(strings.TrimSpace(string(text)), 64); err == nil {
		return gen.MomentNumber(number)
	}
	return moment
}

// SetStart gives dates to a plan that has none, by laying it on the standard week.
func (p *Plan) SetStart(date string) (err error) {
	if _, _, err := calendar.ParseTime(date, nil); err != nil {
		return fmt.Errorf("start_date: %w", err)
	}
	p.Options.StartDate, p.Options.TimeZone, p.Options.Calendar, p.Options.HoursPerDay, p.Options.Rules = &date, nil, nil, nil, nil
	if p.Clock, err = dated.NewClock(&p.Options, nil); err != nil {
		return err
	}
	week, unit := p.Clock.Project, float64(p.Clock.Unit)
	for i := range p.Rows {
		row := &p.Rows[i]
		start, end := int64(math.Round(min(row.Start*unit, 1e15))), int64(math.Round(min(row.End*unit, 1e15)))
		row.Calendar, row.Dates = week, calendar.Span{From: week.StartAt(start), To: week.FinishAt(end)}
		switch {
		case end <= start && start == 0:
			row.Dates.To = row.Dates.From
		case end <= start:
			row.Dates.From = row.Dates.To
		}
		if err := week.Check(row.Dates.To); err != nil {
			return err
		}
		for k := range row.Links {
			row.Links[k].Calendar, row.Links[k].LagSeconds = week, p.Seconds(row.Links[k].Lag, false)
		}
	}
	return nil
}

// Seconds returns the length of so many time units, in a plan with dates.
func (p *Plan) Seconds(units float64, elapsed bool) int64 {
	return int64(math.Round(units / p.Clock.Length(1, elapsed)))
}

// Extent returns the first and last dates of the rows.
func (p *Plan) Extent() calendar.Span {
	extent := calendar.Span{From: p.Clock.Start, To: p.Clock.Start}
	for i, row := range p.Rows {
		if i == 0 {
			extent = row.Dates
		}
		extent = calendar.Span{From: min(extent.From, row.Dates.From), To: max(extent.To, row.Dates.To)}
	}
	return extent
}

// ResourceNames lists the resources that the row uses, in order.
func (r *Row) ResourceNames() []string { return slices.Sorted(maps.Keys(r.Resources)) }

// IsMilestone reports whether the row takes no time.
func (r *Row) IsMilestone() bool {
	return !r.IsSummary && r.Duration == 0 && r.Dates.From == r.Dates.To
}

// IsElapsed reports whether the row ignores calendars.
func (r *Row) IsElapsed() bool { return r.Calendar != nil && r.Calendar.IsContinuous() }

// Timing returns the row's date constraints and progress, if only empty ones.
func (r *Row) Timing() gen.Timing { return *cmp.Or(r.Activity.Timing, &gen.Timing{}) }

// IsDone reports whether the work has ended.
func (r *Row) IsDone() bool {
	return r.Status != nil && *r.Status != "started" || r.Timing().ActualEnd != nil
}

// IsBegun reports whether the work has started, or is done.
func (r *Row) IsBegun() bool { return r.Status != nil || r.IsDone() || r.Timing().ActualStart != nil }

// Ends returns the dates that a link joins.
func (r *Row) Ends(l Link) (from, to calendar.Time) {
	from, to = l.From.Dates.From, r.Dates.From
	if l.Type.FromEnd() {
		from = l.From.Dates.To
	}
	if l.Type.ToEnd() {
		to = r.Dates.To
	}
	return from, to
}

// Gap returns the time units between the ends that a link joins.
func (r *Row) Gap(l Link) float64 {
	from, to := l.From.Start, r.Start
	if l.Type.FromEnd() {
		from = l.From.End
	}
	if l.Type.ToEnd() {
		to = r.End
	}
	return to - from
}
