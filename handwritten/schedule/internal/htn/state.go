package htn

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// account is a fluent's value, and counts of what the steps still to be planned may need of it and may do to it.
// The counts let the search give up a hopeless line at once, and skip orders that cannot differ.
type account struct {
	current
	// parked are nodes that cannot go on until it changes.
	parked []*node

	// sets and needs are by value, and tests counts the conditions of each kind.
	sets, needs             map[fluent.Value]int
	tests                   [fluent.AtMost + 1]int
	allSets, raises, lowers int
}

// current is a fluent as the effects so far leave it.
type current struct {
	value fluent.Value
	// digest is 0 for a value that equals no value.
	digest uint64
	// version counts the effects, and changedAt is about when one last changed the value.
	version   int
	changedAt int64
}

func (s *search) account(name string) *account {
	a := s.accounts[name]
	if a == nil {
		a = &account{sets: map[fluent.Value]int{}, needs: map[fluent.Value]int{}}
		if s.accounts[name] = a; s.blind {
			a.allSets, a.raises, a.lowers = 1, 1, 1
		}
	}
	return a
}

func (s *search) value(name string) fluent.Value {
	if a := s.accounts[name]; a != nil {
		return a.value
	}
	return fluent.Value{}
}

// unmet returns the first condition that fails now, or nil.
func (s *search) unmet(conditions []fluent.Condition) *fluent.Condition {
	if i := slices.IndexFunc(conditions, func(c fluent.Condition) bool { return !c.Admits(s.value(c.Fluent)) }); i >= 0 {
		return &conditions[i]
	}
	return nil
}

// apply makes an effect happen at about a time.
func (s *search) apply(e fluent.Effect, at int64) {
	a := s.account(e.Fluent)
	if a.version == 0 {
		predicate := fluent.Predicate(e.Fluent)
		named := s.named[predicate]
		s.named[predicate] = append(named, e.Fluent)
		s.onUndo(func() { s.named[predicate] = named })
	}
	next := current{e.After(a.value), a.digest, a.version + 1, a.changedAt}
	if !next.value.Equal(a.value) {
		if next.digest, next.changedAt = 0, at; next.value.Key() != (fluent.Value{}) {
			next.digest = digest(s, fluent.Effect{Fluent: e.Fluent, Value: next.value})
		}
		for n := s.pop(&a.parked); n != nil; n = s.pop(&a.parked) {
			set(s, &s.parked, s.parked-1)
			s.makeReady(n)
		}
	}
	s.position.values ^= a.digest ^ next.digest
	set(s, &a.current, next)
}

// book counts conditions and effects in or, with -1, out.
func (s *search) book(conditions []fluent.Condition, effects []fluent.Effect, count int) {
	for _, c := range conditions {
		a := s.account(c.Fluent)
		if a.tests[c.Test] += count; c.Test == fluent.Is {
			a.needs[c.Value.Key()] += count
		}
	}
	for _, e := range effects {
		switch a := s.account(e.Fluent); {
		case !e.Add:
			a.sets[e.Value.Key()] += count
			a.allSets += count
		case e.Delta() > 0:
			a.raises += count
		case e.Delta() < 0:
			a.lowers += count
		}
	}
}

// bookItem books an item and all that it might be broken into.
func (s *search) bookItem(item *Item, count int) {
	if s.book(item.Requires, item.Effects, count); item.Call != nil {
		s.book(item.Call.Achieve, nil, count)
	}
	for i := range item.Methods {
		s.bookMethod(&item.Methods[i], count)
	}
}

func (s *search) bookMethod(method *Method, count int) {
	s.book(method.Requires, nil, count)
	for _, step := range method.Steps {
		s.bookItem(step, count)
	}
}

// outlook reports whether any effect still to come may make a condition hold, and whether any may break it.
func (s *search) outlook(c fluent.Condition) (mayMake, mayBreak bool) {
	a := s.account(c.Fluent)
	all := a.allSets + a.raises + a.lowers
	switch same := a.sets[c.Value.Key()]; c.Test {
	case fluent.Is:
		return same+a.raises+a.lowers > 0, all > same
	case fluent.AtLeast:
		return all > a.lowers, all > a.raises
	case fluent.AtMost:
		return all > a.raises, all > a.lowers
	}
	return all > 0, all > 0
}

// threatened reports whether a condition that holds now may cease to.
func (s *search) threatened(c fluent.Condition) bool {
	_, mayBreak := s.outlook(c)
	return mayBreak
}

// hasty reports whether anything can be lost by having an effect now rather than later.
func (s *search) hasty(e fluent.Effect) bool {
	a := s.account(e.Fluent)
	affected := a.allSets + a.tests[fluent.Is] + a.tests[fluent.IsNot]
	switch {
	case !e.Add:
		return affected+a.raises+a.lowers+a.tests[fluent.AtLeast]+a.tests[fluent.AtMost] > a.sets[e.Value.Key()]+a.needs[e.Value.Key()]
	case e.Delta() > 0:
		return affected+a.tests[fluent.AtMost] > 0
	}
	return affected+a.tests[fluent.AtLeast] > 0
}

// clobbers reports whether an effect takes away a value that is still needed.
func (s *search) clobbers(e fluent.Effect) bool {
	a := s.account(e.Fluent)
	return !e.After(a.value).Equal(a.value) && a.needs[a.value.Key()] > 0
}
