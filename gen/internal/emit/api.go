package emit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/goname"
	"github.com/tenon/tenon/gen/internal/ir"
	"github.com/tenon/tenon/gen/internal/specformat"
	"github.com/tenon/tenon/gen/runtime/rest"
)

func callsAPI(tool *ir.Tool) bool { return tool.Source.HTTP != nil }

// envName joins words as the name of an environment variable.
func envName(words ...string) string {
	return strings.ToUpper(goname.File(strings.Join(words, " "), "_"))
}

// APIVariables describes the environment variables that a toolset's HTTP requests read, if it makes any.
func APIVariables(toolset string, api *specformat.API) []string {
	if api == nil {
		return nil
	}
	config := apiConfig(toolset, api)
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

func apiConfig(toolset string, api *specformat.API) rest.Config {
	api = cmp.Or(api, &specformat.API{})
	config := rest.Config{BaseURL: api.BaseURL, BaseURLVariable: envName(toolset, "base url")}
	for _, c := range api.Credentials {
		config.Credentials = append(config.Credentials, rest.Credential{Name: c.Name, Variable: envName(toolset, c.Name), In: string(c.In), Key: c.Key})
	}
	return config
}

func operation(request *specformat.Request) rest.Operation {
	op := rest.Operation{Method: string(request.Method), Path: request.Path, Credentials: request.Credentials}
	if body := request.Body; body != nil {
		op.Body, op.ContentType, op.Files = body.Argument, body.ContentType, body.Files
	}
	for _, p := range request.Parameters {
		op.Parameters = append(op.Parameters, rest.Parameter{Name: p.Name, In: string(p.In), Argument: cmp.Or(p.Argument, p.Name), Style: string(p.Style)})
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
		jen.Return(goCode("API").Values(keyed("client", jen.Qual(restPath, "NewClient").Call(literal(apiConfig(t.Folder, t.Source.API))))))))
	for _, tool := range t.Tools {
		if m := w.toolMethod(tool); callsAPI(tool) {
			declare(f, m.comment, jen.Func().Params(goCode("a API")).Add(m.signature()).Block(
				goCode("operation :=").Add(literal(operation(tool.Source.HTTP))),
				jen.Return(jen.Qual(restPath, "Call").Call(goCode("ctx, a.client, operation, in"), w.encoder(tool.Input.Type), w.decoder(tool.Output.Type)))))
		}
	}
}
