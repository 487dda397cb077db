package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Check refuses a config that its class, a known one, would not read as written.
// Faults and warnings are placed under the JSON Pointer at. Nothing is repaired,
// because the text is stored as it came and other programs read it.
func Check(className, text, at string) (warnings []string, err error) {
	if len(text) > spec.LimitConfigBytes {
		return nil, fmt.Errorf("%s: the config has %d bytes, and the limit is %d", at, len(text), spec.LimitConfigBytes)
	}
	class, _ := Class(className)
	warnings, err = check(class, text)
	if err != nil {
		return nil, fmt.Errorf("%s\n%s", place(err, at), rightShape(class))
	}
	for i, warning := range warnings {
		warnings[i] = under(at, warning)
	}
	return warnings, nil
}

func check(class catalog.Variant, text string) ([]string, error) {
	if IsBlank(text) {
		return nil, nil
	}
	value, err := decode(text)
	if err != nil {
		return nil, err
	}
	if unknown := onlyUnknownKeys(class, text); unknown != "" {
		return nil, fmt.Errorf("%s reads none of the keys %s, so the config would do nothing", class.Name, unknown)
	}
	config, warnings, err := parse(class.Name, value, codec.Options{})
	if err != nil {
		return nil, err
	}
	if _, ok := config.(*spec.InterferenceMitigatorConfig); ok {
		if i := firstUnreadableSet(gjson.Parse(jsondoc.Of(value))); i >= 0 {
			return nil, fmt.Errorf("/interferenceSets/%d: the sets must be all objects or all bare lists", i)
		}
	}
	for i, warning := range warnings {
		warnings[i] += properPlace(class, warning)
	}
	if repeated := repeatedKeys(gjson.Parse(text)); repeated != nil {
		warnings = append(warnings, "only the last value counts for a key that is given twice in one object: "+words.List(words.Distinct(repeated)))
	}
	return warnings, nil
}

// properPlace adds to the warning of an unknown key where the class does read a key of that name.
func properPlace(class catalog.Variant, warning string) string {
	pointer, _, _ := strings.Cut(warning, ": ")
	key := pointer[strings.LastIndexByte(pointer, '/')+1:]
	for _, field := range class.Fields {
		if field.Name == key || strings.HasSuffix(field.Name, "."+key) {
			return "; it has an effect only as " + field.Name
		}
	}
	return ""
}

func repeatedKeys(value gjson.Result) (repeated []string) {
	if value.Type != gjson.JSON {
		return nil
	}
	seen := map[string]bool{}
	for key, member := range value.ForEach {
		if value.IsObject() && seen[key.Str] {
			repeated = append(repeated, key.Str)
		}
		seen[key.Str], repeated = true, append(repeated, repeatedKeys(member)...)
	}
	return repeated
}

// IsBlank reports whether a config is left out or {}, which gives any class its defaults.
func IsBlank(text string) bool {
	return strings.TrimSpace(text) == "" || (jsondoc.IsObject(text) && len(jsondoc.Fields(text)) == 0)
}

// decode reads JSON text without its null members, which vue-skuilder takes as absent.
func decode(text string) (any, error) {
	if jsondoc.Depth(text) > codec.MaxDepth {
		return nil, fmt.Errorf("the config nests deeper than %d levels", codec.MaxDepth)
	}
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("not JSON at byte %d: %w", syntax.Offset, err)
		}
		return nil, errors.New("the config holds a number that is out of range")
	}
	dropNulls(value, "")
	return value, nil
}

func dropNulls(value any, key string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropNulls(item, "")
		}
	case map[string]any:
		for name, member := range value {
			// A gate's list is the one value that has no default.
			if member == nil && key != "prerequisites" {
				delete(value, name)
			}
			dropNulls(member, name)
		}
	}
}

func parse(class string, value any, opts codec.Options) (spec.StrategyClassConfig, []string, error) {
	return spec.ParseStrategyClassConfig(spec.StrategyClass(class), []byte(jsondoc.Of(value)), opts)
}

// onlyUnknownKeys lists an object config's keys if its class reads none of them.
func onlyUnknownKeys(class catalog.Variant, text string) string {
	if takesArray(class) {
		return ""
	}
	known := fieldNames(class)
	var keys []string
	for _, field := range jsondoc.Fields(text) {
		if slices.Contains(known, field.Name) {
			return ""
		}
		keys = append(keys, field.Name)
	}
	return words.ListWith(keys, func(key string) string { return words.Suggest(key, known) })
}

func takesArray(class catalog.Variant) bool {
	return gjson.Get(string(class.Schema), "type").Str == "array"
}

// fieldNames returns a config's top-level keys. The field table also has the paths of nested ones.
func fieldNames(class catalog.Variant) []string {
	var names []string
	for _, field := range class.Fields {
		if !strings.ContainsAny(field.Name, ".[") {
			names = append(names, field.Name)
		}
	}
	return names
}

func rightShape(class catalog.Variant) string {
	switch {
	case takesArray(class):
		return fmt.Sprintf("A config for %s is an array, like %s", class.Name, class.Examples[0])
	case len(class.Fields) == 0:
		return fmt.Sprintf("%s has no config: leave serializedData out", class.Name)
	}
	return fmt.Sprintf("A config for %s looks like %s, and may have %s. strategies://schema/%[1]s has its schema",
		class.Name, class.Examples[0], strings.Join(fieldNames(class), ", "))
}

// place puts each line of an error under a pointer.
func place(err error, at string) string {
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		lines[i] = under(at, line)
	}
	return strings.Join(lines, "\n")
}

func under(at, message string) string {
	if strings.HasPrefix(message, "/") {
		return at + message
	}
	return at + ": " + message
}
