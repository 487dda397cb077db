package planner

import (
	"context"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

const (
	// Without a time limit, work bounds a run. These clock limits only keep a slow
	// machine inside two seconds.
	levelBy  = 1650 * time.Millisecond
	finishBy = 1800 * time.Millisecond
	// patience ends a search for steps that its work has not.
	patience = 30 * time.Second
	// handling is about what decoding, reporting and storing take for each activity.
	handling = 10 * time.Microsecond
	// adviceShare is the part of a time limit that is kept for the suggestions.
	adviceShare = 0.06
	// passWork is about what one pass over a network costs for each activity and link.
	passWork solver.Work = 400
)

// budget shares a run's time and work among its phases.
type budget struct {
	// timed is set if the request has a time limit.
	timed bool
	// These end the searches for steps and for better ones, the levelling and the suggestions.
	searchBy, improveBy, levelBy, finishBy time.Time
	// trials is the work allowed for judging plans, and spent what they took.
	trials, spent solver.Work
}

func newBudget(started time.Time, options *gen.Constraints, activities int) budget {
	allowance := min(time.Duration(activities)*handling, time.Second)
	b := budget{levelBy: started.Add(levelBy - allowance), finishBy: started.Add(finishBy - allowance), trials: solver.DefaultWork / 4}
	// The choice of steps must repeat even where the levelling cannot, so the clock is slow to end their search.
	b.searchBy, b.improveBy = started.Add(patience), started.Add(patience)
	if options.TimeLimitMs != nil {
		limit := time.Duration(*options.TimeLimitMs) * time.Millisecond
		b.timed, b.improveBy, b.finishBy = true, started.Add(limit*2/3), started.Add(limit)
		b.levelBy = b.finishBy.Add(-min(time.Duration(adviceShare*float64(limit)), finishBy-levelBy))
		b.searchBy, b.trials = started.Add(max(limit, time.Second)), b.trials*solver.Work(max(1, limit/time.Second))
	}
	return b
}

// levelling returns the bounds of the main search.
func (b *budget) levelling() solver.Options {
	if b.timed {
		return solver.Options{TimeLimit: max(time.Until(b.levelBy), time.Millisecond)}
	}
	// Trials run one after another, so they cost twice their share of the time.
	return solver.Options{Work: max(solver.DefaultWork-2*b.spent, solver.DefaultWork/8)}
}

// until bounds a search by the clock, but always leaves it time for a first plan.
func until(ctx context.Context, deadline time.Time) (context.Context, context.CancelFunc) {
	const least = 20 * time.Millisecond
	return context.WithTimeout(ctx, max(time.Until(deadline), least))
}
