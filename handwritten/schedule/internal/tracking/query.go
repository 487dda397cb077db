package tracking

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Filter picks rows.
type Filter struct {
	view, baseline *View
	query          *gen.QueryScheduleInput
	ids            map[string]bool
	phase          *activity
	from, to       model.Limit
}

// Filter reads the filters of a query. A row is also late if it ends after its row in baseline, which may be nil.
func (v *View) Filter(query *gen.QueryScheduleInput, baseline *View) (f *Filter, err error) {
	f = &Filter{view: v, baseline: baseline, query: query, ids: map[string]bool{}}
	for i, id := range query.IDs {
		if _, err := v.find(fmt.Sprint("/ids/", i), id); err != nil && (baseline == nil || baseline.byID[id] == nil) {
			return nil, err
		}
		f.ids[id] = true
	}
	if query.Phase != nil {
		if f.phase, err = v.find("/phase", *query.Phase); err != nil {
			return nil, err
		}
	}
	if _, declared := v.resources[codec.Or(query.Resource, "")]; query.Resource != nil && !declared {
		return nil, unknown("/resource", "resource", *query.Resource, v.resources)
	}
	if f.from, err = v.clock.Limit(query.From, false); err != nil {
		return nil, runtime.CodeInvalidArguments.Errorf("/from: %v", err)
	}
	if f.to, err = v.clock.Limit(query.To, true); err != nil {
		return nil, runtime.CodeInvalidArguments.Errorf("/to: %v", err)
	}
	return f, nil
}

// Admits reports whether the row with an id passes. One that only the baseline has is judged as it was there.
func (f *Filter) Admits(id string) bool {
	a, q, phase := f.view.byID[id], f.query, f.phase
	if a == nil {
		a, phase = f.baseline.byID[id], f.baseline.byID[codec.Or(q.Phase, "")]
	}
	switch {
	case len(f.ids) > 0 && !f.ids[id], q.Critical != nil && a.Critical != *q.Critical, q.Resource != nil && !a.uses(*q.Resource):
		return false
	case f.from.Set && (a.end < f.from.Time || a.end == f.from.Time && a.start < a.end), f.to.Set && (a.start > f.to.Time || a.start == f.to.Time && a.start < a.end):
		return false
	case q.Status != nil && string(*q.Status) != string(codec.Or(a.Status, gen.ProgressStatus(gen.StatusFilterNotStarted))):
		return false
	}
	return (q.Late == nil || f.isLate(a) == *q.Late) && (q.Phase == nil || a.parent.isWithin(phase))
}

func (a *activity) uses(resource string) bool {
	return a.Resources[resource] > 0 || slices.ContainsFunc(a.Segments, func(s gen.Segment) bool { return s.Resources[resource] > 0 })
}

func (f *Filter) isLate(a *activity) bool {
	v, project := f.view, f.view.options.Projects[codec.Or(a.Project, "")]
	limits := []gen.Moment{v.options.Deadline, project.Due, project.DueDate}
	for outer := a; outer != nil; outer = outer.parent {
		if limits = append(limits, outer.source.Deadline, outer.source.Due); outer.source.Timing != nil {
			limits = append(limits, gen.MomentString(codec.Or(outer.source.Timing.FinishBy, "")))
		}
	}
	for _, moment := range limits {
		if limit, _ := v.clock.Limit(moment, true); limit.Set && v.hours(a).Work(limit.Time, a.end) > 0 {
			return true
		}
	}
	if f.baseline == nil || f.baseline.row(a.ID) == nil || f.baseline.clock.Dated() != v.clock.Dated() {
		return false
	}
	return a.end > f.baseline.row(a.ID).end+v.offsetOf(f.baseline)
}

// HasPhase reports whether a summary is the filter's phase or under it, if it has one.
func (f *Filter) HasPhase(id string) bool { return f.phase == nil || f.view.byID[id].isWithin(f.phase) }

// Rows lists those that pass.
func (f *Filter) Rows() (rows []*gen.Row) {
	for i := range f.view.rows {
		if a := &f.view.rows[i]; f.Admits(a.ID) {
			rows = append(rows, a.Row)
		}
	}
	return rows
}

// Load returns the weekly work of a resource, or of all renewable ones for "*", on the rows that pass and within the
// filter's dates. Each entry is worked out when asked for: a resource's weeks in order, then the next's.
func (f *Filter) Load(resource string) (count int, entry func(i int) gen.WeekLoad, err error) {
	v, declared := f.view, f.view.resources
	resources := []string{resource}
	if source, known := declared[resource]; !known && resource == "*" {
		resources = slices.DeleteFunc(slices.Sorted(maps.Keys(declared)), func(name string) bool { return !new(declared[name]).RenewableOrDefault() })
	} else if !known {
		return 0, nil, unknown("/load", "resource", resource, declared)
	} else if !source.RenewableOrDefault() {
		return 0, nil, runtime.CodeInvalidArguments.Errorf("/load: %q is not renewable, so it has no load by week; give it as resource to list the rows that use it", resource)
	}
	var start, end, first, week model.Time
	for i := range v.rows {
		start, end = min(start, v.rows[i].start), max(end, v.rows[i].end)
	}
	if f.from.Set {
		start = max(start, f.from.Time)
	}
	if f.to.Set {
		end = min(end, f.to.Time)
	}
	if v.clock.Dated() {
		day := (v.clock.Start + calendar.Time(start)).Midnight()
		week, first = 7*calendar.Day, model.Time(day-calendar.Time((day.Weekday()+6)%7)*calendar.Day-v.clock.Start)
	} else {
		week = max(1, v.clock.Ticks(7*float64(v.clock.Day)/float64(v.clock.Unit), false))
		first = start - start%week
	}
	weeks := int(max(0, end-first+week-1) / week)
	return weeks * len(resources), func(i int) gen.WeekLoad {
		from := first + model.Time(i%weeks)*week
		return f.loadOf(resources[i/weeks], from, from+week)
	}, nil
}

func (f *Filter) loadOf(name string, from, to model.Time) gen.WeekLoad {
	v := f.view
	load := gen.WeekLoad{Resource: name, Start: v.clock.Units(from), Available: request.Round(v.available(name, from, to), 6)}
	if v.clock.Dated() {
		load.Week = new((v.clock.Start + calendar.Time(from)).Date())
	}
	uses, ended := v.usesOf(name, from)
	for k := ended; k < len(uses); k++ {
		u := &uses[k]
		if u.Start >= to || !f.Admits(u.by.ID) {
			continue
		}
		hours, err := v.clock.HoursOf(u.by.source, u.Resources)
		if err != nil || u.by.elapsed() {
			hours = v.clock.ResourceHours(name)
		}
		work := hours.Work(max(from, u.Start), min(to, u.End))
		if load.Work += u.amount * v.clock.Length(work, false); work > 0 && len(load.Activities) < request.Listed && !slices.Contains(load.Activities, u.by.ID) {
			load.Activities = append(load.Activities, u.by.ID)
		}
	}
	if load.Work = request.Round(load.Work, 6); load.Available > 0 {
		load.Utilization = new(request.Round(load.Work/load.Available, 4))
	}
	return load
}
