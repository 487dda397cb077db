package course_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/shareddata"
)

// loadStatic returns an export's documents by id, and checks the rules by which vue-skuilder finds them.
func loadStatic(t *testing.T, dir string) (manifest gjson.Result, documents map[string]string) {
	t.Helper()
	inOrder := func(a, b string) int { return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b))) }
	manifest, documents = gjson.Parse(readFile(t, dir, gjson.Get(readFile(t, dir, "skuilder.json"), "content.manifest").Str)), map[string]string{}
	for _, chunk := range manifest.Get("chunks").Array() {
		list := gjson.Parse(readFile(t, dir, chunk.Get("path").Str))
		ids := jsondoc.Strings(list.Get("#._id"))
		if !slices.IsSortedFunc(ids, inOrder) || len(ids) > 1000 || list.Get("0._rev").Exists() {
			t.Errorf("%s has %q", chunk.Raw, ids)
		}
		want(t, chunk, "startKey", jsondoc.Of(ids[0]), "endKey", jsondoc.Of(ids[len(ids)-1]), "documentCount", fmt.Sprint(len(ids)))
		for i, document := range list.Array() {
			documents[ids[i]] = document.Raw
		}
	}
	want(t, manifest, "documentCount", fmt.Sprint(len(documents)), "indices.#.[name,type]", `[["elo","btree"],["tags","hash"]]`, "designDocs", "[]")
	return manifest, documents
}

// sorted returns a JSON value with its lists in order, where that is not promised.
func sorted(value gjson.Result) string {
	var items []string
	for key, item := range value.ForEach {
		if value.Type != gjson.JSON {
			return jsondoc.Canonical(value.Raw)
		}
		items = append(items, key.Str+sorted(item))
	}
	slices.Sort(items)
	return fmt.Sprint(items)
}

func TestRealCourseSurvivesExportAndImport(t *testing.T) {
	sample := shareddata.Path(t, "course/go-course")
	manifest, documents := loadStatic(t, sample)
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		flags := append(newCourse(t), "--allow-dir", sample)
		c, export := start(t, flags...), filepath.Join(t.TempDir(), "site")
		c.call("import_course", `{"path":%s}`, sample)
		c.call("export_course", `{"path":%s}`, export)
		want(t, c.call("import_course", `{"path":%s}`, export), "unchanged", "489")
		gotManifest, got := loadStatic(t, export)
		want(t, gotManifest, "documentCount", "488", "courseId", manifest.Get("courseId").Raw, "courseName", manifest.Get("courseName").Raw)
		for id, document := range documents {
			// CouchDB may want an author on a document that has none.
			if flags[0] == "--couchdb" && !gjson.Get(document, "author").Exists() {
				got[id] = jsondoc.Without(got[id], "author")
			}
			want(t, gjson.Parse(got[id]), "@this", document)
		}
		for _, index := range []string{"indices/elo.json", "indices/tags.json"} {
			ours := strings.ReplaceAll(readFile(t, export, index), `"snippet":"",`, "")
			theirs := strings.ReplaceAll(jsondoc.Compact(readFile(t, sample, index)), `"snippet":"",`, "")
			if sorted(gjson.Parse(ours)) != sorted(gjson.Parse(theirs)) {
				t.Errorf("%s differs: %.900s", index, ours)
			}
		}

		sheet := filepath.Join(t.TempDir(), "go.csv")
		c.call("export_course", `{"path":%s}`, sheet)
		want(t, c.call("import_course", `{"path":%s}`, sheet), "unchanged", "202")
		start(t, newCourse(t)...).call("import_course", `{"path":%s}`, sheet)
		c.refuses("export_course", "{}", "give a path, or full: true")
	})
}

func TestStaticExportIsWhatItsReaderNeeds(t *testing.T) {
	c, export := start(t, "--course", "new"), filepath.Join(t.TempDir(), "site")
	c.call("import_course", `{"documents":`+largeCourse(1100)+`}`)
	c.call("import_course", `{"documents":[{"_id":"c-zero","docType":"CARD","elo":0},{"_id":"x","docType":"../../own"}]}`)
	c.call("tag_card", `{"cardId":"c-000000","action":"add","tags":["apple","Banana","Zed","😀","\uff21","é"]}`)
	want(t, c.call("export_course", `{"path":%s,"withoutStrategies":["userTagPreference"]}`, export), "cards", "1101", "strategies", "3")
	manifest, documents := loadStatic(t, export)
	want(t, manifest, `chunks.#(docType=="CARD")#.id`, `["CARD-0000","CARD-0001"]`, "courseConfig._id", `"CourseConfig"`)
	want(t, gjson.Parse(documents["c-zero"]), "elo.global.score", "0")
	elo := gjson.Parse(readFile(t, export, "indices/elo.json"))
	want(t, elo, "sorted.#", "1101", "sorted.0", `{"elo":0,"cardId":"c-zero"}`, "buckets.0", `["c-zero"]`)
	if !slices.IsSortedFunc(elo.Get("sorted.#.elo").Array(), func(a, b gjson.Result) int { return cmp.Compare(a.Num, b.Num) }) {
		t.Error("the ratings are not in order")
	}
	want(t, gjson.Parse(readFile(t, export, "indices/tags.json")), "byCard.c-000000", c.read("cards://c-000000").Get("tags").Raw)
}

func TestExportReplacesOnlyAnExportAndOnlyIfAsked(t *testing.T) {
	c, dir := start(t), writeFiles(t, "thesis/chapter.doc", "mine")
	for _, name := range []string{"site", "cards.csv"} {
		arguments := `{"path":` + jsondoc.Of(filepath.Join(dir, name))
		c.call("export_course", arguments+"}")
		c.refuses("export_course", arguments+"}", "overwrite: true")
		c.refuses("export_course", arguments+`,"overwrite":true,"withoutStrategies":["Gate"]}`, `did you mean "Gates"`)
		c.call("export_course", arguments+`,"overwrite":true}`)
	}
	c.refuses("export_course", `{"overwrite":true,"path":`+jsondoc.Of(filepath.Join(dir, "thesis"))+`}`, "chapter.doc")
	if entries, _ := os.ReadDir(dir); len(entries) != 3 {
		t.Errorf("the folder has %v", entries)
	}
}

func TestExportedSheetCanBeCorrected(t *testing.T) {
	c := start(t)
	sheet := c.call("export_course", `{"format":"csv"}`).Get("content").Str
	c.call("update_card", `{"cardId":"c-pan","data":{"Input":"Bread: {{pan}}"}}`)
	corrected := strings.NewReplacer("Bread is", "Toast is", "A glass", "A cup", ",greetings,820", ",hello,700").Replace(sheet)
	want(t, c.call("import_course", `{"content":%s}`, corrected), "[added,replaced,unchanged,kept]", "[0,2,17,1]")
	want(t, c.read("cards://c-pan"), "data.0.data", `"Bread: {{pan}}"`)
	want(t, c.read("cards://c-hola"), "tags", `["hello"]`, "elo", "700")
}
