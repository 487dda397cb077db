package authoring

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/config"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Review warns of what a valid new strategy would do, beside the others, that its author may not mean. See also [Locks].
func Review(course *content.Course, others []*content.Strategy, s *content.Strategy) []string {
	r := &reviewer{course: course, others: others, strategy: s}
	if len(others) == 0 {
		r.warn("this is the course's first strategy, so the default ELO distance filter no longer runs: " +
			"cards rated far from a learner are held back less than before")
	}
	r.warnOfDuplicates()
	r.warnOfWeight()
	if idle, _ := spec.VisitStrategyClassConfig(s.Config().Config, r); idle != "" {
		r.warnings = slices.Insert(r.warnings, 0, fmt.Sprintf("this strategy has nothing to do: %s. strategies://schema/%s shows a config", idle, s.Class))
	}
	return words.Cap(r.warnings, 20)
}

// reviewer's visit methods return why a config does nothing, or "".
type reviewer struct {
	course   *content.Course
	others   []*content.Strategy
	strategy *content.Strategy
	warnings []string
}

func (r *reviewer) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

func (r *reviewer) VisitElo(*spec.EloConfig) (string, error) {
	return "", nil
}

func (r *reviewer) VisitUserTagPreference(*spec.UserTagPreferenceConfig) (string, error) {
	return "", nil
}

func (r *reviewer) VisitSrs(c *spec.SrsConfig) (string, error) {
	if c.HealthyBacklogOrDefault() == 0 {
		r.warn("with healthyBacklog 0, every due review scores Infinity")
	}
	return "", nil
}

func (r *reviewer) VisitHardcodedOrder(c spec.HardcodedOrderConfig) (string, error) {
	r.warn("vue-skuilder releases since December 2025 skip the hardcodedOrder class, so their learners will not get this order; prescribed works in those")
	r.needCards(c)
	if len(words.Distinct(c)) < len(c) {
		r.warn("some cards are listed more than once, and each gets the mean of its places")
	}
	return unless(len(c) > 0, "it lists no cards"), nil
}

func (r *reviewer) VisitPrescribed(c *spec.PrescribedConfig) (string, error) {
	const mostPatterns = 100
	var cards, patterns []string
	ids, gates := map[string]bool{}, pipeline.Gates(r.others)
	for i, group := range c.Groups {
		id := pipeline.GroupID(group, i)
		if len(group.TargetCardIDs) == 0 {
			r.warn("group %s has no targetCardIds, so it is ignored", words.Quote(id))
			continue
		}
		if ids[id] {
			r.warn("two groups have the id %s, so they share a learner's progress", words.Quote(id))
		}
		ids[id], cards = true, append(append(cards, group.TargetCardIDs...), group.SupportCardIDs...)
		patterns = append(patterns, group.PracticeTagPatterns...)
	}
	patterns = words.Distinct(patterns)
	for _, pattern := range patterns[:min(len(patterns), mostPatterns)] {
		r.needGatedTag(pattern, gates)
	}
	r.needCards(cards)
	return unless(len(ids) > 0, "no group has a target"), nil
}

func (r *reviewer) needGatedTag(pattern string, gates map[string][]spec.Prerequisite) {
	matched := slices.DeleteFunc(content.Names(r.course.Tags()), func(name string) bool { return !pipeline.Match(pattern, name) })
	if len(matched) == 0 {
		r.warn("the practice pattern %s matches no tag of the course", words.Quote(pattern))
	} else if !slices.ContainsFunc(matched, func(name string) bool { return len(gates[name]) > 0 }) {
		r.warn("the practice pattern %s drills nothing until a hierarchyDefinition gives one of its tags a prerequisite", words.Quote(pattern))
	}
}

func (r *reviewer) VisitHierarchyDefinition(c *spec.HierarchyDefinitionConfig) (string, error) {
	gated := slices.Sorted(maps.Keys(c.Prerequisites))
	var prerequisites, weak []string
	for _, tag := range gated {
		for _, entry := range c.Prerequisites[tag] {
			prerequisites = append(prerequisites, entry.Tag)
			if min(codec.Or(entry.PreReqBoost, 1), codec.Or(entry.TargetBoost, 1)) < 1 {
				weak = append(weak, tag)
			}
		}
	}
	r.needTags(gated)
	if weak != nil {
		r.warn("a boost below 1 has no effect, and the gate of %s has one; boosts multiply, so 1.5 adds half", words.List(words.Distinct(weak)))
	}
	return unless(prerequisites != nil, "no tag has prerequisites"), nil
}

