package request

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// InMode returns an activity as it is done in one of its modes, whose needs and cost add to its own.
// Without such a mode it returns the activity.
func InMode(a *gen.Activity, index *int64) *gen.Activity {
	if index == nil || int(*index) >= len(a.Modes) {
		return a
	}
	way, mode := *a, &a.Modes[*index]
	way.Modes, way.Duration, way.Effort, way.MaxPeople = nil, mode.Duration, mode.Effort, cmp.Or(mode.MaxPeople, a.MaxPeople)
	if mode.Cost != nil {
		way.Cost = new(codec.Or(a.Cost, 0) + *mode.Cost)
	}
	if mode.Resources != nil {
		way.Resources = gen.DemandObject(summed(Amounts(a.Resources), Amounts(mode.Resources)))
	}
	if mode.Skills != nil {
		way.Skills = gen.SkillsObject(summed(skillCounts(a.Skills), skillCounts(mode.Skills)))
	}
	way.AnyOf = slices.Concat(asLists(a.AnyOf), asLists(mode.AnyOf))
	return &way
}

// summed adds up two sets of amounts. It changes neither, but may return one.
func summed[N int64 | float64](own, more map[string]N) map[string]N {
	if len(own) == 0 {
		return more
	}
	both := maps.Clone(own)
	for name, amount := range more {
		both[name] = N(shortened(float64(own[name] + amount)))
	}
	return both
}

// readModes reads the ways in which an activity can be done: how long it takes, and who and what it needs.
func (c *reader) readModes(w *Work) {
	a := w.Source
	switch likely := a.Estimate != nil && a.Estimate.MostLikely != nil; {
	case a.Effort != nil && len(a.Modes) > 0:
		c.faultIn(w, "effort", "effort takes the place of duration, so with modes each of those gives its own")
		return
	case a.Effort != nil && (a.Duration != nil || a.Estimate != nil):
		c.faultIn(w, "effort", "effort takes the place of duration and estimate; give only it, or only those")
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
	case a.MaxPeople != nil && a.Effort == nil && !slices.ContainsFunc(a.Modes, func(m gen.Mode) bool { return m.Effort != nil }):
		c.warn("durations", "activity %q: max_people has no effect without effort", a.ID)
	}
	roles := c.readRoles(w, a)
	if len(a.Modes) == 0 {
		c.readWay(w, a, roles)
	}
	if a.Estimate != nil && len(w.Modes) > 0 {
		c.passes(w, "estimate", c.readEstimate(w))
	}
	for m := 0; m < len(a.Modes) && len(w.Modes) <= gen.LimitModes && c.demanded <= gen.LimitDemands; m++ {
		c.readMode(w, m, roles)
	}
	if len(w.Modes) > gen.LimitModes {
		c.faultIn(w, "modes", "the crews of its modes can be made up in more ways than the limit of %d; lower max_people", gen.LimitModes)
	}
}

// readMode reads one of an activity's modes, given the activity's own roles.
func (c *reader) readMode(w *Work, m int, roles []role) {
	c.mode = new(int64(m))
	defer func() { c.mode = nil }()
	mode, way := &w.Source.Modes[m], InMode(w.Source, c.mode)
	switch {
	case (mode.Duration == nil) == (mode.Effort == nil):
		c.faultIn(w, "", "give it either a duration or an effort")
		return
	case mode.MaxPeople != nil && mode.Effort == nil:
		c.warn("durations", "activity %q: in mode %d, max_people has no effect without effort", way.ID, m)
	}
	if mode.Skills != nil || mode.AnyOf != nil {
		roles = c.readRoles(w, way)
	}
	c.readWay(w, way, roles)
}

