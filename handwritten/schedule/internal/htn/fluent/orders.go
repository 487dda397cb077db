package fluent

import (
	"cmp"
	"math"
	"slices"
)

// Use is what one activity needs and does.
type Use struct {
	Requires []Condition
	Effects  []Effect
	// Finish is a guess at when it ends. Given a choice, others wait for an early one.
	Finish int64
}

// Order says that one use must end before another starts, because of a fluent.
// A number past the end of the sequence is a barrier: an instant between two groups of uses.
type Order struct {
	Before, After int
	Fluent        string
}

// maxPairs bounds the pairs of uses of one counter that are weighed one by one.
// Past it they go in waves, each as large as the counter allows.
const maxPairs = 250_000

// Orders frees a valid sequence to run in parallel. In any schedule that keeps
// the orders, each use's conditions hold from its start to its end, whenever
// within their own spans the other uses take effect.
//
// A counter's slack lets a use start before some that help it have ended, or run
// beside later ones that harm it. With patient, it goes to the latter first.
//
// Forced reports that no other choice of orders would serve for this sequence.
func Orders(initial map[string]Value, sequence []Use, patient bool) (orders []Order, forced bool) {
	o := orderer{sequence: sequence, forced: true, patient: patient}
	names, touches := byFluent(sequence)
	for _, name := range names {
		o.fluent = name
		o.follow(initial[name], touches[name])
	}
	return o.orders, o.forced
}

// touch is the part of a use that concerns one fluent.
type touch struct {
	use        int
	conditions []Condition
	effect     *Effect
}

func (t touch) delta() float64 {
	if t.effect == nil {
		return 0
	}
	return t.effect.Delta()
}

func byFluent(sequence []Use) (names []string, touches map[string][]touch) {
	touches = map[string][]touch{}
	at := func(name string, use int) *touch {
		list := touches[name]
		if list == nil {
			names = append(names, name)
		}
		if list == nil || list[len(list)-1].use != use {
			list = append(list, touch{use: use})
			touches[name] = list
		}
		return &list[len(list)-1]
	}
	for i, use := range sequence {
		for _, c := range use.Requires {
			t := at(c.Fluent, i)
			t.conditions = append(t.conditions, c)
		}
		for k, e := range use.Effects {
			at(e.Fluent, i).effect = &use.Effects[k]
		}
	}
	return names, touches
}

type orderer struct {
	sequence []Use
	fluent   string
	orders   []Order
	forced   bool
	patient  bool
	barriers int
}

func (o *orderer) order(before, after int) {
	o.orders = append(o.orders, Order{Before: before, After: after, Fluent: o.fluent})
}

// era is the stretch from one setting of a fluent to the next.
type era struct {
	value Value
	// earlier are the uses of the era before, which must end before this one begins.
	earlier []int
	// setters all give the fluent its value. Members wait for the provider
	// alone, which is -1 in the first era.
	setters  []int
	provider int
	members  []touch
}

// follow orders the uses of one fluent.
func (o *orderer) follow(initial Value, touches []touch) {
	counted := slices.ContainsFunc(touches, func(t touch) bool { return t.delta() != 0 })
	e := era{value: initial, provider: -1}
	for _, t := range touches {
		sets := t.effect != nil && !t.effect.Add
		repeats := sets && !counted && t.effect.Value.Equal(e.value)
		switch {
		case sets && !repeats:
			e = era{value: t.effect.Value, earlier: o.close(e), provider: t.use}
			if o.addSetter(&e, t.use); len(t.conditions) > 0 {
				// It needs the old value to the end, so it is the last of the era before as well.
				e.earlier = []int{t.use}
			}
		case repeats && len(t.conditions) == 0:
			o.addSetter(&e, t.use)
		default:
			if e.members = append(e.members, t); e.provider >= 0 {
				o.order(e.provider, t.use)
			}
		}
	}
	o.close(e)
}

func (o *orderer) addSetter(e *era, use int) {
	for _, before := range e.earlier {
		o.order(before, use)
	}
	e.setters = append(e.setters, use)
	if e.provider >= 0 && o.sequence[use].Finish < o.sequence[e.provider].Finish {
		e.provider = use
	}
}

