package request

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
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

type reader struct {
	*Project
	Invalid Invalid
	origin  Origin
	ticks   *scale
	warned  map[string]int
	// demanded counts towards the limit on demands.
	demanded int
	// mode is the index of the one that is being read, if any.
	mode *int64
	// ids caches the names offered for a misspelt one.
	ids []string
	// tracked and finishes cache the progress of rows, and when what is done within a step or summary ended.
	tracked  map[*gen.Row]tracked
	finishes map[string]model.Limit
	under    map[string][]string
}

// Read checks a problem, and states its activities as the model's. The error is an [*Invalid].
func Read(problem *gen.Problem, origin Origin) (*Project, error) { return read(problem, origin, nil) }

// Variant reads the problem with a change, as a what-if. The change is given its own list of activities and map of resources.
func (p *Project) Variant(change func(domain *gen.ProblemDomain)) (*Project, error) {
	problem := *p.Source
	problem.Domain.Activities, problem.Domain.Resources = cloneActivities(problem.Domain.Activities), maps.Clone(problem.Domain.Resources)
	change(&problem.Domain)
	return read(&problem, FromElsewhere, p.Revision)
}

// readings bounds how often a problem is read. Amounts decide efforts' durations, which decide what remains of them.
const readings = 4

func read(problem *gen.Problem, origin Origin, revision *Revision) (*Project, error) {
	amounts, weights, ticks := newScale(1e6, float64(model.MaxAmount)), newScale(1e3, 1e9), newScale(1e12, 1<<53)
	// A reading notes fractions, and must be repeated if it met new ones. Most are in durations and capacities.
	for i := range problem.Domain.Activities {
		if units, ok := problem.Domain.Activities[i].Duration.(gen.SpanNumber); ok && problem.Options.StartDate == nil {
			ticks.ticks(float64(units))
		}
	}
	for _, resource := range problem.Domain.Resources {
		amounts.ticks(PeakCapacity(resource))
	}
	ticks.settle()
	amounts.settle()
	for reading := 1; ; reading++ {
		c := &reader{Project: &Project{Source: problem, Revision: revision, amounts: amounts, weights: weights}, origin: origin, ticks: ticks, warned: map[string]int{}}
		ticks.size = 0
		c.run()
		if reading < readings && slices.Contains([]bool{amounts.settle(), weights.settle(), ticks.settle()}, true) {
			continue
		}
		if len(c.Invalid.Faults) > 0 {
			c.Invalid.Activities, c.Invalid.Dependencies = c.Activities, c.Dependencies
			return nil, &c.Invalid
		}
		c.finishWarnings()
		return c.Project, nil
	}
}

func (c *reader) run() {
	domain := &c.Source.Domain
	Walk(domain.Activities, func(a *gen.Activity) {
		c.Activities++
		c.Dependencies += len(a.Dependencies)
	})
	for _, summary := range domain.Summaries {
		c.Dependencies += len(summary.Dependencies)
	}
	c.limit(c.Activities, gen.LimitActivities, "activities and steps")
	c.limit(len(domain.Summaries), gen.LimitActivities, "summaries")
	c.limit(c.Dependencies, gen.LimitLinks, "dependencies")
	c.limit(len(domain.Resources), gen.LimitResources, "resources")
	if c.readClock(); len(c.Invalid.Faults) > 0 {
		return
	}
	c.readResources()
	c.readConstraints()
	c.readDomain()
	c.declareActivities()
	c.declareSummaries()
	c.readActivities()
	c.checkCounters()
	if len(c.Invalid.Faults) == 0 {
		c.readHistory()
	}
	if len(c.Invalid.Faults) == 0 {
		c.buildItems()
	}
}

func (c *reader) limit(count int, limit int, what string) {
	if count > limit {
		c.Invalid.fault("", "%d %s are over the limit of %d: split the project", count, what, limit)
	}
}

func (c *reader) readClock() {
	options := &c.Source.Options
	clock, err := NewClock(options, c.Source.Domain.Resources)
	if err != nil {
		c.Invalid.fault("", "%v", err)
		return
	}
	if c.Clock = clock; !clock.Dated() {
		clock.scale = c.ticks
	}
	c.warnUndated(options.Calendar != nil || options.Calendars != nil || options.TimeZone != nil)
	c.Base = model.Problem{Calendar: clock.Project, Rules: clock.Rules, Unlevelled: !options.LevelResourcesOrDefault(), Grain: clock.perUnit(false)}
}

func (c *reader) warnUndated(hasCalendar bool) {
	if hasCalendar && !c.Clock.Dated() && c.warned["calendar"] == 0 {
		c.warn("calendar", "calendars and time zones have no effect without constraints.start_date")
	}
}

var goals = map[gen.Objective]model.Goal{
	gen.ObjectiveLateness: model.Lateness, gen.ObjectiveMakespan: model.Makespan, gen.ObjectiveCost: model.Cost,
	gen.ObjectiveSetupTime: model.SetupTime, gen.ObjectivePeakLoad: model.PeakLoad,
}

