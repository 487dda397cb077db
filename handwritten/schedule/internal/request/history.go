package request

import (
	"cmp"
	"errors"
	"slices"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// readHistory reads now, and the work that has begun by then.
func (c *reader) readHistory() {
	history := c.Source.History
	now, err := c.Clock.Limit(history.Now, false)
	if err != nil || !now.Set {
		c.check("/now", cmp.Or(err, errors.New("it is blank")))
		return
	}
	c.Now, c.begun, c.tracked, c.finishes = now, map[int]*Progress{}, map[*gen.Row]*Progress{}, map[string]finish{}
	for _, call := range history.FailedActions {
		c.Planning.Domain.Barred[call] = true
	}
	if c.Revision == nil {
		c.stepThrough(nil, history.Observed)
		return
	}
	var all []*Progress
	for _, row := range c.Revision.rows {
		if !c.Clock.Dated() && row.Summary == nil {
			c.Clock.Stretches(row, false) // the ticks must be fine enough to keep the old times
		}
		if progress := c.progressOf(row); progress != nil {
			all = append(all, progress)
		}
	}
	all = append(all, c.finishedWholes()...)
	slices.SortStableFunc(all, func(a, b *Progress) int { return cmp.Compare(a.End, b.End) })
	c.stepThrough(all, history.Observed)
	c.warnOfHistory(all)
}

// workOf returns the work that a past row stands for, adding one if the request has none.
func (c *reader) workOf(row *gen.Row) (w *Work, err error) {
	if w = c.byID[row.ID]; w != nil {
		// Of the methods that share the id, prefer the one that the row came from.
		steps := append([]*Work{w}, c.namesakes[w.Slot]...)
		return steps[max(0, slices.IndexFunc(steps, c.chosenBefore))], nil
	}
	if row.Action == nil || c.actions[*row.Action] == nil {
		w = newWork(&gen.Activity{ID: row.ID, Name: &row.Name})
		w.Modes = make([]model.Mode, 1)
	} else if w, err = c.actionWork(row.ID, &htn.Call{Name: *row.Action, Args: row.Args}); err != nil {
		return nil, err
	}
	w.position = -1
	return c.add(w), nil
}

func (c *reader) chosenBefore(w *Work) bool {
	return w.isStep() && c.Revision.method(w.parent.Source.ID) == MethodName(w.parent.Source.Methods[w.method].Name, w.method)
}

// finish is when the last ended of the activities within something that are done, and whether any is not.
type finish struct {
	model.Limit
	open bool
}

// finishOf returns that of an activity, a step or a summary.
func (c *reader) finishOf(id string) finish {
	if row := c.Revision.Row(id); row != nil && row.Summary == nil {
		if progress := c.progressOf(row); progress != nil && progress.Done {
			return finish{Limit: model.At(progress.End)}
		}
		return finish{open: true}
	}
	last, known := c.finishes[id]
	if !known {
		c.finishes[id] = last
		for _, inner := range c.Revision.under[id] {
			own := c.finishOf(inner)
			if last.open = last.open || own.open; own.Set && (!last.Set || own.Time > last.Time) {
				last.Limit = own.Limit
			}
		}
		c.finishes[id] = last
	}
	return last
}

// finishedWholes returns the activities that have effects and whose steps are all done, since only then do those hold.
func (c *reader) finishedWholes() (wholes []*Progress) {
	clear(c.finishes) // some were taken while progress within them was being worked out
	for _, row := range c.Revision.rows {
		if row.Summary == nil || c.byID[row.ID] == nil {
			continue
		}
		w, _ := c.workOf(row) // a stated one is there
		if end := c.finishOf(row.ID); len(w.Source.Effects) > 0 && len(w.Source.Methods) > 0 && end.Set && !end.open {
			c.begun[w.Slot] = &Progress{Row: row, Done: true, End: end.Time, work: w}
			wholes = append(wholes, c.begun[w.Slot])
		}
	}
	return wholes
}

// stepThrough brings the fluents up to now, from what was done and what was
// observed, and hands the planner the work begun.
func (c *reader) stepThrough(all []*Progress, observed []gen.Observation) {
	observeUntil := func(point model.Time) {
		for ; len(observed) > 0; observed = observed[1:] {
			if at, _ := c.Clock.Limit(observed[0].At, false); at.Time >= point {
				return
			}
			c.observe(observed[0].State)
		}
	}
	for _, p := range all {
		item := &htn.Item{ID: p.Row.ID, Ref: p.work.ref, Slot: p.work.Slot, Duration: p.End}
		if requires, effects := c.behaviour(p.work); p.Done {
			observeUntil(min(p.End, c.Now.Time))
			for _, e := range effects {
				c.Planning.Initial[e.Fluent] = e.After(c.Planning.Initial[e.Fluent])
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
	if last, err := c.Clock.Limit(c.Revision.Previous.Now(), false); err == nil && last.Set && c.Clock.Hours().Work(c.Now.Time, last.Time) > 0 {
		c.warn("now", "now (%s) is before that of the last revision (%s); work that was put off stays so, unless compact is set", c.Clock.When(c.Now.Time), c.Clock.When(last.Time))
	}
	for _, p := range all {
		for _, link := range p.work.Links {
			before := c.Owner(link.From)
			if link.Follows() && c.begun[link.From] == nil && !isCompound(before.Source) && !before.Phase && !before.isStep() && before.Timing == nil {
				c.warn("progress", "activity %q has begun, but its predecessor %q has not been reported, so it is planned from now", p.Row.ID, before.Source.ID)
			}
		}
	}
}

// EndsEarly reports whether any work begun ends sooner than the previous plan had it.
func (p *Project) EndsEarly() bool {
	for _, progress := range p.begun {
		if _, end := p.Clock.Times(progress.Row); progress.Row.Summary == nil && progress.End < end && !progress.keepsPauses {
			return true
		}
	}
	return false
}
