package request

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// itemBuilder turns works into the planner's to-do list.
type itemBuilder struct {
	*reader
	// steps lists the works under each compound one.
	steps map[int][]int
	// supplied lists the rows that the domain supplied to the previous plan, by parent.
	supplied map[string][]*gen.Row
}

func (c *reader) buildItems() {
	b := itemBuilder{reader: c, steps: map[int][]int{}, supplied: map[string][]*gen.Row{}}
	var roots []int
	var searched, phasesLinked bool
	for ref := range c.Works {
		w := &c.Works[ref]
		if w.Parent >= 0 {
			b.steps[w.Parent] = append(b.steps[w.Parent], ref)
		} else if w.position >= 0 && !w.Phase {
			roots = append(roots, ref)
		}
		searched = searched || isCompound(w.Source) || len(w.Source.Requires)+len(w.Source.Effects) > 0
		phasesLinked = phasesLinked || slices.ContainsFunc(w.Links, func(l Link) bool { return w.Phase || c.Owner(l.From).Phase })
	}
	for _, row := range c.Revision.rows() {
		if row.Action != nil {
			parent := codec.Or(row.Parent, "")
			b.supplied[parent] = append(b.supplied[parent], c.Revision.Row(row.ID))
		}
	}
	c.Planning.Items = make([]*htn.Item, len(roots))
	for i, ref := range roots {
		if c.Planning.Items[i] = b.item(ref); c.Planning.Items[i] == nil {
			c.faultIn(&c.Works[ref], "", "a step of each of its methods has failed, so nothing of this call was stored. Send it again with the step reported as started, with what remains, or with new methods in update")
		}
	}
	goals := c.Source.Goals.Achieve
	if phasesLinked && (searched || len(goals) > 0) && len(c.Invalid.Faults) == 0 {
		b.addGates()
	}
	if len(goals) > 0 {
		c.Planning.Final = b.item(c.add(Work{Source: &gen.Activity{Achieve: goals}, Parent: -1, Hidden: true, Activity: noWork()}))
	}
}

// item returns nil for an activity whose methods have all failed.
func (b *itemBuilder) item(ref int) *htn.Item {
	w := &b.Works[ref]
	a := w.Source
	item := &htn.Item{ID: a.ID, Ref: ref, Slot: w.Slot, Release: w.Release}
	if actual := b.begun[w.Slot]; actual != nil && actual.Row.Summary == nil {
		item.Release = actual.End
		return item
	}
	if item.Release = max(item.Release, b.Now.Time); b.Revision.Row(a.ID) != nil {
		// The order of the old plan is the one to try first.
		start, _ := b.Clock.Times(b.Revision.Row(a.ID))
		item.Release = max(item.Release, start)
	}
	item.After = b.predecessors(w)
	item.Requires, item.Effects = b.behaviour(w)
	switch {
	case len(a.Methods) > 0:
		if b.addMethods(item); len(item.Methods) == 0 {
			return nil
		}
	case hasTask(a):
		item.Call = &htn.Call{Name: *a.Task, Args: a.Args}
	case len(a.Achieve) > 0:
		item.Call = &htn.Call{Achieve: readConditions(a.Achieve)}
	default:
		item.Duration = slices.MinFunc(w.Modes, func(a, b model.Mode) int { return cmp.Compare(a.Duration, b.Duration) }).Duration
	}
	if item.Call != nil {
		b.addReplay(item)
	}
	return item
}

// predecessors lists the slots that end before a work starts.
func (*itemBuilder) predecessors(w *Work) []int {
	slots := make([]int, 0, len(w.Links))
	for _, link := range w.Links {
		if link.Follows() {
			slots = append(slots, link.From)
		}
	}
	return slots
}

// addMethods gives an item the methods that have not failed. When replanning,
// the one in use comes first, and is the only one once it is well under way.
func (b *itemBuilder) addMethods(item *htn.Item) {
	a := b.Works[item.Ref].Source
	var current string
	if row := b.Revision.Row(a.ID); row != nil {
		current = codec.Or(row.Method, "")
	}
	steps := make([][]int, len(a.Methods))
	for _, ref := range b.steps[item.Ref] {
		steps[b.Works[ref].method] = append(steps[b.Works[ref].method], ref)
	}
	var underWay bool
	for m := range a.Methods {
		method, viable := b.method(item, m, steps[m])
		begun, troubled := b.progress(steps[m])
		underWay = underWay || begun
		switch {
		case !viable:
		case method.Name == current && begun && !troubled:
			method.Requires = nil
			item.Methods = []htn.Method{method}
			b.settle(item, true)
			return
		case method.Name == current:
			item.Methods = slices.Insert(item.Methods, 0, method)
		default:
			item.Methods = append(item.Methods, method)
		}
	}
	b.settle(item, underWay)
}

