package instance

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// maxComparedModes bounds the quadratic search for modes that others dominate.
const maxComparedModes = 32

// reduce drops modes and resources in turn, since each can free the other
// (Sprecher, Hartmann and Drexl 1997).
func (in *Instance) reduce() (possible bool) {
	// A shorter mode is not always better for an activity whose end is pushed.
	endPushed := make([]bool, len(in.Activities))
	for _, a := range in.Arcs {
		endPushed[a.To] = endPushed[a.To] || a.ToEnd
	}
	const rounds = 8
	for round, combined := 1, false; ; round++ {
		if !in.chargeLeast() {
			return false
		}
		in.keepScarceResources()
		in.Budgets, _, _ = in.keepScarce(in.Budgets, make([]int64, len(in.Budgets)), nil, func(m *Mode) *[]Use { return &m.Costs })
		if round == rounds {
			break
		}
		dropped := false
		for i := range in.Activities {
			if a := &in.Activities[i]; len(a.Modes) > 1 && !a.IsPiece() {
				dropped = in.dropModes(i, endPushed[i]) || dropped
			}
		}
		if !dropped {
			if combined || !in.addCombinedBudget() {
				break
			}
			combined = true
		}
	}
	return true
}

// keepScarceResources renumbers the renewable resources wherever they are named.
func (in *Instance) keepScarceResources() {
	factors := make([]int64, len(in.Capacities))
	for r := range in.Resources {
		for _, hold := range in.Resources[r].Held {
			factors[r] = model.GCD(factors[r], hold.Amount)
		}
		// A candidate takes the same number of both its limits.
		if source := in.Resources[r].Source; source >= 0 && in.problem.Resources[source].Person > 0 {
			factors[r] = 1
		}
	}
	for c := range in.eachCandidate {
		factors[c.Resource] = model.GCD(factors[c.Resource], c.Amount)
	}
	var index []int
	in.Capacities, index, factors = in.keepScarce(in.Capacities, factors, func(r int) bool { return in.Resources[r].kept }, func(m *Mode) *[]Use { return &m.Uses })
	for c := range in.eachCandidate {
		if c.Resource, c.Amount = index[c.Resource], c.Amount/factors[c.Resource]; c.Strict > 0 {
			c.Strict = int32(index[c.Strict])
		}
	}
	for r, resource := range in.Resources {
		if index[r] >= 0 {
			for k := range resource.Held {
				resource.Held[k].Amount /= factors[r]
			}
			resource.Scale *= factors[r]
			in.Resources[index[r]] = resource
		}
	}
	in.Resources = in.Resources[:len(in.Capacities)]
}

func (in *Instance) eachCandidate(yield func(*Candidate) bool) {
	for _, mode := range in.EachMode {
		for k := 0; mode.Needs != nil && k < len(mode.Needs.Candidates); k++ {
			if !yield(&mode.Needs.Candidates[k]) {
				return
			}
		}
	}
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
				c.Amount = min(c.Amount, model.Amount(m.Costs, c.Resource))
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
// divided by the common factor of its uses and of factor, and rewrites the uses to
// match. It also keeps those that are used and that wanted, which may be nil, names.
func (in *Instance) keepScarce(limits, factor []int64, wanted func(int) bool, uses func(*Mode) *[]Use) (kept []int64, index []int, _ []int64) {
	total, most := make([]int64, len(limits)), make([]int64, len(limits))
	for i := range in.Activities {
		modes := in.Activities[i].Modes
		for m := range modes {
			for _, u := range *uses(&modes[m]) {
				if most[u.Resource] = max(most[u.Resource], u.Amount); factor[u.Resource] != 1 {
					factor[u.Resource] = model.GCD(factor[u.Resource], u.Amount)
				}
			}
		}
		for m := range modes {
			for _, u := range *uses(&modes[m]) {
				total[u.Resource], most[u.Resource] = model.AddProduct(total[u.Resource], most[u.Resource], 1), 0
			}
		}
	}
	index = make([]int, len(limits))
	for r, limit := range limits {
		if index[r] = -1; total[r] > limit || wanted != nil && wanted(r) && factor[r] > 0 {
			index[r], kept = len(kept), append(kept, limit/factor[r])
		}
	}
	for _, mode := range in.EachMode {
		list := uses(mode)
		rewritten := (*list)[:0]
		for _, u := range *list {
			if index[u.Resource] >= 0 && u.Amount > 0 {
				rewritten = append(rewritten, Use{Resource: index[u.Resource], Amount: u.Amount / factor[u.Resource]})
			}
		}
		*list = rewritten
	}
	return kept, index, factor
}

// dropModes removes the modes that cost too much or that another can replace.
func (in *Instance) dropModes(i int, endPushed bool) (dropped bool) {
	a := &in.Activities[i]
	before := len(a.Modes)
	drop := func(m int) {
		if a.Modes = slices.Delete(a.Modes, m, m+1); int(a.PreviousMode) == m {
			a.PreviousMode = -1
		} else if int(a.PreviousMode) > m {
			a.PreviousMode--
		}
	}
	for m := len(a.Modes) - 1; m >= 0; m-- {
		if slices.ContainsFunc(a.Modes[m].Costs, func(c Use) bool { return c.Amount > in.Budgets[c.Resource] }) {
			drop(m)
		}
	}
	for m := len(a.Modes) - 1; m >= 0 && len(a.Modes) <= maxComparedModes; m-- {
		worse := &a.Modes[m]
		for k := 0; k < len(a.Modes) && int(a.PreviousMode) != m; k++ {
			if better := &a.Modes[k]; k != m && in.replaces(better, worse, endPushed) {
				if better.Source != worse.Source {
					in.replaced[[2]int{i, worse.Source}] = better.Source
				}
				drop(m)
				break
			}
		}
	}
	return len(a.Modes) < before
}

// replaces reports whether one mode is as good as another wherever that is used. Work
// on a machine may be what spares its neighbours a setup.
func (in *Instance) replaces(better, worse *Mode, endPushed bool) bool {
	return (better.Duration == worse.Duration || better.Duration < worse.Duration && !endPushed) &&
		better.Calendar == worse.Calendar && better.Price <= worse.Price && better.Needs == nil && worse.Needs == nil &&
		within(better.Uses, worse.Uses) && within(better.Costs, worse.Costs) &&
		!slices.ContainsFunc(worse.Uses, func(u Use) bool {
			return in.Resources[u.Resource].Machine >= 0 && model.Amount(better.Uses, u.Resource) == 0
		})
}

func within(uses, limits []Use) bool {
	return !slices.ContainsFunc(uses, func(u Use) bool { return u.Amount > model.Amount(limits, u.Resource) })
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
	for _, mode := range in.EachMode {
		mode.Costs = append(mode.Costs, Use{Resource: len(in.Budgets), Amount: weigh(mode.Costs, weights)})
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
