package cpm

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Overload is an unbroken stretch in which more of a resource is needed than there is.
type Overload struct {
	Resource   int
	Start, End Time
	// Peak is the load where it is furthest over the capacity, which is then Capacity.
	Peak, Capacity int64
	holds          []model.Hold
}

// Activities returns the first so many of those that use the resource in an overload.
func (o *Overload) Activities(most int) (activities []int) {
	for _, hold := range o.holds {
		if hold.Start >= o.End || len(activities) == most {
			break
		}
		if hold.End > o.Start && !slices.Contains(activities, hold.Activity) {
			activities = append(activities, hold.Activity)
		}
	}
	slices.Sort(activities)
	return activities
}

// Overloads lists a solution's overloads in order of time.
func Overloads(p *model.Problem, s *model.Solution) (overloads []Overload) {
	type change struct {
		at             Time
		load, capacity int64
	}
	for r, holds := range p.Holds(s, false) {
		resource := &p.Resources[r]
		holds = resource.Given(holds)
		changes, now := make([]change, 0, 2*len(holds)), change{capacity: resource.Most()}
		for _, hold := range holds {
			changes = append(changes, change{hold.Start, hold.Amount, 0}, change{hold.End, -hold.Amount, 0})
		}
		for _, outage := range resource.Outages(now.capacity) {
			changes = append(changes, change{outage.Start, 0, -outage.Amount}, change{outage.End, 0, outage.Amount})
		}
		slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
		for k := 0; k+1 < len(changes); k++ {
			now = change{changes[k].at, now.load + changes[k].load, now.capacity + changes[k].capacity}
			if now.load <= now.capacity || changes[k+1].at == now.at {
				continue
			}
			if last := len(overloads) - 1; last < 0 || overloads[last].Resource != r || overloads[last].End < now.at {
				overloads = append(overloads, Overload{Resource: r, Start: now.at, holds: holds})
			}
			o := &overloads[len(overloads)-1]
			if o.End = changes[k+1].at; now.load-now.capacity > o.Peak-o.Capacity {
				o.Peak, o.Capacity = now.load, now.capacity
			}
		}
	}
	slices.SortStableFunc(overloads, func(a, b Overload) int { return cmp.Compare(a.Start, b.Start) })
	return overloads
}
