package exact

import (
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/effort"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver/internal/instance"
)

const (
	// workPerActivity bounds the search of one neighbourhood.
	workPerActivity = 20_000
	// sidewaysPercent of steps accept an equal plan.
	sidewaysPercent = 30
	// laterPercent of steps may work on a later level of the cost than the first that is open.
	laterPercent = 40
)

// The ways to choose the activities that are set free.
const (
	freeWindow = iota
	freeScattered
	freeTwoWindows
	freeKinds
)

// neighbourhood is the state of [Search.Improve].
type neighbourhood struct {
	// share is how many activities in a thousand each kind sets free. It grows
	// when a neighbourhood is searched to its end, and shrinks when not.
	share [freeKinds]int
	// base is the root with no neighbourhood imposed.
	base []int64
}

// Improve is one step of large neighbourhood search: it sets some activities of a
// plan free, keeps the modes and the order on each resource of the others, and
// searches briefly. It returns nil, or a plan that is at least as good up to the
// level open of the cost, and perhaps beyond.
//
// A search that is used for Improve must be used for nothing else.
func (s *Search) Improve(plan *instance.Solution, open int, rand *effort.Rand, meter *effort.Meter) *instance.Solution {
	if s.meter = meter; s.base == nil {
		s.refuted = s.refuted || !s.propagate()
		if s.refuted || s.overrun || s.unranked {
			s.overrun = true
			return nil
		}
		s.base = slices.Clone(s.low)
		for kind := range s.share {
			s.share[kind] = 250
		}
	}
	arcs, kind := len(s.arcs), rand.Below(freeKinds)
	free := s.impose(plan, kind, rand)
	s.applyArcs(arcs)
	s.follow(plan)
	// Sometimes an equal plan will do, if it is another: that crosses plateaus.
	sideways, level := rand.Percent(sidewaysPercent), open
	if rand.Percent(laterPercent) {
		level += rand.Below(len(s.in.Levels) - open)
	}
	if sideways {
		s.demand(plan, level, 0)
		s.scatter(free, plan, rand)
	} else {
		s.demand(plan, level, 1)
	}
	brief := effort.Meter{Limit: workPerActivity * int64(len(s.activities)+20), Stop: meter.Stop}
	found := s.Run(&brief)
	s.meter = meter
	meter.Spent += brief.Spent
	switch {
	case s.refuted:
		s.share[kind] = min(s.share[kind]+s.share[kind]/16+1, 1000)
	case found == nil:
		s.share[kind] -= s.share[kind] / 16
	}
	s.release(arcs)
	return found
}

// impose ties down the activities that are not chosen, and returns the others.
func (s *Search) impose(plan *instance.Solution, kind int, rand *effort.Rand) (free []int32) {
	order := s.in.ByStart(plan)
	n := s.in.Real
	count := min(max(n*s.share[kind]/1000, 2), n)
	first, second := rand.Below(n+count/2)-count*3/4, rand.Below(n)-count/4
	first = min(max(first, 0), n-count)
	var tied []int32
	k := -1
	for _, i := range order {
		if int(i) >= n {
			tied = append(tied, i)
			continue
		}
		k++
		var chosen bool
		switch kind {
		case freeWindow:
			chosen = k >= first && k < first+count
		case freeScattered:
			chosen = rand.Below(n) < count
		case freeTwoWindows:
			chosen = k >= first && k < first+count/2 || k >= second && k < second+count/2
		}
		if chosen {
			free = append(free, i)
			continue
		}
		if tied = append(tied, i); s.activities[i].modes != nil {
			s.require(atLeast(s.activities[i].modes[plan.Modes[i]], 1))
		}
		for _, v := range s.activities[i].places {
			s.require(atLeast(v, s.values[v/2](plan)))
		}
	}
	for _, a := range s.in.Chains(plan, tied) {
		end := s.activities[a.From].end
		s.addArc(end.v, s.activities[a.To].start, end.offset, always)
	}
	s.meter.Add(n * (200 + 100*len(s.in.Capacities)))
	return free
}

// scatter guides the free activities away from where they are.
func (s *Search) scatter(free []int32, plan *instance.Solution, rand *effort.Rand) {
	other := plan.Clone()
	for _, i := range free {
		other.Starts[i] = plan.Starts[free[rand.Below(len(free))]]
		other.Ends[i] += other.Starts[i] - plan.Starts[i]
		if other.Modes[i] = int32(rand.Below(len(s.in.Activities[i].Modes))); other.Crews != nil {
			other.Crews[i] = nil
		}
	}
	s.follow(other)
}

// release undoes all that a neighbourhood imposed and taught.
func (s *Search) release(arcs int) {
	s.backtrack(0)
	s.dropLearnt()
	s.dropArcs(arcs)
	s.clearRanking()
	copy(s.low, s.base)
	copy(s.root, s.base)
	for _, ev := range s.trail {
		s.last[ev.v] = none
	}
	s.trail, s.head, s.refuted, s.overrun, s.restarts, s.restartAt = s.trail[:0], 0, false, false, 0, 0
	s.meter.Add(len(s.low))
}
