package tracking

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// cause is why one activity changed.
type cause struct {
	gen.Cause
	origin *gen.RootCause
	// behind is the change that pushed or pulled it, if any, and own the part of its slip that that leaves unexplained.
	behind *cause
	own    model.Time
	// detour says what adds to a delay that it only passes on.
	detour string
	// of is the activity, and from the point from which it could start.
	of   *activity
	from model.Time
}

// originKey tells root causes apart. Those that concern no one activity, such as a holiday, have no id.
type originKey struct {
	kind         gen.CauseKind
	id, resource string
}

// rooted returns a cause that begins with an activity. text is what the changes with that key have in common.
func (c *comparer) rooted(root string, key originKey, text string, args ...any) *cause {
	why := &cause{Cause: gen.Cause{Kind: key.kind, Root: root, Text: fmt.Sprintf(text, args...)}}
	if key.resource != "" {
		why.Resource = &key.resource
	}
	if c.origins[key] == nil {
		c.origins[key] = &gen.RootCause{Kind: key.kind, Root: root, Resource: why.Resource, Text: why.Text}
	}
	why.origin = c.origins[key]
	return why
}

// following returns a cause that passes another on.
func following(behind *cause, kind gen.CauseKind, via, text string) *cause {
	return &cause{Cause: gen.Cause{Kind: kind, Root: behind.Root, Via: &via, Text: text + ", and " + behind.origin.Text}, origin: behind.origin, behind: behind}
}

// causeOf returns why a row changed, or nil while that is being worked out.
func (c *comparer) causeOf(a *activity) *cause {
	why, known := c.causes[a]
	if !known {
		c.causes[a] = nil
		why = c.explain(a)
		why.of = a
		c.causes[a] = why
	}
	return why
}

func (c *comparer) removal(was *activity) *cause {
	if why := c.methodChange(was); why != nil {
		return why
	}
	return c.rooted(was.ID, originKey{kind: gen.CauseKindEdit, id: was.ID}, "%s was removed", was)
}

// methodChange returns the cause of a step that comes or goes with the way in which its activity is done, or nil.
func (c *comparer) methodChange(step *activity) *cause {
	for outer := step; outer != nil; outer = outer.parent {
		was, is := c.old.byID[outer.ID], c.byID[outer.ID]
		if was == nil || is == nil || !switched(was.Row, is.Row) && (step.Action == nil || outer != step.parent) {
			continue
		}
		before, after := codec.Or(c.old.plan.Problem.History, gen.History{}), codec.Or(c.plan.Problem.History, gen.History{})
		switch {
		case len(after.FailedMethods[outer.ID]) > len(before.FailedMethods[outer.ID]), step.Action != nil && len(after.FailedActions) > len(before.FailedActions):
			return c.rooted(outer.ID, originKey{kind: gen.CauseKindReport, id: outer.ID}, "a step of %s failed, so it is done another way", outer)
		case edits(was.source, is.source, true) == "":
			return c.rooted(outer.ID, originKey{kind: gen.CauseKindReplan, id: outer.ID}, "%s is done another way, which fits the rest of the plan", outer)
		}
		return c.edit(was, is, true)
	}
	return nil
}

