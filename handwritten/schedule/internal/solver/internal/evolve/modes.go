package evolve

import (
	"cmp"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// modeTable describes the choice of modes.
type modeTable struct {
	// open lists the activities with more than one mode.
	open []int32
	// burden is by activity, then mode.
	burden [][]float64
	// leastPrice is likewise, where price counts.
	leastPrice [][]int64
	// excessScale makes the budgets comparable.
	excessScale []float64
}

func newModeTable(in *instance.Instance) modeTable {
	if !in.MultiMode {
		return modeTable{}
	}
	t := modeTable{burden: make([][]float64, len(in.Activities)), excessScale: make([]float64, len(in.Budgets))}
	t.leastPrice = make([][]int64, len(in.Activities))
	var matcher model.Matcher
	dearest := make([]int64, len(in.Budgets))
	for i := range in.Activities {
		modes := in.Activities[i].Modes
		if len(modes) > 1 && in.Activities[i].Before < 0 {
			t.open = append(t.open, int32(i))
		}
		for _, mode := range modes {
			t.burden[i] = append(t.burden[i], burden(in, &mode))
			if in.Has(instance.Price) {
				t.leastPrice[i] = append(t.leastPrice[i], mode.LeastPrice(&matcher))
			}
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

func (d *decoder) setModes(modes []int32) {
	copy(d.Modes, modes)
	if clear(d.spent); len(d.spent) == 0 {
		return
	}
	for _, i := range d.open {
		for _, c := range d.in.Activities[i].Modes[d.Modes[i]].Costs {
			d.spent[c.Resource] += c.Amount
		}
	}
	d.meter.Add(8 * len(d.open))
}

func (d *decoder) setMode(i, m int32) {
	modes := d.in.Activities[i].Modes
	d.respend(&modes[d.Modes[i]], &modes[m])
	if d.Modes[i] != m && d.Crews != nil {
		d.Crews[i] = nil
	}
	d.Modes[i] = m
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
	if len(d.spent) == 0 {
		return 0
	}
	modes := d.in.Activities[i].Modes
	d.respend(&modes[d.Modes[i]], &modes[m])
	excess := d.excess()
	d.respend(&modes[m], &modes[d.Modes[i]])
	d.meter.Add(10 + 10*len(d.spent))
	return excess
}

func (d *decoder) respend(from, to *instance.Mode) {
	for _, c := range from.Costs {
		d.spent[c.Resource] -= c.Amount
	}
	for _, c := range to.Costs {
		d.spent[c.Resource] += c.Amount
	}
}

// tryModes gives activity i, which fits from start to end as it is, the mode that ends
// first among those that the budgets allow. It returns the times in that mode.
func (d *decoder) tryModes(i int32, earliest window, start, end Time) (Time, Time) {
	modes, current, excess := d.in.Activities[i].Modes, d.Modes[i], d.excess()
	best, chosen := current, d.mode(i)
	for m := range int32(len(modes)) {
		mode := &modes[m]
		from := d.startIn(earliest, mode)
		if m == current || from+mode.Duration > end || d.excessWith(i, m) > excess || d.tooDear(mode, chosen) {
			continue
		}
		var at, until Time
		if mode.Needs != nil {
			if mode, at, until = d.staff(i, m, earliest, nil); d.tooDear(mode, chosen) {
				continue
			}
		} else {
			at, until = d.board.Fit(i, mode, from)
		}
		if cmp.Or(cmp.Compare(until, end), cmp.Compare(mode.Price, chosen.Price), cmp.Compare(d.burden[i][m], d.burden[i][best])) < 0 {
			best, chosen, start, end = m, mode, at, until
		}
	}
	d.choose(i, best, chosen)
	d.meter.Add(d.slowdown * (15 + 6*len(modes)))
	return start, end
}

func (d *decoder) tooDear(mode, than *instance.Mode) bool {
	return d.thrifty && !d.spending && mode.Price > than.Price
}

// choose gives an activity a mode, which is staffed if that has needs.
func (d *decoder) choose(i, m int32, staffed *instance.Mode) {
	if d.setMode(i, m); d.in.Activities[i].Modes[m].Needs != nil {
		d.Crews[i] = staffed
	}
}

// cheapen gives activity i, in a backward pass, the cheapest mode with which it need
// not start sooner than it did in the forward one. It returns the times in that mode.
func (d *decoder) cheapen(i int32, earliest window, start, end Time) (Time, Time) {
	modes, excess := d.in.Activities[i].Modes, d.excess()
	best, chosen := d.Modes[i], d.mode(i)
	for m := range int32(len(modes)) {
		mode := &modes[m]
		if mode.Price >= chosen.Price || d.excessWith(i, m) > excess {
			continue
		}
		for range crewDraws {
			if modes[m].Needs != nil {
				mode = d.draw(i, m, d.rand.Below(maxNoise))
			}
			if mode.Price < chosen.Price {
				if at, until := d.board.Fit(i, mode, d.startIn(earliest, mode)); until <= d.limits[i] {
					best, chosen, start, end = m, mode, at, until
				}
			}
			if modes[m].Needs == nil {
				break
			}
		}
	}
	d.choose(i, best, chosen)
	d.meter.Add(d.slowdown * (15 + 6*len(modes)))
	return start, end
}

// price ranks an activity's modes before any plan is known. haste is how much its
// own duration counts beside its burden on the resources.
func (d *decoder) price(i, m int32, haste float64) float64 {
	time := d.timeOf(i, m, haste)
	if d.thrifty && !d.spending {
		return float64(d.leastPrice[i][m]) + float64(d.timeValue*time)
	}
	return time
}

// timeOf is a mode's burden plus haste times its duration. The conversions, here and in price, forbid a fused multiply-add, which rounds otherwise.
func (d *decoder) timeOf(i, m int32, haste float64) float64 {
	return d.burden[i][m] + float64(haste*float64(d.in.Activities[i].Modes[m].Duration))
}

func (d *decoder) randomHaste() float64 { return 1 / float64(int(2)<<d.rand.Below(7)) }

// chooseModes takes the cheapest modes, with some left to chance.
func (d *decoder) chooseModes(chance int) {
	haste := d.randomHaste()
	if d.thrifty {
		d.timeValue *= d.priceOfTime(haste)
	}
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
		d.Modes[i] = best
		d.meter.Add(20 + 5*count)
	}
	d.setModes(d.Modes)
	d.repairBudgets(4*len(d.open)+20, 24, haste)
}

// priceOfTime is about what the dearest modes cost for each unit of time and burden that they save.
func (d *decoder) priceOfTime(haste float64) float64 {
	var price, time float64
	for _, i := range d.open {
		least, most := math.Inf(1), 0.0
		for m := range int32(len(d.burden[i])) {
			own := d.timeOf(i, m, haste)
			least, most = min(least, own), max(most, own)
		}
		price, time = price+float64(slices.Max(d.leastPrice[i])-slices.Min(d.leastPrice[i])), time+most-least
	}
	d.meter.Add(20 * len(d.open))
	return price / max(time, 1)
}

// randomChange returns an activity and a mode that it does not have.
func (d *decoder) randomChange() (i, m int32) {
	i = d.open[d.rand.Below(len(d.open))]
	count := len(d.burden[i])
	return i, int32((int(d.Modes[i]) + 1 + d.rand.Below(count-1)) % count)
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
			rate := (d.price(i, m, haste) - d.price(i, d.Modes[i], haste)) / float64(max(excess-after, 1))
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
