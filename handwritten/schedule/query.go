package schedule

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/fit"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/storage"
	"github.com/tenon/tenon/handwritten/schedule/internal/tracking"
)

// query is one call of query_schedule.
type query struct {
	in  *gen.QueryScheduleInput
	out gen.QueryScheduleOutput
}

func (h *handler) QuerySchedule(ctx context.Context, in gen.QueryScheduleInput) (_ gen.QueryScheduleOutput, err error) {
	q := &query{in: &in, out: gen.QueryScheduleOutput{Status: gen.StatusSuccess, ScheduleName: in.ScheduleName}}
	history := codec.Or(in.History, false)
	asked := slices.DeleteFunc([]bool{in.Load != nil, in.Why != nil, in.CompareTo != nil, history}, func(is bool) bool { return !is })
	var infos []gen.PlanInfo
	switch {
	case len(asked) > 1:
		err = runtime.CodeInvalidArguments.Errorf("give only one of load, why, compare_to and history")
	case in.ScheduleName == nil && !reflect.DeepEqual(in, gen.QueryScheduleInput{Offset: in.Offset, Limit: in.Limit}):
		err = runtime.CodeInvalidArguments.Errorf("/schedule_name: say which plan this is about; with no arguments, query_schedule lists them")
	case in.ScheduleName == nil:
		infos, err = h.shelf.List(ctx)
		// A deleted plan is listed only by its name, so that it can be brought back.
		var deleted []string
		for _, info := range infos {
			if info.Deleted != nil {
				deleted = append(deleted, info.ScheduleName)
			}
		}
		infos = slices.DeleteFunc(infos, func(info gen.PlanInfo) bool { return info.Deleted != nil })
		q.out.Deleted = deleted[:fit.Strings(deleted, storage.AnalysisBytes/4)]
		q.out.Plans = pageOf(q, infos, gen.EncodePlanInfo)
	case history:
		infos, err = h.shelf.History(ctx, *in.ScheduleName)
		q.out.Versions = pageOf(q, infos, gen.EncodePlanInfo)
	default:
		err = h.queryPlan(ctx, q)
	}
	return q.out, err
}

func (h *handler) queryPlan(ctx context.Context, q *query) error {
	in, out := q.in, &q.out
	plan, err := h.shelf.Load(ctx, *in.ScheduleName, codec.Or(in.Version, 0))
	if err != nil {
		return err
	}
	a := &plan.Result.Analysis
	out.Version, out.Now, out.Makespan, out.EndDate, out.PercentComplete = &plan.Number, plan.Now(), &a.Makespan, a.EndDate, a.PercentComplete
	view, err := tracking.Open(plan.Scheduled)
	if err != nil {
		return err
	}
	if out.Margin = view.Margin(); in.Why != nil {
		chain, err := view.Why(*in.Why)
		out.Chain = pageOf(q, chain, gen.EncodeDriver)
		return err
	}
	other, err := h.comparedTo(ctx, q)
	var old *tracking.View
	if err == nil && other.Scheduled != nil {
		old, err = tracking.Open(other.Scheduled)
	}
	if err != nil {
		return err
	}
	filter, err := view.Filter(in, old)
	switch {
	case err != nil:
		return err
	case in.CompareTo != nil:
		comparison, err := view.Compare(old)
		if err == nil && other.Problem.ScheduleName == *in.ScheduleName {
			var replans []gen.Analysis
			replans, err = h.shelf.Replans(ctx, *in.ScheduleName, other.Number, plan.Number)
			comparison.Recount(replans)
		}
		out.ComparedTo = new(fmt.Sprintf("version %d of %q", other.Number, other.Problem.ScheduleName))
		out.OldMakespan, out.OldEndDate, out.Slip, out.EarnedValue = &other.Result.Analysis.Makespan, other.Result.Analysis.EndDate, &comparison.Slip, view.EarnedValue(old)
		out.Causes = first(q, "causes", comparison.Causes, gen.EncodeRootCause)
		out.Variances = pageOf(q, slices.DeleteFunc(comparison.Changes, func(c gen.Change) bool { return !filter.Admits(c.ID) }), gen.EncodeChange)
		return err
	case in.Load != nil:
		count, entry, err := filter.Load(*in.Load)
		out.Load = paged(q, count, entry, func(week *gen.WeekLoad) int { return fit.Size(week, gen.EncodeWeekLoad) })
		return err
	}
	out.Phases = first(q, "phases", slices.DeleteFunc(slices.Clone(a.Phases), func(p gen.Phase) bool { return !filter.HasPhase(p.ID) }), gen.EncodePhase)
	return q.listRows(filter.Rows())
}

