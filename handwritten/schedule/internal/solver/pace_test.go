package solver

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// shareEfforts counts a problem's amounts in quarters, has its people go part time about every so often, and makes most needs efforts.
func shareEfforts(p *model.Problem, random *rand.Rand, period model.Time) {
	const person = 4
	for r := range p.Resources {
		resource := &p.Resources[r]
		resource.Capacity, resource.Steps, resource.Rate = person*resource.Capacity, nil, resource.Rate/person
		for k := range random.Int64N(4) {
			capacity := []int64{1, 2, 3, 2, resource.Capacity, resource.Capacity, 0}[random.IntN(7-int(k/2))]
			if !resource.Budget {
				resource.Steps = append(resource.Steps, model.Step{From: k*period + random.Int64N(period), Capacity: capacity})
			}
		}
		resource.Person = model.PersonOf(resource, person)
	}
	for i := range p.Activities {
		for m := range p.Activities[i].Modes {
			mode := &p.Activities[i].Modes[m]
			for k := range mode.Demands {
				mode.Demands[k].Amount *= 1 + random.Int64N(person)
			}
			for k := range mode.Needs {
				need := &mode.Needs[k]
				need.Amount, need.Shares = person, random.IntN(5) > 0
			}
		}
	}
}

func TestEffortsAtAChangingPaceAgreeWithEnumeration(t *testing.T) {
	counts, slowed := map[Status]int{}, 0
	for seed := *firstSeed; counts[Optimal] < trials(250); seed++ {
		y := small(seed)
		if !y.has(withNeeds) || y.has(withCalendars|withPauses|withPrevious) {
			continue
		}
		y.days += 3
		y.Deadline = model.At(y.days)
		shareEfforts(y.Problem, y.Rand, 3)
		got, err := Solve(t.Context(), y.Problem, &Options{Seed: seed, Work: 50_000_000})
		if err == nil {
			err = y.verify(&got)
		}
		if err != nil {
			t.Fatalf("seed %d, features %010b: %v\n%+v\n%+v", seed, y.features, err, *y.Problem, got)
		}
		counts[got.Status]++
		for i := range got.Starts {
			if got.Ends[i]-got.Starts[i] > got.Durations[i] {
				slowed++
			}
		}
	}
	if slowed < trials(30) || counts[Unknown] > trials(2) {
		t.Errorf("%d efforts were slowed, in %v", slowed, counts)
	}
}

func TestAnEffortFollowsItsCrewsCapacity(t *testing.T) {
	effort := func(length model.Time, people ...int) model.Activity {
		return model.Activity{Modes: []model.Mode{{Duration: length, Needs: []model.Need{{Resources: people, Count: len(people), Amount: 2, Shares: true}}}}}
	}
	p := &model.Problem{
		Resources: []model.Resource{
			{Capacity: 2, Person: 2, Rate: 1, Steps: []model.Step{{From: 2, Capacity: 1}}},
			{Capacity: 1, Person: 2, Rate: 10, Steps: []model.Step{{From: 4, Capacity: 2}}}, {Capacity: 2, Rate: 100},
		},
		Activities: []model.Activity{effort(4, 0), effort(7, 1, 2)},
	}
	got := solve(t, p, nil)
	if got.Status != Optimal || !slices.Equal(got.Ends, []model.Time{6, 8}) || got.Cost != 8+120+1600 {
		t.Errorf("%v, with ends %v, for %v", got.Status, got.Ends, got.Cost)
	}
	// Each day later, the first does half a day less before it slows down.
	if floats := cpm.FloatsOf(p, &got.Solution); floats.Total[0] != 1 || cpm.Overloads(p, &got.Solution) != nil {
		t.Errorf("the floats are %v, and the overloads %v", floats.Total, cpm.Overloads(p, &got.Solution))
	}
}
