// Package compile checks a problem and states it in numbers: [Problem] turns
// names into indexes, times into ticks, and activities into the items and the
// domain that the planner searches.
package compile

import (
	"fmt"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
	"github.com/tenon/tenon/handwritten/schedule/internal/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Project is a problem that is valid.
type Project struct {
	Source *gen.Problem
	Clock  Clock
	// Dated is the clock if the problem has a start date, and otherwise nil.
	Dated *dated.Clock

	// Works holds every activity and every step of every method. An item's Ref indexes it.
	Works []Work
	// Items, Final, Begun and Slots are as in [htn.Problem].
	Items, Begun []*htn.Item
	Final        *htn.Item
	Slots        int
	Library      *Library
	// Initial is the fluents at the start or, when replanning, now.
	Initial map[string]fluent.Value

	Resources []Resource
	Groups    map[string]*Group
	Deadline  model.Limit
	// Now is set when replanning. Actuals then holds the work begun, by slot.
	Now     model.Limit
	Actuals map[int]*Actual
	// Previous is the rows of the plan that is being revised, by id.
	Previous map[string]*gen.Row

	// Activities and Dependencies count what the request states.
	Activities, Dependencies int
	Warnings                 []string
	// Windows is set if any link has a negative or a greatest lag.
	Windows bool

	amounts, weights *scale
	resourceIndex    map[string]int
	// slots numbers the ids, and owners gives the first work of each slot.
	slots  map[string]int
	owners []int
}

// Work is an activity in numbers.
type Work struct {
	Source *gen.Activity
	Slot   int
	// Parent is the work that it is a step of, or -1.
	Parent int
	// Hidden work has no row.
	Hidden bool
	// Action is the call of a domain's action that it carries out, if any.
	Action *htn.Call

	// Modes has one entry for each mode and name in any_of. That of a compound
	// activity lasts no longer than any of its methods.
	Modes     []model.Mode
	Calendars []*calendar.Calendar
	Timing    *dated.Timing
	Release   model.Time
	Deadline  model.Limit
	Links     []Link
	// Estimate is the optimistic, most likely and pessimistic duration.
	Estimate *[3]int64

	// method and position place it within its parent.
	method, position int
}

// Choice returns the mode of the request, and the name in any_of, that one of Modes stands for.
func (w *Work) Choice(mode int) (requested int, assigned string) {
	names := w.Source.AnyOf
	if len(names) == 0 {
		return mode, ""
	}
	return mode / len(names), fmt.Sprint(names[mode%len(names)])
}

// Elapsed reports whether the work ignores calendars.
func (w *Work) Elapsed() bool { return isSet(w.Source.Elapsed) }

// Link is a dependency on the activity in a slot.
type Link struct {
	Slot     int
	Type     model.LinkType
	Lag      model.Time
	MaxLag   model.Limit
	Calendar *calendar.Calendar
	// Source is nil for a plain id.
	Source *gen.Link
}

// Follows reports whether the link keeps its successor wholly after its predecessor.
func (l Link) Follows() bool { return l.Type == model.FS && l.Lag >= 0 }

// Resource is a named resource.
type Resource struct {
	Name string
	model.Resource
}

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

// Weight returns a project's weight as the request gave it.
func (p *Project) Weight(weight int64) float64 { return p.weights.units(weight) }

// Owner returns the first work that has the slot.
func (p *Project) Owner(slot int) *Work { return &p.Works[p.owners[slot]] }

// HasID reports whether any activity, step or past row has the id.
func (p *Project) HasID(id string) bool {
	_, known := p.slots[id]
	return known
}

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

func isSet(flag *bool) bool { return flag != nil && *flag }
