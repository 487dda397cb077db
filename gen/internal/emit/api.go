package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
)

func callsAPI(tool *ir.Tool) bool { return tool.Request != nil }

// api writes the handlers of the tools that the spec gives an HTTP request.
func (w *writer) api(t *ir.Toolset) {
	if !slices.ContainsFunc(t.Tools, callsAPI) {
		return
	}
	f := w.file("api_gen.go")
	declare(f, "API implements the tools that are HTTP requests. Embed it in a [Handler], and override any of them.",
		jen.Type().Id("API").Struct(goCode("client *").Qual(restPath, "Client")))
	declare(f, "NewAPI returns handlers that take the base URL and, unless an option says otherwise, the credentials from the environment.",
		jen.Func().Id("NewAPI").Params(goCode("options ...").Qual(restPath, "Option")).Id("API").Block(
			jen.Return(goCode("API").Values(keyed("client", jen.Qual(restPath, "NewClient").Call(literal(t.API), goCode("options...")))))))
	for _, tool := range t.Tools {
		if !callsAPI(tool) {
			continue
		}
		m, send, arguments := w.toolMethod(tool), "CallForContent", code{goCode("ctx, a.client, operation, in"), w.encoder(tool.Input.Type)}
		if tool.Output.Type != nil {
			send, arguments = "Call", append(arguments, w.decoder(tool.Output.Type))
		}
		declare(f, m.comment, jen.Func().Params(goCode("a API")).Add(m.signature()).Block(
			goCode("operation :=").Add(literal(*tool.Request)), jen.Return(jen.Qual(restPath, send).Call(arguments...))))
	}
}
