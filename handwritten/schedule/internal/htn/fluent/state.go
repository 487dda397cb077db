package fluent

import (
	"hash/maphash"
	"maps"
	"slices"
)

// State is the value of every fluent, with a log that lets changes be undone.
type State struct {
	values map[string]Value
	// named lists the fluents of each predicate, in an order that a run repeats.
	named map[string][]string
	log   []change
	seed  maphash.Seed
	hash  uint64
}

type change struct {
	fluent string
	old    Value
	known  bool
}

// NewState returns a state with a copy of the given values.
func NewState(values map[string]Value) *State {
	s := &State{values: make(map[string]Value, len(values)), named: map[string][]string{}, seed: maphash.MakeSeed()}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		s.Apply(Effect{Fluent: name, Value: values[name]})
	}
	s.log = nil
	return s
}

// Get returns a fluent's value.
func (s *State) Get(fluent string) Value { return s.values[fluent] }

// Values returns a copy of every fluent that is set.
func (s *State) Values() map[string]Value { return maps.Clone(s.values) }

// Named lists the fluents that are set and have that predicate. The slice is shared.
func (s *State) Named(predicate string) []string { return s.named[predicate] }

// Hash is the same whenever this state has equal values.
func (s *State) Hash() uint64 { return s.hash }

// Apply makes the effects happen.
func (s *State) Apply(effects ...Effect) {
	for _, effect := range effects {
		old, known := s.values[effect.Fluent]
		s.log = append(s.log, change{effect.Fluent, old, known})
		if !known {
			predicate, _ := Split(effect.Fluent)
			s.named[predicate] = append(s.named[predicate], effect.Fluent)
		}
		s.set(effect.Fluent, effect.After(old))
	}
}

// Mark returns a point that [State.Undo] can go back to.
func (s *State) Mark() int { return len(s.log) }

// Undo takes back every change since the mark.
func (s *State) Undo(mark int) {
	for _, c := range slices.Backward(s.log[mark:]) {
		s.set(c.fluent, c.old)
		if !c.known {
			delete(s.values, c.fluent)
			predicate, _ := Split(c.fluent)
			s.named[predicate] = s.named[predicate][:len(s.named[predicate])-1]
		}
	}
	s.log = s.log[:mark]
}

func (s *State) set(fluent string, v Value) {
	s.hash ^= s.digest(fluent, s.values[fluent]) ^ s.digest(fluent, v)
	s.values[fluent] = v
}

func (s *State) digest(fluent string, v Value) uint64 {
	if v.Key() == (Value{}) {
		return 0
	}
	return maphash.Comparable(s.seed, Effect{Fluent: fluent, Value: v})
}
