package pipeline

import (
	"math"
	"slices"
)

func (r *run) forecast() (ranked []Scored, total int) {
	r.prepareFilters()
	r.hints = compileHints(r.course, r.Hints, nil)
	top := leaders{limit: r.Limit}
	offer := func(s Scored) {
		if s.Score >= r.Forecast.Threshold && (!r.Forecast.UnseenOnly || !r.Learner.Seen[s.Card.ID]) {
			total++
			top.offer(s)
		}
	}
	for _, card := range r.course.Cards() {
		switch {
		case r.hints.requires(card):
			offer(Scored{card, math.Inf(1)})
		case !r.hints.excludes(card):
			offer(Scored{card, r.hints.boost(card, r.filtered(card, 1), nil)})
		}
	}
	for _, id := range r.hints.requiredIDs {
		if card := r.course.Lookup(id); !card.Exists {
			offer(Scored{card, math.Inf(1)})
		}
	}
	return top.ranked(), total
}

// leaders keeps the best few of many cards, and of equal ones the first, without sorting them all.
type leaders struct {
	limit   int
	entries []entry
	offered int
	// full means that a card must beat floor to matter.
	full  bool
	floor float64
}

type entry struct {
	Scored
	order int
}

func (l *leaders) offer(s Scored) {
	if l.full && s.Score <= l.floor {
		return
	}
	l.offered++
	l.entries = append(l.entries, entry{s, l.offered})
	if len(l.entries)/2 > l.limit {
		l.trim()
		l.full, l.floor = true, l.entries[len(l.entries)-1].Score
	}
}

func (l *leaders) trim() {
	slices.SortFunc(l.entries, func(a, b entry) int {
		if a.Score != b.Score {
			return bestFirst(a.Scored, b.Scored)
		}
		return a.order - b.order
	})
	l.entries = l.entries[:min(len(l.entries), l.limit)]
}

func (l *leaders) ranked() []Scored {
	l.trim()
	ranked := make([]Scored, len(l.entries))
	for i, e := range l.entries {
		ranked[i] = e.Scored
	}
	return ranked
}
