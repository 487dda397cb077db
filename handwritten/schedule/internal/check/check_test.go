package check

import (
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// tight returns a plan that meets every kind of constraint with nothing to spare.
func tight() (*model.Problem, *model.Plan) {
	mode := func(duration model.Time) []model.Mode {
		return []model.Mode{{Duration: duration, Demands: []model.Demand{{Resource: 0, Amount: 2}, {Resource: 1, Amount: 1}}}}
	}
	return &model.Problem{
		Activities: []model.Activity{{Modes: mode(2), Release: 1, Deadline: model.At(3)}, {Modes: mode(4), Fixed: model.At(3)}, {Modes: mode(0)}},
		Links: []model.Link{
			{To: 1, Type: model.FS, MaxLag: model.At(0)}, {To: 1, Type: model.SS, Lag: 2}, {To: 1, Type: model.FF, Lag: 4}, {To: 1, Type: model.SF, Lag: 6},
		},
		Resources: []model.Resource{{Capacity: 2}, {Capacity: 3, Budget: true}},
		Deadline:  model.At(7),
	}, &model.Plan{Starts: []model.Time{1, 3, 4}, Modes: []int{0, 0, 0}}
}

func TestFindsEachBreach(t *testing.T) {
	if p, plan := tight(); Plan(p, *plan) != nil {
		t.Fatal(Plan(p, *plan))
	}
	for want, spoil := range map[string]func(*model.Problem, *model.Plan){
		"has 2 starts":         func(_ *model.Problem, plan *model.Plan) { plan.Starts = plan.Starts[:2] },
		"has no mode 1":        func(_ *model.Problem, plan *model.Plan) { plan.Modes[2] = 1 },
		"before its release":   func(_ *model.Problem, plan *model.Plan) { plan.Starts[2] = -1 },
		"after its deadline":   func(p *model.Problem, _ *model.Plan) { p.Activities[0].Deadline.Time-- },
		"is fixed at 4":        func(p *model.Problem, _ *model.Plan) { p.Activities[1].Fixed.Time++ },
		"the overall deadline": func(p *model.Problem, _ *model.Plan) { p.Deadline.Time-- },
		"its maximum lag":      func(p *model.Problem, _ *model.Plan) { p.Links[0].MaxLag.Time-- },
		"link 0":               func(p *model.Problem, _ *model.Plan) { p.Links[0].Lag++ },
		"link 1":               func(p *model.Problem, _ *model.Plan) { p.Links[1].Lag++ },
		"link 2":               func(p *model.Problem, _ *model.Plan) { p.Links[2].Lag++ },
		"link 3":               func(p *model.Problem, _ *model.Plan) { p.Links[3].Lag++ },
		"of 2 at time 4":       func(p *model.Problem, _ *model.Plan) { p.Activities[2].Modes[0].Duration++ },
		"resource 1":           func(p *model.Problem, _ *model.Plan) { p.Resources[1].Capacity-- },
	} {
		p, plan := tight()
		spoil(p, plan)
		if err := Plan(p, *plan); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
