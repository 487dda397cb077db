// Package exact searches completely, by lazy clause generation: each dead end is
// explained, and the explanation kept as a clause. It finds plans under tight
// constraints, and proves that there is none better, or none at all. See [Search].
package exact

import (
	"math/bits"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// restartUnit times the Luby sequence is the conflicts between restarts.
	restartUnit = 100
	// firstMaxLearnt is how many clauses are kept before the first are forgotten.
	firstMaxLearnt = 3000
)

// Goal is what a search makes smaller.
type Goal uint8

const (
	// LeastCost is lateness, then makespan.
	LeastCost Goal = iota
	// LeastMovement is movement, at no greater cost, and then the end's move.
	LeastMovement
)

// Search is one resumable search. It is not safe for concurrent use.
type Search struct {
	engine
	in         *instance.Instance
	goal       Goal
	activities []activity
	// The objectives. makespan is never below enough, which the goal need not beat.
	makespan, lateness, movement variable
	moved                        []variable
	enough                       instance.Time
	// unranked is set if lateness or movement is too large to count; then the search can
	// only find a first plan.
	unranked bool

	// By pair of variables: the value in a plan, and the value to try first.
	values []func(*instance.Solution) int64
	guide  []int64
	// rival is the plan to beat.
	rival *instance.Solution

	restarts, restartAt int64
	maxLearnt           int
	neighbourhood
}

// Suits reports whether an instance is small enough for a search to get anywhere.
func Suits(in *instance.Instance) bool {
	const maxModes = 3000
	modes := 0
	for i := range in.Activities {
		modes += len(in.Activities[i].Modes)
	}
	return modes <= maxModes && len(in.Arcs) <= 20*maxModes
}

// New returns a search among the plans that end by horizon.
func New(in *instance.Instance, horizon instance.Time, goal Goal, meter *effort.Meter) *Search {
	s := &Search{in: in, goal: goal, maxLearnt: firstMaxLearnt}
	s.meter = meter
	(&encoder{Search: s}).encode(horizon, goal)
	return s
}

// Require tells a new search of lower bounds on the cost.
func (s *Search) Require(lower instance.Cost) {
	if s.require(atLeast(s.makespan, lower.Makespan)); !s.unranked {
		s.require(atLeast(s.lateness, lower.Lateness))
	}
}

// Exhausted reports that no plan beats the last given to [Search.Beat], or that
// there is none if none was given.
func (s *Search) Exhausted() bool { return s.refuted }

// Stuck reports that the search has given up without an answer.
func (s *Search) Stuck() bool { return s.overrun || s.unranked && s.rival != nil }

// LowerBound returns a makespan below which no plan beats the rival, or 0.
func (s *Search) LowerBound() instance.Time {
	if low := s.root[s.makespan]; low > s.in.Target {
		return low
	}
	return 0
}

// Beat restricts the search to plans better than rival, and has it look near that
// one first. Each rival must be at least as good as the last.
func (s *Search) Beat(rival *instance.Solution, meter *effort.Meter) {
	if s.meter = meter; rival == s.rival {
		return
	}
	if s.rival = rival; s.unranked {
		return
	}
	s.backtrack(0)
	s.follow(rival)
	s.demand(rival, 1)
}

func (s *Search) follow(plan *instance.Solution) {
	for pair, value := range s.values {
		s.guide[pair] = value(plan)
	}
	s.meter.Add(8 * len(s.values))
}

// demand requires a plan that is better than rival by margin, which may be 0.
func (s *Search) demand(rival *instance.Solution, margin int64) {
	makespan := max(rival.Makespan, s.in.Target)
	s.require(atMost(s.lateness, rival.Lateness))
	if s.goal == LeastMovement {
		s.require(atMost(s.makespan, makespan))
		movement := s.in.Movement(rival)
		s.require(atMost(s.movement, movement))
		s.addClause(atMost(s.movement, movement-1), atMost(s.makespan, max(rival.Makespan, s.enough)-margin))
		return
	}
	s.addClause(atMost(s.lateness, rival.Lateness-1), atMost(s.makespan, makespan-margin))
}

// Run searches on until it has a plan that beats the rival, which it returns, or
// it is exhausted or stuck, or the meter is out.
func (s *Search) Run(meter *effort.Meter) *instance.Solution {
	s.meter = meter
	for !s.refuted && !s.Stuck() {
		if !s.propagate() {
			s.learn()
			continue
		}
		if s.overrun || meter.Out() {
			break
		}
		if s.conflicts >= s.restartAt {
			if len(s.levels) > 0 {
				s.backtrack(0)
				continue
			}
			s.restart()
		}
		next, undecided := s.branch()
		if !undecided {
			return s.solution()
		}
		if s.decide(next); len(s.levels) >= len(s.levelSeen) {
			s.levelSeen = append(s.levelSeen, 0, 0)
		}
	}
	return nil
}

func (s *Search) restart() {
	s.restarts++
	s.restartAt = s.conflicts + restartUnit*luby(s.restarts)
	if len(s.all)-s.given > s.maxLearnt {
		s.forget()
		s.maxLearnt += s.maxLearnt / 16
	}
}

// luby returns the k-th of 1, 1, 2, 1, 1, 2, 4, 1...
func luby(k int64) int64 {
	for k&(k+1) != 0 {
		k -= 1<<(bits.Len64(uint64(k))-1) - 1
	}
	return (k + 1) / 2
}

// branch picks the atom most active in conflicts, on the guide's side. Without
// one it schedules the activity that can start first.
func (s *Search) branch() (next atom, undecided bool) {
	if a, ok := s.mostActive(); ok {
		if s.guide[a.v/2] >= a.min {
			return a, true
		}
		return a.not(), true
	}
	for _, moved := range s.moved {
		if !s.fixed(moved) && s.guide[moved/2] == 0 {
			return atMost(moved, 0), true
		}
	}
	for _, moved := range s.moved {
		if !s.fixed(moved) {
			return atMost(moved, 0), true
		}
	}
	var first *activity
	for i := range s.activities {
		a := &s.activities[i]
		if s.fixed(a.start) && (a.modes == nil || s.mode(a) >= 0) {
			continue
		}
		if first == nil || s.low[a.start] < s.low[first.start] || s.low[a.start] == s.low[first.start] && s.high(a.start) < s.high(first.start) {
			first = a
		}
	}
	if s.meter.Add(4*len(s.activities) + 2*len(s.moved)); first == nil {
		return atom{}, false
	}
	if first.modes == nil || s.mode(first) >= 0 {
		return atMost(first.start, s.low[first.start]), true
	}
	for _, v := range first.modes {
		if !s.fixed(v) && (next == always || s.guide[v/2] == 1) {
			next = atLeast(v, 1)
		}
	}
	return next, true
}

// mode returns the mode that an activity has been given, or -1.
func (s *Search) mode(a *activity) int32 {
	for m, v := range a.modes {
		if s.low[v] == 1 {
			return int32(m)
		}
	}
	return -1
}

func (s *Search) solution() *instance.Solution {
	starts, modes := make([]instance.Time, len(s.activities)), make([]int32, len(s.activities))
	for i := range s.activities {
		starts[i], modes[i] = s.low[s.activities[i].start], max(s.mode(&s.activities[i]), 0)
	}
	return s.in.NewSolution(starts, modes)
}
