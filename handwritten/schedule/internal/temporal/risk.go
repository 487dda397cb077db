package temporal

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/handover"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

const (
	// simulationWork, shared among a plan's activities and links, sets the number of runs.
	simulationWork       = 2_000_000
	fewestRuns, mostRuns = 20, 4000
)

// simulation replays a plan with other durations, in time units. Each activity
// starts as soon as its links and the order of the resources allow.
type simulation struct {
	links             []model.Link
	lags              []float64
	entering          linksBy
	order             []int32
	releases, planned []float64
	starts, durations []float64
	estimates         [][3]float64
	uncertain         []int
}

// Finishes simulates a plan with durations drawn from the PERT distributions of
// its estimates, and returns the finishes in rising order, in time units. It is
// nil if no work that is yet to begin has an estimate.
func Finishes(ctx context.Context, n *network.Network, t *Timetable, seed uint64) ([]float64, error) {
	s := &simulation{}
	for i, step := range n.Leaves {
		if w := n.Work(i); w.Estimate != nil && n.Steps[step].Actual == nil {
			s.uncertain = append(s.uncertain, i)
		}
	}
	if s.uncertain == nil {
		return nil, nil
	}
	s.prepare(n, t)
	// Waits for calendars, and for greatest lags, are not replayed but carried over from the plan.
	carried := n.Project.Clock.Units(slices.Max(t.Ends)) - s.finish()
	random := rand.New(rand.NewPCG(seed, 0))
	finishes := make([]float64, min(mostRuns, max(fewestRuns, simulationWork/(len(s.order)+len(s.links)/4))))
	for run := range finishes {
		if errors.Is(ctx.Err(), context.Canceled) {
			return nil, ctx.Err()
		}
		for k, i := range s.uncertain {
			s.durations[i] = pert(random, s.estimates[k])
		}
		finishes[run] = s.finish() + carried
	}
	slices.Sort(finishes)
	return finishes, nil
}

func (s *simulation) prepare(n *network.Network, t *Timetable) {
	clock, count := n.Project.Clock, len(n.Leaves)
	s.releases, s.planned, s.starts = make([]float64, count), make([]float64, count), make([]float64, count)
	for i, a := range n.Base.Activities {
		start := clock.Units(t.Plan.Starts[i])
		if s.releases[i], s.planned[i] = clock.Units(a.Release), clock.Units(t.Ends[i])-start; n.Steps[n.Leaves[i]].Actual != nil {
			s.releases[i] = start
		}
	}
	s.durations = slices.Clone(s.planned)
	for _, i := range s.uncertain {
		w := n.Work(i)
		// In another calendar an activity takes more, or less, of the project's time than its own.
		stretch := clock.Length(1e9, w.Elapsed()) / 1e9
		if t.Durations[i] > 0 {
			stretch = s.planned[i] / float64(t.Durations[i])
		}
		s.estimates = append(s.estimates, [3]float64{float64(w.Estimate[0]) * stretch, float64(w.Estimate[1]) * stretch, float64(w.Estimate[2]) * stretch})
	}
	s.links = slices.Concat(n.Base.Links, handover.Links(&n.Base, t.Plan, t.Ends))
	arcs := make([]stn.Arc, len(s.links))
	for k, link := range s.links {
		elapsed := k < len(n.Reasons) && n.Reasons[k].Source != nil && n.Reasons[k].Source.Elapsed != nil && *n.Reasons[k].Source.Elapsed
		lag := clock.Length(link.Lag, elapsed)
		if elapsed {
			// Only the working part of it is the project's time.
			lag = min(lag, max(0, clock.Units(t.Plan.Starts[link.To])-clock.Units(t.Ends[link.From])))
		}
		s.lags, arcs[k] = append(s.lags, lag), stn.Arc{From: link.From, To: link.To, Min: link.Lag}
	}
	s.entering, s.order = groupLinks(count, s.links, successor), stn.New(count, arcs).Order()
}

// finish returns when the plan ends with the present durations. A link that leads back in a loop is passed over.
func (s *simulation) finish() (finish float64) {
	for i := range s.starts {
		s.starts[i] = math.Inf(-1)
	}
	for _, i := range s.order {
		start := s.releases[i]
		for _, k := range s.entering.at(int(i)) {
			link := &s.links[k]
			bound := s.starts[link.From] + s.lags[k]
			if link.Type.FromEnd() {
				bound += s.durations[link.From]
			}
			if link.Type.ToEnd() {
				bound -= s.durations[i]
			}
			start = max(start, bound)
		}
		s.starts[i], finish = start, max(finish, start+s.durations[i])
	}
	return finish
}

// pert draws from the beta distribution with the given least, likeliest and greatest values.
func pert(random *rand.Rand, e [3]float64) float64 {
	width := e[2] - e[0]
	if width <= 0 {
		return e[0]
	}
	a, b := gamma(random, 1+4*(e[1]-e[0])/width), gamma(random, 1+4*(e[2]-e[1])/width)
	return e[0] + width*a/(a+b)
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
