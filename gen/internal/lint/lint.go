// Package lint finds what MCP clients and model APIs break on, and what each tool costs a model. Start at [Run].
package lint

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/specformat"
)

// Report is what a run found.
type Report struct {
	Findings diag.List `json:"findings"`
	Costs    []Cost    `json:"costs"`
}

// Cost is the bytes of compact JSON that a tool takes up.
type Cost struct {
	diag.Pos
	Toolset string `json:"toolset"`
	Tool    string `json:"tool"`
	// Bytes is what a model reads in every request: the name, description and input schema.
	Bytes             int `json:"bytes"`
	InputSchemaBytes  int `json:"inputSchemaBytes"`
	OutputSchemaBytes int `json:"outputSchemaBytes"`
}

// rule is one thing to look for. It has one of the three checks.
type rule struct {
	id       string
	severity diag.Severity
	about    string
	reason   string
	fix      string
	server   func(*ir.Model, report)
	tool     func(*ir.Model, *ir.Tool, report)
	schema   func(place, report)
}

// report says what was found, and where.
type report func(pos diag.Pos, format string, args ...any)

// place is a schema as it is advertised, and how a tool reaches it.
type place struct {
	*schema.Schema
	input bool
	// depth counts the properties and items on the way from the root.
	depth int
	// value is false for a schema that only adds a rule to another, as under not.
	value bool
}

type linter struct {
	rules    []rule
	findings diag.List
}

// Run applies every rule that the spec does not silence.
func Run(m *ir.Model) Report { return run(m, rules) }

// Errors returns only the findings that fail a run, which are much quicker to find than all.
func Errors(m *ir.Model) diag.List {
	return run(m, slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return r.severity != diag.Error })).Findings
}

func run(m *ir.Model, rules []rule) Report {
	l := linter{rules: rules, findings: diag.List{}}
	costs := []Cost{}
	everywhere := l.ignoring(m, nil, m.Source.Lint)
	for _, r := range rules {
		if r.server != nil {
			r.server(m, l.reporter(r, everywhere))
		}
	}
	for _, toolset := range m.Toolsets {
		inToolset := l.ignoring(m, everywhere, toolset.Source.Lint)
		for _, tool := range toolset.Tools {
			l.tool(m, tool, l.ignoring(m, inToolset, tool.Source.Lint))
			costs = append(costs, Cost{
				Pos: m.Places.Of(tool.Source), Toolset: toolset.Folder, Tool: tool.Name, Bytes: Bytes(tool),
				InputSchemaBytes: len(tool.InputSchema), OutputSchemaBytes: len(tool.OutputSchema),
			})
		}
	}
	return Report{Findings: l.findings.Sorted(), Costs: costs}
}

// Bytes is what a tool costs a model in every request.
func Bytes(tool *ir.Tool) int {
	description, _ := json.Marshal(tool.Description) // a string always marshals
	return len(tool.Name) + len(description) + len(tool.InputSchema)
}

// ignoring adds the rules that a file ignores to those of the enclosing level.
func (l *linter) ignoring(m *ir.Model, silenced []string, settings *specformat.Lint) []string {
	if settings != nil {
		for id := range settings.Ignore {
			silenced = l.silence(silenced, id, m.Places.OfKey(&settings.Ignore, id))
		}
	}
	return silenced
}

func (l *linter) silence(outer []string, id string, pos diag.Pos) []string {
	if ids := ruleIDs(); !slices.Contains(ids, id) {
		l.findings.Add(pos, "unknown-rule", "there is no rule %q to silence%s", id, diag.Hint(id, ids))
	}
	return append(slices.Clip(outer), id)
}

func ruleIDs() []string {
	ids := make([]string, len(rules))
	for i, r := range rules {
		ids[i] = r.id
	}
	return ids
}

func (l *linter) reporter(r rule, silenced []string) report {
	return func(pos diag.Pos, format string, args ...any) {
		if !slices.Contains(silenced, r.id) {
			message := fmt.Sprintf(format, args...) + ". " + r.reason + " " + r.fix
			l.findings = append(l.findings, diag.Finding{Pos: pos, Severity: r.severity, Rule: r.id, Message: message})
		}
	}
}

func (l *linter) tool(m *ir.Model, tool *ir.Tool, silenced []string) {
	for _, r := range l.rules {
		if r.tool != nil {
			r.tool(m, tool, l.reporter(r, silenced))
		}
	}
	l.walk(place{Schema: tool.Input.Schema, input: true, value: true}, silenced, map[*schema.Schema]bool{})
	if tool.Output.Schema != nil {
		l.walk(place{Schema: tool.Output.Schema, value: true}, silenced, map[*schema.Schema]bool{})
	}
}

func (l *linter) walk(at place, silenced []string, seen map[*schema.Schema]bool) {
	if seen[at.Schema] {
		return
	}
	seen[at.Schema] = true
	for _, member := range at.Flat().Value("x-lint-ignore").Fields() {
		silenced = l.silence(silenced, member.Key, member.Pos)
	}
	at.Schema = at.Shown()
	for _, r := range l.rules {
		if r.schema != nil {
			r.schema(at, l.reporter(r, silenced))
		}
	}
	for _, keyword := range at.Keywords {
		inner := place{input: at.input, depth: at.depth + 1, value: at.value}
		switch keyword.Name {
		case "properties", "items", "prefixItems":
		case "oneOf", "anyOf":
			inner.value = at.value && !at.Has("type", "properties")
		default:
			inner.value = false
		}
		for _, sub := range keyword.Subschemas() {
			if inner.Schema = sub; keyword.Asserts() {
				l.walk(inner, silenced, seen)
			}
		}
	}
}
