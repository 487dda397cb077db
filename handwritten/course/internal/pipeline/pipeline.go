// Package pipeline scores a course's cards for one learner, exactly as a
// vue-skuilder study session does. Start at [Run], or at [Follow] for one run after another.
//
// Scores are worked out without any record of how. [Outcome.Explain] replays
// the steps for the few cards that are shown.
package pipeline

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
	"unicode/utf16"

	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/content"
)

// The ids of the built-in steps.
const (
	DefaultEloID = content.StrategyPrefix + "ELO-default"
	DefaultSRSID = content.StrategyPrefix + "SRS-default"
	DistanceID   = "ELO_DISTANCE_FILTER"
	MergeID      = "COMPOSITE_GENERATOR"
	HintID       = "ephemeral-hint"
	DiversityID  = "DIVERSITY_RERANK"
)

// The bounds of a weight that varies by learner.
const (
	MinWeight = 0.1
	MaxWeight = 3
)

// Request is one scoring of a course.
type Request struct {
	Learner Learner
	Now     time.Time
	Random  Random
	Hints   Hints
	// Forecast is nil for a study session.
	Forecast *Forecast
	// Limit is how many of the best cards to rank.
	Limit int
}

// Random fills a list with numbers from 0 to below 1. One run takes thousands.
type Random func(draws []float64)

// Constant always draws the same number, so that a run repeats.
func Constant(value float64) Random {
	return func(draws []float64) {
		for i := range draws {
			draws[i] = value
		}
	}
}

// Forecast asks for the filters' view of the whole course.
type Forecast struct {
	Threshold  float64
	UnseenOnly bool
}

// Outcome is a finished run. It is valid for as long as its course does not change.
type Outcome struct {
	// Generators and Filters are strategy ids in run order. Skipped ones go by name, as filters do.
	Generators, Filters, Skipped []string
	// Problems say which strategies do not run as written.
	Problems []string
	// Failure, if set, is why there are no cards.
	Failure string
	// Ranked is the best cards, best first, out of Total.
	Ranked []Scored
	Total  int

	run *run
}

// Scored is a card and its score.
type Scored struct {
	Card  *content.Card
	Score float64
}

// A generator appends the cards that it proposes. Of equal scores, the earlier is the better.
type generator interface {
	propose(into []proposal) []proposal
}

type proposal struct {
	Scored
	reason string
	order  int
}

// A filter rescales a card's score, by the card and the score alone.
type filter interface {
	// prepare reads the learner as they are at the start of a run, and returns the work that took.
	prepare(learner *Learner) int
	apply(card *content.Card, score float64) float64
	// reason says why apply changed the card's score.
	reason(card *content.Card) string
}

// stage is a strategy that is ready to run. It has a generator or a filter.
type stage struct {
	id, name  string
	weight    float64
	generator generator
	filter    filter
	// proposals are the generator's in the latest run.
	proposals []proposal
}

// run is the state of a scoring. Its tables and buffers serve again for the next one.
type run struct {
	Request
	course     *content.Course
	strategies []*content.Strategy
	reviews    []review
	// marks is by a card's slot. strays are the ids that the course has never heard of, with slots past its own.
	marks  []mark
	strays map[string]*content.Card

	generators, filters []*stage
	// boosts are those that generators ask for.
	boosts []Boost
	hints  compiledHints
	// pool is a session's candidates after the merge, in any order.
	pool      []candidate
	diversity diversity
	draws     []float64
	// enough, unless nil, ends a ranking short of its limit.
	enough func(ranked []Scored) bool
	// work counts the steps taken, roughly. Those of earlier scorings are workBefore.
	work, workBefore int
}

// exhausted reports that this scoring has passed its limit, and is of no use.
func (r *run) exhausted() bool { return r.work-r.workBefore > spec.LimitPlanSteps }

// draw returns random numbers, which are valid until the next draw.
func (r *run) draw(count int) []float64 {
	r.draws = slices.Grow(r.draws[:0], count)[:count]
	r.Random(r.draws)
	return r.draws
}

// mark is what a run knows of a card.
type mark struct {
	// place is one more than the card's index in the pool, or 0.
	place               int32
	scheduled, excluded bool
}

