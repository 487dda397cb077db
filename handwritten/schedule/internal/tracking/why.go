package tracking

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// hold is something that keeps an activity, or one of its stretches, from starting before a point.
type hold struct {
	kind gen.DriverKind
	at   model.Time
	// tight is set if no working time lies between that point and the start.
	tight bool
	// by is the activity that it waits for, and owner the activity or summary that has the link or the release.
	by, owner *activity
	link      link
	resource  string
}

// holds lists what an activity waits for: links first, then dates, resources, and now.
func (v *View) holds(a *activity) (holds []hold) {
	hours := v.hours(a)
	add := func(h hold, start model.Time) {
		// A tick without dates is not that of the plan, so allow for its rounding.
		h.tight = hours.Work(h.at, start) <= 1
		holds = append(holds, h)
	}
	if !v.linked {
		v.linked = true
		for _, d := range v.plan.Links() {
			// An imported baseline may lack some rows.
			if from, to := v.byID[d.From], v.byID[d.To]; from != nil && to != nil {
				to.links = append(to.links, link{from, d.Link})
			}
		}
	}
	for owner := a; owner != nil; owner = owner.parent {
		for _, stated := range owner.links {
			var link model.Link
			if v.clock.ReadLags(&link, stated.Link) != nil || owner != a && link.Type.ToEnd() && owner.edge(true) != a {
				continue
			}
			from := stated.from.edge(link.Type.FromEnd())
			if from == nil {
				continue
			}
			at := from.start
			if link.Type.FromEnd() {
				at = from.end
			}
			if at = calendar.HoursOf(link.Calendar).Add(at, link.Lag); link.Type.ToEnd() {
				at = hours.Add(at, -v.clock.Ticks(a.Duration, a.elapsed()))
			}
			add(hold{kind: gen.DriverKindLink, at: at, by: from, owner: owner, link: stated}, a.start)
		}
	}
	for owner := a; owner != nil; owner = owner.parent {
		releases := []gen.Moment{owner.source.Release, v.options.Projects[codec.Or(owner.Project, "")].Release}
		if timing := owner.source.Timing; timing != nil {
			releases = append(releases, gen.MomentString(codec.Or(cmp.Or(timing.FixedStart, timing.StartAfter), "")))
		}
		for _, release := range releases {
			if limit, _ := v.clock.Limit(release, false); limit.Set {
				add(hold{kind: gen.DriverKindRelease, at: limit.Time, owner: owner}, a.start)
			}
		}
	}
	if v.now.Set && a.Status == nil {
		add(hold{kind: gen.DriverKindNow, at: v.now.Time}, a.start)
	}
	add(hold{kind: gen.DriverKindStart}, a.start)
	if a.start == a.end || !v.options.LevelResourcesOrDefault() {
		return holds
	}
	for _, s := range v.clock.Stretches(a.Row, a.elapsed()) {
		for _, name := range slices.Sorted(maps.Keys(s.Resources)) {
			if h, found := v.resourceHold(a, name, s.Start); found {
				add(h, s.Start)
			}
		}
	}
	return holds
}

// resourceHold returns the last time up to a start at which more of a resource came free.
func (v *View) resourceHold(a *activity, name string, start model.Time) (h hold, found bool) {
	resource := v.resources[name]
	if !resource.RenewableOrDefault() {
		return h, false
	}
	uses, k := v.usesOf(name, start+1)
	if found = k > 0 && uses[k-1].by != a; found {
		h = hold{kind: gen.DriverKindResource, at: uses[k-1].End, by: uses[k-1].by, resource: name}
		for _, setup := range a.Setups {
			if setup.Resource == name {
				h.at = v.clock.ResourceHours(name).Add(h.at, v.clock.Ticks(setup.Duration, false))
			}
		}
	}
	steps, _ := v.clock.Capacities(resource) // it was valid when the plan was made
	for k := 1; k < len(steps) && steps[k].From <= start; k++ {
		if steps[k].Capacity > steps[k-1].Capacity && (!found || steps[k].From > h.at) {
			h, found = hold{kind: gen.DriverKindCapacity, at: steps[k].From, resource: name}, true
		}
	}
	return h, found
}

// Why returns the chain that drives the date of an activity or summary: itself, then what it waits for, and so on back.
func (v *View) Why(id string) (chain []gen.Driver, err error) {
	a, err := v.find("/why", id)
	for seen := map[*activity]bool{}; a != nil && !seen[a]; {
		seen[a] = true
		var driver gen.Driver
		driver, a = v.driver(a)
		chain = append(chain, driver)
	}
	return chain, err
}

