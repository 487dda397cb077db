package request

import (
	"cmp"
	"fmt"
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
	// Steps has the Planned ones, then the plan's barriers, the summaries, and the junctions of links.
	Steps   []Step
	Planned int
	// Leaves gives the step of each activity.
	Leaves []int
	// Reasons matches the problem's links.
	Reasons []*Reason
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

// builder holds what is needed only to lay a network out.
type builder struct {
	*Network
	loose bool
	// bySlot is 1 + the step that has each slot, or 0.
	bySlot   []int
	children map[int][]int
	// windows matches the steps. filled marks those that have a step with a row within them.
	windows []window
	filled  map[int]bool
	// used counts the ids given to the domain's actions, and demanded their demands.
	used     map[string]int
	demanded int

	// edges caches the activities that a compound step may start and end with.
	edges map[edge][]int
	// undecided are the links that one activity of a group must stand in for.
	undecided []fan
	// size counts the links, and the activities that were listed to make them.
	size int
}

// window is a step's release and deadline, with those of all that it is within.
type window struct {
	release  model.Time
	deadline model.Limit
}

// Lay lays a plan out. With loose it drops the links that would need work to be done by
// some time because other work has begun. The error is an [*Invalid].
func (p *Project) Lay(plan *htn.Plan, loose bool) (*Network, error) {
	if p.plain != nil {
		plan = &htn.Plan{}
	}
	count := len(p.plain) + len(plan.Steps)
	unphased, all := count+plan.Barriers, count+plan.Barriers+len(p.phases)
	b := &builder{
		Network: &Network{Project: p, Plan: plan, Planned: count, Problem: p.Base, Steps: make([]Step, all), Leaves: make([]int, 0, count)},
		loose:   loose, bySlot: make([]int, p.Planning.Slots), windows: make([]window, all),
		children: map[int][]int{}, filled: map[int]bool{}, used: map[string]int{}, edges: map[edge][]int{},
	}
	b.Problem.Activities = make([]model.Activity, 0, count)
	for k, w := range p.phases {
		b.addStep(unphased+k, w, -1)
	}
	for i, w := range p.plain {
		b.addStep(i, w, -1)
	}
	for i := range plan.Steps {
		if err := b.addPlanned(i); err != nil {
			return nil, err
		}
	}
	for i := count; i < unphased; i++ {
		b.addStep(i, junction("a counter's turn"), -1)
	}
	for i := range unphased {
		if b.children[i] == nil {
			b.addActivity(i)
		}
	}
	if err := b.addLinks(); err != nil {
		return nil, err
	}
	return b.Network, b.addDueDates()
}

// planned returns what htn says of a step, which is nothing for one that it did not plan.
func (b *builder) planned(step int) htn.Step {
	if step < len(b.Plan.Steps) {
		return b.Plan.Steps[step]
	}
	return htn.Step{}
}

func (b *builder) addPlanned(i int) (err error) {
	var w *Work
	step := &b.Plan.Steps[i]
	switch {
	case step.Item != nil:
		if w = b.Project.Works[step.Item.Ref]; step.Method != nil && step.Children == 0 {
			w = new(*w)
			w.Modes = make([]model.Mode, 1)
		}
	case step.Action != nil:
		if w, err = b.Project.actionWork(b.freshID(step.Action.String()), step.Action); err != nil {
			return err
		}
		if b.demanded += demandsIn(&w.Modes[0]); b.demanded > gen.LimitDemands {
			return b.Project.refuse("action %s: "+tooManyDemands, step.Action, gen.LimitDemands)
		}
	default:
		w = junction(b.Steps[step.Parent].Work.Source.ID)
	}
	if b.addStep(i, w, step.Parent); step.Method != nil {
		b.Steps[i].Method = step.Method.Name
	}
	for outer := step.Parent; outer >= 0 && !w.Hidden && !b.filled[outer]; outer = b.Steps[outer].Parent {
		b.filled[outer] = true
	}
	return nil
}

// freshID numbers the repeats of an action from #2.
func (b *builder) freshID(call string) string {
	for {
		id := call
		if b.used[call]++; b.used[call] > 1 {
			id = fmt.Sprintf("%s#%d", call, b.used[call])
		}
		if b.Project.byID[id] == nil {
			return id
		}
	}
}

// addStep places a work within a step or, without one, under its summary.
func (b *builder) addStep(i int, w *Work, parent int) {
	if parent < 0 && w.parent != nil && w.parent.Phase {
		parent = b.bySlot[w.parent.Slot] - 1
	}
	step, own := Step{Work: w, Parent: parent, Activity: -1, Project: codec.Or(w.Source.Project, "")}, window{w.Release, w.Deadline}
	if parent >= 0 {
		outer := b.windows[parent]
		b.children[parent], step.Project, own.release = append(b.children[parent], i), cmp.Or(step.Project, b.Steps[parent].Project), max(own.release, outer.release)
		if outer.deadline.Set && (!own.deadline.Set || outer.deadline.Time < own.deadline.Time) {
			own.deadline = outer.deadline
		}
	}
	if group := b.Project.Groups[step.Project]; group != nil {
		own.release = max(own.release, group.Release)
	}
	if b.Steps[i], b.windows[i] = step, own; w.Slot >= 0 {
		b.bySlot[w.Slot] = i + 1
	}
}

// addActivity gives the model the activity of a step that has no steps within it.
func (b *builder) addActivity(i int) {
	step, project := &b.Steps[i], b.Project
	w := step.Work
	step.Activity, step.Progress, b.Leaves = len(b.Leaves), project.begun[w.Slot], append(b.Leaves, i)
	activity := model.Activity{
		Modes: w.Modes, Release: b.windows[i].release, Deadline: b.windows[i].deadline, Timing: w.Timing,
		Priority: w.Priority, Family: w.Family, Interruptible: w.Interruptible, Junction: w.Hidden,
	}
	if step.Progress != nil {
		if activity = step.Progress.activity; activity.Timing.Waits {
			activity.Deadline = b.windows[i].deadline
		}
	} else if project.Now.Set && b.datesARow(i) {
		project.fromNow(&activity, w)
	}
	if project.Clock.Rules == model.Primavera {
		activity.Timing = new(codec.Or(activity.Timing, model.Timing{}))
		activity.Timing.Project = step.Project
	}
	b.Problem.Activities = append(b.Problem.Activities, activity)
}

// datesARow reports whether a step has a row, or is a hidden milestone in one that has nothing else to date it.
func (b *builder) datesARow(step int) bool {
	for step >= 0 && b.Steps[step].Work.Hidden {
		step = b.Steps[step].Parent
	}
	return step >= 0 && !b.filled[step]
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
	for activity := range b.Leaves {
		if name := b.Step(activity).Project; b.Project.Groups[name] != nil {
			members[name] = append(members[name], activity)
		}
	}
	for name, activities := range sorted(members) {
		if group := b.Project.Groups[name]; group.Due.Set {
			b.Problem.Projects = append(b.Problem.Projects, model.Project{Activities: activities, Due: group.Due.Time, Weight: group.Weight})
		}
	}
	groups, size := b.within(func(w *Work) model.Limit { return cmp.Or(w.Due, w.Deadline) })
	if size > gen.LimitLinks {
		return b.Project.refuse("the due dates and deadlines of steps and summaries bind activities more times than the limit of %d; give fewer of those that are nested", gen.LimitLinks)
	}
	for i, activities := range sorted(groups) {
		if w := b.Steps[i].Work; w.Due.Set {
			b.Problem.Projects = append(b.Problem.Projects, model.Project{Activities: activities, Due: w.Due.Time, Weight: w.Weight})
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
	for i, activities := range sorted(groups) {
		soft.Projects = append(soft.Projects, model.Project{Activities: activities, Due: n.Steps[i].Work.Deadline.Time, Weight: 1, Deadline: true})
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
