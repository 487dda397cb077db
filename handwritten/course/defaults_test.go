package course_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tenon/tenon/handwritten/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

const repairCall = `tag_card {"action":"repair"}`

func (c client) document(id string) string {
	c.t.Helper()
	return c.call("export_course", `{"full":true}`).Get(fmt.Sprintf(`documents.#(_id==%q)`, id)).Raw
}

func (c client) wantRatings(id, ratings string) {
	c.t.Helper()
	if got := jsondoc.Member(jsondoc.Member(c.document(id), "elo").Raw, "tags").Raw; !jsondoc.Equal(got, ratings) {
		c.t.Errorf("%s has the tag ratings %s, want %s", id, got, ratings)
	}
}

func TestEveryWayOfTaggingRatesTheTag(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		const at1000, at900 = `{"score":1000,"count":0}`, `{"score":900,"count":0}`
		id := c.newCard("{{a}}", "a")
		c.wantRatings(id, `{"a":`+at1000+`}`)
		c.call("tag_card", `{"cardId":%s,"action":"add","tags":["b"],"updateELO":false}`, id)
		c.wantRatings(id, `{"a":`+at1000+`,"b":`+at1000+`}`)
		c.call("update_card", `{"cardId":%s,"elo":900}`, id)
		c.wantRatings(id, `{"a":`+at900+`,"b":`+at900+`}`)
		c.call("update_card", `{"cardId":%s,"tags":["b","c"]}`, id)
		c.call("tag_card", `{"cardId":%s,"action":"remove","tags":["b"]}`, id)
		c.wantRatings(id, `{"c":`+at900+`}`)
		c.call("import_course", `{"content":"id,question,answer,tags\nr,Q,A,d"}`)
		c.wantRatings("c-r", `{"d":`+at1000+`}`)
		want(t, c.call("preview_pipeline", "{}"), "warnings", "[]")
	})
}

const unratedCourse = `{"documents":[{"_id":"1","docType":"CARD","elo":950},{"_id":"2","docType":"CARD","elo":{"global":{"score":990,"count":7},"tags":{"add":{"score":5,"count":7}}}},
	{"_id":"3","docType":"CARD"},{"_id":"TAG-add","docType":"TAG","name":"add","taggedCards":["1","2","gone"]},{"_id":"TAG-times","docType":"TAG","name":"times","taggedCards":["3"]}]}`

func TestOneCallRepairsACourseWhoseGatesNeverOpen(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		const term = `{"days":1,"learners":1,"accuracy":1}`
		wantText(t, warnings(c.call("import_course", unratedCourse)), repairCall)
		wantText(t, warnings(c.newStrategy("G", "hierarchyDefinition", `{"prerequisites":{"times":[{"tag":"add","masteryThreshold":{"minCount":2}}]}}`)), repairCall)
		wantText(t, warnings(c.call("preview_pipeline", "{}")), `"add" have no rating`, repairCall)
		shut := c.call("simulate_learners", term)
		want(t, shut, "neverUnlocked", `["times"]`, "tags.1.unlockedDay", "null", "shownWhileLocked", "1")
		wantText(t, shut.Get("findings.0").Str, repairCall)

		want(t, c.call("tag_card", `{"action":"repair"}`), "changed", "2", "tagsProcessed", `["add","times"]`)
		c.wantRatings("2", `{"add":{"score":5,"count":7}}`)
		want(t, c.call("preview_pipeline", "{}"), "warnings", "[]")
		want(t, c.call("simulate_learners", term), "tags.#.unlockedDay", "[1,1]", "shownWhileLocked", "0")
		want(t, c.call("tag_card", `{"action":"repair"}`), "changed", "0")
	})
}

