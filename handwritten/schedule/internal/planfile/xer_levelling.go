package planfile

import (
	"cmp"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
)

// keepLevelling holds activities where Primavera's levelling put them. Unless told
// to preserve early dates it overwrites them, and records no delay. What shows one is
// a start that nothing explains but another activity just then freeing its resource.
func (r *xerReader) keepLevelling() {
	clock, err := dated.NewClock(&r.constraints, r.resources)
	if err != nil {
		return // The planner reports it.
	}
	byID, freed := map[string]*task{}, map[string][]calendar.Time{}
	for i := range r.tasks {
		t := &r.tasks[i]
		byID[t.id] = t
		for name := range t.modes[0].demands {
			if r.resources[name].Renewable == nil {
				freed[name] = append(freed[name], t.stored.To)
			}
		}
	}
	for _, times := range freed {
		slices.Sort(times)
	}
	for _, row := range r.tables["TASK"] {
		at, known := r.taskAt[row.get("task_id")]
		project := r.projects[row.get("proj_id")]
		if !known || project == nil || project.options.get("level_keep_sched_date_flag") != "N" {
			continue
		}
		t := &r.tasks[at]
		if t.stored.From == 0 || t.timing.ActualStart != nil || t.timing.SpansLinks != nil || t.timing.AsLateAsPossible != nil {
			continue
		}
		days := r.calendarOf(clock, t)
		if days.Work(project.start, t.stored.From) > 0 && startsWhenFreed(t, days, freed) && r.couldStartSooner(clock, t, days, byID) {
			t.startNoEarlier(t.stored.From)
			r.notes.add("the file was levelled, so these start no earlier than it says; pass level_resources to level it anew", t.id)
		}
	}
}

func startsWhenFreed(t *task, days *calendar.Calendar, freed map[string][]calendar.Time) bool {
	for name := range t.modes[0].demands {
		if after, _ := slices.BinarySearch(freed[name], t.stored.From+1); after > 0 && days.Work(freed[name][after-1], t.stored.From) == 0 {
			return true
		}
	}
	return false
}

// couldStartSooner goes by the task's constraints and the stored dates of its predecessors.
func (r *xerReader) couldStartSooner(clock *dated.Clock, t *task, days *calendar.Calendar, byID map[string]*task) bool {
	release, _ := clock.Moment(t.release, false)
	after := r.date("cstr_date", *cmp.Or(t.timing.FinishAfter, new("")))
	if days.Work(clock.Start+calendar.Time(release), t.stored.From) <= 0 || after != 0 && days.Work(after, t.stored.To) <= 0 {
		return false
	}
	return !slices.ContainsFunc(t.links, func(l link) bool {
		from, to := byID[l.from].stored.From, t.stored.From
		if l.kind.FromEnd() {
			from = byID[l.from].stored.To
		}
		if l.kind.ToEnd() {
			to = t.stored.To
		}
		lagDays, err := clock.LagCalendar(&gen.Link{Elapsed: new(l.pace.isElapsed()), Calendar: optional(l.calendar)})
		return err != nil || from == 0 || days.Work(lagDays.Add(from, int64(l.lag)), to) <= 0
	})
}
