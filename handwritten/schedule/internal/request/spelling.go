package request

import (
	"cmp"
	"maps"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
)

// Problem returns the problem that a request states. It takes the request over.
func Problem(request gen.Request) gen.Problem {
	problem := gen.Problem{
		ScheduleName: request.ScheduleName,
		Domain:       gen.ProblemDomain{Activities: request.Activities, Resources: Resources(request.Resources), Summaries: request.Summaries},
		Detail:       request.Detail,
	}
	if request.Constraints != nil {
		problem.Options, problem.InitialState = Constraints(*request.Constraints), request.Constraints.State
	}
	if domain := request.Domain; domain != nil {
		problem.Domain.Actions, problem.Domain.Tasks, problem.Goals.Achieve = domain.Actions, domain.Tasks, domain.Goals
	}
	Respell(&problem)
	problem.Goals.Complete = IDs(request.Activities)
	return problem
}

// Constraints returns them without the state, unknown keys, or the blanks that some clients send for nothing.
func Constraints(constraints gen.Constraints) gen.Constraints {
	constraints.State, constraints.Extra = nil, nil
	for _, field := range []**string{&constraints.StartDate, &constraints.TimeZone} {
		if *field != nil && **field == "" {
			*field = nil
		}
	}
	return constraints
}

// IDs lists the activities' ids.
func IDs(activities []gen.Activity) []string {
	ids := make([]string, len(activities))
	for i := range activities {
		ids[i] = activities[i].ID
	}
	return ids
}

// Activities trims ids, drops unknown keys, and states every demand as amounts
// by name under `resources`.
func Activities(activities []gen.Activity) {
	for i := range activities {
		a := &activities[i]
		a.ID, a.Extra = strings.TrimSpace(a.ID), nil
		a.Duration, a.Effort = unlessBlank(a.Duration), unlessBlank(a.Effort)
		a.Notes, a.Note, a.Due, a.DueDate = cmp.Or(a.Notes, a.Note), nil, cmp.Or(a.Due, a.DueDate), nil
		a.Resources, a.RequiredResources = merge(a.Resources, a.RequiredResources), nil
		trimLinks(a.Dependencies)
		for k := range a.Modes {
			mode := &a.Modes[k]
			mode.Duration, mode.Effort = unlessBlank(mode.Duration), unlessBlank(mode.Effort)
			mode.Resources, mode.RequiredResources, mode.Extra = merge(mode.Resources, mode.RequiredResources), nil, nil
		}
		for k := range a.Methods {
			a.Methods[k].Extra = nil
			Activities(a.Methods[k].Steps)
		}
	}
}

// given reports whether a span or a moment is there. Some clients send "" for nothing.
func given(value any) bool {
	return value != nil && value != gen.SpanString("") && value != gen.MomentString("")
}

func isSet(flag *bool) bool { return flag != nil && *flag }

func unlessBlank(span gen.Span) gen.Span {
	if !given(span) {
		return nil
	}
	return span
}

func trimLinks(dependencies []gen.Dependency) {
	for k, dependency := range dependencies {
		switch d := dependency.(type) {
		case gen.DependencyString:
			if id := strings.TrimSpace(string(d)); len(id) != len(d) {
				dependencies[k] = gen.DependencyString(id)
			}
		case *gen.Link:
			d.ID, d.Extra = strings.TrimSpace(d.ID), nil
		}
	}
}

// Respell gives a problem that the caller wrote the spellings that [Problem] gives a request. It drops
// unknown keys, since one that was stored could come to have a meaning.
func Respell(problem *gen.Problem) {
	Activities(problem.Domain.Activities)
	for _, summary := range problem.Domain.Summaries {
		trimLinks(summary.Dependencies)
	}
	known := func(days *gen.Calendar) {
		if days != nil {
			days.Extra = nil
		}
	}
	Walk(problem.Domain.Activities, func(a *gen.Activity) { known(a.Calendar) })
	for name, resource := range problem.Domain.Resources {
		known(resource.Calendar)
		resource.Extra = nil
		problem.Domain.Resources[name] = resource
	}
	known(problem.Options.Calendar)
	problem.Options.Extra = nil
	for name, days := range problem.Options.Calendars {
		known(&days)
		problem.Options.Calendars[name] = days
	}
}

// Resources gives each resource in full.
func Resources(supplies map[string]gen.Supply) map[string]gen.Resource {
	if supplies == nil {
		return nil
	}
	resources := make(map[string]gen.Resource, len(supplies))
	for name, supply := range supplies {
		switch s := supply.(type) {
		case *gen.Resource:
			s.Extra = nil
			resources[name] = *s
		case gen.SupplyNumber:
			resources[name] = gen.Resource{Capacity: gen.CapacityNumber(s)}
		}
	}
	return resources
}

// Amounts returns a demand as amounts by name. The map may be the demand's own.
func Amounts(demand gen.Demand) map[string]float64 {
	switch d := demand.(type) {
	case gen.DemandObject:
		return d
	case gen.DemandArray:
		amounts := make(map[string]float64, len(d))
		for _, name := range d {
			amounts[name]++
		}
		return amounts
	default:
		return nil
	}
}

// merge joins the two spellings of a demand. Where both name a resource, the first wins.
func merge(first, second gen.Demand) gen.Demand {
	if first == nil && second == nil {
		return nil
	}
	amounts := Amounts(second)
	if amounts == nil {
		return gen.DemandObject(Amounts(first))
	}
	maps.Copy(amounts, Amounts(first))
	return gen.DemandObject(amounts)
}

// InFull returns a dependency as a link.
func InFull(dependency gen.Dependency) gen.Link {
	if link, ok := dependency.(*gen.Link); ok {
		return *link
	}
	id, _ := dependency.(gen.DependencyString)
	return gen.Link{ID: string(id)}
}

// Walk visits each activity and, after it, the steps of all its methods.
func Walk(activities []gen.Activity, visit func(a *gen.Activity)) {
	for i := range activities {
		walk(&activities[i], visit)
	}
}

func walk(a *gen.Activity, visit func(a *gen.Activity)) {
	visit(a)
	for _, method := range a.Methods {
		Walk(method.Steps, visit)
	}
}

// PeakCapacity returns the most that there ever is of a resource.
func PeakCapacity(resource gen.Resource) (peak float64) {
	switch capacity := resource.Capacity.(type) {
	case gen.CapacityNumber:
		return float64(capacity)
	case gen.CapacityArray:
		for _, step := range capacity {
			peak = max(peak, step.Capacity)
		}
		return peak
	default:
		return 1
	}
}
