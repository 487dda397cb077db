package emit

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/tenon/tenon/gen/internal/ir"
)

// handler writes the Handler interface, and Bind, which makes the runtime's table of one.
func (w *writer) handler(t *ir.Toolset) {
	f := w.file("handler_gen.go")
	var methods, tools, resources, prompts code
	for _, tool := range t.Tools {
		m := w.toolMethod(tool)
		methods, tools = append(methods, commented(m.comment, m.signature())), append(tools, str(tool.Name).Op(":").Add(w.bindTool(tool)))
	}
	for _, m := range w.otherMethods(t) {
		methods = append(methods, commented(m.comment, m.signature()))
	}
	for _, r := range t.Resources {
		resources = append(resources, str(r.Name).Op(":").Add(rows(w.bindResource(t, r)...)))
	}
	for _, p := range t.Prompts {
		prompts = append(prompts, str(p.Name).Op(":").Add(rows(w.bindPrompt(p)...)))
	}
	declare(f, "Handler serves the toolset. Arguments are valid when it is called, results are checked, and calls can overlap. "+
		"The text of an error reaches the model, so it should say how to correct the call; [runtime.Internal] hides one.", jen.Type().Id("Handler").Interface(methods...))

	var table code
	for i, entries := range []code{tools, resources, prompts} {
		if kind := []string{"Tool", "Resource", "Prompt"}[i]; len(entries) > 0 {
			table = append(table, keyed(kind+"s", jen.Map(jen.String()).Add(runtimeName(kind)).Add(rows(entries...))))
		}
	}
	if t.Failure != nil {
		table = append(table, keyed("Fail", jen.Func().Params(ctxParam(), goCode("failure").Add(runtimeName("Failure"))).
			Params(jen.Qual("encoding/json", "RawMessage"), jen.Error()).Block(
			jen.Return(codec("MarshalResult").Call(goCode("new(h.Failure(ctx, failure))"), w.encoder(t.Failure), w.decoder(t.Failure))))))
	}
	declare(f, "Bind returns the table that a [runtime.Module] serves h through.",
		jen.Func().Id("Bind(h Handler)").Add(runtimeName("Table")).Block(jen.Return(runtimeName("Table").Add(rows(table...)))))
}

// bindParams describes how a request's arguments are decoded and ordered.
func (w *writer) bindParams(params ir.Value, state []ir.StatePart, flags ...string) *jen.Statement {
	paramsType, fields := bind("None"), code{keyed("Decode", bind("DecodeNone"))}
	if params.Type != nil {
		paramsType, fields = w.goType(params.Type), code{keyed("Decode", w.decoder(params.Type))}
	}
	if params.Type != nil && params.Schema.HoldsSecret() {
		flags = append(flags, "HasSecrets")
	}
	for _, flag := range flags {
		fields = append(fields, keyed(flag, jen.True()))
	}
	if len(state) > 0 {
		fields = append(fields, keyed("State", jen.Func().Params(goCode("v *").Add(paramsType)).String().Block(w.stateName(state)...)))
	}
	return bind("Params").Types(paramsType).Add(rows(fields...))
}

// reach returns the expression for the last field of a path from v, and the conditions under which one on the way is absent.
func reach(path []*ir.Field) (value string, absent []string) {
	value = "v"
	for _, field := range path {
		if value += "." + field.GoName; field.Pointer() {
			absent = append(absent, value+" == nil")
		}
	}
	return value, absent
}

func returnIfAny(conditions []string, value string) code {
	if len(conditions) == 0 {
		return nil
	}
	return code{jen.If(goCode(strings.Join(conditions, " || "))).Block(jen.Return(goCode(value)))}
}

func (w *writer) stateName(parts []ir.StatePart) code {
	var terms code
	var absent []string
	for _, part := range parts {
		if part.Path == nil {
			terms = append(terms, jen.Op("+"), jen.Lit(part.Text))
			continue
		}
		value, conditions := reach(part.Path)
		last := part.Path[len(part.Path)-1]
		if last.Pointer() {
			value = "*" + value
		}
		term := goCode(value)
		if last.Type.Kind == ir.Enum {
			term = call("string", term)
		} else if last.Type.Kind != ir.String {
			term = bind("Text").Call(term, w.encoder(last.Type))
		}
		terms, absent = append(terms, jen.Op("+"), term), append(absent, conditions...)
	}
	return append(returnIfAny(absent, `""`), jen.Return(jen.Add(terms[1:]...)))
}

