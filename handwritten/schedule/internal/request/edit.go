package request

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// edit makes the changes to the work, the resources and the constraints. It copies what it changes.
func (r *Revision) edit(events *gen.ReplanScheduleInput) {
	domain := &r.Problem.Domain
	r.Edited = r.Edited || len(events.Resources) > 0 || events.Constraints != nil
	if len(events.Add)+len(events.Update)+len(events.Remove)+len(events.Summaries) > 0 {
		r.Edited, domain.Activities, domain.Summaries = true, r.ownActivities(len(events.Add)), slices.Clone(domain.Summaries)
		r.editWork(events)
	}
	changes := resourcesOf(events.Resources)
	for name, change := range sorted(changes) {
		stored := domain.Resources[name]
		change.Calendar = r.mergeCalendar(below("/resources", name, "calendar"), stored.Calendar, change.Calendar, r.ignoringLeave(name, change.Calendar)...)
		if amount, plain := change.Capacity.(gen.CapacityNumber); plain && r.changesPast(name, amount) && change.RenewableOrDefault() {
			change.Capacity = gen.CapacityArray{{From: events.Now, Capacity: float64(amount)}}
		}
		if steps, changing := change.Capacity.(gen.CapacityArray); changing {
			change.Capacity = r.mergeCapacity(name, steps)
		}
		changes[name], r.resized[name] = overlay(stored, change), change.Capacity != nil
	}
	if domain.Resources = overlaid(domain.Resources, changes); events.Constraints != nil {
		r.constrain(*events.Constraints)
	}
}

// changesPast reports whether a capacity, if it did not hold only from now on, would change that with which work was done.
func (r *Revision) changesPast(name string, capacity gen.CapacityNumber) bool {
	stored := r.Previous.Problem.Domain.Resources[name]
	if _, changing := stored.Capacity.(gen.CapacityArray); !stored.RenewableOrDefault() || !changing && PeakCapacity(stored) == float64(capacity) {
		return false
	}
	return slices.ContainsFunc(r.rows, func(row *gen.Row) bool { return row.Resources[name] > 0 && r.hasBegun(row) })
}

// ownActivities returns the problem's activities, which it first copies from the previous plan's, with room for more.
func (r *Revision) ownActivities(more int) []gen.Activity {
	if !r.copied {
		r.copied, r.Problem.Domain.Activities = true, cloneActivities(r.Problem.Domain.Activities, more)
	}
	return r.Problem.Domain.Activities
}

// cloneActivities copies activities and their steps, with room for more.
func cloneActivities(activities []gen.Activity, more int) []gen.Activity {
	activities = append(make([]gen.Activity, 0, len(activities)+more), activities...)
	for i := range activities {
		methods := slices.Clone(activities[i].Methods)
		for m := range methods {
			methods[m].Steps = cloneActivities(methods[m].Steps, 0)
		}
		activities[i].Methods = methods
	}
	return activities
}

// overlay returns target with the fields that a change has. All the optional fields of the generated types can be nil.
func overlay[T any](target, change T) T {
	to, from := reflect.ValueOf(&target).Elem(), reflect.ValueOf(&change).Elem()
	for i := range from.NumField() {
		if !from.Field(i).IsZero() {
			to.Field(i).Set(from.Field(i))
		}
	}
	return target
}

// editor changes a revision's activities and summaries.
type editor struct {
	*Revision
	// copies lists the activities of each id, which the steps of different methods may share.
	copies    map[string][]*gen.Activity
	summaries map[string]int
}

func (r *Revision) editWork(events *gen.ReplanScheduleInput) {
	domain := &r.Problem.Domain
	respellWork(events.Add, events.Summaries)
	respellWork(events.Update, nil)
	e := editor{r, map[string][]*gen.Activity{}, map[string]int{}}
	Walk(domain.Activities, func(a *gen.Activity) { e.copies[a.ID] = append(e.copies[a.ID], a) })
	for i, summary := range slices.Backward(domain.Summaries) {
		e.summaries[summary.ID] = i
	}
	for _, summary := range events.Summaries {
		if i, stored := e.summaries[summary.ID]; stored {
			domain.Summaries[i] = overlay(domain.Summaries[i], summary)
		} else {
			e.summaries[summary.ID], domain.Summaries = len(domain.Summaries), append(domain.Summaries, summary)
		}
	}
	for i := range events.Update {
		e.update(below("/update", i), events.Update[i])
	}
	e.remove(events)
	// What the goals left out stays out.
	wanted := words.Set(r.Problem.Goals.Complete)
	planned := slices.DeleteFunc(idsOf(domain.Activities), func(id string) bool { return r.byID[id] == nil && !wanted[id] })
	r.Problem.Goals.Complete, domain.Activities = append(planned, idsOf(events.Add)...), append(domain.Activities, events.Add...)
}

