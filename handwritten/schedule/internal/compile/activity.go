package compile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

func (c *compiler) readActivities() {
	summaries := make(map[string]bool, len(c.Source.Domain.Summaries))
	for _, summary := range c.Source.Domain.Summaries {
		summaries[summary.ID] = true
	}
	for ref := range c.Works {
		w := &c.Works[ref]
		c.readLinks(w)
		c.readDates(w)
		if isCompound(w.Source) {
			c.checkCompound(w)
		} else {
			c.readModes(w)
		}
		if parent := w.Source.Parent; parent != nil && *parent != "" && !summaries[*parent] {
			c.warn("parents", "activity %q: its parent %q is not among the summaries, so it is only a label", w.Source.ID, *parent)
		}
		if name := w.Source.Project; name != nil && *name != "" && len(c.Groups) > 0 && c.Groups[*name] == nil && c.warned["projects"] <= listed {
			c.warn("projects", "activity %q: project %q is not in constraints.projects%s", w.Source.ID, *name, request.Hint(*name, slices.Sorted(maps.Keys(c.Groups))))
		}
	}
}

func isCompound(a *gen.Activity) bool {
	return len(a.Methods) > 0 || hasTask(a) || len(a.Achieve) > 0
}

func hasTask(a *gen.Activity) bool { return a.Task != nil && *a.Task != "" }

var linkTypes = [...]gen.LinkType{model.FS: gen.LinkTypeFs, model.SS: gen.LinkTypeSs, model.FF: gen.LinkTypeFf, model.SF: gen.LinkTypeSf}

// LinkTypeName returns a link type as requests spell it.
func LinkTypeName(t model.LinkType) gen.LinkType { return linkTypes[t] }

func (c *compiler) readLinks(w *Work) {
	w.Links = make([]Link, 0, len(w.Source.Dependencies))
	for k, dependency := range w.Source.Dependencies {
		id := request.Link(dependency).ID
		slot, known := c.slots[id]
		if !known {
			c.faultIn(w, "dependencies/"+strconv.Itoa(k), "it depends on the unknown id %q%s", id, c.hintID(id))
			continue
		}
		link := Link{Slot: slot}
		if link.Source, _ = dependency.(*gen.Link); link.Source != nil {
			if err := c.readLags(&link); err != nil {
				c.faultIn(w, "dependencies/"+strconv.Itoa(k), "its link from %q: %v", id, err)
			}
		}
		w.Links = append(w.Links, link)
	}
}

func (c *compiler) readLags(link *Link) (err error) {
	source := link.Source
	link.Type = model.LinkType(slices.Index(linkTypes[:], source.TypeOrDefault()))
	lag, err := c.span(source.Lag, isSet(source.Elapsed))
	if err != nil {
		return fmt.Errorf("lag: %w", err)
	}
	if link.MaxLag, err = c.span(source.MaxLag, isSet(source.Elapsed)); err != nil {
		return fmt.Errorf("max_lag: %w", err)
	}
	if link.Lag = lag.Time; link.MaxLag.Set && link.MaxLag.Time < link.Lag {
		return fmt.Errorf("max_lag %v is less than its lag of %v", source.MaxLag, c.Clock.Length(link.Lag, isSet(source.Elapsed)))
	}
	if c.Windows = c.Windows || link.Lag < 0 || link.MaxLag.Set; c.Dated != nil {
		link.Calendar, err = c.Dated.LagCalendar(source)
	}
	return err
}

func (c *compiler) readDates(w *Work) {
	release, err := c.moment(w.Source.Release, false)
	if err != nil {
		c.faultIn(w, "release", "release: %v", err)
	}
	w.Release = max(0, release.Time)
	if w.Deadline, err = c.moment(w.Source.Deadline, true); err != nil {
		c.faultIn(w, "deadline", "deadline: %v", err)
	}
	switch {
	case w.Source.Timing != nil && c.Dated == nil:
		c.faultIn(w, "timing", "timing needs constraints.start_date")
	case w.Source.Timing != nil:
		if w.Timing, err = c.Dated.Timing(w.Source.Timing); err != nil {
			c.faultIn(w, "timing", "timing: %v", err)
		}
	case w.Source.Calendar != nil && c.Dated == nil:
		c.warnCalendar()
	}
}

