package engine

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/internal/wire"
)

const warningsKey = "warnings"

// warn gives a tool's result the warnings about its arguments that it does not list.
func (c *Call) warn(r *Result) {
	for _, warning := range c.job.Warnings {
		// A handler may have listed it, from runtime.Warnings.
		if !bytes.Contains(r.Structured, wire.AppendString(nil, []byte(warning))) {
			r.Warnings = append(r.Warnings, warning)
		}
	}
	// Most clients show a model only the structured result. The command line has standard error.
	if r.Warnings != nil && c.engine.Transport != CommandLine && hasRoomForWarnings(c.engine.tools[c.info.Name].definition.OutputSchema) {
		r.Structured = withWarnings(r.Structured, r.Warnings)
	}
}

// openKeywords cannot refuse a member that a schema does not name.
var openKeywords = []string{"$schema", "$defs", "type", "title", "description", "examples", "properties", "required"}

// hasRoomForWarnings reports whether a schema is of a record that stays valid with one more member.
func hasRoomForWarnings(schema catalog.JSON) bool {
	open, isRecord := true, false
	wire.Members([]byte(schema), func(key, value []byte) {
		switch keyword := string(key); keyword {
		case "properties":
			isRecord = wire.Member(value, warningsKey) == nil
		case "additionalProperties":
			open = open && string(value) == "true"
		default:
			open = open && slices.Contains(openKeywords, keyword)
		}
	})
	return open && isRecord
}

// withWarnings returns a copy of an object with a last member that lists the warnings, unless its name is taken.
func withWarnings(object json.RawMessage, warnings []string) json.RawMessage {
	separator, taken := "", false
	if !wire.Members(object, func(key, _ []byte) { separator, taken = ",", taken || string(key) == warningsKey }) || taken {
		return object
	}
	list, _ := json.Marshal(warnings) // only strings
	return slices.Concat(object[:bytes.LastIndexByte(object, '}')], []byte(separator+`"`+warningsKey+`":`), list, []byte("}"))
}
