package solver

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// staffed draws a project whose activities each need one or two skills of twenty, and
// whose people each have a few of them and a calendar with leave of their own.
func staffed(activities, people int, withEffort bool) *model.Problem {
	r := rand.New(rand.NewPCG(3, 3))
	p, skilled := &model.Problem{Calendar: standard, Grain: workday}, make([][]int, min(20, people/2))
	for person := range people {
		week := calendar.Standard()
		for range 4 {
			first := monday + calendar.Time(r.IntN(400))*calendar.Day
			week.Exceptions = append(week.Exceptions, calendar.Exception{First: first, Last: first + calendar.Time(r.IntN(10))*calendar.Day})
		}
		if person%4 == 0 {
			week.Week[1+r.IntN(5)] = nil
		}
		p.Resources = append(p.Resources, model.Resource{Capacity: 1, Calendar: calendar.New(week, monday)})
		for _, skill := range r.Perm(len(skilled))[:2+r.IntN(4)] {
			skilled[skill] = append(skilled[skill], person)
		}
	}
	for i := range activities {
		a, work := model.Activity{}, (1+r.Int64N(8))*workday
		if withEffort {
			for _, s := range model.Staffings(p.Resources, skilled[r.IntN(len(skilled))], 1, 1, 3, 10) {
				a.Modes = append(a.Modes, model.Mode{Duration: work / s.Pace, Needs: s.Needs})
			}
		} else {
			a.Modes = []model.Mode{{Duration: work}}
			for _, skill := range r.Perm(len(skilled))[:1+r.IntN(3)/2] {
				a.Modes[0].Needs = append(a.Modes[0].Needs, model.Need{Resources: skilled[skill], Count: 1 + r.IntN(4)/3, Amount: 1})
			}
		}
		p.Activities = append(p.Activities, a)
		for range min(i/50, r.IntN(3)) {
			p.Links = append(p.Links, model.Link{From: i - 1 - r.IntN(min(i, 600)), To: i})
		}
	}
	return p
}

// featured returns a problem of some size for each feature.
func featured(n int) map[string]*model.Problem {
	r := rand.New(rand.NewPCG(5, 5))
	base := func(modes int) *model.Problem {
		return shape{activities: n, resources: 4, uses: 2, links: 1, longest: 10, modes: modes}.problem()
	}
	cost, peak, priority, pauses := base(3), base(1), base(1), base(1)
	for i := range n {
		for m := range cost.Activities[i].Modes {
			mode := &cost.Activities[i].Modes[m]
			mode.Cost = float64(100/mode.Duration + r.Int64N(10))
		}
		priority.Activities[i].Priority, pauses.Activities[i].Interruptible = r.Int64N(3), true
	}
	cost.Objective, cost.Deadline = []model.Goal{model.Cost}, model.At(model.Time(n))
	peak.Objective, peak.Deadline = []model.Goal{model.PeakLoad}, model.At(model.Time(2*n))
	for day := model.Time(7); day < model.Time(3*n); day += 8 {
		pauses.Resources[0].Steps = append(pauses.Resources[0].Steps, model.Step{From: day}, model.Step{From: day + 1, Capacity: pauses.Resources[0].Capacity})
	}
	setups := &model.Problem{Objective: []model.Goal{model.Makespan}}
	for range 3 {
		times := map[model.Change]model.Time{}
		for k := range 36 {
			if k/6 != k%6 {
				times[model.Change{From: k / 6, To: k % 6}] = 3 + r.Int64N(5)
			}
		}
		setups.Resources = append(setups.Resources, model.Resource{Capacity: 1, Setups: times})
	}
	for i := range n {
		a := job(1+r.Int64N(6), slices.Insert(make([]int64, 2), i%3, 1)...)
		if a.Family = i / 3 % 6; i%3 > 0 {
			setups.Links = append(setups.Links, model.Link{From: i - 1, To: i})
		}
		setups.Activities = append(setups.Activities, a)
	}
	wages := staffed(n, 12, false)
	for person := range wages.Resources {
		wages.Resources[person].Rate = float64(50+r.IntN(100)) / workday
	}
	wages.Objective, wages.Deadline = []model.Goal{model.Cost}, model.At(model.Time(2*n)*calendar.Day)
	return map[string]*model.Problem{
		"cost": cost, "peak": peak, "priority": priority, "pauses": pauses, "setups": setups,
		"skills": staffed(n, 12, false), "effort": staffed(n, 12, true), "wages": wages,
	}
}

