package planner

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// skillCases is how many of the skills that are most in demand are tried with one more person.
const skillCases = 3

// restate returns the outcome of a change to the request, with the same steps.
func (a *adviser) restate(what string, change func(domain *gen.ProblemDomain)) *outcome {
	if a.spent() {
		return nil
	}
	project, err := a.project.Variant(change)
	var n *request.Network
	if err == nil {
		n, err = project.Lay(a.network.Plan, a.loose)
	}
	if err != nil {
		return nil // the change goes past a limit
	}
	problem := a.problemOf(n)
	alike := slices.EqualFunc(problem.Activities, a.network.Problem.Activities, func(x, y model.Activity) bool { return len(x.Modes) == len(y.Modes) })
	return a.try(what, n, &problem, alike && problem.Grain == a.network.Problem.Grain)
}

// scarceSkills lists those with the most work yet to begin for each person who has them.
func (a *adviser) scarceSkills() []string {
	load := map[string]float64{}
	for i := range a.network.Leaves {
		if step := a.network.Step(i); step.Progress == nil && step.Work.Labels != nil {
			mode := &step.Work.Modes[0]
			for k, skill := range step.Work.Labels[0].Skills {
				if people := len(a.project.Skilled(skill)); people > 0 {
					load[skill] += float64(mode.Duration) * float64(mode.Needs[k].Count) / float64(people)
				}
			}
		}
	}
	skills := slices.SortedFunc(maps.Keys(load), func(x, y string) int { return cmp.Or(cmp.Compare(load[y], load[x]), cmp.Compare(x, y)) })
	return skills[:min(len(skills), skillCases)]
}

// withPerson solves with one more person who has only that skill, the project's hours, and the highest rate of those who have it.
func (a *adviser) withPerson(skill string) (string, *outcome) {
	person, people := gen.Resource{Skills: []string{skill}}, 0.0
	for _, r := range a.project.Skilled(skill) {
		peer := a.project.Source.Domain.Resources[a.project.ResourceNames[r]]
		if people += max(1, request.PeakCapacity(peer)); codec.Or(peer.Rate, 0) > codec.Or(person.Rate, 0) {
			person.Rate = peer.Rate
		}
	}
	what := fmt.Sprintf("%s person with `%s`", cmp.Or(map[float64]string{1: "a second", 2: "a third", 3: "a fourth"}[people], "one more"), skill)
	// The name sorts last, so that the other resources keep their numbers.
	name := a.project.ResourceNames[len(a.project.ResourceNames)-1] + "+"
	return what, a.restate(what, func(domain *gen.ProblemDomain) { domain.Resources[name] = person })
}

func (a *adviser) trySkills() {
	for _, skill := range a.scarceSkills() {
		a.offer(a.withPerson(skill))
	}
}

// tryCrew lets one more person share the longest effort of the critical path.
func (a *adviser) tryCrew() {
	longest := a.longest(func(w *request.Work) bool { return w.Source.Effort != nil && len(w.Modes[0].Needs) > 0 })
	if longest < 0 {
		return
	}
	w, people := a.network.Work(longest), int64(0)
	for k, need := range w.Modes[0].Needs {
		// Beside skills, any_of is only held.
		if skills := w.Labels[0].Skills; skills[k] != "" || skills[0] == "" {
			people += int64(need.Count)
		}
	}
	people = codec.Or(w.Source.MaxPeople, people) + 1
	what := fmt.Sprintf("max_people: %d for `%s`", people, w.Source.ID)
	a.offer(what, a.restate(what, func(domain *gen.ProblemDomain) {
		request.Walk(domain.Activities, func(activity *gen.Activity) {
			if activity.ID == w.Source.ID {
				activity.MaxPeople = &people
			}
		})
	}))
}

// trySetups halves the changeovers of the machine that has most.
func (a *adviser) trySetups() {
	spent := make([]model.Time, len(a.network.Problem.Resources))
	for _, setup := range a.base.Setups {
		spent[setup.Resource] += setup.Duration
	}
	if len(a.base.Setups) == 0 {
		return
	}
	machine := slices.Index(spent, slices.Max(spent))
	what := fmt.Sprintf("halving the setup_times of `%s`", a.project.ResourceNames[machine])
	a.offer(what, a.restate(what, func(domain *gen.ProblemDomain) {
		resource, halved := domain.Resources[a.project.ResourceNames[machine]], map[string]map[string]gen.Span{}
		for from, times := range resource.SetupTimes {
			halved[from] = map[string]gen.Span{}
			for to, span := range times {
				length, _ := a.clock.Span(span, false) // it has been read
				halved[from][to] = gen.SpanNumber(a.clock.Length(length, false) / 2)
			}
		}
		resource.SetupTimes = halved
		domain.Resources[a.project.ResourceNames[machine]] = resource
	}))
}

// withPauses solves with every activity that holds resources interruptible, and names those that then pause.
func (a *adviser) withPauses() (string, *outcome) {
	// Pauses pay where work must fit around dates, and are slow to search for.
	dated := func(activity model.Activity) bool {
		return activity.Deadline.Set || activity.Release > a.project.Now.Time
	}
	if p := &a.network.Problem; len(p.Activities) > caseWork/100 || len(p.Projects) == 0 && !slices.ContainsFunc(p.Activities, dated) {
		return "", nil
	}
	o := a.restate("pauses", func(domain *gen.ProblemDomain) {
		request.Walk(domain.Activities, func(activity *gen.Activity) { activity.Interruptible = cmp.Or(activity.Interruptible, new(true)) })
	})
	var names []string
	for i := 0; o != nil && i < len(o.network.Leaves) && i < len(a.network.Leaves); i++ {
		segments, timing := o.Segmented(i), o.network.Problem.TimingOf(i)
		waits := timing.Waits && len(segments) > 0 && o.network.Problem.HoursIn(&o.Solution, i).Work(timing.Resume.Time, segments[0].Start) > 0
		if (len(segments) > 1 || waits) && !a.network.Work(i).Interruptible {
			names = append(names, "`"+a.network.ID(i)+"`")
		}
	}
	if names == nil {
		return "", nil
	}
	return "interruptible: true for " + request.List(names, " and "), o
}

func (a *adviser) tryPausing() { a.offer(a.withPauses()) }

// tryCost says what time is worth: what the cheapest plan saves or, if this is that, what a later deadline would.
func (a *adviser) tryCost() {
	p := &a.network.Problem
	if !a.project.Priced || !hasChoices(p) {
		return
	}
	what, change := `objective: ["cost"]`, func(p *model.Problem) { p.Objective = []model.Goal{model.Cost} }
	if p.Goals()[0] == model.Cost {
		if !p.Deadline.Set || a.late {
			return
		}
		more := max(a.base.Makespan/10/p.Grain, 1) * p.Grain
		what, change = "a deadline "+a.clock.SayLength(more)+" later", func(p *model.Problem) { p.Deadline.Time = a.clock.Hours().Add(p.Deadline.Time, more) }
	}
	if o := a.solve(what, change); o != nil && request.Round(a.base.Cost-o.Cost, 6) > 0 {
		delay := a.clock.Say(max(0, request.Difference(o.makespan, a.analysis.Makespan)))
		a.say("%s saves %s, and finishes %s later", what, request.Number(a.base.Cost-o.Cost), delay)
	}
}
