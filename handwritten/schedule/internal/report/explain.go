package report

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/network"
)

// Failure is the error of a request that got no plan, with what was learnt of it.
type Failure struct {
	Reason   string
	Analysis gen.Analysis
}

func (f *Failure) Error() string { return f.Reason }

// Refusal returns the failure for a request that breaks a rule. Other errors pass through.
func Refusal(name string, err error) error {
	invalid, ok := errors.AsType[*compile.Invalid](err)
	if !ok {
		return err
	}
	a := Blank(name)
	a.ActivitiesAnalyzed, a.DependenciesFound, a.AtFault = int64(invalid.Activities), int64(invalid.Dependencies), invalid.IDs
	return &Failure{Reason: invalid.Error(), Analysis: a}
}

// spelt is how many things of a kind a sentence names.
const spelt = 20

// Explain returns the failure for faults of a network, all of one kind.
func Explain(a gen.Analysis, n *network.Network, faults ...model.Fault) *Failure {
	a.Infeasible = !n.Narrowed
	var sentences []string
	for i := range faults {
		fault := &faults[i]
		ids := IDs(n, fault.Activities)
		if a.AtFault = append(a.AtFault, ids...); fault.Kind == model.FaultCycle {
			a.Cycles = append(a.Cycles, ids)
			a.CircularDependencies++
		}
		if i < spelt {
			sentences = append(sentences, explainer{n, fault}.sentence())
		}
	}
	if len(faults) > spelt {
		sentences = append(sentences, fmt.Sprintf("And %d more.", len(faults)-spelt))
	}
	return &Failure{Reason: strings.Join(sentences, "\n"), Analysis: a}
}

type explainer struct {
	*network.Network
	fault *model.Fault
}

func (e explainer) sentence() string {
	fault := e.fault
	excess := Length(e.Project, e.Project.Clock.Length(fault.Excess, false))
	switch fault.Kind {
	case model.FaultCycle:
		loop := e.names(append(slices.Clone(fault.Activities), fault.Activities[0]), " -> ")
		if fault.Excess == 0 {
			return "Circular dependency: " + loop + e.details() + " is a cycle. " + e.remedy()
		}
		return fmt.Sprintf("Circular dependency: %s%s is a cycle whose durations and lags are %s too long to fit. Remove a link, or loosen a lag.", loop, e.details(), excess)
	case model.FaultDeadline:
		return fmt.Sprintf("No plan exists: %s%s overruns %s by %s, whatever the resources.", e.names(fault.Activities, " -> "), e.details(), list(e.limits(), " and "), excess)
	case model.FaultDemand:
		return fmt.Sprintf("No plan exists: %s needs %s. Raise the capacity, or lower the demand.", e.names(fault.Activities, ", "), e.demands())
	case model.FaultBudget:
		return fmt.Sprintf("No plan exists: in whichever modes, %s together need more than the non-renewable %s.", e.names(fault.Activities, ", "), list(e.resources(), " and "))
	default:
		text := fmt.Sprintf("No plan exists: %s%s cannot all be done within %s.", e.names(fault.Activities, ", "), e.details(), list(append(e.resources(), e.limits()...), " and "))
		if len(fault.Resources)+len(e.limits()) == 0 {
			text = fmt.Sprintf("No plan exists: the links between %s%s cannot all hold.", e.names(fault.Activities, ", "), e.details())
		}
		if !fault.Minimal {
			text += " There was no time to cut the list down further."
		}
		return text
	}
}

// remedy says how to mend a cycle.
func (e explainer) remedy() string {
	ties := len(e.fault.Links) > 1
	for _, k := range e.fault.Links {
		link := e.Base.Links[k]
		ties = ties && link.Lag == 0 && link.Type == e.Base.Links[e.fault.Links[0]].Type && link.Type.FromEnd() == link.Type.ToEnd()
	}
	if ties {
		return "To tie them together, remove one link and give the rest max_lag 0."
	}
	return "Remove one of its links."
}

// names joins quoted ids, leaving out the middle of a long list.
func (e explainer) names(activities []int, separator string) string {
	ids := IDs(e.Network, activities)
	for i := range ids {
		ids[i] = strconv.Quote(ids[i])
	}
	return list(ids, separator)
}

func list(items []string, separator string) string {
	if len(items) > spelt+1 {
		items = slices.Concat(items[:spelt/2], []string{fmt.Sprintf("(%d more)", len(items)-spelt)}, items[len(items)-spelt/2:])
	}
	return strings.Join(items, separator)
}

