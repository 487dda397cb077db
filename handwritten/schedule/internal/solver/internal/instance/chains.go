package instance

import (
	"cmp"
	"slices"
)

// ByStart lists the activities of s by rising start.
func (in *Instance) ByStart(s *Solution) []int32 {
	order := slices.Clone(in.Order)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(s.Starts[a], s.Starts[b]) })
	return order
}

// holding is an amount of a resource that an activity gives back at a time.
type holding struct {
	activity int32 // -1 for what nothing has used yet
	end      Time
	amount   int64
}

// Chains follows each unit of each resource from one activity of s to the next,
// and returns those hand-overs as arcs. The activities listed, which must be by
// rising start, fit the resources in their modes at any times that keep the arcs.
// Only if they are all listed do the arcs leave time for setups.
func (in *Instance) Chains(s *Solution, activities []int32) (arcs []Arc) {
	holdings := make([][]holding, len(in.Capacities)) // each by rising end
	for r, capacity := range in.Capacities {
		holdings[r] = []holding{{activity: -1, end: -Never, amount: capacity}}
	}
	linked := slices.Repeat([]int32{-1}, len(in.Activities))
	last := slices.Repeat([]int32{-1}, len(in.Machines))
	for _, i := range activities {
		mode := in.Mode(s, int(i))
		for _, m := range mode.Machines {
			if last[m] >= 0 && len(activities) == len(in.Activities) {
				arcs = append(arcs, in.SetupArc(&in.Machines[m], last[m], i))
			} else if last[m] >= 0 {
				arcs = append(arcs, Arc{From: last[m], To: i, FromEnd: true})
			}
			last[m] = i
		}
		for _, u := range mode.Uses {
			if in.Resources[u.Resource].Source < 0 {
				continue
			}
			list := holdings[u.Resource]
			// Taking what came back last leaves the most room to the others.
			free := endingBy(list, s.Starts[i])
			k := free
			for need := u.Amount; need > 0; {
				h := &list[k-1]
				if h.activity >= 0 && linked[h.activity] != i {
					linked[h.activity] = i
					arcs = append(arcs, Arc{From: h.activity, To: i, FromEnd: true})
				}
				taken := min(need, h.amount)
				if need, h.amount = need-taken, h.amount-taken; h.amount == 0 {
					k--
				}
			}
			list = slices.Delete(list, k, free)
			end := s.Ends[i]
			holdings[u.Resource] = slices.Insert(list, endingBy(list, end), holding{activity: i, end: end, amount: u.Amount})
		}
	}
	return arcs
}

// endingBy counts the holdings that are given back by t.
func endingBy(list []holding, t Time) int {
	k, _ := slices.BinarySearchFunc(list, t+1, func(h holding, t Time) int { return cmp.Compare(h.end, t) })
	return k
}
