package evolve

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/instance"
)

var (
	kCross  = effort.K("CROSS", 4)
	kMut    = effort.K("MUT", 2)
	kTour   = effort.K("TOUR", 1)
	kBack   = effort.K("BACK", 50)
	kTrials = effort.K("TRIALS", 30)
	kModeM  = effort.K("MODEM", 2)
)

// sample makes the decoder's list and modes from priority rules: latest finish
// first, blurred by chance in all but the first of a population.
func (p *Population) sample(serial int) direction {
	in, dir := p.in, forward
	if p.symmetric && serial%2 == 1 {
		dir = backward
	}
	var path Time
	for i := range in.Activities {
		path = max(path, in.Head[i]+in.Activities[i].Shortest)
		if p.keys[i] = min(p.lower-in.Tail[i], in.LatestEnd[i]); dir == backward {
			p.keys[i] = -in.Head[i]
		}
	}
	for _, project := range in.Projects {
		p.hasten(project.Activities, project.Due, project.Weight, serial)
	}
	blur := p.rand.Below64(path/2+1) + 1
	for i := range in.Activities {
		if serial > 3 {
			p.keys[i] += p.rand.Below64(blur)
		}
		if serial > 1 && p.rand.Percent(50) || serial == 2 || serial == 3 {
			p.keys[i] -= in.Activities[i].Shortest
		}
	}
	p.meter.Add(10 * len(p.keys))
	p.topological(dir)
	p.sortOrder(dir, false)
	if p.trials = 0; in.MultiMode {
		p.chooseModes(min(serial, 10))
		if len(in.Budgets) == 0 && serial%3 != 2 || serial%3 == 1 {
			p.trials = 100
		}
	}
	return dir
}

// hasten lowers the keys of a project's activities so that it aims at its due
// date or, by chance, later: the more so the lighter it is.
func (p *Population) hasten(activities []int, due Time, weight int64, serial int) {
	in, heaviest, shortestTail := p.in, weight, instance.Never
	if serial > 0 {
		for range 4 {
			heaviest = max(heaviest, in.Projects[p.rand.Below(len(in.Projects))].Weight)
		}
		due += p.rand.Below64(p.lower+1) >> (serial % 3) / 4 * min(heaviest/weight, 4)
	}
	for _, i := range activities {
		shortestTail = min(shortestTail, in.Tail[i])
	}
	for _, i := range activities {
		p.keys[i] = min(p.keys[i], min(due, p.lower)-in.Tail[i]+shortestTail-p.lower/8)
	}
}

func (p *Population) pick(rounds int) *member {
	best := p.members[p.rand.Below(len(p.members))]
	for range rounds - 1 {
		if m := p.members[p.rand.Below(len(p.members))]; m.compare(best.cost, best.tie) < 0 {
			best = m
		}
	}
	return best
}

// breed makes one child and offers it a place.
func (p *Population) breed() {
	father, mother := p.pick(kTour), p.pick(kTour)
	dir := forward
	if p.symmetric && p.rand.Percent(kBack) {
		dir = backward
	}
	p.cross(father, mother, dir)
	for range p.rand.Below(2*kMut + 1) {
		p.shift(dir)
	}
	if len(p.in.Projects) > 1 && p.rand.Percent(15) {
		p.shiftProject()
	} else if p.in.Cyclic {
		p.keyByPosition()
		p.sortOrder(dir, false)
	}
	if p.in.MultiMode {
		p.setModes(p.childModes)
		for range p.rand.Below(kModeM + 1) {
			p.setMode(p.randomChange())
		}
		p.repairBudgets(8, kSample, p.randomHaste())
		p.trials = p.rand.Below(2*kTrials + 1)
	}
	rival := p.members[p.worst].cost
	p.develop(dir, &rival)
}

// cross takes the start and the end of the list from the father, and the middle
// from the mother. Each activity brings its mode.
func (p *Population) cross(father, mother *member, dir direction) {
	n := len(p.order)
	lo, hi := p.rand.Below(n+1), p.rand.Below(n+1)
	lo, hi = min(lo, hi), max(lo, hi)
	his, hers := father.orders[dir], mother.orders[dir]
	clear(p.taken)
	kind := kCross
	if kind == 3 {
		kind = p.rand.Below(3)
	}
	if kind == 4 {
		kind = 2*p.rand.Below(2)
	}
	switch kind {
	case 0:
		p.inherit(his, 0, lo)
		p.inherit(hers, lo, hi)
		p.inherit(his, hi, n)
	case 1:
		p.inherit(his, 0, lo)
		for _, i := range his[hi:] {
			p.taken[i] = true
		}
		p.inherit(hers, lo, hi)
		copy(p.order[hi:], his[hi:])
	case 2:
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
	p.meter.Add(60 + 3*n)
	if p.in.MultiMode {
		copy(p.childModes, father.modes)
		for _, i := range p.order[lo:hi] {
			p.childModes[i] = mother.modes[i]
		}
	}
}

// inherit fills positions [lo, hi) with a parent's activities not yet taken.
func (p *Population) inherit(parent []int32, lo, hi int) {
	order, taken := p.order, p.taken
	for k := 0; lo < hi; k++ {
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
	for _, i := range p.in.Projects[p.rand.Below(len(p.in.Projects))].Activities {
		p.keys[i] += by
	}
	p.sortOrder(forward, false)
}

func (p *Population) keyByPosition() {
	for k, i := range p.order {
		p.keys[i] = Time(k)
	}
}
