package course_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/gen/runtime/catalog"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	catalogue "github.com/tenon/tenon/generated/content"
	"github.com/tenon/tenon/handwritten/course"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func TestTagSets(t *testing.T) {
	c := start(t, "--course", "new")
	c.call("import_course", `{"documents":[{"_id":"1","docType":"CARD"},{"_id":"2","docType":"CARD"},{"_id":"3","docType":"CARD"},{"_id":"4","docType":"CARD"},
		{"_id":"TAG-c++","docType":"TAG","name":"c++","taggedCards":["1","2","dead"],"snippit":"Old spelling."},
		{"_id":"TAG-a","docType":"TAG","name":"a","taggedCards":["2","3"]},{"_id":"TAG-a-b","docType":"TAG","name":"a-b","taggedCards":["1","3"]},
		{"_id":"TAG-b-c","docType":"TAG","name":"b-c","taggedCards":["3"]},{"_id":"TAG-c","docType":"TAG","name":"c","taggedCards":[]}]}`)
	want(t, c.read("tags://union/c+++a"), "cardIds", `["1","2","3"]`, "tags", `["c++","a"]`, "operation", `"union"`)
	want(t, c.read("tags://intersect/a+c%2B%2B"), "cardIds", `["2"]`)
	want(t, c.read("tags://exclusive/a-b-c++"), "cardIds", `["3"]`, "includeTag", `"a-b"`, "excludeTag", `"c++"`)
	c.refuses("read_course", `{"uri":"tags://exclusive/a-b-c"}`, "several ways", "tags://exclusive/a%20-%20b-c")
	want(t, c.read("tags://exclusive/a%20-%20b-c"), "cardIds", `["2"]`)
	want(t, c.read("tags://c++"), "description", `"Old spelling."`, "cardCount", "2")
	want(t, c.read("tags://distribution"), "totalCards", "4", "distribution.0", `{"tagName":"a","frequency":2,"percentage":50,"cardIds":["2","3"]}`)
	want(t, c.read("tags://stats"), "totalTaggedCards", "3", "averageTagsPerCard", fmt.Sprint(7.0/3), "mostUsedTags.#", "4")
}

func TestReadCourseListsAndServesOnlyItsOwn(t *testing.T) {
	tool := slices.IndexFunc(catalogue.Course.Tools, func(tool catalog.Tool) bool { return tool.Name == "read_course" })
	for _, resource := range catalogue.Course.Resources {
		uri, _, _ := strings.Cut(resource.URI, "{?")
		wantText(t, catalogue.Course.Tools[tool].Description, uri)
	}
	c := start(t)
	want(t, c.call("read_course", `{"uri":"cards://all?limit=2&offset=2"}`), "@this", c.read("cards://all?limit=2&offset=2").Raw, "next", `"cards://all?limit=2&offset=4"`)
	for uri, message := range map[string]string{
		"tag://all": "tags://", "strategies://role/filters": "generator", "tags://fod": `did you mean "food"`,
		"cards://elo/1100-900": "min-max", "shapes://fillIn": "default.datashape.Blanks", "cards://all?limit=0": "limit",
	} {
		c.refuses("read_course", fmt.Sprintf(`{"uri":%q}`, uri), message)
	}
}

func TestPromptShowsACallThatWorks(t *testing.T) {
	c := start(t)
	prompt, err := c.Request(t.Context(), "prompts/get", json.RawMessage(`{"name":"fill-in-card-authoring"}`))
	if err != nil {
		t.Fatal(err)
	}
	text := gjson.GetBytes(prompt, "messages.0.content.text").Str
	want(t, c.call("create_card", text[strings.Index(text, `{"datashape"`):]), "created", "true", "warnings", "[]")
}

func TestCardData(t *testing.T) {
	c := start(t)
	c.refuses("create_card", `{"datashape":"Blanks","data":"bare {{text}}"}`, "/data", `{"Input"`)
	c.refuses("create_card", `{"datashape":"Blanks","data":{"input":"{{a}}"}}`, `did you mean "Input"`)
	c.refuses("create_card", `{"datashape":"Blanks","data":{"Input":5}}`, "/data/Input", "string")
	c.refuses("create_card", `{"datashape":"Blanks","data":{"Input":"{{a}}"},"tags":["food "]}`, "/tags/0")
	c.refuses("update_card", `{"cardId":"c-pan","data":{"Input":null},"elo":1}`, "required")
	want(t, c.read("cards://c-pan"), "elo", "930")
	for text, warning := range map[string]string{"none": "no {{blank}}", "```\n{{a}}\n```": "code fence", "{{a": "without its }}", "{{||b}}": "no right answer"} {
		wantText(t, warnings(c.call("update_card", `{"cardId":"c-pan","data":{"Input":%s}}`, text)), warning)
	}
	wantText(t, warnings(c.call("delete_card", `{"cardId":"c-soy"}`)), "prescribed-both-verbs")

	for _, schema := range []string{`{"$ref":"#"}`, `{"properties":{"a":{"anyOf":[{"$ref":"#/properties/a"}]}}}`, `{"$ref":"other.json"}`} {
		c.call("import_course", `{"documents":[{"_id":"CourseConfig","dataShapes":[{"name":"S","questionTypes":["Q"],"serializedZodSchema":%s}],
			"questionTypes":[{"name":"Q","viewList":["V"]}]}]}`, schema)
		wantText(t, warnings(c.call("create_card", `{"datashape":"S","data":{"a":1}}`)), "was not checked")
	}
}