func (c *comparer) explain(a *activity) *cause {
	was := c.was(a)
	if was == nil || switched(was.Row, a.Row) {
		why := cmp.Or(c.methodChange(a), c.rooted(a.ID, originKey{kind: gen.CauseKindEdit, id: a.ID}, "%s was added", a))
		// New work answers for its own length. A delay beyond that belongs to what it waits for.
		why.own, why.from = c.between(a.start, a.end), a.start
		for _, h := range c.holds(a) {
			if why.behind == nil && h.tight && h.by != nil && c.difference(h.by) != "" {
				why.behind = c.causeOf(h.by)
			}
		}
		return why
	}
	shift := c.between(was.end+c.offset, a.end)
	if a.Summary != nil {
		for _, inner := range slices.Concat([]*activity{a.edge(true), a.edge(false)}, a.children) {
			if inner != nil && c.difference(inner) != "" && c.causeOf(inner) != nil {
				return following(c.causeOf(inner), gen.CauseKindLink, inner.ID, fmt.Sprintf("it spans %s", inner))
			}
		}
	}
	sooner := a.start < was.start+c.offset || a.start == was.start+c.offset && a.end < was.end+c.offset
	find := c.pushed
	if sooner {
		// What it has overtaken makes way because of it, and not the other way round.
		if why := c.edit(was, a, true); why != nil {
			why.own = shift
			return why
		}
		find = c.pulled
	}
	passed, from, inherited := find(was, a)
	if inherited = min(max(inherited, min(shift, 0)), max(shift, 0)); passed != nil && inherited == shift {
		passed.from = from
		return passed
	}
	why := c.ownCause(was, a, from, sooner)
	switch {
	case why == nil && passed != nil:
		why = passed
		if met := c.leaveMet(a, from); met.time > c.old.idleIn(was) && !sooner {
			why.Kind, why.Text = gen.CauseKindLeave, fmt.Sprintf("%s, and so now %s", why.Text, c.sayLeave(met))
			why.detour = fmt.Sprintf("; then at %s %s", a, c.sayLeave(met))
			if met.resource != "" {
				why.Resource = &met.resource
			}
		}
	case why == nil:
		why = c.rooted(a.ID, originKey{kind: gen.CauseKindReplan}, "the planner rearranged work, to keep a deadline, to end sooner or to make room")
	case passed != nil:
		why.behind, why.Via, why.Text = passed.behind, passed.Via, why.Text+"; also, "+passed.Text
	}
	why.own, why.from = shift-inherited, from
	return why
}

// pushed returns the change that an activity now waits for, the point from which that lets it start, and by how much that delays it.
func (c *comparer) pushed(was, a *activity) (why *cause, from, inherited model.Time) {
	from = was.start + c.offset
	holds := c.holds(a)
	var push *hold
	for k, h := range holds {
		// Only what a resource has been given up to can have kept it.
		if h.by != nil && h.at > from && (h.tight || h.kind == gen.DriverKindLink) && (push == nil || h.at > push.at) && c.difference(h.by) != "" && c.causeOf(h.by) != nil {
			push = &holds[k]
		}
	}
	if push == nil {
		return nil, from, 0
	}
	shown := *push
	if k := slices.IndexFunc(holds, func(h hold) bool { return h.tight && h.by != nil }); k >= 0 && !push.tight && a.Status == nil {
		shown = holds[k] // it lost its turn, and waits for something else
	}
	kind := gen.CauseKindLink
	if shown.kind == gen.DriverKindResource {
		kind = gen.CauseKindResource
	}
	if why = following(c.causeOf(push.by), kind, shown.by.ID, c.describe(a, shown)); shown.resource != "" {
		why.Resource = &shown.resource
	}
	return why, push.at, c.between(from, push.at)
}

// pulled is [comparer.pushed] for an activity that is sooner, since what it waited for is.
func (c *comparer) pulled(was, a *activity) (why *cause, from, inherited model.Time) {
	for _, h := range c.old.holds(was) {
		if !h.tight || h.by == nil {
			continue
		}
		var behind *cause
		if is := c.byID[h.by.ID]; !c.has(h.by.ID) {
			behind, inherited = c.removal(h.by), -model.MaxTime
		} else if c.difference(is) != "" && h.resource != "" {
			behind, inherited = c.causeOf(is), -model.MaxTime // it has made way
		} else if c.difference(is) != "" && (is.end < h.by.end+c.offset || is.start < h.by.start+c.offset) {
			behind, inherited = c.causeOf(is), min(c.between(h.by.start+c.offset, is.start), c.between(h.by.end+c.offset, is.end))
		}
		if behind == nil {
			continue
		}
		if why = following(behind, gen.CauseKindLink, h.by.ID, fmt.Sprintf("it waited for %s", h.by)); h.resource != "" {
			why.Kind, why.Resource = gen.CauseKindResource, &h.resource
		}
		return why, a.start, inherited
	}
	return nil, was.start + c.offset, 0
}

