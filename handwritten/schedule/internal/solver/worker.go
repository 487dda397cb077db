package solver

import (
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/evolve"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/exact"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/shop"
)

// The methods between which a worker divides its work. Each starts from the worker's
// best plan and offers it a better one. A new one needs a share in [worker.mix].
const (
	byEvolution = iota
	byProof
	byNeighbourhood
	byTabu
	bySteadying
	byNudging
	methods
)

// A proof is likely up to smallSize activities, and possible up to mediumSize.
const smallSize, mediumSize = 50, 150

// mix is the share of each method, in hundredths.
type mix [methods]int64

// worker is the work of one goroutine. During a round it only reads the levelling.
type worker struct {
	*levelling
	index int
	rand  effort.Rand
	// credit is how far each method is behind its share.
	credit [methods]int64

	evolving *evolve.Population
	// seeded is the last plan from elsewhere that the population was given.
	seeded *instance.Solution
	// prover works on proverLevel of the cost, among the plans that end by proverHorizon.
	prover, improver               *exact.Search
	proverLevel                    int
	proverHorizon, improverHorizon instance.Time
	// current is where the neighbourhood search stands.
	current *instance.Solution
	tabu    *shop.Search

	// limit is set while it looks for less movement: a plan whose cost may not be passed.
	limit *instance.Solution

	// What it has to report: its best plan, a lower bound, and whether there is no plan.
	found   *instance.Solution
	bound   instance.Cost
	refuted bool
}

func (w *worker) population() *evolve.Population {
	if w.evolving == nil {
		w.evolving = evolve.NewPopulation(w.space, w.shortest, w.budget/int64(w.workers), w.rand.Fork())
	}
	return w.evolving
}

// step gives a turn to the method that is furthest behind.
func (w *worker) step(meter *effort.Meter, progress float64) (idle bool) {
	w.keep(w.best)
	if raise(&w.bound, &w.lower); w.content() {
		return true
	}
	shares, method := w.mix(), -1
	for m, share := range shares {
		if share > 0 && (method < 0 || w.credit[m] > w.credit[method]) {
			method = m
		}
	}
	before := meter.Spent
	switch method {
	case byEvolution:
		w.evolve(meter, progress)
	case byProof:
		w.prove(meter)
	case byNeighbourhood:
		w.improve(meter)
	case byTabu:
		w.searchShop(meter, progress)
	case bySteadying:
		w.steady(meter)
	case byNudging:
		w.keep(w.population().Nudge(w.found, meter))
	}
	spent := meter.Spent - before
	for m, share := range shares {
		w.credit[m] += spent * share / 100
	}
	w.credit[method] -= spent
	return w.content()
}

// content reports whether the worker has nothing more to look for.
func (w *worker) content() bool {
	if w.limit != nil {
		return w.prover != nil && w.prover.Exhausted()
	}
	return w.refuted || w.found != nil && w.found.Compare(w.enough(&w.bound)) <= 0
}

// open returns the first level of the cost at which a better plan may exist.
func (w *worker) open() int {
	if w.found == nil {
		return 0
	}
	return w.found.Open(&w.bound)
}

// mix gives each kind of problem the methods that suit it. The first worker leans
// to proof, and the others to finding plans.
func (w *worker) mix() mix {
	n, leads := w.in.Real, w.index == 0
	var m mix
	switch {
	case w.limit != nil:
		return w.steadyingMix()
	case w.shop != nil && w.found != nil && w.open() == 0:
		if m = (mix{byTabu: 100}); leads && w.suitsExact && n <= mediumSize {
			m = mix{byProof: 40, byTabu: 60}
		}
	case !w.suitsExact:
		m = mix{100, 0, 0}
	case w.found == nil && (leads || w.tangled):
		m = mix{20, 80, 0}
	case w.found == nil:
		m = mix{100, 0, 0}
	case w.tangled && leads && n <= mediumSize:
		m = mix{0, 80, 20}
	case w.tangled && leads:
		m = mix{10, 30, 60}
	case w.tangled:
		m = mix{20, 0, 80}
	case leads && n <= smallSize:
		m = mix{10, 90, 0}
	case leads && w.farFromProof():
		m = mix{97, 3, 0}
	case leads && n <= mediumSize:
		m = mix{70, 30, 0}
	case leads:
		m = mix{90, 10, 0}
	case (w.in.MultiMode || w.in.Cyclic || w.in.Staffed || w.in.Levels[w.open()] != instance.Makespan) && n <= 3*mediumSize:
		m = mix{70, 0, 30}
	default:
		m = mix{100, 0, 0}
	}
	if w.prover != nil && w.prover.Stuck() {
		m[byEvolution], m[byProof] = m[byEvolution]+m[byProof], 0
	}
	if w.improver != nil && w.improver.Stuck() {
		m[byEvolution], m[byNeighbourhood] = m[byEvolution]+m[byNeighbourhood], 0
	}
	return m
}

