package request

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// readModes reads the ways in which an activity can be done: how long it takes, and who and what it needs.
func (c *reader) readModes(w *Work) {
	a := w.Source
	switch likely := a.Estimate != nil && a.Estimate.MostLikely != nil; {
	case a.Effort != nil && (a.Duration != nil || len(a.Modes) > 0 || a.Estimate != nil):
		c.faultIn(w, "effort", "effort takes the place of duration, modes and estimate; give only it, or only those")
		return
	case len(a.Modes) > 0 && a.Estimate != nil:
		c.faultIn(w, "estimate", "an estimate goes with a duration, not with modes")
	case len(a.Modes) > 0 && a.Duration != nil:
		c.warn("durations", "activity %q: its duration is ignored, since it has modes", a.ID)
	case len(a.Modes) == 0 && a.Duration == nil && a.Effort == nil && !likely:
		c.faultIn(w, "", "it needs a duration (0 for a milestone), or else effort, modes or methods; a phase goes in summaries")
		return
	case len(a.Modes) > gen.LimitModes:
		c.faultIn(w, "modes", "its %d modes are over the limit of %d", len(a.Modes), gen.LimitModes)
		return
	case a.MaxPeople != nil && a.Effort == nil:
		c.warn("durations", "activity %q: max_people has no effect without effort", a.ID)
	}
	roles := c.readRoles(w)
	if a.Effort != nil {
		c.readEffort(w, roles)
		return
	}
	needs, label := fill(roles, nil)
	if len(a.Modes) == 0 {
		duration := a.Duration
		if duration == nil {
			duration = a.Estimate.MostLikely
		}
		if field, err := c.addMode(w, gen.Mode{Duration: duration}, needs); err != nil {
			c.faultIn(w, field, "%v", err)
		} else if a.Estimate != nil {
			c.readEstimate(w)
		}
		if needs != nil {
			w.Labels = []Label{label}
		}
	}
	for m := 0; m < len(a.Modes) && c.demanded+m*len(Amounts(a.Resources)) <= gen.LimitDemands; m++ {
		if _, err := c.addMode(w, a.Modes[m], needs); err != nil {
			c.faultIn(w, "modes/"+strconv.Itoa(m), "mode %d: %v", m, err)
		}
		label.Mode, c.Priced = m, c.Priced || a.Modes[m].Cost != nil
		w.Labels = append(w.Labels, label)
	}
}

// addMode appends a mode, or else names the field at fault.
func (p *Project) addMode(w *Work, source gen.Mode, needs []model.Need) (field string, err error) {
	mode := model.Mode{Needs: needs, Cost: codec.Or(source.Cost, 0)}
	if mode.Duration, err = p.length("duration", source.Duration, w.Elapsed()); err != nil {
		return "duration", err
	}
	if mode.Demands, err = p.demands(nil, Amounts(w.Source.Resources)); err == nil {
		mode.Demands, err = p.demands(mode.Demands, Amounts(source.Resources))
	}
	if err != nil {
		return "resources", err
	}
	err = p.finishMode(w.Source, &mode)
	w.Modes = append(w.Modes, mode)
	return "calendar", err
}

// finishMode gives a mode the activity's own cost, and its calendar.
func (p *Project) finishMode(a *gen.Activity, mode *model.Mode) (err error) {
	if mode.Cost += codec.Or(a.Cost, 0); !p.Clock.Dated() {
		return nil
	}
	mode.OwnCalendar = a.Calendar != nil
	mode.IgnoresCrewCalendars = isSet(a.Elapsed) || a.Timing != nil && isSet(a.Timing.IgnoreResourceCalendars)
	// With nothing else to say when it runs, a crew works its own hours, which need not be the project's.
	binding := len(mode.Needs) == 0 || mode.OwnCalendar || mode.IgnoresCrewCalendars || a.Timing != nil && len(a.Timing.Pauses) > 0
	names := make([]string, len(mode.Demands))
	for i, d := range mode.Demands {
		resource := &p.Base.Resources[d.Resource]
		names[i], binding = p.ResourceNames[d.Resource], binding || !resource.Budget || resource.Calendar != nil
	}
	if binding {
		mode.Calendar, err = p.Clock.ActivityCalendar(a, names)
	}
	return err
}

// role is a need of an activity, and where the request states it.
type role struct {
	model.Need
	skill string
	anyOf bool
}

func skillCounts(skills gen.Skills) map[string]int64 {
	counts, _ := skills.(gen.SkillsObject)
	if names, isList := skills.(gen.SkillsArray); isList {
		counts = gen.SkillsObject{}
		for _, name := range names {
			counts[name]++
		}
	}
	return counts
}

// readRoles reads an activity's skills, and then its any_of.
func (c *reader) readRoles(w *Work) (roles []role) {
	a := w.Source
	if counts := skillCounts(a.Skills); len(counts) > 0 {
		for _, skill := range slices.Sorted(maps.Keys(counts)) {
			if counts[skill] == 0 {
				continue
			}
			if c.skilled[skill] == nil && !c.Revision.keepsCrew(a.ID) {
				c.faultIn(w, "skills", "it needs the skill %q, which no resource has in its skills%s", skill, hint(skill, c.skilled))
			}
			roles = append(roles, role{Need: model.Need{Resources: c.skilled[skill], Count: int(counts[skill]), Amount: c.OneUnit()}, skill: skill})
		}
	}
	lists, err := choices(a.AnyOf)
	for _, names := range lists {
		need := model.Need{Count: 1, Amount: c.OneUnit()}
		for _, name := range names {
			r, declared := c.resources[name]
			if need.Resources = append(need.Resources, r); !declared {
				err = cmp.Or[error](err, &undeclared{name, c.Project})
			}
		}
		slices.Sort(need.Resources)
		need.Resources = slices.Compact(need.Resources)
		roles = append(roles, role{Need: need, anyOf: true})
	}
	if err != nil {
		c.faultIn(w, "any_of", "%v", err)
		return nil
	}
	return roles
}

