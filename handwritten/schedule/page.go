package schedule

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/internal/page"
	"github.com/tenon/tenon/handwritten/schedule/internal/format/gantt"
	"github.com/tenon/tenon/handwritten/schedule/internal/tracking"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var pageFiles embed.FS

var ganttPage = page.New(pageFiles, "page")

// routes serves the Gantt page, and over HTTP what it reads as resources in a chat.
func (h *handler) routes(mux *http.ServeMux) {
	mux.Handle("GET /schedules/{$}", ganttPage)
	mux.HandleFunc("GET /schedules", func(w http.ResponseWriter, _ *http.Request) {
		// It stays relative, since the server may be under a path prefix.
		w.Header().Set("Location", "schedules/")
		w.WriteHeader(http.StatusFound)
	})
	mux.HandleFunc("GET /schedules/plans", func(w http.ResponseWriter, r *http.Request) {
		plans, err := h.shelf.List(r.Context())
		plans = slices.DeleteFunc(plans, func(plan gen.PlanInfo) bool { return codec.Or(plan.Deleted, false) })
		reply(w, r, append([]gen.PlanInfo{}, plans...), err)
	})
	mux.HandleFunc("GET /schedules/chart", func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		params := gen.ChartParams{ScheduleName: query.Get("name")}
		if offset, err := strconv.ParseUint(query.Get("offset"), 10, 31); err == nil {
			params.Offset = new(int64(offset))
		}
		if query.Has("why") {
			params.Why = new(query.Get("why"))
		}
		chart, err := h.ReadChart(r.Context(), params)
		reply(w, r, chart, err)
	})
}

func reply[T gen.Chart | []gen.PlanInfo](w http.ResponseWriter, r *http.Request, value T, err error) {
	var body []byte
	if err == nil {
		body, err = json.Marshal(value)
	}
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		status, text := http.StatusNotFound, err.Error()
		if !errors.Is(err, runtime.ErrNotFound) {
			runtime.Logger(r.Context()).Error("the Gantt page's data could not be read", "error", err)
			status, text = http.StatusInternalServerError, "The plan could not be read; the server's log says why."
		}
		w.WriteHeader(status)
		body, _ = json.Marshal(map[string]string{"error": text}) // Strings always encode.
	}
	_, _ = w.Write(body) // A browser that has gone needs no answer.
}

func (h *handler) ReadPage(context.Context) (runtime.Contents, error) { return ganttPage.View() }

func (h *handler) ReadChart(ctx context.Context, params gen.ChartParams) (chart gen.Chart, err error) {
	// This comes first: rows that are newer than it says are read again, and older ones would not be.
	info, err := h.shelf.Info(ctx, params.ScheduleName)
	if err != nil {
		return chart, err
	}
	if params.Offset != nil {
		plan, err := h.outline(ctx, params.ScheduleName)
		if err != nil {
			return chart, err
		}
		chart = gantt.Data(plan, int(*params.Offset))
	}
	if chart.Plan = info; params.Why != nil {
		chart.Why, err = h.why(ctx, params.ScheduleName, *params.Why)
	}
	return chart, err
}

func (h *handler) why(ctx context.Context, name, id string) ([]gen.Driver, error) {
	plan, err := h.shelf.Load(ctx, name, 0)
	if err != nil {
		return nil, err
	}
	view, err := tracking.Open(plan.Scheduled)
	if err != nil {
		return nil, err
	}
	chain, err := view.Why(id)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", runtime.ErrNotFound, err)
	}
	const mostSteps = 30
	return chain[:min(len(chain), mostSteps)], nil
}
