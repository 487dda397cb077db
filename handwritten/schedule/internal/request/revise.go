package request

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// Revision is a stored plan, and what has happened since. The plan's rows are the record of what had begun.
type Revision struct {
	Previous *Scheduled
	// Problem is the one to solve now.
	Problem gen.Problem
	// Compact ranks an early end above keeping the starts of the previous plan.
	Compact bool
	// Edited is set if anything but progress was given, or if work failed.
	Edited bool

	invalid  Invalid
	warnings []string
	byID     map[string]*gen.Row
	// steps lists the rows under each row that has steps.
	steps map[string][]*gen.Row
	// reports holds this call's, each with a status.
	reports map[string]report
	// updated holds the ids that this call changes; true for started work whose rest is to be staffed anew.
	updated map[string]bool
	// reranked holds the ids whose priority it changes. They take their turn anew.
	reranked map[string]bool
	// takenBack says of each entry of a remove_holidays whether a calendar had it. While sharing, one need not.
	takenBack map[string]bool
	sharing   bool
}

type report struct {
	gen.Report
	pointer string
}

// Revise applies the events of a replan to a plan, which it leaves as it was, and reads the problem
// that results. A failed step rules out its method or action. The error is an [*Invalid].
func Revise(old *Scheduled, events *gen.ReplanScheduleInput) (*Project, error) {
	r := &Revision{
		Previous: old, Problem: old.Problem, Compact: isSet(events.Compact),
		byID: make(map[string]*gen.Row, len(old.Result.Schedule)), steps: map[string][]*gen.Row{}, reports: map[string]report{}, updated: map[string]bool{},
		reranked: map[string]bool{}, takenBack: map[string]bool{},
	}
	history := codec.Or(old.Problem.History, gen.History{})
	history.Now, history.Paused, history.FailedMethods = events.Now, maps.Clone(history.Paused), maps.Clone(history.FailedMethods)
	r.Problem.History, r.Problem.Detail = &history, nil
	for i := range r.rows() {
		r.byID[r.rows()[i].ID] = &r.rows()[i]
	}
	for i := range r.rows() {
		if parent := r.parent(&r.rows()[i]); parent != nil {
			r.steps[parent.ID] = append(r.steps[parent.ID], &r.rows()[i])
		}
	}
	reported := map[string]bool{}
	for i, given := range events.Progress {
		given.ID = strings.TrimSpace(given.ID)
		if reported[given.ID] {
			r.invalid.fault(fmt.Sprintf("/progress/%d/id", i), "%q is reported twice", given.ID)
		}
		reported[given.ID] = true
		r.take(report{given, fmt.Sprintf("/progress/%d", i)})
	}
	if r.edit(events); len(r.invalid.Faults) > 0 {
		return nil, &r.invalid
	}
	project, err := read(&r.Problem, FromElsewhere, r)
	if err == nil {
		project.Warnings = slices.Concat(r.warnings, project.Warnings)
	}
	return project, err
}

// rows returns those of the previous plan. Like the other accessors, it may be called on nil, for a first plan.
func (r *Revision) rows() []gen.Row {
	if r == nil {
		return nil
	}
	return r.Previous.Result.Schedule
}

// Row returns a row of the previous plan, or nil.
func (r *Revision) Row(id string) *gen.Row {
	if r == nil {
		return nil
	}
	return r.byID[id]
}

// Mentions reports whether this call reports on an activity, or updates it.
func (r *Revision) Mentions(id string) bool {
	_, reported := r.reports[id]
	_, updated := r.updated[id]
	return reported || updated
}

// status returns whether an activity without steps is done or started by now, or else "".
func (r *Revision) status(id string) gen.ProgressStatus {
	row := r.Row(id)
	if row == nil || row.Summary != nil {
		return ""
	}
	report, reported := r.reports[id]
	switch {
	case !reported:
		return codec.Or(row.Status, "")
	case *report.Status == gen.ProgressStatusFailed:
		return ""
	}
	return *report.Status
}

// keepsCrew reports whether an activity has begun, and stays with those who are on it.
func (r *Revision) keepsCrew(id string) bool { return r.status(id) != "" && !r.updated[id] }

// parent returns the row that a row is a step of, or nil.
func (r *Revision) parent(row *gen.Row) *gen.Row {
	if parent := r.byID[codec.Or(row.Parent, "")]; parent != nil && parent.Summary != nil {
		return parent
	}
	return nil
}

func (r *Revision) warn(format string, args ...any) {
	if len(r.warnings) < Listed {
		r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
	}
}

func (r *Revision) unknown(pointer, id string) {
	r.invalid.fault(pointer, "the plan has no activity %q%s", id, hint(id, r.byID))
}

func given(value any) bool {
	return value != nil && value != gen.Span(gen.SpanString("")) && value != gen.Moment(gen.MomentString(""))
}

