package dated

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// solveMixed plans on the wall clock, starting from the solver's plan for an approximation.
func (n *network) solveMixed(ctx context.Context, options *solver.Options) (solver.Result, *times, error) {
	began := time.Now()
	if fault := cmp.Or(n.plainCycle(), n.demandFault()); fault != nil {
		return infeasible(fault), nil, nil
	}
	early, stuck := n.forward(nil, nil)
	switch {
	case stuck != nil && stuck.hopeless:
		return infeasible(n.loopFault(stuck.activity, early)), nil, nil
	case stuck != nil:
		return solver.Result{}, nil, nil
	}
	if err := n.reachable(early); err != nil {
		return solver.Result{}, nil, err
	}
	if fault := n.deadlineFault(early); fault != nil {
		return infeasible(fault), nil, nil
	}
	s := newSearch(n, early, options)
	if !s.hasChoices() {
		early.mode = make([]int, len(early.start))
		return s.outcome(s.restore(early), true), early, nil
	}
	if s.bound.finish > n.deadlineOfAll() {
		return infeasible(n.wholeFault()), nil, nil
	}
	if deadline, set := ctx.Deadline(); set && (s.stop.IsZero() || deadline.Before(s.stop)) {
		s.stop = deadline
	}
	if options.Order != nil {
		s.push()
	} else {
		s.seed()
	}
	proved := !s.satisfied() && s.exhaust()
	if !proved && !s.satisfied() {
		fault, err := s.consultSolver(ctx)
		if err != nil || fault != nil {
			return infeasible(fault), nil, err
		}
		s.evolve(ctx, began)
	}
	if err := ctx.Err(); errors.Is(err, context.Canceled) {
		return solver.Result{}, nil, err
	}
	switch best := s.best(); {
	case best.score.violation == 0:
		return s.outcome(s.restore(best.times), proved), best.times, nil
	case proved:
		return infeasible(n.wholeFault()), nil, nil
	}
	return solver.Result{Work: s.work()}, nil, nil
}

func infeasible(fault *model.Fault) solver.Result {
	return solver.Result{Status: solver.Infeasible, Fault: fault}
}

// reachable fails if even the earliest times lie past the calendars.
func (n *network) reachable(early *times) error {
	for i, a := range n.Base.Activities {
		if len(a.Modes) == 1 {
			if err := n.calendarOf(i, 0).Check(early.end[i]); err != nil {
				return err
			}
		}
	}
	return n.Calendar.Check(max(early.finish(), n.Start))
}

// plainCycle finds a loop that no calendar can make fit, as each of its links leads forward.
func (n *network) plainCycle() *model.Fault {
	if len(n.groups) == len(n.in) && !slices.ContainsFunc(n.arcs, func(a arc) bool { return a.from == a.to }) {
		return nil
	}
	relaxed := &model.Problem{Activities: make([]model.Activity, len(n.in))}
	for i, a := range n.Base.Activities {
		relaxed.Activities[i].Modes = a.Modes
	}
	var links []int
	for k, link := range n.Base.Links {
		if link.Lag >= 0 && !link.Type.ToEnd() {
			link.MaxLag = model.Limit{}
			relaxed.Links, links = append(relaxed.Links, link), append(links, k)
		}
	}
	_, fault := stn.Analyze(relaxed, nil)
	if fault != nil {
		for at, k := range fault.Links {
			fault.Links[at] = links[k]
		}
	}
	return fault
}

// excess returns the first resource of which a mode needs more than there is, and by how much.
func (n *network) excess(i, mode int) (resource int, amount int64) {
	for _, d := range n.holds(i, mode) {
		if over := d.Amount - n.Base.Resources[d.Resource].Capacity; over > 0 && !n.timing(i).begun() {
			return d.Resource, over
		}
	}
	return -1, 0
}

func (n *network) usableModes(i int) []int {
	var usable []int
	for mode := range n.Base.Activities[i].Modes {
		if _, over := n.excess(i, mode); over == 0 {
			usable = append(usable, mode)
		}
	}
	return usable
}

func (n *network) demandFault() *model.Fault {
	for i, a := range n.Base.Activities {
		if len(n.usableModes(i)) > 0 {
			continue
		}
		fault := &model.Fault{Kind: model.FaultDemand, Activities: []int{i}, Minimal: true}
		for mode := range a.Modes {
			var resource int
			if resource, fault.Excess = n.excess(i, mode); !slices.Contains(fault.Resources, resource) {
				fault.Resources = append(fault.Resources, resource)
			}
		}
		return fault
	}
	return nil
}

func (n *network) deadlineOfAll() calendar.Time {
	latest := anytime
	for i := range n.in {
		latest = max(latest, n.deadline(i))
	}
	return latest
}

// wholeFault blames the resources together with every limit on time.
func (n *network) wholeFault() *model.Fault {
	fault := &model.Fault{Kind: model.FaultCombination, ProblemDeadline: n.Base.Deadline.Set}
	used := make([]bool, len(n.Base.Resources))
	for i, a := range n.Base.Activities {
		involved := a.Deadline.Set || a.Fixed.Set
		for _, mode := range a.Modes {
			for _, d := range mode.Demands {
				involved, used[d.Resource] = true, true
			}
		}
		if involved {
			fault.Activities = append(fault.Activities, i)
		}
		if a.Deadline.Set {
			fault.Deadlines = append(fault.Deadlines, i)
		}
		if a.Fixed.Set {
			fault.Fixed = append(fault.Fixed, i)
		}
	}
	for r := range used {
		if used[r] {
			fault.Resources = append(fault.Resources, r)
		}
	}
	return fault
}

// consultSolver adds the solver's plan for the approximation to the population.
// A fault that it returns holds whatever the times.
func (s *search) consultSolver(ctx context.Context) (*model.Fault, error) {
	options := s.inWorkingOptions(s.options)
	options.Work, options.TimeLimit, options.SkipExplanation = s.budget*2/5, s.options.TimeLimit*2/5, true
	if options.Progress != nil {
		options.Progress = func(p solver.Progress) {
			s.options.Progress(solver.Progress{Phase: p.Phase, Fraction: p.Fraction * 2 / 5})
		}
	}
	result, err := solver.Solve(ctx, s.approximation(s.early), options)
	switch {
	case errors.Is(err, context.Canceled):
		return nil, err
	case result.Status == solver.Infeasible && result.Fault.Kind == model.FaultBudget:
		return result.Fault, nil
	case result.Status == solver.Feasible || result.Status == solver.Optimal:
		s.adopt(result.Plan)
	}
	return nil, nil
}

func (s *search) outcome(t *times, proved bool) solver.Result {
	score := s.measure(t)
	result := solver.Result{Status: solver.Feasible, Lateness: int64(min(score.lateness, math.MaxInt64/2)), Work: s.work()}
	result.LowerBound = max(s.Calendar.Index(max(s.bound.finish, s.Start)), 0)
	if score.lateness <= s.bound.lateness && t.finish() <= s.bound.finish || proved && !s.Base.Target.Set {
		result.Status, result.LowerBound = solver.Optimal, max(s.Calendar.Index(max(t.finish(), s.Start)), 0)
	}
	return result
}
