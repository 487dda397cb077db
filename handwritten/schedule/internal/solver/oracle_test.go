package solver

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/check"
	"github.com/tenon/tenon/handwritten/schedule/internal/cpm"
	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// way is one way to do an activity.
type way struct {
	start, end, duration model.Time
	mode                 int
	crew                 []model.Assignment
	segments             []model.Segment
}

// crews lists every way to fill some needs, whatever the capacities.
func crews(needs []model.Need) [][]model.Assignment {
	all := [][]model.Assignment{nil}
	for k, need := range needs {
		for range need.Count {
			var longer [][]model.Assignment
			for _, crew := range all {
				for _, r := range need.Resources {
					if last := len(crew) - 1; last < 0 || crew[last].Need < k || crew[last].Resource <= r {
						longer = append(longer, append(slices.Clone(crew), model.Assignment{Need: k, Resource: r, Amount: need.Amount}))
					}
				}
			}
			all = longer
		}
	}
	return all
}

// ways lists every mode, crew and set of days for an activity.
func (y *tiny) ways(p *model.Problem, i int) (ways []way) {
	a, timing := &p.Activities[i], p.TimingOf(i)
	for m := range a.Modes {
		for _, crew := range crews(a.Modes[m].Needs) {
			amounts := map[int]int64{}
			for _, member := range crew {
				amounts[member.Resource] += member.Amount
			}
			if slices.ContainsFunc(crew, func(member model.Assignment) bool {
				return amounts[member.Resource]+model.Amount(a.Modes[m].Demands, member.Resource) > p.Resources[member.Resource].Most()
			}) {
				continue
			}
			hours, work := p.Hours(&a.Modes[m], crew), p.Remaining(i, m)
			add := func(segments ...model.Segment) {
				w := way{start: segments[0].Start, end: segments[len(segments)-1].End, duration: work, mode: m, crew: crew}
				if timing.Begun() {
					w.start, w.duration = timing.ActualStart.Time, work+hours.Work(timing.ActualStart.Time, cmp.Or(timing.ActualEnd, timing.Resume).Time)
				}
				if len(segments) > 1 || timing.Begun() && !timing.ActualEnd.Set {
					w.segments = segments
				}
				ways = append(ways, w)
			}
			switch resume := timing.Resume.Time; {
			case timing.ActualEnd.Set:
				add(model.Segment{Start: timing.ActualStart.Time, End: timing.ActualEnd.Time})
			case timing.Pinned() && work == 0:
				add(model.Segment{Start: resume, End: resume})
			case timing.Pinned():
				add(model.Segment{Start: hours.Next(resume), End: hours.Add(resume, work)})
			case work == 0:
				for day := range y.days + 1 {
					if add(model.Segment{Start: y.morning(day), End: y.morning(day)}); y.Calendar != nil && day > 0 {
						add(model.Segment{Start: y.evening(day), End: y.evening(day)})
					}
				}
			case p.Paced(&a.Modes[m]):
				for day := range y.days {
					add(model.Segment{Start: day, End: hours.Add(day, work)})
				}
			default:
				y.eachSetOfDays(hours.Work, work, a.Interruptible, add)
			}
		}
	}
	// The checker excuses what cannot move, and counts a deadline in the activity's own
	// hours. It leaves it to the date rules on which side of a pause a milestone lies.
	release := cpm.New(p).Release(i, 0).Time
	return slices.DeleteFunc(ways, func(w way) bool {
		return !timing.Begun() && w.start < release || !timing.ActualEnd.Set && (p.Deadline.Set && w.end > p.Deadline.Time || a.Deadline.Set && w.end > a.Deadline.Time)
	})
}

func (y *tiny) eachSetOfDays(worked func(from, to model.Time) model.Time, work model.Time, interruptible bool, visit func(...model.Segment)) {
	for set := range uint(1) << y.days {
		if y.length(model.Time(bits.OnesCount(set))) != work {
			continue
		}
		var segments []model.Segment
		var total model.Time
		for day := range y.days {
			from, to := y.morning(day), y.evening(day+1)
			switch last := len(segments) - 1; {
			case set>>day&1 == 0:
				continue
			case last >= 0 && worked(segments[last].End, from) == 0 && (!interruptible || y.Calendar == nil):
				segments[last].End = to
			default:
				segments = append(segments, model.Segment{Start: from, End: to})
			}
			total += worked(from, to)
		}
		if total == work && (interruptible || len(segments) == 1) {
			visit(segments...)
		}
	}
}

