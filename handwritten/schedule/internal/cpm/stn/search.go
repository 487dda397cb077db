package stn

import "slices"

// search is Bellman-Ford with Tarjan's subtree disassembly, run on one component
// at a time. Raising a point drops all that it drives from the tree, which
// spares stale scans and finds a cycle at the moment that it closes.
type search struct {
	Solution
	net *Network
	// The tree of drivers within the component is a ring in preorder, through
	// an extra root point. A depth of 0 means outside the tree.
	next, prev, depth []int32
	queued            []bool
	queue             []int32
}

func newSearch(n *Network, from []int64) *search {
	size := len(from) + 1
	s := &search{
		Solution: Solution{Times: slices.Clone(from), Driver: make([]int32, len(from))},
		net:      n,
		next:     make([]int32, size), prev: make([]int32, size), depth: make([]int32, size),
		queued: make([]bool, size),
	}
	for v := range s.Driver {
		s.Driver[v] = -1
	}
	return s
}

// settle fixes the times of one component and passes them on to later ones.
func (s *search) settle(points []int32) (cycle []int) {
	root := int32(len(s.Times))
	s.next[root], s.prev[root] = root, root
	s.queue = append(s.queue[:0], points...)
	for _, v := range points {
		s.attach(v, root)
		s.queued[v] = true
	}
	for head := 0; head < len(s.queue); head++ {
		if head > len(points) {
			s.queue, head = s.queue[:copy(s.queue, s.queue[head:])], 0
		}
		v := s.queue[head]
		if s.queued[v] = false; s.depth[v] == 0 {
			continue
		}
		if cycle := s.scan(v); cycle != nil {
			return cycle
		}
	}
	return nil
}

func (s *search) scan(v int32) (cycle []int) {
	for _, k := range s.net.leaving(v) {
		arc := s.net.arcs[k]
		w, t := int32(arc.To), s.Times[v]+arc.Min
		if t <= s.Times[w] {
			continue
		}
		if s.net.component[w] == s.net.component[v] {
			if s.detach(w); s.depth[v] == 0 {
				return s.cycleThrough(k)
			}
			s.attach(w, v)
			if !s.queued[w] {
				s.queued[w], s.queue = true, append(s.queue, w)
			}
		}
		s.Times[w], s.Driver[w] = t, k
	}
	return nil
}

func (s *search) attach(v, parent int32) {
	after := s.next[parent]
	s.next[parent], s.prev[v], s.next[v], s.prev[after] = v, parent, after, v
	s.depth[v] = s.depth[parent] + 1
}

// detach takes v and its descendants out of the tree.
func (s *search) detach(v int32) {
	if s.depth[v] == 0 {
		return
	}
	after := s.next[v]
	for ; s.depth[after] > s.depth[v]; after = s.next[after] {
		s.depth[after] = 0
	}
	s.next[s.prev[v]], s.prev[after], s.depth[v] = after, s.prev[v], 0
}

// cycleThrough returns the loop that an arc closes from a point to its ancestor.
func (s *search) cycleThrough(closing int32) []int {
	arcs := s.net.arcs
	cycle := []int{int(closing)}
	for v := arcs[closing].From; v != arcs[closing].To; v = arcs[s.Driver[v]].From {
		cycle = append(cycle, int(s.Driver[v]))
	}
	slices.Reverse(cycle)
	return cycle
}
