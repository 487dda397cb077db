package dated

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// The cost of each step, in about nanoseconds.
const (
	placementCost = 350
	arcCost       = 40
	probeCost     = 90
	segmentCost   = 3
	// workCost is that of a unit of [solver.Work], whose default keeps two cores busy for a second.
	workCost = 2e9 / float64(solver.DefaultWork)
)

// soonest, as a mode, stands for whichever ends first.
const soonest = -1

// build is the serial generation scheme: it gives each activity in turn its
// earliest times. When that is too late for a maximum lag, the activity at the
// other end is held back and the scheme starts again. It returns nil if that does not end.
func (s *search) build(order, modes []int) *times {
	floors := slices.Clone(s.early.start)
	for range 2*s.reversedArcs + 8 {
		t, settled := s.attempt(order, modes, floors)
		if t.finish() > s.Calendar.Horizon().To && s.reversedArcs > 0 {
			break
		}
		if settled {
			return t
		}
		if s.work() > s.budget/4 && s.options.TimeLimit <= 0 || s.expired() {
			break
		}
	}
	return nil
}

func (s *search) attempt(order, modes []int, floors []calendar.Time) (t *times, settled bool) {
	t = newTimes(len(order), make([]int, len(order)))
	s.clearProfiles()
	for _, i := range s.immovable {
		t.mode[i] = max(modes[i], s.usable[i][0])
		t.start[i], t.end[i] = s.fit(i, t.mode[i], window{start: s.early.start[i], end: s.early.end[i]})
		s.occupy(i, t, 1)
	}
	settled = true
	for _, i := range order {
		if !s.isImmovable[i] {
			s.place(i, modes[i], t, floors[i])
		}
		for _, k := range s.out[i] {
			to := s.arcs[k].to
			if t.start[to] == anytime || s.isImmovable[to] {
				continue
			}
			if start, _ := s.demanded(&s.arcs[k], t.mode[to], t); start > t.start[to] {
				floors[to], settled = max(floors[to], start), false
			}
		}
	}
	return t, settled
}

func (s *search) clearProfiles() {
	for r := range s.profiles {
		s.profiles[r].reset(s.Base.Resources[r].Capacity)
	}
}

func (s *search) place(i, choice int, t *times, floor calendar.Time) {
	t.end[i] = never
	var first calendar.Time
	for _, mode := range s.usable[i] {
		if choice != soonest && mode != choice {
			continue
		}
		s.cost += placementCost + arcCost*int64(len(s.in[i]))
		w := s.earliest(i, mode, t, floor)
		start, end := s.fit(i, mode, w)
		for {
			stretch, short := s.shortage(i, mode, start, end, true)
			if !short || stretch.To == never {
				break
			}
			w.start = stretch.To
			if later, laterEnd := s.fit(i, mode, w); later > start {
				start, end = later, laterEnd
			} else {
				break // A mandatory date wins.
			}
		}
		if end < t.end[i] {
			first, t.end[i], t.mode[i] = start, end, mode
		}
	}
	t.start[i] = first
	s.occupy(i, t, 1)
}

func (s *search) shortage(i, mode int, start, end calendar.Time, last bool) (stretch calendar.Span, found bool) {
	var steps int64
	for _, d := range s.holds(i, mode) {
		if !s.Base.Resources[d.Resource].Budget && d.Amount > 0 {
			if stretch, found = s.profiles[d.Resource].shortage(start, end, d.Amount, last, &steps); found {
				break
			}
		}
	}
	s.cost += probeCost + segmentCost*steps
	return stretch, found
}

// occupy takes an activity's resources, or with a sign of -1 gives them back.
func (s *search) occupy(i int, t *times, sign int64) {
	for _, d := range s.holds(i, t.mode[i]) {
		if !s.Base.Resources[d.Resource].Budget {
			s.cost += probeCost
			s.profiles[d.Resource].take(t.start[i], t.end[i], sign*d.Amount)
		}
	}
}

