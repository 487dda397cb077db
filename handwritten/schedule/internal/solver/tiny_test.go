package solver

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

const workday = 8 * calendar.Hour

// monday is 2026-03-02.
const monday = calendar.Time(20514 * calendar.Day)

func weekOf(from, to calendar.Time, days ...time.Weekday) *calendar.Calendar {
	var d calendar.Definition
	for _, day := range days {
		d.Week[day] = []calendar.Shift{{From: from * calendar.Hour, To: to * calendar.Hour}}
	}
	return calendar.New(d, monday)
}

var (
	standard = calendar.New(calendar.Standard(), monday)
	// weeks all have the same hours in a day, so that whole days are a grid for them all.
	weeks = []*calendar.Calendar{weekOf(9, 17, 1, 2, 4, 5), weekOf(9, 17, 0, 1, 2, 3, 4, 5, 6), weekOf(9, 17, 1, 3, 4, 5, 6), weekOf(9, 17, 2, 3, 4, 5)}
)

// The features that a tiny problem may have, besides links, dates and resources.
const (
	withCalendars = 1 << iota
	withNeeds
	withSteps
	withSetups
	withCosts
	withPauses
	withObjective
	withPriority
	withProgress
	withPrevious
	features = iota
)

// tiny is a problem that is small enough to enumerate, on a grid of days.
type tiny struct {
	*model.Problem
	*rand.Rand
	features int
	days     model.Time
}

func (y *tiny) has(feature int) bool { return y.features&feature != 0 }

func (y *tiny) length(days model.Time) model.Time { return days * y.Grain }

// morning returns the point at which a day starts, and evening that at which the one before ends.
func (y *tiny) morning(day model.Time) model.Time {
	if y.Calendar == nil {
		return day
	}
	return day*calendar.Day + 9*calendar.Hour
}

func (y *tiny) evening(day model.Time) model.Time {
	if y.Calendar == nil {
		return day
	}
	return day*calendar.Day - 7*calendar.Hour
}

func (y *tiny) sometimes(oneIn int, t model.Time) model.Limit {
	if y.IntN(oneIn) == 0 {
		return model.At(t)
	}
	return model.Limit{}
}

func (y *tiny) anyWeek(oneIn int) *calendar.Calendar {
	if y.Calendar == nil || y.IntN(oneIn) > 0 {
		return nil
	}
	return weeks[y.IntN(len(weeks))]
}

// newTiny draws a problem with up to three features.
func newTiny(seed uint64) *tiny {
	y := &tiny{Problem: &model.Problem{Grain: 1}, Rand: rand.New(rand.NewPCG(seed, 1))}
	for range y.IntN(5) {
		y.features |= 1 << y.IntN(features)
	}
	n := 2 + y.IntN(3)
	if y.has(withNeeds | withPauses) {
		n = 2 + y.IntN(2)
	}
	if y.days = 4 + y.Int64N(4); y.has(withCalendars) {
		y.Calendar, y.Grain, y.days = standard, workday, y.days+2
	}
	y.Deadline = model.At(y.evening(y.days))
	y.addResources(n)
	for range n {
		y.addActivity()
	}
	for range y.IntN(n + 1) {
		l := model.Link{From: y.IntN(n), To: y.IntN(n), Type: model.LinkType(y.IntN(6) % 5 % 4), Lag: y.length(y.Int64N(2) * (y.Int64N(5) - 3)), Calendar: y.anyWeek(4)}
		if l.MaxLag = y.sometimes(4, l.Lag+y.length(y.Int64N(4))); l.From != l.To || y.features == 0 {
			y.Links = append(y.Links, l)
		}
	}
	for range y.IntN(5) - 2 {
		y.Projects = append(y.Projects, model.Project{Activities: y.Perm(n)[:1+y.IntN(n)], Due: y.evening(y.Int64N(6)), Weight: y.Int64N(4), Deadline: y.IntN(5) == 0})
	}
	if y.has(withObjective) {
		for _, goal := range y.Perm(5)[:1+y.IntN(3)] {
			y.Objective = append(y.Objective, model.Goal(goal))
		}
	}
	if slices.ContainsFunc(y.Activities, func(a model.Activity) bool { return a.Previous.Set }) {
		y.Target = y.sometimes(2, y.evening(1+y.Int64N(9)))
	}
	return y
}

