package solver

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

var (
	scale     = flag.Int("scale", 1, "multiplies the number of random problems")
	firstSeed = flag.Uint64("first", 0, "the seed of the first problem that is enumerated")
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func trials(base int) int { return base * *scale }

func solve(t testing.TB, p *model.Problem, options *Options) Result {
	t.Helper()
	result, err := Solve(t.Context(), p, options)
	if err != nil {
		t.Fatalf("%v\n%+v", err, p)
	}
	return result
}

// job takes amounts[r] of resource r.
func job(duration model.Time, amounts ...int64) model.Activity {
	mode := model.Mode{Duration: duration}
	for r, amount := range amounts {
		mode.Demands = append(mode.Demands, model.Demand{Resource: r, Amount: amount})
	}
	return model.Activity{Modes: []model.Mode{mode}}
}

func either(choices ...model.Activity) (a model.Activity) {
	for _, choice := range choices {
		a.Modes = append(a.Modes, choice.Modes...)
	}
	return a
}

func due(a model.Activity, deadline model.Time) model.Activity {
	a.Deadline = model.At(deadline)
	return a
}

// shape describes a random project that is short of resources.
type shape struct {
	activities, resources, uses, links, modes int
	longest                                   model.Time
	// tiedPercent of the links have a maximum lag.
	tiedPercent int
}

func (s shape) problem() *model.Problem {
	r, p := rand.New(rand.NewPCG(7, 3)), &model.Problem{}
	for range s.resources {
		p.Resources = append(p.Resources, model.Resource{Capacity: 12 + r.Int64N(12)})
	}
	for i := range s.activities {
		var a model.Activity
		for range max(s.modes, 1) {
			mode := model.Mode{Duration: 1 + r.Int64N(s.longest)}
			for _, k := range r.Perm(s.resources)[:s.uses] {
				mode.Demands = append(mode.Demands, model.Demand{Resource: k, Amount: 1 + r.Int64N(10)})
			}
			a.Modes = append(a.Modes, mode)
		}
		p.Activities = append(p.Activities, a)
		if i%2 == 1 && r.IntN(100) < s.tiedPercent {
			p.Links = append(p.Links, model.Link{From: i - 1, To: i, MaxLag: model.At(r.Int64N(s.longest))})
			continue
		}
		for range min(s.links, i/10) {
			p.Links = append(p.Links, model.Link{From: i - 1 - r.IntN(min(i, 500)), To: i})
		}
	}
	return p
}

var hard = shape{activities: 90, resources: 4, uses: 4, links: 1, longest: 10}

func TestProvesTheBestPlan(t *testing.T) {
	one := []model.Resource{{Capacity: 1}}
	for name, c := range map[string]struct {
		problem model.Problem
		want    []int64 // lateness, makespan
	}{
		"empty": {model.Problem{}, []int64{0, 0}},
		"chain": {model.Problem{
			Activities: []model.Activity{job(5), job(10), job(3), job(1)},
			Links:      []model.Link{{From: 0, To: 1}, {From: 1, To: 2}, {From: 2, To: 3}},
		}, []int64{0, 19}},
		"only two of many fit at once": {model.Problem{
			Activities: slices.Repeat([]model.Activity{job(3, 2)}, 41), Resources: []model.Resource{{Capacity: 5}},
		}, []int64{0, 63}},
		"every two share a person": {model.Problem{
			Activities: slices.Repeat([]model.Activity{job(2, 1, 1), job(3, 0, 1, 1), job(4, 1, 0, 1)}, 10), Resources: slices.Repeat(one, 3),
		}, []int64{0, 90}},
		"any of three people": {model.Problem{
			Activities: slices.Repeat([]model.Activity{either(job(2, 1), job(2, 0, 1), job(2, 0, 0, 1))}, 40),
			Resources:  slices.Repeat(one, 3),
		}, []int64{0, 28}},
		"the budget buys one fast mode": {model.Problem{
			Activities: slices.Repeat([]model.Activity{either(job(1, 1, 5), job(4, 1))}, 3),
			Resources:  []model.Resource{{Capacity: 1}, {Capacity: 9, Budget: true}},
		}, []int64{0, 9}},
		"the heavy project goes first": {model.Problem{
			Activities: []model.Activity{job(2, 1), job(5, 1)}, Resources: one,
			Projects: []model.Project{{Activities: []int{0}, Due: 2, Weight: 1}, {Activities: []int{1}, Due: 5, Weight: 9}},
		}, []int64{5, 7}},
		"times and amounts at their limits": {model.Problem{
			Activities: []model.Activity{job(1<<55+1, model.MaxAmount-1), job(1<<55, 2), job(3, 1)},
			Resources:  []model.Resource{{Capacity: model.MaxAmount}},
		}, []int64{0, 1<<56 + 1}},
	} {
		if got := solve(t, &c.problem, nil); got.Status != Optimal || !slices.Equal(cost(got), c.want) {
			t.Errorf("%s: %v at %v, want %v", name, got.Status, cost(got), c.want)
		}
	}
}

func TestNamesOnlyWhatIsAtFault(t *testing.T) {
	bystanders := slices.Repeat([]model.Activity{job(1, 0, 1)}, 30)
	resources := []model.Resource{{Capacity: 1}, {Capacity: 9}, {Capacity: 10, Budget: true}, {Capacity: 10, Budget: true}}
	thrifty := either(job(1, 0, 0, 6), job(1, 0, 0, 0, 6))
	for name, c := range map[string]struct {
		activities []model.Activity
		links      []model.Link
		want       model.Fault
	}{
		"demand": {[]model.Activity{job(1), job(1, 3)}, nil, model.Fault{Kind: model.FaultDemand, Activities: []int{1}, Resources: []int{0}, Excess: 2}},
		"one budget": {
			[]model.Activity{job(1, 0, 0, 7), job(1, 0, 0, 1), job(1, 0, 0, 6)}, nil,
			model.Fault{Kind: model.FaultBudget, Activities: []int{0, 2}, Resources: []int{2}, Excess: 3},
		},
		"two budgets": {
			[]model.Activity{thrifty, thrifty, thrifty}, nil,
			model.Fault{Kind: model.FaultBudget, Activities: []int{0, 1, 2}, Resources: []int{2, 3}},
		},
		"deadlines on one resource": {
			[]model.Activity{due(job(3, 1), 5), due(job(4, 1), 30), due(job(3, 1), 5)}, []model.Link{{From: 0, To: 1}},
			model.Fault{Kind: model.FaultCombination, Activities: []int{0, 2}, Resources: []int{0}, Deadlines: []int{0, 2}},
		},
		"a maximum lag forces an overlap": {
			[]model.Activity{job(2, 1), job(3, 1), job(3, 1)}, []model.Link{{From: 0, To: 1}, {From: 1, To: 2, Type: model.SS, MaxLag: model.At(2)}},
			model.Fault{Kind: model.FaultCombination, Activities: []int{1, 2}, Links: []int{1}, Resources: []int{0}},
		},
	} {
		got := solve(t, &model.Problem{Activities: append(c.activities, bystanders...), Links: c.links, Resources: resources}, nil)
		if c.want.Minimal = true; got.Status != Infeasible || describeFault(got.Fault) != describeFault(&c.want) {
			t.Errorf("%s: %v\n got %+v\nwant %+v", name, got.Status, got.Fault, c.want)
		}
	}
}

func TestReplanningMovesOneActivityRatherThanAChain(t *testing.T) {
	// The larger is beyond clause learning.
	for _, count := range []model.Time{10, 1000} {
		p, want := &model.Problem{Resources: []model.Resource{{Capacity: 1}}, Target: model.At(2*count + 3)}, make([]model.Time, count)
		for i := range count {
			p.Activities, want[i] = append(p.Activities, job(2, 1)), 2*i
			p.Activities[i].Release, p.Activities[i].Previous = 2*i, model.At(2*i)
		}
		p.Activities[0].Release, want[0] = 3, 2*count
		if got := solve(t, p, &Options{Work: DefaultWork / 4}).Starts; !slices.Equal(got, want) {
			t.Errorf("got %v, want only the first moved, to the end", got)
		}
	}
}

func TestWorkBoundGivesOnePlanOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	multiMode, tied := hard, hard
	multiMode.modes, tied.tiedPercent = 3, 50
	for _, s := range []shape{hard, multiMode, tied} {
		var results []Result
		for _, cores := range []int{1, 5} {
			runtime.GOMAXPROCS(cores)
			results = append(results, solve(t, s.problem(), &Options{Work: 20_000_000, Seed: 3}))
		}
		if results[0].Status != Feasible || !reflect.DeepEqual(results[0], results[1]) {
			t.Errorf("%+v:\n%+v\n%+v", s, results[0], results[1])
		}
	}
}

