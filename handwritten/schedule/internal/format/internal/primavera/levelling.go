package primavera

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
)

// keepLevelling holds activities where Primavera's levelling put them. Unless told
// to preserve early dates it overwrites them, and records no delay. What shows one is
// a start that nothing explains but another activity just then freeing its resource.
func (r *reader) keepLevelling() {
	freed := map[string][]calendar.Time{}
	for _, a := range r.order {
		for name := range a.Demands {
			if r.Renews(name) {
				freed[name] = append(freed[name], a.Dates.To)
			}
		}
	}
	for _, times := range freed {
		slices.Sort(times)
	}
	for _, a := range r.order {
		if r.Levelling() || !a.project.storesLevelling || a.Dates.From == 0 || a.Timing.ActualStart != nil || a.Timing.SpansLinks != nil || a.Timing.AsLateAsPossible != nil {
			continue
		}
		days := r.DaysOf(a.Row)
		startsWhenFreed := slices.ContainsFunc(a.ResourceNames(), func(name string) bool {
			after, _ := slices.BinarySearch(freed[name], a.Dates.From+1)
			return after > 0 && days.Work(freed[name][after-1], a.Dates.From) == 0
		})
		if startsWhenFreed && r.couldStartSooner(a, days) {
			a.StartNoEarlier(a.Dates.From)
			r.Warn("the file was levelled, so these start no earlier than it says; pass level_resources to level it anew", a.ID)
		}
	}
}

// couldStartSooner goes by the activity's constraints and the stored dates of its predecessors.
func (r *reader) couldStartSooner(a *activity, days *outline.Days) bool {
	release, after := max(r.DateOf(a.Release, false), a.project.start), r.TimingDate(a.Timing.FinishAfter, true)
	return days.Work(release, a.Dates.From) > 0 && (after == 0 || days.Work(after, a.Dates.To) > 0) &&
		!slices.ContainsFunc(a.Links, func(l outline.Link) bool {
			from, to := a.Ends(l)
			return from == 0 || days.Work(r.LagDays(l).Add(from, int64(l.Lag)), to) <= 0
		})
}
