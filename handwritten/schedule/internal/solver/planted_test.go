package solver

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenon/tenon/handwritten/schedule/internal/check"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/exact"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// planted draws a plan, then a problem that it only just satisfies. grain is the
// size of a typical unit of time.
func planted(seed uint64, n int, grain model.Time) (*model.Problem, model.Solution) {
	r := rand.New(rand.NewPCG(seed, 2))
	p, plan, ends := &model.Problem{Resources: make([]model.Resource, 1+r.IntN(5))}, model.Solution{}, make([]model.Time, n)
	modes, dated, loops := 1+r.IntN(2)*r.IntN(4), r.IntN(2) == 0, r.IntN(2) == 0
	for k := range p.Resources {
		p.Resources[k].Budget = k > 0 && modes > 1 && r.IntN(2) == 0
	}
	for i := range n {
		var a model.Activity
		for range 1 + r.IntN(modes) {
			mode := model.Mode{Duration: r.Int64N(8 * grain)}
			for _, k := range r.Perm(len(p.Resources))[r.IntN(len(p.Resources)):] {
				mode.Demands = append(mode.Demands, model.Demand{Resource: k, Amount: 1 + r.Int64N(5)})
			}
			a.Modes = append(a.Modes, mode)
		}
		start, mode := 2*grain*model.Time(i)+r.Int64N(2*grain), r.IntN(len(a.Modes))
		plan.Starts, plan.Modes, ends[i] = append(plan.Starts, start), append(plan.Modes, mode), start+a.Modes[mode].Duration
		switch kind := r.IntN(15); {
		case !dated:
		case kind == 0:
			a.Release, a.Deadline = start, model.At(ends[i])
		case kind < 3:
			a.Release = max(start-r.Int64N(4*grain), 0)
		case kind < 5:
			a.Deadline = model.At(ends[i] + r.Int64N(4*grain))
		}
		p.Activities = append(p.Activities, a)
	}
	for range n {
		from := r.IntN(n - 1)
		l := model.Link{From: from, To: min(from+1+r.IntN(6), n-1), Type: model.LinkType(r.IntN(4))}
		at := map[bool][]model.Time{false: plan.Starts, true: ends}
		gap := at[l.Type.ToEnd()][l.To] - at[l.Type.FromEnd()][l.From]
		if l.Lag = min(gap, r.Int64N(2*grain)); loops && r.IntN(3) == 0 {
			l.MaxLag = model.At(gap + r.Int64N(2*grain))
		}
		p.Links = append(p.Links, l)
	}
	for range r.IntN(8) - 4 {
		p.Projects = append(p.Projects, model.Project{Activities: r.Perm(n)[:1+n/4], Due: r.Int64N(grain * model.Time(n)), Weight: 1 + r.Int64N(3)})
	}
	fitCapacities(p, plan, ends)
	plan.Ends, plan.Durations = ends, make([]model.Time, n)
	return p, plan
}

func fitCapacities(p *model.Problem, plan model.Solution, ends []model.Time) {
	for i, now := range plan.Starts {
		used := make([]int64, len(p.Resources))
		for j, a := range p.Activities[:i+1] {
			for _, d := range a.Modes[plan.Modes[j]].Demands {
				if r := &p.Resources[d.Resource]; r.Budget || now < ends[j] {
					used[d.Resource] += d.Amount
					r.Capacity = max(r.Capacity, used[d.Resource])
				}
			}
		}
	}
}

func evaluated(p *model.Problem, s model.Solution) Result {
	return Result{Status: Feasible, Solution: s, Evaluation: model.Evaluate(p, &s)}
}

func cost(r Result) []int64 { return []int64{r.Lateness, r.Makespan} }

var grains = []model.Time{1, 1, 7, 1_000_000_007}

// Clause learning alone must reach the cost that all methods together reach, so a
// clause that cuts off a plan shows as a worse result.
func TestClauseLearningAloneIsComplete(t *testing.T) {
	compared := 0
	for seed := range uint64(trials(150)) {
		p, plan := planted(seed, 6+int(seed%10), grains[seed%4])
		all := solve(t, p, &Options{Work: 10_000_000})
		if all.Status < Feasible || all.Status == Infeasible {
			t.Fatalf("seed %d: %v, but %v is a plan", seed, all.Status, plan)
		}
		network, meter := cpm.New(p), &effort.Meter{Limit: 10_000_000}
		early, _, _ := network.Earliest(nil)
		in, _ := instance.Compile(instance.Source{Network: network, Early: early})
		search := exact.New(in, in.Horizon, exact.LeastCost, meter)
		alone, rival, level := Result{}, (*instance.Solution)(nil), 0
		for s := search.Run(meter); s != nil || search.Exhausted() && rival != nil && level+1 < len(in.Levels); s = search.Run(meter) {
			if s == nil {
				search, level = exact.New(in, in.Horizon, exact.LeastCost, meter), level+1
			} else {
				rival = tighten(in, s, meter)
				dated, err := network.Date(in.Draft(rival))
				if err := cmp.Or(err, check.Solution(p, &dated)); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
				alone = evaluated(p, dated)
			}
			search.Beat(rival, level, meter)
		}
		order := slices.Compare(cost(alone), cost(all))
		if search.Exhausted() && (order > 0 || alone.Status == Unknown) || all.Status == Optimal && order < 0 {
			t.Fatalf("seed %d: alone %v, together %v (%v)", seed, cost(alone), cost(all), all.Status)
		}
		if search.Exhausted() && all.Status == Optimal {
			compared++
		}
	}
	if compared < trials(100) {
		t.Errorf("only %d problems were settled both ways", compared)
	}
}

func TestFindsPlantedPlansAndBoundsThem(t *testing.T) {
	for seed := range uint64(trials(40)) {
		p, plan := planted(seed, 20+int(seed%60), grains[seed%4])
		got, known := solve(t, p, &Options{Seed: seed, Work: 20_000_000}), evaluated(p, plan)
		if got.Status != Feasible && got.Status != Optimal {
			t.Fatalf("seed %d: %v", seed, got.Status)
		}
		if known.Lateness <= got.Lateness && got.LowerBound > known.Makespan || got.Status == Optimal && slices.Compare(cost(known), cost(got)) < 0 {
			t.Fatalf("seed %d: %v at %v with bound %d, but %v is possible", seed, got.Status, cost(got), got.LowerBound, cost(known))
		}
		if again := solve(t, p, &Options{Work: 1, WarmStart: &got.Solution}); again.Status == Unknown || slices.Compare(cost(again), cost(got)) > 0 {
			t.Fatalf("seed %d: a warm start at %v gave %v", seed, cost(got), cost(again))
		}
	}
}

func TestReplanningAnUnchangedProblemMovesNothing(t *testing.T) {
	for seed := range uint64(trials(30)) {
		p, plan := planted(seed, 10+int(seed%60), grains[seed%4])
		p.Projects, p.Target = nil, model.At(evaluated(p, plan).Makespan)
		for i := range p.Activities {
			p.Activities[i].Previous, p.Activities[i].PreviousMode = model.At(plan.Starts[i]), plan.Modes[i]
		}
		if got := solve(t, p, &Options{Work: QuickWork}).Solution; !slices.Equal(got.Starts, plan.Starts) || !slices.Equal(got.Modes, plan.Modes) {
			t.Fatalf("seed %d:\n got %v\nwant %v", seed, got, plan)
		}
	}
}
