package shop

import (
	"math"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
)

// A move may not be undone for a number of steps drawn from [tenure, tenure+spread).
const (
	orderTenure, orderSpread   = 3, 9
	choiceTenure, choiceSpread = 5, 5
)

// move puts an operation in a slot of the machine of one of its choices.
type move struct {
	operation, choice, slot int32
}

// tabu is a walk from plan to plan that may not undo its recent moves.
type tabu struct {
	*graph
	random effort.Rand
	step   int32
	// forbidden holds, by a hash, the step until which one operation may not come before
	// another, or take a choice. Two that share an entry only forbid a little more.
	forbidden [1 << 12]int32
	// record is the makespan that a forbidden move must promise to beat.
	record int64
	// thrift is how many quarters of the work that a move adds to the shop count against it.
	thrift int64

	path []int32
	// best is the best move offered in this step, among ties equals, and fallback any one of the forbidden.
	best, fallback move
	estimate       int64
	ties, refused  int
}

// advance makes the best move, and returns the work done, or 0 if there is no move.
func (t *tabu) advance() int {
	t.step++
	t.estimate, t.ties, t.refused = math.MaxInt64, 0, 0
	t.findPath()
	work := 20 * len(t.path)
	for end := len(t.path); end > 0; {
		start := end - 1
		for start > 0 && t.sides[ahead][t.path[start]].machine == t.path[start-1] {
			start--
		}
		if end-start > 1 {
			t.offerBlock(t.path[end-1], t.path[start])
		}
		end = start
	}
	for _, v := range t.path {
		if len(t.Operations[v].Choices) > 1 {
			work += t.offerMachines(v)
		}
	}
	if t.ties == 0 {
		if t.best = t.fallback; t.refused == 0 {
			return 0
		}
	}
	t.forbidUndoing(t.best)
	return work + t.move(t.best.operation, t.best.choice, t.best.slot)
}

// findPath lists a critical path from its end, choosing at random where it forks.
func (t *tabu) findPath() {
	heads := t.sides[back]
	v, forks := t.none, 0
	fork := func(next int32, critical bool) {
		if critical && next != t.none {
			if forks++; forks == 1 || t.random.Below(forks) == 0 {
				v = next
			}
		}
	}
	for _, last := range t.last {
		fork(last, heads[last].reach == t.makespan)
	}
	for t.path = t.path[:0]; forks > 0; {
		t.path, forks = append(t.path, v), 0
		s, more := &heads[v], t.more[back]
		start, at := s.reach-s.duration, v
		fork(s.machine, heads[s.machine].reach == start)
		fork(s.job, heads[s.job].reach+s.lag == start)
		if s.more {
			for _, a := range more[at] {
				fork(a.other, heads[a.other].reach+a.lag == start)
			}
		}
	}
}

// offerBlock offers the N7 moves of a run of critical operations on one machine: an inner
// one to either end, and either end inwards. An end that opens or closes the plan gains nothing.
func (t *tabu) offerBlock(first, last int32) {
	for way, ends := range [2][2]int32{back: {first, last}, ahead: {last, first}} {
		if s := &t.sides[way][ends[0]]; s.reach > s.duration {
			t.offerEnd(way, ends[0], ends[1])
		}
	}
}

// stretch sums up operations that follow one another on a machine, so that a move's estimate
// takes constant time. Its outer side is that of the block's end, and it grows inwards.
type stretch struct {
	duration int64
	// inward and outward are the longest paths that enter by a link and leave at that side, and through the longest that does both by links.
	inward, outward, through int64
}

func (s stretch) then(inner stretch) stretch {
	return stretch{
		duration: s.duration + inner.duration,
		inward:   max(s.inward+inner.duration, inner.inward),
		outward:  max(s.outward, s.duration+inner.outward),
		through:  max(s.through, inner.through, s.inward+inner.outward),
	}
}

// between returns the longest path through a stretch that has those neighbours' reaches on its machine.
func (s stretch) between(outer, inner int64) int64 {
	return max(s.through, outer+s.outward, s.inward+inner, outer+s.duration+inner)
}

func (t *tabu) stretchOf(way int, v int32) stretch {
	duration, outer, inner := t.sides[way][v].duration, t.linked(way, v), t.linked(1-way, v)
	return stretch{duration, outer + duration, duration + inner, outer + duration + inner}
}

