package config

import (
	"github.com/tidwall/gjson"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

// Essence returns a text that is the same for configs of a class that differ only in
// spelling, in keys that it does not read, or in defaults that are written out.
func Essence(className string, config spec.StrategyClassConfig) string {
	class, _ := Class(className)
	// A gate's minCount means more when it is given, even at its default.
	keepDefaults := className == string(spec.StrategyClassHierarchyDefinition)
	return jsondoc.Canonical(essence(gjson.Parse(jsondoc.Of(config)), gjson.Parse(string(class.Schema)), keepDefaults))
}

func essence(value, schema gjson.Result, keepDefaults bool) string {
	if value.IsArray() {
		var items []string
		for _, item := range value.ForEach {
			items = append(items, essence(item, schema.Get("items"), keepDefaults))
		}
		return jsondoc.Array(items...)
	}
	if !value.IsObject() {
		return value.Raw
	}
	if variant := schema.Get(`oneOf.#(type=="object")`); variant.Exists() {
		schema = variant
	}
	var fields []jsondoc.Field
	for name, member := range value.ForEach {
		rule := jsondoc.Member(schema.Get("properties").Raw, name.Str)
		if !rule.Exists() {
			rule = schema.Get("additionalProperties")
		}
		if !rule.IsObject() {
			continue
		}
		text := essence(member, rule, keepDefaults)
		if text != "{}" && text != "[]" && (keepDefaults || !jsondoc.Equal(text, rule.Get("default").Raw)) {
			fields = append(fields, jsondoc.Field{Name: name.Str, Value: text})
		}
	}
	return jsondoc.Object(fields...)
}
