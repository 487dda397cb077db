package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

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
	// resourceCases is how many of the busiest resources are tried with more.
	resourceCases = 4
)

// adviser finds suggestions by solving variants of a network.
type adviser struct {
	*run
	ctx     context.Context
	network *request.Network
	// base is nil if the network has no timetable. path is its critical path, and late is set if it misses deadlines.
	base  *timetable
	path  []int
	late  bool
	cases int
	found []string
}

// outcome is the plan of a variant, with its measures in the request's units.
type outcome struct {
	network *request.Network
	*timetable
	overdue, lateness, makespan float64
}

func (r *run) newAdviser(ctx context.Context, n *request.Network, base *timetable) *adviser {
	return &adviser{run: r, ctx: ctx, network: n, base: base, late: len(r.analysis.MissedDeadlines) > 0, cases: min(mostCases, caseWork/max(1, size(&n.Problem)))}
}

// size counts a problem's activities, and one more for every few people that it has to choose among.
func size(p *model.Problem) int {
	const peoplePerActivity = 12
	people := 0
	for i := range p.Activities {
		for _, mode := range p.Activities[i].Modes {
			for _, need := range mode.Needs {
				people += len(need.Resources)
			}
		}
	}
	return len(p.Activities) + people/peoplePerActivity
}

func (a *adviser) problemOf(n *request.Network) model.Problem {
	if a.late {
		return blind(n.Softened())
	}
	return blind(n.Problem)
}

func (a *adviser) measure(n *request.Network, p *model.Problem, t *timetable) *outcome {
	score, clock := model.Evaluate(p, &t.Solution).Score, n.Project.Clock
	return &outcome{n, t, clock.Length(score.Overdue, false), clock.Length(score.Lateness, false) * n.Project.Weight(1), clock.Length(score.Makespan, false)}
}

func (a *adviser) spent() bool {
	return a.cases == 0 || a.ctx.Err() != nil || time.Now().After(a.budget.finishBy)
}

// solve returns the outcome of a change to the model, or nil if it has none or there is no time to look.
func (a *adviser) solve(what string, change func(p *model.Problem)) *outcome {
	if a.spent() {
		return nil
	}
	problem := a.problemOf(a.network)
	problem.Resources = slices.Clone(problem.Resources)
	change(&problem)
	return a.try(what, a.network, &problem, true)
}

func (a *adviser) try(what string, n *request.Network, problem *model.Problem, warm bool) *outcome {
	options := solver.Options{Work: solver.QuickWork, Seed: a.seed, SkipExplanation: true}
	if a.cases--; a.base != nil && warm {
		options.WarmStart = &a.base.Solution
	}
	ctx, cancel := context.WithDeadline(a.ctx, a.budget.finishBy)
	defer cancel()
	result, err := solver.Solve(ctx, problem, &options)
	t := &timetable{Result: result}
	// A variant that cannot be solved is no fault of the plan.
	if a.trace.Note("temporal", "with %s: %s", what, describe(n.Project.Clock, t)); err != nil || !t.Found() {
		return nil
	}
	return a.measure(n, problem, t)
}

// gain says what a variant wins over the plan, or "".
func (a *adviser) gain(o *outcome) string {
	if o == nil {
		return ""
	}
	problem := a.problemOf(a.network)
	base, goals := a.measure(a.network, &problem, a.base), problem.Goals()
	cheaper, byCost := request.Round(a.base.Cost-o.Cost, 6), slices.Contains(goals, model.Cost) && !ranksByEnd(&problem)
	switch {
	case o.overdue > base.overdue || o.overdue == base.overdue && (o.lateness > base.lateness || byCost && cheaper < 0):
	case o.overdue < base.overdue && o.overdue == 0:
		return "keeps the deadlines"
	case o.overdue < base.overdue:
		return "cuts the time by which deadlines are missed by " + a.clock.Say(request.Difference(base.overdue, o.overdue))
	case byCost && cheaper > 0:
		return "saves " + request.Number(cheaper)
	case request.Difference(base.makespan, o.makespan) > 0:
		return "finishes " + a.clock.Say(request.Difference(base.makespan, o.makespan)) + " sooner"
	case request.Difference(base.lateness, o.lateness) > 0:
		return "lowers the weighted lateness by " + request.Number(base.lateness-o.lateness)
	}
	return ""
}

func (a *adviser) say(format string, args ...any) {
	a.found = append(a.found, fmt.Sprintf(format, args...))
}

