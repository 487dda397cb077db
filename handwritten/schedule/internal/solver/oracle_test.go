package solver

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenon/tenon/handwritten/schedule/internal/check"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// tinyProblem draws a problem with every feature, small enough to enumerate.
func tinyProblem(seed uint64) *model.Problem {
	r := rand.New(rand.NewPCG(seed, 1))
	n, p := 2+r.IntN(3), &model.Problem{Deadline: model.At(4 + r.Int64N(5))}
	sometimes := func(oneIn int, t model.Time) model.Limit {
		if r.IntN(oneIn) == 0 {
			return model.At(t)
		}
		return model.Limit{}
	}
	for range 1 + r.IntN(3) {
		p.Resources = append(p.Resources, model.Resource{Capacity: 2 + r.Int64N(3)})
		if r.IntN(4) == 0 {
			p.Resources[len(p.Resources)-1] = model.Resource{Capacity: int64(n) + r.Int64N(3), Budget: true}
		}
	}
	replanned, maxModes := r.IntN(3) == 0, 1+r.IntN(3)
	for range n {
		a := model.Activity{Release: sometimes(5, r.Int64N(4)).Time, Deadline: sometimes(8, 3+r.Int64N(6)), Fixed: sometimes(12, r.Int64N(5))}
		for range 1 + r.IntN(maxModes) {
			mode := model.Mode{Duration: r.Int64N(4)}
			for resource := range p.Resources {
				mode.Demands = append(mode.Demands, model.Demand{Resource: resource, Amount: r.Int64N(4)})
			}
			a.Modes = append(a.Modes, mode)
		}
		if replanned && r.IntN(5) > 0 {
			a.Previous, a.PreviousMode = model.At(r.Int64N(6)), r.IntN(len(a.Modes))
		}
		p.Activities = append(p.Activities, a)
	}
	for range r.IntN(n + 1) {
		l := model.Link{From: r.IntN(n), To: r.IntN(n), Type: model.LinkType(r.IntN(4)), Lag: r.Int64N(5) - 3}
		l.MaxLag = sometimes(3, l.Lag+r.Int64N(4))
		p.Links = append(p.Links, l)
	}
	for range r.IntN(5) - 2 {
		p.Projects = append(p.Projects, model.Project{Activities: r.Perm(n)[:1+r.IntN(n)], Due: r.Int64N(6), Weight: r.Int64N(4)})
	}
	if slices.ContainsFunc(p.Activities, func(a model.Activity) bool { return a.Previous.Set }) {
		p.Target = sometimes(2, r.Int64N(10))
	}
	return p
}

// rank is a plan's lateness, makespan down to the target, movement, and makespan down to the previous one.
func rank(p *model.Problem, plan model.Plan) []int64 {
	score := []int64{0, p.Target.Time, 0, 0}
	end := func(i int) model.Time { return plan.Starts[i] + p.Activities[i].Modes[plan.Modes[i]].Duration }
	for i, a := range p.Activities {
		if score[1], score[3] = max(score[1], end(i)), max(score[3], end(i)); !a.Previous.Set {
			continue
		}
		score[3] = max(score[3], a.Previous.Time+a.Modes[a.PreviousMode].Duration)
		if shift := plan.Starts[i] - a.Previous.Time; shift != 0 || a.PreviousMode != plan.Modes[i] {
			score[2] += p.MoveCost() + max(shift, -shift)
		}
	}
	for _, g := range p.Projects {
		last := slices.MaxFunc(g.Activities, func(a, b int) int { return cmp.Compare(end(a), end(b)) })
		score[0] += g.Weight * max(end(last)-g.Due, 0)
	}
	return score
}

