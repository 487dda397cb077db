package solver

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// shortage returns the fault if one activity, or the least that all of them can
// take from one budget, is more than there is.
func shortage(p *model.Problem) *model.Fault {
	if faults := cpm.Shortages(p); faults != nil {
		return &faults[0]
	}
	type claim struct {
		activity int
		amount   int64
		// begun is 1 for work that has begun, which alone is no fault.
		begun int
	}
	// What work that has begun has spent is a fact, even if it is too much.
	claims, totals, spent := make([][]claim, len(p.Resources)), make([]int64, len(p.Resources)), make([]int64, len(p.Resources))
	for i := range p.Activities {
		modes := p.Activities[i].Modes
		for _, d := range modes[0].Demands {
			if !p.Resources[d.Resource].Budget {
				continue
			}
			for _, m := range modes[1:] {
				d.Amount = min(d.Amount, model.Amount(m.Demands, d.Resource))
			}
			own := claim{activity: i, amount: d.Amount}
			if p.TimingOf(i).Begun() {
				own.begun, spent[d.Resource] = 1, model.AddProduct(spent[d.Resource], 1, d.Amount)
			}
			claims[d.Resource] = append(claims[d.Resource], own)
			totals[d.Resource] = model.AddProduct(totals[d.Resource], 1, d.Amount)
		}
	}
	for r, total := range totals {
		if total <= max(p.Resources[r].Capacity, spent[r]) {
			continue
		}
		slices.SortStableFunc(claims[r], func(a, b claim) int { return cmp.Or(a.begun-b.begun, cmp.Compare(b.amount, a.amount)) })
		fault := &model.Fault{Kind: model.FaultBudget, Resources: []int{r}, Excess: -p.Resources[r].Capacity, Minimal: true}
		for k := 0; fault.Excess <= 0; k++ {
			fault.Activities, fault.Excess = append(fault.Activities, claims[r][k].activity), fault.Excess+claims[r][k].amount
		}
		slices.Sort(fault.Activities)
		return fault
	}
	return nil
}

// explain cuts down a problem that has no plan. It drops parts, many at a time
// and then fewer, for as long as what is left can be proved to have none either.
func (r *run) explain(p *model.Problem) *model.Fault {
	fault := whole(p)
	if r.options.SkipExplanation {
		return fault
	}
	c := &cutter{run: r, problem: p, fault: fault, index: make([]int, len(p.Activities)), allowance: max(2*r.spent, 5_000_000)}
	fault.Minimal = true
	c.cut(&fault.Resources)
	c.cut(&fault.Activities)
	c.tidy()
	for _, list := range []*[]int{&fault.Resources, &fault.Deadlines, &fault.Releases, &fault.Links} {
		c.cut(list)
	}
	if fault.ProblemDeadline {
		fault.ProblemDeadline = false
		fault.ProblemDeadline = !c.refuted()
	}
	onlyBudgets := !slices.ContainsFunc(fault.Resources, func(r int) bool { return !p.Resources[r].Budget })
	if onlyBudgets && !fault.ProblemDeadline && len(fault.Links)+len(fault.Deadlines) == 0 {
		fault.Kind = model.FaultBudget
	}
	return fault
}

// whole is the fault that names everything.
func whole(p *model.Problem) *model.Fault {
	fault := &model.Fault{Kind: model.FaultCombination, ProblemDeadline: p.Deadline.Set}
	for i := range p.Activities {
		a := &p.Activities[i]
		fault.Activities = append(fault.Activities, i)
		if a.Release > 0 {
			fault.Releases = append(fault.Releases, i)
		}
		if a.Deadline.Set {
			fault.Deadlines = append(fault.Deadlines, i)
		}
	}
	for k := range p.Links {
		fault.Links = append(fault.Links, k)
	}
	for r := range p.Resources {
		fault.Resources = append(fault.Resources, r)
	}
	return fault
}

