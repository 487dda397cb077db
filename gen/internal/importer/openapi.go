package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/tree"
)

// api is an OpenAPI document being imported.
type api struct {
	*Toolset
	document *tree.Node
	// schemaFiles holds the file that each referenced schema became, by its reference.
	schemaFiles map[string]string
}

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}

// fallbackCredential lets a bearer token be sent to an API whose document names no way to sign in.
const fallbackCredential = "token"

func (t *Toolset) fromOpenAPI(document *tree.Node, selection Selection) error {
	if version := document.Get("openapi").Str(); !strings.HasPrefix(version, "3.") {
		return fmt.Errorf("this is OpenAPI %s; 3.0 and 3.1 can be imported", version)
	}
	a := api{Toolset: t, document: document, schemaFiles: map[string]string{}}
	a.manifest()
	choice, names, used := chooser{Selection: selection}, a.operationIDs(), map[string]bool{}
	for _, route := range document.Get("paths").Fields() {
		item := a.resolve(route.Value)
		for _, member := range item.Fields() {
			if !slices.Contains(methods, member.Key) || !strings.HasPrefix(route.Key, "/") {
				continue
			}
			id := nonEmpty(member.Value.Get("operationId")).Str()
			name := id
			if id == "" || used[id] {
				name = deriveName(member.Key, route.Key, names)
			}
			used[id] = true
			if !choice.picks(name, member.Value.Get("tags").Strings()) {
				continue
			}
			if id != "" && name != id {
				t.note(name, "an operation whose id another has is named after its method and path")
			}
			t.addTool(a.operation(name, strings.ToUpper(member.Key), route.Key, item, member.Value))
		}
	}
	if document.Get("webhooks") != nil {
		t.note("the document", "webhooks were left out")
	}
	return choice.unmatched()
}

func (a api) operationIDs() map[string]bool {
	ids := map[string]bool{}
	for _, route := range a.document.Get("paths").Fields() {
		for _, member := range a.resolve(route.Value).Fields() {
			ids[member.Value.Get("operationId").Str()] = true
		}
	}
	return ids
}

// deriveName names an operation that has no id of its own, within the length that model APIs take, and marks the name as taken.
func deriveName(method, route string, taken map[string]bool) string {
	const maxLength = 60
	words := strings.Split(goname.File(method+" "+route, "_"), "_")
	// A path's end says more than its start.
	for len(words) > 2 && len(strings.Join(words, "_")) > maxLength {
		words = slices.Delete(words, 1, 2)
	}
	stem := strings.Join(words, "_")
	name := stem
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s_%d", stem, n)
	}
	taken[name] = true
	return name
}

// resolve follows references to a path item, parameter, body or response. It is nil if one leads nowhere.
func (a api) resolve(node *tree.Node) *tree.Node {
	for hops := 0; node.Get("$ref") != nil; hops++ {
		ref := node.Get("$ref").Str()
		if node = a.lookUp(ref); node == nil || hops > 20 {
			a.note(ref, "a reference that leads outside the document, or nowhere, was left out")
			return nil
		}
	}
	return node
}

func (a api) manifest() {
	info, settings := a.document.Get("info"), tree.NewObject()
	if server := a.document.Get("servers").Child("0"); server != nil {
		address := server.Get("url").Str()
		for _, variable := range server.Get("variables").Fields() {
			address = strings.ReplaceAll(address, "{"+variable.Key+"}", variable.Value.Get("default").Str())
		}
		settings.Set("baseUrl", tree.NewString(address))
	}
	credentials := tree.NewArray()
	for _, scheme := range a.document.Get("components").Get("securitySchemes").Fields() {
		if credential := a.credential(scheme.Key, a.resolve(scheme.Value)); credential != nil {
			credentials.Items = append(credentials.Items, credential)
		}
	}
	if len(credentials.Items) == 0 {
		credentials.Items = append(credentials.Items, tree.NewObject().Set("name", tree.NewString(fallbackCredential)).Set("in", tree.NewString("bearer")))
	}
	summary, _, _ := strings.Cut(strings.TrimSpace(textOr(nonEmpty(info.Get("summary"), info.Get("description")), "Calls an HTTP API.").Text), "\n\n")
	// The API checks its own formats.
	a.files[manifestFile] = tree.NewObject().Set("title", textOr(info.Get("title"), a.name)).Set("description", tree.NewString(summary)).
		Set("formats", tree.NewString("annotate")).Set("api", settings.Set("credentials", credentials))
}

func (a api) credential(name string, scheme *tree.Node) *tree.Node {
	credential := tree.NewObject().Set("name", tree.NewString(name))
	kind, method := scheme.Get("type").Str(), strings.ToLower(scheme.Get("scheme").Str())
	switch {
	case kind == "apiKey" && slices.Contains([]string{"header", "query", "cookie"}, scheme.Get("in").Str()):
		return credential.Set("in", scheme.Get("in")).Set("key", textOr(scheme.Get("name"), name))
	case kind == "http" && (method == "basic" || method == "bearer"):
		return credential.Set("in", tree.NewString(method))
	case kind == "oauth2" || kind == "openIdConnect":
		a.note(name, "no sign-in flow is run, so give an access token")
		return credential.Set("in", tree.NewString("bearer"))
	}
	a.note(name, "a security scheme of the type %s %s was left out", kind, method)
	return nil
}

