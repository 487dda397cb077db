package content

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// The fill-in shape, which every vue-skuilder application can show.
const (
	FillInShape  = "default.datashape.Blanks"
	FillInField  = "Input"
	FillInSchema = `{"type":"object","properties":{"Input":{"type":"string","minLength":1,` +
		`"description":"Markdown, with each answer in double braces."},"Uploads":{}},` +
		`"required":["Input"],"additionalProperties":false}`
)

// Shape is a kind of note.
type Shape struct {
	Name string
	// Schema is the course's JSON Schema for the note's data, or "".
	Schema string
	// Views are the full names of the views that show it: each gets a card.
	Views []string
}

// Shapes returns the shapes that the course's config declares.
func (c *Course) Shapes() []Shape {
	settings := gjson.Parse(c.Body(ConfigID))
	views := map[string][]string{}
	for _, question := range settings.Get("questionTypes").Array() {
		name := question.Get("name").Str
		for _, view := range jsondoc.Strings(question.Get("viewList")) {
			views[name] = append(views[name], name+"."+view)
		}
	}
	var shapes []Shape
	for _, entry := range settings.Get("dataShapes").Array() {
		shape := Shape{Name: entry.Get("name").Str}
		if schema := entry.Get("serializedZodSchema").String(); jsondoc.IsObject(schema) {
			shape.Schema = schema
		}
		for _, question := range words.Distinct(jsondoc.Strings(entry.Get("questionTypes"))) {
			shape.Views = append(shape.Views, views[question]...)
		}
		if shape.Name != "" {
			shapes = append(shapes, shape)
		}
	}
	return shapes
}

// ShapeNames returns the full names of the course's shapes.
func (c *Course) ShapeNames() []string {
	names := []string{}
	for _, shape := range c.Shapes() {
		names = append(names, shape.Name)
	}
	return names
}

// Shape finds a shape by its full name, or by its last part if only one has that.
func (c *Course) Shape(name string) (Shape, error) {
	var matches []Shape
	for _, shape := range c.Shapes() {
		if shape.Name == name {
			return shape, nil
		}
		if strings.HasSuffix(shape.Name, "."+name) {
			matches = append(matches, shape)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	names := c.ShapeNames()
	if len(names) == 0 {
		return Shape{}, fmt.Errorf("no shape %s: the course has no shapes; use import_course to load a CourseConfig that has dataShapes and questionTypes", words.Quote(name))
	}
	return Shape{}, fmt.Errorf("no shape %s; the course has %s", words.Suggest(name, names), words.List(names))
}

// CheckedSchema returns the schema that new data must fit, or "" if none is known.
func (s Shape) CheckedSchema() string {
	if s.Schema == "" && s.Name == FillInShape {
		return FillInSchema
	}
	return s.Schema
}

// FieldSample is how many cards are looked at for the fields of a shape without a schema.
const FieldSample = 200

// FieldNames returns a shape's fields: its schema's, or else those that its notes have.
func (c *Course) FieldNames(shape Shape) []string {
	var names []string
	for _, field := range jsondoc.Fields(gjson.Get(shape.CheckedSchema(), "properties").Raw) {
		names = append(names, field.Name)
	}
	if names != nil {
		return names
	}
	for _, card := range c.CardsOfShape(shape.Name, FieldSample) {
		for _, field := range c.Data(card) {
			names = append(names, field.Name)
		}
	}
	return words.Distinct(names)
}

// CardsOfShape returns at most limit of a shape's cards, in id order.
func (c *Course) CardsOfShape(name string, limit int) []*Card {
	var cards []*Card
	for _, card := range c.Cards() {
		if len(cards) == limit {
			break
		}
		if c.ShapeOf(card) == name {
			cards = append(cards, card)
		}
	}
	return cards
}

// NoteOf returns the id of a card's first note that exists, or "".
func (c *Course) NoteOf(card *Card) string {
	if i := slices.IndexFunc(card.Notes, func(id string) bool { return c.Kind(id) == KindNote }); i >= 0 {
		return card.Notes[i]
	}
	return ""
}

// ShapeOf returns the name of a card's shape, or "" if its note is missing.
func (c *Course) ShapeOf(card *Card) string {
	return gjson.Get(c.Body(c.NoteOf(card)), "id_datashape").Str
}

// Data returns the fields of a card's note. One that was left blank has an empty Value.
func (c *Course) Data(card *Card) []jsondoc.Field {
	var fields []jsondoc.Field
	for _, entry := range gjson.Get(c.Body(c.NoteOf(card)), "data").Array() {
		fields = append(fields, jsondoc.Field{Name: entry.Get("name").Str, Value: entry.Get("data").Raw})
	}
	return fields
}

// Text returns the start of a card's first text field, on one line.
func (c *Course) Text(card *Card) string {
	for _, field := range c.Data(card) {
		if text := gjson.Parse(field.Value).Str; text != "" {
			return words.Excerpt(strings.Join(strings.Fields(text), " "), 70)
		}
	}
	return ""
}

// Input returns the text of a fill-in card, and false for any other.
func (c *Course) Input(card *Card) (text string, fillIn bool) { return InputOf(c.Body(c.NoteOf(card))) }

// InputOf returns the text of a fill-in note, and false for any other.
func InputOf(note string) (text string, fillIn bool) {
	return gjson.Get(note, `data.#(name=="`+FillInField+`").data`).Str, gjson.Get(note, "id_datashape").Str == FillInShape
}

// DataObject returns the fields that have a value, as one object.
func DataObject(fields []jsondoc.Field) string {
	return jsondoc.Object(slices.DeleteFunc(slices.Clone(fields), func(f jsondoc.Field) bool { return f.Value == "" })...)
}
