package endtoend

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

const picture = "\x89PNG\r\n\x1a\n\xff\xfe"

// replies are a mock's, by path: the body, then headers and their values.
var replies = map[string][]string{
	"/paged":     {"[{}]", "Link", "<next>"},
	"/created":   {"", "Location", "/things/77"},
	"/png":       {picture, "Content-Type", "image/png"},
	"/drift":     {picture, "Content-Type", "image/png"},
	"/latin1":    {"Jos\xe9", "Content-Type", "text/csv; charset=iso-8859-1"},
	"/nulls":     {`{"state":null,"owner":null}`},
	"/badformat": {`{"homepage":"","at":"2026-01-02 03:04:05"}`},
	"/orders/1":  {"{}", "Link", "<next>"},

	"/v1/shops/main/orders": {`[{"id":"7","item":"tea"}]`},
}

// mockAPI returns its address, and each request that it gets, with its escapes undone.
func mockAPI(t *testing.T) (string, chan string) {
	requests := make(chan string, 10)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		rest, _ := url.QueryUnescape(fmt.Sprintf("?%s %s%s %s", r.URL.RawQuery, r.Header.Get("X-Api-Key"), r.Header.Get("Authorization"), body))
		requests <- r.Method + " " + r.URL.EscapedPath() + rest
		if reply := replies[r.URL.Path]; reply != nil {
			if len(reply) > 1 {
				w.Header().Set(reply[1], reply[2])
			}
			_, _ = io.WriteString(w, reply[0])
		}
	}))
	t.Cleanup(api.Close)
	return api.URL, requests
}

// expect calls a tool on the command line. With no request, the API must see none.
func (p project) expect(binary string, requests chan string, tool, arguments, request, result string) {
	p.Helper()
	out, _ := exec.CommandContext(p.Context(), binary, "call", "--data", p.TempDir(), tool, arguments).CombinedOutput() // a failure is in the text
	sent := ""
	if len(requests) > 0 {
		sent = <-requests
	}
	if got := strings.Join(strings.Fields(string(out)), ""); !strings.Contains(got, strings.ReplaceAll(result, " ", "")) || !strings.Contains(sent, request) || (request == "") != (sent == "") {
		p.Errorf("%s %s\nsent %q\nwant %q\n got %s\nwant %s", tool, arguments, sent, request, out, result)
	}
}

