package planfile

import (
	"errors"
	"math"

	"github.com/tenon/tenon/handwritten/schedule/internal/dated"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// fitCapacities gives materials what the plan uses and, if it is to be
// levelled, gives other resources what the largest single task needs.
func (p *Plan) fitCapacities(level bool) {
	totals := map[string]float64{}
	for _, t := range p.tasks {
		if t.summary && len(t.modes[0].demands) > 0 {
			p.notes.add("resources assigned to summaries were left out", t.id)
			continue
		}
		for name, amount := range t.modes[0].demands {
			resource := p.resources[name]
			if !resource.RenewableOrDefault() {
				totals[name] += amount
				amount = math.Ceil(totals[name])
			} else if !level {
				continue
			}
			if amount > request.PeakCapacity(resource) {
				resource.Capacity = gen.CapacityNumber(amount)
				if p.resources[name] = resource; resource.RenewableOrDefault() {
					p.notes.add("to level the plan, capacities were raised to what one task needs", name)
				}
			}
		}
	}
}

// excuseIdleResources keeps a task whose resources never work at the same time as it
// from failing the whole file. Faults in the calendars themselves are left to the planner.
func (p *Plan) excuseIdleResources() {
	clock, err := dated.NewClock(&p.constraints, p.resources)
	if err != nil {
		return
	}
	for i := range p.tasks {
		t := &p.tasks[i]
		if t.summary || len(t.modes[0].demands) == 0 {
			continue
		}
		if _, err := p.ownCalendar(clock, t); errors.Is(err, dated.ErrNoWorkingTime) {
			t.timing.IgnoreResourceCalendars = new(true)
			p.notes.add("tasks that have no working time in common with their resources ignore those resources' calendars", t.id)
		}
	}
}
