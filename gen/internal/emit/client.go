package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
)

// client writes the typed client, and the functions that spell and link to the resources' URIs.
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
		} else if tool.Source.Attachments {
			declareMethod(w.toolMethod(tool), bind("CallAttached").Call(append(arguments, w.decoder(tool.Output.Type))...))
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
		w.declareLink(f, t, r, uri)
		if r.Output.Type == nil {
			declareMethod(w.readMethod(r), call("c.caller.ReadResource", goCode("ctx"), uri))
		} else {
			declareMethod(w.readMethod(r), bind("Read").Call(goCode("ctx, c.caller"), uri, w.decoder(r.Output.Type)))
		}
	}
	for _, p := range t.Prompts {
		arguments := jen.Nil()
		if p.Params.Type != nil {
			arguments = bind("Texts").Call(goCode("arguments"), w.encoder(p.Params.Type))
		}
		declareMethod(w.promptMethod(p), call("c.caller.GetPrompt", goCode("ctx"), str(p.Name), arguments))
	}
}

// declareLink writes the function that makes a link to a resource, unless a type has its name.
func (w *writer) declareLink(f *jen.File, t *ir.Toolset, r *ir.Resource, uri jen.Code) {
	name := r.GoName + "Link"
	if !slices.ContainsFunc(t.Types, func(other *ir.Type) bool { return slices.Contains(other.Declares(), name) }) {
		declare(f, fmt.Sprintf("%s is a content block that points to the resource %s.", name, r.Name),
			jen.Func().Id(name).Params(w.paramsOf("params", r.Params)...).Add(runtimeName("Link")).Block(jen.Return(link(r, uri))))
	}
}

func link(r *ir.Resource, uri jen.Code) *jen.Statement {
	fields := code{keyed("URI", uri), keyed("Name", str(r.Name)), keyed("MIMEType", str(r.MIMEType))}
	if r.Title != "" {
		fields = append(fields, keyed("Title", str(r.Title)))
	}
	return runtimeName("Link").Values(fields...)
}
