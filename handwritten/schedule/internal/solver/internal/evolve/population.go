package evolve

import (
	"math"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// nearShare is how close two members may be at first, as a share of the mean
	// distance between plans. It falls to 0 when convergeAt of the search is over.
	nearShare  = 0.36
	convergeAt = 0.9
	// A population has half the square root of the number of its children.
	minMembers, maxMembers = 4, 1000
)

// member is a plan, justified to the left, with its list for each direction.
type member struct {
	cost   instance.Cost
	orders [2][]int32
	modes  []int32
	crews  []*instance.Mode
	whole  []bool
	peaks  []int64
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
	// urgency is the value of time in the next sample, where price comes first.
	urgency float64
	best    *instance.Solution

	// Members closer than near compete for one place. It shrinks to nothing as
	// the budget is spent, so the search spreads out first and converges last.
	spread, near int
	sketchUnit   Time
	sketch       []uint64
	taken        []bool
	neighbours   []int
}

// NewPopulation returns an empty population, sized for about budget units of work.
// lower is a lower bound on the makespan.
func NewPopulation(s *Space, lower Time, budget int64, rand effort.Rand) *Population {
	n := len(s.in.Activities)
	return &Population{
		decoder: newDecoder(s, rand), size: 1, urgency: 0.5, budget: budget, lower: lower,
		sketch: make([]uint64, (n+7)/8), taken: make([]bool, n),
	}
}

// Best returns the best feasible plan so far, or nil.
func (p *Population) Best() *instance.Solution { return p.best }

// Run breeds until the meter is out or a plan is as good as enough. progress is
// the share of the whole search that is over.
func (p *Population) Run(meter *effort.Meter, progress float64, enough *instance.Cost) {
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
	if step := 1 + 4/float64(min(p.seeded, 20)+1); p.seeded > 1 && p.Violation > 0 {
		p.urgency = min(p.urgency*step, 1e6)
	} else if p.seeded > 1 {
		p.urgency /= step
	}
	if p.seeded++; p.seeded == 1 {
		children := float64(p.budget) / float64(meter.Spent-before+1)
		p.size = min(max(int(math.Sqrt(children))/2, minMembers), maxMembers)
	}
}

// Insert adds the plan that comes of listing the activities by the starts of another,
// in its modes and with what crews it has. Only those need be set.
func (p *Population) Insert(meter *effort.Meter, like *instance.Solution) {
	p.meter = meter
	p.list(like)
	p.develop(forward, nil)
}

// Follow returns the plan, if it is feasible, that comes of listing the activities as [Population.Insert]
// does, and starting none before its floor. With pausing, each piece takes the first time at which it fits.
func (p *Population) Follow(meter *effort.Meter, like *instance.Solution, floors []Time, pausing bool) *instance.Solution {
	p.meter = meter
	if p.list(like); pausing {
		clear(p.whole)
	}
	for i := range min(len(floors), p.in.Real) {
		p.floor[forward][i] = min(max(floors[i], p.in.Head[i]), 2*p.in.Horizon)
	}
	p.pass(forward)
	p.measure()
	if p.resetFloor(); p.Violation > 0 {
		return nil
	}
	return p.Clone()
}

// Relieve is [Population.Follow] with pausing, in which work that would wait for its crew takes the crew or mode that ends first.
func (p *Population) Relieve(meter *effort.Meter, like *instance.Solution, floors []Time) *instance.Solution {
	p.relieving = true
	defer func() { p.relieving = false }()
	return p.Follow(meter, like, floors, true)
}

func (p *Population) list(like *instance.Solution) {
	p.calm()
	p.setModes(like.Modes)
	clear(p.Crews[copy(p.Crews, like.Crews):])
	for _, i := range p.cut {
		p.whole[i] = like.Ends == nil || !p.pauses(like, i)
	}
	if p.board.Reserve != nil && like.Ends != nil {
		p.gauge.Measure(p.in, like.Clone())
		p.limitPeaks(p.gauge.Peaks)
	}
	p.board.Append = p.in.Has(instance.SetupTime) && like.Ends != nil
	p.listBy(like.Starts)
}

// develop schedules the decoder's list, justifies it and offers it a place. It
// gives up on one that stays well behind rival, if that is not nil.
func (p *Population) develop(dir direction, rival *instance.Cost) {
	p.pass(dir)
	if p.measure(); p.failed || rival != nil && p.farBehind(*rival) {
		return
	}
	if p.dir == forward {
		p.record()
		// Justifying minds only the ends of the work, and may worsen what else counts.
		if p.irregular() && (rival == nil || p.Compare(rival) <= 0) {
			if p.offer(); p.rand.Percent(50) && rival != nil {
				return
			}
			p.listBy(p.Starts) // Storing a member leaves the list a backward one.
		}
		if p.justify(); p.symmetric && rival != nil {
			if p.measure(); p.Compare(rival) > 0 {
				return
			}
		}
	}
	if !p.failed {
		p.justify()
	}
	if !p.failed {
		p.measure()
		p.record()
		p.offer()
	}
}

// irregular reports whether anything but the makespan and the lateness before it counts.
func (p *Population) irregular() bool {
	return p.in.Levels[len(p.in.Levels)-1] != instance.Makespan && !p.symmetric || p.in.Level(instance.Makespan) > p.in.Level(instance.Priority) ||
		p.in.Has(instance.SetupTime) || p.in.Has(instance.Peak) || p.in.Cut
}

// listBy makes the list a forward one, in order of some starts.
func (p *Population) listBy(starts []Time) {
	p.topological(forward)
	copy(p.keys, starts)
	p.sortOrder(forward, false)
}

// farBehind reports whether the last pass is further from rival than justifying is likely to make up.
func (p *Population) farBehind(rival instance.Cost) bool {
	var makespan Time
	for level, measure := range p.in.Levels {
		switch value := &rival.Levels[level]; {
		case measure == instance.Makespan:
			*value += 1 + *value/24
			makespan = *value
		case *value > 0:
			*value = model.AddProduct(*value, 1, *value/8+1)
		}
	}
	cost := p.Cost
	if rival.Violation > 0 {
		rival.Violation = model.AddProduct(rival.Violation, 1, rival.Violation/2+1)
	} else if cost.Violation <= makespan/16 {
		cost.Violation = 0
	}
	return cost.Compare(&rival) > 0
}

// record keeps the last forward pass if it is the best plan yet.
func (p *Population) record() {
	if p.in.Beats(&p.Solution, p.best) {
		p.best = p.Clone()
	}
}
