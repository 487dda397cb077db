package request

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// buildItems makes the works htn's to-do list, unless there is nothing to break down or to order.
func (c *reader) buildItems() {
	goals := c.Source.Goals.Achieve
	needsSearch := func(w *Work) bool {
		return isCompound(w.Source) || len(w.Source.Requires)+len(w.Source.Effects) > 0 || w.Action != nil
	}
	if len(goals) == 0 && !slices.ContainsFunc(c.Works, needsSearch) {
		c.plain = c.roots
		for _, item := range c.Planning.Begun {
			if w := c.Works[item.Ref]; w.position < 0 {
				c.plain = append(c.plain, w)
			}
		}
		c.Planning.Begun = nil
		return
	}
	for _, w := range c.roots {
		item := c.item(w)
		if c.Planning.Items = append(c.Planning.Items, item); item == nil {
			c.faultIn(w, "", "a step of each of its methods has failed, so nothing of this call was stored. Send it again with the step reported as started, with what remains, or with new methods in update")
		}
	}
	linksPhase := func(w *Work) bool { return slices.ContainsFunc(w.Links, func(l Link) bool { return l.Phase }) }
	if !c.failed() && slices.ContainsFunc(c.Works, linksPhase) {
		c.addGates()
	}
	if len(goals) > 0 {
		final := c.add(junction(""))
		final.Source.Achieve = goals
		c.Planning.Final = c.item(final)
	}
}

// bareItem returns a work's item, with its predecessors and nothing more.
func bareItem(w *Work) *htn.Item {
	item := &htn.Item{ID: w.Source.ID, Ref: w.ref, Slot: w.Slot}
	for _, link := range w.Links {
		if link.Follows() {
			item.After = append(item.After, link.From)
		}
	}
	return item
}

// item returns nil for an activity whose methods have all failed.
func (c *reader) item(w *Work) *htn.Item {
	a, item := w.Source, bareItem(w)
	if actual := c.begun[w.Slot]; actual != nil && actual.Row.Summary == nil {
		item.Release, item.After = actual.End, nil
		return item
	}
	if item.Release = max(w.Release, c.Now.Time); c.Revision.Row(a.ID) != nil {
		// The order of the old plan is the one to try first.
		start, _ := c.Clock.Times(c.Revision.Row(a.ID))
		item.Release = max(item.Release, start)
	}
	switch item.Requires, item.Effects = c.behaviour(w); {
	case len(a.Methods) > 0:
		if c.addMethods(item, w); len(item.Methods) == 0 {
			return nil
		}
	case hasTask(a):
		c.addCall(item, w, &htn.Call{Name: *a.Task, Args: a.Args})
	case len(a.Achieve) > 0:
		c.addCall(item, w, &htn.Call{Achieve: readConditions(a.Achieve)})
	default:
		item.Duration = slices.MinFunc(w.Modes, func(a, b model.Mode) int { return cmp.Compare(a.Duration, b.Duration) }).Duration
	}
	return item
}

// addMethods gives an item the methods that have not failed, and its least duration. When replanning,
// the one in use comes first, and is the only one once it is well under way.
func (c *reader) addMethods(item *htn.Item, w *Work) {
	current := c.Revision.method(item.ID)
	for m, steps := range c.steps[w] {
		method, viable := c.method(item, w, m)
		begun, troubled := c.progressIn(steps)
		if begun {
			item.Requires = nil
		}
		if viable && method.Name == current && begun && !troubled {
			method.Requires = nil
			item.Methods = []htn.Method{method}
			break
		}
		if viable && method.Name == current {
			item.Methods = slices.Insert(item.Methods, 0, method)
		} else if viable {
			item.Methods = append(item.Methods, method)
		}
	}
	for m := range item.Methods {
		if least := c.Span(&item.Methods[m]); m == 0 || least < item.Duration {
			item.Duration = least
		}
	}
	// Its effects belong to its methods by now.
	item.Effects, w.Modes[0].Duration = nil, item.Duration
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
		if w := p.Works[step.Ref]; isCompound(w.Source) || w.Modes[0].Calendar == p.Clock.Project {
			start += step.Duration
		}
		ends[step.Slot], span = start, max(span, start)
	}
	return span
}