func (c *compiler) checkCompound(w *Work) {
	a := w.Source
	w.Modes = make([]model.Mode, 1)
	switch {
	case len(a.Methods) > 0 && (hasTask(a) || len(a.Achieve) > 0), hasTask(a) && len(a.Achieve) > 0:
		c.faultIn(w, "", "give only one of methods, task and achieve")
	case len(a.Modes)+len(a.AnyOf) > 0 || a.Estimate != nil || a.Timing != nil:
		c.faultIn(w, "", "it is made of steps, so give modes, any_of, estimate and timing to those")
	case len(a.Methods) == 0 && (len(a.Effects)+len(request.Amounts(a.Resources)) > 0 || a.Calendar != nil):
		c.faultIn(w, "", "it is made of the domain's actions, so it has no effects, resources or calendar of its own")
	case hasTask(a):
		if err := c.Library.check(*a.Task, a.Args); err != nil {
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
}

// MethodName returns the name of the method at an index, which is its number from 1 if it has none.
func MethodName(name *string, index int) string {
	if name == nil || *name == "" {
		return strconv.Itoa(index + 1)
	}
	return *name
}

// inherited returns a step with the resources and calendar of the activities that it is part of.
func (p *Project) inherited(w *Work) *gen.Activity {
	if w.Parent < 0 {
		return w.Source
	}
	a, outer := *w.Source, p.inherited(&p.Works[w.Parent])
	a.Calendar, a.Elapsed = cmp.Or(a.Calendar, outer.Calendar), cmp.Or(a.Elapsed, outer.Elapsed)
	if shared := request.Amounts(outer.Resources); len(shared) > 0 {
		amounts := maps.Clone(shared)
		maps.Copy(amounts, request.Amounts(a.Resources))
		a.Resources = gen.DemandObject(amounts)
	}
	return &a
}

func (c *compiler) readModes(w *Work) {
	if w.Parent >= 0 {
		w.Source = c.inherited(w)
	}
	a, modes := w.Source, w.Source.Modes
	switch {
	case len(modes) > 0 && a.Estimate != nil:
		c.faultIn(w, "estimate", "an estimate goes with a duration, not with modes")
	case len(modes) > 0 && a.Duration != nil:
		c.warn("durations", "activity %q: its duration is ignored, since it has modes", a.ID)
	case len(modes) == 0 && a.Duration == nil && (a.Estimate == nil || a.Estimate.MostLikely == nil):
		c.faultIn(w, "", "it needs a duration (0 for a milestone), or else modes or methods")
		return
	}
	if count := max(1, len(modes)) * max(1, len(a.AnyOf)); count > gen.LimitModes {
		c.faultIn(w, "modes", "its modes and any_of make %d choices, over the limit of %d", count, gen.LimitModes)
		return
	}
	if len(modes) == 0 {
		duration := a.Duration
		if duration == nil {
			duration = a.Estimate.MostLikely
		}
		if field, err := c.addMode(w, gen.Mode{Duration: duration}); err != nil {
			c.faultIn(w, field, "%v", err)
		} else if a.Estimate != nil {
			c.readEstimate(w)
		}
	}
	for m, mode := range modes {
		if _, err := c.addMode(w, mode); err != nil {
			c.faultIn(w, "modes/"+strconv.Itoa(m), "mode %d: %v", m, err)
		}
	}
}

// addMode appends a mode once for each name in any_of, or else names the field at fault.
func (p *Project) addMode(w *Work, mode gen.Mode) (field string, err error) {
	duration, err := p.duration(mode.Duration, w.Elapsed())
	if err != nil {
		return "duration", err
	}
	demands, err := p.demands(nil, request.Amounts(w.Source.Resources))
	if err == nil {
		demands, err = p.demands(demands, request.Amounts(mode.Resources))
	}
	if err != nil {
		return "resources", err
	}
	if len(w.Source.AnyOf) == 0 {
		return "calendar", p.appendMode(w, model.Mode{Duration: duration, Demands: demands})
	}
	for _, name := range w.Source.AnyOf {
		with, err := p.demands(slices.Clone(demands), map[string]float64{fmt.Sprint(name): 1})
		if err != nil {
			return "any_of", err
		}
		if err := p.appendMode(w, model.Mode{Duration: duration, Demands: with}); err != nil {
			return "calendar", err
		}
	}
	return "", nil
}

func (p *Project) appendMode(w *Work, mode model.Mode) error {
	w.Modes = append(w.Modes, mode)
	if p.Dated == nil {
		return nil
	}
	days, err := p.calendarOf(w.Source, mode.Demands)
	w.Calendars = append(w.Calendars, days)
	return err
}

func (p *Project) calendarOf(a *gen.Activity, demands []model.Demand) (*calendar.Calendar, error) {
	names := make([]string, len(demands))
	for i, d := range demands {
		names[i] = p.Resources[d.Resource].Name
	}
	return p.Dated.ActivityCalendar(a, names)
}

// demands adds amounts by name to a list, which it keeps in the order of the resources.
func (p *Project) demands(demands []model.Demand, amounts map[string]float64) ([]model.Demand, error) {
	if len(amounts) == 0 {
		return demands, nil
	}
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		r, declared := p.resourceIndex[name]
		if !declared {
			return nil, &undeclared{name, p}
		}
		amount, err := p.amount(amounts[name])
		if err != nil {
			return nil, fmt.Errorf("its demand for %q: %w", name, err)
		}
		at, found := slices.BinarySearchFunc(demands, r, func(d model.Demand, r int) int { return d.Resource - r })
		if found {
			demands[at].Amount += amount
		} else if amount > 0 {
			demands = slices.Insert(demands, at, model.Demand{Resource: r, Amount: amount})
		}
	}
	return demands, nil
}

// undeclared looks for the nearest name only if it is printed, since a request may have thousands.
type undeclared struct {
	name    string
	project *Project
}

func (e *undeclared) Error() string {
	hint := request.Hint(e.name, slices.Sorted(maps.Keys(e.project.resourceIndex)))
	return fmt.Sprintf("it uses %q, which is not declared in resources (as %q: {\"capacity\": 1})%s", e.name, e.name, hint)
}

func (c *compiler) readEstimate(w *Work) {
	source := w.Source.Estimate
	w.Estimate = &[3]int64{1: w.Modes[0].Duration}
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