func TestScalingTheTimesChangesNothingElse(t *testing.T) {
	const factor = 86_400_000
	p, scaled := hard.problem(), hard.problem()
	for _, a := range scaled.Activities {
		a.Modes[0].Duration *= factor
	}
	small, large := solve(t, p, &Options{Work: QuickWork}), solve(t, scaled, &Options{Work: QuickWork})
	if large.Makespan != small.Makespan*factor || large.Effort != small.Effort {
		t.Errorf("makespans %d and %d, work %d and %d", small.Makespan, large.Makespan, small.Effort, large.Effort)
	}
}

func TestLevelsLargePlansCloseToTheirBound(t *testing.T) {
	for _, s := range []shape{
		{activities: 10_000, resources: 20, uses: 2, links: 2, longest: 1e9},
		{activities: 3000, resources: 20, uses: 2, links: 1, longest: 10, tiedPercent: 50},
	} {
		if got := solve(t, s.problem(), &Options{Work: 60_000_000}); got.Status != Feasible || got.Makespan > got.LowerBound*3/2 {
			t.Errorf("%+v: %v at %d, with bound %d", s, got.Status, got.Makespan, got.LowerBound)
		}
	}
}

func TestReportsPhasesAndStopsOnCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var phases []string
	var last float64
	_, err := Solve(ctx, hard.problem(), &Options{TimeLimit: time.Hour, Progress: func(fraction float64, phase string) {
		if fraction < last {
			t.Errorf("progress fell from %v to %v", last, fraction)
		}
		if slices.Contains(phases, "search") {
			cancel()
		}
		phases, last = append(phases, phase), fraction
	}})
	if phases = slices.Compact(phases); !errors.Is(err, context.Canceled) || !slices.Equal(phases[:4], []string{"temporal", "bounds", "construct", "search"}) {
		t.Errorf("got %v after %v", err, phases)
	}
}

