package course_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime"
)

func cardIn(list gjson.Result, id string) gjson.Result { return list.Get(fmt.Sprintf("#(id==%q)", id)) }

func TestDraftScoresAsItWillOnceCreated(t *testing.T) {
	const strategy = `{"name":"Numbers first","description":"","implementingClass":"hierarchyDefinition",
		"serializedData":{"prerequisites":{"food":[{"tag":"numbers","preReqBoost":2}]}},"learnable":{"weight":1.2,"confidence":0,"sampleSize":0}}`
	for _, mode := range []string{"session", "forecast"} {
		c := start(t)
		before := c.call("preview_pipeline", `{"mode":%s,"limit":50}`, mode)
		drafted := c.call("preview_pipeline", `{"mode":%s,"limit":4,"draft":[`+strategy+`]}`, mode)
		want(t, c.read("strategies://all"), "total", "8")
		c.call("create_strategy", strategy)
		after := c.call("preview_pipeline", `{"mode":%s,"limit":4}`, mode)

		want(t, drafted, "cards.#.{id,score,trace}", after.Get("cards").Raw, "filters", after.Get("filters").Raw, "cards.#.rank", "[1,2,3,4]")
		for _, card := range append(drafted.Get("cards").Array(), drafted.Get("draft.displaced").Array()...) {
			want(t, before, fmt.Sprintf("cards.%d.[id,score]", card.Get("without.rank").Int()-1), card.Get("[id,without.score]").Raw)
		}
		wantText(t, cardIn(drafted.Get("cards"), "c-siete").Get("why").Str, "Rises from rank", `"numbers" is a prerequisite`)
	}
}

func TestDraftSaysWhyACardIsGone(t *testing.T) {
	c := start(t, "--course", "new")
	id := c.newCard("{{a}}", "late")
	c.newCard("{{b}}", "early")
	result := c.call("preview_pipeline", `{"mode":"forecast","draft":[{"name":"G","description":"","implementingClass":"hierarchyDefinition",
		"serializedData":{"prerequisites":{"late":[{"tag":"early"}]}}}]}`)
	gone := cardIn(result.Get("draft.displaced"), id)
	want(t, gone, "score", "0.02", "rank", "", "without.score", "1", "text", `"{{a}}"`)
	wantText(t, gone.Get("why").Str, "below the threshold", `"late" is locked until the learner masters "early"`)
	wantText(t, warnings(result), "/draft/0", "default ELO distance filter")
}

func TestMasteredOpensAnyGate(t *testing.T) {
	c := start(t)
	c.newStrategy("Hard", "hierarchyDefinition", `{"prerequisites":{"numbers":[{"tag":"food","masteryThreshold":{"minCount":5000,"minElo":4000}}]}}`)
	want(t, cardIn(c.call("preview_pipeline", `{"mode":"forecast","forecast":{"threshold":0}}`).Get("cards"), "c-tres"), "score", "0.02")
	open := c.call("preview_pipeline", `{"mode":"forecast","learner":{"mastered":["food","nombers"]}}`)
	want(t, cardIn(open.Get("cards"), "c-tres"), "score", "1")
	wantText(t, warnings(open), `did you mean "numbers"`)
	c.refuses("preview_pipeline", `{"learner":{"userName":"ann"}}`, "--couchdb")
}

func TestHardcodedOrderSkipsScheduledCards(t *testing.T) {
	c := start(t, "--course", "new")
	c.newStrategy("Order", "hardcodedOrder", `["z","due","y","x","w"]`)
	result := c.call("preview_pipeline", `{"now":"2026-01-01T00:00:00Z",
		"learner":{"reviews":[{"cardId":"due","scheduledAt":"2026-01-01T00:00:00Z","reviewTime":"2026-01-02T00:00:00Z"}]}}`)
	want(t, result, "cards.#.[id,score]", `[["z",1],["y",0.875],["x",0.75],["w",0.625]]`)
	wantText(t, warnings(result), "not cards")
}

func TestStoredConfigOfTheWrongTypeTakesDefaults(t *testing.T) {
	c := start(t, "--course", "new")
	c.call("import_course", `{"documents":[{"_id":"NAVIGATION_STRATEGY-p","name":"P","implementingClass":"prescribed","serializedData":%s}]}`,
		`{"groups":[7,{"id":3,"targetCardIds":["a",1,"a",null,"b","c","d"],"maxDirectTargetsPerRun":"1","hierarchyWalk":[]}]}`)
	result := c.call("preview_pipeline", `{"learner":{"prescribedState":{"groups":{"group-2":{"sessionsSinceSurfaced":99}}}}}`)
	want(t, result, "cards.#.[id,score]", `[["a",8],["b",8],["c",8]]`)
	wantText(t, warnings(result), "wrong type", "/groups/1/maxDirectTargetsPerRun")

	c = start(t)
	c.call("import_course", `{"documents":[{"_id":"NAVIGATION_STRATEGY-h","implementingClass":"hierarchyDefinition","serializedData":%s}]}`, `{"prerequisites":{"numbers":["food"]}}`)
	result = c.call("preview_pipeline", `{"mode":"forecast","forecast":{"threshold":0},"learner":{"mastered":["food"]}}`)
	want(t, cardIn(result.Get("cards"), "c-tres"), "score", "0.02")
}

