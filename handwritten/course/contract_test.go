package course_test

import (
	"fmt"
	"regexp"
	"sync"
	"testing"

	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
	"github.com/tenon/tenon/handwritten/internal/words"
)

func TestCardLifeCycle(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		want(t, c.read("cards://all"), "@this", `{"cards":[],"total":0,"page":1,"limit":50,"filter":"all"}`)

		created := c.call("create_card", `{"datashape":"default.datashape.Blanks","data":"{\"Input\":\"<b>1+1</b> is {{2}}\"}",
			"tags":["sums","gpc:a/b c+d"],"sourceRef":"page 3"}`)
		want(t, created, "initialElo", "1000", "created", "true", "warnings", "[]")
		id := created.Get("cardId").Str
		if !regexp.MustCompile(`^c-[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`).MatchString(id) {
			t.Errorf("the card's id is %s", id)
		}
		want(t, c.read("cards://tag/gpc:a%2Fb%20c+d"), "cards.0.cardId", jsondoc.Of(id), "cards.0.elo", "1000", "cards.0.sourceRef", `"page 3"`,
			"cards.0.data", `[{"name":"Input","data":"<b>1+1</b> is {{2}}"},{"name":"Uploads"}]`, "cards.0.tags", `["gpc:a/b c+d","sums"]`)

		const update = `{"cardId":%s,"data":{"Input":"2+2 is {{4}}"},"tags":["sums","easy"],"elo":900.5,"sourceRef":"page 4"}`
		want(t, c.call("update_card", update, id), "updated", "true", "changes", `{"data":true,"tags":true,"elo":true,"sourceRef":true}`)
		want(t, c.call("update_card", update, id), "changes", `{"data":false,"tags":false,"elo":false,"sourceRef":false}`)
		want(t, c.read("cards://elo/900-901"), "cards.0.data.0.data", `"2+2 is {{4}}"`, "cards.0.tags", `["easy","sums"]`, "cards.0.sourceRef", `"page 4"`)
		want(t, c.read("cards://elo/901-5000"), "total", "0")
		c.call("update_card", `{"cardId":%s,"tags":[]}`, id)
		want(t, c.read("cards://"+id), "tags", "[]")

		c.call("tag_card", `{"cardId":%s,"action":"add","tags":["sums"]}`, id)
		want(t, c.call("delete_card", `{"cardId":%s}`, id), "deleted", "false")
		want(t, c.call("delete_card", `{"cardId":%s,"confirm":true}`, id), "deleted", "true")
		want(t, c.call("delete_card", `{"cardId":%s,"confirm":true}`, id), "deleted", "false")
		want(t, c.read("tags://sums"), "cardCount", "0", "cardIds", "[]")
		want(t, c.read("cards://all"), "total", "0")
	})
}

func TestTaggingManyCards(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		ids := []string{c.newCard("{{a}}", "old"), c.newCard("{{b}}")}
		const add = `{"cardIds":%s,"action":"add","tags":["new"],"updateELO":true}`
		want(t, c.call("tag_card", add, ids), "success", "true", "changed", "2", "currentTags", `["new"]`, "tagsProcessed", `["new"]`)
		want(t, c.call("tag_card", add, ids), "success", "true", "changed", "0")

		c.refuses("tag_card", fmt.Sprintf(`{"cardIds":[%q,%q],"action":"remove","tags":["new"]}`, ids[0], ids[1]+"x"), "/cardIds", "did you mean", ids[1])
		want(t, c.read("tags://new"), "cardIds", jsondoc.Of(ids))
		want(t, c.call("tag_card", `{"cardId":%s,"action":"remove","tags":["new"]}`, ids[0]), "currentTags", `["old"]`)
		want(t, c.read("tags://new"), "cardIds", jsondoc.Of(ids[1:]))
	})
}