func (c *reader) readConstraints() {
	options := &c.Source.Options
	moment := func(m gen.Moment, end bool, path ...string) model.Limit {
		limit, err := c.Clock.Limit(m, end)
		if err != nil {
			c.Invalid.fault(c.pointer("/constraints", "/problem/options", path...), "%s: %v", strings.Join(path, " "), err)
		}
		return limit
	}
	if c.Base.Deadline = moment(options.Deadline, true, "deadline"); options.StatusDate != nil {
		moment(gen.MomentString(*options.StatusDate), false, "status_date")
	}
	for _, goal := range options.Objective {
		c.Base.Objective = append(c.Base.Objective, goals[goal])
	}
	c.Groups = make(map[string]*Group, len(options.Projects))
	for _, name := range slices.Sorted(maps.Keys(options.Projects)) {
		project := options.Projects[name]
		due := cmp.Or(project.Due, project.DueDate)
		if due == nil && project.Weight != nil {
			c.warn("weights", "project %q has no due date, so its weight has no effect; to put work first, give it a priority", name)
		}
		c.Groups[name] = &Group{
			Release: max(0, moment(project.Release, false, "projects", name, "release").Time),
			Due:     moment(due, true, "projects", name, "due"),
			Weight:  c.weight(project.WeightOrDefault()),
		}
	}
	c.Planning.Initial = readState(options.State)
	c.Planning.Limits = htn.Limits{Steps: gen.LimitPlanningSteps, Depth: gen.LimitRecursion, Expansion: gen.LimitExpansion, Argument: gen.LimitArgumentBytes}
	maps.Copy(c.Planning.Initial, readState(c.Source.InitialState))
}

func (c *reader) weight(units float64) int64 {
	c.weights.size = max(c.weights.size, units)
	return c.weights.ticks(units)
}

// span reads a length of time, which may be absent, as it is when a client sends "".
func (p *Project) span(span gen.Span, elapsed bool) (model.Limit, error) {
	if span == nil || span == gen.SpanString("") {
		return model.Limit{}, nil
	}
	ticks, err := p.Clock.Span(span, elapsed)
	return model.At(ticks), err
}

// length reads a length of time that must be there, and not negative. what is its name.
func (p *Project) length(what string, span gen.Span, elapsed bool) (int64, error) {
	length, err := p.span(span, elapsed)
	switch {
	case err != nil:
		return 0, fmt.Errorf("%s: %w", what, err)
	case !length.Set:
		return 0, fmt.Errorf("the %s is blank", what)
	case length.Time < 0:
		return 0, fmt.Errorf("the %s %v is negative", what, span)
	}
	return length.Time, nil
}

// pointer places a fault under one of two roots, by the problem's origin.
func (c *reader) pointer(inRequest, inProblem string, path ...string) string {
	switch c.origin {
	case FromElsewhere:
		return ""
	case FromProblem:
		return below(inProblem, path...)
	}
	return below(inRequest, path...)
}

func below(pointer string, path ...string) string {
	for _, key := range path {
		pointer += "/" + strings.ReplaceAll(strings.ReplaceAll(key, "~", "~0"), "/", "~1")
	}
	return pointer
}

// faultIn reports a fault in a field of an activity. The field is a path such as "modes/0".
func (c *reader) faultIn(w *Work, field, format string, args ...any) {
	if c.Invalid.full() {
		c.Invalid.Omitted++
		return
	}
	if !slices.Contains(c.Invalid.IDs, w.Source.ID) {
		c.Invalid.IDs = append(c.Invalid.IDs, w.Source.ID)
	}
	if c.mode != nil {
		field, format = fmt.Sprint("modes/", *c.mode), fmt.Sprintf("mode %d: %s", *c.mode, format)
	}
	pointer, kind := c.place(w), "activity"
	if pointer != "" && field != "" {
		pointer += "/" + field
	}
	if w.Phase {
		kind = "summary"
	}
	c.Invalid.fault(pointer, "%s %q: %s", kind, w.Source.ID, fmt.Sprintf(format, args...))
}

func (c *reader) place(w *Work) string {
	switch {
	case w.Phase:
		return c.pointer("/summaries", "/problem/domain/summaries", strconv.Itoa(w.position))
	case w.Parent < 0:
		return c.pointer("/activities", "/problem/domain/activities", strconv.Itoa(w.position))
	}
	outer := c.place(&c.Works[w.Parent])
	return c.pointer(outer, outer, "methods", strconv.Itoa(w.method), "steps", strconv.Itoa(w.position))
}

// warn adds a warning, unless many of its kind have been given.
func (c *reader) warn(kind, format string, args ...any) {
	if c.warned[kind]++; c.warned[kind] <= Listed {
		c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
	}
}

func (c *reader) finishWarnings() {
	for _, kind := range slices.Sorted(maps.Keys(c.warned)) {
		if more := c.warned[kind] - Listed; more > 0 {
			c.Warnings = append(c.Warnings, fmt.Sprintf("and %d more warnings about %s", more, kind))
		}
	}
	for i, s := range []*scale{c.ticks, c.amounts, c.weights} {
		if s.rounded != 0 {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s such as %v were rounded to multiples of %v", [...]string{"times", "amounts", "weights"}[i], s.rounded, s.units(1)))
		}
	}
}

// sorted yields a map's entries in order of their keys, so that a request always reads the same.
func sorted[K cmp.Ordered, V any](m map[K]V) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		keys := make([]K, 0, 8)
		for key := range m {
			keys = append(keys, key)
		}
		slices.Sort(keys)
		for _, key := range keys {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}

// nearest writes a [Hint] only if it is printed, since a request may have thousands of unknown names.
type nearest[V any] struct {
	name  string
	among map[string]V
}

func (n nearest[V]) String() string { return Hint(n.name, slices.Sorted(maps.Keys(n.among))) }

func hint[V any](name string, among map[string]V) fmt.Stringer { return nearest[V]{name, among} }
