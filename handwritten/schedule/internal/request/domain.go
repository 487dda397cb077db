package request

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// readDomain reads the reusable actions and tasks.
func (c *reader) readDomain() {
	source := &c.Source.Domain
	domain := &htn.Domain{ActionNamed: map[string]*htn.Action{}, TaskNamed: map[string]*htn.Task{}, Barred: map[string]bool{}, Equipped: c.equipped}
	c.Planning.Domain, c.actions = domain, map[string]*gen.Action{}
	report := func(kind string, i int, name string, err error) {
		c.check(c.origin.pointer("domain", kind+"s", i), about(fmt.Sprintf("%s %q", kind, name), err))
	}
	unique := func(name string) error {
		if domain.ActionNamed[name] != nil || domain.TaskNamed[name] != nil {
			return errors.New("another action or task has that name")
		}
		return nil
	}
	for i := range source.Actions {
		action, err := c.readAction(&source.Actions[i])
		report("action", i, action.Name, errors.Join(err, unique(action.Name)))
		domain.Actions, domain.ActionNamed[action.Name], c.actions[action.Name] = append(domain.Actions, action), action, &source.Actions[i]
	}
	for i := range source.Tasks {
		task := &htn.Task{Name: source.Tasks[i].Name, Parameters: source.Tasks[i].Parameters}
		report("task", i, task.Name, unique(task.Name))
		domain.Tasks, domain.TaskNamed[task.Name] = append(domain.Tasks, task), task
	}
	for i, task := range domain.Tasks {
		report("task", i, task.Name, c.readTask(task, &source.Tasks[i]))
	}
}

func (c *reader) readAction(source *gen.Action) (action *htn.Action, err error) {
	action = &htn.Action{Name: source.Name, Parameters: source.Parameters, Requires: readConditions(source.Requires), Effects: readEffects(source.Effects)}
	action.Duration, err = c.Clock.length("duration", source.Duration, false)
	used := conditionVariables(action.Requires)
	for _, e := range action.Effects {
		used = append(used, variablesOf(e.Fluent, e.Value)...)
	}
	for name, units := range sorted(Amounts(source.Resources)) {
		switch variables := htn.Variables(name); {
		case err != nil:
		case len(variables) > 0:
			used = append(used, variables...)
			_, err = c.amount(units)
		default:
			_, err = c.demands(map[string]float64{name: units})
		}
	}
	return action, cmp.Or(err, checkBound(used, source.Parameters, "its parameters"))
}

func (c *reader) readTask(task *htn.Task, source *gen.Task) error {
	for name, value := range source.Achieves {
		task.Achieves = &fluent.Condition{Fluent: fluent.Name(name), Value: readValue(value)}
		if err := checkBound(task.Parameters, variablesOf(name, task.Achieves.Value), "the variables of achieves"); err != nil {
			return err
		}
	}
	for m, method := range source.Methods {
		recipe := htn.Recipe{Name: MethodName(method.Name, m), Requires: readConditions(method.Requires), Ordered: method.OrderedOrDefault()}
		bound := slices.Concat(task.Parameters, conditionVariables(recipe.Requires))
		if err := checkBound(bound, bound, ""); err != nil {
			return fmt.Errorf("method %s: %w", recipe.Name, err)
		}
		for k, step := range method.Steps {
			call, err := c.readCall(step, bound)
			if err != nil {
				return fmt.Errorf("method %s, step %d: %w", recipe.Name, k, err)
			}
			recipe.Steps = append(recipe.Steps, call)
		}
		task.Recipes = append(task.Recipes, recipe)
	}
	return nil
}

func (c *reader) readCall(step gen.Call, bound []string) (call htn.Call, err error) {
	if (step.Task == nil) == (len(step.Achieve) == 0) {
		return call, errors.New("give either task or achieve")
	}
	if call.Achieve = readConditions(step.Achieve); step.Task != nil {
		call.Name, call.Args, err = *step.Task, step.Args, c.checkCall(*step.Task, step.Args)
	}
	used := conditionVariables(call.Achieve)
	for _, arg := range call.Args {
		used = append(used, htn.Variables(arg)...)
	}
	return call, cmp.Or(err, checkBound(used, bound, "the task's parameters or the variables of the method's requires"))
}

func (c *reader) checkCall(name string, args []string) error {
	var parameters []string
	if action := c.actions[name]; action != nil {
		parameters = action.Parameters
	} else if task := c.Planning.Domain.TaskNamed[name]; task != nil {
		parameters = task.Parameters
	} else {
		names := slices.Concat(codec.Keys(c.actions), codec.Keys(c.Planning.Domain.TaskNamed))
		slices.Sort(names)
		return fmt.Errorf("the domain has no action or task %q%s", name, Hint(name, names))
	}
	if len(args) != len(parameters) {
		return fmt.Errorf("%s takes %d args, not %d", fluent.Join(name, parameters), len(parameters), len(args))
	}
	return nil
}

func variablesOf(name string, value fluent.Value) []string {
	text, _ := value.AsText()
	return append(htn.Variables(name), htn.Variables(text)...)
}

func conditionVariables(conditions []fluent.Condition) (variables []string) {
	for _, c := range conditions {
		variables = append(variables, variablesOf(c.Fluent, c.Value)...)
	}
	return variables
}

func checkBound(used, bound []string, among string) error {
	if len(used) > gen.LimitVariables {
		return fmt.Errorf("it mentions variables %d times, over the limit of %d", len(used), gen.LimitVariables)
	}
	for _, variable := range used {
		if !slices.Contains(bound, variable) {
			return fmt.Errorf("%s is not among %s%s", variable, among, Hint(variable, bound))
		}
	}
	return nil
}

// actionAmounts returns the resources that a call of an action names.
func (p *Project) actionAmounts(call htn.Call) gen.DemandObject {
	source, amounts := p.actions[call.Name], gen.DemandObject{}
	bindings := htn.Bind(source.Parameters, call.Args)
	for name, amount := range Amounts(source.Resources) {
		amounts[bindings.Text(name)] += amount
	}
	return amounts
}

func (p *Project) equipped(call htn.Call) bool {
	for name := range p.actionAmounts(call) {
		if _, declared := p.resources[name]; !declared {
			return false
		}
	}
	return true
}

// actionWork returns the work of a call of one of the domain's actions.
func (p *Project) actionWork(id string, call *htn.Call) (*Work, error) {
	w := newWork(&gen.Activity{ID: id, Name: new(call.String()), Resources: p.actionAmounts(*call)})
	demands, err := p.demands(Amounts(w.Source.Resources))
	w.Action, w.Modes = call, []model.Mode{{Duration: p.Planning.Domain.ActionNamed[call.Name].Duration, Demands: demands}}
	if err = cmp.Or(err, p.finishMode(w.Source, &w.Modes[0])); err != nil {
		return nil, p.refuse("action %s: %v", call, err)
	}
	return w, nil
}
