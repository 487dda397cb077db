package bound

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

// leastUses returns, by resource, the least work that the activities bring it in any modes, and the most that one needs.
func leastUses(in *instance.Instance) (work, single []int64) {
	work, single = make([]int64, len(in.Capacities)), make([]int64, len(in.Capacities))
	for i := range in.Real {
		modes := in.Activities[i].Modes
		for _, u := range modes[0].Uses {
			own, amount := instance.Never, u.Amount
			for m := range modes {
				used := model.Amount(modes[m].Uses, u.Resource)
				own, amount = min(own, model.AddProduct(0, used, max(modes[m].Calendar.Least(modes[m].Duration), 0))), min(amount, used)
			}
			work[u.Resource], single[u.Resource] = model.AddProduct(work[u.Resource], 1, own), max(single[u.Resource], amount)
		}
	}
	return work, single
}

// afterOutages returns a time before which some resource has not had the capacity for its work.
func afterOutages(in *instance.Instance) (makespan instance.Time) {
	if in.Real == len(in.Activities) {
		return 0
	}
	steps := make([][]model.Step, len(in.Capacities))
	for _, a := range in.Activities[in.Real:] {
		for _, u := range a.Modes[0].Uses {
			steps[u.Resource] = append(steps[u.Resource], model.Step{From: a.Release, Capacity: -u.Amount}, model.Step{From: a.Release + a.Longest, Capacity: u.Amount})
		}
	}
	work, _ := leastUses(in)
	for r, changes := range steps {
		if changes == nil || work[r] == 0 {
			continue
		}
		slices.SortFunc(changes, func(a, b model.Step) int { return cmp.Compare(a.From, b.From) })
		now, capacity, left := instance.Time(0), in.Capacities[r], work[r]
		for _, change := range changes {
			done := model.AddProduct(0, max(capacity, 0), change.From-now)
			if done >= left {
				break
			}
			now, capacity, left = change.From, capacity+change.Capacity, left-done
		}
		makespan = max(makespan, now+(left-1)/capacity+1)
	}
	return makespan
}

func leastPrice(in *instance.Instance) (sum int64) {
	var matcher model.Matcher
	for i := range in.Real {
		least := instance.Never
		for m := range in.Activities[i].Modes {
			least = min(least, in.Activities[i].Modes[m].LeastPrice(&matcher))
		}
		sum += least
	}
	return sum
}

// leastPeaks spreads each resource's work evenly up to the last deadline.
func leastPeaks(in *instance.Instance) (sum int64) {
	work, single := leastUses(in)
	time := max(slices.Max(in.LatestEnd[:in.Real]), 1)
	for r, resource := range in.Resources {
		if resource.Source >= 0 {
			sum = model.AddProduct(sum, resource.Scale, max(single[r], (work[r]+time-1)/time, model.Peak(resource.Held)))
		}
	}
	return sum
}

// leastSetups has each machine change into each family that it must work on, but for one, the cheapest way.
func leastSetups(in *instance.Instance) (sum instance.Time) {
	const maxFamilies = 200
	type member struct {
		activity int32
		must     bool
	}
	families := make([]map[int32]member, len(in.Machines))
	for m := range families {
		families[m] = map[int32]member{}
	}
	for i := range in.Activities {
		a := &in.Activities[i]
		in.EachMachine(i, func(m int32, must bool) {
			if known := families[m][a.Family]; !known.must {
				families[m][a.Family] = member{int32(i), must && i < in.Real}
			}
		})
	}
	for m, members := range families {
		var total, dearest instance.Time
		for family, to := range members {
			if !to.must || len(members) > maxFamilies {
				continue
			}
			least := instance.Never
			for other, from := range members {
				if other != family {
					least = min(least, in.Setup(&in.Machines[m], from.activity, to.activity))
				}
			}
			if least < instance.Never && !hasFixed(in, int32(m), family) {
				total, dearest = total+least, max(dearest, least)
			}
		}
		sum += total - dearest
	}
	return sum
}

// hasFixed reports whether work that cannot move, and needs no setup, brings a machine into a family.
func hasFixed(in *instance.Instance, machine, family int32) bool {
	return slices.ContainsFunc(in.Activities[in.Real:], func(a instance.Activity) bool {
		return a.Family == family && slices.Contains(a.Modes[0].Machines, machine)
	})
}
