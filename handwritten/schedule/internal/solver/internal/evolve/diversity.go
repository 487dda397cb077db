package evolve

import (
	"math"
	"slices"
)

// offer gives the last forward pass the place of the members near it if it is as
// good as they are, or else that of the worst.
func (p *Population) offer() {
	cost := &p.Cost
	full := len(p.members) >= p.size
	if full && p.members[p.worst].cost.Compare(cost) < 0 {
		return
	}
	p.drawSketch()
	p.neighbours = p.neighbours[:0]
	for k, m := range p.members {
		if p.distance(p.sketch, m.sketch, p.near) <= p.near {
			if m.cost.Compare(cost) < 0 {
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
	p.store(m)
	p.members, p.worst = append(p.members, m), 0
	for k, m := range p.members {
		if m.cost.Compare(&p.members[p.worst].cost) > 0 {
			p.worst = k
		}
	}
	p.meter.Add(3 * len(p.members))
}

func (p *Population) store(m *member) {
	m.cost, m.sketch = p.Cost, append(m.sketch[:0], p.sketch...)
	m.modes, m.crews, m.whole = append(m.modes[:0], p.Modes...), append(m.crews[:0], p.Crews...), append(m.whole[:0], p.whole...)
	m.peaks = append(m.peaks[:0], p.gauge.Peaks...)
	copy(p.keys, p.Starts)
	p.sortOrder(forward, p.ordered)
	m.orders[forward] = append(m.orders[forward][:0], p.order...)
	p.reverseOrder()
	m.orders[backward] = append(m.orders[backward][:0], p.order...)
}

// drawSketch puts each start of the last pass in seven bits of a byte. Another
// mode counts as a small distance.
func (p *Population) drawSketch() {
	if p.sketchUnit == 0 {
		p.sketchUnit = p.Makespan/128 + 1
	}
	clear(p.sketch)
	scale := 1 / float64(p.sketchUnit)
	for i, start := range p.Starts[:p.in.Real] {
		p.sketch[i/8] |= uint64(min(Time(float64(start)*scale), 127)^Time(p.Modes[i]&3)<<2) << (i % 8 * 8)
	}
	p.meter.Add(2 * len(p.Starts))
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