func (v *View) driver(a *activity) (d gen.Driver, next *activity) {
	d = gen.Driver{ID: a.ID, Name: a.Name, Start: a.Start, End: a.End, StartDate: a.StartDate, EndDate: a.EndDate}
	if a.Summary != nil {
		first, last := a.edge(false), a.edge(true)
		if d.Kind, d.Text = gen.DriverKindSteps, "it has no activities"; last != nil {
			d.Start, d.StartDate, d.End, d.EndDate = first.Start, first.StartDate, last.End, last.EndDate
			d.WaitsFor, d.Text = &last.ID, fmt.Sprintf("it ends with %s", last)
		}
		return d, last
	}
	holds := v.holds(a)
	h := slices.MaxFunc(holds, func(x, y hold) int { return cmp.Compare(min(x.at, a.start), min(y.at, a.start)) })
	// What it started by comes before what it went on by after a pause.
	if k := slices.IndexFunc(holds, func(h hold) bool { return h.tight && (a.Status == nil || v.hours(a).Work(a.start, h.at) <= 0) }); k >= 0 {
		h = holds[k]
	}
	switch d.Kind, d.Text = h.kind, v.describe(a, h); {
	case a.Status != nil && (!h.tight || h.by == nil):
		d.Kind, d.Text, h = gen.DriverKindActual, "it started at "+v.clock.When(a.start), hold{}
	case !h.tight:
		room := v.clock.Length(v.hours(a).Work(h.at, a.start), a.elapsed())
		d.Kind, d.Text = gen.DriverKindKept, fmt.Sprintf("%s, and starts %s after that: an earlier plan, the objective or a date constraint put it there", d.Text, v.clock.Say(room))
	}
	if leave := v.leaveMet(a, min(h.at, a.start)); leave.time > 0 && d.Kind != gen.DriverKindActual {
		d.Text += "; " + leave.text
	}
	if d.Resource = request.Optional(h.resource); h.by != nil {
		d.WaitsFor = &h.by.ID
	}
	return d, h.by
}

func (v *View) describe(a *activity, h hold) (text string) {
	switch h.kind {
	case gen.DriverKindLink:
		if text = fmt.Sprintf("it follows %s", h.by); h.link.from != h.by {
			text += fmt.Sprintf(" in %s", h.link.from)
		}
		if h.link.TypeOrDefault() != gen.LinkTypeFs {
			text += " by " + string(h.link.TypeOrDefault())
		}
		if h.link.Lag != nil {
			text += fmt.Sprintf(", with a lag of %v", h.link.Lag)
		}
	case gen.DriverKindResource:
		text = fmt.Sprintf("it waits for %q, which %s has until %s", h.resource, h.by, v.clock.When(min(h.at, h.by.end)))
		if slices.ContainsFunc(a.Setups, func(s gen.Setup) bool { return s.Resource == h.resource }) {
			text += ", and then for a changeover"
		}
	case gen.DriverKindCapacity:
		text = fmt.Sprintf("it waits for the capacity of %q to rise at %s", h.resource, v.clock.When(h.at))
	case gen.DriverKindRelease:
		text = "it may not start before " + v.clock.When(h.at)
	case gen.DriverKindNow:
		text = "it had not begun by " + v.clock.When(h.at)
	default:
		text = "it can start with the plan"
	}
	if h.owner != nil && h.owner != a {
		text = fmt.Sprintf("as part of %s, %s", h.owner, text)
	}
	return text
}

// leave is the project's working time in which an activity is not worked on, and the resource that is off most of it, if any.
type leave struct {
	time           model.Time
	resource, text string
}

// leaveMet returns the leave between a point and an activity's end.
func (v *View) leaveMet(a *activity, from model.Time) (met leave) {
	project := v.clock.Hours().Work(from, a.end)
	met.time = project - v.hours(a).Work(from, a.end)
	met.text = "its calendar has " + v.clock.SayLength(met.time) + " off"
	var most model.Time
	for _, name := range a.resourceNames() {
		if off := project - v.clock.ResourceHours(name).Work(from, a.end); off > most {
			most, met.resource, met.text = off, name, fmt.Sprintf("it meets %s of leave of %q", v.clock.SayLength(met.time), name)
		}
	}
	return met
}

// idleIn returns the project's working time within an activity that is not its duration.
func (v *View) idleIn(a *activity) model.Time {
	return max(0, v.clock.Hours().Work(a.start, a.end)-v.clock.Ticks(a.Duration, a.elapsed()))
}