// enumerate returns the best rank of any plan that ends by horizon, or nil.
func enumerate(p *model.Problem, horizon model.Time) (best []int64) {
	prefixes := make([]*model.Problem, len(p.Activities))
	for i := range prefixes {
		prefixes[i] = &model.Problem{Activities: p.Activities[:i+1], Resources: p.Resources, Deadline: p.Deadline}
		prefixes[i].Links = slices.DeleteFunc(slices.Clone(p.Links), func(l model.Link) bool { return max(l.From, l.To) > i })
	}
	var extend func(plan model.Plan)
	extend = func(plan model.Plan) {
		i := len(plan.Starts)
		if i == len(p.Activities) {
			if score := rank(p, plan); best == nil || slices.Compare(score, best) < 0 {
				best = score
			}
			return
		}
		for m, mode := range p.Activities[i].Modes {
			for start := model.Time(0); start+mode.Duration <= horizon; start++ {
				longer := model.Plan{Starts: append(plan.Starts, start), Modes: append(plan.Modes, m)}
				if check.Plan(prefixes[i], longer) == nil {
					extend(longer)
				}
			}
		}
	}
	extend(model.Plan{Starts: make([]model.Time, 0, 8), Modes: make([]int, 0, 8)})
	return best
}

func TestAgreesWithEnumeration(t *testing.T) {
	counts := map[Status]int{}
	for seed := range uint64(trials(400)) {
		p := tinyProblem(seed)
		want, got := enumerate(p, p.Deadline.Time), solve(t, p, &Options{Seed: seed, Work: 50_000_000})
		counts[got.Status]++
		switch {
		case want == nil && got.Status == Infeasible:
			verifyFault(t, seed, p, got.Fault)
		case want == nil || got.Status == Infeasible || got.Status == Unknown:
			t.Fatalf("seed %d: status %v, but the best rank is %v\n%+v", seed, got.Status, want, p)
		case !slices.Equal(rank(p, got.Plan), want):
			t.Fatalf("seed %d: rank %v, want %v\n%+v\n%+v", seed, rank(p, got.Plan), want, p, got)
		case !p.Target.Set && (got.Status != Optimal || got.LowerBound != got.Makespan):
			t.Fatalf("seed %d: not proved: %+v", seed, got)
		case p.Target.Set:
			exact := *p
			exact.Target = model.Limit{}
			if least := enumerate(&exact, p.Deadline.Time)[1]; got.LowerBound > least || got.Status == Optimal && got.Makespan != least {
				t.Fatalf("seed %d: %+v, but the least makespan is %d", seed, got, least)
			}
		}
	}
	if counts[Optimal] < 100 || counts[Infeasible] < 50 {
		t.Errorf("the problems drawn are too one-sided: %v", counts)
	}
}

// verifyFault requires that the part named has no plan and, where the solver cut
// it down by search, that it has one without any one of its activities.
func verifyFault(t *testing.T, seed uint64, p *model.Problem, fault *model.Fault) {
	t.Helper()
	part := func(f model.Fault) *model.Problem {
		return (&cutter{problem: p, fault: &f, index: make([]int, len(p.Activities))}).part()
	}
	describe := fmt.Sprintf("seed %d: %+v of %+v", seed, fault, p)
	if !fault.Minimal || len(fault.Activities) == 0 {
		t.Fatalf("not cut down: %s", describe)
	}
	if len(fault.Activities) <= 3 && enumerate(part(*fault), 10) != nil || solve(t, part(*fault), nil).Status != Infeasible {
		t.Fatalf("the fault has a plan: %s", describe)
	}
	for k := range fault.Activities {
		smaller := *fault
		smaller.Activities = slices.Delete(slices.Clone(fault.Activities), k, k+1)
		if fault.Kind == model.FaultCombination && solve(t, part(smaller), &Options{FirstPlan: true}).Status == Infeasible {
			t.Fatalf("activity %d is not needed: %s", fault.Activities[k], describe)
		}
	}
}

// describeFault prints empty and nil lists alike.
func describeFault(f *model.Fault) string { return fmt.Sprintf("%+v", f) }
