package pipeline

import (
	"cmp"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/course/internal/content"
)

// poolSize is the most cards that a generator, or the merge, passes on.
const poolSize = 500

// candidate is a card that some generator proposed. Its Score is the merged one.
//
// vue-skuilder sorts its list after each generator and after the merge. That order decides only
// what is cut and who wins a tie, so the pool stays unsorted, and [compareCandidates] says who would come first.
type candidate struct {
	Scored
	weights float64
	// best is the score of the card's best proposal by the first generator that has one, and order is its place there.
	best                        float64
	generator, order, proposals int32
	// restored is a required card that was removed, and comes back at the end of the list.
	restored bool
}

func compareCandidates(a, b *candidate) int {
	switch {
	case a.restored && !b.restored:
		return 1
	case b.restored && !a.restored:
		return -1
	case a.Score != b.Score:
		return cmp.Compare(b.Score, a.Score)
	}
	return cmp.Or(cmp.Compare(a.generator, b.generator), cmp.Compare(b.best, a.best), cmp.Compare(a.order, b.order))
}

func compareProposals(a, b *proposal) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), a.order-b.order)
}

func (r *run) candidate(card *content.Card) *candidate {
	if place := r.marks[card.Slot].place; place > 0 {
		return &r.pool[place-1]
	}
	return nil
}

func (r *run) enter(card *content.Card) *candidate {
	r.pool = append(r.pool, candidate{})
	c := &r.pool[len(r.pool)-1]
	c.Card, r.marks[card.Slot].place = card, int32(len(r.pool))
	return c
}

func (r *run) session() (ranked []Scored, total int) {
	r.prepareFilters()
	r.merge()
	r.hints = compileHints(r.course, r.Hints, r.boosts)
	for i, id := range r.hints.requiredIDs {
		if card := r.card(id); r.candidate(card) == nil {
			c := r.enter(card)
			c.Score, c.order = math.Inf(-1), int32(i)
		}
	}
	d := &r.diversity
	d.picks = d.picks[:0]
	for i := range r.pool {
		c := &r.pool[i]
		score := r.filtered(c.Card, c.Score)
		survives := c.proposals > 0 && score > 0 && !r.marks[c.Card.Slot].excluded
		if !r.hints.none {
			survives, score = survives && !r.hints.excludes(c.Card), r.hints.boost(c.Card, score, nil)
			if r.hints.requires(c.Card) {
				c.restored, survives, score = !survives, true, math.Inf(1)
			}
		}
		if survives {
			d.picks = append(d.picks, pick{c, score})
		}
		r.work += (1 + len(c.Card.Tags)) * (1 + len(r.filters)) / 8
	}
	r.work += len(r.pool) + len(r.course.Tags())*(1+len(r.filters)+len(r.boosts))/4
	return d.rank(len(r.course.Tags()), r.Limit, r.enough), len(d.picks)
}

// merge gives each proposed card the weighted mean of its scores, plus a tenth for each further proposal.
func (r *run) merge() {
	r.placePool(false)
	r.pool, r.boosts = r.pool[:0], r.boosts[:0]
	for index, s := range r.generators {
		s.proposals = s.generator.propose(s.proposals[:0])
		for i := range s.proposals {
			s.proposals[i].order = i
		}
		r.work += len(s.proposals) / 2
		s.proposals = keepBest(s.proposals, poolSize, compareProposals)
		for i := range s.proposals {
			p := &s.proposals[i]
			c := r.candidate(p.Card)
			if c == nil {
				c = r.enter(p.Card)
				c.generator, c.best, c.order = int32(index), p.Score, int32(p.order)
			} else if c.generator == int32(index) && (p.Score > c.best || p.Score == c.best && int32(p.order) < c.order) {
				c.best, c.order = p.Score, int32(p.order)
			}
			c.Score, c.weights, c.proposals = c.Score+p.Score*s.weight, c.weights+s.weight, c.proposals+1
		}
	}
	for i := range r.pool {
		c := &r.pool[i]
		c.Score = max(0, c.Score/c.weights*(1+0.1*float64(c.proposals-1)))
	}
	if len(r.pool) > poolSize {
		r.placePool(false)
		r.pool = keepBest(r.pool, poolSize, compareCandidates)
		r.placePool(true)
	}
}

