// Package solver levels resources: [Solve] returns the best solution that it can
// find for a problem, or the part of the problem that rules out every one.
//
// It compiles the problem to an instance (internal/instance), on which its methods
// take turns and share their best plan: see worker.go.
package solver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/check"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Work measures search effort by counting steps, so that it is the same on every
// machine. One unit takes about two nanoseconds of one core.
type Work int64

const (
	// DefaultWork takes about a second on two cores.
	DefaultWork Work = 800_000_000
	// QuickWork suits one of many re-solves from a warm start.
	QuickWork Work = 16_000_000
)

// Options tune a search. The zero value searches for [DefaultWork].
type Options struct {
	// TimeLimit, if positive, bounds the search by the clock and spreads it
	// over every core. Otherwise Work bounds it, and the result depends only on
	// the problem, Work, Seed and WarmStart.
	TimeLimit time.Duration
	Work      Work
	Seed      uint64
	// WarmStart is a plan to begin from. It need not be feasible; if it is, the
	// result is no worse.
	WarmStart *model.Solution
	// Order, if it is not nil, gives each activity a rank, and takes the place of
	// the search: each in turn, after its predecessors, takes the first time at which
	// it fits from its Previous start on. The status is Unknown if that gives no plan.
	Order []model.Time
	// FirstPlan stops the search at the first feasible plan.
	FirstPlan bool
	// SkipExplanation leaves a fault that took search to prove as large as it is.
	SkipExplanation bool
	// Progress is called now and then, on the goroutine that called Solve, with the share of the
	// time or work that is spent, which never falls.
	Progress func(fraction float64, phase string)
}

// Status says what a search established.
type Status uint8

const (
	// Unknown means that no plan was found in the time, though one may exist.
	Unknown Status = iota
	// Feasible means that there is a plan, which may not be the best.
	Feasible
	// Optimal means that no plan is better by the missed deadlines and the objective.
	Optimal
	// Infeasible means that no plan exists.
	Infeasible
)

func (s Status) String() string {
	return [...]string{"unknown", "feasible", "optimal", "infeasible"}[s]
}

// Result is the outcome of a search.
type Result struct {
	Status Status
	// The solution and its evaluation are set if Status is Feasible or Optimal.
	model.Solution
	model.Evaluation
	// LowerBound is a makespan that no plan beats, among those that are as good as the
	// solution by the goals that come before the makespan.
	LowerBound model.Time
	// Fault is set if Status is Infeasible.
	Fault *model.Fault
	// Effort is the work spent.
	Effort Work
	// unit divides all the problem's times, if it is not 0.
	unit model.Time
}

// Found reports whether there is a solution.
func (r *Result) Found() bool { return r.Status == Feasible || r.Status == Optimal }

// Solve searches for the best plan, and has package check verify the one that it
// returns. It does not change p. The options may be nil.
//
// When the deadline of ctx passes, Solve returns what it has, as at a time limit.
// It fails if p is malformed or ctx is cancelled.
func Solve(ctx context.Context, p *model.Problem, options *Options) (Result, error) {
	if err := p.Validate(); err != nil {
		return Result{}, err
	}
	if options == nil {
		options = &Options{}
	}
	r, done := newRun(ctx, options)
	defer done()
	result, err := r.solve(p)
	if err != nil {
		return Result{}, err
	}
	if result.Status == Infeasible && result.Fault == nil {
		r.enter("explain")
		result.Fault = r.explain(p)
	}
	if result.Found() {
		r.enter("check")
		if err := check.Solution(p, &result.Solution); err != nil {
			return Result{}, fmt.Errorf("the solver made a wrong plan: %w", err)
		}
		result.Setups = p.Changeovers(&result.Solution)
		result.Evaluation = model.Evaluate(p, &result.Solution)
		result.LowerBound = min(result.LowerBound, result.Makespan)
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return Result{}, ctx.Err()
	}
	result.Effort = Work(r.spent)
	return result, nil
}
