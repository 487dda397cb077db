package solver

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// solve leaves Fault nil where it took more than a glance to see that there is no
// solution, and leaves the setups and the evaluation to its caller.
func (r *run) solve(p *model.Problem) (Result, error) {
	var warm []*model.Solution
	if r.options.WarmStart != nil {
		warm = append(warm, r.options.WarmStart)
	}
	if slices.ContainsFunc(p.Activities, func(a model.Activity) bool { return a.Interruptible }) {
		return r.solveWithPauses(p, warm)
	}
	return r.solveWhole(task{problem: p, warm: warm, moveCost: p.MoveCost()})
}

// task is a problem in which nothing is interruptible.
type task struct {
	problem *model.Problem
	// warm are solutions to begin from.
	warm []*model.Solution
	// next is as in [model.Cut], and moveCost that of the problem before it was cut.
	next     []int
	moveCost model.Time
	// coarse means that finer pieces might do better, so that a search of these proves
	// nothing, and narrowed that not even the bounds on them hold.
	coarse, narrowed bool
}

func (r *run) solveWhole(j task) (Result, error) {
	p := j.problem
	r.enter("temporal")
	r.spent += setupWork(p)
	network := cpm.New(p)
	early, fault, err := network.Earliest(nil)
	if errors.Is(err, cpm.ErrUnsettled) {
		return Result{}, nil
	}
	if fault == nil {
		fault = shortage(p)
	} else if fault.Kind == model.FaultDeadline && !isWholeCause(p, fault) {
		return Result{Status: Infeasible}, nil
	}
	if fault != nil {
		return Result{Status: Infeasible, Fault: fault}, nil
	}
	var path model.Time
	for i, end := range early.Ends {
		if timing := p.TimingOf(i); !timing.SpansLinks {
			path = max(path, cmp.Or(timing.ActualEnd, model.At(end)).Time)
		}
	}
	if err := p.HoursOf(nil).Check(path); err != nil {
		return Result{}, err
	}
	critical := p.HoursOf(nil).Work(0, path)
	if !hasChoices(network, early) {
		s, err := network.Complete(early, make([]int, len(p.Activities)))
		return Result{Status: Optimal, Solution: s, LowerBound: model.MaxTime}, err
	}
	source := instance.Source{Network: network, Early: early, Next: j.next, MoveCost: j.moveCost, Until: reach(p, path)}
	if len(j.warm) > 0 {
		source.Hint = j.warm[0]
	}
	if slices.ContainsFunc(p.Activities, func(a model.Activity) bool { return a.Timing != nil && a.Timing.Mandatory && !a.Timing.Begun() }) {
		// A mandatory date wins over a resource, but only if it must.
		stage, done := r.stage(0.8)
		result, err := stage.level(j, source, critical)
		if done(); err != nil || result.Found() {
			return result, err
		}
		source.Lenient, j.narrowed = true, true
	}
	return r.level(j, source, critical)
}

// isWholeCause reports whether a chain of links is late by itself. Where a link pushes the
// end of an activity that has several modes, another link may be what holds up another mode.
// Nor does a chain show what holds up a loop: one that it closes, or one of a maximum lag across calendars.
func isWholeCause(p *model.Problem, chain *model.Fault) bool {
	pushed := endPushed(p)
	tied := slices.ContainsFunc(chain.Links, func(k int) bool { return p.Links[k].MaxLag.Set })
	return len(chain.Links) < len(chain.Activities) && !slices.ContainsFunc(chain.Activities, func(i int) bool {
		modes := p.Activities[i].Modes
		return pushed[i] && len(modes) > 1 || tied && !p.Hours(&modes[0], nil).Is(p.Calendar)
	})
}

// setupWork is about what it takes to analyse, compile and check a problem.
func setupWork(p *model.Problem) int64 {
	size := 4*len(p.Activities) + len(p.Links) + len(p.Resources)
	for _, m := range p.EachMode {
		size += 1 + len(m.Demands)
		for _, need := range m.Needs {
			size += len(need.Resources)
		}
	}
	return int64(10_000 + 200*size)
}

