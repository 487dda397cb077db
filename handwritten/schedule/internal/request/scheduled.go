package request

import (
	"cmp"
	"reflect"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Scheduled is a problem with the plan that solves it. One that comes from storage is shared: do not change it.
type Scheduled struct {
	Problem gen.Problem
	// Result has every row.
	Result gen.Result
	// Implied holds the links between the rows, by successor, unless they are just the problem's own.
	Implied map[string][]gen.Link
	// UID tells the plan from others of the same name. It is empty for one that was stored before plans had them.
	UID string

	// shared takes the place of the problem's activities once the plan has been revised.
	shared []*gen.Activity
}

// Activities lists those of the problem, without their steps.
func (s *Scheduled) Activities() []*gen.Activity {
	if s.shared != nil {
		return s.shared
	}
	list := make([]*gen.Activity, len(s.Problem.Domain.Activities))
	for i := range list {
		list[i] = &s.Problem.Domain.Activities[i]
	}
	return list
}

// share lets go of the plan's activities where a revised list has the same, so that a large plan
// is not held twice. It reports whether the lists differ.
func (s *Scheduled) share(revised []gen.Activity) (differ bool) {
	s.shared, s.Problem.Domain.Activities = s.Activities(), nil
	for i, a := range s.shared {
		// A revision keeps the order, and adds at the end.
		stays := len(revised) > 0 && revised[0].ID == a.ID
		if stays && reflect.DeepEqual(a, &revised[0]) {
			s.shared[i] = &revised[0]
		} else {
			s.shared[i], differ = new(*a), true
		}
		if stays {
			revised = revised[1:]
		}
	}
	return differ || len(revised) > 0
}

// Dependency is a link between two rows or summaries.
type Dependency struct {
	From, To string
	*gen.Link
}

// Links lists the dependencies between the rows that have no steps, those from methods and fluents
// included, and then those to and from the problem's summaries, as they were stated.
func (s *Scheduled) Links() (links []Dependency) {
	links = make([]Dependency, 0, s.Result.Analysis.DependenciesFound)
	planned, summaries := make(map[string]bool, len(s.Result.Schedule)), map[string]bool{}
	for i := range s.Result.Schedule {
		id := s.Result.Schedule[i].ID
		planned[id] = true
		for k, link := range s.Implied[id] {
			links = append(links, Dependency{link.ID, id, &s.Implied[id][k]})
		}
	}
	for _, summary := range s.Problem.Domain.Summaries {
		summaries[summary.ID] = !planned[summary.ID]
	}
	plain := &gen.Link{}
	add := func(to string, dependencies []gen.Dependency, fromRows bool) {
		for _, dependency := range dependencies {
			if from := InFull(dependency).ID; summaries[from] || fromRows && planned[from] {
				link, _ := dependency.(*gen.Link)
				links = append(links, Dependency{from, to, cmp.Or(link, plain)})
			}
		}
	}
	for _, root := range s.Activities() {
		walk(root, func(a *gen.Activity) {
			if planned[a.ID] {
				add(a.ID, a.Dependencies, s.Implied == nil)
			}
		})
	}
	for _, summary := range s.Problem.Domain.Summaries {
		if summaries[summary.ID] {
			add(summary.ID, summary.Dependencies, true)
		}
	}
	return links
}

// Now returns the time up to which the plan's progress is known, or nil.
func (s *Scheduled) Now() gen.Moment {
	switch {
	case s.Problem.History != nil:
		return s.Problem.History.Now
	case s.Problem.Options.StatusDate != nil:
		return gen.MomentString(*s.Problem.Options.StatusDate)
	}
	return nil
}

// Agreed returns the plan as a file's baseline has it: the rows that have one, with its dates, durations and
// costs, and no progress. It is nil if there are none.
func (s *Scheduled) Agreed(baseline []gen.Row) *Scheduled {
	clock, err := NewClock(&s.Problem.Options, nil)
	if len(baseline) == 0 || err != nil || !clock.Dated() {
		return nil
	}
	byID := make(map[string]*gen.Row, len(baseline))
	for i := range baseline {
		byID[baseline[i].ID] = &baseline[i]
	}
	agreed := &Scheduled{Problem: s.Problem, Implied: s.Implied, Result: gen.Result{Status: gen.StatusSuccess, Reason: "The baseline of an imported file"}}
	a := &agreed.Result.Analysis
	a.ScheduleName, a.Method, agreed.Problem.Options.StatusDate = s.Problem.ScheduleName, "Read from a file", nil
	first, last := model.MaxTime, -model.MaxTime
	for _, planned := range s.Result.Schedule {
		given := byID[planned.ID]
		if given == nil {
			continue
		}
		start, end := clock.Times(given)
		agreed.Result.Schedule = append(agreed.Result.Schedule, gen.Row{
			ID: planned.ID, Name: planned.Name, Parent: planned.Parent, Project: planned.Project, Resources: planned.Resources, Mode: planned.Mode, Assignments: planned.Assignments,
			Start: clock.Units(start), End: clock.Units(end), StartDate: clock.Date(start), EndDate: clock.Date(end), Duration: given.Duration, Cost: given.Cost,
		})
		if first, last = min(first, start), max(last, end); given.Cost != nil {
			a.Cost = new(Round(codec.Or(a.Cost, 0)+*given.Cost, 6))
		}
	}
	if agreed.Result.Schedule == nil {
		return nil
	}
	a.Makespan, a.StartDate, a.EndDate = clock.Units(last), clock.Date(first), clock.Date(last)
	return agreed
}
