package shop

import (
	"math"
	"slices"
	"testing"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
)

// randomShop has forks, lags, releases, milestones, and jobs that come back to a machine.
func randomShop(random *effort.Rand, operations int) *Shop {
	s := &Shop{Machines: 1 + random.Below(3), Operations: make([]Operation, operations)}
	for v := range s.Operations {
		if random.Percent(20) {
			s.Operations[v].Release = random.Below64(12)
		}
		for range 1 + random.Below(2) {
			choice := Choice{random.Below(s.Machines), random.Below64(8)}
			if choice.Duration == 0 || random.Percent(5) {
				choice.Machine = NoMachine
			}
			s.Operations[v].Choices = append(s.Operations[v].Choices, choice)
		}
		for v > 0 && random.Percent(45) {
			s.Links = append(s.Links, Link{random.Below(v), v, max(0, random.Below64(8)-5)})
		}
	}
	return s
}

func check(t *testing.T, s *Shop, plan Plan) {
	t.Helper()
	chosen := func(v int) Choice { return s.Operations[v].Choices[plan.Choices[v]] }
	var makespan int64
	for v, start := range plan.Starts {
		makespan = max(makespan, start+chosen(v).Duration)
		if start < s.Operations[v].Release {
			t.Fatalf("%d starts before its release in %+v of %+v", v, plan, s)
		}
		for w, other := range plan.Starts[:v] {
			if m := chosen(v).Machine; m != NoMachine && m == chosen(w).Machine && start < other+chosen(w).Duration && other < start+chosen(v).Duration {
				t.Fatalf("%d and %d overlap in %+v of %+v", v, w, plan, s)
			}
		}
	}
	for _, link := range s.Links {
		if plan.Starts[link.To] < plan.Starts[link.From]+chosen(link.From).Duration+link.Lag {
			t.Fatalf("%+v is broken in %+v of %+v", link, plan, s)
		}
	}
	if makespan != plan.Makespan {
		t.Fatalf("the makespan is %d in %+v", makespan, plan)
	}
}

// optimum tries every order and choice.
func optimum(s *Shop, ends, free []int64) int64 {
	if !slices.Contains(ends, -1) {
		return slices.Max(ends)
	}
	best := int64(math.MaxInt64)
	for v, operation := range s.Operations {
		ready, possible := operation.Release, ends[v] < 0
		for _, link := range s.Links {
			if link.To == v {
				ready, possible = max(ready, ends[link.From]+link.Lag), possible && ends[link.From] >= 0
			}
		}
		for _, choice := range operation.Choices {
			if !possible {
				break
			}
			ends, free := slices.Clone(ends), slices.Clone(free)
			if ends[v] = ready + choice.Duration; choice.Machine != NoMachine {
				ends[v] = max(ready, free[choice.Machine]) + choice.Duration
				free[choice.Machine] = ends[v]
			}
			best = min(best, optimum(s, ends, free))
		}
	}
	return best
}

func TestSmallShopsAgainstEnumeration(t *testing.T) {
	random, proved := effort.Rand(1), 0
	const shops = 400
	for range shops {
		s := randomShop(&random, 6)
		want := optimum(s, slices.Repeat([]int64{-1}, 6), make([]int64, s.Machines))
		plan := New(s, random.Fork()).Run(&effort.Meter{Limit: 2e7}, want)
		check(t, s, plan)
		bound := LowerBound(s, 0, want+random.Below64(9), &effort.Meter{Limit: 1e6})
		if plan.Makespan != want || bound > want {
			t.Fatalf("got %d, bound %d, want %d for %+v", plan.Makespan, bound, want, s)
		}
		if bound == want {
			proved++
		}
	}
	if proved < shops/2 {
		t.Errorf("the bound proved only %d of %d", proved, shops)
	}
}

func TestEveryStepOfAWalkIsAPlan(t *testing.T) {
	random := effort.Rand(2)
	for range 60 {
		s := randomShop(&random, 40)
		search, other := New(s, random.Fork()), New(s, random.Fork())
		for step := range int64(300) {
			search.Run(&effort.Meter{Limit: 1}, 0)
			if step%100 == 50 {
				search.Offer(other.Run(&effort.Meter{Limit: 1e5}, 0), &effort.Meter{})
			}
			check(t, s, search.walk.plan())
		}
	}
}
