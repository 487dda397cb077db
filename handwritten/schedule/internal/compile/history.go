package compile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Actual is work that has begun, as it really went.
type Actual struct {
	// Row is what was planned for it; its mode and resources stand. A summary is here only for its effects.
	Row  *gen.Row
	Done bool
	// End is expected, unless it is done. Remaining is the work between now and then.
	Start, End model.Time
	Remaining  int64
	Mode       model.Mode
	// Calendar is nil without a start date.
	Calendar *calendar.Calendar

	ref int
}

func (p *Project) actual(id string) *Actual {
	if slot, known := p.slots[id]; known {
		return p.Actuals[slot]
	}
	return nil
}

func (c *compiler) readPrevious() {
	c.Previous = make(map[string]*gen.Row, len(c.options.Previous))
	for i := range c.options.Previous {
		row := &c.options.Previous[i]
		c.Previous[row.ID] = row
		if c.Dated == nil {
			// The ticks must be fine enough to keep the old times.
			c.counter.ticks(row.Start)
		}
	}
}

// Times returns the start and end of a row of an earlier plan.
func (p *Project) Times(row *gen.Row) (start, end model.Time) {
	read := func(units float64, date *string) model.Time {
		var moment gen.Moment = gen.MomentNumber(units)
		if date != nil && p.Dated != nil {
			moment = gen.MomentString(*date)
		}
		point, _ := p.Clock.Moment(moment, true) // the clock wrote it, so can read it
		return point
	}
	return read(row.Start, row.StartDate), read(row.End, row.EndDate)
}

// EndsEarly reports whether any work begun ends sooner than the previous plan had it.
func (p *Project) EndsEarly() bool {
	for _, actual := range p.Actuals {
		if row := p.Previous[actual.Row.ID]; row != nil && row.Summary == nil {
			if _, end := p.Times(row); actual.End < end {
				return true
			}
		}
	}
	return false
}

// WarnIfBefore returns a warning if now is before the last revision's, which may be nil.
func (p *Project) WarnIfBefore(lastNow gen.Moment) []string {
	last, err := p.moment(lastNow, false)
	if err != nil || !last.Set || p.work(nil, p.Now.Time, last.Time) <= 0 {
		return nil
	}
	return []string{fmt.Sprintf("now (%s) is before that of the last revision (%s); work that was put off stays so, unless compact is set", p.When(p.Now.Time), p.When(last.Time))}
}

func (c *compiler) readHistory() {
	history := c.Source.History
	if history == nil {
		return
	}
	now, err := c.moment(history.Now, false)
	if err != nil || !now.Set {
		c.fault("/now", "%v", cmp.Or(err, errors.New("it is blank")))
		return
	}
	c.Now, c.Actuals = now, make(map[int]*Actual, len(history.Begun))
	for _, call := range history.FailedActions {
		c.Library.barred[call] = true
	}
	var actuals []*Actual
	for i := range history.Begun {
		actual, err := c.readActual(&history.Begun[i])
		if err != nil {
			c.invalid.IDs = append(c.invalid.IDs, history.Begun[i].Report.ID)
			c.fault("/progress", "activity %q: %v", history.Begun[i].Report.ID, err)
			continue
		}
		c.Actuals[c.Works[actual.ref].Slot], actuals = actual, append(actuals, actual)
	}
	slices.SortStableFunc(actuals, func(a, b *Actual) int { return cmp.Compare(a.End, b.End) })
	c.stepThrough(actuals, history.Observed)
	c.warnOutOfSequence(actuals)
}

// workOf returns the work that a past row stands for, adding one if the request has none.
func (c *compiler) workOf(row *gen.Row) (ref int, err error) {
	if slot, known := c.slots[row.ID]; known {
		ref = c.owners[slot]
		// Of the methods that share the id, prefer the one that the row came from.
		for other := ref; c.Works[ref].Parent >= 0 && other < len(c.Works) && c.Works[other].Parent >= 0; other++ {
			if w := &c.Works[other]; w.Slot == slot && c.chosenBefore(w) {
				return other, nil
			}
		}
		return ref, nil
	}
	w := Work{Source: &gen.Activity{ID: row.ID, Name: &row.Name}, Modes: make([]model.Mode, 1)}
	if row.Action != nil && c.Library.Action(*row.Action) != nil {
		w, err = c.ActionWork(row.ID, &htn.Call{Name: *row.Action, Args: row.Args})
	}
	w.Parent, w.position = -1, -1
	return c.add(w), err
}

func (c *compiler) chosenBefore(step *Work) bool {
	parent := c.Works[step.Parent].Source
	row := c.Previous[parent.ID]
	return row != nil && codec.Or(row.Method, "") == MethodName(parent.Methods[step.method].Name, step.method)
}

