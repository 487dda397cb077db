package authoring

import (
	"math/rand/v2"
	"slices"
	"testing"

	spec "github.com/tenon/tenon/generated/course"
)

func TestCyclesAreFoundExactlyWhenAnAddedPrerequisiteIsInOne(t *testing.T) {
	const tags = 7
	random := rand.New(rand.NewPCG(1, 2))
	name := func(i int) string { return string(rune('a' + i)) }
	for range 2000 {
		all, added := map[string][]spec.Prerequisite{}, map[string][]spec.Prerequisite{}
		var reaches [tags][tags]bool
		var edges [][2]int
		for i := range random.IntN(12) {
			from, to := random.IntN(tags), random.IntN(tags)
			all[name(from)], reaches[from][to] = append(all[name(from)], spec.Prerequisite{Tag: name(to)}), true
			if i%2 == 0 {
				added[name(from)], edges = append(added[name(from)], spec.Prerequisite{Tag: name(to)}), append(edges, [2]int{from, to})
			}
		}
		for n := range tags * tags * tags {
			via, from, to := n/tags/tags, n/tags%tags, n%tags
			reaches[from][to] = reaches[from][to] || reaches[from][via] && reaches[via][to]
		}
		cycles := findCycles(all, added)
		if want := slices.ContainsFunc(edges, func(edge [2]int) bool { return reaches[edge[1]][edge[0]] }); want != (cycles != nil) {
			t.Fatalf("got %v for %v in %v", cycles, added, all)
		}
		for _, cycle := range cycles {
			for i, tag := range cycle[1:] {
				if cycle[0] != cycle[len(cycle)-1] || !slices.ContainsFunc(all[cycle[i]], func(p spec.Prerequisite) bool { return p.Tag == tag }) {
					t.Fatalf("%v is no cycle of %v", cycle, all)
				}
			}
		}
	}
}
