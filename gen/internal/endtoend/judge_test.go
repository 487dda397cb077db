package endtoend

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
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

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/ir"
	spec "github.com/tenon/tenon/gen/internal/project"
	"github.com/tenon/tenon/gen/internal/specfile"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/conformance"
	"github.com/tenon/tenon/gen/runtime/runtimetest"
)

// judge has kin-openapi, which the sender does not use, hold requests against the document that they were imported from.
type judge struct {
	document *openapi3.T
	requests chan *http.Request
}

// standIn takes the place of every imported API, and hands over each request that it gets.
type standIn struct {
	url      string
	requests chan *http.Request
}

func newStandIn(t *testing.T) standIn {
	requests := make(chan *http.Request, 1)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r = r.Clone(t.Context())
		r.Body = io.NopCloser(bytes.NewReader(body))
		requests <- r
		w.WriteHeader(http.StatusNoContent)
	}))
	t.Cleanup(api.Close)
	return standIn{api.URL, requests}
}

// importFor imports an API with the stand-in's address in place of each of its own, so
// that the server that is built knows no real host, and gives it a credential for everything.
func (p project) importFor(api standIn, document, toolset string) {
	p.tenongen("import", document, "--toolset", toolset)
	file := "spec/" + toolset + "/toolset.yaml"
	data, _ := os.ReadFile(filepath.Join(p.dir, file))
	manifest, err := specfile.Parse(file, data)
	if err != nil {
		p.Fatal(err)
	}
	manifest.Get("api").Set("baseUrl", tree.NewString(api.url)).Walk(func(node *tree.Node) {
		for _, address := range []*tree.Node{node.Get("url"), node.Get("tokenUrl")} {
			if address != nil {
				address.Text = api.url
			}
		}
	})
	p.write(file, specfile.YAML(manifest))
	p.write("handwritten/"+toolset+"/module.go", fmt.Sprintf(moduleWithHook, goname.Package(toolset), toolset))
}

const moduleWithHook = `package %s

import (
	"context"

	api "example.com/try/generated/%s"
	"github.com/tenon/tenon/gen/runtime"
	"github.com/tenon/tenon/gen/runtime/rest"
)

type handler struct{ api.API }

func New(*runtime.Host) (runtime.Module, error) {
	secret := func(context.Context, *runtime.Principal, string) (string, error) { return "the-secret", nil }
	return runtime.Module{Table: api.Bind(&handler{api.NewAPI(rest.WithCredentials(secret))})}, nil
}
`

// judgeRequests calls every tool of each toolset with seeded arguments. Documents are by toolset.
func (p project) judgeRequests(api standIn, binary string, documents map[string]string) {
	model, err := spec.Load(p.dir)
	if err != nil {
		p.Fatal(err)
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
		for _, item := range document.Paths.Map() {
			for _, operation := range item.Operations() {
				operations++
				// No request can meet a requirement whose scheme the document does not declare.
				for _, requirement := range *cmp.Or(operation.Security, &document.Security) {
					maps.DeleteFunc(requirement, func(scheme string, _ []string) bool { return document.Components.SecuritySchemes[scheme] == nil })
				}
			}
		}
		for _, tool := range toolset.Tools {
			judged += judge{document, api.requests}.tool(p.T, session, tool)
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
			if !errors.Is(refusal, runtime.CodeInvalidArguments) {
				t.Fatalf("%s %.600s sent nothing: %v", tool.Name, arguments, refusal)
			}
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
		Options: &openapi3filter.Options{AuthenticationFunc: carriesCredential, SkipSettingDefaults: true},
	})
	// OpenAPI 3.0.3 made it clear that a schema with no type takes null. The judge still says otherwise.
	if fault, ok := errors.AsType[*openapi3.SchemaError](err); ok && fault.SchemaField == "nullable" && fault.Schema.Type == nil {
		err = nil
	}
	return cmp.Or(err, allArrived(r, string(body), arguments))
}

func carriesCredential(_ context.Context, input *openapi3filter.AuthenticationInput) error {
	r, scheme := input.RequestValidationInput.Request, input.SecurityScheme
	carried := r.Header.Get(cmp.Or(scheme.Name, "Authorization"))
	if cookie, err := r.Cookie(scheme.Name); scheme.In == "cookie" && err == nil {
		carried = cookie.Value
	} else if scheme.In == "query" {
		carried = r.URL.Query().Get(scheme.Name)
	}
	if carried == "" {
		return errors.New("no credential")
	}
	return nil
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
	p, api := newProject(t), newStandIn(t)
	p.importFor(api, document, "own")
	p.tenongen("lint")
	p.tenongen("generate")
	p.judgeRequests(api, p.build(), map[string]string{"own": filepath.Clean(cmp.Or(os.Getenv("TENON_TEST_OPENAPI_BUNDLED"), document))})
}