// close orders an era's members among themselves, and returns all its uses.
func (o *orderer) close(e era) []int {
	if e.provider >= 0 && len(e.setters) > 1 && len(e.members) > 0 {
		o.forced = false
	}
	o.balance(e.value.number, e.members)
	uses := e.setters
	for _, t := range e.members {
		uses = append(uses, t.use)
	}
	return uses
}

// margin is how far a counter may stray, downwards (sign 1) or upwards (sign -1),
// from its value in the sequence before a member's condition breaks.
type margin struct {
	member int
	sign   float64
	slack  float64
}

// balance orders uses that add to a counter against those that read it, only
// where the worst overlap could break a condition.
func (o *orderer) balance(value float64, members []touch) {
	margins := narrowMargins(value, members)
	if len(margins)*len(members) > maxPairs {
		o.inWaves(value, members)
		return
	}
	for _, m := range margins {
		o.protect(m, members)
	}
}

// inWaves cuts the members into runs that may overlap in any way, with a barrier after each.
func (o *orderer) inWaves(value float64, members []touch) {
	o.forced = false
	for size := wave(value, members); size < len(members); {
		barrier := len(o.sequence) + o.barriers
		o.barriers++
		for _, t := range members[:size] {
			o.order(t.use, barrier)
			value = sum(value, t.delta())
		}
		members = members[size:]
		size = wave(value, members)
		for _, t := range members[:size] {
			o.order(barrier, t.use)
		}
	}
}

// wave returns how many of the first members are safe whichever of the others have taken effect.
func wave(value float64, members []touch) int {
	// The members so far allow the counter to fall and to rise by so much in all, their own effects included.
	var lowered, raised float64
	mayLower, mayRaise := math.Inf(1), math.Inf(1)
	for k, t := range members {
		up, down := max(t.delta(), 0), max(-t.delta(), 0)
		for _, c := range t.conditions {
			if !c.Admits(Number(value)) && k > 0 {
				return k
			}
			var slack float64
			if c.Test == AtLeast || c.Test == AtMost {
				slack = sum(value, -c.Value.number)
			}
			if c.Test != AtMost {
				mayLower = min(mayLower, sum(slack, down))
			}
			if c.Test != AtLeast {
				mayRaise = min(mayRaise, sum(-slack, up))
			}
		}
		if lowered, raised = sum(lowered, down), sum(raised, up); k > 0 && (lowered > mayLower || raised > mayRaise) {
			return k
		}
	}
	return len(members)
}

// narrowMargins returns the margins that the other members could use up.
func narrowMargins(value float64, members []touch) (margins []margin) {
	var raised, lowered, toRaise, toLower float64
	for _, t := range members {
		toRaise, toLower = sum(toRaise, max(t.delta(), 0)), sum(toLower, max(-t.delta(), 0))
	}
	for k, t := range members {
		up, down := max(t.delta(), 0), max(-t.delta(), 0)
		toRaise, toLower = sum(toRaise, -up), sum(toLower, -down)
		for _, c := range t.conditions {
			var slack float64
			if c.Test == AtLeast || c.Test == AtMost {
				slack = sum(value, -c.Value.number)
			}
			if c.Test != AtMost && sum(raised, toLower) > slack {
				margins = append(margins, margin{k, 1, slack})
			}
			if c.Test != AtLeast && sum(lowered, toRaise) > -slack {
				margins = append(margins, margin{k, -1, -slack})
			}
		}
		value, raised, lowered = sum(value, t.delta()), sum(raised, up), sum(lowered, down)
	}
	return margins
}

// protect keeps a margin: the earlier members that help it must end first, and the
// later ones that harm it must wait, except for as many as the slack covers.
func (o *orderer) protect(m margin, members []touch) {
	var helpers, harmers []touch
	for k, t := range members {
		switch push := t.delta() * m.sign; {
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
		if size := max(t.delta(), -t.delta()); size <= m.slack {
			m.slack, o.forced = sum(m.slack, -size), false
		} else {
			o.order(min(t.use, reader), max(t.use, reader))
		}
	}
}
