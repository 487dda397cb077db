// Package seed has what a course in the embedded store starts with.
package seed

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

const demoID = "demo"

// For returns a course's first documents: a config with the fill-in shape, and for demo a whole course.
func For(courseID string) []content.Change {
	if courseID != demoID {
		return []content.Change{config(courseID, courseID, "")}
	}
	changes := []content.Change{config(demoID, "First Spanish", "A small course to try strategies on.")}
	for _, card := range demoCards {
		changes = append(changes,
			document("dd-"+card.id, content.KindNote, `"course":%s,"id_datashape":%s,"data":[{"name":"Input","data":%s},{"name":"Uploads"}]`,
				demoID, content.FillInShape, card.text),
			document("c-"+card.id, content.KindCard, `"course":"default","id_displayable_data":[%s],"id_view":"default.question.BlanksCard.FillInView",`+
				`"elo":%s`, "dd-"+card.id, json.RawMessage(content.NewRating(card.elo, strings.Fields(card.tags)...))))
	}
	for _, tag := range demoTags {
		var ids []string
		for _, card := range demoCards {
			if slices.Contains(strings.Fields(card.tags), tag.name) {
				ids = append(ids, "c-"+card.id)
			}
		}
		changes = append(changes, document(content.TagPrefix+tag.name, content.KindTag,
			`"course":%s,"name":%s,"snippet":%s,"wiki":"","taggedCards":%s`, demoID, tag.name, tag.snippet, ids))
	}
	for _, s := range demoStrategies {
		id := content.StrategyPrefix + s.class + "-" + strings.ReplaceAll(strings.ToLower(s.name), " ", "-")
		changes = append(changes, document(id, content.KindStrategy,
			`"course":%s,"name":%s,"description":%s,"implementingClass":%s,"serializedData":%s`, demoID, s.name, s.description, s.class, s.config))
	}
	return changes
}

func config(courseID, name, description string) content.Change {
	return content.Change{ID: content.ConfigID, Body: fill(`{"_id":%s,"courseID":%s,"name":%s,"description":%s,`+
		`"public":false,"deleted":false,"creator":"","admins":[],"moderators":[],`+
		`"dataShapes":[{"name":%[5]s,"questionTypes":["default.question.BlanksCard"],"serializedZodSchema":%[6]s}],`+
		`"questionTypes":[{"name":"default.question.BlanksCard","viewList":["FillInView"],"dataShapeList":[%[5]s]}]}`,
		content.ConfigID, courseID, name, description, content.FillInShape, content.FillInSchema)}
}

func document(id string, kind content.Kind, fields string, values ...any) content.Change {
	return content.Whole(id, fill(`{"_id":%s,"docType":%s,`, id, kind)+fill(fields, values...)+"}")
}

// fill puts values into a template as JSON.
func fill(template string, values ...any) string {
	texts := make([]any, len(values))
	for i, value := range values {
		texts[i] = jsondoc.Of(value)
	}
	return fmt.Sprintf(template, texts...)
}
