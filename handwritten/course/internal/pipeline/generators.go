package pipeline

import (
	"math"
	"slices"
	"sort"
	"time"

	"github.com/tenon/tenon/handwritten/course/internal/content"
)

// elo proposes a sample of the unscheduled cards that are rated nearest the learner.
type elo struct {
	*run
	// near holds the cards to sample from, and left the places there of those not yet taken.
	near []*content.Card
	left [mostNearby]uint16
	bell bell
}

const mostNearby = 2000

func (g *elo) propose(into []proposal) []proposal {
	near := g.nearby()
	left := g.left[:len(near)]
	for i := range left {
		left[i] = uint16(i)
	}
	for draws := g.draw(4 * min(len(left), poolSize)); len(draws) >= 4; draws = draws[4:] {
		i := int(draws[0] * draws[1] * draws[2] * float64(len(left)))
		card := near[left[i]]
		// Few cards come before i, so closing the gap from the front is the shorter move.
		copy(left[1:], left[:i])
		left = left[1:]
		into = append(into, proposal{})
		p := &into[len(into)-1]
		p.Card, p.Score, p.reason = card, g.bell.at(card.Elo-g.Learner.Global, 300)*(0.5+0.5*draws[3]), "by how near its rating is to the learner's"
	}
	return into
}

// nearby returns the cards to sample from, nearest first, and then by id. Like vue-skuilder, it
// misses a rating strictly between the learner's whole points and the next.
func (g *elo) nearby() []*content.Card {
	const easier = 1000
	cards, learner := g.course.CardsByElo(), g.Learner.Global
	whole := math.Trunc(learner)
	split := sort.Search(len(cards), func(i int) bool { return cards[i].Elo > whole })
	below := cards[max(0, split-easier):split]
	above := cards[split:]
	above = above[sort.Search(len(above), func(i int) bool { return above[i].Elo >= whole+1 }):]
	above = above[:min(len(above), mostNearby-len(below))]
	g.work += (len(below) + len(above)) / 8

	// Both sides are in order already, so each step takes the cards of the nearest rating that is left.
	g.near = g.near[:0]
	for len(below)+len(above) > 0 {
		under, over, start, end := math.Inf(1), math.Inf(1), len(below), 0
		if start > 0 {
			under = learner - below[start-1].Elo
		}
		if len(above) > 0 {
			over = above[0].Elo - learner
		}
		for under <= over && start > 0 && below[start-1].Elo == below[len(below)-1].Elo {
			start--
		}
		for over <= under && end < len(above) && above[end].Elo == above[0].Elo {
			end++
		}
		g.takeInIDOrder(below[start:], above[:end])
		below, above = below[:start], above[end:]
	}
	return g.near
}

func (g *elo) takeInIDOrder(a, b []*content.Card) {
	for len(a)+len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0].ID < a[0].ID {
			a, b = b, a
		}
		if !g.marks[a[0].Slot].scheduled {
			g.near = append(g.near, a[0])
		}
		a = a[1:]
	}
}

// bell is a curve that falls from 1 as a difference in rating grows past a width.
// It remembers its values at whole differences, as nearly all are.
type bell [4096]float64

func (b *bell) at(difference, width float64) float64 {
	place := int(difference) + len(b)/2
	whole := uint(place) < uint(len(b)) && float64(int(difference)) == difference
	if whole && b[place] > 0 {
		return b[place]
	}
	value := math.Exp(-(difference / width) * (difference / width))
	if whole {
		b[place] = value
	}
	return value
}

// SkipTag marks the cards that are never reviewed.
const SkipTag = "srs:skip"

// srs proposes the due reviews.
type srs struct {
	*run
	healthyBacklog float64
}

func (g srs) propose(into []proposal) []proposal {
	now := g.Now.UnixMilli()
	for _, review := range g.reviews {
		if review.due >= now || review.card.HasTag(SkipTag) {
			continue
		}
		interval := max(1, wholeHours(review.due-review.scheduledAt))
		urgency := 0.5*min(1, wholeHours(now-review.due)/interval) + 0.5*(0.3+0.7*math.Exp(-interval/720))
		into = append(into, proposal{Scored: Scored{review.card, 0.5 + 0.45*urgency}, reason: "as a due review"})
	}
	if due := float64(len(into)); due > g.healthyBacklog {
		pressure := math.Pow(2, (due-g.healthyBacklog)/g.healthyBacklog)
		for i := range into {
			into[i].Score *= pressure
			into[i].reason = "as a due review, raised by the backlog"
		}
	}
	return into
}

func wholeHours(milliseconds int64) float64 {
	return float64(milliseconds / time.Hour.Milliseconds())
}

// fixedOrder proposes a list's unscheduled cards in order.
type fixedOrder struct {
	*run
	ids []string
}

func (g fixedOrder) propose(into []proposal) []proposal {
	ids := slices.DeleteFunc(slices.Clone(g.ids), g.scheduled)
	g.work += len(g.ids)
	for i, id := range ids[:min(len(ids), poolSize)] {
		score := 1 - 0.5*float64(i)/float64(len(ids))
		into = append(into, proposal{Scored: Scored{g.card(id), score}, reason: "by its place in the list"})
	}
	return into
}
