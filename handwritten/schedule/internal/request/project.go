// Package request takes a tool's arguments to the model, stating them once on the way.
//
// [Problem] gives each thing one spelling, and [Revise] applies a replan's events to a stored problem.
// [Read] checks a problem and makes each activity a [Work], which is the model's activity and its
// source. Package htn then chooses among those that are made of steps, and [Project.Lay] links
// what it chose into a [Network], which holds the model's problem.
package request

import (
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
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
	Works []Work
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
	// slots numbers the ids, and owners gives the first work of each slot.
	slots  map[string]int
	owners []int
	// summaries has the work of each, by id, and phases lists those works, each after the one above it.
	summaries map[string]int
	phases    []int
	// begun holds the work that has begun, by slot.
	begun map[int]*Progress
}

// Work is an activity, a step or a summary.
type Work struct {
	// Activity has one mode of no duration if it is made of steps, or else one that is no longer than any method.
	model.Activity
	Source *gen.Activity
	Slot   int
	// Parent is the work that it is a step of, or -1.
	Parent int
	// Hidden work has no row. A Phase is one of the request's summaries.
	Hidden, Phase bool
	// Action is the call of a domain's action that it carries out, if any.
	Action *htn.Call
	// Labels matches Modes, if the request gave it any choice.
	Labels []Label
	Links  []Link
	Due    model.Limit
	Weight int64
	// Estimate is the optimistic, most likely and pessimistic duration.
	Estimate *[3]model.Time

	// method and position place it within its parent.
	method, position int
}

// Label says what one of a work's modes stands for.
type Label struct {
	// Mode indexes the request's modes.
	Mode int
	// Skills has the skill of each need, or "".
	Skills []string
	// AnyOf is the first need that comes from any_of, or -1.
	AnyOf int
}

// Elapsed reports whether the work ignores calendars.
func (w *Work) Elapsed() bool { return isSet(w.Source.Elapsed) }

// Link is a dependency. Its From is a slot, and its To is not set.
type Link struct {
	model.Link
	// Source is nil for a plain id.
	Source *gen.Link
}

func after(slot int) Link { return Link{Link: model.Link{From: slot}} }

// Follows reports whether the link keeps its successor wholly after its predecessor.
func (l *Link) Follows() bool { return l.Type == model.FS && l.Lag >= 0 }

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
	return len(p.Planning.Items)+len(p.Planning.Begun) == 0 && p.Planning.Final == nil
}

// Owner returns the first work that has the slot.
func (p *Project) Owner(slot int) *Work { return &p.Works[p.owners[slot]] }

// Skilled lists the resources that have a skill.
func (p *Project) Skilled(skill string) []int { return p.skilled[skill] }

// Invalid is the error for a problem that breaks a rule.
type Invalid struct {
	Faults []string
	// Omitted counts the faults beyond those listed.
	Omitted int
	// IDs are the activities that the faults name.
	IDs []string
	// Activities and Dependencies count what the request states.
	Activities, Dependencies int
}

func (e *Invalid) Error() string {
	text := strings.Join(e.Faults, "\n")
	if e.Omitted > 0 {
		text += fmt.Sprintf("\nand %d more faults", e.Omitted)
	}
	return text
}

func (e *Invalid) full() bool { return len(e.Faults) == Listed }

func (e *Invalid) fault(pointer, format string, args ...any) {
	if e.full() {
		e.Omitted++
		return
	}
	e.Faults = append(e.Faults, codec.Fault{Pointer: pointer, Message: fmt.Sprintf(format, args...)}.String())
}

// refuse returns the error for one fault that shows only once the steps are chosen.
func (p *Project) refuse(format string, args ...any) error {
	return &Invalid{Faults: []string{fmt.Sprintf(format, args...)}, Activities: p.Activities, Dependencies: p.Dependencies}
}

func isSet(flag *bool) bool { return flag != nil && *flag }
