package htn

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// node is an item's place in the search, or a step that the domain supplied.
type node struct {
	item   *Item
	action *Call
	parent *node
	// index is its place in search.nodes, which is the order of the request.
	index int
	// options are the ways to break it down, in the order in which they are tried.
	options []*option
	// next is the following step of an ordered method.
	next *node
	// touches is set if a fluent appears anywhere within the item of the problem that it is part of.
	touches bool
	due     int64

	// chosen is nil until it is broken down into steps. kept is the only choice left once a plan has been accepted.
	chosen, kept *option
	steps        []*node
	ordered      bool
	// guard is what the node's method needs when its first step starts.
	guard []fluent.Condition
	// waiting counts its predecessors that are not finished, plus one until its parent's method
	// is chosen. open counts its steps that are not finished.
	waiting, open     int
	started, finished bool
	earliest          int64
	// before and after link the ring of ready nodes.
	before, after *node
	// place is its index in the plan that was last written down.
	place int
}

// option is one of an item's methods or, without one, its call.
type option struct {
	method *Method
	index  int
	steps  []*node
}

// slot gathers what waits for an id.
type slot struct {
	waiters []*node
	done    bool
	begun   *node
}

func (i *Item) touchesFluents() bool {
	return len(i.Requires)+len(i.Effects) > 0 || i.Call != nil || slices.ContainsFunc(i.Methods, func(m Method) bool {
		return len(m.Requires) > 0 || slices.ContainsFunc(m.Steps, (*Item).touchesFluents)
	})
}

// plant makes the nodes of a list of items.
func (s *search) plant(items []*Item, parent *node, ordered bool) []*node {
	nodes := make([]*node, len(items))
	for i, item := range items {
		n := &node{item: item, parent: parent, index: len(s.nodes), waiting: 1 + len(item.After), earliest: item.Release}
		n.touches = parent.touches || parent == s.top && item.touchesFluents()
		if s.Due != nil {
			n.due = min(parent.due, s.Due(item))
		}
		if nodes[i], s.nodes = n, append(s.nodes, n); ordered && i > 0 {
			nodes[i-1].next = n
			n.waiting++
		}
		for _, before := range item.After {
			s.slots[before].waiters = append(s.slots[before].waiters, n)
		}
		for m, method := range item.Methods {
			n.options = append(n.options, &option{&item.Methods[m], m, s.plant(method.Steps, n, method.Ordered)})
		}
		if s.Rank != nil {
			slices.SortStableFunc(n.options, func(a, b *option) int { return cmp.Compare(s.Rank(item, a.index), s.Rank(item, b.index)) })
		}
		if item.Call != nil {
			n.options = append(n.options, &option{index: len(item.Methods)})
		}
	}
	return nodes
}

// release ends one of the waits of n, at the given time.
func (s *search) release(n *node, at int64) {
	set(s, &n.earliest, max(n.earliest, at))
	if set(s, &n.waiting, n.waiting-1); n.waiting == 0 {
		s.makeReady(n)
	}
}

func (s *search) makeReady(n *node) {
	switch {
	case n.touches:
		s.join(n, s.top.after)
		s.join(s.top, n)
	case len(n.options) > 1:
		s.push(&s.undecided, n)
	default:
		s.push(&s.plain, n)
	}
}

// join makes two nodes neighbours in the ring of ready nodes.
func (s *search) join(before, after *node) {
	set(s, &before.after, after)
	set(s, &after.before, before)
}

// finish marks n as planned, and frees what waited for it.
func (s *search) finish(n *node, at int64) {
	set(s, &n.finished, true)
	s.position.progress ^= digest(s, n)
	if s.close(n, at); n.next != nil {
		s.release(n.next, at)
	}
	parent := n.parent
	set(s, &parent.earliest, max(parent.earliest, at))
	if set(s, &parent.open, parent.open-1); parent.open == 0 && parent != s.top {
		s.finish(parent, parent.earliest)
	}
}

// close frees what waits for n, or for a step of a method that n did not choose.
func (s *search) close(n *node, at int64) {
	if slot := &s.slots[n.item.Slot]; !slot.done {
		set(s, &slot.done, true)
		for _, waiter := range slot.waiters {
			s.release(waiter, at)
		}
	}
	for _, o := range n.options {
		for _, step := range o.steps {
			if !step.finished {
				s.close(step, at)
			}
		}
	}
}

// breakDeadlock frees steps that wait for each other, so that the judge gets to see the loop and name it.
func (s *search) breakDeadlock(steps []*node) {
	for _, n := range steps {
		if n.waiting > 0 {
			set(s, &n.waiting, 1)
			s.release(n, 0)
		} else if !n.finished {
			s.breakDeadlock(n.steps)
		}
	}
}
