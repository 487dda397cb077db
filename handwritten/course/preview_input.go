package course

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/codec"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
	"github.com/tenon/tenon/handwritten/internal/words"
)

// describeLearner lays what the caller says of a learner over a new or a real one.
func (p *preview) describeLearner(in *spec.Learner, learner *pipeline.Learner) error {
	learner.ID = codec.Or(in.ID, learner.ID)
	switch elo := in.Elo.Value.(type) {
	case spec.LearnerRatingNumber:
		learner.Global = float64(elo)
	case *spec.Ratings:
		if elo.Global != nil {
			learner.Global = elo.Global.Score
		}
		for tag, rating := range elo.Tags {
			learner.Tags[tag] = pipeline.Rating{Score: rating.Score, Count: rating.Count}
		}
	}
	for _, tag := range in.Mastered {
		learner.Tags[tag] = pipeline.Mastered()
	}
	if in.Seen != nil {
		learner.Seen = words.Set(in.Seen)
	}
	if in.TagPreferences != nil {
		learner.Preferences = in.TagPreferences
	}
	if err := p.describeReviews(in.Reviews, learner); err != nil {
		return err
	}
	return describeProgress(in.PrescribedState, learner)
}

func (p *preview) describeReviews(reviews []spec.Review, learner *pipeline.Learner) (err error) {
	if reviews == nil {
		return nil
	}
	learner.Reviews = make([]pipeline.Review, 0, len(reviews))
	for _, in := range reviews {
		review := pipeline.Review{CardID: in.CardID}
		if review.ScheduledAt, err = parseTime(in.ScheduledAt, "/learner/reviews/*/scheduledAt"); err != nil {
			return err
		}
		if review.Due, err = parseTime(in.ReviewTime, "/learner/reviews/*/reviewTime"); err != nil {
			return err
		}
		if codec.Or(in.CourseID, p.course.ID) == p.course.ID {
			learner.Reviews = append(learner.Reviews, review)
		}
	}
	if foreign := len(reviews) - len(learner.Reviews); foreign > 0 {
		p.warn("/learner/reviews: ignored %s whose courseId is not %s", words.Count(foreign, "review"), words.Quote(p.course.ID))
	}
	return nil
}

func describeProgress(state *spec.PrescribedState, learner *pipeline.Learner) (err error) {
	if state == nil {
		return nil
	}
	learner.Progress, learner.PracticeDebt = map[string]pipeline.Progress{}, map[string]time.Time{}
	for id, group := range state.Groups {
		learner.Progress[id] = pipeline.Progress{Encountered: group.EncounteredCardIDs, SessionsSinceSurfaced: codec.Or(group.SessionsSinceSurfaced, 0)}
	}
	for tag, since := range state.PracticeDebt {
		if learner.PracticeDebt[tag], err = parseTime(since, "/learner/prescribedState/practiceDebt/"+tag); err != nil {
			return err
		}
	}
	return nil
}

// parseTime reads a time that fits the date-time format, which allows a leap second that Go does not.
func parseTime(text, at string) (time.Time, error) {
	parsed, err := time.Parse(time.RFC3339, strings.ToUpper(text))
	if err != nil {
		return parsed, fmt.Errorf("%s: %s cannot be read as a time; write it like 2026-03-01T12:00:00Z", at, words.Quote(text))
	}
	return parsed, nil
}

func readHints(in *spec.Hints) pipeline.Hints {
	if in == nil {
		return pipeline.Hints{}
	}
	return pipeline.Hints{
		ExcludeCards: in.ExcludeCards, ExcludeTags: in.ExcludeTags,
		BoostTags: readBoosts(in.BoostTags), BoostCards: readBoosts(in.BoostCards),
		RequireCards: in.RequireCards, RequireTags: in.RequireTags,
	}
}

func readBoosts(object json.RawMessage) []pipeline.Boost {
	var boosts []pipeline.Boost
	for _, field := range jsondoc.Fields(string(object)) {
		boosts = append(boosts, pipeline.Boost{Pattern: field.Name, Factor: gjson.Parse(field.Value).Float()})
	}
	return boosts
}