// placePool sets or clears the marks by which a card's candidate is found.
func (r *run) placePool(placed bool) {
	for i := range r.pool {
		m := &r.marks[r.pool[i].Card.Slot]
		if m.place = 0; placed {
			m.place = int32(i + 1)
		}
	}
}

// keepBest returns the n items that would sort first, in any order, by Hoare's selection.
func keepBest[T any](items []T, n int, compare func(a, b *T) int) []T {
	if len(items) <= n {
		return items
	}
	pivot := new(T)
	for low, high := 0, len(items)-1; low < high; {
		i, j := low, high
		for *pivot = items[(low+high)/2]; i <= j; i, j = i+1, j-1 {
			for compare(&items[i], pivot) < 0 {
				i++
			}
			for compare(pivot, &items[j]) < 0 {
				j--
			}
			if i > j {
				break
			}
			items[i], items[j] = items[j], items[i]
		}
		if j < n {
			low = i
		}
		if n < i {
			high = j
		}
	}
	return items[:n]
}

// diversity picks cards one by one, holding back those that repeat the rarer tags of earlier picks.
type diversity struct {
	picks []pick
	// bounds is the most that each pick can still score, or -1 once it is taken.
	bounds []float64
	// rarity and taken are by tag.
	rarity, taken []float64
}

// pick is a candidate with its score after the filters and the hints.
type pick struct {
	*candidate
	score float64
}

// rank relies on penalties only growing: the picks come best first, so it can stop at limit,
// and a card that could not win before need not be looked at again until the best fall to its level.
func (d *diversity) rank(tagCount, limit int, enough func([]Scored) bool) []Scored {
	d.rarity, d.taken, d.bounds = zeroed(d.rarity, tagCount), zeroed(d.taken, tagCount), zeroed(d.bounds, len(d.picks))
	for i, p := range d.picks {
		if math.IsNaN(p.score) {
			d.picks[i].score = 0
		}
		d.bounds[i] = d.picks[i].score
		for _, tag := range p.Card.Tags {
			d.rarity[tag.Index]++
		}
	}
	for i, holders := range d.rarity {
		if holders > 0 {
			d.rarity[i] = math.Log(float64(len(d.picks)) / holders)
		}
	}
	ranked := make([]Scored, min(limit, len(d.picks)))
	for place := range ranked {
		best, bestScore := -1, 0.0
		for i, bound := range d.bounds {
			if bound < bestScore {
				continue
			}
			p := d.picks[i]
			score := p.score * d.penalty(p.Card)
			d.bounds[i] = score
			if best < 0 || score > bestScore || score == bestScore && compareCandidates(p.candidate, d.picks[best].candidate) < 0 {
				best, bestScore = i, score
			}
		}
		ranked[place], d.bounds[best] = Scored{d.picks[best].Card, bestScore}, -1
		for _, tag := range ranked[place].Card.Tags {
			d.taken[tag.Index]++
		}
		if enough != nil && enough(ranked[:place+1]) {
			return ranked[:place+1]
		}
	}
	return ranked
}

func (d *diversity) penalty(card *content.Card) float64 {
	load := 0.0
	for _, tag := range card.Tags {
		load += d.rarity[tag.Index] * d.taken[tag.Index]
	}
	if share := 1 / (1 + 0.6*load); share > 0.3 {
		return share
	}
	return 0.3
}

func zeroed(buffer []float64, length int) []float64 {
	buffer = slices.Grow(buffer[:0], length)[:length]
	clear(buffer)
	return buffer
}
