package request

import (
	"cmp"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
)

// Problem returns the problem that a request states. It takes the request over.
func Problem(request gen.Request) gen.Problem {
	constraints, domain := codec.Or(request.Constraints, gen.Constraints{}), codec.Or(request.Domain, gen.Domain{})
	problem := gen.Problem{
		ScheduleName: request.ScheduleName, Detail: request.Detail, Options: optionsOf(constraints), InitialState: constraints.State,
		Domain: gen.ProblemDomain{Activities: request.Activities, Resources: resourcesOf(request.Resources), Summaries: request.Summaries, Actions: domain.Actions, Tasks: domain.Tasks},
	}
	Respell(&problem)
	problem.Goals.Complete, problem.Goals.Achieve = idsOf(request.Activities), domain.Goals
	return problem
}

// optionsOf returns constraints without the state, unknown keys, or the blanks that some clients send for nothing.
func optionsOf(constraints gen.Constraints) gen.Constraints {
	constraints.State, constraints.Extra = nil, nil
	for _, field := range []**string{&constraints.StartDate, &constraints.TimeZone} {
		if *field != nil && **field == "" {
			*field = nil
		}
	}
	return constraints
}

// resourcesOf gives each resource in full.
func resourcesOf(supplies map[string]gen.Supply) map[string]gen.Resource {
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

func idsOf(activities []gen.Activity) []string {
	ids := make([]string, len(activities))
	for i := range activities {
		ids[i] = activities[i].ID
	}
	return ids
}

// Respell gives a problem that the caller wrote the spellings that [Problem] gives a request. It drops
// unknown keys, since one that was stored could come to have a meaning.
func Respell(problem *gen.Problem) {
	respellWork(problem.Domain.Activities, problem.Domain.Summaries)
	for name, resource := range problem.Domain.Resources {
		resource.Calendar, resource.Extra = known(resource.Calendar), nil
		problem.Domain.Resources[name] = resource
	}
	options := &problem.Options
	options.Calendar, options.Extra = known(options.Calendar), nil
	for name, days := range options.Calendars {
		options.Calendars[name] = *known(&days)
	}
}

// respellWork trims ids, drops unknown keys, and states every demand as amounts by name under `resources`.
func respellWork(activities []gen.Activity, summaries []gen.Summary) {
	Walk(activities, func(a *gen.Activity) {
		a.ID, a.Duration, a.Effort, a.Calendar, a.Extra = strings.TrimSpace(a.ID), unlessBlank(a.Duration), unlessBlank(a.Effort), known(a.Calendar), nil
		a.Notes, a.Note, a.Due, a.DueDate = cmp.Or(a.Notes, a.Note), nil, cmp.Or(a.Due, a.DueDate), nil
		a.Resources, a.RequiredResources = merge(a.Resources, a.RequiredResources), nil
		trimLinks(a.Dependencies)
		for k := range a.Modes {
			mode := &a.Modes[k]
			mode.Duration, mode.Effort, mode.Extra = unlessBlank(mode.Duration), unlessBlank(mode.Effort), nil
			mode.Resources, mode.RequiredResources = merge(mode.Resources, mode.RequiredResources), nil
		}
		for k := range a.Methods {
			a.Methods[k].Extra = nil
		}
	})
	for _, summary := range summaries {
		trimLinks(summary.Dependencies)
	}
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

// known drops the unknown keys of a calendar, which may be nil.
func known(days *gen.Calendar) *gen.Calendar {
	if days != nil {
		days.Extra = nil
	}
	return days
}

// given reports whether a span or a moment is there. Some clients send "" for nothing.
func given(value any) bool {
	return value != nil && value != gen.SpanString("") && value != gen.MomentString("")
}

func unlessBlank(span gen.Span) gen.Span {
	if !given(span) {
		return nil
	}
	return span
}

func isSet(flag *bool) bool { return flag != nil && *flag }

// Amounts returns a demand as amounts by name. The map may be the demand's own.
func Amounts(demand gen.Demand) map[string]float64 {
	if names, isList := demand.(gen.DemandArray); isList {
		return tally[float64](names)
	}
	amounts, _ := demand.(gen.DemandObject)
	return amounts
}

func skillCounts(skills gen.Skills) map[string]int64 {
	if names, isList := skills.(gen.SkillsArray); isList {
		return tally[int64](names)
	}
	counts, _ := skills.(gen.SkillsObject)
	return counts
}

func tally[N int64 | float64](names []string) map[string]N {
	counts := make(map[string]N, len(names))
	for _, name := range names {
		counts[name]++
	}
	return counts
}

// merge joins the two spellings of a demand. Where both name a resource, the first wins.
func merge(first, second gen.Demand) gen.Demand {
	if first == nil && second == nil {
		return nil
	}
	return gen.DemandObject(overlaid(Amounts(second), Amounts(first)))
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
