package model

import "math/bits"

// MaxNeeds bounds the needs of one mode, and MaxPlaces the sum of their counts.
const MaxNeeds, MaxPlaces = 64, 10_000

// Matcher fills the places of some needs from resources that are offered one by
// one. It takes each that it can, if need be by moving those that it has to other
// needs, so offers in order of preference give the most preferred crew.
type Matcher struct {
	// Places are those filled so far.
	Places []Place
	vacant []int
	// open has a bit for each need with a vacancy, and seen one for each that a move has passed.
	open, seen uint64
}

// Place is one place of a need, and the resource that fills it.
type Place struct {
	Need, Resource int
	suits          uint64
}

// Reset empties the places of a mode's needs.
func (m *Matcher) Reset(needs []Need) {
	m.Places, m.vacant, m.open = m.Places[:0], m.vacant[:0], 0
	for k := range needs {
		if m.vacant = append(m.vacant, needs[k].Count); needs[k].Count > 0 {
			m.open |= 1 << k
		}
	}
}

// Full reports whether every place is filled.
func (m *Matcher) Full() bool { return m.open == 0 }

// Offer fills up to room places with a resource. suits has a bit for each need that names it.
func (m *Matcher) Offer(resource int, suits uint64, room int) {
	for ; room > 0 && m.open != 0; room-- {
		m.seen = 0
		need := m.vacate(suits)
		if need < 0 {
			return
		}
		m.Places = append(m.Places, Place{Need: need, Resource: resource, suits: suits})
	}
}

// vacate claims a place of one of some needs, and returns that need or -1.
func (m *Matcher) vacate(needs uint64) int {
	if needs&m.open != 0 {
		need := bits.TrailingZeros64(needs & m.open)
		if m.vacant[need]--; m.vacant[need] == 0 {
			m.open &^= 1 << need
		}
		return need
	}
	needs &^= m.seen
	m.seen |= needs
	for k := 0; k < len(m.Places) && needs != 0; k++ {
		if place := &m.Places[k]; needs>>place.Need&1 == 1 && place.suits&^m.seen != 0 {
			if other := m.vacate(place.suits &^ m.seen); other >= 0 {
				other, place.Need = place.Need, other
				return other
			}
		}
	}
	return -1
}

// Shortfall returns a bit for each of the needs that together cannot be filled
// from what was offered, and how many of their places stay empty.
func (m *Matcher) Shortfall() (needs uint64, places int) {
	for _, vacant := range m.vacant {
		places += vacant
	}
	for grown := m.open; grown != needs; {
		needs = grown
		for _, place := range m.Places {
			if place.suits&needs != 0 {
				grown |= 1 << place.Need
			}
		}
	}
	return needs, places
}

// Candidate is a resource that some of a mode's needs name.
type Candidate struct {
	Resource int
	// Suits has a bit for each of those needs, and Amount is theirs.
	Suits  uint64
	Amount int64
}

// Candidates appends those of some needs to an empty list, in rising order of resource.
func Candidates(list []Candidate, needs []Need) []Candidate {
	var cursors [MaxNeeds]int
	for {
		next := Candidate{Resource: -1}
		for k := range needs {
			if cursors[k] == len(needs[k].Resources) || needs[k].Count == 0 {
				continue
			}
			switch r := needs[k].Resources[cursors[k]]; {
			case next.Resource < 0 || r < next.Resource:
				next = Candidate{Resource: r, Suits: 1 << k, Amount: needs[k].Amount}
			case r == next.Resource:
				next.Suits |= 1 << k
			}
		}
		if next.Resource < 0 {
			return list
		}
		for rest := next.Suits; rest != 0; rest &= rest - 1 {
			cursors[bits.TrailingZeros64(rest)]++
		}
		list = append(list, next)
	}
}

// Amount returns how much of a resource is in some demands.
func Amount(demands []Demand, resource int) int64 {
	for _, d := range demands {
		if d.Resource == resource {
			return d.Amount
		}
	}
	return 0
}

// Room returns how many of a mode's places a candidate can fill out of a capacity.
func (p *Problem) Room(mode *Mode, c Candidate, capacity int64) int {
	room := max(capacity-Amount(mode.Demands, c.Resource), 0) / c.Amount
	if p.Unlevelled && !p.Resources[c.Resource].Budget && Amount(mode.Demands, c.Resource) == 0 {
		room = max(room, 1)
	}
	return int(min(room, MaxPlaces))
}
