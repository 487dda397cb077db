package simulation

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/tenon/tenon/handwritten/course/internal/content"
)

// The pupil's constants are assumptions. They are fitted to no class.
const (
	meanAbility, abilitySpread = 1100, 100
	// Practice on a tag adds up to mostGain points, and half of that after halfGainAt showings.
	mostGain, halfGainAt = 300, 20
	// A memory's half-life starts at one of these, in days, and a success adds spacingGain times the gap that it survived.
	halfLifeIfKnown, halfLifeIfMissed, spacingGain = 9, 3, 4
	// An attempt takes quickest seconds when the answer is sure, and hesitation more when it is hopeless.
	quickest, hesitation, paceSpread, timeSpread = 4, 8, 0.2, 0.3
)

// pupil is Tenon's own model of a person: ability and difficulty decide an answer, with learning and forgetting.
type pupil struct {
	random        *rand.Rand
	ability, pace float64
	// accuracy, unless nil, is the chance of every answer.
	accuracy *float64
	// practice is by tag, and memories by a card's slot.
	practice []float64
	memories map[int]*memory
	// chance is that of an attempt in the current showing.
	chance float64
}

type memory struct {
	// difficulty is the card's rating before this pupil moved it.
	difficulty, halfLife float64
	refreshed            time.Time
}

func newPupil(random *rand.Rand, accuracy *float64, tags int) *pupil {
	return &pupil{
		random: random, ability: meanAbility + abilitySpread*random.NormFloat64(), pace: math.Exp(paceSpread * random.NormFloat64()),
		accuracy: accuracy, practice: make([]float64, tags), memories: map[int]*memory{},
	}
}

func days(d time.Duration) float64 { return d.Hours() / 24 }

func (p *pupil) meet(card *content.Card, now time.Time) {
	m := p.memories[card.Slot]
	if m == nil {
		m = &memory{difficulty: card.Elo}
		p.memories[card.Slot] = m
	}
	gain := 0.0
	for _, tag := range card.Tags {
		gain += mostGain * p.practice[tag.Index] / (p.practice[tag.Index] + halfGainAt) / float64(len(card.Tags))
		p.practice[tag.Index]++
	}
	p.chance = expected(p.ability+gain, m.difficulty)
	if m.halfLife > 0 {
		const slips = 0.05
		p.chance += (1 - p.chance) * (1 - slips) / (1 + days(now.Sub(m.refreshed))/m.halfLife)
	}
	if p.accuracy != nil {
		p.chance = *p.accuracy
	}
}

func (p *pupil) attempt(*content.Card) (right bool, taken time.Duration) {
	seconds := p.pace * (quickest + hesitation*(1-p.chance)) * math.Exp(timeSpread*p.random.NormFloat64())
	return p.random.Float64() < p.chance, time.Duration(1000*min(60, max(1, seconds))) * time.Millisecond
}

func (p *pupil) leave(card *content.Card, now time.Time, knew bool) {
	switch m := p.memories[card.Slot]; {
	case !knew:
		m.halfLife = max(halfLifeIfMissed, m.halfLife/2)
	case m.halfLife == 0:
		m.halfLife = halfLifeIfKnown
	default:
		m.halfLife += spacingGain * days(now.Sub(m.refreshed))
	}
	p.memories[card.Slot].refreshed = now
}
