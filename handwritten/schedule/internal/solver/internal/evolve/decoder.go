package evolve

import (
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/profile"
)

// decoder turns a list of the activities, each after its predecessors, into a
// plan: each in turn takes the first time at which it fits.
type decoder struct {
	*Space
	meter *effort.Meter
	rand  effort.Rand
	board *profile.Board
	gauge instance.Gauge
	// octets takes the place of the board in a quick pass.
	octets     []octet
	octetsUsed int
	sorter

	// The list, and the result of the last pass over it in that pass's direction.
	order []int32
	dir   direction
	instance.Solution
	// spent is what the modes take from each budget.
	spent []int64
	// missed is by how much arcs into activities that had their places were broken.
	missed int64
	failed bool

	// floor is each activity's earliest start in the next pass of a direction.
	floor [2][]Time
	// mirror is the time from which a backward pass runs, and limits the forward starts as it sees them.
	mirror Time
	limits []Time
	// whole says, by first piece, whether the pieces are placed with no pause.
	whole []bool
	// relieving is set during [Population.Relieve].
	relieving bool
	variation
	blockState
	crewState
}

// variation is what a pass may change besides times. Each number is a percentage of the activities.
type variation struct {
	// trials try their other modes, restaffing pick their crews anew, and cheapening use their float to save.
	trials, restaffing, cheapening int
	// noise blurs the preference among people.
	noise int
	// spending lets a search in which price comes first take dearer modes and crews.
	spending bool
	// timeValue is otherwise what a mode's time counts for beside its price.
	timeValue float64
}

func newDecoder(s *Space, rand effort.Rand) *decoder {
	in, n := s.in, len(s.in.Activities)
	d := &decoder{
		Space: s, rand: rand, board: profile.New(in), sorter: newSorter(n), order: make([]int32, n),
		Solution: instance.Solution{Starts: make([]Time, n), Ends: make([]Time, n), Modes: make([]int32, n)},
		floor:    [2][]Time{make([]Time, n), make([]Time, n)}, spent: make([]int64, len(in.Budgets)),
	}
	d.resetFloor()
	if in.Cyclic {
		d.blockState = blockState{raised: make([]window, n), slot: make([]int32, n), blockKeys: make([]Time, n)}
	}
	if in.Staffed {
		d.Crews = make([]*instance.Mode, n)
	}
	if in.Cut {
		d.whole = make([]bool, n)
	}
	if in.Has(instance.Peak) {
		d.board.Reserve, d.gauge.Peaks = make([]int64, len(in.Capacities)), make([]int64, len(in.Capacities))
	}
	if s.thrifty {
		d.limits = make([]Time, n)
	}
	return d
}

// calm has the next passes change nothing but times.
func (d *decoder) calm() {
	d.variation, d.board.Append = variation{}, false
	clear(d.board.Reserve)
}

func (d *decoder) limitPeaks(peaks []int64) {
	for r, peak := range peaks {
		if d.in.Resources[r].Source >= 0 {
			d.board.Reserve[r] = max(d.in.Capacities[r]-peak, 0)
		}
	}
}

func (d *decoder) resetFloor() { copy(d.floor[forward], d.in.Head) }

func (d *decoder) mode(i int32) *instance.Mode { return d.in.Mode(&d.Solution, int(i)) }

// pass schedules d.order in the given direction.
func (d *decoder) pass(dir direction) {
	d.dir, d.Makespan, d.missed, d.failed = dir, 0, 0, false
	if d.sides[dir].quick != nil {
		d.quickPass()
		return
	}
	d.board.Clear(dir == backward, d.mirror)
	for i := 0; i < d.in.Real && d.in.Cut; i++ {
		d.Modes[i] = d.Modes[d.in.Activities[i].Leader]
	}
	for i := d.in.Real; i < len(d.in.Activities); i++ {
		start, end := d.in.Activities[i].Release, d.in.Activities[i].Due
		if dir == backward {
			start, end = d.mirror-end, d.mirror-start
		}
		d.put(int32(i), start, end)
	}
	if d.in.Cyclic {
		d.passByBlocks()
	} else {
		for _, i := range d.order {
			d.place(i)
		}
	}
	for _, end := range d.Ends[:d.in.Real] {
		d.Makespan = max(d.Makespan, end)
	}
	d.meter.Add(d.board.Work() + d.slowdown*(18*len(d.order)+2*len(d.in.Arcs)))
}

func (d *decoder) place(i int32) {
	earliest, a := d.follow(window{start: d.floor[d.dir][i]}, d.sides[d.dir].before[i]), &d.in.Activities[i]
	switch {
	case d.isPinned(i):
		d.miss(i, earliest)
		return
	case d.whole != nil && d.whole[a.Leader]:
		d.placeWhole(i, earliest)
		return
	}
	start, end := d.fit(i, earliest)
	switch {
	case d.cheapening > 0 && d.dir == backward:
		if !a.IsPiece() && d.rand.Percent(d.cheapening) {
			start, end = d.cheapen(i, earliest, start, end)
		}
	case len(a.Modes) == 1 || a.IsPiece():
	case d.relieving && start > earliest.start && d.mode(i).Crew != nil, d.trials > 0 && d.rand.Percent(d.trials):
		start, end = d.tryModes(i, earliest, start, end)
	}
	d.put(i, start, end)
}

// fit returns the first times in a window at which an activity fits, and gives it a crew if it needs one.
func (d *decoder) fit(i int32, w window) (start, end Time) {
	mode := &d.in.Activities[i].Modes[d.Modes[i]]
	if mode.Needs != nil {
		if mode = d.Crews[i]; mode == nil || d.restaffing > 0 && d.rand.Percent(d.restaffing) {
			d.Crews[i], start, end = d.staff(i, d.Modes[i], w, mode)
			return start, end
		}
	}
	return d.board.Fit(i, mode, d.startIn(w, mode))
}

