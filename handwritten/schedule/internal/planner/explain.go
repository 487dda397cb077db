package planner

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/words"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// Failure is the error of a request that got no plan, with what was learnt of it.
type Failure struct {
	Reason   string
	Analysis gen.Analysis
}

func (f *Failure) Error() string { return f.Reason }

// Unwrap marks the failure as the caller's to repair.
func (f *Failure) Unwrap() error { return runtime.CodeInvalidArguments }

// refusal returns the failure for a request that breaks a rule. Other errors pass through.
func refusal(name string, err error) error {
	invalid, ok := errors.AsType[*request.Invalid](err)
	if !ok {
		return err
	}
	a := Blank(name)
	a.ActivitiesAnalyzed, a.DependenciesFound, a.AtFault = int64(invalid.Activities), int64(invalid.Dependencies), invalid.IDs
	return &Failure{Reason: invalid.Error(), Analysis: a}
}

// explain returns the failure for faults of a network, all of one kind.
func (r *run) explain(n *request.Network, faults ...model.Fault) *Failure {
	a := r.analysis
	a.Infeasible = !n.Narrowed
	var sentences []string
	for i := range faults {
		fault := &faults[i]
		ids := n.IDs(fault.Activities)
		if a.AtFault = append(a.AtFault, ids...); fault.Kind == model.FaultCycle {
			a.Cycles = append(a.Cycles, ids)
			a.CircularDependencies++
		}
		if i < request.Listed {
			sentences = append(sentences, explainer{n, fault}.sentence())
		}
	}
	if len(faults) > request.Listed {
		sentences = append(sentences, fmt.Sprintf("And %d more.", len(faults)-request.Listed))
	}
	return &Failure{Reason: strings.Join(sentences, "\n"), Analysis: a}
}

type explainer struct {
	*request.Network
	fault *model.Fault
}

func (e explainer) sentence() string {
	fault := e.fault
	excess := e.Project.Clock.SayLength(fault.Excess)
	switch fault.Kind {
	case model.FaultCycle:
		loop := e.names(append(slices.Clone(fault.Activities), fault.Activities[0]), " -> ")
		if fault.Excess == 0 {
			return "Circular dependency: " + loop + e.details() + " is a cycle. " + e.remedy()
		}
		return fmt.Sprintf("Circular dependency: %s%s is a cycle whose durations and lags are %s too long to fit. Remove a link, or loosen a lag.", loop, e.details(), excess)
	case model.FaultDeadline:
		return fmt.Sprintf("No plan exists: %s%s overruns %s by %s, whatever the resources.", e.names(fault.Activities, " -> "), e.details(), request.List(e.limits(), " and "), excess)
	case model.FaultDemand:
		return fmt.Sprintf("No plan exists: %s needs %s. Raise the capacity, or lower the demand.%s", e.names(fault.Activities, ", "), e.demands(), e.partTime(fault.Resources))
	case model.FaultCrew:
		return e.shortCrew()
	case model.FaultBudget:
		return fmt.Sprintf("No plan exists: in whichever modes, %s together need more than the non-renewable %s.", e.names(fault.Activities, ", "), request.List(e.resources(fault.Resources), " and "))
	default:
		text := fmt.Sprintf("No plan exists: %s%s cannot all be done within %s.", e.names(fault.Activities, ", "), e.details(), request.List(append(e.resources(fault.Resources), e.limits()...), " and "))
		if len(fault.Activities) == 1 {
			text = strings.Replace(text, " cannot all be ", " cannot be ", 1) + e.partTime(fault.Resources)
		}
		if len(fault.Resources)+len(e.limits()) == 0 {
			text = fmt.Sprintf("No plan exists: the links between %s%s cannot all hold.", e.names(fault.Activities, ", "), e.details())
		}
		if !fault.Minimal {
			text += " There was no time to cut the list down further."
		}
		return text
	}
}

// remedy says how to break a cycle.
func (e explainer) remedy() string {
	ties := len(e.fault.Links) > 1
	for _, k := range e.fault.Links {
		link := e.Problem.Links[k]
		ties = ties && link.Lag == 0 && link.Type == e.Problem.Links[e.fault.Links[0]].Type && link.Type.FromEnd() == link.Type.ToEnd()
	}
	if ties {
		return "To tie them together, remove one link and give the rest max_lag 0."
	}
	return "Remove one of its links."
}

// names joins quoted ids, leaving out the middle of a long list.
func (e explainer) names(activities []int, separator string) string {
	return request.Quoted(e.IDs(activities), separator)
}

