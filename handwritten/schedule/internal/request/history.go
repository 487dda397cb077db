package request

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// readHistory reads now, and the work that has begun by then.
func (c *reader) readHistory() {
	history := c.Source.History
	if history == nil {
		return
	}
	now, err := c.Clock.Limit(history.Now, false)
	if err != nil || !now.Set {
		c.Invalid.fault("/now", "%v", cmp.Or(err, errors.New("it is blank")))
		return
	}
	c.Now, c.begun, c.tracked = now, map[int]*Progress{}, map[*gen.Row]tracked{}
	for _, call := range history.FailedActions {
		c.Planning.Domain.Barred[call] = true
	}
	var all []*Progress
	for i := range c.Revision.rows() {
		row := &c.Revision.rows()[i]
		if !c.Clock.Dated() {
			c.Clock.Stretches(row, false) // the ticks must be fine enough to keep the old times
		}
		progress, err := c.progressOf(row)
		if err != nil {
			c.Invalid.IDs = append(c.Invalid.IDs, row.ID)
			c.Invalid.fault(cmp.Or(c.Revision.reports[row.ID].pointer, "/progress"), "activity %q: %v", row.ID, err)
		} else if progress != nil {
			c.begun[c.Works[progress.ref].Slot], all = progress, append(all, progress)
		}
	}
	all = append(all, c.finishedWholes()...)
	slices.SortStableFunc(all, func(a, b *Progress) int { return cmp.Compare(a.End, b.End) })
	c.stepThrough(all, history.Observed)
	c.warnOfHistory(all)
}

// workOf returns the work that a past row stands for, adding one if the request has none.
func (c *reader) workOf(row *gen.Row) (ref int, err error) {
	if slot, known := c.slots[row.ID]; known {
		ref = c.owners[slot]
		// Of the methods that share the id, prefer the one that the row came from.
		for other := ref; c.Works[ref].Parent >= 0 && other < len(c.Works) && c.Works[other].Parent >= 0; other++ {
			if w := &c.Works[other]; w.Slot == slot && c.chosenBefore(w) {
				return other, nil
			}
		}
		return ref, nil
	}
	w := Work{Source: &gen.Activity{ID: row.ID, Name: &row.Name}, Activity: noWork()}
	if row.Action != nil && c.actions[*row.Action] != nil {
		w, err = c.actionWork(row.ID, &htn.Call{Name: *row.Action, Args: row.Args})
	}
	w.Parent, w.position = -1, -1
	return c.add(w), err
}

func (c *reader) chosenBefore(step *Work) bool {
	parent := c.Works[step.Parent].Source
	row := c.Revision.Row(parent.ID)
	return row != nil && codec.Or(row.Method, "") == MethodName(parent.Methods[step.method].Name, step.method)
}

// finishedWholes returns the activities that have effects and whose steps are all done, since only then do those hold.
func (c *reader) finishedWholes() (wholes []*Progress) {
	var end func(id string) model.Limit
	end = func(id string) (last model.Limit) {
		for _, step := range c.Revision.steps[id] {
			var own model.Limit
			if progress := c.begun[c.slots[step.ID]]; step.Summary != nil {
				own = end(step.ID)
			} else if c.Revision.status(step.ID) == gen.ProgressStatusDone && progress != nil {
				own = model.At(progress.End)
			}
			if !own.Set {
				return own
			}
			last = model.At(max(last.Time, own.Time))
		}
		return last
	}
	for i := range c.Revision.rows() {
		row := &c.Revision.rows()[i]
		if _, stated := c.slots[row.ID]; row.Summary == nil || !stated {
			continue
		}
		ref, _ := c.workOf(row) // a stated one is there
		if w := &c.Works[ref]; len(w.Source.Effects) > 0 && len(w.Source.Methods) > 0 && end(row.ID).Set {
			c.begun[w.Slot] = &Progress{Row: row, Done: true, End: end(row.ID).Time, ref: ref}
			wholes = append(wholes, c.begun[w.Slot])
		}
	}
	return wholes
}

// stepThrough brings the fluents up to now, from what was done and what was
// observed, and hands the planner the work begun.
func (c *reader) stepThrough(all []*Progress, observed []gen.Observation) {
	state := c.Planning.Initial
	observeUntil := func(point model.Time) {
		for ; len(observed) > 0; observed = observed[1:] {
			if at, _ := c.Clock.Limit(observed[0].At, false); at.Time >= point {
				return
			}
			maps.Copy(state, readState(observed[0].State))
		}
	}
	for _, p := range all {
		w := &c.Works[p.ref]
		item := &htn.Item{ID: w.Source.ID, Ref: p.ref, Slot: w.Slot, Duration: p.End}
		if requires, effects := c.behaviour(w); p.Done {
			observeUntil(min(p.End, c.Now.Time))
			for _, e := range effects {
				state[e.Fluent] = e.After(state[e.Fluent])
			}
		} else {
			item.Requires, item.Effects = requires, effects
		}
		if p.Row.Summary == nil {
			c.Planning.Begun = append(c.Planning.Begun, item)
		}
	}
	observeUntil(model.MaxTime)
}

func (c *reader) warnOfHistory(all []*Progress) {
	if c.Revision != nil {
		if last, err := c.Clock.Limit(c.Revision.Previous.Now(), false); err == nil && last.Set && c.Clock.Hours().Work(c.Now.Time, last.Time) > 0 {
			c.warn("now", "now (%s) is before that of the last revision (%s); work that was put off stays so, unless compact is set", c.Clock.When(c.Now.Time), c.Clock.When(last.Time))
		}
	}
	for _, p := range all {
		for _, link := range c.Works[p.ref].Links {
			before := c.Owner(link.From)
			if link.Follows() && c.begun[link.From] == nil && !isCompound(before.Source) && !before.Phase && before.Parent < 0 && before.Timing == nil {
				c.warn("progress", "activity %q has begun, but its predecessor %q has not been reported, so it is planned from now", p.Row.ID, before.Source.ID)
			}
		}
	}
}

// EndsEarly reports whether any work begun ends sooner than the previous plan had it.
func (p *Project) EndsEarly() bool {
	for _, progress := range p.begun {
		if _, end := p.Clock.Times(progress.Row); progress.Row.Summary == nil && progress.End < end {
			return true
		}
	}
	return false
}
