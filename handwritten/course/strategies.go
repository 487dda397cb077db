package course

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/config"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func (h *handler) ReadStrategies(ctx context.Context, p spec.StrategiesParams) (spec.StrategyList, error) {
	return readPart(ctx, h, strategiesOnly, func(course *content.Course) (spec.StrategyList, error) {
		return listStrategies(window{uri: "strategies://all", limit: p.Limit, offset: p.Offset}, course.Strategies()), nil
	})
}

func (h *handler) ReadStrategiesByRole(ctx context.Context, p spec.StrategiesByRoleParams) (spec.StrategyList, error) {
	role := spec.Role(p.RoleType)
	return readPart(ctx, h, strategiesOnly, func(course *content.Course) (spec.StrategyList, error) {
		strategies := slices.DeleteFunc(slices.Clone(course.Strategies()), func(s *content.Strategy) bool { return config.Role(s.Class) != role })
		list := listStrategies(window{uri: "strategies://role/" + string(role), limit: p.Limit, offset: p.Offset}, strategies)
		list.Role = &role
		return list, nil
	})
}

func listStrategies(w window, strategies []*content.Strategy) spec.StrategyList {
	list := spec.StrategyList{Total: int64(len(strategies))}
	list.Strategies, list.Next = page(w, strategies, func(s *content.Strategy) (spec.StrategySummary, int) {
		return sized(spec.StrategySummary{
			ID: s.ID, Name: s.Name, Description: s.Description, ImplementingClass: s.Class,
			Role: config.Role(s.Class), HasLearnableWeight: s.Learnable, StaticWeight: s.StaticWeight,
		}, spec.EncodeStrategySummary)
	})
	return list
}

func (h *handler) ReadStrategy(ctx context.Context, p spec.StrategyParams) (spec.StrategyDetail, error) {
	return readPart(ctx, h, strategiesOnly, func(course *content.Course) (spec.StrategyDetail, error) {
		s := course.Strategy(p.StrategyID)
		if s == nil {
			return spec.StrategyDetail{}, notFound("no strategy %s; strategies://all lists them", words.Suggest(p.StrategyID, content.StrategyIDs(course.Strategies())))
		}
		detail := spec.StrategyDetail{Strategy: json.RawMessage(course.Body(s.ID)), Role: config.Role(s.Class)}
		if jsondoc.Valid(s.Data) {
			detail.ParsedConfig = json.RawMessage(jsondoc.Compact(s.Data))
		}
		return detail, nil
	})
}

func (h *handler) ReadStrategyRoles(context.Context) (list spec.ClassList, err error) {
	for _, class := range spec.StrategyClassVariants {
		list.Roles = append(list.Roles, spec.ClassSummary{ImplementingClass: class.Name, Role: config.Role(class.Name), Description: class.Description})
	}
	list.Total = int64(len(list.Roles))
	return list, nil
}

func (h *handler) ReadStrategySchema(_ context.Context, p spec.StrategySchemaParams) (spec.ClassSchema, error) {
	class, known := config.Class(p.ImplementingClass)
	schema := spec.ClassSchema{ImplementingClass: p.ImplementingClass, Role: config.Role(p.ImplementingClass), Available: known}
	if !known {
		schema.Description = "There is no built-in class " + words.Suggest(p.ImplementingClass, config.Names()) +
			". The classes are " + strings.Join(config.Names(), ", ") + "."
		return schema, nil
	}
	schema.Description, schema.Schema, schema.Example = class.Description, json.RawMessage(class.Schema), json.RawMessage(class.Examples[0])
	schema.Fields = []spec.ClassField{}
	for _, field := range class.Fields {
		row := spec.ClassField{Name: field.Name, Type: field.Type, Required: field.Required, Description: field.Description}
		if field.Default != "" {
			row.Default = json.RawMessage(field.Default)
		}
		schema.Fields = append(schema.Fields, row)
	}
	return schema, nil
}
