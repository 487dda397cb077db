package evolve

import (
	"math"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/profile"
)

// hopeless is the cost of a list that gave no plan at all.
var hopeless = instance.Cost{Violation: math.MaxInt64}

// decoder turns a list of the activities, each after its predecessors, into a
// plan: each in turn takes the first time at which it fits.
type decoder struct {
	*Space
	meter   *effort.Meter
	rand    effort.Rand
	profile profile.Profile
	// octets takes the place of profile in a quick pass.
	octets     []octet
	octetsUsed int
	sorter

	// The list, and the result of the last pass over it in that pass's direction.
	order      []int32
	dir        direction
	start, end []Time
	makespan   Time
	// missed is by how much arcs into pinned activities were broken.
	missed int64
	failed bool

	// floor is each activity's earliest start in the next pass of a direction.
	floor [2][]Time
	// trials is the percentage of activities that try their other modes.
	trials int
	modeState
	blockState
}

func newDecoder(s *Space, rand effort.Rand) *decoder {
	n := len(s.in.Activities)
	d := &decoder{
		Space: s, rand: rand, profile: s.layout.New(), sorter: newSorter(n),
		order: make([]int32, n), start: make([]Time, n), end: make([]Time, n),
		floor:     [2][]Time{make([]Time, n), make([]Time, n)},
		modeState: modeState{modes: make([]int32, n), spent: make([]int64, len(s.in.Budgets))},
	}
	d.resetFloor()
	if s.in.Cyclic {
		d.blockState = blockState{raised: make([]Time, n), slot: make([]int32, n)}
	}
	return d
}

func (d *decoder) resetFloor() {
	for i := range d.in.Activities {
		d.floor[forward][i] = d.in.Head[i]
	}
}

func (d *decoder) load(i int32) *profile.Load { return &d.layout.Loads[i][d.modes[i]] }

// pass schedules d.order in the given direction.
func (d *decoder) pass(dir direction) {
	d.dir, d.makespan, d.missed, d.failed = dir, 0, 0, false
	if d.sides[dir].quick != nil {
		d.quickPass()
		return
	}
	d.profile.Clear()
	for _, i := range d.pinned {
		d.put(i, d.floor[dir][i])
	}
	if d.in.Cyclic {
		d.passByBlocks()
	} else {
		for _, i := range d.order {
			d.place(i)
		}
	}
	for _, end := range d.end {
		d.makespan = max(d.makespan, end)
	}
	d.meter.Add(d.profile.Work() + d.slowdown*(18*len(d.order)+2*len(d.in.Arcs)))
}

func (d *decoder) place(i int32) {
	earliest := d.follow(window{start: d.floor[d.dir][i]}, d.sides[d.dir].before[i])
	if d.isPinned[i] {
		d.missed = instance.AddProduct(d.missed, 1, earliest.startFor(d.load(i).Duration)-d.start[i])
		return
	}
	load := d.load(i)
	start := d.profile.Fit(load, earliest.startFor(load.Duration))
	if d.trials > 0 && len(d.layout.Loads[i]) > 1 && d.rand.Percent(d.trials) {
		start = d.tryModes(i, earliest, start)
	}
	d.put(i, start)
}

func (d *decoder) put(i int32, start Time) {
	load := d.load(i)
	d.start[i], d.end[i] = start, start+load.Duration
	d.profile.Take(load, start)
}

// window is how early an activity may start and end.
type window struct{ start, end Time }

func (w window) startFor(duration Time) Time { return max(w.start, w.end-duration) }

// follow narrows a window by arcs from activities that are placed.
func (d *decoder) follow(w window, arcs []instance.Arc) window {
	for k := range arcs {
		a := &arcs[k]
		t := d.start[a.From]
		if a.FromEnd {
			t = d.end[a.From]
		}
		if a.ToEnd {
			w.end = max(w.end, t+a.Lag)
		} else {
			w.start = max(w.start, t+a.Lag)
		}
	}
	return w
}

// cost is that of the last pass, which was forward unless the space is symmetric.
func (d *decoder) cost() instance.Cost {
	if d.failed {
		return hopeless
	}
	cost := instance.Cost{Violation: instance.AddProduct(d.missed, 1, d.excess()), Makespan: d.makespan}
	if d.dated {
		for i := range d.in.Activities {
			a := &d.in.Activities[i]
			if cost.Violation = instance.AddProduct(cost.Violation, 1, max(d.end[i]-a.Due, 0)); a.Fixed {
				cost.Violation = instance.AddProduct(cost.Violation, 1, d.start[i]-a.Release)
			}
		}
		d.meter.Add(3 * len(d.end))
	} else {
		cost.Violation = instance.AddProduct(cost.Violation, 1, max(d.makespan-d.in.Activities[0].Due, 0))
	}
	if len(d.in.Projects) > 0 {
		cost.Lateness = d.in.Lateness(func(i int) Time { return d.end[i] })
		d.meter.Add(2 * len(d.end))
	}
	return cost
}

// justify passes over the last plan in the other direction, last end first. This
// closes gaps, and with one mode each seldom makes a plan longer (Valls,
// Ballestín and Quintanilla 2005).
func (d *decoder) justify() {
	if d.dir == forward && !d.symmetric {
		d.anchor(d.end, d.makespan)
	}
	d.reverseOrder()
	d.pass(d.dir.reversed())
}

// reverseOrder lists the last plan for a pass in the other direction.
func (d *decoder) reverseOrder() {
	for i, end := range d.end {
		d.keys[i] = d.makespan - end
	}
	for lo, hi := 0, len(d.order)-1; lo < hi; lo, hi = lo+1, hi-1 {
		d.order[lo], d.order[hi] = d.order[hi], d.order[lo]
	}
	d.sortOrder(d.dir.reversed(), d.ordered && len(d.pinned) == 0)
}

// anchor keeps the next backward pass from moving an activity past its deadline,
// or its project's finish in the forward plan given.
func (d *decoder) anchor(ends []Time, makespan Time) {
	floor := d.floor[backward]
	for i := range d.in.Activities {
		a := &d.in.Activities[i]
		if floor[i] = max(makespan-a.Due, 0); a.Fixed {
			floor[i] = max(makespan-a.Release-a.Modes[d.modes[i]].Duration, 0)
		}
	}
	for _, project := range d.in.Projects {
		finish := instance.Finish(project, func(i int) Time { return ends[i] })
		for _, i := range project.Activities {
			if !d.isPinned[i] {
				floor[i] = max(floor[i], makespan-finish)
			}
		}
	}
	d.meter.Add(5 * len(floor))
}

// sortOrder sorts d.order, which is a valid list for dir, by d.keys. Unless the
// keys are known to rise along the arcs, it raises them until they do.
func (d *decoder) sortOrder(dir direction, rising bool) {
	if d.in.Cyclic {
		d.sortByBlocks(dir)
		return
	}
	if !rising {
		for _, i := range d.order {
			for _, a := range d.sides[dir].before[i] {
				d.keys[i] = max(d.keys[i], d.keys[a.From])
			}
		}
		d.meter.Add(4*len(d.order) + 2*len(d.in.Arcs))
	}
	d.meter.Add(d.sort(d.order))
}

// topological makes d.order some valid list for dir.
func (d *decoder) topological(dir direction) {
	if dir == forward {
		copy(d.order, d.in.Order)
		return
	}
	for k, i := range d.in.Order {
		d.order[len(d.order)-1-k] = i
	}
}