func (c *compiler) readActual(begun *gen.Begun) (*Actual, error) {
	ref, err := c.workOf(&begun.Planned)
	if err != nil {
		return nil, err
	}
	w := &c.Works[ref]
	a := &Actual{Row: &begun.Planned, Done: codec.Or(begun.Report.Status, "") == gen.ProgressStatusDone, ref: ref}
	if a.Mode.Demands, err = c.demands(nil, a.Row.Resources); err != nil {
		return nil, err
	}
	if c.Dated != nil {
		if a.Calendar, err = c.calendarOf(w.Source, a.Mode.Demands); err != nil {
			return nil, err
		}
	}
	if err := c.dateActual(a, begun, w.Elapsed()); err != nil {
		return nil, err
	}
	if !a.Done && a.End < c.Now.Time && c.work(a.Calendar, a.End, c.Now.Time) > 0 {
		c.warn("progress", "activity %q should have ended by now and is taken to end now; report it done, or give what remains", a.Row.ID)
		a.End = c.after(a.Calendar, c.after(a.Calendar, c.Now.Time, -1), 1)
	}
	a.Remaining = max(0, c.work(a.Calendar, c.Now.Time, a.End))
	a.Mode.Duration = c.work(a.Calendar, a.Start, a.End)
	return a, nil
}

// dateActual fills in the start and end from a report, and from the plan where the report is silent.
func (c *compiler) dateActual(a *Actual, begun *gen.Begun, elapsed bool) error {
	report := &begun.Report
	at, err0 := c.moment(begun.At, false)
	start, err1 := c.moment(report.ActualStart, false)
	end, err2 := c.moment(report.ActualEnd, true)
	endDay, _ := c.moment(report.ActualEnd, c.Dated == nil || isNumber(report.ActualEnd))
	remaining, err3 := c.span(report.Remaining, elapsed)
	if err := cmp.Or(err0, err1, err2, err3); err != nil {
		return err
	}
	plannedStart, plannedEnd := c.Times(a.Row)
	length := c.work(a.Calendar, plannedStart, plannedEnd)
	start, end = c.asPlanned(report.ActualStart, start, plannedStart), c.asPlanned(report.ActualEnd, end, plannedEnd)
	if a.Done && plannedStart == plannedEnd && (start.Set || end.Set) &&
		(!start.Set || !end.Set || report.ActualStart == report.ActualEnd) {
		when := report.ActualEnd
		if !end.Set {
			when = report.ActualStart
		}
		start = model.At(c.dateMilestone(a.Calendar, when, plannedEnd, at.Time))
		end = start
	}
	switch latest := min(at.Time, pick(end, at.Time)); {
	case start.Set:
		a.Start = start.Time
	case a.Row.Status != nil, !a.Done && plannedStart <= latest, plannedStart < latest:
		a.Start = plannedStart
	case a.Done:
		a.Start = min(plannedStart, max(0, c.after(a.Calendar, pick(end, at.Time), -length)))
	default:
		a.Start = at.Time
	}
	a.End = c.after(a.Calendar, a.Start, length)
	switch {
	case a.Done && end.Set:
		a.End = end.Time
	case a.Done:
		a.End = max(a.Start, min(a.End, at.Time))
	case remaining.Set:
		a.End = c.after(a.Calendar, max(at.Time, a.Start), remaining.Time)
	}
	if a.Calendar != nil && c.work(a.Calendar, a.Start, a.End) > 0 {
		// A bare date stands for the working hours of that day, and 0 for the first of them.
		if isDay(report.ActualStart) || isNumber(report.ActualStart) || !start.Set {
			a.Start = c.after(a.Calendar, c.after(a.Calendar, a.Start, 1), -1)
		}
		if isDay(report.ActualEnd) || !end.Set {
			a.End = c.after(a.Calendar, c.after(a.Calendar, a.End, -1), 1)
		}
	}
	switch {
	case remaining.Time < 0:
		return errors.New("remaining is negative")
	case a.Start < 0 && c.Dated == nil:
		return errors.New("actual_start is before the start of the project, which is 0")
	case c.work(a.Calendar, c.Now.Time, pick(start, a.Start)) > 0:
		return fmt.Errorf("it started at %s, which is after now (%s)", c.When(a.Start), c.When(c.Now.Time))
	case a.Done && c.work(a.Calendar, c.Now.Time, pick(endDay, a.End)) > 0:
		return fmt.Errorf("it ended at %s, which is after now (%s); report it as started, with what remains", c.When(a.End), c.When(c.Now.Time))
	case a.End < a.Start:
		return fmt.Errorf("it ended at %s, before it started at %s", c.When(a.End), c.When(a.Start))
	}
	return nil
}

