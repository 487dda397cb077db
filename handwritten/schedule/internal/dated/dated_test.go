package dated

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

const workday = 8 * calendar.Hour

// monday is 2026-03-02.
const monday = calendar.Time(20514 * calendar.Day)

func weekOf(from, to calendar.Time, days ...time.Weekday) *calendar.Calendar {
	var d calendar.Definition
	for _, day := range days {
		d.Week[day] = []calendar.Shift{{From: from * calendar.Hour, To: to * calendar.Hour}}
	}
	return calendar.New(d, monday)
}

func problemOf(days ...int64) *Problem {
	p := &Problem{Base: &model.Problem{}, Start: monday, Calendar: calendar.New(calendar.Standard(), monday)}
	for _, d := range days {
		p.Base.Activities = append(p.Base.Activities, model.Activity{Modes: []model.Mode{{Duration: d * workday}}})
	}
	p.Calendars, p.Timing = make([][]*calendar.Calendar, len(days)), make([]*Timing, len(days))
	return p
}

func (p *Problem) link(l model.Link, c *calendar.Calendar) {
	p.Base.Links, p.LagCalendars = append(p.Base.Links, l), append(p.LagCalendars, c)
}

func solve(t *testing.T, p *Problem) Result {
	t.Helper()
	r, err := Solve(t.Context(), p, &solver.Options{Work: solver.QuickWork / 10})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func wantDates(t *testing.T, p *Problem, r Result, i int, want string) {
	t.Helper()
	if r.Ends == nil {
		t.Fatalf("no plan: %v, %+v", r.Status, r.Fault)
	}
	const form = "Mon 02 15:04"
	if got := p.at(r.Plan.Starts[i]).Clock().Format(form) + " - " + p.at(r.Ends[i]).Clock().Format(form); got != want {
		t.Errorf("activity %d runs %s, want %s", i, got, want)
	}
}

func TestElapsedAndWorkingLags(t *testing.T) {
	p := problemOf(5, 1, 1, 0)
	p.link(model.Link{From: 0, To: 1, Lag: 7 * calendar.Day}, calendar.Continuous(monday, nil))
	p.link(model.Link{From: 0, To: 2, Lag: 7 * workday}, nil)
	p.link(model.Link{From: 0, To: 3}, nil)
	r := solve(t, p)
	wantDates(t, p, r, 1, "Mon 16 09:00 - Mon 16 17:00")
	wantDates(t, p, r, 2, "Wed 18 09:00 - Wed 18 17:00")
	wantDates(t, p, r, 3, "Fri 06 17:00 - Fri 06 17:00")
	if r.Status != solver.Optimal || r.TotalFloat[1] != 2*workday || fmt.Sprint(r.CriticalPath) != "[0 2]" {
		t.Errorf("got %v, float %d, path %v", r.Status, r.TotalFloat[1], r.CriticalPath)
	}
}

func TestFinishToFinishHoldsInRealTime(t *testing.T) {
	p := problemOf(7, 2)
	p.Calendars[0] = []*calendar.Calendar{weekOf(9, 17, 0, 1, 2, 3, 4, 5, 6)}
	p.link(model.Link{From: 0, To: 1, Type: model.FF}, nil)
	wantDates(t, p, solve(t, p), 1, "Fri 06 09:00 - Mon 09 17:00")
}

func TestStartToFinishWaitsForAPredecessorOnAnotherCalendar(t *testing.T) {
	p := problemOf(1, 1)
	p.Calendars[0] = []*calendar.Calendar{weekOf(9, 17, time.Friday)}
	p.link(model.Link{From: 0, To: 1, Type: model.SF}, nil)
	wantDates(t, p, solve(t, p), 1, "Thu 05 09:00 - Thu 05 17:00")
}

func TestEqualPathsAreAllCritical(t *testing.T) {
	p := problemOf(1, 1, 1)
	p.Calendars[2] = []*calendar.Calendar{weekOf(9, 17, time.Friday)}
	p.link(model.Link{From: 0, To: 2}, nil)
	p.link(model.Link{From: 1, To: 2}, nil)
	if r := solve(t, p); fmt.Sprint(r.Critical, len(r.CriticalPath)) != "[true true true] 2" {
		t.Errorf("critical %v, path %v", r.Critical, r.CriticalPath)
	}
}

func TestElapsedMaximumLagKeepsWorkFromTheWeekend(t *testing.T) {
	p := problemOf(5, 1)
	p.link(model.Link{From: 0, To: 1, MaxLag: model.At(2 * calendar.Hour)}, calendar.Continuous(monday, nil))
	r := solve(t, p)
	wantDates(t, p, r, 0, "Mon 02 10:00 - Mon 09 10:00")
	wantDates(t, p, r, 1, "Mon 09 10:00 - Tue 10 10:00")
}

func TestLevellingUsesEachCalendar(t *testing.T) {
	p := problemOf(2, 3)
	p.Base.Resources = []model.Resource{{Capacity: 1}}
	for i := range p.Base.Activities {
		p.Base.Activities[i].Modes[0].Demands = []model.Demand{{Amount: 1}}
	}
	p.Calendars[0] = []*calendar.Calendar{weekOf(9, 17, time.Monday, time.Tuesday)}
	r := solve(t, p)
	wantDates(t, p, r, 1, "Wed 04 09:00 - Fri 06 17:00")
	if r.Status != solver.Optimal || !r.Critical[0] {
		t.Errorf("got %v, critical %v", r.Status, r.Critical)
	}
	p.Base.Deadline = model.At(4 * calendar.Day)
	if r := solve(t, p); r.Status != solver.Infeasible || !r.Fault.ProblemDeadline {
		t.Errorf("with a deadline on Thursday: %v", r.Status)
	}
}

func TestFaultsUnderCalendars(t *testing.T) {
	p := problemOf(1, 1, 1)
	p.Calendars[1] = []*calendar.Calendar{weekOf(9, 17, time.Friday)}
	p.link(model.Link{From: 0, To: 1}, nil)
	p.Base.Activities[1].Deadline = model.At(3 * calendar.Day)
	if f := solve(t, p).Fault; f == nil || f.Kind != model.FaultDeadline || fmt.Sprint(f.Activities) != "[0 1]" || f.Excess != 2*workday {
		t.Errorf("deadline: got %+v", f)
	}
	for _, back := range []model.LinkType{model.FS, model.FF} {
		p.Base.Links, p.LagCalendars = p.Base.Links[:1], nil
		p.link(model.Link{From: 1, To: 0, Type: back}, nil)
		if f := solve(t, p).Fault; f == nil || f.Kind != model.FaultCycle || len(f.Activities) != 2 {
			t.Errorf("cycle: got %+v", f)
		}
	}
}

func TestCheckRefusesWrongPlans(t *testing.T) {
	p := problemOf(1, 1, 1)
	p.Base.Resources = []model.Resource{{Capacity: 1}}
	p.Base.Activities[1].Modes[0].Demands = []model.Demand{{Amount: 1}}
	p.Base.Activities[2].Modes[0].Demands = []model.Demand{{Amount: 1}}
	p.link(model.Link{From: 0, To: 1}, nil)
	for name, spoil := range map[string]func(r *Result){
		"short":    func(r *Result) { r.Ends[0]-- },
		"link":     func(r *Result) { r.Plan.Starts[0], r.Ends[0] = r.Plan.Starts[1], r.Ends[1] },
		"overload": func(r *Result) { r.Plan.Starts[2], r.Ends[2] = r.Plan.Starts[1], r.Ends[1] },
	} {
		r := solve(t, p)
		if spoil(&r); check(p, &r) == nil {
			t.Errorf("%s passed the check", name)
		}
	}
}

func randomProblem(random *rand.Rand, calendars []*calendar.Calendar) *Problem {
	p := problemOf(make([]int64, 2+random.IntN(9))...)
	p.Base.Resources = []model.Resource{{Capacity: 3}, {Capacity: 2}}
	pick := func() *calendar.Calendar { return calendars[random.IntN(len(calendars))] }
	for i := range p.Base.Activities {
		a := &p.Base.Activities[i]
		a.Modes = nil
		for range 1 + random.IntN(5)/4 {
			demand := model.Demand{Resource: random.IntN(2), Amount: random.Int64N(3)}
			a.Modes = append(a.Modes, model.Mode{Duration: random.Int64N(6) * workday / 2, Demands: []model.Demand{demand}})
			p.Calendars[i] = append(p.Calendars[i], pick())
		}
		switch point := random.Int64N(30*24) * calendar.Hour; random.IntN(12) {
		case 0:
			a.Release = point
		case 1:
			a.Deadline = model.At(point)
		case 2:
			a.Previous = model.At(point)
		}
		for range min(i, random.IntN(3)) {
			l := model.Link{From: random.IntN(i), To: i, Type: model.LinkType(random.IntN(8) % 5 % 4), Lag: random.Int64N(2) * (random.Int64N(5) - 1) * workday}
			if random.IntN(8) == 0 {
				l.MaxLag = model.At(l.Lag + random.Int64N(6)*workday)
			}
			p.link(l, pick())
		}
	}
	return p
}

// Solve fails if its check refuses the plan.
func TestRandomProblemsPassTheCheck(t *testing.T) {
	mixed := []*calendar.Calendar{nil, nil, calendar.Continuous(monday, nil), weekOf(6, 12, 1, 3, 6), weekOf(22, 30, 0, 1, 2, 3, 4)}
	planned := 0
	seeds := []uint64{5587, 8858} // These once had negative floats.
	for seed := range uint64(400) {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 0))
		p := randomProblem(random, mixed[:1+4*min(seed%4, 1)])
		if seed%3 == 0 {
			p.Rules = Rules(random.IntN(3))
			point := model.At(random.Int64N(10*24) * calendar.Hour)
			timings := []Timing{
				{AsLateAsPossible: true}, {FinishAfter: point}, {FinishBy: point, Mandatory: true}, {FixedStart: point}, {Delay: point.Time},
				{ActualStart: point}, {ActualStart: model.At(0), ActualEnd: point}, {SpansLinks: true}, {StartMilestone: true},
				{ActualStart: model.At(0), Remaining: model.At(workday), Resume: point, RetainedLogic: true},
			}
			p.Timing[random.IntN(len(p.Timing))] = &timings[random.IntN(len(timings))]
		}
		r, err := Solve(t.Context(), p, &solver.Options{Work: solver.QuickWork / 20})
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		if r.Ends == nil {
			continue
		}
		planned++
		for i, float := range r.TotalFloat {
			if float < 0 && seed%3 != 0 || r.FreeFloat[i] > max(float, 0) {
				t.Errorf("seed %d: activity %d has total float %d and free float %d", seed, i, float, r.FreeFloat[i])
			}
		}
	}
	if planned < 250 {
		t.Errorf("only %d problems were planned", planned)
	}
}

func TestTheApproximationHoldsWorkBegunUpToItsEnd(t *testing.T) {
	p := problemOf(5, 1)
	p.Base.Target = model.At(0)
	p.Timing[0] = &Timing{ActualStart: model.At(9 * calendar.Hour), Remaining: model.At(2 * workday), Resume: model.At(3 * calendar.Day)}
	n := newNetwork(p)
	early, _ := n.forward(nil, nil)
	if a := n.approximation(early).Activities[0]; a.Fixed != model.At(3*workday) || a.Modes[0].Duration != 2*workday {
		t.Errorf("it is fixed at %v for %d, want the fourth and fifth days", a.Fixed, a.Modes[0].Duration)
	}
}
