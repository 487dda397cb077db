package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/evolve"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/exact"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// stayShare is the part of a run that is kept for moving as little as can be.
const stayShare = 0.35

// previous returns each activity's previous start and mode, or zeros.
func previous(in *instance.Instance) (starts []instance.Time, modes []int32) {
	starts, modes = make([]instance.Time, len(in.Activities)), make([]int32, len(in.Activities))
	for i := range in.Activities {
		if a := &in.Activities[i]; a.Previous.Set {
			starts[i], modes[i] = a.Previous.Time, max(a.PreviousMode, 0)
		}
	}
	return starts, modes
}

// push makes the one plan that [Options.Order] asks for.
func (l *levelling) push() {
	meter := l.meter(0)
	floors, modes := previous(l.in)
	l.muster(nil)
	l.offer(l.team[0].population().Follow(meter, l.options.Order, floors, modes))
	l.spent += meter.Spent
}

// repair offers the plans that come of the previous order, with and without its starts as floors.
func (l *levelling) repair(population *evolve.Population, meter *effort.Meter) {
	floors, modes := previous(l.in)
	keys := slices.Clone(l.in.Head)
	for i := range keys {
		if l.in.Activities[i].Previous.Set {
			keys[i] = floors[i]
		}
	}
	l.offer(population.Follow(meter, keys, floors, modes))
	population.Insert(meter, keys, modes)
	l.offer(population.Best())
}

// steadiest reports whether the best plan moves only what links and dates force to move.
func (l *levelling) steadiest() bool {
	for i := range l.in.Activities {
		a := &l.in.Activities[i]
		if l.in.Moved(l.best, i) && (l.best.Starts[i] != max(l.in.Head[i], a.Previous.Time) || l.in.Head[i] <= a.Previous.Time && a.PreviousMode >= 0) {
			return false
		}
	}
	return l.best.Makespan <= max(l.in.PreviousEnd, l.lower.Makespan)
}

// moveLess searches for a steadier plan at the cost of the best.
func (l *levelling) moveLess() {
	if l.steadiest() {
		return
	}
	if l.space == nil {
		l.muster(nil)
	}
	team := make([]*reviser, l.lanes)
	for index := range team {
		team[index] = &reviser{levelling: l, index: index, rand: l.rand.Fork(), limit: l.best, found: l.best}
	}
	l.rounds(min(l.fraction()+stayShare, 1), func(index int, meter *effort.Meter) bool { return team[index].step(meter) }, func() (done bool) {
		for _, member := range team {
			l.offer(member.found)
		}
		return team[0].proved() || l.steadiest()
	})
	meter := l.meter(0)
	l.best = l.approach(l.best, meter)
	l.spent += meter.Spent
}

// reviser is the work of one goroutine in [levelling.moveLess]. During a round it only reads the levelling.
type reviser struct {
	*levelling
	index int
	rand  effort.Rand
	// limit is a plan whose cost may not be passed.
	limit, found *instance.Solution
	// complete searches the whole problem in the first lane, and near the best plan in the others.
	complete *exact.Search
	// credit is how far complete is behind its share.
	credit int64
}

func (w *reviser) proved() bool { return w.complete != nil && w.complete.Exhausted() }

func (w *reviser) step(meter *effort.Meter) (idle bool) {
	if w.in.Beats(w.best, w.found) || w.in.Steadier(w.best, w.found) {
		w.found = w.best
	}
	share, before := w.completeShare(), meter.Spent
	searchCompletely := share > 0 && w.credit >= 0
	var s *instance.Solution
	if searchCompletely {
		if s = w.searchCompletely(meter); s != nil {
			s = w.approach(s, meter)
		}
		w.credit -= 100 * (meter.Spent - before)
	} else {
		s = w.team[w.index].population().Nudge(w.found, meter)
	}
	if w.credit += share * (meter.Spent - before); s != nil {
		w.found = s
	}
	return w.proved()
}

// completeShare is the hundredths of a lane's work that go to clause learning.
func (w *reviser) completeShare() int64 {
	switch n := len(w.in.Activities); {
	case n > 3*mediumSize || !exact.Suits(w.in) || w.complete != nil && w.complete.Stuck():
		return 0
	case n <= smallSize:
		return 80
	case n <= mediumSize:
		return 60
	}
	return 20
}

func (w *reviser) searchCompletely(meter *effort.Meter) *instance.Solution {
	if w.complete == nil {
		w.complete = exact.New(w.in, max(w.limit.Makespan, w.in.Target), exact.LeastMovement, meter)
	}
	if w.index > 0 {
		return w.complete.Improve(w.found, &w.rand, meter)
	}
	w.complete.Beat(w.found, meter)
	return w.complete.Run(meter)
}
