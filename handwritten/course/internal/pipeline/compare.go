package pipeline

import (
	"fmt"
	"math"
	"slices"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Comparison is the same request run with and without some drafted strategies. Both runs rank every card.
type Comparison struct {
	With, Without           *Outcome
	ranksWith, ranksWithout map[string]int
}

// Compare runs the course's own strategies with and without the drafts.
func Compare(course *content.Course, drafts []*content.Strategy, request Request) *Comparison {
	request.Limit = math.MaxInt
	with := Run(course, slices.Concat(course.Strategies(), drafts), request)
	without := Run(course, course.Strategies(), request)
	return &Comparison{with, without, ranks(with), ranks(without)}
}

func ranks(o *Outcome) map[string]int {
	byID := make(map[string]int, len(o.Ranked))
	for i, s := range o.Ranked {
		byID[s.Card.ID] = i + 1
	}
	return byID
}

// Displaced returns the cards that are among the best few only without the drafts.
func (c *Comparison) Displaced(limit int) []*content.Card {
	var cards []*content.Card
	for _, s := range c.Without.Ranked[:min(limit, len(c.Without.Ranked))] {
		if rank := c.ranksWith[s.Card.ID]; rank == 0 || rank > limit {
			cards = append(cards, s.Card)
		}
	}
	return cards
}

// Summary counts what the drafts do to all the cards.
func (c *Comparison) Summary() string {
	if c.With.Failure != "" {
		return "The draft cannot be judged while a stored strategy makes every run fail; see error."
	}
	var raised, lowered, same, added int
	for _, s := range c.With.Ranked {
		switch rank := c.ranksWithout[s.Card.ID]; {
		case rank == 0:
			added++
		case alike(s.Score, c.Without.Ranked[rank-1].Score):
			same++
		case s.Score > c.Without.Ranked[rank-1].Score:
			raised++
		default:
			lowered++
		}
	}
	removed := len(c.Without.Ranked) - raised - lowered - same
	if raised+lowered+added+removed == 0 {
		return "The draft changes no score for this learner. Some strategies act only on a learner's history: try learner.elo.tags, reviews or tagPreferences."
	}
	return fmt.Sprintf("For this learner the draft raises the score of %s, lowers %d and leaves %d alone. It brings in %d and removes %d.",
		words.Count(raised, "card"), lowered, same, added, removed) + c.distanceNote()
}

// distanceNote tells the drafts' own effect from that of losing the distance filter, which touches nearly every card.
func (c *Comparison) distanceNote() string {
	if len(c.Without.run.strategies) > 0 {
		return ""
	}
	const note = " That includes the loss of the default distance filter, which any first strategy switches off."
	if len(c.With.Filters) == 0 {
		return note
	}
	var raised, lowered int
	for _, s := range c.Without.Ranked {
		if score := c.With.run.filtered(s.Card, s.Score); score > s.Score {
			raised++
		} else if score < s.Score {
			lowered++
		}
	}
	return fmt.Sprintf("%s The draft's own filters raise %s and lower %d.", note, words.Count(raised, "card"), lowered)
}

// MostChanged returns the few cards whose scores differ by the largest factor, after those that come or go.
func (c *Comparison) MostChanged(limit int) []*content.Card {
	top := leaders{limit: limit}
	// A card that a draft brings in matters more than the one that it pushes off the end.
	for _, s := range c.With.Ranked {
		if c.ranksWithout[s.Card.ID] == 0 {
			top.offer(Scored{s.Card, math.Inf(1)})
		}
	}
	for _, s := range c.Without.Ranked {
		if rank := c.ranksWith[s.Card.ID]; rank == 0 {
			top.offer(Scored{s.Card, math.Inf(1)})
		} else if score := c.With.Ranked[rank-1].Score; !alike(score, s.Score) {
			top.offer(Scored{s.Card, math.Abs(math.Log(math.Abs(score / s.Score)))})
		}
	}
	var cards []*content.Card
	for _, s := range top.ranked() {
		cards = append(cards, s.Card)
	}
	return cards
}

func alike(a, b float64) bool {
	return a == b || math.Abs(a-b) < 1e-12*math.Min(math.Abs(a), math.Abs(b))
}

// Contrast is one card's two paths.
type Contrast struct{ With, Without Path }

// Contrast follows a card through both runs.
func (c *Comparison) Contrast(card *content.Card) Contrast {
	return Contrast{c.With.follow(card, c.ranksWith[card.ID], true), c.Without.follow(card, c.ranksWithout[card.ID], true)}
}

// Why says how the card fares with the drafts, and which steps make the difference.
func (c Contrast) Why() string {
	causes := c.differences()
	switch {
	case causes != nil:
		return sentence(c.movement()) + " " + sentence(causes...)
	case c.With.Rank != c.Without.Rank:
		return sentence(c.movement()) + " The draft does not touch it, but moves other cards."
	}
	return sentence(c.movement()) + " The draft does not touch it."
}

func (c Contrast) movement() string {
	switch before, after := c.Without.Rank, c.With.Rank; {
	case after == 0:
		return fmt.Sprintf("was at rank %d, and is now left out because %s", before, c.With.Removal)
	case before == 0:
		return fmt.Sprintf("comes in at rank %d; without the draft %s", after, c.Without.Removal)
	case after < before:
		return fmt.Sprintf("rises from rank %d to %d", before, after)
	case after > before:
		return fmt.Sprintf("falls from rank %d to %d", before, after)
	default:
		return fmt.Sprintf("stays at rank %d", after)
	}
}

func (c Contrast) differences() []string {
	var causes []string
	for _, step := range c.With.Steps {
		before, ran := c.Without.find(step.Cause)
		switch {
		case step.Cause == "" || ran && before.Effect == step.Effect:
		case ran:
			causes = append(causes, fmt.Sprintf("%s (%s, not %s)", step.Cause, step.Effect, before.Effect))
		default:
			causes = append(causes, step.describe())
		}
	}
	if c.With.Rank == 0 {
		return causes
	}
	for _, step := range c.Without.Steps {
		if _, runs := c.With.find(step.Cause); step.Cause != "" && !runs {
			causes = append(causes, "no longer so: "+step.describe())
		}
	}
	return causes
}

func (p Path) find(cause string) (Step, bool) {
	if i := slices.IndexFunc(p.Steps, func(s Step) bool { return s.Cause == cause }); i >= 0 {
		return p.Steps[i], true
	}
	return Step{}, false
}
