package evolve

import (
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// modeTable describes the choice of modes.
type modeTable struct {
	// open lists the activities with more than one mode.
	open []int32
	// burden is by activity, then mode.
	burden [][]float64
	// excessScale makes the budgets comparable.
	excessScale []float64
}

func newModeTable(in *instance.Instance) modeTable {
	if !in.MultiMode {
		return modeTable{}
	}
	t := modeTable{burden: make([][]float64, len(in.Activities)), excessScale: make([]float64, len(in.Budgets))}
	dearest := make([]int64, len(in.Budgets))
	for i := range in.Activities {
		modes := in.Activities[i].Modes
		if len(modes) > 1 {
			t.open = append(t.open, int32(i))
		}
		for _, mode := range modes {
			t.burden[i] = append(t.burden[i], burden(in, &mode))
			for _, c := range mode.Costs {
				dearest[c.Resource] = max(dearest[c.Resource], c.Amount)
			}
		}
	}
	for r, cost := range dearest {
		t.excessScale[r] = 64 / float64(max(cost, 1))
	}
	return t
}

// burden is how long a mode would keep all the renewable resources busy.
func burden(in *instance.Instance, mode *instance.Mode) float64 {
	var share float64
	for _, u := range mode.Uses {
		share += float64(u.Amount) / float64(in.Capacities[u.Resource])
	}
	return share * float64(mode.Duration) / float64(max(len(in.Capacities), 1))
}

// modeState is the modes chosen, and what they take from each budget.
type modeState struct {
	modes []int32
	spent []int64
}

func (d *decoder) setModes(modes []int32) {
	copy(d.modes, modes)
	if clear(d.spent); len(d.spent) == 0 {
		return
	}
	for _, i := range d.open {
		for _, c := range d.in.Activities[i].Modes[d.modes[i]].Costs {
			d.spent[c.Resource] += c.Amount
		}
	}
	d.meter.Add(8 * len(d.open))
}

func (d *decoder) setMode(i, m int32) {
	modes := d.in.Activities[i].Modes
	for _, c := range modes[d.modes[i]].Costs {
		d.spent[c.Resource] -= c.Amount
	}
	for _, c := range modes[m].Costs {
		d.spent[c.Resource] += c.Amount
	}
	d.modes[i] = m
}

// excess measures how far the budgets are overspent; it is 0 only if none is.
func (d *decoder) excess() (sum int64) {
	for r, spent := range d.spent {
		if over := spent - d.in.Budgets[r]; over > 0 {
			sum += 1 + int64(float64(over)*d.excessScale[r])
		}
	}
	return sum
}

// excessWith returns the excess if activity i had mode m.
func (d *decoder) excessWith(i, m int32) int64 {
	old := d.modes[i]
	d.setMode(i, m)
	excess := d.excess()
	d.setMode(i, old)
	d.meter.Add(10 + 10*len(d.spent))
	return excess
}

// tryModes gives activity i, which fits at start as it is, the mode that ends
// first among those that the budgets allow. It returns the start in that mode.
func (d *decoder) tryModes(i int32, earliest window, start Time) Time {
	loads, current, excess := d.layout.Loads[i], d.modes[i], d.excess()
	best, end := current, start+loads[current].Duration
	fixed := d.in.Activities[i].Fixed && d.dir == forward
	for m := range int32(len(loads)) {
		load := &loads[m]
		from := earliest.startFor(load.Duration)
		misplaced := fixed && start > d.floor[forward][i]
		if m == current || from+load.Duration > end && !misplaced || len(d.spent) > 0 && d.excessWith(i, m) > excess {
			continue
		}
		at := d.profile.Fit(load, from)
		switch {
		case fixed && at != start:
			if at > start {
				continue
			}
		case at+load.Duration > end, at+load.Duration == end && d.burden[i][m] >= d.burden[i][best]:
			continue
		}
		best, start, end = m, at, at+load.Duration
	}
	d.setMode(i, best)
	d.meter.Add(d.slowdown * (15 + 6*len(loads)))
	return start
}

// price ranks an activity's modes before any plan is known. haste is how much its
// own duration counts beside its burden on the resources.
func (d *decoder) price(i, m int32, haste float64) float64 {
	// The conversion forbids a fused multiply-add, which rounds otherwise.
	return d.burden[i][m] + float64(haste*float64(d.in.Activities[i].Modes[m].Duration))
}

func (d *decoder) randomHaste() float64 { return 1 / float64(int(2)<<d.rand.Below(7)) }

// chooseModes takes the cheapest modes, with some left to chance.
func (d *decoder) chooseModes(chance int) {
	haste := d.randomHaste()
	for _, i := range d.open {
		count := len(d.burden[i])
		best := int32(d.rand.Below(count))
		if !d.rand.Percent(chance) {
			for m := range int32(count) {
				if d.price(i, m, haste) < d.price(i, best, haste) {
					best = m
				}
			}
		}
		d.modes[i] = best
		d.meter.Add(20 + 5*count)
	}
	d.setModes(d.modes)
	d.repairBudgets(4*len(d.open)+20, 24, haste)
}

// randomChange returns an activity and a mode that it does not have.
func (d *decoder) randomChange() (i, m int32) {
	i = d.open[d.rand.Below(len(d.open))]
	count := len(d.burden[i])
	return i, int32((int(d.modes[i]) + 1 + d.rand.Below(count-1)) % count)
}

// repairBudgets changes modes until the budgets hold or the steps run out. Each
// step makes, of a sample of changes, the one that saves most for its price.
func (d *decoder) repairBudgets(steps, sample int, haste float64) {
	for excess := d.excess(); excess > 0 && steps > 0; steps-- {
		bestI, bestM, bestExcess, bestRate := int32(-1), int32(0), excess, 0.0
		for range sample {
			i, m := d.randomChange()
			after := d.excessWith(i, m)
			if after > excess || after == excess && bestI >= 0 {
				continue
			}
			rate := (d.price(i, m, haste) - d.price(i, d.modes[i], haste)) / float64(max(excess-after, 1))
			if bestExcess == excess || rate < bestRate {
				bestI, bestM, bestExcess, bestRate = i, m, after, rate
			}
		}
		if d.meter.Add(25 * sample); bestI >= 0 {
			d.setMode(bestI, bestM)
			excess = bestExcess
		}
	}
}
