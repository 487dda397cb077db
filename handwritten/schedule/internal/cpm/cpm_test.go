package cpm

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

const workday = 8 * calendar.Hour

// monday is 2026-03-02.
const monday = calendar.Time(20514 * calendar.Day)

func weekOf(days ...time.Weekday) *calendar.Calendar {
	var d calendar.Definition
	for _, day := range days {
		d.Week[day] = []calendar.Shift{{From: 9 * calendar.Hour, To: 17 * calendar.Hour}}
	}
	return calendar.New(d, monday)
}

func lasting(durations ...Time) (activities []model.Activity) {
	for _, d := range durations {
		activities = append(activities, model.Activity{Modes: []model.Mode{{Duration: d}}})
	}
	return activities
}

func inDays(links []model.Link, days ...Time) *model.Problem {
	for i := range days {
		days[i] *= workday
	}
	return &model.Problem{Calendar: calendar.New(calendar.Standard(), monday), Activities: lasting(days...), Links: links}
}

func earliest(t *testing.T, p *model.Problem) *model.Solution {
	t.Helper()
	s, fault, err := Earliest(p, nil)
	if fault != nil || err != nil {
		t.Fatalf("%+v, %v", fault, err)
	}
	return &s
}

func faultOf(p *model.Problem) *model.Fault {
	_, fault, _ := New(p).Earliest(nil)
	return fault
}

func wantDates(t *testing.T, s *model.Solution, i int, want string) {
	t.Helper()
	format := func(point Time) string { return (monday + calendar.Time(point)).Clock().Format("Mon 02 15:04") }
	if got := format(s.Starts[i]) + " - " + format(s.Ends[i]); got != want {
		t.Errorf("activity %d runs %s, want %s", i, got, want)
	}
}

