package exact

import (
	"cmp"
	"math/bits"
	"slices"
)

// slots divides each variable's range into a bounded number of parts. Watches and
// activity are kept by slot: by value where the range is small.
type slots struct {
	ranges []slotRange // by variable
	count  int32
}

type slotRange struct {
	origin int64
	first  int32
	shift  uint8
}

// divide makes the slots, once all variables exist.
func (e *engine) divide(perVariable int64) {
	e.ranges = make([]slotRange, len(e.low))
	for v := range variable(len(e.low)) {
		last := max(e.high(v)-e.low[v]-1, 0)
		shift := bits.Len64(uint64(last / perVariable))
		e.ranges[v] = slotRange{origin: e.low[v] + 1, first: e.count, shift: uint8(shift)}
		e.count += int32(last>>shift) + 1
	}
	e.watches = make([][]watch, e.count)
	e.meter.Add(20 * int(e.count))
}

// slot is defined for an atom that was undecided when the slots were made.
func (s *slots) slot(a atom) int32 {
	r := &s.ranges[a.v]
	return r.first + int32((a.min-r.origin)>>(r.shift&63))
}

// clause is atoms of which one must hold, each on a different variable. The first
// two are watched.
type clause struct {
	first, size int32 // in the store
	// glue is the number of decision levels in it when learnt.
	glue     int32
	activity float32
}

// watch asks for a visit to a clause when a bound reaches trigger, unless the
// blocker, another of its atoms, holds.
type watch struct {
	trigger, blockerMin int64
	blocker             variable
	clause              int32
}

type clauses struct {
	all   []clause
	store []atom
	// given is how many clauses at the start of all are never forgotten.
	given       int
	watches     [][]watch // by slot
	clauseBonus float32
}

func (e *engine) atoms(index int32) []atom {
	c := &e.all[index]
	return e.store[c.first : c.first+c.size]
}

// addClause adds a clause at the root. It is never forgotten.
func (e *engine) addClause(atoms ...atom) {
	if slices.ContainsFunc(atoms, e.holds) {
		return
	}
	switch atoms = slices.DeleteFunc(slices.Clone(atoms), e.fails); len(atoms) {
	case 0:
		e.refuted = true
	case 1:
		e.require(atoms[0])
	default:
		e.attach(atoms, 0)
	}
}

func (e *engine) attach(atoms []atom, glue int32) (index int32) {
	index = int32(len(e.all))
	e.all = append(e.all, clause{first: int32(len(e.store)), size: int32(len(atoms)), glue: glue, activity: e.clauseBonus})
	e.store = append(e.store, atoms...)
	e.watch(index, atoms[0], atoms[1])
	e.watch(index, atoms[1], atoms[0])
	return index
}

func (e *engine) watch(index int32, watched, blocker atom) {
	trigger := watched.not()
	list := &e.watches[e.slot(trigger)]
	*list = append(*list, watch{trigger: trigger.min, blocker: blocker.v, blockerMin: blocker.min, clause: index})
}

// propagateClauses visits the clauses that watch for v to pass (old, now].
func (e *engine) propagateClauses(v variable, old, now int64) (ok bool) {
	first, last := e.slot(atLeast(v, old+1)), e.slot(atLeast(v, now))
	e.meter.Add(int(last - first))
	for slot := first; slot <= last; slot++ {
		if len(e.watches[slot]) > 0 && !e.visit(slot, v, now) {
			return false
		}
	}
	return true
}

func (e *engine) visit(slot int32, v variable, now int64) (ok bool) {
	list, low, kept := e.watches[slot], e.low, 0
	work := 10 + 4*len(list)
	ok = true
next:
	for _, w := range list {
		if low[w.blocker] >= w.blockerMin || w.trigger > now || !ok {
			list[kept] = w
			kept++
			continue
		}
		atoms := e.atoms(w.clause)
		if atoms[0].v == v.neg() {
			atoms[0], atoms[1] = atoms[1], atoms[0]
		}
		other := atoms[0]
		if work += 20; low[other.v] < other.min {
			for k := 2; k < len(atoms); k++ {
				if a := atoms[k]; low[a.v.neg()] <= -a.min {
					atoms[1], atoms[k] = a, atoms[1]
					e.watch(w.clause, a, other)
					work += 15 + k
					continue next
				}
			}
			work += len(atoms)
			ok = e.set(other, reason{cause: byClause, index: w.clause})
		}
		w.blocker, w.blockerMin = other.v, other.min
		list[kept] = w
		kept++
	}
	e.watches[slot] = list[:kept]
	e.meter.Add(work)
	return ok
}

func (e *engine) explainClause(out []atom, a atom, index int32) []atom {
	for _, other := range e.atoms(index) {
		if other.v != a.v {
			out = append(out, other.not())
		}
	}
	return out
}

// forget drops the less active half of the learnt clauses, and what the root has
// decided from the rest. The engine must be at the root, and propagated.
func (e *engine) forget() {
	const keptGlue = 3
	learnt := slices.Clone(e.all[e.given:])
	slices.SortFunc(learnt, func(a, b clause) int { return cmp.Or(cmp.Compare(b.activity, a.activity), int(a.first-b.first)) })
	old := slices.Clone(e.store)
	e.dropLearnt()
	for rank, c := range learnt {
		atoms := old[c.first : c.first+c.size]
		if (rank < len(learnt)/2 || c.glue <= keptGlue) && !slices.ContainsFunc(atoms, e.holds) {
			e.all[e.attach(slices.DeleteFunc(atoms, e.fails), c.glue)].activity = c.activity
		}
	}
	e.meter.Add(150*len(learnt) + 3*len(old))
}

// dropLearnt removes every clause but those given.
func (e *engine) dropLearnt() {
	if len(e.all) == e.given {
		return
	}
	isLearnt := func(w watch) bool { return int(w.clause) >= e.given }
	for index := e.given; index < len(e.all); index++ {
		for _, a := range e.atoms(int32(index))[:2] {
			list := &e.watches[e.slot(a.not())]
			*list = slices.DeleteFunc(*list, isLearnt)
		}
	}
	e.meter.Add(50 * (len(e.all) - e.given))
	e.all, e.store = e.all[:e.given], e.store[:e.all[e.given].first]
}
