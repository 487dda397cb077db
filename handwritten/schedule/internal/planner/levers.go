package planner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

func (a *adviser) declared(resource int) gen.Resource {
	return a.project.Source.Domain.Resources[a.project.ResourceNames[resource]]
}

// isPool reports whether a resource is neither a person with skills nor a machine with setups, which have levers of their own.
func (a *adviser) isPool(resource int) bool {
	return len(a.declared(resource).Skills)+len(a.declared(resource).SetupTimes) == 0
}

// more gives a resource more capacity.
func (a *adviser) more(resource int, extra int64) lever {
	amount := request.Number(a.project.Amount(extra))
	if extra == a.project.OneUnit() {
		amount = "one"
	}
	return lever{what: fmt.Sprintf("%s more of `%s`", amount, a.project.ResourceNames[resource]), change: func(p *model.Problem) {
		p.Resources = slices.Clone(p.Resources)
		more := &p.Resources[resource]
		more.Capacity, more.Steps = more.Capacity+extra, slices.Clone(more.Steps)
		for k := range more.Steps {
			more.Steps[k].Capacity += extra
		}
	}}
}

// tryResources tries one more of each of the busiest pools that may be holding the plan back and, if that
// is no use, enough to end its smallest overload, up to twice what there is, or to afford a quicker mode.
func (a *adviser) tryResources(overloads []cpm.Overload) {
	excesses, one := map[int][]int64{}, a.project.OneUnit()
	for _, o := range overloads {
		if excess := o.Peak - o.Capacity; excess <= o.Capacity {
			excesses[o.Resource] = append(excesses[o.Resource], excess)
		} else {
			excesses[o.Resource] = append(excesses[o.Resource], one)
		}
	}
	busy := func(r int) float64 { return a.analysis.Utilization[a.project.ResourceNames[r]] }
	var scarce []int
	for r, resource := range a.Problem.Resources {
		excesses[r] = append(excesses[r], a.forQuickerModes(r)...)
		if a.isPool(r) && (excesses[r] != nil || busy(r) > 0 && (resource.Budget || len(overloads) == 0)) {
			scarce = append(scarce, r)
		}
	}
	slices.SortStableFunc(scarce, func(x, y int) int { return cmp.Compare(busy(y), busy(x)) })
	for _, r := range scarce[:min(len(scarce), resourceCases)] {
		if larger := slices.DeleteFunc(excesses[r], func(extra int64) bool { return extra <= one }); !a.pull(a.more(r, one)) && len(larger) > 0 {
			a.pull(a.more(r, slices.Min(larger)))
		}
	}
}

// forQuickerModes lists how much more of a resource would open each quicker mode to a critical activity.
func (a *adviser) forQuickerModes(resource int) (extras []int64) {
	most := a.Problem.Resources[resource].Most()
	for _, i := range a.path {
		spare, chosen := most, a.Problem.Mode(&a.Solution, i)
		if a.Problem.Resources[resource].Budget {
			spare += model.Amount(chosen.Demands, resource) - int64(a.Evaluation.Work[resource])
		}
		for _, mode := range a.Problem.Activities[i].Modes {
			if extra := model.Amount(mode.Demands, resource) - spare; extra > 0 && mode.Duration < chosen.Duration {
				extras = append(extras, extra)
			}
		}
	}
	return extras
}

// trySkills tries one more person with each of the skills that have the most work yet to begin for each who has them.
// That person has only that skill, the project's hours, and the highest rate of those who have it.
func (a *adviser) trySkills() {
	load := map[string]float64{}
	for i := range a.Leaves {
		w, mode := a.Work(i), 0
		if a.Step(i).Progress != nil || w.Labels == nil {
			continue
		} else if a.Found() {
			mode = a.Modes[i]
		}
		for k, skill := range w.Labels[mode].Skills {
			if people := len(a.project.Skilled(skill)); people > 0 {
				load[skill] += float64(w.Modes[mode].Duration) * float64(w.Modes[mode].Needs[k].Count) / float64(people)
			}
		}
	}
	skills := slices.SortedFunc(maps.Keys(load), func(x, y string) int { return cmp.Or(cmp.Compare(load[y], load[x]), cmp.Compare(x, y)) })
	for _, skill := range skills[:min(len(skills), skillCases)] {
		person, people := gen.Resource{Skills: []string{skill}}, 0.0
		for _, r := range a.project.Skilled(skill) {
			peer := a.declared(r)
			if people += max(1, request.PeakCapacity(peer)); codec.Or(peer.Rate, 0) > codec.Or(person.Rate, 0) {
				person.Rate = peer.Rate
			}
		}
		what := fmt.Sprintf("%s person with `%s`", cmp.Or(map[float64]string{1: "a second", 2: "a third", 3: "a fourth"}[people], "one more"), skill)
		// The name sorts last, so that the other resources keep their numbers.
		a.pull(lever{what: what, restate: func(domain *gen.ProblemDomain) { domain.Resources[slices.Max(a.project.ResourceNames)+"+"] = person }})
	}
}

// trySetups halves the changeovers of the machine that has most.
func (a *adviser) trySetups() {
	if len(a.Setups) == 0 {
		return
	}
	spent := make([]model.Time, len(a.Problem.Resources))
	for _, setup := range a.Setups {
		spent[setup.Resource] += setup.Duration
	}
	name := a.project.ResourceNames[slices.Index(spent, slices.Max(spent))]
	a.pull(lever{what: fmt.Sprintf("halving the setup_times of `%s`", name), restate: func(domain *gen.ProblemDomain) {
		machine, halved := domain.Resources[name], map[string]map[string]gen.Span{}
		for from, times := range machine.SetupTimes {
			halved[from] = map[string]gen.Span{}
			for to, span := range times {
				length, _ := a.clock.Span(span, false) // it has been read
				halved[from][to] = gen.SpanNumber(a.clock.Length(length, false) / 2)
			}
		}
		machine.SetupTimes = halved
		domain.Resources[name] = machine
	}})
}

