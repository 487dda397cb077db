package execution

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// edit makes the changes to the work, the resources and the constraints.
func (r *recovery) edit(events *gen.ReplanScheduleInput) {
	request.Activities(events.Add)
	request.Activities(events.Update)
	domain := &r.problem.Domain
	if len(events.Update)+len(events.Remove) > 0 {
		copies := map[string][]*gen.Activity{}
		request.Walk(domain.Activities, func(a *gen.Activity) { copies[a.ID] = append(copies[a.ID], a) })
		for i := range events.Update {
			r.update(fmt.Sprintf("/update/%d", i), &events.Update[i], copies[events.Update[i].ID])
		}
		r.remove(events, copies)
	}
	// What the goals left out stays out.
	planned := slices.DeleteFunc(request.IDs(domain.Activities), func(id string) bool { return r.byID[id] == nil })
	r.problem.Goals.Complete, domain.Activities = append(planned, request.IDs(events.Add)...), append(domain.Activities, events.Add...)
	for name, change := range request.Resources(events.Resources) {
		if domain.Resources == nil {
			domain.Resources = map[string]gen.Resource{}
		}
		resource := domain.Resources[name]
		overlay(&resource, &change)
		domain.Resources[name] = resource
	}
	if events.Constraints != nil {
		r.constrain(*events.Constraints)
	}
}

// overlay copies the fields that a change has. All the optional fields of the generated types can be nil.
func overlay[T any](target, change *T) {
	to, from := reflect.ValueOf(target).Elem(), reflect.ValueOf(change).Elem()
	for i := range from.NumField() {
		if !from.Field(i).IsZero() {
			to.Field(i).Set(from.Field(i))
		}
	}
}

// editable reports a fault unless the id is that of work in the request that has not begun.
func (r *recovery) editable(pointer, id string, copies []*gen.Activity) bool {
	begun, found := r.begun[id]
	switch {
	case len(copies) == 0 && r.byID[id] != nil:
		r.fault(pointer, "%q is not in the request: the planner supplied it, or it is past", id)
	case len(copies) == 0:
		r.unknown(pointer, id)
	case found:
		r.fault(pointer, "%q is already %s, and the past is fixed; use progress to correct its times or what remains", id, *begun.Report.Status)
	default:
		return true
	}
	return false
}

func (r *recovery) update(pointer string, change *gen.Activity, copies []*gen.Activity) {
	if !r.editable(pointer+"/id", change.ID, copies) {
		return
	}
	if change.Methods != nil {
		delete(r.history.FailedMethods, change.ID)
	}
	for _, a := range copies {
		// One way to say what the work is replaces the others.
		if change.Duration != nil || change.Modes != nil || change.Methods != nil || change.Task != nil || change.Achieve != nil {
			a.Duration, a.Modes, a.Methods, a.Task, a.Achieve, a.Estimate = nil, nil, nil, nil, nil, nil
		}
		overlay(a, change)
	}
}

func (r *recovery) remove(events *gen.ReplanScheduleInput, copies map[string][]*gen.Activity) {
	// gone holds the predecessors of each removed id, which those that followed it inherit.
	gone := map[string][]gen.Dependency{}
	for i, id := range events.Remove {
		pointer, id := fmt.Sprintf("/remove/%d", i), strings.TrimSpace(id)
		if !r.editable(pointer, id, copies[id]) {
			continue
		}
		removed := copies[id][0]
		request.Walk([]gen.Activity{*removed}, func(a *gen.Activity) {
			if gone[a.ID] = removed.Dependencies; r.editable(pointer, a.ID, copies[a.ID]) {
				delete(r.history.FailedMethods, a.ID)
			}
		})
	}
	r.problem.Domain.Activities = without(r.problem.Domain.Activities, gone)
	// An id that is added again keeps its successors.
	request.Walk(events.Add, func(a *gen.Activity) { delete(gone, a.ID) })
	if len(gone) > 0 {
		request.Walk(r.problem.Domain.Activities, func(a *gen.Activity) { a.Dependencies = bridge(a.Dependencies, gone) })
	}
}

func without(activities []gen.Activity, gone map[string][]gen.Dependency) []gen.Activity {
	activities = slices.DeleteFunc(activities, func(a gen.Activity) bool {
		_, removed := gone[a.ID]
		return removed
	})
	for i := range activities {
		for m := range activities[i].Methods {
			method := &activities[i].Methods[m]
			method.Steps = without(method.Steps, gone)
		}
	}
	return activities
}

// bridge replaces each finish-to-start link from removed work by that work's own such links. Others just go.
func bridge(dependencies []gen.Dependency, gone map[string][]gen.Dependency) (kept []gen.Dependency) {
	open, own, seen := slices.Clone(dependencies), len(dependencies), map[string]bool{}
	for next := 0; next < len(open); next++ {
		link := request.Link(open[next])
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

func (r *recovery) constrain(constraints gen.Constraints) {
	options, change := &r.problem.Options, request.Constraints(constraints)
	for _, fixed := range []struct {
		name    string
		changed bool
	}{
		{"start_date", change.StartDate != nil && *change.StartDate != codec.Or(options.StartDate, "")},
		{"time_unit", *cmp.Or(change.TimeUnit, new(options.TimeUnitOrDefault())) != options.TimeUnitOrDefault()},
	} {
		if fixed.changed {
			r.fault("/constraints/"+fixed.name, "%s cannot change, since the plan's times count from it; use now or a release to start later, or call schedule_activities", fixed.name)
		}
	}
	if len(constraints.State) > 0 {
		r.history.Observed = append(r.history.Observed, gen.Observation{At: r.history.Now, State: constraints.State})
	}
	projects, calendars := maps.Clone(options.Projects), maps.Clone(options.Calendars)
	for name, update := range change.Projects {
		project := projects[name]
		if update.DueDate != nil {
			project.Due = nil
		}
		overlay(&project, &update)
		change.Projects[name] = project
	}
	change.Projects, change.Calendars = merged(projects, change.Projects), merged(calendars, change.Calendars)
	if options.Calendar != nil && change.Calendar != nil {
		overlay(options.Calendar, change.Calendar)
		change.Calendar = nil
	}
	overlay(options, &change)
}

func merged[M ~map[string]V, V any](old, change M) M {
	if old == nil {
		return change
	}
	maps.Copy(old, change)
	return old
}
