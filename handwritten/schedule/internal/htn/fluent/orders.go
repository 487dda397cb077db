package fluent

import (
	"slices"
)

// Use is what one activity needs and does.
type Use struct {
	// Step is the caller's number for it.
	Step     int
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
	// sets is the value that it gives the fluent, if any, and delta what it adds.
	sets  *Value
	delta float64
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
			t := at(e.Fluent, i)
			if t.delta = e.Delta(); !e.Add {
				t.sets = &use.Effects[k].Value
			}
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
	counted := slices.ContainsFunc(touches, func(t touch) bool { return t.delta != 0 })
	e := era{value: initial, provider: -1}
	for _, t := range touches {
		repeats := t.sets != nil && !counted && t.sets.Equal(e.value)
		switch {
		case t.sets != nil && !repeats:
			e = era{value: *t.sets, earlier: o.close(e), provider: t.use}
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