// offer suggests a change if its outcome gains anything, and reports whether it does.
func (a *adviser) offer(what string, o *outcome) bool {
	gain := a.gain(o)
	if gain != "" {
		a.say("%s %s", what, gain)
	}
	return gain != ""
}

// suggest records what would improve a plan.
func (r *run) suggest(ctx context.Context, n *request.Network, t *timetable, path []int, overloads []cpm.Overload) error {
	a := r.newAdviser(ctx, n, t)
	a.path = path
	// The other cases are measured against the plan as short as it could be.
	if events := r.project.Revision; events != nil && !events.Compact && a.offer("replanning with compact: true moves more work, and", a.solve("work moved earlier", func(*model.Problem) {})) {
		a.cases = 0
	}
	held := r.analysis.Makespan > r.analysis.CriticalPathLength || t.Lateness+t.Overdue > 0
	switch {
	case n.Problem.Unlevelled && len(overloads) > 0:
		if o := a.solve("resources levelled", func(p *model.Problem) { p.Unlevelled = false }); o != nil {
			delay := a.clock.Say(max(0, request.Difference(o.makespan, r.analysis.Makespan)))
			a.say("levelling the resources ends the %s, and finishes %s later", words.Count(len(overloads), "conflict"), delay)
		}
	case !n.Problem.Unlevelled && held:
		a.trySkills()
		a.trySetups()
		for _, resource := range a.scarce(overloads) {
			a.tryMore(resource, overloads)
		}
	}
	a.tryCrew()
	a.tryCost()
	a.tryShortening()
	if held && !n.Problem.Unlevelled {
		a.tryPausing()
	}
	r.analysis.Suggestions = append(a.found, r.unusedResources()...)
	return ctx.Err()
}

// scarce lists the busiest of the resources that may be holding the plan back, but for people with skills and machines with setups.
func (a *adviser) scarce(overloads []cpm.Overload) (resources []int) {
	overloaded := make([]bool, len(a.project.ResourceNames))
	for _, o := range overloads {
		overloaded[o.Resource] = true
	}
	busy := func(r int) float64 { return a.analysis.Utilization[a.project.ResourceNames[r]] }
	for r, resource := range a.network.Problem.Resources {
		if a.isPool(r) && (overloaded[r] || resource.Budget && busy(r) > 0 || a.forQuickerMode(r) > 0 || len(overloads) == 0 && busy(r) > 0) {
			resources = append(resources, r)
		}
	}
	slices.SortStableFunc(resources, func(x, y int) int { return cmp.Compare(busy(y), busy(x)) })
	return resources[:min(len(resources), resourceCases)]
}

func (a *adviser) isPool(resource int) bool {
	source := a.project.Source.Domain.Resources[a.project.ResourceNames[resource]]
	return len(source.Skills)+len(source.SetupTimes) == 0
}

// withMore solves with more of a resource, and says how much, as "one more of `crew`".
func (a *adviser) withMore(resource int, extra int64) (string, *outcome) {
	amount := request.Number(a.project.Amount(extra))
	if extra == a.project.OneUnit() {
		amount = "one"
	}
	what := fmt.Sprintf("%s more of `%s`", amount, a.project.ResourceNames[resource])
	return what, a.solve(what, func(p *model.Problem) {
		more := &p.Resources[resource]
		more.Capacity, more.Steps = more.Capacity+extra, slices.Clone(more.Steps)
		for k := range more.Steps {
			more.Steps[k].Capacity += extra
		}
	})
}

// tryMore tries one more of a resource and, if that is no use, enough to end its
// smallest overload, up to twice what there is, or to afford a quicker mode.
func (a *adviser) tryMore(resource int, overloads []cpm.Overload) {
	extras := []int64{a.project.OneUnit()}
	for _, o := range overloads {
		if excess := o.Peak - o.Capacity; o.Resource == resource && excess > extras[0] && excess <= o.Capacity {
			extras = append(extras, excess)
		}
	}
	if extra := a.forQuickerMode(resource); extra > extras[0] {
		extras = append(extras, extra)
	}
	slices.Sort(extras)
	for _, extra := range extras[:min(2, len(extras))] {
		if a.offer(a.withMore(resource, extra)) {
			return
		}
	}
}

