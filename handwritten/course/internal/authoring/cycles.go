package authoring

import (
	"maps"
	"slices"

	spec "github.com/tenon/tenon/generated/course"
)

// findCycles returns, for each knot of tags that need each other, a chain of
// prerequisites that starts with one of the added ones and ends where it began.
func findCycles(all, added map[string][]spec.Prerequisite) (cycles [][]string) {
	knot, reported := knots(all), map[int]bool{}
	for _, tag := range slices.Sorted(maps.Keys(added)) {
		for _, entry := range added[tag] {
			if knot[entry.Tag] == knot[tag] && !reported[knot[tag]] {
				reported[knot[tag]] = true
				cycles = append(cycles, append([]string{tag}, shortestChain(all, knot, entry.Tag, tag)...))
			}
		}
	}
	return cycles
}

// knots numbers the strongly connected components of the gates, by Tarjan's algorithm.
func knots(gates map[string][]spec.Prerequisite) map[string]int {
	order, knot := map[string]int{}, map[string]int{}
	var open []string
	var visit func(tag string) int
	visit = func(tag string) int {
		start, earliest := len(open), len(order)+1
		order[tag], open = earliest, append(open, tag)
		for _, entry := range gates[tag] {
			if order[entry.Tag] == 0 {
				earliest = min(earliest, visit(entry.Tag))
			} else if knot[entry.Tag] == 0 {
				earliest = min(earliest, order[entry.Tag])
			}
		}
		if earliest == order[tag] {
			for _, member := range open[start:] {
				knot[member] = earliest
			}
			open = open[:start]
		}
		return earliest
	}
	for tag := range gates {
		if order[tag] == 0 {
			visit(tag)
		}
	}
	return knot
}

// shortestChain leads from one tag to another of the same knot, and includes both.
func shortestChain(gates map[string][]spec.Prerequisite, knot map[string]int, from, to string) []string {
	previous := map[string]string{from: from}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, entry := range gates[queue[0]] {
			if _, reached := previous[entry.Tag]; !reached && knot[entry.Tag] == knot[from] {
				previous[entry.Tag], queue = queue[0], append(queue, entry.Tag)
			}
		}
	}
	chain := []string{to}
	for tag := to; tag != from; tag = previous[tag] {
		chain = append(chain, previous[tag])
	}
	slices.Reverse(chain)
	return chain
}