// security lists the credentials that an operation sends: those that it or the document names, or else all.
func (a api) security(operation *tree.Node) []string {
	var declared, wanted []string
	for _, credential := range a.files[manifestFile].Get("api").Get("credentials").Items {
		declared = append(declared, credential.Get("name").Text)
	}
	requirements := cmp.Or(operation.Get("security"), a.document.Get("security"))
	if requirements == nil {
		return declared
	}
	for _, requirement := range requirements.Items {
		wanted = append(wanted, requirement.Keys()...)
	}
	return slices.DeleteFunc(declared, func(name string) bool { return !slices.Contains(wanted, name) })
}

func (a api) operation(name, method, route string, item, operation *tree.Node) *tree.Node {
	for _, key := range []string{"callbacks", "servers"} {
		if operation.Get(key) != nil || item.Get(key) != nil {
			a.note(name, "an operation's own %s were left out", key)
		}
	}
	var paragraphs []string
	for _, text := range []*tree.Node{operation.Get("summary"), operation.Get("description")} {
		if nonEmpty(text) != nil {
			paragraphs = append(paragraphs, strings.TrimSpace(text.Text))
		}
	}
	description := cmp.Or(strings.Join(slices.Compact(paragraphs), "\n\n"), method+" "+route)
	if operation.Get("deprecated").True() {
		description = "Deprecated. " + description
	}
	reads := slices.Contains([]string{"GET", "HEAD", "OPTIONS", "TRACE"}, method)
	annotations := tree.NewObject().Set(hints[0], tree.NewBool(reads)).Set(hints[1], tree.NewBool(!reads)).
		Set(hints[2], tree.NewBool(reads || method == "PUT" || method == "DELETE")).Set(hints[3], tree.NewBool(true))

	r := request{api: a, tool: name, properties: tree.NewObject(), http: tree.NewObject().Set("method", tree.NewString(method)).Set("path", tree.NewString(route))}
	r.parameters(route, slices.Concat(item.Get("parameters").Elements(), operation.Get("parameters").Elements()))
	r.body(a.resolve(operation.Get("requestBody")))
	if credentials := a.security(operation); len(credentials) > 0 {
		r.http.Set("credentials", tree.NewStrings(credentials...))
	}
	input, output := r.input(), a.output(name, operation.Get("responses"))
	a.relax(name, input, "readOnly", map[*tree.Node]bool{})
	a.relax(name, output, "writeOnly", map[*tree.Node]bool{})
	return tree.NewObject().Set("name", tree.NewString(name)).Set("description", tree.NewString(description)).Set("annotations", annotations).
		Set("http", r.http).Set("input", input).Set("output", output)
}

// output has room for any response, since an API does not always answer as it says.
func (a api) output(tool string, responses *tree.Node) *tree.Node {
	success := "default"
	if slices.ContainsFunc(responses.Keys(), func(status string) bool { return strings.HasPrefix(status, "2") }) {
		success = "2"
	}
	var bodies []*tree.Node
	for _, response := range responses.Fields() {
		if _, media := mediaType(a.resolve(response.Value).Get("content"), "json"); strings.HasPrefix(response.Key, success) && media.Get("schema") != nil {
			body := a.schema(tool, media.Get("schema"), "../schemas/")
			if !slices.ContainsFunc(bodies, func(other *tree.Node) bool { return tree.Equal(other, body) }) {
				bodies = append(bodies, body)
			}
		}
	}
	body := tree.NewObject()
	if len(bodies) == 1 {
		body = bodies[0]
	} else if len(bodies) > 1 {
		body.Set("anyOf", tree.NewArray(bodies...))
	}
	described := func(s *tree.Node, text string) *tree.Node { return s.Set("description", tree.NewString(text)) }
	return typed("object").Set("required", tree.NewStrings("status")).Set("properties", tree.NewObject().
		Set("status", described(typed("integer"), "The HTTP status.")).
		Set("body", body).
		Set("text", described(typed("string"), "The response, if it is not the JSON that body describes.")).
		Set("warnings", typed("array").Set("items", typed("string"))))
}

// mediaType returns the first of a body's forms whose name has one of the words, taking the words in order.
func mediaType(content *tree.Node, words ...string) (string, *tree.Node) {
	for _, word := range words {
		for _, member := range content.Fields() {
			if strings.Contains(member.Key, word) {
				return member.Key, member.Value
			}
			if member.Key == "*/*" && word == "json" {
				return "application/json", member.Value
			}
		}
	}
	return "", nil
}
