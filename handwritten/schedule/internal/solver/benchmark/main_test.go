package main

import (
	"testing"

	"github.com/tenon/tenon/handwritten/internal/shareddata"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// With a hundredth of the default work, the plans are within a few percent and no
// answer contradicts the published bounds.
func TestAgreesWithThePublishedBounds(t *testing.T) {
	data := shareddata.Path(t, "schedule")
	for set, limits := range map[string]struct {
		gap     float64
		settled int
	}{
		"j30": {0.2, 38}, "j60": {1, 28}, "j120": {4, 10}, "multi-mode": {4, 9}, "rcpsp-max": {6, 18},
		"job-shop": {5, 0}, "flexible-shop": {5, 1}, "multi-skill": {3, 6}, "j30-day-off": {2, 40},
	} {
		files, err := readSet(data, set)
		if err != nil {
			t.Fatal(err)
		}
		outcomes, err := solveHere(settings{work: solver.DefaultWork / 100}, files)
		if err != nil {
			t.Fatal(err)
		}
		gap, settled := 0.0, 0
		for k, got := range outcomes {
			f := files[k]
			if err := f.verify(got); err != nil {
				t.Fatal(err)
			}
			if got.status == solver.Optimal || got.status == solver.Infeasible {
				settled++
			}
			if got.makespan > 0 {
				gap += 100 * float64(got.makespan-f.upper) / float64(f.upper) / float64(len(files))
			}
		}
		if t.Logf("%s: %.2f%% above, %d settled", set, gap, settled); gap > limits.gap || settled < limits.settled {
			t.Errorf("%s: want at most %.2f%% above and %d settled", set, limits.gap, limits.settled)
		}
	}
}

func TestSummaryCountsEachKindOfAnswer(t *testing.T) {
	files := []file{{upper: 100}, {upper: 50}, {upper: 10}, {infeasible: true}}
	outcomes := []outcome{{solver.Feasible, 103, 90, 1}, {solver.Optimal, 50, 50, 0}, {solver.Unknown, 0, 0, 1}, {solver.Infeasible, 0, 0, 0}}
	if got, want := summarise(files, outcomes), "1.50% | 1 of 3 | 1 of 1 | 1 | 0.50 s"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
