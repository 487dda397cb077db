package schedule

import (
	"context"

	"github.com/tenon/tenon/gen/runtime"
	gen "github.com/tenon/tenon/generated/schedule"
)

func (h *handler) ManageSchedule(ctx context.Context, in gen.ManageScheduleInput) (gen.ManageScheduleOutput, error) {
	names := in.Action == gen.ManageActionCopy || in.Action == gen.ManageActionRename
	var stray string
	switch {
	case names && in.NewName == nil:
		return gen.ManageScheduleOutput{}, runtime.CodeInvalidArguments.Errorf("/new_name: %s needs a new_name", in.Action)
	case !names && in.NewName != nil:
		stray = "new_name"
	case in.Version != nil && (in.Action == gen.ManageActionRename || in.Action == gen.ManageActionDelete):
		stray = "version"
	case in.PurgeOrDefault() && in.Action != gen.ManageActionDelete:
		stray = "purge"
	default:
		return h.shelf.Manage(ctx, in)
	}
	return gen.ManageScheduleOutput{}, runtime.CodeInvalidArguments.Errorf("/%s: %s takes no %[1]s, so nothing was done", stray, in.Action)
}
