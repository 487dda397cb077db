package gantt

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// These keep one answer within a few megabytes.
const rowsAtOnce, mostPeriods = 10_000, 200_000

// Data gives what the Gantt page draws of a plan, with some of its rows from the first.
func Data(plan *outline.Outline, first int) gen.Chart {
	p := pageData{plan}
	chart := gen.Chart{TimeUnit: new(string(plan.Constraints.TimeUnitOrDefault())), TimeZone: plan.Constraints.TimeZone, RowsTotal: new(int64(len(plan.Rows)))}
	places := make(map[*outline.Row]int, len(plan.Rows))
	for i, row := range plan.Rows {
		places[row] = i
	}
	first = min(first, len(plan.Rows))
	rows := plan.Rows[first:min(first+rowsAtOnce, len(plan.Rows))]
	chart.Rows = make([]gen.ChartRow, len(rows))
	for i, row := range rows {
		chart.Rows[i] = p.row(row, places)
	}
	if plan.Now != nil {
		chart.Now = &p.times(*plan.Now)[0]
	}
	if plan.Agreed != nil {
		chart.Slip = new(plan.Slip(*plan.Agreed, plan.Extent()))
	}
	if first == 0 {
		p.addLoads(&chart)
	}
	return chart
}

type pageData struct{ *outline.Outline }

func (p pageData) times(period outline.Period) []float64 {
	if p.Clock == nil {
		return []float64{period.Start, period.End}
	}
	return []float64{float64(period.Dates.From), float64(period.Dates.To)}
}

func (p pageData) row(row *outline.Row, places map[*outline.Row]int) gen.ChartRow {
	times := p.times(row.Period)
	out := gen.ChartRow{
		ID: row.ID, Name: fmt.Sprintf("%.300s", row.Name), Depth: int64(row.Depth), Start: times[0], End: times[1], Duration: row.Seconds / p.UnitSeconds(row.Pace),
		Float: row.TotalFloat, Summary: request.Optional(row.Summary), Critical: request.Optional(row.Critical), Done: request.Optional(row.Done),
		Resources: row.Demands, Cost: request.Optional(row.Cost), Notes: request.Optional(fmt.Sprintf("%.500s", row.Notes)),
	}
	if row.Summary {
		out.Duration = row.End - row.Start
	}
	if row.Begun {
		out.Percent = new(math.Round(row.Percent))
	}
	if b := row.Baseline; b != nil {
		out.Baseline, out.Slip = p.times(b.Period), new(p.Slip(b.Period, row.Period))
	}
	due := cmp.Or(row.Deadline, row.Due)
	if units, isNumber := due.(gen.MomentNumber); p.Clock != nil {
		out.Due = request.Optional(float64(p.DateOf(due, true)))
	} else if isNumber {
		out.Due = new(float64(units))
	}
	for i := 0; i < len(row.Segments) && len(row.Segments) > 1; i++ {
		// Those who handed it over have worked on it too.
		earlier := maps.Collect(maps.All(row.Segments[i].Demands))
		maps.Copy(earlier, out.Resources)
		out.Segments, out.Resources = append(out.Segments, p.times(row.Segments[i].Period)), earlier
	}
	for _, s := range row.Setups {
		out.Setups = append(out.Setups, p.times(s.Period))
	}
	for _, l := range row.Links[:min(len(row.Links), 200)] {
		link := []float64{float64(places[l.Source]), float64(l.Type), 0}
		if out.Links = append(out.Links, link); p.IsCriticalLink(row, l) {
			link[2] = 1
		}
	}
	return out
}

func (p pageData) addLoads(chart *gen.Chart) {
	loads, extent := p.Loads(func(*outline.Row) bool { return true }), p.Extent()
	window := calendar.Span{From: extent.Dates.From.Midnight() - 30*calendar.Day, To: extent.Dates.To.Midnight() + 90*calendar.Day}
	spans := func(all []calendar.Span) (periods [][]float64) {
		for _, span := range all[:min(len(all), mostPeriods/(len(loads)+1))] {
			periods = append(periods, p.times(outline.Period{Dates: span}))
		}
		return periods
	}
	if p.Clock != nil {
		opens, closes := openingHours(p.Outline, p.Rows)
		chart.Hours, chart.DaysOff = []float64{float64(opens), float64(closes)}, spans(wholeDays(p.ProjectDays.Gaps(window)))
	}
	for _, name := range slices.Sorted(maps.Keys(loads)) {
		resource := gen.ChartResource{Name: name}
		for _, step := range p.CapacitySteps(name) {
			resource.Capacity = append(resource.Capacity, []float64{max(p.times(step.Period)[0], -1e12), step.Amount})
		}
		for _, load := range loads[name] {
			resource.Load = append(resource.Load, append(p.times(load.Period), load.Amount))
		}
		if p.Clock != nil && p.ResourceDays(name) != p.ProjectDays {
			resource.Leave = spans(p.leave(name, window))
		}
		chart.Resources = append(chart.Resources, resource)
	}
}

// leave narrows each of a resource's pauses to the project's work in it.
func (p pageData) leave(name string, window calendar.Span) (all []calendar.Span) {
	project := p.ProjectDays
	for _, gap := range p.ResourceDays(name).Gaps(window) {
		if project.Work(gap.From, gap.To) > 0 {
			all = append(all, calendar.Span{From: project.Next(gap.From), To: project.Prev(gap.To)})
		}
	}
	return all
}