// details lists, in brackets, the releases and the links that the names alone do not show.
func (e explainer) details() string {
	var details []string
	for _, i := range e.fault.Releases {
		release, text := e.Problem.Activities[i].Release, "%q has its release at %s"
		if model.At(release) == e.Project.Now {
			text = "%q cannot start before now, %s"
		}
		details = append(details, fmt.Sprintf(text, e.ID(i), e.Project.Clock.When(release)))
	}
	for _, k := range e.fault.Links {
		link, reason := e.Problem.Links[k], e.Reasons[k]
		from, to := e.ID(link.From), e.ID(link.To)
		switch {
		case reason.Fluent != "":
			details = append(details, fmt.Sprintf("%q follows %q because of %s", to, from, reason.Fluent))
		case reason.Reversed:
			details = append(details, fmt.Sprintf("%q follows %q with max_lag %v", from, to, reason.Source.MaxLag))
		case reason.Source != nil:
			text := fmt.Sprintf("%q follows %q by %s", to, from, request.LinkTypeName(link.Type))
			if link.Lag != 0 {
				text += fmt.Sprintf(", lag %v", reason.Source.Lag)
			}
			if link.MaxLag.Set {
				text += fmt.Sprintf(", max_lag %v", reason.Source.MaxLag)
			}
			details = append(details, text)
		case e.fault.Kind == model.FaultCombination:
			details = append(details, fmt.Sprintf("%q follows %q", to, from))
		}
	}
	if details == nil {
		return ""
	}
	return " (" + request.List(details, "; ") + ")"
}

func (e explainer) limits() (limits []string) {
	if e.fault.ProblemDeadline {
		limits = append(limits, "constraints.deadline ("+e.Project.Clock.Until(e.Problem.Deadline.Time)+")")
	}
	for _, i := range e.fault.Deadlines {
		limits = append(limits, fmt.Sprintf("the deadline of %q (%s)", e.ID(i), e.Project.Clock.Until(e.Problem.Activities[i].Deadline.Time)))
	}
	return limits
}

// least returns a resource's last capacity, which is the least of those that a fault speaks of.
func (e explainer) least(resource int) int64 {
	r := &e.Problem.Resources[resource]
	if len(r.Steps) == 0 {
		return r.Capacity
	}
	return r.Steps[len(r.Steps)-1].Capacity
}

// capacity gives a resource's greatest, and its last step if that is less.
func (e explainer) capacity(resource int) string {
	r := &e.Problem.Resources[resource]
	text := request.Number(e.Project.Amount(r.Most()))
	if last := len(r.Steps) - 1; last >= 0 && r.Steps[last].Capacity < r.Most() {
		text += fmt.Sprintf(", but %s from %s", request.Number(e.Project.Amount(r.Steps[last].Capacity)), e.Project.Clock.When(r.Steps[last].From))
	}
	return text
}

func (e explainer) resources(resources []int) (names []string) {
	for _, r := range resources {
		names = append(names, fmt.Sprintf("%q (capacity %s)", e.Project.ResourceNames[r], e.capacity(r)))
	}
	return names
}

func (e explainer) demands() string {
	var needs []string
	for _, mode := range e.Problem.Activities[e.fault.Activities[0]].Modes {
		for _, d := range mode.Demands {
			need := fmt.Sprintf("%s of %q, whose capacity is %s", request.Number(e.Project.Amount(d.Amount)), e.Project.ResourceNames[d.Resource], e.capacity(d.Resource))
			if (len(e.Problem.Resources[d.Resource].Steps) == 0 || slices.Contains(e.fault.Resources, d.Resource)) && d.Amount > e.least(d.Resource) && !slices.Contains(needs, need) {
				needs = append(needs, need)
			}
		}
	}
	return request.List(needs, ", or ")
}

// partTime points to effort, if one of the resources is a person who works part time.
func (e explainer) partTime(resources []int) string {
	a := e.Work(e.fault.Activities[0]).Source
	isEffort := a.Effort != nil || slices.ContainsFunc(a.Modes, func(m gen.Mode) bool { return m.Effort != nil })
	for _, r := range resources {
		resource := &e.Problem.Resources[r]
		if most := resource.Most(); !resource.Budget && (most > 0 && most < e.Project.OneUnit() || resource.Person > 0) && !isEffort {
			return fmt.Sprintf(" If %q works part time, give the activity effort in place of duration, and it will last longer to match.", e.Project.ResourceNames[r])
		}
	}
	return ""
}

// shortCrew says for which of an activity's skills and choices there are too few.
func (e explainer) shortCrew() string {
	activity := e.fault.Activities[0]
	needs, label := e.Problem.Activities[activity].Modes[e.fault.Mode].Needs, e.Work(activity).Labels[e.fault.Mode]
	var wanted []string
	var candidates []int
	places, remedy := 0, ". Name more resources, or raise a capacity."
	for _, k := range e.fault.Needs {
		candidates, places = append(candidates, needs[k].Resources...), places+needs[k].Count
		if skill := label.Skills[k]; skill != "" {
			wanted = append(wanted, fmt.Sprintf("%s with the skill %q", words.Count(needs[k].Count, "person"), skill))
			remedy = ", each giving one skill. Add a resource that has the skill, or ask for fewer."
		} else {
			wanted = append(wanted, fmt.Sprintf("%d of those that it names", needs[k].Count))
		}
	}
	slices.Sort(candidates)
	candidates = slices.Compact(candidates)
	names := e.resources(candidates)
	if names == nil {
		names = []string{"the resources that have a whole unit to give"}
	}
	return fmt.Sprintf("No plan exists: %q needs %s, but only %d of those places can be filled, from %s%s%s",
		e.ID(activity), request.List(wanted, " and "), max(0, places-int(e.fault.Excess)), request.List(names, ", "), remedy, e.partTime(candidates))
}

