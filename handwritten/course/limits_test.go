package course_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime"
	spec "github.com/tenon/tenon/generated/course"
	"github.com/tenon/tenon/handwritten/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
)

// filled puts in the place of the ~ as many letters as give the text that size.
func filled(text string, size int) string {
	return strings.Replace(text, "~", strings.Repeat("x", size-len(text)+1), 1)
}

func TestSizesAreTakenUpToTheirLimits(t *testing.T) {
	c := start(t)
	for _, test := range []struct {
		tool, arguments, text string
		limit                 int
	}{
		{"create_strategy", `{"name":"S","description":"","implementingClass":"srs","serializedData":%q}`, `{"healthyBacklog":5,"note":"~"}`, spec.LimitConfigBytes},
		{"create_card", `{"datashape":"Blanks","data":%s}`, `{"Input":"{{~}}"}`, spec.LimitCardBytes},
		{"update_card", `{"cardId":"c-pan","data":%s}`, `{"Input":"{{~}}"}`, spec.LimitCardBytes},
		{"import_course", `{"documents":[{"_id":%q,"docType":"CARD"}]}`, "~", spec.LimitIDBytes},
	} {
		c.refuses(test.tool, fmt.Sprintf(test.arguments, filled(test.text, test.limit+1)), fmt.Sprint("the limit is ", test.limit))
		c.call(test.tool, "%s", json.RawMessage(fmt.Sprintf(test.arguments, filled(test.text, test.limit))))
	}
	for _, operation := range []string{"union", "intersect"} {
		uri := `{"uri":"tags://` + operation + "/" + strings.Repeat("ser+", 499)
		want(t, c.call("read_course", uri+`food"}`), "tags", `["ser","food"]`)
		c.refuses("read_course", uri+`estar"}`, "the limit is 2000")
	}
}

func TestLongestCourseIDHoldsTheLongestDocumentID(t *testing.T) {
	id := newID() + "~"
	if _, err := course.New(hostFor(t, filled(id, 213))); err == nil || !strings.Contains(err.Error(), "1 to 212 bytes") {
		t.Errorf("got %v", err)
	}
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, append(newCourse(t), "--course", filled(id, 212))...)
		want(t, c.call("import_course", `{"documents":[{"_id":%s,"docType":"CARD"}]}`, filled("~", spec.LimitIDBytes)), "added", "1")
	})
}

func TestOversizedImportIsRefusedUnread(t *testing.T) {
	c, path := start(t), filepath.Join(t.TempDir(), "documents.json")
	many, arguments := "[{}"+strings.Repeat(",{}", spec.LimitImportDocuments)+"]", `{"path":`+jsondoc.Of(path)+`}`
	c.refuses("import_course", `{"documents":`+many+`}`, "nothing was imported", fmt.Sprint("the limit is ", spec.LimitImportDocuments))
	if err := os.WriteFile(path, []byte(many), 0o600); err != nil {
		t.Fatal(err)
	}
	c.refuses("import_course", arguments, "nothing was imported", fmt.Sprint("the limit is ", spec.LimitImportDocuments))
	if err := os.Truncate(path, spec.LimitImportBytes+1); err != nil {
		t.Fatal(err)
	}
	c.refuses("import_course", arguments, "nothing was imported", "over the limit of 128 MiB")
}

func TestHugeDocumentIsAbridgedUnlessAsked(t *testing.T) {
	c := start(t, "--course", "new")
	text, ids := strings.Repeat("long ", 20_000), make([]string, 2000)
	var cards []string
	for i := range ids {
		ids[i] = fmt.Sprintf("c-%030d", i)
		cards = append(cards, fmt.Sprintf(`{"_id":%q,"docType":"CARD"}`, ids[i]))
	}
	card := c.newCard("{{a}}" + text)
	c.call("import_course", `{"documents":[`+strings.Join(cards, ",")+`,
		{"_id":"TAG-t","docType":"TAG","name":"t","wiki":%[1]s,"taggedCards":%[2]s},
		{"_id":"NAVIGATION_STRATEGY-s","description":%[1]s,"implementingClass":"hardcodedOrder","serializedData":%[3]s},
		{"_id":"CourseConfig","dataShapes":[{"name":"S","serializedZodSchema":%[4]s}]}]}`,
		text, ids, jsondoc.Of(ids), `{"enum":`+jsondoc.Of(ids)+`}`)
	for uri, cut := range map[string]string{
		"cards://" + card: "/data/0/data", "tags://t": "/metadata/wiki", "tags://all": "/tags/0/metadata/wiki",
		"strategies://NAVIGATION_STRATEGY-s": "/parsedConfig", "strategies://all": "/strategies/0/description",
		"course://config": "/config/dataShapes/0/serializedZodSchema", "shapes://all": "/shapes/0/schema/enum",
		"shapes://S": "/schema/enum", "schema://S": "/schemaString",
	} {
		whole, short := c.read(uri), c.call("read_course", `{"uri":%s}`, uri)
		if len(short.Raw) >= runtime.ResultBudget {
			t.Errorf("%s has %d bytes", uri, len(short.Raw))
		}
		wantText(t, short.Get("abridged").Str, cut+" has the first", fmt.Sprintf("full: true for all %d bytes", len(whole.Raw)))
		want(t, short, "next", whole.Get("next").Raw, "cardIds", whole.Get("cardIds").Raw)
		want(t, c.call("read_course", `{"uri":%s,"full":true}`, uri), "@this", whole.Raw)
	}
	want(t, c.call("read_course", `{"uri":"tags://t?limit=2000"}`), "cardIds.#", "2000", "abridged", "")
}

