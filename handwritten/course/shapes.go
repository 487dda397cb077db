package course

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
)

func (h *handler) ReadCourseConfig(ctx context.Context) (spec.CourseOverview, error) {
	return read(ctx, h, func(course *content.Course) (spec.CourseOverview, error) {
		settings := json.RawMessage(cmp.Or(course.Body(content.ConfigID), "{}"))
		return spec.CourseOverview{CourseID: course.ID, Config: settings, EloStats: eloStats(course.CardsByElo())}, nil
	})
}

func eloStats(sorted []*content.Card) spec.EloStats {
	const bands = 10
	stats := spec.EloStats{Count: int64(len(sorted)), Distribution: make([]int64, bands)}
	if len(sorted) == 0 {
		return stats
	}
	stats.Min, stats.Max = sorted[0].Elo, sorted[len(sorted)-1].Elo
	for _, card := range sorted {
		band := 0
		if share := (card.Elo - stats.Min) / (stats.Max - stats.Min); share > 0 {
			band = min(bands-1, int(share*bands))
		}
		stats.Distribution[band]++
		stats.Mean += card.Elo
	}
	stats.Mean /= float64(len(sorted))
	return stats
}

func (h *handler) ReadShapes(ctx context.Context, p spec.ShapesParams) (spec.ShapeList, error) {
	return readPart(ctx, h, withExamples, func(course *content.Course) (spec.ShapeList, error) {
		shapes := course.Shapes()
		list := spec.ShapeList{Total: int64(len(shapes)), AvailableShapes: course.ShapeNames()}
		list.Shapes, list.Next = page(window{uri: "shapes://all", limit: p.Limit, offset: p.Offset}, shapes, func(shape content.Shape) (spec.Shape, int) {
			return sized(showShape(course, shape), spec.EncodeShape)
		})
		return list, nil
	})
}

func (h *handler) ReadShape(ctx context.Context, p spec.ShapeParams) (spec.Shape, error) {
	return readPart(ctx, h, withExamples, func(course *content.Course) (spec.Shape, error) {
		shape, err := course.Shape(p.ShapeName)
		if err != nil {
			return spec.Shape{}, missing{err}
		}
		return showShape(course, shape), nil
	})
}

func showShape(course *content.Course, shape content.Shape) spec.Shape {
	const exampleBytes = 2000
	shown := spec.Shape{Name: shape.Name, Schema: json.RawMessage(cmp.Or(shape.Schema, "null")), Fields: course.FieldNames(shape)}
	shown.Description = fmt.Sprintf("Content that is shown by %s.", cmp.Or(strings.Join(shape.Views, ", "), "no view"))
	if shape.Name == content.FillInShape {
		shown.Description = "A fill-in card: Markdown with each answer in double braces."
	}
	for _, card := range course.CardsOfShape(shape.Name, examplesPerShape) {
		if data := content.DataObject(course.Data(card)); len(data) <= exampleBytes {
			shown.Examples = append(shown.Examples, json.RawMessage(data))
		}
	}
	return shown
}

func (h *handler) ReadShapeSchema(ctx context.Context, p spec.ShapeSchemaParams) (spec.ShapeSchema, error) {
	return readPart(ctx, h, configOnly, func(course *content.Course) (spec.ShapeSchema, error) {
		shape, err := course.Shape(p.DataShapeName)
		if err != nil {
			return spec.ShapeSchema{}, missing{err}
		}
		return spec.ShapeSchema{
			DataShapeName: shape.Name, JSONSchema: json.RawMessage(cmp.Or(shape.Schema, "{}")),
			SchemaString: shape.Schema, Available: shape.Schema != "",
		}, nil
	})
}
