package evolve

import (
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// nearShare is how close two members may be at first, as a share of the mean
	// distance between plans. It falls to 0 when convergeAt of the search is over.
	nearShare  = 0.3
	convergeAt = 0.9
	// A population has half the square root of the number of its children.
	minMembers, maxMembers = 4, 1000
)

// member is a plan, justified to the left, with its list for each direction.
type member struct {
	cost   instance.Cost
	orders [2][]int32
	modes  []int32
	// sketch is the starts, coarsely, for measuring distances.
	sketch []uint64
}

// Population is one steady-state genetic search. It is not safe for concurrent use.
type Population struct {
	*decoder
	members []*member
	size    int
	worst   int // index in members
	budget  int64
	lower   Time
	seeded  int
	best    *instance.Solution

	// Members closer than near compete for one place. It shrinks to nothing as
	// the budget is spent, so the search spreads out first and converges last.
	spread, near int
	sketchUnit   Time
	sketch       []uint64
	taken        []bool
	childModes   []int32
	neighbours   []int
}

// NewPopulation returns an empty population, sized for about budget units of work.
// lower is a lower bound on the makespan.
func NewPopulation(s *Space, lower Time, budget int64, rand effort.Rand) *Population {
	n := len(s.in.Activities)
	return &Population{
		decoder: newDecoder(s, rand), size: 1, budget: budget, lower: lower,
		sketch: make([]uint64, (n+7)/8), taken: make([]bool, n), childModes: make([]int32, n),
	}
}

// Best returns the best feasible plan so far, or nil.
func (p *Population) Best() *instance.Solution { return p.best }

// Run breeds until the meter is out or a plan is as good as enough. progress is
// the share of the whole search that is over.
func (p *Population) Run(meter *effort.Meter, progress float64, enough instance.Cost) {
	p.meter = meter
	for !meter.Out() && (p.best == nil || p.best.Compare(enough) > 0) {
		if p.seeded < 2*p.size || len(p.members) < 2 {
			p.Seed(meter)
			continue
		}
		if p.spread == 0 {
			p.measureSpread()
		}
		p.near = int(float64(p.spread) * nearShare * max(0, 1-progress/convergeAt))
		p.breed()
	}
}

// Seed adds one plan made from priority rules.
func (p *Population) Seed(meter *effort.Meter) {
	p.meter = meter
	before := meter.Spent
	p.develop(p.sample(p.seeded), nil)
	if p.seeded++; p.seeded == 1 {
		children := float64(p.budget) / float64(meter.Spent-before+1)
		p.size = min(max(int(math.Sqrt(children))/2, minMembers), maxMembers)
	}
}

// Insert adds the plan that comes of listing the activities by the given starts.
func (p *Population) Insert(meter *effort.Meter, starts []Time, modes []int32) {
	p.meter = meter
	p.list(starts, modes)
	p.develop(forward, nil)
}

// Follow returns the plan, if it is feasible, that comes of listing the activities
// by key and starting none before its floor.
func (p *Population) Follow(meter *effort.Meter, keys, floors []Time, modes []int32) *instance.Solution {
	p.meter = meter
	p.list(keys, modes)
	for i, floor := range floors {
		if !p.in.Activities[i].Fixed {
			p.floor[forward][i] = min(max(floor, p.in.Head[i]), 2*p.in.Horizon)
		}
	}
	p.pass(forward)
	if p.resetFloor(); p.cost().Violation > 0 {
		return nil
	}
	return p.solution()
}

func (p *Population) list(keys []Time, modes []int32) {
	p.trials = 0
	p.setModes(modes)
	p.topological(forward)
	copy(p.keys, keys)
	p.sortOrder(forward, false)
}

func (p *Population) solution() *instance.Solution {
	return p.in.NewSolution(slices.Clone(p.start), slices.Clone(p.modes))
}

// develop schedules the decoder's list, justifies it and offers it a place. It
// gives up on one that stays well behind rival, if that is not nil.
func (p *Population) develop(dir direction, rival *instance.Cost) {
	p.pass(dir)
	cost := p.cost()
	if p.failed || rival != nil && farBehind(cost, *rival) {
		return
	}
	if p.dir == forward {
		p.record(cost)
		if p.justify(); p.symmetric && rival != nil && p.cost().Compare(*rival) > 0 {
			return
		}
	}
	if !p.failed {
		p.justify()
	}
	if !p.failed {
		cost = p.cost()
		p.record(cost)
		p.offer(cost)
	}
}

// farBehind reports whether cost is further from rival than justifying is likely
// to make up.
func farBehind(cost, rival instance.Cost) bool {
	rival.Makespan += 1 + rival.Makespan/32
	if rival.Lateness > 0 {
		rival.Lateness = instance.AddProduct(rival.Lateness, 1, rival.Lateness/8+1)
	}
	if rival.Violation > 0 {
		rival.Violation = instance.AddProduct(rival.Violation, 1, rival.Violation/2+1)
	} else if cost.Violation <= rival.Makespan/16 {
		cost.Violation = 0
	}
	return cost.Compare(rival) > 0
}

// record keeps the last forward pass if it is the best plan yet.
func (p *Population) record(cost instance.Cost) {
	if cost.Violation == 0 && (p.best == nil || cost.Compare(p.best.Cost) < 0) {
		p.best = p.solution()
	}
}