// placeWhole places all the pieces of some work when the first of them comes up.
func (d *decoder) placeWhole(i int32, earliest window) {
	next := func(i int32, dir direction) int32 {
		if dir == forward {
			return d.in.Activities[i].After
		}
		return d.in.Activities[i].Before
	}
	if next(i, d.dir.reversed()) >= 0 {
		d.miss(i, earliest)
		return
	}
	all := *d.mode(d.in.Activities[i].Leader)
	all.Duration = 0
	for piece := i; piece >= 0; piece = next(piece, d.dir) {
		all.Duration += d.mode(piece).Duration
	}
	at, _ := d.board.Fit(i, &all, d.startIn(earliest, d.mode(i)))
	for piece := i; piece >= 0; piece = next(piece, d.dir) {
		start, end := d.board.Span(&d.mode(piece).Load, at)
		if all.Calendar.IsSlowed() {
			// Each piece of an effort that is slowed is rounded up, so together they may outlast the gap.
			start, end = d.board.Fit(piece, d.mode(piece), at)
		}
		d.put(piece, start, end)
		at = end
	}
}

// pauses reports whether the work that starts with a piece pauses in a plan.
func (d *decoder) pauses(s *instance.Solution, first int32) bool {
	for i := first; i >= 0; i = d.in.Activities[i].After {
		if d.in.PausesBefore(s, int(i)) {
			return true
		}
	}
	return false
}

// miss counts how far an activity that has its place is before its window.
func (d *decoder) miss(i int32, w window) {
	if w.end == 0 {
		w.end = d.Ends[i]
	}
	if d.Starts[i] < 0 && w.start == d.floor[d.dir][i] {
		w.start = d.Starts[i]
	}
	d.missed = model.AddProduct(d.missed, 1, max(w.start-d.Starts[i], w.end-d.Ends[i], 0))
}

func (d *decoder) put(i int32, start, end Time) {
	d.Starts[i], d.Ends[i] = start, end
	d.board.Take(i, &d.mode(i).Load, start, end)
}

// window is how early an activity may start and end.
type window struct{ start, end Time }

func (d *decoder) startIn(w window, mode *instance.Mode) Time {
	if w.end <= w.start {
		return w.start
	}
	return max(w.start, d.board.StartFor(&mode.Load, w.end))
}

// follow narrows a window by arcs from activities that are placed.
func (d *decoder) follow(w window, arcs []instance.Arc) window {
	for k := range arcs {
		a := &arcs[k]
		t := d.Point(a.From, a.FromEnd)
		if a.Calendar == nil {
			t += a.Lag
		} else {
			t = d.board.Follow(a, t)
		}
		if a.ToEnd {
			w.end = max(w.end, t)
		} else {
			w.start = max(w.start, t)
		}
	}
	return w
}

// measure sets the cost of the last pass, which was forward unless the space is symmetric.
func (d *decoder) measure() {
	if d.failed {
		d.Cost = instance.Cost{Violation: math.MaxInt64}
		return
	}
	d.meter.Add(d.gauge.Measure(d.in, &d.Solution))
	violation := model.AddProduct(model.AddProduct(d.Violation, 1, d.missed), 1, d.excess())
	if !d.dated {
		d.Violation = model.AddProduct(violation, 1, max(d.Makespan-d.in.Activities[0].Due, 0))
		return
	}
	for i := range d.in.Real {
		violation = model.AddProduct(violation, 1, max(d.Ends[i]-d.in.Activities[i].Due, 0))
	}
	d.Violation = violation
	d.meter.Add(3 * len(d.Ends))
}

// justify passes over the last plan in the other direction, last end first. This
// closes gaps, and with one mode each seldom makes a plan longer (Valls,
// Ballestín and Quintanilla 2005).
func (d *decoder) justify() {
	if d.dir == forward && !d.symmetric {
		d.anchor()
	}
	d.reverseOrder()
	d.pass(d.dir.reversed())
}

// reverseOrder lists the last plan for a pass in the other direction.
func (d *decoder) reverseOrder() {
	for i, end := range d.Ends {
		d.keys[i] = max(d.Makespan-end, 0)
	}
	slices.Reverse(d.order)
	d.sortOrder(d.dir.reversed(), d.ordered)
}

// anchor keeps the next backward pass from moving an activity past its deadline, or
// its project's finish in the last plan. Where price comes first it may use all the time there is.
func (d *decoder) anchor() {
	in, floor := d.in, d.floor[backward]
	if d.mirror = d.Makespan; d.thrifty {
		for i := range in.Real {
			d.mirror = max(d.mirror, min(in.Activities[i].Due, in.Horizon))
		}
		for i, start := range d.Starts {
			d.limits[i] = d.mirror - start
		}
	}
	for i := range in.Activities {
		floor[i] = max(d.mirror-in.Activities[i].Due, 0)
	}
	for measure, projects := range in.Projects {
		// What counts for less than the makespan is at times given up to shorten that.
		if len(projects) == 0 || in.Level(instance.Measure(measure)) > in.Level(instance.Makespan) && d.rand.Percent(50) {
			continue
		}
		for k := range projects {
			finish := projects[k].Finish(d.Ends)
			for _, i := range projects[k].Activities {
				floor[i] = max(floor[i], d.mirror-finish)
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
	if copy(d.order, d.in.Order); dir == backward {
		slices.Reverse(d.order)
	}
}