func (w *writer) bindTool(tool *ir.Tool) *jen.Statement {
	var flags []string
	if tool.RefuseBlanks {
		flags = append(flags, "RefuseBlanks")
	}
	if tool.RefuseNearMisses {
		flags = append(flags, "RefuseNearMisses")
	}
	params, handle := w.bindParams(tool.Input, tool.State, flags...), goCode("h."+tool.GoName)
	if tool.Output.Type == nil {
		return bind("ContentTool").Add(argumentRows(params, handle))
	}
	output := w.goType(tool.Output.Type)
	fields := code{keyed("Encode", w.encoder(tool.Output.Type)), keyed("Decode", w.decoder(tool.Output.Type))}
	if tool.Warnings != nil {
		list, absent := reach(tool.Warnings)
		fields = append(fields, keyed("Warnings", jen.Func().Params(goCode("v *").Add(output)).Id("*[]string").Block(append(returnIfAny(absent, "nil"), jen.Return(addressOf(list)))...)))
	}
	binder := "Tool"
	if tool.Source.Attachments {
		binder = "AttachingTool"
	}
	bound := bind(binder).Add(argumentRows(params, handle, bind("Output").Types(output).Add(rows(fields...))))
	if callsAPI(tool) {
		return jen.Qual(restPath, "Attaching").Call(bound)
	}
	return bound
}

func handlerFunc(name string, params ir.Value) *jen.Statement {
	if params.Type == nil {
		return bind("Fixed").Call(goCode("h." + name))
	}
	return goCode("h." + name)
}

func bindCompleters(owner string, fields []*ir.Field) code {
	var entries code
	for i, m := range completeMethods(owner, fields) {
		entries = append(entries, str(fields[i].Name).Op(":").Id("h."+m.name))
	}
	if len(entries) == 0 {
		return nil
	}
	return code{keyed("Complete", jen.Map(jen.String()).Add(runtimeName("Completer")).Add(rows(entries...)))}
}

func (w *writer) bindResource(t *ir.Toolset, r *ir.Resource) code {
	if r.Documentation != "" {
		return code{keyed("Read", bind("Manual").Add(rows(w.manualFields(t, r)...)).Dot("Read"))}
	}
	read := handlerFunc("Read"+r.GoName, r.Params)
	if r.Output.Type != nil {
		read = bind("JSON").Call(read, w.encoder(r.Output.Type), w.decoder(r.Output.Type))
	}
	fields := code{keyed("Read", bind("Get").Call(w.bindParams(r.Params, r.State), read))}
	if r.Subscribable && r.Params.Type != nil {
		fields = append(fields, keyed("Watch", bind("Watch").Call(w.decoder(r.Params.Type), goCode("h.Watch"+r.GoName))))
	} else if r.Subscribable {
		fields = append(fields, keyed("Watch", jen.Func().Params(ctxParam(), goCode("_ []byte, changed func()")).Error().Block(
			jen.Return(goCode("h.Watch"+r.GoName+"(ctx, changed)")))))
	}
	if r.Source.List {
		fields = append(fields, keyed("List", bind("List").Call(goCode("h.List"+r.GoName+"Resources"),
			jen.Func().Params(w.paramsOf("params", r.Params)...).Add(runtimeName("Link")).Block(jen.Return(link(r, goCode(r.GoName+"URI(params)")))))))
	}
	return append(fields, bindCompleters(r.GoName, r.Complete)...)
}

func (w *writer) manualFields(t *ir.Toolset, r *ir.Resource) code {
	fields := code{keyed("Documentation", jen.Op("&").Qual(w.generatedPath("content"), t.GoName).Dot("Documentation"))}
	if r.Documentation == "json" {
		fields = append(fields, keyed("JSON", jen.True()))
	}
	if r.Section != "" {
		fields = append(fields, keyed("Section", str(r.Section)))
	}
	if r.SectionParam != "" {
		fields = append(fields, keyed("Parameter", str(r.SectionParam)))
	}
	return fields
}

func (w *writer) bindPrompt(p *ir.Prompt) code {
	handle := handlerFunc("Get"+p.GoName+"Prompt", p.Params)
	if p.Template != "" && p.Params.Type == nil {
		handle = bind("Template").Types(bind("None")).Call(str(p.Template), jen.Nil(), jen.Nil())
	} else if p.Template != "" {
		absent := map[string]string{}
		for _, field := range p.Params.Type.Fields {
			absent[field.Name] = field.Default.Str()
		}
		handle = bind("Template").Call(str(p.Template), w.encoder(p.Params.Type), literal(absent))
	}
	return append(code{keyed("Get", bind("Get").Call(w.bindParams(p.Params, p.State), handle))}, bindCompleters(p.GoName, p.Complete)...)
}
