package hybrid

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/report"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
	"github.com/tenon/tenon/handwritten/schedule/internal/temporal"
)

const (
	// A plan gets up to mostCases what-ifs: as many as caseWork, shared among its activities, allows.
	mostCases = 8
	caseWork  = 20_000
	// resourceCases is how many of the busiest resources are tried with more.
	resourceCases = 4
)

// adviser finds suggestions by solving variants of a network.
type adviser struct {
	*run
	ctx     context.Context
	network *network.Network
	// base is nil if the network has no timetable.
	base  *temporal.Timetable
	cases int
	found []string
	err   error
}

func (r *run) newAdviser(ctx context.Context, n *network.Network, base *temporal.Timetable) *adviser {
	return &adviser{run: r, ctx: ctx, network: n, base: base, cases: min(mostCases, caseWork/max(1, len(n.Leaves)))}
}

// solve returns the timetable of a variant, or nil if there is none or no time to look.
func (a *adviser) solve(what string, change func(p *model.Problem)) *temporal.Timetable {
	if a.cases == 0 || a.err != nil || time.Now().After(a.budget.finishBy) {
		return nil
	}
	a.cases--
	variant, options := *a.network, solver.Options{Work: solver.QuickWork, Seed: a.seed, SkipExplanation: true}
	if change(&variant.Base); a.base != nil {
		options.WarmStart = &a.base.Plan
	}
	ctx, cancel := context.WithDeadline(a.ctx, a.budget.finishBy)
	defer cancel()
	t, err := a.Temporal.Solve(ctx, &variant, &options)
	// A variant that cannot be solved is no fault of the plan.
	if a.err = a.ctx.Err(); err != nil {
		return nil
	}
	if a.Logging.Note("temporal", "with %s: %s", what, a.describe(&t)); !temporal.Found(&t) {
		return nil
	}
	return &t
}

// gain says what a variant wins over the plan, or "".
func (a *adviser) gain(t *temporal.Timetable) string {
	clock := a.project.Clock
	switch {
	case t == nil || t.Lateness > a.base.Lateness:
		return ""
	case t.Makespan < a.base.Makespan:
		return "finishes " + report.Length(a.project, clock.Length(a.base.Makespan-t.Makespan, false)) + " sooner"
	case t.Lateness < a.base.Lateness && !a.layout.Soft:
		return "lowers the weighted lateness by " + report.Number(clock.Length(a.base.Lateness-t.Lateness, false)*a.project.Weight(1))
	default:
		return ""
	}
}

func (a *adviser) say(format string, args ...any) {
	a.found = append(a.found, fmt.Sprintf(format, args...))
}

// suggest returns what would improve a plan.
func (r *run) suggest(ctx context.Context, n *network.Network, t *temporal.Timetable, overloads []temporal.Overload) ([]string, error) {
	a := r.newAdviser(ctx, n, t)
	if n.Base.Target.Set {
		// The other cases are measured against the plan as short as it could be.
		loose := *n
		loose.Base.Target, a.network = model.Limit{}, &loose
		compact := a.solve("work moved earlier", func(*model.Problem) {})
		if gain := a.gain(compact); gain != "" {
			a.say("replanning with compact: true moves more work, and %s", gain)
			a.cases = 0
		}
	}
	if r.project.Source.Options.LevelResourcesOrDefault() {
		for _, resource := range a.scarce(overloads) {
			a.tryMore(resource, overloads)
		}
	} else if len(overloads) > 0 {
		a.tryLevelling(len(overloads))
	}
	a.tryShortening()
	return append(a.found, r.unusedResources()...), a.err
}

// scarce lists the busiest of the resources that may be holding the plan back.
func (a *adviser) scarce(overloads []temporal.Overload) (resources []int) {
	if a.analysis.Makespan <= a.analysis.CriticalPathLength && a.base.Lateness == 0 {
		return nil
	}
	overloaded := make([]bool, len(a.project.Resources))
	for _, o := range overloads {
		overloaded[o.Resource] = true
	}
	busy := func(r int) float64 { return a.analysis.Utilization[a.project.Resources[r].Name] }
	for r, resource := range a.project.Resources {
		if overloaded[r] || resource.Budget && busy(r) > 0 || a.forQuickerMode(r) > 0 || len(overloads) == 0 && busy(r) > 0 {
			resources = append(resources, r)
		}
	}
	slices.SortStableFunc(resources, func(x, y int) int { return cmp.Compare(busy(y), busy(x)) })
	return resources[:min(len(resources), resourceCases)]
}

// withMore solves with more of a resource, and says how much, as "one more of `crew`".
func (a *adviser) withMore(resource int, extra int64) (string, *temporal.Timetable) {
	amount := report.Number(a.project.Amount(extra))
	if extra == a.project.OneUnit() {
		amount = "one"
	}
	what := fmt.Sprintf("%s more of `%s`", amount, a.project.Resources[resource].Name)
	return what, a.solve(what, func(p *model.Problem) {
		p.Resources = slices.Clone(p.Resources)
		p.Resources[resource].Capacity += extra
	})
}

// tryMore tries one more of a resource and, if that is no use, enough to end its
// smallest overload, up to twice what there is, or to afford a quicker mode.
func (a *adviser) tryMore(resource int, overloads []temporal.Overload) {
	extras, capacity := []int64{a.project.OneUnit()}, a.network.Base.Resources[resource].Capacity
	for _, o := range overloads {
		if excess := o.Peak - capacity; o.Resource == resource && excess > extras[0] && excess <= capacity {
			extras = append(extras, excess)
		}
	}
	if extra := a.forQuickerMode(resource); extra > extras[0] {
		extras = append(extras, extra)
	}
	slices.Sort(extras)
	for _, extra := range extras[:min(2, len(extras))] {
		if what, t := a.withMore(resource, extra); a.gain(t) != "" {
			a.say("%s %s", what, a.gain(t))
			return
		}
	}
}

