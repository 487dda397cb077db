package authoring

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
	"github.com/tenon/tenon/handwritten/course/internal/words"
)

// Review warns of what a valid new strategy would do, beside the others, that its author may not mean.
func Review(course *content.Course, others []*content.Strategy, s *content.Strategy) []string {
	r := &reviewer{course: course, others: others, strategy: s}
	if idle, _ := spec.VisitStrategyClassConfig(s.Config().Config, r); idle != "" {
		r.warn("this strategy has nothing to do: %s. strategies://schema/%s shows a config", idle, s.Class)
	}
	r.warnOfTwins()
	if s.StaticWeight && !s.Learnable {
		r.warn("staticWeight has no effect without learnable")
	}
	if len(others) == 0 {
		r.warn("this is the course's first strategy, so the default ELO distance filter no longer runs: " +
			"cards rated far from a learner are held back less than before")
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
	var cards []string
	ids := map[string]bool{}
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
		for _, pattern := range group.PracticeTagPatterns {
			if !slices.ContainsFunc(r.course.Tags(), func(tag *content.Tag) bool { return pipeline.Match(pattern, tag.Name) }) {
				r.warn("the practice pattern %s matches no tag of the course", words.Quote(pattern))
			}
		}
	}
	r.needCards(cards)
	return unless(len(ids) > 0, "no group has a target"), nil
}

func (r *reviewer) VisitHierarchyDefinition(c *spec.HierarchyDefinitionConfig) (string, error) {
	gated := slices.Sorted(maps.Keys(c.Prerequisites))
	var prerequisites []string
	for _, tag := range gated {
		for _, entry := range c.Prerequisites[tag] {
			prerequisites = append(prerequisites, entry.Tag)
		}
	}
	r.needTags(slices.Concat(gated, prerequisites))
	if cycle := findCycle(pipeline.Gates(append(slices.Clip(r.others), r.strategy)), gated); cycle != nil {
		r.warn("the prerequisites form a cycle, so these tags lock each other for a new learner: %s",
			words.Excerpt(strings.Join(cycle, " needs "), 500))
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
	return unless(acts, "none of its interferenceSets has two tags and a decay above 0"), nil
}

func (r *reviewer) VisitRelativePriority(c *spec.RelativePriorityConfig) (string, error) {
	r.needTags(slices.Sorted(maps.Keys(c.TagPriorities)))
	if c.PriorityInfluenceOrDefault() == 0 {
		return "priorityInfluence is 0", nil
	}
	differs := func(priority float64) bool { return priority != c.DefaultPriorityOrDefault() }
	return unless(slices.ContainsFunc(slices.Collect(maps.Values(c.TagPriorities)), differs), "no tag's priority differs from the default"), nil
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
	if missing := missingCards(r.course, ids); len(missing) > 0 {
		r.warn("the course has no card %s; sessions will offer such an id all the same", words.ListWith(missing, r.course.SuggestCard))
	}
}

func missingCards(course *content.Course, ids []string) []string {
	return slices.DeleteFunc(words.Distinct(ids), func(id string) bool { return course.Lookup(id).Exists })
}

func (r *reviewer) warnOfTwins() {
	var twins []string
	text := jsondoc.Of(r.strategy.Config().Config)
	for _, other := range r.others {
		if other.Class == r.strategy.Class && jsondoc.Equal(jsondoc.Of(other.Config().Config), text) {
			twins = append(twins, other.ID)
		}
	}
	if twins != nil {
		r.warn("this is a twin of %s, with the same class and config. Both run, so the effect is compounded", words.List(twins))
	}
}

// findCycle returns a chain of prerequisites that is reached from one of the tags and ends where it began, or nil.
func findCycle(gates map[string][]spec.Prerequisite, tags []string) []string {
	const open, closed = 1, 2
	state := map[string]int{}
	var chain []string
	var visit func(tag string) []string
	visit = func(tag string) []string {
		switch state[tag] {
		case closed:
			return nil
		case open:
			return append(chain[slices.Index(chain, tag):], tag)
		}
		state[tag], chain = open, append(chain, tag)
		for _, prerequisite := range gates[tag] {
			if cycle := visit(prerequisite.Tag); cycle != nil {
				return cycle
			}
		}
		state[tag], chain = closed, chain[:len(chain)-1]
		return nil
	}
	for _, tag := range tags {
		if cycle := visit(tag); cycle != nil {
			return cycle
		}
	}
	return nil
}