func TestAwkwardAPIs(t *testing.T) {
	p := newProject(t)
	address, requests := mockAPI(t)
	archive, err := txtar.ParseFile("testdata/apis.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		p.write(file.Name, strings.NewReplacer("http://127.0.0.1:18411", address, "http://127.0.0.1:18412", address+"/other", "127.0.0.1:18411", address[len("http://"):]).Replace(string(file.Data)))
	}
	p.write("spec/tenon.yaml", "name: try\ntoolsets: [hello, shop]\n")
	for _, file := range archive.Files {
		if name := path.Base(file.Name); name == "openapi.yaml" || name == "swagger.yaml" {
			p.tenongen("import", filepath.Join(p.dir, file.Name), "--toolset", path.Dir(file.Name))
		}
	}
	p.tenongen("lint")
	p.tenongen("generate")
	t.Setenv("CREDENTIAL_AS_ARGUMENT_KEY", "k1")
	t.Setenv("SHOP_KEY", "shell-key")
	binary := p.build()
	for _, c := range [][4]string{
		{"get_me", `{}`, "GET /me? k1", `{"status":200}`},
		{
			"create_customer", `{"body":{"name":"Ada","metadata":{"name":"vip"},"items":[{"price":"p1"},{"price":"p2"}],"tags":["a","b"]}}`,
			"name=Ada&metadata[name]=vip&items[0][price]=p1&items[1][price]=p2&tags=a,b", "200",
		},
		{"create_pet", `{"body":{"name":"x"}}`, `POST /pets?  {"name":"x"}`, "200"},
		{"put_pet", `{"body":{}}`, "", "/body/name: is required"},
		{"list_owners", `{}`, "GET /owners", "200"},
		{"get_file", `{"path":"docs/a b.md"}`, "GET /files/docs/a%20b.md?", "200"},
		{"get_file", `{"path":""}`, "GET /files/?", "200"},
		{"upload_avatar", `{"body":{"file":{"base64":"aGk=","filename":"me.png"}}}`, "filename=\"me.png\"\r\nContent-Type: image/png\r\n\r\nhi\r\n", "200"},
		{"upload_avatar", `{"body":{"options":{"crop":true}}}`, "Content-Type: application/json\r\n\r\n{\"crop\":true}", "200"},
		{"upload_avatar", `{"body":{"file":{"path":` + fmt.Sprintf("%q", filepath.Join(p.dir, "go.mod")) + `}}}`, "filename=\"go.mod\"", "200"},
		{"upload_asset", `{}`, "POST /other/assets", "200"},
		{
			"search", `{"expand":["a","b"],"where":{"age":3},"page_size":2,"filter":"x","amount":12345678901234567}`,
			`?expand[0]=a&expand[1]=b&where={"age":3}&page[size]=2&$filter=x&amount=12345678901234567 `, "200",
		},
		{"search", `{"amount":0.0000001}`, "?amount=0.0000001 ", "200"},
		{"list_paged", `{}`, "GET", `{"status":200,"headers":{"Link":"<next>"},"body":[{}]}`},
		{"create_thing", `{}`, "POST", `"Location":"/things/77"`},
		{"get_csv", `{}`, "GET", `"text":"José"`},
		{"get_nulls", `{}`, "GET", `"body":{"state":null,"owner":null}`},
		{"get_formats", `{}`, "GET", `"body":{"homepage":""`},
		{"list_pets", `{}`, "GET /pets", "200"},
		{"issues_list_for_repo", `{}`, "GET /issues", "200"},
		{"delete_order", `{"id":"1"}`, "DELETE /orders/1? Bearer shell-key", `"Link":"<next>"`},
	} {
		p.expect(binary, requests, c[0], c[1], c[2], c[3])
	}

	session := runtimetest.Spawn(t, binary)
	for _, tool := range []string{"get_picture", "get_drift"} {
		result, err := session.CallTool(t.Context(), tool, json.RawMessage("{}"))
		if err != nil || len(result.Content) == 0 || fmt.Sprint(result.Content[0]) != fmt.Sprint(runtime.Image{MIMEType: "image/png", Data: []byte(picture)}) {
			t.Fatalf("%s: got %v, %v", tool, result, err)
		}
		<-requests
	}

	p.write("spec/shop/tools/get_order.yaml", `{name: get_order, description: x, annotations: {readOnlyHint: true}, http: {method: GET, path: /orders/1}, input: {type: object}, examples: [{input: {}}]}`)
	p.tenongen("generate")
	if p.run("go", append(append([]string{"test"}, quickly...), "./cmd/...")...); len(requests) > 0 {
		t.Errorf("a generated test sent %s", <-requests)
	}
}

var (
	titledBlock  = regexp.MustCompile("(?s)```\\w+ title=\"([^\"]+)\"\n(.*?)```")
	consoleBlock = regexp.MustCompile("(?s)```console\n\\$ tenongen ([^\n]+)\n(.*?)```")
)

func TestTheHowToOnImportingWorks(t *testing.T) {
	data, err := os.ReadFile("../../../docs/howto/import-an-api.md")
	if err != nil {
		t.Fatal(err)
	}
	address, requests := mockAPI(t)
	page := strings.NewReplacer("example.com/shop", module, "https://api.example.com", address, "\r", "").Replace(string(data))
	p := newProject(t)
	t.Chdir(p.dir)
	for _, block := range titledBlock.FindAllStringSubmatch(page, -1) {
		p.write(block[1], block[2])
	}
	for _, block := range consoleBlock.FindAllStringSubmatch(page, -1) {
		got := p.tenongen(strings.Fields(block[1])...)
		for line := range strings.Lines(block[2]) {
			if !strings.Contains(got, line) {
				t.Errorf("%s does not print %s%s", block[1], line, got)
			}
		}
	}
	p.tenongen("generate")
	t.Setenv("ORDERS_KEY", "the-key")
	binary := p.build()
	p.expect(binary, requests, "list_orders", `{"page_size":2}`, "GET /v1/shops/main/orders?page[size]=2 the-key", `"body":[{"id":"7","item":"tea"}]`)
	p.expect(binary, requests, "list_orders", `{"shop":"theirs"}`, "", "/shop: is not a known field")
	p.expect(binary, requests, "orders_create", `{"body":{"item":"gold"}}`, "", "needs a person's approval")
	p.expect(binary, requests, "orders_create", `{"body":{"id":"1","item":"tea"}}`, `the-key {"item":"tea"}`, "/body/id cannot be set, and was not sent")
}
