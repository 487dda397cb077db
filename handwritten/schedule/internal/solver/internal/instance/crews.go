package instance

import (
	"cmp"
	"slices"

	"github.com/tenon/tenon/handwritten/schedule/internal/model"
)

// list returns every crew, unless there are more than limit.
func (c *compiler) list(needs *Needs, limit int) (crews [][]model.Assignment, all bool) {
	if len(needs.Candidates) > limit && needs.places == 1 {
		return nil, false
	}
	// rest[k] is how many places the candidates from k on can fill.
	rest, taken := make([]int, len(needs.Candidates)+1), make([]int, len(needs.Candidates))
	for k := len(taken) - 1; k >= 0; k-- {
		rest[k] = rest[k+1] + needs.Candidates[k].Room
	}
	// fills reports whether the first k candidates fill as many places as are taken of them, and the rest can fill the others.
	fills := func(k int) bool {
		c.matcher.Reset(needs.Needs)
		wanted := 0
		for at := range needs.Candidates {
			room := needs.Candidates[at].Room
			if at < k {
				room, wanted = taken[at], wanted+taken[at]
			}
			if c.matcher.Offer(at, needs.Candidates[at].Suits, room); at < k && len(c.matcher.Places) < wanted {
				return false
			}
		}
		return c.matcher.Full()
	}
	var extend func(k, left int) bool
	extend = func(k, left int) bool {
		if left > rest[k] || !fills(k) {
			return true
		}
		if left == 0 {
			crews = append(crews, needs.crew(c.matcher.Places))
			return len(crews) <= limit
		}
		for taken[k] = min(left, needs.Candidates[k].Room); taken[k] >= 0; taken[k]-- {
			if !extend(k+1, left-taken[k]) {
				return false
			}
		}
		return true
	}
	all = extend(0, needs.places)
	return crews, all
}

// match returns the given crew in the places of needs, or nil if it cannot fill them.
func (c *compiler) match(needs *Needs, crew []model.Assignment) []model.Assignment {
	if !needs.offer(&c.matcher, crew) {
		return nil
	}
	return needs.crew(c.matcher.Places)
}

// pick returns one crew, or nil if there is none: the one that was hinted at or that the
// activity had, or else those who are not busy, then the cheapest, then the least worked.
func (c *compiler) pick(i, m int, needs *Needs, busy func(resource int) bool) []model.Assignment {
	if c.Hint != nil && i < len(c.Hint.Modes) && c.Hint.Modes[i] == m {
		if crew := c.match(needs, merged(c.Hint.Crew(i), c.leaders())); crew != nil {
			return crew
		}
	}
	if crew := c.match(needs, c.problem.Activities[i].PreviousCrew); crew != nil {
		return crew
	}
	if c.picked == nil {
		c.picked = make([]float64, len(c.problem.Resources))
	}
	order := make([]int, len(needs.Candidates))
	for k := range order {
		order[k] = k
	}
	rank := func(k int) int {
		if busy != nil && busy(needs.Candidates[k].Resource) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(order, func(a, b int) int {
		x, y := &needs.Candidates[a], &needs.Candidates[b]
		return cmp.Or(rank(a)-rank(b), cmp.Compare(x.Price, y.Price), cmp.Compare(c.picked[x.Resource], c.picked[y.Resource]))
	})
	c.matcher.Reset(needs.Needs)
	for _, k := range order {
		c.matcher.Offer(k, needs.Candidates[k].Suits, needs.Candidates[k].Room)
	}
	if !c.matcher.Full() {
		return nil
	}
	for _, place := range c.matcher.Places {
		c.picked[needs.Candidates[place.Resource].Resource] += float64(c.problem.Remaining(i, m))
	}
	return needs.crew(c.matcher.Places)
}

// settle picks the mode and the crew of an activity that cannot move, with as few clashes with others such as it finds.
func (c *compiler) settle(i int, at model.Segment) (best int, bestCrew []model.Assignment) {
	from := &c.problem.Activities[i]
	busy := func(r int) bool {
		resource := &c.problem.Resources[r]
		overlaps := func(hold model.Hold) bool { return hold.Start < at.End && at.Start < hold.End }
		return slices.ContainsFunc(c.held[r], overlaps) || slices.ContainsFunc(resource.Outages(resource.Most()), overlaps) ||
			resource.Calendar != nil && c.problem.HoursOf(resource.Calendar).Work(at.Start, at.End) == 0
	}
	fewest := -1
	for k := range from.Modes {
		m := (from.PreviousMode + k) % len(from.Modes)
		mode := &from.Modes[m]
		needs := c.newNeeds(mode, mode.Duration)
		crew, clashes := c.pick(i, m, needs, busy), 0
		if crew == nil && needs.places > 0 {
			// Its dates stand even if there are too few people.
			for n, need := range mode.Needs {
				if need.Count > 0 && len(need.Resources) > 0 {
					crew, clashes = append(crew, model.Assignment{Need: n, Resource: need.Resources[0], Amount: int64(need.Count) * need.Amount}), clashes+need.Count
				}
			}
		}
		for _, d := range demandsOf(mode, crew) {
			if busy(d.Resource) || d.Amount > c.problem.Resources[d.Resource].Most() {
				clashes++
			}
		}
		if fewest < 0 || clashes < fewest {
			best, bestCrew, fewest = m, crew, clashes
		}
	}
	if len(bestCrew) == 0 {
		return best, nil
	}
	return best, bestCrew
}
