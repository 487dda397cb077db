package shop

import "slices"

// The two directions of time. Whatever holds looking back holds looking ahead.
const (
	back = iota
	ahead
)

// side is an operation's place in the graph, looking one way.
type side struct {
	// reach is the longest path that way, with the operation's own duration: back, its earliest end.
	reach int64
	// job and lag are its first link that way, and machine its neighbour. Either may be graph.none.
	lag          int64
	job, machine int32
	duration     int64
	// more is whether it has further links, in graph.more.
	more bool
}

// graph is one order of work on each machine, with every operation's head and tail.
type graph struct {
	*network
	// sides has one more entry than there are operations, none, which reaches 0.
	sides [2][]side
	more  [2][][]arc
	none  int32
	// last are the operations that no link leaves.
	last []int32

	choice  []int32
	machine []int32
	// queues lists each machine's operations in order, and slot is an operation's place in its queue.
	queues [][]int32
	slot   []int32
	// sorted is a topological order, and rank an operation's place in it.
	sorted, rank []int32
	makespan     int64

	marked []bool
	held   []int32
}

func newGraph(w *network) *graph {
	n := len(w.Operations)
	g := &graph{
		network: w, none: int32(n), queues: make([][]int32, w.Machines), marked: make([]bool, n+1),
		choice: make([]int32, n), machine: make([]int32, n), slot: make([]int32, n), sorted: make([]int32, n), rank: make([]int32, n+1),
	}
	for way, links := range [2][][]arc{w.before, w.after} {
		g.sides[way], g.more[way] = make([]side, n+1), make([][]arc, n)
		for i, arcs := range links {
			if release := w.Operations[i].Release; way == back && release > 0 || len(arcs) == 0 {
				arcs = append(slices.Clip(arcs), arc{g.none, release * int64(1-way)})
			}
			g.sides[way][i] = side{job: arcs[0].other, lag: arcs[0].lag, more: len(arcs) > 1}
			g.more[way][i] = arcs[1:]
			if way == ahead && arcs[0].other == g.none {
				g.last = append(g.last, int32(i))
			}
		}
	}
	return g
}

// load has each machine work in the order of sorted, which must respect the links.
func (g *graph) load(sorted, choice []int32) {
	copy(g.sorted, sorted)
	copy(g.choice, choice)
	for m := range g.queues {
		g.queues[m] = g.queues[m][:0]
	}
	for k, v := range g.sorted {
		g.rank[v] = int32(k)
		slot := 0
		if m := g.Operations[v].Choices[choice[v]].Machine; m != NoMachine {
			slot = len(g.queues[m])
		}
		g.enqueue(v, choice[v], int32(slot))
	}
	g.measure(0, g.none-1)
}

// linked returns the longest path that way from an operation through its links alone, without its own duration.
func (g *graph) linked(way int, v int32) int64 {
	sides := g.sides[way]
	s := &sides[v]
	longest := sides[s.job].reach + s.lag
	if s.more {
		for _, a := range g.more[way][v] {
			longest = max(longest, sides[a.other].reach+a.lag)
		}
	}
	return longest
}

// measure recomputes the heads from one rank on, and the tails from another back.
func (g *graph) measure(from, to int32) {
	heads, tails := g.sides[back], g.sides[ahead]
	for _, v := range g.sorted[from:] {
		s := &heads[v]
		s.reach = max(g.linked(back, v), heads[s.machine].reach) + s.duration
	}
	for _, v := range slices.Backward(g.sorted[:to+1]) {
		s := &tails[v]
		s.reach = max(g.linked(ahead, v), tails[s.machine].reach) + s.duration
	}
	g.makespan = 0
	for _, v := range g.last {
		g.makespan = max(g.makespan, heads[v].reach)
	}
}

// move gives an operation a choice, and a slot among the others of that machine. That must close no loop.
// It returns how many heads and tails it recomputed.
func (g *graph) move(v, choice, slot int32) int {
	g.dequeue(v)
	g.enqueue(v, choice, slot)
	from, to := g.rank[v], g.rank[v]
	if before := g.sides[back][v].machine; before != g.none && g.rank[before] > to {
		to = g.rank[before]
		g.resort(back, from, to, 1)
	} else if after := g.sides[ahead][v].machine; after != g.none && g.rank[after] < from {
		from = g.rank[after]
		g.resort(ahead, to, from, -1)
	}
	g.measure(from, to)
	return int(g.none - from + to)
}

// resort takes the operation at one rank past another, together with those between that depend on it that way.
func (g *graph) resort(way int, first, last, step int32) {
	sides, marked := g.sides[way], g.marked
	held, next := append(g.held[:0], g.sorted[first]), first
	marked[held[0]] = true
	for k := first + step; k != last+step; k += step {
		v := g.sorted[k]
		s := &sides[v]
		if marked[s.job] || marked[s.machine] || s.more && slices.ContainsFunc(g.more[way][v], func(a arc) bool { return marked[a.other] }) {
			marked[v], held = true, append(held, v)
			continue
		}
		g.sorted[next], g.rank[v] = v, next
		next += step
	}
	for _, v := range held {
		g.sorted[next], g.rank[v], marked[v] = v, next, false
		next += step
	}
	g.held = held
}

func (g *graph) dequeue(v int32) {
	m := g.machine[v]
	if m == NoMachine {
		return
	}
	before, after := g.sides[back][v].machine, g.sides[ahead][v].machine
	g.sides[ahead][before].machine, g.sides[back][after].machine = after, before
	g.queues[m] = slices.Delete(g.queues[m], int(g.slot[v]), int(g.slot[v])+1)
	for _, later := range g.queues[m][g.slot[v]:] {
		g.slot[later]--
	}
}

func (g *graph) enqueue(v, choice, slot int32) {
	chosen := g.Operations[v].Choices[choice]
	m := int32(chosen.Machine)
	g.choice[v], g.machine[v], g.slot[v] = choice, m, slot
	before, after := g.none, g.none
	if m != NoMachine {
		before, after = g.at(m, slot-1), g.at(m, slot)
		for _, later := range g.queues[m][slot:] {
			g.slot[later]++
		}
		g.queues[m] = slices.Insert(g.queues[m], int(slot), v)
	}
	g.sides[ahead][before].machine, g.sides[back][after].machine = v, v
	g.sides[back][v].machine, g.sides[back][v].duration = before, chosen.Duration
	g.sides[ahead][v].machine, g.sides[ahead][v].duration = after, chosen.Duration
}

// at returns the operation in a machine's slot, or none.
func (g *graph) at(m, slot int32) int32 {
	if queue := g.queues[m]; uint(slot) < uint(len(queue)) {
		return queue[slot]
	}
	return g.none
}

// mayPass reports that no link that way from v leads to w, so that v can pass w without closing a loop.
func (g *graph) mayPass(way int, v, w int32) bool {
	s := &g.sides[way][v]
	return g.apart(way, s.job, w) && (!s.more || !slices.ContainsFunc(g.more[way][v], func(a arc) bool { return !g.apart(way, a.other, w) }))
}

// apart is true only if no path goes that way from x to w.
func (g *graph) apart(way int, x, w int32) bool {
	onward, inward := g.sides[way], g.sides[1-way]
	return x == g.none || x != w && ((g.rank[x] > g.rank[w]) == (way == ahead) ||
		onward[x].reach-onward[x].duration < onward[w].reach || inward[w].reach-inward[w].duration < inward[x].reach)
}
