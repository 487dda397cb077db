package course_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/runtime/runtimetest"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
	"github.com/tenon/tenon/handwritten/internal/table"
)

func TestSheetsAsPeopleSaveThem(t *testing.T) {
	var workbook bytes.Buffer
	rows := [][]table.Value{table.Texts("Year 3"), table.Texts("Question", "Answer", "Tags", "Elo"), {table.Text("Café:"), table.Number(2), table.Text("a, b"), table.Number(950.5)}}
	if err := table.WriteWorkbook(&workbook, "Cards", rows); err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{
		"plain.csv":     "question,answer,tags,elo\nCafé:,2,\"a,b\",950.5\n",
		"german.csv":    "Rechnen, Klasse 3\r\n\r\nFrage;Antwort;Tags;Rating\r\nCafé:;2;a, b;950,5\r\n;;;\r\n",
		"windows.csv":   "Question,Answer,Tag 1,Tag 2,Elo\nCaf\xe9:,2,a,b,950.5",
		"tabs.tsv":      "\ufeffTags\tAnswer\tQuestion\tDifficulty\na;b\t2\tCafé: ___\t950.5\n",
		"own blank.txt": "Question,Tags,Elo\nCafé: {{2}},a|b,950.5\n",
		"book.xlsx":     workbook.String(),
	} {
		c, path := start(t, "--course", "new"), filepath.Join(writeFiles(t, name, file), name)
		want(t, c.call("import_course", `{"path":%s,"dryRun":true}`, path), "added", "1", "dryRun", "true", "sample.0.text", `"Café: {{2}}"`)
		want(t, c.read("cards://all"), "total", "0")
		result := c.call("import_course", `{"path":%s}`, path)
		want(t, c.read("cards://all"), "cards.#.[data.0.data,tags,elo]", `[["Café: {{2}}",["a","b"],950.5]]`)
		if strings.Contains(warnings(result), "windows-1252") != (name == "windows.csv") {
			t.Errorf("%s: %s", name, warnings(result))
		}
	}
}

func TestColumnsOfOtherNames(t *testing.T) {
	c := start(t, "--course", "new")
	const content = `"content":"Spanish,English,Difficulty\nperro,dog,2"`
	c.refuses("import_course", "{"+content+"}", `columns: {"question": "Spanish", "answer": "English"}`)
	result := c.call("import_course", "{"+content+`,"columns":{"question":"English","answer":"Spanish"}}`)
	want(t, result, "sample.0.text", `"dog {{perro}}"`, "columns", `{"question":"English","answer":"Spanish"}`)
	wantText(t, warnings(result), `not read: "Difficulty"`)
}

func TestBadRowIsNamedAndNothingIsStored(t *testing.T) {
	c := start(t, "--course", "new")
	for row, message := range map[string]string{
		"2,Q,,,,":              `line 4, column "Answer": it is empty`,
		"2,,A,,,":              `line 4, column "Question": it is empty`,
		"2,Q,A,,hard,":         `line 4, column "Elo": "hard" is not a number`,
		"2,Q,A,,9000,":         "line 4: the rating is 9000",
		"2,Q,a|b,,,":           "line 4: the card would be misgraded",
		"2,Q {{a}},b,,,":       "line 4, column \"Question\": it has a {{blank}} of its own",
		"1,Q,A,,,":             `line 4: line 2 has the id "1" too`,
		"2,Q,A,a\u0007,,":      "line 4: \"a\\a\" has space at an end, or a control character",
		"2,Q,A,,,missing.png":  `line 4: the media file "missing.png": there is no such file`,
		"2,Q,A,,,course.go":    "neither a picture nor a sound",
		"2,Q,A,,,https://a/b":  "nothing is downloaded",
		"2,Q,A,,,../../go.mod": "outside the allowed folders",
		"2,1,5 + 1,2,5,,,x":    "line 4 has 8 cells",
	} {
		c.refuses("import_course", `{"content":`+jsondoc.Of("Id,Question,Answer,Tags,Elo,Media\n1,\"Two\nlines\",A,t,900,\n"+row)+`}`, "nothing was imported", message)
	}
	want(t, c.read("tags://all"), "total", "0")
	want(t, c.call("import_course", `{"content":"Question,Answer\nQ,a|b","confirm":true}`), "added", "1", "warnings.#", "1")
}

