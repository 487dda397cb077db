package schedule

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/fit"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/storage"
)

// leastRowBytes is less than any row takes.
const leastRowBytes = 100

// answer returns as much of a result as was asked for: if it is too big, a summary and its first rows.
func answer(ctx context.Context, result gen.Result, detail *gen.Detail) gen.Result {
	rows, room := result.Schedule, gen.LimitResultBytes
	for _, warning := range runtime.Warnings(ctx) {
		room -= len(warning) + len(warning)/4
	}
	if codec.Or(detail, gen.DetailSummary) == gen.DetailFull || len(rows)*leastRowBytes < room && fit.Size(&result, gen.EncodeResult) < room {
		return result
	}
	result.Schedule, result.Analysis = nil, shorten(result.Analysis)
	a := &result.Analysis
	a.Truncated = &gen.Truncation{RowsTotal: int64(len(rows)), Lists: codec.Or(a.Truncated, gen.Truncation{}).Lists, Rest: `Nothing was stored, so call again with detail: "full".`}
	if a.Version != nil {
		a.Truncated.Rest = fmt.Sprintf("Read %s a page at a time, or ask query_schedule about version %d.", gen.PlanURI(gen.PlanParams{ScheduleName: a.ScheduleName, Version: a.Version}), *a.Version)
		if a.Truncated.Lists["changes"] > 0 {
			a.Truncated.Rest += fmt.Sprintf(" With compare_to %d it lists all the changes.", *a.Version-1)
		}
	}
	result.Schedule = rows[:fit.Count(rows, storage.PageBytes-fit.Size(&result, gen.EncodeResult), gen.EncodeRow)]
	a.Truncated.RowsShown = int64(len(result.Schedule))
	return result
}

// shorten cuts the lists of an analysis until it fits its part of a page, and says which in its truncated.
func shorten(full gen.Analysis) gen.Analysis {
	for _, most := range []int{1000, 250, 100, 40, 20, 8, 3, 1} {
		if a := cutLists(full, most); fit.Size(&a, gen.EncodeAnalysis) <= storage.AnalysisBytes {
			return a
		}
	}
	return cutLists(full, 0)
}

func cutLists(a gen.Analysis, most int) gen.Analysis {
	lists := map[string]int64{}
	maps.Copy(lists, codec.Or(a.Truncated, gen.Truncation{}).Lists)
	a.CriticalPath, a.AtFault = cutList(lists, "critical_path", a.CriticalPath, 4*most), cutList(lists, "at_fault", a.AtFault, 4*most)
	a.Conflicts, a.Changes = cutList(lists, "conflicts", a.Conflicts, most), cutList(lists, "changes", a.Changes, most)
	a.Warnings, a.Suggestions = cutList(lists, "warnings", a.Warnings, 2*most), cutList(lists, "suggestions", a.Suggestions, 2*most)
	a.Trace, a.MissedDeadlines = cutList(lists, "trace", a.Trace, 2*most), cutList(lists, "missed_deadlines", a.MissedDeadlines, most)
	a.Utilization, a.Projects = cutMap(lists, "utilization", a.Utilization, 4*most), cutMap(lists, "projects", a.Projects, 2*most)
	a.Phases, a.Causes = cutList(lists, "phases", a.Phases, 2*most), cutList(lists, "causes", a.Causes, most)
	a.MissedDueDates = cutList(lists, "missed_due_dates", a.MissedDueDates, most)
	a.Cycles = slices.Clone(cutList(lists, "cycles", a.Cycles, most))
	for i := range a.Cycles {
		a.Cycles[i] = cutList(lists, "cycles/*", a.Cycles[i], 4*most)
	}
	if len(lists) > 0 {
		a.Truncated = &gen.Truncation{Lists: lists, Rest: "Lists in the analysis are cut to their first entries."}
	}
	return a
}

func cutList[T any](lists map[string]int64, name string, list []T, most int) []T {
	if len(list) <= most {
		return list
	}
	lists[name] = max(lists[name], int64(len(list)))
	return list[:most]
}

func cutMap[T any](lists map[string]int64, name string, all map[string]T, most int) map[string]T {
	if len(all) <= most {
		return all
	}
	first := make(map[string]T, most)
	for _, key := range cutList(lists, name, codec.Keys(all), most) {
		first[key] = all[key]
	}
	return first
}
