package fluent

import (
	"cmp"
	"math"
	"slices"
)

// maxPairs bounds the pairs of uses of one counter that are weighed one by one.
// Past it they go in waves, each as large as the counter allows.
const maxPairs = 250_000

// A counter strays from its value in the sequence when uses overlap. Each direction is the sign of what counters it.
const downwards, upwards = 1.0, -1.0

// slack returns how far a counter may stray from a value before a condition breaks.
func (t touch) slack(value, direction float64) float64 {
	slack := math.Inf(1)
	for _, c := range t.conditions {
		switch {
		case c.Test == Is || c.Test == IsNot:
			slack = min(slack, 0)
		case (c.Test == AtLeast) == (direction == downwards):
			slack = min(slack, direction*sum(value, -c.Value.number))
		}
	}
	return slack
}

// margin is the slack of a member in one direction.
type margin struct {
	member           int
	direction, slack float64
}

// balance orders uses that add to a counter against those that read it, only
// where the worst overlap could break a condition.
func (o *orderer) balance(value float64, members []touch) {
	margins := slices.Concat(narrowMargins(value, members, downwards), narrowMargins(value, members, upwards))
	if len(margins)*len(members) > maxPairs {
		o.inWaves(value, members)
		return
	}
	slices.SortStableFunc(margins, func(a, b margin) int { return a.member - b.member })
	for _, m := range margins {
		o.protect(m, members)
	}
}

// narrowMargins returns the margins that the other members could use up.
func narrowMargins(value float64, members []touch, direction float64) (margins []margin) {
	// At worst, no earlier member has helped yet, and every later one has done its harm.
	var worst float64
	for _, t := range members {
		worst = sum(worst, max(-direction*t.delta, 0))
	}
	for k, t := range members {
		worst = sum(worst, min(direction*t.delta, 0))
		if slack := t.slack(value, direction); worst > slack {
			margins = append(margins, margin{k, direction, slack})
		}
		value, worst = sum(value, t.delta), sum(worst, max(direction*t.delta, 0))
	}
	return margins
}

// protect keeps a margin: the earlier members that help it must end first, and the
// later ones that harm it must wait, except for as many as the slack covers.
func (o *orderer) protect(m margin, members []touch) {
	var helpers, harmers []touch
	for k, t := range members {
		switch push := t.delta * m.direction; {
		case k < m.member && push > 0:
			helpers = append(helpers, t)
		case k > m.member && push < 0:
			harmers = append(harmers, t)
		case k > m.member && push > 0:
			o.forced = false
		}
	}
	slices.SortStableFunc(helpers, func(a, b touch) int { return cmp.Compare(o.sequence[b.use].Finish, o.sequence[a.use].Finish) })
	reader := members[m.member].use
	if o.patient {
		helpers, harmers = harmers, helpers
	}
	for _, t := range slices.Concat(helpers, harmers) {
		if size := math.Abs(t.delta); size <= m.slack {
			m.slack, o.forced = sum(m.slack, -size), false
		} else {
			o.order(min(t.use, reader), max(t.use, reader))
		}
	}
}

// inWaves cuts the members into runs that may overlap in any way, with a barrier between each and the next.
func (o *orderer) inWaves(value float64, members []touch) {
	o.forced = false
	for first := true; len(members) > 0; first = false {
		size, barrier := wave(value, members), len(o.sequence)+o.barriers
		last := size == len(members)
		for _, t := range members[:size] {
			if value = sum(value, t.delta); !first {
				o.order(barrier-1, t.use)
			}
			if !last {
				o.order(t.use, barrier)
			}
		}
		if members = members[size:]; !last {
			o.barriers++
		}
	}
}

// wave returns how many of the first members are safe whichever of the others have taken effect.
func wave(value float64, members []touch) int {
	// The members so far allow the counter to fall and to rise by so much in all, their own effects included.
	var lowered, raised float64
	mayLower, mayRaise := math.Inf(1), math.Inf(1)
	for k, t := range members {
		up, down := max(t.delta, 0), max(-t.delta, 0)
		mayLower, mayRaise = min(mayLower, sum(t.slack(value, downwards), down)), min(mayRaise, sum(t.slack(value, upwards), up))
		lowered, raised = sum(lowered, down), sum(raised, up)
		unmet := slices.ContainsFunc(t.conditions, func(c Condition) bool { return !c.Admits(Number(value)) })
		if k > 0 && (unmet || lowered > mayLower || raised > mayRaise) {
			return k
		}
	}
	return len(members)
}
