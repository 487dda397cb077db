package schema

import (
	"fmt"
	"slices"
	"strings"
)

// Describe says in words what a schema allows, as in "an integer from 1 to 5".
func (s *Schema) Describe() string { return s.describe(2) }

func (s *Schema) describe(depth int) string {
	s = s.Flat()
	if s.Never {
		return "no value"
	}
	if values, listed := s.Values(); listed {
		var texts []string
		for _, value := range values {
			texts = append(texts, value.JSON())
		}
		if len(texts) == 1 {
			return texts[0]
		}
		return "one of " + strings.Join(texts, ", ")
	}
	var parts []string
	if branches := slices.Concat(s.Get("oneOf").List, s.Get("anyOf").List); len(branches) > 0 && len(branches) <= 5 && !s.Has("properties") {
		for _, branch := range branches {
			parts = append(parts, branch.describe(depth))
		}
		return Alternatives(slices.Compact(parts))
	}
	kinds := s.Kinds()
	if kinds == Any {
		// With no type, the keywords that are there say what kind of value is meant.
		kinds = 0
		for _, keyword := range s.Keywords {
			if keyword.Asserts() {
				kinds |= keywords[keyword.Name].applies
			}
		}
	}
	for _, kind := range kinds.Split() {
		parts = append(parts, s.describeKind(kind, depth))
	}
	if len(parts) == 0 {
		return "any value"
	}
	return Alternatives(parts)
}

// Distinguish is [Schema.Describe] for one of several alternatives: it adds what tells an object from its siblings.
func (s *Schema) Distinguish() string {
	s = s.Flat()
	for _, property := range s.Properties() {
		if _, listed := property.Schema.Flat().Values(); listed {
			return fmt.Sprintf("%s whose %s is %s", s.Describe(), property.Name, property.Schema.Describe())
		}
	}
	branches := slices.Concat(s.Get("oneOf").List, s.Get("anyOf").List)
	switch {
	case len(branches) > 0 && s.Kinds() == Object && !s.Has("properties"):
		var parts []string
		for _, branch := range branches {
			parts = append(parts, branch.Distinguish())
		}
		return Alternatives(slices.Compact(parts))
	case s.Describe() == "an object" && len(s.Properties()) > 0:
		return "an object that may have " + s.Properties()[0].Name
	}
	return s.Describe()
}

// Alternatives joins phrases with commas and a last "or".
func Alternatives(phrases []string) string {
	if last := len(phrases) - 1; last > 0 {
		return strings.Join(phrases[:last], ", ") + " or " + phrases[last]
	}
	return strings.Join(phrases, "")
}

func (s *Schema) describeKind(kind Kinds, depth int) string {
	switch kind {
	case Null:
		return "null"
	case Boolean:
		return "true or false"
	case String:
		text := "a string" + s.describeCount("minLength", "maxLength", "character")
		if s.Has("format") {
			text += " in the format " + s.Text("format")
		}
		if s.Has("pattern") {
			text += " that matches " + s.Text("pattern")
		}
		return text
	case Array:
		text := "an array" + s.describeCount("minItems", "maxItems", "item")
		if items := s.Get("items").Sub; items != nil && depth > 0 && items.Flat().Asserts() {
			text += " (each " + items.describe(depth-1) + ")"
		}
		return text
	case Object:
		if values := s.Get("additionalProperties").Sub; values != nil && !s.Has("properties") && !s.Closed() && depth > 0 && values.Flat().Asserts() {
			return "a map (each value " + values.describe(depth-1) + ")"
		}
		if required := s.Required(); len(required) > 0 && len(required) <= 10 {
			return "an object with " + strings.Join(required, ", ")
		}
		return "an object"
	}
	return s.DescribeRange(kind)
}

// DescribeRange describes the numbers or integers that a flat schema's bounds allow.
func (s *Schema) DescribeRange(kind Kinds) string {
	text := article(kind.Names()[0])
	if s.Has("minimum") && s.Has("maximum") && !s.Has("exclusiveMinimum", "exclusiveMaximum") {
		return fmt.Sprintf("%s from %s to %s", text, s.Text("minimum"), s.Text("maximum"))
	}
	separator := " "
	for _, bound := range [][2]string{{"minimum", "at least"}, {"exclusiveMinimum", "above"}, {"maximum", "at most"}, {"exclusiveMaximum", "below"}} {
		if s.Has(bound[0]) {
			if separator == " " && strings.HasPrefix(bound[1], "at ") {
				separator = " of "
			}
			text, separator = text+separator+bound[1]+" "+s.Text(bound[0]), " and "
		}
	}
	return text
}

func (s *Schema) describeCount(minKeyword, maxKeyword, noun string) string {
	least, most := s.Count(minKeyword, 0), s.Count(maxKeyword, -1)
	if most != 1 && (most >= 0 || least != 1) {
		noun += "s"
	}
	switch {
	case most < 0 && least == 0:
		return ""
	case most < 0:
		return fmt.Sprintf(" of at least %d %s", least, noun)
	case least == most:
		return fmt.Sprintf(" of %d %s", least, noun)
	case least == 0:
		return fmt.Sprintf(" of at most %d %s", most, noun)
	}
	return fmt.Sprintf(" of %d to %d %s", least, most, noun)
}

func article(noun string) string {
	if strings.ContainsRune("aeiou", rune(noun[0])) {
		return "an " + noun
	}
	return "a " + noun
}
