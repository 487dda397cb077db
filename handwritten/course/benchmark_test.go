package course_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/codec"
	"github.com/tenon/tenon/handwritten/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

const topics = 200

// largeCourse returns the documents of a course with one strategy of each filter class.
// Each card has a note, one of three level tags, and two topic tags.
func largeCourse(cards int) string {
	random := rand.New(rand.NewPCG(1, 2))
	var documents []string
	tagged := map[string][]string{}
	for i := range cards {
		id := fmt.Sprintf("c-%06d", i)
		documents = append(documents,
			fmt.Sprintf(`{"_id":"dd-%d","docType":"DISPLAYABLE_DATA","id_datashape":"default.datashape.Blanks","data":[{"name":"Input","data":"After %[1]d comes {{%d}}."}]}`, i, i+1),
			fmt.Sprintf(`{"_id":%q,"docType":"CARD","id_displayable_data":["dd-%d"],"elo":{"global":{"score":%d,"count":0},"tags":{},"misc":{}}}`, id, i, 400+random.IntN(1400)))
		for _, tag := range []string{fmt.Sprint("level-", i%3), fmt.Sprint("topic-", i%topics), fmt.Sprint("topic-", random.IntN(topics))} {
			tagged[tag] = append(tagged[tag], id)
		}
	}
	for name, ids := range tagged {
		documents = append(documents, fmt.Sprintf(`{"_id":"TAG-%s","docType":"TAG","name":%[1]q,"taggedCards":%s}`, name, jsondoc.Of(ids)))
	}
	var gates, priorities []jsondoc.Field
	var sets []string
	for i := 0; i < topics; i += 4 {
		gates = append(gates, jsondoc.Field{Name: fmt.Sprint("topic-", i+1), Value: fmt.Sprintf(`[{"tag":"topic-%d","preReqBoost":1.5}]`, i)})
		priorities = append(priorities, jsondoc.Field{Name: fmt.Sprint("topic-", i+2), Value: fmt.Sprint(random.Float64())})
		sets = append(sets, fmt.Sprintf(`["topic-%d","topic-%d"]`, i, i+3))
	}
	for class, config := range map[string]string{
		"hierarchyDefinition":   jsondoc.With("{}", "prerequisites", jsondoc.Object(gates...)),
		"interferenceMitigator": jsondoc.With("{}", "interferenceSets", jsondoc.Array(sets...)),
		"relativePriority":      jsondoc.With("{}", "tagPriorities", jsondoc.Object(priorities...)),
		"userTagPreference":     "",
	} {
		documents = append(documents, fmt.Sprintf(`{"_id":"NAVIGATION_STRATEGY-%s","name":%[1]q,"implementingClass":%[1]q,"serializedData":%q}`, class, config))
	}
	return jsondoc.Array(documents...)
}

// activeLearner has ratings on half the topics, 100 reviews and 500 seen cards.
func activeLearner() string {
	var ratings []jsondoc.Field
	var reviews, seen []string
	for i := range topics / 2 {
		ratings = append(ratings, jsondoc.Field{Name: fmt.Sprint("topic-", i), Value: fmt.Sprintf(`{"score":%d,"count":%d}`, 1000+i*3, i%15)})
		reviews = append(reviews, fmt.Sprintf(`{"cardId":"c-%06d","scheduledAt":"2026-01-01T00:00:00Z","reviewTime":"2026-01-%02dT00:00:00Z"}`, i, 2+i%28))
	}
	for i := range 500 {
		seen = append(seen, fmt.Sprintf("c-%06d", i))
	}
	return fmt.Sprintf(`{"elo":{"global":{"score":1100,"count":900},"tags":%s},"reviews":%s,"seen":%s,"tagPreferences":{"level-1":0.8}}`,
		jsondoc.Object(ratings...), jsondoc.Array(reviews...), jsondoc.Of(seen))
}

func hostFor(t testing.TB, courseID string) *runtime.Host {
	host := storetest.SQLite(t).Host(t)
	host.Flags["course"] = courseID
	return host
}

// invoke takes a call from the bytes of its arguments to the bytes of its result, with no transport.
func invoke(t testing.TB, module runtime.Module, tool, arguments string) (runtime.Result, error) {
	call, err := module.Table.Tools[tool]([]byte(arguments), codec.Options{})
	if err != nil {
		return runtime.Result{}, err
	}
	return call.Run(t.Context())
}