// forQuickerMode returns the least more of a resource that opens a quicker mode to a critical activity, or 0.
func (a *adviser) forQuickerMode(resource int) (least int64) {
	p := &a.network.Problem
	need := func(activity, mode int) int64 {
		for _, d := range p.Activities[activity].Modes[mode].Demands {
			if d.Resource == resource {
				return d.Amount
			}
		}
		return 0
	}
	spare, budget := p.Resources[resource].Most(), p.Resources[resource].Budget
	if budget {
		spare -= int64(a.base.Work[resource])
	}
	for _, i := range a.path {
		modes, chosen := p.Activities[i].Modes, a.base.Modes[i]
		for m := range modes {
			if modes[m].Duration >= modes[chosen].Duration {
				continue
			}
			extra := need(i, m) - spare
			if budget {
				extra -= need(i, chosen)
			}
			if extra > 0 && (least == 0 || extra < least) {
				least = extra
			}
		}
	}
	return least
}

// longest returns the longest activity of the critical path that has not begun and passes a test, or -1.
func (a *adviser) longest(passes func(w *request.Work) bool) int {
	longest := -1
	for _, i := range a.path {
		step := a.network.Step(i)
		if step.Progress == nil && step.Work.Timing == nil && passes(step.Work) && (longest < 0 || a.base.Durations[i] > a.base.Durations[longest]) {
			longest = i
		}
	}
	return longest
}

// tryShortening halves the longest activity of the critical path.
func (a *adviser) tryShortening() {
	longest := a.longest(func(*request.Work) bool { return true })
	if longest < 0 || a.base.Durations[longest] < 2 {
		return
	}
	cut := a.base.Durations[longest] / 2
	what := fmt.Sprintf("`%s` shorter by %s", a.network.ID(longest), a.clock.Say(a.clock.Length(cut, a.network.Work(longest).Elapsed())))
	a.offer("making "+what, a.solve(what, func(p *model.Problem) {
		p.Activities[longest].Modes = slices.Clone(p.Activities[longest].Modes)
		mode := p.Mode(&a.base.Solution, longest)
		mode.Duration -= min(cut, mode.Duration)
	}))
}

// advise adds to a failure what can be said of the network without its deadlines, and what would repair it.
func (r *run) advise(ctx context.Context, n *request.Network, failure *Failure) error {
	overloads := r.beforeLevelling(&failure.Analysis, n, nil)
	if n.Plan.Partial {
		return failure
	}
	failure.Analysis.LowerBound = failure.Analysis.CriticalPathLength
	a := r.newAdviser(ctx, n, nil)
	possible := func(what string, o *outcome) {
		if o != nil {
			a.say("%s makes a plan possible, ending at %s", what, o.network.Project.Clock.When(o.Finish))
		}
	}
	if n.Problem.Deadline.Set || slices.ContainsFunc(n.Problem.Activities, func(a model.Activity) bool { return a.Deadline.Set }) {
		if o := a.solve("no deadlines", (*model.Problem).DropDeadlines); o != nil {
			a.say("without the deadlines there is a plan that ends at %s", r.clock.When(o.Finish))
		}
	}
	for _, skill := range a.scarceSkills() {
		possible(a.withPerson(skill))
	}
	var tried []int
	for _, o := range overloads {
		if len(tried) < resourceCases && !slices.Contains(tried, o.Resource) && a.isPool(o.Resource) {
			tried = append(tried, o.Resource)
			possible(a.withMore(o.Resource, r.project.OneUnit()))
		}
	}
	if len(overloads) > 0 {
		possible(a.withPauses())
	}
	failure.Analysis.Suggestions = a.found
	return cmp.Or(ctx.Err(), error(failure))
}

// unusedResources suggests dropping each resource that no activity, method or action can use.
func (r *run) unusedResources() (suggestions []string) {
	used, seen := make([]bool, len(r.project.ResourceNames)), map[*int]bool{}
	for i := range r.project.Works {
		for _, mode := range r.project.Works[i].Modes {
			for _, d := range mode.Demands {
				used[d.Resource] = true
			}
			for _, need := range mode.Needs {
				// Those who have one skill are one slice.
				if len(need.Resources) > 0 && !seen[&need.Resources[0]] {
					seen[&need.Resources[0]] = true
					for _, resource := range need.Resources {
						used[resource] = true
					}
				}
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
	for i, name := range r.project.ResourceNames {
		if !used[i] && !named[name] && r.analysis.Utilization[name] == 0 {
			suggestions = append(suggestions, fmt.Sprintf("resource `%s` is declared but no activity uses it: assign it to one, or remove it", name))
		}
	}
	return suggestions
}
