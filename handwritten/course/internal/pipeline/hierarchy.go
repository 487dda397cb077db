package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// lockedShare is what a card behind a shut gate keeps of its score.
const lockedShare = 0.02

// hierarchy holds back the cards of tags whose prerequisites are not mastered.
type hierarchy struct {
	// gates is by tag, and skills are the tags that are prerequisites.
	gates   []gate
	skills  []*skill
	entries int
}

// skill is a prerequisite tag. It is mastered once any entry that names it is met.
type skill struct {
	name     string
	entries  []spec.Prerequisite
	boost    float64
	mastered bool
}

// gate is a tag's part in a hierarchy.
type gate struct {
	// needs are its prerequisites, and skill is itself as one, or nil.
	needs []*skill
	skill *skill
	shut  bool
	// asPrerequisite and asTarget are its boosts, which count only above 1.
	asPrerequisite, asTarget float64
}

func newHierarchy(course *content.Course, config *spec.HierarchyDefinitionConfig) *hierarchy {
	h, skills := &hierarchy{}, map[string]*skill{}
	for _, entries := range config.Prerequisites {
		for _, entry := range entries {
			h.entries++
			s := skills[entry.Tag]
			if s == nil {
				s = &skill{name: entry.Tag}
				skills[entry.Tag], h.skills = s, append(h.skills, s)
			}
			s.entries, s.boost = append(s.entries, entry), max(s.boost, codec.Or(entry.PreReqBoost, 1))
		}
	}
	h.gates = byTag(course, func(name string) gate {
		g := gate{skill: skills[name]}
		for _, entry := range config.Prerequisites[name] {
			g.needs, g.asTarget = append(g.needs, skills[entry.Tag]), max(g.asTarget, codec.Or(entry.TargetBoost, 1))
		}
		return g
	})
	return h
}

func (s *skill) masteredBy(learner *Learner) bool {
	return slices.ContainsFunc(s.entries, learner.meets)
}

func (h *hierarchy) prepare(learner *Learner) int {
	for _, s := range h.skills {
		s.mastered = s.masteredBy(learner)
	}
	for i := range h.gates {
		g := &h.gates[i]
		g.shut, g.asPrerequisite = slices.ContainsFunc(g.needs, func(s *skill) bool { return !s.mastered }), 0
		if g.skill != nil && !g.skill.mastered {
			g.asPrerequisite = g.skill.boost
		}
	}
	return h.entries
}

func (g gate) waitsFor() []string {
	var names []string
	for _, s := range g.needs {
		if !s.mastered {
			names = append(names, s.name)
		}
	}
	return words.Distinct(names)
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

func (h *hierarchy) apply(card *content.Card, score float64) float64 {
	asPrerequisite, asTarget := 1.0, 1.0
	for _, tag := range card.Tags {
		g := &h.gates[tag.Index]
		if g.shut {
			return score * lockedShare
		}
		asPrerequisite, asTarget = max(asPrerequisite, g.asPrerequisite), max(asTarget, g.asTarget)
	}
	return score * asPrerequisite * asTarget
}

func (h *hierarchy) reason(card *content.Card) string {
	var locks, boosts []string
	for _, tag := range card.Tags {
		g, name := h.gates[tag.Index], words.Quote(tag.Name)
		if g.shut {
			locks = append(locks, fmt.Sprintf("%s is locked until the learner masters %s", name, words.List(g.waitsFor())))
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