func (c *reader) method(item *htn.Item, w *Work, m int) (method htn.Method, viable bool) {
	source := &w.Source.Methods[m]
	method = htn.Method{Name: MethodName(source.Name, m), Requires: readConditions(source.Requires)}
	if slices.Contains(c.failedMethods(w), method.Name) {
		return method, false
	}
	siblings, linked := map[int]bool{}, false
	for _, step := range c.steps[w][m] {
		siblings[step.Slot] = true
	}
	for _, step := range c.steps[w][m] {
		method.Steps = append(method.Steps, c.item(step))
		linked = linked || slices.ContainsFunc(step.Links, func(l Link) bool { return siblings[l.From] })
	}
	if method.Ordered = codec.Or(source.Ordered, !linked); slices.Contains(method.Steps, nil) {
		return method, false
	}
	if len(item.Effects) > 0 {
		method.Steps = append(method.Steps, c.closing(item, method.Steps))
	}
	return method, true
}

func (c *reader) failedMethods(w *Work) []string {
	return codec.Or(c.Source.History, gen.History{}).FailedMethods[w.Source.ID]
}

// closing returns a milestone after the steps that has the effects of the whole.
func (c *reader) closing(whole *htn.Item, steps []*htn.Item) *htn.Item {
	w := c.add(junction(whole.ID))
	w.parent = c.Works[whole.Ref]
	for _, step := range steps {
		w.Links = append(w.Links, after(c.Works[step.Ref]))
	}
	last := bareItem(w)
	if actual := c.begun[whole.Slot]; actual == nil || !actual.Done {
		last.Effects = whole.Effects
	}
	return last
}

// progressIn reports whether any of the steps has begun, and whether a method within them has failed.
func (c *reader) progressIn(steps []*Work) (begun, troubled bool) {
	for _, w := range steps {
		innerBegun, innerTroubled := c.progressIn(slices.Concat(c.steps[w]...))
		begun = begun || innerBegun || c.begun[w.Slot] != nil || slices.ContainsFunc(c.Revision.actionsOf(w.Source.ID), c.Revision.hasBegun)
		troubled = troubled || innerTroubled || len(c.failedMethods(w)) > 0
	}
	return begun, troubled
}

// addCall gives an item its call and offers, ahead of a new search, the actions that the previous plan had for it.
func (c *reader) addCall(item *htn.Item, whole *Work, call *htn.Call) {
	item.Call = call
	var steps []*Work
	for _, row := range c.Revision.actionsOf(item.ID) {
		call, begun := &htn.Call{Name: *row.Action, Args: row.Args}, c.Revision.hasBegun(row)
		if begun {
			item.Requires = nil
		}
		if c.actions[call.Name] == nil || !begun && c.Planning.Domain.Barred[call.String()] {
			return
		}
		w, err := c.actionWork(row.ID, call)
		if err != nil {
			return
		}
		w.parent, steps = whole, append(steps, c.add(w))
	}
	if steps == nil {
		return
	}
	var method htn.Method
	for _, w := range steps {
		for _, link := range c.Revision.Previous.Implied[w.Source.ID] {
			if row := c.Revision.Row(link.ID); row != nil && row.Action != nil && codec.Or(row.Parent, "") == item.ID {
				w.Links = append(w.Links, after(c.byID[link.ID]))
			}
		}
		method.Steps = append(method.Steps, c.item(w))
	}
	if item.Call.Name == "" {
		// The goals may no longer follow from these actions.
		check := c.closing(item, method.Steps)
		check.Requires, method.Steps = item.Call.Achieve, append(method.Steps, check)
	}
	item.Methods = []htn.Method{method}
}

// addGates tells the search for steps of the links of summaries: each gets an item that opens it,
// after its predecessors, and one that closes it, after all that is under it.
func (c *reader) addGates() {
	opening, closing := map[*Work]*htn.Item{}, map[*Work]*htn.Item{}
	enclose := func(w *Work, first, last *htn.Item) {
		if w.parent != nil && c.begun[last.Slot] == nil {
			first.After, closing[w.parent].After = append(first.After, opening[w.parent].Slot), append(closing[w.parent].After, last.Slot)
		}
	}
	for _, phase := range c.phases {
		first, last := bareItem(c.add(junction(""))), bareItem(c.add(junction("")))
		first.After, last.After, last.Slot = bareItem(phase).After, []int{first.Slot}, phase.Slot
		opening[phase], closing[phase], c.Planning.Items = first, last, append(c.Planning.Items, first, last)
		enclose(phase, first, last)
	}
	for i, w := range c.roots {
		enclose(w, c.Planning.Items[i], c.Planning.Items[i])
	}
}