func TestInputsThatMultiplyAreRefusedByName(t *testing.T) {
	c := start(t, "--course", "new")
	var deletions, tags []string
	for i := range 99 {
		deletions, tags = append(deletions, fmt.Sprintf("{{c%d::a}}", i)), append(tags, fmt.Sprint("t", i))
	}
	picture := "data:image/png;base64," + strings.Repeat("A", 8000)
	for name, content := range map[string]string{
		"a long note with many deletions": strings.Repeat(strings.Join(deletions, " ")+strings.Repeat("x", 200_000)+"\n", 3),
		"deletions inside each other":     strings.Repeat("{{c1::", 50_000),
		"a row of blanks":                 "question,answer\n" + strings.Repeat("{{a}}", 200_000) + ",",
		"a cell of tags":                  "question,answer,tags\na,b," + strings.Repeat("a;", 500_000),
		"a row of cells":                  "question,answer\na" + strings.Repeat(",a", 1_000_000),
		"tags for every note":             "#tags:" + strings.Join(tags, " ") + "\n" + strings.Repeat("a\tb\n", 4000),
		"many pictures":                   "question,answer,media\na,b,\"" + strings.Repeat(picture+"|", 11) + `"`,
		"a document of fields":            `[{"_id":"a"` + strings.Repeat(`,"b":1`, 2000) + `}]`,
		"a card of notes":                 `[{"_id":"a","docType":"CARD","id_displayable_data":["n"` + strings.Repeat(`,"n"`, 200) + `]}]`,
		"a tag of ids":                    `[{"_id":"a","docType":"TAG","taggedCards":[""` + strings.Repeat(`,""`, spec.LimitImportTaggings) + `]}]`,
	} {
		if _, err := c.try("import_course", `{"content":%s}`, content); err == nil || !strings.Contains(err.Error(), "limit") {
			t.Errorf("%s gave %.300v", name, err)
		}
	}

	sheet, _ := ladderSheet(4000, 1)
	c.call("import_course", `{"content":%s}`, sheet)
	ids := jsondoc.Strings(c.read("tags://rung-00?limit=4000").Get("cardIds"))
	c.refuses("tag_card", `{"action":"add","cardIds":`+jsondoc.Of(ids)+`,"tags":`+jsondoc.Of(tags)+`}`, fmt.Sprint("the limit is ", spec.LimitNewTaggings))
	c.refuses("simulate_learners", `{"learners":1000,"days":1,"minutesPerDay":100}`, fmt.Sprintf("the limit of %d steps", spec.LimitSimulatedSteps))
}

func TestPrescribedGroupsCannotStallAPreview(t *testing.T) {
	c, sheet := start(t, "--course", "new"), "question,answer,tags\n"
	for i := range 1000 {
		sheet += fmt.Sprintf("q%d,a,t%[1]d\n", i)
	}
	c.call("import_course", `{"content":%s}`, sheet)
	c.newStrategy("P", "prescribed", `{"groups":[{"targetCardIds":["a"],"practiceTagPatterns":["a"`+strings.Repeat(`,"a"`, 250_000)+`]}]}`)
	wantText(t, c.call("preview_pipeline", "{}").Get("error").Str, fmt.Sprintf("the limit of %d steps", spec.LimitPlanSteps))
	c.refuses("simulate_learners", `{"learners":1,"days":1}`, "the limit of")
}
