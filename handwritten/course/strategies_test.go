package course_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	catalogue "github.com/tenon/tenon/generated/content"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

func TestExamples(t *testing.T) {
	runtimetest.RunExamples(t, server, func(t *testing.T, example *runtimetest.Example) runtime.Caller {
		if !slices.ContainsFunc(catalogue.Course.Tools, func(tool catalog.Tool) bool { return tool.Name == example.Tool }) {
			return nil
		}
		return start(t).Session
	})
}

func TestDemoHasEveryClassAndEachExampleFitsIt(t *testing.T) {
	c := start(t)
	const classes = `["elo","srs","hardcodedOrder","prescribed","hierarchyDefinition","interferenceMitigator","relativePriority","userTagPreference"]`
	want(t, c.read("strategies://roles"), "roles.#.implementingClass", classes)
	want(t, c.call("preview_pipeline", "{}"), "generators.#", "4", "filters.#", "4", "warnings", "[]")
	for _, class := range jsondoc.Strings(gjson.Parse(classes)) {
		schema := c.call("read_course", `{"uri":%s}`, "strategies://schema/"+class)
		created := c.call("create_strategy", `{"name":"Example","description":"","implementingClass":%s,"serializedData":%s}`, class, json.RawMessage(schema.Get("example").Raw))
		want(t, created, `warnings.#(%"*no tag*")`, "", `warnings.#(%"*no card*")`, "", `warnings.#(%"*nothing to do*")`, "")
		c.newStrategy("Blank", class, "{}")
	}
	want(t, c.read("strategies://schema/srs"), "fields.0.name", `"healthyBacklog"`, "fields.0.default", "20")
	want(t, c.read("strategies://schema/custom"), "available", "false", "role", `"unknown"`, "schema", "")
}

func TestStrategyIDs(t *testing.T) {
	c := start(t, "--course", "new")
	for name, id := range map[string]string{
		"Custom ELO Navigator": "custom-elo-navigator", "  Héllo, Wörld! 2 ": "h-llo-w-rld-2", "a_b.c": "a-b-c", "日本語": "", "İx": "i-x",
	} {
		want(t, c.newStrategy(name, "elo", ""), "strategyId", jsondoc.Of("NAVIGATION_STRATEGY-elo-"+id))
	}
	wantText(t, c.newStrategy("中文", "elo", "").Get("strategyId").Str, "NAVIGATION_STRATEGY-elo--1")
}

func TestConfigsThatAreRefused(t *testing.T) {
	c := start(t)
	for _, test := range [][]string{
		{"hierarchyDefinition", `{"prerequisites":[{"tag":"a","requires":[{"tag":"b"}]}]}`, "/serializedData/prerequisites", `"past-tense":[{"tag":"ser"`},
		{"hierarchyDefinition", `{"prerequisites":{"a":["b"]}}`, "/serializedData/prerequisites/a/0"},
		{"hierarchyDefinition", `{"prerequisites":{"a":null}}`, "/serializedData/prerequisites/a"},
		{"interferenceMitigator", `{"confusionGroups":[{"tags":["a","b"]}]}`, "confusionGroups", "interferenceSets"},
		{"interferenceMitigator", `{"interferenceSets":[{"decay":0.5}]}`, "/serializedData/interferenceSets/0", "tags"},
		{"interferenceMitigator", `{"interferenceSets":[["a","b"],{"tags":["c","d"]}]}`, "/serializedData/interferenceSets/1"},
		{"relativePriority", `{"priorities":{"a":1}}`, "tagPriorities"},
		{"relativePriority", `{"tagPriorities":{"a":7}}`, "/serializedData/tagPriorities/a"},
		{"relativePriority", `{"combineMode":"avg"}`, "average"},
		{"srs", `{"healthyBacklog":"5"}`, "/serializedData/healthyBacklog"},
		{"srs", `{oops`, "not JSON"},
		{"srs", `42`, "healthyBacklog"},
		{"elo", `{"spread":1}`, "has no config"},
		{"hardcodedOrder", `{"cards":["a"]}`, "array"},
		{"prescribed", `{"groups":[{"id":"g"}]}`, "targetCardIds"},
		{"eloDistance", ``, "/implementingClass", "userTagPreference"},
	} {
		strategy := fmt.Sprintf(`{"name":"N","description":"","implementingClass":%q,"serializedData":%q}`, test[0], test[1])
		c.refuses("create_strategy", strategy, test[2:]...)
		c.refuses("preview_pipeline", `{"draft":[`+strategy+`]}`, "/draft/0")
	}
	c.refuses("create_strategy", `{"name":"N","description":"","implementingClass":"srs","config":{"healthyBacklog":5}}`, "/config", "serializedData")
	want(t, c.read("strategies://all"), "total", "8")
}