// review has its times in Unix milliseconds.
type review struct {
	card             *content.Card
	scheduledAt, due int64
}

func newRun(course *content.Course, strategies []*content.Strategy, request Request) *run {
	r := &run{
		Request:    request,
		course:     course,
		strategies: slices.SortedStableFunc(slices.Values(strategies), content.CompareStrategies),
		marks:      make([]mark, course.Slots()),
		strays:     map[string]*content.Card{},
	}
	for _, given := range r.Learner.Reviews {
		r.schedule(r.card(given.CardID), given.ScheduledAt, given.Due)
	}
	return r
}

func (r *run) schedule(card *content.Card, at, due time.Time) {
	r.reviews, r.marks[card.Slot].scheduled = append(r.reviews, review{card, at.UnixMilli(), due.UnixMilli()}), true
}

// card returns the one card of an id, which has a slot even if it does not exist.
func (r *run) card(id string) *content.Card {
	if stray := r.strays[id]; stray != nil {
		return stray
	}
	card := r.course.Lookup(id)
	if card.Slot < 0 {
		card.Slot, r.marks, r.strays[id] = len(r.marks), append(r.marks, mark{}), card
	}
	return card
}

func (r *run) scheduled(id string) bool {
	slot := r.card(id).Slot
	return r.marks[slot].scheduled
}

func (r *run) prepareFilters() {
	for _, s := range r.filters {
		r.work += s.filter.prepare(&r.Learner)
	}
}

// Run scores the course under the given strategies, which need not be its own.
func Run(course *content.Course, strategies []*content.Strategy, request Request) *Outcome {
	r := newRun(course, strategies, request)
	outcome := r.assemble()
	switch {
	case outcome.Failure != "":
	case r.Forecast != nil:
		outcome.Ranked, outcome.Total = r.forecast()
	default:
		outcome.Ranked, outcome.Total = r.session()
	}
	if r.exhausted() {
		outcome.Ranked, outcome.Total = nil, 0
		outcome.Failure = fmt.Sprintf("the prescribed groups take more than the limit of %d steps to score on this course; use fewer groups", spec.LimitPlanSteps)
	}
	return outcome
}

func (r *run) assemble() *Outcome {
	outcome := &Outcome{run: r}
	var skipped []*stage
	for _, strategy := range r.strategies {
		reading := strategy.Config()
		if reading.Problem != "" {
			problem := fmt.Sprintf("strategy %s %s", strategy.ID, reading.Problem)
			outcome.Problems = append(outcome.Problems, problem)
			if reading.Fatal {
				outcome.Failure = cmp.Or(outcome.Failure, problem)
			}
		}
		if reading.Config == nil {
			skipped = append(skipped, &stage{id: strategy.ID, name: strategy.Name})
			continue
		}
		r.add(strategy.ID, strategy.Name, r.weight(strategy), r.build(reading.Config))
	}
	slices.SortStableFunc(r.filters, byName)
	slices.SortStableFunc(skipped, byName)
	r.addDefaults()
	outcome.Generators, outcome.Filters, outcome.Skipped = stageIDs(r.generators), stageIDs(r.filters), stageIDs(skipped)
	return outcome
}

func (r *run) addDefaults() {
	if !r.has(spec.StrategyClassElo) {
		r.add(DefaultEloID, "default elo", 1, r.build(&spec.EloConfig{}))
	}
	if !r.has(spec.StrategyClassSrs) {
		r.add(DefaultSRSID, "default srs", 1, r.build(&spec.SrsConfig{}))
	}
	if len(r.strategies) == 0 {
		r.add(DistanceID, "default distance filter", 1, stage{filter: &distance{}})
	}
}

func (r *run) has(class spec.StrategyClass) bool {
	return slices.ContainsFunc(r.strategies, func(s *content.Strategy) bool { return s.Class == string(class) })
}

func (r *run) add(id, name string, weight float64, s stage) {
	s.id, s.name, s.weight = id, name, weight
	if s.filter != nil {
		r.filters = append(r.filters, &s)
	} else {
		r.generators = append(r.generators, &s)
	}
}