// comparedTo returns the version that compare_to names or, for the filter late, the baseline if there is one.
func (h *handler) comparedTo(ctx context.Context, q *query) (storage.Version, error) {
	name := *q.in.ScheduleName
	info, err := h.shelf.Info(ctx, name)
	q.out.BaselineVersion = info.BaselineVersion
	text, isText := q.in.CompareTo.(gen.CompareToString)
	switch number, _ := q.in.CompareTo.(gen.CompareToInteger); {
	case err != nil, q.in.CompareTo == nil && (q.in.Late == nil || info.BaselineVersion == nil):
		return storage.Version{}, err
	case text == "baseline" && info.BaselineVersion == nil:
		return storage.Version{}, runtime.CodeNotFound.Errorf("/compare_to: plan %q has no baseline; agree one with manage_schedule's set_baseline, or compare to a version from 1 to %d", name, info.Version)
	case text == "baseline" || q.in.CompareTo == nil:
		return h.shelf.Load(ctx, name, *info.BaselineVersion)
	case !isText:
		return h.shelf.Load(ctx, name, int64(number))
	}
	other, err := h.shelf.Load(ctx, string(text), 0)
	if number, notNumber := strconv.ParseInt(string(text), 10, 64); err != nil && notNumber == nil && number > 0 {
		return h.shelf.Load(ctx, name, number)
	}
	return other, err
}

func (q *query) listRows(rows []*gen.Row) error {
	var names []string
	for field := range reflect.TypeFor[gen.Row]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		names = append(names, name)
	}
	for i, name := range q.in.Fields {
		if !slices.Contains(names, name) {
			return runtime.CodeInvalidArguments.Errorf("/fields/%d: rows have no field %q%s; they have %s", i, name, request.Hint(name, names), strings.Join(names, ", "))
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name != "id" && !slices.Contains(q.in.Fields, name) })
	q.out.Schedule = paged(q, len(rows), func(i int) json.RawMessage {
		whole, _ := codec.Marshal(rows[i], gen.EncodeRow) // it was encoded when it was stored
		if len(q.in.Fields) == 0 {
			return whole
		}
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(whole, &fields) // it has just been encoded
		var chosen []string
		for _, name := range names {
			if value, found := fields[name]; found {
				chosen = append(chosen, fmt.Sprintf("%q:%s", name, value))
			}
		}
		return json.RawMessage("{" + strings.Join(chosen, ",") + "}")
	}, func(row *json.RawMessage) int { return len(*row) })
	return nil
}

// first returns as much of a list as fits beside the first page, and says if that is not all.
func first[T any](q *query, name string, list []T, encode func(*codec.Encoder, *T)) []T {
	if q.in.OffsetOrDefault() > 0 {
		return nil
	}
	count := fit.Count(list, storage.AnalysisBytes, encode)
	if count < len(list) {
		q.out.Warnings = append(q.out.Warnings, fmt.Sprintf("%s has the first %d of %d; the filter phase narrows a query down", name, count, len(list)))
	}
	return list[:count]
}

func pageOf[T any](q *query, list []T, encode func(*codec.Encoder, *T)) []T {
	return paged(q, len(list), func(i int) T { return list[i] }, func(entry *T) int { return fit.Size(entry, encode) })
}

// paged returns the entries of a list that the query asks for and that fit beside the rest of its answer. It makes no others.
func paged[T any](q *query, total int, entry func(i int) T, size func(*T) int) []T {
	offset := int(min(q.in.OffsetOrDefault(), int64(total)))
	entries, most := []T{}, int(min(codec.Or(q.in.Limit, int64(total)), int64(total-offset)))
	count := fit.CountFunc(most, storage.PageBytes-fit.Size(&q.out, gen.EncodeQueryScheduleOutput), func(i int) int {
		entries = append(entries, entry(offset+i))
		return size(&entries[i])
	})
	entries = entries[:max(count, min(1, most))]
	if q.out.Total = int64(total); offset+len(entries) < total {
		q.out.NextOffset = new(int64(offset + len(entries)))
	}
	return entries
}
