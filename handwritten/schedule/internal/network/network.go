// Package network lays a plan's steps out as the solver's problem, and keeps
// what is needed to speak of the answer in the request's terms. Start at [Build].
package network

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Network is a plan as a problem in time. The steps that have none of their own
// are the problem's activities.
type Network struct {
	Project *compile.Project
	Plan    *htn.Plan
	// Steps matches the plan's, and Leaves gives the step of each activity of Base.
	Steps  []Step
	Leaves []int

	// Base has no renewable demands if the request turns levelling off; the works still do.
	Base model.Problem
	// Reasons matches the links of Base.
	Reasons []Reason
	// Calendars, LagCalendars and Timing are as in [dated.Problem].
	Calendars    [][]*calendar.Calendar
	LagCalendars []*calendar.Calendar
	Timing       []*dated.Timing
	// Narrowed is set if a link to a compound step was tied to one of its steps
	// where another might have done, so that what is proved of Base may not hold of the plan.
	Narrowed bool
	// NoGain is as in [Options].
	NoGain bool
}

// Step is a step of the plan, with what it inherits.
type Step struct {
	Work *compile.Work
	// Activity is its index in Base, or -1 if it is made of steps.
	Activity int
	Project  string
	// Actual is set for an activity that has begun.
	Actual *compile.Actual

	release  model.Time
	deadline model.Limit
}

// Reason is why a link exists: a fluent, or else the request.
type Reason struct {
	Fluent string
	// Source is the link as it was given, if it was more than an id.
	Source *gen.Link
	// Reversed marks a greatest gap that is stated as a least one the other way.
	Reversed bool
}

// Options vary how a plan is laid out.
type Options struct {
	// Soft lets deadlines be missed, and Loose the links that would need work to be done by some time because other work has begun.
	Soft, Loose bool
	// Compact ranks an early end above keeping the starts of the previous plan.
	Compact bool
	// NoGain says that nothing has happened that could make a plan less late than the previous one.
	NoGain bool
}

// Work returns the work of an activity of Base.
func (n *Network) Work(activity int) *compile.Work { return n.Steps[n.Leaves[activity]].Work }

// ID returns the id of an activity of Base.
func (n *Network) ID(activity int) string { return n.Work(activity).Source.ID }

// Mode returns a mode of an activity with all its demands.
func (n *Network) Mode(activity, mode int) model.Mode {
	step := &n.Steps[n.Leaves[activity]]
	if step.Actual != nil {
		return step.Actual.Mode
	}
	return step.Work.Modes[mode]
}

type builder struct {
	*Network
	options Options
	// bySlot is 1 + the step that has each slot, or 0.
	bySlot []int
	// children is filled only if the plan has compound steps.
	children [][]int
	// filled marks the steps that have a step with a row within them. It is made when first needed.
	filled []bool
	// used counts the ids given to the domain's actions.
	used map[string]int
}

// Build lays a plan out. The error is a [*compile.Invalid].
func Build(project *compile.Project, plan *htn.Plan, options Options) (*Network, error) {
	b := &builder{
		Network: &Network{Project: project, Plan: plan, NoGain: options.NoGain, Steps: make([]Step, len(plan.Steps)), Leaves: make([]int, 0, len(plan.Steps))},
		options: options, bySlot: make([]int, project.Slots), used: map[string]int{},
	}
	b.Base.Activities = make([]model.Activity, 0, len(plan.Steps))
	for _, resource := range project.Resources {
		b.Base.Resources = append(b.Base.Resources, resource.Resource)
	}
	for i := range plan.Steps {
		if err := b.addStep(i); err != nil {
			return nil, err
		}
	}
	if err := b.addLinks(); err != nil {
		return nil, err
	}
	b.addProjects()
	b.addObjective()
	b.excusePast()
	return b.Network, nil
}

