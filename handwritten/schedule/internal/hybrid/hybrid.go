// Package hybrid is the planner: a [Coordinator] and the six parts that it
// composes. Every plan, first or revised, comes from here.
package hybrid

import (
	"context"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/execution"
	"github.com/tenon/tenon/handwritten/schedule/internal/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
	"github.com/tenon/tenon/handwritten/schedule/internal/temporal"
)

// Domain turns a problem into the actions and methods that can be planned with.
type Domain interface {
	Compile(problem *gen.Problem, options compile.Options) (*compile.Project, error)
}

// State keeps the fluents while a plan is sought or stepped through.
type State interface {
	Open(values map[string]fluent.Value) htn.State
}

// Planning breaks tasks down and achieves goals, backtracking until the judge is content.
type Planning interface {
	Search(ctx context.Context, problem *htn.Problem, judge htn.Judge) (htn.Outcome, error)
}

// Temporal puts steps in time. [temporal.Engine] documents the methods.
type Temporal interface {
	Faults(n *network.Network) []model.Fault
	Earliest(ctx context.Context, n *network.Network, modes []int) (temporal.Timetable, error)
	Solve(ctx context.Context, n *network.Network, options *solver.Options) (temporal.Timetable, error)
	AddFloats(n *network.Network, t *temporal.Timetable) error
}

// Execution steps through plans, and recovers from what happens to them. [execution.Executor] documents the methods.
type Execution interface {
	Walk(n *network.Network, t *temporal.Timetable, state htn.State) error
	Recover(problem *gen.Problem, rows []gen.Row, events *gen.ReplanScheduleInput) (warnings []string, err error)
}

// Logging follows one run of the planner.
type Logging interface {
	// Note records what a part did.
	Note(part, format string, args ...any)
	// Progress reports the share of the run that is over.
	Progress(fraction float64, phase string)
	// Lines returns the notes.
	Lines() []string
}

// Coordinator composes the parts for one run.
type Coordinator struct {
	Domain    Domain
	State     State
	Planning  Planning
	Temporal  Temporal
	Execution Execution
	Logging   Logging
}

// New returns a coordinator of the usual parts.
func New(logging Logging) *Coordinator {
	return &Coordinator{
		Domain: compiledDomain{}, State: fluentState{}, Planning: decomposition{},
		Temporal: temporal.Engine{}, Execution: execution.Executor{}, Logging: logging,
	}
}

type compiledDomain struct{}

func (compiledDomain) Compile(problem *gen.Problem, options compile.Options) (*compile.Project, error) {
	return compile.Problem(problem, options)
}

type fluentState struct{}

func (fluentState) Open(values map[string]fluent.Value) htn.State { return fluent.NewState(values) }

type decomposition struct{}

func (decomposition) Search(ctx context.Context, problem *htn.Problem, judge htn.Judge) (htn.Outcome, error) {
	return htn.Search(ctx, problem, judge)
}

// Plan is a planned problem.
type Plan struct {
	Problem gen.Problem
	// Result has every row.
	Result gen.Result
	// Implied holds the links between the rows, by successor, unless they are just the problem's own.
	Implied map[string][]gen.Link
}

// Check finds what is wrong with a problem short of planning it, and otherwise
// returns its counts and warnings. A fault is a [*report.Failure].
func (c *Coordinator) Check(ctx context.Context, problem *gen.Problem, origin compile.Origin) (gen.Analysis, error) {
	r, err := c.begin(problem, compile.Options{Origin: origin})
	if err != nil {
		return gen.Analysis{}, err
	}
	outline, err := r.checkOutline()
	if err != nil || !r.project.Windows {
		return r.analysis, err
	}
	return r.analysis, r.checkLoops(ctx, outline)
}

// Plan plans a problem. If it has no plan, the error is a [*report.Failure].
func (c *Coordinator) Plan(ctx context.Context, problem gen.Problem, origin compile.Origin) (Plan, error) {
	r, err := c.begin(&problem, compile.Options{Origin: origin})
	if err != nil {
		return Plan{}, err
	}
	return r.plan(ctx)
}

// Replan revises a plan, which it takes over, for what has happened since.
func (c *Coordinator) Replan(ctx context.Context, old Plan, events *gen.ReplanScheduleInput) (Plan, error) {
	var lastNow gen.Moment
	if history := old.Problem.History; history != nil {
		lastNow = history.Now
	}
	warnings, err := c.Execution.Recover(&old.Problem, old.Result.Schedule, events)
	if err != nil {
		return Plan{}, err
	}
	c.Logging.Note("execution", "took in %d reports; %d activities have begun", len(events.Progress), len(old.Problem.History.Begun))
	r, err := c.begin(&old.Problem, compile.Options{Origin: compile.FromElsewhere, Previous: old.Result.Schedule, Implied: old.Implied})
	if err != nil {
		return Plan{}, err
	}
	r.previous, r.layout.Compact = old.Result.Schedule, events.Compact != nil && *events.Compact
	r.layout.NoGain = onlyReports(events) && !r.project.EndsEarly()
	r.analysis.Warnings, r.mentioned = slices.Concat(warnings, r.project.WarnIfBefore(lastNow), r.analysis.Warnings), map[string]bool{}
	for _, report := range events.Progress {
		r.mentioned[report.ID] = true
	}
	for i := range events.Update {
		r.mentioned[events.Update[i].ID] = true
	}
	return r.plan(ctx)
}

// onlyReports reports whether events tell of work done or started, and of nothing else.
func onlyReports(events *gen.ReplanScheduleInput) bool {
	return len(events.Add)+len(events.Remove)+len(events.Update)+len(events.Resources) == 0 && events.Constraints == nil &&
		!slices.ContainsFunc(events.Progress, func(r gen.Report) bool { return r.Status != nil && *r.Status == gen.ProgressStatusFailed })
}
