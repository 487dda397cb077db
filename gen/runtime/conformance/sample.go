package conformance

import (
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
)

// object is a JSON object of any shape: a schema, or a value under test.
type object = map[string]any

// sampler makes values that are mostly valid, and spoils them. The validators, not it, say which are.
type sampler struct {
	root   any
	random *rand.Rand
}

func newSampler(schema string, random *rand.Rand) *sampler {
	return &sampler{root: parse(schema), random: random}
}

func parse(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		panic(err) // the generator wrote it
	}
	return value
}

func pick[T any](s *sampler, values []T) T { return values[s.random.IntN(len(values))] }

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

func members(value any) object {
	m, _ := value.(object)
	return m
}

func number(value any, absent float64) float64 {
	if n, ok := value.(json.Number); ok {
		absent, _ = n.Float64()
	}
	return absent
}

// gather joins a schema, its parts and one of its alternatives, roughly.
func (s *sampler) gather(into object, schema any) {
	own := members(schema)
	parts := slices.Clone(list(own["allOf"]))
	if ref, ok := own["$ref"].(string); ok {
		parts = append(parts, members(members(s.root)["$defs"])[strings.TrimPrefix(ref, "#/$defs/")])
	}
	for _, keyword := range []string{"oneOf", "anyOf"} {
		if branches := list(own[keyword]); len(branches) > 0 {
			parts = append(parts, pick(s, branches))
		}
	}
	for _, part := range parts {
		s.gather(into, part)
	}
	for keyword, value := range own {
		switch keyword {
		case "required":
			into[keyword] = slices.Concat(list(into[keyword]), list(value))
		case "properties":
			joined := object{}
			maps.Copy(joined, members(into[keyword]))
			for name, property := range members(value) {
				joined[name] = object{"allOf": []any{joined[name], property}}
			}
			into[keyword] = joined
		default:
			into[keyword] = value
		}
	}
}

func (s *sampler) sample(source any, depth int) any {
	schema := object{}
	s.gather(schema, source)
	if value, ok := schema["const"]; ok {
		return value
	}
	if values := list(schema["enum"]); len(values) > 0 {
		return pick(s, values)
	}
	kind := schema["type"]
	if kinds := list(kind); kinds != nil {
		kind = pick(s, kinds)
	}
	switch {
	case depth > 12:
		return nil
	case kind == "object" || (kind == nil && schema["properties"] != nil):
		return s.object(schema, depth)
	case kind == "array":
		return s.array(schema, depth)
	case kind == "string":
		return s.text(schema)
	case kind == "number" || kind == "integer":
		return s.number(schema, kind == "integer")
	case kind == "boolean":
		return s.random.IntN(2) == 0
	case kind == "null":
		return nil
	}
	return pick(s, oddities)
}

func (s *sampler) object(schema object, depth int) any {
	value, properties := object{}, members(schema["properties"])
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if slices.Contains(list(schema["required"]), any(name)) || s.random.IntN(2+depth*depth) == 0 {
			value[name] = s.sample(properties[name], depth+1)
		}
	}
	if additional := members(schema["additionalProperties"]); additional != nil {
		for range s.count(schema["minProperties"], schema["maxProperties"], depth) {
			key, _ := s.sample(object{"type": "string", "allOf": []any{schema["propertyNames"]}}, depth+1).(string)
			value[key] = s.sample(additional, depth+1)
		}
	}
	return value
}

func (s *sampler) count(least, most any, depth int) int {
	return int(min(number(least, 0)+float64(s.random.IntN(max(1, 3-depth/2))), number(most, math.MaxInt32), 300))
}

func (s *sampler) array(schema object, depth int) any {
	items := []any{}
	for _, item := range list(schema["prefixItems"]) {
		items = append(items, s.sample(item, depth+1))
	}
	for n := s.count(schema["minItems"], schema["maxItems"], depth); len(items) < n; {
		items = append(items, s.sample(schema["items"], depth+1))
	}
	return items
}

// number favours the bounds, and keeps to digits that a float64 holds exactly.
func (s *sampler) number(schema object, integer bool) any {
	least := max(number(schema["minimum"], number(schema["exclusiveMinimum"], -1000)), -1e9)
	most := min(number(schema["maximum"], number(schema["exclusiveMaximum"], least+2000)), 1e9)
	if _, bounded := schema["minimum"]; !bounded && least > most {
		least = most - 1000
	}
	n := least + (most-least)*pick(s, []float64{0, 0.25, 0.5, 0.5, 0.75, 1})
	if step := number(schema["multipleOf"], 0); step > 0 {
		n = math.Round(n/step) * step
	}
	if integer {
		n = math.Ceil(n)
	}
	return json.Number(strconv.FormatFloat(math.Round(n*1e4)/1e4, 'f', -1, 64))
}

func (s *sampler) text(schema object) any {
	if format, ok := schema["format"].(string); ok {
		if _, example := codec.HasFormat("", format); example != "" {
			return example
		}
	}
	if pattern, ok := schema["pattern"].(string); ok {
		if re, err := syntax.Parse(pattern, syntax.Perl); err == nil {
			return s.matching(re)
		}
	}
	runes := make([]rune, max(s.count(schema["minLength"], schema["maxLength"], 0), int(min(4, number(schema["maxLength"], 4)))))
	for i := range runes {
		runes[i] = pick(s, []rune(`abcXYZ 019"\é😀`))
	}
	return string(runes)
}

func (s *sampler) matching(re *syntax.Regexp) string {
	repeats := 1
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpCharClass:
		if len(re.Rune) == 0 {
			return ""
		}
		i := 2 * s.random.IntN(len(re.Rune)/2)
		return string(min(max(re.Rune[i], '!'), re.Rune[i+1]))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpAlternate:
		return s.matching(pick(s, re.Sub))
	case syntax.OpStar, syntax.OpQuest:
		repeats = s.random.IntN(2)
	case syntax.OpRepeat:
		repeats = re.Min
	}
	var text strings.Builder
	for range repeats {
		for _, sub := range re.Sub {
			text.WriteString(s.matching(sub))
		}
	}
	return text.String()
}
