// Package request takes a tool's arguments to the model.
//
// [Problem] gives each thing one spelling, and [Revise] applies a replan's events to a stored problem.
// [Read] checks a problem and makes each activity a [Work]. If any has methods or fluents, package htn
// chooses the steps. [Project.Lay] then links the works into a [Network], which holds the model's problem.
// A [Clock] converts times both ways.
package request

import (
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Project is a problem that is valid.
type Project struct {
	Source *gen.Problem
	Clock  *Clock
	// Base is the model's problem before it has activities, links or due dates.
	Base model.Problem
	// ResourceNames matches its resources.
	ResourceNames []string
	// Works holds every activity, step and summary. An item's Ref indexes it.
	Works []*Work
	// Planning is what htn searches. When replanning, its initial fluents are those of now.
	Planning htn.Problem
	Groups   map[string]*Group

	// Revision and Now are set when replanning.
	Revision *Revision
	Now      model.Limit

	// Activities and Dependencies count what the request states.
	Activities, Dependencies int
	Warnings                 []string
	// Windows is set if any link has a negative or a maximum lag, and Priced if anything has a cost or a rate.
	Windows, Priced bool

	amounts, weights *scale
	resources        map[string]int
	// skilled lists the resources that have each skill.
	skilled  map[string][]int
	families map[string]int
	actions  map[string]*gen.Action
	// byID and owners give the first work of each id, and of each slot.
	byID   map[string]*Work
	owners []*Work
	// phases lists the summaries, each after the one above it.
	phases []*Work
	// plain lists the works to plan if there is nothing for htn to choose, and so Planning has no items.
	plain []*Work
	// begun holds the work that has begun, by slot.
	begun map[int]*Progress
}

// Work is an activity, a step or a summary.
type Work struct {
	Source *gen.Activity
	// Modes has one mode for work that is made of steps, which is no longer than any of its methods.
	Modes []model.Mode
	// Labels matches Modes, if the request gave it any choice.
	Labels []Label
	Links  []Link
	*Terms
	// Estimate is the optimistic, most likely and pessimistic duration.
	Estimate *[3]model.Time
	// Action is the call of a domain's action that it carries out, if any.
	Action *htn.Call
	// Slot numbers its id, which the steps of different methods may share.
	Slot int
	// Hidden work has no row. A Phase is one of the request's summaries.
	Hidden, Phase bool

	// parent is the work that it is a step of, or else the summary that it is under.
	parent *Work
	// ref is its index in the project's works. method and position place it in the request.
	ref, method, position int
}

// Terms say when work may be done, and how it takes its turn. All the works that have none share noTerms.
type Terms struct {
	Release          model.Time
	Deadline, Due    model.Limit
	Timing           *model.Timing
	Weight, Priority int64
	Family           int
	Interruptible    bool
}

var noTerms Terms

// newWork returns work that takes no time and uses nothing, until it is read.
func newWork(source *gen.Activity) *Work { return &Work{Source: source, Terms: &noTerms, Slot: -1} }

// junction returns a milestone that has no row.
func junction(id string) *Work {
	w := newWork(&gen.Activity{ID: id})
	w.Modes, w.Hidden = make([]model.Mode, 1), true
	return w
}

// Elapsed reports whether the work ignores calendars.
func (w *Work) Elapsed() bool { return isSet(w.Source.Elapsed) }

// isStep reports whether the work is part of another activity.
func (w *Work) isStep() bool { return w.parent != nil && !w.parent.Phase }

// Label says what one of a work's modes stands for.
type Label struct {
	// Mode indexes the request's modes.
	Mode int
	// Skills has the skill of each need, or "".
	Skills []string
	// AnyOf is the first need that comes from any_of, or -1.
	AnyOf int
}

// Link is a dependency on the work that has a slot.
type Link struct {
	From int
	*Reason
}

// Reason is what a link asks, and why: for a fluent, or else by the request. Links share reasons, so none is changed.
type Reason struct {
	// Link has no From or To.
	model.Link
	Fluent string
	// Source is the link as it was given, if it was more than an id.
	Source *gen.Link
	// Reversed marks a maximum lag that is stated as a minimum one the other way, and Phase the link of a summary.
	Reversed, Phase bool
}

var finishToStart Reason

func after(w *Work) Link { return Link{w.Slot, &finishToStart} }

// Follows reports whether the link keeps its successor wholly after its predecessor.
func (r *Reason) Follows() bool { return r.Type == model.FS && r.Lag >= 0 }

// Group is one of several projects.
type Group struct {
	Release model.Time
	Due     model.Limit
	Weight  int64
}

// Amount returns a demand or capacity in the request's own units.
func (p *Project) Amount(amount int64) float64 { return p.amounts.units(amount) }

// OneUnit is the amount that the request calls 1.
func (p *Project) OneUnit() int64 { return p.amounts.per }

// Weight returns a weight as the request gave it.
func (p *Project) Weight(weight int64) float64 { return p.weights.units(weight) }

// Empty reports whether there is nothing to plan.
func (p *Project) Empty() bool {
	return len(p.plain)+len(p.Planning.Items)+len(p.Planning.Begun) == 0 && p.Planning.Final == nil
}

// AnyBegun reports whether any work is under way or done.
func (p *Project) AnyBegun() bool { return len(p.begun) > 0 }

// Owner returns the first work that has the slot.
func (p *Project) Owner(slot int) *Work { return p.owners[slot] }

// Skilled lists the resources that have a skill.
func (p *Project) Skilled(skill string) []int { return p.skilled[skill] }

// add appends a work, in the slot of its id or, if it is hidden, in one of its own.
func (p *Project) add(w *Work) *Work {
	w.ref, p.Works = len(p.Works), append(p.Works, w)
	if first := p.byID[w.Source.ID]; first != nil && !w.Hidden {
		w.Slot = first.Slot
		return w
	}
	w.Slot, p.owners = len(p.owners), append(p.owners, w)
	if p.Planning.Slots++; !w.Hidden {
		p.byID[w.Source.ID] = w
	}
	return w
}
