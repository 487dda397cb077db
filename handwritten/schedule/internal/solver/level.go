package solver

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/stn"
)

// level delays one activity of each overload until none is left.
func level(p *model.Problem, times *stn.Times, _ *Options) Result {
	result := Result{LowerBound: times.Length}
	q, modes := *p, make([]int, len(p.Activities))
	q.Links = slices.Clone(p.Links)
	for range 5000 {
		t, fault := stn.Analyze(&q, modes)
		if fault != nil {
			break
		}
		first, last, found := overload(p, t)
		if !found {
			result.Status, result.Plan, result.Makespan = Feasible, model.Plan{Starts: t.Starts, Modes: modes}, t.Length
			if t.Length == times.Length && len(p.Projects) == 0 {
				result.Status = Optimal
			}
			break
		}
		q.Links = append(q.Links, model.Link{From: first, To: last})
	}
	return result
}

func overload(p *model.Problem, t *stn.Times) (first, last int, found bool) {
	for i, a := range p.Activities {
		for _, d := range a.Modes[0].Demands {
			used, first := int64(0), i
			for j, b := range p.Activities {
				for _, e := range b.Modes[0].Demands {
					if e.Resource == d.Resource && (p.Resources[e.Resource].Budget || t.Starts[j] <= t.Starts[i] && t.Starts[i] < t.Ends[j]) {
						if used += e.Amount; j != i && (first == i || t.Ends[j] < t.Ends[first]) {
							first = j
						}
					}
				}
			}
			if used > p.Resources[d.Resource].Capacity {
				if t.Starts[first] == t.Starts[i] && first > i {
					return i, first, true
				}
				return first, i, true
			}
		}
	}
	return 0, 0, false
}
