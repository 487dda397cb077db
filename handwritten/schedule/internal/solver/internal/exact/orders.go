package exact

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// maxOrdered bounds the cubic work of finding every distance between activities.
const maxOrdered = 250

// maxPairs bounds the orders where no maximum lag calls for them.
const maxPairs = 4000

// addOrders gives each two activities that cannot overlap a variable for which
// comes first. Under maximum lags a conflict is often about order and not time,
// and a clause on order holds at all times (Schutt, Feydy, Stuckey and Wallace 2013).
func (c *encoder) addOrders() {
	in, n := c.in, len(c.in.Activities)
	if n > maxOrdered {
		return
	}
	var pairs [][2]int
	for i := range n {
		for j := range min(i, in.Real) {
			if in.Activities[i].Leader != in.Activities[j].Leader && in.Exclusive(i, j, c.meter) {
				pairs = append(pairs, [2]int{j, i})
			}
		}
	}
	if c.loops = true; !in.Cyclic && len(pairs) > maxPairs {
		return
	}
	d := c.distances()
	for forced := true; forced && !c.refuted; {
		before := len(pairs)
		pairs = slices.DeleteFunc(pairs, func(p [2]int) bool { return c.force(d, p[0], p[1]) || c.force(d, p[1], p[0]) })
		forced = len(pairs) < before
	}
	for _, p := range pairs {
		i, j := p[0], p[1]
		first := atLeast(c.flag(func(s *instance.Solution) bool { return s.Starts[i] < s.Starts[j] }), 1)
		if in.Head[i]-in.Tail[i] < in.Head[j]-in.Tail[j] {
			c.guide[first.v/2] = 1
		}
		c.addOrder(i, j, first)
		c.addOrder(j, i, first.not())
	}
}

func (c *encoder) addOrder(first, second int, when atom) {
	end := c.activities[first].end
	c.addArc(end.v, c.activities[second].start, end.offset, when)
}

// distances is the least time from each start to each other, or -Never.
type distances [][]instance.Time

func (c *encoder) distances() distances {
	n := len(c.activities)
	d := make(distances, n)
	for i := range d {
		d[i] = slices.Repeat([]instance.Time{-instance.Never}, n)
		d[i][i] = 0
	}
	for _, a := range c.in.Arcs {
		d[a.From][a.To] = max(d[a.From][a.To], c.in.LeastGap(a))
	}
	for via := range d {
		for i := range d {
			c.extend(d[i], d[i][via], d[via])
		}
	}
	return d
}

// extend raises a row by the paths that reach another row's activity in length.
func (c *encoder) extend(row []instance.Time, length instance.Time, onward []instance.Time) {
	if length < -instance.Never/2 {
		return
	}
	for j, rest := range onward {
		if rest > -instance.Never/2 {
			row[j] = max(row[j], length+rest)
		}
	}
	c.meter.Add(len(row))
}

// force puts i before j if the distances leave no room for j before i.
func (c *encoder) force(d distances, i, j int) (forced bool) {
	lag := c.in.Activities[i].Shortest
	switch {
	case d[i][j]+c.in.Activities[j].Shortest <= 0:
		return false
	case d[j][i]+lag > 0:
		c.refuted = true
	case d[i][j] < lag:
		c.addOrder(i, j, always)
		for from := range d {
			if d[from][i]+lag > d[from][j] {
				c.extend(d[from], d[from][i]+lag, d[j])
			}
		}
	}
	return true
}