func byName(a, b *stage) int { return content.CollateNames(a.name, b.name) }

func stageIDs(stages []*stage) []string {
	ids := make([]string, len(stages))
	for i, s := range stages {
		ids[i] = s.id
	}
	return ids
}

func (r *run) build(config spec.StrategyClassConfig) stage {
	// Only a nil config fails.
	built, _ := spec.VisitStrategyClassConfig(config, builder{r})
	return built
}

// builder implements every strategy class: a new one in the spec does not compile without its method.
type builder struct{ *run }

func (b builder) VisitElo(*spec.EloConfig) (stage, error) {
	return stage{generator: &elo{run: b.run}}, nil
}

func (b builder) VisitSrs(c *spec.SrsConfig) (stage, error) {
	return stage{generator: srs{b.run, c.HealthyBacklogOrDefault()}}, nil
}

func (b builder) VisitHardcodedOrder(c spec.HardcodedOrderConfig) (stage, error) {
	return stage{generator: fixedOrder{b.run, c}}, nil
}

func (b builder) VisitPrescribed(c *spec.PrescribedConfig) (stage, error) {
	return stage{generator: &prescribed{run: b.run, groups: c.Groups, gates: Gates(b.strategies)}}, nil
}

func (b builder) VisitHierarchyDefinition(c *spec.HierarchyDefinitionConfig) (stage, error) {
	return stage{filter: newHierarchy(b.course, c)}, nil
}

func (b builder) VisitInterferenceMitigator(c *spec.InterferenceMitigatorConfig) (stage, error) {
	return stage{filter: newInterference(b.course, c)}, nil
}

func (b builder) VisitRelativePriority(c *spec.RelativePriorityConfig) (stage, error) {
	return stage{filter: newPriority(b.course, c)}, nil
}

func (b builder) VisitUserTagPreference(*spec.UserTagPreferenceConfig) (stage, error) {
	return stage{filter: newPreference(b.course, b.Learner.Preferences)}, nil
}

// weight is a strategy's weight for this learner. A learnable one deviates by a
// hash of who is learning, so that each learner keeps the same deviation.
func (r *run) weight(s *content.Strategy) float64 {
	switch {
	case !s.Learnable:
		return 1
	case s.StaticWeight:
		return s.Weight
	}
	spread := 0.5 - 0.4*s.Confidence
	return min(MaxWeight, max(MinWeight, s.Weight+deviation(r.Learner.ID+":"+s.ID+":"+r.course.Salt())*spread*s.Weight))
}

// deviation maps text to [-1, 1) by FNV-1a over UTF-16 code units, which hash/fnv cannot do.
func deviation(text string) float64 {
	hash := uint32(2166136261)
	for _, unit := range utf16.Encode([]rune(text)) {
		hash = (hash ^ uint32(unit)) * 16777619
	}
	return 2*float64(hash)/(1<<32) - 1
}

// rescale applies a filter, with its weight as an exponent on its effect.
func (s *stage) rescale(card *content.Card, in float64) float64 {
	raw := s.filter.apply(card, in)
	if math.Abs(s.weight-1) < 0.001 || in == 0 || raw == 0 || math.Abs(raw/in-1) < 0.0001 {
		return raw
	}
	return in * math.Pow(raw/in, s.weight)
}

func (r *run) filtered(card *content.Card, score float64) float64 {
	for _, s := range r.filters {
		score = s.rescale(card, score)
	}
	return score
}

// byTag works out a value once for each of the course's tags, to be looked up by [content.Tag.Index].
func byTag[T any](course *content.Course, value func(name string) T) []T {
	table := make([]T, len(course.Tags()))
	for i, tag := range course.Tags() {
		table[i] = value(tag.Name)
	}
	return table
}

// tagIndexes returns the indexes of the course's tags by name. Untidy courses have several tags of one name.
func tagIndexes(course *content.Course) map[string][]int {
	indexes := make(map[string][]int, len(course.Tags()))
	for _, tag := range course.Tags() {
		indexes[tag.Name] = append(indexes[tag.Name], tag.Index)
	}
	return indexes
}

func bestFirst(a, b Scored) int { return cmp.Compare(b.Score, a.Score) }