// farFromProof reports whether so much lies between the makespan and its bound, for the size of the problem, that no search will close it.
func (w *worker) farFromProof() bool {
	// A gap is in hundredths of the makespan, times the activities.
	const closable, alwaysTried = 500, 90
	level := w.open()
	return w.in.Real > alwaysTried && w.in.Levels[level] == instance.Makespan && !w.in.MultiMode && !w.in.Cyclic &&
		float64(w.found.Levels[level]-w.bound.Levels[level])*100*float64(w.in.Real) > closable*float64(w.found.Levels[level])
}

func (w *worker) keep(s *instance.Solution) {
	if w.in.Beats(s, w.found) || w.limit != nil && w.in.Steadier(s, w.found) {
		w.found = s
	}
}

func (w *worker) evolve(meter *effort.Meter, progress float64) {
	population := w.population()
	if w.found != w.seeded && w.in.Beats(w.found, population.Best()) {
		w.seeded = w.found
		population.Insert(meter, w.found)
	}
	population.Run(meter, progress, w.enough(&w.bound))
	w.keep(population.Best())
}

// horizon is the latest end of any plan that beats the worker's best.
func (w *worker) horizon() instance.Time {
	level := w.in.Level(instance.Makespan)
	if w.found == nil || level > w.open() {
		return w.in.Horizon
	}
	return min(w.found.Levels[level], w.in.Horizon)
}

// prove works on one level of the cost after another.
func (w *worker) prove(meter *effort.Meter) {
	for !w.content() && !meter.Out() {
		// A search made for a far longer horizon would be coarse and slow.
		level := w.open()
		if w.prover == nil || level != w.proverLevel || w.horizon() < w.proverHorizon/2 {
			w.proverLevel, w.proverHorizon = level, w.horizon()
			w.prover = exact.New(w.in, w.proverHorizon, exact.LeastCost, meter)
			w.prover.Require(&w.bound, level)
		}
		if w.found != nil {
			w.prover.Beat(w.found, level, meter)
		}
		switch better := w.prover.Run(meter); {
		case better != nil:
			w.keep(tighten(w.in, better, meter))
		case !w.prover.Exhausted():
			w.bound.Levels[level] = max(w.bound.Levels[level], w.prover.LowerBound())
			return
		case w.found == nil:
			w.refuted = true
		default:
			w.bound.Levels[level] = w.found.Levels[level]
		}
	}
}

func (w *worker) improve(meter *effort.Meter) {
	for !meter.Out() && !w.content() {
		if w.in.Beats(w.found, w.current) {
			w.current = w.found
		}
		if w.improver == nil || w.current.Makespan > w.improverHorizon {
			w.improverHorizon = max(w.horizon(), w.current.Makespan)
			w.improver = exact.New(w.in, w.improverHorizon, exact.LeastCost, meter)
		}
		if w.improver.Stuck() {
			return
		}
		if s := w.improver.Improve(w.current, w.open(), &w.rand, meter); s != nil {
			w.current = tighten(w.in, s, meter)
			if w.keep(w.current); w.current.Levels[w.open()%len(w.in.Levels)] > w.found.Levels[w.open()%len(w.in.Levels)] {
				w.current = w.found
			}
		}
	}
}
