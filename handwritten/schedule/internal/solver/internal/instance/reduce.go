package instance

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// maxComparedModes bounds the quadratic search for modes that others dominate.
const maxComparedModes = 32

// reduce drops modes and resources in turn, since each can free the other
// (Sprecher, Hartmann and Drexl 1997).
func (in *Instance) reduce(p *model.Problem) (possible bool) {
	for _, r := range p.Resources {
		in.Capacities, in.Budgets = append(in.Capacities, r.Capacity), append(in.Budgets, r.Capacity)
	}
	// A shorter mode is not always better for an activity whose end is pushed.
	endPushed := make([]bool, len(p.Activities))
	for _, l := range p.Links {
		endPushed[l.To] = endPushed[l.To] || l.Type.ToEnd()
		endPushed[l.From] = endPushed[l.From] || l.Type.FromEnd() && l.MaxLag.Set
	}
	const rounds = 8
	for round, combined := 1, false; ; round++ {
		if !in.chargeLeast() {
			return false
		}
		in.Capacities = in.keepScarce(in.Capacities, func(m *Mode) *[]Use { return &m.Uses })
		in.Budgets = in.keepScarce(in.Budgets, func(m *Mode) *[]Use { return &m.Costs })
		if round == rounds {
			break
		}
		dropped := false
		for i := range in.Activities {
			dropped = in.dropModes(&in.Activities[i], &p.Activities[i], endPushed[i]) || dropped
		}
		if !dropped {
			if combined || !in.addCombinedBudget() {
				break
			}
			combined = true
		}
	}
	for i := range in.Activities {
		a := &in.Activities[i]
		a.Shortest, a.PreviousMode = Never, -1
		for m, mode := range a.Modes {
			a.Shortest, a.Longest = min(a.Shortest, mode.Duration), max(a.Longest, mode.Duration)
			if mode.Source == p.Activities[i].PreviousMode {
				a.PreviousMode = int32(m)
			}
		}
		in.MultiMode = in.MultiMode || len(a.Modes) > 1
	}
	return true
}

// chargeLeast takes from the budgets, and from each mode's costs, what an
// activity costs in any mode.
func (in *Instance) chargeLeast() (possible bool) {
	for i := range in.Activities {
		modes := in.Activities[i].Modes
		if len(modes) == 0 {
			return false
		}
		for _, c := range slices.Clone(modes[0].Costs) {
			for _, m := range modes[1:] {
				c.Amount = min(c.Amount, Amount(m.Costs, c.Resource))
			}
			if in.Budgets[c.Resource] -= c.Amount; in.Budgets[c.Resource] < 0 {
				return false
			}
			for _, m := range modes {
				for k := range m.Costs {
					if m.Costs[k].Resource == c.Resource {
						m.Costs[k].Amount -= c.Amount
					}
				}
			}
		}
	}
	return true
}

// keepScarce returns the limits that the activities together could exceed, each
// divided by the common factor of its uses, and rewrites the uses to match.
func (in *Instance) keepScarce(limits []int64, uses func(*Mode) *[]Use) (kept []int64) {
	total, factor, most := make([]int64, len(limits)), make([]int64, len(limits)), make([]int64, len(limits))
	for i := range in.Activities {
		modes := in.Activities[i].Modes
		for m := range modes {
			for _, u := range *uses(&modes[m]) {
				if most[u.Resource] = max(most[u.Resource], u.Amount); factor[u.Resource] != 1 {
					factor[u.Resource] = gcd(factor[u.Resource], u.Amount)
				}
			}
		}
		for m := range modes {
			for _, u := range *uses(&modes[m]) {
				total[u.Resource], most[u.Resource] = AddProduct(total[u.Resource], most[u.Resource], 1), 0
			}
		}
	}
	index := make([]int, len(limits))
	for r, limit := range limits {
		if index[r] = -1; total[r] > limit {
			index[r], kept = len(kept), append(kept, limit/factor[r])
		}
	}
	for i := range in.Activities {
		for m := range in.Activities[i].Modes {
			list := uses(&in.Activities[i].Modes[m])
			rewritten := (*list)[:0]
			for _, u := range *list {
				if index[u.Resource] >= 0 && u.Amount > 0 {
					rewritten = append(rewritten, Use{Resource: index[u.Resource], Amount: u.Amount / factor[u.Resource]})
				}
			}
			*list = rewritten
		}
	}
	return kept
}