func TestLoadingASheetAgain(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		load := func(sheet string, counts string, more ...string) {
			t.Helper()
			want(t, c.call("import_course", `{"content":%s`+strings.Join(more, "")+`}`, sheet), "[added,replaced,unchanged,kept]", counts)
		}
		const plain = "Question,Answer,Tags\none,1,a\ntwo,2,a\none,1,b\n"
		load(plain, "[2,0,0,0]")
		load(plain, "[0,0,2,0]")
		want(t, c.read("tags://b"), "cardCount", "1")
		one := c.read("tags://b").Get("cardIds.0").Str
		c.call("update_card", `{"cardId":%s,"data":{"Input":"one {{uno}}"}}`, one)
		load(plain, "[0,0,1,1]")
		load(plain, "[0,1,1,0]", `,"overwrite":true`)

		// Ids that are added later find their cards by content, and from then on by id.
		load("Id,Question,Answer,Tags,Elo\n1,one,1,\"a,b\",1000\n2,two,2,a,1000\n3,three,4,a,1000", "[1,0,2,0]")
		c.call("tag_card", `{"cardId":%s,"action":"add","tags":["mine"]}`, one)
		const corrected = "Id,Question,Answer,Tags,Elo\n1,One,1,a,1000\n2,two,2,c,1100\n3,three,3,a,1000"
		load(corrected, "[0,2,0,1]")
		want(t, c.read("cards://"+one), "data.0.data", `"One {{1}}"`, "tags", `["a","b","mine"]`)
		want(t, c.read("cards://elo/1100-1100"), "cards.#.tags", `[["c"]]`)
		load(corrected, "[0,1,2,0]", `,"overwrite":true`)
		load(corrected, "[0,0,3,0]")

		c.refuses("import_course", `{"content":"Id,Question,Answer\n1,dog,perro\n2,cat,gato\n3,hen,gallina"}`, "another sheet that uses the same ids")
		if got := c.texts(); got != "One {{1}} ¶ three {{3}} ¶ two {{2}}" {
			t.Errorf("the cards are %s", got)
		}
	})
}

func TestCorrectedSheetKeepsWhatLearnersRated(t *testing.T) {
	db := newDatabase(t)
	c := start(t, "--couchdb", db.url())
	c.call("import_course", `{"content":"id,question,answer,elo\n1,Q,wrong,900"}`)
	db.put("c-1", jsondoc.With(db.do(http.MethodGet, "/c-1", "").Raw, "elo", `{"global":{"score":940,"count":3},"tags":{},"misc":{}}`))
	want(t, c.call("import_course", `{"content":"id,question,answer,elo\n1,Q,right,900"}`), "replaced", "1", "kept", "0")
	want(t, c.read("cards://c-1"), "data.0.data", `"Q {{right}}"`, "elo", "940")
}

func TestInterruptedSheetIsSafeToRepeat(t *testing.T) {
	const arguments = `{"content":"Question,Answer,Tags\none,1,a\ntwo,2,a"}`
	for n := int32(1); n <= 5; n++ {
		db := newDatabase(t)
		start(t, "--couchdb", db.failing(n, true)).refuses("import_course", arguments, "safe to repeat")
		c := start(t, "--couchdb", db.url())
		c.call("import_course", arguments)
		want(t, db.do(http.MethodGet, "", ""), "doc_count", "6")
		want(t, db.do(http.MethodGet, "/TAG-a", ""), "taggedCards.#", "2")
	}
}

const picture, sound = "\x89PNG\r\n\x1a\n\x00\xff a cat", "ID3\x00\xfe miaow"

func (c client) importCat() (dir string) {
	dir = writeFiles(c.t, "cat.png", picture, "media/cat.mp3", sound, "dog.png", picture+"?",
		"cards.csv", "Id,Question,Answer,Picture,Sound\ncat,What is it?,cat,cat.png,cat.mp3\nsame,What is it?,cat,dog.png,\n")
	want(c.t, c.call("import_course", `{"path":%s}`, filepath.Join(dir, "cards.csv")), "added", "2")
	return dir
}

