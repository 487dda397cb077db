package tracking

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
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
func (c *comparer) rooted(a *activity, key originKey, text string, args ...any) *cause {
	why := &cause{Cause: gen.Cause{Kind: key.kind, Root: a.ID, Resource: request.Optional(key.resource), Text: fmt.Sprintf(text, args...)}}
	if c.origins[key] == nil {
		c.origins[key] = &gen.RootCause{Kind: key.kind, Root: a.ID, Resource: why.Resource, Text: why.Text}
	}
	why.origin = c.origins[key]
	return why
}

// about is [comparer.rooted] for what concerns the activity alone, whose name is the first argument of the text.
func (c *comparer) about(a *activity, kind gen.CauseKind, text string, args ...any) *cause {
	return c.rooted(a, originKey{kind: kind, id: a.ID}, text, append([]any{a}, args...)...)
}

// leave returns the cause that a resource or, with "", the project has more or less time off.
func (c *comparer) leave(a *activity, resource, more string) *cause {
	key := originKey{kind: gen.CauseKindLeave, resource: resource}
	if resource == "" {
		return c.rooted(a, key, "the project has %s time off", more)
	}
	return c.rooted(a, key, "%q has %s leave", resource, more)
}

// following returns a cause that passes another on, through what an activity waits for.
func following(behind *cause, h hold, text string) *cause {
	kind := gen.CauseKindLink
	if h.resource != "" {
		kind = gen.CauseKindResource
	}
	return &cause{
		Cause:  gen.Cause{Kind: kind, Root: behind.Root, Via: &h.by.ID, Resource: request.Optional(h.resource), Text: text + ", and " + behind.origin.Text},
		origin: behind.origin, behind: behind,
	}
}

// causeOf returns why a row changed or was removed. It is nil if there is no such row or change, and while that is being worked out.
func (c *comparer) causeOf(a *activity) *cause {
	if a == nil {
		return nil
	}
	if a.change != "" && !a.asked {
		a.asked = true
		a.cause = c.explain(a)
		a.cause.of = a
	}
	return a.cause
}

func (c *comparer) explain(a *activity) *cause {
	switch {
	case a.change == gen.ChangeKindRemoved:
		return cmp.Or(c.methodChange(a), c.about(a, gen.CauseKindEdit, "%s was removed"))
	case a.change == gen.ChangeKindAdded || Switched(a.other.Row, a.Row):
		why := cmp.Or(c.methodChange(a), c.about(a, gen.CauseKindEdit, "%s was added"))
		// New work answers for its own length. A delay beyond that belongs to what it waits for.
		why.own, why.from = c.between(a.start, a.end), a.start
		for _, h := range c.holds(a) {
			if why.behind == nil && h.tight {
				why.behind = c.causeOf(h.by)
			}
		}
		return why
	case a.Summary != nil:
		for _, inner := range slices.Concat([]*activity{a.edge(true), a.edge(false)}, a.children) {
			if behind := c.causeOf(inner); behind != nil {
				return following(behind, hold{by: inner}, fmt.Sprintf("it spans %s", inner))
			}
		}
	}
	return c.explainShift(a.other, a)
}

// methodChange returns the cause of a step that comes or goes with the way in which its activity is done, or nil.
func (c *comparer) methodChange(step *activity) *cause {
	for outer := step; outer != nil; outer = outer.parent {
		was, is := c.old.byID[outer.ID], c.byID[outer.ID]
		if was == nil || is == nil || !Switched(was.Row, is.Row) && (step.Action == nil || outer != step.parent) {
			continue
		}
		switch before, after := c.old.history, c.history; {
		case len(after.FailedMethods[outer.ID]) > len(before.FailedMethods[outer.ID]), step.Action != nil && len(after.FailedActions) > len(before.FailedActions):
			return c.about(outer, gen.CauseKindReport, "a step of %s failed, so it is done another way")
		case edits(was.source, is.source, true) == "":
			return c.about(outer, gen.CauseKindReplan, "%s is done another way, which fits the rest of the plan")
		}
		return c.edit(was, is, true)
	}
	return nil
}

