package course

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/authoring"
	"github.com/tenon/tenon/handwritten/course/internal/config"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/importing"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
)

func (h *handler) CreateStrategy(ctx context.Context, in spec.NewStrategy) (spec.CreateStrategyOutput, error) {
	request := storage.Request{Tool: "create_strategy", ID: codec.Or(in.RequestID, ""), Arguments: &in}
	return write(ctx, h, request, func(course *content.Course, w storage.Writer) (spec.CreateStrategyOutput, []content.Change, error) {
		draft, warnings, err := authoring.DraftStrategy(course, nil, in, w.Author, time.Now(), "")
		if err != nil {
			return spec.CreateStrategyOutput{}, nil, err
		}
		locks := authoring.Locks(course, nil, course.Strategies(), draft.Strategy)
		if locks != nil && !in.ConfirmOrDefault() {
			return spec.CreateStrategyOutput{}, nil, fmt.Errorf("/serializedData: %s. A strategy can never be changed or deleted, so it was not stored. "+
				"Correct it, or add the cards first; to store it as it is, give confirm: true", strings.Join(locks, "; and "))
		}
		unrated := authoring.UnratedWarnings(course, append(slices.Clip(course.Strategies()), draft.Strategy))
		return spec.CreateStrategyOutput{
			Success:    true,
			StrategyID: draft.ID,
			Message:    fmt.Sprintf("Created %s strategy: %s", config.Role(draft.Class), in.Name),
			Warnings:   slices.Concat(locks, warnings, authoring.Review(course, course.Strategies(), draft.Strategy), unrated),
		}, []content.Change{{ID: draft.ID, Body: draft.Body}}, nil
	})
}

func (h *handler) CreateCard(ctx context.Context, in spec.CreateCardInput) (spec.CreateCardOutput, error) {
	request := storage.Request{Tool: "create_card", ID: codec.Or(in.RequestID, ""), Arguments: &in, FewCards: true}
	return write(ctx, h, request, func(course *content.Course, w storage.Writer) (spec.CreateCardOutput, []content.Change, error) {
		return authoring.CreateCard(course, w, in)
	})
}

func (h *handler) UpdateCard(ctx context.Context, in spec.UpdateCardInput) (spec.UpdateCardOutput, error) {
	if in.Data == nil && in.Tags == nil && in.Elo == nil && in.SourceRef == nil {
		return spec.UpdateCardOutput{}, runtime.CodeInvalidArguments.Errorf("there is nothing to change: give data, tags, elo or sourceRef")
	}
	// A plan that is made again after a conflict no longer sees the parts that have landed.
	var changed spec.CardChanges
	request := storage.Request{Tool: "update_card", Arguments: &in, FewCards: true}
	return write(ctx, h, request, func(course *content.Course, w storage.Writer) (spec.UpdateCardOutput, []content.Change, error) {
		out, changes, err := authoring.UpdateCard(course, w, in)
		changed.Data, changed.Tags = changed.Data || out.Changes.Data, changed.Tags || out.Changes.Tags
		changed.Elo, changed.SourceRef = changed.Elo || out.Changes.Elo, changed.SourceRef || out.Changes.SourceRef
		out.Changes, out.Updated = changed, true
		return out, changes, err
	})
}

func (h *handler) TagCard(ctx context.Context, in spec.TagCardInput) (spec.TagCardOutput, error) {
	var changed int64
	request := storage.Request{Tool: "tag_card", Arguments: &in, FewCards: true}
	return write(ctx, h, request, func(course *content.Course, w storage.Writer) (spec.TagCardOutput, []content.Change, error) {
		out, changes, err := authoring.TagCards(course, w, in)
		changed = max(changed, out.Changed)
		out.Changed = changed
		return out, changes, err
	})
}

func (h *handler) DeleteCard(ctx context.Context, in spec.DeleteCardInput) (spec.DeleteCardOutput, error) {
	request := storage.Request{Tool: "delete_card", Arguments: &in, FewCards: true}
	return write(ctx, h, request, func(course *content.Course, _ storage.Writer) (spec.DeleteCardOutput, []content.Change, error) {
		out, changes := authoring.DeleteCard(course, in)
		return out, changes, nil
	})
}

func (h *handler) ImportCourse(ctx context.Context, in spec.ImportCourseInput) (spec.ImportCourseOutput, error) {
	runtime.Progress(ctx, 1, 3, "reading")
	source, err := importing.Read(ctx, in)
	if err != nil {
		return spec.ImportCourseOutput{}, mistake(err)
	}
	runtime.Progress(ctx, 2, 3, "storing")
	// A plan that is made again after a conflict would count what has landed as unchanged.
	var first *spec.ImportCourseOutput
	request := storage.Request{Tool: "import_course", Arguments: &in}
	return write(ctx, h, request, func(course *content.Course, w storage.Writer) (spec.ImportCourseOutput, []content.Change, error) {
		out, changes, err := source.Plan(course, w)
		if first == nil || first.Kept != out.Kept {
			first = &out
		}
		return *first, changes, err
	})
}