// dropModes removes the modes that cost too much or that another can replace.
func (in *Instance) dropModes(a *Activity, from *model.Activity, endPushed bool) (dropped bool) {
	before := len(a.Modes)
	a.Modes = slices.DeleteFunc(a.Modes, func(m Mode) bool {
		return slices.ContainsFunc(m.Costs, func(c Use) bool { return c.Amount > in.Budgets[c.Resource] })
	})
	for m := len(a.Modes) - 1; m >= 0 && len(a.Modes) <= maxComparedModes; m-- {
		worse := &a.Modes[m]
		if from.Previous.Set && worse.Source == from.PreviousMode {
			continue
		}
		for k := range a.Modes {
			better := &a.Modes[k]
			if k != m && (better.Duration == worse.Duration || better.Duration < worse.Duration && !endPushed) &&
				within(better.Uses, worse.Uses) && within(better.Costs, worse.Costs) {
				better.replaces = append(append(better.replaces, worse.Source), worse.replaces...)
				a.Modes = slices.Delete(a.Modes, m, m+1)
				break
			}
		}
	}
	return len(a.Modes) < before
}

func within(uses, limits []Use) bool {
	return !slices.ContainsFunc(uses, func(u Use) bool { return u.Amount > Amount(limits, u.Resource) })
}

// standIn returns the mode that is or replaces the problem's mode source, or 0.
func (in *Instance) standIn(activity, source int) int32 {
	return int32(max(0, slices.IndexFunc(in.Activities[activity].Modes, func(m Mode) bool {
		return m.Source == source || slices.Contains(m.replaces, source)
	})))
}

// addCombinedBudget adds the weighted sum of the budgets that is hardest to meet.
// It is implied by them, but shows a shortage that none shows alone.
func (in *Instance) addCombinedBudget() (added bool) {
	const maxBudgets, maxBudget, maxActivities = 16, 1 << 24, 5000
	if len(in.Budgets) < 2 || len(in.Budgets) > maxBudgets || slices.Max(in.Budgets) > maxBudget || len(in.Activities) > maxActivities {
		return false
	}
	weights := in.tightestWeights()
	var limit int64
	for r, budget := range in.Budgets {
		limit += weights[r] * budget
	}
	for i := range in.Activities {
		for m := range in.Activities[i].Modes {
			mode := &in.Activities[i].Modes[m]
			mode.Costs = append(mode.Costs, Use{Resource: len(in.Budgets), Amount: weigh(mode.Costs, weights)})
		}
	}
	in.Budgets = append(in.Budgets, limit)
	return true
}

// tightestWeights is a subgradient search: each step raises the weight of the
// budgets that the cheapest modes overspend, and lowers the rest.
func (in *Instance) tightestWeights() (best []int64) {
	const steps, maxWeight = 48, 1 << 14
	weights, spent := slices.Repeat([]int64{1 << 8}, len(in.Budgets)), make([]int64, len(in.Budgets))
	bestLoad := -1.0
	for step := range int64(steps) {
		clear(spent)
		for i := range in.Activities {
			cheapest := slices.MinFunc(in.Activities[i].Modes, func(a, b Mode) int {
				return int(min(max(weigh(a.Costs, weights)-weigh(b.Costs, weights), -1), 1))
			})
			for _, c := range cheapest.Costs {
				spent[c.Resource] += c.Amount
			}
		}
		var used, limit int64
		for r, w := range weights {
			used, limit = used+w*spent[r], limit+w*in.Budgets[r]
		}
		load := float64(used) / float64(limit+1)
		if load > bestLoad {
			best, bestLoad = slices.Clone(weights), load
		}
		for r, w := range weights {
			change := w/(3+step) + 1
			if float64(spent[r]) <= load*float64(in.Budgets[r]) {
				change = -change
			}
			weights[r] = min(max(w+change, 1), maxWeight)
		}
	}
	return best
}

func weigh(uses []Use, weights []int64) (sum int64) {
	for _, u := range uses {
		sum += u.Amount * weights[u.Resource]
	}
	return sum
}
