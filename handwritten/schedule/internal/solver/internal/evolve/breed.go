package evolve

import (
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// How much a child is changed after crossover, each drawn from 0 up to this.
const (
	maxShifts      = 6
	maxModeChanges = 2
	maxTrials      = 60 // percent
)

// breed makes one child and offers it a place. Parents are drawn evenly, since
// the contest for places is pressure enough, but of two mothers the less like the father is taken.
func (p *Population) breed() {
	father, mother := p.members[p.rand.Below(len(p.members))], p.members[p.rand.Below(len(p.members))]
	if other := p.members[p.rand.Below(len(p.members))]; p.distance(father.sketch, other.sketch, math.MaxInt) > p.distance(father.sketch, mother.sketch, math.MaxInt) {
		mother = other
	}
	dir := forward
	if p.symmetric && p.rand.Percent(50) {
		dir = backward
	}
	p.calm()
	p.cross(father, mother, dir)
	for range p.rand.Below(maxShifts + 1) {
		p.shift(dir)
	}
	if len(p.in.Machines) > 0 {
		p.board.Append = p.rand.Percent(50)
		if p.rand.Percent(50) {
			p.joinFamily()
		}
	}
	if len(p.projects) > 1 && p.rand.Percent(15) {
		p.shiftProject()
	} else if p.in.Cyclic {
		p.keyByPosition()
		p.sortOrder(dir, false)
	}
	if len(p.open) > 0 {
		p.setModes(p.Modes)
		for range p.rand.Below(maxModeChanges + 1) {
			p.setMode(p.randomChange())
		}
		const steps, sample = 8, 8
		p.repairBudgets(steps, sample, p.randomHaste())
		p.trials = p.rand.Below(maxTrials + 1)
	}
	if p.in.Staffed {
		p.changeCrews()
	}
	if p.thrifty {
		p.cheapening = p.rand.Below(101)
		if p.spending = p.rand.Percent(20); p.spending {
			p.trials /= 4
		}
	}
	if len(p.cut) > 0 {
		for range p.rand.Below(3) {
			i := p.cut[p.rand.Below(len(p.cut))]
			p.whole[i] = !p.whole[i]
		}
	}
	if p.board.Reserve != nil {
		p.limitPeaks(father.peaks)
		for range p.rand.Below(3) {
			r := p.rand.Below(len(p.board.Reserve))
			p.board.Reserve[r] = max(p.board.Reserve[r]+int64(p.rand.Below(3)*2-1)*(father.peaks[r]/32+1), 0)
		}
	}
	rival := p.members[p.worst].cost
	p.develop(dir, &rival)
}

// cross cuts the list in three. The middle follows one parent's order and modes,
// and the ends the other's. Either the ends or the middle are copied whole from
// the father, so that a well-packed stretch of his plan survives.
func (p *Population) cross(father, mother *member, dir direction) {
	n := len(p.order)
	lo, hi := p.rand.Below(n+1), p.rand.Below(n+1)
	lo, hi = min(lo, hi), max(lo, hi)
	his, hers, middle, ends := father.orders[dir], mother.orders[dir], mother, father
	clear(p.taken)
	if p.rand.Percent(50) {
		p.inherit(his, 0, lo)
		p.inherit(hers, lo, hi)
		p.inherit(his, hi, n)
	} else {
		middle, ends = father, mother
		for _, i := range his[lo:] {
			p.taken[i] = true
		}
		p.inherit(hers, 0, lo)
		copy(p.order[lo:hi], his[lo:hi])
		for _, i := range his[hi:] {
			p.taken[i] = false
		}
		p.inherit(hers, hi, n)
	}
	if p.meter.Add(60 + 3*n); !p.in.MultiMode && !p.in.Staffed && !p.in.Cut {
		return
	}
	copy(p.Modes, ends.modes)
	copy(p.Crews, ends.crews)
	copy(p.whole, ends.whole)
	for _, i := range p.order[lo:hi] {
		if p.Modes[i] = middle.modes[i]; p.in.Staffed {
			p.Crews[i] = middle.crews[i]
		}
		if p.in.Cut {
			p.whole[i] = middle.whole[i]
		}
	}
}

// inherit fills positions [lo, hi) with a parent's activities not yet taken.
func (p *Population) inherit(parent []int32, lo, hi int) {
	order, taken := p.order, p.taken
	for k := 0; lo < hi; k++ {
		// Writing either way, and stepping by 0 or 1, saves a branch.
		i, step := parent[k], 1
		if taken[i] {
			step = 0
		}
		order[lo], taken[i] = i, true
		lo += step
	}
}

// shift moves one activity to another place between its predecessors and its
// successors.
func (p *Population) shift(dir direction) {
	const reach = 60
	from := p.rand.Below(len(p.order))
	i, step, arcs := p.order[from], 1, p.sides[dir.reversed()].before
	if p.rand.Percent(50) {
		step, arcs = -1, p.sides[dir].before
	}
	room := 0
	for at := from + step; at >= 0 && at < len(p.order) && room < reach; at += step {
		if slices.ContainsFunc(arcs[i], func(a instance.Arc) bool { return a.From == p.order[at] }) {
			break
		}
		room++
	}
	if p.meter.Add(40 + 3*room); room == 0 {
		return
	}
	to := from + step*(1+p.rand.Below(room))
	for ; from != to; from += step {
		p.order[from] = p.order[from+step]
	}
	p.order[to] = i
}

// shiftProject moves all of one project earlier or later in a forward list.
func (p *Population) shiftProject() {
	p.keyByPosition()
	reach := len(p.order)/(1+p.rand.Below(6)) + 1
	by := Time(p.rand.Below(2*reach+1) - reach)
	for _, i := range p.projects[p.rand.Below(len(p.projects))].Activities {
		p.keys[i] += by
	}
	p.sortOrder(forward, false)
}

// joinFamily moves an activity, or a run of one family, to just after another of that family in a forward list.
func (p *Population) joinFamily() {
	n, family := len(p.order), func(k int) int32 { return p.in.Activities[p.order[k]].Family }
	from, to := p.rand.Below(n), p.rand.Below(n)
	for tries := 0; tries < n && family(to) != family(from); tries++ {
		to = (to + 1) % n
	}
	p.keyByPosition()
	for k, run := from, p.rand.Percent(50); k < n && family(k) == family(from) && (run || k == from); k++ {
		p.keys[p.order[k]] = Time(to)
	}
	p.sortOrder(forward, false)
}

func (p *Population) keyByPosition() {
	for k, i := range p.order {
		p.keys[i] = Time(k)
	}
}
