// Package report speaks of a plan in the request's terms: its rows, its
// analysis, and why there is none.
package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/temporal"
)

// CriticalPathMethod is the method of a plan that needed no search.
const CriticalPathMethod = "Critical Path Method (CPM)"

// Blank returns the analysis of a request about which nothing is known yet.
func Blank(name string) gen.Analysis {
	return gen.Analysis{ScheduleName: name, Method: CriticalPathMethod, HybridPlannerUsed: true}
}

// Begin returns the analysis of a project that has yet to be planned.
func Begin(project *compile.Project) gen.Analysis {
	a := Blank(project.Source.ScheduleName)
	a.ActivitiesAnalyzed, a.DependenciesFound, a.Warnings = int64(project.Activities), int64(project.Dependencies), slices.Clone(project.Warnings)
	return a
}

// Empty returns the result for a request with nothing to do.
func Empty(analysis gen.Analysis) gen.Result {
	analysis.Optimal, analysis.EmptyPlanReason = true, new("Empty todo list results in empty plan (valid solution)")
	return gen.Result{Status: gen.StatusSuccess, Reason: "Empty plan successfully generated - valid solution for empty todo list", Analysis: analysis}
}

// Success returns the result for a plan. BestForMethods is set if only other methods could shorten it.
func Success(project *compile.Project, rows []gen.Row, a gen.Analysis, bestForMethods bool) gen.Result {
	reason := fmt.Sprintf("Scheduled %s in %s", Count(len(rows), "activity", "activities"), Length(project, a.Makespan))
	if a.EndDate != nil {
		reason += ", ending " + *a.EndDate
	}
	switch {
	case a.Lateness != nil && *a.Lateness > 0:
		reason += fmt.Sprintf("; a deadline can no longer be met, and the best plan found is %s late", Length(project, *a.Lateness))
	case a.Changes != nil:
		if reason += "; " + Count(len(a.Changes), "change", "changes"); a.WeightedLateness != nil && *a.WeightedLateness > 0 {
			reason += "; the weighted lateness is " + Number(*a.WeightedLateness)
		}
	case a.WeightedLateness != nil && *a.WeightedLateness == 0:
		reason += "; every project meets its due date"
	case a.WeightedLateness != nil && a.Optimal:
		reason += "; no plan has a weighted lateness under " + Number(*a.WeightedLateness)
	case a.WeightedLateness != nil:
		reason += "; the weighted lateness is " + Number(*a.WeightedLateness)
	case a.Optimal:
		reason += ", which is optimal"
	case bestForMethods:
		reason += ", which is optimal for the methods chosen"
	case a.LowerBound > 0:
		reason += "; no plan takes less than " + Number(a.LowerBound)
	}
	return gen.Result{Status: gen.StatusSuccess, Reason: reason, Schedule: rows, Analysis: a}
}

// listedOverloads bounds the conflicts that an analysis spells out.
const listedOverloads = 1000

// AddOverloads records the overloads before levelling.
func AddOverloads(a *gen.Analysis, n *network.Network, overloads []temporal.Overload) {
	project := n.Project
	a.ResourceConflicts = int64(len(overloads))
	for _, o := range overloads[:min(len(overloads), listedOverloads)] {
		resource := project.Resources[o.Resource]
		a.Conflicts = append(a.Conflicts, gen.Conflict{
			Resource: resource.Name, Start: project.Clock.Units(o.Start), End: project.Clock.Units(o.End),
			Demand: project.Amount(o.Peak), Capacity: project.Amount(resource.Capacity), Activities: IDs(n, o.Activities),
		})
	}
}

// AddTimes records what follows from a timetable that has its floats.
func AddTimes(a *gen.Analysis, n *network.Network, t *temporal.Timetable) {
	clock := n.Project.Clock
	a.Makespan, a.CriticalPath = clock.Length(t.Makespan, false), IDs(n, t.CriticalPath)
	if n.Project.Dated != nil && len(t.Ends) > 0 {
		a.StartDate, a.EndDate = new(clock.Format(slices.Min(t.Plan.Starts))), new(clock.Format(slices.Max(t.Ends)))
	}
	addUtilization(a, n, t)
	addProjects(a, n, t)
}