func (c client) wantCat() (export string) {
	c.t.Helper()
	export = filepath.Join(c.t.TempDir(), "site")
	want(c.t, c.call("export_course", `{"path":%s}`, export), "media", "3")
	if got := readFile(c.t, export, "attachments/dd-cat/image-1.png") + readFile(c.t, export, "attachments/dd-cat/audio-1.mp3"); got != picture+sound {
		c.t.Errorf("the media are %q", got)
	}
	return export
}

func TestMediaStayWithTheirCards(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		sheet := filepath.Join(c.importCat(), "cards.csv")
		want(t, c.call("import_course", `{"path":%s}`, sheet), "unchanged", "2")
		c.call("update_card", `{"cardId":"c-cat","data":{"Input":"Who says this? {{cat}}"}}`)
		export := c.wantCat()
		want(t, c.call("import_course", `{"path":%s}`, export), "replaced", "0", "kept", "0")

		for _, way := range []string{
			`{"path":` + jsondoc.Of(export) + `}`, c.call("export_course", "{}").Get("{documents}").Raw, c.call("export_course", `{"format":"csv"}`).Get("{content}").Raw,
		} {
			other := start(t, newCourse(t)...)
			other.call("import_course", strings.ReplaceAll(way, "%", "%%"))
			other.wantCat()
		}

		if err := os.WriteFile(filepath.Join(filepath.Dir(sheet), "dog.png"), []byte(picture+"!"), 0o600); err != nil {
			t.Fatal(err)
		}
		want(t, c.call("import_course", `{"path":%s}`, sheet), "replaced", "1", "kept", "1")
		wantText(t, c.document("dd-same"), base64.StdEncoding.EncodeToString([]byte(picture+"!")))
	})
}

func TestSameInlineAttachmentIsNotWrittenAgain(t *testing.T) {
	onEveryStore(t, func(t *testing.T, newCourse backend) {
		c := start(t, newCourse(t)...)
		const note = `{"documents":[{"_id":"a/../b","docType":"DISPLAYABLE_DATA","_attachments":{"read me?":{"content_type":"text/plain","data":%s}}}]}`
		c.call("import_course", note, []byte("one"))
		want(t, c.call("import_course", note, []byte("one")), "unchanged", "1")
		want(t, c.call("import_course", note, []byte("two")), "replaced", "1")
		export := filepath.Join(t.TempDir(), "site")
		c.call("export_course", `{"path":%s}`, export)
		if files, _ := filepath.Glob(filepath.Join(export, "attachments/*/*.txt")); len(files) != 1 || readFile(t, files[0]) != "two" {
			t.Errorf("the export has %s", files)
		}
		c.refuses("import_course", fmt.Sprintf(note, `"not base64"`), "base64")
	})
}

func TestBackupHasMediaWhateverTheFlags(t *testing.T) {
	binary, from, to := runtimetest.Build(t, "github.com/tenon/tenon/cmd/tenon"), storetest.SQLite(t).Args(), storetest.SQLite(t).Args()
	start(t, append(from, "--course", "pets")...).importCat()
	backup := filepath.Join(t.TempDir(), "b")
	// The address is one of the test's own, which a backup has no reason to call.
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("CouchDB was called") }))
	defer elsewhere.Close()
	for _, command := range [][]string{append(from, "backup"), append(to, "restore")} {
		said, err := exec.Command(binary, append(command, backup, "--course", "x", "--couchdb", strings.Replace(elsewhere.URL, "//", "//ann:hunter2@", 1))...).CombinedOutput()
		if err != nil || strings.Contains(string(said), "hunter2") {
			t.Fatalf("%s: %s, %v", command, said, err)
		}
		if command[len(command)-1] == "backup" {
			wantText(t, string(said), "coursedb-x")
		}
	}
	start(t, append(to, "--course", "pets")...).wantCat()
}
