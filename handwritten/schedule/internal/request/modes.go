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
		c.readEffort(w, a, roles)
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
