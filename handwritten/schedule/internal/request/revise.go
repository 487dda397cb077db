package request

import (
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

	findings
	rows []*gen.Row
	byID map[string]*gen.Row
	// under lists the ids of the rows and summaries that are directly within each.
	under map[string][]string
	// reports holds this call's, each with a status.
	reports map[string]report
	// updated holds the ids that this call changes; true for started work whose rest is to be staffed anew.
	updated map[string]bool
	// reranked holds the ids whose priority it changes. They take their turn anew.
	reranked map[string]bool
	// resized holds the resources whose capacity it gives.
	resized map[string]bool
	// copied is set once the problem has its own list of activities, and reworked if that differs from the previous one.
	copied, reworked bool
}

type report struct {
	gen.Report
	pointer string
}

// Revise applies the events of a replan to a plan, and reads the problem that results. A failed step rules
// out its method or action. The error is an [*Invalid].
//
// Afterwards old has its activities only through [Scheduled.Activities]. Its copies are left as they were.
func Revise(old *Scheduled, events *gen.ReplanScheduleInput) (*Project, error) {
	r := &Revision{
		Previous: old, Problem: old.Problem, Compact: isSet(events.Compact), findings: findings{warned: map[string]int{}},
		byID: make(map[string]*gen.Row, len(old.Result.Schedule)), under: map[string][]string{},
		reports: map[string]report{}, updated: map[string]bool{}, reranked: map[string]bool{}, resized: map[string]bool{},
	}
	history := codec.Or(old.Problem.History, gen.History{})
	history.Now, history.Paused, history.FailedMethods = events.Now, maps.Clone(history.Paused), maps.Clone(history.FailedMethods)
	r.Problem.History, r.Problem.Detail = &history, nil
	r.indexRows()
	reported := map[string]bool{}
	for i, given := range events.Progress {
		if given.ID = strings.TrimSpace(given.ID); reported[given.ID] {
			r.fault(below("/progress", i, "id"), "%q is reported twice", given.ID)
		}
		reported[given.ID] = true
		r.take(report{given, below("/progress", i)})
	}
	if r.edit(events); r.failed() {
		return nil, &r.invalid
	}
	r.reworked = r.copied && old.share(r.Problem.Domain.Activities)
	for _, s := range r.Problem.Domain.Summaries {
		if s.Parent != nil && r.byID[*s.Parent] == nil {
			r.under[*s.Parent] = append(r.under[*s.Parent], s.ID)
		}
	}
	project, err := read(&r.Problem, FromElsewhere, r)
	if err == nil {
		project.Warnings = slices.Concat(r.allWarnings(), project.Warnings)
	}
	return project, err
}

func (r *Revision) indexRows() {
	// The parent of one of the request's own activities is a summary or a label, even if an activity has that id too.
	labelled := map[string]bool{}
	for _, a := range r.Previous.Activities() {
		if a.Parent != nil {
			labelled[a.ID] = true
		}
	}
	rows := r.Previous.Result.Schedule
	for i := range rows {
		r.rows, r.byID[rows[i].ID] = append(r.rows, &rows[i]), &rows[i]
	}
	for _, row := range r.rows {
		if parent := codec.Or(row.Parent, ""); (parent != "" || row.Action != nil) && (!labelled[row.ID] || r.byID[parent] == nil) {
			r.under[parent] = append(r.under[parent], row.ID)
		}
	}
}

// Row returns a row of the previous plan, or nil. Like the other accessors, it may be called on nil, for a first plan.
func (r *Revision) Row(id string) *gen.Row {
	if r == nil {
		return nil
	}
	return r.byID[id]
}

// method returns the name of the one by which an activity was being done, or "".
func (r *Revision) method(id string) string {
	return codec.Or(codec.Or(r.Row(id), gen.Row{}).Method, "")
}

// actionsOf lists the rows that the domain supplied for an activity, or for the goals if the id is "".
func (r *Revision) actionsOf(id string) (rows []*gen.Row) {
	if r == nil {
		return nil
	}
	for _, inner := range r.under[id] {
		if row := r.byID[inner]; row != nil && row.Action != nil {
			rows = append(rows, row)
		}
	}
	return rows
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

func (r *Revision) hasBegun(row *gen.Row) bool { return r.status(row.ID) != "" }

// gaveLess reports whether this call gives the capacity of a resource, of which a started effort had less than some amount.
func (r *Revision) gaveLess(name string, amount float64) bool {
	isLess := func(member gen.Assignment) bool { return member.Resource == name && member.Amount < amount }
	return r != nil && r.resized[name] && slices.ContainsFunc(r.rows, func(row *gen.Row) bool {
		return slices.ContainsFunc(row.Assignments, isLess) && r.status(row.ID) == gen.ProgressStatusStarted
	})
}

func (r *Revision) unknown(pointer, id string) {
	r.fault(pointer, "the plan has no activity %q%s", id, hint(id, r.byID))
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
		r.fault(report.pointer+"/id", "%q is a summary, whose progress is that of the activities under it: report those", report.ID)
	case row == nil:
		r.unknown(report.pointer+"/id", report.ID)
	case status == gen.ProgressStatusFailed:
		if hasRemaining {
			r.warn("events", "%q is reported failed, so its remaining is ignored; to carry on with it, report it as started", row.ID)
		}
		r.reports[row.ID] = report
		r.fail(row)
	case row.Summary != nil && (status != gen.ProgressStatusDone || given(report.ActualStart) || given(report.ActualEnd)):
		r.fault(report.pointer, "%q is made of steps, such as %q: report those, or report it done with no times", row.ID, r.under[row.ID][0])
	case row.Summary != nil:
		r.finishSteps(row, report.pointer)
	case status == gen.ProgressStatusDone:
		if hasRemaining || percent >= 0 && percent < 100 {
			r.warn("events", "%q is reported done, so its remaining and percent_complete are ignored", row.ID)
		}
		r.reports[row.ID] = report
		delete(r.Problem.History.Paused, row.ID)
	default:
		if given(report.ActualEnd) {
			r.warn("events", "%q is reported started, so its actual_end is ignored", row.ID)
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
	for _, id := range r.under[summary.ID] {
		if step := r.byID[id]; step.Summary != nil {
			r.finishSteps(step, pointer)
		} else if r.status(id) != gen.ProgressStatusDone {
			r.reports[id] = report{gen.Report{ID: id, Status: new(gen.ProgressStatusDone)}, pointer}
		}
	}
}

// fail rules out the way in which a row was being done.
func (r *Revision) fail(row *gen.Row) {
	history, owner := r.Problem.History, r.byID[codec.Or(row.Parent, "")]
	if r.Edited = true; row.Method != nil {
		owner = row
	}
	delete(history.Paused, row.ID)
	switch {
	case row.Action != nil:
		history.FailedActions = including(history.FailedActions, fluent.Join(*row.Action, row.Args))
	case row.Method != nil || owner != nil && owner.Method != nil && slices.Contains(r.under[owner.ID], row.ID):
		history.FailedMethods = overlaid(history.FailedMethods, map[string][]string{owner.ID: including(history.FailedMethods[owner.ID], *owner.Method)})
	default:
		r.warn("events", "%q failed and has no other method, so it is done again", row.ID)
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
	if len(result.Analysis.Changes) > 0 || r.reworked {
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
		history.Now, problem.History, problem.Detail, problem.Domain.Activities = gen.MomentNumber(0), &history, nil, nil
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