func TestDoctorNamesWhatKeepsPupilsBack(t *testing.T) {
	module, err := course.New(hostFor(t, "new"))
	for _, call := range [][2]string{
		{"import_course", unratedCourse},
		{"create_card", `{"datashape":"Blanks","data":{"Input":"{{a|b}}"},"confirm":true}`},
		{"create_strategy", `{"name":"G","description":"","implementingClass":"hierarchyDefinition","serializedData":{"prerequisites":{"add":[{"tag":"add"}]}},"confirm":true}`},
	} {
		if err == nil {
			_, err = invoke(t, module, call[0], call[1])
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, fmt.Sprint(module.Check(t.Context())), "false the prerequisites form a cycle", "withoutStrategies", repairCall, "is misgraded")
}

func TestStrategyThatLocksCardsForEverNeedsConfirming(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		wantText(t, warnings(c.call("preview_pipeline", "{}")), "the course has no cards")
		c.newCard("{{2}}", "add")
		c.newCard("{{4}}", "times")
		gate := func(tag, needs string) string {
			return fmt.Sprintf(`{"name":%q,"description":"","implementingClass":"hierarchyDefinition","serializedData":{"prerequisites":{%[1]q:[{"tag":%q}]}}}`, tag, needs)
		}
		c.refuses("create_strategy", gate("times", "ad"), `"ad" (did you mean "add"?)`, "confirm: true")
		c.call("create_strategy", gate("times", "add"))
		c.refuses("create_strategy", gate("add", "times"), "add needs times needs add", "confirm: true")
		wantText(t, warnings(c.call("preview_pipeline", `{"draft":[`+gate("add", "times")+`]}`)), "/draft/0: the prerequisites form a cycle")
		want(t, c.read("strategies://all"), "total", "1")

		c.call("create_strategy", jsondoc.With(gate("add", "times"), "confirm", "true"))
		empty := c.call("preview_pipeline", `{"mode":"forecast"}`)
		want(t, empty, "total", "0")
		wantText(t, warnings(empty), "below the threshold", `"add" is locked until the learner masters "times"`, "cycle")

		fresh := start(t, newCourse(t)...)
		fresh.call("import_course", `{"documents":%s}`, c.call("export_course", `{"withoutStrategies":["add"]}`).Get("documents").Value())
		want(t, fresh.call("preview_pipeline", `{"mode":"forecast"}`), "total", "1", "warnings", "[]")
	})
}

func TestMisgradedBlankNeedsConfirming(t *testing.T) {
	c := start(t)
	for text, spelling := range map[string]string{
		"1 + 1 = {{2|two}}": "{{2|two||a wrong one}}", `Half is {{\frac{x^{2}}{2}}}`: `{{\frac{x^{2} }{2} }}`,
		"{{3}} + 4 = {{7}}": "3 + 4 = {{7}}", "{{c1::Paris}} is in France": "Write {{Paris}}",
	} {
		data := jsondoc.With("{}", "Input", jsondoc.Of(text))
		c.refuses("create_card", `{"datashape":"Blanks","data":`+data+`}`, spelling, "confirm: true")
		c.refuses("update_card", `{"cardId":"c-pan","data":`+data+`}`, spelling)
		want(t, c.call("create_card", `{"datashape":"Blanks","data":{"Input":%s},"confirm":true}`, text), "created", "true", "warnings.#", "1")
	}
	want(t, c.read("cards://all"), "total", "24")
}

func TestTheSameCardTwiceIsOneCard(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		id := c.newCard("café {{7}}", "a")
		again := c.call("create_card", `{"datashape":"Blanks","data":{"Input":"cafe\u0301 {{7}} ","Uploads":[]},"tags":["b"],"elo":5,"requestId":"new"}`)
		want(t, again, "cardId", jsondoc.Of(id), "created", "false", "initialElo", "1000")
		want(t, c.call("import_course", `{"content":"Question,Answer\ncafé,7"}`), "added", "0", "unchanged", "1")
		want(t, c.read("cards://all"), "cards.#.tags", `[["a","b"]]`)

		c.call("update_card", `{"cardId":%s,"data":{"Input":"tea {{8}}"}}`, id)
		want(t, c.call("create_card", `{"datashape":"Blanks","data":{"Input":"tea {{8}}"}}`), "cardId", jsondoc.Of(id))
		if c.newCard("café {{7}}") == id {
			t.Error("a new card took the id of an edited one")
		}
	})
}

func TestImportedDocumentsKeepLaterEdits(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		const documents = `{"overwrite":%s,"documents":[{"_id":"n","docType":"DISPLAYABLE_DATA","id_datashape":"default.datashape.Blanks","data":[{"name":"Input","data":%s}]},
			{"_id":"c","docType":"CARD","id_displayable_data":["n"],"serial":%s},{"_id":"TAG-t","docType":"TAG","name":"t","taggedCards":["c"]}]}`
		c.call("import_course", documents, false, "{{one}}", int64(1)<<53)
		want(t, c.call("import_course", documents, false, "{{two}}", int64(1)<<53+1), "replaced", "2", "kept", "0")

		c.call("update_card", `{"cardId":"c","data":{"Input":"{{mine}}"},"tags":[]}`)
		kept := c.call("import_course", documents, false, "{{three}}", 3)
		want(t, kept, "kept", "2")
		wantText(t, warnings(kept), `"n", "c"`, "overwrite: true")
		want(t, c.read("cards://c"), "data.0.data", `"{{mine}}"`, "tags", "[]")

		c.call("import_course", documents, true, "{{three}}", 3)
		want(t, c.read("cards://c"), "data.0.data", `"{{three}}"`, "tags", `["t"]`)
		want(t, c.call("import_course", documents, false, "{{four}}", 4), "replaced", "2")
	})
}