// stated reports a fault unless the id is that of work in the request.
func (e editor) stated(pointer, id string) bool {
	switch {
	case len(e.copies[id]) > 0:
		return true
	case e.byID[id] != nil:
		e.fault(pointer, "%q is not in the request: the planner supplied it, or it is past", id)
	default:
		e.unknown(pointer, id)
	}
	return false
}

const pastIsFixed = "%q is already %s, and the past is fixed; use progress to correct its times or what remains"

func (e editor) update(pointer string, change gen.Activity) {
	if i, isSummary := e.summaries[change.ID]; isSummary && e.copies[change.ID] == nil {
		summary := gen.Summary{ID: change.ID, Name: change.Name, Notes: change.Notes, Parent: change.Parent, Dependencies: change.Dependencies, Release: change.Release, Deadline: change.Deadline}
		if !reflect.DeepEqual(AsActivity(summary), &change) {
			e.fault(pointer, "%q is a summary, which has only a name, notes, parent, dependencies, release and deadline; change the activities under it", change.ID)
		}
		e.Problem.Domain.Summaries[i] = overlay(e.Problem.Domain.Summaries[i], summary)
		return
	}
	if !e.stated(pointer+"/id", change.ID) {
		return
	}
	status, restaffed := e.status(change.ID), change.Resources != nil || change.AnyOf != nil || change.Skills != nil || change.MaxPeople != nil
	if status != "" && !mayChange(change, status) {
		e.fault(pointer+"/id", pastIsFixed, change.ID, status)
		return
	}
	if e.updated[change.ID] = e.updated[change.ID] || status != "" && restaffed; status != "" && change.Release != nil {
		e.pause(change.ID, change.Release)
		change.Release = nil
	}
	if change.Methods != nil {
		delete(e.Problem.History.FailedMethods, change.ID)
	}
	days := change.Calendar
	for _, a := range e.copies[change.ID] {
		// One way to say what the work is replaces the others.
		if change.Duration != nil || change.Effort != nil || change.Modes != nil || change.Methods != nil || change.Task != nil || change.Achieve != nil {
			a.Duration, a.Effort, a.Modes, a.Methods, a.Task, a.Achieve, a.Estimate = nil, nil, nil, nil, nil, nil, nil
		}
		e.reranked[a.ID] = e.reranked[a.ID] || change.Priority != nil && change.Priority != a.Priority
		change.Calendar = e.mergeCalendar(pointer+"/calendar", a.Calendar, days)
		*a = overlay(*a, change)
	}
}

// mayChange reports whether a change leaves alone what has happened to work that has begun.
func mayChange(a gen.Activity, status gen.ProgressStatus) bool {
	a.ID, a.Name, a.Notes, a.Parent, a.Project, a.Cost, a.Deadline, a.Due, a.Weight = "", nil, nil, nil, nil, nil, nil, nil, nil
	if status == gen.ProgressStatusStarted {
		a.Resources, a.AnyOf, a.Skills, a.MaxPeople, a.Interruptible, a.Release, a.Priority, a.Calendar = nil, nil, nil, nil, nil, nil, nil, nil
	}
	return reflect.ValueOf(a).IsZero()
}