// notFound is how the reason begins when a search ended without a plan or a proof.
const notFound = "No plan found in the time, though one may exist."

// whyNot says why a candidate got no times.
func (r *run) whyNot(c *candidate) *Failure {
	if c.Status == solver.Infeasible && c.Fault != nil {
		return r.explain(c.Network, *c.Fault)
	}
	if c.certain() {
		if faults := lateShortages(c.Problem); faults != nil {
			return r.explain(c.Network, faults...)
		}
	}
	return &Failure{Reason: notFound + " Allow more with constraints.time_limit_ms, or loosen the deadlines, lags or capacities.", Analysis: r.analysis}
}

// lateShortages finds the work that its links put off until there is too little for it, which a search is slow to prove.
func lateShortages(p model.Problem) []model.Fault {
	// Such a link bounds the start in one mode only.
	if slices.ContainsFunc(p.Links, func(l model.Link) bool { return l.Type.ToEnd() || l.MaxLag.Set }) {
		return nil
	}
	earliest, fault, err := cpm.Earliest(&p, nil)
	if fault != nil || err != nil {
		return nil
	}
	p.Activities = slices.Clone(p.Activities)
	for i := range p.Activities {
		p.Activities[i].Release = max(p.Activities[i].Release, earliest.Starts[i])
	}
	return cpm.Shortages(&p)
}

// stuck returns the failure of a search for steps. Refused is why the last plan
// that it did reach could not be scheduled, or nil.
func (r *run) stuck(outcome htn.Outcome, refused *Failure) *Failure {
	a, todo := r.analysis, &r.project.Planning
	compound := todo.Final != nil || slices.ContainsFunc(todo.Items, func(i *htn.Item) bool { return len(i.Methods) > 0 || i.Call != nil })
	var sentences []string
	switch {
	case outcome.Runaway != nil && refused == nil:
		sentences = append(sentences, fmt.Sprintf(
			"Runaway recursion: %s does not end. A task may not call itself with nothing changed, nest over %d deep, expand into over %d steps, or have an argument of over %d bytes. Give it a first method that stops.",
			strings.Join(outcome.Runaway, " -> "), gen.LimitRecursion, gen.LimitExpansion, gen.LimitArgumentBytes))
	case outcome.Exhaustive && !compound:
		sentences = append(sentences, "No plan exists: in no order do the requires of every activity hold, from its start to its end.")
	case outcome.Exhaustive:
		sentences = append(sentences, "No plan exists with any choice of methods, in any order.")
	case outcome.Spent:
		sentences = append(sentences, fmt.Sprintf("%s The search for methods and orders is limited to %d steps.", notFound, gen.LimitPlanningSteps))
	default:
		sentences = append(sentences, "No plan found with the methods and orders that the planner can try, though one may exist.")
	}
	if refused != nil {
		a = refused.Analysis
		sentences = append(sentences, "The nearest attempt: "+strings.TrimPrefix(refused.Reason, "No plan exists: "))
	}
	a.Infeasible = outcome.Exhaustive
	known := r.project.Fluents()
	for _, o := range outcome.Obstacles {
		if o.ID != "" && !slices.Contains(a.AtFault, o.ID) {
			a.AtFault = append(a.AtFault, o.ID)
		}
		sentences = append(sentences, obstacle(o, known))
	}
	if len(todo.Domain.Actions) > 0 && !compound {
		sentences = append(sentences, "The domain's actions are used only for an activity with task or achieve, or for domain.goals.")
	}
	return &Failure{Reason: strings.Join(sentences, "\n"), Analysis: a}
}

func obstacle(o htn.Obstacle, known []string) string {
	who := strconv.Quote(o.ID)
	if o.ID == "" {
		who = "domain.goals"
	}
	if o.Via != "" {
		who += " (" + o.Via + ")"
	}
	if len(htn.Variables(o.Condition.String())) > 0 {
		return fmt.Sprintf("%s requires %s, which nothing matches.", who, o.Condition)
	}
	text := fmt.Sprintf("%s requires %s, but it is %s", who, o.Condition, o.Found)
	if o.Found == (fluent.Value{}) && !slices.Contains(known, o.Condition.Fluent) && !strings.Contains(o.Condition.Fluent, "(") {
		if nearest := codec.Nearest(o.Condition.Fluent, known); nearest != "" {
			return fmt.Sprintf("%s; did you mean %q?", text, nearest)
		}
	}
	return text + "."
}
