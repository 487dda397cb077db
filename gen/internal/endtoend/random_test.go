package endtoend

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
)

var (
	randomSeed  = flag.Uint64("seed", 1, "the seed of TestRandomSchemas")
	randomTools = flag.Int("tools", 25, "how many tools TestRandomSchemas makes")
)

// onceWrong are properties that the generator has failed on.
var onceWrong = []string{
	`{"anyOf":[{"type":"null"},{"type":["null","string"]}]}`,
	`{"oneOf":[{"type":"null"},{"type":["null","string"]}]}`,
	`{"anyOf":[{"type":"null"},{"type":"null"},{"type":"string"}]}`,
	`{"anyOf":[{"type":["null","object"],"properties":{"a":{"type":"integer"}}},{"type":"integer"},{"type":"null"}]}`,
}

// TestRandomSchemas imports and compiles schemas that nobody wrote. Their generated
// tests then hold each decoder against the validators.
func TestRandomSchemas(t *testing.T) {
	var tools []object
	add := func(input object) {
		tools = append(tools, object{"name": fmt.Sprint("t", len(tools)), "description": "Random.", "inputSchema": input})
	}
	for _, property := range onceWrong {
		add(object{"type": "object", "required": []string{"a"}, "properties": object{"a": json.RawMessage(property), "b": json.RawMessage(property)}})
	}
	random := rand.New(rand.NewPCG(*randomSeed, 0))
	for range *randomTools {
		add(inventor{Rand: random}.root())
	}
	text, err := json.Marshal(object{"tools": tools})
	if err != nil {
		t.Fatal(err)
	}
	p := newProject(t)
	p.write("tools.json", string(text))
	p.tenongen("import", filepath.Join(p.dir, "tools.json"), "--toolset", "random")
	p.tenongen("generate")
	p.run("go", slices.Concat([]string{"test"}, quickly, []string{"./generated/random"})...)
}

type object = map[string]any

// awkwardNames collide in Go, with each other or with what is generated, or need escaping.
var awkwardNames = []string{
	"a", "b", "type", "id", "ID", "user_id", "userId", "user-id", "$ref", "1st", "+", "-", "func", "Extra", "MarshalJSON",
	"名前", "x.y", "a/b", "~", "_", "properties", "items", "aOrDefault", "", "a b", `q"q`, `b\s`, "%s", "`",
}

type inventor struct {
	*rand.Rand
	defs []string
}

func (in inventor) pick(values ...any) any { return values[in.IntN(len(values))] }

func (in inventor) names(count int) []string {
	names := []string{}
	for _, i := range in.Perm(len(awkwardNames))[:count] {
		names = append(names, awkwardNames[i])
	}
	return names
}

// sometimes adds each pair of a keyword and its value, one time in four.
func (in inventor) sometimes(s object, pairs ...any) object {
	for pair := range slices.Chunk(pairs, 2) {
		if in.IntN(4) == 0 {
			s[pair[0].(string)] = pair[1]
		}
	}
	return s
}

func (in inventor) root() object {
	in.defs = []string{"Node", "node", "Client"}[:in.IntN(4)]
	s, defs := in.object(3), object{}
	for _, name := range in.defs {
		list := object{"type": "array", "items": object{"$ref": "#/$defs/" + name}}
		defs[name] = in.pick(in.object(2), in.object(2), object{"anyOf": []any{inventor{Rand: in.Rand}.schema(1), list}})
	}
	if len(defs) > 0 {
		s["$defs"] = defs
	}
	return s
}

func (in inventor) schema(depth int) object {
	var s object
	if depth <= 0 || in.IntN(5) < 2 {
		s = in.leaf()
	} else {
		s = in.compound(depth)
	}
	if kind, typed := s["type"].(string); typed && in.IntN(5) == 0 {
		s["type"] = slices.Compact([]any{kind, in.pick("null", "null", "string", "integer", "array")})
	}
	return in.sometimes(s, "description", in.pick("*/ x", "a\nb", "`q`", "| x |", "\u2028"))
}

func (in inventor) leaf() object {
	switch in.IntN(8) {
	case 0, 1:
		return in.sometimes(object{"type": "string"}, "minLength", in.IntN(3), "maxLength", 2+in.IntN(7), "default", "ab",
			"pattern", in.pick("^a", "b$", "^[a-z]+$", `\d`, "^.{0,3}$"))
	case 2, 3:
		return in.sometimes(object{"type": in.pick("integer", "number")}, "default", 2, "multipleOf", in.pick(2, 0.5, 3),
			in.pick("minimum", "exclusiveMinimum"), in.pick(0, -1.5, -1e30), in.pick("maximum", "exclusiveMaximum"), in.pick(5, 7.5, int64(1<<53+1), 1e30))
	case 4:
		return in.sometimes(object{"enum": in.names(1 + in.IntN(4))}, "type", "string")
	case 5, 6:
		if len(in.defs) > 0 {
			return object{"$ref": "#/$defs/" + in.defs[in.IntN(len(in.defs))]}
		}
	}
	return in.pick(object{}, object{"type": "boolean"}, object{"type": "null"}, object{"enum": []any{nil, 1, "a"}},
		object{"const": in.pick(nil, true, 2.5, "", []any{1}, object{"a": 1})}).(object)
}

func (in inventor) compound(depth int) object {
	sub := func() object { return in.schema(depth - 1) }
	either := in.pick("oneOf", "anyOf").(string)
	switch in.IntN(12) {
	case 0, 1:
		return in.sometimes(object{"type": "array", "items": sub()}, "minItems", 1, "maxItems", 3, "uniqueItems", true,
			"prefixItems", []any{sub()}, "contains", sub(), "default", []any{})
	case 2:
		var variants []any
		for _, tag := range in.names(1 + in.IntN(3)) {
			variant := in.object(depth)
			variant["properties"].(object)["kind"] = object{"const": tag}
			variant["required"] = append(variant["required"].([]string), "kind")
			variants = append(variants, variant)
		}
		return object{either: variants}
	case 3:
		return object{either: []any{sub(), sub(), sub()}[:1+in.IntN(3)]}
	case 4:
		return object{either: []any{sub(), object{"type": "null"}}}
	case 5:
		return object{"allOf": []any{in.object(depth), in.pick(in.object(depth), sub())}}
	case 6:
		return in.pick(object{"not": sub()}, in.sometimes(object{"if": sub(), "then": sub()}, "else", sub())).(object)
	}
	return in.object(depth)
}

func (in inventor) object(depth int) object {
	names, properties := in.names(in.IntN(5)), object{}
	for _, name := range names {
		properties[name] = in.schema(depth - 1)
	}
	s := object{"type": "object", "properties": properties, "required": slices.Clone(names[:in.IntN(len(names)/2+1)])}
	in.sometimes(s, "additionalProperties", in.pick(false, false, in.schema(depth-1)))
	if len(names) > 1 && in.IntN(3) == 0 {
		in.sometimes(s, "patternProperties", object{"^a": in.schema(depth - 1)}, "propertyNames", object{"maxLength": 6},
			"minProperties", 1, "unevaluatedProperties", false, "dependentRequired", object{names[0]: names[1:2]},
			"oneOf", []any{object{"required": names[:1]}, object{"required": names[1:2]}})
	}
	return s
}
