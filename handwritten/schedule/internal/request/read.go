package request

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// reader makes a project of a problem.
type reader struct {
	*Project
	findings
	origin Origin
	ticks  *scale
	// demanded counts towards the limit on demands.
	demanded int
	// mode is the index of the one that is being read, if any.
	mode *int64

	// roots lists the request's own activities, and steps those of each method of each that has methods.
	roots []*Work
	steps map[*Work][][]*Work
	// namesakes lists, by slot, the steps that share an id.
	namesakes map[int][]*Work
	summaries map[string]*Work
	// tracked and finishes cache the progress of rows, and that within each step and summary.
	tracked  map[*gen.Row]*Progress
	finishes map[string]finish
}

// Read checks a problem, and states its activities as the model's. The error is an [*Invalid].
func Read(problem *gen.Problem, origin Origin) (*Project, error) { return read(problem, origin, nil) }

// Variant reads the problem with a change, as a what-if. The change is given its own list of activities and map of resources.
func (p *Project) Variant(change func(domain *gen.ProblemDomain)) (*Project, error) {
	problem := *p.Source
	problem.Domain.Activities, problem.Domain.Resources = cloneActivities(problem.Domain.Activities, 0), maps.Clone(problem.Domain.Resources)
	change(&problem.Domain)
	return read(&problem, FromElsewhere, p.Revision)
}

// readings bounds how often a problem is read. Amounts decide efforts' durations, which decide what remains of them.
const readings = 4

func read(problem *gen.Problem, origin Origin, revision *Revision) (*Project, error) {
	ticks, amounts, weights := newScale("times", 1e12, 1<<53), newScale("amounts", 1e6, float64(model.MaxAmount)), newScale("weights", 1e3, 1e9)
	// A reading notes fractions, and must be repeated if it met new ones. Most are in durations and capacities.
	for i := range problem.Domain.Activities {
		if units, ok := problem.Domain.Activities[i].Duration.(gen.SpanNumber); ok && problem.Options.StartDate == nil {
			ticks.ticks(float64(units))
		}
	}
	for _, resource := range problem.Domain.Resources {
		amounts.ticks(PeakCapacity(resource))
	}
	settle(ticks, amounts)
	for reading := 1; ; reading++ {
		c := &reader{
			Project:  &Project{Source: problem, Revision: revision, amounts: amounts, weights: weights},
			findings: findings{warned: map[string]int{}}, origin: origin, ticks: ticks,
		}
		ticks.size = 0
		if c.run(); reading < readings && settle(ticks, amounts, weights) {
			continue
		}
		if c.failed() {
			c.invalid.Activities, c.invalid.Dependencies = c.Activities, c.Dependencies
			return nil, &c.invalid
		}
		c.Warnings = slices.Concat(c.allWarnings(), ticks.warnings(), amounts.warnings(), weights.warnings())
		return c.Project, nil
	}
}

func (c *reader) run() {
	c.checkSize()
	if c.readClock(); c.failed() {
		return
	}
	c.readResources()
	c.readConstraints()
	c.readDomain()
	c.declareActivities()
	c.declareSummaries()
	c.readActivities()
	if c.checkCounters(); !c.failed() && c.Source.History != nil {
		c.readHistory()
	}
	if !c.failed() {
		c.buildItems()
	}
}

func (c *reader) checkSize() {
	domain := &c.Source.Domain
	Walk(domain.Activities, func(a *gen.Activity) {
		c.Activities++
		c.Dependencies += len(a.Dependencies)
	})
	for _, summary := range domain.Summaries {
		c.Dependencies += len(summary.Dependencies)
	}
	limit := func(count, limit int, what string) {
		if count > limit {
			c.fault("", "%d %s are over the limit of %d: split the project", count, what, limit)
		}
	}
	limit(c.Activities, gen.LimitActivities, "activities and steps")
	limit(len(domain.Summaries), gen.LimitActivities, "summaries")
	limit(c.Dependencies, gen.LimitLinks, "dependencies")
	limit(len(domain.Resources), gen.LimitResources, "resources")
}

func (c *reader) readClock() {
	options := &c.Source.Options
	clock, err := NewClock(options, c.Source.Domain.Resources)
	if c.check("", err); err != nil {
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
	moment := func(m gen.Moment, end bool, path ...any) model.Limit {
		limit, err := c.Clock.Limit(m, end)
		c.check(c.origin.pointer(append([]any{"constraints"}, path...)...), about(strings.TrimSpace(fmt.Sprintln(path...)), err))
		return limit
	}
	c.Base.Deadline = moment(options.Deadline, true, "deadline")
	moment(gen.MomentString(codec.Or(options.StatusDate, "")), false, "status_date")
	for _, goal := range options.Objective {
		c.Base.Objective = append(c.Base.Objective, goals[goal])
	}
	c.Groups = make(map[string]*Group, len(options.Projects))
	for name, project := range sorted(options.Projects) {
		due := cmp.Or(project.Due, project.DueDate)
		if due == nil && project.Weight != nil {
			c.warn("weights", "project %q has no due date, so its weight has no effect; to put work first, give it a priority", name)
		}
		c.Groups[name] = &Group{
			Release: max(0, moment(project.Release, false, "projects", name, "release").Time),
			Due:     moment(due, true, "projects", name, "due"),
			Weight:  c.weights.counted(project.WeightOrDefault()),
		}
	}
	c.Planning.Limits = htn.Limits{Steps: gen.LimitPlanningSteps, Depth: gen.LimitRecursion, Expansion: gen.LimitExpansion, Argument: gen.LimitArgumentBytes}
	c.Planning.Initial = map[string]fluent.Value{}
	c.observe(options.State)
	c.observe(c.Source.InitialState)
}

// sorted yields a map's entries in order of their keys, so that a request always reads the same.
func sorted[K cmp.Ordered, V any](m map[K]V) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		keys := make([]K, 0, 8) // most maps are small, and this stays on the stack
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
