package endtoend

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"

	"github.com/tenon/tenon/gen/internal/ir"
	spec "github.com/tenon/tenon/gen/internal/project"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/conformance"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

// judge has kin-openapi, which the sender does not use, hold requests against the document that they were imported from.
type judge struct {
	document *openapi3.T
	requests chan *http.Request
}

// judgeRequests calls every tool of each toolset with seeded arguments. Documents are by toolset.
func (p project) judgeRequests(binary string, documents map[string]string) {
	model, err := spec.Load(p.dir)
	if err != nil {
		p.Fatal(err)
	}
	requests := make(chan *http.Request, 1)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r = r.Clone(p.Context())
		r.Body = io.NopCloser(bytes.NewReader(body))
		requests <- r
		w.WriteHeader(http.StatusNoContent)
	}))
	defer api.Close()
	for _, toolset := range model.Toolsets {
		for _, server := range toolset.API.Servers {
			p.Setenv(server.Variable, api.URL)
		}
		for _, credential := range toolset.API.Credentials {
			p.Setenv(credential.Variable, "the-secret")
		}
	}
	session := runtimetest.Spawn(p.T, binary, "--strict")
	for _, toolset := range model.Toolsets {
		if documents[toolset.Folder] == "" {
			continue
		}
		loader := openapi3.NewLoader()
		document, err := loader.LoadFromFile(documents[toolset.Folder])
		if err != nil {
			p.Fatal(err)
		}
		judged, operations := 0, 0
		for _, tool := range toolset.Tools {
			judged += judge{document, requests}.tool(p.T, session, tool)
		}
		for _, item := range document.Paths.Map() {
			operations += len(item.Operations())
		}
		if p.Logf("%s: %d requests of %d tools were judged", toolset.Folder, judged, len(toolset.Tools)); operations != len(toolset.Tools) {
			p.Errorf("%s has %d tools for %d operations", toolset.Folder, len(toolset.Tools), operations)
		}
	}
}

// tool returns how many requests it judged.
func (j judge) tool(t *testing.T, session *runtimetest.Session, tool *ir.Tool) (judged int) {
	const wanted, tries = 5, 200
	input := tool.AdvertisedInput.Clone()
	input.Get("properties").Delete("response_offset")
	input.Walk(func(s *tree.Node) {
		if s.Get("anyOf").Child("1").Get("properties").Get("base64") != nil {
			*s = *parse(t, []byte(`{"enum": [{"text": "hi"}, {"text": "hi", "filename": "a b.txt"}]}`))
		}
	})
	var refusal error
	for seed := uint64(0); seed < tries && judged < wanted; seed++ {
		arguments := conformance.Sample(input.JSON(), seed)
		if _, refusal = session.CallTool(t.Context(), tool.Name, arguments); len(j.requests) == 0 {
			continue
		}
		judged++
		request := <-j.requests
		if err := cmp.Or(refusal, j.check(tool, request, arguments)); err != nil {
			t.Errorf("%s %.600s\nsent %.300s\n%.600v", tool.Name, arguments, request.URL, err)
			break
		}
	}
	if judged == 0 {
		t.Errorf("%s sent nothing: %.600v", tool.Name, refusal)
	}
	return judged
}

var pathVariable = regexp.MustCompile(`\\\{([^{}]*)\\\}`)

func (j judge) check(tool *ir.Tool, r *http.Request, arguments json.RawMessage) error {
	item := j.document.Paths.Value(tool.Request.Path)
	route, _, _ := strings.Cut(tool.Request.Path, "?")
	template := regexp.QuoteMeta(route)
	values := regexp.MustCompile("^" + pathVariable.ReplaceAllString(template, "([^/]*)") + "$").FindStringSubmatch(r.URL.EscapedPath())
	if values == nil || item == nil || item.GetOperation(r.Method) == nil {
		return fmt.Errorf("%s is no operation of %s", r.Method, tool.Request.Path)
	}
	parameters := map[string]string{}
	for i, name := range pathVariable.FindAllStringSubmatch(template, -1) {
		parameters[strings.ReplaceAll(name[1], `\`, "")], _ = url.PathUnescape(values[i+1])
	}
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	err := openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
		Request: r, PathParams: parameters,
		Route:   &routers.Route{Spec: j.document, Path: tool.Request.Path, PathItem: item, Method: r.Method, Operation: item.GetOperation(r.Method)},
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc, SkipSettingDefaults: true},
	})
	return cmp.Or(err, allArrived(r, string(body), arguments))
}

var plainWord = regexp.MustCompile(`[A-Za-z0-9]+`)

// allArrived finds an optional argument that was lost on the way, which a validator would pass.
func allArrived(r *http.Request, body string, arguments json.RawMessage) (err error) {
	sent := fmt.Sprint(r.URL, r.Header, body)
	given, _ := tree.ParseJSON("arguments", arguments)
	given.Walk(func(value *tree.Node) {
		if slices.ContainsFunc(plainWord.FindAllString(value.Str(), -1), func(word string) bool { return !strings.Contains(sent, word) }) {
			err = fmt.Errorf("%s is not in the request", value.JSON())
		}
	})
	return err
}

// TestADocumentOfYourOwn judges the document that TENON_TEST_OPENAPI names. The judge reads
// only OpenAPI 3 in one file, so TENON_TEST_OPENAPI_BUNDLED may name such a form of it.
func TestADocumentOfYourOwn(t *testing.T) {
	document := os.Getenv("TENON_TEST_OPENAPI")
	if document == "" {
		t.Skip("TENON_TEST_OPENAPI is not set")
	}
	p := newProject(t)
	p.tenongen("import", document, "--toolset", "api")
	p.tenongen("lint")
	p.tenongen("generate")
	p.judgeRequests(p.build(), map[string]string{"api": filepath.Clean(cmp.Or(os.Getenv("TENON_TEST_OPENAPI_BUNDLED"), document))})
}
