package request

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// fill returns the needs of some roles, the first of which are filled by the given staffings.
func fill(roles []role, staffings []model.Staffing) (needs []model.Need, label Label) {
	label.AnyOf = -1
	for k, r := range roles {
		if r.anyOf && label.AnyOf < 0 {
			label.AnyOf = len(needs)
		}
		if k < len(staffings) {
			needs = append(needs, staffings[k].Needs...)
		} else {
			needs = append(needs, withoutPartTimers(r.Need, needs))
		}
		for len(label.Skills) < len(needs) {
			label.Skills = append(label.Skills, r.skill)
		}
	}
	return needs, label
}

// withoutPartTimers takes from a need the resources that give less to one of some others, since a resource has one amount in a mode.
func withoutPartTimers(need model.Need, others []model.Need) model.Need {
	for _, other := range others {
		if other.Amount < need.Amount {
			need.Resources = slices.DeleteFunc(slices.Clone(need.Resources), func(r int) bool {
				_, shared := slices.BinarySearch(other.Resources, r)
				return shared
			})
		}
	}
	return need
}

// crews lists the make-ups of the crew that shares an effort: the people of its skills, or else of its other roles.
func (c *reader) crews(roles []role, maxPeople *int64) ([][]model.Staffing, error) {
	if k := slices.IndexFunc(roles, func(r role) bool { return r.anyOf }); k > 0 {
		roles = roles[:k]
	}
	least := 0
	for _, r := range roles {
		least += r.Count
	}
	most := int(codec.Or(maxPeople, int64(least)))
	if most < least {
		return nil, fmt.Errorf("max_people is %d, but it asks for %d; to have some picked from a list, name them in any_of", most, least)
	}
	crews := crewsOf(c.Base.Resources, roles, most-least)
	switch {
	case len(crews) > gen.LimitModes:
		return nil, fmt.Errorf("its crew can be made up in more ways than the limit of %d; lower max_people", gen.LimitModes)
	case len(crews) == 0:
		return make([][]model.Staffing, 1), nil // the roles as they stand, which nobody can fill, so that the solver says why
	}
	return crews, nil
}

// pacedParts divides a time unit where an effort changes pace, since it may then end at any fraction. Every number up to 16 divides it.
const pacedParts = 720720

// setPace gives a mode the time that its crew takes over an activity's effort.
func (c *reader) setPace(a *gen.Activity, mode *model.Mode, crew []model.Staffing) {
	var pace int64
	for _, staffing := range crew {
		pace += staffing.Pace
	}
	if mode.Duration = c.effortLength(a, c.Amount(cmp.Or(pace, c.OneUnit()))); c.Base.Paced(mode) && !c.Clock.Dated() {
		c.Clock.Ticks(1.0/pacedParts, false)
	}
}

// effortLength returns how long an activity's effort takes so many full-time people.
func (p *Project) effortLength(a *gen.Activity, people float64) model.Time {
	effort, _ := p.Clock.spanUnits(a.Effort, isSet(a.Elapsed)) // it has been read
	return p.Clock.Ticks(shortened(effort/people), isSet(a.Elapsed))
}

// asRoles turns the demands for renewable resources into roles, and returns the others.
func (c *reader) asRoles(demands []model.Demand) (roles []role, budgets []model.Demand) {
	for _, d := range demands {
		need := model.Need{Resources: []int{d.Resource}, Count: 1, Amount: d.Amount}
		if c.Base.Resources[d.Resource].Budget {
			budgets = append(budgets, d)
			continue
		}
		if d.Amount%c.OneUnit() == 0 {
			need.Count, need.Amount = int(d.Amount/c.OneUnit()), c.OneUnit()
		}
		roles = append(roles, role{Need: need})
	}
	return roles, budgets
}

// crewsOf lists the ways to staff each of some roles, with up to spare people more than they ask for.
// It stops soon after the limit on modes.
func crewsOf(resources []model.Resource, roles []role, spare int) (crews [][]model.Staffing) {
	if len(roles) == 0 {
		return make([][]model.Staffing, 1)
	}
	first := roles[0]
	for extra := 0; extra <= spare && len(crews) <= gen.LimitModes; extra++ {
		staffings := model.Staffings(resources, first.Resources, first.Amount, first.Count+extra, first.Count+extra, gen.LimitModes)
		if staffings == nil {
			break
		}
		others := crewsOf(resources, roles[1:], spare-extra)
		if others == nil {
			return nil
		}
		for k := 0; k < len(staffings) && len(crews) <= gen.LimitModes; k++ {
			for _, rest := range others {
				crews = append(crews, slices.Concat(staffings[k:k+1], rest))
			}
		}
	}
	return crews
}
