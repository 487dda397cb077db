package temporal

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
)

// Overload is an unbroken stretch in which more of a resource is needed than there is.
type Overload struct {
	Resource   int
	Start, End model.Time
	Peak       int64
	// Activities are the first of those that use the resource in it.
	Activities []int
}

// namedInOverload bounds the activities that an overload lists.
const namedInOverload = 50

type event struct {
	at       model.Time
	amount   int64
	activity int
}

// Overloads lists a timetable's overloads in order of time.
func Overloads(n *network.Network, t *Timetable) (overloads []Overload) {
	events := make([][]event, len(n.Base.Resources))
	for i, m := range t.Plan.Modes {
		if actual := n.Steps[n.Leaves[i]].Actual; t.Ends[i] <= t.Plan.Starts[i] || actual != nil && actual.Done {
			continue
		}
		for _, d := range n.Mode(i, m).Demands {
			if !n.Base.Resources[d.Resource].Budget {
				events[d.Resource] = append(events[d.Resource], event{t.Plan.Starts[i], d.Amount, i}, event{t.Ends[i], -d.Amount, i})
			}
		}
	}
	for r := range events {
		overloads = sweep(overloads, r, n.Base.Resources[r].Capacity, events[r])
	}
	slices.SortStableFunc(overloads, func(a, b Overload) int { return cmp.Compare(a.Start, b.Start) })
	return overloads
}

func sweep(overloads []Overload, resource int, capacity int64, events []event) []Overload {
	slices.SortFunc(events, func(a, b event) int { return cmp.Or(cmp.Compare(a.at, b.at), a.activity-b.activity) })
	var (
		load    int64
		running []int
		places  = map[int]int{}
		current *Overload
	)
	for k, e := range events {
		if load += e.amount; e.amount > 0 {
			places[e.activity], running = len(running), append(running, e.activity)
		} else {
			last := running[len(running)-1]
			running[places[e.activity]], places[last] = last, places[e.activity]
			running = running[:len(running)-1]
		}
		switch {
		case k+1 < len(events) && events[k+1].at == e.at:
		case load > capacity:
			if current == nil {
				current = &Overload{Resource: resource, Start: e.at}
			}
			current.Peak = max(current.Peak, load)
			for i := 0; i < len(running) && len(current.Activities) < namedInOverload; i++ {
				if !slices.Contains(current.Activities, running[i]) {
					current.Activities = append(current.Activities, running[i])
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