func TestEarliestTimesAndFloats(t *testing.T) {
	p := &model.Problem{Activities: lasting(10, 10, 10, 2, 1), Links: []model.Link{
		{From: 0, To: 1, Lag: -5}, {From: 1, To: 2, Type: model.FF}, {From: 0, To: 3, Type: model.SF, Lag: 4}, {From: 4, To: 2, MaxLag: model.At(1)},
	}}
	p.Activities[3].Deadline = model.At(9)
	s := earliest(t, p)
	got, want := [][]Time{s.Starts, s.Ends, FloatsOf(p, s).Total}, [][]Time{{0, 5, 5, 2, 3}, {10, 15, 15, 4, 4}, {0, 0, 0, 5, 1}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOpenDurationsStretch(t *testing.T) {
	p := &model.Problem{Activities: lasting(6, 2), Links: []model.Link{{From: 0, To: 1, Type: model.FF}}}
	p.Activities[1].Modes = append(p.Activities[1].Modes, model.Mode{Duration: 5})
	if short, _, _ := Earliest(p, &model.Solution{Modes: []int{0, 0}}); earliest(t, p).Starts[1] != 1 || short.Starts[1] != 4 {
		t.Errorf("starts at %d in any mode and %d in the short one", earliest(t, p).Starts[1], short.Starts[1])
	}
}

func TestFaultsFollowTheLinks(t *testing.T) {
	p := &model.Problem{Activities: lasting(1, 2, 3, 4), Links: []model.Link{{From: 0, To: 1}, {From: 3, To: 2}, {From: 1, To: 3}}, Deadline: model.At(11)}
	p.Activities[1].Release = 5
	want := &model.Fault{Kind: model.FaultDeadline, Activities: []int{1, 3, 2}, Links: []int{2, 1}, Releases: []int{1}, ProblemDeadline: true, Excess: 3, Minimal: true}
	if got := faultOf(p); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	p.Links = append(p.Links, model.Link{From: 1, To: 2, MaxLag: model.At(3)})
	want = &model.Fault{Kind: model.FaultCycle, Activities: []int{1, 3, 2}, Links: []int{2, 1, 3}, Excess: 1, Minimal: true}
	if got := faultOf(p); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestACrewThatCannotBeMadeUpNamesItsNeeds(t *testing.T) {
	p := &model.Problem{Activities: lasting(1), Resources: slices.Repeat([]model.Resource{{Capacity: 1}}, 4)}
	p.Activities[0].Modes[0].Needs = []model.Need{
		{Resources: []int{0, 1}, Count: 1, Amount: 1}, {Resources: []int{2, 3}, Count: 1, Amount: 1}, {Resources: []int{0, 1}, Count: 2, Amount: 1},
	}
	want := []model.Fault{{Kind: model.FaultCrew, Activities: []int{0}, Resources: []int{0, 1}, Needs: []int{0, 2}, Excess: 1, Minimal: true}}
	if got := Faults(p, false); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// A quadratic method would not finish this.
func TestLongChainTiedBothWays(t *testing.T) {
	const n = 100_000
	p, order := &model.Problem{Activities: slices.Repeat(lasting(2), n)}, rand.New(rand.NewPCG(2, 2)).Perm(n)
	for k := 1; k < n; k++ {
		p.Links = append(p.Links, model.Link{From: order[k-1], To: order[k], MaxLag: model.At(1)})
	}
	p.Activities[order[n-1]].Release = 4 * n
	s := earliest(t, p)
	if float := FloatsOf(p, s).Total[order[0]]; s.Starts[order[0]] != n+3 || float != n-1 {
		t.Errorf("the first starts at %d with a float of %d", s.Starts[order[0]], float)
	}
}

func TestElapsedAndWorkingLags(t *testing.T) {
	p := inDays([]model.Link{{To: 1, Lag: 7 * calendar.Day, Calendar: calendar.Continuous(monday, nil)}, {To: 2, Lag: 7 * workday}, {To: 3}}, 5, 1, 1, 0)
	s := earliest(t, p)
	wantDates(t, s, 1, "Mon 16 09:00 - Mon 16 17:00")
	wantDates(t, s, 2, "Wed 18 09:00 - Wed 18 17:00")
	wantDates(t, s, 3, "Fri 06 17:00 - Fri 06 17:00")
	if f := FloatsOf(p, s); f.Total[1] != 2*workday || fmt.Sprint(f.Path) != "[0 2]" {
		t.Errorf("got float %d, path %v", f.Total[1], f.Path)
	}
}

func TestLinksToAFinishHoldInRealTime(t *testing.T) {
	p := inDays([]model.Link{{To: 1, Type: model.FF}}, 7, 2)
	p.Activities[0].Modes[0].Calendar = weekOf(0, 1, 2, 3, 4, 5, 6)
	wantDates(t, earliest(t, p), 1, "Fri 06 09:00 - Mon 09 17:00")
	p = inDays([]model.Link{{To: 1, Type: model.SF}}, 1, 1)
	p.Activities[0].Modes[0].Calendar = weekOf(time.Friday)
	wantDates(t, earliest(t, p), 1, "Thu 05 09:00 - Thu 05 17:00")
}

func TestEqualPathsAreAllCritical(t *testing.T) {
	p := inDays([]model.Link{{From: 0, To: 2}, {From: 1, To: 2}}, 1, 1, 1)
	p.Activities[2].Modes[0].Calendar = weekOf(time.Friday)
	if f := FloatsOf(p, earliest(t, p)); fmt.Sprint(f.Critical, len(f.Path)) != "[true true true] 2" {
		t.Errorf("critical %v, path %v", f.Critical, f.Path)
	}
}

func TestElapsedMaximumLagKeepsWorkFromTheWeekend(t *testing.T) {
	s := earliest(t, inDays([]model.Link{{To: 1, MaxLag: model.At(2 * calendar.Hour), Calendar: calendar.Continuous(monday, nil)}}, 5, 1))
	wantDates(t, s, 0, "Mon 02 10:00 - Mon 09 10:00")
	wantDates(t, s, 1, "Mon 09 10:00 - Tue 10 10:00")
}

func TestFaultsUnderCalendars(t *testing.T) {
	p := inDays([]model.Link{{To: 1}}, 1, 1, 1)
	p.Activities[1].Modes[0].Calendar, p.Activities[1].Deadline = weekOf(time.Friday), model.At(3*calendar.Day)
	if f := faultOf(p); f == nil || f.Kind != model.FaultDeadline || fmt.Sprint(f.Activities) != "[0 1]" || f.Excess != 2*workday {
		t.Errorf("deadline: got %+v", f)
	}
	for _, back := range []model.LinkType{model.FS, model.FF} {
		p.Links = append(p.Links[:1], model.Link{From: 1, To: 0, Type: back})
		if f := faultOf(p); f == nil || f.Kind != model.FaultCycle || len(f.Activities) != 2 {
			t.Errorf("cycle: got %+v", f)
		}
	}
}

func TestFloatsKeepSetupsAndCapacitySteps(t *testing.T) {
	p := &model.Problem{Activities: lasting(1, 1, 2, 20), Resources: []model.Resource{
		{Capacity: 1, Setups: map[model.Change]Time{{From: 1, To: 2}: 3}}, {Capacity: 1, Steps: []model.Step{{From: 5}, {From: 30, Capacity: 1}}},
	}}
	for i, resource := range []int{0, 0, 1} {
		p.Activities[i].Family, p.Activities[i].Modes[0].Demands = i+1, []model.Demand{{Resource: resource, Amount: 1}}
	}
	s := &model.Solution{Starts: []Time{0, 4, 0, 0}, Ends: []Time{1, 5, 2, 20}, Modes: make([]int, 4)}
	if f := FloatsOf(p, s); !slices.Equal(f.Total, []Time{15, 15, 3, 0}) || !slices.Equal(f.Free, []Time{0, 15, 3, 0}) {
		t.Errorf("total floats %v, free %v", f.Total, f.Free)
	}
}

// The mix must end as the pour starts, so a long first activity holds up the cure too.
func TestRiskKeepsMaximumLags(t *testing.T) {
	const first, mix, pour, cure = 0, 1, 2, 3
	quantiles := func(tie model.Link) (at []float64) {
		p := &model.Problem{Activities: lasting(5, 1, 1, 10), Links: []model.Link{{From: first, To: pour}, {From: mix, To: cure}, tie}}
		finishes, _ := Finishes(t.Context(), p, earliest(t, p), func(i int) *[3]Time { return map[int]*[3]Time{first: {4, 5, 20}}[i] }, 1)
		for _, share := range []int{50, 80, 95} {
			at = append(at, finishes[len(finishes)*share/100])
		}
		return at
	}
	for _, tie := range []model.Link{{From: mix, To: pour, MaxLag: model.At(0)}, {From: first, To: mix, Type: model.FF}} {
		if got := quantiles(tie); !slices.EqualFunc(got, []float64{16.9, 19.3, 22.2}, func(a, b float64) bool { return math.Abs(a-b) < 0.4 }) {
			t.Errorf("with %+v the finishes are %v", tie, got)
		}
	}
}