// explainShift tells what an activity inherits from those that it waits for from what happened to itself.
func (c *comparer) explainShift(was, a *activity) *cause {
	shift, find := c.between(was.end+c.offset, a.end), c.pushed
	sooner := cmp.Or(a.start-was.start-c.offset, a.end-was.end-c.offset) < 0
	if sooner {
		// What it has overtaken makes way because of it, and not the other way round.
		if why := c.edit(was, a, true); why != nil {
			why.own = shift
			return why
		}
		find = c.pulled
	}
	passed, from, inherited := find(was, a)
	if inherited = partOf(inherited, shift); passed != nil && inherited == shift {
		passed.from = from
		return passed
	}
	why := c.ownCause(was, a, from, sooner)
	switch {
	case why == nil && passed != nil:
		why = passed
		if met := c.leaveMet(a, from); met.time > c.old.idleIn(was) && !sooner {
			why.Kind, why.Resource, why.Text = gen.CauseKindLeave, cmp.Or(request.Optional(met.resource), why.Resource), why.Text+", and so now "+met.text
			why.detour = fmt.Sprintf("; then at %s %s", a, met.text)
		}
	case why == nil:
		why = c.rooted(a, originKey{kind: gen.CauseKindReplan}, "the planner rearranged work, to keep a deadline, to end sooner or to make room")
	case passed != nil:
		why.behind, why.Via, why.Text = passed.behind, passed.Via, why.Text+"; also, "+passed.Text
	}
	why.own, why.from = shift-inherited, from
	return why
}

// pushed returns the change that an activity now waits for, the point from which that lets it start, and by how much that delays it.
func (c *comparer) pushed(was, a *activity) (why *cause, from, inherited model.Time) {
	holds, push := c.holds(a), hold{at: was.start + c.offset}
	for _, h := range holds {
		// Only what a resource has been given up to can have kept it.
		if h.at > push.at && (h.tight || h.kind == gen.DriverKindLink) && c.causeOf(h.by) != nil {
			push = h
		}
	}
	if push.by == nil {
		return nil, push.at, 0
	}
	shown := push
	if k := slices.IndexFunc(holds, func(h hold) bool { return h.tight && h.by != nil }); k >= 0 && !push.tight && a.Status == nil {
		shown = holds[k] // it lost its turn, and waits for something else
	}
	return following(push.by.cause, shown, c.describe(a, shown)), push.at, c.between(was.start+c.offset, push.at)
}

// pulled is [comparer.pushed] for an activity that is sooner, since what it waited for is.
func (c *comparer) pulled(was, a *activity) (why *cause, from, inherited model.Time) {
	for _, h := range c.old.holds(was) {
		if !h.tight || h.by == nil {
			continue
		}
		// What is gone, or has made way on a resource, explains any gain.
		is, start, end := h.by.other, h.by.start+c.offset, h.by.end+c.offset
		if inherited = -model.MaxTime; is != nil && h.resource == "" {
			if inherited = min(c.between(start, is.start), c.between(end, is.end)); is.start >= start && is.end >= end {
				continue
			}
		}
		if behind := c.causeOf(cmp.Or(is, h.by)); behind != nil {
			return following(behind, h, fmt.Sprintf("it waited for %s", h.by)), a.start, inherited
		}
	}
	return nil, was.start + c.offset, 0
}