// longest returns the longest activity of the critical path that has not begun and passes a test, or -1.
func (a *adviser) longest(passes func(i int) bool) int {
	longest := -1
	for _, i := range a.path {
		if a.Step(i).Progress == nil && a.Work(i).Timing == nil && passes(i) && (longest < 0 || a.Durations[i] > a.Durations[longest]) {
			longest = i
		}
	}
	return longest
}

// tryShortening halves the longest activity of the critical path.
func (a *adviser) tryShortening() {
	longest := a.longest(func(i int) bool { return a.Durations[i] > 1 })
	if longest < 0 {
		return
	}
	cut, people := a.Durations[longest]/2, 0.0
	for _, need := range a.Problem.Mode(&a.Solution, longest).Needs {
		if need.Shares {
			people += a.project.Amount(int64(need.Count) * need.Amount)
		}
	}
	what := fmt.Sprintf("`%s` shorter by %s", a.ID(longest), a.clock.Say(a.clock.Length(cut, a.Work(longest).Elapsed())*cmp.Or(people, 1)))
	if people > 0 {
		what += " of effort"
	}
	a.offer("making "+what, a.try(lever{what: what, change: func(p *model.Problem) {
		p.Activities[longest].Modes = slices.Clone(p.Activities[longest].Modes)
		mode := p.Mode(&a.Solution, longest)
		mode.Duration -= min(cut, mode.Duration)
	}}))
}

// tryCrew lets one more person share the longest effort of the critical path, in the mode that it has.
func (a *adviser) tryCrew() {
	longest := a.longest(func(i int) bool {
		return slices.ContainsFunc(a.Problem.Mode(&a.Solution, i).Needs, func(need model.Need) bool { return need.Shares })
	})
	if longest < 0 {
		return
	}
	w, people := a.Work(longest), int64(0)
	stated := w.Labels[a.Modes[longest]].Mode
	for _, need := range w.Modes[slices.IndexFunc(w.Labels, func(l request.Label) bool { return l.Mode == stated })].Needs {
		if need.Shares {
			people += int64(need.Count)
		}
	}
	people = codec.Or(request.InMode(w.Source, new(int64(stated))).MaxPeople, people) + 1
	a.pull(lever{what: fmt.Sprintf("max_people: %d for `%s`", people, w.Source.ID), restate: func(domain *gen.ProblemDomain) {
		request.Walk(domain.Activities, func(activity *gen.Activity) {
			if activity.ID == w.Source.ID && stated < len(activity.Modes) {
				activity.Modes = slices.Clone(activity.Modes)
				activity.Modes[stated].MaxPeople = &people
			} else if activity.ID == w.Source.ID {
				activity.MaxPeople = &people
			}
		})
	}})
}

// tryPauses makes every activity interruptible, and names those that then pause.
func (a *adviser) tryPauses() {
	// Pauses pay where work must fit around dates, and are slow to search for.
	dated := func(activity model.Activity) bool {
		return activity.Deadline.Set || activity.Release > a.project.Now.Time
	}
	if p := &a.Problem; len(p.Activities) > caseWork/100 || len(p.Projects) == 0 && !slices.ContainsFunc(p.Activities, dated) {
		return
	}
	c := a.try(lever{what: "pauses", restate: func(domain *gen.ProblemDomain) {
		request.Walk(domain.Activities, func(activity *gen.Activity) { activity.Interruptible = cmp.Or(activity.Interruptible, new(true)) })
	}})
	var names []string
	for i := 0; c != nil && i < min(len(c.Leaves), len(a.Leaves)); i++ {
		segments, timing := c.Segmented(i), c.Problem.TimingOf(i)
		waits := timing.Waits && len(segments) > 0 && c.Problem.HoursIn(&c.Solution, i).Work(timing.Resume.Time, segments[0].Start) > 0
		if (len(segments) > 1 || waits) && !a.Work(i).Interruptible {
			names = append(names, "`"+a.ID(i)+"`")
		}
	}
	if names != nil {
		a.offer("interruptible: true for "+request.List(names, " and "), c)
	}
}

// tryCost says what time is worth: what the cheapest plan saves or, if this is that, what a later deadline would.
func (a *adviser) tryCost() {
	p, l := &a.Problem, lever{what: `objective: ["cost"]`, change: func(p *model.Problem) { p.Objective = []model.Goal{model.Cost} }}
	cheapest := p.Goals()[0] == model.Cost
	if !a.project.Priced || !hasChoices(p) || cheapest && (!p.Deadline.Set || len(a.analysis.MissedDeadlines) > 0) {
		return
	} else if cheapest {
		more := max(a.Makespan/10/p.Grain, 1) * p.Grain
		l = lever{what: "a deadline " + a.clock.SayLength(more) + " later", change: func(p *model.Problem) { p.Deadline.Time = a.clock.Hours().Add(p.Deadline.Time, more) }}
	}
	if c := a.try(l); c != nil && request.Round(a.Cost-c.Cost, 6) > 0 {
		a.say("%s saves %s, and finishes %s later", l.what, request.Number(a.Cost-c.Cost), a.delay(c))
	}
}
