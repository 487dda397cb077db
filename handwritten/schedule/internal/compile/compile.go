package compile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/dated"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Origin is where the caller wrote a problem, which decides how a fault is placed.
type Origin uint8

const (
	// FromRequest gives JSON Pointers into a request.
	FromRequest Origin = iota
	// FromProblem gives JSON Pointers into the arguments of run_planner.
	FromProblem
	// FromElsewhere names activities by id alone.
	FromElsewhere
)

// Options adjust how a problem is read.
type Options struct {
	Origin Origin
	// Previous is the plan that is being revised, and Implied its links, by successor, if it had steps.
	Previous []gen.Row
	Implied  map[string][]gen.Link
}

// listed is how many faults, or warnings of one kind, are spelt out.
const listed = 20

type compiler struct {
	*Project
	options Options
	invalid Invalid
	// counter is the clock if there is no start date.
	counter *counter
	warned  map[string]int
	// ids caches the names offered for a misspelt one.
	ids []string
}

// Problem checks a problem and compiles it. The error is an [*Invalid].
func Problem(problem *gen.Problem, options Options) (*Project, error) {
	amounts, weights, ticks := newScale(1e6, float64(model.MaxAmount)), newScale(1e3, 1e9), newCounter(&problem.Options)
	// A reading notes fractions, and must be repeated if it met new ones. Most are in durations.
	for i := range problem.Domain.Activities {
		if units, ok := problem.Domain.Activities[i].Duration.(gen.SpanNumber); ok && problem.Options.StartDate == nil {
			ticks.ticks(float64(units))
		}
	}
	ticks.settle()
	for first := true; ; first = false {
		c := &compiler{Project: &Project{Source: problem, amounts: amounts, weights: weights}, options: options, counter: ticks, warned: map[string]int{}}
		c.run()
		refined := first && slices.Contains([]bool{amounts.settle(), weights.settle(), ticks.settle()}, true)
		if refined {
			continue
		}
		if len(c.invalid.Faults) > 0 {
			c.invalid.Activities, c.invalid.Dependencies = c.Activities, c.Dependencies
			return nil, &c.invalid
		}
		c.finishWarnings()
		return c.Project, nil
	}
}

func (c *compiler) run() {
	request.Walk(c.Source.Domain.Activities, func(a *gen.Activity) {
		c.Activities++
		c.Dependencies += len(a.Dependencies)
	})
	c.limit(c.Activities, gen.LimitActivities, "activities and steps")
	c.limit(c.Dependencies, gen.LimitLinks, "dependencies")
	c.limit(len(c.Source.Domain.Resources), gen.LimitResources, "resources")
	if c.readClock(); len(c.invalid.Faults) > 0 {
		return
	}
	c.readResources()
	c.readConstraints()
	c.readLibrary()
	c.readPrevious()
	c.declareActivities()
	c.readActivities()
	c.readHistory()
	c.checkCounters()
	if len(c.invalid.Faults) == 0 {
		c.buildItems()
	}
}

func (c *compiler) limit(count int, limit int, what string) {
	if count > limit {
		c.fault("", "%d %s are over the limit of %d: split the project", count, what, limit)
	}
}

func (c *compiler) readClock() {
	options := &c.Source.Options
	if options.StartDate == nil {
		c.Clock = c.counter
		if options.Calendar != nil || options.Calendars != nil || options.TimeZone != nil {
			c.warnCalendar()
		}
		return
	}
	clock, err := dated.NewClock(options, c.Source.Domain.Resources)
	if err != nil {
		c.fault("", "%v", err)
		return
	}
	c.Clock, c.Dated = clock, clock
}

func (c *compiler) warnCalendar() {
	if c.warned["calendar"] == 0 {
		c.warn("calendar", "calendars and time zones have no effect without constraints.start_date")
	}
	c.warned["calendar"] = 1
}

func (c *compiler) readResources() {
	declared := c.Source.Domain.Resources
	c.resourceIndex = make(map[string]int, len(declared))
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		resource := declared[name]
		if resource.Calendar != nil && c.Dated == nil {
			c.warnCalendar()
		}
		capacity, err := c.amount(request.PeakCapacity(resource))
		if err != nil {
			c.fault(c.pointer("/resources", "/problem/domain/resources", name, "capacity"), "resource %q: %v", name, err)
		}
		c.resourceIndex[name] = len(c.Resources)
		c.Resources = append(c.Resources, Resource{name, model.Resource{Capacity: capacity, Budget: !resource.RenewableOrDefault()}})
	}
}

func (p *Project) amount(units float64) (int64, error) {
	if units > p.amounts.room {
		return 0, fmt.Errorf("%g is over the limit of %d; count it in a larger unit", units, model.MaxAmount)
	}
	p.amounts.size = max(p.amounts.size, units)
	return p.amounts.ticks(units), nil
}

