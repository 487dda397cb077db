package temporal

import (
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
