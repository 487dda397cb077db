package schedule

import (
	"context"
	"fmt"
	"time"

	"github.com/tenon/tenon/gen/runtime"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/gantt"
	"github.com/tenon/tenon/handwritten/schedule/internal/planfile"
	"github.com/tenon/tenon/handwritten/schedule/internal/planview"
)

func (h *handler) ExportSchedule(ctx context.Context, in gen.ExportScheduleInput) (out gen.ExportScheduleOutput, err error) {
	plan, err := h.view(ctx, in.ScheduleName)
	if err != nil {
		return out, err
	}
	content, warnings, err := export(plan, in)
	if err != nil {
		return out, err
	}
	out = gen.ExportScheduleOutput{
		Status: gen.StatusSuccess, Format: string(in.Format), Content: &content, Bytes: int64(len(content)),
		Analysis: gen.ExportAnalysis{Warnings: warnings},
	}
	if in.Path == nil {
		if len(content) > gen.LimitResultBytes {
			out.Analysis.Warnings = append(warnings, longExport(ctx, len(content)))
		}
		return out, nil
	}
	written, err := writeFile(ctx, *in.Path, content, in.OverwriteOrDefault())
	// Escaping it as JSON makes the text longer.
	if out.Path = &written; len(content) > gen.LimitResultBytes/3 {
		out.Content = nil
	}
	return out, err
}

func longExport(ctx context.Context, size int) string {
	text := fmt.Sprintf("content is the whole file, %d KB, which a client may cut short; ", size/1000)
	if runtime.LocalPaths(ctx) {
		return text + "pass path to write it to a file instead"
	}
	return text + "mermaid and csv are the smallest formats"
}

func export(plan *planview.Plan, in gen.ExportScheduleInput) (content string, warnings []string, err error) {
	if in.StartDate != nil && plan.Clock != nil {
		warnings = append(warnings, "start_date was ignored, as the plan has its own dates")
	} else if in.StartDate != nil {
		if err := plan.SetStart(*in.StartDate); err != nil {
			return "", nil, err
		}
	}
	if in.Format != gen.ExportFormatSVG {
		content, more, err := planfile.Write(plan, string(in.Format), time.Now())
		return content, append(warnings, more...), err
	}
	if len(plan.Rows) > gen.LimitChartRows {
		warnings = append(warnings, fmt.Sprintf("the chart has the first %d of %d rows; render_schedule draws any part", gen.LimitChartRows, len(plan.Rows)))
	}
	return gantt.SVG(plan, gantt.Window{Count: gen.LimitChartRows}), warnings, nil
}

func (h *handler) RenderSchedule(ctx context.Context, in gen.RenderScheduleInput) ([]runtime.Content, error) {
	plan, err := h.view(ctx, in.ScheduleName)
	if err != nil {
		return nil, err
	}
	window, total := gantt.Window{Offset: int(in.OffsetOrDefault()), Count: int(in.LimitOrDefault())}, len(plan.Rows)
	if window.Offset >= max(total, 1) {
		return nil, fmt.Errorf("offset %d is past the plan's %d rows", window.Offset, total)
	}
	picture, err := gantt.PNG(plan, window)
	if err != nil {
		return nil, err
	}
	caption := fmt.Sprintf("Gantt chart of %q.", plan.Name)
	if end := window.Offset + window.Count; end < total {
		caption += fmt.Sprintf(" Rows %d to %d of %d; call again with offset %d for more.", window.Offset+1, end, total, end)
	} else if window.Offset > 0 {
		caption += fmt.Sprintf(" Rows %d to %d, the last.", window.Offset+1, total)
	}
	return []runtime.Content{runtime.Image{MIMEType: "image/png", Data: picture}, runtime.Text(caption)}, nil
}

func (h *handler) view(ctx context.Context, name string) (*planview.Plan, error) {
	record, err := h.shelf.Load(ctx, name, 0)
	if err != nil {
		return nil, err
	}
	return planview.New(record.Scheduled)
}
