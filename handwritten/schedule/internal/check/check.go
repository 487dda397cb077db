// Package check verifies a plan against its problem. It shares no code with the
// solver, only the types of package model, and is written to be plainly right.
package check

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Plan returns the first constraint of a valid problem that plan breaks, or nil.
func Plan(p *model.Problem, plan model.Plan) error {
	if n := len(p.Activities); len(plan.Starts) != n || len(plan.Modes) != n {
		return fmt.Errorf("the plan has %d starts and %d modes for %d activities", len(plan.Starts), len(plan.Modes), n)
	}
	ends := make([]model.Time, len(p.Activities))
	for i, a := range p.Activities {
		if plan.Modes[i] < 0 || plan.Modes[i] >= len(a.Modes) {
			return fmt.Errorf("activity %d has no mode %d", i, plan.Modes[i])
		}
		ends[i] = plan.Starts[i] + a.Modes[plan.Modes[i]].Duration
		if err := dates(a, p.Deadline, plan.Starts[i], ends[i]); err != nil {
			return fmt.Errorf("activity %d %w", i, err)
		}
	}
	if err := links(p.Links, plan.Starts, ends); err != nil {
		return err
	}
	return resources(p, plan, ends)
}

func dates(a model.Activity, deadline model.Limit, start, end model.Time) error {
	switch {
	case start < a.Release:
		return fmt.Errorf("starts at %d, before its release at %d", start, a.Release)
	case end < start:
		return fmt.Errorf("starts at %d, too late for its end to be counted", start)
	case a.Fixed.Set && start != a.Fixed.Time:
		return fmt.Errorf("starts at %d, but is fixed at %d", start, a.Fixed.Time)
	case a.Deadline.Set && end > a.Deadline.Time:
		return fmt.Errorf("ends at %d, after its deadline at %d", end, a.Deadline.Time)
	case deadline.Set && end > deadline.Time:
		return fmt.Errorf("ends at %d, after the overall deadline at %d", end, deadline.Time)
	}
	return nil
}

func links(all []model.Link, starts, ends []model.Time) error {
	for k, l := range all {
		var gap model.Time
		switch l.Type {
		case model.FS:
			gap = starts[l.To] - ends[l.From]
		case model.SS:
			gap = starts[l.To] - starts[l.From]
		case model.FF:
			gap = ends[l.To] - ends[l.From]
		case model.SF:
			gap = ends[l.To] - starts[l.From]
		}
		if gap < l.Lag {
			return fmt.Errorf("link %d from activity %d to %d has a gap of %d, below its lag of %d", k, l.From, l.To, gap, l.Lag)
		}
		if l.MaxLag.Set && gap > l.MaxLag.Time {
			return fmt.Errorf("link %d from activity %d to %d has a gap of %d, above its maximum lag of %d", k, l.From, l.To, gap, l.MaxLag.Time)
		}
	}
	return nil
}

// change is a step in the use of one resource.
type change struct {
	at model.Time
	by int64
}

func resources(p *model.Problem, plan model.Plan, ends []model.Time) error {
	changes := make([][]change, len(p.Resources))
	for i, a := range p.Activities {
		for _, d := range a.Modes[plan.Modes[i]].Demands {
			changes[d.Resource] = append(changes[d.Resource], change{plan.Starts[i], d.Amount})
			if !p.Resources[d.Resource].Budget {
				changes[d.Resource] = append(changes[d.Resource], change{ends[i], -d.Amount})
			}
		}
	}
	for r, steps := range changes {
		// At one instant, what is given back counts before what is taken.
		slices.SortFunc(steps, func(a, b change) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.by, b.by)) })
		var used int64
		for _, step := range steps {
			if used += step.by; used > p.Resources[r].Capacity {
				return fmt.Errorf("resource %d is over its capacity of %d at time %d", r, p.Resources[r].Capacity, step.at)
			}
		}
	}
	return nil
}