func TestStrategyIsStoredAsGiven(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		first := c.call("create_strategy", `{"name":"Big Backlog","description":"d","implementingClass":"srs","serializedData":"{ \"healthyBacklog\": 5 }",
			"learnable":{"weight":2,"confidence":0.5,"sampleSize":3},"staticWeight":false}`)
		want(t, first, "success", "true", "strategyId", `"NAVIGATION_STRATEGY-srs-big-backlog"`, "message", `"Created generator strategy: Big Backlog"`)
		wantText(t, warnings(first), "default ELO distance filter")
		want(t, c.read("strategies://NAVIGATION_STRATEGY-srs-big-backlog"), "role", `"generator"`, "parsedConfig", `{"healthyBacklog":5}`,
			"strategy.serializedData", `"{ \"healthyBacklog\": 5 }"`, "strategy.staticWeight", "false", "strategy.learnable.sampleSize", "3",
			"strategy.docType", `"NAVIGATION_STRATEGY"`)

		c.call("import_course", `{"documents":[{"_id":"NAVIGATION_STRATEGY-x","name":"X","implementingClass":"custom","z":{"n":9007199254740993},"a":1}]}`)
		unknown := c.read("strategies://NAVIGATION_STRATEGY-x")
		want(t, unknown, "role", `"unknown"`, "parsedConfig", "")
		wantText(t, unknown.Raw, `"z":{"n":9007199254740993},"a":1`)
		want(t, c.read("strategies://all"), "total", "2", "strategies.0", `{"_id":"NAVIGATION_STRATEGY-srs-big-backlog","name":"Big Backlog",
			"description":"d","implementingClass":"srs","role":"generator","hasLearnableWeight":true,"staticWeight":false}`)
		want(t, c.read("strategies://role/generator"), "total", "1")
		want(t, c.read("strategies://role/filter"), "@this", `{"role":"filter","strategies":[],"total":0}`)
		c.refuses("read_course", `{"uri":"strategies://CourseConfig"}`, "no strategy")
	})
}

func TestServersShareACourse(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		const servers, writes = 3, 5
		flags := newCourse(t)
		watcher := start(t, flags...)
		want(t, watcher.read("tags://all"), "total", "0")
		ids := make([]string, servers*writes)
		var wg sync.WaitGroup
		for s := range servers {
			c := start(t, flags...)
			for w := range writes {
				wg.Go(func() {
					_, cardErr := c.try("create_card", `{"datashape":"Blanks","data":{"Input":%s},"tags":["shared"]}`, fmt.Sprint("{{", s, w, "}}"))
					result, err := c.try("create_strategy", `{"name":"Same","description":"","implementingClass":"elo"}`)
					if ids[s*writes+w] = result.Get("strategyId").Str; err != nil || cardErr != nil {
						t.Error(cardErr, err)
					}
				})
			}
		}
		wg.Wait()
		all := fmt.Sprint(servers * writes)
		if len(words.Distinct(ids)) != len(ids) {
			t.Errorf("ids repeat: %s", ids)
		}
		want(t, watcher.read("strategies://all"), "total", all)
		want(t, watcher.read("tags://shared"), "cardCount", all)
		want(t, watcher.call("preview_pipeline", `{"mode":"forecast"}`), "total", all)
	})
}

func TestRequestIDMakesARepeatHarmless(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		flags := newCourse(t)
		first, second := start(t, flags...), start(t, flags...)
		for tool, arguments := range map[string]string{
			"create_strategy": `{"name":"A","description":"","implementingClass":"elo","requestId":%s}`,
			"create_card":     `{"datashape":"Blanks","data":{"Input":"{{A}}"},"requestId":%s}`,
		} {
			want(t, second.call(tool, arguments, "r1"), "@this", first.call(tool, arguments, "r1").Raw)
			second.call(tool, arguments, "r2")
		}
		first.refuses("create_card", `{"datashape":"Blanks","data":{"Input":"{{B}}"},"requestId":"r1"}`, "already used with other arguments")
		want(t, first.read("cards://all"), "total", "1")
		want(t, first.read("strategies://all"), "total", "2")
	})
}

