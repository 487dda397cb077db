package htn

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// plan writes down the current line of search. Forced reports that its fluents
// could not be ordered in another way. Patient is as in [fluent.Orders].
func (s *search) plan(patient bool) (plan *Plan, forced bool) {
	w := writer{search: s, plan: &Plan{Steps: make([]Step, 0, len(s.roots)+1)}, places: map[*node]int{}}
	for _, u := range s.sequence {
		w.places[u.node], w.places[u.within] = -1, -1
	}
	for _, n := range s.begun {
		w.places[n] = -1
	}
	w.write(s.roots, -1, false)
	if s.final != nil {
		w.write([]*node{s.final}, -1, false)
	}
	for _, n := range s.begun {
		if w.places[n] < 0 {
			w.write([]*node{n}, -1, false)
		}
	}
	uses := make([]fluent.Use, len(s.sequence))
	for i, u := range s.sequence {
		uses[i] = u.Use
		w.plan.Sequence = append(w.plan.Sequence, Turn{w.places[u.node], u.Use})
	}
	orders, forced := fluent.Orders(s.problem.Initial, uses, patient)
	for _, o := range orders {
		w.plan.Barriers = max(w.plan.Barriers, o.Before+1-len(uses), o.After+1-len(uses))
		w.order(o)
	}
	return w.plan, forced
}

type writer struct {
	*search
	plan *Plan
	// places has the index of each node that an order may name.
	places map[*node]int
}

func (w *writer) write(nodes []*node, parent int, ordered bool) {
	previous := -1
	for _, n := range nodes {
		at := len(w.plan.Steps)
		if _, wanted := w.places[n]; wanted {
			w.places[n] = at
		}
		if ordered && previous >= 0 {
			w.plan.Orders = append(w.plan.Orders, Order{Before: previous, After: at})
		}
		previous = at
		step, steps := Step{Item: n.item, Action: n.action, Parent: parent, Method: n.method(), Ordered: n.ordered}, n.chosen()
		if n.item != nil {
			if begun := w.slots[n.item.Slot].begun; begun != nil {
				w.places[begun] = at
			}
			if n.choice == 0 && len(n.options) == 1 && n.item.Call == nil {
				step.Method, steps = &n.item.Methods[0], n.options[0]
			}
			step.Open = n.item.compound() && n.choice == 0 && step.Method == nil
			w.plan.Partial = w.plan.Partial || n.finished == 0 && w.slots[n.item.Slot].begun != n
		}
		if step.Method != nil {
			step.Ordered = step.Method.Ordered
		}
		step.Children = len(steps)
		w.plan.Steps = append(w.plan.Steps, step)
		w.write(steps, at, step.Ordered)
	}
}

// order records an order between two uses. What a method requires must hold
// before any of its steps starts, not only the one that was planned first.
func (w *writer) order(o fluent.Order) {
	order := Order{Before: w.place(o.Before), After: w.place(o.After), Fluent: o.Fluent}
	if o.After < len(w.sequence) {
		after := w.sequence[o.After]
		for n := after.node; after.within != nil && n != after.within; {
			if n = n.parent; n.item != nil && slices.ContainsFunc(n.guard, func(c fluent.Condition) bool { return c.Fluent == o.Fluent }) {
				order.After = w.ancestor(order.After, after.node, n)
				break
			}
		}
	}
	w.plan.Orders = append(w.plan.Orders, order)
}

// place returns the number in the plan of a use or a barrier.
func (w *writer) place(use int) int {
	if use >= len(w.sequence) {
		return len(w.plan.Steps) + use - len(w.sequence)
	}
	return w.places[w.sequence[use].node]
}

// ancestor returns the index of the step for target, given that of its descendant n.
func (w *writer) ancestor(at int, n, target *node) int {
	for ; n != target; n = n.parent {
		at = w.plan.Steps[at].Parent
	}
	return at
}
