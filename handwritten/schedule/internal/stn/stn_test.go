package stn

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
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
		got, cycle := New(len(from), arcs).Earliest(from)
		if want := relax(arcs, from); !slices.Equal(got.Times, want) || (cycle == nil) != (want != nil) {
			t.Fatalf("%v from %v: got %v and cycle %v, want %v", arcs, from, got.Times, cycle, want)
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

func lasting(durations ...model.Time) (activities []model.Activity) {
	for _, d := range durations {
		activities = append(activities, model.Activity{Modes: []model.Mode{{Duration: d}}})
	}
	return activities
}

func TestEarliestAndLatestTimes(t *testing.T) {
	p := &model.Problem{Activities: lasting(10, 10, 10, 2, 1), Links: []model.Link{
		{From: 0, To: 1, Lag: -5}, {From: 1, To: 2, Type: model.FF}, {From: 0, To: 3, Type: model.SF, Lag: 4}, {From: 4, To: 2, MaxLag: model.At(1)},
	}}
	p.Activities[3].Deadline = model.At(9)
	times, _ := Analyze(p, nil)
	starts, ends := times.Latest(times.Length)
	got, want := [][]model.Time{times.Starts, times.Ends, starts, ends}, [][]model.Time{{0, 5, 5, 2, 3}, {10, 15, 15, 4, 4}, {0, 5, 5, 7, 4}, {10, 15, 15, 9, 5}}
	if !reflect.DeepEqual(got, want) || times.Length != 15 {
		t.Errorf("got %v of length %d, want %v", got, times.Length, want)
	}
}

func TestOpenDurationsStretch(t *testing.T) {
	p := &model.Problem{Activities: lasting(6, 2), Links: []model.Link{{From: 0, To: 1, Type: model.FF}}}
	p.Activities[1].Modes = append(p.Activities[1].Modes, model.Mode{Duration: 5})
	open, _ := Analyze(p, nil)
	if short, _ := Analyze(p, []int{0, 0}); open.Starts[1] != 1 || short.Starts[1] != 4 {
		t.Errorf("starts at %d in any mode and %d in the short one", open.Starts[1], short.Starts[1])
	}
}

func TestFaultsFollowTheLinks(t *testing.T) {
	p := &model.Problem{Activities: lasting(1, 2, 3, 4), Links: []model.Link{{From: 0, To: 1}, {From: 3, To: 2}, {From: 1, To: 3}}, Deadline: model.At(11)}
	p.Activities[1].Release = 5
	want := &model.Fault{Kind: model.FaultDeadline, Activities: []int{1, 3, 2}, Links: []int{2, 1}, Releases: []int{1}, ProblemDeadline: true, Excess: 3, Minimal: true}
	if _, got := Analyze(p, nil); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	p.Links = append(p.Links, model.Link{From: 1, To: 2, MaxLag: model.At(3)})
	want = &model.Fault{Kind: model.FaultCycle, Activities: []int{1, 3, 2}, Links: []int{2, 1, 3}, Excess: 1, Minimal: true}
	if _, got := Analyze(p, nil); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// A quadratic method would not finish this.
func TestLongChainTiedBothWays(t *testing.T) {
	const n = 200_000
	p, order := &model.Problem{Activities: slices.Repeat(lasting(2), n)}, rand.New(rand.NewPCG(2, 2)).Perm(n)
	for k := 1; k < n; k++ {
		p.Links = append(p.Links, model.Link{From: order[k-1], To: order[k], MaxLag: model.At(1)})
	}
	p.Activities[order[n-1]].Release = 4 * n
	times, _ := Analyze(p, nil)
	if starts, _ := times.Latest(times.Length); times.Starts[order[0]] != n+3 || starts[order[0]] != 2*n+2 {
		t.Errorf("the first may start from %d to %d", times.Starts[order[0]], starts[order[0]])
	}
}
