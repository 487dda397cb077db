package outline

import (
	"fmt"
	"math"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
)

// Original is what a file's own tool made of its tasks. It is much smaller than
// the outline, which can therefore be let go while the plan is scheduled.
type Original struct {
	tasks    map[string]originalTask
	warnings []string
	// levelled is set if levelling may move a task.
	exactDates, levelled, datesAreResults bool
}

type originalTask struct {
	cost  float64
	dates calendar.Span
	// days is nil if there are no dates to compare.
	days *Days
}

// Original returns what a file's plan is to be held against.
func (o *Outline) Original() *Original {
	tasks := map[string]originalTask{}
	for _, row := range o.Rows {
		task := originalTask{cost: row.Cost}
		if o.Clock != nil && !row.Summary && row.Dates != (calendar.Span{}) {
			task.dates, task.days = row.Dates, o.DaysOf(row)
		}
		if task != (originalTask{}) {
			tasks[row.ID] = task
		}
	}
	return &Original{tasks, o.AllWarnings(), o.ExactDates, o.Constraints.LevelResourcesOrDefault() && len(o.Resources) > 0, o.DatesAreResults}
}

// Compare holds scheduled rows against the dates that the file gave its tasks. It
// returns how many tasks had dates, and the ids of those that now have others.
// Two dates are the same if no working time lies between them.
func (o *Original) Compare(scheduled []gen.Row) (compared int, different []string) {
	for i := range scheduled {
		got, task := &scheduled[i], o.tasks[scheduled[i].ID]
		if task.days == nil {
			continue
		}
		// The last second of an end is compared, so that midnight belongs to the day before.
		agrees := func(stored calendar.Time, date *string, back calendar.Time) bool {
			t := parseDate(date)
			return stored == 0 || t == 0 || task.days.Work(stored, t) == 0 || !o.exactDates && (stored-back).Midnight() == (t-back).Midnight()
		}
		if compared++; !agrees(task.dates.From, got.StartDate, 0) || !agrees(task.dates.To, got.EndDate, 1) {
			different = append(different, got.ID)
		}
	}
	return compared, different
}

// Review lists what the file holds that the request does not honour, and the
// scheduled rows, if there are any, whose dates or costs are not the file's.
func (o *Original) Review(scheduled []gen.Row) []string {
	var found Warnings
	for i := range scheduled {
		got, cost := &scheduled[i], o.tasks[scheduled[i].ID].cost
		found.WarnIf(got.TotalFloat < 0, "a deadline or constraint date cannot be met, so these have negative float", got.ID)
		found.WarnIf(cost != 0 && got.Cost != nil && math.Abs(*got.Cost-cost) > 0.01, "costs follow from the resources' standard rates, and differ from the file's for", got.ID)
	}
	if compared, different := o.Compare(scheduled); len(different) > 0 {
		cause := pick(o.levelled || !o.exactDates,
			"durations, dependencies, working days and levelling decide", "the file may have been levelled or edited since it was last scheduled")
		if o.datesAreResults {
			cause = "in an export, Start and Finish are results: to move work, edit Not before, Actual start or Actual finish"
		}
		found.Warn(fmt.Sprintf("%d of %d activities have other dates than in the file (%s)", len(different), compared, cause), different...)
	}
	return slices.Concat(o.warnings, found.AllWarnings())
}