func TestConfigsThatAreWarnedOf(t *testing.T) {
	c := start(t)
	for _, test := range [][3]string{
		{"hierarchyDefinition", ``, "nothing to do"},
		{"interferenceMitigator", `{"interferenceSets":[["ser"]]}`, "nothing to do"},
		{"relativePriority", `{"tagPriorities":{"food":1},"priorityInfluence":0}`, "nothing to do"},
		{"relativePriority", `{"tagPriorities":{"food":0.70, "greetings":0.8}}`, "duplicate of \"NAVIGATION_STRATEGY-relativePriority-useful-first"},
		{"userTagPreference", `{}`, "duplicate"},
		{"relativePriority", `{"tagPriorities":{"food":1},"combineMod":"min"}`, "combineMode"},
		{"relativePriority", `{"tagPriorities":{"fod":1},"combineMode":null}`, `no tag "fod" (did you mean "food"?)`},
		{"prescribed", `{"groups":[{"targetCardIds":["c-holla"]}]}`, `no card "c-holla" (did you mean "c-hola"?)`},
		{"hardcodedOrder", `["dd-pan"]`, `its card is "c-pan"`},
		{"hardcodedOrder", `["c-pan"]`, "December 2025"},
		{"hierarchyDefinition", `{"prerequisites":{"greetings":[{"tag":"past-tense"}]}}`, "greetings needs past-tense needs ser needs greetings"},
		{"hierarchyDefinition", `{"prerequisites":{"food":[{"tag":"food"}],"numbers":[{"tag":"numbers"}]}}`, "numbers needs numbers"},
		{"hierarchyDefinition", `{"prerequisites":{"a":[{"tag":"ser"}],"a":[{"tag":"food"}]}}`, `given twice in one object: "a"`},
		{"hierarchyDefinition", `{"prerequisites":{"a":[{"tag":"ser","minCount":5}]}}`, "only as prerequisites.*[].masteryThreshold.minCount"},
		{"hierarchyDefinition", `{"prerequisites":{"a":[{"tag":"ser","preReqBoost":0.5}]}}`, "a boost below 1 has no effect"},
		{"interferenceMitigator", `{"interferenceSets":[["ser","food"]],"maturityThreshold":{"minCount":1,"minElapsedDays":0}}`, "nothing to do"},
		{"relativePriority", `{"tagPriorities":{"food":0,"ser":0.1},"priorityInfluence":2}`, `the priority of "food" scores 0`},
		{"relativePriority", `{"tagPriorities":{"food":1},"defaultPriority":0,"priorityInfluence":2}`, "defaultPriority scores 0"},
		{"relativePriority", `{"tagPriorities":{"ser":1}}`, `does not replace "NAVIGATION_STRATEGY-relativePriority-n"`},
		{"prescribed", `{"groups":[{"targetCardIds":["c-pan"],"practiceTagPatterns":["fo*"]},{"targetCardIds":["c-pan"],"practiceTagPatterns":["x*"]}]}`, `"x*" matches no tag`},
	} {
		wantText(t, warnings(c.newStrategy("N", test[0], test[1])), test[2])
	}
	want(t, c.newStrategy("Clean", "relativePriority", `{"tagPriorities":{"numbers":1}}`), "warnings", "[]")
	// The cycles that it leads into are not of its making.
	want(t, c.newStrategy("Clean", "hierarchyDefinition", `{"prerequisites":{"estar":[{"tag":"food"}]}}`), "warnings", "[]")

	c = start(t)
	wantText(t, warnings(c.newStrategy("N", "prescribed", `{"groups":[{"targetCardIds":["c-pan"],"practiceTagPatterns":["fo*"]}]}`)), "drills nothing")
	wantText(t, warnings(c.call("create_strategy", `{"name":"N","description":"","implementingClass":"srs",
		"learnable":{"weight":9,"confidence":1,"sampleSize":0}}`)), "between 0.1 and 3")
}