func TestResultsStaySmallUnlessAsked(t *testing.T) {
	c := start(t, "--course", "large")
	c.call("import_course", `{"documents":%s}`, json.RawMessage(largeCourse(4000)))
	const draft = `"draft":[{"name":"D","description":"","implementingClass":"relativePriority","serializedData":{"tagPriorities":{"level-2":1},"priorityInfluence":9}}]`
	c.newCard("{{a}}"+strings.Repeat("x", 2*runtime.ResultBudget), "huge")
	huge := c.read("cards://tag/huge")
	wantText(t, c.read(huge.Get("cards.0.next").Str).Get("data.0.data").Str, "{{a}}xxx")
	var misspelt []string
	for i := range 10 {
		misspelt = append(misspelt, fmt.Sprintf(`"%0120d":1`, i))
	}
	wordy := `,{"name":"W","description":"","implementingClass":"relativePriority","serializedData":{"tagPriorities":{` + strings.Join(misspelt, ",") + `}}}`
	results := []gjson.Result{
		c.call("preview_pipeline", `{"mode":"forecast"}`), c.call("preview_pipeline", `{"mode":"forecast",`+draft+`}`), c.call("preview_pipeline", `{`+draft+`}`),
		c.read("cards://all"), c.read("tags://all"), c.read("tags://distribution"), c.read("tags://union/level-0+level-1+level-2"),
		huge, c.call("preview_pipeline", `{"draft":[`+strings.Repeat(wordy, 20)[1:]+`]}`),
	}
	for _, result := range results {
		if len(result.Raw) > runtime.ResultBudget {
			t.Errorf("%d bytes in %.200s", len(result.Raw), result.Raw)
		}
	}
	wantText(t, warnings(results[0]), "give a limit")
	want(t, c.call("preview_pipeline", `{"mode":"forecast","limit":4000,"forecast":{"threshold":0}}`), "cards.#", "4000")

	ids := map[string]bool{}
	for uri := "tags://union/level-0+level-1+level-2"; uri != ""; {
		page := c.read(uri)
		for _, id := range page.Get("cardIds").Array() {
			ids[id.Str] = true
		}
		uri = page.Get("next").Str
	}
	if len(ids) != 4000 {
		t.Errorf("the pages held %d cards, want 4000", len(ids))
	}
}

func TestDraftShowsItsEffectOnCardsBeyondTheLimit(t *testing.T) {
	c := start(t, "--course", "new")
	for _, elo := range []int{1001, 1002, 1003} {
		c.call("create_card", `{"datashape":"Blanks","data":{"Input":%s},"tags":["early"],"elo":%s}`, fmt.Sprint("{{", elo, "}}"), elo)
	}
	late := c.call("create_card", `{"datashape":"Blanks","data":{"Input":"{{b}}"},"tags":["late"],"elo":1300}`).Get("cardId")
	const draft = `"draft":[{"name":"G","description":"","implementingClass":"hierarchyDefinition","serializedData":{"prerequisites":{"late":[{"tag":"early"}]}}}]`
	for _, mode := range []string{"session", "forecast"} {
		result := c.call("preview_pipeline", `{"mode":%s,"limit":1,`+draft+`}`, mode)
		want(t, result, "draft.mostChanged.0.id", late.Raw, "draft.mostChanged.0.without.rank", "4")
		wantText(t, result.Get("draft.summary").Str, "loss of the default distance filter", "own filters raise 0 cards and lower 1.")
	}
	c.call("import_course", `{"documents":[{"_id":"NAVIGATION_STRATEGY-h","implementingClass":"hierarchyDefinition","serializedData":%s}]}`, `{"prerequisites":[{"tag":"a"}]}`)
	wantText(t, c.call("preview_pipeline", `{`+draft+`}`).Get("draft.summary").Str, "makes every run fail")
}

func TestPreviewWarnsOfMisspeltNames(t *testing.T) {
	c := start(t)
	const arguments = `{"hints":{"excludeTags":[%[1]s,"num*"],"boostCards":{%[2]s:2,"c-*":1}},
		"learner":{"seen":[%[2]s],"tagPreferences":{%[1]s:2},"elo":{"tags":{%[1]s:{"score":1,"count":1}}}}}`
	want(t, c.call("preview_pipeline", arguments, "food", "c-pan"), "warnings", "[]")
	const tag, card = `: the course has no tag "fod" (did you mean "food"?)`, `: the course has no card "c-pam" (did you mean "c-pan"?)`
	wantText(t, warnings(c.call("preview_pipeline", arguments, "fod", "c-pam")),
		"/hints"+tag, "/hints"+card, "/learner/seen"+card, "/learner/tagPreferences"+tag, "/learner/elo/tags"+tag)
}
