package format

import (
	"fmt"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
	"github.com/tenon/tenon/handwritten/schedule/internal/psplib"
)

// maxBenchmarkBytes is a hundred times the largest file of the libraries. Each number in one may become a link.
const maxBenchmarkBytes = 4 << 20

// benchmarkFormat tells which PSPLIB format a file has: by the argument, its extension, or else its text.
func benchmarkFormat(in *gen.ImportScheduleInput, text string) (psplib.Format, bool) {
	for _, name := range []string{"." + string(codec.Or(in.Format, "")), codec.Or(in.Path, "")} {
		if format, known := psplib.FormatOf(name); known {
			return format, true
		}
	}
	return psplib.Detect(text)
}

// readBenchmark makes rows of the model that package psplib reads for the solver.
func readBenchmark(r *outline.Reader, text string, format psplib.Format) {
	if !r.Within(len(text), maxBenchmarkBytes, "bytes of a benchmark") {
		return
	}
	instance, err := psplib.Read([]byte(text), format)
	if err != nil {
		r.Refuse("PSPLIB %s file: %w", format, err)
	}
	if r.Err != nil || !r.Within(len(instance.IDs), gen.LimitActivities, "activities") {
		return
	}
	for k, resource := range instance.Problem.Resources {
		r.Resources[instance.Resources[k]] = gen.Resource{Capacity: gen.CapacityNumber(resource.Capacity), Renewable: new(!resource.Budget)}
	}
	for i, a := range instance.Problem.Activities {
		modes := make([]outline.Mode, len(a.Modes))
		for k, m := range a.Modes {
			modes[k] = outline.Mode{Seconds: float64(m.Duration) * r.DaySeconds, Demands: map[string]float64{}}
			for _, d := range m.Demands {
				modes[k].Demands[instance.Resources[d.Resource]] = float64(d.Amount)
			}
		}
		row := &outline.Row{ID: instance.IDs[i], Mode: modes[0], OtherModes: modes[1:]}
		if a.Release > 0 {
			row.Release = gen.MomentNumber(a.Release)
		}
		if a.Deadline.Set {
			row.Deadline = gen.MomentNumber(a.Deadline.Time)
		}
		if r.Rows = append(r.Rows, row); instance.Projects != nil {
			row.Project = fmt.Sprint(instance.Projects[i])
		}
	}
	for _, l := range instance.Problem.Links {
		r.Rows[l.To].Links = append(r.Rows[l.To].Links, outline.Link{From: instance.IDs[l.From], Type: l.Type, Lag: float64(l.Lag) * r.DaySeconds})
	}
}