func BenchmarkCourse(b *testing.B) {
	preview := `{"now":"2026-01-10T00:00:00Z","limit":50,"learner":` + activeLearner()
	const draft = `,"draft":[{"name":"D","description":"","implementingClass":"relativePriority","serializedData":{"tagPriorities":{"level-2":1}}}]}`
	for _, cards := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(cards), func(b *testing.B) {
			host := hostFor(b, "large")
			open := func() runtime.Module {
				module, err := course.New(host)
				if err != nil {
					b.Fatal(err)
				}
				return module
			}
			module := open()
			call := func(b *testing.B, tool, arguments string) {
				if _, err := invoke(b, module, tool, arguments); err != nil {
					b.Fatal(err)
				}
			}
			call(b, "import_course", `{"documents":`+largeCourse(cards)+`}`)
			call(b, "preview_pipeline", "{}")
			for _, job := range [][3]string{
				{"session", "preview_pipeline", preview + `}`},
				{"forecast", "preview_pipeline", preview + `,"mode":"forecast"}`},
				{"session-draft", "preview_pipeline", preview + draft},
				{"forecast-draft", "preview_pipeline", preview + `,"mode":"forecast"` + draft},
				{"create-card", "create_card", `{"datashape":"Blanks","data":{"Input":"{{NUMBER}}"},"tags":["level-0"]}`},
			} {
				b.Run(job[0], func(b *testing.B) {
					b.ReportAllocs()
					for i := 0; b.Loop(); i++ {
						call(b, job[1], strings.Replace(job[2], "NUMBER", fmt.Sprint(i), 1))
					}
				})
			}
			b.Run("first-shapes", func(b *testing.B) {
				for b.Loop() {
					read, err := open().Table.Resources["shapes"].Read([]byte("{}"))
					if err == nil {
						_, err = read.Run(b.Context())
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
			b.Run("first-call", func(b *testing.B) {
				for b.Loop() {
					module = open()
					call(b, "preview_pipeline", preview+`}`)
				}
			})
		})
	}
}

// ladderSheet returns a sheet whose cards rise in rating through some tags, and the strategy that gates each tag behind the one before.
func ladderSheet(cards, rungs int) (sheet, strategy string) {
	var rows strings.Builder
	rows.WriteString("Question,Answer,Tags,Elo\n")
	for i := range cards {
		fmt.Fprintf(&rows, "After %d comes,%d,rung-%02d,%d\n", i, i+1, i*rungs/cards, 800+600*i/cards)
	}
	var gates []jsondoc.Field
	for i := 1; i < rungs; i++ {
		gates = append(gates, jsondoc.Field{Name: fmt.Sprintf("rung-%02d", i), Value: fmt.Sprintf(`[{"tag":"rung-%02d","masteryThreshold":{"minCount":%d}}]`, i-1, cards*8/rungs/10)})
	}
	return rows.String(), `{"name":"Ladder","description":"","implementingClass":"hierarchyDefinition","serializedData":{"prerequisites":` + jsondoc.Object(gates...) + `}}`
}

func BenchmarkSimulation(b *testing.B) {
	sheet, ladder := ladderSheet(1000, 20)
	rows, documents := [2]string{"import_course", `{"content":` + jsondoc.Of(sheet) + `}`}, [2]string{"import_course", `{"documents":` + largeCourse(1000) + `}`}
	for _, design := range []struct {
		name  string
		calls [][2]string
	}{
		{"no-strategies", [][2]string{rows}},
		{"ladder", [][2]string{rows, {"create_strategy", ladder}}},
		{"four-filters", [][2]string{documents, {"tag_card", `{"action":"repair"}`}}},
		{"gates-never-open", [][2]string{rows, {"create_strategy", strings.ReplaceAll(ladder, `"minCount":`, `"minCount":99`)}}},
	} {
		b.Run(design.name, func(b *testing.B) {
			module, err := course.New(hostFor(b, "class"))
			for _, call := range design.calls {
				if err == nil {
					_, err = invoke(b, module, call[0], call[1])
				}
			}
			for err == nil && b.Loop() {
				_, err = invoke(b, module, "simulate_learners", `{"learners":30,"days":60,"minutesPerDay":10}`)
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}
