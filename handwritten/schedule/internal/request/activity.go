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

// noWork is the modes of what takes no time and uses nothing.
func noWork() model.Activity { return model.Activity{Modes: make([]model.Mode, 1)} }

func (c *reader) readActivities() {
	for ref := range c.Works {
		w := &c.Works[ref]
		c.readLinks(w)
		c.readDates(w)
		compound := isCompound(w.Source)
		if compound {
			c.checkCompound(w)
		}
		if w.Parent >= 0 {
			w.Source = Inherited(w.Source, c.Works[w.Parent].Source)
		}
		if compound || w.Phase {
			w.Modes, c.demanded = noWork().Modes, c.demanded+1+len(Amounts(w.Source.Resources))
		} else {
			c.readModes(w)
			c.readTraits(w)
		}
		if c.demanded > gen.LimitDemands {
			c.faultIn(w, "", tooManyDemands, gen.LimitDemands)
			return
		}
		c.checkGroups(w)
	}
}

const tooManyDemands = "with it the plan has more demands than the limit of %d, counting each resource of each mode and step; name fewer resources, or pool them"

func demandsIn(modes []model.Mode) (count int) {
	for m := range modes {
		count += 1 + len(modes[m].Demands)
		for _, need := range modes[m].Needs {
			count += max(1, min(need.Count, len(need.Resources)))
		}
	}
	return count
}

func (c *reader) checkGroups(w *Work) {
	a := w.Source
	c.Priced = c.Priced || a.Cost != nil
	if parent := codec.Or(a.Parent, ""); parent != "" && c.above(w) < 0 && w.Parent < 0 {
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
		id := InFull(dependency).ID
		slot, known := c.slots[id]
		if !known {
			c.faultIn(w, "dependencies/"+strconv.Itoa(k), "it depends on the unknown id %q%s", id, c.hintID(id))
			continue
		}
		if from := c.Owner(slot); c.isUnder(w, from) || c.isUnder(from, w) {
			c.faultIn(w, "dependencies/"+strconv.Itoa(k), "it depends on %q, but one of the two is part of the other; remove that link", id)
			continue
		}
		link := after(slot)
		if link.Source, _ = dependency.(*gen.Link); link.Source != nil {
			if err := c.Clock.ReadLags(&link.Link, link.Source); err != nil {
				c.faultIn(w, "dependencies/"+strconv.Itoa(k), "its link from %q: %v", id, err)
			}
			c.Windows = c.Windows || link.Lag < 0 || link.MaxLag.Set
		}
		w.Links = append(w.Links, link)
	}
}

// ReadLags gives a link the type, lags and calendar that its source has.
func (c *Clock) ReadLags(link *model.Link, source *gen.Link) (err error) {
	elapsed := isSet(source.Elapsed)
	link.Type = LinkTypeOf(source.TypeOrDefault())
	if link.Lag, err = c.Span(source.Lag, elapsed); err != nil {
		return fmt.Errorf("lag: %w", err)
	}
	link.MaxLag.Set = source.MaxLag != nil && source.MaxLag != gen.SpanString("")
	if link.MaxLag.Time, err = c.Span(source.MaxLag, elapsed); err != nil {
		return fmt.Errorf("max_lag: %w", err)
	}
	if link.MaxLag.Set && link.MaxLag.Time < link.Lag {
		return fmt.Errorf("max_lag %v is less than its lag of %v", source.MaxLag, c.Length(link.Lag, elapsed))
	}
	if c.Dated() {
		link.Calendar, err = c.LagCalendar(source)
	}
	return err
}

func (c *reader) readDates(w *Work) {
	a := w.Source
	read := func(field string, moment gen.Moment, end bool) model.Limit {
		limit, err := c.Clock.Limit(moment, end)
		if err != nil {
			c.faultIn(w, field, "%s: %v", field, err)
		}
		return limit
	}
	w.Release, w.Deadline = max(0, read("release", a.Release, false).Time), read("deadline", a.Deadline, true)
	if w.Due = read("due", a.Due, true); w.Due.Set {
		w.Weight = c.weight(a.WeightOrDefault())
	} else if a.Weight != nil {
		c.warn("weights", "activity %q has no due date, so its weight has no effect; to put it first, give it a priority", a.ID)
	}
	var err error
	switch c.warnUndated(a.Calendar != nil); {
	case a.Timing == nil:
	case !c.Clock.Dated():
		c.faultIn(w, "timing", "timing needs constraints.start_date")
	default:
		if w.Timing, err = c.Clock.timing(a.Timing); err != nil {
			c.faultIn(w, "timing", "timing: %v", err)
		}
	}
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

// readTraits reads how an activity takes its turn among others.
func (c *reader) readTraits(w *Work) {
	a := w.Source
	priority, known := PriorityOf(a.Priority)
	if !known {
		c.faultIn(w, "priority", "its priority %.40q is neither a number nor one of highest, high, medium, low and lowest", a.Priority)
	}
	family := codec.Or(a.Family, "")
	w.Priority, w.Family, w.Interruptible = c.weights.ticks(priority), c.families[family], isSet(a.Interruptible)
	if family != "" && w.Family == 0 && len(c.families) > 0 {
		c.warn("families", "activity %q: no setup_times name its family %q, so it has no changeovers%s", a.ID, family, hint(family, c.families))
	}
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
		if err := c.checkCall(*a.Task, a.Args); err != nil {
			c.faultIn(w, "task", "%v", err)
		}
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
	c.readTraits(w)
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
	if len(over) == 0 {
		return base
	}
	both := make(map[string]V, len(base)+len(over))
	maps.Copy(both, base)
	maps.Copy(both, over)
	return both
}
