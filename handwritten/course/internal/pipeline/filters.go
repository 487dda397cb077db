package pipeline

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// interference holds back tags that could be confused with one still being learnt.
type interference struct {
	config  *spec.InterferenceMitigatorConfig
	sets    []spec.InterferenceSet
	indexes map[string][]int
	avoided []avoidance
}

type avoidance struct {
	decay float64
	// rival is the immature tag that causes it.
	rival string
}

// InterferenceSets returns a config's sets, with bare lists in the full form.
func InterferenceSets(config *spec.InterferenceMitigatorConfig) []spec.InterferenceSet {
	var sets []spec.InterferenceSet
	for _, entry := range config.InterferenceSets {
		switch entry := entry.(type) {
		case *spec.InterferenceSet:
			sets = append(sets, *entry)
		case spec.InterferenceEntryArray:
			sets = append(sets, spec.InterferenceSet{Tags: entry})
		}
	}
	return sets
}

func newInterference(course *content.Course, config *spec.InterferenceMitigatorConfig) *interference {
	return &interference{config, InterferenceSets(config), tagIndexes(course), make([]avoidance, len(course.Tags()))}
}

func (f *interference) prepare(learner *Learner) (work int) {
	maturity := f.config.MaturityThreshold
	immature := func(tag string) bool {
		rating := learner.Tags[tag]
		return rating.Count != 0 && (rating.Count < maturity.MinCountOrDefault() ||
			rating.Count < 2*maturity.MinElapsedDaysOrDefault() ||
			maturity != nil && maturity.MinElo != nil && rating.Score < *maturity.MinElo)
	}
	clear(f.avoided)
	for _, set := range f.sets {
		work += 1 + len(set.Tags)
		rival := slices.IndexFunc(set.Tags, immature)
		if rival < 0 {
			continue
		}
		decay := codec.Or(set.Decay, f.config.DefaultDecayOrDefault())
		for _, tag := range set.Tags {
			for _, i := range f.indexes[tag] {
				if !immature(tag) && decay > f.avoided[i].decay {
					f.avoided[i] = avoidance{decay, set.Tags[rival]}
				}
			}
		}
	}
	return work
}

func (f *interference) apply(card *content.Card, score float64) float64 {
	kept := 1.0
	for _, tag := range card.Tags {
		kept *= 1 - f.avoided[tag.Index].decay
	}
	return score * kept
}

func (f *interference) reason(card *content.Card) string {
	var reasons []string
	for _, tag := range card.Tags {
		if a := f.avoided[tag.Index]; a.decay > 0 {
			reasons = append(reasons, fmt.Sprintf("%s could be confused with %s, which is still being learnt", words.Quote(tag.Name), words.Quote(a.rival)))
		}
	}
	return strings.Join(reasons, ", and ")
}

// priority favours the tags that the author ranks high.
type priority struct {
	byTag               []float64
	fallback, influence float64
	mode                spec.CombineMode
}

func newPriority(course *content.Course, config *spec.RelativePriorityConfig) *priority {
	f := &priority{fallback: config.DefaultPriorityOrDefault(), influence: config.PriorityInfluenceOrDefault(), mode: config.CombineModeOrDefault()}
	f.byTag = byTag(course, func(name string) float64 {
		if p, listed := config.TagPriorities[name]; listed {
			return p
		}
		return f.fallback
	})
	return f
}

func (*priority) prepare(*Learner) int { return 0 }

func (f *priority) of(card *content.Card) float64 {
	if len(card.Tags) == 0 {
		return f.fallback
	}
	sum, lowest, highest := 0.0, math.Inf(1), math.Inf(-1)
	for _, tag := range card.Tags {
		p := f.byTag[tag.Index]
		sum, lowest, highest = sum+p, min(lowest, p), max(highest, p)
	}
	switch f.mode {
	case spec.CombineModeAverage:
		return sum / float64(len(card.Tags))
	case spec.CombineModeMin:
		return lowest
	}
	return highest
}

func (f *priority) apply(card *content.Card, score float64) float64 {
	return max(0, score*(1+(f.of(card)-0.5)*f.influence))
}

func (f *priority) reason(card *content.Card) string {
	if len(card.Tags) == 0 {
		return "an untagged card has priority " + words.Number(f.fallback)
	}
	return fmt.Sprintf("its priority is %s, from %s", words.Number(f.of(card)), words.List(content.Names(card.Tags)))
}

// preference applies the learner's own multipliers.
type preference struct {
	// byTag is nil for a learner who has none, and -Inf for a tag without one.
	byTag []float64
}

func newPreference(course *content.Course, multipliers map[string]float64) preference {
	if len(multipliers) == 0 {
		return preference{}
	}
	return preference{byTag(course, func(name string) float64 {
		if m, set := multipliers[name]; set {
			return m
		}
		return math.Inf(-1)
	})}
}

func (preference) prepare(*Learner) int { return 0 }

func (f preference) of(card *content.Card) float64 {
	largest := math.Inf(-1)
	for _, tag := range card.Tags {
		largest = max(largest, f.byTag[tag.Index])
	}
	if math.IsInf(largest, -1) {
		return 1
	}
	return largest
}

func (f preference) apply(card *content.Card, score float64) float64 {
	if f.byTag == nil {
		return score
	}
	return min(1, score*f.of(card))
}

func (f preference) reason(card *content.Card) string {
	return fmt.Sprintf("the learner's preference for it is %s, and scores are capped at 1", words.Number(f.of(card)))
}

// distance is the filter of a course that has no strategies.
type distance struct {
	learner float64
	bell    bell
}

func (f *distance) prepare(learner *Learner) int {
	f.learner = learner.Global
	return 0
}

func (f *distance) apply(card *content.Card, score float64) float64 {
	return score * (0.3 + 0.7*f.bell.at(card.Elo-f.learner, 200))
}

func (f *distance) reason(card *content.Card) string {
	return fmt.Sprintf("its rating is %.0f from the learner's", math.Abs(card.Elo-f.learner))
}
