package simulation

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/pipeline"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

func vectors(t *testing.T, path string) []gjson.Result {
	all := gjson.GetBytes(shareddata.Read(t, "course/learner-vectors.json"), path).Array()
	if len(all) == 0 {
		t.Fatal("there are no vectors at", path)
	}
	return all
}

func parseRating(elo gjson.Result) (pipeline.Rating, map[string]pipeline.Rating) {
	tags := map[string]pipeline.Rating{}
	for name, tag := range elo.Get("tags").Map() {
		tags[name] = pipeline.Rating{Score: tag.Get("score").Num, Count: tag.Get("count").Num}
	}
	return pipeline.Rating{Score: elo.Get("global.score").Num, Count: elo.Get("global.count").Num}, tags
}

func TestRatings(t *testing.T) {
	card := func(elo gjson.Result) cardRating {
		return ratingOf(&content.Card{Elo: elo.Get("global.score").Num, Rating: elo.Raw})
	}
	for _, v := range vectors(t, "eloPlain") {
		global, tags := parseRating(v.Get("user"))
		rated := card(v.Get("card"))
		rate(&global, tags, &rated, v.Get("score").Num)
		wantGlobal, wantTags := parseRating(v.Get("want.userElo"))
		if got, want := fmt.Sprint(global, tags, rated), fmt.Sprint(wantGlobal, wantTags, card(v.Get("want.cardElo"))); got != want {
			t.Errorf("%s: got %s, want %s", v.Get("name"), got, want)
		}
	}
}

func TestSpeed(t *testing.T) {
	for _, v := range vectors(t, "speed") {
		if got := speed(time.Duration(v.Get("ms").Int()) * time.Millisecond); math.Abs(got-v.Get("wantPerformance").Num) > 1e-12 {
			t.Errorf("%s: got %v", v.Raw, got)
		}
	}
}

func TestIntervals(t *testing.T) {
	for _, v := range vectors(t, "intervals") {
		var h history
		for _, answer := range v.Get("answers").Array() {
			h.record(firstSession.Add(time.Duration(answer.Get("at").Int())*time.Second), answer.Get("correct").Bool())
			if want := answer.Get("wantSeconds"); want.Exists() {
				if got := h.interval(answer.Get("performance").Num); math.Abs(got-want.Num) > 1e-6 || h.best != answer.Get("wantBest").Num {
					t.Errorf("%s: got %v and a best of %v, want %s", v.Get("name"), got, h.best, answer.Raw)
				}
			}
		}
	}
}

// script answers each card as a vector did, in whatever order they come.
type script struct {
	answers map[string]string
	shown   [][3]string
}

func (s *script) meet(card *content.Card, _ time.Time, turn showing) {
	s.shown = append(s.shown, [3]string{card.ID, map[bool]string{false: "new", true: "review"}[turn.review]})
}

func (s *script) attempt(card *content.Card) (bool, time.Duration) {
	answers := s.answers[card.ID] + "+"
	s.answers[card.ID] = answers[1:]
	s.shown[len(s.shown)-1][2] += answers[:1]
	return answers[0] == '+', 5 * time.Second
}

func (*script) leave(*content.Card, time.Time, bool) {}

func TestSessions(t *testing.T) {
	gate := content.ParseStrategy(content.StrategyPrefix+"gate",
		`{"implementingClass":"hierarchyDefinition","serializedData":`+jsondoc.Of(vectors(t, "sessions.course.strategy")[0].Raw)+`}`)
	for _, run := range vectors(t, "sessions.runs") {
		course := content.New("c")
		for _, card := range vectors(t, "sessions.course.cards") {
			id, tag, rated := card.Get("id").Str, card.Get("tag").Str, []string{}
			if run.Get("cardTagRatings").Bool() {
				rated = []string{tag}
			}
			course.Apply([]content.Change{
				{ID: id, Body: `{"docType":"CARD","elo":` + content.NewRating(card.Get("elo").Num, rated...) + `}`},
				{ID: content.TagPrefix + tag, Body: `{"docType":"TAG"}`, Add: []string{id}},
			})
		}
		student, err := newStudent(course, []*content.Strategy{gate}, "l", pipeline.Constant(0.5))
		if err != nil {
			t.Fatal(err)
		}
		for _, day := range run.Get("days").Array() {
			answers := &script{answers: map[string]string{}}
			for _, shown := range day.Get("shown").Array() {
				answers.answers[shown.Get("0").Str] += shown.Get("2").Str
			}
			student.answerer = answers
			start := firstSession.AddDate(0, 0, int(day.Get("day").Int())-1)
			if _, err := student.study(start, time.Duration(run.Get("sessionSeconds").Int())*time.Second, func() error { return nil }); err != nil {
				t.Fatal(err)
			}
			var reviews [][2]string
			for _, review := range student.Reviews() {
				reviews = append(reviews, [2]string{review.CardID, review.Due.UTC().Format("2006-01-02T15:04:05.000Z")})
			}
			global, tags := parseRating(day.Get("userElo"))
			got := fmt.Sprintln(jsondoc.Of(answers.shown), jsondoc.Of(reviews), student.global, student.Learner().Tags)
			if want := fmt.Sprintln(jsondoc.Compact(day.Get("shown").Raw), jsondoc.Compact(day.Get("reviews").Raw), global, tags); got != want {
				t.Fatalf("%s, day %s:\n got %swant %s", run.Get("name"), day.Get("day"), got, want)
			}
		}
	}
}
