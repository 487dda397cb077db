// Package htn decides what is done: [Search] picks a method for each task,
// finds actions for each goal, and puts the resulting steps in an order that
// their fluents allow. A [Judge] says which of its plans can be scheduled.
//
// It knows time only as a hint. The caller's items may interleave freely; what
// a [Domain] expands a call into is planned left to right, in one piece.
package htn

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// Problem is a to-do list and what may be used to work through it.
type Problem struct {
	Items []*Item
	// Final, if set, is planned when all the items are.
	Final *Item
	// Begun is work that is under way or done, in order of time. It is part of
	// every plan, and stands in for any item with the same slot. Its conditions
	// are kept from harm but not checked.
	Begun []*Item
	// Slots is the number of slots.
	Slots int
	// Initial is the fluents before any step.
	Initial map[string]fluent.Value
	Domain  *Domain
	Limits  Limits
}

// Limits bound a search.
type Limits struct {
	// Steps bounds the effort, Depth the nesting of a domain's tasks, and
	// Expansion the number of tasks and actions that calls expand into.
	Steps, Depth, Expansion int
	// Argument bounds the bytes of a variable's value, which a recursive task could otherwise multiply.
	Argument int
}

// Item is an activity. With neither Methods nor Call it is primitive.
type Item struct {
	ID string
	// Ref is the caller's number for it.
	Ref int
	// Slot numbers its id, which the steps of different methods may share.
	Slot int
	// After lists the slots that end before it starts.
	After []int
	// Release and Duration guide the choice among orders.
	Release, Duration int64

	Requires []fluent.Condition
	Effects  []fluent.Effect
	// Methods are tried in order, and then Call.
	Methods []Method
	Call    *Call
}

func (i *Item) compound() bool { return len(i.Methods) > 0 || i.Call != nil }

// Method is one way to break an item into steps.
type Method struct {
	Name     string
	Requires []fluent.Condition
	Steps    []*Item
	// Ordered makes each step follow the one before.
	Ordered bool
}

// Step is a primitive or compound part of a plan.
type Step struct {
	// Item is nil for what the domain supplied.
	Item *Item
	// Action is set for a primitive step that the domain supplied.
	Action *Call
	// Parent is the index of the step that it is part of, or -1.
	Parent int
	// Children counts the steps whose Parent it is.
	Children int
	// Method is the chosen one of Item.Methods, if any.
	Method *Method
	// Ordered is set if each of its children follows the one before.
	Ordered bool
	// Open marks a compound step that a partial plan has yet to break down.
	Open bool
}

// Plan is a tree of steps, each listed after its parent, and their orders.
type Plan struct {
	Steps []Step
	// Orders join steps. One between the steps of an ordered method names no fluent.
	Orders []fluent.Order
	// Barriers counts the instants that only stand between one group of steps and the next. Orders number them after the steps.
	Barriers int
	// Sequence is what the primitive steps need and do, in an order that is valid.
	Sequence []fluent.Use
	// Choices has the index of the method chosen, or else 0, for each item that has several, in the order of the
	// problem, and then the number of methods that a domain's tasks passed over. Less is nearer to what the user prefers.
	Choices []float64
	// Partial plans have choices left to make. If one cannot be scheduled, none of its completions can.
	Partial bool
}

// OrdersFluents reports whether any step waits for another because of a fluent.
func (p *Plan) OrdersFluents() bool {
	return slices.ContainsFunc(p.Orders, func(o fluent.Order) bool { return o.Fluent != "" })
}

// Strategy says how to search. The zero value tries methods in their order until
// a plan is accepted, and then looks for other orders of that plan's steps.
type Strategy struct {
	// Rank, unless nil, reorders each item's methods, lowest first.
	Rank func(item *Item, method int) float64
	// Due, unless nil, puts the items that are due soonest first, where fluents allow.
	Due func(item *Item) int64
	// Every goes on through the other methods too, wherever the judge accepts the partial plan.
	Every bool
}

// Judge weighs the plans of a search, and keeps the best.
type Judge func(plan *Plan) Verdict

// Verdict is what a [Judge] makes of a plan.
type Verdict struct {
	// Accepted is set if the plan can be scheduled or, if it is partial, is worth completing.
	Accepted bool
	// Proved is set if the plan certainly has no schedule, or none better than the best.
	Proved bool
	// Spent is set once the judge can afford no more.
	Spent bool
}

// Outcome is the result of a search.
type Outcome struct {
	// Only is the plan of a search that had no choice to make. It has not been judged.
	Only *Plan
	// Exhaustive means that no plan that the strategy covers is better than the best that was accepted.
	Exhaustive bool
	// Spent means that a limit ended the search.
	Spent bool
	// Obstacles are the first conditions that stopped a line of search.
	Obstacles []Obstacle
	// Runaway is the tail of the first chain of calls that did not end.
	Runaway []string
}

// Obstacle is a condition that could not be met.
type Obstacle struct {
	// ID is the item's. Via names the method, action or task that has the condition, if the item does not.
	ID, Via   string
	Condition fluent.Condition
	Found     fluent.Value
}
