package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/dynamic"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/generated/content"
	"github.com/tenon/tenon/generated/shared"
)

type object = map[string]any

// clientRules restate what each client is known to take, apart from the profiles' own data.
var clientRules = map[string]struct {
	keywords  string
	maxBytes  int
	typeLists bool
}{
	"codex":         {"type description enum items minItems properties required additionalProperties anyOf oneOf allOf $ref $defs", 5000, true},
	"openai-strict": {"type description enum items minItems maxItems properties required additionalProperties anyOf $ref $defs minimum maximum exclusiveMinimum exclusiveMaximum multipleOf pattern format", 120_000, true},
	"gemini":        {"type nullable enum format title description default anyOf items properties required pattern minimum maximum minLength maxLength minItems maxItems minProperties maxProperties", 1 << 20, false},
	"cursor":        {"", 1 << 20, false},
}

func advertised(t *testing.T, session *runtimetest.Session) map[string]json.RawMessage {
	result, err := session.Request(t.Context(), "tools/list", nil)
	var list struct {
		Tools []struct {
			Name        string
			InputSchema json.RawMessage
		}
	}
	if err != nil || json.Unmarshal(result, &list) != nil || len(list.Tools) == 0 {
		t.Fatalf("tools/list: %v", err)
	}
	schemas := map[string]json.RawMessage{}
	for _, tool := range list.Tools {
		schemas[tool.Name] = tool.InputSchema
	}
	return schemas
}

func TestEveryToolKeepsEachProfilesRules(t *testing.T) {
	for profile, rules := range clientRules {
		schemas := advertised(t, runtimetest.Start(t, server(), "--profile", profile))
		for name, text := range schemas {
			var root object
			if err := json.Unmarshal(text, &root); err != nil || root["type"] != "object" || root["properties"] == nil || root["anyOf"] != nil || root["oneOf"] != nil {
				t.Errorf("%s, %s: the root is not a plain object: %.200s", profile, name, text)
			}
			if len(text) > rules.maxBytes || len(content.Server.Name+name) > 55 {
				t.Errorf("%s, %s: %d bytes, or too long a name", profile, name, len(text))
			}
			eachSchema(root, 0, func(schema object, depth int) {
				if fault := faultIn(profile, schema, depth); fault != "" {
					t.Errorf("%s, %s: %s in %.200v", profile, name, fault, schema)
				}
			})
		}
		for _, toolset := range content.Server.Toolsets {
			for _, tool := range toolset.Tools {
				form := &dynamic.Schema{Source: string(schemas[tool.Name])}
				for _, example := range tool.Examples {
					// Strict mode has the model send null for all that it leaves out.
					if faults := form.Validate([]byte(example.Input)); form.Compile() != nil || (len(faults) > 0 && profile != "openai-strict") {
						t.Errorf("%s, %s: an example does not fit: %v", profile, tool.Name, faults)
					}
				}
			}
		}
	}
}

func eachSchema(value any, depth int, visit func(object, int)) {
	schema, ok := value.(object)
	if !ok {
		return
	}
	visit(schema, depth)
	eachSchema(schema["items"], depth, visit)
	eachSchema(schema["additionalProperties"], depth+1, visit)
	for _, keyword := range []string{"properties", "$defs"} {
		named, _ := schema[keyword].(object)
		for _, sub := range named {
			eachSchema(sub, depth+1, visit)
		}
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		branches, _ := schema[keyword].([]any)
		for _, sub := range branches {
			eachSchema(sub, depth, visit)
		}
	}
}

func faultIn(profile string, schema object, depth int) string {
	rules := clientRules[profile]
	for keyword := range maps.Keys(schema) {
		if rules.keywords != "" && !slices.Contains(strings.Fields(rules.keywords), keyword) {
			return "the keyword " + keyword
		}
	}
	_, isList := schema["type"].([]any)
	properties, _ := schema["properties"].(object)
	required, _ := schema["required"].([]any)
	values, _ := schema["enum"].([]any)
	switch {
	case isList && !rules.typeLists:
		return "a list of types"
	case schema["type"] == nil && schema["anyOf"] == nil && schema["$ref"] == nil:
		return "no type"
	case schema["type"] == "array" && schema["items"] == nil:
		return "no items"
	case profile == "gemini" && len(values) > 0 && schema["type"] != "string":
		return "an enum that is not of strings"
	case profile == "openai-strict" && schema["type"] == "object" && (schema["additionalProperties"] != false || len(required) != len(properties) || depth >= 10):
		return "an open, optional or too deep object"
	}
	return ""
}

func TestEveryCommandCanBeFoundAndSentUnderCodex(t *testing.T) {
	session := runtimetest.Start(t, server(), "--profile", "codex")
	form := &dynamic.Schema{Source: string(advertised(t, session)["send_universe_command"])}
	listed, err := session.CallTool(t.Context(), "list_universe_commands", []byte(`{"universeId":"sol"}`))
	if err != nil || len(shared.CommandVariants) != 25 {
		t.Fatal(err)
	}
	for _, command := range shared.CommandVariants {
		arguments := []byte(`{"universeId":"sol","command":` + command.Examples[0] + `}`)
		if !strings.Contains(form.Source, `"`+command.Name+`"`) || !strings.Contains(string(listed.Structured), `"type":"`+command.Name+`"`) {
			t.Errorf("%s cannot be discovered", command.Name)
		}
		if faults := form.Validate(arguments); len(faults) > 0 {
			t.Errorf("%s does not fit the advertised schema: %v", command.Name, faults)
		}
	}
}
