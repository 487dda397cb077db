// Package htn decides what is done: [Search] picks a method for each task,
// finds actions for each goal, and puts the resulting steps in an order that
// their fluents allow, backtracking until a [Judge] accepts the plan.
//
// It knows time only as a hint. The caller's items may interleave freely; what
// a [Domain] expands a call into is planned left to right, in one piece.
package htn

import "github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"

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

// Order makes one step end before another starts. A number past the plan's steps is one of its barriers.
type Order struct {
	Before, After int
	// Fluent is the reason; it is empty between the steps of an ordered method.
	Fluent string
}

// Turn is a step's place in the sequence.
type Turn struct {
	Step int
	fluent.Use
}

// Plan is a tree of steps, each listed after its parent, and their orders.
type Plan struct {
	Steps  []Step
	Orders []Order
	// Barriers counts the instants that only stand between one group of steps and the next.
	Barriers int
	// Sequence is what the primitive steps need and do, in an order that is valid.
	Sequence []Turn
	// Partial plans have choices left to make. If one cannot be scheduled, none of its completions can.
	Partial bool
}

// Cost ranks feasible plans, lower first, by each number in turn.
type Cost []float64

// Verdict is what a [Judge] makes of a plan.
type Verdict struct {
	Feasible bool
	Cost     Cost
	// Proved is set if the plan certainly has no schedule, or none that costs less.
	Proved bool
	// Spent is set once the judge can afford no more.
	Spent bool
}

// Judge says whether a plan can be scheduled.
type Judge func(plan *Plan) (Verdict, error)

// Outcome is the result of a search.
type Outcome struct {
	// Plan is nil if none was found. If the search had no choice to make, it
	// has not been judged.
	Plan *Plan
	// Exhaustive, with a plan, means that no other order of its steps is better;
	// without one, that none exists.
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
