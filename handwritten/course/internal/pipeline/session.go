package pipeline

import (
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/course/internal/content"
)

// poolSize is the most cards that a generator, or the merge, passes on.
const poolSize = 500

// candidate is a card that some generator proposed. Its Score is the merged one.
type candidate struct {
	Scored
	sources []source
}

type source struct {
	stage  *stage
	score  float64
	reason string
}

func (r *run) session() (ranked []Scored, total int) {
	candidates := r.merge()
	r.hints = compileHints(r.course, r.Hints, r.boosts)

	// A required card that was removed comes back at the end of the list.
	var kept, restored []Scored
	for _, c := range candidates {
		score := r.filtered(c.Card, c.Score)
		survives := score > 0 && !r.hints.excludes(c.Card)
		switch required := r.hints.requires(c.Card); {
		case required && survives:
			kept = append(kept, Scored{c.Card, math.Inf(1)})
		case required:
			restored = append(restored, Scored{c.Card, math.Inf(1)})
		case survives:
			kept = append(kept, Scored{c.Card, r.hints.boost(c.Card, score, nil)})
		}
	}
	for _, id := range r.hints.requiredIDs {
		if r.pool[id] == nil {
			restored = append(restored, Scored{r.course.Lookup(id), math.Inf(1)})
		}
	}
	kept = append(kept, restored...)
	return diversify(kept, len(r.course.Tags()), r.Limit), len(kept)
}

// merge gives each proposed card the weighted mean of its scores, plus a tenth for each further proposal.
func (r *run) merge() []*candidate {
	r.pool = make(map[string]*candidate, poolSize)
	var candidates []*candidate
	for _, s := range r.generators {
		proposals := s.generator.propose()
		slices.SortStableFunc(proposals, func(a, b proposal) int { return bestFirst(a.Scored, b.Scored) })
		for _, p := range proposals[:min(len(proposals), poolSize)] {
			c := r.pool[p.Card.ID]
			if c == nil {
				c = &candidate{Scored: Scored{Card: p.Card}}
				r.pool[p.Card.ID] = c
				candidates = append(candidates, c)
			}
			c.sources = append(c.sources, source{s, p.Score, p.reason})
		}
	}
	for _, c := range candidates {
		var sum, weights float64
		for _, from := range c.sources {
			sum += from.score * from.stage.weight
			weights += from.stage.weight
		}
		c.Score = max(0, sum/weights*(1+0.1*float64(len(c.sources)-1)))
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return bestFirst(a.Scored, b.Scored) })
	kept := min(len(candidates), poolSize)
	for _, c := range candidates[kept:] {
		delete(r.pool, c.Card.ID)
	}
	return candidates[:kept]
}

// diversify picks cards one by one, holding back those that repeat the rarer tags of
// earlier picks. Penalties only grow, so the picks come best first and it can stop at limit.
func diversify(cards []Scored, tagCount, limit int) []Scored {
	rarity, picks := make([]float64, tagCount), make([]float64, tagCount)
	for _, c := range cards {
		for _, tag := range c.Card.Tags {
			rarity[tag.Index]++
		}
	}
	for i, holders := range rarity {
		if holders > 0 {
			rarity[i] = math.Log(float64(len(cards)) / holders)
		}
	}
	var ranked []Scored
	for len(cards) > 0 && len(ranked) < limit {
		best, bestScore := 0, math.Inf(-1)
		for i, c := range cards {
			if c.Score <= bestScore {
				continue
			}
			if score := c.Score * penalty(c.Card, rarity, picks); score > bestScore {
				best, bestScore = i, score
			}
		}
		ranked = append(ranked, Scored{cards[best].Card, max(0, bestScore)})
		for _, tag := range cards[best].Card.Tags {
			picks[tag.Index]++
		}
		cards = slices.Delete(cards, best, best+1)
	}
	return ranked
}

func penalty(card *content.Card, rarity, picks []float64) float64 {
	load := 0.0
	for _, tag := range card.Tags {
		load += rarity[tag.Index] * picks[tag.Index]
	}
	return max(0.3, 1/(1+0.6*load))
}
