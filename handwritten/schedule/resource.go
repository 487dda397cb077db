package schedule

import (
	"context"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
)

func (h *handler) ReadPlan(ctx context.Context, params gen.PlanParams) (gen.PlanPage, error) {
	page, err := h.shelf.Page(ctx, params.ScheduleName, codec.Or(params.Version, 0), codec.Or(params.Page, 1))
	if err != nil {
		return gen.PlanPage{}, err
	}
	if page.Analysis != nil {
		page.Analysis = new(shorten(*page.Analysis))
	}
	if page.Page < page.Pages {
		page.Next = new(gen.PlanURI(gen.PlanParams{ScheduleName: page.ScheduleName, Page: new(page.Page + 1), Version: &page.Version}))
	}
	return page, nil
}

func (h *handler) CompletePlanScheduleName(ctx context.Context, prefix string) ([]string, error) {
	return h.shelf.Names(ctx, prefix)
}
