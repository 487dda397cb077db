// Package shop minimises the makespan of a job shop or a flexible job shop: work
// that takes one machine at a time. Start at [New].
//
// A tabu search moves operations of a critical path in the disjunctive graph, within
// their blocks or to other machines. It restarts between two of the best plans so far.
package shop

// Shop is a problem. Its links form no loop, and no time is negative.
type Shop struct {
	Operations []Operation
	Links      []Link
	Machines   int
}

// Operation is done in one of its Choices, of which there is at least one.
type Operation struct {
	Release int64
	Choices []Choice
}

// Choice is a machine and the time taken on it. One of no Duration has NoMachine.
type Choice struct {
	Machine  int
	Duration int64
}

// NoMachine marks a choice that holds nothing.
const NoMachine = -1

// Link has To start at least Lag after From ends.
type Link struct {
	From, To int
	Lag      int64
}

// Plan gives each operation's start, and the index of its choice.
type Plan struct {
	Starts   []int64
	Choices  []int32
	Makespan int64
}

// arc is a link as one of its ends sees it.
type arc struct {
	other int32
	lag   int64
}

// network is a shop's links by operation.
type network struct {
	*Shop
	before, after [][]arc
	// order has each operation after those that it waits for.
	order []int32
}

func newNetwork(s *Shop) *network {
	n := len(s.Operations)
	w := &network{Shop: s, before: make([][]arc, n), after: make([][]arc, n)}
	waiting := make([]int, n)
	for _, link := range s.Links {
		w.before[link.To] = append(w.before[link.To], arc{int32(link.From), link.Lag})
		w.after[link.From] = append(w.after[link.From], arc{int32(link.To), link.Lag})
		waiting[link.To]++
	}
	for i := range n {
		if waiting[i] == 0 {
			w.order = append(w.order, int32(i))
		}
	}
	for k := 0; k < len(w.order); k++ {
		for _, next := range w.after[w.order[k]] {
			if waiting[next.other]--; waiting[next.other] == 0 {
				w.order = append(w.order, next.other)
			}
		}
	}
	return w
}

func (o *Operation) shortest() int64 {
	least := o.Choices[0].Duration
	for _, choice := range o.Choices {
		least = min(least, choice.Duration)
	}
	return least
}