func TestGivesAPlanHoweverShortTheTime(t *testing.T) {
	late, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer cancel()
	if got, err := Solve(late, hard.problem(), nil); err != nil || got.Status != Feasible {
		t.Errorf("past the context's deadline: %v, %v", got.Status, err)
	}
	if got := solve(t, hard.problem(), &Options{TimeLimit: time.Nanosecond}); got.Status != Feasible {
		t.Errorf("past the time limit: %v", got.Status)
	}
}

func TestRunningOutIsNotAProof(t *testing.T) {
	p := hard.problem()
	p.Deadline = model.At(solve(t, p, &Options{Work: QuickWork}).Makespan)
	if got := solve(t, p, &Options{Work: 1}); got.Status != Unknown || got.Fault != nil {
		t.Errorf("got %v", got.Status)
	}
}

func TestProofsBeyondTheBoundsEndAtTheLimitOfModes(t *testing.T) {
	for count, want := range map[int]Status{3000: Optimal, 3001: Feasible} {
		// The bound lets two machines share the 10 ticks evenly, which these three cannot.
		p := &model.Problem{Activities: []model.Activity{job(3, 1), job(3, 1), job(4, 1)}, Resources: []model.Resource{{Capacity: 2}}}
		p.Activities = append(p.Activities, slices.Repeat([]model.Activity{job(1)}, count-3)...)
		if got := solve(t, p, &Options{Work: 3 * QuickWork}); got.Status != want || got.Makespan != 6 {
			t.Errorf("%d activities: %v at %d, want %v at 6", count, got.Status, got.Makespan, want)
		}
	}
}