// asPlanned reads a number as the planned point if it is that point's number, which a whole night or weekend shares.
func (c *compiler) asPlanned(moment gen.Moment, read model.Limit, planned model.Time) model.Limit {
	if isNumber(moment) && c.work(nil, read.Time, planned) == 0 {
		return model.At(planned)
	}
	return read
}

// dateMilestone returns the one point of a milestone that is reported done: as planned
// if the moment covers that, or else when work last stops in it, but not after the report.
func (c *compiler) dateMilestone(days *calendar.Calendar, moment gen.Moment, planned, reported model.Time) model.Time {
	first, _ := c.moment(moment, false) // the caller has read it
	last, _ := c.moment(moment, true)
	switch {
	case isNumber(moment):
		return c.asPlanned(moment, last, planned).Time
	case first.Time <= planned && planned < last.Time && c.work(days, reported, planned) <= 0:
		return planned
	case first.Time < last.Time:
		return max(first.Time, min(c.after(days, c.after(days, last.Time, -1), 1), reported))
	}
	return last.Time
}

func pick(limit model.Limit, otherwise model.Time) model.Time {
	if limit.Set {
		return limit.Time
	}
	return otherwise
}

func isNumber(moment gen.Moment) bool {
	_, ok := moment.(gen.MomentNumber)
	return ok
}

func isDay(moment gen.Moment) bool {
	text, ok := moment.(gen.MomentString)
	return ok && len(text) <= len("2006-01-02")
}

// When returns a point as a date if there are dates, and otherwise as a number.
func (p *Project) When(point model.Time) string {
	return cmp.Or(p.Clock.Format(point), fluent.Number(p.Clock.Units(point)).String())
}

// Until is [Project.When] for a deadline, which it dates when work last stops before it.
func (p *Project) Until(point model.Time) string {
	if stop := p.after(nil, p.after(nil, point, -1), 1); point-stop < calendar.Day {
		point = stop
	}
	return p.When(point)
}

// work returns the working time between two points, which is negative if they are reversed.
func (p *Project) work(days *calendar.Calendar, from, to model.Time) int64 {
	if p.Dated == nil {
		return to - from
	}
	days = cmp.Or(days, p.Dated.Project)
	return days.Index(p.Dated.Start+calendar.Time(to)) - days.Index(p.Dated.Start+calendar.Time(from))
}

// after returns when work that starts at a point ends or, for a negative
// length, when work that ends there started.
func (p *Project) after(days *calendar.Calendar, point model.Time, length int64) model.Time {
	if p.Dated == nil || length == 0 {
		return point + length
	}
	days = cmp.Or(days, p.Dated.Project)
	index := days.Index(p.Dated.Start+calendar.Time(point)) + length
	if length < 0 {
		return model.Time(days.StartAt(index) - p.Dated.Start)
	}
	return model.Time(days.FinishAt(index) - p.Dated.Start)
}

// stepThrough brings the fluents up to now, from what was done and what was
// observed, and hands the planner the work begun.
func (c *compiler) stepThrough(actuals []*Actual, observed []gen.Observation) {
	observeUntil := func(point model.Time) {
		for ; len(observed) > 0; observed = observed[1:] {
			if at, _ := c.moment(observed[0].At, false); at.Time >= point {
				return
			}
			maps.Copy(c.Initial, readState(observed[0].State))
		}
	}
	for _, a := range actuals {
		w := &c.Works[a.ref]
		item := &htn.Item{ID: w.Source.ID, Ref: a.ref, Slot: w.Slot, Duration: a.End}
		requires, effects := c.behaviour(w)
		switch {
		case a.Done:
			observeUntil(min(a.End, c.Now.Time))
			for _, e := range effects {
				c.Initial[e.Fluent] = e.After(c.Initial[e.Fluent])
			}
		default:
			item.Requires, item.Effects = requires, effects
		}
		if a.Row.Summary == nil {
			c.Begun = append(c.Begun, item)
		}
	}
	observeUntil(model.MaxTime)
}

func (c *compiler) warnOutOfSequence(actuals []*Actual) {
	for _, a := range actuals {
		for _, link := range c.Works[a.ref].Links {
			before := c.Owner(link.Slot)
			if link.Follows() && c.Actuals[link.Slot] == nil && !isCompound(before.Source) && before.Parent < 0 && before.Timing == nil {
				c.warn("progress", "activity %q has begun, but its predecessor %q has not been reported, so it is planned from now", a.Row.ID, before.Source.ID)
			}
		}
	}
}
