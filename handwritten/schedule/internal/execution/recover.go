package execution

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// listed is how many faults, and how many warnings, are spelt out.
const listed = 20

type recovery struct {
	problem *gen.Problem
	history *gen.History
	rows    []gen.Row
	byID    map[string]*gen.Row
	// steps lists the rows under each summary row.
	steps map[string][]*gen.Row
	begun map[string]gen.Begun

	faults   []error
	warnings []string
}

// Recover changes a problem, whose plan had the given rows, into the one to solve
// now. Work begun goes into its history, a failed step rules out its method or
// action, and the edits are made. On an error the problem is of no further use.
func (Executor) Recover(problem *gen.Problem, rows []gen.Row, events *gen.ReplanScheduleInput) ([]string, error) {
	if problem.History == nil {
		problem.History = &gen.History{}
	}
	r := &recovery{problem: problem, history: problem.History, rows: rows, byID: make(map[string]*gen.Row, len(rows)), steps: map[string][]*gen.Row{}}
	r.history.Now, problem.Detail = events.Now, events.Detail
	r.index()
	reported := map[string]bool{}
	for i, report := range events.Progress {
		report.ID = strings.TrimSpace(report.ID)
		if reported[report.ID] {
			r.fault(fmt.Sprintf("/progress/%d/id", i), "%q is reported twice", report.ID)
		}
		reported[report.ID] = true
		r.take(fmt.Sprintf("/progress/%d", i), report)
	}
	r.record()
	r.edit(events)
	return r.warnings, errors.Join(r.faults...)
}

func (r *recovery) index() {
	for i := range r.rows {
		r.byID[r.rows[i].ID] = &r.rows[i]
	}
	r.begun = make(map[string]gen.Begun, len(r.history.Begun))
	for _, begun := range r.history.Begun {
		r.begun[begun.Report.ID] = begun
	}
	for i := range r.rows {
		row := &r.rows[i]
		if parent := r.parent(row); parent != nil {
			r.steps[parent.ID] = append(r.steps[parent.ID], row)
		}
		// An imported plan may come with progress.
		if _, known := r.begun[row.ID]; row.Status != nil && row.Summary == nil && !known {
			report := gen.Report{ID: row.ID, Status: row.Status}
			r.begun[row.ID] = gen.Begun{At: r.history.Now, Report: report, Planned: *row}
		}
	}
}

// parent returns the row that a row is a step of, or nil.
func (r *recovery) parent(row *gen.Row) *gen.Row {
	if row.Parent == nil {
		return nil
	}
	if parent := r.byID[*row.Parent]; parent != nil && parent.Summary != nil {
		return parent
	}
	return nil
}

func (r *recovery) fault(pointer, format string, args ...any) {
	if len(r.faults) < listed {
		r.faults = append(r.faults, errors.New(codec.Fault{Pointer: pointer, Message: fmt.Sprintf(format, args...)}.String()))
	}
}

func (r *recovery) warn(format string, args ...any) {
	if len(r.warnings) < listed {
		r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
	}
}

func (r *recovery) unknown(pointer, id string) {
	if len(r.faults) < listed {
		r.fault(pointer, "the plan has no activity %q%s", id, request.Hint(id, slices.Sorted(maps.Keys(r.byID))))
	}
}

// take records one report.
func (r *recovery) take(pointer string, report gen.Report) {
	row := r.byID[report.ID]
	switch {
	case row == nil:
		r.unknown(pointer+"/id", report.ID)
	case codec.Or(report.Status, "") == gen.ProgressStatusFailed:
		if report.Remaining != nil && report.Remaining != gen.Span(gen.SpanNumber(0)) {
			r.warn("%q is reported failed, so its remaining is ignored; to carry on with it, report it as started", row.ID)
		}
		r.fail(row)
	case row.Summary != nil && (codec.Or(report.Status, "") != gen.ProgressStatusDone || report.ActualStart != nil || report.ActualEnd != nil):
		r.fault(pointer, "%q is made of steps, such as %q: report those, or report it done with no times", row.ID, r.steps[row.ID][0].ID)
	case row.Summary != nil:
		r.finishSteps(row)
	default:
		r.begin(row, report)
	}
}

func (r *recovery) begin(row *gen.Row, report gen.Report) {
	if codec.Or(report.Status, "") == gen.ProgressStatusStarted && report.ActualEnd != nil {
		r.warn("%q is reported started, so its actual_end is ignored", row.ID)
		report.ActualEnd = nil
	}
	if codec.Or(report.Status, "") == gen.ProgressStatusDone && report.Remaining != nil && report.Remaining != gen.Span(gen.SpanNumber(0)) {
		r.warn("%q is reported done, so its remaining is ignored", row.ID)
	}
	r.begun[row.ID] = gen.Begun{At: r.history.Now, Report: report, Planned: *row}
}

func (r *recovery) done(id string) bool {
	return codec.Or(r.begun[id].Report.Status, "") == gen.ProgressStatusDone
}

func (r *recovery) finishSteps(summary *gen.Row) {
	for _, step := range r.steps[summary.ID] {
		if step.Summary != nil {
			r.finishSteps(step)
		} else if !r.done(step.ID) {
			r.begin(step, gen.Report{ID: step.ID, Status: new(gen.ProgressStatusDone)})
		}
	}
}

// fail rules out the way in which a row was being done.
func (r *recovery) fail(row *gen.Row) {
	delete(r.begun, row.ID)
	owner := r.parent(row)
	if row.Method != nil {
		owner = row
	}
	switch {
	case row.Action != nil:
		if call := fluent.Join(*row.Action, row.Args); !slices.Contains(r.history.FailedActions, call) {
			r.history.FailedActions = append(r.history.FailedActions, call)
		}
	case owner != nil && owner.Method != nil:
		if r.history.FailedMethods == nil {
			r.history.FailedMethods = map[string][]string{}
		}
		if failed := r.history.FailedMethods[owner.ID]; !slices.Contains(failed, *owner.Method) {
			r.history.FailedMethods[owner.ID] = append(failed, *owner.Method)
		}
	default:
		r.warn("%q failed and has no other method, so it is done again", row.ID)
	}
}

// record writes the work begun into the history, in the order of the rows. An
// activity made of steps is done when they all are, and only then has its effects.
func (r *recovery) record() {
	withEffects := map[string]bool{}
	request.Walk(r.problem.Domain.Activities, func(a *gen.Activity) {
		if len(a.Effects) > 0 && len(a.Methods) > 0 {
			withEffects[a.ID] = true
		}
	})
	r.history.Begun = nil
	for i := range r.rows {
		row := &r.rows[i]
		if row.Summary != nil {
			delete(r.begun, row.ID)
			if last := r.lastDone(row); last != nil && withEffects[row.ID] {
				last.Report.ID, last.Planned.ID, last.Planned.Summary, last.Planned.Resources = row.ID, row.ID, row.Summary, nil
				r.begun[row.ID] = *last
			}
		}
		if begun, found := r.begun[row.ID]; found {
			r.history.Begun = append(r.history.Begun, begun)
		}
	}
}

// lastDone returns the report on the step of a summary that was planned to end last, or nil unless all are done.
func (r *recovery) lastDone(summary *gen.Row) (last *gen.Begun) {
	for _, step := range r.steps[summary.ID] {
		var report *gen.Begun
		if step.Summary != nil {
			report = r.lastDone(step)
		} else if r.done(step.ID) {
			report = new(r.begun[step.ID])
		}
		if report == nil {
			return nil
		}
		if last == nil || report.Planned.End >= last.Planned.End {
			last = report
		}
	}
	return last
}
