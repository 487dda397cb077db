package planner

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// candidate is a choice of steps and of orders among them, with the times that have been found for it, if any.
type candidate struct {
	*request.Network
	timetable
	// rank is what a judge made of it. It is nil if there was no other to choose.
	rank []float64
	// exhaustive is set if no other order of the steps is better, and unbeaten if no other methods are either.
	exhaustive, unbeaten bool
}

// timetable is the solver's answer.
type timetable struct {
	solver.Result
	// impossible is set if it misses deadlines that, it is proved, no times keep.
	impossible bool
	// accepted is set if it revises a plan for progress alone, and is no later than that was.
	accepted bool
}

// certain reports whether what is proved of the network holds for every order of its steps.
func (c *candidate) certain() bool { return c.exhaustive || !c.Plan.OrdersFluents() }

// time finds times for a candidate. Only a revision may miss deadlines.
func (r *run) time(ctx context.Context, c *candidate, options solver.Options, mayMiss bool) (err error) {
	if options.Seed = r.seed; r.events != nil && !options.FirstPlan && !c.Plan.Partial {
		c.timetable, err = revise(ctx, c.Network, options, mayMiss)
	} else {
		c.Result, err = solver.Solve(ctx, new(r.problemOf(c.Network, mayMiss)), &options)
	}
	return err
}

// problemOf returns a network's problem as a search for times takes it.
func (r *run) problemOf(n *request.Network, mayMiss bool) model.Problem {
	problem := n.Problem
	if mayMiss && r.project.Now.Set {
		problem = n.Softened()
	}
	problem.Projects = excused(n, problem.Projects)
	return problem
}

// level finds the times of the steps that were decided on, and verifies their fluents.
func (r *run) level(ctx context.Context, c *candidate) error {
	options := r.levelling()
	if c.Found() {
		options.WarmStart = new(c.Solution)
	}
	options.Progress = func(fraction float64, phase string) { r.progress(0.1+0.8*fraction, phase) }
	r.progress(0.1, "scheduling")
	limited, cancel := until(ctx, r.levelBy)
	defer cancel()
	if err := r.time(limited, c, options, true); err != nil {
		return err
	}
	r.note("temporal", "%d steps and %d links: %s", len(c.Leaves), len(c.Problem.Links), c.describe())
	if !c.Found() {
		failure := r.whyNot(c)
		if !c.certain() && c.Status == solver.Infeasible {
			failure = r.stuck(htn.Outcome{}, failure)
		}
		return r.advise(ctx, c.Network, failure)
	}
	err := fluent.Verify(r.project.Planning.Initial, c.Plan.Sequence, func(step int) (int64, int64, bool) {
		s := &c.Steps[step]
		return c.Starts[s.Activity], c.Ends[s.Activity], s.Progress != nil
	})
	if err != nil {
		return fmt.Errorf("the planner made a wrong plan: %w", err)
	}
	r.note("execution", "stepped through the plan: the conditions of %d steps hold at their times", len(c.Plan.Sequence))
	return nil
}

func (c *candidate) describe() string {
	if !c.Found() {
		return c.Status.String()
	}
	return c.Status.String() + ", " + c.Project.Clock.SayLength(c.Makespan)
}

// hasChoices reports whether any activity has several modes, or a crew to be picked.
func hasChoices(p *model.Problem) bool {
	return slices.ContainsFunc(p.Activities, func(a model.Activity) bool { return len(a.Modes) > 1 || len(a.Modes[0].Needs) > 0 })
}
