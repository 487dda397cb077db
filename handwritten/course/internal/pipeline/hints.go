package pipeline

import (
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Hints adjust one run after its filters. Their strings are patterns for [Match].
type Hints struct {
	ExcludeCards, ExcludeTags []string
	BoostTags, BoostCards     []Boost
	RequireCards, RequireTags []string
}

// Boost multiplies the score of each card that its pattern matches.
type Boost struct {
	Pattern string
	Factor  float64
}

// Match reports whether a pattern, in which * stands for any text, matches the whole of text.
func Match(pattern, text string) bool {
	head, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return head == text
	}
	text, found := strings.CutPrefix(text, head)
	for found {
		part, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(text, part)
		}
		_, text, found = strings.Cut(text, part)
		pattern = rest
	}
	return false
}

func matchAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, text) })
}

type compiledHints struct {
	Hints
	// requiredIDs are the required cards that are named outright.
	requiredIDs []string
	// tags is nil if no hint is about tags.
	tags []tagHints
	none bool
}

type tagHints struct {
	excluded, required bool
	// boosts are indexes of BoostTags.
	boosts []int
}

func compileHints(course *content.Course, hints Hints, generated []Boost) compiledHints {
	hints.BoostTags = combine(slices.Concat(hints.BoostTags, generated))
	h := compiledHints{Hints: hints}
	h.requiredIDs = slices.DeleteFunc(words.Distinct(hints.RequireCards), func(p string) bool { return strings.Contains(p, "*") })
	if len(hints.ExcludeTags)+len(hints.RequireTags)+len(hints.BoostTags) == 0 {
		h.none = len(hints.ExcludeCards)+len(hints.RequireCards)+len(hints.BoostCards) == 0
		return h
	}
	h.tags = byTag(course, func(name string) tagHints {
		t := tagHints{excluded: matchAny(hints.ExcludeTags, name), required: matchAny(hints.RequireTags, name)}
		for i, boost := range hints.BoostTags {
			if Match(boost.Pattern, name) {
				t.boosts = append(t.boosts, i)
			}
		}
		return t
	})
	return h
}

// combine multiplies the factors of boosts with the same pattern.
func combine(boosts []Boost) []Boost {
	var combined []Boost
	place := map[string]int{}
	for _, boost := range boosts {
		if i, found := place[boost.Pattern]; found {
			combined[i].Factor *= boost.Factor
			continue
		}
		place[boost.Pattern] = len(combined)
		combined = append(combined, boost)
	}
	return combined
}

func (h *compiledHints) excludes(card *content.Card) bool {
	return matchAny(h.ExcludeCards, card.ID) ||
		h.tags != nil && slices.ContainsFunc(card.Tags, func(tag *content.Tag) bool { return h.tags[tag.Index].excluded })
}

func (h *compiledHints) requires(card *content.Card) bool {
	return matchAny(h.RequireCards, card.ID) ||
		h.tags != nil && slices.ContainsFunc(card.Tags, func(tag *content.Tag) bool { return h.tags[tag.Index].required })
}

// boost applies each matching boost once, and tells record, if that is not nil.
func (h *compiledHints) boost(card *content.Card, score float64, record func(pattern string, score float64)) float64 {
	apply := func(boost Boost) {
		if score *= boost.Factor; record != nil {
			record(boost.Pattern, score)
		}
	}
	if h.tags != nil {
		matched := make([]int, 0, 8)
		for _, tag := range card.Tags {
			matched = append(matched, h.tags[tag.Index].boosts...)
		}
		slices.Sort(matched)
		for _, i := range slices.Compact(matched) {
			apply(h.BoostTags[i])
		}
	}
	for _, boost := range h.BoostCards {
		if Match(boost.Pattern, card.ID) {
			apply(boost)
		}
	}
	return score
}
