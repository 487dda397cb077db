package shop

import (
	"cmp"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
)

// alikePercent is how many operations in a hundred may differ between plans that count as one.
const alikePercent = 15

// elite is a plan as an order of all operations, and their choices.
type elite struct {
	sorted, choice []int32
	// middle is twice the midpoint of the time in which each may be done, by which plans are blended.
	middle   []int64
	makespan int64
}

// Search goes on from where its last [Search.Run] stopped.
type Search struct {
	walk   tabu
	elites []elite
	// latest is the best of the walk under way, which has gone idle steps without bettering it.
	latest  elite
	idle    int
	walking bool
	best    Plan
	walks   int
}

// New returns a search that has no plan yet.
func New(s *Shop, random effort.Rand) *Search {
	return &Search{walk: tabu{graph: newGraph(newNetwork(s)), random: random}, best: Plan{Makespan: math.MaxInt64}}
}

// Run searches until the meter runs out or a plan ends by enough, and returns the best so far.
func (s *Search) Run(meter *effort.Meter, enough int64) Plan {
	t := &s.walk
	for s.best.Makespan > enough && (s.best.Starts == nil || !meter.Out()) {
		if !s.walking {
			s.restart()
			meter.Add(100 * len(t.sorted))
		} else if work := t.advance(); work == 0 || s.idle > 1000+5*len(t.sorted) {
			s.keep(meter)
		} else {
			meter.Add(work)
			s.note()
		}
	}
	return s.best
}

// note records the walk's plan if it is a new best.
func (s *Search) note() {
	t := &s.walk
	if s.idle++; t.makespan >= t.record {
		return
	}
	t.record, s.idle = t.makespan, 0
	s.latest.makespan = t.makespan
	s.latest.sorted, s.latest.choice = append(s.latest.sorted[:0], t.sorted...), append(s.latest.choice[:0], t.choice...)
	if t.makespan < s.best.Makespan {
		s.best = t.plan()
	}
}

func (g *graph) plan() Plan {
	plan := Plan{Starts: make([]int64, g.none), Choices: slices.Clone(g.choice), Makespan: g.makespan}
	for v := range g.none {
		plan.Starts[v] = g.sides[back][v].reach - g.sides[back][v].duration
	}
	return plan
}

func (s *Search) restart() {
	t := &s.walk
	if len(s.elites) < s.room() {
		t.load(t.dispatch(&t.random))
	} else {
		first := t.random.Below(len(s.elites))
		second := (first + 1 + t.random.Below(len(s.elites)-1)) % len(s.elites)
		t.load(s.blend(&s.elites[first], &s.elites[second]))
	}
	s.begin()
}

// room is the number of elite plans: few converge soon, and a long search needs more.
func (s *Search) room() int { return min(4+s.walks/24, 30) }

// Offer has the search go on from a plan that was found elsewhere, if it is better than any of its own.
func (s *Search) Offer(plan Plan, meter *effort.Meter) {
	if plan.Makespan >= s.best.Makespan {
		return
	}
	if s.walking {
		s.keep(meter)
	}
	t := &s.walk
	sorted := slices.Clone(t.order)
	slices.SortStableFunc(sorted, func(a, b int32) int { return cmp.Compare(plan.Starts[a], plan.Starts[b]) })
	t.load(sorted, plan.Choices)
	s.begin()
}

// begin starts a walk from the plan that is loaded.
func (s *Search) begin() {
	t := &s.walk
	s.walks++
	s.walking, s.latest, t.record, t.step = true, elite{}, math.MaxInt64, 0
	clear(t.forbidden[:])
	t.thrift = t.random.Below64(5) // no one weight suits every shop
	s.note()
}

// blend returns a plan between two: whatever order they share, it has too.
func (s *Search) blend(a, b *elite) (sorted, choice []int32) {
	random := &s.walk.random
	weight := 0.35 + float64(random.Below(31))/100
	times := make([]float64, len(a.middle))
	choice = slices.Clone(a.choice)
	for v := range times {
		times[v] = float64(weight*float64(a.middle[v])) + float64((1-weight)*float64(b.middle[v]))
		if random.Percent(1) {
			choice[v] = int32(random.Below(len(s.walk.Operations[v].Choices)))
		} else if random.Percent(50) {
			choice[v] = b.choice[v]
		}
	}
	sorted = slices.Clone(a.sorted)
	slices.SortStableFunc(sorted, func(v, w int32) int { return cmp.Compare(times[v], times[w]) })
	return sorted, choice
}

// keep ends a walk. Its best plan joins the elite in place of one too like it, or else of the worst.
func (s *Search) keep(meter *effort.Meter) {
	t, found := &s.walk, s.latest
	s.walking = false
	t.load(found.sorted, found.choice)
	found.middle = make([]int64, t.none)
	for v := range found.middle {
		found.middle[v] = t.sides[back][v].reach + t.makespan - t.sides[ahead][v].reach
	}
	meter.Add(10 * len(t.sorted) * len(s.elites))
	near := func(other elite) bool { return 100*t.distance(&other) <= alikePercent*len(t.sorted) }
	if slices.ContainsFunc(s.elites, func(other elite) bool { return other.makespan < found.makespan && near(other) }) {
		return
	}
	s.elites = append(slices.DeleteFunc(s.elites, near), found)
	slices.SortStableFunc(s.elites, func(a, b elite) int { return cmp.Compare(a.makespan, b.makespan) })
	s.elites = s.elites[:min(len(s.elites), s.room())]
}

// distance counts the operations that another plan does by another choice, or after their successor on the machine.
func (g *graph) distance(other *elite) (differences int) {
	for v := range g.none {
		if next := g.sides[ahead][v].machine; other.choice[v] != g.choice[v] || next != g.none && other.middle[next] < other.middle[v] {
			differences++
		}
	}
	return differences
}

// dispatch makes a first plan: operations go by the work that remains after them, give or
// take, each to the machine where it ends soonest and takes least.
func (w *network) dispatch(random *effort.Rand) (sorted, choice []int32) {
	n := len(w.Operations)
	remaining, ends, free := make([]int64, n), make([]int64, n), make([]int64, w.Machines)
	for _, v := range slices.Backward(w.order) {
		for _, next := range w.after[v] {
			remaining[v] = max(remaining[v], remaining[next.other]+next.lag)
		}
		remaining[v] += random.Below64(2*w.Operations[v].shortest() + 1)
	}
	sorted, choice = slices.Clone(w.order), make([]int32, n)
	slices.SortStableFunc(sorted, func(a, b int32) int { return cmp.Compare(remaining[b], remaining[a]) })
	for _, v := range sorted {
		ready, least := w.Operations[v].Release, int64(math.MaxInt64)
		for _, previous := range w.before[v] {
			ready = max(ready, ends[previous.other]+previous.lag)
		}
		for c, way := range w.Operations[v].Choices {
			end := ready + way.Duration
			if way.Machine != NoMachine {
				end = max(ready, free[way.Machine]) + way.Duration
			}
			if cost := end + way.Duration; cost < least {
				least, ends[v], choice[v] = cost, end, int32(c)
			}
		}
		if m := w.Operations[v].Choices[choice[v]].Machine; m != NoMachine {
			free[m] = ends[v]
		}
	}
	return sorted, choice
}