func BenchmarkStaffed(b *testing.B) {
	for name, withEffort := range map[string]bool{"skills": false, "effort": true} {
		p := staffed(5000, 200, withEffort)
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				got := solve(b, p, nil)
				b.ReportMetric(float64(got.Makespan)/workday, "days")
				b.ReportMetric(float64(got.LowerBound)/workday, "bound")
			}
		})
	}
}

// These are too large for a proof, so it is the list search that must honour each goal.
func TestEachGoalIsPursuedAtSize(t *testing.T) {
	options := &Options{Work: 2 * QuickWork}
	for name, p := range featured(90) {
		got, plain := solve(t, p, options), *p
		plain.Objective, plain.Activities = nil, slices.Clone(p.Activities)
		var urgent, urgentBefore model.Time
		for i := range plain.Activities {
			plain.Activities[i].Priority, plain.Activities[i].Interruptible = 0, false
		}
		before := solve(t, &plain, options)
		if !got.Found() || !before.Found() {
			t.Fatalf("%s: %v, and %v without its goal", name, got.Status, before.Status)
		}
		for i, a := range p.Activities {
			urgent, urgentBefore = urgent+a.Priority/2*got.Ends[i], urgentBefore+a.Priority/2*before.Ends[i]
		}
		if !map[string]bool{
			"cost": got.Cost < 0.5*before.Cost, "wages": got.Cost < 0.9*before.Cost, "peak": got.PeakLoad < before.PeakLoad*6/10,
			"priority": urgent < urgentBefore*9/10 && got.Makespan <= before.Makespan*105/100, "pauses": got.Makespan < before.Makespan*95/100,
			"setups": got.SetupTime < 100, "skills": got.Makespan < got.LowerBound*13/10, "effort": got.Makespan < got.LowerBound*13/10,
		}[name] {
			t.Errorf("%s: %+v with a bound of %d, and %+v without its goal; the urgent ends add up to %d and %d", name, got.Score, got.LowerBound, before.Score, urgent, urgentBefore)
		}
	}
}

func TestPriorityOrdersOneResourceWhateverTheDurations(t *testing.T) {
	p := &model.Problem{Resources: []model.Resource{{Capacity: 1}}}
	for rank, duration := range []model.Time{1, 40, 2, 7, 1, 90, 3, 3} {
		p.Activities = append(p.Activities, job(duration, 1))
		p.Activities[rank].Priority = int64(-rank * rank)
	}
	slices.Reverse(p.Activities)
	starts := solve(t, p, nil).Starts
	if slices.Reverse(starts); !slices.IsSorted(starts) {
		t.Errorf("from the highest priority down, the starts are %v", starts)
	}
}

func TestManyAlikeAreNotListedCrewByCrew(t *testing.T) {
	p, welders := &model.Problem{}, make([]int, 30)
	for r := range welders {
		welders[r], p.Resources = r, append(p.Resources, model.Resource{Capacity: 1})
	}
	p.Activities = slices.Repeat([]model.Activity{{Modes: []model.Mode{{Duration: 2, Needs: []model.Need{{Resources: welders, Count: 4, Amount: 1}}}}}}, 70)
	if got := solve(t, p, nil); got.Status != Optimal || got.Makespan != 20 || got.Effort > QuickWork {
		t.Errorf("%v at %d after %d", got.Status, got.Makespan, got.Effort)
	}
}

func TestAPlanThatOutgrowsItsCalendarsIsMadeAgain(t *testing.T) {
	p := &model.Problem{Calendar: standard, Resources: []model.Resource{{Capacity: 1}}}
	p.Activities = slices.Repeat([]model.Activity{job(workday, 1)}, 60)
	p.Activities[0].Modes[0].Calendar = weekOf(9, 17, 5)
	if got := solve(t, p, nil); got.Status != Optimal || got.Makespan != 300*workday {
		t.Errorf("%v at %d days", got.Status, got.Makespan/workday)
	}
}

func TestEveryFeatureRepeatsWithoutATimeLimit(t *testing.T) {
	for name, p := range featured(60) {
		first, second := solve(t, p, &Options{Work: QuickWork / 2}), solve(t, p, &Options{Work: QuickWork / 2})
		if !reflect.DeepEqual(first, second) {
			t.Errorf("%s: two runs differ", name)
		}
	}
}
