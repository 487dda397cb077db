package cpm

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/cpm/stn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// impossibleLoop finds a loop that no times fit. Where all of a group of activities
// keeps to the project's hours that is any whose lags add up to too much. Elsewhere it
// is one that no calendar can make fit, as each of its links leads forward.
func (n *Network) impossibleLoop(modes []int) *model.Fault {
	inside := func(a Arc) bool {
		return n.group[a.From] == n.group[a.To] && !n.TimingOf(a.To).Pinned() && !n.FromActual(&a)
	}
	if !slices.ContainsFunc(n.Arcs, inside) {
		return nil
	}
	count := len(n.Activities)
	mixed := make([]bool, count) // by group
	for i := range n.Activities {
		for m := range n.Activities[i].Modes {
			k := n.task(i, m)
			mixed[n.group[i]] = mixed[n.group[i]] || !k.hours.Is(n.Calendar) || n.Calendar != nil && n.isOpen(&k, m) && n.HasOpenHours(i)
		}
	}
	for k := range n.Arcs {
		if a := &n.Arcs[k]; inside(*a) && !n.HoursOf(a.Calendar).Is(n.Calendar) && (a.Lag != 0 || a.Reversed) {
			mixed[n.group[a.To]] = true
		}
	}
	// Point 2i is the start of activity i, and the next its end.
	point := func(i int, end bool) int {
		if end {
			return 2*i + 1
		}
		return 2 * i
	}
	var arcs []stn.Arc
	var links []int
	for i := range n.Activities {
		shortest, longest, stretches := never, Time(0), modes == nil && n.Activities[i].Interruptible
		for m := range n.Activities[i].Modes {
			if modes == nil || modes[i] == m {
				shortest, longest = min(shortest, n.Remaining(i, m)), max(longest, n.Remaining(i, m))
				stretches = stretches || n.Paced(&n.Activities[i].Modes[m])
			}
		}
		arcs, links = append(arcs, stn.Arc{From: 2 * i, To: 2*i + 1, Min: shortest}), append(links, -1)
		if !mixed[n.group[i]] && !stretches {
			arcs, links = append(arcs, stn.Arc{From: 2*i + 1, To: 2 * i, Min: -longest}), append(links, -1)
		}
	}
	for _, a := range n.Arcs {
		if inside(a) && (!mixed[n.group[a.To]] || a.Lag >= 0 && !a.ToEnd && !a.Reversed) {
			arcs, links = append(arcs, stn.Arc{From: point(a.From, a.FromEnd), To: point(a.To, a.ToEnd), Min: a.Lag}), append(links, int(a.link))
		}
	}
	_, cycle := stn.New(2*count, len(arcs), func(k int) stn.Arc { return arcs[k] }).Earliest(make([]Time, 2*count))
	if cycle == nil {
		return nil
	}
	fault := &model.Fault{Kind: model.FaultCycle, Minimal: true}
	for _, k := range fromLowest(cycle, func(k int) int { return arcs[k].From }) {
		fault.Activities, fault.Links, fault.Excess = append(fault.Activities, arcs[k].From/2), append(fault.Links, links[k]), fault.Excess+arcs[k].Min
	}
	fault.Activities, fault.Links = distinct(fault.Activities), distinct(fault.Links)
	return fault
}

// distinct drops -1, and each number that has come before.
func distinct(list []int) []int {
	seen := map[int]bool{-1: true}
	return slices.DeleteFunc(list, func(k int) (repeated bool) {
		repeated, seen[k] = seen[k], true
		return repeated
	})
}

// loopFault names the loop that drives an activity.
func (n *Network) loopFault(i int, t *Times) *model.Fault {
	seen := map[int]bool{}
	for ; !seen[i] && t.driver[i] >= 0; i = n.Arcs[t.driver[i]].From {
		seen[i] = true
	}
	if seen[i] {
		return n.chain(model.FaultCycle, i, t)
	}
	fault := &model.Fault{Kind: model.FaultCombination}
	for member, group := range n.group {
		if group == n.group[i] {
			fault.Activities = append(fault.Activities, member)
		}
	}
	return fault
}

// chain follows the drivers back from an activity, and lists them in order.
func (n *Network) chain(kind model.FaultKind, last int, t *Times) *model.Fault {
	fault, seen := &model.Fault{Kind: kind, Minimal: true}, map[int]bool{}
	for i := last; !seen[i]; i = n.Arcs[t.driver[i]].From {
		if seen[i], fault.Activities = true, append(fault.Activities, i); t.driver[i] < 0 {
			break
		}
		fault.Links = append(fault.Links, int(n.Arcs[t.driver[i]].link))
	}
	fault.Links = distinct(fault.Links)
	slices.Reverse(fault.Activities)
	slices.Reverse(fault.Links)
	return fault
}

// deadlineFault explains the deadline that the earliest times miss by most, if any.
func (n *Network) deadlineFault(t *Times) *model.Fault {
	var worst model.Fault
	last := -1
	for i := range n.Activities {
		a, deadline := &n.Activities[i], n.Deadline(i)
		if timing := n.TimingOf(i); timing.ActualEnd.Set || timing.SpansLinks {
			continue
		}
		if t.Ends[i] <= deadline {
			continue
		}
		late := n.HoursOf(nil).Work(deadline, t.Ends[i])
		if late == 0 {
			late = max(n.hours(i, t.mode(i)).Work(deadline, t.Ends[i]), 1)
		}
		if late > worst.Excess {
			if worst, last = (model.Fault{Excess: late, ProblemDeadline: a.Deadline != model.At(deadline)}), i; !worst.ProblemDeadline {
				worst.Deadlines = []int{i}
			}
		}
	}
	if last < 0 {
		return nil
	}
	fault := n.chain(model.FaultDeadline, last, t)
	fault.Excess, fault.Deadlines, fault.ProblemDeadline = worst.Excess, worst.Deadlines, worst.ProblemDeadline
	if first := fault.Activities[0]; n.Activities[first].Release > 0 {
		fault.Releases = []int{first}
	}
	return fault
}