func (b *builder) addStep(i int) error {
	planned, step := &b.Plan.Steps[i], &b.Steps[i]
	if planned.Parent >= 0 {
		*step = b.Steps[planned.Parent]
		if b.children == nil {
			b.children = make([][]int, len(b.Steps))
		}
		b.children[planned.Parent] = append(b.children[planned.Parent], i)
	}
	w, err := b.workOf(planned)
	if err != nil {
		return err
	}
	step.Work, step.Activity, step.Project = w, -1, cmp.Or(codec.Or(w.Source.Project, ""), step.Project)
	step.release = max(step.release, w.Release)
	if w.Deadline.Set && (!step.deadline.Set || w.Deadline.Time < step.deadline.Time) {
		step.deadline = w.Deadline
	}
	if group := b.Project.Groups[step.Project]; group != nil {
		step.release = max(step.release, group.Release)
	}
	if w.Slot >= 0 {
		b.bySlot[w.Slot] = i + 1
	}
	if planned.Children == 0 {
		b.addActivity(i)
	}
	return nil
}

func (b *builder) workOf(step *htn.Step) (*compile.Work, error) {
	switch {
	case step.Item != nil:
		w := &b.Project.Works[step.Item.Ref]
		if step.Method != nil && step.Children == 0 {
			empty := *w
			empty.Modes = make([]model.Mode, 1)
			return &empty, nil
		}
		return w, nil
	case step.Action != nil:
		w, err := b.Project.ActionWork(b.freshID(step.Action.String()), step.Action)
		return &w, err
	default:
		outer := b.Steps[step.Parent].Work.Source
		return &compile.Work{Source: &gen.Activity{ID: outer.ID}, Slot: -1, Hidden: true, Modes: make([]model.Mode, 1)}, nil
	}
}

// freshID numbers the repeats of an action from #2.
func (b *builder) freshID(call string) string {
	for {
		id := call
		if b.used[call]++; b.used[call] > 1 {
			id = fmt.Sprintf("%s#%d", call, b.used[call])
		}
		if !b.Project.HasID(id) {
			return id
		}
	}
}

func (b *builder) addActivity(i int) {
	step, project := &b.Steps[i], b.Project
	w := step.Work
	step.Activity, step.Actual, b.Leaves = len(b.Leaves), project.Actuals[w.Slot], append(b.Leaves, i)
	activity := model.Activity{Modes: w.Modes, Release: step.release}
	calendars, timing := w.Calendars, w.Timing
	if step.Actual != nil {
		activity, timing = b.pin(step.Actual)
		calendars = []*calendar.Calendar{step.Actual.Calendar}
	} else {
		if !b.options.Soft {
			activity.Deadline = step.deadline
		}
		if project.Now.Set && (!w.Hidden || b.standsIn(i)) {
			b.remember(&activity, w)
			activity.Release, timing = max(activity.Release, project.Now.Time), b.fromNow(timing, activity.Previous)
		}
	}
	if !project.Source.Options.LevelResourcesOrDefault() {
		activity.Modes = b.budgetsOnly(activity.Modes)
	}
	b.Base.Activities = append(b.Base.Activities, activity)
	if project.Dated != nil {
		if project.Dated.Rules == dated.Primavera {
			timing = new(codec.Or(timing, dated.Timing{}))
			timing.Project = step.Project
		}
		b.Calendars, b.Timing = append(b.Calendars, calendars), append(b.Timing, timing)
	}
}

func (b *builder) budgetsOnly(modes []model.Mode) []model.Mode {
	modes = slices.Clone(modes)
	for m := range modes {
		modes[m].Demands = slices.DeleteFunc(slices.Clone(modes[m].Demands), func(d model.Demand) bool { return !b.Base.Resources[d.Resource].Budget })
	}
	return modes
}

// addProjects groups the activities of each project that has a due date.
func (b *builder) addProjects() {
	if len(b.Project.Groups) == 0 {
		return
	}
	members := map[string][]int{}
	for activity, i := range b.Leaves {
		members[b.Steps[i].Project] = append(members[b.Steps[i].Project], activity)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Project.Groups)) {
		if group := b.Project.Groups[name]; group.Due.Set && len(members[name]) > 0 {
			b.Base.Projects = append(b.Base.Projects, model.Project{Activities: members[name], Due: group.Due.Time, Weight: group.Weight})
		}
	}
}
