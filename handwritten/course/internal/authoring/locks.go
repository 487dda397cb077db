package authoring

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// The remedies that several messages name.
const (
	RepairCall   = `tag_card {"action":"repair"}`
	WithdrawCall = "export_course with withoutStrategies, then import_course under another --course"
)

// Locks says how some strategies, beside the others, would lock cards for ever. coming are tags that are about to get cards.
func Locks(course *content.Course, coming map[string]bool, others []*content.Strategy, judged ...*content.Strategy) (locks []string) {
	gates := pipeline.Gates(judged)
	for _, cycle := range findCycles(pipeline.Gates(slices.Concat(others, judged)), gates) {
		locks = append(locks, "the prerequisites form a cycle, so these tags lock each other for ever: "+words.Excerpt(strings.Join(cycle, " needs "), 500))
	}
	var cardless []string
	gated := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(gates)) {
		for _, entry := range gates[name] {
			if coming[entry.Tag] {
				continue
			}
			if tag := course.Tag(entry.Tag); tag == nil || !slices.ContainsFunc(tag.Listed, func(card *content.Card) bool { return card.Exists }) {
				cardless, gated[entry.Tag] = append(cardless, entry.Tag), append(gated[entry.Tag], name)
			}
		}
	}
	if cardless != nil {
		locks = append(locks, "no card has the prerequisite tag "+words.ListWith(words.Distinct(cardless), func(name string) string {
			return fmt.Sprintf("%s, which locks %s for ever", course.SuggestTag(name), words.List(words.Distinct(gated[name])))
		}))
	}
	return words.Cap(locks, words.Listed)
}

// Unrated says which of the course's cards lack a rating for one of their tags, and what that does to the strategies. It is "" if none does.
func Unrated(course *content.Course, strategies []*content.Strategy) string {
	counted := map[string]bool{}
	for _, strategy := range strategies {
		for _, name := range countedTags(strategy) {
			counted[name] = true
		}
	}
	var unrated, needed []string
	for _, tag := range course.Tags() {
		if tag.Unrated > 0 {
			unrated = append(unrated, tag.Name)
			if counted[tag.Name] {
				needed = append(needed, tag.Name)
			}
		}
	}
	switch {
	case needed != nil:
		return fmt.Sprintf("cards tagged %s have no rating for that tag, so answering them does not count towards it: "+
			"a gate that waits for it may never open, and interference never starts", words.List(needed))
	case unrated != nil:
		return fmt.Sprintf("cards tagged %s have no rating for that tag, so a gate on it would never open", words.List(unrated))
	}
	return ""
}

// UnratedWarnings is [Unrated] with its remedy, as a list of one warning or none.
func UnratedWarnings(course *content.Course, strategies []*content.Strategy) []string {
	if problem := Unrated(course, strategies); problem != "" {
		return []string{problem + ". To repair the whole course, call " + RepairCall}
	}
	return nil
}

// countedTags returns the tags on which a strategy counts a learner's attempts.
func countedTags(strategy *content.Strategy) (names []string) {
	switch config := strategy.Config().Config.(type) {
	case *spec.HierarchyDefinitionConfig:
		for _, entries := range config.Prerequisites {
			for _, entry := range entries {
				names = append(names, entry.Tag)
			}
		}
	case *spec.InterferenceMitigatorConfig:
		for _, set := range pipeline.InterferenceSets(config) {
			names = append(names, set.Tags...)
		}
	}
	return names
}
