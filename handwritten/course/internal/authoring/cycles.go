package authoring

import (
	"maps"
	"slices"

	spec "github.com/tenon/tenon/generated/course"
)

// findCycles returns, for each group of tags that need each other, a chain of
// prerequisites that starts with one of the added ones and ends where it began.
func findCycles(all, added map[string][]spec.Prerequisite) (cycles [][]string) {
	component, reported := components(all), map[int]bool{}
	for _, tag := range slices.Sorted(maps.Keys(added)) {
		for _, entry := range added[tag] {
			if component[entry.Tag] == component[tag] && !reported[component[tag]] {
				reported[component[tag]] = true
				cycles = append(cycles, append([]string{tag}, shortestChain(all, component, entry.Tag, tag)...))
			}
		}
	}
	return cycles
}

// components numbers the strongly connected components of the gates, by Tarjan's algorithm.
func components(gates map[string][]spec.Prerequisite) map[string]int {
	order, component := map[string]int{}, map[string]int{}
	var open []string
	var visit func(tag string) int
	visit = func(tag string) int {
		start, earliest := len(open), len(order)+1
		order[tag], open = earliest, append(open, tag)
		for _, entry := range gates[tag] {
			if order[entry.Tag] == 0 {
				earliest = min(earliest, visit(entry.Tag))
			} else if component[entry.Tag] == 0 {
				earliest = min(earliest, order[entry.Tag])
			}
		}
		if earliest == order[tag] {
			for _, member := range open[start:] {
				component[member] = earliest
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
	return component
}

// shortestChain leads from one tag to another of the same component, and includes both.
func shortestChain(gates map[string][]spec.Prerequisite, component map[string]int, from, to string) []string {
	previous := map[string]string{from: from}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, entry := range gates[queue[0]] {
			if _, reached := previous[entry.Tag]; !reached && component[entry.Tag] == component[from] {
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
