package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/tree"
	"github.com/tenon/tenon/gen/runtime/rest"
)

func callsAPI(tool *ir.Tool) bool { return tool.Source.Get("http") != nil }

// envName joins words as the name of an environment variable.
func envName(words ...string) string {
	return strings.ToUpper(goname.File(strings.Join(words, " "), "_"))
}

// APIVariables describes the environment variables that a toolset's HTTP requests read, if it makes any.
func APIVariables(toolset string, manifest *tree.Node) []string {
	if manifest.Get("api") == nil {
		return nil
	}
	config := apiConfig(toolset, manifest)
	fallback := "default: " + cmp.Or(config.BaseURL, "none")
	if config.BaseURL != "" && !strings.Contains(config.BaseURL, "://") {
		fallback = "needed, since " + config.BaseURL + " is not a whole URL"
	}
	variables := []string{config.BaseURLVariable + ": the API's base URL (" + fallback + ")"}
	for _, credential := range config.Credentials {
		variables = append(variables, credential.Variable+": a credential ("+strings.TrimSpace(credential.In+" "+credential.Key)+")")
	}
	return variables
}

func apiConfig(toolset string, manifest *tree.Node) rest.Config {
	api := manifest.Get("api")
	config := rest.Config{BaseURL: api.Get("baseUrl").Str(), BaseURLVariable: envName(toolset, "base url")}
	for _, node := range api.Get("credentials").Elements() {
		name := node.Get("name").Str()
		config.Credentials = append(config.Credentials, rest.Credential{Name: name, Variable: envName(toolset, name), In: node.Get("in").Str(), Key: node.Get("key").Str()})
	}
	return config
}

func operation(node *tree.Node) rest.Operation {
	body := node.Get("body")
	op := rest.Operation{
		Method: node.Get("method").Str(), Path: node.Get("path").Str(), Credentials: node.Get("credentials").Strings(),
		Body: body.Get("argument").Str(), ContentType: body.Get("contentType").Str(), Files: body.Get("files").Strings(),
	}
	for _, p := range node.Get("parameters").Elements() {
		op.Parameters = append(op.Parameters, rest.Parameter{
			Name: p.Get("name").Str(), In: p.Get("in").Str(), Argument: cmp.Or(p.Get("argument"), p.Get("name")).Str(), Style: p.Get("style").Str(),
		})
	}
	return op
}

// api writes the handlers of the tools that the spec gives an HTTP request.
func (w *writer) api(t *ir.Toolset) {
	if !slices.ContainsFunc(t.Tools, callsAPI) {
		return
	}
	f := w.file("api_gen.go")
	declare(f, "API implements the tools that are HTTP requests. Embed it in a [Handler], and override any of them.",
		jen.Type().Id("API").Struct(goCode("client *").Qual(restPath, "Client")))
	declare(f, "NewAPI returns handlers that take the base URL and credentials from the environment.", jen.Func().Id("NewAPI() API").Block(
		jen.Return(goCode("API").Values(keyed("client", jen.Qual(restPath, "NewClient").Call(literal(apiConfig(t.Folder, t.Source))))))))
	for _, tool := range t.Tools {
		if m := w.toolMethod(tool); callsAPI(tool) {
			declare(f, m.comment, jen.Func().Params(goCode("a API")).Add(m.signature()).Block(
				goCode("operation :=").Add(literal(operation(tool.Source.Get("http")))),
				jen.Return(jen.Qual(restPath, "Call").Call(goCode("ctx, a.client, operation, in"), w.encoder(tool.Input.Type), w.decoder(tool.Output.Type)))))
		}
	}
}