// ownCause returns what happened to an activity itself, which could start from a point, or nil.
func (c *comparer) ownCause(was, a *activity, from model.Time, sooner bool) *cause {
	report := func(text string, args ...any) *cause {
		return c.rooted(a.ID, originKey{kind: gen.CauseKindReport, id: a.ID}, "%s "+text, append([]any{a}, args...)...)
	}
	longer, later := request.Difference(a.Duration, was.Duration), c.units(c.hours(a).Work(from, a.start))
	if was.Status != nil && a.Status == nil && c.now.Time > was.start+c.offset {
		return report("failed, and is done again")
	}
	if why := c.edit(was, a, sooner); why != nil {
		return why
	}
	if a.Status != nil && longer != 0 {
		verb := map[bool]string{true: "took", false: "is taking"}[*a.Status == gen.ProgressStatusDone]
		if later != 0 {
			return report("started %s, and %s %s", c.signed(later, "late", "early"), verb, c.signed(longer, "longer", "less"))
		}
		return report("%s %s", verb, c.signed(longer, "longer", "less"))
	}
	// A late start is the cause even if the work also meets new time off, which then gets only its own share.
	overdue := a.Status == nil && c.now.Set && from < c.now.Time && !sooner
	if startsLate := a.Status != nil && later > 0 || overdue && c.hours(a).Work(from, c.now.Time) > 0; !startsLate {
		if why := c.supplyChange(was, a, sooner); why != nil {
			return why
		}
	}
	switch {
	case a.Status != nil && later != 0:
		return report("started %s", c.signed(later, "late", "early"))
	case a.Status != nil && a.Segments == nil && c.leaveMet(a, from).time == c.old.idleIn(was):
		return report("was reported with other dates")
	case overdue:
		return report("had not started by %s", c.clock.When(c.now.Time))
	}
	return nil
}

func (c *comparer) signed(units float64, more, less string) string {
	if units < 0 {
		return c.clock.Say(-units) + " " + less
	}
	return c.clock.Say(units) + " " + more
}

// edit returns the change to the request of an activity, or of what it is part of, or nil.
func (c *comparer) edit(was, a *activity, sooner bool) *cause {
	key := func(id string) originKey { return originKey{kind: gen.CauseKindEdit, id: id} }
	before, after := &c.old.plan.Problem, &c.plan.Problem
	if pause := codec.Or(after.History, gen.History{}).Paused[a.ID]; pause != codec.Or(before.History, gen.History{}).Paused[a.ID] && pause != nil {
		return c.rooted(a.ID, key(a.ID), "%s was paused until %v", a, pause)
	}
	for outer := a; outer != nil; outer = outer.parent {
		if old := c.old.byID[outer.ID]; old != nil && (outer == a || was.isWithin(old)) {
			if fields := edits(old.source, outer.source, sooner); fields != "" {
				return c.rooted(outer.ID, key(outer.ID), "the %s of %s changed", fields, outer)
			}
		}
	}
	project := codec.Or(a.Project, "")
	if old, is := before.Options.Projects[project], after.Options.Projects[project]; old.Release != is.Release || sooner && !reflect.DeepEqual(old, is) {
		return c.rooted(a.ID, originKey{kind: gen.CauseKindEdit, id: "project " + project}, "project %q was given other dates", project)
	}
	return nil
}

// edits names the fields that differ and could have moved an activity: with sooner, those that only make it urgent too.
func edits(old, a *gen.Activity, sooner bool) string {
	var names []string
	before, after := reflect.ValueOf(old).Elem(), reflect.ValueOf(a).Elem()
	for i := 0; i < after.NumField() && old != a; i++ {
		name, _, _ := strings.Cut(after.Type().Field(i).Tag.Get("json"), ",")
		switch name {
		case "id", "name", "notes", "cost", "calendar": // a calendar's change shows as time off
		case "deadline", "due", "weight", "priority", "interruptible":
			if !sooner {
				continue
			}
			fallthrough
		default:
			if x, y := before.Field(i), after.Field(i); !reflect.DeepEqual(x.Interface(), y.Interface()) && (!isEmpty(x) || !isEmpty(y)) {
				names = append(names, name)
			}
		}
	}
	return strings.Join(names, " and ")
}

