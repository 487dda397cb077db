package htn

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// node is an item's place in the search, or a step that the domain supplied.
// Its int64 fields change only through the trail.
type node struct {
	item   *Item
	action *Call
	parent *node
	// index is its place in search.nodes, which is the order of the request.
	index int64
	// options holds the steps of each method; supplied, those from the domain.
	options  [][]*node
	supplied []*node
	ordered  bool
	// next is the following step of an ordered method.
	next *node
	// guard is what the node's method needs when its first step starts.
	guard []fluent.Condition
	// touches is set if a fluent appears anywhere within it.
	touches bool

	waiting  int64 // predecessors not yet finished, plus one until its method is chosen
	open     int64 // steps not yet finished
	choice   int64 // 1 + the index of the chosen method; past the methods for the call
	started  int64
	finished int64
	earliest int64
	// before and after link the list of ready nodes.
	before, after int64
}

// chosen returns the steps that the node is broken into so far.
func (n *node) chosen() []*node {
	if method := n.method(); method != nil {
		return n.options[n.choice-1]
	}
	return n.supplied
}

func (n *node) method() *Method {
	if n.choice == 0 || int(n.choice) > len(n.options) {
		return nil
	}
	return &n.item.Methods[n.choice-1]
}

// owner is the nearest item that the node is part of.
func (n *node) owner() *Item {
	for n.item == nil {
		n = n.parent
	}
	return n.item
}

// slot gathers what waits for an id.
type slot struct {
	waiters []*node
	done    int64
	begun   *node
}

// use is one entry of the sequence in which primitive steps were planned.
type use struct {
	node *node
	// within is the outermost node whose guard is among the conditions.
	within *node
	fluent.Use
}

// trail records changes so that they can be undone. Those before the first mark never are.
type trail struct {
	changes []change
	marked  bool
}

type change struct {
	field *int64
	old   int64
}

func (t *trail) set(field *int64, value int64) {
	if t.marked {
		t.changes = append(t.changes, change{field, *field})
	}
	*field = value
}

func (t *trail) add(field *int64, delta int64) { t.set(field, *field+delta) }

func (t *trail) mark() int {
	t.marked = true
	return len(t.changes)
}

func (t *trail) undo(mark int) {
	for _, c := range slices.Backward(t.changes[mark:]) {
		*c.field = c.old
	}
	t.changes = t.changes[:mark]
}

// plant makes the nodes of a list of items.
func (s *search) plant(items []*Item, parent *node, ordered bool) []*node {
	block, nodes := make([]node, len(items)), make([]*node, len(items))
	for i, item := range items {
		n := &block[i]
		*n = node{item: item, parent: parent, index: int64(len(s.nodes)), waiting: 1 + int64(len(item.After)), earliest: item.Release}
		nodes[i], s.nodes = n, append(s.nodes, n)
		if ordered && i > 0 {
			nodes[i-1].next = n
			n.waiting++
		}
		for _, before := range item.After {
			s.slots[before].waiters = append(s.slots[before].waiters, n)
		}
		n.touches = len(item.Requires)+len(item.Effects) > 0 || item.Call != nil
		for _, method := range item.Methods {
			steps := s.plant(method.Steps, n, method.Ordered)
			n.options = append(n.options, steps)
			n.touches = n.touches || len(method.Requires) > 0
			for _, step := range steps {
				n.touches = n.touches || step.touches
			}
		}
	}
	return nodes
}

// release ends one of the waits of n, at the given time.
func (s *search) release(n *node, at int64) {
	if at > n.earliest {
		s.trail.set(&n.earliest, at)
	}
	if s.trail.add(&n.waiting, -1); n.waiting == 0 {
		s.makeReady(n)
	}
}

func (s *search) makeReady(n *node) {
	switch {
	case n.touches:
		head := s.nodes[0]
		s.trail.set(&n.after, head.after)
		s.trail.set(&s.nodes[head.after].before, n.index)
		s.trail.set(&n.before, 0)
		s.trail.set(&head.after, n.index)
	case len(n.options) > 1:
		s.undecided.push(&s.trail, n)
	default:
		s.plain.push(&s.trail, n)
	}
}

// take removes n from the list of ready nodes.
func (s *search) take(n *node) {
	if n.touches {
		s.trail.set(&s.nodes[n.before].after, n.after)
		s.trail.set(&s.nodes[n.after].before, n.before)
	}
}

// finish marks n as planned, and frees what waited for it.
func (s *search) finish(n *node, at int64) {
	s.trail.set(&n.finished, 1)
	s.history ^= mix(n.index, n.choice)
	s.close(n, at)
	if n.next != nil {
		s.release(n.next, at)
	}
	parent := n.parent
	if at > parent.earliest {
		s.trail.set(&parent.earliest, at)
	}
	if s.trail.add(&parent.open, -1); parent.open == 0 && parent.item != nil {
		s.finish(parent, parent.earliest)
	}
}

// close frees what waits for n, or for a step of a method that n did not choose.
func (s *search) close(n *node, at int64) {
	if slot := &s.slots[n.item.Slot]; slot.done == 0 {
		s.trail.set(&slot.done, 1)
		for _, waiter := range slot.waiters {
			s.release(waiter, at)
		}
	}
	for _, steps := range n.options {
		for _, step := range steps {
			if step.finished == 0 {
				s.close(step, at)
			}
		}
	}
}

// mix gives each pair of numbers its own random-looking bits.
func mix(a, b int64) uint64 {
	x := uint64(a)*0x9e3779b97f4a7c15 + uint64(b)*0xc2b2ae3d27d4eb4f + 1
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// queue is a first-in, first-out list whose changes the trail can undo.
type queue struct {
	nodes      []*node
	head, tail int64
}

func (q *queue) push(t *trail, n *node) {
	q.nodes = append(q.nodes[:q.tail], n)
	t.add(&q.tail, 1)
}

func (q *queue) peek() *node {
	if q.head == q.tail {
		return nil
	}
	return q.nodes[q.head]
}

func (q *queue) pop(t *trail) *node {
	n := q.peek()
	if n != nil {
		t.add(&q.head, 1)
	}
	return n
}