// packedLate returns the starts of a plan pushed as late as its end allows.
// Building again in their order closes gaps. They need not be feasible.
func (s *search) packedLate(order []int, t *times) []calendar.Time {
	order = slices.Clone(order)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(t.end[a], t.end[b]) })
	count, finish := len(order), t.finish()
	late := &times{start: slices.Repeat([]calendar.Time{never}, count), end: slices.Repeat([]calendar.Time{never}, count), mode: t.mode}
	s.clearProfiles()
	for _, i := range slices.Backward(order) {
		s.cost += placementCost + arcCost*int64(len(s.out[i]))
		mode := t.mode[i]
		start := t.start[i]
		if !s.isImmovable[i] {
			start = s.lastGap(i, mode, start, s.latest(i, late, min(finish, max(s.due[i], t.end[i]))))
		}
		late.start[i], late.end[i] = start, s.calendarOf(i, mode).Add(start, s.remaining(i, mode))
		s.occupy(i, late, 1)
	}
	return late.start
}

// lastGap returns the latest start up to limit at which an activity has its resources, or else first.
func (s *search) lastGap(i, mode int, first, limit calendar.Time) calendar.Time {
	c, work := s.calendarOf(i, mode), s.remaining(i, mode)
	for start := limit; start > first; {
		stretch, short := s.shortage(i, mode, start, c.Add(start, work), false)
		if !short {
			return start
		}
		start = min(c.Add(max(stretch.From, first), -work), start-1)
	}
	return first
}

// restore moves activities back to their previous starts, or towards them, where that costs nothing.
func (s *search) restore(t *times) *times {
	var early []int
	for i, a := range s.Base.Activities {
		if a.Previous.Set && !a.Fixed.Set && !s.timing(i).overrides() && t.start[i] < s.at(a.Previous.Time) {
			early = append(early, i)
		}
	}
	if len(early) == 0 {
		return t
	}
	s.clearProfiles()
	for i := range t.start {
		s.occupy(i, t, 1)
	}
	slices.SortFunc(early, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.Base.Activities[b].Previous.Time, s.Base.Activities[a].Previous.Time), cmp.Compare(s.rank[b], s.rank[a]))
	})
	finish := max(t.finish(), s.target())
	// Those that can go all the way do so before others take their places.
	for _, partWay := range [...]bool{false, true, true} {
		for _, i := range early {
			s.putBack(i, t, min(finish, s.deadline(i), max(s.due[i], t.end[i])), partWay)
		}
	}
	return t
}

// putBack moves an activity to its previous start, or part of the way, if it fits there and ends by latestEnd.
func (s *search) putBack(i int, t *times, latestEnd calendar.Time, partWay bool) {
	start, end, mode, wish := t.start[i], t.end[i], t.mode[i], s.at(s.Base.Activities[i].Previous.Time)
	if start >= wish {
		return
	}
	s.cost += placementCost + 2*arcCost*int64(len(s.out[i]))
	if s.occupy(i, t, -1); partWay {
		wish = s.lastGap(i, mode, start, min(wish, s.latest(i, t, latestEnd)))
	}
	t.start[i], t.end[i] = s.fit(i, mode, window{start: wish, end: end})
	if _, short := s.shortage(i, mode, t.start[i], t.end[i], true); short || t.end[i] > latestEnd || s.brokenFrom(i, t) > 0 {
		t.start[i], t.end[i] = start, end
	}
	s.occupy(i, t, 1)
}

// brokenFrom returns by how much an activity's successors start too soon.
func (s *search) brokenFrom(i int, t *times) (seconds int64) {
	for _, k := range s.out[i] {
		if to := s.arcs[k].to; !s.timing(to).pinned() && !s.timing(to).Mandatory {
			start, _ := s.demanded(&s.arcs[k], t.mode[to], t)
			seconds += int64(max(start-t.start[to], 0))
		}
	}
	return seconds
}