func (e editor) remove(events *gen.ReplanScheduleInput) {
	domain := &e.Problem.Domain
	// gone holds the predecessors of each removed id, which those that followed it inherit.
	gone, emptied := map[string][]gen.Dependency{}, map[string]string{}
	for i, id := range events.Remove {
		pointer, id := below("/remove", i), strings.TrimSpace(id)
		if at, isSummary := e.summaries[id]; isSummary && e.copies[id] == nil {
			gone[id], emptied[id] = domain.Summaries[at].Dependencies, pointer
		} else if e.stated(pointer, id) {
			removed := e.copies[id][0]
			walk(removed, func(a *gen.Activity) {
				if gone[a.ID] = removed.Dependencies; e.status(a.ID) != "" {
					e.fault(pointer, pastIsFixed, a.ID, e.status(a.ID))
				}
				delete(e.Problem.History.FailedMethods, a.ID)
			})
		}
	}
	if len(gone) == 0 {
		return
	}
	isGone := func(a gen.Activity) bool {
		_, removed := gone[a.ID]
		return removed
	}
	domain.Activities = slices.DeleteFunc(domain.Activities, isGone)
	Walk(domain.Activities, func(a *gen.Activity) {
		for m, method := range a.Methods {
			a.Methods[m].Steps = slices.DeleteFunc(method.Steps, isGone)
		}
	})
	domain.Summaries = slices.DeleteFunc(domain.Summaries, func(s gen.Summary) bool { return emptied[s.ID] != "" })
	// An id that is added again keeps its successors.
	Walk(events.Add, func(a *gen.Activity) { delete(gone, a.ID) })
	reattach := func(id string, parent *string, dependencies *[]gen.Dependency) {
		if pointer := emptied[codec.Or(parent, "")]; pointer != "" {
			e.fault(pointer, "the summary %q still has %q under it; remove that too, or give it another parent", *parent, id)
		}
		*dependencies = bridge(*dependencies, gone)
	}
	Walk(domain.Activities, func(a *gen.Activity) { reattach(a.ID, a.Parent, &a.Dependencies) })
	for i, s := range domain.Summaries {
		reattach(s.ID, s.Parent, &domain.Summaries[i].Dependencies)
	}
}

// bridge replaces each finish-to-start link from removed work by that work's own such links. Others just go.
func bridge(dependencies []gen.Dependency, gone map[string][]gen.Dependency) (kept []gen.Dependency) {
	open, own, seen := slices.Clone(dependencies), len(dependencies), map[string]bool{}
	for next := 0; next < len(open); next++ {
		link := InFull(open[next])
		inherited, removed := gone[link.ID]
		switch follows := link.TypeOrDefault() == gen.LinkTypeFs; {
		case !removed && next < own:
			kept = append(kept, open[next])
		case !follows || seen[link.ID]:
			continue
		case removed:
			open = append(open, inherited...)
		default:
			kept = append(kept, gen.DependencyString(link.ID))
		}
		seen[link.ID] = link.TypeOrDefault() == gen.LinkTypeFs
	}
	return kept
}

func (r *Revision) constrain(constraints gen.Constraints) {
	options, change, history := &r.Problem.Options, optionsOf(constraints), r.Problem.History
	fixed := func(name string, changed bool) {
		if changed {
			r.fault("/constraints/"+name, "%s cannot change, since the plan's times count from it; use now or a release to start later, or call schedule_activities", name)
		}
	}
	fixed("start_date", change.StartDate != nil && *change.StartDate != codec.Or(options.StartDate, ""))
	fixed("time_unit", codec.Or(change.TimeUnit, options.TimeUnitOrDefault()) != options.TimeUnitOrDefault())
	if len(constraints.State) > 0 {
		history.Observed = append(slices.Clip(history.Observed), gen.Observation{At: history.Now, State: constraints.State})
	}
	change.Calendar = r.mergeProjectCalendar(change.Calendar)
	change.Projects, change.Calendars = maps.Clone(change.Projects), maps.Clone(change.Calendars)
	for name, update := range change.Projects {
		project := options.Projects[name]
		if update.DueDate != nil {
			project.Due = nil
		}
		change.Projects[name] = overlay(project, update)
	}
	for name, update := range sorted(change.Calendars) {
		change.Calendars[name] = *r.mergeCalendar(below("/constraints/calendars", name), new(options.Calendars[name]), &update)
	}
	change.Projects, change.Calendars = overlaid(options.Projects, change.Projects), overlaid(options.Calendars, change.Calendars)
	*options = overlay(*options, change)
}