func (c *compiler) readConstraints() {
	options := &c.Source.Options
	moment := func(m gen.Moment, end bool, path ...string) model.Limit {
		limit, err := c.moment(m, end)
		if err != nil {
			c.fault(c.pointer("/constraints", "/problem/options", path...), "%s: %v", strings.Join(path, " "), err)
		}
		return limit
	}
	c.Deadline = moment(options.Deadline, true, "deadline")
	c.Groups = make(map[string]*Group, len(options.Projects))
	for _, name := range slices.Sorted(maps.Keys(options.Projects)) {
		project := options.Projects[name]
		due := project.Due
		if due == nil {
			due = project.DueDate
		}
		if due == nil && project.Weight != nil {
			c.warn("weights", "project %q has no due date, so its weight has no effect", name)
		}
		c.weights.size = max(c.weights.size, project.WeightOrDefault())
		c.Groups[name] = &Group{
			Release: max(0, moment(project.Release, false, "projects", name, "release").Time),
			Due:     moment(due, true, "projects", name, "due"),
			Weight:  c.weights.ticks(project.WeightOrDefault()),
		}
	}
	c.Initial = readState(options.State)
	maps.Copy(c.Initial, readState(c.Source.InitialState))
}

// span reads a length of time, which may be absent, as it is when a client sends "".
func (p *Project) span(span gen.Span, elapsed bool) (model.Limit, error) {
	if span == nil || span == gen.SpanString("") {
		return model.Limit{}, nil
	}
	if text, ok := span.(gen.SpanString); ok {
		if n, ok := quotedNumber(string(text), false); ok {
			span = gen.SpanNumber(n)
		}
	}
	ticks, err := p.Clock.Span(span, elapsed)
	return model.At(ticks), err
}

// duration reads a length of time that must be there, and not negative.
func (p *Project) duration(span gen.Span, elapsed bool) (int64, error) {
	length, err := p.span(span, elapsed)
	switch {
	case err != nil:
		return 0, fmt.Errorf("duration: %w", err)
	case !length.Set:
		return 0, errors.New("the duration is blank")
	case length.Time < 0:
		return 0, fmt.Errorf("the duration %v is negative", span)
	}
	return length.Time, nil
}

// moment reads a point in time, which may be absent.
func (p *Project) moment(moment gen.Moment, end bool) (model.Limit, error) {
	text, isText := moment.(gen.MomentString)
	if moment == nil || isText && text == "" {
		return model.Limit{}, nil
	}
	if n, ok := quotedNumber(string(text), p.Dated != nil); ok {
		moment = gen.MomentNumber(n)
	}
	point, err := p.Clock.Moment(moment, end)
	return model.At(point), err
}

// pointer places a fault under one of two roots, by the problem's origin.
func (c *compiler) pointer(inRequest, inProblem string, path ...string) string {
	if c.options.Origin == FromElsewhere {
		return ""
	}
	pointer := inRequest
	if c.options.Origin == FromProblem {
		pointer = inProblem
	}
	for _, key := range path {
		pointer += "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
	}
	return pointer
}

func (c *compiler) fault(pointer, format string, args ...any) {
	if c.full() {
		c.invalid.Omitted++
		return
	}
	c.invalid.Faults = append(c.invalid.Faults, codec.Fault{Pointer: pointer, Message: fmt.Sprintf(format, args...)}.String())
}

func (c *compiler) full() bool { return len(c.invalid.Faults) == listed }

// faultIn reports a fault in a field of an activity. The field is a path such as "modes/0".
func (c *compiler) faultIn(w *Work, field, format string, args ...any) {
	if c.full() {
		c.invalid.Omitted++
		return
	}
	if !slices.Contains(c.invalid.IDs, w.Source.ID) {
		c.invalid.IDs = append(c.invalid.IDs, w.Source.ID)
	}
	pointer := c.place(w)
	if pointer != "" && field != "" {
		pointer += "/" + field
	}
	c.fault(pointer, "activity %q: %s", w.Source.ID, fmt.Sprintf(format, args...))
}

func (c *compiler) place(w *Work) string {
	if w.Parent < 0 {
		return c.pointer("/activities", "/problem/domain/activities", strconv.Itoa(w.position))
	}
	outer := c.place(&c.Works[w.Parent])
	return c.pointer(outer, outer, "methods", strconv.Itoa(w.method), "steps", strconv.Itoa(w.position))
}

// warn adds a warning, unless many of its kind have been given.
func (c *compiler) warn(kind, format string, args ...any) {
	if c.warned[kind]++; c.warned[kind] <= listed {
		c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
	}
}

func (c *compiler) finishWarnings() {
	for _, kind := range slices.Sorted(maps.Keys(c.warned)) {
		if more := c.warned[kind] - listed; more > 0 {
			c.Warnings = append(c.Warnings, fmt.Sprintf("and %d more warnings about %s", more, kind))
		}
	}
	for i, s := range []*scale{c.counter.scale, c.amounts, c.weights} {
		if s.rounded != 0 {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s such as %v were rounded to multiples of %v", [...]string{"times", "amounts", "weights"}[i], s.rounded, s.units(1)))
		}
	}
}
