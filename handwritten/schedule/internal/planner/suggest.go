package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/words"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

const (
	// A plan gets up to mostCases what-ifs: as many as caseWork, shared among its activities, allows.
	mostCases = 8
	caseWork  = 20_000
	// So many of the busiest resources, and of the skills most in demand, are tried with more.
	resourceCases, skillCases = 4, 3
	// peoplePerActivity is how many people to choose among count as one more activity.
	peoplePerActivity = 12
)

// adviser finds suggestions by solving variants of a candidate, which may have no times.
type adviser struct {
	*run
	*candidate
	ctx context.Context
	// path is its critical path.
	path  []int
	cases int
	found []string
}

// lever is a change that is worth trying: to the request, with the same steps, or else to the model.
type lever struct {
	what    string
	restate func(domain *gen.ProblemDomain)
	change  func(p *model.Problem)
}

func (r *run) newAdviser(ctx context.Context, c *candidate, path []int) *adviser {
	size := peoplePerActivity * len(c.Leaves)
	for i := range c.Leaves {
		for _, mode := range c.Problem.Activities[i].Modes {
			for _, need := range mode.Needs {
				size += len(need.Resources)
			}
		}
	}
	return &adviser{run: r, candidate: c, ctx: ctx, path: path, cases: min(mostCases, caseWork/max(1, size/peoplePerActivity))}
}

// afresh returns the problem of a network as if there were no earlier plan, with soft deadlines if the plan misses any.
func (a *adviser) afresh(n *request.Network) *model.Problem {
	if len(a.analysis.MissedDeadlines) > 0 {
		return new(blind(n.Softened()))
	}
	return new(blind(n.Problem))
}

// try returns the plan that a lever gives, or nil if it has none or there is no time to look.
func (a *adviser) try(l lever) *candidate {
	if a.cases == 0 || a.ctx.Err() != nil || time.Now().After(a.finishBy) {
		return nil
	}
	c := &candidate{Network: a.Network}
	if l.restate != nil {
		project, err := a.project.Variant(l.restate)
		if err == nil {
			c.Network, err = project.Lay(a.Plan, a.loose)
		}
		if err != nil {
			return nil // the change goes past a limit
		}
	}
	problem, options := a.afresh(c.Network), solver.Options{Work: solver.QuickWork, Seed: a.seed, SkipExplanation: true}
	if l.change != nil {
		l.change(problem)
	}
	alike := slices.EqualFunc(problem.Activities, a.Problem.Activities, func(x, y model.Activity) bool { return len(x.Modes) == len(y.Modes) })
	if a.cases--; a.Found() && alike && problem.Grain == a.Problem.Grain {
		options.WarmStart = &a.Solution
	}
	ctx, cancel := context.WithDeadline(a.ctx, a.finishBy)
	defer cancel()
	c.Result, _ = solver.Solve(ctx, problem, &options) // a variant that cannot be solved is no fault of the plan
	if a.note("temporal", "with %s: %s", l.what, c.describe()); !c.Found() {
		return nil
	}
	return c
}

// measures returns a score's missed deadlines, lateness and makespan in the request's units, since a variant may have other ticks.
func measures(p *request.Project, s model.Score) (overdue, lateness, makespan float64) {
	return p.Clock.Length(s.Overdue, false), p.Clock.Length(s.Lateness, false) * p.Weight(1), p.Clock.Length(s.Makespan, false)
}

// gain says what a variant wins over the plan, or "".
func (a *adviser) gain(c *candidate) string {
	if c == nil {
		return ""
	} else if !a.Found() {
		return "makes a plan possible, ending at " + c.Project.Clock.When(c.Finish)
	}
	problem := a.afresh(a.Network)
	wasOverdue, wasLate, wasLong := measures(a.project, model.Evaluate(problem, &a.Solution).Score)
	overdue, late, long := measures(c.Project, c.Score)
	cheaper, byCost := request.Round(a.Cost-c.Cost, 6), slices.Contains(problem.Goals(), model.Cost) && !ranksByEnd(problem)
	switch {
	case overdue > wasOverdue || overdue == wasOverdue && (late > wasLate || byCost && cheaper < 0):
	case overdue < wasOverdue && overdue == 0:
		return "keeps the deadlines"
	case overdue < wasOverdue:
		return "cuts the time by which deadlines are missed by " + a.clock.Say(request.Difference(wasOverdue, overdue))
	case byCost && cheaper > 0:
		return "saves " + request.Number(cheaper)
	case request.Difference(wasLong, long) > 0:
		return "finishes " + a.clock.Say(request.Difference(wasLong, long)) + " sooner"
	case request.Difference(wasLate, late) > 0:
		return "lowers the weighted lateness by " + request.Number(wasLate-late)
	}
	return ""
}