// forQuickerMode returns the least more of a resource that opens a quicker mode to a critical activity, or 0.
func (a *adviser) forQuickerMode(resource int) (least int64) {
	p := &a.network.Base
	need := func(activity, mode int) int64 {
		for _, d := range p.Activities[activity].Modes[mode].Demands {
			if d.Resource == resource {
				return d.Amount
			}
		}
		return 0
	}
	spare, budget := p.Resources[resource].Capacity, p.Resources[resource].Budget
	if budget {
		for i, m := range a.base.Plan.Modes {
			spare -= need(i, m)
		}
	}
	for _, i := range a.base.CriticalPath {
		modes, chosen := p.Activities[i].Modes, a.base.Plan.Modes[i]
		for m := range modes {
			extra := need(i, m) - spare
			if budget {
				extra -= need(i, chosen)
			}
			if modes[m].Duration < modes[chosen].Duration && extra > 0 && (least == 0 || extra < least) {
				least = extra
			}
		}
	}
	return least
}

func (a *adviser) tryLevelling(overloads int) {
	t := a.solve("resources levelled", func(p *model.Problem) {
		p.Activities = slices.Clone(p.Activities)
		for i, step := range a.network.Leaves {
			if a.network.Steps[step].Actual == nil {
				p.Activities[i].Modes = a.network.Work(i).Modes
			}
		}
	})
	if t != nil {
		delay := report.Length(a.project, a.project.Clock.Length(max(0, t.Makespan-a.base.Makespan), false))
		a.say("levelling the resources ends the %s, and finishes %s later", report.Count(overloads, "conflict", "conflicts"), delay)
	}
}

// tryShortening halves the longest activity of the critical path.
func (a *adviser) tryShortening() {
	longest := -1
	for _, i := range a.base.CriticalPath {
		free := a.network.Steps[a.network.Leaves[i]].Actual == nil && a.network.Work(i).Timing == nil
		if free && (longest < 0 || a.base.Durations[i] > a.base.Durations[longest]) {
			longest = i
		}
	}
	if longest < 0 || a.base.Durations[longest] < 2 {
		return
	}
	cut := a.base.Durations[longest] / 2
	what := fmt.Sprintf("`%s` shorter by %s", a.network.ID(longest), report.Length(a.project, a.project.Clock.Length(cut, a.network.Work(longest).Elapsed())))
	t := a.solve(what, func(p *model.Problem) {
		p.Activities = slices.Clone(p.Activities)
		p.Activities[longest].Modes = slices.Clone(p.Activities[longest].Modes)
		p.Activities[longest].Modes[a.base.Plan.Modes[longest]].Duration -= min(cut, p.Activities[longest].Modes[a.base.Plan.Modes[longest]].Duration)
	})
	if gain := a.gain(t); gain != "" {
		a.say("making %s %s", what, gain)
	}
}

// advise adds to a failure what can be said of the network without its deadlines, and what would mend it.
func (r *run) advise(ctx context.Context, n *network.Network, failure *report.Failure) error {
	overloads, err := r.beforeLevelling(ctx, &failure.Analysis, n, nil)
	if err != nil || n.Plan.Partial {
		return cmp.Or(err, error(failure))
	}
	failure.Analysis.LowerBound = failure.Analysis.CriticalPathLength
	a := r.newAdviser(ctx, n, nil)
	if n.Base.Deadline.Set || slices.ContainsFunc(n.Base.Activities, func(a model.Activity) bool { return a.Deadline.Set }) {
		t := a.solve("no deadlines", (*model.Problem).DropDeadlines)
		if t != nil {
			a.say("without the deadlines there is a plan that ends at %s", r.project.When(slices.Max(t.Ends)))
		}
	}
	var tried []int
	for _, o := range overloads {
		if len(tried) < resourceCases && !slices.Contains(tried, o.Resource) {
			tried = append(tried, o.Resource)
			if what, t := a.withMore(o.Resource, r.project.OneUnit()); t != nil {
				a.say("%s makes a plan possible, ending at %s", what, r.project.When(slices.Max(t.Ends)))
			}
		}
	}
	failure.Analysis.Suggestions = a.found
	return cmp.Or(a.err, error(failure))
}

// unusedResources suggests dropping each resource that no activity, method or action can use.
func (r *run) unusedResources() (suggestions []string) {
	used := make([]bool, len(r.project.Resources))
	for i := range r.project.Works {
		for _, mode := range r.project.Works[i].Modes {
			for _, d := range mode.Demands {
				used[d.Resource] = true
			}
		}
	}
	named := map[string]bool{}
	for _, action := range r.project.Source.Domain.Actions {
		for name := range request.Amounts(action.Resources) {
			if named[name] = true; len(htn.Variables(name)) > 0 {
				return nil // it may stand for any of them
			}
		}
	}
	for i, resource := range r.project.Resources {
		if !used[i] && !named[resource.Name] {
			suggestions = append(suggestions, fmt.Sprintf("resource `%s` is declared but no activity uses it: assign it to one, or remove it", resource.Name))
		}
	}
	return suggestions
}
