package solver

import (
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/evolve"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/exact"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// The methods between which a lane divides its work.
const (
	byEvolution = iota
	byProof
	byNeighbourhood
	methods
)

// A proof is likely up to smallSize activities, and possible up to mediumSize.
const smallSize, mediumSize = 50, 150

// mix is the share of each method, in hundredths.
type mix [methods]int64

// lane is the work of one goroutine. During a round it only reads the levelling.
type lane struct {
	*levelling
	index int
	rand  effort.Rand
	// credit is how far each method is behind its share.
	credit [methods]int64

	evolving *evolve.Population
	// seeded is the last plan from elsewhere that the population was given.
	seeded           *instance.Solution
	prover, improver *exact.Search
	proverHorizon    instance.Time
	// current is where the neighbourhood search stands.
	current *instance.Solution

	// What it has to report: its best plan, a bound on any better, and whether
	// it has proved that there is none.
	found  *instance.Solution
	bound  instance.Time
	proved bool
}

func (w *lane) population() *evolve.Population {
	if w.evolving == nil {
		w.evolving = evolve.NewPopulation(w.space, w.lower.Makespan, w.budget/int64(w.lanes), w.rand.Fork())
	}
	return w.evolving
}

// step gives a stint to the method that is furthest behind.
func (w *lane) step(meter *effort.Meter, progress float64) (idle bool) {
	w.keep(w.best)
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
	}
	spent := meter.Spent - before
	for m, share := range shares {
		w.credit[m] += spent * share / 100
	}
	w.credit[method] -= spent
	return w.proved || w.found != nil && w.found.Compare(w.enough()) <= 0
}

// mix gives each kind of problem the methods that suit it. The first lane leans
// to proof, and the others to finding plans.
func (w *lane) mix() mix {
	n, leads := len(w.in.Activities), w.index == 0
	var m mix
	switch {
	case !exact.Suits(w.in):
		m = mix{100, 0, 0}
	case w.found == nil && (leads || w.knotted):
		m = mix{20, 80, 0}
	case w.found == nil:
		m = mix{100, 0, 0}
	case w.knotted && leads && n <= mediumSize:
		m = mix{0, 80, 20}
	case w.knotted && leads:
		m = mix{10, 30, 60}
	case w.knotted:
		m = mix{20, 0, 80}
	case leads && n <= smallSize:
		m = mix{10, 90, 0}
	case leads && n <= mediumSize:
		m = mix{70, 30, 0}
	case leads:
		m = mix{90, 10, 0}
	case (w.in.MultiMode || w.in.Cyclic) && n <= 3*mediumSize:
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

func (w *lane) keep(s *instance.Solution) {
	if w.in.Beats(s, w.found) {
		w.found = s
	}
}

func (w *lane) evolve(meter *effort.Meter, progress float64) {
	population := w.population()
	if w.found != w.seeded && w.in.Beats(w.found, population.Best()) {
		w.seeded = w.found
		population.Insert(meter, w.found.Starts, w.found.Modes)
	}
	population.Run(meter, progress, w.enough())
	w.keep(population.Best())
}

// horizon is the latest end of any plan that beats the lane's best.
func (w *lane) horizon() instance.Time {
	if w.found == nil || w.found.Lateness > w.lower.Lateness {
		return w.in.Horizon
	}
	return min(w.found.Makespan, w.in.Horizon)
}

func (w *lane) prove(meter *effort.Meter) {
	// A search made for a far longer horizon would be coarse and slow.
	if w.prover == nil || w.horizon() < w.proverHorizon/2 {
		w.proverHorizon = w.horizon()
		w.prover = exact.New(w.in, w.proverHorizon, exact.LeastCost, meter)
		w.prover.Require(w.lower)
	}
	for {
		if w.found != nil {
			w.prover.Beat(w.found, meter)
		}
		better := w.prover.Run(meter)
		if better == nil {
			break
		}
		if w.keep(tighten(w.in, better, meter)); w.found.Compare(w.enough()) <= 0 {
			return
		}
	}
	if w.proved = w.prover.Exhausted(); !w.proved {
		w.bound = max(w.bound, w.prover.LowerBound())
	}
}

func (w *lane) improve(meter *effort.Meter) {
	if w.improver == nil {
		w.improver = exact.New(w.in, max(w.horizon(), w.found.Makespan), exact.LeastCost, meter)
	}
	for !meter.Out() && !w.improver.Stuck() && w.found.Compare(w.enough()) > 0 {
		if w.in.Beats(w.found, w.current) {
			w.current = w.found
		}
		if s := w.improver.Improve(w.current, &w.rand, meter); s != nil {
			w.current = tighten(w.in, s, meter)
			w.keep(w.current)
		}
	}
}