// offerEnd offers the moves that change which operation is at a block's end, which faces that way.
func (t *tabu) offerEnd(way int, end, farEnd int32) {
	outwards, inwards := t.sides[way], t.sides[1-way]
	outer, own := outwards[outwards[end].machine].reach, t.stretchOf(way, end)
	// The end passes the operations of passed, up to v; or v passes those and the end.
	var passed stretch
	endMoves := true
	for v, adjacent := end, true; v != farEnd; adjacent = false {
		v = inwards[v].machine
		next, inner := t.stretchOf(way, v), inwards[inwards[v].machine].reach
		if adjacent {
			passed = next
		} else {
			if estimate := next.then(own).then(passed).between(outer, inner); estimate <= t.estimate && t.mayPass(way, v, end) {
				t.offer(move{v, t.choice[v], t.slot[end]}, estimate)
			}
			passed = passed.then(next)
		}
		if estimate := passed.then(own).between(outer, inner); endMoves && estimate <= t.estimate {
			if endMoves = t.mayPass(1-way, end, v); endMoves {
				t.offer(move{end, t.choice[end], t.slot[v]}, estimate)
			}
		}
	}
}

// offerMachines offers the best slot on each other machine, of those that are sure to close no loop.
func (t *tabu) offerMachines(v int32) (work int) {
	heads, tails := t.sides[back], t.sides[ahead]
	head, tail := t.linked(back, v), t.linked(ahead, v)
	for c, choice := range t.Operations[v].Choices {
		work += 2
		least := head + choice.Duration + tail
		if int32(c) == t.choice[v] || least > t.estimate {
			continue
		}
		if choice.Machine == NoMachine {
			t.offer(move{v, int32(c), 0}, least)
			continue
		}
		if choice.Machine == int(t.machine[v]) {
			if choice.Duration < heads[v].duration {
				t.offer(move{v, int32(c), t.slot[v]}, t.makespan-heads[v].duration+choice.Duration)
			}
			continue
		}
		// Those that end by v's head, and have a longer tail, must stay before it.
		queue := t.queues[choice.Machine]
		slot, beyond := 0, len(queue)
		for slot < beyond {
			if middle := (slot + beyond) / 2; heads[queue[middle]].reach <= head && tails[queue[middle]].reach > tail {
				slot = middle + 1
			} else {
				beyond = middle
			}
		}
		best, bestSlot, start := int64(math.MaxInt64), 0, head
		for ; ; slot++ {
			work += 2
			rest := int64(0)
			if slot < len(queue) {
				rest = tails[queue[slot]].reach
			}
			if estimate := start + max(rest, tail); estimate < best {
				best, bestSlot = estimate, slot
			}
			if rest <= tail {
				break
			}
			start = max(head, heads[queue[slot]].reach)
		}
		work += 10
		if estimate := best + choice.Duration + t.thrift*(choice.Duration-heads[v].duration)/4; estimate <= t.estimate {
			t.offer(move{v, int32(c), int32(bestSlot)}, estimate)
		}
	}
	return work
}

// offer takes a move whose estimate is no worse than the best.
func (t *tabu) offer(m move, estimate int64) {
	if estimate > t.estimate {
		return
	}
	if (estimate >= t.record || m.choice != t.choice[m.operation]) && t.isForbidden(m) {
		if t.refused++; t.random.Below(t.refused) == 0 {
			t.fallback = m
		}
		return
	}
	if estimate < t.estimate {
		t.estimate, t.ties = estimate, 0
	}
	if t.ties++; t.ties == 1 || t.random.Below(t.ties) == 0 {
		t.best = m
	}
}

func (t *tabu) entry(a, b int32) *int32 {
	return &t.forbidden[(uint32(a)*0x9e3779b1+uint32(b))*0x85ebca6b>>20]
}

// passedBy returns the operations that a move within a machine passes, and whether it ends up after them.
func (t *tabu) passedBy(m move) (passed []int32, later bool) {
	queue, slot := t.queues[t.machine[m.operation]], t.slot[m.operation]
	if m.slot > slot {
		return queue[slot+1 : m.slot+1], true
	}
	return queue[m.slot:slot], false
}

func (t *tabu) orderEntry(v, w int32, later bool) *int32 {
	if later {
		return t.entry(w, v)
	}
	return t.entry(v, w)
}

func (t *tabu) isForbidden(m move) bool {
	if m.choice != t.choice[m.operation] {
		return *t.entry(m.operation, ^m.choice) > t.step
	}
	passed, later := t.passedBy(m)
	for _, w := range passed {
		if *t.orderEntry(m.operation, w, later) > t.step {
			return true
		}
	}
	return false
}

func (t *tabu) forbidUndoing(m move) {
	if m.choice != t.choice[m.operation] {
		*t.entry(m.operation, ^t.choice[m.operation]) = t.step + int32(choiceTenure+t.random.Below(choiceSpread))
		return
	}
	until := t.step + int32(orderTenure+t.random.Below(orderSpread))
	passed, later := t.passedBy(m)
	for _, w := range passed {
		*t.orderEntry(m.operation, w, !later) = until
	}
}
