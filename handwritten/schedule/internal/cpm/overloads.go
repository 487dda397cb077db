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
	// Activities are the first of those that use the resource in it.
	Activities []int
}

// namedInOverload bounds the activities that an overload lists.
const namedInOverload = 50

// event is a hold that begins or, with a negative amount, ends.
type event struct {
	at     Time
	amount int64
	hold   int
}

// Overloads lists a solution's overloads in order of time.
func Overloads(p *model.Problem, s *model.Solution) (overloads []Overload) {
	for r, holds := range p.Holds(s, false) {
		if resource := &p.Resources[r]; len(holds) > 0 {
			overloads = sweep(overloads, r, resource.Most(), append(resource.Given(holds), resource.Outages(resource.Most())...))
		}
	}
	slices.SortStableFunc(overloads, func(a, b Overload) int { return cmp.Compare(a.Start, b.Start) })
	return overloads
}

func sweep(overloads []Overload, resource int, capacity int64, holds []model.Hold) []Overload {
	events := make([]event, 0, 2*len(holds))
	for k, hold := range holds {
		events = append(events, event{hold.Start, hold.Amount, k}, event{hold.End, -hold.Amount, k})
	}
	slices.SortFunc(events, func(a, b event) int {
		return cmp.Or(cmp.Compare(a.at, b.at), holds[a.hold].Activity-holds[b.hold].Activity)
	})
	var (
		load    int64
		running []int
		places  = make([]int, len(holds))
		current *Overload
	)
	for k, e := range events {
		switch {
		case holds[e.hold].Activity < 0:
			capacity -= e.amount
		case e.amount > 0:
			load, places[e.hold], running = load+e.amount, len(running), append(running, e.hold)
		default:
			last := running[len(running)-1]
			running[places[e.hold]], places[last] = last, places[e.hold]
			load, running = load+e.amount, running[:len(running)-1]
		}
		switch {
		case k+1 < len(events) && events[k+1].at == e.at:
		case load > capacity:
			if current == nil {
				current = &Overload{Resource: resource, Start: e.at}
			}
			if load-capacity > current.Peak-current.Capacity {
				current.Peak, current.Capacity = load, capacity
			}
			for at := 0; at < len(running) && len(current.Activities) < namedInOverload; at++ {
				if i := holds[running[at]].Activity; !slices.Contains(current.Activities, i) {
					current.Activities = append(current.Activities, i)
				}
			}
		case current != nil:
			current.End = e.at
			slices.Sort(current.Activities)
			overloads, current = append(overloads, *current), nil
		}
	}
	return overloads
}
