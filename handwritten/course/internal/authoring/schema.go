package authoring

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

var errUncheckable = errors.New("the shape's schema cannot be used")

// validate checks a note's data against a course's own schema. Nothing that the schema refers to
// is loaded. This validator is used because it costs nothing at start-up.
func validate(schemaText, data string) error {
	if schemaText == "" {
		return nil
	}
	if mayLoop(schemaText) {
		return fmt.Errorf("%w: its references loop, or lead outside it", errUncheckable)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(schemaText), &schema); err != nil {
		return fmt.Errorf("%w: %w", errUncheckable, err)
	}
	if strings.Contains(schema.Schema, "draft-0") {
		schema.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		schema.Schema = ""
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return fmt.Errorf("%w: %w", errUncheckable, err)
	}
	var value any
	if err := json.Unmarshal([]byte(data), &value); err != nil {
		return errors.New("/data: it holds a number that is out of range")
	}
	if err := resolved.Validate(value); err != nil {
		return placeFault(err)
	}
	return nil
}

// placeFault turns the validator's "validating root: validating /properties/a: type: …" into "/data/a: type: …".
func placeFault(err error) error {
	at, message := "/data", err.Error()
	for strings.HasPrefix(message, "validating ") {
		var place string
		place, message, _ = strings.Cut(strings.TrimPrefix(message, "validating "), ": ")
		if strings.HasPrefix(place, "/properties/") {
			at = "/data" + strings.NewReplacer("/properties/", "/", "/items", "/*").Replace(place)
		}
	}
	return fmt.Errorf("%s: %s", at, words.Excerpt(message, 400))
}

// mayLoop reports whether a schema could come back to itself without moving into
// the data, which would overflow the validator's stack and so end the process.
func mayLoop(root string) bool {
	const open, closed = 1, 2
	state := map[string]int{}
	var loops func(schema gjson.Result) bool
	loops = func(schema gjson.Result) bool {
		if ref := schema.Get("$ref"); ref.Type == gjson.String && state[ref.Str] != closed {
			target, found := resolve(root, ref.Str)
			if !found || state[ref.Str] == open {
				return true
			}
			state[ref.Str] = open
			if loops(target) {
				return true
			}
			state[ref.Str] = closed
		}
		for _, inner := range appliedInPlace(schema) {
			if loops(inner) {
				return true
			}
		}
		return false
	}
	return anyObject(gjson.Parse(root), func(schema gjson.Result) bool {
		rebased := schema.Get("$id").Type == gjson.String && len(schema.Raw) < len(strings.TrimSpace(root))
		return rebased || schema.Get("$dynamicRef").Exists() || loops(schema)
	})
}

func appliedInPlace(schema gjson.Result) []gjson.Result {
	var inner []gjson.Result
	for keyword, value := range schema.ForEach {
		switch keyword.Str {
		case "not", "if", "then", "else":
			inner = append(inner, value)
		case "allOf", "anyOf", "oneOf", "dependentSchemas", "dependencies":
			for _, each := range value.ForEach {
				inner = append(inner, each)
			}
		}
	}
	return inner
}

func resolve(root, ref string) (gjson.Result, bool) {
	steps := strings.Split(ref, "/")
	target := gjson.Parse(root)
	for _, step := range steps[1:] {
		target = jsondoc.Member(target.Raw, strings.NewReplacer("~1", "/", "~0", "~").Replace(step))
	}
	return target, steps[0] == "#" && target.Exists() && !strings.Contains(ref, "%")
}

func anyObject(value gjson.Result, test func(gjson.Result) bool) bool {
	found := value.IsObject() && test(value)
	if value.Type == gjson.JSON {
		for _, inner := range value.ForEach {
			found = found || anyObject(inner, test)
		}
	}
	return found
}
