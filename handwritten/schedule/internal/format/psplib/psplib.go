// Package psplib makes an outline of a scheduling benchmark's file. Start at [Read].
package psplib

import (
	"errors"
	"fmt"

	"github.com/tenon/tenon/gen/runtime/codec"
	gen "github.com/tenon/tenon/generated/schedule"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/outline"
	benchmark "github.com/tenon/tenon/handwritten/schedule/internal/psplib"
)

// maxBytes is a hundred times the largest file of the libraries. Each number in one may become a link.
const maxBytes = 4 << 20

// FormatOf tells a benchmark's format from the first of the names whose extension is one, or else from the text.
func FormatOf(text string, names ...string) (format benchmark.Format, known bool) {
	for _, name := range names {
		if format, known = benchmark.FormatOf(name); known {
			return format, true
		}
	}
	return benchmark.Detect([]byte(text[:min(len(text), 4096)]))
}

// Read fills an outline from a file's text.
func Read(o *outline.Outline, text string, in *gen.ImportScheduleInput) error {
	format, known := FormatOf(text, "."+string(codec.Or(in.Format, "")), codec.Or(in.Path, ""))
	if !known {
		return errors.New("this is none of the PSPLIB formats sm, mm, sch, rcp and rcmp")
	}
	if len(text) > maxBytes {
		return outline.TooMany("bytes of a benchmark", maxBytes)
	}
	instance, err := benchmark.Read([]byte(text), format)
	if err != nil {
		return fmt.Errorf("PSPLIB %s file: %w", format, err)
	}
	problem := &instance.Problem
	if len(problem.Activities) > gen.LimitActivities {
		return outline.TooMany("activities", gen.LimitActivities)
	}
	for r, resource := range problem.Resources {
		o.Resources[instance.Resources[r]] = gen.Resource{Capacity: gen.CapacityNumber(resource.Capacity), Renewable: new(!resource.Budget)}
	}
	for i, a := range problem.Activities {
		modes := make([]outline.Mode, len(a.Modes))
		for k, m := range a.Modes {
			modes[k] = outline.Mode{Seconds: float64(m.Duration) * o.DaySeconds, Demands: map[string]float64{}}
			for _, d := range m.Demands {
				modes[k].Demands[instance.Resources[d.Resource]] = float64(d.Amount)
			}
		}
		row := &outline.Row{ID: instance.IDs[i], Mode: modes[0], OtherModes: modes[1:]}
		if a.Release > 0 {
			row.Release = gen.MomentNumber(a.Release)
		}
		if a.Fixed.Set {
			row.Deadline = gen.MomentNumber(a.Fixed.Time + a.Modes[0].Duration)
		}
		if o.Rows = append(o.Rows, row); instance.Projects != nil {
			row.Project = fmt.Sprint(instance.Projects[i])
		}
	}
	for _, l := range problem.Links {
		link := outline.Link{From: instance.IDs[l.From], Type: linkTypes[l.Type], Lag: float64(l.Lag) * o.DaySeconds}
		if l.MaxLag.Set {
			link.MaxLag = new(float64(l.MaxLag.Time) * o.DaySeconds)
		}
		o.Rows[l.To].Links = append(o.Rows[l.To].Links, link)
	}
	return nil
}

var linkTypes = [...]outline.LinkType{model.FS: outline.FS, model.SS: outline.SS, model.FF: outline.FF, model.SF: outline.SF}
