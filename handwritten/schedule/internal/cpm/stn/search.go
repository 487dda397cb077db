package stn

import "slices"

// Earliest returns the least times that satisfy the arcs and are not below
// from. If there are none it returns instead, in order, the arcs of a loop whose
// distances add up to more than 0: a negative cycle of the distance graph.
//
// It is Bellman-Ford with Tarjan's subtree disassembly, run on one component
// at a time. Raising a point drops all that it drives from the tree, which
// spares stale scans and finds a cycle at the moment that it closes.
func (n *Network) Earliest(from []int64) (times []int64, cycle []int) {
	times, root := slices.Clone(from), int32(len(from))
	drivers, queued, t := make([]int, root), make([]bool, root), make(tree, root+1)
	var queue []int32
	for c := range n.Components.Len() {
		t[root].next, t[root].prev, queue = root, root, append(queue[:0], n.Components.At(c)...)
		for _, v := range queue {
			t.attach(v, root)
			queued[v] = true
		}
		for queue := queue; len(queue) > 0; queue = queue[1:] {
			v := queue[0]
			if queued[v] = false; t[v].depth == 0 {
				continue
			}
			for _, k := range n.Out.At(int(v)) {
				arc := n.arc(int(k))
				w := int32(arc.To)
				if times[v]+arc.Min <= times[w] {
					continue
				}
				if times[w], drivers[w] = times[v]+arc.Min, int(k); n.Component[w] != n.Component[v] {
					continue
				}
				if t.detach(w); t[v].depth == 0 {
					return nil, n.loopTo(arc.To, drivers)
				}
				if t.attach(w, v); !queued[w] {
					queued[w], queue = true, append(queue, w)
				}
			}
		}
	}
	return times, nil
}

// loopTo follows the drivers from a point back to itself.
func (n *Network) loopTo(last int, drivers []int) (cycle []int) {
	for v := last; cycle == nil || v != last; v = n.arc(drivers[v]).From {
		cycle = append(cycle, drivers[v])
	}
	slices.Reverse(cycle)
	return cycle
}

// tree is that of the drivers within a component, as a ring in preorder through an extra root. A depth of 0 means outside it.
type tree []struct{ next, prev, depth int32 }

func (t tree) attach(v, parent int32) {
	after := t[parent].next
	t[parent].next, t[after].prev = v, v
	t[v].prev, t[v].next, t[v].depth = parent, after, t[parent].depth+1
}

// detach takes v and its descendants out.
func (t tree) detach(v int32) {
	if t[v].depth == 0 {
		return
	}
	after := t[v].next
	for ; t[after].depth > t[v].depth; after = t[after].next {
		t[after].depth = 0
	}
	t[t[v].prev].next, t[after].prev, t[v].depth = after, t[v].prev, 0
}
