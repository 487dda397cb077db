package request

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Network is chosen steps as a problem in time. The steps that have none of their own are its activities.
type Network struct {
	Project *Project
	Plan    *htn.Plan
	Problem model.Problem
	// Steps has the plan's, then its barriers, the summaries, and the junctions of links. Leaves gives the step of each activity.
	Steps  []Step
	Leaves []int
	// Planned counts the plan's steps.
	Planned int
	// Reasons matches the problem's links.
	Reasons []Reason
	// Narrowed is set if a link to a compound step or a summary was tied to one activity within it
	// where another might have done, so that what is proved of Problem may not hold of the request.
	Narrowed bool
}

// Step is a step of the plan or a summary, with what it inherits.
type Step struct {
	Work *Work
	// Parent is the step or summary that it is directly within, or -1.
	Parent int
	// Activity is its index in the problem, or -1 if it is made of steps.
	Activity int
	// Method is the name of the one chosen, if any.
	Project, Method string
	// Progress is set for an activity that has begun.
	Progress *Progress

	children []int
	// open and ordered are as in [htn.Step].
	open, ordered bool
	release       model.Time
	deadline      model.Limit
}

// Reason is why a link exists: a fluent, or else the request.
type Reason struct {
	Fluent string
	// Source is the link as it was given, if it was more than an id.
	Source *gen.Link
	// Reversed marks a maximum lag that is stated as a minimum one the other way, and Phase the link of a summary.
	Reversed, Phase bool
}

// Step returns the step of an activity.
func (n *Network) Step(activity int) *Step { return &n.Steps[n.Leaves[activity]] }

// Work returns the work of an activity.
func (n *Network) Work(activity int) *Work { return n.Step(activity).Work }

// ID returns the id of an activity.
func (n *Network) ID(activity int) string { return n.Work(activity).Source.ID }

// IDs names those of some activities that have rows.
func (n *Network) IDs(activities []int) []string {
	ids := make([]string, 0, len(activities))
	for _, i := range activities {
		if !n.Work(i).Hidden {
			ids = append(ids, n.ID(i))
		}
	}
	return ids
}

type builder struct {
	*Network
	loose bool
	// bySlot is 1 + the step that has each slot, or 0.
	bySlot []int
	// filled marks the steps that have a step with a row within them. It is made when first needed.
	filled []bool
	// used counts the ids given to the domain's actions, and demanded their demands.
	used     map[string]int
	demanded int
}

// Lay lays a plan out. With loose it drops the links that would need work to be done by
// some time because other work has begun. The error is an [*Invalid].
func (p *Project) Lay(plan *htn.Plan, loose bool) (*Network, error) {
	count := len(plan.Steps)
	b := &builder{
		Network: &Network{Project: p, Plan: plan, Planned: count, Problem: p.Base, Steps: make([]Step, count+plan.Barriers, count+plan.Barriers+len(p.phases)), Leaves: make([]int, 0, count)},
		loose:   loose, bySlot: make([]int, p.Planning.Slots), used: map[string]int{},
	}
	b.Problem.Activities = make([]model.Activity, 0, count)
	for _, ref := range p.phases {
		b.Steps = append(b.Steps, Step{})
		b.addStep(len(b.Steps)-1, &p.Works[ref], -1)
	}
	for i := range plan.Steps {
		planned := &plan.Steps[i]
		w, err := b.workOf(planned)
		if err != nil {
			return nil, err
		}
		if b.addStep(i, w, planned.Parent); planned.Method != nil {
			b.Steps[i].Method = planned.Method.Name
		}
		if b.Steps[i].open, b.Steps[i].ordered = planned.Open, planned.Ordered; planned.Children == 0 {
			b.addActivity(i)
		}
	}
	for i := count; i < count+plan.Barriers; i++ {
		b.addStep(i, junction("a counter's turn"), -1)
		b.addActivity(i)
	}
	if err := b.addLinks(); err != nil {
		return nil, err
	}
	return b.Network, b.addDueDates()
}

func junction(id string) *Work {
	return &Work{Activity: noWork(), Source: &gen.Activity{ID: id}, Slot: -1, Parent: -1, Hidden: true}
}

// addStep places a work within a step or, without one, under its summary.
func (b *builder) addStep(i int, w *Work, parent int) {
	if ref := b.Project.above(w); parent < 0 && ref >= 0 && b.Project.Works[ref].Phase {
		parent = b.bySlot[b.Project.Works[ref].Slot] - 1
	}
	step := Step{Work: w, Parent: parent, Activity: -1, Project: codec.Or(w.Source.Project, ""), release: w.Release, deadline: w.Deadline}
	if parent >= 0 {
		outer := &b.Steps[parent]
		outer.children, step.Project, step.release = append(outer.children, i), cmp.Or(step.Project, outer.Project), max(step.release, outer.release)
		if outer.deadline.Set && (!step.deadline.Set || outer.deadline.Time < step.deadline.Time) {
			step.deadline = outer.deadline
		}
	}
	if group := b.Project.Groups[step.Project]; group != nil {
		step.release = max(step.release, group.Release)
	}
	if b.Steps[i] = step; w.Slot >= 0 {
		b.bySlot[w.Slot] = i + 1
	}
}

