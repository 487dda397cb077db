package endtoend

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon/tenon/gen/internal/tree"
)

func parse(t *testing.T, text []byte) *tree.Node {
	t.Helper()
	node, err := tree.ParseJSON("text", text)
	if err != nil {
		t.Fatal(err)
	}
	return node
}

// essence drops what serving may change with no effect: the dialect's name, and an empty list of properties.
func essence(schema *tree.Node) *tree.Node {
	if schema == nil {
		return nil
	}
	schema = schema.Clone()
	schema.Delete("$schema")
	if len(schema.Get("properties").Fields()) == 0 {
		schema.Delete("properties")
	}
	return schema
}

func TestPublicDocumentsImportAndServe(t *testing.T) {
	lists, _ := filepath.Glob(sharedData(t, "tool-lists") + "/*.json")
	apis, _ := filepath.Glob(sharedData(t, "openapi") + "/*.[jy]*")
	p := newProject(t)
	name := func(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }
	for _, file := range lists {
		p.tenongen("import", file, "--toolset", name(file))
	}
	api, documents := newStandIn(t), map[string]string{}
	for _, file := range append(apis, "testdata/wire.yaml") {
		p.importFor(api, file, name(file))
		documents[name(file)] = file
	}
	p.tenongen("lint")
	p.tenongen("generate")
	binary := p.build()
	listing := parse(t, []byte(p.run(binary, "tools", "--json")))
	served := map[string]*tree.Node{}
	for _, tool := range listing.Get("tools").Elements() {
		served[tool.Get("name").Text] = tool
	}
	if want := 1 + 227 + 60 + 100 + 44; len(served) != want {
		t.Errorf("%d tools are served, want %d", len(served), want)
	}
	for _, file := range lists {
		data, _ := os.ReadFile(file)
		for _, want := range parse(t, data).Get("tools").Items {
			got := served[want.Get("name").Text]
			for _, key := range []string{"inputSchema", "outputSchema"} {
				if !tree.Equal(essence(got.Get(key)), essence(want.Get(key))) {
					t.Errorf("the %s of %s\n got: %s\nwant: %s", key, want.Get("name").Text, got.Get(key).JSON(), want.Get(key).JSON())
				}
			}
		}
	}

	p.judgeRequests(api, binary, documents)
}

type exchange struct {
	tool, arguments string
	// status and reply are the API's answer.
	status int
	reply  string
	// request and result are what the API and the caller must see.
	request, result string
}

var exchanges = []exchange{
	{
		tool: "getPet", arguments: `{"id":"a/b c","id_query":7,"tags":["x","y"],"fields":["a","b"],"X-Trace":"t1"}`,
		status: 200, reply: `{"kind":"cat","name":null,"kittens":[{"kind":"dog"}]}`,
		request: `GET /v1/pets/a%2Fb%20c?id=7&tags=x&tags=y&fields=a,b [Bearer s3cret] [t1] `,
		result:  `{"status":200,"body":{"kind":"cat","name":null,"kittens":[{"kind":"dog"}]}}`,
	},
	{tool: "getPet", arguments: `{"id":"1"}`, status: 200, reply: `{"kind":"fish"}`, request: "GET /v1/pets/1 ", result: `"text":"{\"kind\":\"fish\"}","warnings":["the response is not as`},
	{tool: "getPet", arguments: `{"id":"1"}`, status: 401, reply: `s3cret is wrong`, request: "GET", result: "GET /pets/{id} answered 401 Unauthorized: [PETS_BEARER] is wrong"},
	{tool: "getPet", arguments: `{"id":".."}`, result: `/id: ".." would change the request's path`},
	{tool: "getPet", arguments: `{"id":"1","X-Trace":"a\r\nEvil: 1"}`, result: "a header cannot hold a line break"},
	{tool: "post_pets", arguments: `{"body":{"kind":"dog"}}`, status: 204, request: `POST /v1/pets?key=k3y [] [] {"kind":"dog"}`, result: `{"status":204}`},
	{tool: "post_pets", arguments: `{"body":{"kind":"dgo"}}`, result: `/body/kind: found the string "dgo"; expected one of "cat", "dog"; did you mean "dog"?`},
	{tool: "login", arguments: `{"body":{"user":"a&b"}}`, status: 200, reply: "ok", request: "user=a%26b", result: `{"status":200,"text":"ok"}`},
	{tool: "upload", arguments: `{"body":{"photo":"aGk="}}`, status: 201, request: "filename=\"photo\"\r\nContent-Type: application/octet-stream\r\n\r\nhi\r\n", result: `{"status":201}`},
}

func TestImportedHandlersCallTheAPI(t *testing.T) {
	p := newProject(t)
	p.tenongen("import", "testdata/pets.yaml", "--toolset", "pets")
	notes := p.tenongen("import", "testdata/awkward.json", "--toolset", "awkward")
	for _, want := range []string{"look-around", "the keyword markdownDescription", "examples that break", "outside the spec"} {
		if !strings.Contains(notes, want) {
			t.Errorf("the import does not mention %q:\n%s", want, notes)
		}
	}
	p.tenongen("generate")
	p.run("go", append(append([]string{"test"}, quickly...), "./generated/pets", "./generated/awkward")...)

	answers, requests := make(chan exchange, 1), make(chan string, 1)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprintf("%s %s %v %v %s", r.Method, r.URL, r.Header["Authorization"], r.Header["X-Trace"], body)
		answer := <-answers
		w.WriteHeader(answer.status)
		_, _ = io.WriteString(w, answer.reply)
	}))
	defer api.Close()
	t.Setenv("PETS_BASE_URL", api.URL+"/v1/")
	t.Setenv("PETS_BEARER", "s3cret")
	t.Setenv("PETS_API_KEY", "k3y")
	binary := p.build()
	call := func(tool, arguments string) string {
		out, _ := exec.CommandContext(t.Context(), binary, "call", tool, arguments).CombinedOutput() // a failure is in the text
		var compact bytes.Buffer
		if json.Compact(&compact, out) == nil {
			return compact.String()
		}
		return string(out)
	}
	for _, e := range exchanges {
		if e.request != "" {
			answers <- e
		}
		if got := call(e.tool, e.arguments); !strings.Contains(got, e.result) {
			t.Fatalf("%s %s\n got: %s\nwant: %s", e.tool, e.arguments, got, e.result)
		}
		if e.request != "" {
			if got := <-requests; !strings.Contains(got, e.request) {
				t.Errorf("%s %s\nsent: %q\nwant: %q", e.tool, e.arguments, got, e.request)
			}
		}
	}
	for arguments, want := range map[string]string{
		`{"userId":1,"user_id":"a","root":{"children":[{"children":[]}]}}`: "not implemented",
		`{"root":{"children":[{"children":"x"}]}}`:                         "/root/children/0/children",
	} {
		if got := call("get-user", arguments); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", arguments, got, want)
		}
	}

	// A running server imports as its list does.
	again := newProject(t)
	if got := again.tenongen("import", "--toolset", "live", "--", binary, "serve", "--toolsets", "awkward", "--data", t.TempDir()); !strings.Contains(got, "imported 3 tools") {
		t.Errorf("got %s", got)
	}
	again.tenongen("generate")
}
