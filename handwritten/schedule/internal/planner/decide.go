package planner

import (
	"context"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// lay lays a plan out, and finds the faults that take no search.
func (r *run) lay(plan *htn.Plan) (*request.Network, error) {
	n, err := r.project.Lay(plan, r.loose)
	if err != nil {
		return nil, err
	}
	if faults := cpm.Faults(&n.Problem, r.project.Windows); faults != nil {
		return n, r.explain(n, faults...)
	}
	return n, nil
}

// outline lays out what every choice of methods shares, and finds the faults that none can repair.
func (r *run) outline() (*request.Network, error) { return r.lay(htn.Outline(&r.project.Planning)) }

// decide chooses the steps: the first that are feasible, unless others serve the due dates or the objective better.
func (r *run) decide(ctx context.Context) (*candidate, error) {
	c, spent, err := r.firstFeasible(ctx, nil)
	switch failure := failureOf(err); {
	case failure != nil && r.project.Now.Set && !r.soft:
		r.note("execution", "no plan keeps every deadline; looking for the least late")
		r.soft, r.mustMiss = true, failure.Analysis.Infeasible
		return r.decide(ctx)
	case spent && r.chooses:
		r.note("planning", "out of effort; trying the quickest methods first")
		if quickest, _, again := r.firstFeasible(ctx, r.span); again == nil {
			c, err = quickest, nil
			r.warn("there were too many choices to try the methods in their order, so the quickest were tried first")
		}
	}
	if err == nil && c.rank != nil {
		c, err = r.improve(ctx, c)
	}
	if err == nil {
		r.noteMethods(c.Network)
	}
	return c, err
}

func offersMethods(item *htn.Item) bool {
	return len(item.Methods) > 1 || len(item.Methods) == 1 && slices.ContainsFunc(item.Methods[0].Steps, offersMethods)
}

// firstFeasible has htn propose steps until they can be scheduled, with the methods in order of rank.
// Spent reports that it failed for want of effort.
func (r *run) firstFeasible(ctx context.Context, rank ranking) (c *candidate, spent bool, err error) {
	j := r.newJudge()
	outcome := j.search(ctx, r.searchBy, r.project.Planning, htn.Strategy{Rank: rank})
	switch {
	case j.err != nil:
		return nil, false, j.err
	case outcome.Only != nil:
		n, err := r.lay(outcome.Only)
		return &candidate{Network: n, exhaustive: outcome.Exhaustive}, false, err
	case j.best != nil:
		j.best.exhaustive = outcome.Exhaustive
		return j.best, false, nil
	}
	if _, err := r.outline(); err != nil {
		return nil, false, err
	}
	failure := r.stuck(outcome, j.refused)
	if j.nearest != nil && !r.project.Now.Set {
		return nil, outcome.Spent, r.advise(ctx, j.nearest, failure)
	}
	return nil, outcome.Spent, failure
}

func (r *run) noteMethods(n *request.Network) {
	const shown = 100
	noted := 0
	for _, step := range n.Plan.Steps {
		if noted < shown && step.Method != nil && step.Method.Name != "" {
			r.note("planning", "%q is done by method %q", step.Item.ID, step.Method.Name)
			noted++
		}
	}
	r.note("planning", "%d steps, with %d orders from methods and fluents", n.Planned, len(n.Plan.Orders))
}