func (b *builder) workOf(step *htn.Step) (*Work, error) {
	switch {
	case step.Item != nil:
		w := &b.Project.Works[step.Item.Ref]
		if step.Method != nil && step.Children == 0 {
			empty := *w
			empty.Modes = noWork().Modes
			return &empty, nil
		}
		return w, nil
	case step.Action != nil:
		w, err := b.Project.actionWork(b.freshID(step.Action.String()), step.Action)
		if b.demanded += demandsIn(w.Modes); b.demanded > gen.LimitDemands {
			return nil, b.Project.refuse("action %s: "+tooManyDemands, step.Action, gen.LimitDemands)
		}
		return &w, err
	default:
		return junction(b.Steps[step.Parent].Work.Source.ID), nil
	}
}

// freshID numbers the repeats of an action from #2.
func (b *builder) freshID(call string) string {
	for {
		id := call
		if b.used[call]++; b.used[call] > 1 {
			id = fmt.Sprintf("%s#%d", call, b.used[call])
		}
		if _, taken := b.Project.slots[id]; !taken {
			return id
		}
	}
}

func (b *builder) addActivity(i int) {
	step, project := &b.Steps[i], b.Project
	w := step.Work
	step.Activity, step.Progress, b.Leaves = len(b.Leaves), project.begun[w.Slot], append(b.Leaves, i)
	activity := w.Activity
	if step.Progress == nil {
		activity.Release, activity.Deadline, activity.Junction = step.release, step.deadline, w.Hidden
		if project.Now.Set && (!w.Hidden || b.standsIn(i)) {
			b.fromNow(&activity, w)
		}
	} else if activity = step.Progress.activity; activity.Timing.Waits {
		activity.Deadline = step.deadline
	}
	if project.Clock.Rules == model.Primavera {
		activity.Timing = new(codec.Or(activity.Timing, model.Timing{}))
		activity.Timing.Project = step.Project
	}
	b.Problem.Activities = append(b.Problem.Activities, activity)
}

// within lists the activities within each step that has a limit.
func (n *Network) within(limit func(w *Work) model.Limit) (groups map[int][]int, size int) {
	groups = map[int][]int{}
	for activity := 0; activity < len(n.Leaves) && size <= gen.LimitLinks; activity++ {
		for i := n.Leaves[activity]; i >= 0; i = n.Steps[i].Parent {
			if limit(n.Steps[i].Work).Set {
				groups[i], size = append(groups[i], activity), size+1
			}
		}
	}
	return groups, size
}

// addDueDates groups the activities of each project, and of each step, that has a due date.
func (b *builder) addDueDates() error {
	members := map[string][]int{}
	for activity := 0; activity < len(b.Leaves) && len(b.Project.Groups) > 0; activity++ {
		members[b.Step(activity).Project] = append(members[b.Step(activity).Project], activity)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Project.Groups)) {
		if group := b.Project.Groups[name]; group.Due.Set && len(members[name]) > 0 {
			b.Problem.Projects = append(b.Problem.Projects, model.Project{Activities: members[name], Due: group.Due.Time, Weight: group.Weight})
		}
	}
	groups, size := b.within(func(w *Work) model.Limit { return cmp.Or(w.Due, w.Deadline) })
	if size > gen.LimitLinks {
		return b.Project.refuse("the due dates and deadlines of steps and summaries bind activities more times than the limit of %d; give fewer of those that are nested", gen.LimitLinks)
	}
	for _, i := range slices.Sorted(maps.Keys(groups)) {
		if w := b.Steps[i].Work; w.Due.Set {
			b.Problem.Projects = append(b.Problem.Projects, model.Project{Activities: groups[i], Due: w.Due.Time, Weight: w.Weight})
		}
	}
	return nil
}

// Softened returns the problem in which deadlines may be missed, by as little as can be.
func (n *Network) Softened() model.Problem {
	soft := n.Problem
	soft.DropDeadlines()
	soft.Projects = slices.Clip(soft.Projects)
	groups, _ := n.within(func(w *Work) model.Limit { return w.Deadline })
	for _, i := range slices.Sorted(maps.Keys(groups)) {
		soft.Projects = append(soft.Projects, model.Project{Activities: groups[i], Due: n.Steps[i].Work.Deadline.Time, Weight: 1, Deadline: true})
	}
	// On its own the plan's deadline needs no group, if the makespan is minimised anyway.
	if deadline := n.Problem.Deadline; deadline.Set && (len(soft.Projects) > 0 || len(soft.Objective) > 0) {
		all := make([]int, len(n.Leaves))
		for i := range all {
			all[i] = i
		}
		soft.Projects = append(soft.Projects, model.Project{Activities: all, Due: deadline.Time, Weight: 1, Deadline: true})
	}
	return soft
}
