package check

import (
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// tight returns a solution that meets every kind of constraint with nothing to spare.
func tight() (*model.Problem, *model.Solution) {
	mode := func(duration model.Time) []model.Mode {
		return []model.Mode{{Duration: duration, Demands: []model.Demand{{Resource: 0, Amount: 2}, {Resource: 1, Amount: 1}}}}
	}
	staffed := func(duration model.Time) []model.Mode {
		return []model.Mode{{Duration: duration, Needs: []model.Need{{Resources: []int{2, 3}, Count: 1, Amount: 1}}}}
	}
	return &model.Problem{
			Activities: []model.Activity{
				{Modes: mode(2), Release: 1, Deadline: model.At(3)}, {Modes: mode(4)}, {Modes: mode(0)},
				{Modes: staffed(3), Family: 1, Interruptible: true}, {Modes: staffed(1), Family: 2},
			},
			Links: []model.Link{
				{To: 1, Type: model.FS, MaxLag: model.At(0)}, {To: 1, Type: model.SS, Lag: 2}, {To: 1, Type: model.FF, Lag: 4}, {To: 1, Type: model.SF, Lag: 6},
			},
			Resources: []model.Resource{
				{Capacity: 2, Steps: []model.Step{{From: 7, Capacity: 1}}}, {Capacity: 3, Budget: true},
				{Capacity: 1, Setups: map[model.Change]model.Time{{From: 1, To: 2}: 2}}, {},
			},
			Deadline: model.At(7),
		}, &model.Solution{
			Starts: []model.Time{1, 3, 4, 0, 4}, Ends: []model.Time{3, 7, 4, 6, 5}, Modes: make([]int, 5),
			Crews:    [][]model.Assignment{3: {{Resource: 2, Amount: 1}}, 4: {{Resource: 2, Amount: 1}}},
			Segments: [][]model.Segment{3: {{Start: 0, End: 2}, {Start: 5, End: 6}}, 4: nil},
		}
}

func TestFindsEachBreach(t *testing.T) {
	if err := Solution(tight()); err != nil {
		t.Fatal(err)
	}
	type problem = *model.Problem
	type solution = *model.Solution
	for want, breach := range map[string]func(problem, solution){
		"not one for 5":        func(_ problem, s solution) { s.Starts = s.Starts[:2] },
		"has no mode 1":        func(_ problem, s solution) { s.Modes[2] = 1 },
		"before its release":   func(_ problem, s solution) { s.Starts[2], s.Ends[2] = -1, -1 },
		"has 1 of work, not 2": func(_ problem, s solution) { s.Ends[0]-- },
		"0 ends at 3, after":   func(p problem, _ solution) { p.Activities[0].Deadline.Time-- },
		"1 ends at 7, after":   func(p problem, _ solution) { p.Deadline.Time-- },
		"its maximum lag":      func(p problem, _ solution) { p.Links[0].MaxLag.Time-- },
		"link 0":               func(p problem, _ solution) { p.Links[0].Lag++ },
		"link 1":               func(p problem, _ solution) { p.Links[1].Lag++ },
		"link 2":               func(p problem, _ solution) { p.Links[2].Lag++ },
		"link 3":               func(p problem, _ solution) { p.Links[3].Lag++ },
		"of 2 at time 4":       func(p problem, s solution) { p.Activities[2].Modes[0].Duration, s.Ends[2] = 1, 5 },
		"of 1 at time 6":       func(p problem, _ solution) { p.Resources[0].Steps[0].From-- },
		"is overspent":         func(p problem, _ solution) { p.Resources[1].Capacity-- },
		"does not suit":        func(_ problem, s solution) { s.Crews[4][0].Resource = 0 },
		"0 of the 1 places":    func(_ problem, s solution) { s.Crews[4] = nil },
		"resource 3 is over":   func(_ problem, s solution) { s.Crews[4][0].Resource = 3 },
		"is in 2 segments":     func(p problem, _ solution) { p.Activities[3].Interruptible = false },
		"a setup of 2":         func(_ problem, s solution) { s.Starts[4], s.Ends[4] = 3, 4 },
		"its actual dates":     func(p problem, _ solution) { p.Activities[0].Timing = &model.Timing{ActualStart: model.At(0)} },
		"has 0 of work":        func(p problem, _ solution) { p.Calendar = calendar.New(calendar.Standard(), 0) },
	} {
		p, s := tight()
		breach(p, s)
		if err := Solution(p, s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
