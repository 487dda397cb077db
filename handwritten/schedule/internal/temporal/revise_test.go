package temporal

import (
	"math/rand/v2"
	"slices"
	"testing"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// A plan that was hard to find must not be lost for want of work to find it again.
func TestARevisionFallsBackOnItsWarmStart(t *testing.T) {
	durations, want := []model.Time{2, 2, 2, 3, 3}, model.Plan{Starts: []model.Time{0, 2, 4, 0, 3}, Modes: make([]int, 5)}
	n := &network.Network{
		Project: &compile.Project{Previous: map[string]*gen.Row{"": {}}},
		Base:    model.Problem{Resources: []model.Resource{{Capacity: 2}}, Deadline: model.At(6), Target: model.At(6)},
	}
	for i, previous := range []model.Time{0, 0, 2, 2, 4} {
		mode := model.Mode{Duration: durations[i], Demands: []model.Demand{{Amount: 1}}}
		n.Base.Activities = append(n.Base.Activities, model.Activity{Modes: []model.Mode{mode}, Previous: model.At(previous)})
		n.Leaves, n.Steps = append(n.Leaves, i), append(n.Steps, network.Step{Work: &compile.Work{Source: &gen.Activity{}}})
	}
	got, err := Engine{}.Solve(t.Context(), n, &solver.Options{Work: 6, WarmStart: &want})
	if err != nil || !Found(&got) || slices.Max(got.Ends) != 6 {
		t.Errorf("got %v with ends %v: %v", got.Status, got.Ends, err)
	}
}

// crowded draws a network whose resources decide its length.
func crowded(seed uint64) *network.Network {
	random := rand.New(rand.NewPCG(seed, 3))
	n := &network.Network{Project: &compile.Project{Previous: map[string]*gen.Row{"": {}}}}
	n.Base.Resources = slices.Repeat([]model.Resource{{Capacity: 10}}, 4)
	for i := range 60 {
		mode := model.Mode{Duration: 1 + random.Int64N(20)}
		for _, r := range slices.Sorted(slices.Values(random.Perm(4)[:3])) {
			mode.Demands = append(mode.Demands, model.Demand{Resource: r, Amount: 1 + random.Int64N(5)})
		}
		if n.Base.Activities = append(n.Base.Activities, model.Activity{Modes: []model.Mode{mode}}); i > 0 {
			n.Base.Links = append(n.Base.Links, model.Link{From: random.IntN(i), To: i})
		}
		n.Leaves, n.Steps = append(n.Leaves, i), append(n.Steps, network.Step{Work: &compile.Work{Source: &gen.Activity{}}})
	}
	return n
}

// Each search has its luck, so it is the sums that are compared.
func TestALateRevisionEndsAsSoonAsPlanningAnew(t *testing.T) {
	var anew, revised model.Time
	for seed := range uint64(12) {
		n := crowded(seed)
		plan := func(work solver.Work) Timetable {
			got, err := Engine{}.Solve(t.Context(), n, &solver.Options{Work: work})
			if err != nil || !Found(&got) {
				t.Fatalf("seed %d: %v: %v", seed, got.Status, err)
			}
			return got
		}
		old := plan(solver.QuickWork / 8)
		n.Base.Activities[0].Modes[0].Duration += 5
		anew += plan(solver.QuickWork).Makespan
		for i, start := range old.Plan.Starts {
			n.Base.Activities[i].Previous = model.At(start)
		}
		n.Project.Deadline, n.Base.Target = model.At(1), model.At(1)
		revised += plan(solver.QuickWork).Makespan
	}
	if revised > anew {
		t.Errorf("the revisions take %d in all, and new plans %d", revised, anew)
	}
}
