package course

import (
	"maps"
	"slices"
	"strings"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// checkLearner warns of misspelt names, which would make a strategy seem to do nothing.
func (p *preview) checkLearner(in *spec.Learner) {
	p.needTags("/learner/mastered", in.Mastered)
	p.needTags("/learner/tagPreferences", slices.Sorted(maps.Keys(in.TagPreferences)))
	if elo, ok := in.Elo.Value.(*spec.Ratings); ok {
		p.needTags("/learner/elo/tags", slices.Sorted(maps.Keys(elo.Tags)))
	}
	p.needCards("/learner/seen", in.Seen)
}

func (p *preview) checkHints() {
	hints := p.request.Hints
	// A pattern with a wildcard is not checked against cards, which would take a pass over the course.
	ids := func(patterns []string) []string {
		return slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return strings.Contains(pattern, "*") })
	}
	p.needCards("/hints", ids(slices.Concat(hints.ExcludeCards, patternsOf(hints.BoostCards), hints.RequireCards)))
	p.needTags("/hints", slices.DeleteFunc(slices.Concat(hints.ExcludeTags, patternsOf(hints.BoostTags), hints.RequireTags), func(pattern string) bool {
		return slices.ContainsFunc(p.course.Tags(), func(tag *content.Tag) bool { return pipeline.Match(pattern, tag.Name) })
	}))
}

func patternsOf(boosts []pipeline.Boost) []string {
	var patterns []string
	for _, boost := range boosts {
		patterns = append(patterns, boost.Pattern)
	}
	return patterns
}

func (p *preview) needTags(at string, names []string) {
	if missing := p.course.MissingTags(names); len(missing) > 0 {
		p.warn("%s: the course has no tag %s", at, words.ListWith(missing, p.course.SuggestTag))
	}
}

func (p *preview) needCards(at string, ids []string) {
	if missing := p.course.MissingCards(ids); len(missing) > 0 {
		p.warn("%s: the course has no card %s", at, words.ListWith(missing, p.course.SuggestCard))
	}
}
