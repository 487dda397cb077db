package htn

import (
	"container/heap"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// position is a state that the search among actions has reached.
type position struct {
	// facts holds the fact of each fluent.
	facts      []int32
	from       *position
	by         *operator
	length     int
	rank, turn int
}

type frontier []*position

func (f frontier) Len() int      { return len(f) }
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f frontier) Less(i, j int) bool {
	return f[i].rank < f[j].rank || f[i].rank == f[j].rank && f[i].turn < f[j].turn
}
func (f *frontier) Push(p any) { *f = append(*f, p.(*position)) }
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
	start := &position{facts: make([]int32, len(w.fluents))}
	for name, f := range w.fluents {
		start.facts[f] = w.fact(f, s.state.Get(name))
	}
	costs, _ := w.relax(start.facts)
	w.operators = slices.DeleteFunc(w.operators, func(op operator) bool { return w.distance(op.tests, start.facts, costs) >= unreachable })

	open, seen := frontier{start}, map[uint64]bool{digest(start.facts): true}
	for len(open) > 0 && !s.spent() {
		p := heap.Pop(&open).(*position)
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
			next := &position{facts: w.apply(op, p.facts), from: p, by: op, length: p.length + 1, turn: len(seen)}
			if s.steps += 2 + len(p.facts)/16; seen[digest(next.facts)] {
				continue
			}
			seen[digest(next.facts)] = true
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

func digest(facts []int32) (sum uint64) {
	for f, id := range facts {
		sum ^= mix(int64(f), int64(id))
	}
	return sum
}

func (w *world) passes(tests []test, facts []int32) bool {
	for _, t := range tests {
		if t.fact != facts[t.fluent] && (t.fact >= 0 || !t.condition.Admits(w.factList[facts[t.fluent]].value)) {
			return false
		}
	}
	return true
}

func (w *world) apply(op *operator, facts []int32) []int32 {
	facts = slices.Clone(facts)
	for _, c := range op.writes {
		if c.fact < 0 {
			c.fact = w.fact(c.fluent, c.effect.After(w.factList[facts[c.fluent]].value))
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
	costs = relaxation{slices.Repeat(far, len(w.factList)), slices.Repeat(far, len(facts)), slices.Repeat(far, len(facts))}
	for _, id := range facts {
		costs.facts[id] = 0
	}
	for improved := true; improved; {
		improved = false
		work += len(w.operators) + len(w.factList)/8
		lower := func(cost *int, to int) {
			if to < *cost {
				*cost, improved = to, true
			}
		}
		for i := range w.operators {
			cost := w.distance(w.operators[i].tests, facts, costs) + 1
			for _, c := range w.operators[i].writes {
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
func (w *world) distance(tests []test, facts []int32, costs relaxation) (total int) {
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