func TestExportFolders(t *testing.T) {
	const manifest, chunk = `{"courseConfig":{"name":"N"},"chunks":[{"path":"chunks\\a.json","documentCount":1}]}`, `[{"_id":"é","docType":"CARD"}]`
	for name, test := range map[string]struct{ manifest, chunk, refusal string }{
		"plain":           {manifest, chunk, ""},
		"byte order mark": {"\ufeff" + manifest + "\r\n", "\ufeff" + chunk, ""},
		"Latin-1":         {manifest, strings.Replace(chunk, "é", "\xe9", 1), "not UTF-8"},
		"cut short":       {manifest, "[\n{},\n{", "line 3"},
		"missing chunk":   {strings.Replace(manifest, "a.json", "b.json", 1), chunk, "b.json is missing"},
		"outside":         {`{"chunks":[{"path":"../outside.json"}]}`, chunk, "inside"},
		"not a manifest":  {`{}`, chunk, "neither a manifest"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := filepath.Join(writeFiles(t, "export/manifest.json", test.manifest, "export/chunks/a.json", test.chunk, "outside.json", chunk), "export")
			c, arguments, ids := start(t, "--course", "new"), fmt.Sprintf(`{"path":%q}`, dir), `["é"]`
			if test.refusal == "" {
				c.call("import_course", "%s", json.RawMessage(arguments))
			} else {
				c.refuses("import_course", arguments, "nothing was imported", test.refusal)
				ids = "[]"
			}
			want(t, c.read("cards://all"), "cards.#.cardId", ids)
		})
	}
}

func TestPathIsRefusedWithoutLocalAccess(t *testing.T) {
	module, err := course.New(hostFor(t, "demo"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = invoke(t, module, "import_course", fmt.Sprintf(`{"path":%q}`, t.TempDir()))
	wantText(t, fmt.Sprint(err), "over HTTP")
}

func TestDoctorFindsAStrategyThatBreaksEveryRun(t *testing.T) {
	module, err := course.New(hostFor(t, "demo"))
	if err != nil {
		t.Fatal(err)
	}
	const broken = `{"documents":[{"_id":"NAVIGATION_STRATEGY-bad","implementingClass":"hierarchyDefinition","serializedData":"{\"prerequisites\":[{}]}"}]}`
	if _, err := invoke(t, module, "import_course", broken); err != nil {
		t.Fatal(err)
	}
	findings := module.Check(t.Context())
	if len(findings) != 2 || !findings[0].OK || findings[1].OK || findings[1].Fix == "" {
		t.Fatalf("got %+v", findings)
	}
	wantText(t, findings[0].Detail+findings[1].Detail, "20 cards", "NAVIGATION_STRATEGY-bad")
}

func TestAcknowledgedWriteSurvivesAKill(t *testing.T) {
	binary, flags := runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon"), storetest.SQLite(t).Args()
	c := client{runtimetest.Spawn(t, binary, flags...), t}
	c.call("delete_card", `{"cardId":"c-pan","confirm":true}`)
	id := c.newCard("{{a}}", "food")
	c.Kill()

	c = client{runtimetest.Spawn(t, binary, flags...), t}
	want(t, c.read("tags://food"), "cardIds", fmt.Sprintf(`["c-agua","c-dos-cafes","c-cuenta","c-comi",%q]`, id))
	want(t, c.read("strategies://all"), "total", "8")
}

func TestDataIsTakenAsACardShowsIt(t *testing.T) {
	c := start(t)
	c.call("update_card", `{"cardId":"c-pan","data":%s}`, json.RawMessage(c.read("cards://c-agua").Get("data").Raw))
	want(t, c.read("cards://c-pan"), "data", c.read("cards://c-agua").Get("data").Raw)
	c.refuses("update_card", `{"cardId":"c-pan","data":[{"name":"Input","value":"{{a}}"}]}`, "/data", `{"Input":`)
}

func TestTagNamedLikeAFixedURIPages(t *testing.T) {
	c := start(t)
	c.call("tag_card", `{"cardIds":["c-pan","c-agua"],"action":"add","tags":["all"]}`)
	want(t, c.read(c.read("tags://%61ll?limit=1").Get("next").Str), "cardIds", `["c-agua"]`)
	c.refuses("read_course", `{"uri":"tags://exclusive/all-fod"}`, `did you mean "food"`)
}

func TestImportNamesWhatItCannotUse(t *testing.T) {
	c := start(t, "--course", "new")
	result := c.call("import_course", `{"documents":[{"id":"gone","key":"gone","value":{"rev":"2-a","deleted":true},"doc":null},
		{"_id":"lower","docType":"card"},{"_id":"empty","docType":"CARD"}]}`)
	wantText(t, warnings(result), `not imported: "gone"`, `or TAG: "lower"`, `notes are missing: "empty"`)
	c.refuses("import_course", `{"path":"no-such-export"}`, "/path: ", "no such file")
	c.call("import_course", `{"documents":[{"_id":"CourseConfig"}]}`)
	c.refuses("create_card", `{"datashape":"Blanks","data":{}}`, "import_course")
}
