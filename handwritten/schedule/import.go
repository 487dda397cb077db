package schedule

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/files"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/format"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

// inBase64 is the encoding of content that is not text.
const inBase64 = "base64"

func (h *handler) ImportSchedule(ctx context.Context, in gen.ImportScheduleInput) (gen.Result, error) {
	data, err := fileOf(ctx, &in)
	if err != nil {
		return gen.Result{}, err
	}
	file, err := format.Read(data, &in)
	if err != nil {
		return gen.Result{}, runtime.CodeInvalidArguments.Wrap(err)
	}
	stated := file.Request(codec.Or(in.ScheduleName, defaultName(codec.Or(in.Path, ""), file.Name)))
	stated.Detail = in.Detail
	return h.plan(ctx, request.Problem(stated), request.FromElsewhere, planOptions{Review: file.Original().Review, KeepStored: in.ScheduleName == nil, Baseline: file.BaselineRows()})
}

// fileOf returns the file's bytes, and leaves in the arguments only an encoding that is still to be undone.
func fileOf(ctx context.Context, in *gen.ImportScheduleInput) ([]byte, error) {
	switch path, content := codec.Or(in.Path, ""), codec.Or(in.Content, ""); {
	case path != "" && content != "":
		return nil, runtime.CodeInvalidArguments.Errorf("give content or path, not both")
	case path != "":
		data, err := files.Read(ctx, path, gen.LimitImportBytes)
		if errors.Is(err, files.ErrRemote) {
			err = fmt.Errorf("%w; pass the file's text as content", err)
		}
		return data, err
	case in.Content == nil:
		return nil, runtime.CodeInvalidArguments.Errorf("give the file's text as content, or its path")
	case strings.EqualFold(codec.Or(in.Encoding, ""), inBase64):
		data, err := base64.StdEncoding.DecodeString(content)
		if in.Encoding = nil; err != nil {
			err = runtime.CodeInvalidArguments.Errorf("content is not in base64: %w", err)
		}
		return data, err
	default:
		in.Encoding = new("utf-8") // It came as JSON, whatever the file was.
		return []byte(content), nil
	}
}

func defaultName(path, title string) string {
	var stem string
	if path != "" {
		stem = strings.TrimSuffix(filepath.Base(path), ".gz")
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	return fmt.Sprintf("%.190s", cmp.Or(strings.TrimSpace(stem), strings.TrimSpace(title), "imported"))
}
