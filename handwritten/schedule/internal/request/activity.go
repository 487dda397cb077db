package request

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

func (c *reader) readActivities() {
	for _, w := range c.Works {
		c.readLinks(w)
		compound := isCompound(w.Source)
		if compound {
			c.checkCompound(w)
		}
		if w.isStep() {
			w.Source = Inherited(w.Source, w.parent.Source)
		}
		if terms := c.readTerms(w); terms != noTerms {
			w.Terms = new(terms)
		}
		if compound || w.Phase {
			w.Modes, c.demanded = make([]model.Mode, 1), c.demanded+1+len(Amounts(w.Source.Resources))
		} else {
			c.readModes(w)
		}
		if c.demanded > gen.LimitDemands {
			c.faultIn(w, "", tooManyDemands, gen.LimitDemands)
			return
		}
		c.checkGroups(w)
	}
}

func (c *reader) checkGroups(w *Work) {
	a := w.Source
	c.Priced = c.Priced || a.Cost != nil
	if parent := codec.Or(a.Parent, ""); parent != "" && w.parent == nil {
		c.warn("parents", "activity %q: its parent %q is not among the summaries, so it is only a label%s", a.ID, parent, hint(parent, c.summaries))
	}
	if name := codec.Or(a.Project, ""); name != "" && len(c.Groups) > 0 && c.Groups[name] == nil {
		c.warn("projects", "activity %q: project %q is not in constraints.projects%s", a.ID, name, hint(name, c.Groups))
	}
}

func isCompound(a *gen.Activity) bool {
	return len(a.Methods) > 0 || hasTask(a) || len(a.Achieve) > 0
}

func hasTask(a *gen.Activity) bool { return a.Task != nil && *a.Task != "" }

var linkTypes = [...]gen.LinkType{model.FS: gen.LinkTypeFs, model.SS: gen.LinkTypeSs, model.FF: gen.LinkTypeFf, model.SF: gen.LinkTypeSf}

// LinkTypeName returns a link type as requests spell it.
func LinkTypeName(t model.LinkType) gen.LinkType { return linkTypes[t] }

// LinkTypeOf is the reverse of [LinkTypeName].
func LinkTypeOf(name gen.LinkType) model.LinkType {
	return model.LinkType(slices.Index(linkTypes[:], name))
}

func (c *reader) readLinks(w *Work) {
	w.Links = make([]Link, 0, len(w.Source.Dependencies))
	for k, dependency := range w.Source.Dependencies {
		if link, err := c.readLink(w, dependency); err == nil {
			w.Links, c.Windows = append(w.Links, link), c.Windows || link.Lag < 0 || link.MaxLag.Set
		} else {
			c.faultIn(w, fmt.Sprint("dependencies/", k), "%v", err)
		}
	}
}

func (c *reader) readLink(w *Work, dependency gen.Dependency) (Link, error) {
	id := InFull(dependency).ID
	from := c.byID[id]
	source, _ := dependency.(*gen.Link)
	switch {
	case from == nil:
		return Link{}, later(func() string { return fmt.Sprintf("it depends on the unknown id %q%s", id, hint(id, c.byID)) })
	case w.isUnder(from) || from.isUnder(w):
		return Link{}, fmt.Errorf("it depends on %q, but one of the two is part of the other; remove that link", id)
	case source == nil && !from.Phase && !w.Phase:
		return after(from), nil
	}
	link := Link{from.Slot, &Reason{Source: source, Phase: from.Phase || w.Phase}}
	if source != nil {
		if err := c.Clock.ReadLags(&link.Link, source); err != nil {
			return link, fmt.Errorf("its link from %q: %w", id, err)
		}
	}
	return link, nil
}

// ReadLags gives a link the type, lags and calendar that its source has.
func (c *Clock) ReadLags(link *model.Link, source *gen.Link) (err error) {
	elapsed := isSet(source.Elapsed)
	lag, lagErr := c.Span(source.Lag, elapsed)
	maxLag, maxErr := c.Span(source.MaxLag, elapsed)
	link.Type, link.Lag, link.MaxLag = LinkTypeOf(source.TypeOrDefault()), lag, model.Limit{Time: maxLag, Set: given(source.MaxLag)}
	switch err = cmp.Or(about("lag", lagErr), about("max_lag", maxErr)); {
	case err != nil:
	case link.MaxLag.Set && maxLag < lag:
		err = fmt.Errorf("max_lag %v is less than its lag of %v", source.MaxLag, c.Length(lag, elapsed))
	case c.Dated():
		link.Calendar, err = c.LagCalendar(source)
	}
	return err
}