func TestDeletionTakesEveryConflictingRevision(t *testing.T) {
	db := newDatabase(t)
	c := start(t, "--couchdb", db.url())
	id := c.newCard("{{a}}", "t")
	for _, revision := range []string{"1-00000000000000000000000000000000", "1-ffffffffffffffffffffffffffffffff"} {
		db.do(http.MethodPost, "/_bulk_docs", `{"new_edits":false,"docs":[`+jsondoc.With(db.do(http.MethodGet, "/"+id, "").Raw, "_rev", jsondoc.Of(revision))+`]}`)
	}
	want(t, c.call("delete_card", `{"cardId":%s,"confirm":true}`, id), "deleted", "true")
	want(t, c.read("cards://all"), "total", "0")
	want(t, db.do(http.MethodGet, "", ""), "doc_count", "2")
}

// A process that has not loaded the course reads only a part of it for these.
func TestPartOfACourseAnswersAsTheWholeDoes(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		flags := newCourse(t)
		whole := start(t, flags...)
		whole.call("import_course", `{"documents":`+largeCourse(450)+`}`)
		whole.call("delete_card", `{"cardId":"c-000001","confirm":true}`)
		compare := func(uris ...string) {
			for _, uri := range uris {
				want(t, start(t, flags...).read(uri), "@this", whole.read(uri).Raw)
			}
		}
		compare("shapes://all", "schema://Blanks", "strategies://all", "strategies://NAVIGATION_STRATEGY-relativePriority", "cards://c-000300")
		start(t, flags...).refuses("read_course", `{"uri":"cards://c-000001"}`, "did you mean")
		whole.call("import_course", `{"documents":[{"_id":"CourseConfig","dataShapes":[{"name":"Late"}]},{"_id":"z","docType":"CARD","id_displayable_data":["A"]},
			{"_id":"A","docType":"DISPLAYABLE_DATA","id_datashape":"Late","data":[{"name":"x","data":1}]}]}`)
		compare("shapes://all")
	})
}

// A process's first write reads only the documents that it needs.
func TestFirstWritesDoAsLaterOnesDo(t *testing.T) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		flags := append(db.Args(), "--course", newID())
		warm := start(t, "--course", flags[len(flags)-1])
		for _, call := range [][2]string{
			{"import_course", `{"content":"id,question,answer,tags\n1,one,1,a\n2,two,2,\"a,b\"\n3,three,3,b"}`},
			{"import_course", `{"documents":[{"_id":"shares","docType":"CARD","id_displayable_data":["dd-1"]},{"_id":"both","docType":"CARD","id_displayable_data":["dd-3","dd-2"]},
				{"_id":"odd","docType":"TAG","name":"c","taggedCards":["c-1"]},{"_id":"NAVIGATION_STRATEGY-o","implementingClass":"hardcodedOrder","serializedData":"[\"c-2\"]"}]}`},
			{"create_card", `{"datashape":"Blanks","data":{"Input":"two {{2}}"},"tags":["b","c"]}`},
			{"create_card", `{"datashape":"Blanks","data":{"Input":"four {{4}}"},"tags":["c","d"]}`},
			{"update_card", `{"cardId":"c-1","data":{"Input":"four {{4}}"},"tags":["a","c"]}`},
			{"tag_card", `{"cardIds":["c-1","c-3"],"action":"add","tags":["b"]}`},
			{"tag_card", `{"cardId":"c-7","action":"add","tags":["b"]}`},
			{"delete_card", `{"cardId":"c-2","confirm":true}`}, {"delete_card", `{"cardId":"c-1","confirm":true}`}, {"delete_card", `{"cardId":"shares","confirm":true}`},
			{"tag_card", `{"action":"repair"}`}, {"export_course", `{}`},
		} {
			got, err := start(t, flags...).try(call[0], call[1])
			wanted, wantErr := warm.try(call[0], call[1])
			if got.Raw != wanted.Raw || fmt.Sprint(err) != fmt.Sprint(wantErr) {
				t.Errorf("%s gave %s, %v\nwant %s, %v", call, got.Raw, err, wanted.Raw, wantErr)
			}
		}
	})
}
