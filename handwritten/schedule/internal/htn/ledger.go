package htn

import "github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"

// ledger counts what the steps still to be planned may need of each fluent, and
// may do to it. It lets the search give up a hopeless line at once, and skip
// orders that cannot differ.
type ledger struct {
	accounts map[string]*account
	// blind is set when a domain may do anything to any fluent.
	blind bool
}

type account struct {
	sets, needs                map[fluent.Value]*int64
	allSets, raises, lowers    int64
	allNeeds, floors, ceilings int64
	// changed is about when the fluent last changed.
	changed int64
	// parked are nodes that cannot go on until it changes.
	parked queue
}

func (l *ledger) account(name string) *account {
	a := l.accounts[name]
	if a == nil {
		a = &account{sets: map[fluent.Value]*int64{}, needs: map[fluent.Value]*int64{}}
		l.accounts[name] = a
	}
	return a
}

func counter(counts map[fluent.Value]*int64, v fluent.Value) *int64 {
	if counts[v.Key()] == nil {
		counts[v.Key()] = new(int64)
	}
	return counts[v.Key()]
}

// book adds (or with -1 removes) conditions and effects.
func (l *ledger) book(t *trail, conditions []fluent.Condition, effects []fluent.Effect, count int64) {
	for _, c := range conditions {
		a := l.account(c.Fluent)
		if c.Test == fluent.Is {
			t.add(counter(a.needs, c.Value), count)
			t.add(&a.allNeeds, count)
		}
		if c.Test == fluent.AtLeast || c.Test == fluent.IsNot {
			t.add(&a.floors, count)
		}
		if c.Test == fluent.AtMost || c.Test == fluent.IsNot {
			t.add(&a.ceilings, count)
		}
	}
	for _, e := range effects {
		switch a := l.account(e.Fluent); {
		case !e.Add:
			t.add(counter(a.sets, e.Value), count)
			t.add(&a.allSets, count)
		case e.Delta() > 0:
			t.add(&a.raises, count)
		case e.Delta() < 0:
			t.add(&a.lowers, count)
		}
	}
}

// bookItem books an item and all that it might be broken into.
func (l *ledger) bookItem(t *trail, item *Item, count int64) {
	l.book(t, item.Requires, item.Effects, count)
	if item.Call != nil {
		l.book(t, item.Call.Achieve, nil, count)
	}
	for i := range item.Methods {
		l.bookMethod(t, &item.Methods[i], count)
	}
}

func (l *ledger) bookMethod(t *trail, method *Method, count int64) {
	l.book(t, method.Requires, nil, count)
	for _, step := range method.Steps {
		l.bookItem(t, step, count)
	}
}

// reachable reports whether a condition that fails now might come to hold.
func (l *ledger) reachable(c fluent.Condition) bool {
	switch a := l.account(c.Fluent); {
	case l.blind:
		return true
	case c.Test == fluent.Is:
		return *counter(a.sets, c.Value)+a.raises+a.lowers > 0
	case c.Test == fluent.AtLeast:
		return a.allSets+a.raises > 0
	case c.Test == fluent.AtMost:
		return a.allSets+a.lowers > 0
	default:
		return a.allSets+a.raises+a.lowers > 0
	}
}

// lasting reports whether a condition that holds now always will.
func (l *ledger) lasting(c fluent.Condition) bool {
	switch a := l.account(c.Fluent); {
	case l.blind:
		return false
	case c.Test == fluent.Is:
		return a.allSets-*counter(a.sets, c.Value)+a.raises+a.lowers == 0
	case c.Test == fluent.AtLeast:
		return a.allSets+a.lowers == 0
	case c.Test == fluent.AtMost:
		return a.allSets+a.raises == 0
	default:
		return a.allSets+a.raises+a.lowers == 0
	}
}

// harmless reports whether nothing can be lost by having the effect now rather than later.
func (l *ledger) harmless(e fluent.Effect) bool {
	switch a := l.account(e.Fluent); {
	case l.blind:
		return false
	case !e.Add:
		others := a.allSets - *counter(a.sets, e.Value) + a.allNeeds - *counter(a.needs, e.Value)
		return others+a.raises+a.lowers+a.floors+a.ceilings == 0
	case e.Delta() > 0:
		return a.allSets+a.allNeeds+a.ceilings == 0
	default:
		return a.allSets+a.allNeeds+a.floors == 0
	}
}

// spoils reports whether the effect takes away a value that is still needed.
func (l *ledger) spoils(e fluent.Effect, now fluent.Value) bool {
	return !e.After(now).Equal(now) && *counter(l.account(e.Fluent).needs, now) > 0
}
