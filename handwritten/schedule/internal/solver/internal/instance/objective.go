package instance

import (
	"cmp"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// Measure is something of a plan of which less is better.
type Measure uint8

// Overdue, Lateness and Priority are each the weighted lateness of some Projects.
const (
	Overdue Measure = iota
	Lateness
	Priority
	// Makespan is never below the target.
	Makespan
	Price
	SetupTime
	Peak
	Pauses
	measures
)

var goalMeasures = [...]Measure{model.Lateness: Lateness, model.Makespan: Makespan, model.Cost: Price, model.SetupTime: SetupTime, model.PeakLoad: Peak}

// objective says how an instance's plans are ranked.
type objective struct {
	// Levels are the measures that can tell plans apart, the weightiest first. The first
	// Stated are the problem's objective, and the rest break ties.
	Levels []Measure
	Stated int
	// Projects is by measure, and Clock is the calendar that their lateness is counted on.
	Projects [Priority + 1][]model.Project
	Clock    *Calendar
}

// Level returns a measure's place among the levels, or a place after all of them.
func (o *objective) Level(m Measure) int {
	if k := slices.Index(o.Levels, m); k >= 0 {
		return k
	}
	return int(measures)
}

// Has reports whether a measure is among the levels.
func (o *objective) Has(m Measure) bool { return slices.Contains(o.Levels, m) }

// Cost ranks plans, by its fields in order. Lower is better.
type Cost struct {
	// Violation is by how much deadlines, budgets and setups are missed.
	Violation int64
	Levels    [measures]int64
}

// Compare returns a negative number if c is better than d, and 0 if as good.
func (c *Cost) Compare(d *Cost) int {
	switch {
	case c.Violation != d.Violation:
		return cmp.Compare(c.Violation, d.Violation)
	case c.Levels[0] != d.Levels[0]:
		return cmp.Compare(c.Levels[0], d.Levels[0])
	}
	return slices.Compare(c.Levels[1:], d.Levels[1:])
}

// Open returns the first level at which c is above a lower bound, or a place after all of them.
func (c *Cost) Open(lower *Cost) (level int) {
	for level < len(c.Levels) && c.Levels[level] <= lower.Levels[level] {
		level++
	}
	return level
}

// addLevels leaves out the measures that are the same in every plan.
func (c *compiler) addLevels() {
	priced := false
	for i, mode := range c.EachMode {
		priced = priced || mode.Price != c.Activities[i].Modes[0].Price || mode.Needs != nil && mode.Needs.priced
	}
	add := func(m Measure) {
		matters := [...]bool{Makespan: true, Price: priced, SetupTime: len(c.Machines) > 0, Peak: len(c.Capacities) > 0, Pauses: c.Cut}[m]
		if (matters || m <= Priority && len(c.Projects[m]) > 0) && !c.Has(m) {
			c.Levels = append(c.Levels, m)
		}
	}
	add(Overdue)
	for _, goal := range c.problem.Goals() {
		add(goalMeasures[goal])
	}
	c.Stated = len(c.Levels)
	for _, m := range [...]Measure{Priority, Pauses, Lateness, Makespan} {
		add(m)
	}
	if !c.Anchored {
		add(SetupTime)
		add(Price)
	}
}

// addProjects states due dates, and then priority. Each activity above the lowest
// priority is late from its previous end, or else from time 0. Its weight is in
// proportion to its duration, so that by Smith's rule rank alone orders one resource's work.
func (c *compiler) addProjects() {
	for _, g := range c.problem.Projects {
		measure := Lateness
		if g.Deadline {
			measure = Overdue
		}
		if g.Weight > 0 && len(g.Activities) > 0 {
			c.Projects[measure] = append(c.Projects[measure], model.Project{Activities: g.Activities, Due: c.time(g.Due), Weight: g.Weight})
		}
	}
	var priorities []int64
	var longest Time
	work := make([]Time, c.Real)
	for i := range c.Real {
		if a := &c.Activities[i]; !c.immovable[i] {
			work[a.Leader] += slices.MinFunc(a.Modes, func(a, b Mode) int { return cmp.Compare(a.Duration, b.Duration) }).Duration
			if longest = max(longest, work[a.Leader]); len(priorities) == 0 || priorities[len(priorities)-1] != c.problem.Activities[i].Priority {
				priorities = append(priorities, c.problem.Activities[i].Priority)
			}
		}
	}
	slices.Sort(priorities)
	if priorities = slices.Compact(priorities); len(priorities) < 2 {
		return
	}
	// Each rank outweighs the one below by as much as the sums leave room for.
	const topWeight, mostGrowth, longestCounted = 1 << 16, 64, 1 << 10
	growth := min(math.Pow(topWeight, 1/float64(len(priorities)-1)), mostGrowth)
	for i := range c.Real {
		a := &c.Activities[i]
		rank, _ := slices.BinarySearch(priorities, c.problem.Activities[i].Priority)
		if a.Rank = int32(rank); c.immovable[i] || rank == 0 || a.After >= 0 {
			continue
		}
		g := model.Project{Activities: []int{i}, Weight: int64(math.Round(math.Pow(growth, float64(rank-1)))) + int64(rank-1)}
		g.Weight *= max(work[a.Leader]/(longest/longestCounted+1), 1)
		if c.Activities[a.Leader].Previous.Set {
			g.Due = c.previousEnds[i]
		}
		c.Projects[Priority] = append(c.Projects[Priority], g)
	}
}

// Lateness returns the weighted lateness of some projects.
func (in *Instance) Lateness(projects []model.Project, ends []Time) (sum int64) {
	for k := range projects {
		if g := &projects[k]; in.Clock == nil {
			sum = model.AddProduct(sum, g.Weight, g.Finish(ends)-g.Due)
		} else if finish := g.Finish(ends); finish > g.Due {
			sum = model.AddProduct(sum, g.Weight, in.Clock.Index(finish)-in.Clock.Index(g.Due))
		}
	}
	return sum
}

// Gauge measures plans, with room of its own to work in.
type Gauge struct {
	// Peaks is by resource, for the last plan, if they count.
	Peaks     []int64
	sequences [][]int32
	holds     [][]model.Hold
	last      *Solution
}

// Measure sets the cost of a plan whose makespan is set, and returns the work that it took.
// Of the violations it finds only those of setups.
func (g *Gauge) Measure(in *Instance, s *Solution) (work int) {
	s.Cost = Cost{}
	var setupTime Time
	if len(in.Machines) > 0 {
		for m, sequence := range g.Sequences(in, s) {
			for k := 1; k < len(sequence); k++ {
				a := in.SetupArc(&in.Machines[m], sequence[k-1], sequence[k])
				setupTime, s.Violation = setupTime+a.Lag, model.AddProduct(s.Violation, 1, max(a.Earliest(s.Ends[a.From])-s.Starts[a.To], 0))
			}
			work += 40 * len(sequence)
		}
	}
	for level, measure := range in.Levels {
		value := &s.Levels[level]
		switch measure {
		case Makespan:
			*value = max(s.Makespan, in.Target)
			continue
		case Price:
			for i := range in.Real {
				*value += in.Mode(s, i).Price
			}
		case SetupTime:
			*value = setupTime
		case Peak:
			*value, work = g.peak(in, s), work+60*len(in.Capacities)*in.Real
		case Pauses:
			for i := range in.Real {
				if in.PausesBefore(s, i) {
					*value++
				}
			}
		default:
			*value, work = in.Lateness(in.Projects[measure], s.Ends), work+4*len(in.Projects[measure])
		}
		work += 3 * in.Real
	}
	return work
}

// PausesBefore reports whether working time passes between a piece and the one before.
func (in *Instance) PausesBefore(s *Solution, i int) bool {
	a := &in.Activities[i]
	if a.Before < 0 || s.Ends[a.Before] == s.Starts[i] {
		return false
	}
	c := in.Mode(s, int(a.Leader)).Calendar
	return c.Index(s.Ends[a.Before]) < c.Index(s.Starts[i])
}

// Sequences returns the activities on each machine, in order. They are good until the next call.
func (g *Gauge) Sequences(in *Instance, s *Solution) [][]int32 {
	if g.sequences == nil {
		g.sequences = make([][]int32, len(in.Machines))
	}
	for m := range g.sequences {
		g.sequences[m] = g.sequences[m][:0]
	}
	for i := range in.Activities {
		for _, m := range in.Mode(s, i).Machines {
			g.sequences[m] = append(g.sequences[m], int32(i))
		}
	}
	for _, sequence := range g.sequences {
		slices.SortFunc(sequence, func(a, b int32) int { return cmp.Or(cmp.Compare(s.Starts[a], s.Starts[b]), int(a-b)) })
	}
	return g.sequences
}

// Peak returns the most that a plan holds at once of a resource.
func (g *Gauge) Peak(in *Instance, s *Solution, resource int) int64 {
	if s != g.last {
		g.peak(in, s)
		g.last = s
	}
	return g.Peaks[resource]
}

func (g *Gauge) peak(in *Instance, s *Solution) (sum int64) {
	if g.holds == nil {
		g.holds, g.Peaks = make([][]model.Hold, len(in.Resources)), make([]int64, len(in.Resources))
	}
	for r := range g.holds {
		g.holds[r] = append(g.holds[r][:0], in.Resources[r].Held...)
	}
	for i := range in.Real {
		for _, u := range in.Mode(s, i).Uses {
			if in.Resources[u.Resource].Source >= 0 && s.Starts[i] < s.Ends[i] {
				g.holds[u.Resource] = append(g.holds[u.Resource], model.Hold{Segment: model.Segment{Start: s.Starts[i], End: s.Ends[i]}, Amount: u.Amount})
			}
		}
	}
	for r, holds := range g.holds {
		slices.SortFunc(holds, func(a, b model.Hold) int { return cmp.Compare(a.Start, b.Start) })
		g.Peaks[r] = model.Peak(holds)
		sum = model.AddProduct(sum, g.Peaks[r], in.Resources[r].Scale)
	}
	return sum
}