// hasChoices reports whether anything but the links may decide the solution.
func hasChoices(n *cpm.Network, early *cpm.Times) bool {
	limited := !n.Unlevelled || slices.Contains(n.Objective, model.PeakLoad)
	for i := range n.Activities {
		a := &n.Activities[i]
		mode := &a.Modes[0]
		if len(a.Modes) > 1 || len(mode.Needs) > 0 {
			return true
		}
		holds := limited && slices.ContainsFunc(mode.Demands, func(d model.Demand) bool { return !n.Resources[d.Resource].Budget })
		if (holds || a.Previous.Set && n.Hours(mode, nil).Work(early.Starts[i], a.Previous.Time) > 0) && !n.Immovable(i, early) {
			return true
		}
	}
	return slices.ContainsFunc(n.Arcs, func(a cpm.Arc) bool {
		_, binds := n.Binds(&a, early)
		return binds
	})
}

// reach guesses a point by which a solution ends, with room to spare.
func reach(p *model.Problem, path model.Time) model.Time {
	const weeks = 8 * 7 * calendar.Day
	if p.Calendar == nil {
		return model.Forever
	}
	// load is each resource's work, with a need's shared evenly among those who can do it.
	load := make([]float64, len(p.Resources))
	for i := range p.Activities {
		a := &p.Activities[i]
		mode := &a.Modes[0]
		path = max(path, a.Previous.Time)
		for _, d := range mode.Demands {
			load[d.Resource] += float64(d.Amount) * float64(mode.Duration)
		}
		for _, need := range mode.Needs {
			for _, r := range need.Resources {
				load[r] += float64(need.Count) * float64(need.Amount) * float64(mode.Duration) / float64(len(need.Resources))
			}
		}
	}
	var longest float64
	for r, work := range load {
		if !p.Resources[r].Budget && !p.Unlevelled {
			longest = max(longest, work/float64(max(p.Resources[r].Most(), 1)))
		}
	}
	pace := weeks / float64(max(p.HoursOf(nil).Work(0, weeks), calendar.Day))
	return min(model.Time(min(1.5*float64(path)+2*pace*longest, float64(model.MaxTime)))+weeks, lastPoint(p))
}

func lastPoint(p *model.Problem) model.Time {
	return model.Time(p.Calendar.Horizon().To - p.Calendar.Origin())
}

// level searches, and again with the calendars laid out further if the plan outgrows them.
func (r *run) level(j task, source instance.Source, critical model.Time) (Result, error) {
	const patience = 3 * 365 * calendar.Day
	p := j.problem
	for {
		r.enter("bounds")
		in, err := instance.Compile(source)
		l := &levelling{run: r, in: in, exhausted: true}
		switch {
		case errors.Is(err, instance.ErrImpossible):
		case err != nil:
			return Result{}, err
		default:
			l.solve(j.warm, !j.coarse && !in.Misjudged)
		}
		// A loop of links may fit only where the calendars fall differently.
		doubtful := l.best == nil && l.exhausted && in.Cyclic && in.Window < instance.Never && source.Until < patience && !p.Deadline.Set
		if !l.outgrown() && !doubtful || source.Until >= lastPoint(p) {
			return l.result(j, source, critical)
		}
		source.Until = 4 * source.Until
		if l.best != nil {
			source.Until, j.warm = max(source.Until/2, 2*in.Point(l.best.Makespan)), []*model.Solution{in.Draft(l.best)}
		}
		source.Until = min(source.Until, lastPoint(p))
	}
}

// result claims only what holds of the problem itself.
func (l *levelling) result(j task, source instance.Source, critical model.Time) (result Result, err error) {
	in, p := l.in, j.problem
	narrowed := j.narrowed || in.Narrowed
	if result.LowerBound, result.unit = critical, in.Grain; !narrowed && l.shortest > 0 {
		result.LowerBound = max(critical, p.HoursOf(nil).Work(0, in.Point(l.shortest)))
	}
	if l.best == nil {
		if l.exhausted && !narrowed && (!j.coarse || l.team == nil && !in.Cyclic) {
			result.Status = Infeasible
		}
		return result, nil
	}
	if result.Solution, err = source.Network.Date(in.Draft(l.best)); err != nil {
		return result, err
	}
	result.Status = Feasible
	short := l.best.Makespan <= l.shortest || in.Level(instance.Makespan) >= in.Stated
	if narrowed {
		// Nothing is late and nothing else counts, if the makespan is the last to.
		last := in.Stated - 1
		short = last >= 0 && in.Levels[last] == instance.Makespan && p.HoursOf(nil).Work(0, result.End()) <= critical &&
			l.best.Open(&instance.Cost{}) >= last && !slices.ContainsFunc(p.Objective, func(g model.Goal) bool { return g > model.Makespan })
	}
	if short && !in.Misjudged && (narrowed || l.best.Open(&l.proved) >= in.Stated) {
		result.Status = Optimal
	}
	return result, nil
}
