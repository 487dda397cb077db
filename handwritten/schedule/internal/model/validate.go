package model

import (
	"errors"
	"fmt"
)

// These limits keep the solver's arithmetic within 64 bits.
const (
	// MaxTime bounds every time, and the sum of all durations and lags.
	MaxTime Time = 1 << 58
	// MaxAmount bounds every capacity, demand and weight.
	MaxAmount int64 = 1 << 42
)

// ErrTooLong means that a problem's times do not fit in [MaxTime] ticks.
var ErrTooLong = errors.New("the durations, lags and dates add up to more time than can be counted; use a coarser unit or fewer decimals")

// Validate reports the first way in which p is malformed. A problem that is
// well formed may still have no plan.
func (p *Problem) Validate() error {
	for r, resource := range p.Resources {
		if !validAmount(resource.Capacity) {
			return fmt.Errorf("resource %d: capacity %d is not between 0 and %d", r, resource.Capacity, MaxAmount)
		}
	}
	var total span
	total.limits(p.Deadline, p.Target)
	named := make([]*Mode, len(p.Resources))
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
	total.limits(At(a.Release), a.Deadline, a.Fixed, a.Previous)
	var longest Time
	for m := range a.Modes {
		mode := &a.Modes[m]
		if mode.Duration < 0 {
			return errors.New("its duration is negative")
		}
		longest = max(longest, mode.Duration)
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