// take records one report.
func (r *Revision) take(report report) {
	percent, row := codec.Or(report.PercentComplete, -1), r.byID[report.ID]
	switch {
	case report.Status != nil:
	case percent == 100 || given(report.ActualEnd):
		report.Status = new(gen.ProgressStatusDone)
	case percent == 0 && !given(report.ActualStart) && row != nil && row.Status == nil:
		return // it has not begun, as the plan has it
	default:
		report.Status = new(gen.ProgressStatusStarted)
	}
	isPhase := row == nil && slices.ContainsFunc(r.Problem.Domain.Summaries, func(s gen.Summary) bool { return s.ID == report.ID })
	switch status, hasRemaining := *report.Status, given(report.Remaining) && report.Remaining != gen.Span(gen.SpanNumber(0)); {
	case isPhase:
		r.invalid.fault(report.pointer+"/id", "%q is a summary, whose progress is that of the activities under it: report those", report.ID)
	case row == nil:
		r.unknown(report.pointer+"/id", report.ID)
	case status == gen.ProgressStatusFailed:
		if hasRemaining {
			r.warn("%q is reported failed, so its remaining is ignored; to carry on with it, report it as started", row.ID)
		}
		r.reports[row.ID] = report
		r.fail(row)
	case row.Summary != nil && (status != gen.ProgressStatusDone || given(report.ActualStart) || given(report.ActualEnd)):
		r.invalid.fault(report.pointer, "%q is made of steps, such as %q: report those, or report it done with no times", row.ID, r.steps[row.ID][0].ID)
	case row.Summary != nil:
		r.finishSteps(row, report.pointer)
	case status == gen.ProgressStatusDone:
		if hasRemaining || percent >= 0 && percent < 100 {
			r.warn("%q is reported done, so its remaining and percent_complete are ignored", row.ID)
		}
		r.reports[row.ID] = report
		delete(r.Problem.History.Paused, row.ID)
	default:
		if given(report.ActualEnd) {
			r.warn("%q is reported started, so its actual_end is ignored", row.ID)
		}
		if report.ActualEnd = nil; report.Resume != nil {
			r.pause(row.ID, report.Resume)
		}
		r.reports[row.ID] = report
	}
}

// pause holds the rest of started work back until a moment or, if that is blank, no longer.
func (r *Revision) pause(id string, until gen.Moment) {
	history := r.Problem.History
	if r.Edited = true; given(until) {
		history.Paused = overlaid(history.Paused, map[string]gen.Moment{id: until})
	} else {
		delete(history.Paused, id)
	}
}

func (r *Revision) finishSteps(summary *gen.Row, pointer string) {
	for _, step := range r.steps[summary.ID] {
		if step.Summary != nil {
			r.finishSteps(step, pointer)
		} else if r.status(step.ID) != gen.ProgressStatusDone {
			r.reports[step.ID] = report{gen.Report{ID: step.ID, Status: new(gen.ProgressStatusDone)}, pointer}
		}
	}
}

// fail rules out the way in which a row was being done.
func (r *Revision) fail(row *gen.Row) {
	history, owner := r.Problem.History, r.parent(row)
	if r.Edited = true; row.Method != nil {
		owner = row
	}
	delete(history.Paused, row.ID)
	switch {
	case row.Action != nil:
		history.FailedActions = including(history.FailedActions, fluent.Join(*row.Action, row.Args))
	case owner != nil && owner.Method != nil:
		history.FailedMethods = overlaid(history.FailedMethods, map[string][]string{owner.ID: including(history.FailedMethods[owner.ID], *owner.Method)})
	default:
		r.warn("%q failed and has no other method, so it is done again", row.ID)
	}
}

// including returns a list that has the item, and leaves the given one as it was.
func including(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(slices.Clip(list), item)
}

// Alters reports whether the revision and its result hold anything that the previous plan does not, beyond a later now.
func (r *Revision) Alters(result *gen.Result) bool {
	if len(result.Analysis.Changes) > 0 {
		return true
	}
	for i := range result.Schedule {
		row := &result.Schedule[i]
		old, restated := r.byID[row.ID], r.reports[row.ID].PercentComplete != nil
		if codec.Or(old.Status, "") != codec.Or(row.Status, "") || old.Duration != row.Duration || len(old.Segments) != len(row.Segments) ||
			restated && codec.Or(old.PercentComplete, 0) != codec.Or(row.PercentComplete, 0) {
			return true
		}
	}
	if !r.Edited {
		return false
	}
	text := func(problem gen.Problem) string {
		history := codec.Or(problem.History, gen.History{})
		history.Now, problem.History, problem.Detail = gen.MomentNumber(0), &history, nil
		data, _ := codec.Marshal(&problem, gen.EncodeProblem) // storing it will report a fault
		return string(data)
	}
	return text(r.Problem) != text(r.Previous.Problem)
}

// Reprices reports whether this call changes what work that has begun costs: by an update or, unless it is done, by a rate.
func (r *Revision) Reprices(row *gen.Row) bool {
	_, updated := r.updated[row.ID]
	for name := range row.Resources {
		before, after := r.Previous.Problem.Domain.Resources[name].Rate, r.Problem.Domain.Resources[name].Rate
		updated = updated || before == nil && after != nil || codec.Or(before, 0) != codec.Or(after, 0) && r.status(row.ID) != gen.ProgressStatusDone
	}
	return updated
}
