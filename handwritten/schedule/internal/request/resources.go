package request

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

func (c *reader) readResources() {
	declared := c.Source.Domain.Resources
	c.ResourceNames = codec.Keys(declared)
	c.resources, c.skilled, c.families = make(map[string]int, len(declared)), map[string][]int{}, map[string]int{}
	c.Base.Resources = make([]model.Resource, len(declared))
	for r, name := range c.ResourceNames {
		source, resource := declared[name], &c.Base.Resources[r]
		c.resources[name], resource.Budget, resource.Calendar = r, !source.RenewableOrDefault(), c.Clock.resourceCalendar(name)
		c.warnUndated(source.Calendar != nil)
		what := fmt.Sprintf("resource %q", name)
		c.check(c.origin.pointer("resources", name, "capacity"), about(what, c.readCapacity(resource, source)))
		c.check(c.origin.pointer("resources", name, "setup_times"), about(what, c.readSetups(resource, source.SetupTimes)))
		if person := min(resource.Most(), c.OneUnit()); c.Revision.gaveLess(name, c.Amount(person)) {
			resource.Person = person // so that the effort changes pace, though the capacity may no longer
		}
		if resource.Rate = codec.Or(source.Rate, 0) / float64(c.OneUnit()); !resource.Budget {
			resource.Rate /= float64(c.Clock.perUnit(false))
		}
		c.Priced = c.Priced || source.Rate != nil
		for _, skill := range source.Skills {
			if list := c.skilled[skill]; len(list) == 0 || list[len(list)-1] != r {
				c.skilled[skill] = append(list, r)
			}
		}
	}
}

func (c *reader) readCapacity(resource *model.Resource, source gen.Resource) error {
	steps, err := c.Clock.Capacities(source)
	if err == nil && len(steps) > 1 && resource.Budget {
		err = errors.New("it is not renewable, so its capacity is one total for the whole plan, and cannot change")
	}
	for k := 0; k < len(steps) && err == nil; k++ {
		var amount int64
		if amount, err = c.amount(steps[k].Capacity); k == 0 {
			resource.Capacity = amount
		} else {
			resource.Steps = append(resource.Steps, model.Step{From: steps[k].From, Capacity: amount})
		}
	}
	resource.Person = model.PersonOf(resource, c.OneUnit())
	return err
}

func (c *reader) readSetups(resource *model.Resource, times map[string]map[string]gen.Span) error {
	if len(times) == 0 {
		return nil
	}
	if resource.Budget || resource.Most() > c.OneUnit() {
		return errors.New("setup_times are for a renewable resource of one unit; declare each machine by itself, and let activities choose with any_of")
	}
	family := func(name string) int {
		if c.families[name] == 0 {
			c.families[name] = len(c.families) + 1
		}
		return c.families[name]
	}
	resource.Setups = map[model.Change]model.Time{}
	for from, changes := range sorted(times) {
		for to, span := range sorted(changes) {
			length, err := c.Clock.length("time", span, false)
			if err != nil {
				return fmt.Errorf("the setup from %q to %q: %w", from, to, err)
			}
			resource.Setups[model.Change{From: family(from), To: family(to)}] = length
		}
	}
	return nil
}

func (p *Project) amount(units float64) (int64, error) {
	if units > p.amounts.room {
		return 0, fmt.Errorf("%g is over the limit of %d; count it in a larger unit", units, model.MaxAmount)
	}
	return p.amounts.counted(units), nil
}

// demands reads amounts by name. Resources are in order of their names, and so the demands are too.
func (p *Project) demands(amounts map[string]float64) ([]model.Demand, error) {
	demands := slices.Grow([]model.Demand(nil), len(amounts))
	for name, units := range sorted(amounts) {
		r, err := p.resource(name)
		if err != nil {
			return nil, err
		}
		amount, err := p.amount(units)
		if err != nil {
			return nil, fmt.Errorf("its demand for %q: %w", name, err)
		}
		if amount > 0 {
			demands = append(demands, model.Demand{Resource: r, Amount: amount})
		}
	}
	return demands, nil
}

func (p *Project) resource(name string) (int, error) {
	if r, declared := p.resources[name]; declared {
		return r, nil
	}
	return 0, later(func() string {
		return fmt.Sprintf("it uses %q, which is not declared in resources (as %[1]q: {\"capacity\": 1})%s", name, hint(name, p.resources))
	})
}
