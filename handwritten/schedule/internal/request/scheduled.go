// Package request reads what a tool was asked. [Problem] gives each thing one spelling.
package request

import (
	"fmt"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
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
			if link := Link(dependency); planned[a.ID] && (summaries[link.ID] || planned[link.ID] && s.Implied == nil) {
				links = append(links, Dependency{link.ID, a.ID, link})
			}
		}
	})
	for _, summary := range domain.Summaries {
		for _, dependency := range summary.Dependencies {
			if link := Link(dependency); planned[link.ID] || summaries[link.ID] {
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

// Hint returns "; did you mean …?" for a misspelt name, or else a few of the names that there are.
func Hint(name string, names []string) string {
	const few = 8
	if nearest := codec.Nearest(name, names); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	if len(names) == 0 || len(names) > few {
		return ""
	}
	return fmt.Sprintf("; there are %q", names)
}