// settle gives a compound item its least duration. Its effects belong to its methods by now.
func (b *itemBuilder) settle(item *htn.Item, underWay bool) {
	if item.Effects = nil; underWay {
		item.Requires = nil
	}
	for m := range item.Methods {
		if least := b.Span(&item.Methods[m]); m == 0 || least < item.Duration {
			item.Duration = least
		}
	}
	b.Works[item.Ref].Modes[0].Duration = item.Duration
}

// Span returns a duration that a method cannot beat.
func (p *Project) Span(method *htn.Method) (span int64) {
	ends := make(map[int]int64, len(method.Steps))
	for _, step := range method.Steps {
		var start int64
		if method.Ordered {
			start = span
		}
		for _, slot := range step.After {
			start = max(start, ends[slot])
		}
		// Only work in the project's own calendar is sure to take up the project's time.
		w := &p.Works[step.Ref]
		if !p.Clock.Dated() || isCompound(w.Source) || w.Modes[0].Calendar == p.Clock.Project {
			start += step.Duration
		}
		ends[step.Slot], span = start, max(span, start)
	}
	return span
}

func (b *itemBuilder) method(item *htn.Item, m int, refs []int) (method htn.Method, viable bool) {
	source := &b.Works[item.Ref].Source.Methods[m]
	method = htn.Method{Name: MethodName(source.Name, m), Requires: readConditions(source.Requires)}
	if history := b.Source.History; history != nil && slices.Contains(history.FailedMethods[item.ID], method.Name) {
		return method, false
	}
	siblings, linked := make(map[int]bool, len(refs)), false
	for _, ref := range refs {
		siblings[b.Works[ref].Slot] = true
	}
	for _, ref := range refs {
		step := b.item(ref)
		if step == nil {
			return method, false
		}
		method.Steps = append(method.Steps, step)
		linked = linked || slices.ContainsFunc(b.Works[ref].Links, func(l Link) bool { return siblings[l.From] })
	}
	method.Ordered = codec.Or(source.Ordered, !linked)
	if len(item.Effects) > 0 {
		method.Steps = append(method.Steps, b.closing(item, method.Steps))
	}
	return method, true
}

// closing returns a milestone after the steps that has the effects of the whole.
func (b *itemBuilder) closing(item *htn.Item, steps []*htn.Item) *htn.Item {
	w := Work{Source: &gen.Activity{ID: item.ID}, Parent: item.Ref, Hidden: true, Activity: noWork()}
	last := &htn.Item{ID: item.ID}
	for _, step := range steps {
		w.Links, last.After = append(w.Links, after(step.Slot)), append(last.After, step.Slot)
	}
	if actual := b.begun[item.Slot]; actual == nil || !actual.Done {
		last.Effects = item.Effects
	}
	last.Ref = b.add(w)
	last.Slot = b.Works[last.Ref].Slot
	return last
}

// progress reports whether any of the steps has begun, and whether a method within them has failed.
func (b *itemBuilder) progress(refs []int) (begun, troubled bool) {
	if b.Source.History == nil {
		return false, false
	}
	for _, ref := range refs {
		w := &b.Works[ref]
		innerBegun, innerTroubled := b.progress(b.steps[ref])
		acted := slices.ContainsFunc(b.supplied[w.Source.ID], func(row *gen.Row) bool { return b.Revision.status(row.ID) != "" })
		begun = begun || innerBegun || acted || b.begun[w.Slot] != nil
		troubled = troubled || innerTroubled || len(b.Source.History.FailedMethods[w.Source.ID]) > 0
	}
	return begun, troubled
}

// addReplay offers, ahead of a new search, the actions that the previous plan had for a call.
func (b *itemBuilder) addReplay(item *htn.Item) {
	rows := b.supplied[item.ID]
	refs, own := make([]int, len(rows)), make(map[int]bool, len(rows))
	for i, row := range rows {
		call := &htn.Call{Name: *row.Action, Args: row.Args}
		begun := b.Revision.status(row.ID) != ""
		if begun {
			item.Requires = nil
		}
		if b.actions[call.Name] == nil || !begun && b.Planning.Domain.Barred[call.String()] {
			return
		}
		w, err := b.actionWork(row.ID, call)
		if err != nil {
			return
		}
		w.Parent = item.Ref
		refs[i] = b.add(w)
		own[b.Works[refs[i]].Slot] = true
	}
	if len(rows) == 0 {
		return
	}
	var method htn.Method
	for i, ref := range refs {
		for _, link := range b.Revision.Previous.Implied[rows[i].ID] {
			if slot, known := b.slots[link.ID]; known && own[slot] {
				b.Works[ref].Links = append(b.Works[ref].Links, after(slot))
			}
		}
		method.Steps = append(method.Steps, b.item(ref))
	}
	if item.Call.Name == "" {
		// The goals may no longer follow from these actions.
		check := b.closing(item, method.Steps)
		check.Requires = item.Call.Achieve
		method.Steps = append(method.Steps, check)
	}
	item.Methods = []htn.Method{method}
}
