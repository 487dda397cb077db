package conformance

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// oddities are values of every type, and those that garbling clients send.
var oddities = []any{
	nil, true, false, "", "text", "5", "true", "null", "[]", "{}", strings.Repeat("long ", 300),
	json.Number("0"), json.Number("-1"), json.Number("1.0"), json.Number("1e2"), json.Number("0.5"), json.Number("-1e12"),
	[]any{}, []any{nil}, []any{"a", "a"}, object{}, object{"zq": json.Number("1")},
}

// mutate returns a copy of value with one change somewhere in it.
func (s *sampler) mutate(value any) any {
	switch value := value.(type) {
	case object:
		return s.mutateObject(maps.Clone(value))
	case []any:
		if len(value) > 0 {
			return s.mutateArray(slices.Clone(value))
		}
	case json.Number:
		if n, err := value.Float64(); err == nil && n > -1e9 && n < 1e9 && s.random.IntN(2) == 0 {
			return json.Number(strconv.FormatFloat(n+pick(s, []float64{-1, -0.5, 0.5, 1}), 'f', 4, 64))
		}
	case string:
		if s.random.IntN(3) == 0 {
			return value + "x"
		}
	}
	if s.random.IntN(4) == 0 {
		return string(marshal(value))
	}
	return pick(s, oddities)
}

func (s *sampler) mutateObject(value object) any {
	choice := s.random.IntN(10)
	if choice == 0 || len(value) == 0 {
		value["zqUnexpected"] = pick(s, oddities)
		return value
	}
	switch key := pick(s, slices.Sorted(maps.Keys(value))); choice {
	case 1:
		delete(value, key)
	case 2:
		value[key] = string(marshal(value[key]))
	case 3:
		value[key] = pick(s, oddities)
	default:
		value[key] = s.mutate(value[key])
	}
	return value
}

func (s *sampler) mutateArray(value []any) any {
	switch i := s.random.IntN(len(value)); s.random.IntN(5) {
	case 0:
		return slices.Delete(value, i, i+1)
	case 1:
		return append(value, value[i])
	default:
		value[i] = s.mutate(value[i])
		return value
	}
}
