package schedule

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/files"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/format"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/gantt"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
	"github.com/tenon/tenon/handwritten/schedule/internal/planner"
	"github.com/tenon/tenon/handwritten/schedule/internal/request"
)

func (h *handler) ExportSchedule(ctx context.Context, in gen.ExportScheduleInput) (out gen.ExportScheduleOutput, err error) {
	writer := format.Writers[in.Format]
	plan, err := h.exported(ctx, in, writer.NeedsDates)
	if err != nil {
		return out, err
	}
	out = gen.ExportScheduleOutput{Status: gen.StatusSuccess, Format: string(in.Format)}
	file := &exportFile{Writer: io.Discard, limit: gen.LimitExportContentBytes, keep: gen.LimitExportContentBytes}
	if in.Path == nil {
		err = writer.Write(file, plan)
	} else {
		// Escaping it as JSON makes the text longer.
		if file.limit, file.keep = gen.LimitExportBytes, gen.LimitResultBytes/3; writer.IsBinary {
			file.keep = 0
		}
		out.Path = new("")
		*out.Path, err = files.Write(ctx, *in.Path, files.WriteOptions{Extensions: writer.Extensions, Overwrite: in.OverwriteOrDefault()}, func(w io.Writer) error {
			file.Writer = w
			return writer.Write(file, plan)
		})
	}
	switch out.Bytes = int64(file.size); {
	case errors.Is(err, files.ErrRemote):
		return out, fmt.Errorf("%w; leave it out to get the file as content", err)
	case file.size > file.limit && in.Path == nil:
		return out, fmt.Errorf("the file is over the limit of %d MiB for content (export-content-bytes); %s", file.limit>>20, smallerExport(ctx))
	case err != nil:
		return out, err
	case file.size > file.keep:
	case writer.IsBinary:
		out.Content, out.Encoding = new(base64.StdEncoding.EncodeToString(file.kept)), new(inBase64)
	default:
		out.Content = new(string(file.kept))
	}
	if in.Path == nil && len(*out.Content) > gen.LimitResultBytes {
		plan.Warn(fmt.Sprintf("content is the whole file, %d KB, which a client may cut short; %s", len(*out.Content)/1000, smallerExport(ctx)))
	}
	out.Analysis.Warnings = plan.AllWarnings()
	return out, nil
}

// exportFile passes on up to limit bytes, and holds a copy of a file of up to keep.
type exportFile struct {
	io.Writer
	size, limit, keep int
	kept              []byte
}

func (f *exportFile) Write(data []byte) (int, error) {
	if f.size += len(data); f.size > f.limit {
		return 0, fmt.Errorf("the file is over the limit of %d MiB (export-bytes); xlsx is the smallest format", f.limit>>20)
	}
	if f.size <= f.keep {
		f.kept = append(f.kept, data...)
	}
	return f.Writer.Write(data)
}

func smallerExport(ctx context.Context) string {
	if runtime.LocalPaths(ctx) {
		return "pass path to write it to a file instead"
	}
	return "mermaid and csv are the smallest formats"
}

// exported gives dates to a plan that has none, if that is asked for or needed.
func (h *handler) exported(ctx context.Context, in gen.ExportScheduleInput, needsDates bool) (*outline.Outline, error) {
	source, err := h.source(ctx, in.ScheduleName)
	if err != nil {
		return nil, err
	}
	if source.Plan.Problem.Options.StartDate != nil {
		source.WarnIf(in.StartDate != nil, "start_date was ignored, as the plan has its own dates")
	} else if in.StartDate != nil || needsDates {
		if err := giveDates(ctx, &source, in); err != nil {
			return nil, err
		}
	}
	return source.Outline()
}

// giveDates lays a plan on the standard week, or schedules it anew if its durations would mean something else there.
func giveDates(ctx context.Context, source *outline.Source, in gen.ExportScheduleInput) error {
	today := calendar.FromClock(time.Now()).Midnight()
	start := codec.Or(in.StartDate, (today + calendar.Time((7-today.Weekday())%7+1)*calendar.Day).Date())
	if _, _, err := calendar.ParseTime(start, nil); err != nil {
		return runtime.CodeInvalidArguments.Errorf("start_date: %w", err)
	}
	problem := source.Plan.Problem
	countsClockTime := outline.CountsClockTime(&problem)
	if countsClockTime && in.StartDate == nil && in.Format == gen.ExportFormatMspdi {
		source.Warn("the plan has no dates, and its durations count every hour, so it was laid round the clock from " + start + "; pass start_date for Monday to Friday")
		source.LaidOn = outline.RoundTheClock(problem.Options, start)
		return nil
	}
	source.WarnIf(in.StartDate == nil, "the plan has no dates, so it was laid on Monday to Friday from "+start+"; pass start_date to choose another day")
	if problem.Options = *outline.OnStandardWeek(problem.Options, start); !countsClockTime {
		source.LaidOn = &problem.Options
		return nil
	}
	planned, err := planner.Plan(ctx, problem, request.FromElsewhere, traceOf(ctx))
	if err != nil {
		return fmt.Errorf("with dates, its durations in ISO 8601 are working time, and then: %w", err)
	}
	planned.UID, source.Plan, source.Baseline = source.Plan.UID, planned, nil
	source.Warn("with dates, durations in ISO 8601 are working time (PT8H is a day, and P1W five), so the plan was scheduled anew for this file, without a baseline")
	return nil
}

func (h *handler) RenderSchedule(ctx context.Context, in gen.RenderScheduleInput) ([]runtime.Content, error) {
	plan, err := h.outline(ctx, in.ScheduleName)
	if err != nil {
		return nil, err
	}
	first, total := int(in.OffsetOrDefault()), len(plan.Rows)
	if first >= max(total, 1) {
		return nil, runtime.CodeInvalidArguments.Errorf("offset %d is past the plan's %d rows", first, total)
	}
	picture, drawn, err := gantt.PNG(plan, first, int(in.LimitOrDefault()))
	if err != nil {
		return nil, err
	}
	caption := fmt.Sprintf("Gantt chart of %q.", plan.Name)
	if end := first + drawn; end < total {
		caption += fmt.Sprintf(" Rows %d to %d of %d; call again with offset %d for more.", first+1, end, total, end)
	} else if first > 0 {
		caption += fmt.Sprintf(" Rows %d to %d, the last.", first+1, total)
	}
	return []runtime.Content{runtime.Image{MIMEType: "image/png", Data: picture}, runtime.Text(caption)}, nil
}

// source returns the latest version of a plan, with its baseline.
func (h *handler) source(ctx context.Context, name string) (outline.Source, error) {
	latest, err := h.shelf.Load(ctx, name, 0)
	if err != nil {
		return outline.Source{}, err
	}
	baseline, err := h.shelf.Baseline(ctx, name)
	return outline.Source{Name: name, Version: latest.Number, Plan: latest.Scheduled, Baseline: baseline.Scheduled}, err
}

func (h *handler) outline(ctx context.Context, name string) (*outline.Outline, error) {
	source, err := h.source(ctx, name)
	if err != nil {
		return nil, err
	}
	return source.Outline()
}
