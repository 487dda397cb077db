package content

import (
	"maps"
	"slices"
)

// Fork returns a copy of the cards, tags and strategies that no later change to the course touches.
// It has no document but the config, so it serves the pipeline alone.
func (c *Course) Fork() *Course {
	fork := New(c.ID)
	fork.bodies[ConfigID], fork.slots = c.bodies[ConfigID], c.slots
	fork.strategies, fork.strategiesByID = slices.Clone(c.strategies), maps.Clone(c.strategiesByID)
	cards := make([]Card, c.slots)
	copies := func(originals []*Card) []*Card {
		list := make([]*Card, len(originals))
		for i, card := range originals {
			list[i] = &cards[card.Slot]
		}
		return list
	}
	fork.byID, fork.byElo, fork.cards = copies(c.byID), copies(c.byElo), make(map[string]*Card, len(c.cards))
	for id, card := range c.cards {
		own := &cards[card.Slot]
		own.ID, own.Exists, own.Slot, own.Elo, own.Rating = card.ID, card.Exists, card.Slot, card.Elo, card.Rating
		own.Tags, fork.cards[id] = make([]*Tag, 0, len(card.Tags)), own
	}
	for _, tag := range c.tags {
		own := *tag
		own.Listed, fork.tagsByID[tag.ID] = copies(tag.Listed), &own
		for _, card := range own.Listed {
			card.Tags = append(card.Tags, &own)
		}
	}
	fork.indexTags()
	return fork
}

// Rerate changes the global score of one of a fork's cards.
func (c *Course) Rerate(card *Card, elo float64) {
	from, _ := slices.BinarySearchFunc(c.byElo, card, compareElos)
	to, _ := slices.BinarySearchFunc(c.byElo, &Card{ID: card.ID, Elo: elo}, compareElos)
	if to > from {
		to--
		copy(c.byElo[from:], c.byElo[from+1:to+1])
	} else {
		copy(c.byElo[to+1:], c.byElo[to:from])
	}
	c.byElo[to], card.Elo = card, elo
}
