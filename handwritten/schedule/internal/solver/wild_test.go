package solver

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// wild draws a problem of any size with any mix of features, odd calendars and date rules.
func wild(seed uint64, calendars []*calendar.Calendar) *model.Problem {
	y := &tiny{Problem: &model.Problem{Grain: 1}, Rand: rand.New(rand.NewPCG(seed, 5)), days: 30}
	if y.features = y.IntN(1<<features) & y.IntN(1<<features); y.IntN(3) > 0 {
		y.Calendar, y.Grain = standard, workday
	}
	n := 2 + y.IntN(9) + y.IntN(2)*y.IntN(2)*y.IntN(60)
	pick := func() *calendar.Calendar {
		if y.Calendar == nil || seed%4 == 0 {
			return nil
		}
		return calendars[y.IntN(len(calendars))]
	}
	point := func() model.Limit {
		return model.At(y.morning(y.Int64N(12)) + y.Int64N(3)*y.Int64N(y.Grain/60+1)*60)
	}
	y.addResources(3 * n)
	for r := range y.Resources {
		if steps := y.Resources[r].Steps; steps != nil {
			steps[len(steps)-1].Capacity = y.Resources[r].Capacity
		}
	}
	for i := range n {
		y.addActivity()
		a := &y.Activities[i]
		if y.IntN(n) > 0 {
			a.Deadline = model.Limit{}
		}
		for m := range a.Modes {
			mode := &a.Modes[m]
			mode.Duration /= 1 + y.Int64N(2)*min(y.Grain-1, 1)
			if mode.Calendar = pick(); mode.Calendar != nil && mode.Calendar.IsContinuous() || y.Calendar != nil && y.IntN(2) == 0 {
				mode.IgnoresCrewCalendars = mode.Calendar != nil
			} else if len(mode.Needs) > 0 {
				mode.Calendar = nil
			}
		}
		for range min(i, y.IntN(3)) {
			l := model.Link{From: y.IntN(i), To: i, Type: model.LinkType(y.IntN(8) % 5 % 4), Lag: y.length(y.Int64N(2) * (y.Int64N(5) - 1)), Calendar: pick()}
			l.MaxLag = y.sometimes(2*n, l.Lag+y.length(y.Int64N(9)))
			y.Links = append(y.Links, l)
		}
	}
	for range y.IntN(4) {
		y.Projects = append(y.Projects, model.Project{Activities: y.Perm(n)[:1+y.IntN(2)], Due: point().Time, Weight: 1, Deadline: y.IntN(4) == 0})
	}
	for _, goal := range y.Perm(5)[:y.IntN(2)*y.IntN(4)] {
		y.Objective = append(y.Objective, model.Goal(goal))
	}
	if y.Unlevelled = y.IntN(10) == 0; seed%3 > 0 {
		return y.Problem
	}
	if y.Calendar != nil {
		y.Rules = model.Rules(y.IntN(3))
	}
	for range 1 + y.IntN(3) {
		at := point()
		timings := []model.Timing{
			{AsLateAsPossible: true}, {FinishAfter: at}, {StartAfter: at}, {FinishBy: at, Mandatory: true}, {FixedStart: at}, {Delay: at.Time},
			{ActualStart: at}, {ActualStart: model.At(0), ActualEnd: at}, {SpansLinks: true}, {StartMilestone: true},
			{ActualStart: model.At(0), Remaining: model.At(y.Grain), Resume: at, RetainedLogic: true},
		}
		a := &y.Activities[y.IntN(n)]
		a.Timing = &timings[y.IntN(len(timings))]
	}
	return y.Problem
}

func oddCalendars(t testing.TB) []*calendar.Calendar {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return []*calendar.Calendar{nil, nil, nil, calendar.Continuous(monday, nil), calendar.Continuous(monday, berlin), weekOf(6, 12, 1, 3, 6), weekOf(22, 30, 0, 1, 2, 3, 4), weeks[0]}
}

// Solve fails if the checker refuses its solution.
func TestAnyMixPassesTheCheck(t *testing.T) {
	calendars, planned := oddCalendars(t), 0
	seeds := []uint64{1545, 5559, 5674, 8991, 20137, 22873, 38303, 38415, 38937, 52233, 69844, 94784, 501057, 529419, 539220, 903582} // These once failed it.
	for seed := range uint64(trials(500)) {
		seeds = append(seeds, *firstSeed+seed)
	}
	for _, seed := range seeds {
		p := wild(seed, calendars)
		if seed%5 == 2 && seed != 20137 { // That one failed with no efforts.
			shareEfforts(p, rand.New(rand.NewPCG(seed, 6)), 3*max(p.Grain, calendar.Day*min(p.Grain-1, 1)))
		}
		got, err := Solve(t.Context(), p, &Options{Work: QuickWork / 20, Seed: seed, SkipExplanation: true})
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		if !got.Found() {
			continue
		}
		planned++
		floats := cpm.FloatsOf(p, &got.Solution)
		ruled := slices.ContainsFunc(p.Activities, func(a model.Activity) bool { return a.Timing != nil })
		for i, total := range floats.Total {
			if total < 0 && !ruled || floats.Free[i] > max(total, 0) {
				t.Errorf("seed %d: activity %d has total float %d and free float %d", seed, i, total, floats.Free[i])
			}
		}
	}
	if planned < trials(250) {
		t.Errorf("only %d problems were planned", planned)
	}
}
