package report

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
)

const (
	// Room is the bytes that a result may fill. The rest of the limit is for the decoder's warnings.
	Room = gen.LimitResultBytes - 4000
	// AnalysisRoom is the part of it that the analysis of a plan that is cut may fill.
	AnalysisRoom = 14_000
	// leastRowBytes is less than any row takes.
	leastRowBytes = 100
)

// Fit returns a result that is too big as a summary and its first rows. Rest
// says how to get the others, and reserved is what the caller will add.
func Fit(result gen.Result, rest string, reserved int) gen.Result {
	if len(result.Schedule)*leastRowBytes < gen.LimitResultBytes && size(&result, gen.EncodeResult)+reserved < gen.LimitResultBytes {
		return result
	}
	rows := result.Schedule
	result.Schedule, result.Analysis = nil, Shorten(result.Analysis)
	cut := &gen.Truncation{RowsTotal: int64(len(rows)), Rest: rest}
	if result.Analysis.Truncated != nil {
		cut.Lists = result.Analysis.Truncated.Lists
	}
	result.Analysis.Truncated = cut
	for used := size(&result, gen.EncodeResult); int(cut.RowsShown) < len(rows); cut.RowsShown++ {
		if used += 1 + size(&rows[cut.RowsShown], gen.EncodeRow); used > Room {
			break
		}
	}
	result.Schedule = rows[:cut.RowsShown]
	return result
}

// Shorten cuts the lists of an analysis until it fits [AnalysisRoom], and says which in its truncated.
func Shorten(full gen.Analysis) gen.Analysis {
	for _, most := range []int{1000, 250, 100, 40, 20, 8, 3, 1} {
		if a := cutLists(full, most); size(&a, gen.EncodeAnalysis) <= AnalysisRoom {
			return a
		}
	}
	return cutLists(full, 0)
}

func cutLists(a gen.Analysis, most int) gen.Analysis {
	lists := map[string]int64{}
	a.CriticalPath, a.AtFault = cutList(lists, "critical_path", a.CriticalPath, 4*most), cutList(lists, "at_fault", a.AtFault, 4*most)
	a.Conflicts, a.Changes = cutList(lists, "conflicts", a.Conflicts, most), cutList(lists, "changes", a.Changes, most)
	a.Warnings, a.Suggestions = cutList(lists, "warnings", a.Warnings, 2*most), cutList(lists, "suggestions", a.Suggestions, 2*most)
	a.Trace, a.MissedDeadlines = cutList(lists, "trace", a.Trace, 2*most), cutList(lists, "missed_deadlines", a.MissedDeadlines, most)
	a.Utilization, a.Projects = cutMap(lists, "utilization", a.Utilization, 4*most), cutMap(lists, "projects", a.Projects, 2*most)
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
	for _, key := range cutList(lists, name, slices.Sorted(maps.Keys(all)), most) {
		first[key] = all[key]
	}
	return first
}

// ShortenReason cuts a reason that repeats a very long name.
func ShortenReason(reason string) string {
	if len(reason) <= AnalysisRoom {
		return reason
	}
	return strings.ToValidUTF8(reason[:AnalysisRoom], "") + "…"
}

func size[T any](value *T, encode func(*codec.Encoder, *T)) int {
	data, _ := codec.Marshal(value, encode) // what cannot be encoded is reported when the result is sent
	return len(data)
}
