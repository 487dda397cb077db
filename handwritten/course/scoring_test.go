package course_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

func TestScoringCases(t *testing.T) {
	data := shareddata.Read(t, "course/scoring-cases.json")
	cases := gjson.ParseBytes(data).Array()
	if len(cases) == 0 {
		t.Fatal("there are no cases")
	}
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		for _, c := range cases {
			t.Run(c.Get("name").Str, func(t *testing.T) { runCase(t, start(t, newCourse(t)...), c) })
		}
	})
}

func runCase(t *testing.T, c client, test gjson.Result) {
	c.call("import_course", `{"documents":%s}`, json.RawMessage(caseDocuments(test)))
	got := c.call("preview_pipeline", "%s", json.RawMessage(test.Get("{learner,mode,limit,now,random,forecast,hints}").Raw))
	expected := test.Get("expected")
	want(t, got, "generators", expected.Get("generators").Raw, "filters", expected.Get("filters").Raw,
		"skipped", expected.Get("skipped").Raw, "cards.#", expected.Get("cards.#").Raw)
	if got.Get("error").Exists() != expected.Get("error").Exists() {
		t.Errorf("the error is %q, and vue-skuilder's is %q", got.Get("error"), expected.Get("error"))
	}
	cards := got.Get("cards").Array()
	for rank, card := range expected.Get("cards").Array() {
		i := slices.IndexFunc(cards, func(found gjson.Result) bool { return found.Get("id").Str == card.Get("id").Str })
		if i < 0 || !near(cards[i].Get("score"), card.Get("score")) || !near(cards[rank].Get("score"), card.Get("score")) {
			t.Fatalf("want %s at %d, in %s", card.Raw, rank, got.Get("cards").Raw)
		}
		sameStep := func(a, b gjson.Result) bool { return a.Get("0").Str == b.Get("0").Str && near(a.Get("1"), b.Get("1")) }
		if trace := card.Get("trace"); trace.Exists() && !slices.EqualFunc(cards[i].Get("trace").Array(), trace.Array(), sameStep) {
			t.Errorf("got %s, want the trace %s", cards[i].Raw, jsondoc.Compact(trace.Raw))
		}
	}
}

func near(a, b gjson.Result) bool {
	return a.Type == b.Type && a.Str == b.Str && math.Abs(a.Num-b.Num) <= 1e-9*math.Abs(b.Num)
}

func caseDocuments(test gjson.Result) string {
	documents := []string{fmt.Sprintf(`{"_id":"CourseConfig","orchestration":{"salt":%q}}`, test.Get("salt").Str)}
	for _, card := range test.Get("cards").Array() {
		documents = append(documents, fmt.Sprintf(`{"_id":%s,"docType":"CARD","elo":{"global":{"score":%s,"count":0}}}`, card.Get("id").Raw, card.Get("elo").Raw))
	}
	for _, tag := range jsondoc.Fields(test.Get("tags").Raw) {
		documents = append(documents, fmt.Sprintf(`{"_id":%q,"docType":"TAG","name":%q,"taggedCards":%s}`, "TAG-"+tag.Name, tag.Name, tag.Value))
	}
	for _, strategy := range test.Get("strategies").Array() {
		documents = append(documents, strategy.Raw)
	}
	return jsondoc.Array(documents...)
}
