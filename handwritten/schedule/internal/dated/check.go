package dated

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// check verifies a result against the problem's own terms. It uses none of the
// passes or the search: it only measures the time between the dates given.
func check(p *Problem, r *Result) error {
	for i := range p.Base.Activities {
		if err := checkActivity(p, r, i); err != nil {
			return fmt.Errorf("activity %d %w", i, err)
		}
	}
	for k := range p.Base.Links {
		if err := checkLink(p, r, k); err != nil {
			return fmt.Errorf("link %d %w", k, err)
		}
	}
	return checkResources(p, r)
}

func checkActivity(p *Problem, r *Result, i int) error {
	a, timing, mode := &p.Base.Activities[i], p.timing(i), r.Plan.Modes[i]
	if mode < 0 || mode >= len(a.Modes) {
		return fmt.Errorf("has no mode %d", mode)
	}
	c, start, end := p.calendarOf(i, mode), p.at(r.Plan.Starts[i]), p.at(r.Ends[i])
	late := func(limit model.Limit) bool { return limit.Set && c.Work(p.at(limit.Time), end) > 0 }
	switch {
	case end < start:
		return fmt.Errorf("ends at %s, before it starts", end)
	case timing.ActualStart.Set && r.Plan.Starts[i] != timing.ActualStart.Time:
		return fmt.Errorf("has lost its actual start")
	case timing.overrides():
		return nil
	case c.Work(start, end) < a.Modes[mode].Duration,
		c.Work(start, end) > a.Modes[mode].Duration && !c.IsContinuous():
		return fmt.Errorf("has %d s of work, not %d", c.Work(start, end), a.Modes[mode].Duration)
	case start < p.at(a.Release) && (a.Release > 0 || p.Rules != MSProject):
		return fmt.Errorf("starts at %s, before its release", start)
	case late(a.Deadline) || late(p.Base.Deadline):
		return fmt.Errorf("ends at %s, after its deadline", end)
	case a.Fixed.Set && c.Work(p.at(a.Fixed.Time), start) != 0:
		return fmt.Errorf("starts at %s, not at its fixed start", start)
	}
	return nil
}

func checkLink(p *Problem, r *Result, k int) error {
	link := p.Base.Links[k]
	if source := p.timing(link.From); p.timing(link.To).overrides() || source.SpansLinks || source.begun() && p.Rules == Primavera {
		return nil
	}
	from, to := p.at(r.Plan.Starts[link.From]), p.at(r.Plan.Starts[link.To])
	if link.Type.FromEnd() {
		from = p.at(r.Ends[link.From])
	}
	if link.Type.ToEnd() {
		to = p.at(r.Ends[link.To])
	}
	gap := p.lagCalendar(k).Work(from, to)
	kept := gap >= link.Lag
	switch {
	case link.Lag == 0 && !link.Type.ToEnd():
		kept = to >= from
	case link.Type.ToEnd() && p.Rules != Plain:
		// The other tools take a finish at the start of a pause for one at its end.
		own := p.calendarOf(link.To, r.Plan.Modes[link.To])
		kept = link.Lag == 0 || p.lagCalendar(k).Work(from, own.StartAt(own.Index(to))) >= link.Lag
	case link.Lag == 0:
		kept = p.calendarOf(link.From, r.Plan.Modes[link.From]).Work(from, to) >= 0 && p.calendarOf(link.To, r.Plan.Modes[link.To]).Work(from, to) >= 0
	}
	if !kept || link.MaxLag.Set && gap > link.MaxLag.Time && !p.timing(link.From).overrides() {
		return fmt.Errorf("is broken: %s to %s", from, to)
	}
	return nil
}

// checkResources counts only work that was free to move, as the rest may overload.
func checkResources(p *Problem, r *Result) error {
	type change struct {
		at     calendar.Time
		amount int64
	}
	changes := make([][]change, len(p.Base.Resources))
	for i, a := range p.Base.Activities {
		for _, d := range a.Modes[r.Plan.Modes[i]].Demands {
			switch start, end := p.at(r.Plan.Starts[i]), p.at(r.Ends[i]); {
			case p.Base.Resources[d.Resource].Budget:
				changes[d.Resource] = append(changes[d.Resource], change{0, d.Amount})
			case !p.timing(i).overrides() && start < end:
				changes[d.Resource] = append(changes[d.Resource], change{start, d.Amount}, change{end, -d.Amount})
			}
		}
	}
	for resource, all := range changes {
		slices.SortFunc(all, func(a, b change) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.amount, b.amount)) })
		var used int64
		for _, c := range all {
			if used += c.amount; used > p.Base.Resources[resource].Capacity {
				return fmt.Errorf("resource %d is overloaded at %s", resource, c.at)
			}
		}
	}
	return nil
}