func TestShapeWithSeveralViews(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		c.call("import_course", `{"documents":[{"_id":"CourseConfig",
			"dataShapes":[{"name":"math.datashape.Sum","questionTypes":["math.question.Sum"],"serializedZodSchema":%s}],
			"questionTypes":[{"name":"math.question.Sum","viewList":["Across","Down"]}]}]}`,
			`{"$schema":"http://json-schema.org/draft-07/schema#","type":"object","required":["b","a"],"properties":{"b":{"type":"integer"},"a":{"type":"integer","maximum":9}}}`)
		c.refuses("create_card", `{"datashape":"math.datashape.Sum","data":{"a":10,"b":1}}`, "/data/a", "maximum")
		c.refuses("create_card", `{"datashape":"math.datashape.Sum","data":{"a":1}}`, "required", `"b"`)

		ids := jsondoc.Strings(c.call("create_card", `{"datashape":"math.datashape.Sum","data":{"a":1,"b":2},"tags":["t"]}`).Get("cardIds"))
		want(t, c.read("cards://shape/math.datashape.Sum"), "total", "2", "cards.#.tags", `[["t"],["t"]]`)
		wantText(t, warnings(c.call("update_card", `{"cardId":%s,"data":{"a":3}}`, ids[0])), "1 other card")
		c.call("delete_card", `{"cardId":%s,"confirm":true}`, ids[0])
		want(t, c.read("cards://"+ids[1]), "data", `[{"name":"b","data":2},{"name":"a","data":3}]`)
		want(t, c.read("schema://math.datashape.Sum"), "available", "true", "jsonSchema.required", `["b","a"]`)
	})
}

func TestImportIsAllOrNothing(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		own := c.newCard("{{own}}", "t")
		const strategy, card = `{"_id":"NAVIGATION_STRATEGY-s","name":"S","implementingClass":"elo"}`, `{"_id":"a","docType":"CARD","elo":1200,"_rev":"7-abc"}`
		const batch = `{"documents":[` + strategy + `,` + card + `,{"id":"TAG-t","doc":{"_id":"TAG-t","docType":"TAG","name":"t","taggedCards":["a","gone"]}},{"_id":"_design/elo"}]}`
		want(t, c.call("import_course", batch), "imported", "3", "added", "2", "replaced", "1")
		want(t, c.call("import_course", batch), "unchanged", "3")
		want(t, c.read("tags://t"), "cardIds", jsondoc.Of([]string{own, "a"}))

		for bad, message := range map[string]string{
			`{"docType":"CARD"}`:                                  "/documents/1/_id",
			`{"_id":"c","docType":"CARD","elo":"high"}`:           "/documents/1/elo",
			`{"_id":"TAG-u","docType":"TAG","taggedCards":"a"}`:   "/documents/1/taggedCards",
			`{"_id":"b","docType":"CARD","elo":5}`:                "also has the id",
			`{"_id":"s","docType":"NAVIGATION_STRATEGY"}`:         "must start with",
			`{"_id":"a","docType":"DISPLAYABLE_DATA"}`:            "is of type CARD",
			`{"_id":"NAVIGATION_STRATEGY-s","name":"Other name"}`: "can never be changed",
		} {
			c.refuses("import_course", `{"documents":[{"_id":"b","docType":"CARD"},`+bad+`]}`, "nothing was imported", message)
		}
		want(t, c.read("cards://all"), "total", "2")

		c.call("import_course", `{"documents":[{"_id":"a","docType":"CARD","elo":{"score":800,"count":2}},{"_id":"TAG-t","docType":"TAG","name":"t"},{"_id":"CourseConfig"}]}`)
		want(t, c.read("cards://a"), "elo", "800", "tags", "[]")
		want(t, c.read("tags://t"), "cardIds", jsondoc.Of([]string{own}))
		want(t, c.read("shapes://all"), "availableShapes", `["default.datashape.Blanks"]`)
	})
}

func TestRealExport(t *testing.T) {
	path := shareddata.Path(t, "course/go-course")
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, append(newCourse(t), "--allow-dir", path)...)
		imported := c.call("import_course", `{"path":%s}`, path)
		want(t, imported, "byType", `{"CourseConfig":1,"CARD":202,"DISPLAYABLE_DATA":206,"TAG":80}`)
		wantText(t, warnings(imported), "256 of the tags' 394")
		want(t, c.call("import_course", `{"path":%s}`, path), "unchanged", "489")

		want(t, c.read("course://config"), "config.name", `"Go (Programming Language)"`, "eloStats.min", "949", "eloStats.max", "1049")
		want(t, c.read("cards://all?limit=100&offset=200"), "total", "202", "cards.#", "2", "page", "3", "next", "")
		want(t, c.read("tags://stats"), "totalTags", "80", "totalTaggedCards", "85")
		want(t, c.read("tags://slice"), "cardCount", "6", "cardIds.#", "6")
		want(t, c.read("shapes://default.datashape.Blanks"), "schema", "null", "fields", `["Input","Uploads"]`, "examples.#", "3")
		want(t, c.read("cards://"+c.newCard("len(s) is {{0}}", "slice")), "tags", `["slice"]`)
	})
}
