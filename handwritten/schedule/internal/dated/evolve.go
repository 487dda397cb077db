package dated

import (
	"context"
	"slices"
	"time"

	"github.com/tenon/tenon/handwritten/schedule/internal/calendar"
	"github.com/tenon/tenon/handwritten/schedule/internal/solver"
)

// evolve breeds plans until its share of the budget is spent. It runs on one
// core, so a quarter of the work takes half of the time.
func (s *search) evolve(ctx context.Context, began time.Time) {
	for stale := 0; stale < maxStale*len(s.in) && ctx.Err() == nil && !s.satisfied(); stale++ {
		spent := float64(s.work()) / float64(s.budget/4+1)
		if limit := s.options.TimeLimit; limit > 0 {
			spent = float64(time.Since(began)) / float64(limit)
		}
		if spent >= 1 {
			return
		}
		if s.add(s.breed()) {
			stale = 0
			if report := s.options.Progress; report != nil {
				report(solver.Progress{Phase: "calendars", Fraction: (2 + 3*spent) / 5})
			}
		}
	}
}

// breed fills a stretch of one parent's order as the other parent would, and then mutates the child.
func (s *search) breed() (order, modes []int) {
	pick := func() individual {
		return s.population[min(s.random.IntN(len(s.population)), s.random.IntN(len(s.population)))]
	}
	mother, father := pick(), pick()
	count := len(mother.order)
	from, to := s.random.IntN(count+1), s.random.IntN(count+1)
	from, to = min(from, to), max(from, to)
	const unset = -1
	keys, modes := slices.Repeat([]calendar.Time{unset}, count), slices.Clone(mother.modes)
	next := 0
	for parent, source := range [...][]int{mother.order[:from], father.order, mother.order} {
		for _, i := range source {
			if keys[i] == unset && (parent != 1 || next < to) {
				if keys[i], next = calendar.Time(next), next+1; parent == 1 {
					modes[i] = father.modes[i]
				}
			}
		}
	}
	mutations := 1 + s.random.IntN(4)
	if len(s.population) < populationSize || s.random.IntN(8) == 0 {
		mutations += s.random.IntN(count/2 + 1)
	}
	for range mutations {
		i, reach := s.random.IntN(count), count/4+2
		keys[i] += calendar.Time(s.random.IntN(2*reach+1) - reach)
		if usable := s.usable[i]; len(usable) > 1 {
			modes[i] = soonest
			if choice := s.random.IntN(len(usable) + 1); choice < len(usable) {
				modes[i] = usable[choice]
			}
		}
	}
	return s.ordered(keys), modes
}

// exhaust tries every order and choice of modes if there are few, and reports
// whether it did. Some order gives the best plan as long as all links lead forward to a start.
func (s *search) exhaust() bool {
	if len(s.in) > 30 || s.reversedArcs > 0 || slices.ContainsFunc(s.arcs, func(a arc) bool { return a.toEnd || a.lag < 0 }) {
		return false
	}
	left := min(maxEnumerated, int(float64(s.budget)*workCost/20_000))
	if !s.enumerate(func(_, _ []int) bool { left--; return left >= 0 }) {
		return false
	}
	return s.enumerate(func(order, modes []int) bool {
		s.keep(s.evaluate(order, slices.Clone(modes)))
		return true
	})
}

// enumerate visits each order with each choice of modes, for as long as visit returns true.
func (s *search) enumerate(visit func(order, modes []int) bool) bool {
	waiting, modes := s.predecessorCounts(), make([]int, len(s.in))
	release := func(i int, by int32) {
		waiting[i] -= by
		for _, k := range s.out[i] {
			waiting[s.arcs[k].to] -= by
		}
	}
	var extend func(order []int) bool
	extend = func(order []int) bool {
		if len(order) == len(modes) {
			return visit(slices.Clone(order), modes)
		}
		for _, i := range s.candidates(waiting) {
			release(i, 1)
			for _, modes[i] = range s.usable[i] {
				if !extend(append(order, i)) {
					return false
				}
			}
			release(i, -1)
		}
		return true
	}
	return extend(nil)
}

// candidates returns the activities that may come next. One that competes for nothing can go at once.
func (s *search) candidates(waiting []int32) (ready []int) {
	for i, count := range waiting {
		if count != 0 {
			continue
		}
		if s.isImmovable[i] || len(s.usable[i]) == 1 && len(s.holds(i, s.usable[i][0])) == 0 {
			return []int{i}
		}
		ready = append(ready, i)
	}
	return ready
}
