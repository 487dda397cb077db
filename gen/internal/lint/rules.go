package lint

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/tenon/tenon/gen/internal/diag"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/schema"
	"github.com/tenon/tenon/gen/internal/tree"
)

var (
	acceptedToolName     = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	portableToolName     = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	acceptedPropertyName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,64}$`)
	portablePropertyName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,63}$`)
)

var rules = []rule{
	{
		id: "tool-name", severity: diag.Error, about: "a name that model APIs refuse",
		reason: "The Claude and OpenAI APIs refuse a whole request unless each tool's name is 1 to 64 letters, digits, _ or -.",
		fix:    "Rename the tool.",
		tool: func(m *ir.Model, t *ir.Tool, report report) {
			if !acceptedToolName.MatchString(t.Name) {
				report(m.Places.Of(&t.Source.Name), "the tool is called %q", t.Name)
			}
		},
	},
	{
		id: "root-union", severity: diag.Error, about: "oneOf, anyOf, allOf, not, enum or if at an input's root",
		reason: "The Claude and OpenAI APIs refuse a request whose input schema has it at the root, and other clients delete it or drop the tool.",
		fix:    "Put the union under a property, make one tool a variant, or hide it with x-advertise.",
		schema: func(at place, report report) {
			for _, keyword := range []string{"oneOf", "anyOf", "allOf", "not", "enum", "if"} {
				if at.depth == 0 && at.input && at.Has(keyword) {
					report(at.Pos, "the input has %s at its root", keyword)
				}
			}
		},
	},
	{
		id: "property-name", severity: diag.Error, about: "an argument name that model APIs refuse",
		reason: "The Claude API refuses a whole request unless each argument's name is 1 to 64 letters, digits, _, . or -.",
		fix:    "Rename the argument.",
		schema: func(at place, report report) {
			for _, property := range at.Properties() {
				if at.depth == 0 && at.input && !acceptedPropertyName.MatchString(property.Name) {
					report(property.Pos, "an argument is called %q", property.Name)
				}
			}
		},
	},
	{
		id: "array-items", severity: diag.Error, about: "an input array without items",
		reason: "VS Code fails the request, and Codex tells the model that the items are strings.",
		fix:    "Add items.",
		schema: func(at place, report report) {
			if at.input && at.value && at.Has("type") && at.Declared()&schema.Array != 0 && !at.Has("items", "oneOf", "anyOf") {
				report(at.Pos, "this array has no items schema")
			}
		},
	},
	{
		id: "pattern-dialect", severity: diag.Error, about: "a pattern that only Go reads",
		reason: "Clients compile patterns as ECMAScript with the u flag, and the TypeScript SDK drops every tool when one does not compile.",
		fix:    "Write the pattern in the syntax that Go and ECMAScript share.",
		schema: func(at place, report report) {
			if foreign := goOnly(at.Text("pattern")); foreign != "" {
				report(at.Value("pattern").Pos, "the pattern has %s, which ECMAScript does not read as Go does", foreign)
			}
		},
	},
	{
		id: "closed-extension", severity: diag.Error, about: "a property added to a closed object",
		reason: "additionalProperties sees only the properties beside it, so no value can have this one.",
		fix:    "Leave the base open, and close each extension with unevaluatedProperties: false.",
		schema: func(at place, report report) {
			for _, part := range at.Get("allOf").List {
				for _, pair := range [][2]*schema.Schema{{at.Schema, part.Flat()}, {part.Flat(), at.Schema}} {
					for _, property := range pair[0].Properties() {
						if closed := pair[1]; closed.Closed() && !closed.Has("patternProperties") && closed.Property(property.Name) == nil {
							report(property.Pos, "%q is joined to the closed object at %s", property.Name, closed.Pos)
						}
					}
				}
			}
		},
	},
	{
		id: "tool-description", severity: diag.Error, about: "an empty description",
		reason: "The description is all that a model chooses a tool by.",
		fix:    "Say what the tool does, and when to use it.",
		tool: func(m *ir.Model, t *ir.Tool, report report) {
			if strings.TrimSpace(t.Description) == "" {
				report(m.Places.Of(&t.Source.Description), "%s has an empty description", t.Name)
			}
		},
	},
	{
		id: "contradictory-hints", severity: diag.Error, about: "a tool that is read-only and destructive",
		reason: "Clients run read-only tools in parallel and without asking, and may repeat them.",
		fix:    "Set one of the two to false.",
		tool: func(m *ir.Model, t *ir.Tool, report report) {
			if t.Annotations.ReadOnlyHint && t.Annotations.DestructiveHint {
				report(m.Places.Of(&t.Source.Annotations), "%s is both read-only and destructive", t.Name)
			}
		},
	},
	{
		id: "missing-hint", severity: diag.Warning, about: "an annotation left out",
		reason: "A hint that is left out takes the protocol's worst case: not read-only, destructive, not idempotent, open-world.",
		fix:    "State all four.",
		tool: func(m *ir.Model, t *ir.Tool, report report) {
			var missing []string
			a := &t.Source.Annotations
			for i, hint := range []*bool{&a.ReadOnlyHint, &a.DestructiveHint, &a.IdempotentHint, &a.OpenWorldHint} {
				if !m.Places.Has(hint) {
					missing = append(missing, ir.Hints[i])
				}
			}
			if len(missing) > 0 {
				report(m.Places.Of(&t.Source.Annotations), "%s does not state %s", t.Name, strings.Join(missing, ", "))
			}
		},
	},
	{
		id: "tool-name-style", severity: diag.Warning, about: "a name that is not snake_case",
		reason: "Clients join it to the server's name and rewrite what they dislike; lower-case letters, digits and _ come through all of them.",
		fix:    "Use snake_case.",
		tool: func(m *ir.Model, t *ir.Tool, report report) {
			if acceptedToolName.MatchString(t.Name) && !portableToolName.MatchString(t.Name) {
				report(m.Places.Of(&t.Source.Name), "the tool is called %q", t.Name)
			}
		},
	},
	{
		id: "name-length", severity: diag.Warning, about: "long server and tool names",
		reason: "Past 55 characters Cursor hides the tool, and Codex and Gemini CLI cut its name.",
		fix:    "Shorten either name.",
		tool: func(m *ir.Model, t *ir.Tool, report report) {
			if n := len(m.Catalog.Name) + len(t.Name); n > 55 {
				report(m.Places.Of(&t.Source.Name), "the names of the server and of %s have %d characters together", t.Name, n)
			}
		},
	},
	{
		id: "server-name", severity: diag.Warning, about: "an underscore in the server's name",
		reason: "Gemini CLI's policy rules split a tool's full name at the first one.",
		fix:    "Use - instead.",
		server: func(m *ir.Model, report report) {
			if strings.Contains(m.Catalog.Name, "_") {
				report(m.Places.Of(&m.Source.Name), "the server's name has an underscore")
			}
		},
	},
	{
		id: "tool-count", severity: diag.Warning, about: "more than 40 tools",
		reason: "Some clients stop at 40 tools, and every tool costs the model context.",
		fix:    "Merge tools, or have users choose with --toolsets.",
		server: func(m *ir.Model, report report) {
			count := 0
			for _, toolset := range m.Toolsets {
				count += len(toolset.Tools)
			}
			if count > 40 {
				report(m.Places.Of(&m.Source.Toolsets), "the server has %d tools", count)
			}
		},
	},
	{
		id: "instructions-length", severity: diag.Warning, about: "long instructions",
		reason: "Claude Code cuts a server's instructions at 2 KB.",
		fix:    "Move the detail to a resource or a tool's description.",
		server: func(m *ir.Model, report report) {
			size := len(m.Catalog.Instructions)
			for _, toolset := range m.Catalog.Toolsets {
				size += len(toolset.Instructions)
			}
			if size > 2048 {
				report(m.Places.Of(&m.Source.Instructions), "the instructions come to %d bytes with all toolsets on", size)
			}
		},
	},
	{
		id: "description-length", severity: diag.Warning, about: "a long description",
		reason: "Some clients cut a description at 1,024 characters.",
		fix:    "Shorten it, and move the rest to the properties or a resource.",
		tool: func(m *ir.Model, t *ir.Tool, report report) {
			if n := utf8.RuneCountInString(t.Description); n > 1024 {
				report(m.Places.Of(&t.Source.Description), "the description of %s has %d characters", t.Name, n)
			}
		},
	},
	{
		id: "schema-size", severity: diag.Warning, about: "a big input schema",
		reason: "Above 5,000 bytes Codex deletes the descriptions and then the structure, unless the codex profile shortens it first.",
		fix:    "Show a shorter form with x-advertise, or split the tool.",
		tool: func(m *ir.Model, t *ir.Tool, report report) {
			if n := len(t.InputSchema); n > 5000 {
				report(m.Places.Of(&t.Source.Input), "the input schema of %s has %d bytes", t.Name, n)
			}
		},
	},
	{
		id: "recursive-input", severity: diag.Warning, about: "a recursive input",
		reason: "Recursion is advertised through $ref, which the Gemini API and strict Claude tools refuse, and behind which some clients send objects as strings.",
		fix:    "Cut the recursion with x-advertise.",
		tool: func(m *ir.Model, t *ir.Tool, report report) {
			if defs := t.AdvertisedInput.Get("$defs"); defs != nil {
				report(m.Places.Of(&t.Source.Input), "the input of %s refers to %s", t.Name, strings.Join(defs.Keys(), ", "))
			}
		},
	},
	{
		id: "type-list", severity: diag.Warning, about: "a list of types in an input",
		reason: "Cursor refuses valid values for it, and the Gemini API the whole request.",
		fix:    "Give one type and make the property optional, or write anyOf.",
		schema: func(at place, report report) {
			if at.input && len(at.Value("type").Elements()) > 1 {
				report(at.Pos, "type is a list")
			}
		},
	},
	{
		id: "missing-type", severity: diag.Warning, about: "an input value with no type",
		reason: "Clients show such a value to the model as a string, or send it as one.",
		fix:    "Add type.",
		schema: func(at place, report report) {
			if at.input && at.value && at.depth > 0 && !at.Never && !at.Has("type", "oneOf", "anyOf", "const") {
				report(at.Pos, "this schema has no type")
			}
		},
	},
	{
		id: "undeclared-required", severity: diag.Warning, about: "a required name with no schema",
		reason: "VS Code deletes such a name, and the model is never told what to send for it.",
		fix:    "Declare it under properties, or correct its spelling.",
		schema: func(at place, report report) {
			for _, name := range at.Required() {
				if at.value && at.Property(name) == nil && !at.Has("oneOf", "anyOf") {
					report(at.Pos, "%q is required but not declared", name)
				}
			}
		},
	},
	{
		id: "property-name-style", severity: diag.Warning, about: "an unportable property name",
		reason: "The Gemini API takes only names of up to 64 letters, digits and _ that do not start with a digit.",
		fix:    "Rename the property.",
		schema: func(at place, report report) {
			for _, property := range at.Properties() {
				if at.input && !portablePropertyName.MatchString(property.Name) && (at.depth > 0 || acceptedPropertyName.MatchString(property.Name)) {
					report(property.Pos, "a property is called %q", property.Name)
				}
			}
		},
	},
	{
		id: "property-description", severity: diag.Warning, about: "an argument with no description",
		reason: "A model has to guess what it means.",
		fix:    "Describe it, with its unit and default.",
		schema: func(at place, report report) {
			for _, property := range at.Properties() {
				if at.input && at.depth == 0 && property.Schema.Shown().Text("description") == "" {
					report(property.Pos, "the argument %q has no description", property.Name)
				}
			}
		},
	},
	{
		id: "draft-keyword", severity: diag.Warning, about: "a keyword that is new in 2020-12",
		reason: "VS Code and Gemini CLI read schemas as draft-07, which lacks it.",
		fix:    "Say the rule in the description too, or keep to the keywords that both drafts have.",
		schema: func(at place, report report) {
			for _, keyword := range []string{"prefixItems", "dependentRequired", "dependentSchemas", "unevaluatedProperties", "unevaluatedItems", "minContains", "maxContains"} {
				if at.Has(keyword) {
					report(at.Get(keyword).Pos, "%s is new in JSON Schema 2020-12", keyword)
				}
			}
		},
	},
	{
		id: "invalid-default", severity: diag.Warning, about: "a default that breaks its schema",
		reason: "A model that sends the default is refused.",
		fix:    "Correct the default or the schema.",
		schema: func(at place, report report) {
			if value := at.Value("default"); value != nil {
				if faults := ir.Faults(at.Schema, value); len(faults) > 0 {
					report(value.Pos, "the default breaks its own schema: %s", faults[0])
				}
			}
		},
	},
	{
		id: "enum-type", severity: diag.Warning, about: "an enum value that the type rules out",
		reason: "It is advertised, and can never be sent.",
		fix:    "Put a string in quotes, or correct the type.",
		schema: func(at place, report report) {
			for _, value := range at.Value("enum").Elements() {
				if schema.KindOf(value)&at.Declared() != 0 {
					continue
				}
				if at.Declared()&schema.String != 0 && value.Kind != tree.Null && value.Kind < tree.Array {
					report(value.Pos, "%s is not a string; write %[1]q", value.Text)
				} else {
					report(value.Pos, "%s is not of type %s", value.JSON(), schema.Alternatives(at.Declared().Names()))
				}
			}
		},
	},
	{
		id: "invalid-bound", severity: diag.Warning, about: "a bound that is for another type, or above its maximum",
		reason: "Such a bound checks nothing, or refuses every value.",
		fix:    "Correct it: minimum is for a number, minLength for a string and minItems for a list.",
		schema: checkBounds,
	},
}
