package dated

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tenon/tenon/handwritten/internal/shareddata"
	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/psplib"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// benchmarkProblem gives each activity of a PSPLIB file one of the calendars in turn.
func benchmarkProblem(t testing.TB, name string, calendars ...*calendar.Calendar) *Problem {
	instance, err := psplib.Read(shareddata.Read(t, "schedule/"+name), psplib.SM)
	if err != nil {
		t.Fatal(err)
	}
	p := problemOf()
	p.Base = &instance.Problem
	for i := range p.Base.Activities {
		p.Base.Activities[i].Modes[0].Duration *= workday
		p.Calendars = append(p.Calendars, calendars[i%len(calendars):][:1])
	}
	return p
}

// A copy of the project's calendar forces the search on the wall clock, and leaves the optimum known.
func TestSearchOnTheWallClockFindsTheOptimum(t *testing.T) {
	p := benchmarkProblem(t, "psplib/j30/j305_1.sm", nil, calendar.New(calendar.Standard(), monday))
	r, err := Solve(t.Context(), p, &solver.Options{Work: solver.DefaultWork / 10})
	if err != nil || r.Makespan != 53*workday {
		t.Errorf("makespan %v days, %v; want 53", float64(r.Makespan)/workday, err)
	}
}

// BenchmarkLevelling reports the mean makespan above the best known, in percent, on the same terms.
func BenchmarkLevelling(b *testing.B) {
	best := map[string]float64{}
	lines := strings.Split(string(shareddata.Read(b, "schedule/bounds.csv")), "\n")
	const upper = 2
	for _, line := range lines[1:] {
		if cells := strings.Split(line, ","); len(cells) > upper {
			best[filepath.Base(cells[0])], _ = strconv.ParseFloat(cells[upper], 64)
		}
	}
	for _, set := range []string{"j30", "j60", "j120"} {
		b.Run(set, func(b *testing.B) {
			var above float64
			classes := []string{"1", "5", "9", "13", "21", "29", "37", "45"}
			for b.Loop() {
				above = 0
				for _, class := range classes {
					name := set + class + "_1.sm"
					r, err := Solve(b.Context(), benchmarkProblem(b, "psplib/"+set+"/"+name, nil, calendar.New(calendar.Standard(), monday)), nil)
					if err != nil {
						b.Fatal(err)
					}
					above += 100 * (float64(r.Makespan)/workday/best[name] - 1)
				}
			}
			b.ReportMetric(above/float64(len(classes)), "%above")
		})
	}
}