func (c *reader) readTerms(w *Work) (terms Terms) {
	a := w.Source
	moment := func(field string, moment gen.Moment, end bool) model.Limit {
		limit, err := c.Clock.Limit(moment, end)
		if c.passes(w, field, about(field, err)) && end && limit.Set && c.Clock.isInstantAtNumber(a, moment) {
			limit.Time = c.Clock.Hours().Next(limit.Time)
		}
		return limit
	}
	terms.Release, terms.Deadline = max(0, moment("release", a.Release, false).Time), moment("deadline", a.Deadline, true)
	if terms.Due = moment("due", a.Due, true); terms.Due.Set {
		terms.Weight = c.weights.counted(a.WeightOrDefault())
	} else if a.Weight != nil {
		c.warn("weights", "activity %q has no due date, so its weight has no effect; to put it first, give it a priority", a.ID)
	}
	if c.warnUndated(a.Calendar != nil); a.Timing != nil {
		var err error
		terms.Timing, err = c.Clock.timing(a.Timing)
		c.passes(w, "timing", err)
	}
	priority, known := PriorityOf(a.Priority)
	if !known {
		c.faultIn(w, "priority", "its priority %.40q is neither a number nor one of highest, high, medium, low and lowest", a.Priority)
	}
	family := codec.Or(a.Family, "")
	terms.Priority, terms.Family, terms.Interruptible = c.weights.ticks(priority), c.families[family], isSet(a.Interruptible)
	if family != "" && terms.Family == 0 && len(c.families) > 0 {
		c.warn("families", "activity %q: no setup_times name its family %q, so it has no changeovers%s", a.ID, family, hint(family, c.families))
	}
	return terms
}

// isInstantAtNumber reports whether an activity is a milestone, and a moment a number of time units.
// The milestone may then be dated when work stops or when it next starts, since both have that number.
func (c *Clock) isInstantAtNumber(a *gen.Activity, moment gen.Moment) bool {
	units, _ := c.spanUnits(a.Duration, false)
	_, date := c.momentUnits(moment)
	return a.Duration != nil && units == 0 && date == ""
}

var priorities = map[string]float64{"highest": 2, "high": 1, "medium": 0, "low": -1, "lowest": -2, "": 0}

// PriorityOf returns a priority as a number, and reports whether it is one, or a word for one.
func PriorityOf(priority gen.Priority) (float64, bool) {
	word, isWord := priority.(gen.PriorityString)
	if number, _ := priority.(gen.PriorityNumber); !isWord {
		return float64(number), true
	}
	if number, known := priorities[strings.ToLower(strings.TrimSpace(string(word)))]; known {
		return number, true
	}
	return quotedNumber(string(word))
}

func (c *reader) checkCompound(w *Work) {
	a := w.Source
	switch {
	case len(a.Methods) > 0 && (hasTask(a) || len(a.Achieve) > 0), hasTask(a) && len(a.Achieve) > 0:
		c.faultIn(w, "", "give only one of methods, task and achieve")
	case len(a.Modes)+len(a.AnyOf) > 0 || a.Estimate != nil || a.Timing != nil || a.Effort != nil:
		c.faultIn(w, "", "it is made of steps, so give modes, any_of, effort, estimate and timing to those")
	case len(a.Methods) == 0 && (len(a.Effects)+len(Amounts(a.Resources))+len(skillCounts(a.Skills)) > 0 || a.Calendar != nil):
		c.faultIn(w, "", "it is made of the domain's actions, so it has no effects, resources, skills or calendar of its own")
	case hasTask(a):
		c.passes(w, "task", c.checkCall(*a.Task, a.Args))
	}
	if a.Duration != nil {
		c.warn("durations", "activity %q: its duration is ignored, since its steps decide it", a.ID)
	}
	names := make(map[string]bool, len(a.Methods))
	for m := range a.Methods {
		name := MethodName(a.Methods[m].Name, m)
		if names[name] {
			c.faultIn(w, fmt.Sprintf("methods/%d/name", m), "two of its methods are named %q", name)
		}
		names[name] = true
	}
}

// MethodName returns the name of the method at an index, which is its number from 1 if it has none.
func MethodName(name *string, index int) string {
	return cmp.Or(codec.Or(name, ""), strconv.Itoa(index+1))
}

// Inherited returns a step with what it takes from the activity that it is part of.
func Inherited(step, outer *gen.Activity) *gen.Activity {
	a := *step
	a.Calendar, a.Elapsed, a.Family = cmp.Or(a.Calendar, outer.Calendar), cmp.Or(a.Elapsed, outer.Elapsed), cmp.Or(a.Family, outer.Family)
	a.Priority, a.Interruptible = cmp.Or(a.Priority, outer.Priority), cmp.Or(a.Interruptible, outer.Interruptible)
	if shared := Amounts(outer.Resources); len(shared) > 0 {
		a.Resources = gen.DemandObject(overlaid(shared, Amounts(a.Resources)))
	}
	if shared := skillCounts(outer.Skills); len(shared) > 0 {
		a.Skills = gen.SkillsObject(overlaid(shared, skillCounts(a.Skills)))
	}
	return &a
}

// overlaid returns the entries of both maps, the second's where they differ. It changes neither, but may return one.
func overlaid[V any](base, over map[string]V) map[string]V {
	switch {
	case len(over) == 0:
		return base
	case len(base) == 0:
		return over
	}
	both := maps.Clone(base)
	maps.Copy(both, over)
	return both
}
