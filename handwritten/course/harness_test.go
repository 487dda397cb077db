package course_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.uber.org/goleak"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
	catalogue "github.com/tenon/tenon/generated/content"
	"github.com/tenon/tenon/handwritten/course"
	"github.com/tenon/tenon/handwritten/course/internal/jsondoc"
	"github.com/tenon/tenon/handwritten/course/internal/seed"
	"github.com/tenon/tenon/handwritten/internal/store/storetest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var server = runtime.Server{Catalog: catalogue.Server, Modules: map[string]runtime.Constructor{"course": course.New}}

// backend returns the flags that select a new course, which has only the fill-in shape.
type backend func(t testing.TB) []string

// onEveryStore runs a test of the contract that all stores keep.
func onEveryStore(t *testing.T, test func(t *testing.T, newCourse backend)) {
	storetest.Run(t, func(t *testing.T, db storetest.Database) {
		test(t, func(testing.TB) []string { return append(db.Args(), "--course", newID()) })
	})
	t.Run("couchdb", func(t *testing.T) {
		storetest.Setting(t, "TENON_TEST_COUCHDB")
		test(t, func(t testing.TB) []string { return []string{"--couchdb", newDatabase(t).url()} })
	})
}

func newID() string { return "t" + strings.ToLower(rand.Text()) }

type client struct {
	*runtimetest.Session
	t testing.TB
}

func start(t testing.TB, flags ...string) client {
	return client{runtimetest.Start(t, server, append(slices.Clip(flags), "--allow-dir", filepath.Dir(t.TempDir()))...), t}
}

// try calls a tool. The values are put into the arguments as JSON.
func (c client) try(tool, arguments string, values ...any) (gjson.Result, error) {
	texts := make([]any, len(values))
	for i, value := range values {
		texts[i] = jsondoc.Of(value)
	}
	result, err := c.CallTool(c.t.Context(), tool, json.RawMessage(jsondoc.Compact(fmt.Sprintf(arguments, texts...))))
	return gjson.ParseBytes(result.Structured), err
}

func (c client) call(tool, arguments string, values ...any) gjson.Result {
	c.t.Helper()
	result, err := c.try(tool, arguments, values...)
	if err != nil {
		c.t.Fatalf("%s: %v", tool, err)
	}
	return result
}

func (c client) refuses(tool, arguments string, parts ...string) {
	c.t.Helper()
	result, err := c.try(tool, "%s", json.RawMessage(arguments))
	if err == nil {
		c.t.Fatalf("%s took %s, and gave %s", tool, arguments, result.Raw)
	}
	wantText(c.t, err.Error(), parts...)
}

func (c client) read(uri string) gjson.Result {
	c.t.Helper()
	contents, err := c.ReadResource(c.t.Context(), uri)
	if err != nil {
		c.t.Fatalf("%s: %v", uri, err)
	}
	return gjson.Parse(contents.Text)
}

func (c client) newCard(text string, tags ...string) string {
	c.t.Helper()
	return c.call("create_card", `{"datashape":"default.datashape.Blanks","data":{"Input":%s},"tags":%s}`, text, append([]string{}, tags...)).Get("cardId").Str
}

func (c client) newStrategy(name, class, config string) gjson.Result {
	c.t.Helper()
	return c.call("create_strategy", `{"name":%s,"description":"","implementingClass":%s,"serializedData":%s,"confirm":true}`, name, class, config)
}

// want compares a result with pairs of a gjson path and the JSON expected there; "" is absence.
func want(t testing.TB, got gjson.Result, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if found := got.Get(pair[0]).Raw; !jsondoc.Equal(found, pair[1]) {
			t.Errorf("%s is %s, want %s, in %.1500s", pair[0], found, pair[1], got.Raw)
		}
	}
}

func wantText(t testing.TB, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("got %s\nwant it to say %s", got, part)
		}
	}
}

// writeFiles makes a folder of files, given pairs of a name and its content.
func writeFiles(t testing.TB, pairs ...string) (dir string) {
	dir = t.TempDir()
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(dir, pair[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func readFile(t testing.TB, parts ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// texts returns the texts of the course's cards, in order.
func (c client) texts() string {
	return strings.Join(slices.Sorted(slices.Values(jsondoc.Strings(c.read("cards://all?limit=1000").Get("cards.#.data.0.data")))), " ¶ ")
}

func warnings(result gjson.Result) string {
	return strings.Join(jsondoc.Strings(result.Get("warnings")), "\n")
}

// database is one on the test CouchDB, dropped when its test ends.
type database struct {
	t            testing.TB
	server, name string
}

func newDatabase(t testing.TB) database {
	id := newID()
	db := createDatabase(t, "coursedb-"+id)
	db.put("CourseConfig", seed.For(id)[0].Body)
	return db
}

func createDatabase(t testing.TB, name string) database {
	db := database{t, storetest.Setting(t, "TENON_TEST_COUCHDB"), name}
	db.do(http.MethodPut, "?q=1&n=1", "")
	t.Cleanup(func() { db.do(http.MethodDelete, "", "") })
	return db
}

func (db database) url() string         { return db.server + "/" + db.name }
func (db database) put(id, body string) { db.do(http.MethodPut, "/"+id, body) }

func (db database) do(method, path, body string) gjson.Result {
	db.t.Helper()
	request, err := http.NewRequest(method, db.url()+path, strings.NewReader(body))
	if err != nil {
		db.t.Fatal(err)
	}
	request.Close = true
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		db.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusBadRequest {
		db.t.Fatalf("%s %s%s: %s %v", method, db.name, path, answer, err)
	}
	return gjson.ParseBytes(answer)
}
