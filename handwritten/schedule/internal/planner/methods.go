package planner

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// ranking gives each of an item's methods a number. The lowest is tried first.
type ranking = func(item *htn.Item, method int) float64

// improve looks among the other methods and orders for a plan that ranks before the first feasible one.
//
// It is branch and bound in the user's order. A large problem would never get past its last few
// choices that way, so two guesses come first, each with what is due soonest first: the solver's
// methods, and the quickest or cheapest.
func (r *run) improve(ctx context.Context, first *candidate) (*candidate, error) {
	j, spent := r.newJudge(), r.spent
	if j.settled(first) || first.accepted {
		return first, nil
	}
	// A trial is too short to show that the first plan is late, or to stand for a good guess.
	thorough := r.trials / 5
	limited, cancel := until(ctx, r.improveBy)
	defer cancel()
	j.thorough = thorough
	if _, err := j.weigh(limited, &candidate{Network: first.Network}); err != nil || j.best == nil || j.settled(j.best) || j.best.accepted {
		r.spent = spent
		return first, err
	}
	r.note("planning", "looking for methods and orders that serve the due dates and the objective better")
	problem, greedy := r.project.Planning, r.span
	if problem.Limits.Steps /= 4; r.project.Base.Goals()[0] == model.Cost {
		greedy = r.cost
	}
	for _, guess := range []ranking{r.asModes(limited, j, 2*thorough), greedy} {
		j.thorough = thorough
		if j.search(ctx, r.improveBy, problem, htn.Strategy{Rank: guess, Due: r.due}); guess == nil || j.settled(j.best) || limited.Err() != nil {
			break
		}
	}
	j.thorough, j.allowed = 0, max(j.allowed, r.spent+r.trials/2)
	outcome := j.search(ctx, r.improveBy, problem, htn.Strategy{Every: true})
	if outcome.Spent {
		r.warn("there were too many methods and orders to try them all; a larger constraints.time_limit_ms may find a better choice")
	}
	c := j.best
	c.exhaustive = first.exhaustive && c.Network == first.Network
	c.unbeaten = outcome.Exhaustive && len(r.project.Base.Objective) > 0 && r.events == nil
	return c, j.err
}

// asModes has the solver choose among the methods of the outline, each stated as one mode with the resources
// of its longest step, and puts its choices first. Among choices that are as good it keeps to the user's order.
// It returns nil if there are no methods to choose among.
func (r *run) asModes(ctx context.Context, j *judge, work solver.Work) ranking {
	n, err := r.outline()
	if !r.chooses || err != nil {
		return nil
	}
	const nudge = 1e-6
	p, byCost := r.problemOf(n, j.soft), slices.Contains(n.Problem.Objective, model.Cost)
	p.Target, p.Resources = model.At(j.target), slices.Clone(p.Resources)
	for k := range p.Resources {
		p.Resources[k].Rate = 0 // each method's cost has its rates
	}
	p.Objective = slices.Clone(p.Goals()[:min(j.leading-2, len(p.Goals()))])
	for _, goal := range []model.Goal{model.Lateness, model.Cost} {
		if !slices.Contains(p.Objective, goal) {
			p.Objective = append(p.Objective, goal)
		}
	}
	open := map[*htn.Item]int{}
	for i, step := range n.Plan.Steps {
		if !step.Open || len(step.Item.Methods) < 2 {
			continue
		}
		a := &p.Activities[n.Steps[i].Activity]
		a.Modes, open[step.Item] = nil, n.Steps[i].Activity
		for m, method := range step.Item.Methods {
			var mode model.Mode
			for _, inner := range method.Steps {
				if first := r.project.Works[inner.Ref].Modes[0]; first.Duration >= mode.Duration {
					mode = first
				}
			}
			if mode.Duration, mode.Cost = r.project.Span(&method), nudge*float64(m); byCost {
				mode.Cost += r.cost(step.Item, m)
			}
			a.Modes = append(a.Modes, mode)
		}
	}
	result, _ := solver.Solve(ctx, &p, &solver.Options{Work: work, Seed: r.seed, SkipExplanation: true}) // it is only a guess
	r.spent += result.Effort
	return func(item *htn.Item, method int) float64 {
		if i, found := open[item]; found && result.Found() && result.Modes[i] == method {
			return -1
		}
		return 0
	}
}

// relax makes a partial plan ask no more than any of its completions, and as much as is easily known. An open
// step costs what its cheapest method does. Its work may come between any two on a machine, and spare a changeover.
func (r *run) relax(n *request.Network) {
	p, withoutSetups := &n.Problem, slices.Clone(n.Problem.Resources)
	for k := range withoutSetups {
		withoutSetups[k].Setups = nil
	}
	for i, step := range n.Plan.Steps {
		if step.Open {
			a := &p.Activities[n.Steps[i].Activity]
			a.Modes = []model.Mode{a.Modes[0]}
			a.Modes[0].Cost, p.Resources = r.leastCost(step.Item), withoutSetups
		}
	}
}

// due returns the first date that an item itself is to end by.
func (r *run) due(item *htn.Item) model.Time {
	w, none := r.project.Works[item.Ref], model.At(model.Forever)
	project := codec.Or(r.project.Groups[codec.Or(w.Source.Project, "")], request.Group{})
	return min(cmp.Or(w.Deadline, none).Time, cmp.Or(w.Due, none).Time, cmp.Or(project.Due, none).Time)
}

// span returns a duration that a method cannot beat.
func (r *run) span(item *htn.Item, method int) float64 {
	return float64(r.project.Span(&item.Methods[method]))
}

// cost returns the least that a method's steps can cost.
func (r *run) cost(item *htn.Item, method int) (cost float64) {
	for _, step := range item.Methods[method].Steps {
		if cost += r.leastCost(step); len(step.Methods) > 0 || step.Call != nil {
			cost += codec.Or(r.project.Works[step.Ref].Source.Cost, 0)
		}
	}
	return cost
}

// leastCost returns the least that an item costs in the model, in any mode or by any method.
func (r *run) leastCost(item *htn.Item) float64 {
	least, resources := math.Inf(1), r.project.Base.Resources
	for m := range item.Methods {
		least = min(least, r.cost(item, m))
	}
	if len(item.Methods) > 0 && item.Call == nil {
		return least
	}
	for _, mode := range r.project.Works[item.Ref].Modes {
		price := func(resource int) float64 {
			if resources[resource].Budget {
				return resources[resource].Rate
			}
			return resources[resource].Rate * float64(mode.Duration)
		}
		for _, d := range mode.Demands {
			mode.Cost += float64(d.Amount) * price(d.Resource)
		}
		for _, need := range mode.Needs {
			// Where the pace changes, the dearer of a crew may do less of the effort.
			if len(need.Resources) > 0 && !r.project.Base.Paced(&mode) {
				cheapest := slices.MinFunc(need.Resources, func(x, y int) int { return cmp.Compare(price(x), price(y)) })
				mode.Cost += float64(need.Count) * float64(need.Amount) * price(cheapest)
			}
		}
		least = min(least, mode.Cost)
	}
	return least
}
