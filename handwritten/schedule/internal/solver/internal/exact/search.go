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
	// LeastCost is one level of the cost, at no greater cost in those before.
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
	makespan, movement variable
	costs              []variable
	moved              []variable
	enough             instance.Time
	// unranked is set if a level or the movement is too large to count; then the search can
	// only find a first plan.
	unranked bool
	// leftover are the variables that are left to decide once every activity has its times.
	leftover []variable

	// By pair of variables: the value in a plan, and the value to try first.
	values []func(*instance.Solution) int64
	guide  []int64
	// rival is the plan to beat.
	rival *instance.Solution
	level int

	restarts, restartAt int64
	maxLearnt           int
	neighbourhood
}

// Suits reports whether an instance can be encoded, and is small enough for a search to get anywhere.
func Suits(in *instance.Instance) bool {
	const maxModes, maxNeeds, maxSetups = 3000, 6, 6000
	modes, users := 0, make([]int, len(in.Machines))
	for i := range in.Activities {
		for _, mode := range in.Activities[i].Modes {
			if modes++; mode.Needs == nil {
				continue
			}
			if modes += len(mode.Needs.Candidates); !mode.Needs.Uniform || len(mode.Needs.Needs) > maxNeeds {
				return false
			}
		}
		in.EachMachine(i, func(m int32, _ bool) { users[m]++ })
	}
	setups := 0
	for _, count := range users {
		setups += count * count
	}
	return modes <= maxModes && len(in.Arcs) <= 20*maxModes && setups <= maxSetups
}

// New returns a search among the plans that end by horizon.
func New(in *instance.Instance, horizon instance.Time, goal Goal, meter *effort.Meter) *Search {
	s := &Search{in: in, goal: goal, maxLearnt: firstMaxLearnt}
	s.meter = meter
	(&encoder{Search: s}).encode(horizon, goal)
	return s
}

// Require tells a new search of lower bounds on the cost, which hold up to a level of it.
func (s *Search) Require(lower *instance.Cost, level int) {
	for k := 0; k <= level && !s.unranked; k++ {
		s.require(atLeast(s.costs[k], lower.Levels[k]))
	}
}

// Exhausted reports that no plan beats the last given to [Search.Beat], or that
// there is none if none was given.
func (s *Search) Exhausted() bool { return s.refuted }

// Stuck reports that the search has given up without an answer.
func (s *Search) Stuck() bool { return s.overrun || s.unranked && s.rival != nil }

// LowerBound returns a value of the rival's level below which no plan beats the rival, or 0.
func (s *Search) LowerBound() int64 {
	if s.unranked {
		return 0
	}
	return s.root[s.costs[s.level]]
}

// Beat restricts the search to plans better than rival at a level of the cost, and has it
// look near that one first. Each rival must be at least as good as the last, at the same level.
func (s *Search) Beat(rival *instance.Solution, level int, meter *effort.Meter) {
	if s.meter = meter; rival == s.rival {
		return
	}
	if s.rival, s.level = rival, level; s.unranked {
		return
	}
	s.backtrack(0)
	s.follow(rival)
	s.demand(rival, level, 1)
}

func (s *Search) follow(plan *instance.Solution) {
	for pair, value := range s.values {
		s.guide[pair] = value(plan)
	}
	s.meter.Add(8 * len(s.values))
}

// demand requires a plan that is better than rival by margin, which may be 0.
func (s *Search) demand(rival *instance.Solution, level int, margin int64) {
	if s.goal == LeastMovement {
		level = len(s.costs)
	}
	for k, v := range s.costs[:level] {
		s.require(atMost(v, rival.Levels[k]))
	}
	if s.goal == LeastCost {
		s.require(atMost(s.costs[level], rival.Levels[level]-margin))
		return
	}
	movement := s.in.Movement(rival)
	s.require(atMost(s.movement, movement))
	s.addClause(atMost(s.movement, movement-1), atMost(s.makespan, max(rival.Makespan, s.enough)-margin))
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
		if s.fixed(a.start) && (a.modes == nil || s.mode(a) >= 0) && (a.places == nil || s.choose(a.places) == always) {
			continue
		}
		if first == nil || s.low[a.start] < s.low[first.start] || s.low[a.start] == s.low[first.start] && s.high(a.start) < s.high(first.start) {
			first = a
		}
	}
	if s.meter.Add(4*len(s.activities) + 2*len(s.moved)); first == nil {
		next = s.choose(s.leftover)
		return next, next != always
	}
	if first.modes == nil || s.mode(first) >= 0 {
		if next = s.choose(first.places); next != always {
			return next, true
		}
		if next = s.choose(first.follows); next != always && s.guide[next.v/2] == 1 {
			return next, true
		}
		return atMost(first.start, s.low[first.start]), true
	}
	for _, v := range first.modes {
		if !s.fixed(v) && (next == always || s.guide[v/2] == 1) {
			next = atLeast(v, 1)
		}
	}
	return next, true
}

// choose raises one of some variables: to its guide if any is below that, or else the first that can be. It returns always if none can.
func (s *Search) choose(variables []variable) (next atom) {
	for _, v := range variables {
		switch {
		case s.fixed(v):
		case s.guide[v/2] > s.low[v]:
			return atLeast(v, min(s.guide[v/2], s.high(v)))
		case next == always:
			next = atLeast(v, s.low[v]+1)
		}
	}
	s.meter.Add(len(variables))
	return next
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
	return s.in.NewSolution(starts, modes, s.crews(modes))
}
