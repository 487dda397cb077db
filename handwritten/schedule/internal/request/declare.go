package request

import (
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
)

// declareActivities gives each activity and step its work and its slot.
func (c *reader) declareActivities() {
	c.Works, c.owners = make([]Work, 0, c.Activities+len(c.Source.Domain.Summaries)), make([]int, 0, c.Activities)
	c.slots = make(map[string]int, c.Activities)
	activities, wanted := c.Source.Domain.Activities, c.wanted()
	scope := make([]int, 0, c.Activities)
	for i := range activities {
		if wanted == nil || wanted[i] {
			c.declare(Work{Source: &activities[i], Parent: -1, position: i}, &scope)
		}
	}
}

// declare adds a work and its steps, and returns the slots that they take. Scope
// holds, for each slot, 1 + the work that has it, or 0 if none in view does: two
// methods of one activity may use the same id, since only one is chosen.
func (c *reader) declare(w Work, scope *[]int) (taken []int) {
	ref := c.add(w)
	slot := c.Works[ref].Slot
	if slot == len(*scope) {
		*scope = append(*scope, 0)
	}
	switch first := (*scope)[slot]; {
	case w.Source.ID == "":
		c.faultIn(&w, "id", "the id is blank")
	case first > 0 && c.origin == FromElsewhere:
		c.faultIn(&w, "id", "duplicate id; each activity needs its own")
	case first > 0:
		c.faultIn(&w, "id", "duplicate id, also at %s; each activity needs its own", c.place(&c.Works[first-1]))
	default:
		(*scope)[slot] = ref + 1
		if w.Parent >= 0 {
			taken = append(taken, slot)
		}
	}
	var inner []int
	for m, method := range w.Source.Methods {
		from := len(inner)
		for i := range method.Steps {
			inner = append(inner, c.declare(Work{Source: &method.Steps[i], Parent: ref, method: m, position: i}, scope)...)
		}
		for _, slot := range inner[from:] {
			(*scope)[slot] = 0
		}
	}
	for _, slot := range inner {
		(*scope)[slot] = c.owners[slot] + 1
	}
	return append(taken, inner...)
}

// add appends a work, in the slot of its id or, if it is hidden, in one of its own.
func (p *Project) add(w Work) (ref int) {
	ref = len(p.Works)
	slot, known := p.slots[w.Source.ID]
	if !known || w.Hidden {
		slot, p.owners = p.Planning.Slots, append(p.owners, ref)
		if p.Planning.Slots++; !w.Hidden {
			p.slots[w.Source.ID] = slot
		}
	}
	w.Slot = slot
	p.Works = append(p.Works, w)
	return ref
}

// wanted marks the activities that the goals need. It is nil if they name them all.
func (c *reader) wanted() []bool {
	activities, goals := c.Source.Domain.Activities, c.Source.Goals.Complete
	if slices.EqualFunc(activities, goals, func(a gen.Activity, id string) bool { return a.ID == id }) {
		return nil
	}
	holders := map[string][]int{}
	for i := range activities {
		Walk(activities[i:i+1], func(a *gen.Activity) { holders[a.ID] = append(holders[a.ID], i) })
	}
	// A summary stands for all that is under it, and what is under one waits for what it does.
	summaries, under := map[string]gen.Summary{}, map[string][]string{}
	for _, s := range c.Source.Domain.Summaries {
		summaries[s.ID], under[codec.Or(s.Parent, "")] = s, append(under[codec.Or(s.Parent, "")], s.ID)
	}
	for i := range activities {
		under[codec.Or(activities[i].Parent, "")] = append(under[codec.Or(activities[i].Parent, "")], activities[i].ID)
	}
	for _, id := range goals {
		if _, isSummary := summaries[id]; !isSummary && holders[id] == nil && !c.Invalid.full() {
			c.Invalid.fault("/problem/goals/complete", "no activity has the id %q%s", id, Hint(id, IDs(activities)))
		}
	}
	wanted, open := make([]bool, len(activities)), slices.Clone(goals)
	follow := func(dependencies []gen.Dependency) {
		for _, dependency := range dependencies {
			open = append(open, InFull(dependency).ID)
		}
	}
	for next := 0; next < len(open); next++ {
		if holders[open[next]] == nil {
			open = append(open, under[open[next]]...)
			delete(under, open[next])
		}
		for _, i := range holders[open[next]] {
			if wanted[i] {
				continue
			}
			wanted[i] = true
			Walk(activities[i:i+1], func(a *gen.Activity) { follow(a.Dependencies) })
			for s, found := summaries[codec.Or(activities[i].Parent, "")]; found; s, found = summaries[codec.Or(s.Parent, "")] {
				follow(s.Dependencies)
				delete(summaries, s.ID)
			}
		}
	}
	for i := range activities {
		if !wanted[i] {
			c.warn("goals", "activity %q is not planned: no goal needs it", activities[i].ID)
		}
	}
	return wanted
}

func (c *reader) hintID(id string) string {
	if c.Invalid.full() {
		return ""
	}
	if c.ids == nil {
		for _, ref := range c.owners {
			c.ids = append(c.ids, c.Works[ref].Source.ID)
		}
	}
	return Hint(id, c.ids)
}
