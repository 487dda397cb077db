package course

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/gen/runtime/fit"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/authoring"
	"github.com/tenon/tenon/handwritten/course/internal/config"
	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
	"github.com/tenon/tenon/handwritten/course/internal/storage"
	"github.com/tenon/tenon/handwritten/internal/words"
)

const (
	defaultSessionLimit = 20
	// defaultForecastLimit is more cards than fit on a page, so the page's size decides.
	defaultForecastLimit = spec.LimitPageBytes / 30
	mostChangedCards     = 5
)

// preview is one call of preview_pipeline.
type preview struct {
	in      spec.PreviewPipelineInput
	request pipeline.Request
	course  *content.Course
	out     spec.PreviewPipelineOutput
}

func (h *handler) PreviewPipeline(ctx context.Context, in spec.PreviewPipelineInput) (spec.PreviewPipelineOutput, error) {
	learner := pipeline.NewLearner("new-learner")
	if in.Learner != nil && in.Learner.UserName != nil {
		var err error
		if learner, err = h.store.Learner(ctx, *in.Learner.UserName); err != nil {
			return spec.PreviewPipelineOutput{}, fmt.Errorf("/learner/userName: %w", err)
		}
	}
	return read(ctx, h, func(course *content.Course) (spec.PreviewPipelineOutput, error) {
		p := &preview{in: in, course: course}
		err := p.prepare(learner)
		if err == nil && len(in.Draft) > 0 {
			err = p.compare()
		} else if err == nil {
			p.run()
		}
		return p.out, err
	})
}

func (p *preview) warn(format string, args ...any) {
	p.out.Warnings = append(p.out.Warnings, fmt.Sprintf(format, args...))
}

func (p *preview) prepare(learner pipeline.Learner) (err error) {
	in := p.in
	p.request = pipeline.Request{Learner: learner, Now: time.Now(), Random: pipeline.Constant(in.RandomOrDefault()), Hints: readHints(in.Hints)}
	p.request.Limit = int(codec.Or(in.Limit, defaultSessionLimit))
	if in.ModeOrDefault() == spec.PreviewModeForecast {
		p.request.Forecast = &pipeline.Forecast{Threshold: in.Forecast.ThresholdOrDefault(), UnseenOnly: in.Forecast.UnseenOnlyOrDefault()}
		p.request.Limit = int(codec.Or(in.Limit, defaultForecastLimit))
	} else if in.Forecast != nil && (in.Forecast.Threshold != nil || in.Forecast.UnseenOnly != nil) {
		p.warn("forecast has no effect unless mode is forecast")
	}
	if in.Now != nil {
		if p.request.Now, err = parseTime(*in.Now, "/now"); err != nil {
			return err
		}
	}
	p.checkHints()
	if in.Learner == nil {
		return nil
	}
	p.checkLearner(in.Learner)
	if learner.Unregistered {
		p.warn("/learner/userName: %s is not registered for the course %s, so has a new learner's rating", words.Quote(learner.ID), words.Quote(p.course.ID))
	}
	return p.describeLearner(in.Learner, &p.request.Learner)
}

func (p *preview) run() {
	outcome := pipeline.Run(p.course, p.course.Strategies(), p.request)
	explain, format := codec.Or(p.in.Explain, false), newFormatter()
	p.out.Cards = p.fill(len(outcome.Ranked), spec.LimitPageBytes, func(i int) spec.ScoredCard {
		if !explain {
			return format.card(outcome.Trace(i))
		}
		path := outcome.Explain(i)
		return p.annotate(format.card(path), path, path.Why())
	})
	p.report(outcome, nil)
}