// small returns the first problem from a seed on that has few enough ways.
func small(seed uint64) *tiny {
	for ; ; seed += 1 << 32 {
		y, size := newTiny(seed), 1
		for i := range y.Activities {
			size *= max(len(y.ways(y.Problem, i)), 1)
		}
		if size <= 30_000 {
			return y
		}
	}
}

// enumerate visits every solution that lies on the grid of days.
func (y *tiny) enumerate(p *model.Problem, visit func(*model.Solution)) {
	n := len(p.Activities)
	prefixes, ways := make([]model.Problem, n), make([][]way, n)
	for i := range prefixes {
		prefixes[i], ways[i] = *p, y.ways(p, i)
		prefixes[i].Activities = p.Activities[:i+1]
		prefixes[i].Links = slices.DeleteFunc(slices.Clone(p.Links), func(l model.Link) bool { return max(l.From, l.To) > i })
		if i < n-1 {
			// Work yet to come may spare two others a setup.
			prefixes[i].Resources = slices.Clone(p.Resources)
			for r := range prefixes[i].Resources {
				prefixes[i].Resources[r].Setups = nil
			}
		}
	}
	var extend func(s model.Solution)
	extend = func(s model.Solution) {
		i := len(s.Starts)
		if i == n {
			s.Setups = p.Changeovers(&s)
			visit(&s)
			return
		}
		for _, w := range ways[i] {
			longer := model.Solution{
				Starts: append(s.Starts, w.start), Ends: append(s.Ends, w.end), Durations: append(s.Durations, w.duration),
				Modes: append(s.Modes, w.mode), Crews: append(s.Crews, w.crew), Segments: append(s.Segments, w.segments),
			}
			if check.Solution(&prefixes[i], &longer) == nil {
				extend(longer)
			}
		}
	}
	extend(model.Solution{})
}

// ties measures what ranks solutions after the objective, where the test can say how.
func (y *tiny) ties(s *model.Solution, score model.Score) []int64 {
	if y.has(withPriority|withCalendars) || y.has(withPrevious) && y.has(withObjective|withPauses|withNeeds|withProgress) {
		return nil
	}
	ties := []int64{0, 0, 0}
	for i, a := range y.Activities {
		ties[0] += int64(max(len(s.Segmented(i))-1, 0))
		if a.Previous.Set {
			ties[2] = max(ties[2], score.Finish, a.Previous.Time+a.Modes[a.PreviousMode].Duration)
			if shift := s.Starts[i] - a.Previous.Time; shift != 0 || a.PreviousMode != s.Modes[i] {
				ties[1] += y.MoveCost() + max(shift, -shift)
			}
		}
	}
	return ties
}

func TestAgreesWithEnumeration(t *testing.T) {
	counts, proved := map[Status]int{}, make([]int, features)
	for seed := range uint64(trials(1000)) {
		y := small(seed + *firstSeed)
		got, err := Solve(t.Context(), y.Problem, &Options{Seed: seed, Work: 50_000_000})
		if err == nil {
			err = y.verify(&got)
		}
		if err != nil {
			t.Fatalf("seed %d, features %010b: %v\n%+v\n%+v", seed+*firstSeed, y.features, err, *y.Problem, got)
		}
		counts[got.Status]++
		for k := range proved {
			if y.has(1<<k) && got.Status == Optimal {
				proved[k]++
			}
		}
	}
	if counts[Optimal] < trials(450) || counts[Infeasible] < trials(200) || counts[Unknown] > trials(8) || slices.Min(proved) < trials(40) {
		t.Errorf("the problems drawn are too one-sided, or too few were settled: %v, optimal by feature %v", counts, proved)
	}
}

