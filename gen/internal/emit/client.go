package emit

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
)

// client writes the typed client and the functions that spell the resources' URIs.
func (w *writer) client(t *ir.Toolset) {
	f := w.file("client_gen.go")
	declare(f, "Client calls the toolset on a server. A tool's failure is a [*runtime.ToolError].", jen.Type().Id("Client").Struct(goCode("caller").Add(runtimeName("Caller"))))
	declare(f, "NewClient returns a client that calls through caller.", jen.Func().Id("NewClient").Params(goCode("caller").Add(runtimeName("Caller"))).Id("*Client").Block(
		jen.Return(goCode("&Client{caller: caller}"))))
	declareMethod := func(m method, result jen.Code) {
		declare(f, m.comment, jen.Func().Params(goCode("c *Client")).Add(m.signature()).Block(jen.Return(result)))
	}
	for _, tool := range t.Tools {
		arguments := code{goCode("ctx, c.caller"), str(tool.Name), goCode("in"), w.encoder(tool.Input.Type)}
		if tool.Output.Type == nil {
			declareMethod(w.toolMethod(tool), bind("CallContent").Call(arguments...))
		} else {
			declareMethod(w.toolMethod(tool), bind("Call").Call(append(arguments, w.decoder(tool.Output.Type))...))
		}
	}
	for _, r := range t.Resources {
		uri := goCode(r.GoName + "URI")
		if r.Params.Type == nil {
			declare(f, fmt.Sprintf("%sURI is where the resource %s is.", r.GoName, r.Name), jen.Const().Add(uri).Op("=").Add(str(r.URI)))
		} else {
			declare(f, fmt.Sprintf("%sURI fills in %s.", r.GoName, r.URI), jen.Func().Add(uri).Params(w.paramsOf("params", r.Params)...).String().Block(
				jen.Return(bind("URI").Call(str(r.URI), goCode("params"), w.encoder(r.Params.Type)))))
			uri = goCode(r.GoName + "URI(params)")
		}
		if r.Output.Type == nil {
			declareMethod(w.readMethod(r), call("c.caller.ReadResource", goCode("ctx"), uri))
		} else {
			declareMethod(w.readMethod(r), bind("Read").Call(goCode("ctx, c.caller"), uri, w.decoder(r.Output.Type)))
		}
	}
}
