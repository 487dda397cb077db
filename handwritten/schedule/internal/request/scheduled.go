package request

import (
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
}

// Dependency is a link between two rows or summaries.
type Dependency struct {
	From, To string
	gen.Link
}

// Links lists the dependencies between the rows that have no steps, those from methods and fluents
// included, and then those to and from the problem's summaries, as they were stated.
func (s *Scheduled) Links() (links []Dependency) {
	domain := &s.Problem.Domain
	links = make([]Dependency, 0, s.Result.Analysis.DependenciesFound)
	planned, summaries := make(map[string]bool, len(s.Result.Schedule)), make(map[string]bool, len(domain.Summaries))
	for i := range s.Result.Schedule {
		id := s.Result.Schedule[i].ID
		planned[id] = true
		for _, link := range s.Implied[id] {
			links = append(links, Dependency{link.ID, id, link})
		}
	}
	for _, summary := range domain.Summaries {
		summaries[summary.ID] = !planned[summary.ID]
	}
	Walk(domain.Activities, func(a *gen.Activity) {
		for _, dependency := range a.Dependencies {
			if link := InFull(dependency); planned[a.ID] && (summaries[link.ID] || planned[link.ID] && s.Implied == nil) {
				links = append(links, Dependency{link.ID, a.ID, link})
			}
		}
	})
	for _, summary := range domain.Summaries {
		for _, dependency := range summary.Dependencies {
			if link := InFull(dependency); planned[link.ID] || summaries[link.ID] {
				links = append(links, Dependency{link.ID, summary.ID, link})
			}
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
