package htn

import (
	"strings"

	"github.com/tenon/tenon/handwritten/schedule/internal/htn/fluent"
)

// Domain is the reusable actions and tasks. Their names, values and arguments
// may hold variables such as ?x.
type Domain struct {
	Actions []*Action
	Tasks   []*Task
	// ActionNamed and TaskNamed index them.
	ActionNamed map[string]*Action
	TaskNamed   map[string]*Task
	// Barred holds the calls, written as by [Call.String], that must not be used.
	Barred map[string]bool
	// Equipped reports whether the resources that a call of an action names exist.
	Equipped func(call Call) bool
}

// Action is a reusable primitive step.
type Action struct {
	Name       string
	Parameters []string
	Requires   []fluent.Condition
	Effects    []fluent.Effect
	Duration   int64
}

// Task is a reusable compound step.
type Task struct {
	Name       string
	Parameters []string
	// Achieves, if set, is the goal that the task is a way to.
	Achieves *fluent.Condition
	Recipes  []Recipe
}

// Recipe is a method of a task. Its conditions may bind further variables.
type Recipe struct {
	Name     string
	Requires []fluent.Condition
	Steps    []Call
	// Ordered makes each step follow the one before in time, as well as in planning.
	Ordered bool
}

// Call names an action or task with its arguments or, with no name, asks for
// conditions to be brought about.
type Call struct {
	Name    string
	Args    []string
	Achieve []fluent.Condition
}

func (c Call) String() string {
	if c.Name != "" {
		return fluent.Join(c.Name, c.Args)
	}
	goals := make([]string, len(c.Achieve))
	for i, goal := range c.Achieve {
		goals[i] = goal.String()
	}
	return "achieve " + strings.Join(goals, ", ")
}

// Bindings gives variables their values.
type Bindings map[string]string

// Bind pairs parameters with arguments.
func Bind(parameters, args []string) Bindings {
	b := make(Bindings, len(parameters))
	for i, parameter := range parameters {
		b[parameter] = args[i]
	}
	return b
}

// cutVariable splits a text around its first variable, which is empty if it has none.
func cutVariable(text string) (before, variable, after string) {
	start := strings.IndexByte(text, '?')
	if start < 0 {
		return text, "", ""
	}
	after = strings.TrimLeftFunc(text[start+1:], func(c rune) bool {
		return c == '_' || c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
	})
	return text[:start], text[start : len(text)-len(after)], after
}

// Variables lists the variables in a text.
func Variables(text string) (variables []string) {
	for text != "" {
		var variable string
		if _, variable, text = cutVariable(text); len(variable) > 1 {
			variables = append(variables, variable)
		}
	}
	return variables
}

// Text replaces the bound variables in a text.
func (b Bindings) Text(text string) string {
	if !strings.Contains(text, "?") {
		return text
	}
	var bound strings.Builder
	for text != "" {
		before, variable, after := cutVariable(text)
		if value, known := b[variable]; known {
			variable = value
		}
		bound.WriteString(before)
		bound.WriteString(variable)
		text = after
	}
	return bound.String()
}

func (b Bindings) value(v fluent.Value) fluent.Value {
	if text, ok := v.AsText(); ok {
		return fluent.Text(b.Text(text))
	}
	return v
}

func (b Bindings) condition(c fluent.Condition) fluent.Condition {
	return fluent.Condition{Fluent: b.Text(c.Fluent), Test: c.Test, Value: b.value(c.Value)}
}

// Conditions returns the conditions with their variables replaced.
func (b Bindings) Conditions(conditions []fluent.Condition) []fluent.Condition {
	bound := make([]fluent.Condition, len(conditions))
	for i, c := range conditions {
		bound[i] = b.condition(c)
	}
	return bound
}

// Effects returns the effects with their variables replaced.
func (b Bindings) Effects(effects []fluent.Effect) []fluent.Effect {
	bound := make([]fluent.Effect, len(effects))
	for i, e := range effects {
		bound[i] = fluent.Effect{Fluent: b.Text(e.Fluent), Add: e.Add, Value: b.value(e.Value)}
	}
	return bound
}

func (b Bindings) call(c Call) Call {
	bound := Call{Name: c.Name, Args: make([]string, len(c.Args)), Achieve: b.Conditions(c.Achieve)}
	for i, arg := range c.Args {
		bound.Args[i] = b.Text(arg)
	}
	return bound
}

// bytesPerStep is how much text that binding makes counts as one step of the search, which so bounds its memory too.
const bytesPerStep = 48

// weight returns the steps that making some conditions and effects takes, beyond the first few.
func weight(conditions []fluent.Condition, effects []fluent.Effect) int {
	size := 0
	for _, c := range conditions {
		text, _ := c.Value.AsText()
		size += len(c.Fluent) + len(text) + bytesPerStep/2
	}
	for _, e := range effects {
		text, _ := e.Value.AsText()
		size += len(e.Fluent) + len(text) + bytesPerStep/2
	}
	return max(size/bytesPerStep-8, 0)
}
