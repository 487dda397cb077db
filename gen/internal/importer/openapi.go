package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	v3 "github.com/pb33f/libopenapi/datamodel/high/v3"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/tree"
)

// api is an OpenAPI document being imported.
type api struct {
	*Toolset
	settings Settings
	document *tree.Node
	model    *v3.Document
	// schemas are those that the model's titles number, and copied counts the model's values.
	schemas []*tree.Node
	copied  int

	// targets and referents hold what each reference leads to, as the document has it and in the standard dialect.
	targets, referents map[string]*tree.Node
	deep               map[viewed]bool
	schemaFiles        map[viewed]string
	ownFiles           map[string]string
	outputLimit        int

	servers     []*server
	credentials []*credential
}

// operation is one that was chosen.
type operation struct {
	*v3.Operation
	item                *v3.PathItem
	name, method, route string
}

var methods = []string{"GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE"}

func (t *Toolset) fromOpenAPI(document *tree.Node, settings Settings) error {
	a := &api{
		Toolset: t, settings: settings, document: document, targets: map[string]*tree.Node{}, referents: map[string]*tree.Node{},
		deep: map[viewed]bool{}, schemaFiles: map[viewed]string{}, ownFiles: map[string]string{},
	}
	if err := a.read(settings.Overlays); err != nil {
		return err
	}
	operations, err := a.choose()
	if err != nil {
		return fmt.Errorf("%s: %w", document.Pos, err)
	}
	a.declareServer()
	a.declareCredentials()
	a.outputLimit = outputLimit(len(operations))
	// Outputs come first, so that theirs are the plain names where a schema goes both ways.
	replies, outputs := make([]responses, len(operations)), make([]*tree.Node, len(operations))
	for i, op := range operations {
		replies[i] = a.responsesOf(op.name, op.Operation)
		outputs[i] = a.output(op.name, replies[i])
	}
	for i, op := range operations {
		tool, err := a.tool(op, replies[i])
		if err != nil {
			return fmt.Errorf("%s %s: %w", op.method, op.route, err)
		}
		t.addTool(tool.Set("output", outputs[i]))
	}
	a.manifest()
	return nil
}

// choose returns the operations that the settings pick. All are named first, so that no name depends on the choice.
func (a *api) choose() ([]operation, error) {
	var all []operation
	for route, item := range a.model.Paths.PathItems.FromOldest() {
		if !strings.HasPrefix(route, "/") {
			a.note(route, "a path that does not start with / was given one")
			route = "/" + route
		}
		for method, op := range item.GetOperations().FromOldest() {
			if method = strings.ToUpper(method); slices.Contains(methods, method) {
				all = append(all, operation{Operation: op, item: item, method: method, route: route})
			} else {
				a.note(method+" "+route, "an operation whose method is not one of HTTP's usual ones was left out")
			}
		}
	}
	if err := nameTools(all); err != nil {
		return nil, err
	}
	choice := newChooser(a.settings)
	chosen := slices.DeleteFunc(all, func(op operation) bool {
		return !choice.picks(candidate{names: []string{op.name, op.OperationId}, tags: op.Tags, route: op.route, method: op.method}) ||
			cmp.Or(extension(op.Extensions, hideKey), extension(op.item.Extensions, hideKey)).True()
	})
	for _, op := range chosen {
		if op.OperationId != "" && op.name != op.OperationId && extension(op.Extensions, nameKey) == nil {
			a.note(op.name, "a tool was renamed, since model APIs refuse its operation's id, or another has it")
		}
	}
	return chosen, choice.unmatched()
}

func (a *api) manifest() {
	title, about := a.name, "Calls an HTTP API."
	if info := a.model.Info; info != nil {
		title, about = cmp.Or(strings.TrimSpace(info.Title), title), cmp.Or(strings.TrimSpace(info.Summary), strings.TrimSpace(info.Description), about)
	}
	about, _, _ = strings.Cut(about, "\n\n")
	// The API checks its own formats, and orders its own requests.
	a.files[manifestFile] = object("title", title, "description", about, "formats", "annotate", "state", "none").
		Set("api", a.serverSpec().Set("credentials", a.credentialSpec()))
}

func (a *api) tool(op operation, replies responses) (*tree.Node, error) {
	if op.Callbacks != nil && op.Callbacks.Len() > 0 {
		a.note(op.name, "callbacks were left out")
	}
	paragraphs := slices.DeleteFunc([]string{strings.TrimSpace(op.Summary), strings.TrimSpace(op.Description)}, func(text string) bool { return text == "" })
	description := cmp.Or(strings.Join(slices.Compact(paragraphs), "\n\n"), op.method+" "+op.route)
	if isSet(op.Deprecated) {
		description = "Deprecated. " + description
	}
	reads := slices.Contains([]string{"GET", "HEAD", "OPTIONS", "TRACE"}, op.method)
	annotations := tree.NewObject().Set(hints[0], tree.NewBool(reads)).Set(hints[1], tree.NewBool(!reads)).
		Set(hints[2], tree.NewBool(reads || op.method == "PUT" || op.method == "DELETE")).Set(hints[3], tree.NewBool(true))

	r := request{api: a, operation: op, tool: op.name, properties: tree.NewObject(), credentials: a.security(op)}
	http := object("method", op.method, "path", op.route, "server", a.serverOf(op))
	parameters, err := r.parameters()
	if err != nil {
		return nil, err
	}
	http.Set("parameters", parameters).Set("body", r.body()).Set("credentials", strs(r.credentials)).Set("response", r.response(replies))
	tool := object("name", op.name, "description", description)
	// A handler embeds the type of this name, which would hide the method.
	if goname.Exported(op.name) == "API" {
		tool.Set("goName", tree.NewString("CallAPI"))
	}
	return tool.Set("annotations", annotations).Set("http", http).Set("input", r.input()), nil
}
