package htn

import (
	"container/heap"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// situation is a state that the search among actions has reached.
type situation struct {
	// facts holds the fact of each fluent.
	facts      []int32
	from       *situation
	by         *operator
	length     int
	rank, turn int
}

type frontier []*situation

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f frontier) Less(i, j int) bool {
	return f[i].rank < f[j].rank || f[i].rank == f[j].rank && f[i].turn < f[j].turn
}
func (f *frontier) Push(p any) { *f = append(*f, p.(*situation)) }
func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

const unreachable = math.MaxInt32

// seek looks for actions that lead from the present state to the goals, by a
// best-first search that weighs the actions taken against those still needed.
func (s *search) seek(goals []fluent.Condition) (actions []Call, found bool) {
	w := s.ground(goals)
	wanted := w.tests(goals)
	start := &situation{}
	for f, name := range w.fluents.all {
		start.facts = append(start.facts, w.facts.of(fact{int32(f), s.value(name).Key()}))
	}
	costs, _ := w.relax(start.facts)
	w.operators = slices.DeleteFunc(w.operators, func(op operator) bool { return w.distance(op.tests, start.facts, costs) >= unreachable })

	keyOf := func(facts []int32) (sum uint64) {
		for _, id := range facts {
			sum ^= digest(s, id)
		}
		return sum
	}
	open, seen := frontier{start}, map[uint64]bool{keyOf(start.facts): true}
	for len(open) > 0 && !s.spent() {
		p := heap.Pop(&open).(*situation)
		if w.passes(wanted, p.facts) {
			for ; p.by != nil; p = p.from {
				actions = append(actions, p.by.call)
			}
			slices.Reverse(actions)
			return actions, true
		}
		s.steps += len(w.operators) / 32
		for i := 0; i < len(w.operators) && !s.spent(); i++ {
			op := &w.operators[i]
			if !w.passes(op.tests, p.facts) {
				continue
			}
			next := &situation{facts: w.apply(op, p.facts), from: p, by: op, length: p.length + 1, turn: len(seen)}
			key := keyOf(next.facts)
			if s.steps += 2 + len(p.facts)/16; seen[key] {
				continue
			}
			seen[key] = true
			costs, work := w.relax(next.facts)
			s.steps += work / 16
			if left := w.distance(wanted, next.facts, costs); left < unreachable {
				next.rank = 2*next.length + 3*left
				heap.Push(&open, next)
			}
		}
	}
	return nil, false
}

func (w *world) passes(tests []numbered[fluent.Condition], facts []int32) bool {
	for _, t := range tests {
		if t.fact != facts[t.fluent] && (t.fact >= 0 || !t.source.Admits(w.facts.all[facts[t.fluent]].value)) {
			return false
		}
	}
	return true
}

func (w *world) apply(op *operator, facts []int32) []int32 {
	facts = slices.Clone(facts)
	for _, c := range op.effects {
		if c.fact < 0 {
			c.fact = w.facts.of(fact{c.fluent, c.source.After(w.facts.all[facts[c.fluent]].value).Key()})
		}
		facts[c.fluent] = c.fact
	}
	return facts
}

// relaxation is how many actions it would take, if none undid another's work,
// to reach each fact, to change each fluent, and to add to each.
type relaxation struct{ facts, changes, additions []int }

func (w *world) relax(facts []int32) (costs relaxation, work int) {
	far := []int{unreachable}
	costs = relaxation{slices.Repeat(far, len(w.facts.all)), slices.Repeat(far, len(facts)), slices.Repeat(far, len(facts))}
	for _, id := range facts {
		costs.facts[id] = 0
	}
	for improved := true; improved; {
		improved = false
		work += len(w.operators) + len(w.facts.all)/8
		lower := func(cost *int, to int) {
			if to < *cost {
				*cost, improved = to, true
			}
		}
		for i := range w.operators {
			cost := w.distance(w.operators[i].tests, facts, costs) + 1
			for _, c := range w.operators[i].effects {
				if lower(&costs.changes[c.fluent], cost); c.fact >= 0 {
					lower(&costs.facts[c.fact], cost)
				} else {
					lower(&costs.additions[c.fluent], cost)
				}
			}
		}
	}
	return costs, work
}

// distance adds up the costs of passing each test.
func (w *world) distance(tests []numbered[fluent.Condition], facts []int32, costs relaxation) (total int) {
	for i := range tests {
		switch t := &tests[i]; {
		case t.fact >= 0:
			total += min(costs.facts[t.fact], costs.additions[t.fluent])
		case !w.passes(tests[i:i+1], facts):
			total += costs.changes[t.fluent]
		}
		if total >= unreachable {
			return unreachable
		}
	}
	return total
}
