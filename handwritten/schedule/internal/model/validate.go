package model

import (
	"errors"
	"fmt"
	"slices"
)

// These limits keep the solver's arithmetic within 64 bits.
const (
	// MaxTime bounds every time, and the sum of all durations and lags.
	MaxTime Time = 1 << 58
	// MaxAmount bounds every capacity, demand and weight.
	MaxAmount int64 = 1 << 42
	// MaxCandidates bounds the resources that all needs name together, and so the solver's memory.
	MaxCandidates = 5_000_000
	// MaxCost bounds every cost and rate.
	MaxCost = 1e30
)

// ErrTooLong means that a problem's times do not fit in [MaxTime] ticks.
var ErrTooLong = errors.New("the durations, lags and dates add up to more time than can be counted; use a coarser unit or fewer decimals")

// ErrTooManyCandidates means that the needs of a problem name more than [MaxCandidates] resources in all.
var ErrTooManyCandidates = fmt.Errorf("counting each activity's choices, the skills and any_of name more than the limit of %d candidates; make people who differ in nothing one resource with a capacity", MaxCandidates)

// Validate reports the first way in which p is malformed. A problem that is
// well formed may still have no plan.
func (p *Problem) Validate() error {
	var total span
	for r := range p.Resources {
		if err := p.Resources[r].validate(&total, len(p.Activities)); err != nil {
			return fmt.Errorf("resource %d: %w", r, err)
		}
	}
	if slices.ContainsFunc(p.Objective, func(goal Goal) bool { return goal > PeakLoad }) || p.Grain < 0 {
		return errors.New("no such goal or grain")
	}
	total.limits(p.Deadline, p.Target)
	named, candidates := make([]*Mode, len(p.Resources)), 0
	for _, mode := range p.EachMode {
		for _, need := range mode.Needs {
			candidates += len(need.Resources)
		}
	}
	if candidates > MaxCandidates {
		return ErrTooManyCandidates
	}
	for i := range p.Activities {
		if err := p.Activities[i].validate(named, &total); err != nil {
			return fmt.Errorf("activity %d: %w", i, err)
		}
	}
	for k, link := range p.Links {
		if !p.has(link.From) || !p.has(link.To) || link.Type > SF {
			return fmt.Errorf("link %d: no such activity or link type", k)
		}
		total.add(link.Lag)
		if total.limits(link.MaxLag); link.MaxLag.Set {
			total.add(min(link.MaxLag.Time, 0))
		}
	}
	for g, project := range p.Projects {
		if !validAmount(project.Weight) {
			return fmt.Errorf("project %d: weight %d is not between 0 and %d", g, project.Weight, MaxAmount)
		}
		total.limits(At(project.Due))
		for _, i := range project.Activities {
			if !p.has(i) {
				return fmt.Errorf("project %d: no activity %d", g, i)
			}
		}
	}
	if total.overflowed {
		return ErrTooLong
	}
	return nil
}

func (p *Problem) has(activity int) bool { return activity >= 0 && activity < len(p.Activities) }

func (r *Resource) validate(total *span, activities int) error {
	if !validAmount(r.Capacity) {
		return fmt.Errorf("capacity %d is not between 0 and %d", r.Capacity, MaxAmount)
	}
	for k, step := range r.Steps {
		if total.limits(At(step.From)); r.Budget || !validAmount(step.Capacity) || k > 0 && step.From <= r.Steps[k-1].From {
			return fmt.Errorf("step %d is out of order or of range", k)
		}
	}
	var longest Time
	for _, length := range r.Setups {
		if longest = max(longest, length); length < 0 || r.Budget {
			return errors.New("a setup time is negative, or of a budget")
		}
	}
	total.add(min(AddProduct(0, longest, int64(activities)), MaxTime+1))
	return validCost(r.Rate)
}

func validCost(cost float64) error {
	if !(cost >= 0 && cost <= MaxCost) {
		return fmt.Errorf("cost %g is not between 0 and %g", cost, MaxCost)
	}
	return nil
}

func (n *Need) validate(resources int) error {
	if n.Count < 0 || n.Amount <= 0 || AddProduct(0, int64(n.Count), n.Amount) > MaxAmount {
		return errors.New("the count or amount of a need is out of range")
	}
	for k, r := range n.Resources {
		if r < 0 || r >= resources || k > 0 && r <= n.Resources[k-1] {
			return fmt.Errorf("a need's resource %d is unknown or out of order", r)
		}
	}
	return nil
}

// validate records in named the last mode that used each resource.
func (a *Activity) validate(named []*Mode, total *span) error {
	if len(a.Modes) == 0 {
		return errors.New("it has no mode")
	}
	if a.Release < 0 {
		return errors.New("its release is negative")
	}
	if a.Previous.Set && (a.PreviousMode < 0 || a.PreviousMode >= len(a.Modes)) {
		return errors.New("it has no such previous mode")
	}
	total.limits(At(a.Release), a.Deadline, a.Previous)
	var longest Time
	for m := range a.Modes {
		mode := &a.Modes[m]
		if mode.Duration < 0 {
			return errors.New("its duration is negative")
		}
		longest = max(longest, mode.Duration)
		if err := validCost(mode.Cost); err != nil {
			return err
		}
		places := 0
		for k := range mode.Needs {
			if err := mode.Needs[k].validate(len(named)); err != nil {
				return err
			}
			if places += mode.Needs[k].Count; k >= MaxNeeds || places > MaxPlaces {
				return fmt.Errorf("it has more than the limit of %d needs, or of %d places in them", MaxNeeds, MaxPlaces)
			}
		}
		for _, d := range mode.Demands {
			if d.Resource < 0 || d.Resource >= len(named) || named[d.Resource] == mode {
				return fmt.Errorf("resource %d is unknown or named twice", d.Resource)
			}
			if !validAmount(d.Amount) {
				return fmt.Errorf("demand %d is not between 0 and %d", d.Amount, MaxAmount)
			}
			named[d.Resource] = mode
		}
		// Activities may share one slice of modes.
		for _, d := range mode.Demands {
			named[d.Resource] = nil
		}
	}
	total.add(longest)
	return nil
}

func validAmount(v int64) bool { return v >= 0 && v <= MaxAmount }

// span adds up lengths of time and notes when they pass MaxTime.
type span struct {
	sum        Time
	overflowed bool
}

func (s *span) add(t Time) {
	if s.limits(At(t)); !s.overflowed {
		s.sum += max(t, -t)
		s.overflowed = s.sum > MaxTime
	}
}

func (s *span) limits(limits ...Limit) {
	for _, l := range limits {
		if l.Set && (l.Time > MaxTime || l.Time < -MaxTime) {
			s.overflowed = true
		}
	}
}
