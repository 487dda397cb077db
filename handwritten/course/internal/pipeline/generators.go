package pipeline

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/tenon/tenon/handwritten/course/internal/content"
)

// elo proposes a sample of the unscheduled cards that are rated nearest the learner.
type elo struct{ *run }

func (g elo) propose() []proposal {
	pool := g.nearby()
	proposals := make([]proposal, 0, min(len(pool), poolSize))
	for len(pool) > 0 && len(proposals) < poolSize {
		i := int(g.Random * g.Random * g.Random * float64(len(pool)))
		card := pool[i]
		// Few cards come before i, so closing the gap from the front is the shorter move.
		copy(pool[1:], pool[:i])
		pool = pool[1:]
		score := closeness(card.Elo-g.Learner.Global, 300) * (0.5 + 0.5*g.Random)
		proposals = append(proposals, proposal{Scored{card, score}, "by how near its rating is to the learner's"})
	}
	return proposals
}

// nearby returns the cards to sample from, nearest first. Like vue-skuilder, it
// misses a rating strictly between the learner's whole points and the next.
func (g elo) nearby() []*content.Card {
	const easier, inAll = 1000, 2000
	cards, whole := g.course.CardsByElo(), math.Trunc(g.Learner.Global)
	split := sort.Search(len(cards), func(i int) bool { return cards[i].Elo > whole })
	below := cards[max(0, split-easier):split]
	above := cards[split:]
	above = above[sort.Search(len(above), func(i int) bool { return above[i].Elo >= whole+1 }):]
	above = above[:min(len(above), inAll-len(below))]

	pool := slices.DeleteFunc(slices.Concat(below, above), func(card *content.Card) bool { return g.scheduled[card.ID] })
	slices.SortFunc(pool, func(a, b *content.Card) int {
		if order := cmp.Compare(math.Abs(a.Elo-g.Learner.Global), math.Abs(b.Elo-g.Learner.Global)); order != 0 {
			return order
		}
		return strings.Compare(a.ID, b.ID)
	})
	return pool
}

// closeness falls from 1 as a difference in rating grows past width.
func closeness(difference, width float64) float64 {
	return math.Exp(-(difference / width) * (difference / width))
}

// srs proposes the due reviews.
type srs struct {
	*run
	healthyBacklog float64
}

func (g srs) propose() []proposal {
	var proposals []proposal
	for _, review := range g.Learner.Reviews {
		card := g.course.Lookup(review.CardID)
		if !review.Due.Before(g.Now) || card.HasTag("srs:skip") {
			continue
		}
		interval := max(1, wholeHours(review.ScheduledAt, review.Due))
		urgency := 0.5*min(1, wholeHours(review.Due, g.Now)/interval) + 0.5*(0.3+0.7*math.Exp(-interval/720))
		proposals = append(proposals, proposal{Scored{card, 0.5 + 0.45*urgency}, "as a due review"})
	}
	if due := float64(len(proposals)); due > g.healthyBacklog {
		pressure := math.Pow(2, (due-g.healthyBacklog)/g.healthyBacklog)
		for i := range proposals {
			proposals[i].Score *= pressure
			proposals[i].reason = "as a due review, raised by the backlog"
		}
	}
	return proposals
}

func wholeHours(from, to time.Time) float64 {
	return float64((to.UnixMilli() - from.UnixMilli()) / time.Hour.Milliseconds())
}

// fixedOrder proposes a list's unscheduled cards in order.
type fixedOrder struct {
	*run
	ids []string
}

func (g fixedOrder) propose() []proposal {
	ids := slices.DeleteFunc(slices.Clone(g.ids), func(id string) bool { return g.scheduled[id] })
	proposals := make([]proposal, min(len(ids), poolSize))
	for i := range proposals {
		score := 1 - 0.5*float64(i)/float64(len(ids))
		proposals[i] = proposal{Scored{g.course.Lookup(ids[i]), score}, "by its place in the list"}
	}
	return proposals
}
