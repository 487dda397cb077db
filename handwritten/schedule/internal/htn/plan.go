package htn

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// Outline returns the partial plan that every plan of the problem completes.
func Outline(problem *Problem) *Plan {
	plan, _ := newSearch(problem, Strategy{}).plan(false)
	return plan
}

// plan writes down the current line of search. Patient and forced are as in [fluent.Orders].
func (s *search) plan(patient bool) (plan *Plan, forced bool) {
	plan = &Plan{Steps: make([]Step, 0, len(s.roots)+1)}
	for _, n := range s.nodes {
		if n.place = -1; len(n.options) > 1 {
			if plan.Choices = append(plan.Choices, 0); n.chosen != nil {
				plan.Choices[len(plan.Choices)-1] = float64(n.chosen.index)
			}
		}
	}
	plan.Choices = append(plan.Choices, float64(s.passedOver))
	s.write(plan, slices.Concat(s.roots, s.final), -1)
	s.write(plan, slices.DeleteFunc(slices.Clone(s.begun), func(n *node) bool { return n.place >= 0 }), -1)
	for _, u := range s.sequence {
		u.Step = u.node.place
		plan.Sequence = append(plan.Sequence, u.Use)
	}
	place := func(use int) int {
		if barrier := use - len(s.sequence); barrier >= 0 {
			plan.Barriers = max(plan.Barriers, barrier+1)
			return len(plan.Steps) + barrier
		}
		return plan.Sequence[use].Step
	}
	orders, forced := fluent.Orders(s.Initial, plan.Sequence, patient)
	for _, o := range orders {
		order := fluent.Order{Before: place(o.Before), After: place(o.After), Fluent: o.Fluent}
		// What a method requires must hold before any of its steps starts, not only the one that was planned first.
		needsIt := func(n *node) bool {
			return n.item != nil && slices.ContainsFunc(n.guard, func(c fluent.Condition) bool { return c.Fluent == o.Fluent })
		}
		if o.After < len(s.sequence) {
			guarded := s.sequence[o.After].guarded
			if k := slices.IndexFunc(guarded, needsIt); k >= 0 {
				order.After = guarded[k].place
			}
		}
		plan.Orders = append(plan.Orders, order)
	}
	return plan, forced
}

// write adds nodes, and all within them, to a plan as steps of parent.
func (s *search) write(plan *Plan, nodes []*node, parent int) {
	for i, n := range nodes {
		if n.place = len(plan.Steps); i > 0 && parent >= 0 && plan.Steps[parent].Ordered {
			plan.Orders = append(plan.Orders, fluent.Order{Before: nodes[i-1].place, After: n.place})
		}
		step, steps, chosen := Step{Item: n.item, Action: n.action, Parent: parent, Ordered: n.ordered}, n.steps, n.chosen
		if n.item != nil {
			if len(n.options) == 1 && n.item.Call == nil {
				chosen, steps = n.options[0], n.options[0].steps
			}
			begun := s.slots[n.item.Slot].begun
			if begun != nil {
				begun.place = n.place
			}
			step.Open, plan.Partial = n.item.compound() && chosen == nil, plan.Partial || !n.finished && begun != n
		}
		if chosen != nil && chosen.method != nil {
			step.Method, step.Ordered = chosen.method, chosen.method.Ordered
		}
		step.Children = len(steps)
		plan.Steps = append(plan.Steps, step)
		s.write(plan, steps, n.place)
	}
}
