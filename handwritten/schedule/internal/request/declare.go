package request

import (
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
)

// declareActivities gives each activity and step its work and its slot.
func (c *reader) declareActivities() {
	c.byID, c.steps, c.namesakes = make(map[string]*Work, c.Activities), map[*Work][][]*Work{}, map[int][]*Work{}
	c.Works, c.owners, c.roots = make([]*Work, 0, c.Activities), make([]*Work, 0, c.Activities), make([]*Work, 0, c.Activities)
	activities, wanted := c.Source.Domain.Activities, c.wanted()
	for i := range activities {
		if wanted == nil || wanted[i] {
			c.roots = append(c.roots, c.declare(&activities[i], nil, 0, i))
		} else {
			c.warn("goals", "activity %q is not planned: no goal needs it", activities[i].ID)
		}
	}
}

// declare adds a work and its steps.
func (c *reader) declare(a *gen.Activity, parent *Work, method, position int) *Work {
	w := c.add(newWork(a))
	w.parent, w.method, w.position = parent, method, position
	c.checkID(w)
	for m := range a.Methods {
		var steps []*Work
		for i := range a.Methods[m].Steps {
			steps = append(steps, c.declare(&a.Methods[m].Steps[i], w, m, i))
		}
		c.steps[w] = append(c.steps[w], steps)
	}
	return w
}

// checkID lets works share an id only if they are in different methods of one activity, since only one is chosen.
// Works are declared from the top down, so one that is apart from the last of its id is apart from them all.
func (c *reader) checkID(w *Work) {
	last := c.Owner(w.Slot)
	if others := c.namesakes[w.Slot]; others != nil {
		last = others[len(others)-1]
	}
	switch {
	case w.Source.ID == "":
		c.faultIn(w, "id", "the id is blank")
	case last == w:
	case areAlternatives(last, w):
		c.namesakes[w.Slot] = append(c.namesakes[w.Slot], w)
	case c.origin == FromElsewhere:
		c.faultIn(w, "id", "duplicate id; each activity needs its own")
	default:
		c.faultIn(w, "id", "duplicate id, also at %s; each activity needs its own", c.origin.pointer(last.path()...))
	}
}

func areAlternatives(a, b *Work) bool {
	for a.parent != b.parent {
		if b.parent == nil || a.parent != nil && a.parent.ref > b.parent.ref {
			a, b = b, a
		}
		b = b.parent
	}
	return a.method != b.method
}

// declareSummaries gives each summary its work, and puts what is under it there.
func (c *reader) declareSummaries() {
	first := len(c.Works)
	c.summaries = map[string]*Work{}
	for i, s := range c.Source.Domain.Summaries {
		if c.summaries[s.ID] != nil {
			c.warn("parents", "two summaries have the id %q; the second is left out", s.ID)
			continue
		}
		// A link to an id that an activity has too is one to the activity.
		w := newWork(AsActivity(s))
		w.Phase, w.position, w.Hidden = true, i, c.byID[s.ID] != nil
		c.summaries[s.ID], c.add(w).Hidden = w, true
	}
	// A plan that was stored when summaries were only labels may have a loop of them, which is cut.
	stored, cut := map[[2]string]bool{}, map[*Work]bool{}
	for k := 0; c.Revision != nil && k < len(c.Revision.Previous.Problem.Domain.Summaries); k++ {
		s := &c.Revision.Previous.Problem.Domain.Summaries[k]
		stored[[2]string{s.ID, codec.Or(s.Parent, "")}] = true
	}
	moved := func(w *Work) bool { return !stored[[2]string{w.Source.ID, codec.Or(w.Source.Parent, "")}] }
	above := func(w *Work) *Work {
		if cut[w] {
			return nil
		}
		return c.summaries[codec.Or(w.Source.Parent, "")]
	}
	depths := map[*Work]int{}
	for _, w := range c.Works[first:] {
		var chain []*Work
		top := w
		for ; top != nil && depths[top] == 0 && len(chain) <= gen.LimitSummaryLevels; top = above(top) {
			chain = append(chain, top)
			if k := slices.Index(chain, above(top)); k >= 0 && !slices.ContainsFunc(chain[k:], moved) {
				cut[top] = true
			}
		}
		if depths[top]+len(chain) > gen.LimitSummaryLevels {
			c.faultIn(w, "parent", "it is under itself, or more than %d levels deep", gen.LimitSummaryLevels)
			return
		}
		for _, phase := range slices.Backward(chain) {
			depths[phase], c.phases = depths[above(phase)]+1, append(c.phases, phase)
		}
	}
	for _, w := range slices.Concat(c.roots, c.phases) {
		w.parent = above(w)
	}
}

// AsActivity returns a summary as the activity that has its fields.
func AsActivity(s gen.Summary) *gen.Activity {
	return &gen.Activity{ID: s.ID, Name: s.Name, Notes: s.Notes, Parent: s.Parent, Dependencies: s.Dependencies, Release: s.Release, Deadline: s.Deadline}
}

// isUnder reports whether phase is a summary with the work somewhere under it.
func (w *Work) isUnder(phase *Work) bool {
	return phase.Phase && w.parent != nil && (w.parent == phase || w.parent.isUnder(phase))
}

// wanted returns the activities that the goals need, by their places in the request. It is nil if they name them all.
func (c *reader) wanted() []bool {
	activities, goals := c.Source.Domain.Activities, c.Source.Goals.Complete
	if slices.EqualFunc(activities, goals, func(a gen.Activity, id string) bool { return a.ID == id }) {
		return nil
	}
	// A summary stands for all that is under it, and what is under one waits for what it does.
	holders, summaries, under := map[string][]int{}, map[string]gen.Summary{}, map[string][]string{}
	for _, s := range c.Source.Domain.Summaries {
		summaries[s.ID], under[codec.Or(s.Parent, "")] = s, append(under[codec.Or(s.Parent, "")], s.ID)
	}
	for i, a := range activities {
		walk(&activities[i], func(step *gen.Activity) { holders[step.ID] = append(holders[step.ID], i) })
		under[codec.Or(a.Parent, "")] = append(under[codec.Or(a.Parent, "")], a.ID)
	}
	for _, id := range goals {
		if _, isSummary := summaries[id]; !isSummary && holders[id] == nil {
			c.fault("/problem/goals/complete", "no activity has the id %q%s", id, hint(id, holders))
		}
	}
	wanted, open := make([]bool, len(activities)), slices.Clone(goals)
	follow := func(dependencies []gen.Dependency) {
		for _, dependency := range dependencies {
			open = append(open, InFull(dependency).ID)
		}
	}
	for ; len(open) > 0; open = open[1:] {
		if holders[open[0]] == nil {
			open = append(open, under[open[0]]...)
			delete(under, open[0])
		}
		for _, i := range holders[open[0]] {
			if wanted[i] {
				continue
			}
			wanted[i] = true
			walk(&activities[i], func(a *gen.Activity) { follow(a.Dependencies) })
			for s, found := summaries[codec.Or(activities[i].Parent, "")]; found; s, found = summaries[codec.Or(s.Parent, "")] {
				follow(s.Dependencies)
				delete(summaries, s.ID)
			}
		}
	}
	return wanted
}