func TestDuplicatesAreJudgedByWhatTheyDo(t *testing.T) {
	for _, test := range []struct {
		class, first, second string
		duplicates           bool
	}{
		{"srs", ``, `{"healthyBacklog":20}`, true},
		{"srs", ``, `{"healthyBacklog":0}`, false},
		{"relativePriority", `{"tagPriorities":{"a":1},"note":"x"}`, `{"combineMode":"max","tagPriorities":{"a":1.0}}`, true},
		{"relativePriority", `{"tagPriorities":{"a":1}}`, `{"tagPriorities":{"b":1}}`, false},
		{"interferenceMitigator", `{"interferenceSets":[{"tags":["a","b"],"x":1}]}`, `{"interferenceSets":[{"tags":["a","b"]}],"maturityThreshold":{"minCount":10}}`, true},
		{"interferenceMitigator", `{"interferenceSets":[{"tags":["a","b"]}]}`, `{"interferenceSets":[{"tags":["a","c"]}]}`, false},
		{"interferenceMitigator", `{"interferenceSets":[["a","b"]]}`, `{"interferenceSets":[["a","c"]]}`, false},
		{"hierarchyDefinition", `{"prerequisites":{"a":[{"tag":"b"}]}}`, `{"prerequisites":{"a":[{"tag":"b","masteryThreshold":{}}]}}`, true},
		{"hierarchyDefinition", `{"prerequisites":{"a":[{"tag":"b"}]}}`, `{"prerequisites":{"a":[{"tag":"b","masteryThreshold":{"minCount":3}}]}}`, false},
		{"prescribed", `{"groups":[{"targetCardIds":["a"]}]}`, `{"groups":[{"targetCardIds":["a"],"supportCardIds":[],"hierarchyWalk":{"enabled":true}}]}`, true},
		{"prescribed", `{"groups":[{"targetCardIds":["a"]}]}`, `{"groups":[{"targetCardIds":["b"]}]}`, false},
		{"hardcodedOrder", `["a","b"]`, `["b","a"]`, false},
	} {
		c := start(t, "--course", "new")
		c.newStrategy("First", test.class, test.first)
		if got := warnings(c.newStrategy("Second", test.class, test.second)); strings.Contains(got, "duplicate") != test.duplicates {
			t.Errorf("%+v: got the warnings %s", test, got)
		}
	}
}

func TestCompletion(t *testing.T) {
	c := start(t)
	for _, test := range [][4]string{
		{"strategies://{strategyId}", "strategyId", "NAVIGATION_STRATEGY-s", `["NAVIGATION_STRATEGY-srs-reviews"]`},
		{"strategies://schema/{implementingClass}", "implementingClass", "hi", `["hierarchyDefinition"]`},
		{"strategies://role/{roleType}", "roleType", "f", `["filter"]`},
		{"cards://{cardId}", "cardId", "c-ho", `["c-hola"]`},
	} {
		result, err := c.Request(t.Context(), "completion/complete", json.RawMessage(fmt.Sprintf(
			`{"ref":{"type":"ref/resource","uri":%q},"argument":{"name":%q,"value":%q}}`, test[0], test[1], test[2])))
		if err != nil {
			t.Fatal(err)
		}
		want(t, gjson.ParseBytes(result), "completion.values", test[3])
	}
}