// readWay adds the model's modes for an activity that has none of its own: one, or one for each crew that could share its effort.
func (c *reader) readWay(w *Work, a *gen.Activity, roles []role) {
	field, span := "duration", cmp.Or(a.Duration, codec.Or(a.Estimate, gen.Estimate{}).MostLikely)
	if a.Effort != nil {
		field, span = "effort", a.Effort
	}
	duration, err := c.Clock.length(field, span, w.Elapsed())
	if !c.passes(w, field, err) {
		return
	}
	demands, err := c.demands(Amounts(a.Resources))
	if !c.passes(w, "resources", err) {
		return
	}
	// An activity without an effort has one crew: its roles as they stand.
	crews := make([][]model.Staffing, 1)
	if a.Effort != nil {
		if roles == nil {
			roles, demands = c.asRoles(demands)
		}
		crews, err = c.crews(roles, a.MaxPeople)
		c.passes(w, "max_people", err)
	}
	for _, crew := range crews {
		needs, label := fill(roles, crew)
		mode := model.Mode{Duration: duration, Demands: demands, Needs: needs}
		if a.Effort != nil {
			c.setPace(a, &mode, crew)
		}
		if !c.passes(w, "calendar", c.finishMode(a, &mode)) {
			return
		}
		if label.Mode = int(codec.Or(c.mode, 0)); needs != nil || c.mode != nil || a.Effort != nil {
			w.Labels = append(w.Labels, label)
		}
		w.Modes, c.demanded, c.Priced = append(w.Modes, mode), c.demanded+demandsIn(&mode), c.Priced || a.Cost != nil
	}
}

const tooManyDemands = "with it the plan has more demands than the limit of %d, counting each resource of each mode and step; name fewer resources, or pool them"

func demandsIn(mode *model.Mode) int {
	count := 1 + len(mode.Demands)
	for _, need := range mode.Needs {
		count += max(1, min(need.Count, len(need.Resources)))
	}
	return count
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
		mode.Calendar, err = p.Clock.activityCalendar(a, names)
	}
	return err
}

// role is a need of an activity, and where the request states it.
type role struct {
	model.Need
	skill string
	anyOf bool
}

// readRoles reads an activity's skills, and then its any_of.
func (c *reader) readRoles(w *Work, a *gen.Activity) (roles []role) {
	for skill, count := range sorted(skillCounts(a.Skills)) {
		if count == 0 {
			continue
		}
		if c.skilled[skill] == nil && !c.Revision.keepsCrew(a.ID) {
			c.faultIn(w, "skills", "it needs the skill %q, which no resource has in its skills%s", skill, hint(skill, c.skilled))
		}
		roles = append(roles, role{Need: model.Need{Resources: c.skilled[skill], Count: int(count), Amount: c.OneUnit()}, skill: skill})
	}
	for _, choice := range asLists(a.AnyOf) {
		need, err := c.readChoice(choice)
		if !c.passes(w, "any_of", err) {
			return nil
		}
		roles = append(roles, role{Need: need, anyOf: true})
	}
	return roles
}

// asLists returns any_of as lists, from each of which one is needed. One that mixes names and lists stays as it is.
func asLists(anyOf []gen.Choice) []gen.Choice {
	var names gen.ChoiceArray
	for _, choice := range anyOf {
		if name, isName := choice.(gen.ChoiceString); isName {
			names = append(names, string(name))
		}
	}
	if names == nil || len(names) < len(anyOf) {
		return anyOf
	}
	return []gen.Choice{names}
}

func (c *reader) readChoice(choice gen.Choice) (model.Need, error) {
	need := model.Need{Count: 1, Amount: c.OneUnit()}
	names, isList := choice.(gen.ChoiceArray)
	if !isList {
		return need, errors.New(`any_of mixes names and lists: give ["a", "b"] for one of the two, or [["a"], ["b", "c"]] for one from each list`)
	}
	for _, name := range names {
		r, err := c.resource(name)
		if err != nil {
			return need, err
		}
		need.Resources = append(need.Resources, r)
	}
	slices.Sort(need.Resources)
	need.Resources = slices.Compact(need.Resources)
	return need, nil
}

func (c *reader) readEstimate(w *Work) (err error) {
	source := w.Source.Estimate
	w.Estimate = &[3]model.Time{1: w.Modes[0].Duration}
	for i, span := range []gen.Span{source.Optimistic, source.MostLikely, source.Pessimistic} {
		if !given(span) {
			continue
		}
		if w.Estimate[i], err = c.Clock.Span(span, w.Elapsed()); err != nil || w.Estimate[i] < 0 {
			return about("estimate", cmp.Or(err, errors.New("a duration is negative")))
		}
	}
	if !slices.IsSorted(w.Estimate[:]) {
		return errors.New("its estimate must have optimistic <= most_likely <= pessimistic")
	}
	return nil
}