// cutter makes a fault smaller.
type cutter struct {
	*run
	problem *model.Problem
	fault   *model.Fault
	// index is each activity's in the part last built, or -1.
	index []int
	// allowance is the most work for one trial.
	allowance int64
}

func (c *cutter) cut(list *[]int) {
	for size := (len(*list) + 1) / 2; size > 0; size = min(size/2, (len(*list)+1)/2) {
		for end := len(*list); end > 0; end -= size {
			if c.fraction() >= 1 {
				c.fault.Minimal = false
				return
			}
			kept, minimal := *list, c.fault.Minimal
			if *list = slices.Concat(kept[:max(end-size, 0)], kept[end:]); !c.refuted() {
				*list = kept
			}
			// Only a doubt about a single part leaves the result in doubt.
			c.fault.Minimal = c.fault.Minimal || minimal && size > 1
		}
	}
}

// refuted reports whether the fault as it stands is proved to have no plan.
func (c *cutter) refuted() bool {
	left := int64((1 - c.fraction()) * float64(c.budget))
	if c.timed() {
		left /= int64(c.workers)
	}
	trial := &run{options: Options{FirstPlan: true}, workers: 1, budget: max(min(c.allowance, left/4), 1), stop: c.stop}
	// A part that cannot be solved is not refuted.
	result, _ := trial.solve(c.part())
	status := result.Status
	c.spent += (trial.spent + int64(len(c.index)+len(c.fault.Links))) * int64(c.workers)
	c.fault.Minimal = c.fault.Minimal && status != Unknown
	c.report()
	return status == Infeasible
}

// part builds the problem that has only what the fault names.
func (c *cutter) part() *model.Problem {
	p, f := c.problem, c.fault
	part := &model.Problem{Resources: p.Resources, Calendar: p.Calendar, Rules: p.Rules, Unlevelled: p.Unlevelled, Grain: p.Grain}
	if f.ProblemDeadline {
		part.Deadline = p.Deadline
	}
	c.reindex()
	dropped := func(resource int) bool {
		_, named := slices.BinarySearch(f.Resources, resource)
		return !named
	}
	for _, i := range f.Activities {
		a := &p.Activities[i]
		modes := slices.Clone(a.Modes)
		for m := range modes {
			modes[m].Demands = slices.DeleteFunc(slices.Clone(modes[m].Demands), func(d model.Demand) bool { return dropped(d.Resource) })
			modes[m].Needs = slices.DeleteFunc(slices.Clone(modes[m].Needs), func(n model.Need) bool { return slices.ContainsFunc(n.Resources, dropped) })
		}
		part.Activities = append(part.Activities, model.Activity{Modes: modes, Timing: a.Timing, Family: a.Family, Interruptible: a.Interruptible})
	}
	each := func(list []int, restore func(to, from *model.Activity)) {
		for _, i := range list {
			if c.index[i] >= 0 {
				restore(&part.Activities[c.index[i]], &p.Activities[i])
			}
		}
	}
	each(f.Releases, func(to, from *model.Activity) { to.Release = from.Release })
	each(f.Deadlines, func(to, from *model.Activity) { to.Deadline = from.Deadline })
	for _, k := range f.Links {
		l := p.Links[k]
		if l.From, l.To = c.index[l.From], c.index[l.To]; l.From >= 0 && l.To >= 0 {
			part.Links = append(part.Links, l)
		}
	}
	return part
}

func (c *cutter) reindex() {
	for i := range c.index {
		c.index[i] = -1
	}
	for k, i := range c.fault.Activities {
		c.index[i] = k
	}
}

// tidy drops the links and dates of the activities that were cut.
func (c *cutter) tidy() {
	c.reindex()
	f, gone := c.fault, func(i int) bool { return c.index[i] < 0 }
	f.Releases, f.Deadlines = slices.DeleteFunc(f.Releases, gone), slices.DeleteFunc(f.Deadlines, gone)
	f.Links = slices.DeleteFunc(f.Links, func(k int) bool { return gone(c.problem.Links[k].From) || gone(c.problem.Links[k].To) })
}
