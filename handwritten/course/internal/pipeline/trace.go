package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// Step is a card's score after one part of the pipeline.
type Step struct {
	ID    string
	Score float64
	// Cause says why the step mattered, and Effect how much. Both are empty if it did not.
	Cause, Effect string
}

// Path is a card's way through a run.
type Path struct {
	Card  *content.Card
	Score float64
	// Rank counts from 1. It is 0 for a card that is not offered, and Removal then says why.
	Rank    int
	Removal string
	Steps   []Step
}

// Trace returns the path of the card at an index of Ranked, without words.
func (o *Outcome) Trace(index int) Path { return o.follow(o.Ranked[index].Card, index+1, false) }

// Explain is [Outcome.Trace] with the cause of each step.
func (o *Outcome) Explain(index int) Path { return o.follow(o.Ranked[index].Card, index+1, true) }

type tracer struct {
	*run
	Path
	explain bool
}

// follow replays the run for one card, whose rank is known.
func (o *Outcome) follow(card *content.Card, rank int, explain bool) Path {
	if o.Failure != "" {
		return Path{Card: card, Removal: "the run fails"}
	}
	t := tracer{run: o.run, Path: Path{Card: card, Rank: rank}, explain: explain}
	t.Steps = make([]Step, 0, len(t.filters)+3)
	t.start()
	beforeFilters := len(t.Steps)
	if t.Removal == "" {
		t.passFilters()
	}
	if t.Removal == "" {
		t.passHints()
	}
	if t.hints.requires(card) {
		if t.Removal != "" {
			t.Steps, t.Removal = t.Steps[:beforeFilters], ""
		}
		t.Score = math.Inf(1)
		t.Steps = append(t.Steps, Step{ID: HintID, Score: t.Score, Cause: "a hint requires it"})
	}
	switch {
	case rank > 0 && t.Forecast == nil && o.Ranked[rank-1].Score < t.Score:
		t.rescaled(DiversityID, o.Ranked[rank-1].Score, func() string { return "it repeats tags of cards above it" })
	case rank > 0 || t.Removal != "" || t.Forecast == nil:
	case t.Score >= t.Forecast.Threshold:
		t.Removal = "the learner has seen it"
	default:
		t.Removal = "its score is below the threshold of " + words.Number(t.Forecast.Threshold)
	}
	return t.Path
}

func (t *tracer) start() {
	c := t.candidate(t.card(t.Card.ID))
	switch {
	case t.Forecast != nil && t.Card.Exists:
		t.Score = 1
		return
	case c == nil && t.scheduled(t.Card.ID):
		t.Removal = "it is scheduled, and its review is not among those that are due"
		return
	case c == nil || c.proposals == 0:
		t.Removal = fmt.Sprintf("it is not among the best %d that generators propose", poolSize)
		return
	}
	for _, s := range t.generators {
		first := len(t.Steps)
		for _, p := range s.proposals {
			if p.Card != c.Card {
				continue
			}
			step := Step{ID: s.id, Score: p.Score}
			if t.explain {
				step.Cause, step.Effect = words.Quote(s.name)+" proposes it "+p.reason, "at "+words.Number(p.Score)
			}
			t.Steps = append(t.Steps, step)
		}
		slices.SortStableFunc(t.Steps[first:], func(a, b Step) int { return cmp.Compare(b.Score, a.Score) })
	}
	t.Score = c.Score
	merged := Step{ID: MergeID, Score: c.Score}
	if t.explain && c.proposals > 1 {
		merged.Cause, merged.Effect = "its proposals are averaged", "to "+words.Number(c.Score)
	}
	t.Steps = append(t.Steps, merged)
}

func (t *tracer) passFilters() {
	for _, s := range t.filters {
		t.rescaled(s.id, s.rescale(t.Card, t.Score), func() string { return words.Quote(s.name) + ": " + s.filter.reason(t.Card) })
	}
	if positive := t.Score > 0; !positive && t.Forecast == nil {
		t.Removal = "the filters leave it no score"
	}
}

func (t *tracer) passHints() {
	if t.hints.excludes(t.Card) {
		t.Removal = "a hint excludes it"
		return
	}
	t.hints.boost(t.Card, t.Score, func(pattern string, score float64) {
		t.rescaled(HintID, score, func() string { return "a hint or a prescribed group boosts " + words.Quote(pattern) })
	})
}

func (t *tracer) rescaled(id string, score float64, cause func() string) {
	step := Step{ID: id, Score: score}
	if t.explain && score != t.Score {
		step.Cause, step.Effect = cause(), "×"+words.Number(score/t.Score)
	}
	t.Score, t.Steps = score, append(t.Steps, step)
}

// WhyEmpty says why a run that did not fail has no cards.
func (o *Outcome) WhyEmpty() string {
	const sampled, shown = 500, 3
	cards := o.run.course.Cards()
	if len(cards) == 0 {
		return "the course has no cards; add some with import_course or create_card"
	}
	counts := map[string]int{}
	for i := 0; i < len(cards); i += 1 + len(cards)/sampled {
		path := o.follow(cards[i], 0, true)
		reason := path.Removal
		for _, step := range path.Steps {
			if strings.HasPrefix(step.Effect, "×0") {
				reason += ", as " + step.describe()
				break
			}
		}
		counts[reason]++
	}
	reasons := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	return "no card is offered. A card is left out because " + strings.Join(words.Cap(reasons, shown), "; or because ")
}

// Why says what made an explained card's score.
func (p Path) Why() string {
	var causes []string
	for _, step := range p.Steps {
		if step.Cause != "" {
			causes = append(causes, step.describe())
		}
	}
	if causes == nil {
		return "No step changes its score."
	}
	return sentence(causes...)
}

func (s Step) describe() string {
	if s.Effect == "" {
		return s.Cause
	}
	return s.Cause + " (" + s.Effect + ")"
}

func sentence(clauses ...string) string {
	text := strings.Join(clauses, "; ")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}
