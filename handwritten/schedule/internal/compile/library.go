package compile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/fluent"
	"github.com/tenon/tenon/handwritten/schedule/internal/htn"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// Library is a problem's reusable actions and tasks: an [htn.Domain].
type Library struct {
	actions []*htn.Action
	tasks   []*htn.Task
	byName  map[string]definition
	barred  map[string]bool
	// resources has the names of those declared.
	resources map[string]int
}

type definition struct {
	parameters []string
	action     *htn.Action
	source     *gen.Action
	task       *htn.Task
}

// Action returns the action of that name, or nil.
func (l *Library) Action(name string) *htn.Action { return l.byName[name].action }

// Task returns the task of that name, or nil.
func (l *Library) Task(name string) *htn.Task { return l.byName[name].task }

// Actions lists the actions in the order given.
func (l *Library) Actions() []*htn.Action { return l.actions }

// Tasks lists the tasks in the order given.
func (l *Library) Tasks() []*htn.Task { return l.tasks }

// Barred reports whether a call has failed before.
func (l *Library) Barred(call string) bool { return l.barred[call] }

// Equipped reports whether the resources that a call of an action names are declared.
func (l *Library) Equipped(call htn.Call) bool {
	d := l.byName[call.Name]
	for name := range request.Amounts(d.source.Resources) {
		if _, declared := l.resources[htn.Bind(d.parameters, call.Args).Text(name)]; !declared {
			return false
		}
	}
	return true
}

// Forgive lets failed calls be tried again, and reports whether there were any.
func (l *Library) Forgive() bool {
	defer clear(l.barred)
	return len(l.barred) > 0
}

func (l *Library) check(name string, args []string) error {
	d, known := l.byName[name]
	if !known {
		return fmt.Errorf("the domain has no action or task %q%s", name, request.Hint(name, slices.Sorted(maps.Keys(l.byName))))
	}
	if len(args) != len(d.parameters) {
		return fmt.Errorf("%s takes %d args, not %d", fluent.Join(name, d.parameters), len(d.parameters), len(args))
	}
	return nil
}

func (c *compiler) readLibrary() {
	domain := &c.Source.Domain
	c.Library = &Library{byName: map[string]definition{}, barred: map[string]bool{}, resources: c.resourceIndex}
	report := func(kind string, i int, name string, err error) {
		if err != nil {
			c.fault(c.pointer("/domain", "/problem/domain", kind+"s", strconv.Itoa(i)), "%s %q: %v", kind, name, err)
		}
	}
	define := func(name string, d definition) error {
		if _, taken := c.Library.byName[name]; taken {
			return errors.New("another action or task has that name")
		}
		c.Library.byName[name] = d
		return nil
	}
	for i := range domain.Actions {
		source := &domain.Actions[i]
		action, err := c.readAction(source)
		report("action", i, source.Name, errors.Join(err, define(source.Name, definition{parameters: source.Parameters, action: action, source: source})))
		c.Library.actions = append(c.Library.actions, action)
	}
	for i, source := range domain.Tasks {
		task := &htn.Task{Name: source.Name, Parameters: source.Parameters}
		report("task", i, source.Name, define(source.Name, definition{parameters: source.Parameters, task: task}))
		c.Library.tasks = append(c.Library.tasks, task)
	}
	for i, task := range c.Library.tasks {
		report("task", i, task.Name, c.readTask(task, &domain.Tasks[i]))
	}
}

func (c *compiler) readAction(source *gen.Action) (*htn.Action, error) {
	action := &htn.Action{Name: source.Name, Parameters: source.Parameters, Requires: readConditions(source.Requires), Effects: readEffects(source.Effects)}
	var err error
	if action.Duration, err = c.duration(source.Duration, false); err != nil {
		return action, err
	}
	used := conditionVariables(action.Requires)
	for _, e := range action.Effects {
		used = append(used, variablesOf(e.Fluent, e.Value)...)
	}
	amounts := request.Amounts(source.Resources)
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

func (c *compiler) readTask(task *htn.Task, source *gen.Task) error {
	for name, value := range source.Achieves {
		task.Achieves = &fluent.Condition{Fluent: fluent.Name(name), Value: readValue(value)}
		if err := checkBound(task.Parameters, variablesOf(name, task.Achieves.Value), "the variables of achieves"); err != nil {
			return err
		}
	}
	for m, method := range source.Methods {
		recipe := htn.Recipe{Name: MethodName(method.Name, m), Requires: readConditions(method.Requires), Ordered: method.OrderedOrDefault()}
		bound := slices.Concat(task.Parameters, conditionVariables(recipe.Requires))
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

func (c *compiler) readCall(step gen.Call) (htn.Call, error) {
	if (step.Task == nil) == (len(step.Achieve) == 0) {
		return htn.Call{}, errors.New("give either task or achieve")
	}
	if step.Task == nil {
		return htn.Call{Achieve: readConditions(step.Achieve)}, nil
	}
	return htn.Call{Name: *step.Task, Args: step.Args}, c.Library.check(*step.Task, step.Args)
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
	for _, variable := range used {
		if !slices.Contains(bound, variable) {
			return fmt.Errorf("%s is not among %s%s", variable, among, request.Hint(variable, bound))
		}
	}
	return nil
}

// ActionWork returns the work of a call of one of the domain's actions.
func (p *Project) ActionWork(id string, call *htn.Call) (Work, error) {
	d := p.Library.byName[call.Name]
	bindings, amounts := htn.Bind(d.parameters, call.Args), gen.DemandObject{}
	for name, amount := range request.Amounts(d.source.Resources) {
		amounts[bindings.Text(name)] += amount
	}
	w := Work{Source: &gen.Activity{ID: id, Name: new(call.String()), Resources: amounts}, Slot: -1, Parent: -1, Action: call}
	if _, err := p.addMode(&w, gen.Mode{Duration: d.source.Duration}); err != nil {
		return w, &Invalid{Faults: []string{fmt.Sprintf("action %s: %v", call, err)}, Activities: p.Activities, Dependencies: p.Dependencies}
	}
	return w, nil
}

// behaviour returns what a work needs and does.
func (p *Project) behaviour(w *Work) ([]fluent.Condition, []fluent.Effect) {
	if w.Action == nil {
		return readConditions(w.Source.Requires), readEffects(w.Source.Effects)
	}
	action := p.Library.Action(w.Action.Name)
	bindings := htn.Bind(action.Parameters, w.Action.Args)
	return bindings.Conditions(action.Requires), bindings.Effects(action.Effects)
}