func (r *reviewer) VisitInterferenceMitigator(c *spec.InterferenceMitigatorConfig) (string, error) {
	var tags []string
	acts := false
	for _, set := range pipeline.InterferenceSets(c) {
		decay := c.DefaultDecayOrDefault()
		if set.Decay != nil {
			decay = *set.Decay
		}
		tags, acts = append(tags, set.Tags...), acts || decay > 0 && len(words.Distinct(set.Tags)) > 1
	}
	r.needTags(tags)
	// A started tag has at least one attempt.
	if t := c.MaturityThreshold; t != nil && t.MinElo == nil && max(t.MinCountOrDefault(), 2*t.MinElapsedDaysOrDefault()) <= 1 {
		return "under its maturityThreshold every started tag is mature", nil
	}
	return unless(acts, "none of its interferenceSets has two tags and a decay above 0"), nil
}

func (r *reviewer) VisitRelativePriority(c *spec.RelativePriorityConfig) (string, error) {
	r.needTags(slices.Sorted(maps.Keys(c.TagPriorities)))
	if c.PriorityInfluenceOrDefault() == 0 {
		return "priorityInfluence is 0", nil
	}
	r.warnOfVanishingCards(c)
	differs := func(priority float64) bool { return priority != c.DefaultPriorityOrDefault() }
	return unless(slices.ContainsFunc(slices.Collect(maps.Values(c.TagPriorities)), differs), "no tag's priority differs from the default"), nil
}

func (r *reviewer) warnOfVanishingCards(c *spec.RelativePriorityConfig) {
	vanishes := func(priority float64) bool { return (0.5-priority)*c.PriorityInfluenceOrDefault() >= 1 }
	const outcome = "scores 0 at this priorityInfluence, so its cards can leave every session, due reviews too"
	if tags := slices.DeleteFunc(slices.Sorted(maps.Keys(c.TagPriorities)), func(tag string) bool { return !vanishes(c.TagPriorities[tag]) }); len(tags) > 0 {
		r.warn("the priority of %s %s", words.List(tags), outcome)
	}
	if vanishes(c.DefaultPriorityOrDefault()) {
		r.warn("defaultPriority %s", outcome)
	}
}

func unless(acts bool, reason string) string {
	if acts {
		return ""
	}
	return reason
}

func (r *reviewer) needTags(names []string) {
	var missing, empty []string
	for _, name := range words.Distinct(names) {
		if tag := r.course.Tag(name); tag == nil {
			missing = append(missing, name)
		} else if tag.Count() == 0 {
			empty = append(empty, name)
		}
	}
	if missing != nil {
		r.warn("the course has no tag %s", words.ListWith(missing, r.course.SuggestTag))
	}
	if empty != nil {
		r.warn("no card has the tag %s", words.List(empty))
	}
}

func (r *reviewer) needCards(ids []string) {
	if missing := r.course.MissingCards(ids); len(missing) > 0 {
		r.warn("the course has no card %s; sessions will offer such an id all the same", words.ListWith(missing, r.course.SuggestCard))
	}
}

func (r *reviewer) warnOfDuplicates() {
	var duplicates, namesakes []string
	s := r.strategy
	essence := config.Essence(s.Class, s.Config().Config)
	for _, other := range r.others {
		switch {
		case other.Class != s.Class || other.Config().Config == nil:
		case !other.Config().Fatal && config.Essence(s.Class, other.Config().Config) == essence:
			duplicates = append(duplicates, other.ID)
		case strings.EqualFold(other.Name, s.Name):
			namesakes = append(namesakes, other.ID)
		}
	}
	if duplicates != nil {
		r.warn("this is a duplicate of %s, with the same class and config. Both run, so the effect is compounded", words.List(duplicates))
	}
	if namesakes != nil {
		r.warn("this does not replace %s, of the same name. Both run", words.List(namesakes))
	}
}

func (r *reviewer) warnOfWeight() {
	switch s := r.strategy; {
	case s.StaticWeight && !s.Learnable:
		r.warn("staticWeight has no effect without learnable")
	case s.Learnable && !s.StaticWeight && (s.Weight < pipeline.MinWeight || s.Weight > pipeline.MaxWeight):
		r.warn("each learner's weight is kept between %v and %v; set staticWeight for exactly %v", pipeline.MinWeight, pipeline.MaxWeight, s.Weight)
	}
}