func (y *tiny) addResources(activities int) {
	count := 1 + y.IntN(3)
	if y.has(withNeeds) {
		count = 3 + y.IntN(2)
	}
	for range count {
		r := model.Resource{Capacity: 2 + y.Int64N(3), Calendar: y.anyWeek(3)}
		switch {
		case y.has(withSetups) && y.IntN(2) == 0:
			r.Capacity, r.Setups = 1, map[model.Change]model.Time{}
			for range 5 {
				r.Setups[model.Change{From: y.IntN(3), To: y.IntN(3)}] = y.length(y.Int64N(4))
			}
		case y.has(withNeeds) && y.IntN(4) > 0:
			r.Capacity = 1
		case y.IntN(4) == 0:
			r = model.Resource{Capacity: int64(activities) + y.Int64N(3), Budget: true}
		}
		for day := y.Int64N(4); y.has(withSteps) && !r.Budget && day < y.days; day += 1 + y.Int64N(5) {
			r.Steps = append(r.Steps, model.Step{From: y.morning(day), Capacity: y.Int64N(r.Capacity + 2)})
			if r.Setups != nil {
				r.Steps[len(r.Steps)-1].Capacity %= 2
			}
		}
		if y.has(withCosts) {
			r.Rate = float64(y.IntN(4)) / 10 / float64(y.Grain)
		}
		y.Resources = append(y.Resources, r)
	}
}

func (y *tiny) addActivity() {
	a := model.Activity{Release: y.sometimes(5, y.morning(y.Int64N(4))).Time, Deadline: y.sometimes(8, y.evening(3+y.Int64N(6)))}
	if day := y.Int64N(5); y.IntN(14) == 0 {
		a.Release, a.Deadline = y.morning(day), model.At(y.evening(day+3))
	}
	a.Family, a.Interruptible = y.IntN(3), y.has(withPauses) && y.IntN(3) > 0
	if y.has(withPriority) {
		a.Priority = y.Int64N(3)
	}
	for range 1 + y.IntN(2)*y.IntN(3) {
		a.Modes = append(a.Modes, y.mode())
	}
	switch {
	case y.has(withProgress) && y.IntN(3) == 0:
		a = model.Activity{Modes: a.Modes[:1], Family: a.Family, Interruptible: a.Interruptible, Timing: &model.Timing{ActualStart: model.At(y.morning(0))}}
		if a.Modes[0].Needs = nil; y.IntN(3) == 0 {
			a.Timing.ActualEnd = model.At(y.evening(1))
		} else {
			a.Timing.Remaining, a.Timing.Resume, a.Timing.Waits = model.At(a.Modes[0].Duration), model.At(y.morning(1)), y.IntN(2) == 0
		}
	case y.has(withPrevious) && y.IntN(5) > 0:
		a.Previous, a.PreviousMode = model.At(y.morning(y.Int64N(6))), y.IntN(len(a.Modes))
	}
	y.Activities = append(y.Activities, a)
}

func (y *tiny) mode() model.Mode {
	mode := model.Mode{Duration: y.length(min(y.Int64N(4)+y.Int64N(2), 3)), Calendar: y.anyWeek(3)}
	for r, resource := range y.Resources {
		if !y.has(withNeeds) || y.IntN(5) == 0 {
			mode.Demands = append(mode.Demands, model.Demand{Resource: r, Amount: y.Int64N(min(resource.Capacity+1, 4))})
		}
	}
	for k := 0; y.has(withNeeds) && k < 1+y.IntN(2); k++ {
		some := y.Perm(len(y.Resources))[y.IntN(2):]
		slices.Sort(some)
		mode.Needs = append(mode.Needs, model.Need{Resources: some, Count: 1 + y.IntN(3)/2, Amount: 1})
	}
	if mode.OwnCalendar = mode.Calendar != nil && y.IntN(2) == 0; y.has(withCosts) {
		mode.Cost = float64(y.IntN(5)) / 4
	}
	return mode
}
