// Package stn solves simple temporal networks: points in time joined by least
// distances. Start at [New].
//
// The work is linear where the arcs form no loop, and close to it otherwise.
package stn

// Arc requires time(To) - time(From) >= Min. A maximum distance is an arc in
// the other direction with the sign changed.
type Arc struct {
	From, To int
	Min      int64
}

// Network is a fixed set of arcs between points numbered from 0.
type Network struct {
	arcs  []Arc
	first []int32 // out[first[v]:first[v+1]] are the arcs that leave v
	out   []int32
	// order lists the points so that arcs between components run forwards.
	order     []int32
	component []int32
}

// New returns the network of the given arcs, which it keeps.
func New(points int, arcs []Arc) *Network {
	n := &Network{arcs: arcs, first: make([]int32, points+2), out: make([]int32, len(arcs))}
	for _, a := range arcs {
		n.first[a.From+2]++
	}
	for v := 2; v < len(n.first); v++ {
		n.first[v] += n.first[v-1]
	}
	for k, a := range arcs {
		n.out[n.first[a.From+1]] = int32(k)
		n.first[a.From+1]++
	}
	n.first = n.first[:points+1]
	n.sortComponents()
	return n
}

// Components labels each point so that two points have the same label exactly
// when a loop joins them, and no arc leads to a lower label. The slice is shared.
func (n *Network) Components() []int32 { return n.component }

// Order lists the points by rising component and, within one, as far as
// possible along the arcs that are not negative. The slice is shared.
func (n *Network) Order() []int32 { return n.order }

// Solution is the earliest time of each point.
type Solution struct {
	Times []int64
	// Driver is the arc that sets each point's time, or -1 if its own bound does.
	Driver []int32
}

// Earliest returns the least times that satisfy the arcs and are not below
// from. If there are none it returns instead, in order, the arcs of a loop whose
// distances add up to more than 0: a negative cycle of the distance graph.
func (n *Network) Earliest(from []int64) (solution Solution, cycle []int) {
	s := newSearch(n, from)
	for lo := 0; lo < len(n.order); {
		hi := lo + 1
		for hi < len(n.order) && n.component[n.order[hi]] == n.component[n.order[lo]] {
			hi++
		}
		if cycle := s.settle(n.order[lo:hi]); cycle != nil {
			return Solution{}, cycle
		}
		lo = hi
	}
	return s.Solution, nil
}

func (n *Network) leaving(v int32) []int32 { return n.out[n.first[v]:n.first[v+1]] }

// sortComponents fills component and order.
func (n *Network) sortComponents() {
	var count int32
	n.component, count = n.strongComponents(func(Arc) bool { return true })
	points := make([]int32, len(n.component))
	for v := range points {
		points[v] = int32(v)
	}
	if int(count) < len(points) {
		rank, ranks := n.strongComponents(func(a Arc) bool { return a.Min >= 0 })
		points = sortByLabel(points, rank, ranks)
	}
	n.order = sortByLabel(points, n.component, count)
}

// sortByLabel is a stable counting sort.
func sortByLabel(points, label []int32, labels int32) []int32 {
	next := make([]int32, labels+1)
	for _, v := range points {
		next[label[v]+1]++
	}
	for c := range labels {
		next[c+1] += next[c]
	}
	sorted := make([]int32, len(points))
	for _, v := range points {
		sorted[next[label[v]]] = v
		next[label[v]]++
	}
	return sorted
}

// strongComponents is Tarjan's algorithm over the arcs that keep admits. It does
// not recurse, because a chain may be as long as the project.
func (n *Network) strongComponents(keep func(Arc) bool) (label []int32, count int32) {
	points := int32(len(n.first) - 1)
	label = make([]int32, points) // counts from 1 until the end; 0 while undecided
	index, low, cursor := make([]int32, points), make([]int32, points), make([]int32, points)
	var path, open []int32
	var visited int32
	enter := func(v int32) {
		visited++
		index[v], low[v], cursor[v] = visited, visited, n.first[v]
		path, open = append(path, v), append(open, v)
	}
	for root := points - 1; root >= 0; root-- {
		if index[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			v := path[len(path)-1]
			if cursor[v] < n.first[v+1] {
				arc := n.arcs[n.out[cursor[v]]]
				cursor[v]++
				switch w := int32(arc.To); {
				case !keep(arc):
				case index[w] == 0:
					enter(w)
				case label[w] == 0:
					low[v] = min(low[v], index[w])
				}
				continue
			}
			path = path[:len(path)-1]
			if low[v] < index[v] {
				parent := path[len(path)-1]
				low[parent] = min(low[parent], low[v])
				continue
			}
			for count++; label[v] == 0; open = open[:len(open)-1] {
				label[open[len(open)-1]] = count
			}
		}
	}
	for v := range label {
		label[v] = count - label[v]
	}
	return label, count
}
