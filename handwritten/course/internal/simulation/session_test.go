package simulation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tenon/tenon/handwritten/course/internal/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

func TestShortPlansGiveTheSameSessions(t *testing.T) {
	gate := content.ParseStrategy(content.StrategyPrefix+"gate", `{"implementingClass":"hierarchyDefinition","serializedData":`+
		jsondoc.Of(`{"prerequisites":{"t1":[{"tag":"t0","masteryThreshold":{"minCount":25}}],"t2":[{"tag":"t1"}],"t3":[{"tag":"t2"}]}}`)+`}`)
	study := func(seed uint64, whole bool) [][3]string {
		random, course, answers := rand.New(rand.NewPCG(seed, 0)), content.New("c"), &script{answers: map[string]string{}}
		for i := range 10 + random.IntN(70) {
			id, tag := fmt.Sprint("c-", i), fmt.Sprint("t", i%4)
			course.Apply([]content.Change{
				{ID: id, Body: `{"docType":"CARD","elo":` + content.NewRating(float64(800+random.IntN(500)), tag) + `}`},
				{ID: content.TagPrefix + tag, Body: `{"docType":"TAG"}`, Add: []string{id}},
			})
			answers.answers[id] = "---+-"[random.IntN(5):]
		}
		student, err := newStudent(course, []*content.Strategy{gate}, "l", drawsFrom(rand.NewPCG(seed, 1)))
		if err != nil {
			t.Fatal(err)
		}
		if student.answerer = answers; whole {
			student.enough = nil
		}
		for day := range 8 {
			if _, err := student.study(firstSession.AddDate(0, 0, day), 3*time.Minute, func() error { return nil }); err != nil {
				t.Fatal(err)
			}
		}
		return answers.shown
	}
	for seed := range uint64(40) {
		if got, want := study(seed, false), study(seed, true); len(want) == 0 || !slices.Equal(got, want) {
			t.Fatalf("seed %d:\n got %v\nwant %v", seed, got, want)
		}
	}
}