// delay says how much later than the plan a variant ends.
func (a *adviser) delay(c *candidate) string {
	if delay := request.Difference(a.clock.Length(c.Makespan, false), a.analysis.Makespan); delay > 0 {
		return a.clock.Say(delay)
	}
	return "no"
}

func (a *adviser) say(format string, args ...any) {
	a.found = append(a.found, fmt.Sprintf(format, args...))
}

// offer suggests a change if its plan gains anything, and reports whether it does.
func (a *adviser) offer(what string, c *candidate) bool {
	gain := a.gain(c)
	if gain != "" && a.chooses && a.Found() {
		// The change may let in a method that is preferred but slower.
		gain += ", if the methods stay the same"
	}
	if gain != "" {
		a.say("%s %s", what, gain)
	}
	return gain != ""
}

func (a *adviser) pull(l lever) bool { return a.offer(l.what, a.try(l)) }

// suggest lists what would improve a plan.
func (r *run) suggest(ctx context.Context, c *candidate, path []int, overloads []cpm.Overload) []string {
	a := r.newAdviser(ctx, c, path)
	// The other cases are measured against the plan as short as it could be.
	if r.events != nil && !r.events.Compact && a.offer("replanning with compact: true moves more work, and", a.try(lever{what: "work moved earlier"})) {
		return a.found
	}
	held := !c.Problem.Unlevelled && (r.analysis.Makespan > r.analysis.CriticalPathLength || c.Lateness+c.Overdue > 0)
	if c.Problem.Unlevelled && len(overloads) > 0 {
		if levelled := a.try(lever{what: "resources levelled", change: func(p *model.Problem) { p.Unlevelled = false }}); levelled != nil {
			a.say("levelling the resources ends the %s, and finishes %s later", words.Count(len(overloads), "conflict"), a.delay(levelled))
		}
	}
	if held {
		a.trySkills()
		a.trySetups()
		a.tryResources(overloads)
	}
	a.tryCrew()
	a.tryCost()
	if a.tryShortening(); held {
		a.tryPauses()
	}
	return a.found
}

// advise adds to a failure what can be said of the network without its deadlines, and what would repair it.
func (r *run) advise(ctx context.Context, n *request.Network, failure *Failure) error {
	a := r.newAdviser(ctx, &candidate{Network: n}, nil)
	overloads := r.beforeLevelling(&failure.Analysis, a.candidate)
	if n.Plan.Partial {
		return failure
	}
	if n.Problem.Deadline.Set || slices.ContainsFunc(n.Problem.Activities, func(a model.Activity) bool { return a.Deadline.Set }) {
		if c := a.try(lever{what: "no deadlines", change: (*model.Problem).DropDeadlines}); c != nil {
			a.say("without the deadlines there is a plan that ends at %s", r.clock.When(c.Finish))
		}
	}
	a.trySkills()
	var tried []int
	for _, o := range overloads {
		if len(tried) < resourceCases && !slices.Contains(tried, o.Resource) && a.isPool(o.Resource) {
			tried = append(tried, o.Resource)
			a.pull(a.more(o.Resource, r.project.OneUnit()))
		}
	}
	if len(overloads) > 0 {
		a.tryPauses()
	}
	failure.Analysis.LowerBound, failure.Analysis.Suggestions = failure.Analysis.CriticalPathLength, a.found
	return cmp.Or(ctx.Err(), error(failure))
}

// unusedResources suggests dropping each resource that no activity, method or action can use.
func (r *run) unusedResources() (suggestions []string) {
	names, used := r.project.ResourceNames, map[string]bool{}
	// Those who have one skill are one slice, which is looked at once.
	candidates := map[*int][]int{}
	for _, w := range r.project.Works {
		for _, mode := range w.Modes {
			for _, d := range mode.Demands {
				used[names[d.Resource]] = true
			}
			for _, need := range mode.Needs {
				if len(need.Resources) > 0 {
					candidates[&need.Resources[0]] = need.Resources
				}
			}
		}
	}
	for _, resources := range candidates {
		for _, resource := range resources {
			used[names[resource]] = true
		}
	}
	for _, action := range r.project.Source.Domain.Actions {
		for name := range request.Amounts(action.Resources) {
			if used[name] = true; len(htn.Variables(name)) > 0 {
				return nil // it may stand for any of them
			}
		}
	}
	for _, name := range names {
		if !used[name] && r.analysis.Utilization[name] == 0 {
			suggestions = append(suggestions, fmt.Sprintf("resource `%s` is declared but no activity uses it: assign it to one, or remove it", name))
		}
	}
	return suggestions
}
