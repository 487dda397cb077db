// Package stn solves simple temporal networks: points in time joined by least
// distances. Start at [New].
//
// The work is linear where the arcs form no loop, and close to it otherwise.
package stn

import "slices"

// Arc requires time(To) - time(From) >= Min. A maximum distance is an arc in
// the other direction with the sign changed.
type Arc struct {
	From, To int
	Min      int64
}

// Network is a fixed set of arcs between points, both numbered from 0.
type Network struct {
	arc func(k int) Arc
	// Out has the arcs that leave each point.
	Out Lists
	// Component is the same for two points exactly when a loop joins them, and no arc leads to a lower one.
	Component []int32
	// Components has the points of each, as far as possible along the arcs that are not negative.
	Components Lists
}

// Lists holds a list of numbers for each of some keys. Items has them all, by key.
type Lists struct{ first, Items []int32 }

// At returns the list of a key.
func (l Lists) At(key int) []int32 { return l.Items[l.first[key]:l.first[key+1]] }

// Len returns the number of keys.
func (l Lists) Len() int { return len(l.first) - 1 }

// ListBy sorts the numbers below count into lists by key.
func ListBy(keys, count int, key func(int) int) Lists {
	first, items := make([]int32, keys+2), make([]int32, count)
	for k := range count {
		first[key(k)+2]++
	}
	for k := 2; k < len(first); k++ {
		first[k] += first[k-1]
	}
	for k := range count {
		at := &first[key(k)+1]
		items[*at] = int32(k)
		*at++
	}
	return Lists{first[:keys+1], items}
}

// New returns the network of so many points and arcs. It asks for an arc whenever it needs it.
func New(points, arcs int, arc func(k int) Arc) *Network {
	n := &Network{arc: arc, Out: ListBy(points, arcs, func(k int) int { return arc(k).From })}
	component, count := n.strongComponents(true)
	n.Component, n.Components = component, ListBy(count, points, func(v int) int { return int(component[v]) })
	if count < points {
		rank, _ := n.strongComponents(false)
		for c := range count {
			slices.SortStableFunc(n.Components.At(c), func(v, w int32) int { return int(rank[v] - rank[w]) })
		}
	}
	return n
}

// strongComponents is Tarjan's algorithm, with or without the negative arcs. It does
// not recurse, because a chain may be as long as the project.
func (n *Network) strongComponents(negative bool) (label []int32, count int) {
	points := n.Out.Len()
	label = make([]int32, points) // counts from 1 until the end; 0 while undecided
	index, low, scanned := make([]int32, points), make([]int32, points), make([]int32, points)
	var path, open []int
	var visited int32
	enter := func(v int) {
		visited++
		index[v], low[v], path, open = visited, visited, append(path, v), append(open, v)
	}
	for root := points - 1; root >= 0; root-- {
		if index[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			v := path[len(path)-1]
			if rest := n.Out.At(v)[scanned[v]:]; len(rest) > 0 {
				scanned[v]++
				switch arc := n.arc(int(rest[0])); {
				case arc.Min < 0 && !negative:
				case index[arc.To] == 0:
					enter(arc.To)
				case label[arc.To] == 0:
					low[v] = min(low[v], index[arc.To])
				}
			} else if path = path[:len(path)-1]; low[v] < index[v] {
				parent := path[len(path)-1]
				low[parent] = min(low[parent], low[v])
			} else {
				for count++; label[v] == 0; open = open[:len(open)-1] {
					label[open[len(open)-1]] = int32(count)
				}
			}
		}
	}
	for v := range label {
		label[v] = int32(count) - label[v]
	}
	return label, count
}
