package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// use is an activity's use of one resource.
type use struct {
	model.Segment
	activity int
	amount   int64
}

func (c checker) resources() error {
	users := make([][]int32, len(c.Resources))
	for i := range int32(len(c.Activities)) {
		add := func(r int) {
			if list := users[r]; len(list) == 0 || list[len(list)-1] != i {
				users[r] = append(list, i)
			}
		}
		for _, d := range c.Mode(c.Solution, int(i)).Demands {
			add(d.Resource)
		}
		for _, member := range c.Crew(int(i)) {
			add(member.Resource)
		}
	}
	var uses []use
	for r := range c.Resources {
		uses = uses[:0]
		for _, i := range users[r] {
			uses = c.appendUses(uses, int(i), r)
		}
		var err error
		switch resource := &c.Resources[r]; {
		case resource.Budget:
			err = c.budget(resource, uses)
		case !c.Unlevelled:
			err = cmp.Or(c.capacity(resource, uses), c.setups(r, uses))
		}
		if err != nil {
			return fmt.Errorf("resource %d %w", r, err)
		}
	}
	return nil
}

// appendUses adds what an activity takes of a resource: of a budget once, and of any other whenever it runs.
func (c checker) appendUses(uses []use, i, resource int) []use {
	add := func(k int, u use) {
		if budget := c.Resources[resource].Budget; u.amount > 0 && (budget && k == 0 || !budget && u.Start < u.End && !c.TimingOf(i).SpansLinks) {
			uses = append(uses, u)
		}
	}
	for k, s := range c.stretches(i) {
		add(k, use{s, i, model.Amount(c.Mode(c.Solution, i).Demands, resource)})
	}
	for _, member := range c.Crew(i) {
		if member.Resource == resource {
			for k, u := range c.given(i, member) {
				add(k, u)
			}
		}
	}
	return uses
}

// budget lets work that has begun overspend, but then no other spend at all.
func (c checker) budget(resource *model.Resource, uses []use) error {
	left, overspent := resource.Capacity, false
	for _, begun := range [...]bool{true, false} {
		for _, u := range uses {
			if c.TimingOf(u.activity).Begun() == begun {
				left, overspent = max(left-u.amount, 0), overspent || !begun && u.amount > left
			}
		}
	}
	if overspent {
		return errors.New("is overspent")
	}
	return nil
}

// capacity lets work that cannot move overload a resource, but no other join it.
func (c checker) capacity(resource *model.Resource, uses []use) error {
	type change struct {
		at                       model.Time
		movable, fixed, capacity int64
	}
	changes := make([]change, 0, 2*len(uses)+len(resource.Steps))
	for _, u := range uses {
		switch timing := c.TimingOf(u.activity); {
		case !timing.Overrides():
			changes = append(changes, change{at: u.Start, movable: u.amount}, change{at: u.End, movable: -u.amount})
		case !timing.ActualEnd.Set && !timing.Mandatory:
			changes = append(changes, change{at: u.Start, fixed: u.amount}, change{at: u.End, fixed: -u.amount})
		}
	}
	before, most := resource.Capacity, resource.Capacity
	for _, step := range resource.Steps {
		changes, before, most = append(changes, change{at: step.From, capacity: step.Capacity - before}), step.Capacity, max(most, step.Capacity)
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	now := change{capacity: resource.Capacity}
	for k, by := range changes {
		now = change{by.at, now.movable + by.movable, now.fixed + by.fixed, now.capacity + by.capacity}
		if now.movable == 0 || changes[k+1].at == now.at || now.movable+now.fixed <= now.capacity {
			continue
		}
		// What happens while nobody at all works, as over a weekend, is in nobody's way.
		if now.movable > most || c.anyWork(now.at, changes[k+1].at) {
			return fmt.Errorf("is over its capacity of %d at time %d", now.capacity, now.at)
		}
	}
	return nil
}

// anyWork reports whether the project, or any activity that could move, has work between two points.
func (c checker) anyWork(from, to model.Time) bool {
	for i := range c.Activities {
		if !c.TimingOf(i).Overrides() && c.hours(i).Work(from, to) > 0 {
			return true
		}
	}
	return calendar.HoursOf(c.Calendar).Work(from, to) > 0
}

func (c checker) setups(r int, uses []use) error {
	resource := &c.Resources[r]
	if len(resource.Setups) == 0 {
		return nil
	}
	for i := range c.Activities {
		if timing := c.TimingOf(i); slices.Contains(timing.WorkedOn, r) {
			uses = append(uses, use{Segment: timing.Worked, activity: i})
		}
	}
	slices.SortFunc(uses, func(a, b use) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End), a.activity-b.activity)
	})
	hours := calendar.HoursOf(cmp.Or(resource.Calendar, c.Calendar))
	for k := 1; k < len(uses); k++ {
		before, after := uses[k-1], uses[k]
		first, second := c.TimingOf(before.activity), c.TimingOf(after.activity)
		stands := second.Overrides() && (first.Overrides() || before.Segment == first.Worked) || after.Segment == second.Worked
		if before.activity == after.activity || first.Mandatory || second.Mandatory || stands {
			continue
		}
		setup := resource.Setups[model.Change{From: c.Activities[before.activity].Family, To: c.Activities[after.activity].Family}]
		if after.Start < before.End && c.anyWork(after.Start, before.End) || !second.Overrides() && hours.Work(before.End, after.Start) < setup {
			return fmt.Errorf("has no time for a setup of %d between activities %d and %d", setup, before.activity, after.activity)
		}
	}
	return nil
}
