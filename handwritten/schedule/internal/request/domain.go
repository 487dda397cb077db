package request

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

func (c *reader) checkCall(name string, args []string) error {
	var parameters []string
	if action := c.Planning.Domain.ActionNamed[name]; action != nil {
		parameters = action.Parameters
	} else if task := c.Planning.Domain.TaskNamed[name]; task != nil {
		parameters = task.Parameters
	} else {
		names := slices.AppendSeq(slices.Collect(maps.Keys(c.actions)), maps.Keys(c.Planning.Domain.TaskNamed))
		slices.Sort(names)
		return fmt.Errorf("the domain has no action or task %q%s", name, Hint(name, names))
	}
	if len(args) != len(parameters) {
		return fmt.Errorf("%s takes %d args, not %d", fluent.Join(name, parameters), len(parameters), len(args))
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

// readDomain reads the reusable actions and tasks.
func (c *reader) readDomain() {
	source := &c.Source.Domain
	domain := &htn.Domain{ActionNamed: map[string]*htn.Action{}, TaskNamed: map[string]*htn.Task{}, Barred: map[string]bool{}, Equipped: c.equipped}
	c.Planning.Domain, c.actions = domain, map[string]*gen.Action{}
	report := func(kind string, i int, name string, err error) {
		if err != nil {
			c.Invalid.fault(c.pointer("/domain", "/problem/domain", kind+"s", strconv.Itoa(i)), "%s %q: %v", kind, name, err)
		}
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

func (c *reader) readAction(source *gen.Action) (*htn.Action, error) {
	action := &htn.Action{Name: source.Name, Parameters: source.Parameters, Requires: readConditions(source.Requires), Effects: readEffects(source.Effects)}
	var err error
	if action.Duration, err = c.length("duration", source.Duration, false); err != nil {
		return action, err
	}
	used := conditionVariables(action.Requires)
	for _, e := range action.Effects {
		used = append(used, variablesOf(e.Fluent, e.Value)...)
	}
	amounts := Amounts(source.Resources)
	for _, name := range slices.Sorted(maps.Keys(amounts)) {
		if variables := htn.Variables(name); len(variables) > 0 {
			used = append(used, variables...)
			_, err = c.amount(amounts[name])
		} else {
			_, err = c.demands(nil, map[string]float64{name: amounts[name]})
		}
		if err != nil {
			return action, err
		}
	}
	return action, checkBound(used, source.Parameters, "its parameters")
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
			call, err := c.readCall(step)
			used := conditionVariables(call.Achieve)
			for _, arg := range call.Args {
				used = append(used, htn.Variables(arg)...)
			}
			if err == nil {
				err = checkBound(used, bound, "the task's parameters or the variables of the method's requires")
			}
			if err != nil {
				return fmt.Errorf("method %s, step %d: %w", recipe.Name, k, err)
			}
			recipe.Steps = append(recipe.Steps, call)
		}
		task.Recipes = append(task.Recipes, recipe)
	}
	return nil
}

func (c *reader) readCall(step gen.Call) (htn.Call, error) {
	if (step.Task == nil) == (len(step.Achieve) == 0) {
		return htn.Call{}, errors.New("give either task or achieve")
	}
	if step.Task == nil {
		return htn.Call{Achieve: readConditions(step.Achieve)}, nil
	}
	return htn.Call{Name: *step.Task, Args: step.Args}, c.checkCall(*step.Task, step.Args)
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

// actionWork returns the work of a call of one of the domain's actions.
func (p *Project) actionWork(id string, call *htn.Call) (Work, error) {
	w := Work{Source: &gen.Activity{ID: id, Name: new(call.String()), Duration: p.actions[call.Name].Duration, Resources: p.actionAmounts(*call)}, Slot: -1, Parent: -1, Action: call}
	if _, err := p.addMode(&w, w.Source, nil); err != nil {
		return w, p.refuse("action %s: %v", call, err)
	}
	return w, nil
}

// behaviour returns what a work needs and does.
func (p *Project) behaviour(w *Work) ([]fluent.Condition, []fluent.Effect) {
	if w.Action == nil {
		return readConditions(w.Source.Requires), readEffects(w.Source.Effects)
	}
	action := p.Planning.Domain.ActionNamed[w.Action.Name]
	bindings := htn.Bind(action.Parameters, w.Action.Args)
	return bindings.Conditions(action.Requires), bindings.Effects(action.Effects)
}