// verify compares a result with every solution that there is.
func (y *tiny) verify(got *Result) (err error) {
	// Ends that calendars leave open, and modes of one piece, can make the solver claim less.
	mayDoubt := y.has(withCalendars|withPauses) && slices.ContainsFunc(y.Links, func(l model.Link) bool { return l.Type != model.FS && l.Type != model.SS || l.MaxLag.Set })
	for _, a := range y.Activities {
		// So can an effort whose cost or peak depends on when it is done.
		mayDoubt = mayDoubt || slices.ContainsFunc(a.Modes, func(m model.Mode) bool {
			return y.Paced(&m) && y.has(withObjective)
		})
	}
	exact, before := *y.Problem, *y.Problem
	exact.Target = model.Limit{}
	before.Objective = y.Goals()[:max(slices.Index(y.Goals(), model.Makespan), 0)]
	exists := false
	y.enumerate(y.Problem, func(s *model.Solution) {
		exists = true
		if err != nil || got.Status == Unknown && mayDoubt {
			return
		}
		score := model.Evaluate(y.Problem, s).Score
		if y.Calendar != nil && score.Makespan == got.Makespan && got.Finish%calendar.Day == y.morning(0) {
			score.Finish = got.Finish // a milestone that waits for the morning
		}
		asGood := score.Overdue <= got.Overdue && (len(before.Objective) == 0 || before.Compare(score, got.Score) <= 0)
		switch order := y.Compare(score, got.Score); {
		case !got.Found():
			err = fmt.Errorf("%v, but there is %+v", got.Status, s)
		case asGood && score.Makespan < got.LowerBound:
			err = fmt.Errorf("the lower bound is %d, but there is %+v", got.LowerBound, s)
		case got.Status == Optimal && exact.Compare(score, got.Score) < 0, order < 0 && !mayDoubt:
			err = fmt.Errorf("%v, but %+v is better: %+v", got.Status, score, s)
		case order == 0 && !mayDoubt && slices.Compare(y.ties(s, score), y.ties(&got.Solution, got.Score)) < 0:
			err = fmt.Errorf("its ties are %v, but there is %v: %+v", y.ties(&got.Solution, got.Score), y.ties(s, score), s)
		}
	})
	switch {
	case err != nil:
		return err
	case got.Found() && !exists:
		return fmt.Errorf("the enumeration has no solution")
	case !mayDoubt && (got.Status == Unknown || got.Status == Feasible && !y.Target.Set):
		return fmt.Errorf("it is only %v", got.Status)
	case got.Status == Infeasible:
		return y.verifyFault(got.Fault)
	}
	return nil
}

// verifyFault requires that the part named has no solution and, where the solver cut
// it down by search, that it has one without any one of its activities.
func (y *tiny) verifyFault(fault *model.Fault) error {
	status := func(f model.Fault) Status {
		part := (&cutter{problem: y.Problem, fault: &f, index: make([]int, len(y.Activities))}).part()
		result, _ := (&run{options: Options{FirstPlan: true}, workers: 1, budget: 50_000_000, stop: new(atomic.Bool)}).solve(part)
		return result.Status
	}
	if len(fault.Activities) == 0 {
		return fmt.Errorf("the fault names nothing: %+v", fault)
	}
	if fault.Kind == model.FaultCrew || y.has(withCalendars) && y.has(withNeeds) {
		return nil
	}
	if own := status(*fault); own == Feasible || own == Optimal {
		return fmt.Errorf("the fault has a solution: %+v", fault)
	}
	for k := 0; k < len(fault.Activities) && fault.Kind == model.FaultCombination && fault.Minimal && !y.has(withSetups); k++ {
		smaller := *fault
		if smaller.Activities = slices.Delete(slices.Clone(fault.Activities), k, k+1); status(smaller) == Infeasible {
			return fmt.Errorf("activity %d is not needed: %+v", fault.Activities[k], fault)
		}
	}
	return nil
}

// describeFault prints empty and nil lists alike.
func describeFault(f *model.Fault) string { return fmt.Sprintf("%+v", f) }
