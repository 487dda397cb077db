package authoring

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// mergeData sets the given fields in a note's data, a list of {name, data}, and checks the outcome.
func mergeData(course *content.Course, shape content.Shape, stored string, given json.RawMessage) (data string, warnings []string, err error) {
	text, names := asObject(jsonText(given)), course.FieldNames(shape)
	if len(text) > spec.LimitCardBytes {
		return "", nil, fmt.Errorf("/data: it has %d bytes, and the limit is %d", len(text), spec.LimitCardBytes)
	}
	if !jsondoc.IsObject(text) {
		return "", nil, fmt.Errorf("/data: found %s, but it must be an object of the shape's fields. %s", words.Quote(text), shapeHint(shape, names))
	}
	fields := jsondoc.Fields(jsondoc.Compact(text))
	if unknown := unknownFields(fields, names); unknown != "" {
		problem := fmt.Sprintf("/data: %s has no field %s", shape.Name, unknown)
		if closed(shape.CheckedSchema()) {
			return "", nil, fmt.Errorf("%s. %s", problem, shapeHint(shape, names))
		}
		warnings = append(warnings, problem+"; it was kept")
	}
	entries := entriesOf(stored)
	if entries == nil {
		for _, name := range names {
			entries = append(entries, blankEntry(name))
		}
	}
	entries = setEntries(entries, fields)
	switch err := validate(shape.CheckedSchema(), valuesOf(entries, names, shape)); {
	case errors.Is(err, errUncheckable):
		warnings = append(warnings, "/data was not checked: "+err.Error())
	case err != nil:
		return "", nil, fmt.Errorf("%w. %s", err, shapeHint(shape, names))
	}
	return jsondoc.Array(entries...), warnings, nil
}

// asObject takes data in the form that cards:// shows, a list of {name, data}. It leaves any other text alone.
func asObject(text string) string {
	if !jsondoc.Valid(text) || !gjson.Parse(text).IsArray() {
		return text
	}
	var fields []jsondoc.Field
	for _, entry := range gjson.Parse(text).Array() {
		if entry.Get("name").Type != gjson.String || jsondoc.Without(entry.Raw, "name", "data") != "{}" {
			return text
		}
		fields = append(fields, jsondoc.Field{Name: entry.Get("name").Str, Value: entry.Get("data").Raw})
	}
	return content.DataObject(fields)
}

// closed reports whether a schema names all the fields that a view would show.
func closed(schema string) bool {
	others := gjson.Get(schema, "additionalProperties")
	return gjson.Get(schema, "properties").IsObject() && (!others.Exists() || others.Type == gjson.False)
}

func unknownFields(fields []jsondoc.Field, names []string) string {
	var unknown []string
	known := words.Set(names)
	for _, field := range fields {
		if len(names) > 0 && !known[field.Name] {
			unknown = append(unknown, field.Name)
		}
	}
	return words.ListWith(unknown, func(name string) string { return words.Suggest(name, names) })
}

func shapeHint(shape content.Shape, names []string) string {
	if shape.Name == content.FillInShape {
		return `Send something like {"Input": "Two and two make {{4}}."}`
	}
	if len(names) == 0 {
		return "See shapes://" + shape.Name
	}
	return fmt.Sprintf("Its fields are %s; see shapes://%s", words.List(names), shape.Name)
}

// FillInData returns a fill-in note's data with its text set. A new note's data is "".
func FillInData(stored, input string) string {
	if stored == "" {
		return `[{"name":"Input","data":` + jsondoc.Text(input) + `},{"name":"Uploads"}]`
	}
	return jsondoc.Array(setEntries(entriesOf(stored), []jsondoc.Field{text(content.FillInField, input)})...)
}

func entriesOf(data string) (entries []string) {
	for _, entry := range gjson.Parse(data).Array() {
		entries = append(entries, entry.Raw)
	}
	return entries
}

func blankEntry(name string) string { return jsondoc.With("{}", "name", jsondoc.Of(name)) }

func setEntries(entries []string, fields []jsondoc.Field) []string {
	places := map[string]int{}
	for i, entry := range entries {
		places[gjson.Get(entry, "name").Str] = i
	}
	for _, field := range fields {
		i, found := places[field.Name]
		if !found {
			i, entries = len(entries), append(entries, blankEntry(field.Name))
		}
		if field.Value == "null" {
			entries[i] = jsondoc.Without(entries[i], "data")
		} else {
			entries[i] = jsondoc.With(entries[i], "data", field.Value)
		}
	}
	return entries
}

// valuesOf returns the data as the object that a schema describes. Fields that an older schema left behind are not judged.
func valuesOf(entries, names []string, shape content.Shape) string {
	var fields []jsondoc.Field
	strict := closed(shape.CheckedSchema())
	for _, entry := range entries {
		if name := gjson.Get(entry, "name").Str; !strict || slices.Contains(names, name) {
			fields = append(fields, jsondoc.Field{Name: name, Value: gjson.Get(entry, "data").Raw})
		}
	}
	return content.DataObject(fields)
}
