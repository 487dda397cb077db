package simulation

import (
	"math"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
)

// expected is the result that a learner's rating predicts against a card's.
func expected(learner, card float64) float64 { return 1 / (1 + math.Pow(10, (card-learner)/400)) }

// step moves two ratings by a result from 0 to 1.
func step(learner, card pipeline.Rating, result float64) (newLearner, newCard pipeline.Rating) {
	surprise := result - expected(learner.Score, card.Score)
	move := func(r pipeline.Rating, by float64) pipeline.Rating {
		// Halves go up, as in JavaScript.
		return pipeline.Rating{Score: math.Floor(r.Score + float64((16+48/(1+r.Count/10))*by) + 0.5), Count: r.Count + 1}
	}
	return move(learner, surprise), move(card, -surprise)
}

// cardRating is a card's elo field.
type cardRating struct {
	global pipeline.Rating
	tags   []tagRating
}

type tagRating struct {
	name string
	pipeline.Rating
}

func ratingOf(card *content.Card) cardRating {
	rating := cardRating{global: pipeline.Rating{Score: card.Elo, Count: max(0, card.Attempts())}}
	for name, tag := range gjson.Get(card.Rating, "tags").ForEach {
		score, _ := content.GlobalScore(tag)
		rating.tags = append(rating.tags, tagRating{name.Str, pipeline.Rating{Score: score, Count: max(0, tag.Get("count").Num)}})
	}
	return rating
}

// rate applies a result to a learner and a card. Only the tags that the card has a rating for move.
func rate(global *pipeline.Rating, tags map[string]pipeline.Rating, card *cardRating, result float64) {
	for i, tag := range card.tags {
		own, started := tags[tag.name]
		if !started {
			own.Score = global.Score
		}
		tags[tag.name], card.tags[i].Rating = step(own, tag.Rating, result)
	}
	*global, card.global = step(*global, card.global, result)
}

// speed is the performance of a right answer to a fill-in card.
func speed(taken time.Duration) float64 {
	if taken <= 5*time.Second {
		return 1
	}
	return math.Pow(0.8, min(taken.Seconds(), 50)/5)
}

// history is what a card's next review depends on.
type history struct {
	// last and previous are when the showings of the last two attempts began.
	last, previous time.Time
	lapses, streak float64
	// best is the longest gap survived, in seconds.
	best float64
}

func (h *history) record(began time.Time, right bool) {
	h.last, h.previous, h.streak = began, h.last, h.streak+1
	if !right {
		h.lapses, h.streak = h.lapses+1, 0
	}
}

// interval returns the seconds until the review that a right first attempt earns, once that is recorded.
func (h *history) interval(performance float64) float64 {
	gap := (72 * time.Hour).Seconds()
	if !h.previous.IsZero() {
		gap = max(20*time.Hour, h.last.Sub(h.previous)).Seconds()
	}
	h.best = max(h.best, gap)
	interval := gap * (0.75 + min(1, max(0, performance)))
	if h.lapses > 0 {
		return (h.lapses*interval + h.streak*h.best) / (h.lapses + h.streak)
	}
	return interval
}