// choices returns any_of as lists, from each of which one is needed.
func choices(anyOf []gen.Choice) (lists [][]string, err error) {
	var names []string
	for _, choice := range anyOf {
		if name, isName := choice.(gen.ChoiceString); isName {
			names = append(names, string(name))
		} else {
			lists = append(lists, choice.(gen.ChoiceArray))
		}
	}
	switch {
	case names == nil:
		return lists, nil
	case lists != nil:
		return nil, errors.New(`any_of mixes names and lists: give ["a", "b"] for one of the two, or [["a"], ["b", "c"]] for one from each list`)
	}
	return [][]string{names}, nil
}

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

// readEffort gives an activity a mode for each make-up of its crew. Those who share the effort are
// the people of its skills, or else of its any_of, or else its renewable resources.
func (c *reader) readEffort(w *Work, roles []role) {
	a := w.Source
	if _, err := c.length("effort", a.Effort, w.Elapsed()); err != nil {
		c.faultIn(w, "effort", "%v", err)
		return
	}
	demands, err := c.demands(nil, Amounts(a.Resources))
	if err != nil {
		c.faultIn(w, "resources", "%v", err)
		return
	}
	if roles == nil {
		roles, demands = c.asRoles(demands)
	}
	sharing, least := roles, 0
	if k := slices.IndexFunc(roles, func(r role) bool { return r.anyOf }); k > 0 {
		sharing = roles[:k]
	}
	for _, r := range sharing {
		least += r.Count
	}
	most := int(codec.Or(a.MaxPeople, int64(least)))
	if most < least {
		c.faultIn(w, "max_people", "max_people is %d, but it asks for %d; to have some picked from a list, name them in any_of", most, least)
		return
	}
	crews := crewsOf(c.Base.Resources, sharing, most-least)
	if len(crews) > gen.LimitModes {
		c.faultIn(w, "max_people", "its crew can be made up in more ways than the limit of %d; lower max_people", gen.LimitModes)
		return
	}
	if crews = c.addPartTimeCrews(crews, sharing, most-least); len(crews) == 0 {
		crews = make([][]model.Staffing, 1) // the roles as they stand, which nobody can fill, so that the solver says why
	}
	for _, crew := range crews {
		var pace int64
		for _, staffing := range crew {
			pace += staffing.Pace
		}
		needs, label := fill(roles, crew)
		mode := model.Mode{Duration: c.effortLength(w, c.Amount(cmp.Or(pace, c.OneUnit()))), Demands: demands, Needs: needs}
		if err := c.finishMode(a, &mode); err != nil {
			c.faultIn(w, "calendar", "%v", err)
			return
		}
		w.Modes, w.Labels = append(w.Modes, mode), append(w.Labels, label)
	}
}

// effortLength returns how long an activity's effort takes so many full-time people.
func (p *Project) effortLength(w *Work, people float64) model.Time {
	effort, _ := p.Clock.spanUnits(w.Source.Effort, w.Elapsed()) // it has been read
	return p.Clock.Ticks(effort/people, w.Elapsed())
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

// addPartTimeCrews adds, within the limit on modes, the crews of people who work part time for only some of the plan.
func (c *reader) addPartTimeCrews(crews [][]model.Staffing, roles []role, spare int) [][]model.Staffing {
	if c.partTimes == nil {
		c.partTimes = new(model.PartTimes(c.Base.Resources, c.OneUnit()))
	}
	sameNeed := func(a, b model.Need) bool {
		return a.Amount == b.Amount && a.Count == b.Count && slices.Equal(a.Resources, b.Resources)
	}
	sameStaffing := func(a, b model.Staffing) bool { return slices.EqualFunc(a.Needs, b.Needs, sameNeed) }
	for _, resources := range *c.partTimes {
		for _, crew := range crewsOf(resources, roles, spare) {
			listed := func(other []model.Staffing) bool { return slices.EqualFunc(crew, other, sameStaffing) }
			if len(crews) < gen.LimitModes && !slices.ContainsFunc(crews, listed) {
				crews = append(crews, crew)
			}
		}
	}
	return crews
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

func (c *reader) readEstimate(w *Work) {
	source := w.Source.Estimate
	w.Estimate = &[3]model.Time{1: w.Modes[0].Duration}
	for i, span := range []gen.Span{source.Optimistic, source.MostLikely, source.Pessimistic} {
		length, err := c.span(span, w.Elapsed())
		if err == nil && length.Time < 0 {
			err = errors.New("a duration is negative")
		}
		if err != nil {
			c.faultIn(w, "estimate", "estimate: %v", err)
			return
		}
		if length.Set {
			w.Estimate[i] = length.Time
		}
	}
	if !slices.IsSorted(w.Estimate[:]) {
		c.faultIn(w, "estimate", "its estimate must have optimistic <= most_likely <= pessimistic")
	}
}