func TestOnlyATimeLimitUsesEveryCore(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	for limit, want := range map[time.Duration]int{0: 2, time.Second: 5} {
		r, done := newRun(t.Context(), &Options{TimeLimit: limit})
		if done(); r.workers != want {
			t.Errorf("with a limit of %v there are %d workers, want %d", limit, r.workers, want)
		}
	}
}

func TestRefusesMalformedProblems(t *testing.T) {
	for want, p := range map[string]model.Problem{
		"activity 0: it has no mode":           {Activities: []model.Activity{{}}},
		"activity 0: its duration is negative": {Activities: []model.Activity{job(-1)}},
		"activity 0: resource 0 is unknown":    {Activities: []model.Activity{job(1, 1)}},
		"link 0: no such activity":             {Links: []model.Link{{}}},
		"project 0: no activity 3":             {Projects: []model.Project{{Activities: []int{3}}}},
		"resource 0: capacity -1":              {Resources: []model.Resource{{Capacity: -1}}},
		"demand 4398046511105 is not":          {Activities: []model.Activity{job(1, model.MaxAmount+1)}, Resources: []model.Resource{{}}},
		"resource 0: capacity 4398046511105":   {Resources: []model.Resource{{Capacity: model.MaxAmount + 1}}},
		"project 0: weight 4398046511105":      {Projects: []model.Project{{Weight: model.MaxAmount + 1}}},
		"no such previous mode":                {Activities: []model.Activity{{Modes: job(1).Modes, Previous: model.At(0), PreviousMode: 1}}},
		"coarser unit or fewer decimals":       {Deadline: model.At(model.MaxTime + 1)},
		"more time than can be counted":        {Activities: []model.Activity{job(model.MaxTime), job(1)}},
	} {
		if _, err := Solve(t.Context(), &p, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkLargePlans(b *testing.B) {
	for _, c := range []struct {
		name string
		shape
	}{
		{"1000", shape{activities: 1000, resources: 20, uses: 3, links: 2, longest: 10}},
		{"10000", shape{activities: 10_000, resources: 20, uses: 3, links: 2, longest: 10}},
		{"10000-long-durations", shape{activities: 10_000, resources: 20, uses: 3, links: 2, longest: 1e9}},
		{"10000-unlinked", shape{activities: 10_000, resources: 20, uses: 3, longest: 10}},
		{"10000-each-on-all-20", shape{activities: 10_000, resources: 20, uses: 20, links: 1, longest: 1e9}},
		{"10000-five-modes", shape{activities: 10_000, resources: 20, uses: 1, links: 2, modes: 5, longest: 10}},
		{"10000-maximum-lags", shape{activities: 10_000, resources: 20, uses: 2, links: 1, longest: 10, tiedPercent: 50}},
		{"200000", shape{activities: 200_000, resources: 20, uses: 2, links: 2, longest: 1e6}},
		{"200000-no-resources", shape{activities: 200_000, links: 2, longest: 10}},
	} {
		b.Run(c.name, func(b *testing.B) {
			p := c.problem()
			var got Result
			for b.Loop() {
				got = solve(b, p, nil)
			}
			b.ReportMetric(100*float64(got.Makespan-got.LowerBound)/float64(got.LowerBound), "%-above-bound")
		})
	}
}

func TestPaceFollowsTheClockOnlyWhenFarBehind(t *testing.T) {
	for spent, want := range map[int64]float64{10: 0.75, 50: 0.5, 90: 0.9} {
		r := &run{budget: 100, spent: spent, began: time.Now().Add(-75 * time.Hour), deadline: time.Now().Add(25 * time.Hour), stop: new(atomic.Bool)}
		if got := r.pace(1); math.Abs(got-want) > 0.01 {
			t.Errorf("with %d%% of the work done in 75%% of the time, the pace is %v, want %v", spent, got, want)
		}
	}
}