// details lists, in brackets, the releases and the links that the names alone do not show.
func (e explainer) details() string {
	var details []string
	for _, i := range e.fault.Releases {
		details = append(details, fmt.Sprintf("%q has its release at %s", e.ID(i), e.Project.When(e.Base.Activities[i].Release)))
	}
	for _, k := range e.fault.Links {
		link, reason := e.Base.Links[k], e.Reasons[k]
		from, to := e.ID(link.From), e.ID(link.To)
		switch {
		case reason.Fluent != "":
			details = append(details, fmt.Sprintf("%q follows %q because of %s", to, from, reason.Fluent))
		case reason.Reversed:
			details = append(details, fmt.Sprintf("%q follows %q with max_lag %v", from, to, reason.Source.MaxLag))
		case reason.Source != nil:
			text := fmt.Sprintf("%q follows %q by %s", to, from, compile.LinkTypeName(link.Type))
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
	return " (" + list(details, "; ") + ")"
}

func (e explainer) limits() (limits []string) {
	if e.fault.ProblemDeadline {
		limits = append(limits, "constraints.deadline ("+e.Project.Until(e.Base.Deadline.Time)+")")
	}
	for _, i := range e.fault.Deadlines {
		limits = append(limits, fmt.Sprintf("the deadline of %q (%s)", e.ID(i), e.Project.Until(e.Base.Activities[i].Deadline.Time)))
	}
	for _, i := range e.fault.Fixed {
		limits = append(limits, fmt.Sprintf("the fixed start of %q", e.ID(i)))
	}
	return limits
}

func (e explainer) resources() (resources []string) {
	for _, r := range e.fault.Resources {
		resource := e.Project.Resources[r]
		resources = append(resources, fmt.Sprintf("%q (capacity %s)", resource.Name, Number(e.Project.Amount(resource.Capacity))))
	}
	return resources
}

func (e explainer) demands() string {
	var needs []string
	for _, mode := range e.Base.Activities[e.fault.Activities[0]].Modes {
		for _, d := range mode.Demands {
			resource := e.Project.Resources[d.Resource]
			need := fmt.Sprintf("%s of %q, whose capacity is %s", Number(e.Project.Amount(d.Amount)), resource.Name, Number(e.Project.Amount(resource.Capacity)))
			if d.Amount > resource.Capacity && !slices.Contains(needs, need) {
				needs = append(needs, need)
			}
		}
	}
	return list(needs, ", or ")
}

// NotFound is how the reason begins when a search ended without a plan or a proof.
const NotFound = "No plan found in the time, though one may exist."

// Stuck returns the failure of a search for steps. Refused is why the last plan
// that it did reach could not be scheduled, or nil.
func Stuck(a gen.Analysis, project *compile.Project, outcome htn.Outcome, refused *Failure) *Failure {
	var sentences []string
	switch {
	case outcome.Runaway != nil && refused == nil:
		sentences = append(sentences, fmt.Sprintf(
			"Runaway recursion: %s does not end. A task may not call itself with nothing changed, nest over %d deep, or expand into over %d steps. Give it a first method that stops.",
			strings.Join(outcome.Runaway, " -> "), gen.LimitRecursion, gen.LimitExpansion))
	case outcome.Exhaustive && !hasChoice(project):
		sentences = append(sentences, "No plan exists: in no order do the requires of every activity hold, from its start to its end.")
	case outcome.Exhaustive:
		sentences = append(sentences, "No plan exists with any choice of methods, in any order.")
	case outcome.Spent:
		sentences = append(sentences, NotFound)
	default:
		sentences = append(sentences, "No plan found with the methods and orders that the planner can try, though one may exist.")
	}
	if refused != nil {
		a = refused.Analysis
		sentences = append(sentences, "The nearest attempt: "+strings.TrimPrefix(refused.Reason, "No plan exists: "))
	}
	a.Infeasible = outcome.Exhaustive
	known := project.Fluents()
	for _, o := range outcome.Obstacles {
		if o.ID != "" && !slices.Contains(a.AtFault, o.ID) {
			a.AtFault = append(a.AtFault, o.ID)
		}
		sentences = append(sentences, obstacle(o, known))
	}
	if len(project.Library.Actions()) > 0 && !hasChoice(project) {
		sentences = append(sentences, "The domain's actions are used only for an activity with task or achieve, or for domain.goals.")
	}
	return &Failure{Reason: strings.Join(sentences, "\n"), Analysis: a}
}

func hasChoice(project *compile.Project) bool {
	return project.Final != nil || slices.ContainsFunc(project.Items, func(i *htn.Item) bool { return len(i.Methods) > 0 || i.Call != nil })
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