func addUtilization(a *gen.Analysis, n *network.Network, t *temporal.Timetable) {
	project := n.Project
	used := make([]float64, len(project.Resources))
	for i, m := range t.Plan.Modes {
		for _, d := range n.Mode(i, m).Demands {
			if project.Resources[d.Resource].Budget {
				used[d.Resource] += float64(d.Amount)
			} else if a.Makespan > 0 {
				used[d.Resource] += float64(d.Amount) * (project.Clock.Units(t.Ends[i]) - project.Clock.Units(t.Plan.Starts[i])) / a.Makespan
			}
		}
	}
	a.Utilization = make(map[string]float64, len(used))
	for r, resource := range project.Resources {
		a.Utilization[resource.Name] = round(used[r]/float64(max(resource.Capacity, 1)), 4)
	}
}

func addProjects(a *gen.Analysis, n *network.Network, t *temporal.Timetable) {
	project, spans := n.Project, map[string][2]int64{}
	for i, step := range n.Leaves {
		if name := n.Steps[step].Project; name != "" {
			span, known := spans[name]
			if !known {
				span = [2]int64{t.Plan.Starts[i], t.Ends[i]}
			}
			spans[name] = [2]int64{min(span[0], t.Plan.Starts[i]), max(span[1], t.Ends[i])}
		}
	}
	if len(spans) > 0 {
		a.Projects = make(map[string]gen.ProjectOutcome, len(spans))
	}
	var lateness []float64
	for name, span := range spans {
		outcome := gen.ProjectOutcome{Start: project.Clock.Units(span[0]), Finish: project.Clock.Units(span[1]), FinishDate: date(project, span[1])}
		if group := project.Groups[name]; group != nil && group.Due.Set {
			outcome.Due = new(project.Clock.Units(group.Due.Time))
			outcome.Lateness = max(0, Difference(outcome.Finish, *outcome.Due))
			lateness = append(lateness, outcome.Lateness*project.Weight(group.Weight))
		}
		a.Projects[name] = outcome
	}
	slices.Sort(lateness) // the order of a sum shows in its last digit
	var total float64
	for _, late := range lateness {
		total += late
		a.WeightedLateness = new(round(total, 9))
	}
}

// AddRisk records the percentiles of simulated finishes, which are in rising order.
func AddRisk(a *gen.Analysis, project *compile.Project, finishes []float64) {
	if finishes == nil {
		return
	}
	percentile := func(p int) (float64, *string) {
		finish := round(finishes[(len(finishes)*p+99)/100-1], 2)
		point, err := project.Clock.Moment(gen.MomentNumber(finish), true)
		if err != nil {
			return finish, nil
		}
		return finish, date(project, point)
	}
	risk := &gen.Risk{Runs: int64(len(finishes))}
	risk.P50, risk.P50Date = percentile(50)
	risk.P80, risk.P80Date = percentile(80)
	risk.P95, risk.P95Date = percentile(95)
	a.Risk = risk
}

// IDs names the activities that have rows.
func IDs(n *network.Network, activities []int) []string {
	ids := make([]string, 0, len(activities))
	for _, i := range activities {
		if !n.Work(i).Hidden {
			ids = append(ids, n.ID(i))
		}
	}
	return ids
}

func date(project *compile.Project, point int64) *string {
	if project.Dated == nil {
		return nil
	}
	return new(project.Clock.Format(point))
}

func round(x float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	if math.Abs(x)*scale > 1<<52 {
		return x
	}
	return math.Round(x*scale) / scale
}

// Difference subtracts times without the noise that binary fractions leave.
func Difference(a, b float64) float64 { return round(a-b, 9) }

// Number writes a number for a sentence.
func Number(x float64) string {
	if math.Abs(x) >= 0.01 {
		x = round(x, 4)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Length writes a number of time units, as "4 days".
func Length(project *compile.Project, units float64) string {
	text := Number(units) + " " + string(project.Source.Options.TimeUnitOrDefault())
	if units != 1 {
		text += "s"
	}
	return text
}

// Count writes a number of things.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}