// ownCause returns what happened to an activity itself, which could start from a point, or nil.
func (c *comparer) ownCause(was, a *activity, from model.Time, sooner bool) *cause {
	report := func(text string) *cause { return c.about(a, gen.CauseKindReport, "%s %s", text) }
	if was.Status != nil && a.Status == nil && c.now.Time > was.start+c.offset {
		return report("failed, and is done again")
	}
	if why := c.edit(was, a, sooner); why != nil {
		return why
	}
	var deviations []string
	longer, later := request.Difference(a.Duration, was.Duration), c.units(c.hours(a).Work(from, a.start))
	if a.Status != nil && later != 0 {
		deviations = append(deviations, "started "+c.signed(later, "late", "early"))
	}
	// The same effort takes another time if its crew's capacity has changed, or it meets that change at another point.
	sameEffort := a.Assignments != nil && math.Abs(a.sum(a.Duration, a.pace)-was.sum(was.Duration, was.pace)) < 1e-3
	if a.Status != nil && longer != 0 && !sameEffort {
		verb := map[bool]string{true: "took ", false: "is taking "}[*a.Status == gen.ProgressStatusDone]
		return report(strings.Join(append(deviations, verb+c.signed(longer, "longer", "less")), ", and "))
	}
	// A late start is the cause even if the work also meets new time off, which then gets only its own share.
	overdue := a.Status == nil && c.now.Set && from < c.now.Time && !sooner
	if startsLate := a.Status != nil && later > 0 || overdue && c.hours(a).Work(from, c.now.Time) > 0; !startsLate {
		if why := c.supplyChange(was, a, sooner); why != nil {
			return why
		}
	}
	switch {
	case deviations != nil:
		return report(deviations[0])
	case a.Status != nil && a.Segments == nil && c.leaveMet(a, from).time == c.old.idleIn(was):
		return report("was reported with other dates")
	case overdue:
		return report("had not started by " + c.clock.When(c.now.Time))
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
	if pause := c.history.Paused[a.ID]; pause != nil && pause != c.old.history.Paused[a.ID] {
		return c.about(a, gen.CauseKindEdit, "%s was paused until %v", pause)
	}
	for outer := a; outer != nil; outer = outer.parent {
		if old := c.old.byID[outer.ID]; old != nil && (outer == a || was.isWithin(old)) {
			if fields := edits(old.source, outer.source, sooner); fields != "" {
				return c.about(outer, gen.CauseKindEdit, "the %[2]s of %[1]s changed", fields)
			}
		}
	}
	project := codec.Or(a.Project, "")
	if old, is := c.old.options.Projects[project], c.options.Projects[project]; old.Release != is.Release || sooner && !reflect.DeepEqual(old, is) {
		return c.rooted(a, originKey{kind: gen.CauseKindEdit, id: "project " + project}, "project %q was given other dates", project)
	}
	return nil
}

// The fields that move nothing (a calendar's change shows as time off), and those that only make an activity urgent.
var (
	idleFields   = []string{"id", "name", "notes", "cost", "calendar"}
	urgentFields = []string{"deadline", "due", "weight", "priority", "interruptible"}
)

// edits names the fields that differ and could have moved an activity: with sooner, those that make it urgent too.
func edits(old, a *gen.Activity, sooner bool) string {
	isEmpty := func(v reflect.Value) bool {
		return v.IsZero() || (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0
	}
	var names []string
	before, after := reflect.ValueOf(old).Elem(), reflect.ValueOf(a).Elem()
	for i := 0; i < after.NumField() && old != a; i++ {
		if x, y := before.Field(i), after.Field(i); isEmpty(x) && isEmpty(y) || reflect.DeepEqual(x.Interface(), y.Interface()) {
			continue
		}
		name, _, _ := strings.Cut(after.Type().Field(i).Tag.Get("json"), ",")
		if !slices.Contains(idleFields, name) && (sooner || !slices.Contains(urgentFields, name)) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " and ")
}

// supplyChange returns the change to a calendar or a capacity that an activity meets, or nil.
func (c *comparer) supplyChange(was, a *activity, sooner bool) *cause {
	from, to := min(was.start+c.offset, a.start), max(was.end+c.offset, a.end)
	sign, more, fewer := 1.0, "more", "less"
	if sooner {
		sign, more, fewer = -1, "less", "more"
	}
	if sign*c.leaveGained("", from, to) > 0 && !a.elapsed() {
		return c.leave(a, "", more)
	}
	for _, name := range was.resourceNames() {
		before, is, key := c.old.resources[name], c.resources[name], originKey{kind: gen.CauseKindResource, resource: name}
		switch {
		case sign*c.leaveGained(name, from, to) > 0:
			return c.leave(a, name, more)
		case sign*(c.old.available(name, from-c.offset, to-c.offset)-c.available(name, from, to)) > 1e-9:
			return c.rooted(a, key, "there is %s of %q", fewer, name)
		case !reflect.DeepEqual(before.SetupTimes, is.SetupTimes) || !slices.Equal(before.Skills, is.Skills):
			return c.rooted(a, key, "%q has other skills or setup times", name)
		}
	}
	if !a.elapsed() && maps.Equal(was.Resources, a.Resources) && sign*c.lost(c.hours(a), c.old.hours(was), from, to) > 0 {
		return c.about(a, gen.CauseKindLeave, "the calendar of %s has %s time off", more)
	}
	return nil
}
