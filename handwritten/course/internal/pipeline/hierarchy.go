package pipeline

import (
	"fmt"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/words"
)

// lockedShare is what a card behind a shut gate keeps of its score.
const lockedShare = 0.02

// hierarchy holds back the cards of tags whose prerequisites are not mastered.
type hierarchy struct{ gates []gate }

// gate is a tag's state for one learner.
type gate struct {
	// waitsFor are its prerequisites that are not mastered; with none it is open.
	waitsFor []string
	// asPrerequisite and asTarget are its boosts, which count only above 1.
	asPrerequisite, asTarget float64
}

func newHierarchy(r *run, config *spec.HierarchyDefinitionConfig) hierarchy {
	mastered := map[string]bool{}
	for _, entries := range config.Prerequisites {
		for _, entry := range entries {
			mastered[entry.Tag] = mastered[entry.Tag] || r.Learner.meets(entry)
		}
	}
	wanted := map[string]float64{}
	for _, entries := range config.Prerequisites {
		for _, entry := range entries {
			if !mastered[entry.Tag] {
				wanted[entry.Tag] = max(wanted[entry.Tag], codec.Or(entry.PreReqBoost, 1))
			}
		}
	}
	return hierarchy{byTag(r.course, func(name string) gate {
		g := gate{asPrerequisite: wanted[name]}
		for _, entry := range config.Prerequisites[name] {
			g.asTarget = max(g.asTarget, codec.Or(entry.TargetBoost, 1))
			if !mastered[entry.Tag] {
				g.waitsFor = append(g.waitsFor, entry.Tag)
			}
		}
		return g
	})}
}

func (l *Learner) meets(p spec.Prerequisite) bool {
	rating, started := l.Tags[p.Tag]
	switch threshold := p.MasteryThreshold; {
	case !started || rating.Count < threshold.MinCountOrDefault():
		return false
	case threshold != nil && threshold.MinElo != nil:
		return rating.Score >= *threshold.MinElo
	case threshold != nil && threshold.MinCount != nil:
		return true
	}
	return rating.Score >= l.Global
}

func (h hierarchy) apply(card *content.Card, score float64) float64 {
	asPrerequisite, asTarget := 1.0, 1.0
	for _, tag := range card.Tags {
		g := &h.gates[tag.Index]
		if g.waitsFor != nil {
			return score * lockedShare
		}
		asPrerequisite, asTarget = max(asPrerequisite, g.asPrerequisite), max(asTarget, g.asTarget)
	}
	return score * asPrerequisite * asTarget
}

func (h hierarchy) reason(card *content.Card) string {
	var locks, boosts []string
	for _, tag := range card.Tags {
		g, name := h.gates[tag.Index], words.Quote(tag.Name)
		if g.waitsFor != nil {
			locks = append(locks, fmt.Sprintf("%s is locked until the learner masters %s", name, words.List(words.Distinct(g.waitsFor))))
		}
		if g.asPrerequisite > 1 {
			boosts = append(boosts, name+" is a prerequisite that is not yet mastered")
		}
		if g.asTarget > 1 {
			boosts = append(boosts, name+" is unlocked")
		}
	}
	if locks != nil {
		return strings.Join(locks, ", and ")
	}
	return strings.Join(boosts, ", and ")
}
