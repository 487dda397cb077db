package stn

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// relax is the textbook algorithm. It returns nil if the times never settle.
func relax(arcs []Arc, from []int64) []int64 {
	times := slices.Clone(from)
	for range len(times) + 1 {
		before := slices.Clone(times)
		for _, a := range arcs {
			times[a.To] = max(times[a.To], times[a.From]+a.Min)
		}
		if slices.Equal(before, times) {
			return times
		}
	}
	return nil
}

func TestAgreesWithPlainRelaxation(t *testing.T) {
	r, loops := rand.New(rand.NewPCG(1, 1)), 0
	for range 3000 {
		from := make([]int64, 1+r.IntN(12))
		for v := range from {
			from[v] = r.Int64N(10)
		}
		arcs := make([]Arc, r.IntN(2*len(from)))
		for k := range arcs {
			arcs[k] = Arc{From: r.IntN(len(from)), To: r.IntN(len(from)), Min: r.Int64N(14) - 8}
		}
		got, cycle := New(len(from), len(arcs), func(k int) Arc { return arcs[k] }).Earliest(from)
		if want := relax(arcs, from); !slices.Equal(got, want) || (cycle == nil) != (want != nil) {
			t.Fatalf("%v from %v: got %v and cycle %v, want %v", arcs, from, got, cycle, want)
		}
		var length int64
		for at, k := range cycle {
			if length += arcs[k].Min; arcs[k].To != arcs[cycle[(at+1)%len(cycle)]].From {
				t.Fatalf("%v: %v is not a loop", arcs, cycle)
			}
		}
		if cycle != nil {
			if loops++; length <= 0 {
				t.Fatalf("%v: the loop %v fits", arcs, cycle)
			}
		}
	}
	if loops < 300 {
		t.Errorf("only %d networks had no solution", loops)
	}
}
