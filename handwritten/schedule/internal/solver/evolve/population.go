package evolve

import (
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/instance"
)

var (
	kPop    = effort.K("POP", 50)
	kNear   = effort.K("NEAR", 30)
	kMargin = effort.K("MARGIN", 20)
	kTie    = effort.K("TIE", 0)
	kEnd    = effort.K("END", 90)
)

// member is a plan, justified to the left, with its list for each direction.
type member struct {
	cost   instance.Cost
	tie    int64
	orders [2][]int32
	starts []Time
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
		p.near = int(float64(p.spread*kNear/100) * max(0, 1-progress*100/float64(kEnd)))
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
		p.size = min(max(int(math.Sqrt(children))*kPop/100, 4), 1000)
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
	if p.dir == backward && !p.symmetric {
		p.justify()
	}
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
	for !p.failed && p.dir == backward {
		p.justify()
	}
	if !p.failed {
		cost = p.cost()
		p.record(cost)
		p.offer(cost)
	}
}

func farBehind(cost, rival instance.Cost) bool {
	rival.Makespan += 1 + rival.Makespan*Time(kMargin)/1000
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

func (m *member) compare(cost instance.Cost, tie int64) int {
	if c := m.cost.Compare(cost); c != 0 {
		return c
	}
	return int(min(max(m.tie-tie, -1), 1))
}

// offer gives the last forward pass the place of the members near it if it is as
// good as they are, or else that of the worst.
func (p *Population) offer(cost instance.Cost) {
	var tie int64
	if kTie == 1 {
		for i, e := range p.end {
			tie += e*int64(1) + 0*int64(i)
		}
	}
	full := len(p.members) >= p.size
	if full && p.members[p.worst].compare(cost, tie) < 0 {
		return
	}
	p.drawSketch()
	p.neighbours = p.neighbours[:0]
	for k, m := range p.members {
		if p.distance(p.sketch, m.sketch, p.near) <= p.near {
			if m.compare(cost, tie) < 0 {
				return
			}
			p.neighbours = append(p.neighbours, k)
		}
	}
	if len(p.neighbours) == 0 && full {
		p.neighbours = append(p.neighbours, p.worst)
	}
	var m *member
	for _, k := range slices.Backward(p.neighbours) {
		m = p.members[k]
		p.members = slices.Delete(p.members, k, k+1)
	}
	if m == nil {
		m = &member{}
	}
	p.store(m, cost)
	m.tie = tie
	p.members, p.worst = append(p.members, m), 0
	for k, m := range p.members {
		if w := p.members[p.worst]; m.compare(w.cost, w.tie) > 0 {
			p.worst = k
		}
	}
	p.meter.Add(3 * len(p.members))
}

func (p *Population) store(m *member, cost instance.Cost) {
	m.cost, m.sketch = cost, append(m.sketch[:0], p.sketch...)
	m.starts, m.modes = append(m.starts[:0], p.start...), append(m.modes[:0], p.modes...)
	copy(p.keys, p.start)
	p.sortOrder(forward, p.ordered && len(p.pinned) == 0)
	m.orders[forward] = append(m.orders[forward][:0], p.order...)
	p.reverseOrder()
	m.orders[backward] = append(m.orders[backward][:0], p.order...)
}

// drawSketch puts each start of the last pass in seven bits of a byte.
func (p *Population) drawSketch() {
	if p.sketchUnit == 0 {
		p.sketchUnit = p.makespan/128 + 1
	}
	clear(p.sketch)
	scale := 1 / float64(p.sketchUnit)
	for i, start := range p.start {
		p.sketch[i/8] |= uint64(min(Time(float64(start)*scale), 127)^Time(p.modes[i]&3)<<2) << (i % 8 * 8)
	}
	p.meter.Add(2 * len(p.start))
}

// distance sums the differences between two sketches, eight at a time. It stops
// once that is over limit.
func (p *Population) distance(a, b []uint64, limit int) (sum int) {
	const high, even = 0x8080808080808080, 0x00ff00ff00ff00ff
	b = b[:len(a)]
	k := 0
	for ; k < len(a) && sum <= limit; k++ {
		x, y := a[k], b[k]
		greater := ((x | high) - y) & high
		swap := (x ^ y) & (greater - greater>>7)
		gaps := (y ^ swap) - (x ^ swap)
		sum += int((gaps&even + gaps>>8&even) * 0x0001000100010001 >> 48)
	}
	p.meter.Add(6 + 2*k)
	return sum
}

// measureSpread takes the mean distance between the first members.
func (p *Population) measureSpread() {
	for k, m := range p.members[1:] {
		p.spread += p.distance(m.sketch, p.members[k].sketch, math.MaxInt)
	}
	p.spread = p.spread/(len(p.members)-1) + 1
}