func (p *preview) compare() error {
	drafts, warnings, err := readDrafts(p.course, p.in.Draft, p.request.Now)
	if err != nil {
		return err
	}
	p.out.Warnings = append(p.out.Warnings, warnings...)
	for i, draft := range drafts {
		if p.request.Forecast != nil && config.Role(draft.Class) == spec.RoleGenerator {
			p.warn("/draft/%d: a forecast runs no generators; use mode session to see this one", i)
		}
	}
	comparison, format := pipeline.Compare(p.course, drafts, p.request), newFormatter()
	show := func(card *content.Card) spec.ScoredCard {
		contrast := comparison.Contrast(card)
		shown := p.annotate(format.card(contrast.With), contrast.With, contrast.Why())
		shown.Without = &spec.Standing{Score: formatScore(contrast.Without.Score), Rank: rankOf(contrast.Without)}
		return shown
	}
	ranked := comparison.With.Ranked
	p.out.Cards = p.fill(len(ranked), spec.LimitPageBytes*2/3, func(i int) spec.ScoredCard { return show(ranked[i].Card) })
	shownUpTo := p.request.Limit
	if len(p.out.Cards) < len(ranked) {
		shownUpTo = len(p.out.Cards)
	}
	displaced := comparison.Displaced(shownUpTo)
	p.out.Draft = &spec.DraftEffect{StrategyIDs: content.StrategyIDs(drafts), Summary: comparison.Summary()}
	p.out.Draft.Displaced = p.fill(len(displaced), spec.LimitPageBytes/4, func(i int) spec.ScoredCard { return show(displaced[i]) })
	changed := comparison.MostChanged(mostChangedCards)
	p.out.Draft.MostChanged = p.fill(len(changed), spec.LimitPageBytes/8, func(i int) spec.ScoredCard { return show(changed[i]) })
	if len(p.out.Draft.Displaced) < len(displaced) {
		p.warn("draft.displaced has the first %d of %d cards; give a limit for them all", len(p.out.Draft.Displaced), len(displaced))
	}
	p.report(comparison.With, drafts)
	return nil
}

// readDrafts checks unsaved strategies as create_strategy would, one after another, but only warns of one that locks cards.
func readDrafts(course *content.Course, given []spec.NewStrategy, now time.Time) (drafts []*content.Strategy, warnings []string, err error) {
	for i, in := range given {
		at, others := fmt.Sprintf("/draft/%d", i), slices.Concat(course.Strategies(), drafts)
		draft, faults, err := authoring.DraftStrategy(course, drafts, in, storage.DefaultAuthor, now, at)
		if err != nil {
			return nil, nil, err
		}
		drafts, warnings = append(drafts, draft.Strategy), append(warnings, faults...)
		for _, warning := range append(authoring.Locks(course, nil, others, draft.Strategy), authoring.Review(course, others, draft.Strategy)...) {
			warnings = append(warnings, at+": "+warning)
		}
	}
	return drafts, warnings, nil
}

// fill returns the first of count cards, up to the limit, or to a size if the caller gave no limit.
func (p *preview) fill(count, bytes int, card func(i int) spec.ScoredCard) []spec.ScoredCard {
	count = min(count, p.request.Limit)
	cards := make([]spec.ScoredCard, 0, count)
	for i := range count {
		shown := card(i)
		if p.in.Limit == nil {
			_, size := sized(shown, spec.EncodeScoredCard)
			if bytes -= size + 1; bytes < 0 && i > 0 {
				break
			}
		}
		cards = append(cards, shown)
	}
	return cards
}

func (p *preview) annotate(shown spec.ScoredCard, path pipeline.Path, why string) spec.ScoredCard {
	shown.Rank, shown.Why = rankOf(path), &why
	if text := p.course.Text(path.Card); text != "" {
		shown.Text = &text
	}
	return shown
}

func (p *preview) report(outcome *pipeline.Outcome, drafts []*content.Strategy) {
	out := &p.out
	out.Generators, out.Filters, out.Skipped, out.Total = outcome.Generators, outcome.Filters, outcome.Skipped, int64(outcome.Total)
	problems := slices.Concat(authoring.UnratedWarnings(p.course, slices.Concat(p.course.Strategies(), drafts)),
		authoring.Locks(p.course, nil, nil, p.course.Strategies()...), outcome.Problems)
	out.Warnings = append(fit.Messages(out.Warnings, spec.LimitPageBytes/8), fit.Messages(problems, spec.LimitPageBytes/10)...)
	if outcome.Failure != "" {
		out.Error = &outcome.Failure
	} else if outcome.Total == 0 {
		out.Warnings = slices.Insert(out.Warnings, 0, fit.Text(outcome.WhyEmpty(), spec.LimitPageBytes/10))
	}
	var absent []string
	for _, scored := range outcome.Ranked[:len(out.Cards)] {
		if !scored.Card.Exists {
			absent = append(absent, scored.Card.ID)
		}
	}
	if absent != nil {
		p.warn("the learner would be offered ids that are not cards: %s", words.List(absent))
	}
	if len(out.Cards) < outcome.Total && p.in.Limit == nil && (p.request.Forecast != nil || len(out.Cards) < p.request.Limit) {
		p.warn("these are the best %d of %d cards; give a limit for more", len(out.Cards), outcome.Total)
	}
}
