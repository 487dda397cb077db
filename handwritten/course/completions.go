package course

import (
	"context"
	"sort"

	"github.com/tenon/tenon/handwritten/course/internal/config"
	"github.com/tenon/tenon/handwritten/course/internal/content"
)

func (h *handler) CompleteStrategyStrategyID(ctx context.Context, _ string) ([]string, error) {
	return readPart(ctx, h, strategiesOnly, func(course *content.Course) ([]string, error) { return content.StrategyIDs(course.Strategies()), nil })
}

func (h *handler) CompleteStrategySchemaImplementingClass(context.Context, string) ([]string, error) {
	return config.Names(), nil
}

func (h *handler) CompleteCardCardID(ctx context.Context, prefix string) ([]string, error) {
	const most = 1000
	return read(ctx, h, func(course *content.Course) ([]string, error) {
		cards := course.Cards()
		cards = cards[sort.Search(len(cards), func(i int) bool { return cards[i].ID >= prefix }):]
		return content.IDs(cards[:min(len(cards), most)]), nil
	})
}

func (h *handler) CompleteTagTagName(ctx context.Context, _ string) ([]string, error) {
	return read(ctx, h, func(course *content.Course) ([]string, error) { return content.Names(course.Tags()), nil })
}

func (h *handler) CompleteCardsByTagTagName(ctx context.Context, prefix string) ([]string, error) {
	return h.CompleteTagTagName(ctx, prefix)
}

func (h *handler) CompleteShapeShapeName(ctx context.Context, _ string) ([]string, error) {
	return readPart(ctx, h, configOnly, func(course *content.Course) ([]string, error) { return course.ShapeNames(), nil })
}

func (h *handler) CompleteCardsByShapeShapeName(ctx context.Context, prefix string) ([]string, error) {
	return h.CompleteShapeShapeName(ctx, prefix)
}

func (h *handler) CompleteShapeSchemaDataShapeName(ctx context.Context, prefix string) ([]string, error) {
	return h.CompleteShapeShapeName(ctx, prefix)
}
