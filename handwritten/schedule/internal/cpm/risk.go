package cpm

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

const (
	// simulationWork, shared among a plan's activities and links, sets the number of runs.
	simulationWork       = 2_000_000
	fewestRuns, mostRuns = 20, 4000
	// maxSweeps is how often a run goes round a loop of links before it gives the maximum lags up.
	maxSweeps = 12
)

// simulation replays a solution with other durations, in the project's working time.
// Each activity starts as soon as its links and the order of the resources allow.
type simulation struct {
	*Network
	lags              []float64 // by arc
	releases, planned []float64
	starts, durations []float64
}

// Finishes simulates a solution with durations drawn from the PERT distributions of
// some activities' least, likeliest and greatest ones. It returns the finishes in
// rising order, in ticks of the project's working time, or nil if no work that is yet
// to begin has an estimate.
func Finishes(ctx context.Context, p *model.Problem, s *model.Solution, estimate func(activity int) *[3]Time, seed uint64) ([]float64, error) {
	var uncertain []int
	for i := range p.Activities {
		if estimate(i) != nil && !p.TimingOf(i).Begun() {
			uncertain = append(uncertain, i)
		}
	}
	if uncertain == nil {
		return nil, nil
	}
	cut, pieces := inPieces(p, s)
	sim := newSimulation(ordered(&cut.Problem, pieces), pieces)
	// Waits for calendars are not replayed but carried over from the plan.
	carried := float64(p.HoursOf(nil).Work(0, s.End())) - sim.finish()
	random := rand.New(rand.NewPCG(seed, 0))
	loops := len(sim.starts) - sim.groups.Len()
	finishes := make([]float64, min(mostRuns, max(fewestRuns, simulationWork/(len(sim.starts)+3*loops+len(sim.Arcs)/4))))
	for run := range finishes {
		if errors.Is(ctx.Err(), context.Canceled) {
			return nil, ctx.Err()
		}
		for _, i := range uncertain {
			drawn := pert(random, *estimate(i))
			if s.Durations[i] == 0 {
				sim.durations[i] = drawn
				continue
			}
			// In other hours an activity takes more, or less, of the project's time than of its own.
			for piece := i; piece >= 0; piece = cut.Next[piece] {
				if sim.durations[piece] = sim.planned[piece] * drawn / float64(s.Durations[i]); cut.Next == nil {
					break
				}
			}
		}
		finishes[run] = sim.finish() + carried
	}
	slices.Sort(finishes)
	return finishes, nil
}

func newSimulation(n *Network, solution *model.Solution) *simulation {
	t, count := n.timesOf(solution), len(n.Activities)
	s := &simulation{Network: n, lags: make([]float64, len(n.Arcs)), releases: make([]float64, count), planned: make([]float64, count), starts: make([]float64, count)}
	hours := n.HoursOf(nil)
	for i, mode := range t.modes {
		k := n.task(i, mode)
		release := max(n.release(&k), min(t.Starts[i], 0))
		if k.timing.Overrides() {
			release = t.Starts[i]
		} else if n.freedAt != nil {
			release = max(release, n.freedAt[i])
		}
		if s.releases[i] = float64(hours.Work(0, release)); !k.timing.SpansLinks {
			s.planned[i] = float64(hours.Work(t.Starts[i], t.Ends[i]))
		}
	}
	for k := range n.Arcs {
		a := &n.Arcs[k]
		if s.lags[k] = float64(hours.Work(t.Point(a.From, a.FromEnd), n.Bound(a, t.modes[a.To], t))); n.TimingOf(a.To).Pinned() {
			s.lags[k] = math.Inf(-1)
		}
	}
	s.durations = slices.Clone(s.planned)
	return s
}

// finish returns when the plan ends with the present durations.
func (s *simulation) finish() (finish float64) {
	for g := range s.groups.Len() {
		group := s.groups.At(g)
		settled := len(group) == 1
		s.sweep(group, true, false)
		for sweep := 1; !settled && sweep < maxSweeps; sweep++ {
			settled = !s.sweep(group, false, sweep%2 == 1)
		}
		if !settled {
			// These durations break a maximum lag whenever the work starts, and it is done all the same.
			s.sweep(group, true, false)
		}
		for _, i := range group {
			finish = max(finish, s.starts[i]+s.durations[i])
		}
	}
	return finish
}

// sweep puts off the activities of a group as far as their arcs ask, and reports whether
// any moved. A first sweep starts afresh, and so passes over the arcs that lead back.
func (s *simulation) sweep(group []int32, first, backwards bool) (moved bool) {
	const negligible = 1e-9
	if first {
		for _, i := range group {
			s.starts[i] = math.Inf(-1)
		}
	}
	for at := range group {
		i := int(group[nth(at, len(group), backwards)])
		start := s.releases[i]
		for _, k := range s.in.At(i) {
			a := &s.Arcs[k]
			bound := s.starts[a.From] + s.lags[k]
			if a.FromEnd {
				bound += s.durations[a.From]
			}
			if a.ToEnd {
				bound -= s.durations[i]
			}
			start = max(start, bound)
		}
		if start-s.starts[i] > negligible*math.Abs(start) {
			s.starts[i], moved = start, true
		}
	}
	return moved
}

// pert draws from the beta distribution with the given least, likeliest and greatest values.
func pert(random *rand.Rand, e [3]Time) float64 {
	least, width := float64(e[0]), float64(e[2]-e[0])
	if width <= 0 {
		return least
	}
	a, b := gamma(random, 1+4*float64(e[1]-e[0])/width), gamma(random, 1+4*float64(e[2]-e[1])/width)
	return least + width*a/(a+b)
}

// gamma draws from a gamma distribution whose shape is at least 1, by the method of Marsaglia and Tsang.
func gamma(random *rand.Rand, shape float64) float64 {
	d := shape - 1.0/3
	c := 1 / math.Sqrt(9*d)
	for {
		x := random.NormFloat64()
		v := 1 + c*x
		if v <= 0 {
			continue
		}
		v = v * v * v
		if u := random.Float64(); u < 1-0.0331*x*x*x*x || math.Log(u) < x*x/2+d*(1-v+math.Log(v)) {
			return d * v
		}
	}
}
