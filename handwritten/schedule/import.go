package schedule

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/compile"
	"github.com/tenon/tenon/handwritten/schedule/internal/planfile"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

func (h *handler) ImportSchedule(ctx context.Context, in gen.ImportScheduleInput) (gen.Result, error) {
	path, data := codec.Or(in.Path, ""), []byte(codec.Or(in.Content, ""))
	switch {
	case path != "" && len(data) > 0:
		return gen.Result{}, errors.New("give content or path, not both")
	case path != "":
		var err error
		if data, err = readFile(ctx, path); err != nil {
			return gen.Result{}, err
		}
	case in.Content == nil:
		return gen.Result{}, errors.New("give the file's text as content, or its path")
	}
	file, err := planfile.Read(data, planfile.ReadOptions{
		Format: string(codec.Or(in.Format, "")), FileName: path, Level: in.LevelResources, Calendar: in.Calendar, TimeZone: in.TimeZone,
		Project: codec.Or(in.Project, ""), DateOrder: string(codec.Or(in.DateOrder, "")), StartDate: codec.Or(in.StartDate, ""),
	})
	if err != nil {
		return gen.Result{}, err
	}
	stated := file.Request(codec.Or(in.ScheduleName, defaultName(path, file.Name)))
	stated.Detail = in.Detail
	return h.plan(ctx, request.Problem(stated), compile.FromElsewhere, planOptions{Review: file.Review, KeepStored: in.ScheduleName == nil})
}

func defaultName(path, title string) string {
	var stem string
	if path != "" {
		stem = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	return fmt.Sprintf("%.200s", cmp.Or(strings.TrimSpace(stem), strings.TrimSpace(title), "imported"))
}