func isEmpty(v reflect.Value) bool {
	return v.IsZero() || (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
}

// newTimeOff calls charge for the project's new days off, and each resource's new leave, that lie within a change.
// The project's count up to until, so that those in the lag to its successor do.
func (c *comparer) newTimeOff(why *cause, until model.Time, charge func(origin *gen.RootCause, units float64)) {
	a := why.of
	if a == nil || a.Summary != nil || a.elapsed() || !c.clock.Dated() {
		return
	}
	lost := func(before, now calendar.Hours, to model.Time) float64 {
		return c.units(before.Work(why.from-c.offset, to-c.offset) - now.Work(why.from, to))
	}
	if closed := lost(c.old.clock.Hours(), c.clock.Hours(), max(a.end, until)); closed > 0 {
		charge(c.rooted(a.ID, originKey{kind: gen.CauseKindLeave}, "the project has more time off").origin, closed)
	}
	most := max(0, lost(c.old.clock.Hours(), c.clock.Hours(), a.end))
	for _, name := range slices.Sorted(maps.Keys(a.Resources)) {
		if off := lost(c.old.clock.ResourceHours(name), c.clock.ResourceHours(name), a.end); off > most {
			charge(c.rooted(a.ID, originKey{kind: gen.CauseKindLeave, resource: name}, "%q has more leave", name).origin, off-most)
			most = off
		}
	}
}

// supplyChange returns the change to a calendar or a capacity that an activity meets, or nil.
func (c *comparer) supplyChange(was, a *activity, sooner bool) *cause {
	from, to := min(was.start+c.offset, a.start), max(was.end+c.offset, a.end)
	sign, more, fewer := 1.0, "more", "less"
	if sooner {
		sign, more, fewer = -1, "less", "more"
	}
	lost := func(now, before calendar.Hours) float64 {
		return sign * c.units(before.Work(from-c.offset, to-c.offset)-now.Work(from, to))
	}
	if lost(c.clock.Hours(), c.old.clock.Hours()) > 0 && !a.elapsed() {
		return c.rooted(a.ID, originKey{kind: gen.CauseKindLeave}, "the project has %s time off", more)
	}
	for _, name := range slices.Sorted(maps.Keys(was.Resources)) {
		if lost(c.clock.ResourceHours(name), c.old.clock.ResourceHours(name)) > 0 {
			return c.rooted(a.ID, originKey{kind: gen.CauseKindLeave, resource: name}, "%q has %s leave", name, more)
		}
		before, is := c.old.plan.Problem.Domain.Resources[name], c.plan.Problem.Domain.Resources[name]
		oldSteps, _ := c.old.clock.Capacities(before) // both were valid when the plans were made
		steps, _ := c.clock.Capacities(is)
		if sign*(c.old.clock.Available(name, oldSteps, from-c.offset, to-c.offset)-c.clock.Available(name, steps, from, to)) > 1e-9 {
			return c.rooted(a.ID, originKey{kind: gen.CauseKindResource, resource: name}, "there is %s of %q", fewer, name)
		}
		if !reflect.DeepEqual(before.SetupTimes, is.SetupTimes) || !slices.Equal(before.Skills, is.Skills) {
			return c.rooted(a.ID, originKey{kind: gen.CauseKindResource, resource: name}, "%q has other skills or setup times", name)
		}
	}
	if !a.elapsed() && maps.Equal(was.Resources, a.Resources) && lost(c.hours(a), c.old.hours(was)) > 0 {
		return c.rooted(a.ID, originKey{kind: gen.CauseKindLeave, id: a.ID}, "the calendar of %s has %s time off", a, more)
	}
	return nil
}
