package model

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// Score is a solution's measure for each [Goal].
type Score struct {
	// Overdue and Lateness are weighted sums over the projects that are deadlines, and over the rest.
	Overdue, Lateness int64
	// Finish is the point at which the last activity ends, or 0, and Makespan
	// the project's working time up to it. The goal ranks by Finish.
	Finish, Makespan Time
	Cost             float64
	SetupTime        Time
	// PeakLoad adds up the most that is held at once of each renewable resource.
	PeakLoad int64
}

// Evaluation is a score and what makes it up.
type Evaluation struct {
	Score
	// Costs is by activity, or nil if nothing has a cost.
	Costs []float64
	// Work and Peaks are by resource. Work is amount times time worked or, of a budget, what is spent.
	Work  []float64
	Peaks []int64
}

// Evaluate measures a solution.
func Evaluate(p *Problem, s *Solution) Evaluation {
	e := Evaluation{Work: make([]float64, len(p.Resources)), Peaks: make([]int64, len(p.Resources))}
	hours := p.HoursOf(nil)
	e.Finish = s.End()
	e.Makespan = hours.Work(0, e.Finish)
	for _, project := range p.Projects {
		sum := &e.Lateness
		if project.Deadline {
			sum = &e.Overdue
		}
		*sum = AddProduct(*sum, project.Weight, hours.Work(project.Due, project.Finish(s.Ends)))
	}
	for i := range p.Activities {
		cost := p.Mode(s, i).Cost
		for d := range p.Uses(s, i) {
			work := p.work(s, i, d)
			e.Work[d.Resource], cost = e.Work[d.Resource]+work, cost+float64(work*p.Resources[d.Resource].Rate)
		}
		if cost != 0 {
			if e.Costs == nil {
				e.Costs = make([]float64, len(p.Activities))
			}
			e.Costs[i], e.Cost = cost, e.Cost+cost
		}
	}
	for _, setup := range s.Setups {
		e.SetupTime += setup.Duration
	}
	for r, holds := range p.Holds(s, false) {
		e.Peaks[r] = Peak(p.Resources[r].Given(holds))
		e.PeakLoad = AddProduct(e.PeakLoad, 1, e.Peaks[r])
	}
	return e
}

// work returns the amount times the time that an activity has of a resource or, of a budget, the amount.
func (p *Problem) work(s *Solution, activity int, use Use) float64 {
	resource, time := &p.Resources[use.Resource], s.Durations[activity]
	if resource.Budget {
		return float64(use.Amount)
	}
	var lacking float64
	// Whoever does an effort alone gives all of it, at any pace.
	if mode := p.Mode(s, activity); p.Paced(mode) && len(mode.Demands)+len(s.Crew(activity)) > 1 {
		hours := p.HoursIn(s, activity)
		for _, stretch := range s.Stretches(activity) {
			time += hours.Hours.Work(stretch.Start, stretch.End) - hours.Work(stretch.Start, stretch.End)
			if !use.Yields {
				continue
			}
			for short, lack := range resource.Shortfalls(stretch.Start, stretch.End) {
				lacking += float64(float64(lack) * float64(hours.Hours.Work(short.Start, short.End)))
			}
		}
	}
	return float64(float64(use.Amount)*float64(time)) - lacking
}

// Finish returns when the last activity of a project ends, or its due date if that is later.
func (g *Project) Finish(ends []Time) Time {
	finish := g.Due
	for _, i := range g.Activities {
		finish = max(finish, ends[i])
	}
	return finish
}

// Peak returns the most that some holds, in order of start, have at once.
func Peak(holds []Hold) (most int64) {
	ending := slices.Clone(holds)
	slices.SortFunc(ending, func(a, b Hold) int { return cmp.Compare(a.End, b.End) })
	var load int64
	for _, hold := range holds {
		for ; ending[0].End <= hold.Start; ending = ending[1:] {
			load -= ending[0].Amount
		}
		load += hold.Amount
		most = max(most, load)
	}
	return most
}

// Compare returns a negative number if a is better than b by the missed deadlines
// and the objective, and 0 if it is as good. An end before Target is as good as Target.
func (p *Problem) Compare(a, b Score) int {
	order := cmp.Compare(a.Overdue, b.Overdue)
	for _, goal := range p.Goals() {
		switch goal {
		case Lateness:
			order = cmp.Or(order, cmp.Compare(a.Lateness, b.Lateness))
		case Makespan:
			order = cmp.Or(order, cmp.Compare(max(a.Finish, p.Target.Time), max(b.Finish, p.Target.Time)))
		case Cost:
			// Sums of the same costs in another order differ in their last bits.
			if math.Abs(a.Cost-b.Cost) > 1e-11*max(a.Cost, b.Cost) {
				order = cmp.Or(order, cmp.Compare(a.Cost, b.Cost))
			}
		case SetupTime:
			order = cmp.Or(order, cmp.Compare(a.SetupTime, b.SetupTime))
		case PeakLoad:
			order = cmp.Or(order, cmp.Compare(a.PeakLoad, b.PeakLoad))
		}
	}
	return order
}

// AddProduct returns sum + a*b, or the greatest int64 if that is less. None of
// the three is negative.
func AddProduct(sum, a, b int64) int64 {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	if hi != 0 || lo > uint64(math.MaxInt64-sum) {
		return math.MaxInt64
	}
	return sum + int64(lo)
}

// GCD returns the greatest common divisor, which is not negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}
